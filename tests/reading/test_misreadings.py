"""Text that could be taken for something else gets the author's verdict, or none."""

from time import process_time

import pytest
import sympy

from resimind_lean.reading.documents import read_document

PROVED = [
    "3! = 6",
    "3 != 7",
    "4!=24",
    r"\frac{5!}{3!}=20",
    r"\frac{1}{2} != 1",
    "(x ± y)^2 = x^2 ± 2xy + y^2",
    r"(x \pm y)(x \mp y) = x^2 - y^2",
    "x^2 = 4 => x = ±2",
    "(x - 1)^2 = 4 => x - 1 = ±2 => x = 1 ± 2 => x = 3 or x = -1",
    "x^2 - 4x + 3 = 0 => x = (4 ± 2)/2 = 2 ± 1",
    "x^2 = 4 => x = 2, x = -2",
    "x^2 = 4 => x = 2 or -2",
    "x^2 = 4 => x = 2, -2",
    "x^2 - 5x + 6 = 0 => x_1 = (5 + 1)/2 = 3, x_2 = (5 - 1)/2 = 2",
    r"x^2 = 4 \Rightarrow x = 2 or x = -2",
    "x = 2 => x^2 = 4",
    "x^2 = a^2 => x = ±a",
    "x/(x^2 + 1) = 0 => x^2 = 0 => x^2 = x => x = 0 or x = 1",
    "(a + b)^2 = a^2 + 2ab + b^2\na^2 + b^2 >= 2ab",
    "2x + 1 > 5\n2x > 4\nx > 2",
    "3½^2 = 12.25",
    "12½% = 0.125",
    r"3\frac{1}{2}^2 = 12.25",
    r"2*theta = \theta + \theta",
    r"θ + \theta = 2\theta",
    "w^2_1 + w^2_1 = 2w_1^2",
    "{m}_{1} + {m}_{1} = 2m_1",
    r"7,\! 200,\! 000 = 72 \cdot 10^5",
    r"{p + p \over 2} = p",
    r"{n + 1 \choose 2} = \binom{1 + n}{2}",
    r"\bar{y} + \bar y = 2\overline{y}",
    r"\sqrt[]{7} + \sqrt[]{7} = 2\sqrt{7}",
    r"\sqrt{1 + \sqrt{x^2}} \cdot 2 = 2\sqrt{1 + \sqrt{x^2}}",
    r"x^2 > x \quad \text{for x > 1}",
    r"x^2 > x \quad \text{for all } x > 1",
    r"x^2 > x \text{ if $x > 1$}",
    r"x^2 > x \quad (x > 1)",
    r"\frac{x^2 - 1}{x - 1} = x + 1, \quad x \ne 1",
    "x^2 > x for x > 1",
    "x/x = 1 (x != 0)",
    "a*b < 1 for 0 < a, b < 1",
    "x^2 >= 0 for all real x",
    "x/x = 1 where x ≠ ±0",
    "x + x = 2x    (3)",
    r"x + x = 2x \qquad (3)",
    r"x + x = 2x \tag{3}",
    r"2(x + 1) = 2x + 2 \quad \text{(distribute)}",
    r"3 \times 4 = 12 \text{ cm}^2",
    r"3 \times 4 = 12 \text{ apples}",
    r"3 \times 4 = 12\,\mathrm{m}",
    r"2\mathrm{x} = x + x",
    r"\frac{1}{2}% = 0.005",
    r"2\{x - (y - 1)\} = 2x - 2y + 2",
    r"\mathbf{2 + 2 = 4}",
    "(i + 1)^2 = i^2 + 2i + 1",
    "5 apples + 3 apples = 8 apples",
    r"$1 + 1 = 2$ $2 + 2 = 4$",
    "1e400/1e399 = 10",
    "d/(d + x) + x/(d + x) = (d + x)/(d + x) for d, x > 0",
]
REFUTED = [
    "(x ± y)^2 = x^2 + 2xy + y^2",
    "(x ± y)^2 = x^2 ± 2xy ± y^2",
    "3 ± 1 = 4",
    "3x = 6 => x = ±2",
    "2x = 2a => x = ±a",
    "(a+b)^2 = a^2 + b^2\na^2 + b^2 >= 2ab",
    "given: a + b = 1\n(a + b)^2 = a^2 + b^2\na = 1 - b",
    "2x + 3y = 6\n3y = 6 + 2x",
    r"5 = 3 + 2\mathrm{i}",
    "(3 + 2i)(3 - 2i) = 5",
    "(d + e)^2 = d^2 + e^2",
    "e < 2",
    "2i + 3 = 7 => i = 3",
    "x^2 > x for x > 0",
    r"3 \times 4 = 13 \text{ cm}",
    r"\frac{\Delta y}{\Delta x} = \frac{y}{x}",
    r"a_{2^{n}+1} = a_{2^{n+1}}",
    "x + x = 2   2 = 2",
]
REFUSED = {
    "3!=7": "factorial",
    "5!/3!=21": "factorial",
    r"4 + 5 = 9 \text{ million}": "million",
    r"4 + 5 = 9 \quad \text{million}": "million",
    r"4 + 5 = 9 \text{ tenths}": "tenths",
    "4 + 5 = 9 million": "million",
    r"\frac{1}{8} = 0.125 \text{ percent}": "percent",
    r"3 = 3\text{k}": "may change",
    r"x^2 > x \quad \text{for large x}": "in words",
    r"7 = 2 \quad \text{(mod 5)}": "may change",
    r"x^2 > x \tag{x > 1}": "condition",
    "3*4 = 12 cm": "unit",
    r"3 \cdot 4 = 12 cm": "unit",
    "2 hours = 120 minutes": "unit",
    "3x4 = 12": "operator",
    "i^2 = -1": "imaginary",
    "1/(1 + i) = (1 - i)/2": "imaginary",
    "i^2 >= 0": "imaginary",
    "z = 1 + i => z^2 = 2i": "imaginary",
    "x^2 = -1 => x = ±i": "imaginary",
    r"\mathrm{e} < 3": "constant",
    r"\frac{d}{dx} x^3 = x^2": "derivatives",
    r"\frac{\mathrm{d}}{\mathrm{d}s}(s^2 + s) = 2s + 1": "derivatives",
    r"\frac{d^2y}{dx^2} = \frac{d y}{x^2}": "derivatives",
    "d/dx x^2 = 2x": "derivatives",
    "d(x^2)/dx = x": "derivatives",
    "y = x^2 => y' = 2x": "depend",
    "a_n = 2n => a_3 = 6": "depend",
    r"z\bar{z} \ge 0": "depend",
    r"\mathbf{u} \times \mathbf{w} = \mathbf{w} \times \mathbf{u}": "vector",
    "𝐮 × 𝐰 = 𝐰 × 𝐮": "vector",
    r"\{1.25\} + \{3.5\} = 4.75": "round brackets",
    "[2.5] = 2": "round brackets",
    "{1.25} = 1.25": "round brackets",
    "f^2(x) = f(x)*f(x)": "power of f",
    r"2{x + y} = 2x + 2y \quad": "braces",
    r"\frac{\cancel{6}^3}{2} = 108": "struck",
    r"\phi = \varphi": "one letter",
    r"\det A = A \det": "not supported",
    r"\text{Let } x = 5": "words",
    r"A C^{2} = A C \cdot A C \quad": "letters",
    "(a) x + x = 2x": "label",
    "2. x + x = 3x": "label",
    "NaN = NaN": "not a number",
    "inf - inf = 0": "not a number",
    "6*7 = N/A": "not a number",
    "a + b = 80\n5a - 2b = 232": "system",
    "x + y = 3\nx - y = 1\n2x = 4": "system",
}


