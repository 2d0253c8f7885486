"""A step of an answer as its formulas in order, each with the words round it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from resimind_lean.reading.answers.cues import EQUALS
from resimind_lean.reading.answers.latex_pieces import pieces_in_latex
from resimind_lean.reading.answers.markup import Span
from resimind_lean.reading.answers.pieces import Member, Piece
from resimind_lean.reading.answers.prose import MASK, pieces_in_prose

FORMULA = "§"
"""Stands for a formula among the words."""
_REACH = 400  # Characters of prose on either side that can hold a cue.
_MARKUP = re.compile(
    r"\\[][()]|\$|\\(?:begin|end)\{\w+\*?\}|\\(?!implies|Right|Long|iff)[a-zA-Z]+|\\\\|[{}&*`]"
)
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n")
_BARE_LATEX = re.compile(
    r"^(?=[^\n\x01]*\\[a-z])(?=[^\n]*[=<>])"
    r"(?:\\[a-zA-Z]+|\{[^{}\n]*\}|[^a-zA-Z\n\x01]|[a-zA-Z](?![a-zA-Z]{2}))++$",
    re.MULTILINE,
)
_REMAINDER = re.compile(
    r"(?:[\s,($]|\\[][(),;]|\\q?quad|\\text\s*\{)*(?:with\s(?:a\s)?)?(?:remainder|R|rem\.?)(?:\sof)?"
    r"(?:[\s}$]|\\[(,;]|\\q?quad)*(\d+(?:,\d{3})*)\b(?!\.\d|\s?[-+*/^])"
)
_GOES_BEFORE = re.compile(r"(?:[\d%§]\s(?:of|times|plus|minus)|[\d§] ?[-+×/*]) *$")
_GOES_AFTER = re.compile(
    r" *(?:%|[-+×/*] ?[\d§]"
    r"|(?:per ?cent|hundred|thousand|\w+illion|dozen|cents|times|(?:with\s(?:a\s)?)?remainder|R\s?\d)\b)"
)


class Formula(NamedTuple):
    """A piece with its surroundings, in which each other formula is `FORMULA`."""

    piece: Piece
    lead: str
    """The words since the formula before."""
    before: str
    """Its sentence up to it."""
    after: str
    """The rest of its sentence, and the next."""
    trail: str
    """The words up to the next formula, or to the end of the step."""
    continues: bool
    """Whether its first member is the last of the formula before."""


def _pieces(text: str, spans: Sequence[Span]) -> list[Piece]:
    found, masked, done = list[Piece](), list[str](), 0
    for span in spans:
        masked += (text[done : span.start], MASK * (span.end - span.start))
        done = span.end
        if span.kind != "code":
            found += pieces_in_latex(text, *span.inner)
    prose = "".join([*masked, text[done:]])
    for line in _BARE_LATEX.finditer(prose) if "\\" in prose else ():
        found += pieces_in_latex(text, *line.span())
    prose = _BARE_LATEX.sub(lambda line: MASK * len(line[0]), prose) if "\\" in prose else prose
    return sorted([*found, *pieces_in_prose(prose)], key=lambda piece: piece.start)


def formulas_in(
    text: str, spans: Sequence[Span], previous: Piece | None = None
) -> Iterator[Formula]:
    """Yields the formulas and lone expressions. `previous` ended the step before, with nothing after it."""
    pieces = _pieces(text, spans)
    edges = [0, *(edge for piece in pieces for edge in piece[:2]), len(text)]
    gaps = [_MARKUP.sub(" ", text[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)]
    gaps = [re.sub(r"[ \t]+", " ", gap) for gap in gaps]
    words = FORMULA.join(gaps)
    ends = [end.end() for end in _SENTENCE_END.finditer(words)]
    place, is_whole = -1, False
    for piece, (gap, trail) in zip(pieces, pairwise(gaps), strict=True):
        place += len(gap) + 1
        sentence = bisect_right(ends, place)
        first = max(ends[sentence - 1] if sentence else 0, place - _REACH)
        last = min(ends[sentence + 1] if sentence + 1 < len(ends) else len(words), place + _REACH)
        before, after = words[first:place], words[place + 1 : last]
        members = list(piece.members)
        is_adjacent = previous is not None and not gap.strip(" \n.,:")
        continues = False
        if previous and is_adjacent and piece.relations and members[0].text == "":
            members[0], continues = _last(previous), True
        elif previous and is_adjacent and previous.relations and previous.members[-1].text == "":
            members.insert(0, _last(previous))
            piece, continues = (
                piece._replace(relations=(previous.relations[-1], *piece.relations)),
                True,
            )
        elif (
            previous
            and not (previous.relations or piece.relations)
            and EQUALS.fullmatch(gap)
            and is_whole
        ):
            members.insert(0, _last(previous))
            piece, continues = piece._replace(relations=("=",)), True
        if piece.is_latex and _GOES_BEFORE.search(before[-12:]) and not continues:
            members[0] = members[0]._replace(may_go_on=True)
        if piece.is_latex and _GOES_AFTER.match(after):
            members[-1] = members[-1]._replace(may_go_on=True)
        if remainder := _REMAINDER.match(text, piece.end):
            members[-1] = members[-1]._replace(
                remainder=remainder[1].replace(",", ""), may_go_on=False
            )
        is_latex = piece.is_latex or (continues and bool(previous and previous.is_latex))
        is_whole = (
            not re.search(r"\b(?:of|by|in|at|for|to)\s*$", gap[-8:]) or continues
        )  # Not so in "the divisors of 6".
        previous = piece._replace(members=tuple(members), is_latex=is_latex)
        yield Formula(previous, gap, before, after, trail, continues)


def _last(piece: Piece) -> Member:
    return next((member for member in reversed(piece.members) if member.text != ""), Member(None))
