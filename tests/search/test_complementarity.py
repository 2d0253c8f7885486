import numpy as np
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from resimind_lean.search.complementarity import feasible_point, minimise

PAIRS = st.tuples(st.integers(-3, 3), st.integers(-3, 3))
ROWS = st.lists(st.tuples(PAIRS, st.integers(-3, 3)), min_size=1, max_size=4)


def exact(values):
    return [fmpq(int(v)) for v in values]


def dot(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True))


@given(ROWS)
def test_feasibility_agrees_with_scipy(rows):
    point = feasible_point(2, [(exact(a), fmpq(b)) for a, b in rows])
    theirs = linprog(
        [0, 0], -np.array([a for a, _ in rows]), [b for _, b in rows], bounds=(None, None)
    )
    assert (point is not None) == theirs.success
    assert point is None or all(dot(a, point) + b >= 0 for a, b in rows)


@given(PAIRS, PAIRS, ROWS)
def test_a_least_point_meets_the_conditions_of_optimality(root, slope, rows):
    hessian = [exact(row) for row in np.outer(root, root) + np.eye(2)]
    rows = [(exact(a), fmpq(b)) for a, b in rows]
    found = minimise(hessian, exact(slope), rows)
    assert (found is None) == (feasible_point(2, rows) is None)
    if found:
        point, multipliers = found
        slacks = [dot(a, point) + b for a, b in rows]
        assert min(*slacks, *multipliers) >= 0 == dot(slacks, multipliers)
        for i in range(2):
            assert dot(hessian[i], point) + slope[i] == dot(multipliers, [a[i] for a, _ in rows])
