"""Where conventions differ, a false claim is not proved and right work is not refuted.

Hypotheses follow a row's text after ` ; `.
"""

import pytest
import sympy

from resimind_lean.frontends import mathml
from resimind_lean.reading.draft import read_claims

PROVED = r"""
\pi = 3.14...
\pi = 3.142...
-2/3 = -0.666...
-2/3 = -0.667...
0.999... = 1
1/2 = 0.5000...
2/3 = 0.666... = 0.67 (2 d.p.)
\sum_{k=1}^{n} 1 > 0
\sum_{k=1}^{n} 1 > 0 ; n \le 10
\sum_{k=1}^{n} k = n(n+1)/2 ; n \ge 0
\sum_{k=1}^{n} k = n(n+1)/2 ; n \in \mathbb{N}
\sum_{k=1}^{n+1} k = \sum_{k=1}^{n} k + n + 1 ; n \ge 0
3 | 4^n - 1 ; n >= 1
\omega^2 + \omega + 1 = 0 => \omega^3 = 1
z^2 + 1 = 0 => z^4 = 1
x^2 + 1 = 0 => x^4 = 1 ; x ∈ ℂ
z^2 = 4 => z = ±2
z^3 = 8 => z = 2
|z|^2 = z^2 ; z ∈ ℝ
|z| < 2 <=> -2 < z < 2
|zw| = |z||w|
v = r\omega => 2v = 2r\omega
|x| = 2x - 3 => x = 3 or x = 1
sqrt(x+2) = x => x = 2 or x = -1
60° < π/2
sin 30° < 1
sin 1 < 1
cos x > 0 ; 0 < x < 90°
log 5 < 2
e^x > 0
e < π
|3 + 4i| > 4
e ≈ 2.718
231 ≈ 230
9.6 ≈ 10
47 = 50 (to the nearest ten)
sech^2 x + tanh^2 x = 1
\frac{d}{dx} \tanh x = \operatorname{sech}^2 x
Sin^2 x + Cos^2 x = 1
arctg 1 = π/4
\sec^{-1}(2) = \pi/3
arccot(1) = π/4
GCF(12, 18) = 6
tg + t = t(g + 1)
\frac{6 \pm 2\sqrt3}{-2} = -3 \pm \sqrt3
(-4)^{1/2} = 2i
(-4)^(3/2) = -8i
(-4)^(-1/2) = -i/2
\sqrt{-x} = i\sqrt{x} ; x > 0
\sqrt{-4x} = 2i\sqrt{x} ; x > 0
pi*7^2 = 154 ; pi = 22/7
2π sin(π/2) = 6.28 for π = 3.14
\sin 30^o = \frac12
2^o = 8 ; o = 3
sin(PI/2) = 1
{11 \choose 6} = 462\text{.}
60^\circ \cdot \frac{\pi}{180} = \frac{\pi}{3}
360/5 = 72°
\cos x = \pm\sqrt{1-\sin^2 x}
a + bi = 3 + 4i => a = 3
|x+iy|^2 = x^2+y^2
2^x 3^x = 6^x
2^3 3^2 = 72
sin2x = 2sinxcosx
sinA cosB + cosA sinB = sin(A+B)
x^2 = 4 => x \in \{-2, 2\}
4x^2 = 1 => x \in \left\{ -\frac{1}{2}, \frac12 \right\}
x ∈ {1, 2} => x^2 - 3x + 2 = 0
n^2 \equiv 0 \text{ or } 1 \pmod 4
n^2 ≡ 0, 1 or 4 (mod 8)
5C2 = 10
5P2 = 20
³√8 = 2
1 + ⁵√32 = 3
2³√4 = 16
1 + 2 + ... + 100 = 5050
1 + 3 + 5 + \cdots + 97 + 99 = 2500
10 + 8 + ... + 2 = 30
1 + 2 + \dots + n = \frac{n(n+1)}{2}
"""
CONDITIONAL = r"""
\operatorname{csch}^2 x = \coth^2 x - 1
cosec²θ - cot²θ = 1
tg^2 x + 1 = 1/cos^2 x
"""
REFUTED = r"""
\pi = 3.15...
1/3 = 0.334...
-1/3 = -0.334...
4/5 = 0.7...
0.333 = 0.333...
\sum_{k=1}^{n} 1 > 0 ; n \ge 0
\sum_{k=2}^{n} 1 \ge 1 ; n \ge 1
|z|^2 = z^2 ; z \in \mathbb{C}
|z| = z
|x| = 2x - 3 <=> x = 3 or x = 1
sqrt(x+2) = x <=> x = 2 or x = -1
3.1 = 3.14 (2 d.p.)
\frac{6 \pm 2\sqrt3}{-2} = 3 \pm \sqrt3
\frac{6 \pm 2\sqrt3}{2} = 3 \mp \sqrt3
sqrt(4) = ±2
pi*7^2 = 150 ; pi = 22/7
sin(nπ) = 1
\sum_{k=1}^n 2k-1 = n^3
360/5 = 70°
x^2 = 4 => x \in \{2, 3\}
n^2 ≡ 0 or 2 (mod 4)
1 + 2 + ... + 100 = 5000
"""
UNDEFINED = """
sqrt(-1) = 2
"""
AMBIGUOUS = r"""
1/8 = 0.125...
\sum_{k=1}^{n} 1 > 0 ; n \in \mathbb{N}
|z|^2 = z^2
|z| = 1 => z = ±1
\omega^3 = 1 => \omega = 1
100° < 90
x < 90 ; x = 120°
\cos 60 < 0
log 8 < 1
lg 8 != 3
i^2 < 0
C(5, 2) > 3
5 ≈ 10
\arctan 1 \approx 40^\circ
1000 \cdot 1.05^8 \approx 1,000
3.14 ≈ 3.14159
\sqrt{-4}\sqrt{-9} = -6
x^2 + x + 1 = 0 => x = \frac{-1 \pm \sqrt{-3}}{2}
2x + 40 = 180° => x = 70°
30° = 30
\sin(n\pi) = 0
\sin(x + 2\pi k) = \sin x
\sum_{k=1}^n 2k-1 = n^2
e^ix = cos x + i sin x
e^iπ = -1
E^(I*pi) = -1
sinx^2 + cosx^2 = 1
C_5^2 = 10
lg(8) = 3
-7 mod 3 = -1
3C2 + 4C2 = 7C2
1 + 2 + ... + 64 = 127
1 + 4 + ... + 100 = 385
1 + 3 + ... + 55 = 220
"""
REFUSED = {
    r"\operatorname{sn}^2 x = 1": "not a known function",
    "erf^2 x <= 1": "not a known function",
    "ch^2 x - sh^2 x = 1": "not a known function",
    r"\sin^{-2} x = \csc^2 x": "only a positive whole power",
    "log(2, 8) = 3": "write log_b(x)",
    r"x^2 \le 4 => x \in [-2, 2]": "only the sets",
    "x = 1 => x ∈ {1,200}": "a space after each comma",
    "1 + 2 + 4 + ... + 64 = 127": "arithmetic progression",
    "1 + 3 + ... + 100 = 2500": "arithmetic progression",
}
STATUSES = {
    "proved": PROVED,
    "conditional": CONDITIONAL,
    "refuted": REFUTED,
    "undefined": UNDEFINED,
}


