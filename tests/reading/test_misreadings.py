"""Text that could be taken for something else gets the author's verdict, or none."""

from time import process_time

import pytest
import sympy

from resimind_lean.reading.answers.answer import steps_of
from resimind_lean.reading.answers.places import places_in

PROVED = [
    r"A C^{2} = A C \cdot A C \quad",
    "1/2 ÷ 1/4 = 2",
    r"6 \div 2/3 = 9",
    "12 ÷ 2 ÷ 3 = 2",
    r"10 {\color{red} - 3} = 7",
    r"10 \textcolor{red}{-3} = 10 \mathbf{-3} = 4 \boxed{+3}",
    r"x + 3 \cancel{-3} = x",
    r"2\,\frac{1}{2} = 2{\frac{1}{2}} = 2.5",
    "x^2 = 4 => x = +-2",
    "x^2 = 4 => x = +/- 2",
    "3+-2 = 1",
    r"\frac{x}{x} = 1 \quad \text{since } x > 0",
    "y = (x+1)^2 = x^2 + 2x + 1\ny >= 0",
    "x^2 - 5x + 6 = 0\n(x-2)(x-3) = 0\nx - 2 = 0, x - 3 = 0\nx = 2, x = 3",
    "x^2 = 4 => x_1 = 2 or x_2 = -2",
    "x^2 = 4 => x = 4/2 = 2 or x = -4/2 = -2",
    "x^2 != 4 => x != 2, -2",
    "x = (-30 + 54)/8 = 3 or x = (-30 - 54)/8 = -10.5",
    "x^2 + y^2 = 2 and y = x => x = ±1",
    "12*12 = $144",
    "$33 x 2 = $66",
    "6.4 x 5 = 32",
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
    r"7 = 2 \quad \text{(mod 5)}",
    "i^2 = -1",
    "1/(1 + i) = (1 - i)/2",
    "z = 1 + i => z^2 = 2i",
    "x^2 = -1 => x = ±i",
    r"\mathrm{e} < 3",
    r"\frac{\mathrm{d}}{\mathrm{d}s}(s^2 + s) = 2s + 1",
    "d/dx x^2 = 2x",
    r"z\bar{z} \ge 0",
    "2 + 3i > 1 + 3i",
    r"\sqrt{-16} = \sqrt{-1 \cdot 16} = 4i",
]
REFUTED = [
    "1/2 ÷ 1/4 = 1/8",
    r"10 {\color{red} - 3} = -30",
    "(x +- y)^2 = x^2 - 2xy + y^2",
    "(a+b)^2 = a^2 + b^2\n(a+b)^2 >= a^2",
    "y = (x+1)^2 = x^2 + 1\ny >= 1",
    "2x = 4 => 2 = x or 5 = x",
    "x + y = 3, x - y = 1 => x = ±2",
    "x + y = 3, x - y = 1 => x = 2, y = 5",
    "x^2 = 4 => x = 4/2 = 3 or x = -2",
    "2x = 4\nx = 2\nx = 3",
    "2xy + 3xy = 6xy",
    r"(\alpha_1 + r_1)^2 = \alpha_1^2 + 2\alpha_2 r_2",
    r"2\alpha_1\alpha_2 = 8r_1",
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
    r"\frac{d}{dx} x^3 = x^2",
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
    r"x^2 > x \tag{x > 1}": "condition",
    "3*4 = 12 cm": "unit",
    r"3 \cdot 4 = 12 cm": "unit",
    "2 hours = 120 minutes": "unit",
    "3x4 = 12": "operator",
    "i^2 >= 0": "imaginary",
    r"\frac{d^2y}{dx^2} = \frac{d y}{x^2}": "derivatives",
    "d(x^2)/dx = x": "derivatives",
    "y = x^2 => y' = 2x": "depend",
    "a_n = 2n => a_3 = 6": "depend",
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
    r"AB = BA \quad": "letters",
    r"{-3}^2 = 9 \quad": "braces",
    r"1\mathbf{5} = 15": "braces",
    r"u = x^2 \Rightarrow du = x \, dx": "differentials",
    "d(uv) = u dv + v du": "differentials",
    "D_x x^2 = 2x": "derivatives",
    "y' = 2x => y'' = 2": "depend",
    r"x^2 \ge x \quad \text{since } x(x-1) \ge 0": "cannot be assumed",
    "(a+b)^2 = a^2 + b^2\n(a+b)^3 = a^3 + b^3": "separate laws",
    "x^2 = 1 and y = x => x = ±1, y = ∓1": "paired",
    "(1 + i^2)/(1 + i^2) = 1": "imaginary",
    "(3 + 4j)(3 - 4j) = 25": "imaginary",
    "(n+1)!=n+2": "factorial",
    "(1,100) = [1,100]": "pair",
    r"\left\{\begin{aligned} x &= 1 \\ y &= 2 \end{aligned}\right.": "system",
    "DNE = DNE": "not a number",
    r"\begin{align}(1+5)^2&=6^2 & 1^2+5^2&=1+25 \\ &=36 & &=26\end{align}": "unexpected '='",
    r"\begin{align} 2x + 1 &= 5 && -1 \\ 2x &= 4 \end{align}": "nothing is claimed",
    "x^2 = 4\nx = 2\nx = -2": "alternatives",
    "x^2 > 4 => x > 2, x < -2": "alternatives",
    "x + y = 3 and xy = 2 => x = 1 and y = 2 or x = 2 and y = 1": "bind tighter",
    "2.2 * .2 = .44 inches": "unit",
    "4 * 40 = 160 red": "unit",
    "2 * 3 = 6 m/s": "unit",
    "2 + 3 = 5 (correct)": "unit",
    "We get x + x = 2x": "unit",
    "13 ÷ 4 = 3 r1": "operator",
    "x + x = 2x (2)": "number the equation",
    r"2 \times 60 = 2 \text{ hours}": "convert",
    "1/4 * 100 = 25%": "label",
    "1/8*9 = 1,125": "comma",
    "a_{n+1} = a_{1+n}": "subscripts",
    "a_{2k+2} = a_{2(k+1)}": "subscripts",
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


@pytest.mark.parametrize(
    ("text", "read"),
    [(r"6 = 6\mathrm{\pi}", "6 = 6*pi"), ("2ˣ = 2x", "2^x = 2*x"), ("90º = 90*o", "90° = 90*o")],
)
def test_no_factor_or_exponent_is_dropped(lean, text, read):
    (link,) = lean.check(text).links
    assert (link.status, link.statement) == ("refuted", read)


@pytest.mark.parametrize(
    ("text", "name"), [("i^2 >= 0", "i"), ("d/(d*x) = 1/x", "d"), ("nan = nan", "nan")]
)
def test_a_declared_name_is_an_ordinary_variable(lean, text, name):
    assert lean.check(text, variables=[name])


@pytest.mark.parametrize(
    ("text", "status", "domain"),
    [
        ("sqrt(-1)^2 >= 0", "undefined", ()),
        ("((-4)^0.5)^2 >= 0", "undefined", ()),
        ("0*ln(0) = 0", "undefined", ()),
        ("sqrt(x)^2 >= 0", "conditional", ("x >= 0",)),
        ("sqrt(x)^2 >= 0 for x > 1", "proved", ()),
        ("sqrt(x) = 3 => sqrt(x) + 1 = 4", "proved", ()),
        ("ln(x - 1) - ln(x - 1) = 0", "conditional", ("x - 1 > 0",)),
        ("tan(x) = tan(x)", "conditional", ("cos(x) != 0",)),
        ("((-1)^n)^2 >= 0", "proved", ()),  # The exponent of a negative numeral is an integer.
        ("(y^x)^2 >= 0", "conditional", ("y > 0",)),
        ("2^n + 2^n = 2*2^n", "proved", ()),
        ("sqrt(5*(u/v)) = sqrt(5*u/v)", "conditional", ("5*(u/v) >= 0",)),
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
        ({"lhs": "2", "rhs": "2", "comparison": "less than"}, "invalid"),
        ({"lhs": "2", "rhs": "2", "predicate": "ne"}, "refuted"),
        ({"steps": ["2", "2"], "relations": ["<"]}, "invalid"),
        ({"lhs": "4 + 5", "rhs": "9", "unit": "million"}, "invalid"),
        ({"lhs": "4 + 5", "rhs": "9", "unit": "cm", "op": "add"}, "proved"),
        ({"lhs": "2024-01-02", "rhs": "2024-02-01"}, "invalid"),
        ({"text": "x^3 > 0", "if": "x > 0"}, "proved"),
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
    assert lean.check(n**2 >= n).status == "proved"
    assert lean.check(n**2 >= 2 * n).counterexample == {"n": "1"}


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("lhs;rhs\n4 * 600;2.400\n", "thousands"),
        ("lhs,rhs\nNaN,NaN\n", "not a number"),
        ("lhs,rhs\n2/4,02-Jan\n", "date"),
        ("lhs,rhs,note\n1,1,500\n", "one number"),
        ("lhs,,rhs\n2,less than,2\n", "`rel` must"),
    ],
)
def test_a_cell_that_a_spreadsheet_rewrote_is_refused(lean, tmp_path, table, cause):
    (tmp_path / "a.csv").write_text(table)
    (result,) = lean.check_file(tmp_path / "a.csv")
    assert cause in result.error


def test_a_column_of_relations_needs_no_name(lean, tmp_path):
    (tmp_path / "a.csv").write_text("lhs,,rhs\n2,<,2\n2,<=,2\n")
    assert [each.status for each in lean.check_file(tmp_path / "a.csv")] == ["refuted", "proved"]


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("$4 + 5 = 9$ million", []),
        ("$1/4 = 25$%", []),
        (r"$13 \div 4 = 3$ remainder 1", ["proved"]),
        ("$7 = 2$ (mod 5)", []),
        (r"$x^2 \ge x$ for $x \ge 1$", ["proved"]),
        ("$x^2 \\ge x$\u00a0for~$x \\ge 1$", ["proved"]),
        ("$(a + b)^2 = a^2 + b^2$ for all $a, b$", ["refuted"]),
    ],
)
def test_words_that_belong_to_a_formula_in_prose_are_not_dropped(lean, tmp_path, text, statuses):
    (tmp_path / "a.md").write_text(text)
    assert [each.status for each in lean.check_file(tmp_path / "a.md")] == statuses


def test_unclosed_environments_are_read_in_linear_time():
    def seconds(count):
        start = process_time()
        steps = steps_of({"solution": "\\begin{align} x = 1 " * count}, tex=True)
        assert len(list(places_in(steps))) == count
        return process_time() - start

    assert seconds(40_000) < 40 * max(seconds(4_000), 0.01)
