"""Contradictions between equations and something that is not zero, by cofactors."""

from resimind_lean.certify.certificate import Absurd, add, anything, multiply
from resimind_lean.certify.facts import Facts, Known


def contradict(facts: Facts, unit: Known) -> Absurd | None:
    """Writes `unit` as a combination of the equations, by division."""
    remainder = unit.polynomial
    parts = [unit.witness]
    for zero in facts.zeros():
        if not zero.polynomial.is_zero():
            cofactor, remainder = divmod(remainder, zero.polynomial)
            parts.append(multiply(anything(facts.ring.term(-cofactor)), zero.witness))
    return Absurd(add(*parts)) if remainder.is_zero() else None
