import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import SIGNS, claim, claims, encoded_refutes, holds, terms

from resimind_lean.lean.worker import NoAnswer
from resimind_lean.search.clock import TIMED_OUT
from resimind_lean.search.suggesting import Certificate, suggest
from resimind_lean.terms.term import FALSE, Claim, nonzero

CLAIMS = st.builds(Claim, st.sampled_from([*SIGNS]), terms("+-*/", 3), terms(leaves=2))


def is_sound(found, hyps):
    facts = [*hyps, *map(nonzero, found.conditions), found.shows.negation()]
    return encoded_refutes(found.proof or {"witness": ("fact", len(facts) - 1)}, facts)


@settings(max_examples=150)
@given(CLAIMS, st.lists(CLAIMS, max_size=2))
def test_whatever_is_suggested_stands_up(goal, hyps):
    found = suggest(goal, hyps, 0.5)
    if isinstance(found, Certificate):
        assert is_sound(found, hyps)
    elif not isinstance(found, NoAnswer):
        assert all(holds(hyp, found) for hyp in hyps)
        assert not holds(goal, found)


@pytest.mark.parametrize(
    ("text", "hyps", "shows"),
    [
        ("(x^2 - 1)/(x - 1) = x + 1", (), None),
        ("x + 1/x >= 2", ("x > 0",), None),
        ("x = 5", ("x > 1", "x < 0"), FALSE),
        ("1/(x - y) = 1", ("x = y",), claim("x - y = 0")),
    ],
)
def test_a_certificate_shows_the_goal_or_what_is_wrong_with_it(text, hyps, shows):
    found = suggest(claim(text), claims(*hyps), 60)
    assert found.shows == (shows or claim(text))
    assert is_sound(found, claims(*hyps))


def test_having_no_rational_solution_proves_nothing():
    goal, hyps = claim("x = 0"), claims("x^2 = 2")
    assert isinstance(suggest(goal, hyps, 5, reals=False), NoAnswer)
    assert suggest(goal, hyps, 5).point == {"x": ("2", "@1:sqrt")}


def test_no_time_is_no_answer():
    assert suggest(claim("x = x"), [], -1) is TIMED_OUT
