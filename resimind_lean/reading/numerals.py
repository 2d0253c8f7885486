"""Numbers as they are written: their exact values, and the last place that they show."""

import re
import unicodedata
from functools import lru_cache

from flint import fmpq, fmpz

from resimind_lean.reading.limits import MAX_DIGITS, too_large
from resimind_lean.terms.term import ONE, Leaves, Spelled, Term, call, evaluate, operands, spelled
from resimind_lean.terms.values import exact

DEGREE = call("degree", 0)
OVERLINE = "\u0305"
"""Follows each digit of a repeating decimal's period."""
_NUMBER = re.compile(r"([0-9,]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?(%?)")
_REPEATING = re.compile(rf"([0-9]*\.([0-9]*))((?:[0-9]{OVERLINE})+)")
_LONGEST_WRITTEN_OUT = 40
"""A power of ten with more zeros than this stays a power, so that it prints briefly."""
_VULGAR = {
    tuple(unicodedata.normalize("NFKC", sign).split("⁄")): sign for sign in "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
}


@lru_cache(maxsize=4096)
def numeral(token: str) -> Term | None:
    """The value of a numeral, which prints as it was written. May raise `OverflowError`."""
    if repeating := _REPEATING.fullmatch(token):
        period = repeating[3].replace(OVERLINE, "")
        head = numeral(f"0{repeating[1]}") or ()
        tail = numeral(period) or ()
        return spelled((*head, *tail, "9" * len(period) + "0" * len(repeating[2]), "/", "+"), token)
    parts = _NUMBER.fullmatch(token)
    if not parts or not (parts[1] or parts[2]) or token[0] == ",":
        return None
    digits = (parts[1].replace(",", "") + parts[2]).lstrip("0") or "0"
    shift = int(fmpz((parts[3] or "0").lstrip("+"))) - len(parts[2])
    if len(digits) + abs(shift) > MAX_DIGITS:
        raise OverflowError
    value = shifted(digits, shift, briefly=bool(parts[3]))
    return value if token.rstrip(".").isdigit() else spelled(value, token)


def shifted(digits: str, shift: int, *, briefly: bool = True) -> Term:
    """The digits times ten to the power `shift`."""
    if briefly and abs(shift) > _LONGEST_WRITTEN_OUT:
        return (digits, "10", f"^{abs(shift)}", "*" if shift > 0 else "/")
    if shift >= 0:
        return ((digits + "0" * shift).lstrip("0") or "0",)
    return (digits, "1" + "0" * -shift, "/")


def text_of(term: Term) -> str | None:
    """How the term was written, if it is one number."""
    if isinstance(term[-1], Spelled):
        return term[-1].text
    return term[0] if len(term) == 1 and term[0].isdigit() else None


def per_cent(term: Term) -> Term:
    """A hundredth of the term."""
    text, value = text_of(term), (*term, "100", "/")
    return spelled(value, f"{text}%") if text else value


def mixed(term: Term) -> Term:
    """A whole number plus a fraction, which prints as `3½` if the fraction has such a sign."""
    sign = _VULGAR.get(term[1:3]) if len(term) == 5 and term[3] == "/" else None
    return spelled(term, term[0] + sign) if sign else term


def is_closed(term: Term) -> bool:
    """Whether the term has no unknown and no bound index."""
    return not any(token[0] == "$" or token.startswith("@0:#") for token in term)


def constant(term: Term) -> fmpq | None:
    """The value of a term that is arithmetic on numerals, unless it has none or is too large."""
    if any(token[0] in "$@" for token in term) or too_large(term):
        return None
    try:
        return evaluate(term, Leaves(exact, exact))
    except ZeroDivisionError:
        return None


def last_place(term: Term) -> int | None:
    """The power of ten of the last place shown, if the term is a number as people round one.

    It may have a sign, a power of ten, `%` or `°`. The trailing zeros of an integer are no places.
    """
    while term[-1] == "~" or term[-2:] == (DEGREE, "*"):
        term = term[: -1 if term[-1] == "~" else -2]
    if text := text_of(term):
        if not (parts := _NUMBER.fullmatch(text)):
            return None
        whole = parts[1].replace(",", "")
        zeros = len(whole) - len(whole.rstrip("0")) if whole.strip("0") else 0
        return (-len(parts[2]) or zeros) + int(parts[3] or 0) - (2 if parts[4] else 0)
    if term[-1] != "*":
        return None if term == ONE else _power_of_ten(term)
    digits, scale = operands(term)
    unsigned = digits[:-1] if digits[-1] == "~" else digits
    place, shift = last_place(unsigned) if text_of(unsigned) else None, _power_of_ten(scale)
    return None if place is None or shift is None else place + shift


def _power_of_ten(term: Term) -> int | None:
    match term:
        case ("10", exponent) if exponent[0] == "^":
            return int(exponent[1:])
        case ("1", "10", exponent, "/") if exponent[0] == "^":
            return -int(exponent[1:])
        case ("1", "10", "/") if not isinstance(term[-1], Spelled):
            return -1
    return None
