"""Arithmetic in running text, with its money, units, named quantities and calculator notes.

A clause is cut at its relation signs. Each part offers the arithmetic at its start to the sign
before it, and that at its end to the sign after it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from resimind_lean.reading.answers.cues import JOINS_NUMBERS, LINKING
from resimind_lean.reading.answers.pieces import Member, Piece, blanked
from resimind_lean.reading.answers.runs import TOKEN, Run, Token, runs_in

MASK = "\x01"
"""Stands for each character of a marked span."""
_DECORATION = re.compile(
    r"^[ \t]*(?:(?:[-*+•>]|\d{1,3}[.)]|\(?[a-h]\)|\(\d{1,2}\)|#+)[ \t]+)+"
    r"|\b(?i:step) \d+ [-–—] |(?<![\w)])\*\*|\*\*(?![\d(])|`+|(?<= )\((?:\d{1,2}|[ivx]+)\)[ \t]*$(?<![-+*/×=] \(\d\))",
    re.MULTILINE,
)
_STRAY_LATEX = re.compile(r"\\boxed\{(?P<boxed>[^{}]*)\}|\\(?:times|cdot|div)\b")
_IN_WORDS = re.compile(
    r"(?<=[\d)%] )(?:(?P<plus>plus)|(?P<minus>minus)|(?P<times>multiplied by)|(?P<over>divided by)"
    r"|(?P<equals>(?:which )?(?:is equal to|equals|is)))(?= [$€£(]?-?\d)"
)
_OF_TWO = re.compile(
    r"\b(?P<name>gcd|gcf|hcf|lcm|greatest common (?:divisor|factor)|least common multiple)(?: \(\w+\))?"
    r" of (?P<a>\d+) and (?P<b>\d+) is (?P<value>\d+)(?=[.,;)]?(?:\s+[A-Za-z]{2}|\s*$))(?! times)",
    re.IGNORECASE | re.MULTILINE,
)
_SAID = "≐"  # Stands for "is", which is a relation only after arithmetic.
_SYMBOLS = {"plus": "+", "minus": "-", "times": "*", "over": "÷", "equals": _SAID}
_TABLE_ROW = re.compile(r"^[ \t]*\|.*\|[ \t]*$", re.MULTILINE)
_LABEL = re.compile(
    r"(?<= )\((?:[^\W\d]{2,}[^\n()=+*×]*|[\d$][\d.,]* [a-z]{3,}[a-z ]*)\)(?= *(?:[-+*/×=]|x ))"
)
_NOTE = re.compile(r"\$?<<([^<>=\n]{1,200})=([^<>=\n]{1,100})>>")
_MOST_NAME_WORDS = 12
_NEARBY = 6  # Tokens. A number so close before some arithmetic may be a part of it.
_OPENS_A_CLAUSE = ("because", "since", "so", "thus", "hence", "therefore", "but", "while")
_SETS_APART = (*_OPENS_A_CLAUSE, "or", "is", "are", "was", "were", "be", "then", "gives")
_BEFORE_A_NAME = ("so", "then", "thus", "therefore", "that")


def pieces_in_prose(text: str) -> Iterator[Piece]:
    """Yields the formulas in a text whose marked spans are masked, not necessarily in order."""
    notes = list(_NOTE.finditer(text))
    for note in notes:
        yield Piece(note.start(1), note.end(2), (Member(note[1]), Member(note[2])), ("=",), False)
    for said in _OF_TWO.finditer(text):
        name = "lcm" if said["name"].lower().startswith("l") else "gcd"
        members = Member(f"{name}({said['a']}, {said['b']})"), Member(said["value"])
        yield Piece(*said.span(), members, ("=",), False)
    text = _TABLE_ROW.sub(lambda row: row[0].replace("|", ";"), blanked(_NOTE, text))
    text = _STRAY_LATEX.sub(_unmarked, text) if "\\" in text else text
    text = _IN_WORDS.sub(lambda words: _SYMBOLS[words.lastgroup or ""].center(len(words[0])), text)
    text = blanked(_LABEL, blanked(_DECORATION, text))
    clause: list[Token] = []
    above: list[Token] = []  # The line before, if it has no relation.
    for match in TOKEN.finditer(f"{text}\n"):
        is_argument = (
            match[0] == ","
            and sum((t.kind == "open") - (t.kind == "close") for t in clause[-12:]) > 0
        )
        if match.lastgroup != "end" or is_argument:
            kind = "operator" if is_argument else match.lastgroup or ""
            clause.append(Token(kind, match[0], *match.span()))
            continue
        has_relation = any(token.kind == "relation" for token in clause)
        if above and clause and clause[0].kind == "relation":
            start, member = _tail(above, 0)
            yield Piece(start, above[-1].end, (member,), (), False)
        for piece in _pieces(clause) if has_relation else ():
            if not (piece := _without_idle_words(piece)).relations:
                continue
            # A calculator note is a formula of its own, so the one round it ends before it.
            inside = (note.start() for note in notes if piece.start < note.start() < piece.end)
            yield _beside_markup(piece._replace(end=next(inside, piece.end)), text)
        above, clause = (clause if match[0] == "\n" and not has_relation else []), []


def _without_idle_words(piece: Piece) -> Piece:
    """Keeps "is" in `3 * 4 is 12`, and not in `day 3 is 12`."""
    if _SAID not in piece.relations:
        return piece
    left, right = piece.members[:2]
    is_arithmetic = not left.is_name and re.fullmatch(
        r"[\d.,% ()]+(?:[-+*×÷]|(?<= )/)[-+*/×÷\d.,% ()]+", left.text or ""
    )
    is_plain = right.text and not right.may_go_on and not left.may_go_on
    return piece._replace(
        relations=("=",) if piece.relations == (_SAID,) and is_arithmetic and is_plain else ()
    )


def _unmarked(match: re.Match[str]) -> str:
    inside = match["boxed"] or ("÷" if match[0] == r"\div" else "*")
    return f"{inside} ".rjust(len(match[0]))


def _beside_markup(piece: Piece, text: str) -> Piece:
    """In `$BD$ + 20 = 30` the arithmetic is only a part of its side, as it is in a ratio."""
    first, *middle, last = piece.members
    if first.text and re.search(
        rf"{MASK} ?$|\d[,:]$|\d\w? : $", text[max(piece.start - 5, 0) : piece.start]
    ):
        first = Member(None)
    if last.text and re.match(rf" ?{MASK}|[,:]\d| : \w", text[piece.end : piece.end + 4]):
        last = Member(None)
    return piece._replace(members=(first, *middle, last))


def _pieces(clause: Sequence[Token]) -> Iterator[Piece]:
    start = 0
    for end in (*_joints(clause), len(clause)):
        if any(token.kind == "relation" for token in clause[start:end]):
            yield from _chains(clause[start:end])
        start = end + 1


def _joints(clause: Sequence[Token]) -> Iterator[int]:
    """Where a number ends one statement and a word opens the next, as in `6 = 2*3 and 9 = 3*3`."""
    has_relation = False
    for place, token in enumerate(clause[1:-1], 1):
        has_relation |= token.kind == "relation"
        if clause[place - 1].kind != "number":
            continue
        # `3 and 1/2` is one number, and `the sum of 3 and 4` one side.
        may_be_mixed = [each.text for each in clause[place + 2 : place + 3]] == ["/"]
        is_second = has_relation and clause[place - 2].kind in ("relation", "operator")
        if token.text in _OPENS_A_CLAUSE or (
            token.text == "and" and is_second and not may_be_mixed
        ):
            yield place
            has_relation = False


def _chains(clause: Sequence[Token]) -> Iterator[Piece]:
    cuts = [place for place, token in enumerate(clause) if token.kind == "relation"]
    parts = [clause[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(clause)], strict=True)]
    start, first = _tail(parts[0], clause[cuts[0]].start)
    members, relations = [first], []
    for cut, part, following in zip(cuts, parts[1:], [*cuts[1:], None], strict=True):
        relations.append(clause[cut].text)
        end, member, is_whole = _head(part, clause[cut].end)
        members.append(member)
        if following is None or not is_whole:
            yield Piece(start, end, tuple(members), tuple(relations), False)
            if following is not None:
                start, first = _tail(part, clause[following].start)
                members, relations = [first], []


def _head(part: Sequence[Token], default: int) -> tuple[int, Member, bool]:
    """The member after a relation sign, where it ends, and whether it is all of the part."""
    if not part:
        return default, Member(""), False
    runs = runs_in(part)
    rest = part[runs[0].last :] if runs and not runs[0].first else part
    if rest is part or (
        rest and rest[0].kind in ("operator", "other", "postfix") and rest[0].text != ","
    ):
        is_prose = any(token.text in LINKING for token in rest)
        return default if is_prose and rest is part else part[-1].end, Member(None), not is_prose
    is_apart = bool(rest) and rest[0].text == "or"
    goes_on = (not is_apart and any(token.kind == "number" for token in rest[:2])) or _joins(
        rest[:1]
    )
    return runs[0].end, Member(runs[0].text, runs[0].units, may_go_on=goes_on), not rest


def _is_share(run: Run) -> bool:
    """`1/4 of the oranges` is no number."""
    return (
        run.units[:1] == ("of",)
        and bool(re.fullmatch(r"[\d ()+./%]+", run.text))
        and bool(re.search("[/%]", run.text))
    )


def _joins(tokens: Sequence[Token]) -> bool:
    return any(token.text.lower() in JOINS_NUMBERS for token in tokens)


def _tail(part: Sequence[Token], default: int) -> tuple[int, Member]:
    """The member before a relation sign, and where it starts."""
    if not part:
        return default, Member("")
    run = next((run for run in runs_in(part)[-1:] if run.last == len(part)), None)
    before = part[max(run.first - _NEARBY, 0) : run.first] if run else ()
    if run and _is_arithmetic(run, before):
        beside = takewhile(lambda token: token.text.lower() not in _SETS_APART, before[::-1])
        goes_on = (
            any(token.kind == "number" for token in beside) or _joins(before[-1:]) or _is_share(run)
        )
        return part[run.first].start, Member(run.text, run.units, may_go_on=goes_on)
    first = max(
        (p + 1 for p, token in enumerate(part) if token.text.lower() in _BEFORE_A_NAME), default=0
    )
    words = part[first:][-_MOST_NAME_WORDS:] or part[-1:]
    if words[0].kind == "word" and all(
        t.kind in ("word", "number", "open", "close") for t in words
    ):
        return words[0].start, Member(" ".join(token.text for token in words), is_name=True)
    return words[0].start, Member(None)


def _is_arithmetic(run: Run, before: Sequence[Token]) -> bool:
    """`Day 1`, `3 days` and `Plan B` are names, and `cost + 5` has lost its start."""
    if re.fullmatch(r"[\d.,%]+", run.text):
        return not run.units and (not before or before[-1].text.lower() in _OPENS_A_CLAUSE)
    if not before:
        return True
    follows_verb = before[-1].text.lower() in (*LINKING, "solve", "have", "simplify", "expand")
    if (len(run.text) == 1 and run.text.isupper()) or run.text[0] in "-+−–":
        return follows_verb
    return before[-1].kind in ("word", "open")
