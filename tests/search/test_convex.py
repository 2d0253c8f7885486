import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import claim, claims, encoded_refutes, holds, term

from resimind_lean.search.convex import NotConvexError, Programme, suggest_bound
from resimind_lean.search.suggesting import Certificate
from resimind_lean.terms.term import FALSE

FORMS = st.tuples(*[st.integers(-3, 3)] * 3).map(lambda t: "(({})*x + ({})*y + ({}))".format(*t))
HYPS = st.builds("{} {} 0".format, FORMS, st.sampled_from(["=", "<=", ">="]))


@settings(max_examples=60)
@given(FORMS, FORMS, st.integers(-2, 9), st.sampled_from([">", ">="]), st.lists(HYPS, max_size=3))
def test_a_bound_on_a_convex_quadratic_is_decided(f, g, bound, relation, texts):
    goal, hyps = claim(f"{f}^2 + {g}^2 {relation} {bound}"), claims(*texts)
    found = suggest_bound(goal, hyps, 60)
    if isinstance(found, Certificate):
        assert found.shows in (goal, FALSE)
        assert encoded_refutes(found.proof, [*hyps, found.shows.negation()])
    else:
        assert all(holds(hyp, found) for hyp in hyps)
        assert not holds(goal, found)


def test_a_concave_parabola_is_bounded_on_an_interval():
    goal, hyps = claim("x*(4 - x) >= 3"), claims("x >= 1", "x <= 3")
    assert encoded_refutes(suggest_bound(goal, hyps, 60).proof, [*hyps, goal.negation()])


@pytest.mark.parametrize("objective", ["x*y", "-x^2", "x^3", "1/x", "sin(x)"])
def test_other_objectives_are_refused(objective):
    with pytest.raises(NotConvexError):
        Programme(term(objective), [])
