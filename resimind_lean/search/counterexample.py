"""Finding a small rational point at which some claims all hold.

Plain guesses come first, since they give the simplest points. Then the variables are fixed one at a
time, each by an equation or between the roots of its bounds. Every point is checked exactly.
"""

import operator
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import count, islice, pairwise, product
from math import isqrt
from typing import Any, NamedTuple

from flint import fmpq, fmpq_poly

from resimind_lean.search.algebra import Polynomial, Ring, unknowns_in
from resimind_lean.search.clock import GaveUp, check_time
from resimind_lean.search.ideal import isolated, substitute
from resimind_lean.terms.term import Claim, Term, has_calls, sides, variables
from resimind_lean.terms.values import Point, value_at

_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SMALL = [fmpq(n) for n in (1, 2, 0, -1, 3, -2)]
_FRACTIONS = [fmpq(n, d) for d in (1, 1, 2, 3, 4, 10) for n in (0, 1, 1, 2, 3, 5, 7)]
_HIGHEST_SOLVED_DEGREE = 40  # Finding the roots cannot be interrupted.
_MANY_UNKNOWNS = 16  # Beyond this, a random order of the variables seldom meets every bound.
_GUESSES_AT_EQUATIONS = 6  # A guess hardly ever meets an equation.
_TRIES_AT_SIMPLE_VALUES = 3  # The first tries keep to values that are easy to read.


def _all_hold(claims: Sequence[Claim], value: Callable[[Term], fmpq]) -> bool:
    try:
        return all(_COMPARE[claim.relation](value(claim.lhs), value(claim.rhs)) for claim in claims)
    except ZeroDivisionError:
        return False


