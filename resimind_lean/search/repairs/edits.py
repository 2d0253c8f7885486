"""What an edit is, what it costs, and how it is written in its author's manner."""

from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple

from flint import fmpq

from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import ZERO, Claim, Spelled, Term, rational, spelled, start_of

Part = tuple[bool, Term]
"""A summand, after whether it is subtracted."""
MOST_PLACES = 3  # With more, the line is rewritten and no slip is explained.
_MOST_DECIMALS = 20


class Cost(IntEnum):
    """How unlikely a teacher is to make an edit. Only the order of their sums matters."""

    TIE = 1
    """Decides between edits that are otherwise alike."""
    SCALED = 6
    """Added if a step must also have multiplied both sides by a number."""
    UNUSUAL = 10
    """Added for a left side, a fraction in place of a whole number, and the like."""
    SIGN = 20
    RELATION = 21
    LOST_TERM = 22
    """For putting back a term of the line before, beside its like terms."""
    NUMERAL = 30
    STRAY = 31
    """Added for each term that the line before does not give."""
    TERM = 40


class Repair(NamedTuple):
    """A claim that should hold, with a phrase for each place that was changed."""

    claim: Claim
    edits: tuple[str, ...] = ()
    cost: int = 0

    def then(self, later: "Repair") -> "Repair":
        """Returns this repair followed by a repair of its claim."""
        return Repair(later.claim, self.edits + later.edits, self.cost + later.cost)


def parts_of(term: Term) -> list[Part]:
    """Returns the summands. Unlike `summands`, it leaves a number such as `3½` whole."""
    found, end = [], len(term)
    while term[end - 1] in ("+", "-") and not isinstance(term[end - 1], Spelled):
        start = start_of(term, end - 1)
        found.append((term[end - 1] == "-", term[start : end - 1]))
        end = start
    return [(False, term[:end]), *reversed(found)]


def sum_of(parts: Iterable[Part]) -> Term:
    """Undoes `parts_of`. An empty sum is zero."""
    tokens: list[str] = []
    for minus, part in parts:
        if tokens:
            tokens += (*part, "-" if minus else "+")
        else:
            tokens += opposite(part) if minus else part
    return tuple(tokens) or ZERO


def opposite(term: Term) -> Term:
    """Returns the term with a minus sign put on its first factor, or taken off it."""
    end = len(term)
    while term[end - 1] in ("*", "/") and not isinstance(term[end - 1], Spelled):
        end = start_of(term, end - 1)
    if term[end - 1] == "~":
        return (*term[: end - 1], *term[end:])
    return (*term[:end], "~", *term[end:])


def flipped(part: Part) -> Part:
    """Returns the summand with the other sign. `+ (-3)` becomes `+ 3`."""
    minus, term = part
    other = opposite(term)
    return (False, other) if not minus and len(other) < len(term) else (not minus, term)


def has_decimals(term: Term) -> bool:
    """Returns whether its author wrote a number with a decimal point."""
    return any(isinstance(token, Spelled) and "." in token.text for token in term)


def number(size: fmpq, *, decimal: bool, per_cent: bool = False) -> Term:
    """Returns a number that is not negative, in the form asked for if its digits come to an end."""
    shown = size * 100 if per_cent else size
    places = next((k for k in range(_MOST_DECIMALS) if (shown * 10**k).q == 1), None)
    if places is None or not (per_cent or (decimal and places)):
        return rational(size)
    digits = str(shown * 10**places)
    written: Term = (digits,)
    text = digits.zfill(places + 1)
    if places:
        written, text = (digits, str(10**places), "/"), f"{text[:-places]}.{text[-places:]}"
    return spelled((*written, "100", "/"), f"{text}%") if per_cent else spelled(written, text)


def in_words(old: Part | None, new: Part | None, *, leads: bool = False) -> str:
    """Says that a summand is to be changed, added or removed. One that `leads` has no `+`."""

    def shown(part: Part) -> str:
        if leads:
            return PLAIN.term(sum_of([part]))
        return PLAIN.term(sum_of([(False, ZERO), part])).removeprefix("0 ")

    if old and new:
        return f"{shown(old)} should be {shown(new)}"
    if old:
        return f"{shown(old)} should not be there"
    return f"{shown(new)} is missing" if new else ""
