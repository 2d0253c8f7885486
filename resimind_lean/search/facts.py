"""Claims turned into polynomials of known sign, each with the witness that says so."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from flint import fmpq

from resimind_lean.search.algebra import Polynomial, Ring, checked_product
from resimind_lean.search.certificate import (
    UNIT,
    Absurd,
    Proof,
    Witness,
    add,
    anything,
    constant,
    fact,
    lemma,
    multiply,
    square,
)
from resimind_lean.terms.term import ZERO, Claim, nonzero

STRICT = ("<", ">")
ORDERS = (*STRICT, "<=", ">=")
Prove = Callable[[Claim, Sequence[Claim]], Proof | None]


@dataclass(frozen=True)
class Known:
    """A polynomial, and a witness that is identically equal to it."""

    polynomial: Polynomial
    witness: Witness
    strict: bool = True
    """Whether it is known not to be zero."""

    def __mul__(self, other: "Known") -> "Known":
        product = checked_product(self.polynomial, other.polynomial)
        return Known(product, multiply(self.witness, other.witness), self.strict and other.strict)

    def scaled(self, factor: fmpq) -> "Known":
        """Returns this times a number other than zero."""
        return Known(
            self.polynomial * factor, multiply(constant(factor), self.witness), self.strict
        )

    def squared(self) -> "Known":
        """Returns the square of this."""
        return Known(
            checked_product(self.polynomial, self.polynomial), square(self.witness), self.strict
        )


class Facts:
    """Some claims, as polynomials in a ring.

    For each divisor `d` in them, the claim `d != 0` must be among them too.
    """

    def __init__(self, ring: Ring, claims: Sequence[Claim]) -> None:
        self.ring, self.claims = ring, claims

    def one(self) -> Known:
        """Returns the constant one."""
        return Known(self.ring.constant(1), UNIT)

    def free(self, polynomial: Polynomial) -> Known:
        """Returns the polynomial with a witness that says nothing of its sign."""
        return Known(polynomial, anything(self.ring.compact(polynomial)), strict=False)

    def having(self, *relations: str) -> list[Claim]:
        """Returns the claims with one of those relations."""
        return [claim for claim in self.claims if claim.relation in relations]

    def cleared(self, claims: Iterable[Claim]) -> list[Known]:
        """Returns the numerators of the claims' differences.

        Each is zero exactly where the difference is, but may have the other sign. A claim is left
        out if its denominator cannot be shown not to be zero.
        """
        found = []
        for claim in claims:
            ratio = self.ring.ratio(claim.difference())
            others = self if ratio.below is None else self._without(claim)
            if denominator := others.unit(ratio.denominator):
                found.append(Known(ratio.above, multiply(fact(claim), denominator.witness)))
        return found

    def _without(self, claim: Claim) -> "Facts":
        return Facts(self.ring, [other for other in self.claims if other != claim])

    def unit(self, polynomial: Polynomial) -> Known | None:
        """Returns the polynomial with a witness that it is not zero, or else None.

        Each of its factors has to divide something that a claim says is not zero.
        """
        if polynomial.is_zero():
            return None
        if polynomial.is_constant():
            return self.one().scaled(polynomial.leading_coefficient())
        content, factors = self.ring.factor(polynomial)
        result = self.one().scaled(content)
        for factor, exponent in factors:
            if not (known := self._unit_factor(factor)):
                return None
            for _ in range(exponent):
                result *= known
        return result

    def _unit_factor(self, factor: Polynomial) -> Known | None:
        for claim in self.having("!=", *STRICT):
            cofactor, remainder = divmod(self.ring.ratio(claim.difference()).above, factor)
            if cofactor.is_zero() or not remainder.is_zero():
                continue
            for multiple in self.cleared([claim]):
                if cofactor.is_constant():
                    return multiple.scaled(1 / cofactor.leading_coefficient())
                goal = nonzero(self.ring.term(factor))
                vanishing = multiply(self.free(-cofactor).witness, fact(goal.negation()))
                return Known(factor, lemma(goal, Absurd(add(multiple.witness, vanishing))))
        return None

    def signed(self, prove: Prove) -> list[Known]:
        """Returns the inequalities as polynomials that are not negative.

        Each is multiplied by something positive that clears its denominator. `prove` is asked for
        the signs of the denominator's factors.
        """
        found = []
        for claim in self.having(*ORDERS):
            ratio = self.ring.ratio(claim.difference())
            multiplier = self._without(claim)._positive_multiple(ratio.denominator, prove)
            if multiplier:
                polynomial = checked_product(ratio.above, multiplier.polynomial / ratio.denominator)
                witness = multiply(fact(claim), multiplier.witness)
                found.append(Known(polynomial, witness, claim.relation in STRICT))
        return found

    def _positive_multiple(self, denominator: Polynomial, prove: Prove) -> Known | None:
        result = self.one()
        for factor, exponent in self.ring.factor(denominator)[1]:
            positive = self._positive(factor, prove) if exponent % 2 else None
            unit = self._unit_factor(factor) if exponent > 1 or not positive else positive
            if not unit:
                return None
            for _ in range(exponent // 2 + (exponent % 2 and not positive)):
                result *= unit.squared()
            result = result * positive if positive else result
        return result

    def _positive(self, factor: Polynomial, prove: Prove) -> Known | None:
        """The factor or its negative. Only claims without denominators are used, so this ends."""
        plain = [c for c in self.claims if self.ring.ratio(c.difference()).below is None]
        for signed in (factor, -factor):
            for claim in plain:
                if claim.relation in STRICT and self.ring.ratio(claim.difference()).above == signed:
                    return Known(signed, fact(claim))
        for signed in (factor, -factor):
            goal = Claim(">", self.ring.term(signed), ZERO)
            if proof := prove(goal, plain):
                return Known(signed, lemma(goal, proof))
        return None
