"""Contradictions that need the order of the field: which methods to try, and in what sequence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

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

_HIGHEST_DEGREE = 24
_MOST_ORDERED = 4


@dataclass
class Order:
    facts: Facts
    ideal: Ideal
    signed: list[Known]
    """What is not negative. The last is as a rule the denial of the goal."""

    def quickly(self) -> Proof | None:
        cone = self._cone(self.signed)
        degree = max([cone.least_degree, *(int(p.total_degree()) for p in self.ideal.basis)])
        if degree > _HIGHEST_DEGREE:
            return None
        if degree <= 1 and (found := by_products(cone, 1, 5000)):
            return found
        if degree <= 1 and all(p.total_degree() <= 1 for _, p in cone.items):
            return None
        return self._at(cone, max(degree, 2), 300, 300)

    def thoroughly(self) -> Proof | None:
        if self._cone(self.signed).least_degree > _HIGHEST_DEGREE:
            return None
        return next(filter(None, self._attempts()), None)

    def _attempts(self) -> Iterator[Proof | None]:
        """From cheap to dear."""
        plain = self._cone(self.signed)
        degree = max(plain.least_degree, 1)
        yield self._at(plain, degree, 1500, 1500)
        cone = self._cone([*self._norm(plain), *self.signed])
        for extra in (1, 2):
            yield self._at(cone, degree + extra, 1500, 700)
        yield self._sorted(plain, degree, 0)
        for extra in (1, 2, 3, 4):
            yield self._at(cone, degree + extra, 0, 2500)
            yield self._sorted(plain, degree + extra - 1, 1200) if extra < 3 else None
        for extra in (5, 6):
            yield self._at(cone, degree + extra, 0, 1000)

    def _cone(self, signed: Sequence[Known]) -> Cone:
        return Cone(self.facts, self.ideal, signed)

    def _at(self, cone: Cone, degree: int, products: int, unknowns: int) -> Proof | None:
        found = by_products(cone, degree, products) if products else None
        if found or not unknowns or degree < 2:
            return found
        from resimind_lean.search.squares import by_squares

        return by_squares(cone, degree, unknowns)

    def _sorted(self, cone: Cone, degree: int, unknowns: int) -> Proof | None:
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
                return self._at(self._cone([*neighbours, *kept]), degree, 4000, unknowns)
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
        parts = (
            list(filter(None, linear))
            if all(linear)
            else [self.facts.free(x).squared() for x in generators]
        )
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
        return (
            [Known(norm, lemma(claim, Absurd(add(witness.witness, *vanishing))))]
            if rest.is_zero()
            else []
        )
