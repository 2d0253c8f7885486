"""Closed comparisons, by the kernel's own interval arithmetic. Arb finds the precision and hints."""

from contextlib import suppress
from itertools import count
from typing import Literal

from flint import arb, ctx, fmpq, fmpz

from resimind_lean.search.clock import check_time
from resimind_lean.search.reals.definitions import unfolded
from resimind_lean.search.reals.limits import HIGHEST_MULTIPLE
from resimind_lean.search.reals.numeric import Number, allows, as_fraction, sign, value
from resimind_lean.search.reals.proofs import Fact, Step
from resimind_lean.terms.term import Claim, Term

_SMOOTH = frozenset("@0:pi @1:abs @1:exp @1:sin @1:cos @1:ln @1:arctan @2:root".split())
_PI = fmpq(628318530717958647693, 2 * 10**20), fmpq(1, 2 * 10**20)  # As the table bounds it.
_FEWEST_BITS, _USUAL_BITS = 16, 64
_GUARD_BITS = 8  # The kernel's balls are somewhat wider than Arb's.


class _Estimate:
    """Evaluates as the kernel would with `bits` bits, and notes the hint for each call."""

    def __init__(self, bits: int) -> None:
        self.bits = bits
        self.hints: list[list[str]] = []

    def call(self, name: str, arguments: list[Number]) -> Number:
        if name == "pi":
            return arb(_PI[0]) + arb(0, 1) * _PI[1]
        a = arguments[-1]
        if not arb(a).is_finite() or (name in ("ln", "root") and not a > 0):
            raise ZeroDivisionError
        if name == "root" and arguments[0] > HIGHEST_MULTIPLE:
            raise ZeroDivisionError
        values = {f"${place}": each for place, each in enumerate(arguments)}
        result = value((*values, f"@{len(values)}:{name}"), values, ctx.prec)
        if name == "abs":
            self.hints.append(["0", "1"])
            return result
        if not arb(result).is_finite():
            raise ZeroDivisionError
        bits, middle = self.bits + _GUARD_BITS, as_fraction(arb(result))
        # A small power or root is needed to as many figures as a large one.
        zeros = (
            max(middle.q.bit_length() - middle.p.bit_length(), 0) if name in ("exp", "root") else 0
        )
        if name in ("exp", "sin", "cos"):
            size = int(as_fraction(abs(arb(a)).upper()).ceil().bit_length())
            halvings = size + (bits + size) // 3 + 1
            self.hints.append([str(halvings), str(fmpz(2) ** (bits + 2 * halvings + 16 + zeros))])
        else:
            size = abs(int(as_fraction(arb(a)).height_bits())) if name == "arctan" else 0
            scale = fmpz(2) ** (max(2 * bits, 64) + zeros + min(size, bits))
            self.hints.append([str((middle * scale).floor()), str(scale)])
        magnitude = abs(arb(result)) + (name not in ("exp", "root"))
        return result + arb(0, 1) * magnitude * fmpq(1, 2**self.bits)


def _side(difference: Term, most_bits: int) -> tuple[int, list[list[str]]] | None:
    """The sign of the difference with the hints that show it, or None if no precision shows it."""
    for doublings in count():
        bits = _FEWEST_BITS << 2 * doublings
        if bits > most_bits:
            return None
        check_time()
        estimate = _Estimate(bits)
        with suppress(ZeroDivisionError):
            found = value(difference, bits=2 * bits + 128, call=estimate.call)
            if isinstance(found, fmpq) or sign(found):
                return sign(found), estimate.hints
    return None


def by_bounds(claim: Claim, most_bits: int = _USUAL_BITS) -> Fact | Literal[False] | None:
    """Returns the claim's proof, False if the bounds show it to be false, or None if they cannot tell."""
    relation, lhs, rhs = claim.oriented()
    if any(token[0] == "$" for side in (lhs, rhs) for token in side):
        return None
    lhs, rhs = unfolded(lhs), unfolded(rhs)
    difference = (*lhs, *rhs, "-")
    if any(token[0] == "@" and token not in _SMOOTH for token in difference):
        return None
    if not (found := _side(difference, most_bits)):
        return None
    return allows(relation, found[0]) and Fact(
        claim, Step("bounds", [relation, lhs, rhs, tuple(found[1])])
    )
