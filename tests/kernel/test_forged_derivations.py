"""No derivation, however it was made, gets a verdict that is not true of the claim."""

import json
import random

import pytest
from oracle import claim, claims, term

from resimind_lean.kernel.verdicts import Kernel, Pending
from resimind_lean.search.reals.derived import Derived
from resimind_lean.search.suggesting import Certificate, suggest
from resimind_lean.terms.functions import IMAGINARY
from resimind_lean.terms.term import FALSE, ZERO

NOT_ITS_OWN = "the search offered a certificate for another statement"
REFUSED = "the kernel refused the proof"


def honest(text, *hyps):
    found = suggest(claim(text), claims(*hyps), 30)
    assert isinstance(found, Derived)
    return found


def relabelled(found, text):
    return found._replace(shows=claim(text))


@pytest.fixture(scope="module")
def offer(lean):
    def offer(found, text, *hyps, reals=True):
        return Pending(Kernel(lean.pool, reals=reals), claim(text), claims(*hyps), found).verdict()

    return offer


@pytest.fixture(scope="module")
def refusal(offer):
    """Why the offer got no verdict."""

    def refusal(*arguments, **options):
        verdict = offer(*arguments, **options)
        assert (verdict.status, verdict.theorem) == ("unknown", None)
        assert verdict.cause.kind == "refused"
        return verdict.cause.reason

    return refusal


def reflexivity(side):
    return Derived([["term", term(side)], ["law", "refl", 0]], claim(f"{side} = {side}"))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("sqrt(4) = 2", "proved"),
        ("sqrt(x)^2 = x", "conditional"),
        ("sqrt(x^2) = x", "refuted"),
        ("ln(0) = 1", "undefined"),
    ],
)
def test_honest_derivations_pass_but_say_nothing_about_the_rationals(offer, refusal, text, status):
    assert offer(honest(text), text).status == status
    assert refusal(honest(text), text, reals=False) == NOT_ITS_OWN


def test_a_derivation_for_another_statement(refusal):
    assert refusal(honest("sqrt(4) = 2"), "sqrt(4) = 3") == NOT_ITS_OWN
    assert refusal(honest("ln(0) = 1"), "ln(1) = 0") == NOT_ITS_OWN
    absurd = honest("x = 1", "sqrt(x) = -1")
    assert absurd.shows == FALSE
    assert refusal(absurd, "sqrt(x) = 1") == NOT_ITS_OWN
    assert refusal(absurd, "x = 1", "sqrt(x) = 1") == REFUSED


def test_a_condition_that_is_not_the_claims_own(refusal):
    found = honest("sqrt(x^2) = x", "x >= 0")._replace(conditions=(claim("x >= 0"),))
    assert refusal(found, "sqrt(x^2) = x") == NOT_ITS_OWN


@pytest.mark.parametrize(
    ("side", "condition"),
    [("sqrt(-1)", "-1 >= 0"), ("tan(pi/2)", "cos(pi/2) != 0"), ("abs(1/(x - x))", "x - x != 0")],
)
def test_a_condition_that_is_plainly_false(refusal, side, condition):
    found = reflexivity(side)._replace(conditions=(claim(condition),))
    assert refusal(found, f"{side} = {side}") == NOT_ITS_OWN


@pytest.mark.parametrize(
    "value",
    [
        IMAGINARY,
        ("1", *IMAGINARY, "+"),
        ("$y",),
        ("$x",),
        ("1", "@1:f"),
        ("@0:#k",),
        ("1", "1", "@2:="),
        (),
        ("+",),
        ("1", "2"),
        ("1", "+", "1"),
    ],
    ids=str,
)
def test_a_point_that_is_no_real_number(refusal, value):
    found = honest("sqrt(x^2) = x")._replace(point={"x": value})
    assert refusal(found, "sqrt(x^2) = x") == NOT_ITS_OWN


@pytest.mark.parametrize(
    "value", [("one",), ("-1",), ("1.5",), ("2", "^x"), ("",), ("1", "@x:f")], ids=str
)
def test_a_point_with_a_malformed_token(refusal, value):
    assert refusal(honest("sqrt(x^2) = x")._replace(point={"x": value}), "sqrt(x^2) = x")


def test_a_point_that_is_no_counterexample(refusal):
    found = honest("sqrt(x^2) = x")
    assert refusal(found._replace(point={}), "sqrt(x^2) = x") == NOT_ITS_OWN
    assert refusal(found._replace(point={"x": ("1",)}), "sqrt(x^2) = x") == REFUSED
    assert refusal(found, "sqrt(x^2) = x", "x >= 0") == REFUSED


def test_a_point_that_has_no_value(offer, refusal):
    # In Lean, 1/0 is 0.
    steps = [["bounds", "<", ("0",), ("1",), []]]
    assert refusal(Derived(steps, FALSE, point={"x": ("1", "0", "/")}), "x >= 1") == REFUSED
    assert offer(Derived(steps, FALSE, point={"x": ZERO}), "x >= 1").status == "refuted"


