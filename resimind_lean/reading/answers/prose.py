"""Arithmetic in running text, with its money, units, named quantities and calculator notes.

A clause is cut at its relation signs. Each part offers the arithmetic at its start to the sign
before it, and that at its end to the sign after it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resimind_lean.reading.answers.cues import JOINS_NUMBERS, LINKING, NO_UNIT, PREPOSITIONS
from resimind_lean.reading.answers.pieces import Member, Piece, blanked
from resimind_lean.reading.words import APPLIED, CONSTANTS, FUNCTIONS, GREEK, UNITS

MASK = "\x01"
"""Stands for each character of a marked span."""
_TOKEN = re.compile(
    r"(?P<number>(?:\\?[$€£] ?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    r"(?:\.\d+)?(?:\.\.\.|…)?(?: ?\\?%|°|[½⅓⅔¼¾])?|[½⅓⅔¼¾])"
    r"|(?P<end>==?>|->|[⇒⟹→⇔]|[,;?\n\"]|[.:](?!\d)|(?<!\d):|\x01+)"
    r"|(?P<relation>[<>]=|(?<= )!=|==?|[<>≠≤≥≈≡≐])"
    r"|(?P<word>[^\W\d_²³](?:[^\W\d_²³]|(?<=[a-z]{2})['’-](?=[a-z]))*(?:_\w+|[₀-₉]+|(?<!\w\w)(?<![\d ]x)\d+)?'*)"
    r"|(?P<operator>\*\*|[-+*/×÷·−–^±√])|(?P<postfix>[!²³])|(?P<open>[(\[])|(?P<close>[)\]])|(?P<other>\S)"
)
_DECORATION = re.compile(
    r"^[ \t]*(?:(?:[-*+•>]|\d{1,3}[.)]|\(?[a-h]\)|\(\d{1,2}\)|#+)[ \t]+)+"
    r"|(?<![\w)])\*\*|\*\*(?![\d(])|`+|(?<= )\((?:\d{1,2}|[ivx]+)\)[ \t]*$(?<![-+*/×=] \(\d\))",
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
_NOTE = re.compile(r"<<([^<>=\n]{1,200})=([^<>=\n]{1,100})>>")
_MIXED = re.compile(r"(?<![\d./^])(\d+) (\d+)/(\d+)(?![\d.])")
_ORDINALS = ("st", "nd", "rd", "th")
_MOST_UNIT_WORDS, _MOST_NAME_WORDS = 5, 12
_KNOWN = (
    FUNCTIONS | APPLIED - {"min", "sum", "product", "sign", "diff"} | CONSTANTS | GREEK | {"mod"}
)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class _Run(NamedTuple):
    """Arithmetic from token `first` up to `last`, which includes the units at its end."""

    first: int
    last: int
    text: str
    units: tuple[str, ...]
    end: int
    """Where its last symbol ends in the text."""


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
    clause: list[_Token] = []
    for match in _TOKEN.finditer(f"{text}\n"):
        is_argument = (
            match[0] == ","
            and sum((t.kind == "open") - (t.kind == "close") for t in clause[-12:]) > 0
        )
        if match.lastgroup != "end" or is_argument:
            kind = "operator" if is_argument else match.lastgroup or ""
            clause.append(_Token(kind, match[0], *match.span()))
            continue
        for piece in _pieces(clause) if any(token.kind == "relation" for token in clause) else ():
            if not (piece := _without_idle_words(piece)).relations:
                continue
            # A calculator note is a formula of its own, so the one round it ends before it.
            inside = (note.start() for note in notes if piece.start < note.start() < piece.end)
            yield _beside_markup(piece._replace(end=next(inside, piece.end)), text)
        clause = []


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
    """In `$BD$ + 20 = 30` the arithmetic is only a part of its side."""
    first, *middle, last = piece.members
    if first.text and text[max(piece.start - 2, 0) : piece.start].rstrip(" ").endswith(MASK):
        first = Member(None)
    if last.text and text[piece.end : piece.end + 2].lstrip(" ").startswith(MASK):
        last = Member(None)
    return piece._replace(members=(first, *middle, last))


def _pieces(clause: Sequence[_Token]) -> Iterator[Piece]:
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


def _head(part: Sequence[_Token], default: int) -> tuple[int, Member, bool]:
    """The member after a relation sign, where it ends, and whether it is all of the part."""
    runs = _runs(part)
    if not part:
        return default, Member(""), False
    if not runs or runs[0].first:
        is_prose = any(token.text in LINKING for token in part)
        return default if is_prose else part[-1].end, Member(None), not is_prose
    run, rest = runs[0], part[runs[0].last :]
    if rest and rest[0].kind in ("operator", "other", "postfix") and rest[0].text != ",":
        return part[-1].end, Member(None), not any(token.text in LINKING for token in rest)
    goes_on = any(token.kind == "number" for token in rest[:2]) or any(
        t.text.lower() in JOINS_NUMBERS for t in rest[:1]
    )
    return run.end, Member(run.text, run.units, may_go_on=goes_on), not rest


def _tail(part: Sequence[_Token], default: int) -> tuple[int, Member]:
    """The member before a relation sign, and where it starts."""
    runs = _runs(part)
    if not part:
        return default, Member("")
    if runs and runs[-1].last == len(part):
        run = runs[-1]
        before = part[max(run.first - 3, 0) : run.first]
        is_number = (
            all(token.kind in ("number", "word") for token in part[run.first :])
            and run.units + tuple(before)
            and not re.search(r"[^\W\d]|\*", run.text)
        )
        is_label = (
            len(run.text) == 1 and run.text.isupper() and before and before[-1].text not in LINKING
        )
        is_cut = before and (
            (before[-1].kind != "word" and before[-1].kind != "open")
            or (
                run.text[0] in "-+−–" and before[-1].text.lower() not in (*LINKING, "solve", "have")
            )
        )
        if not (is_number or is_label or is_cut):
            goes_on = any(t.kind == "number" for t in before) or any(
                t.text.lower() in JOINS_NUMBERS for t in before[-1:]
            )
            return part[run.first].start, Member(run.text, run.units, may_go_on=goes_on)
    first = max(
        (
            p + 1
            for p, token in enumerate(part)
            if token.text.lower() in ("so", "then", "thus", "therefore", "that")
        ),
        default=0,
    )
    words = part[first:][-_MOST_NAME_WORDS:] or part[-1:]
    if (
        all(token.kind in ("word", "number", "open", "close") for token in words)
        and words[0].kind == "word"
    ):
        return words[0].start, Member(" ".join(token.text for token in words), is_name=True)
    return words[0].start, Member(None)


def _runs(part: Sequence[_Token]) -> list[_Run]:
    found, place = [], 0
    while place < len(part):
        run = _run(part, place)
        found += [run] if run else []
        place = run.last if run else place + 1
    return found


def _is_symbol(part: Sequence[_Token], place: int) -> bool:
    """Whether a word is a variable or a function, where an operand is due."""
    word, following = part[place].text, part[place + 1 : place + 2]
    if word in _KNOWN or re.fullmatch(r"[^\W\d_](?:_\w+|\d+|[₀-₉]+)?'*", word):
        return (
            word not in ("a", "A", "I")
            or not following
            or following[0].kind not in ("word", "number")
        )
    beside = [*part[max(place - 1, 0) : place], *following]
    is_short = (len(word) == 2 and word not in LINKING | PREPOSITIONS) or (
        word.isupper() and len(word) <= 4
    )
    return (
        is_short
        and all(token.kind not in ("word", "number") for token in following)
        and (not beside or any(token.kind == "operator" for token in beside))
    )


def _run(part: Sequence[_Token], first: int) -> _Run | None:
    """The longest arithmetic that starts at a token and closes its brackets."""
    text, spaced, units, best = list[str](), list[str](), list[str](), None
    depth, wants_operand, words, end = 0, True, 0, 0
    for place in range(first, len(part)):
        token, following = part[place], part[place + 1 : place + 2]
        is_glued = place > first and part[place - 1].end == token.start
        opens = bool(following) and following[0].kind in ("number", "open")
        symbol: str | None = token.text
        if wants_operand:
            if token.kind == "number" or (token.kind == "word" and _is_symbol(part, place)):
                wants_operand, words = token.text in _KNOWN - CONSTANTS - GREEK, 0
            elif token.kind != "open" and token.text not in ("-", "−", "–", "√", "±", "+"):
                break
        elif (
            token.text in ("x", "X", "times")
            and opens
            and (not is_glued or following[0].kind == "number")
        ) or (
            token.text == "of"
            and opens
            and (text[-1].endswith("%") or text[-2:-1] == ["/"])
            and not words
        ):
            symbol, wants_operand = "*", True
        elif token.text == "mod" and opens:
            wants_operand = True
        elif (
            token.text == "/"
            and following
            and following[0].kind == "word"
            and (words or not _is_symbol(part, place + 1))
            and following[0].start == token.end
        ):
            symbol, words = None, words + 1
        elif token.kind == "operator" or (
            token.kind == "open" and not words and (is_glued or text[-1] == ")")
        ):
            wants_operand = True
        elif (
            token.kind == "word"
            and is_glued
            and not words
            and (len(token.text) <= 2 or token.text in _KNOWN)
            and token.text
            not in (*(u for u in UNITS if len(u) > 1), "th", "st", "nd", "rd", "am", "pm")
        ):
            wants_operand = token.text in FUNCTIONS
        elif token.kind == "word" and token.text in CONSTANTS:
            pass
        elif (
            token.kind == "word"
            and token.text.lower() not in LINKING | NO_UNIT
            and words < _MOST_UNIT_WORDS
            and text[-1][-1] in "0123456789)%"
        ):
            symbol, words = None, words + 1
            units.append("ordinal" if is_glued and token.text in _ORDINALS else token.text.lower())
        elif (
            token.kind == "number"
            and not words
            and text[-1].isdigit()
            and [t.text for t in following] == ["/"]
        ):
            pass
        elif not (
            (token.kind == "close" and depth)
            or (token.kind == "postfix" and is_glued and (following or token.text != "!" or first))
        ):
            break
        depth += (token.kind == "open") - (token.kind == "close")
        if symbol:
            text.append(re.sub(r"\\?[$€£] ?|\\| ", "", symbol))
            spaced.append(text[-1] if is_glued and symbol != "*" else f" {text[-1]}")
            end = token.end
        elif is_glued and token.kind == "word":
            end = token.end
        if not depth and not wants_operand:
            best = place + 1, len(text), len(units), end
    if not best:
        return None
    written = _MIXED.sub(_mixed_number, "".join(spaced[: best[1]]).strip())
    return _Run(first, best[0], written, tuple(units[: best[2]]), best[3])


def _mixed_number(match: re.Match[str]) -> str:
    return f"({match[1]} + {match[2]}/{match[3]})"
