"""What each piece of notation is read as. Nothing here needs a verdict."""

import pytest
import sympy

from resimind_lean.reading.draft import Draft, read_claims
from resimind_lean.reading.imaginary import is_complex
from resimind_lean.reading.scanning import ReadError, TooLargeError
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import sides


def chain(row, *flipped):
    draft = Draft()
    draft.load({"text": row} if isinstance(row, str) else row)
    return draft.read(flipped)


def listed(claims):
    return "; ".join(map(PLAIN.claim, claims))


def reading(row, *flipped):
    return " => ".join(
        listed(step.claims) + (f" for {listed(step.conditions)}" if step.conditions else "")
        for step in chain(row, *flipped).steps
    )


def tokens(row, *flipped):
    return {token for side in sides(chain(row, *flipped).claims) for token in side}


AS_WRITTEN = [
    "x < -1 or x > 1",
    "(x = 1 and y = 2) or (x = 2 and y = 1)",
    "0.1 + 1e-3 + 1,000 + 50% + 3½ = 5! + 75°",
    "2^(3!) = 2^(10^100)",
    "8^(2/3) = 2^n",
    "17 mod 5 = 2",
    "3 | n^3 - n",
    "3 ∤ 7",
    "n/2 ∈ ℤ",
    "3 ≢ 1 (mod 7)",
    "x ≈ -6.02*10^23",
    "2/3 = 0.666...",
    "z*conj(z) = Re(z)^2 + Im(z)^2",
]
READ = {
    "x = 1 and (y = 2 or y = 3)": "x = 1; y = 2 or y = 3",
    "x^2 >= 0 and x > 0": "x^2 >= 0; x > 0",
    "not (x > 1 or x < 0)": "x <= 1 and x >= 0",
    r"\lnot (2 \mid n) \lor n = 0": "2 ∤ n or n = 0",
    "x < 0 or 1 < x < 2": "x < 0 or (1 < x and x < 2)",
    "x = y = 1 or x = y = 2": "(x = y and y = 1) or (x = y and y = 2)",
    "9^9^9 = x^0.5 + x^(-2/6)": "9^(9^9) = x^(1/2) + x^(-1/3)",
    r"\frac{5!}{2!3!} = 10": "5!/(2!*3!) = 10",
    r"\sqrt[n+1]{x} = \sqrt[5]{x} + \sqrt[2]{x}": "x^(1/(n + 1)) = root_5(x) + sqrt(x)",
    "|2|x| - 1| = |x - 2|y||": "abs(2*abs(x) - 1) = abs(x - 2*abs(y))",
    "||x| - 1| = |x|y + |z|": "abs(abs(x) - 1) = abs(x)*y + abs(z)",
    r"\left| x \left| y \right| z \right| = \lvert x \rvert": "abs(x*abs(y)*z) = abs(x)",
    "GCD(84,126) = LCM(1, 2, 3)": "gcd(84, 126) = lcm(lcm(1, 2), 3)",
    r"\max\{a,b\} = 2\text{lcm}(a, b)": "max(a, b) = 2*lcm(a, b)",
    r"\text{LCM} = 2 \cdot 3": "LCM = 2*3",
    r"{}_5C_2 = {}^{5}P_{2} + \binom52": "binom(5, 2) = 5!/(5 - 2)! + binom(5, 2)",
    r"2{}^5C_2 = 20 \quad": "2*binom(5, 2) = 20",
    "17 ≡ 2 mod 5": "17 ≡ 2 (mod 5)",
    "17 = 2 mod 5": "17 ≡ 2 (mod 5)",
    r"7 = 2 \quad \text{(mod 5)}": "7 ≡ 2 (mod 5)",
    r"7 \equiv 2 \ (\mathrm{mod}\ 5)": "7 ≡ 2 (mod 5)",
    r"a \equiv b \mod p-1": "a ≡ b (mod p - 1)",
    r"3 \cdot 5 = 15 \equiv 8 \not\equiv 2 \pmod 7": "3*5 = 15; 15 ≡ 8 (mod 7); 8 ≢ 2 (mod 7)",
    r"3^{-2} + \frac{1}{2} \equiv 1 \pmod 7": "2*1 + 9*1 ≡ 18*1 (mod 7)",
    "n(n+1)/2 ≡ 0 (mod 4)": "n*(n + 1)/2 ≡ 0 (mod 4)",
    "x ≡ ±1 (mod 4)": "x ≡ 1 (mod 4) or x ≡ -1 (mod 4)",
    "x = 7 => x ≡ 1 (mod 3), x ≡ 2 (mod 5)": "x = 7 => x ≡ 1 (mod 3); x ≡ 2 (mod 5)",
    "3 divides 12": "3 | 12",
    "2|x| = 4": "2*abs(x) = 4",
    "n^2 >= n for all integers n >= 1": "n^2 >= n for n ∈ ℤ; n >= 1",
    "n^2 >= n (n integer)": "n^2 >= n for n ∈ ℤ",
    r"n > m \quad (m, n \in \mathbb{Z}^+)": "n > m for m ∈ ℤ; m >= 1; n ∈ ℤ; n >= 1",
    r"n > m \text{ where } m, n \text{ are integers}": "n > m for m ∈ ℤ; n ∈ ℤ",
    "x^2 >= 0 for x ∈ ℝ": "x^2 >= 0",
    "n is odd => n + 1 is even": "n ∈ ℤ; 2 ∤ n => n + 1 ∈ ℤ; 2 | n + 1",
    r"\log_2 32 + 1 = 2\log_{\sqrt2} 6": "log_2(32) + 1 = 2*log_(sqrt(2))(6)",
    "log2(8) + lg 10 + log₂8 = log_0.5(x)": "log_2(8) + log_10(10) + log_2(8) = log_(0.5)(x)",
    "log100 = 2": "log_10(100) = 2",
    "log(e^x) = x": "ln(e^x) = x",
    r"\sin \pi/2 = \sin 2(x + y)": "sin(pi/2) = sin(2*(x + y))",
    r"\cos x (1 - \sin x) = \sin^{-1} x": "cos(x)*(1 - sin(x)) = arcsin(x)",
    "sum(k, k, 1,100) = sum(k^2, (k, 1, n))": "sum(k, k, 1, 100) = sum(k^2, k, 1, n)",
    "sum_{k=1}^{n} k + 1 = Σ_{i=0}^{n} i": "sum(k, k, 1, n) + 1 = sum(i, i, 0, n)",
    r"2\prod\limits^n_{k=1} \sum_{j=1}^k jk = 1": "2*product(sum(j*k, j, 1, k), k, 1, n) = 1",
    r"\frac{d^2}{dx^2} x^3 = diff(x^3, x, 2)": "diff(diff(x^3, x), x) = diff(diff(x^3, x), x)",
    "d/dx x^2 + d/dx(ax) = 2x + a": "diff(x^2, x) + diff(a*x, x) = 2*x + a",
    "x = 22/9 ~= 2.44": "x = 22/9; 22/9 ≈ 2.44",
    r"\$7.14 \approx 50/7": "50/7 ≈ 7.14",
    r"50/7 = 7.14 \quad \text{(to the nearest cent)}": "50/7 ≈ 7.14",
    "50/7 = 7.14 (2 d.p.)": "50/7 ≈ 7.14",
    "50/7 = 7.14, 3 s.f.": "50/7 ≈ 7.14",
    "29.6 = 30 to the nearest whole number": "29.6 ≈ 3.0e1",
    r"0.999\ldots = 1": "1 = 0.999...",
    "i^2 >= 0": "Re(i^2) >= 0",
    r"\sqrt{-16} = 4\mathrm{i}": "sqrt(16)*i = 4*i",
    "x^2 = -1 => x = i, x = -i": "x^2 = -1 => x = i or x = -i",
    r"\overline{z + w} = \overline{z} + \bar w": "conj(z + w) = conj(z) + conj(w)",
}
SECOND_READINGS = [
    ("log 100 = 2", Doubt.BASE, "ln(100) = 2"),
    ("sin 30 = 1/2", Doubt.DEGREES, "sin(30°) = 1/2"),
    ("180° - 55° = 125", Doubt.DEGREES, "180 - 55 = 125"),
    ("2/3 ≈ 0.66", Doubt.ROUNDING, "0.66 <= 2/3 and 2/3 < 0.66 + 1/100"),
    ("x ≈ -0.6", Doubt.ROUNDING, "-0.6 - 1/10 < x and x <= -0.6"),
    ("n ∈ ℕ", Doubt.NATURAL, "n ∈ ℤ; n >= 0"),
    ("ln (x+1)^2 = 1", Doubt.ARGUMENT, "ln((x + 1)^2) = 1"),
    (r"\cos\frac12 (a + b) = 1", Doubt.ARGUMENT, "cos(1/2*(a + b)) = 1"),
    ("sin x/x = 1", Doubt.ARGUMENT, "sin(x/x) = 1"),
    ("√ab = a + b", Doubt.ARGUMENT, "sqrt(a*b) = a + b"),
    ("|x|y|z| = 1", Doubt.BARS, "abs(x*abs(y)*z) = 1"),
    ("7 = 12 mod 5", Doubt.MODULUS, "7 = (12 mod 5)"),
    ("a + b mod m = 1", Doubt.REMAINDER, "a + (b mod m) = 1"),
    ("d/dx x^2 + x = 1", Doubt.SUMMANDS, "diff(x^2 + x, x) = 1"),
    ("d/dx(x^3) * x = 1", Doubt.FACTORS, "diff(x^3*x, x) = 1"),
    ("C(5,2) = 10", Doubt.COUNTING, "C(5, 2) = 10"),
]
REFUSED = {
    "x = 1 and y = 2 or x = 2": "bind tighter",
    "x > 1 or x < 0, y = 1": "bind tighter",
    "a ≡ b": "only with a modulus",
    "a ≡ b (mod 2) ≡ c (mod 3)": "more than one modulus",
    "x = 1, y = 2 (mod 5)": "every equation",
    "2^-1 ≡ 5 (mod 4)": "between integers",
    "a^-1 ≡ 5 (mod 7)": "between integers",
    "2^-n ≡ 5 (mod 7)": "between integers",
    "0.1 ≡ 5 (mod 7)": "between integers",
    "3½ ≡ 0 (mod 7)": "between integers",
    "1/5! ≡ 1 (mod 7)": "between integers",
    r"\sum_{k=1}^4 1/k \equiv 0 \pmod 5": "between integers",
    "3^-1 mod 7 = 5": "modular inverse",
    "a mod p - 1 = 0": "modulus may go on",
    r"2 \mid x \mid + 1 = 3": "divide or enclose",
    r"x \in (0, 1)": "only the sets",
    "n negative integer": "not read",
    "sin x = 0 => x = kπ, k ∈ ℤ": "for some k",
    "n is odd => n = 2k + 1": "for some k",
    "log2 + log3 = log6": "brackets",
    "log3(9) = 2": "base",
    r"\log_10 x = 1": "LaTeX sets",
    r"\sum_{k=1}^n k + k^2 = 1": "later summand",
    r"\sum_{k=1}^n a_k = 1": "sequences",
    r"\sum_{k=1}^\infty 2^{-k} = 1": "infinite",
    r"\sum k = 1": "bounds",
    "Σx = 1": "bounds",
    "dy/dx = 2": "derivatives",
    "d/dx (x y) = y": "may depend",
    "d/dx f(x) = 1": "unknown functions",
    "a = x^2 => d/dx (a) = 2x": "depends on x",
    "sin x ≈ x": "number as written",
    "0.49 ≈ 1/2": "either side",
    "50/7 = 7.1 (2 d.p.)": "does not show",
    r"50/7 = 8 \text{ (rounded up)}": "may change",
    r"50/7 = 7.14 \quad \text{(dividing and rounding)}": "may change",
    "2^i = 1": "complex",
    "i^n = 1": "complex",
    "(1 + i)^(4n) = (-4)^n": "complex",
    "sqrt(3 + 4i) = 2 + i": "complex",
    "(cos x + i sin x)^n = 1": "complex",
    "Re(ab) = Re(a)Re(b)": "are complex",
    r"\overline{AB} = 3": "conjugate",
    "root(8, 3) = 2": "more than one meaning",
    "error(a, b) = 1": "more than one meaning",
    "not " * 100 + "x = 1": "limit",
    "log_(" * 100 + "2 = 1": "limit",
}


