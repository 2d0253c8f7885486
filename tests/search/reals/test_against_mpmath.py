"""Verdicts on random true formulas, and on mutations of them, agree with an independent oracle.

`RESIMIND_TEST_SEED` and `RESIMIND_TEST_CASES` (for each kind) choose the sample. With `-s` the counts
and the undecided cases are printed.
"""

import itertools
import os
import random
import re
from collections import Counter
from fractions import Fraction

import pytest
from real_formulas import KINDS, Case, mutated
from real_oracle import NoValueError, OutOfScopeError, evaluate, is_whole, unknowns

from resimind_lean import Session
from resimind_lean.chains.results import ChainResult

SEED = os.environ.get("RESIMIND_TEST_SEED", "16")
CASES = int(os.environ.get("RESIMIND_TEST_CASES", "20"))
LEAST_DECIDED = 0.85
REALS = "0 1 -1 2 -2 3 -3 5 -7 12 1/2 -1/2 1/3 7/5 -9/4 31/7 sqrt(2) -sqrt(3) pi pi/2 pi/4".split()
INTEGERS = [str(n) for n in range(-6, 15)]
HONEST_REASONS = re.compile(r"neither a proof nor|limit|timed out|could not be shown")


@pytest.fixture(scope="module")
def hurried(lean):
    with Session(jobs=1, timeout=2, download=False, library=False) as session:
        yield session


def sample_points(case):
    names = unknowns(case.text, *case.hyps)
    choices = [INTEGERS if name in case.integers else [*REALS, *case.values] for name in names]
    rows = list(itertools.product(*([evaluate(text, {}) for text in each] for each in choices)))
    rows = random.Random(case.text).sample(rows, min(len(rows), 80))
    return [dict(zip(names, row, strict=True)) for row in rows]


def truth(text, point):
    try:
        return evaluate(text, point)
    except NoValueError:
        return "no value"
    except OutOfScopeError:
        return "out of scope"


def truths(case, points, provisos=()):
    """What the formula comes to at those points where all that is assumed holds."""
    assumed = [*case.hyps, *provisos]
    allowed = (point for point in points if all(truth(each, point) is True for each in assumed))
    return {truth(case.text, point) for point in allowed} - {"out of scope"}


def agrees(case, result):
    match result.status:
        case "proved":
            return truths(case, sample_points(case)) <= {True}
        case "conditional":
            return truths(case, sample_points(case), result.provisos) <= {True}
        case "undefined":
            return truths(case, sample_points(case)) <= {"no value"}
        case "vacuous":
            return not truths(case, sample_points(case))
        case "refuted":
            point = {name: evaluate(text, {}) for name, text in result.counterexample.items()}
            has_sorts = all(is_whole(point.get(name, Fraction())) for name in case.integers)
            return has_sorts and truths(case, [point]) == {False}
        case "unknown":
            return bool(HONEST_REASONS.search(result.residual.reason))
    return "internal" not in result.error.lower()


@pytest.mark.parametrize("kind", KINDS)
def test_verdicts_agree_with_the_oracle(hurried, kind):
    chance = random.Random(f"{SEED} {kind.__name__}")
    statuses, wrong = Counter(), []
    for number in range(CASES):
        case = kind(chance)
        if number % 2:
            case = mutated(case, chance)
        else:
            assert False not in truths(case, sample_points(case)), f"{case} was meant to be true"
        integers = [name for name in unknowns(case.text) if name in case.integers]
        result = hurried.check({"text": case.text, "hyps": case.hyps, "integers": integers})
        statuses[result.status] += 1
        why = result.error or (result.residual and result.residual.reason)
        report = f"{result.status}: {' ; '.join((case.text, *case.hyps))} | {why}"
        if not agrees(case, result):
            wrong.append(f"{report} | {result.provisos} {result.counterexample}")
        elif result.status in ("unknown", "invalid"):
            print(report)
    print(kind.__name__, dict(statuses))
    assert not wrong, "\n".join(wrong)
    assert CASES - statuses["unknown"] - statuses["invalid"] >= LEAST_DECIDED * CASES


@pytest.mark.parametrize(
    ("case", "status", "fields"),
    [
        (Case("sqrt(x^2) = x"), "proved", {}),
        (Case("sqrt(x)^2 = x"), "proved", {}),
        (Case("sqrt(2) = 1.4142135623730950488016887242096980785696"), "proved", {}),
        (Case("tan(pi/2) = tan(pi/2)"), "proved", {}),
        (Case("n^2 ≡ n (mod 4)", integers=("n",)), "proved", {}),
        (Case("ln(x^2) = 2*ln(x)"), "conditional", {"domain": ("x != 0",)}),
        (Case("sqrt(x) = 1"), "undefined", {}),
        (Case("x = 1", ("x > 0",)), "vacuous", {}),
        (Case("sqrt(x^2) = x"), "refuted", {"counterexample": {"x": "1"}}),
        (Case("sqrt(x) = 1"), "refuted", {"counterexample": {"x": "-1"}}),
        (Case("x = 1", ("x^2 = 2",)), "refuted", {"counterexample": {"x": "1.4142"}}),
    ],
)
def test_the_oracle_sees_a_wrong_verdict(case, status, fields):
    assert not agrees(case, ChainResult(id=1, status=status, **fields))
