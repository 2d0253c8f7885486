"""Finding a proof of one claim, cheapest method first."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from resimind_lean.search.algebra import Ring
from resimind_lean.search.certificate import (
    Absurd,
    Cases,
    Proof,
    add,
    fact,
    lemma,
    multiply,
    negate,
    square,
)
from resimind_lean.search.clock import GaveUp
from resimind_lean.search.counterexample import find_point
from resimind_lean.search.facts import ORDERS, STRICT, Facts, Known
from resimind_lean.search.ideal import Ideal
from resimind_lean.search.order import Order
from resimind_lean.terms.term import ZERO, Claim, nonzero, sides
from resimind_lean.terms.values import Point, Probe

# Squares of what is not zero join the inequalities, but each one multiplies the products to try.
_MOST_SQUARED, _LONGEST_SQUARED = 4, 4
_MOST_IRRATIONAL = 4  # Unknowns. With more, guesses seldom leave an equation that radicals solve.


class Search:
    """The searches for one statement, which share a ring. Any of them may raise `GaveUp`."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        self._claims = claims
        self.probe = Probe()
        self.has_equal_calls = False
        """Whether the probe gives two different calls the same value."""
        self._quick: dict[tuple[Claim, ...], Proof | None] = {}

    @cached_property
    def ring(self) -> Ring:
        """The ring of the statement's variables and calls."""
        return Ring(sides(self._claims))

    def point(self, claims: Sequence[Claim], tries: int) -> Point | None:
        """Returns a point at which the claims hold, or None if it finds none.

        Calls count as unknowns here, so a point is evidence only if there are no calls.
        """
        return find_point(claims, lambda: self.ring, tries)

    def is_identity(self, goal: Claim) -> bool:
        """Returns whether the goal is an equation whose sides are, almost surely, identical."""
        if goal.relation != "=" or self.probe.value(goal.difference()) != 0:
            return False
        # The probe also equates calls with equal arguments, which takes more than an identity.
        return not self.has_equal_calls or self.ring.ratio(goal.difference()).above.is_zero()

    def prove(self, goal: Claim, known: Sequence[Claim], *, thorough: bool = False) -> Proof | None:
        """Returns a proof of the goal from the `known` claims, or None if it finds none.

        `thorough` adds the methods that may take seconds.
        """
        if self.is_identity(goal):
            return Absurd(fact(goal.negation()))
        if goal in known:
            return self._assumed(goal)
        claims = (*known, goal.negation())
        if thorough:
            return self.refute(claims, thorough=True)
        if claims not in self._quick:
            self._quick[claims] = self.refute(claims)
        return self._quick[claims]

    def _assumed(self, goal: Claim) -> Proof:
        denial = fact(goal.negation())
        return Absurd(add(fact(goal), denial if goal.relation in ORDERS else negate(denial)))

    def by_algebra(self, claims: Sequence[Claim]) -> Proof | None:
        """Returns a contradiction between the claims that needs no order, or else None."""
        facts = Facts(self.ring, claims)
        return Ideal(facts).contradict(facts.cleared(facts.having("!=", *STRICT)))

    def may_need_roots(self, claims: Sequence[Claim]) -> bool:
        """Returns whether the claims have few unknowns, and equations that substitution cannot solve.

        It is False too if the equations alone contradict the rest.
        """
        if (
            all(claim.relation != "=" for claim in claims)
            or len(self.ring.atoms) > _MOST_IRRATIONAL
        ):
            return False
        with suppress(GaveUp):
            facts = Facts(self.ring, claims)
            ideal = Ideal(facts)
            units = facts.cleared(facts.having("!=", *STRICT)[-1:])
            return bool(ideal.basis) and not ideal.contradict(units)
        return False

    def refute(self, claims: Sequence[Claim], *, thorough: bool = False) -> Proof | None:
        """Returns a contradiction between the claims, or None if it finds none.

        The last claim is tried first. `thorough` adds the methods that may take seconds.
        """
        facts = Facts(self.ring, claims)
        ideal = Ideal(facts)
        units = facts.cleared(facts.having("!=", *STRICT))
        with suppress(GaveUp):
            if found := ideal.contradict(units):
                return found
        if not facts.having(*ORDERS) and not ideal.basis:
            return None
        newest = claims[-1]
        if newest.relation == "!=" and thorough:
            return self._equal(facts, ideal, units)
        squares = [
            unit.squared()
            for unit in facts.cleared(facts.having("!="))
            if len(unit.polynomial) <= _LONGEST_SQUARED
        ]
        order = Order(facts, ideal, [*squares[-_MOST_SQUARED:], *facts.signed(self.prove)])
        if not thorough:
            return order.quickly()
        return self._without_squares(facts, order) or order.thoroughly()

    def _without_squares(self, facts: Facts, order: Order) -> Proof | None:
        """To show that `s^2 * p` is not negative, it is enough to show it for `p`."""
        denial = order.signed[-1] if order.signed else None
        if not denial or not denial.strict or denial.polynomial.is_constant():
            return None
        content, factors = denial.polynomial.factor_squarefree()
        root, rest = self.ring.constant(1), self.ring.constant(-content)
        for factor, exponent in factors:
            root, rest = root * factor ** (exponent // 2), rest * factor ** (exponent % 2)
        if root.is_constant():
            return None
        goal = Claim(">=", self.ring.term(rest), ZERO)
        others = [*order.signed[:-1], Known(-rest, fact(goal.negation()))]
        proof = Order(facts, order.ideal, others).quickly()
        return proof and Absurd(
            add(denial.witness, multiply(facts.free(root).squared().witness, lemma(goal, proof)))
        )

    def _equal(self, facts: Facts, ideal: Ideal, units: list[Known]) -> Proof | None:
        """An equation that holds in ordered fields only: some factor has no root, or both sides bound it."""
        *known, denial = facts.claims
        factors = {
            str(f): f
            for element in ideal.basis
            for f, _ in self.ring.factor(element)[1]
            if f != element
        }
        goals = [(nonzero(self.ring.term(factor)), factor) for factor in factors.values()]
        more = [
            Known(factor, lemma(goal, proof))
            for goal, factor in goals
            if (proof := self.prove(goal, known))
        ]
        if more and (found := ideal.contradict([*more, *units])):
            return found
        if quick := self.refute(facts.claims):
            return quick
        less, greater = Claim("<", *denial[1:]), Claim(">", *denial[1:])
        below = self.refute([*known, less], thorough=True)
        above = below and self.refute([*known, greater], thorough=True)
        if not (below and above):
            return None
        neither = multiply(fact(less.negation()), fact(greater.negation()))
        return Cases(less, below, Cases(greater, above, Absurd(add(square(fact(denial)), neither))))