@pytest.mark.parametrize("text", AS_WRITTEN)
def test_a_formula_prints_as_it_was_written(text):
    assert reading(text) == text


@pytest.mark.parametrize(("text", "meant"), READ.items())
def test_notation_is_read_as_its_author_means_it(text, meant):
    assert reading(text) == meant


@pytest.mark.parametrize(("text", "doubt", "second"), SECOND_READINGS)
def test_a_doubt_has_a_second_reading(text, doubt, second):
    assert doubt in chain(text).doubts
    assert reading(text) != reading(text, doubt) == second


@pytest.mark.parametrize(("text", "cause"), REFUSED.items(), ids=lambda text: text[:30])
def test_what_could_be_misread_is_refused(text, cause):
    with pytest.raises(ReadError, match=cause):
        chain(text)


@pytest.mark.parametrize(
    ("shown", "bound"),
    [
        ("2.44", "5/1000"),
        ("230", "5"),
        ("0", "5/10"),
        ("-6.02 × 10^5", "500"),
        ("1.50e-1", "5/10000"),
        ("33.3%", "5/10000"),
        ("36.87°", "(5/1000)°"),
        ("$1,200", "50"),
    ],
)
def test_an_approximation_allows_half_a_unit_of_the_last_place(shown, bound):
    (claim,) = chain(f"x ≈ {shown}").claims
    assert (claim.relation, claim.lhs[-1], PLAIN.term(claim.rhs)) == ("<=", "@2:error", bound)


