"""How the sides of a wrong equation differ, and a right side that would be correct."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from flint import fmpq

from resimind_lean.search.algebra import Polynomial, Ratio, Ring
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.facts import Facts
from resimind_lean.search.ideal import Ideal
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, Term, sides, signed_sum, summands, variables
from resimind_lean.terms.values import Point, value_at

_MOST_FACTORED, _HIGHEST_FACTORED = 200, 100  # Monomials and degree. Beyond, factoring is slow.
_MOST_SPOKEN = 8  # Monomials. A longer difference is only counted.
_SECONDS = 5  # An explanation must not cost much more than its verdict.


@dataclass
class Mismatch:
    """The two sides of a wrong equation, compared. `difference` is the left less the right."""

    claim: Claim
    hyps: Sequence[Claim]

    def __post_init__(self) -> None:
        with Limit(_SECONDS):
            self._measure()
            self.difference = self._ring.quotient(self._gap)
            is_short = len(self._gap.above) <= _MOST_SPOKEN
            self._excess = self._ring.quotient(-self._gap) if is_short else ()

    def _measure(self) -> None:
        self._ring = Ring(sides([self.claim, *self.hyps]))
        self._left = self._ring.ratio(self.claim.lhs)
        self._parts = [
            (minus, part, self._ring.ratio(part)) for minus, part in summands(self.claim.rhs)
        ]
        self._gap = self._left
        for minus, _, value in self._parts:
            self._gap = self._gap + value if minus else self._gap - value
        self._by_equations = any(hyp.relation == "=" for hyp in self.hyps)
        if self._by_equations and self._gap.below is None:
            reduced = Ideal(Facts(self._ring, self.hyps)).normal(self._gap.above)
            self._gap = Ratio(
                min(reduced, self._gap.above, key=lambda p: (p.total_degree(), len(p)))
            )

    def in_words(self) -> str | None:
        """Says what the right side lacks or has too much.

        Returns None if equations among the hypotheses leave more than one way to say so.
        """
        gap = self._gap.above
        if self._by_equations and not gap.is_constant():
            return None
        if len(gap) > _MOST_SPOKEN:
            return f"the sides differ in {len(gap):,} terms"
        if all(coefficient < 0 for coefficient in gap.coeffs()):
            return f"the right side has {PLAIN.term(self._excess)} too much"
        return f"the right side lacks {PLAIN.term(self.difference)}"

    def repair(self) -> Term:
        """Returns a right side that should be correct, for the kernel to check.

        It keeps the shape that the author was aiming at: a sum, a product or a fraction.
        """
        left = self._left
        if self._by_equations and self._gap.below is None and len(self._parts) == 1:
            return self._ring.quotient(self._parts[0][2] + self._gap)
        if self._gap.below is not None or (len(self._parts) == 1 and left.below is not None):
            return self._ring.quotient(left)
        if len(self._parts) == 1 and len(self._parts[0][2].above) > 1:
            if len(left.above) > _MOST_FACTORED or left.above.total_degree() > _HIGHEST_FACTORED:
                return self._ring.term(left.above)
            return self._ring.factored(left.above)
        return self._edited(self._gap.above)

    def _edited(self, gap: Polynomial) -> Term:
        missing = dict(gap.terms())
        parts = []
        for minus, part, value in self._parts:
            monomial = _single_monomial(value)
            if monomial is None or monomial not in missing:
                parts.append((minus, part))
                continue
            written = value.above.leading_coefficient()
            if coefficient := missing.pop(monomial) + (-written if minus else written):
                parts.append(self._ring.monomial(monomial, coefficient))
        return signed_sum([*parts, *(self._ring.monomial(*item) for item in missing.items())])


def mismatch(claim: Claim, hyps: Sequence[Claim]) -> Mismatch | None:
    """Compares the sides. Returns None for no equation, a zero divisor, or too large a term."""
    with suppress(GaveUp, ZeroDivisionError):
        return Mismatch(claim, hyps) if claim.relation == "=" else None
    return None


def _single_monomial(value: Ratio) -> tuple[int, ...] | None:
    return value.above.monomial(0) if value.below is None and len(value.above) == 1 else None


def rounding(claim: Claim, point: Point) -> str | None:
    """Says so if one side is a decimal that is the other rounded or cut off, or returns None."""
    for decimal, other in (claim[1:], claim[:0:-1]):
        digits = [token for token in decimal if token != "~"]
        is_decimal = digits[2:] == ["/"] and digits[1].rstrip("0") == "1"
        if not is_decimal or variables([decimal]):
            continue
        places = len(digits[1]) - 1
        exact, written = value_at(other, point), value_at(decimal, point)
        error = abs(exact - written) * 10**places
        if places and (error <= fmpq(1, 2) or (error < 1 and abs(written) < abs(exact))):
            how = "rounded" if error <= fmpq(1, 2) else "cut off"
            noun = "places" if places > 1 else "place"
            return f"the decimal is {how}: it is right to {places} {noun}, but not exact"
    return None
