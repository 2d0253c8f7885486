from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import claim, claims, term, terms

from resimind_lean.terms.lean_source import ANY_FIELD, proposition, spelling
from resimind_lean.terms.printing import PLAIN, decimal
from resimind_lean.terms.term import negated


@given(terms("+-*/", 10))
def test_the_reader_takes_back_what_is_printed(written):
    assert term(PLAIN.term(written)) == written


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Fraction(1, 8), "0.125"),
        (Fraction(-2, 3), "-0.6666666667…"),
        (10**20 + 1, "1.000000000e+20…"),
    ],
)
def test_a_decimal_says_when_it_is_not_exact(value, text):
    assert decimal(value) == text


@given(st.sets(st.text("a%;»«. ", max_size=3) | st.sampled_from(["Rat", "Rat%", "Nat"])))
def test_different_names_stay_different_in_lean(names):
    spelt = set(map(spelling, names))
    assert len(spelt) == len(names)
    assert not any("»" in name or name in ("", "Rat", "Nat") for name in spelt)


def test_a_proposition_binds_all_that_it_mentions():
    assert proposition(claim("1 < 2"), []) == "(1 : Rat) < (2 : Rat)"
    assert proposition(claim("x != y"), claims("x < y"), ANY_FIELD, "[F 𝕜]") == (
        "∀ {𝕜 : Type} [F 𝕜] (x y : 𝕜), x < y → x ≠ y"
    )


def test_a_number_keeps_its_spelling_only_in_plain_text():
    assert PLAIN.claim(claim("x = 0.5")) == "x = 0.5"
    assert proposition(claim("1 > 0.5"), []) == "(1 : Rat) > (5 : Rat) / (10 : Rat)"


def test_a_sign_that_moves_inside_a_spelled_number_is_printed():
    assert PLAIN.term(negated(term("2.5%"))) == "-25/10/100"
