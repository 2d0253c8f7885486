"""Points at which to screen edits: where the hypotheses hold, and where they stop holding."""

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from flint import fmpq

from resimind_lean.search.algebra import Ring
from resimind_lean.search.clock import check_time
from resimind_lean.search.ideal import isolated, substitute
from resimind_lean.search.reals.numeric import Number, holds, sign, value
from resimind_lean.search.reals.solving import solutions
from resimind_lean.terms.building import Expr
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import (
    Claim,
    Term,
    has_calls,
    rational,
    replaced,
    sides,
    variables,
)

Point = dict[str, Number]
"""From tokens, such as `$x`, to numbers."""
UNDEFINED = (ZeroDivisionError, OverflowError, KeyError, ValueError)
"""What evaluation raises where a term has no value, or calls an opaque function."""
_ROUNDS = 12  # Of guesses. Each kind of guess gets several turns at meeting the hypotheses.
_ENOUGH = 4  # Points. One of each kind of guess, and a wrong edit hardly ever passes them all.
_MOST_CASES = 8  # Ways of choosing among the alternatives of the hypotheses.
_NEARBY = fmpq(1, 1024)


def is_equation(claim: Claim) -> bool:
    """Returns whether it is an equation, or a choice of equations, that fixes some unknown."""
    return claim != is_integer(claim.rhs) and all(c.relation == "=" for c in claim.parts("or"))


def seem_to_hold(claims: Sequence[Claim], point: Point) -> bool:
    """Returns whether all of the claims have a value at the point, and are true there."""
    with suppress(*UNDEFINED):
        return all(holds(claim, point) for claim in claims)
    return False


class Samples:
    """Points with a value for each unknown of a link. They are the same on every run."""

    def __init__(self, claim: Claim, hyps: Sequence[Claim]) -> None:
        self._names = [f"${name}" for name in variables(sides([claim, *hyps]))]
        self._has_calls = has_calls(sides(claim.parts("or")))
        self._chance = random.Random(0)

    def solving(self, equations: Sequence[Claim], conditions: Sequence[Claim]) -> list[Point]:
        """Returns distinct points that solve the equations and meet the conditions."""
        found: list[Point] = []
        cases = list(islice(product(*(each.parts("or") for each in equations)), _MOST_CASES))
        for turn in range(_ROUNDS):
            guess, is_fixed = self._guess(turn), True
            for case in cases:
                with suppress(*UNDEFINED):
                    for solved in _solutions(case, guess):
                        is_fixed &= len(solved) == len(guess)
                        point = guess | solved
                        if seem_to_hold([*equations, *conditions], point) and not any(
                            _same(point, other) for other in found
                        ):
                            found.append(point)
            if len(found) >= _ENOUGH or (is_fixed and found):
                break
        return found

    def around(self, edges: Sequence[Point]) -> list[Point]:
        """Returns the edges, points just to either side of them, and some that are far or plain."""
        near = [
            edge | {name: edge[name] + step}
            for edge in edges
            for name in self._names[:_ENOUGH]
            for step in (_NEARBY, -_NEARBY)
        ]
        plain: list[Point] = [dict.fromkeys(self._names, fmpq(n)) for n in (0, 1, -1)]
        return [*edges, *near, *plain, *map(self._guess, range(_ROUNDS))]

    def _guess(self, turn: int) -> Point:
        """By turns whole, below one, negative and mixed, so as to meet most functions' domains."""
        highest = 30 if self._has_calls else 10_000
        point: Point = {}
        for name in self._names:
            size = self._chance.randrange(3, highest)
            mixed = fmpq(size, 7) * self._chance.choice((1, -1))
            point[name] = (fmpq(size), fmpq(size, highest + 1), fmpq(-size), mixed)[turn % 4]
        return point


def _same(a: Point, b: Point) -> bool:
    return not any(sign(a[name] - b[name]) for name in a)


def _solutions(equations: Sequence[Claim], guess: Point) -> Iterator[Point]:
    """Values for as many unknowns as the equations fix, if the others are as guessed."""
    zeros, steps = _eliminated([each.difference() for each in equations])
    starts: list[Point] = [{}]
    if zeros and (names := variables(zeros[:1])):
        name = f"${names[-1]}"
        others = {each: rational(size) for each, size in guess.items() if each != name}
        starts = []
        for root in solutions(Expr(replaced(zeros[0], others)), name):
            with suppress(*UNDEFINED):
                starts.append({name: value(root.term)})
    for point in starts:
        for name, term in reversed(steps):
            point[name] = value(term, guess | point)
        yield point


def _eliminated(zeros: list[Term]) -> tuple[list[Term], list[tuple[str, Term]]]:
    """What is left of the equations, and the unknowns that they give outright."""
    if not zeros or has_calls(zeros):
        return zeros, []
    ring, steps = Ring(zeros), []
    rest = [ring.ratio(zero).above for zero in zeros]
    while step := next(filter(None, map(isolated, rest)), None):
        check_time()
        steps.append((ring.atoms[step[0]][0], ring.term(step[1])))
        rest = [substitute(each, *step) for each in rest]
    return [ring.term(each) for each in rest if not each.is_zero()], steps