@pytest.mark.parametrize(
    ("text", "implied"),
    [
        ("2^n ≡ a (mod 3)", "n ∈ ℤ; a ∈ ℤ; n >= 0"),
        ("gcd(a, floor(x)) = n!", "a ∈ ℤ; n ∈ ℤ"),
        ("x mod 1 = y mod 2π", ""),
        ("binom(x, 2) = binom(n, k)", "n ∈ ℤ; k ∈ ℤ"),
        ("(-1)^n = 2^x", "n ∈ ℤ"),
        ("sum(sum(x, j, 1, k), k, 1, n) = 1", "n ∈ ℤ; 1 <= n"),
    ],
)
def test_what_notation_takes_for_granted_is_no_hypothesis(text, implied):
    assert (listed(chain(text).implied), chain(text).hyps) == (implied, ())
    assert listed(read_claims({"text": text})[1]) == implied


@pytest.mark.parametrize(
    "row",
    [
        {"text": "n^2 >= n", "integers": ["n"]},
        {"text": "n^2 >= n", "hyps": [r"n \in \mathbb{Z}"]},
        {"text": "n^2 >= n", "given": "n is an integer"},
        {"text": "given: n integer\nn^2 >= n"},
        {"steps": [sympy.Symbol("n", integer=True) ** 2 >= 1]},
    ],
    ids=str,
)
def test_an_unknown_can_be_declared_an_integer(row):
    assert listed(chain(row).hyps) == "n ∈ ℤ"


