"""The shape of a contradiction between inequalities, before its numbers are known.

It is a sum of blocks that the equations make zero. Each block is a product of facts times a sum of
squares, so no block is negative, and at least one is a product of strict facts.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

from flint import fmpq, fmpq_mat

from resimind_lean.search.algebra import Polynomial, unknowns_in
from resimind_lean.search.certificate import Absurd, add
from resimind_lean.search.clock import check_time
from resimind_lean.search.facts import Facts, Known
from resimind_lean.search.ideal import Ideal

Column = dict[tuple[int, ...], fmpq]
Squares = list[tuple[fmpq, Polynomial]]
NORMALISING = (-1,)
"""The row that makes the strict blocks' weights add up to one."""


@dataclass(frozen=True)
class Block:
    """A product of facts, to be multiplied by a sum of squares of combinations of `basis`."""

    factors: tuple[Known, ...]
    product: Polynomial
    """The product of the factors, reduced by the equations."""
    basis: tuple[Polynomial, ...]
    strict: bool = False


class Cone:
    """The blocks that can be made from the `signed` facts, none of which is negative.

    The last of them is tried first. As a rule, it is the denial of the goal.
    """

    def __init__(self, facts: Facts, ideal: Ideal, signed: Sequence[Known]) -> None:
        self.facts, self.ideal, self.ring = facts, ideal, facts.ring
        self.one = self.ring.constant(1)
        distinct: dict[str, tuple[Known, Polynomial]] = {}
        for known in reversed(signed):
            reduced = ideal.normal(known.polynomial)
            if reduced.is_zero() or (reduced.is_constant() and reduced.leading_coefficient() > 0):
                continue
            size = max(map(abs, reduced.coeffs()))
            key = str(reduced / size)
            if key not in distinct or known.strict > distinct[key][0].strict:
                distinct[key] = (known.scaled(1 / size), reduced / size)
        self.items = list(distinct.values())
        everything = [reduced for _, reduced in self.items] + ideal.basis
        self.variables = sorted(frozenset().union(*map(unknowns_in, everything)))
        self.homogeneous = all(
            len({sum(m) for m in p.monoms()}) == 1 and p.total_degree() > 0 for p in everything
        )
        self.least_degree = int(self.items[0][1].total_degree()) if self.items else 2

    def products(
        self, degree: int, most: int, *, repeat: bool, strict: bool = False
    ) -> list[Block]:
        """Returns up to `most` products of facts within the degree, the shortest first.

        `repeat` lets a product use a fact twice, and `strict` keeps to strict facts.
        """
        items = [(k, p) for k, p in self.items if k.strict or not strict]
        level = [(Block((), self.one, (self.one,), strict=True), 0, 0)]
        found = [level[0][0]]
        while level and len(found) < most:
            check_time()
            previous, level = level, []
            for block, used, start in previous:
                for index, (known, reduced) in enumerate(items[start:], start):
                    total = used + max(1, int(reduced.total_degree()))
                    if total <= max(degree, 1) and len(found) + len(level) < most:
                        product = self.ideal.normal(block.product * reduced)
                        is_strict = block.strict and known.strict
                        longer = Block((*block.factors, known), product, (self.one,), is_strict)
                        level.append((longer, total, index + (not repeat)))
            found += [block for block, _, _ in level]
        return found

    def monomials(self, room: int) -> tuple[Polynomial, ...]:
        """Returns the reduced monomials whose squares fit into `room` degrees."""
        if room < 0 or (self.homogeneous and room % 2):
            return ()
        return tuple(
            monomial
            for degree in range(room // 2 if self.homogeneous else 0, room // 2 + 1)
            for monomial in self._of_degree(degree)
            if self.ideal.normal(monomial) == monomial
        )

    def _of_degree(self, degree: int) -> Iterator[Polynomial]:
        count = self.ring.context.nvars()
        for chosen in combinations_with_replacement(self.variables, degree):
            yield self.ring.context.term(fmpq(1), [chosen.count(i) for i in range(count)])

    def fits(self, block: Block, degree: int) -> bool:
        """Returns whether the block can stand alone.

        A homogeneous problem needs the full degree.
        """
        return not self.homogeneous or block.product.total_degree() == degree

    def column(self, block: Block, multiplier: Polynomial) -> Column:
        """Returns the coefficients of the block times the multiplier, by monomial."""
        column = dict(self.ideal.normal(block.product * multiplier).terms())
        return column | {NORMALISING: fmpq(1)} if block.strict else column

    def contradiction(self, parts: Sequence[tuple[Block, Squares]]) -> Absurd | None:
        """Returns the proof that these blocks, each times its squares, add up to zero.

        Returns None if the equations do not make the sum zero.
        """
        terms = []
        for block, squares in parts:
            if squares:
                inner = [self._weighted(weight, root) for weight, root in squares]
                term = self._sum(inner)
                for factor in block.factors:
                    term *= factor
                terms.append(term)
        return self.ideal.cancel(self._sum(terms)) if terms else None

    def _weighted(self, weight: fmpq, root: Polynomial) -> Known:
        if root.is_constant():
            return self.facts.one().scaled(weight * root.leading_coefficient() ** 2)
        content = self.ring.content(root)
        return self.facts.free(root / content).squared().scaled(weight * content**2)

    def _sum(self, terms: Sequence[Known]) -> Known:
        total = sum((term.polynomial for term in terms), self.ring.constant(0))
        return Known(total, add(*(term.witness for term in terms)))


def solve_exactly(columns: Sequence[Column], target: Column) -> list[fmpq] | None:
    """Returns weights by which the columns add up to the target, or None if there are none.

    Weights that are free to choose are zero.
    """
    rows = list({row: None for column in (*columns, target) for row in column})
    entries = [column.get(row, 0) for row in rows for column in (*columns, target)]
    reduced, rank = fmpq_mat(len(rows), len(columns) + 1, entries).rref()
    weights, pivot = [fmpq(0)] * len(columns), 0
    for row in range(rank):
        while reduced[row, pivot] == 0:
            pivot += 1
        if pivot == len(columns):
            return None
        weights[pivot] = reduced[row, len(columns)]
    return weights


def entries_of(columns: Sequence[Column]) -> tuple[list[int], list[int], list[float], int]:
    """Returns the starts, rows and values of a sparse matrix, and its number of rows.

    Row 0 is the normalising one.
    """
    rows = {NORMALISING: 0} | dict[tuple[int, ...], int]()
    starts, indices, values = [0], list[int](), list[float]()
    for column in columns:
        indices += (rows.setdefault(row, len(rows)) for row in column)
        values += map(float, column.values())
        starts.append(len(indices))
    return starts, indices, values, len(rows)
