"""Claims turned into polynomials of known sign, each with the witness that says so."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq

from resimind_lean.certify.algebra import Polynomial, Ring, checked_product
from resimind_lean.certify.certificate import (
    Absurd,
    Witness,
    add,
    anything,
    constant,
    fact,
    lemma,
    multiply,
)
from resimind_lean.terms.term import Claim, nonzero


@dataclass(frozen=True)
class Known:
    """A polynomial, and a witness that is identically equal to it."""

    polynomial: Polynomial
    witness: Witness

    def __mul__(self, other: "Known") -> "Known":
        product = checked_product(self.polynomial, other.polynomial)
        return Known(product, multiply(self.witness, other.witness))

    def scaled(self, factor: fmpq) -> "Known":
        return Known(self.polynomial * factor, multiply(constant(factor), self.witness))


class Facts:
    """Each divisor of a claim must be the subject of an earlier claim `d != 0`."""

    def __init__(self, ring: Ring, claims: Sequence[Claim]) -> None:
        self.ring, self.claims = ring, claims

    def one(self) -> Known:
        return Known(self.ring.constant(1), constant(fmpq(1)))

    def cleared(self, claims: Iterable[Claim]) -> list[Known]:
        """The numerators: zero or not as the claims' differences are, but of either sign."""
        found = []
        for claim in claims:
            ratio = self.ring.ratio(claim.difference())
            if denominator := self.unit(ratio.denominator, before=claim):
                found.append(Known(ratio.above, multiply(fact(claim), denominator.witness)))
        return found

    def zeros(self) -> list[Known]:
        return self.cleared(claim for claim in self.claims if claim.relation == "=")

    def unit(self, polynomial: Polynomial, before: Claim | None = None) -> Known | None:
        """Shows that it is not zero, if each of its factors divides something that is not."""
        if polynomial.is_zero():
            return None
        content, factors = polynomial.factor()
        result = self.one().scaled(content)
        for factor, exponent in factors:
            known = self._unit_factor(factor, before)
            if not known:
                return None
            for _ in range(exponent):
                result *= known
        return result

    def _unit_factor(self, factor: Polynomial, before: Claim | None) -> Known | None:
        for claim in self.claims:
            if claim.relation not in ("!=", "<", ">") or claim == before:
                continue
            cofactor, remainder = divmod(self.ring.ratio(claim.difference()).above, factor)
            if cofactor.is_zero() or not remainder.is_zero():
                continue
            rest = Facts(self.ring, [other for other in self.claims if other != before])
            for multiple in rest.cleared([claim]):
                if cofactor.is_constant():
                    return multiple.scaled(1 / cofactor.leading_coefficient())
                goal = nonzero(self.ring.term(factor))
                vanishing = multiply(anything(self.ring.term(-cofactor)), fact(goal.negation()))
                return Known(factor, lemma(goal, Absurd(add(multiple.witness, vanishing))))
        return None
