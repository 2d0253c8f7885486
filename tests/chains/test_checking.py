import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
import sympy

import resimind_lean

x, y, z = sympy.symbols("x y z")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("(x+y)^2 = x^2 + 2xy + y^2", "proved"),
        ("0.1 + 0.2 = 0.3", "proved"),
        ("(x/2 - y/3)^3 = x^3/8 - x^2*y/4 + x*y^2/6 - y^3/27", "proved"),
        ("x/(1 + 1) + x/2^1 = x", "proved"),
        ("(x - 1)^301 = -(1 - x)^301", "proved"),
        ("x^100000*x = x^100001", "proved"),
        ("0 = 0", "proved"),
        ("1/3 = 0.3333333333333333", "refuted"),
        ("7/2 = 3", "refuted"),
        ("2 - 5 = 0", "refuted"),
        (f"{2**61 - 1} = 0", "refuted"),
        ("x*(x-1)*(x+1)*(x-2)*(x+2)*(x-3)*(x+3) = 0", "refuted"),
        ("1/x = x", "refuted"),
        ("x/x = 1", "conditional"),
        ("1/(1 + 1/x) = x/(x + 1)", "conditional"),
        ("1/0 = 0", "undefined"),
        ("x/(y - y) = 0", "undefined"),
        ("sin(1/(x - x)) = sin(1/(x - x))", "undefined"),
        ("0*(1/0) = 0", "undefined"),
        ("sin(x) + sin(x) = 2 sin(x)", "proved"),
        ("f(g(x + 1), 2) = f(g(1 + x), 1 + 1)", "proved"),
        ("1/(sin(x + y) - sin(y + x)) = 0", "undefined"),
        ("sin(x)^2 + cos(x)^2 = 1", "proved"),
        ("f(x + y) = f(x) + f(y)", "unknown"),
        ("pi = 3", "refuted"),
        ("1/2x = x/2", "invalid"),
        ("6/2(1 + 2) = 9", "invalid"),
        ("ab = ba", "invalid"),
        ("a(1) + a(2) = a(3)", "invalid"),
        ("1/2x = 7x", "refuted"),
        ("a[1] + a[2] = a[3]", "refuted"),
    ],
)
def test_verdict(lean, text, status):
    assert lean.check(text).status == status


def test_a_wrong_link_is_explained_and_repaired(lean):
    result = lean.check("(x+y)^2 = (x+y)(x+y) = x^2 + y^2 = y^2 + x^2")
    assert not result
    assert [link.status for link in result.links] == ["proved", "refuted", "proved"]
    assert (result.first_error, result.counterexample) == (2, {"x": "1", "y": "1"})
    assert result.links[1].values == ("4", "2")
    assert result.residual.reason == "the right side lacks 2*x*y"
    assert result.repair == "x^2 + y^2 + 2*x*y"


@pytest.mark.parametrize(
    ("text", "repair"),
    [
        ("(x - y)^2 = x^2 + 2xy + y^2", "x^2 - 2*x*y + y^2"),
        ("x^2 - 4 = (x - 2)(x + 3)", "(x + 2)*(x - 2)"),
        ("1/2 + 1/3 = 2/5", "5/6"),
        ("1/x + 1 = 2/x", "(x + 1)/x"),
    ],
)
def test_a_repair_keeps_the_shape_of_the_right_side(lean, text, repair):
    assert sorted(lean.check(text).repair) == sorted(repair)


def test_conditions_are_the_divisors_that_the_hypotheses_leave_open(lean):
    text = "(x^2 - 1)/(x - 1) + y/y^2 = x + 1 + 1/y + 0/(1 - x)"
    assert lean.check(text).conditions == ("x - 1", "y")
    assert lean.check(text, hyps=["x != 1"]).conditions == ("y",)
    assert lean.check(text, hyps=["x != 1", "x*y != 0"]).status == "proved"


def test_ambiguous_text_shows_both_readings(lean):
    error = lean.check("1/2x = x/2").error
    assert "`1/2*x = x/2` it holds" in error
    assert "`1/(2*x) = x/2` it is refuted" in error


@pytest.mark.parametrize("mark", [{"verified": True}, {"trusted": 1}, {"status": "Verified"}])
def test_a_row_cannot_vouch_for_itself(lean, mark):
    assert lean.check({"text": "x = x", **mark}).status == "invalid"


