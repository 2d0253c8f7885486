"""Points at which some claims seem to hold. A value may be irrational, as `-sqrt(2)` is.

The unknowns are fixed one at a time: by an equation in which only one is left, or else by a guess.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from flint import arb, fmpq

from resimind_lean.search.clock import GaveUp, check_time
from resimind_lean.search.reals.atoms import atoms_of
from resimind_lean.search.reals.definitions import PI
from resimind_lean.search.reals.numeric import Number, as_fraction, holds, value
from resimind_lean.search.reals.solving import solutions
from resimind_lean.terms.building import Expr, exactly
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import CONNECTIVES, Claim, Term, replaced, sides, variables
from resimind_lean.terms.values import Probe, exact

Point = dict[str, Term]
_SIMPLE = [exactly(fmpq(n)) for n in "1 2 0 -1 3 -2 1/2 4".split()]
_WIDER = [
    exactly(fmpq(n))
    for n in """5 -3 -1/2 6 7 8 9 10 3/2 -4 -5 1/3 1/4 2/3 3/4 1/10 9/10 5/2 -3/2 -1/3 -1/4 -6 -7 -8 -9 -10
    11 12 16 25 100 -100 1/100 1000""".split()
]
_ANGLES = [PI * fmpq(n) for n in "1/6 1/4 1/3 1/2 1 2/3 3/4 5/6 3/2 2 -1/2 -1/4 5/4 7/4".split()]
_MORE_INTEGERS = [exactly(n) for n in range(13, 400)]
_QUICK_TRIES = 4  # These keep to simple values, unless a claim rules all of those out.
_MOST_CONSULTED = 40  # Claims that suggest values for an unknown. All the others only test them.
_FAILURES = (ZeroDivisionError, GaveUp, OverflowError)


class Sampler:
    """Finds points for claims about real numbers that have no opaque function."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = [part for claim in claims for part in claim.parts("and")]
        self._needs = [{f"${name}" for name in variables(claim[1:])} for claim in self._claims]
        self._names = [f"${name}" for name in variables(sides(claims))]
        self._chance = random.Random(0)
        self._solved: dict[Term, list[Expr]] = {}
        self._tried: defaultdict[tuple[object, ...], set[Term]] = defaultdict(set)
        """The values of an unknown that have failed, by the values that were fixed before it."""

    def points(self, tries: int) -> Iterator[Point]:
        """Yields the distinct points that so many tries find, the simplest first."""
        found: list[Point] = []
        closed = [
            claim for claim, needs in zip(self._claims, self._needs, strict=True) if not needs
        ]
        for attempt in range(
            min(tries, 1 + _QUICK_TRIES * len(self._names) ** 4) if _all_hold(closed, {}) else 0
        ):
            point = self._point(attempt)
            if point is not None and point not in found:
                found.append(point)
                yield {name[1:]: term for name, term in point.items()}

    def _branch(self, claim: Claim, attempt: int) -> list[Claim]:
        """The comparisons in one way for the claim to hold."""
        if claim.relation not in CONNECTIVES:
            return [] if claim == is_integer(claim.rhs) else [claim]
        parts = claim.parts(claim.relation)
        chosen = (
            parts
            if claim.relation == "and"
            else [parts[attempt] if attempt < len(parts) else self._chance.choice(parts)]
        )
        return [each for part in chosen for each in self._branch(part, attempt)]

    def _point(self, attempt: int) -> Point | None:
        comparisons = [each for claim in self._claims for each in self._branch(claim, attempt)]
        free, point = list(self._names), Point()
        values: dict[str, Number] = {}
        if attempt % 2:
            self._chance.shuffle(free)
        while free:
            lone = [
                (left.pop(), claim)
                for claim in comparisons
                if len(left := set(free).intersection(claim.as_term())) == 1
            ]
            name = next((name for name, claim in lone if claim.relation == "="), free[0])
            free.remove(name)
            own = [claim for each, claim in lone if each == name]
            own = sorted(own, key=lambda claim: claim.relation != "=")[:_MOST_CONSULTED]
            due = [
                c
                for c, needs in zip(self._claims, self._needs, strict=True)
                if name in needs and needs.isdisjoint(free)
            ]
            due.sort(key=lambda claim: claim.relation in CONNECTIVES)
            tried = self._tried[name, frozenset(point.items())]
            for candidate in self._candidates(name, own, point, attempt):
                if candidate.term in tried:
                    continue
                check_time()
                with suppress(*_FAILURES):
                    values[name] = value(candidate.term)
                    if _all_hold(due, values):
                        point[name] = candidate.term
                        break
                tried.add(candidate.term)
            else:
                return None
        return {name: point[name] for name in self._names}

    def _candidates(
        self, name: str, own: list[Claim], point: Point, attempt: int
    ) -> Iterator[Expr]:
        def solved(claim: Claim) -> list[Expr]:
            zero = replaced(claim.difference(), point)
            if zero not in self._solved:
                self._solved[zero] = []
                with suppress(*_FAILURES):
                    self._solved[zero] += solutions(Expr(zero), name)
            return self._solved[zero]

        equations = [claim for claim in own if claim.relation == "="]
        simple = [*(each for claim in equations[:1] for each in solved(claim))] or list(_SIMPLE)
        yield from self._chance.sample(simple, len(simple)) if attempt else simple
        if attempt == 0 and not equations and len(own) < 2:
            return
        if equations and solved(equations[0]) and attempt < _QUICK_TRIES - 1:
            return
        if any(
            _is_solved_outright(replaced(each.difference(), point), name) for each in equations[:1]
        ):
            return
        edges = [each for claim in own for each in solved(claim)]
        wider = [*edges, *_between(edges), *_SIMPLE]
        if equations or attempt >= _QUICK_TRIES - 1:
            tokens = {token for claim in own for token in claim.as_term()}
            wider += _WIDER + _ANGLES * any(t in tokens for t in ("@1:sin", "@1:cos", "@1:tan"))
            wider += (
                exactly(side * exact(t)) for t in sorted(tokens) if t.isdigit() for side in (1, -1)
            )
            wider += _MORE_INTEGERS * (
                attempt == _QUICK_TRIES and is_integer((name,)) in self._claims
            )
        yield from self._chance.sample(wider, len(wider)) if attempt > _QUICK_TRIES else wider


def _is_solved_outright(zero: Term, name: str) -> bool:
    """Whether the unknown stands only in a polynomial, all of whose usable roots are known."""
    with suppress(*_FAILURES):
        is_outside = all(name not in atom for atom in atoms_of([zero]) if atom != (name,))
        return (
            is_outside
            and len({Probe().value(replaced(zero, {name: (k,)})) for k in ("101", "103")}) > 1
        )
    return True


def _all_hold(claims: Sequence[Claim], values: dict[str, Number]) -> bool:
    with suppress(ZeroDivisionError):
        return all(holds(claim, values) for claim in claims)
    return False


def _between(edges: Sequence[Expr]) -> Iterator[Expr]:
    """Simple numbers on either side of each edge."""
    places = set[fmpq]()
    for edge in edges:
        with suppress(*_FAILURES):
            if (found := arb(value(edge.term))).is_finite():
                places.add(as_fraction(found))
    ordered = sorted(places)
    for low, high in pairwise([ordered[0] - 2, *ordered, ordered[-1] + 2] if ordered else []):
        scale = 1
        while (inside := fmpq((low * scale).floor() + 1, scale)) >= high:
            scale *= 10
        yield exactly(inside)
        yield exactly(high.ceil() - 1)