PAIRS = [
    ("sqrt(8) = 2*sqrt(2)", "sqrt(8) = 3*sqrt(2)"),
    ("abs(x*y) = abs(x)*abs(y)", "abs(x*y) = abs(x)*y"),
    ("x < 1 or x > 0", "x < 0 or x > 1"),
    ("2^10 ≡ 4 (mod 10)", "2^10 ≡ 5 (mod 10)"),
    ("binom(5, 2) = 10", "binom(5, 2) = 11"),
    ("sum(k, k, 1, 4) = 10", "sum(k, k, 1, 5) = 10"),
    ("exp(x + y) = exp(x)*exp(y)", "exp(x + y) = exp(x) + exp(y)"),
    ("sin(2*x) = 2*sin(x)*cos(x)", "sin(2*x) = sin(x)*cos(x)"),
    ("pi < 22/7", "pi < 21/7"),
    ("(1 + i)^2 = 2*i", "(1 + i)^2 = 3*i"),
    ("sqrt(2) ≈ 1.414", "sqrt(2) ≈ 1.415"),
    ("diff(x^3, x) = 3*x^2", "diff(x^3, x) = 2*x^2"),
]


@pytest.mark.parametrize(("true", "false"), PAIRS)
def test_a_derivation_reused_for_the_opposite_verdict(offer, refusal, true, false):
    assert offer(honest(true), true).status == "proved"
    assert refusal(relabelled(honest(true), false), false)
    assert refusal(relabelled(honest(false), true), true)


@pytest.mark.parametrize(
    "side", ["sqrt(x)", "ln(x)", "tan(x)", "x^y", "abs(1/x)", "sqrt(-1)", "f(1/x)"]
)
def test_a_derivation_that_skips_the_domain(refusal, side):
    assert refusal(reflexivity(side), f"{side} = {side}") == REFUSED


def test_where_there_is_no_domain_the_same_derivation_passes(offer):
    assert offer(reflexivity("exp(x)"), "exp(x) = exp(x)").status == "proved"


def test_a_condition_that_is_used_but_not_reported(refusal):
    assert refusal(honest("sqrt(x)^2 = x")._replace(conditions=()), "sqrt(x)^2 = x")


def test_a_plain_certificate_or_point_knows_nothing_of_domains(refusal):
    text = "sqrt(x) = sqrt(x)"
    assert refusal(Certificate(claim(text)), text) == NOT_ITS_OWN
    assert refusal({"x": -1}, text) == NOT_ITS_OWN


def test_an_assumption_that_is_not_discharged(refusal):
    goal = claim("pi = 3")
    assumed = [["term", goal.as_term()], ["assume", 0]]
    assert "nothing binds" in refusal(Derived(assumed, goal), "pi = 3")
    assert refusal(Derived([*assumed, ["fun", 1, 1]], goal), "pi = 3") == REFUSED
    assert refusal(Derived([["given", 0]], goal), "pi = 3")


@pytest.mark.parametrize(
    "name",
    [
        "sorryAx",
        "_root_.sorryAx",
        ".sorryAx",
        "..sorryAx",
        "refl.sorryAx",
        "«sorryAx»",
        "ResiMind.Law.refl",
        "Lean.ofReduceBool",
        "lcProof",
        "",
    ],
)
def test_a_law_from_outside_the_table(refusal, name):
    goal = claim("pi = 3")
    steps = [["term", goal.as_term()], ["true"], ["law", name, 0, 1]]
    assert "unknown constant" in refusal(Derived(steps, goal), "pi = 3")


@pytest.mark.parametrize(
    "steps",
    [
        [],
        [[]],
        [["sorry"]],
        [["law", "refl", 0]],
        [["law", "refl", -1]],
        [["nat", "-1"]],
        [["true"]],
    ],
    ids=str,
)
def test_steps_that_are_no_derivation(refusal, steps):
    assert refusal(Derived(steps, claim("pi = 3")), "pi = 3")


BAD_HINTS = [
    ("0", "1"),
    ("0", "0"),
    ("1", "0"),
    ("1", "1000"),
    ("-5", "1"),
    ("9", "2"),
    ("x", "1"),
    (),
]


@pytest.mark.parametrize("call", ["cbrt(2)", "exp(1)", "ln(3)", "sin(1)", "cos(1)", "arctan(1)"])
def test_no_hint_makes_a_false_bound(offer, refusal, call):
    def bound(text, hints):
        goal = claim(text)
        return Derived([["bounds", "<", goal.lhs, goal.rhs, hints]], goal), text

    ((*_, good),) = honest(f"{call} < 3").steps
    assert offer(*bound(f"{call} < 3", good)).status == "proved"
    for hints in (good, [], *([hint] for hint in BAD_HINTS)):
        assert refusal(*bound(f"{call} < 1/2", hints))
        assert refusal(*bound(f"3 < {call}", hints))


def leaves(tree):
    """Each place in nested lists that holds a number or a string."""
    for key, part in tree.items() if isinstance(tree, dict) else enumerate(tree):
        yield from leaves(part) if isinstance(part, list | dict) else [(tree, key)]


@pytest.mark.parametrize(("true", "false"), PAIRS)
def test_random_changes_to_a_real_derivation(refusal, true, false):
    chance, steps = random.Random(true), json.dumps(honest(true).steps)
    goal = claim(false)
    tokens = [*goal.as_term(), *(tree[key] for tree, key in leaves(json.loads(steps)))]
    for _ in range(40):
        changed = json.loads(steps)
        for tree, key in chance.choices([*leaves(changed)], k=chance.randint(1, 3)):
            # A long hint in the place of an exponent would only meet the time-out.
            fitting = [t for t in tokens if isinstance(t, type(tree[key])) and len(str(t)) < 16]
            tree[key] = chance.choice(fitting)
        if chance.random() < 0.5:  # The last step then mentions the false claim, if it can.
            places = [n for n, node in enumerate(changed) if node[0] == "term"] or [0]
            changed[places[-1]] = ["term", goal.as_term()]
        assert refusal(Derived(changed, goal), false)
