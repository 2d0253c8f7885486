import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import SIGNS, claims, holds, terms

from resimind_lean.search.descent import descend
from resimind_lean.search.methods import Search
from resimind_lean.terms.term import Claim

CLAIMS = st.builds(Claim, st.sampled_from([*SIGNS]), terms("+-*/", 4), terms(leaves=3))


@given(st.lists(CLAIMS, min_size=1, max_size=3))
def test_a_point_meets_every_claim(stated):
    point = Search(stated).point(stated, 10)
    assert point is None or all(holds(each, point) for each in stated)


@pytest.mark.parametrize(
    "texts",
    [
        ("x > 1000", "x < 1000.001"),
        ("7x + 3y = 100", "x - y = 1/3"),
        ("x*y = 91", "x > y", "y > 1"),
        ("x^2 > 2", "x^2 < 2.001", "x < 0"),
        ("1/(x - 50) > 10",),
    ],
)
def test_points_that_no_guess_hits_are_solved_for(texts):
    stated = claims(*texts)
    point = Search(stated).point(stated, 50)
    assert all(holds(each, point) for each in stated)


def test_an_irrational_solution_is_no_point():
    stated = claims("x^2 = 2")
    assert Search(stated).point(stated, 50) is None


def test_descent_finds_a_tiny_region():
    stated = claims("(7x - 3)^2 + (11y - 5)^2 < 1/1000")
    assert holds(stated[0], descend(Search(stated), stated))
