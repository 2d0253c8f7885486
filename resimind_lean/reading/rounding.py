"""What `a ≈ d` claims: that `d` is right to the last place that it shows."""

from resimind_lean.reading.limits import MAX_DIGITS
from resimind_lean.reading.numerals import DEGREE, constant, last_place, shifted, text_of
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.term import Claim, Term, apply, joined, spelled


def approximation(left: Term, right: Term, vocabulary: Vocabulary) -> Claim:
    """The claim of `left ≈ right`. Raises `ReadError` if neither side is a number as written."""
    value, shown = left, right
    if last_place(right) is None:
        value, shown = right, left
        if last_place(left) is None:
            raise ReadError("an approximation is read only where one side is a number as written")
        # `0.49 ≈ 1/2` rounds to the fraction, and nothing says how closely.
        gap, unit = constant((*left, *right, "-")), constant(_unit(left))
        if gap is not None and unit is not None and abs(gap) >= unit:
            raise ReadError("ambiguous: either side may be the rounded one; put the decimal last")
    if not vocabulary.settle(Doubt.ROUNDING):
        return Claim("<=", apply("error", value, shown), _unit(shown, half=True))
    if shown.count("~") % 2:
        bounds = Claim("<", (*shown, *_unit(shown), "-"), value), Claim("<=", value, shown)
    else:
        bounds = Claim("<=", shown, value), Claim("<", value, (*shown, *_unit(shown), "+"))
    return joined("and", bounds)


def going_on(value: Term, shown: Term) -> Claim:
    """The claim of `value = shown...`, whose last digit may be cut off or rounded."""
    return Claim("<=", apply("error", value, shown), _unit(shown))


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
    text = next(filter(None, (text_of(shown[:end]) for end in range(len(shown), 0, -1))), "")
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