def test_a_sum_of_twenty_thousand_terms(lean):
    terms = " + ".join(f"{k}*x" for k in range(20_000))
    assert lean.check(f"{terms} = {sum(range(20_000))}*x").status == "proved"
    assert lean.check(f"{terms} = x").status == "refuted"


def test_nesting_up_to_the_limit(lean):
    horner = "(" * 1_999 + "x" + " + 1)" * 1_999
    assert lean.check(f"{horner} = x + 1999").status == "proved"


def test_many_variables(lean):
    names = [f"a{i}" for i in range(30)]
    square = " + ".join(f"{a}*{b}" for a in names for b in names)
    assert lean.check(f"({' + '.join(names)})^2 = {square}").status == "proved"


def test_sympy_expressions(lean):
    assert lean.check((x + y) ** 2 / 3, sympy.expand((x + y) ** 2 / 3)).status == "proved"
    assert lean.check(sympy.Eq((x - 1) ** 2, x**2 - 1)).status == "refuted"
    assert lean.check(sympy.sin(x) * (1 + x), "sin(x) + x*sin(x)").status == "proved"
    p = sympy.Symbol("p", positive=True)
    assert lean.check((p**2 + p) / p, p + 1).status == "proved"
    assert lean.check(sympy.I * x, x).status == "refuted"
    assert lean.check((sympy.I + x) * (x - sympy.I), x**2 + 1).status == "proved"


def test_the_one_call_functions(lean):
    assert resimind_lean.check("x + x", "2x")
    statuses = [r.status for r in resimind_lean.check_many(["1 = 1", ("1", "2"), {"text": "("}])]
    assert statuses == ["proved", "refuted", "invalid"]


def test_many_threads_share_a_session(lean):
    texts = [f"(x + {n})^2 = x^2 + {2 * n}x + {n * n + n % 2}" for n in range(200)]
    with ThreadPoolExecutor(8) as threads:
        results = list(threads.map(lean.check, texts))
    assert [result.status for result in results] == ["proved", "refuted"] * 100


def test_a_batch_is_consumed_only_a_little_ahead(lean):
    def endless():
        for n in range(2_000):
            yield f"{n} = {n}"
        raise AssertionError("the whole input was read")

    assert next(lean.check_many(endless())).status == "proved"


def _expression(chance, depth):
    """Text, and the same as SymPy builds it."""
    if depth == 0 or chance.random() < 0.15:
        leaf = chance.choice([x, y, z, sympy.Integer(chance.randint(1, 12))])
        return str(leaf), leaf
    (a, u), (b, v) = _expression(chance, depth - 1), _expression(chance, depth - 1)
    k = chance.randint(0, 3)
    choices = [(f"({a} + {b})", u + v), (f"({a} - {b})", u - v), (f"({a})({b})", u * v)] * 2
    choices += [(f"(-{a})", -u), (f"(({a})**{k})", u**k), (f"({a}/{k + 2})", u / (k + 2))]
    if sympy.cancel(v) != 0:
        choices.append((f"({a}/({b}))", u / v))
    return chance.choice(choices)


def test_verdicts_agree_with_sympy_on_true_and_mutated_identities(lean):
    chance = random.Random(20)
    cases = []
    for index in range(120):
        text, value = _expression(chance, 3)
        other = sympy.cancel(value) + (_expression(chance, 1)[1] if index % 2 else 0)
        cases.append((text, value, other))
    results = lean.check_many((text, str(other)) for text, _, other in cases)
    for (text, value, other), result in zip(cases, results, strict=True):
        if sympy.cancel(value - other) == 0:
            assert result.passed, (text, other)
            continue
        assert result.status == "refuted", (text, other)
        point = {name: Fraction(number) for name, number in result.counterexample.items()}
        assert (value - other).subs(point) != 0
        assert sympy.cancel(value - sympy.sympify(result.repair)) == 0


def test_a_divisor_to_the_power_zero_is_one(lean):
    results = lean.check_many(
        ["2/0^0 = 2", "y/x^0 = y", "1/(x - x)^0 = 3", "1/(1/x)^0 = 1", "1/(1/0)^0 = 1"]
    )
    assert [each.status for each in results] == [
        "proved",
        "proved",
        "refuted",
        "conditional",
        "undefined",
    ]
