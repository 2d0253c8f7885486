"""A wrong claim comes with a counterexample, the values of its sides, and often a repair."""

import pytest
from oracle import claim

from resimind_lean.search.reals.explaining import rounding_at


@pytest.mark.parametrize(
    ("text", "point", "values", "repair"),
    [
        ("sqrt(x^2) = x", {"x": "-1"}, ("1", "-1"), "abs(x)"),
        ("sqrt(a + b) = sqrt(a) + sqrt(b)", {"a": "1", "b": "1"}, ("1.414213562…", "2"), None),
        ("x^2 = 2 => x = sqrt(2)", {"x": "-sqrt(2)"}, ("-1.414213562…", "1.414213562…"), None),
        ("x^3 = 2 => x = 1", {"x": "cbrt(2)"}, ("1.259921050…", "1"), None),
        ("x^2 > 1 => x < -1 or x > 1.1", {"x": "11/10"}, None, None),
        ("|x - 3| = |x| - 3", {"x": "1"}, ("2", "-2"), None),
        ("floor(2x) = 2 floor(x)", {"x": "1/2"}, ("1", "0"), None),
        ("38 ≡ 5 (mod 7)", {}, ("3", "5"), "3"),
        ("n^2 ≡ n (mod 4)", {"n": "2"}, ("0", "2"), None),
        ("17 mod 5 = 3", {}, ("2", "3"), "2"),
        ("5! = 125", {}, ("120", "125"), "120"),
        ("binom(9, 2) = 45", {}, ("36", "45"), "36"),
        ("lcm(4, 6) = 24", {}, ("12", "24"), "12"),
        ("sum(k^2, k, 1, 10) = 380", {}, ("385", "380"), "385"),
        ("sum(k, k, 1, n) = n", {"n": "2"}, ("3", "2"), "n^2/2 + n/2"),
        ("2^n + 2^n = 4^n", {"n": "2"}, ("8", "16"), None),
        ("log_2(12) = 2 log_2(6)", {}, ("3.584962501…", "5.169925001…"), None),
        ("sin(x) = 1/2 => x = pi/6", {"x": "5*pi/6"}, ("2.617993878…", "0.5235987756…"), None),
        ("cos(30°) = 1/2", {}, ("0.8660254038…", "1/2"), "sqrt(3)/2"),
        ("180° - 55° - 65° = 70°", {}, ("60°", "70°"), "60°"),
        ("2*pi*7 = 49*pi", {}, ("43.98229715…", "153.9380400…"), "14*pi"),
        ("(3 + 2i)(3 - 2i) = 5", {}, ("13", "5"), "13"),
        ("sin(30°) = 1", {}, ("1/2", "1"), "1/2"),
        ("d/dx(5x) = 4", {"x": "1"}, ("5", "4"), "5"),
        ("conj(z) = z", {"Re(z)": "1", "Im(z)": "1"}, ("1 - i", "1 + i"), "Re(z) - Im(z)*i"),
        ("22/9 ≈ 4.2", {}, ("22/9", "4.2"), "2.4"),
        ("sqrt(2) ≈ 1.415", {}, ("1.414213562…", "1.415"), "1.414"),
    ],
)
def test_a_refutation_is_explained(lean, text, point, values, repair):
    link = lean.check(text).links[-1]
    assert (link.status, link.counterexample) == ("refuted", point)
    assert (link.values, link.repair) == (values, repair)


@pytest.mark.parametrize(
    ("text", "repair"), [("d/dx x^5 = x^4", "5*x^4"), ("sin(30°) = sqrt(3)/2", "1/2")]
)
def test_a_repair(lean, text, repair):
    assert lean.check(text).repair == repair


def test_a_complex_counterexample_is_given_by_its_parts(lean):
    assert lean.check("z^2 = -1 => z = i").counterexample == {"Re(z)": "0", "Im(z)": "-1"}


@pytest.mark.parametrize(
    "text", ["0.1 + 0.2 = 0.3", "5! = 120", "x < 1 or x > 0", "38 ≡ 3 (mod 7)"]
)
def test_a_formula_is_shown_as_it_was_written(lean, text):
    assert lean.check(text).links[0].statement == text


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("pi = 3.14", "rounded: it is right to 2 places"),
        ("42.43 = 60/sqrt(2)", "rounded: it is right to 2 places"),
        ("pi = 3.1415", "cut off: it is right to 4 places"),
        ("pi = 3.15", None),
        ("pi + i = 3.14", None),
    ],
)
def test_a_decimal_for_an_irrational_number(text, said):
    assert rounding_at(claim(text), {}) == (said and f"the decimal is {said}, but not exact")