def check(lean, row):
    text, *hyps = row.split(" ; ")
    return lean.check({"text": text, "hyps": hyps})


@pytest.mark.parametrize(
    ("status", "row"),
    [(status, row) for status, rows in STATUSES.items() for row in rows.strip().splitlines()],
)
def test_a_row_gets_the_verdict_of_what_its_author_means(lean, status, row):
    result = check(lean, row)
    assert result.status == status, result.error


@pytest.mark.parametrize("row", AMBIGUOUS.strip().splitlines())
def test_two_ordinary_readings_that_disagree_give_no_verdict(lean, row):
    result = check(lean, row)
    assert result.status == "invalid"
    assert "ambiguous" in result.error


@pytest.mark.parametrize(("row", "advice"), REFUSED.items())
def test_a_refusal_names_its_cause(lean, row, advice):
    assert advice in check(lean, row).error


@pytest.mark.parametrize(
    ("row", "condition"),
    [
        (r"\sqrt{x} < 2 <=> x < 4", "x >= 0"),
        (r"\ln(x^2) = \ln 4 => 2\ln x = \ln 4 => x = 2", "x > 0"),
    ],
)
def test_a_step_that_leaves_a_domain_shows_its_condition(lean, row, condition):
    result = check(lean, row)
    assert (result.status, result.provisos) == ("conditional", [condition])


def test_a_given_range_leaves_an_exponent_free(lean):
    assert "n >= 0" not in check(lean, "2^n ≡ 2^n (mod 3) ; n >= -2").hyps


X, C, R = sympy.Symbol("x"), sympy.Symbol("c", complex=True), sympy.Symbol("r", positive=True)
THIRD = sympy.Rational(1, 3)


@pytest.mark.parametrize(
    ("lhs", "rhs", "status"),
    [
        (sympy.Abs(C) ** 2, C**2, "refuted"),
        (sympy.Abs(C) ** 2, C * sympy.conjugate(C), "proved"),
        (sympy.conjugate(X), X, "refuted"),
        (sympy.Mod(X, 2), sympy.Mod(sympy.floor(X), 2), "refuted"),
        ((X**3) ** THIRD, X, "conditional"),
        ((R**3 + 3 * R**2 + 3 * R + 1) ** THIRD, R + 1, "proved"),
    ],
    ids=str,
)
def test_sympy_objects_mean_what_they_do_in_sympy(lean, lhs, rhs, status):
    assert lean.check({"lhs": lhs, "rhs": rhs}).status == status


def test_bars_and_tall_brackets_need_no_mathematical_font():
    (claim,), _ = read_claims({"text": "conj(z) = binom(5, 2)"})
    assert mathml.claim(claim).count("scaleY") == 2
    assert "border-top" in mathml.claim(claim)
