import pytest
from hypothesis import given
from oracle import claims, points, term, terms, value

from resimind_lean.terms.domain import divisors, requirements


@given(terms("+-*//", 8), points)
def test_a_term_has_a_value_just_where_no_divisor_is_zero(written, point):
    # Inner divisors come first, so each has a value if those before it are not zero.
    if all(value(divisor, point) for divisor in divisors([written])):
        assert value(written, point).denominator > 0
    else:
        with pytest.raises(ZeroDivisionError):
            value(written, point)


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("sqrt(ln(x))", ["x > 0", "ln(x) >= 0"]),
        ("sin(1/x)", ["x != 0"]),
        ("tan(x)", ["cos(x) != 0"]),
        ("arcsin(x)", ["x^2 <= 1"]),
        ("exp(x)", []),
        ("cbrt(x)", []),
        ("x^(3/4)", ["x >= 0"]),
        ("x^(-1/3)", ["x != 0"]),
        ("2^x", []),
        ("log_b(x)", ["x > 0", "b > 0", "b != 1"]),
        ("csc(x)", ["sin(x) != 0"]),
    ],
)
def test_what_functions_ask_of_their_arguments(text, needed):
    assert [each.claim for each in requirements([term(text)])] == claims(*needed)
