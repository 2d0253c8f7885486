"""The equations among the facts, as a Gröbner basis that remembers its cofactors.

Variables that an equation gives outright are substituted first, and Buchberger's algorithm takes
what is left. The cofactors say how each result follows from the equations: they are the proof.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from flint import fmpq

from resimind_lean.search.algebra import Polynomial, checked_product, unknowns_in
from resimind_lean.search.certificate import Absurd, add, multiply
from resimind_lean.search.clock import GaveUp, check_time
from resimind_lean.search.facts import Facts, Known

_MOST_ELEMENTS = 60  # A basis can grow without useful end, and a part of one is still sound.
_MOST_COFACTOR_TERMS = 6_000  # The kernel has to multiply them all out.
_HIGHEST_POWER = 8  # Of a non-zero fact, in a product that the equations make zero.
_MOST_SUBSTITUTED_TERMS = 10**9  # By a crude upper bound. Substituting cannot be interrupted.


@dataclass(frozen=True)
class Combination:
    """A polynomial that is a starting value plus each equation times its cofactor."""

    polynomial: Polynomial
    cofactors: dict[int, Polynomial]

    def times(self, factor: Polynomial) -> "Combination":
        """Returns this times a polynomial."""
        cofactors = {index: checked_product(factor, q) for index, q in self.cofactors.items()}
        return Combination(checked_product(self.polynomial, factor), cofactors)

    def minus(self, other: "Combination") -> "Combination":
        """Returns the difference. Raises `GaveUp` if the cofactors grow too long."""
        cofactors = dict(self.cofactors)
        for index, q in other.cofactors.items():
            cofactors[index] = cofactors[index] - q if index in cofactors else -q
        if sum(map(len, cofactors.values())) > _MOST_COFACTOR_TERMS:
            raise GaveUp(f"the cofactors would pass the limit of {_MOST_COFACTOR_TERMS:,} terms")
        return Combination(self.polynomial - other.polynomial, cofactors)


def isolated(polynomial: Polynomial) -> tuple[int, Polynomial] | None:
    """Solves `polynomial = 0` for a variable that occurs only in a linear term of its own.

    Returns the variable's number and its value, or None if there is no such variable.
    """
    for index, degree in reversed(list(enumerate(polynomial.degrees()))):
        if degree == 1 and (slope := polynomial.derivative(index)).is_constant():
            return index, polynomial.context().gen(index) - polynomial / slope
    return None


def substitute(polynomial: Polynomial, index: int, value: Polynomial) -> Polynomial:
    """Returns the polynomial with `value` for the variable with that number.

    Raises `GaveUp` if the result could be too large.
    """
    degree = int(polynomial.degrees()[index])
    if degree <= 0:
        return polynomial
    if len(value) > 1 and len(value) ** min(degree, 30) * len(polynomial) > _MOST_SUBSTITUTED_TERMS:
        raise GaveUp("substituting would give too many terms")
    if degree == 1:
        slope = polynomial.derivative(index)
        return polynomial + slope * (value - polynomial.context().gen(index))
    images = list(polynomial.context().gens())
    images[index] = value
    return polynomial.compose(*images)


class Ideal:
    """What follows from the equations among some facts."""

    def __init__(self, facts: Facts) -> None:
        self._facts, self._ring = facts, facts.ring
        self._equations = facts.cleared(facts.having("="))
        self._solved: list[tuple[int, Polynomial, Combination]] = []
        self._basis: list[Combination] = []
        one = self._ring.constant(1)
        waiting = [Combination(e.polynomial, {i: one}) for i, e in enumerate(self._equations)]
        waiting = self._eliminate(waiting)
        try:
            self._complete(waiting)
        except GaveUp:  # An incomplete basis proves less, and nothing that is false.
            check_time()

    @property
    def basis(self) -> list[Polynomial]:
        """The basis of the equations that substitution left. It may be incomplete."""
        return [element.polynomial for element in self._basis]

    @property
    def eliminated(self) -> set[int]:
        """The numbers of the variables that were substituted away."""
        return {index for index, _, _ in self._solved}

    def _eliminate(self, waiting: list[Combination]) -> list[Combination]:
        """Substitution is far cheaper than Buchberger's algorithm, so it goes first."""
        unknowns = {id(c): unknowns_in(c.polynomial) for c in waiting}
        while True:
            check_time()
            waiting = [c for c in waiting if not c.polynomial.is_zero()]
            waiting.sort(key=lambda c: (c.polynomial.total_degree(), len(c.polynomial)))
            chosen = next(((c, found) for c in waiting if (found := isolated(c.polynomial))), None)
            if not chosen:
                return waiting
            self._solved.append((*chosen[1], chosen[0]))
            waiting = [c for c in waiting if c is not chosen[0]]
            for position, each in enumerate(waiting):
                if chosen[1][0] in unknowns[id(each)]:
                    reduced = waiting[position] = self._reduced(each)
                    unknowns[id(reduced)] = unknowns_in(reduced.polynomial)

    def _complete(self, waiting: list[Combination]) -> None:
        pairs: list[tuple[int, int, int]] = []
        while waiting or pairs:
            check_time()
            if waiting:
                new = self._reduced(waiting.pop(0))
            else:
                pairs.sort(reverse=True)
                new = self._reduced(self._overlap(*pairs.pop()[1:]))
            if new.polynomial.is_zero():
                continue
            lead = new.polynomial.monomial(0)
            for index, old in enumerate(self.basis):
                if any(map(min, lead, old.monomial(0))):
                    pairs.append((sum(map(max, lead, old.monomial(0))), index, len(self._basis)))
            self._basis.append(
                new.times(self._ring.constant(1 / new.polynomial.leading_coefficient()))
            )
            if new.polynomial.is_constant() or len(self._basis) >= _MOST_ELEMENTS:
                return

    def _overlap(self, first: int, second: int) -> Combination:
        a, b = self._basis[first], self._basis[second]
        m, n = a.polynomial.monomial(0), b.polynomial.monomial(0)
        term = self._ring.context.term
        lift_a, lift_b = (
            term(fmpq(1), [max(0, y - x) for x, y in zip(*pair, strict=True)])
            for pair in ((m, n), (n, m))
        )
        return a.times(lift_a).minus(b.times(lift_b))

    def _reduced(self, start: Combination, *, track: bool = True) -> Combination:
        def step(current: Combination, by: Combination, rest: Polynomial) -> Combination:
            if not track:
                return Combination(rest, {})
            return current.minus(by.times((current.polynomial - rest) / by.polynomial))

        degrees = start.polynomial.degrees() if self._solved else ()
        for index, value, equation in self._solved:
            if degrees[index] > 0:
                start = step(start, equation, substitute(start.polynomial, index, value))
                degrees = start.polynomial.degrees()
        changed = bool(self._basis)
        while changed:
            changed = False
            for element in self._basis:
                rest = start.polynomial % element.polynomial
                if rest != start.polynomial:
                    start, changed = step(start, element, rest), len(self._basis) > 1
        return start

    def normal(self, polynomial: Polynomial) -> Polynomial:
        """Returns the polynomial reduced by the equations. If that is zero, they make it zero."""
        if not self._equations:
            return polynomial
        return self._reduced(Combination(polynomial, {}), track=False).polynomial

    def cancel(self, known: Known) -> Absurd | None:
        """Returns a proof if the equations make the non-zero `known` zero, and otherwise None."""
        reduced = self._reduced(Combination(known.polynomial, {}))
        if not reduced.polynomial.is_zero():
            return None
        used = (
            (self._facts.free(q), self._equations[i])
            for i, q in reduced.cofactors.items()
            if not q.is_zero()
        )
        return Absurd(add(known.witness, *(multiply(q.witness, e.witness) for q, e in used)))

    def contradict(self, units: Sequence[Known]) -> Absurd | None:
        """Returns a proof if the equations make a product of the non-zero `units` zero."""
        for known in (self._facts.one(), *units):
            if self.normal(known.polynomial).is_zero():
                return self.cancel(known)
        units = [unit for unit in units if not self.normal(unit.polynomial).is_constant()]
        if not self._equations or not units:
            return None
        # The newest unit is the goal's. Mostly it is needed once, and the others more often.
        for order in ([units[-1], *units[:-1] * _HIGHEST_POWER], [*units[::-1]] * _HIGHEST_POWER):
            if chosen := self._vanishing_prefix(order):
                product = self._facts.one()
                for unit in self._fewest(chosen):
                    product *= unit
                return self.cancel(product)
        return None

    def _vanishing_prefix(self, factors: Sequence[Known]) -> list[Known]:
        rest = self._ring.constant(1)
        for count, factor in enumerate(factors, 1):
            check_time()
            rest = self.normal(checked_product(rest, self.normal(factor.polynomial)))
            if rest.is_zero():
                return list(factors[:count])
            if not self._basis or len(rest) > _MOST_COFACTOR_TERMS // 4:
                break
        return []

    def _fewest(self, factors: list[Known]) -> list[Known]:
        for unit in {id(unit): unit for unit in factors}.values():
            others = [other for other in factors if other is not unit]
            factors = self._vanishing_prefix(others) or factors
        return factors
