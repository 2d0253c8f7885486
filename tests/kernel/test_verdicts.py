"""A search that lies in every way it can gets no wrong verdict."""

import random

import pytest
from flint import fmpq

from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.worker import NoAnswer
from resimind_lean.reading.draft import read_claims
from resimind_lean.search import suggesting
from resimind_lean.search.suggesting import Certificate
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.term import FALSE, ZERO, Claim, sides, variables

# Each row has every status that is true of it. `unknown` is never wrong.
ROWS = [
    ("1 = 2", [], {"refuted"}),
    ("2 + 2 = 4", [], {"proved"}),
    ("(x + y)^2 = x^2 + y^2", [], {"refuted"}),
    ("(x + 1)^2 = x^2 + 2x + 1", [], {"proved"}),
    ("x = 0", ["x^2 = 2"], {"refuted"}),
    ("x^2 != 2", [], {"refuted"}),
    ("x > 0", ["x > 1"], {"proved"}),
    ("x > 1", ["x > 0"], {"refuted"}),
    ("x/x = 1", [], {"conditional"}),
    ("x/x = 1", ["x > 0"], {"proved", "conditional"}),
    ("x/x = 2", [], {"refuted"}),
    ("1/0 = 0", [], {"undefined"}),
    ("0/(x - x) = 0", [], {"undefined"}),
    ("sin(1/(x - x)) = sin(1/(x - x))", [], {"undefined"}),
    ("f(1/x) = f(1/x)", [], {"conditional"}),
    ("sqrt(x)^2 >= 0", [], {"conditional"}),
    ("f(x) = g(x)", [], set()),
    ("f(x) = f(y)", [], set()),
    ("x^2 = 4 => x = 2", [], {"refuted"}),
    ("x = 2 => x^2 = 4", [], {"proved"}),
]
honest = suggesting.suggest


def claim(text):
    return read_claims({"text": text})[0][0]


def for_another_goal(goal, hyps):
    return honest(claim("1 = 1"), [], 1)


def relabelled(goal, hyps):
    """A real proof of something else, offered as one of the goal."""
    return honest(claim("x^2 + 1 > 0"), [], 1)._replace(shows=goal)


def for_the_denial(goal, hyps):
    return honest(goal.negation(), hyps, 1)


def assuming_the_goal(goal, hyps):
    return honest(goal, [*hyps, goal], 1)


def with_a_false_condition(goal, hyps):
    witness = ("fact", len(hyps))
    return Certificate(goal, (ZERO,), {"witness": witness})


def with_every_divisor_as_a_condition(goal, hyps):
    return Certificate(goal, tuple(divisors(sides([goal, *hyps]))))


def with_no_condition(goal, hyps):
    return Certificate(goal)


def with_a_condition_that_is_no_divisor(goal, hyps):
    return Certificate(goal, (goal.difference(),), {"witness": ("fact", len(hyps))})


def as_vacuous(goal, hyps):
    return honest(FALSE, [*hyps, FALSE], 1)


def as_undefined(goal, hyps):
    return Certificate(Claim("=", ZERO, ZERO))


def with_forged_congruences(goal, hyps):
    equal = [{"claim": Claim("=", goal.lhs, goal.rhs), "arguments": []}]
    witness = ("add", ("fact", len(hyps) + 1), ("neg", ("fact", 0)))
    return Certificate(goal, (), {"witness": witness}, equal)


def at_zero(goal, hyps):
    return dict.fromkeys(variables(sides([goal, *hyps])), fmpq(0))


def at_a_point_outside_the_hypotheses(goal, hyps):
    return honest(goal, [], 1)


def at_no_point(goal, hyps):
    return {}


def silent(goal, hyps):
    return NoAnswer("proved", "unsolved")


LIES = [
    for_another_goal,
    relabelled,
    for_the_denial,
    assuming_the_goal,
    with_a_false_condition,
    with_every_divisor_as_a_condition,
    with_no_condition,
    with_a_condition_that_is_no_divisor,
    as_vacuous,
    as_undefined,
    with_forged_congruences,
    at_zero,
    at_a_point_outside_the_hypotheses,
    at_no_point,
    silent,
]


def wrong_verdicts(lean):
    results = [lean.check(text, hyps=hyps) for text, hyps, _ in ROWS]
    return [
        (row, result.status)
        for row, result in zip(ROWS, results, strict=True)
        if result.status not in {"unknown", *row[2]}
    ]


@pytest.mark.parametrize("lie", LIES)
def test_a_lying_search_gets_no_wrong_verdict(lean, monkeypatch, lie):
    monkeypatch.setattr(suggesting, "suggest", lambda goal, hyps, *_, **__: lie(goal, hyps))
    assert wrong_verdicts(lean) == []


def test_nor_does_one_that_mixes_lies_with_the_truth(lean, monkeypatch):
    chance = random.Random(15)

    def suggest(goal, hyps, seconds, **options):
        if chance.random() < 0.5:
            return honest(goal, hyps, 1, **options)
        return chance.choice(LIES)(goal, hyps)

    monkeypatch.setattr(suggesting, "suggest", suggest)
    assert [wrong for _ in range(8) for wrong in wrong_verdicts(lean)] == []


def test_the_lies_are_really_told(lean, monkeypatch):
    monkeypatch.setattr(suggesting, "suggest", lambda goal, hyps, *_, **__: silent(goal, hyps))
    assert lean.check("2 + 2 = 4").status == "unknown"


def test_a_theorem_carries_the_users_own_statement(lean):
    goal, hyp = claim("x/x + 1/y = 1 + 1/y"), claim("x > 0")
    verdict = Kernel(lean.pool).decide(goal, [hyp]).verdict()
    request = verdict.theorem.request
    assert (verdict.status, request.goal, request.hyps) == (
        "conditional",
        goal,
        (hyp, claim("y != 0")),
    )


def test_no_answer_has_a_kind(lean):
    kernel = Kernel(lean.pool)
    assert kernel.decide(claim("f(x) <= 1")).verdict().cause.kind == "unsolved"
    assert kernel.decide(claim("x^4 + 1 > x"), seconds=1e-9).verdict().cause.kind == "timeout"
