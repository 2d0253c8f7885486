"""Contradictions with sums of squares, by semidefinite programming and exact rounding.

The solver finds a Gram matrix for each block in floats. These are rounded to fractions, corrected
so that the sum is exactly zero, and written as squares. If a matrix is too near singular to survive
rounding, `faces` shrinks its basis and the solver runs again.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import comb, sqrt

import clarabel
import numpy as np
from flint import fmpq
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import qr

from resimind_lean.search import faces
from resimind_lean.search.algebra import completed_squares
from resimind_lean.search.certificate import Absurd
from resimind_lean.search.clock import check_time, seconds_left
from resimind_lean.search.cone import (
    NORMALISING,
    Block,
    Column,
    Cone,
    Squares,
    entries_of,
    solve_exactly,
)
from resimind_lean.search.faces import Entry

_MOST_PRODUCTS = 64  # Each brings a Gram matrix of its own.
_LARGEST_BASIS = 130  # Monomials before reduction. Listing the columns is quadratic in them.
_LARGEST_BLOCK = 45  # Monomials after it. One step of the solver cannot be interrupted.
_HOPED_SHRINKING = 4  # Reduction seldom divides the unknowns by more.
_REDUCTIONS = 6  # Rounds of solving and shrinking. Each loses some precision.
_MOST_ITERATIONS = 60  # A solvable problem converges well before.


def by_squares(cone: Cone, degree: int, most: int) -> Absurd | None:
    """Returns a contradiction of that degree, or None if it finds none.

    It does not try a problem that would give the solver more than `most` unknowns.
    """
    if comb(len(cone.variables) + degree // 2 - cone.homogeneous, degree // 2) > _LARGEST_BASIS:
        return None
    strict = cone.products(degree, _MOST_PRODUCTS, repeat=True, strict=True)
    blocks = [block for block in strict if cone.fits(block, degree)]
    for block in cone.products(degree, _MOST_PRODUCTS, repeat=False):
        basis = cone.monomials(degree - int(block.product.total_degree()))
        if basis:
            blocks.append(replace(block, basis=basis, strict=False))
    if _unknowns(blocks) > _HOPED_SHRINKING * most or not any(block.strict for block in blocks):
        return None
    blocks = faces.by_points(
        faces.by_signs(blocks, _columns(cone, blocks)), faces.equality_points(cone)
    )
    for _ in range(_REDUCTIONS):
        blocks = faces.by_signs(blocks, _columns(cone, blocks))
        too_large = _unknowns(blocks) > most or any(len(b.basis) > _LARGEST_BLOCK for b in blocks)
        if too_large or not any(block.strict for block in blocks):
            return None
        columns = _columns(cone, blocks)
        starts, indices, values, rows = entries_of(list(columns.values()))
        matrix = sparse.csc_matrix((values, indices, starts), shape=(rows, len(columns)))
        grams = _solve(blocks, list(columns), matrix, seconds_left())
        if grams is None:
            return None
        if found := _rounded(blocks, columns, matrix, grams):
            return cone.contradiction(list(zip(blocks, found, strict=True)))
        narrowed = faces.by_kernel(blocks, grams)
        if _unknowns(narrowed) == _unknowns(blocks):
            return None
        blocks = narrowed
    return None


def _unknowns(blocks: Sequence[Block]) -> int:
    return sum(comb(len(block.basis) + 1, 2) for block in blocks)


def _columns(cone: Cone, blocks: Sequence[Block]) -> dict[Entry, Column]:
    """Each block's upper triangle by columns, which is the solver's order."""
    check_time()
    return {
        (b, i, j): cone.column(block, block.basis[i] * block.basis[j] * (1 if i == j else 2))
        for b, block in enumerate(blocks)
        for j in range(len(block.basis))
        for i in range(j + 1)
    }


def _solve(
    blocks: Sequence[Block], entries: Sequence[Entry], matrix: sparse.csc_matrix, seconds: float
) -> list[NDArray[np.float64]] | None:
    """With no objective, an interior-point method ends at a solution of the highest rank."""
    rows, count = matrix.shape
    scaling = sparse.diags([-1.0 if i == j else -sqrt(2) for _, i, j in entries])
    sizes = [len(block.basis) for block in blocks]
    cones = [clarabel.PSDTriangleConeT(n) if n > 1 else clarabel.NonnegativeConeT(1) for n in sizes]
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_threads = False, 1
    settings.time_limit, settings.max_iter = seconds, _MOST_ITERATIONS
    target = np.eye(1, rows + count)[0]
    solution = clarabel.DefaultSolver(
        sparse.csc_matrix((count, count)),
        np.zeros(count),
        sparse.vstack([matrix, scaling], format="csc"),
        target,
        [clarabel.ZeroConeT(rows), *cones],
        settings,
    ).solve()
    x = np.array(solution.x)
    if "Infeasible" in str(solution.status) or not np.abs(matrix @ x - target[:rows]).max() < 1e-4:
        return None
    grams = [np.zeros((n, n)) for n in sizes]
    for (b, i, j), value in zip(entries, x, strict=True):
        grams[b][i, j] = grams[b][j, i] = value
    return grams


def _rounded(
    blocks: Sequence[Block],
    columns: dict[Entry, Column],
    matrix: sparse.csc_matrix,
    grams: Sequence[NDArray[np.float64]],
) -> list[Squares] | None:
    """Rounds every entry, and then has a few of them make up exactly for the error."""
    margin = min(float(np.linalg.eigvalsh(gram)[0]) for gram in grams)
    if margin < 1e-9:
        return None
    entries = list(columns)
    triangle, order = qr(matrix.toarray(), mode="r", pivoting=True)
    diagonal = np.abs(np.diag(triangle))
    adjustable = [entries[index] for index in order[: int((diagonal > 1e-11 * diagonal[0]).sum())]]
    coarsest = max(0, int(-np.log2(margin)) + 3)
    for scale in (2**coarsest, 2 ** (coarsest + 8), 2 ** (coarsest + 20)):
        values = {(b, i, j): fmpq(round(grams[b][i, j] * scale), scale) for b, i, j in entries}
        error: Column = {NORMALISING: fmpq(1)}
        for entry, column in columns.items():
            for row, coefficient in column.items():
                error[row] = error.get(row, fmpq(0)) - coefficient * values[entry]
        corrections = solve_exactly([columns[entry] for entry in adjustable], error)
        if corrections is None:
            return None
        for entry, correction in zip(adjustable, corrections, strict=True):
            values[entry] += correction
        found = [_completed(block, number, values) for number, block in enumerate(blocks)]
        if all(squares is not None for squares in found):
            return [squares or [] for squares in found]
    return None


def _completed(block: Block, number: int, values: dict[Entry, fmpq]) -> Squares | None:
    """Completes the square, one basis element at a time. None if the matrix is indefinite."""
    size = len(block.basis)
    gram = [[values[number, min(i, j), max(i, j)] for j in range(size)] for i in range(size)]
    if (squares := completed_squares(gram)) is None:
        return None
    zero = block.product * 0
    return [
        (weight, sum((m * d for m, d in zip(block.basis, direction, strict=True) if d), zero))
        for weight, direction in squares
    ]