@pytest.mark.parametrize(
    ("row", "token", "is_constant"),
    [
        ("e^x = 1", "@0:e", True),
        ("ln x = 1 => x = e", "@0:e", True),
        ("e < 3", "@0:e", True),
        ("e ≈ 2.718", "@0:e", True),
        ("(d + e)^2 = d^2 + e^2", "@0:e", False),
        ("e = 2 => e^x = 2^x", "@0:e", False),
        ("e^x > 1 for 0 < e < 1", "@0:e", False),
        ({"text": "e^x = 1", "variables": ["e"]}, "@0:e", False),
        ("(1 + i)^2 = 2i", "@0:i", True),
        ("e^(iπ) = -1", "@0:i", True),
        ("i = sqrt(-1)", "@0:i", True),
        ("|3 + 4i| ≈ 5", "@0:i", True),
        ("i = 3 => i^2 = 9", "@0:i", False),
        ("i^2 > 0 for 0 < i", "@0:i", False),
        ("a_i = 2i", "@0:i", False),
        ("2i + 3 = 7 => 2i = 4", "@0:i", False),
        ("2 + 3i > 1 + 3i", "@0:i", False),
        ("i^2 ≡ 1 (mod 4)", "@0:i", False),
        ("A = P(1 + i)^n", "@0:i", False),
        ("z = 1 + i", "$Re(z)", True),
        ("x^2 = -1 => x = ±i", "$Re(x)", True),
        ("z = x + iy", "$Re(x)", False),
        ("z^2 = 4", "$Re(z)", False),
    ],
    ids=str,
)
def test_the_row_shows_what_a_letter_is(row, token, is_constant):
    assert (token in tokens(row)) == is_constant


