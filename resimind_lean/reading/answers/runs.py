"""Running text as tokens, and the longest runs of arithmetic among them, without their units."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from resimind_lean.reading.answers.cues import LINKING, NO_UNIT, PREPOSITIONS
from resimind_lean.reading.words import APPLIED, CONSTANTS, FUNCTIONS, GREEK, UNITS

TOKEN = re.compile(
    r"(?P<number>(?:\\?[$€£] ?)?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+|(?<![\w.])(?=\.\d))"
    r"(?:\.\d+)?(?:\.\.\.|…)?(?: ?\\?%|°|[½⅓⅔¼¾])?|[½⅓⅔¼¾])"
    r"|(?P<end>==?>|->|[⇒⟹→⇔∴]|[,;?\n\"]|[.:](?!\d)|(?<!\d):|\x01+)"
    r"|(?P<relation>[<>]=|(?<= )!=|==?|[<>≠≤≥≈≡≐])"
    r"|(?P<word>[^\W\d_²³](?:[^\W\d_²³]|(?<=[a-z]{2})['’-](?=[a-z]))*(?:_\w+|[₀-₉]+|(?<!\w\w)(?<![\d ]x)\d+)?'*)"
    r"|(?P<operator>\*\*|[-+*/×÷·−–^±√])|(?P<postfix>[!²³])|(?P<open>[(\[])|(?P<close>[)\]])|(?P<other>\S)"
)
_MIXED = re.compile(r"(?<![\d./^])(\d+) (\d+)/(\d+)(?![\d.])")
_DIVISOR = re.compile(r"(?<= [/÷] )\d+/\d+(?![\d.^])")  # The spaces in `3 / 1/2` group it.
_LETTER = re.compile(r"[^\W\d_](?:_\w+|\d+|[₀-₉]+)?'*")
_ORDINALS = ("st", "nd", "rd", "th")
_GLUED_UNITS = frozenset((*(unit for unit in UNITS if len(unit) > 1), *_ORDINALS, "am", "pm"))
_LETTER_UNITS = frozenset("a A I m g s h l L".split())
_CALLED = FUNCTIONS | APPLIED - {"min", "sum", "product", "sign", "diff"}
_MOST_UNIT_WORDS = 8
_DEEPEST = 12  # Brackets in prose. Each that is left open costs a new start.

_Use = Literal["operand", "operator", "times", "unit"] | None
"""What a token does: it ends an operand, awaits one, multiplies in words, or is dropped."""


class Token(NamedTuple):
    """A match of `TOKEN`, whose group is its `kind`."""

    kind: str
    text: str
    start: int
    end: int


_NOTHING = Token("", "", -1, -1)


class Run(NamedTuple):
    """Arithmetic from token `first` up to `last`, which includes the units at its end."""

    first: int
    last: int
    text: str
    units: tuple[str, ...]
    end: int
    """Where its last symbol ends in the text."""


def runs_in(tokens: Sequence[Token]) -> list[Run]:
    """Returns the runs in order."""
    found, place = [], 0
    while place < len(tokens):
        if run := _Reader(tokens, place).longest():
            found.append(run)
        place = run.last if run else place + 1
    return found


class _Reader:
    def __init__(self, tokens: Sequence[Token], first: int) -> None:
        self._tokens, self._first = tokens, first
        self._symbols: list[str] = []
        self._depth = self._words = 0  # Open brackets, and unit words since the last number.

    def _at(self, place: int) -> Token:
        return self._tokens[place] if 0 <= place < len(self._tokens) else _NOTHING

    def _is_glued(self, place: int) -> bool:
        return place > self._first and self._at(place - 1).end == self._at(place).start

    def longest(self) -> Run | None:
        """The longest arithmetic that starts at the first token and closes its brackets."""
        written, units, best = list[str](), list[str](), None
        use: _Use = "operator"
        end = 0
        for place in range(self._first, len(self._tokens)):
            if self._depth > _DEEPEST:
                break
            token, is_glued = self._at(place), self._is_glued(place)
            use = (
                self._operand(place) if use in ("operator", "times") else self._after_operand(place)
            )
            if not use:
                break
            self._depth += (token.kind == "open") - (token.kind == "close")
            self._words = self._words + 1 if use == "unit" else 0
            end = token.end if use != "unit" or (is_glued and self._words == 1) else end
            if use == "unit":
                units.append(
                    "ordinal" if is_glued and token.text in _ORDINALS else token.text.lower()
                )
            else:
                self._symbols.append("*" if use == "times" else re.sub(r"[\\$€£ ]", "", token.text))
                written.append(
                    self._symbols[-1] if is_glued and use != "times" else f" {self._symbols[-1]}"
                )
            if not self._depth and use in ("operand", "unit"):
                best = place + 1, len(written), len(units), end
        if not best:
            return None
        text = _MIXED.sub(r"(\1 + \2/\3)", "".join(written[: best[1]]).strip())
        return Run(
            self._first, best[0], _DIVISOR.sub(r"(\g<0>)", text), tuple(units[: best[2]]), best[3]
        )

    def _is_symbol(self, place: int) -> bool:
        """Whether a word is a variable, where an operand is due."""
        before, word, following = self._at(place - 1), self._at(place).text, self._at(place + 1)
        goes_on = following.kind in ("word", "number")
        if word in CONSTANTS | GREEK or _LETTER.fullmatch(word):
            return not (goes_on and word in ("a", "A", "I"))
        is_short = (len(word) == 2 and word not in LINKING | PREPOSITIONS) or (
            word.isupper() and len(word) <= 4
        )
        kinds = {before.kind, following.kind}
        return is_short and not goes_on and ("operator" in kinds or kinds == {""})

    def _operand(self, place: int) -> _Use:
        token = self._at(place)
        if (
            token.kind == "open"
            or token.text in _CALLED
            or token.text in ("-", "−", "–", "√", "±", "+")
        ):
            return "operator"
        is_operand = token.kind == "number" or (token.kind == "word" and self._is_symbol(place))
        return "operand" if is_operand else None

    def _after_operand(self, place: int) -> _Use:
        token, following, last = self._at(place), self._at(place + 1), self._symbols[-1]
        if token.kind == "word":
            return self._word(place)
        if token.text == "/" and following.kind == "word" and self._is_glued(place + 1):
            return (
                "unit" if self._words or not self._is_symbol(place + 1) else "operator"
            )  # A rate.
        if token.kind == "open":
            return (
                "operator" if not self._words and (self._is_glued(place) or last == ")") else None
            )
        is_mixed = (
            token.kind == "number" and last.isdigit() and following.text == "/" and not self._words
        )
        is_postfix = token.kind == "postfix" and self._is_glued(place)
        if self._words and (is_postfix or (token.text == "^" and following.text in ("2", "3"))):
            return "unit"
        if self._words and self._at(place - 1).text == "^":
            return "unit"
        if is_mixed or is_postfix or (token.kind == "close" and self._depth):
            return "operand"
        return "operator" if token.kind == "operator" else None

    def _word(self, place: int) -> _Use:
        word, following, last = self._at(place).text, self._at(place + 1), self._symbols[-1]
        is_glued = self._is_glued(place) and not self._words
        if following.kind in ("number", "open"):
            is_share = not self._words and (last.endswith("%") or self._symbols[-2:-1] == ["/"])
            if (word in ("x", "X", "times") and (not is_glued or following.kind == "number")) or (
                word == "of" and is_share
            ):
                return "times"
            if word == "mod":
                return "operator"
        if is_glued and word in _CALLED:
            return "operator"
        is_letter = (
            len(word) == 1
            and not self._words
            and (word not in _LETTER_UNITS or following.text == "^")
        )
        if (
            word in CONSTANTS
            or (is_letter and word != "R")
            or (is_glued and len(word) <= 2 and word not in _GLUED_UNITS)
        ):
            return "operand"
        may_be_unit = word.lower() not in LINKING | NO_UNIT and last[-1] in "0123456789)%"
        return "unit" if may_be_unit and self._words < _MOST_UNIT_WORDS else None
