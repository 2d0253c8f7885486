"""Bounds on a convex quadratic under linear hypotheses. These are decided exactly, with no floats.

At the least point `p`, with multipliers `m`, the function is its least value, plus `m` times the
hypotheses, plus a quadratic form in `x - p` that LDLᵀ writes as a sum of squares.
"""

from collections.abc import Sequence
from contextlib import suppress

from flint import fmpq

from resimind_lean.search.algebra import Polynomial, Ring, completed_squares
from resimind_lean.search.certificate import (
    Absurd,
    Witness,
    add,
    anything,
    constant,
    encode,
    fact,
    multiply,
    negate,
    square,
)
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.complementarity import Row, Vector, feasible_point, minimise
from resimind_lean.search.suggesting import Certificate, Suggestion
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.term import FALSE, Claim, Term, has_calls, sides, variables

_MOST_VARIABLES, _MOST_CONSTRAINTS = 200, 600  # The exact tableau is dense, and square in these.


class NotConvexError(ValueError):
    """The problem is not a convex quadratic under linear constraints."""


class Programme:
    """The problem of minimising `objective` subject to `constraints`.

    Points list their coordinates in the order of `names`. Raises `NotConvexError` for any other
    kind of problem, and `GaveUp` for one that is too large.
    """

    def __init__(self, objective: Term, constraints: Sequence[Claim]) -> None:
        terms = [objective, *sides(constraints)]
        if has_calls(terms) or divisors(terms):
            raise NotConvexError(
                "it has a function, or a divisor that is not a number other than zero"
            )
        self.ring = Ring(terms)
        self.names = [atom[0][1:] for atom in self.ring.atoms]
        if len(self.names) > _MOST_VARIABLES or len(constraints) > _MOST_CONSTRAINTS:
            raise GaveUp(
                f"the limits are {_MOST_VARIABLES} variables and {_MOST_CONSTRAINTS} constraints"
            )
        self.function = self._polynomial(objective, 2, "the objective is not quadratic")
        self._slope, _ = self._affine(self.function)
        self._hessian = [
            self._affine(self.function.derivative(i))[0] for i in range(len(self.names))
        ]
        if (squares := completed_squares(self._hessian)) is None:
            raise NotConvexError("the objective is not convex")
        self._squares = squares
        self._rows: list[Row] = []
        self._facts: list[Witness] = []
        for claim in constraints:
            if claim.relation not in ("=", "<=", ">="):
                raise NotConvexError(
                    f"a constraint has `{claim.relation}`; only =, <= and >= will do"
                )
            slack = self._polynomial(claim.difference(), 1, "a constraint is not linear")
            self._rows.append(self._affine(slack))
            self._facts.append(fact(claim))
            if claim.relation == "=":
                self._rows.append(self._affine(-slack))
                self._facts.append(negate(fact(claim)))

    def _polynomial(self, term: Term, degree: int, otherwise: str) -> Polynomial:
        try:
            polynomial = self.ring.ratio(term).above
        except ZeroDivisionError:
            raise NotConvexError("it divides by zero") from None
        if polynomial.total_degree() > degree:
            raise NotConvexError(otherwise)
        return polynomial

    def _affine(self, polynomial: Polynomial) -> tuple[Vector, fmpq]:
        slope, offset = [fmpq(0)] * len(self.names), fmpq(0)
        for exponents, coefficient in polynomial.terms():
            if not any(exponents):
                offset = coefficient
            elif sum(exponents) == 1:
                slope[exponents.index(1)] = coefficient
        return slope, offset

    def value(self, point: Vector) -> fmpq:
        """Returns the objective's value at the point."""
        return self.function(*(point or [fmpq(0)]))

    def least(self) -> tuple[Vector, Vector] | None:
        """Returns a least point and its multipliers, or None if there is no least value."""
        return minimise(self._hessian, self._slope, self._rows)

    def feasible(self) -> Vector | None:
        """Returns a point that meets the constraints, or None if there is none."""
        return feasible_point(len(self.names), self._rows)

    def ray(self) -> Vector | None:
        """Returns a feasible direction in which each step lowers the objective by one or more."""
        flat = [[sign * v for v in row] for row in self._hessian for sign in (1, -1)]
        rows: list[Row] = [(a, fmpq(0)) for a in (*flat, *(a for a, _ in self._rows))]
        return feasible_point(len(self.names), [*rows, ([-v for v in self._slope], fmpq(-1))])

    def excess(self, point: Vector, multipliers: Vector) -> list[Witness]:
        """Returns non-negative witnesses that add up to the objective less its least value.

        The arguments are what `least` returned.
        """
        parts = self._combined(multipliers)
        for weight, direction in self._squares:
            pairs = zip(direction, self.ring.context.gens(), point, strict=True)
            root = sum((d * (x - p) for d, x, p in pairs), self.ring.constant(0))
            content = self.ring.content(root)
            squared = square(anything(self.ring.term(root / content)))
            parts.append(multiply(constant(weight / 2 * content**2), squared))
        return parts

    def contradiction(self) -> list[Witness] | None:
        """Returns non-negative witnesses that add up to -1, or None if there is a feasible point.

        Farkas's lemma says that one of the two exists.
        """
        count = len(self._rows)
        columns = [[a[i] for a, _ in self._rows] for i in range(len(self.names))]
        columns.append([b for _, b in self._rows])
        sums = [fmpq(0)] * len(self.names) + [fmpq(1)]
        rows: list[Row] = [
            ([sign * v for v in a], sign * b)
            for a, b in zip(columns, sums, strict=True)
            for sign in (1, -1)
        ]
        rows += [([fmpq(int(i == j)) for j in range(count)], fmpq(0)) for i in range(count)]
        weights = feasible_point(count, rows)
        return self._combined(weights) if weights else None

    def _combined(self, weights: Vector) -> list[Witness]:
        return [
            multiply(constant(w), each) for w, each in zip(weights, self._facts, strict=True) if w
        ]


