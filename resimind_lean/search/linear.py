"""Contradictions with one weight for each product of facts, by linear programming."""

from collections.abc import Sequence
from dataclasses import replace

from flint import fmpq

from resimind_lean.search.certificate import Absurd
from resimind_lean.search.clock import seconds_left
from resimind_lean.search.cone import NORMALISING, Column, Cone, entries_of, solve_exactly


def by_products(cone: Cone, degree: int, most: int) -> Absurd | None:
    """Returns a contradiction from about `most` products within the degree, or else None.

    Each is a product of facts, perhaps times the square of a monomial.
    """
    blocks = []
    for block in cone.products(degree, most, repeat=True):
        if cone.fits(block, degree):
            blocks.append(block)
        room = degree - int(block.product.total_degree())
        if len(blocks) < most and len(cone.variables) ** (room // 2) < most:
            roots = (root for root in cone.monomials(room) if not root.is_constant())
            blocks += [replace(block, basis=(root,), strict=False) for root in roots]
    if not any(block.strict for block in blocks):
        return None
    columns = [cone.column(block, block.basis[0] ** 2) for block in blocks]
    support = _vertex(columns, seconds_left())
    weights = solve_exactly([columns[index] for index in support], {NORMALISING: fmpq(1)})
    if not weights or min(weights) < 0:
        return None
    chosen = zip((blocks[index] for index in support), weights, strict=True)
    return cone.contradiction(
        [(block, [(weight, block.basis[0])]) for block, weight in chosen if weight]
    )


def _vertex(columns: Sequence[Column], seconds: float) -> list[int]:
    """The columns that a basic solution uses. Floats choose them; the weights are found exactly."""
    import highspy

    starts, indices, values, rows = entries_of(columns)
    problem = highspy.HighsLp()
    problem.num_col_, problem.num_row_ = len(columns), rows
    problem.col_cost_ = [1.0] * len(columns)
    problem.col_lower_ = [0.0] * len(columns)
    problem.col_upper_ = [highspy.kHighsInf] * len(columns)
    problem.row_lower_ = problem.row_upper_ = [1.0] + [0.0] * (rows - 1)
    matrix = problem.a_matrix_
    matrix.start_, matrix.index_, matrix.value_ = starts, indices, values
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("time_limit", seconds)
    solver.passModel(problem)
    solver.run()
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        return []
    return [index for index, weight in enumerate(solver.getSolution().col_value) if weight > 1e-13]
