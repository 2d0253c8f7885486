"""Convex quadratic and linear programmes, solved exactly by Lemke's method."""

from collections.abc import Sequence
from functools import reduce

from flint import fmpq, fmpz, fmpz_mat

from resimind_lean.search.clock import check_time

Vector = list[fmpq]
Row = tuple[Sequence[fmpq], fmpq]
"""`(a, b)` stands for `a·x + b >= 0`."""


def minimise(
    hessian: Sequence[Sequence[fmpq]],
    slope: Sequence[fmpq],
    rows: Sequence[Row],
) -> tuple[Vector, Vector] | None:
    """Minimises the convex function `x·Hx/2 + slope·x` subject to the rows.

    Returns a least point and each row's multiplier, or None if the problem is infeasible or
    unbounded.
    """
    size, zeros = len(slope), [fmpq(0)] * len(rows)
    # The conditions of Karush, Kuhn and Tucker, with x as the difference of two non-negative vectors.
    upper = [
        [*h, *(-v for v in h), *(-a[i] for a, _ in rows), slope[i]] for i, h in enumerate(hessian)
    ]
    lower = [[*a, *(-v for v in a), *zeros, b] for a, b in rows]
    z = _lemke([*upper, *([-v for v in row] for row in upper), *lower])
    return None if z is None else ([z[i] - z[size + i] for i in range(size)], z[2 * size :])


def feasible_point(size: int, rows: Sequence[Row]) -> Vector | None:
    """Returns a point of `size` coordinates that meets every row, or None if there is none."""
    zeros = [fmpq(0)] * size
    found = minimise([zeros] * size, zeros, rows)
    return found[0] if found else None


def _lemke(system: Sequence[Sequence[fmpq]]) -> Vector | None:
    """`z >= 0` with `w = Mz + q >= 0` and `z·w = 0`, where each row of `system` is one of M and then q.

    The tableau stays in integers, since each pivot divides exactly by the one before.
    """
    n = len(system)
    if all(row[-1] >= 0 for row in system):
        return [fmpq(0)] * n
    extra, constant = 2 * n, 2 * n + 1
    rows: list[list[int | fmpz]] = []
    for i, equation in enumerate(system):
        scale = reduce(fmpz.lcm, (v.q for v in equation), fmpz(1))
        *whole, offset = ((v * scale).p for v in equation)
        rows.append([*(int(i == j) for j in range(n)), *(-v for v in whole), -1, offset])
    table = fmpz_mat(rows)
    basis, entering, divisor = list(range(n)), extra, fmpz(1)
    while True:
        check_time()
        column = [table[i, entering] for i in range(n)]
        tied = [i for i in range(n) if entering == extra or column[i] > 0]
        # Breaking ties by the inverse's columns keeps a degenerate problem from cycling.
        for j in (constant, *range(n)):
            ratios = {i: fmpq(table[i, j], abs(column[i])) for i in tied}
            least = min(ratios.values(), default=0)
            tied = [i for i in tied if ratios[i] == least]
            if len(tied) <= 1:
                break
        if not tied:
            return None
        (row,) = tied
        pivot = column[row]
        column[row] -= divisor
        pivot_row = fmpz_mat([[table[row, j] for j in range(constant + 1)]])
        update = fmpz_mat(n, 1, column) * pivot_row
        table, divisor = (table * pivot - update) / (divisor if pivot > 0 else -divisor), abs(pivot)
        leaving, basis[row] = basis[row], entering
        if leaving == extra:
            values = {basis[i]: fmpq(table[i, constant], divisor) for i in range(n)}
            return [values.get(n + j, fmpq(0)) for j in range(n)]
        entering = (leaving + n) % (2 * n)
