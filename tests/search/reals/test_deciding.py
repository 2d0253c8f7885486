"""Formulas beyond polynomials get the status that the mathematics gives them."""

import json
from pathlib import Path

import pytest


def lines(name):
    text = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return [line for line in text.splitlines() if line and not line.startswith("#")]


@pytest.mark.parametrize(("status", "row"), [line.split(maxsplit=1) for line in lines("cases.txt")])
def test_verdict(lean, status, row):
    text, *hyps = row.split(" ; ")
    result = lean.check(text, hyps=hyps)
    assert result.status == status, result


@pytest.mark.parametrize(
    "row", [*map(json.loads, lines("school.jsonl"))], ids=lambda row: row["id"]
)
def test_school_mathematics(lean, row):
    result = lean.check(row["text"], hyps=row.get("hyps", ()))
    assert result.status in row["expect"], result


@pytest.mark.parametrize(
    ("text", "conditions", "domain"),
    [
        ("sqrt(a)*sqrt(b) = sqrt(a*b)", (), ("a >= 0", "b >= 0")),
        ("x^a*x^b = x^(a + b)", (), ("x > 0",)),
        ("log_a(b)*log_b(a) = 1", (), ("b > 0", "a > 0", "a != 1", "b != 1")),
        ("tan(2x) = 2tan(x)/(1 - tan(x)^2)", (), ("cos(2*x) != 0", "cos(x) != 0")),
        ("sin(arcsin(x)) = x", (), ("x^2 <= 1",)),
        ("binom(n, k) = binom(n, n - k)", (), ("k >= 0", "k <= n")),
        ("sum(r^k, k, 0, n) = (r^(n + 1) - 1)/(r - 1)", ("r - 1",), ()),
        ("d/dx(1/x) = -1/x^2", ("x",), ()),
    ],
)
def test_what_a_conditional_verdict_rests_on(lean, text, conditions, domain):
    result = lean.check(text)
    assert (result.status, result.conditions, result.domain) == ("conditional", conditions, domain)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("ln(0) = 1", "ln(0) has no real value: it needs 0 > 0"),
        ("tan(pi/2) = 3", "tan(pi/2) has no real value: it needs cos(pi/2) != 0"),
        ("sqrt(-1 - x^2) = x", "sqrt(-1 - x^2) has no real value: it needs -1 - x^2 >= 0"),
        ("arcsin(2) = 1", "arcsin(2) has no real value: it needs 2^2 <= 1"),
        ("(-1)! = 1", "(-1)! has no real value: it needs -1 >= 0"),
        ("sum(1/k, k, 0, 3) = 2", "the divisor k is zero in some term"),
    ],
)
def test_what_has_no_value_is_named(lean, text, reason):
    result = lean.check(text)
    assert (result.status, result.residual.reason) == ("undefined", reason)


@pytest.mark.parametrize(
    "hyp", ["sin(1/0) = 1", "exp(1/(x - x)) = 1", "ln(1/0) = 1", "sqrt(1/0) = 1"]
)
def test_a_hypothesis_may_divide_by_zero_inside_a_call(lean, hyp):
    assert lean.check("x = 1", hyps=[hyp]).status in ("undefined", "vacuous")


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("diff(diff(x^3, x), x) = 8x", "refuted"),
        ("sum(2^k, k, 1, n) <= 2^(n + 1) - 2", "proved"),
        ("cbrt(sqrt(2) - 2) = 1", "refuted"),
    ],
)
def test_small_claims_meet_no_limit(lean, text, status):
    result = lean.check(text)
    assert result.status == status, result


@pytest.mark.parametrize(
    ("text", "needed"),
    [("7 mod -3 = -2", "-3 > 0"), ("gcd(1.5, 3) = 1.5", "1.5 ∈ ℤ"), ("0 | 0", "0 != 0")],
)
def test_a_requirement_that_is_not_met_is_named(lean, text, needed):
    result = lean.check(text)
    assert result.status == "unknown"
    assert f"only if {needed}," in result.residual.reason


def test_more_cases_than_python_could_recurse_over(lean):
    cases = " or ".join(f"x = {n}" for n in range(-2, 1200))
    assert lean.check(cases, hyps=["x^2 = 4"]).status == "proved"


def test_a_repeated_call_is_worked_out_once(lean):
    assert lean.check(" + ".join(["5000!"] * 2000) + " = 2000*5000!").status == "proved"
    assert lean.check(" + ".join(["5000!"] * 2000) + " = 0").status == "refuted"