@pytest.mark.parametrize("text", PROVED)
def test_true_text_is_proved(lean, text):
    result = lean.check(text)
    assert result.status == "proved", result


@pytest.mark.parametrize("text", REFUTED)
def test_false_text_is_refuted(lean, text):
    result = lean.check(text)
    assert result.status == "refuted", result


@pytest.mark.parametrize(("text", "cause"), REFUSED.items())
def test_doubtful_text_is_refused_with_its_cause(lean, text, cause):
    result = lean.check(text)
    assert result.status == "invalid", result
    assert cause in result.error


@pytest.mark.parametrize("text", [r"6 = 6\mathrm{\pi}", "2ˣ = 2x", "90º = 90*o"])
def test_no_factor_or_exponent_is_dropped(lean, text):
    assert lean.check(text).status == "unknown"


@pytest.mark.parametrize(
    ("text", "name"), [("i^2 >= 0", "i"), ("d/(d*x) = 1/x", "d"), ("nan = nan", "nan")]
)
def test_a_declared_name_is_an_ordinary_variable(lean, text, name):
    assert lean.check(text, variables=[name])


@pytest.mark.parametrize(
    ("text", "status", "domain"),
    [
        ("sqrt(-1)^2 >= 0", "undefined", ()),
        ("0*ln(0) = 0", "undefined", ()),
        ("sqrt(x)^2 >= 0", "conditional", ("x >= 0",)),
        ("sqrt(x)^2 >= 0 for x > 1", "proved", ()),
        ("sqrt(x) = 3 => sqrt(x) + 1 = 4", "proved", ()),
        ("ln(x - 1) - ln(x - 1) = 0", "conditional", ("x - 1 > 0",)),
        ("tan(x) = tan(x)", "conditional", ("cos(x) != 0",)),
        ("((-1)^n)^2 >= 0", "conditional", ("pow(-1, n) is defined",)),
        ("2^n + 2^n = 2*2^n", "proved", ()),
        ("sqrt(5*(u/v)) = sqrt(5*u/v)", "conditional", ("5*(u/v) >= 0", "5*u/v >= 0")),
    ],
)
def test_a_function_outside_its_domain_is_never_plainly_proved(lean, text, status, domain):
    result = lean.check(text)
    assert (result.status, result.domain) == (status, domain)


