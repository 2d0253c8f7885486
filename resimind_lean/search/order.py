"""Contradictions that need the order of the field: which methods to try, and in what sequence.

An attempt fixes a degree, and looks first for a sum of products of facts (`linear`) and then for
one with sums of squares (`squares`). Failing that, the degree is raised, or the proof splits into
one case for each order of the variables.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from resimind_lean.search.algebra import Polynomial
from resimind_lean.search.certificate import (
    Absurd,
    Cases,
    Proof,
    add,
    fact,
    lemma,
    multiply,
    negate,
)
from resimind_lean.search.cone import Cone
from resimind_lean.search.facts import Facts, Known
from resimind_lean.search.ideal import Ideal
from resimind_lean.search.linear import by_products
from resimind_lean.terms.term import ZERO, Claim

_HIGHEST_DEGREE = 24  # Beyond this, even listing the monomials takes too long.
_MOST_ORDERED = 4  # Variables. There is a case for each of their permutations.


class _Effort(NamedTuple):
    """The most products for the linear solver, and unknowns for the semidefinite one."""

    products: int = 0
    unknowns: int = 0


_LINEAR = _Effort(products=5000)  # At degree one there is only a product for each fact.
_QUICK = _Effort(300, 300)  # Side conditions are many, so each gets little.
_OWN_DEGREE = _Effort(1500, 1500)  # Most proofs need no higher degree than the goal has.
_RAISED = _Effort(1500, 700)  # Small enough to try before splitting into cases.
_CASES = _Effort(products=4000)  # Once the variables are ordered, products mostly suffice.
_CASES_WITH_SQUARES = _Effort(4000, 1200)  # It is paid again in every case.
_LARGE = _Effort(unknowns=2500)  # About the most that the solver finishes in seconds.
_LAST = _Effort(unknowns=1000)  # At such degrees only problems in few variables stand a chance.


@dataclass
class Order:
    """The search for a contradiction between some inequalities, modulo the equations."""

    facts: Facts
    ideal: Ideal
    signed: list[Known]
    """What is not negative. The last is as a rule the denial of the goal."""

    def quickly(self) -> Proof | None:
        """Returns a proof from one small attempt at the lowest degree, or else None."""
        cone = self._cone(self.signed)
        degree = max([cone.least_degree, *(int(p.total_degree()) for p in self.ideal.basis)])
        if degree > _HIGHEST_DEGREE:
            return None
        if degree <= 1 and (found := self._at(cone, 1, _LINEAR)):
            return found
        if degree <= 1 and all(p.total_degree() <= 1 for _, p in cone.items):
            return None
        return self._at(cone, max(degree, 2), _QUICK)

    def thoroughly(self) -> Proof | None:
        """Returns the first proof that ever larger attempts find, or else None."""
        if self._cone(self.signed).least_degree > _HIGHEST_DEGREE:
            return None
        return next(filter(None, self._attempts()), None)

    def _attempts(self) -> Iterator[Proof | None]:
        """Yields the outcome of each attempt, the cheapest first. `extra` raises the degree."""
        plain = self._cone(self.signed)
        degree = max(plain.least_degree, 1)
        yield self._at(plain, degree, _OWN_DEGREE)
        cone = self._cone([*self._norm(plain), *self.signed])
        for extra in (1, 2):
            yield self._at(cone, degree + extra, _RAISED)
        yield self._sorted(plain, degree, _CASES)
        for extra in (1, 2):
            yield self._at(cone, degree + extra, _LARGE)
            yield self._sorted(plain, degree + extra - 1, _CASES_WITH_SQUARES)
        for extra, effort in ((3, _LARGE), (4, _LARGE), (5, _LAST), (6, _LAST)):
            yield self._at(cone, degree + extra, effort)

    def _cone(self, signed: Sequence[Known]) -> Cone:
        return Cone(self.facts, self.ideal, signed)

    def _at(self, cone: Cone, degree: int, effort: _Effort) -> Proof | None:
        found = by_products(cone, degree, effort.products) if effort.products else None
        if found or not effort.unknowns or degree < 2:
            return found
        from resimind_lean.search.squares import by_squares

        return by_squares(cone, degree, effort.unknowns)

    def _sorted(self, cone: Cone, degree: int, effort: _Effort) -> Proof | None:
        """One case for each order of the variables. Their differences then count as facts."""
        ring = self.facts.ring
        if not 2 <= len(cone.variables) + len(self.ideal.eliminated) <= _MOST_ORDERED:
            return None

        def place(
            row: list[int], waiting: list[int], position: int, gaps: dict[tuple[int, int], Known]
        ) -> Proof | None:
            if not waiting:
                neighbours = [gaps[pair] for pair in pairwise(row)]
                # What bounds the least variable from below bounds the others too.
                least = any(k.polynomial == ring.context.gen(row[0]) for k in self.signed)
                implied = [ring.context.gen(index) for index in row[1:]] if least else []
                kept = [known for known in self.signed if known.polynomial not in implied]
                return self._at(self._cone([*neighbours, *kept]), degree, effort)
            new = waiting[0]
            if position == len(row):
                return place([*row, new], waiting[1:], 0, gaps)
            old = row[position]
            claim = Claim("<=", ring.atoms[new], ring.atoms[old])
            gap = ring.context.gen(old) - ring.context.gen(new)
            before = gaps | {(new, old): Known(gap, fact(claim), strict=False)}
            holds = place([*row[:position], new, *row[position:]], waiting[1:], 0, before)
            fails = holds and place(
                row, waiting, position + 1, gaps | {(old, new): Known(-gap, fact(claim.negation()))}
            )
            return Cases(claim, holds, fails) if holds and fails else None

        return place([], sorted({*cone.variables, *self.ideal.eliminated}), 0, {})

    def _norm(self, cone: Cone) -> list[Known]:
        """A positive multiplier for a homogeneous problem: some variable is not zero."""
        witness = next(
            (k for k in reversed(self.signed) if k.strict and not k.polynomial.is_constant()), None
        )
        if not (cone.homogeneous and witness) or self.ideal.eliminated:
            return []
        ring = self.facts.ring
        generators = [ring.context.gen(index) for index in cone.variables]
        linear = [next((k for k in self.signed if k.polynomial == x), None) for x in generators]
        parts = list(filter(None, linear))
        if not all(linear):
            parts = [self.facts.free(x).squared() for x in generators]
        norm = sum((part.polynomial for part in parts), ring.constant(0))
        claim = Claim(">", ring.term(norm), ZERO)
        rest: Polynomial = witness.polynomial
        vanishing = []
        for x, part in zip(generators, parts, strict=True):
            cofactor, rest = divmod(rest, x)
            zero = Claim("=", ring.term(x), ZERO)
            others = [other.witness for other in parts if other is not part]
            nothing_left = add(fact(claim.negation()), *others)  # This is minus `part`.
            size = Known(x, fact(zero.negation())).squared().witness
            absurd = add(
                size, multiply(nothing_left, part.witness) if all(linear) else nothing_left
            )
            vanishing.append(
                multiply(negate(self.facts.free(cofactor).witness), lemma(zero, Absurd(absurd)))
            )
        if not rest.is_zero():
            return []
        return [Known(norm, lemma(claim, Absurd(add(witness.witness, *vanishing))))]
