"""Facial reduction: shrinking the blocks' bases until a solution can lie strictly inside.

A tight inequality has only singular Gram matrices, and rounding one of those makes it indefinite.
So whatever every solution must leave out is removed first: by the signs of coefficients, by the
points of equality, and by the kernel of a numerical solution.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
from flint import fmpq, fmpq_mat
from numpy.typing import NDArray
from scipy.linalg import qr

from resimind_lean.search.algebra import nearest
from resimind_lean.search.cone import NORMALISING, Block, Column, Cone

Entry = tuple[int, int, int]
"""A block, and a row and a column of its Gram matrix."""
_VALUES = [fmpq(text) for text in "0 1 -1 2 1/2 1/3 3 -2 4 2/3 1/4 3/2 -1/2".split()]
"""The coordinates at which inequalities tend to be tight, the commonest first."""
_GRID_POINTS = 2_500  # Each costs an exact evaluation of every fact.
_MOST_ZEROS = 200  # Each adds a row to an exact elimination.
_LEAST_GAP = 8  # The ratio of neighbouring eigenvalues that parts a kernel from the rest.
_ROUNDINGS = ((4, 2e-2), (16, 1e-3), (100, 5e-5), (3000, 1e-7))
"""Largest denominators, each with an error small enough not to be met by chance."""


def by_signs(blocks: list[Block], columns: dict[Entry, Column]) -> list[Block]:
    """Returns the blocks without the basis elements that the signs of coefficients rule out.

    If only diagonal entries, all of one sign, reach a monomial, each of them must be zero.
    """
    rows: dict[tuple[int, ...], list[tuple[Entry, bool]]] = {}
    for entry, column in columns.items():
        for row, value in column.items():
            if row != NORMALISING:
                rows.setdefault(row, []).append((entry, value > 0))
    gone: set[tuple[int, int]] = set()
    while True:
        before = len(gone)
        for entries in rows.values():
            entries[:] = [
                (e, s) for e, s in entries if (e[0], e[1]) not in gone and (e[0], e[2]) not in gone
            ]
            if all(e[1] == e[2] and sign == entries[0][1] for e, sign in entries):
                gone.update(e[:2] for e, _ in entries)
        if len(gone) == before:
            break
    kept = (
        tuple(m for i, m in enumerate(block.basis) if (b, i) not in gone)
        for b, block in enumerate(blocks)
    )
    return [replace(block, basis=basis) for block, basis in zip(blocks, kept, strict=True) if basis]


def equality_points(cone: Cone) -> list[list[fmpq]]:
    """Returns small points at which no fact is negative. Every block must be zero there."""
    width = min(len(_VALUES), int(_GRID_POINTS ** (1 / max(1, len(cone.variables)))))
    point, found = [fmpq(0)] * cone.ring.context.nvars(), []
    equations = cone.ideal.basis
    for values in product(_VALUES[:width], repeat=len(cone.variables)):
        for index, value in zip(cone.variables, values, strict=True):
            point[index] = value
        if all(p(*point) >= 0 for _, p in cone.items) and not any(p(*point) for p in equations):
            found.append(list(point))
    return found[:: 1 + len(found) // _MOST_ZEROS]


def by_points(blocks: list[Block], points: Sequence[Sequence[fmpq]]) -> list[Block]:
    """Returns the blocks, narrowed so that each is zero at all the points."""
    narrowed = (
        _orthogonal(
            block, [[m(*point) for m in block.basis] for point in points if block.product(*point)]
        )
        for block in blocks
    )
    return [block for block in narrowed if block.basis]


def by_kernel(blocks: list[Block], grams: Sequence[NDArray[np.float64]]) -> list[Block]:
    """Returns the blocks without the directions in which their Gram matrices are almost zero."""
    spectra = [np.linalg.eigh(gram) for gram in grams]
    sizes = np.sort(np.maximum(np.concatenate([values for values, _ in spectra]), 1e-9))
    gaps = np.where(sizes[:-1] < 1e-3 * min(1, sizes[-1]), sizes[1:] / sizes[:-1], 0)
    if not len(gaps) or gaps.max() < _LEAST_GAP:
        return blocks
    cut = sizes[gaps.argmax()] * 1.01
    narrowed = (
        _orthogonal(block, _rational_span(vectors[:, values <= cut].T))
        for block, (values, vectors) in zip(blocks, spectra, strict=True)
    )
    return [block for block in narrowed if block.basis]


def _rational_span(vectors: NDArray[np.float64]) -> list[list[fmpq]]:
    """Those rows of the echelon form that are close to simple fractions."""
    if not len(vectors):
        return []
    pivots = qr(vectors, mode="r", pivoting=True)[1][: len(vectors)]
    rows = []
    for row in np.linalg.solve(vectors[:, pivots], vectors):
        for denominator, tolerance in _ROUNDINGS:
            near = [nearest(value, denominator) for value in row]
            if np.abs([*map(float, near)] - row).max() < tolerance:
                rows.append(near)
                break
    return rows


def _orthogonal(block: Block, rows: list[list[fmpq]]) -> Block:
    """Keeps the combinations of the basis that each row sends to zero."""
    if not rows:
        return block
    reduced, rank = fmpq_mat(rows).rref()
    size = len(block.basis)
    pivots = [next(j for j in range(size) if reduced[i, j] != 0) for i in range(rank)]
    basis = []
    for free in sorted(set(range(size)) - set(pivots)):
        element = block.basis[free]
        for row, pivot in enumerate(pivots):
            element = element - block.basis[pivot] * reduced[row, free]
        basis.append(element / max(map(abs, element.coeffs())))
    return replace(block, basis=tuple(basis))
