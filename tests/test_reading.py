from time import perf_counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from resimind_lean.chains.reading import Draft
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.scanning import ReadError


def read(text, **fields):
    draft = Draft()
    draft.load({"text": text, **fields})
    return PLAIN.claim(draft.read().links[0])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2xy^2 = x**2", "2*x*y^2 = x^2"),
        ("price*(1 + rate) = rate", "price*(1 + rate) = rate"),
        ("(x − 1)² = x² − 2·x + 1", "(x - 1)^2 = x^2 - 2*x + 1"),
        ("x⁻¹ = 𝑥 ÷ ２", "1/x = x/2"),
        ("a₁a₂ = a_1*a_{2} + a[1]", "a_1*a_2 = a_1*a_2 + a_1"),
        ("3½ = 3.5", "3 + 1/2 = 35/10"),
        ("-x^2 = 2^3^2", "-x^2 = 2^9"),
        ("2^-x = x^(1/2)", "pow(2, -x) = pow(x, 1/2)"),
        ("1e3 + 2.5E-2 = 1,000", "1000 + 25/1000 = 1000"),
        ("2e+1 = e", "2*e + 1 = e"),
        ("x(x + 1) = f(x + 1)", "x*(x + 1) = f(x + 1)"),
        ("a(b + c) = ab + ac", "a*(b + c) = a*b + a*c"),
        ("sin 2x cos x = sin^2(x) + sinx", "sin(2*x)*cos(x) = sin(x)^2 + sin(x)"),
        ("|x - |y|| = √x + 2πr", "abs(x - abs(y)) = sqrt(x) + 2*pi*r"),
        ("5! + n! = 50%.", "120 + factorial(n) = 50/100"),
        ("[a + b]{a - b} == a - -b", "(a + b)*(a - b) = a - (-b)"),
        ("alpha*a*l*p*h = x\u200b", "alpha*a*l*p*h = x"),
        ("a/b/c = a/(b/c)", "a/b/c = a/(b/c)"),
    ],
)
def test_text_is_read_as_its_author_means_it(typed, meant):
    assert read(typed) == meant


def test_declared_names_are_never_split():
    assert read("ab = a*b", variables=["a", "b", "ab"]) == "ab = a*b"


@pytest.mark.parametrize(
    ("text", "offset", "cause"),
    [
        ("a + b) + c = a", 5, "closes nothing"),
        ("(a + b = a", 0, "never closed"),
        ("x + = 1", 4, "unexpected '='"),
        ("x = 1 +", 7, "ends where"),
        ("x² = 3 1/2", 7, "operator is missing"),
        ("0,5 = x", 1, "decimals with a point"),
        ("x = x := by sorry", 6, "unexpected ':'"),
        ("7 % 2 = 1", 2, "per cent"),
        ("f(1,200) = 1", 2, "one argument or several"),
        ("0.33... = x", 4, "unexpected '...'"),
    ],
)
def test_an_error_has_its_place_and_cause(text, offset, cause):
    with pytest.raises(ReadError, match=cause) as caught:
        read(text)
    assert caught.value.offset == offset


@pytest.mark.parametrize(
    "text",
    [
        "9^9^9^9 = 0",
        "(" * 100_000 + "x" + ")" * 100_000 + " = x",
        "-" * 100_000 + "x = x",
        "x" + "^x" * 100_000 + " = x",
        "((x^9999)^9999)^9999 = 0",
        "1e999999999 = 0",
        "99999! = 0",
        "1" * 200_000 + " = 0",
    ],
    ids=lambda text: text[:12],
)
def test_what_is_too_large_is_refused_before_any_work(text):
    start = perf_counter()
    with pytest.raises(ReadError, match="limit"):
        read(text)
    assert perf_counter() - start < 5


@given(st.text("xyf1 20.,+-*/^()[]{}|=!%e_'²½√π−", max_size=24) | st.text(max_size=12))
def test_any_text_is_read_or_refused_with_a_place_inside_it(text):
    text += " = 1"
    try:
        outcome = read(text)
    except ReadError as error:
        outcome = error
    assert outcome.offset <= len(text) if isinstance(outcome, ReadError) else " " in outcome
