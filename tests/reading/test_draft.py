from contextlib import suppress
from io import StringIO
from time import perf_counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from resimind_lean.reading.draft import Draft
from resimind_lean.reading.files import FORMATS, read_stream
from resimind_lean.reading.scanning import ReadError
from resimind_lean.terms.printing import PLAIN


def read(text, **fields):
    draft = Draft()
    draft.load({"text": text, **fields})
    return PLAIN.claim(draft.read().claims[0])


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2xy^2 = x**2", "2*x*y^2 = x^2"),
        ("price*(1 + rate) = rate", "price*(1 + rate) = rate"),
        ("(x − 1)² = x² − 2·x + 1", "(x - 1)^2 = x^2 - 2*x + 1"),
        ("x⁻¹ = 𝑥 ÷ ２", "1/x = x/2"),
        ("a₁a₂ = a_1*a_{2} + a[1]", "a_1*a_2 = a_1*a_2 + a_1"),
        ("3½ = 3.5", "3½ = 3.5"),
        ("-x^2 = 2^3^2", "-x^2 = 2^9"),
        ("2^-x = x^(1/2)", "2^(-x) = x^(1/2)"),
        ("1e3 + 2.5E-2 = 1,000", "1e3 + 2.5E-2 = 1,000"),
        ("2e+1 = e", "2*e + 1 = e"),
        ("x(x + 1) = f(x + 1)", "x*(x + 1) = f(x + 1)"),
        ("a(b + c) = ab + ac", "a*(b + c) = a*b + a*c"),
        ("sin 2x cos x = sin^2(x) + sinx", "sin(2*x)*cos(x) = sin(x)^2 + sin(x)"),
        ("|x - |y|| = √x + 2πr", "abs(x - abs(y)) = sqrt(x) + 2*pi*r"),
        ("5! + n! = 50%.", "5! + n! = 50%"),
        ("[a + b]{a - b} == a - -b", "(a + b)*(a - b) = a - (-b)"),
        ("alpha*a*l*p*h = x\u200b", "alpha*a*l*p*h = x"),
        ("a/b/c = a/(b/c)", "a/b/c = a/(b/c)"),
    ],
)
def test_text_is_read_as_its_author_means_it(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        (r"\frac53 + 3\dfrac{4}{5} = 2\frac{7}{2}", "5/3 + 3⅘ = 2*(7/2)"),
        (r"10,000 + 2{,}500 = 12\,500.", "10,000 + 2500 = 12500"),
        (r"$s^2a_1 = a_{n+1} \alpha_{12}'$", "s^2*a_1 = a_{n+1}*alpha_12'"),
        (r"\left[ x \right] \div \Big(2\Big) \leq \boxed{-\tfrac{1}{2}x}", "x/2 <= -(1/2)*x"),
        (r"\boxed{x = 0.1\overline{6}}", "x = 0.16\u0305"),
        (
            r"\sqrt[3]{x}\sqrt2 + \sin^2\theta = \log_2 x",
            "cbrt(x)*sqrt(2) + sin(theta)^2 = log_2(x)",
        ),
        (r"h\frac{a}{b} = f^{-1}(2) + 50\%", "h*(a/b) = f_inverse(2) + 50%"),
        (
            "\\begin{aligned} a &= b \\\\[2pt] &\\quad {}+ c && \\text{by (1)} \\end{aligned}",
            "a = b + c",
        ),
        (r"\text{Area} = 12 \text{ cm}", "Area = 12"),
        (r"BS / BM = x \pm 1", "BS/BM = x + 1 or BS/BM = x - 1"),
    ],
)
def test_latex_is_read_as_its_author_means_it(latex, meant):
    draft = Draft()
    draft.load({"latex": latex})
    assert PLAIN.claim(draft.read().claims[0]) == meant


@pytest.mark.parametrize(
    "latex",
    [
        r"x^23 = 1",
        r"\sum_i i = 1",
        r"1 \text{ m} = 100 \text{ cm}",
        r"\frac{1}{2 = 1",
        r"x \approx y",
        "{" * 100_000,
    ],
    ids=lambda text: text[:12],
)
def test_latex_that_would_be_misread_is_refused(latex):
    with pytest.raises(ReadError):
        read(None, latex=latex)


PIECES = [
    *"xyf12 .,+-*/^_(){}[]|=<&$%!'±\n\";",
    *r"\frac \sqrt \\ \left \right \text \boxed \quad \sin \pm => <=> or".split(),
    *r"given: \[ \] ``` lhs,rhs \begin{align} \end{align}".split(),
    *r"\sum_{k=1}^ \log_ \pmod \equiv \approx \in \mathbb{Z} \overline \mid \sqrt[ ... 0.5".split(),
    *(" mod ", " not ", " and ", " is even", "d/dx ", "gcd(", "sum(", "log_", "i", "e", "z", "°"),
]


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=14).map("".join),
    st.sampled_from(sorted(set(FORMATS.values()))),
)
def test_no_file_makes_a_reader_crash(text, form):
    for row in read_stream(StringIO(f"lhs,rhs\n{text} = {text}"), "fuzz", form):
        assert row.line >= 1
        with suppress(ReadError):
            draft = Draft()
            draft.load(row.fields)
            assert draft.read().claims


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
        ("1 + 0.33... = x", 8, "unexpected '...'"),
    ],
)
def test_an_error_has_its_place_and_cause(text, offset, cause):
    with pytest.raises(ReadError, match=cause) as caught:
        read(text)
    assert caught.value.offset == offset


@pytest.mark.parametrize(
    "text",
    [
        "(" * 100_000 + "x" + ")" * 100_000 + " = x",
        "-" * 100_000 + "x = x",
        "x" + "^x" * 100_000 + " = x",
        "((x^9999)^9999)^9999 = 0",
        "1e999999999 = 0",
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