def _chord(difference: Term, hyps: Sequence[Claim]) -> tuple[Term, list[Witness]]:
    """A concave parabola on an interval is its chord, plus a multiple of the two bounds' product."""
    terms = [difference, *sides(hyps)]
    if len(hyps) != 2 or len(variables(terms)) != 1 or has_calls(terms) or divisors(terms):
        return difference, []
    ring = Ring(terms)
    parabola, first, second = (
        ring.ratio(t).above for t in (difference, *(h.difference() for h in hyps))
    )
    bend, both = parabola[(2,)], (first * second)[(2,)]
    if bend >= 0 or both >= 0:
        return difference, []
    chord = parabola - bend / both * first * second
    return ring.term(chord), [multiply(constant(bend / both), *map(fact, hyps))]


def suggest_bound(goal: Claim, hyps: Sequence[Claim], seconds: float) -> Suggestion | None:
    """Returns a certificate or a counterexample for a bound on a convex quadratic.

    Returns None if the goal is no such bound, if the function is unbounded, or after `seconds`.
    """
    if goal.relation in ("=", "!="):
        return None
    with suppress(NotConvexError, GaveUp, ZeroDivisionError), Limit(seconds):
        objective, bulge = _chord(goal.difference(), hyps)
        programme, denial = Programme(objective, hyps), goal.negation()

        def certificate(shows: Claim, *parts: Witness) -> Certificate:
            return Certificate(shows, proof=encode(Absurd(add(*parts)), [*hyps, denial]))

        if found := programme.least():
            least = programme.value(found[0])
            if least > 0 or (least == 0 and goal.relation in ("<=", ">=")):
                slack = [constant(least)] if least > 0 else []
                return certificate(goal, fact(denial), *slack, *bulge, *programme.excess(*found))
            return dict(zip(programme.names, found[0], strict=True))
        if parts := programme.contradiction():
            return certificate(FALSE, constant(fmpq(1)), *parts)
    return None
