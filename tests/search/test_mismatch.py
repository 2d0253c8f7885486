import pytest
from hypothesis import assume, given
from oracle import claim, is_zero, symbolic, terms

from resimind_lean.search.mismatch import mismatch, rounding
from resimind_lean.terms.term import Claim


@given(terms("+-*/"), terms("+-*/"))
def test_the_difference_and_the_repair_are_right(lhs, rhs):
    found = mismatch(Claim("=", lhs, rhs), [])
    assume(found)
    assert is_zero(symbolic(found.difference) - symbolic(lhs) + symbolic(rhs))
    assert is_zero(symbolic(found.repair()) - symbolic(lhs))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("(x + y)^2 = x^2 + y^2", "the right side lacks 2*x*y"),
        ("x*(x + 1) = x^2 + 3x", "the right side has 2*x too much"),
        ("(x + 1)^12 = x^12", "the sides differ in 12 terms"),
    ],
)
def test_the_difference_in_words(text, words):
    assert mismatch(claim(text), []).in_words() == words


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2/3 = 0.67", "the decimal is rounded: it is right to 2 places, but not exact"),
        ("0.6 = 2/3", "the decimal is cut off: it is right to 1 place, but not exact"),
        ("2/3 = 0.68", None),
    ],
)
def test_rounding_is_recognised(text, words):
    assert rounding(claim(text), {}) == words