def test_a_constant_is_a_variable_at_second_sight():
    assert "$e" in tokens("e^x = 1", Doubt.EULER)
    assert {"$i", "$z"} <= tokens("z = 1 + i", Doubt.IMAGINARY)


def test_parts_and_moduli_of_complex_numbers_are_real():
    (claim,) = chain("z*i = |z| + Re(z)").claims
    assert (is_complex(claim.lhs), is_complex(claim.rhs)) == (True, False)


def test_a_complex_name_can_open_a_chain():
    assert chain("z = (1 + i)^2 = 2i").namings()


def test_no_other_function_is_taken_for_a_known_one():
    assert all(is_opaque(token) for token in tokens("min(x) = sin(x, y)") if token[0] == "@")
    assert reading({"text": "sin(x + 1) = pi", "variables": ["sin", "pi"]}) == "sin*(x + 1) = pi"
    with pytest.raises(ReadError, match="known function"):
        chain({"lhs": sympy.Function("abs")(1), "rhs": 1})


def test_a_size_beyond_the_limit_has_its_own_error():
    with pytest.raises(TooLargeError):
        chain("(x^9999)^9999 = 0")
    with pytest.raises(TooLargeError):
        chain({"lhs": (sympy.Symbol("x") + 10**9) ** 10**6, "rhs": 1})


def test_sympy_objects_give_the_same_tokens_as_text():
    x, k, n = sympy.symbols("x k n")
    for value, text in [
        (sympy.log(x) + sympy.asin(x), "arcsin(x) + ln(x)"),
        (x ** sympy.Rational(-3, 4), "x^(-3/4)"),
        (sympy.Max(k, n, x), "max(k, n, x)"),
        (sympy.Mod(n, 3), "n mod 3"),
        (sympy.binomial(n, k), "binom(n, k)"),
        (sympy.ceiling(sympy.Abs(x)), "ceil(abs(x))"),
        (sympy.Sum(k**2, (k, 1, n)), "sum(k^2, k, 1, n)"),
        (sympy.Derivative(x**3, x, 2), "diff(x^3, x, 2)"),
        (sympy.I * x, "i*x"),
    ]:
        found, wanted = chain({"lhs": value, "rhs": 0}).claims, chain(f"{text} = 0").claims
        assert sorted(found[0].lhs) == sorted(wanted[0].lhs)
    assert reading({"steps": [(x < 0) | (x > 1)]}) in ("x < 0 or x > 1", "x > 1 or x < 0")
