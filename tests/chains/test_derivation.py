import random
from fractions import Fraction
from itertools import product

import pytest
import sympy
from real_oracle import evaluate


@pytest.mark.parametrize(
    ("hyps", "text", "status"),
    [
        ("x + y = 3, xy = 1", "x^3 + y^3 = 18", "proved"),
        ("x^2 = 0", "x = 0", "proved"),
        ("x^2 + y^2 = 0", "x = y", "proved"),
        ("x^3 = 8", "x = 2", "proved"),
        ("x > 0, x^2 = 9", "x = 3", "proved"),
        ("ab = ac, a != 0, b*c = c*b", "b = c", "proved"),
        ("ab = ac, b*c = c*b, a = a", "b = c", "refuted"),
        ("x^2 + y^2 = 25, x > 3, y > 0", "x = 5", "refuted"),
        ("x^2 = 2", "x = 0", "refuted"),
        ("x^2 = 2", "x > 0", "refuted"),
        ("x + y = 1, x + y = 2", "x = x", "vacuous"),
        ("x^2 < 0", "x = 7", "vacuous"),
        ("a = b", "(a^2 - b^2)/(a - b) = a + b", "undefined"),
        ("x*y = 0", "1/x + 1/y = 1/y + 1/x", "undefined"),
        ("", "(x^4 - 1)/(x^2 + 1) = x^2 - 1", "proved"),
        ("x >= 2", "x/x = 1", "proved"),
        ("x <= 2", "x/x = 1", "conditional"),
        ("a != 0, a != b", "(a^3 - b^3)/(a^3 - b^3) = 1", "proved"),
        ("", "0 <= x^2", "proved"),
        ("", "0 < x^2", "refuted"),
        ("", "x^2 + 2x + 2 = (x + 1)^2 + 1 >= 1 > 0", "proved"),
        ("", "x^4*y^2 + x^2*y^4 + z^6 >= 3x^2*y^2*z^2", "proved"),
        ("a, b, c > 0", "a/(b + c) + b/(c + a) + c/(a + b) >= 3/2", "proved"),
        (
            "a, b, c >= 0",
            "a^2(a - b)(a - c) + b^2(b - a)(b - c) + c^2(c - a)(c - b) >= 0",
            "proved",
        ),
        ("a, b > 0, a + b = 1", "(1 + 1/a)(1 + 1/b) >= 9", "proved"),
        ("a, b > 0, a + b = 1", "(1 + 1/a)(1 + 1/b) >= 9.0001", "refuted"),
        ("", "(x - 17.3)^2 + (y + 2.71)^2 >= 0.001", "refuted"),
        ("", "1/x < 1/x + 1", "conditional"),
        ("", "sin(x)^2 >= 0", "proved"),
        ("", "sin(x) <= 1", "proved"),
    ],
)
def test_verdict(lean, hyps, text, status):
    assert lean.check(text, hyps=[hyps] if hyps else []).status == status


@pytest.mark.parametrize(
    ("text", "statuses"),
    [
        ("2a = 2 + 8 => 2a = 10 ⇒ a = 5", "pp"),
        ("3x + 4 = 19\n3x = 23\nx = 23/3", "rp"),
        ("x^2 = 4 => x = 2", "r"),
        ("x^2 = 4 => x = 2 or x = -2", "p"),
        ("x^2 = 4 <=> x = ±2", "pp"),
        ("x = 2 ⇔ x^2 = 4", "pr"),
        ("-2x < 4 => x < -2", "r"),
        ("x + y = 3 and x - y = 1 => x = 2, y = 1", "pp"),
        ("given: x > 0\nx^2 = 4 => x = 2", "p"),
        ("c = 2·6 − 1 = 12", "pr"),
        ("c = c + 0 = 11", "pr"),
        ("(a + b)^2 = a^2 + b^2\n(a - b)^2 = a^2 - 2ab + b^2", "rp"),
    ],
)
def test_solving_steps(lean, text, statuses):
    assert "".join(link.status[0] for link in lean.check(text).links) == statuses


def test_a_wrong_step_comes_with_its_counterexample_and_repair(lean):
    assert lean.check("x^2 = 4 => x = 2").counterexample == {"x": "-2"}
    slip = lean.check({"steps": ["3x + 4 = 19", "3x = 23"]})
    assert (slip.first_error, slip.repair, slip.residual.reason) == (
        1,
        "15",
        "the right side has 8 too much",
    )
    assert lean.check("x = 2 <=> x^2 = 4").first_error == 1


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("2/3 = 0.667", "rounded: it is right to 3 places"),
        ("-0.66 = -2/3", "cut off"),
        ("2/3 = 0.68", "too much"),
    ],
)
def test_a_rounded_decimal_is_refuted_and_named(lean, text, said):
    result = lean.check(text)
    assert result.status == "refuted"
    assert said in result.residual.reason


def test_no_sampled_point_contradicts_a_verdict(lean):
    chance, names = random.Random(5), sympy.symbols("x y")
    grid = [
        dict(zip("xy", point, strict=True))
        for point in product([Fraction(n, 2) for n in range(-6, 7)], repeat=2)
    ]

    def side():
        parts = chance.sample(
            ["x", "y", "x*y", "x**2", "y**2", "1", "(x - y)**2", "1/x", "1/(y + 1)"], 2
        )
        return " + ".join(f"{chance.choice([-2, -1, 1, 1, 2])}*{part}" for part in parts)

    def claim():
        return f"{side()} {chance.choice(['==', '!=', '<', '<=', '>=', '>='])} {chance.choice(['0', '1', side()])}"

    def holds(text, point):
        """Python's own arithmetic on fractions is the oracle. None where a divisor is zero."""
        try:
            return eval(text, {}, dict.fromkeys(map(str, names), Fraction(1)) | point)
        except ZeroDivisionError:
            return None

    rows = [
        {"text": claim(), "hyps": [claim() for _ in range(chance.randint(0, 3))]}
        for _ in range(150)
    ]
    results = list(lean.check_many(rows))
    for row, result in zip(rows, results, strict=True):
        allowed = [point for point in grid if all(holds(hyp, point) for hyp in row["hyps"])]
        outcomes = {holds(row["text"], point) for point in allowed}
        possible = {
            "proved": {True},
            "conditional": {True, None},
            "undefined": {None},
            "vacuous": set(),
        }
        assert outcomes <= possible.get(result.status, outcomes), row
        if result.status == "refuted":
            point = {name: evaluate(value, {}) for name, value in result.counterexample.items()}
            assert all(evaluate(hyp, point) for hyp in row["hyps"]), row
            assert not evaluate(row["text"], point), row
    assert {"proved", "conditional", "refuted", "vacuous"} <= {result.status for result in results}
    assert sum(result.status in ("unknown", "invalid") for result in results) < 15