def test_a_gained_root_is_refuted_at_the_step_that_gained_it(lean):
    text = "t^2 + 25 = 10t => t^2 - 10t + 25 = 0 => (t - 5)(t + 5) = 0 => t = 5 or t = -5"
    result = lean.check(text)
    assert (result.first_error, result.counterexample) == (2, {"t": "-5"})
    assert "gains a value" in result.residual.reason


@pytest.mark.parametrize(
    ("row", "status"),
    [
        ({"lhs": "2", "rhs": "2", "relation": "<"}, "refuted"),
        ({"lhs": "2", "rhs": "2", "Op": "lt"}, "refuted"),
        ({"lhs": "2", "rhs": "2", "middle": "≠"}, "refuted"),
        ({"lhs": "2", "rhs": "2", "rel": "=", "relation": "<"}, "invalid"),
        ({"lhs": "2", "rhs": "2", "relation": "less than"}, "invalid"),
        ({"lhs": "7", "rhs": "2", "mod": 5}, "invalid"),
        ({"text": "2 = 2", "rhs": "3"}, "invalid"),
        ({"text": "x^2 > x", "Assumptions": ["x > 1"]}, "proved"),
        ({"text": "x = x", "condition": "control", "lang": "ne"}, "proved"),
        ({"text": "x/x = 1", "hyps": ["x!=0"]}, "proved"),
        ({"lhs": float("nan"), "rhs": float("nan")}, "invalid"),
        ({"lhs": "6 * 7", "rhs": "N/A"}, "invalid"),
        ({"lhs": "N/A", "rhs": "2N/(2A)"}, "conditional"),
        ({"steps": ["a + b = 80", "5a - 2b = 232"]}, "refuted"),
    ],
    ids=str,
)
def test_no_field_that_changes_the_claim_is_ignored(lean, row, status):
    assert lean.check(row).status == status


def test_hypotheses_in_the_call_add_to_the_rows_own(lean):
    assert lean.check({"text": "x*y > 0", "hyps": "x > 0"}, hyps=["y > 0"]).status == "proved"


def test_an_integer_symbol_is_not_refuted_at_a_fraction(lean):
    n = sympy.Symbol("n", integer=True)
    assert "integer" in lean.check(n**2 >= n).error
    assert lean.check(n**2 >= 2 * n).status == "refuted"


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("lhs;rhs\n4 * 600;2.400\n", "thousands"),
        ("lhs,rhs\nNaN,NaN\n", "not a number"),
        ("lhs,rhs\n2/4,02-Jan\n", "date"),
    ],
)
def test_a_cell_that_a_spreadsheet_rewrote_is_refused(lean, tmp_path, table, cause):
    (tmp_path / "a.csv").write_text(table)
    (result,) = lean.check_file(tmp_path / "a.csv")
    assert cause in result.error


def test_a_column_of_relations_needs_no_name(lean, tmp_path):
    (tmp_path / "a.csv").write_text("lhs,,rhs\n2,<,2\n2,<=,2\n")
    assert [each.status for each in lean.check_file(tmp_path / "a.csv")] == ["refuted", "proved"]


def test_unclosed_environments_are_listed_in_linear_time():
    def seconds(count):
        start = process_time()
        rows = list(read_document("\\begin{align} x = 1 " * count, "a.tex", tex=True))
        assert len(rows) == count
        assert "not closed" in rows[0].problem.cause
        return process_time() - start

    assert seconds(40_000) < 40 * max(seconds(4_000), 0.01)
