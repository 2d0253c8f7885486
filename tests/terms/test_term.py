import pytest
from flint import fmpq
from hypothesis import given
from hypothesis import strategies as st
from oracle import SIGNS, holds, points, terms, value

from resimind_lean.terms.term import Claim, negated, operands, signed_sum, summands
from resimind_lean.terms.values import value_at


@given(terms("+-*/"))
def test_a_term_is_put_together_from_its_parts(written):
    assert signed_sum(summands(written)) == written
    assert (*(token for part in operands(written) for token in part), written[-1]) == written


@given(terms("+-*/"), points)
def test_values_agree_with_fractions(written, point):
    exact = {name: fmpq(number) for name, number in point.items()}
    try:
        expected = value(written, point)
    except ZeroDivisionError:
        with pytest.raises(ZeroDivisionError):
            value_at(written, exact)
    else:
        assert str(value_at(written, exact)) == str(expected)
        assert value(negated(written), point) == -expected


@given(st.builds(Claim, st.sampled_from([*SIGNS]), terms(), terms()), points)
def test_a_claim_can_be_turned_round_and_denied(stated, point):
    assert (
        holds(stated, point) == holds(stated.oriented(), point) != holds(stated.negation(), point)
    )
