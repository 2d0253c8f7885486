import pytest
import sympy
from flint import fmpq
from hypothesis import given, reject
from hypothesis import strategies as st
from oracle import is_zero, symbolic, term, terms

from resimind_lean.search.algebra import Ring, completed_squares
from resimind_lean.search.clock import GaveUp


@given(terms("+-*/"))
def test_a_quotient_equals_its_term_and_is_in_lowest_terms(written):
    ring = Ring([written])
    try:
        ratio = ring.ratio(written)
    except ZeroDivisionError:
        reject()
    assert is_zero(symbolic(ring.quotient(ratio)) - symbolic(written))
    above, below = (symbolic(ring.term(part)) for part in (ratio.above, ratio.denominator))
    assert sympy.gcd(above, below).is_number


@given(terms(), st.integers(1, 6))
def test_every_form_of_a_polynomial_has_its_value(written, divisor):
    ring = Ring([written])
    polynomial = ring.ratio(written).above / divisor
    for form in (ring.term, ring.compact, ring.factored):
        assert is_zero(symbolic(form(polynomial)) - symbolic(written) / divisor)
    assert ring.compact(polynomial).count("/") <= 1


def test_calls_are_generators():
    written = term("(sin(x) + x)(sin(x) - x) + x^2")
    ring = Ring([written])
    assert ring.term(ring.ratio(written).above) == term("sin(x)^2")


@pytest.mark.parametrize(
    ("text", "error"), [("(a + b + c + d + f + g)^200", GaveUp), ("1/(x - x)", ZeroDivisionError)]
)
def test_what_cannot_be_multiplied_out_raises(text, error):
    with pytest.raises(error):
        Ring([term(text)]).ratio(term(text))


@given(st.lists(st.integers(-2, 2), min_size=9, max_size=9), st.booleans())
def test_squares_are_completed_exactly_for_semidefinite_matrices(entries, squared):
    root = sympy.Matrix(3, 3, entries)
    matrix = root.T * root if squared else root.T + root
    squares = completed_squares([[fmpq(int(v)) for v in row] for row in matrix.tolist()])
    # The roots are real, so none is negative just if the coefficients alternate.
    assert (squares is not None) == all(c >= 0 for c in (-matrix).charpoly().all_coeffs())
    if squares is not None:
        total = sympy.zeros(3)
        for weight, direction in squares:
            column = sympy.Matrix([sympy.Rational(str(v)) for v in direction])
            total += sympy.Rational(str(weight)) * column * column.T
        assert total == matrix
