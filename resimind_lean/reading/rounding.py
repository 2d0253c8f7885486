"""What `a ≈ d` claims: that `d` is right to the last place that it shows."""

import re

from resimind_lean.reading.limits import MAX_DIGITS
from resimind_lean.reading.numerals import DEGREE, constant, last_place, shifted, text_of
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.term import Claim, Term, apply, joined, spelled

_ONE_FIGURE = re.compile(r"[1-9][0,]+%?")
_CLOSE: Term = ("1", "20", "/")
"""The relative error up to which one figure and some zeros are right on any reading."""


def approximation(left: Term, right: Term, vocabulary: Vocabulary, remark: str = "") -> Claim:
    """The claim of `left ≈ right`. Raises `ReadError` if neither side is a number as written."""
    value, shown, place = left, right, last_place(right)
    if place is None:
        value, shown = right, left
        if last_place(left) is None:
            raise ReadError("an approximation is read only where one side is a number as written")
        # `0.49 ≈ 1/2` rounds to the fraction, and nothing says how closely.
        gap, unit = constant((*left, *right, "-")), constant(_unit(left))
        if gap is not None and unit is not None and abs(gap) >= unit:
            raise ReadError("ambiguous: either side may be the rounded one; put the decimal last")
    elif not remark and (own := last_place(left)) is not None and own > place:
        value, shown = (right, left) if vocabulary.settle(Doubt.SIDE) else (left, right)
    if ":" not in remark and _has_one_figure(shown) and vocabulary.settle(Doubt.ZEROS):
        size = tuple(token for token in shown if token != "~")
        return Claim("<=", apply("error", value, shown), (*_CLOSE, *size, "*"))
    if not vocabulary.settle(Doubt.ROUNDING):
        return Claim("<=", apply("error", value, shown), _unit(shown, half=True))
    if shown.count("~") % 2:
        bounds = Claim("<", (*shown, *_unit(shown), "-"), value), Claim("<=", value, shown)
    else:
        bounds = Claim("<=", shown, value), Claim("<", value, (*shown, *_unit(shown), "+"))
    return joined("and", bounds)


def going_on(value: Term, shown: Term) -> Claim:
    """The claim of `value = shown...`, whose last digit is cut off or rounded.

    The value lies between half a unit below the digits and a whole unit above them, and reaches
    that only after a nine. For an excess `d` over positive digits, this is `|d| < (d + 2 units)/3`.
    """
    error, excess = apply("error", value, shown), (*value, *shown, "-")
    decimals = _written(shown).partition(".")[2].removesuffix("%")
    if constant(excess) == 0 and not decimals.endswith("0"):
        if not re.search(r"(\d{1,50})\1$", decimals[-100:]):
            raise ReadError("ambiguous: the value ends where the dots begin; leave them out")
        return Claim("<", error, excess)  # The digits repeat, and the value leaves them no room.
    room = ("2", *_unit(shown), "*")
    bound = (*room, "-", "3", "~") if shown.count("~") % 2 else (*room, "+", "3")
    return Claim("<=" if decimals.endswith("9") else "<", error, (*excess, *bound, "/"))


def _written(shown: Term) -> str:
    """The text of the first number in the term."""
    return next(filter(None, (text_of(shown[:end]) for end in range(len(shown), 0, -1))), "")


def _has_one_figure(shown: Term) -> bool:
    """Whether it is one digit and then zeros, which may or may not be places."""
    is_scaled = any(token[0] == "^" for token in shown)
    return not is_scaled and bool(_ONE_FIGURE.fullmatch(_written(shown)))


def as_remarked(shown: Term, remark: str) -> Term:
    """The number, if it shows the places that a remark such as `(2 d.p.)` says it is rounded to.

    An integer with trailing zeros comes back spelled so that the stated ones count.
    """
    place = last_place(shown)
    if place is None:
        raise ReadError("a remark on rounding is read only after a number")
    _, _, stated = remark.partition(":")
    if not stated:
        return shown
    kind, _, count = stated.partition(":")
    text = _written(shown)
    wanted = int(count) - (2 if text.endswith("%") else 0)
    if kind == "figures":
        digits = shown[0] if "." in text else shown[0].rstrip("0")
        wanted = place + len(digits) - int(count)
    if wanted == place:
        return shown
    if 0 <= wanted < place and shown[1:] in ((), ("~",), (DEGREE, "*")):
        digits = shown[0][: len(shown[0]) - wanted]
        return (*spelled(shown[:1], f"{digits[0]}.{digits[1:]}e{len(shown[0]) - 1}"), *shown[1:])
    raise ReadError("the number does not show the places that the remark on rounding states")


def _unit(shown: Term, *, half: bool = False) -> Term:
    place = last_place(shown) or 0
    if abs(place) > MAX_DIGITS:
        raise ReadError(f"the number has more than the limit of {MAX_DIGITS:,} digits")
    unit = shifted("5", place - 1) if half else shifted("1", place)
    return (*unit, DEGREE, "*") if DEGREE in shown else unit