def find_point(claims: Sequence[Claim], ring: Callable[[], Ring], tries: int) -> Point | None:
    """Returns a point at which all the claims hold, or None if `tries` tries find none.

    `ring` is called only if guessing fails, because making a ring costs more than most guesses.
    """
    names = variables(sides(claims))
    opaque = has_calls(sides(claims))
    guesses = _GUESSES_AT_EQUATIONS if any(c.relation == "=" for c in claims) else tries
    for values in () if opaque else islice(_guesses(len(names)), guesses if names else 1):
        point = dict(zip(names, values, strict=True))
        if _all_hold(claims, partial(value_at, point=point)):
            return point
        check_time()
    with suppress(GaveUp, ZeroDivisionError):
        if names or opaque:
            # A try costs more with each unknown, and is less likely to differ from the last.
            tries = min(tries, max(tries * _MANY_UNKNOWNS // len(ring().atoms), 2))
            for solved in islice(_Solver(ring(), claims).points(), tries):
                if solved and _all_hold(claims, partial(ring().value, point=solved)):
                    return {name: solved[ring().atoms.index((f"${name}",))] for name in names}
    return None


def _guesses(size: int) -> Iterator[Sequence[fmpq]]:
    """The simplest first, then ever wider, so that no polynomial vanishes on them all."""
    yield [_SMALL[0]] * size
    if size <= 2:
        for newest in range(1, 4 if size == 2 else len(_SMALL)):
            choices = product(_SMALL[: newest + 1], repeat=size)
            yield from (values for values in choices if _SMALL[newest] in values)
    chance = random.Random(0)
    for attempt in count():
        reach = 3 + attempt**2 // 20
        lowest = -reach if attempt > 2 and attempt % 2 else 0
        yield [fmpq(chance.randint(lowest, reach)) for _ in range(size)]


class _Constraint(NamedTuple):
    relation: str
    polynomial: Polynomial
    unknowns: frozenset[int]

    @classmethod
    def of(cls, relation: str, polynomial: Polynomial) -> "_Constraint":
        return cls(relation, polynomial, unknowns_in(polynomial))

    def at(self, index: int, value: Polynomial) -> "_Constraint":
        if index not in self.unknowns:
            return self
        return _Constraint.of(self.relation, substitute(self.polynomial, index, value))

    def in_one(self, index: int) -> fmpq_poly | None:
        return _univariate(self.polynomial, index) if self.unknowns == {index} else None


class _Solver:
    """Fixes one variable after another: by an equation if one allows it, else within the bounds."""

    def __init__(self, ring: Ring, claims: Sequence[Claim]) -> None:
        self._ring, self._chance = ring, random.Random(0)
        self._equations, self._bounds = list[_Constraint](), list[_Constraint]()
        for claim in claims:
            ratio = ring.ratio(claim.difference())
            signed = claim.relation not in ("=", "!=") and ratio.below
            polynomial = ratio.above * ratio.denominator if signed else ratio.above
            constraints = self._equations if claim.relation == "=" else self._bounds
            constraints.append(_Constraint.of(claim.relation, polynomial))

    def points(self) -> Iterator[list[fmpq] | None]:
        for attempt in count():
            check_time()
            self._guessed = False
            yield self._point(attempt)
            if not self._guessed:
                return

    def _point(self, attempt: int) -> list[fmpq] | None:
        equations, bounds = self._equations, self._bounds
        free = list(range(self._ring.context.nvars()))
        self._chance.shuffle(free)
        fixed: list[tuple[int, Polynomial]] = []
        while free:
            check_time()
            if any(not each.unknowns and not each.polynomial.is_zero() for each in equations):
                return None
            equations = [each for each in equations if each.unknowns]
            solved = (isolated(each.polynomial) for each in equations)
            step = next(filter(None, solved), None)
            step = step or self._choose(free, equations, bounds, attempt)
            if not step:
                return None
            fixed.append(step)
            free.remove(step[0])
            equations = [equation.at(*step) for equation in equations]
            bounds = [bound.at(*step) for bound in bounds]
        values = [fmpq(0)] * len(fixed)
        for index, value in reversed(fixed):
            values[index] = value(*values)
        return values

    def _choose(
        self,
        free: list[int],
        equations: Sequence[_Constraint],
        bounds: Sequence[_Constraint],
        attempt: int,
    ) -> tuple[int, Polynomial] | None:
        lone = next(((i, p) for e in equations for i in e.unknowns if (p := e.in_one(i))), None)
        index = lone[0] if lone else free[-1]
        if not lone and self._ring.context.nvars() > _MANY_UNKNOWNS:
            # Along a long chain of bounds, only a neighbour of a fixed unknown is sure to have room.
            index = next((min(each.unknowns) for each in bounds if len(each.unknowns) == 1), index)
        limits = [(bound.relation, p) for bound in bounds if (p := bound.in_one(index))]
        if lone:
            options = [root for root, _ in lone[1].roots()]
        else:
            options = self._chance.sample(_FRACTIONS if attempt else _SMALL[:3], 3)
            if attempt:
                options += [-value for value in options]
            options += _between_roots([p for relation, p in limits if relation != "!="])
        allowed = [
            value for value in options if all(_allows(relation, p(value)) for relation, p in limits)
        ]
        self._guessed |= len(allowed) > 1 or not lone
        if attempt < _TRIES_AT_SIMPLE_VALUES:
            allowed = sorted(allowed, key=lambda value: value.height_bits())[:2]
        return (index, self._ring.constant(self._chance.choice(allowed))) if allowed else None


def _allows(relation: str, difference: fmpq) -> bool:
    if relation == "!=":
        return difference != 0
    return difference > 0 or (difference == 0 and "=" in relation)


def _univariate(polynomial: Polynomial, index: int) -> fmpq_poly | None:
    degrees = polynomial.degrees()
    if not 0 < degrees[index] == sum(degrees) <= _HIGHEST_SOLVED_DEGREE:
        return None
    coefficients = {int(exponents[index]): value for exponents, value in polynomial.terms()}
    return fmpq_poly([coefficients.get(k, 0) for k in range(int(degrees[index]) + 1)])


def _between_roots(polynomials: Sequence[fmpq_poly]) -> list[fmpq]:
    """The rational roots, and the simplest number in each stretch on which no sign changes."""
    exact_roots = [root for p in polynomials for root, _ in p.roots()]
    approximate: list[Any] = [
        pair for p in polynomials if p.degree() > 1 for pair in p.numer().complex_roots()
    ]
    real = [root.real.mid().man_exp() for root, _ in approximate if root.imag == 0]
    roots = {Fraction(int(r.p), int(r.q)) for r in exact_roots}
    edges = sorted(roots | {int(m) * Fraction(2) ** int(e) for m, e in real})
    stretches = pairwise([edges[0] - 2, *edges, edges[-1] + 2] if edges else [])
    inside = (_simplest(low, high) for low, high in stretches)
    return exact_roots + [fmpq(value.numerator, value.denominator) for value in inside]


def _simplest(low: Fraction, high: Fraction) -> Fraction:
    middle, limit = (low + high) / 2, 1
    while not low < middle.limit_denominator(limit) < high:
        limit *= max(4, isqrt(limit))
    return middle.limit_denominator(limit)
