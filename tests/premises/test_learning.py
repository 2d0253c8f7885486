"""Rules, harvested steps, counts of use, and the policy."""

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from resimind_lean import Budget, InputError, Session
from resimind_lean.agent.portfolio import Scripted
from resimind_lean.memory.patterns import match
from resimind_lean.premises.generalising import anti_unify
from resimind_lean.premises.policy import Policy, Spent

LEAVES = st.sampled_from(["x", "y", "1", "2", "0", "3*x", "(1/2)"])
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda parts: st.builds(
        str.format,
        st.sampled_from(["({} + {})", "({} - {})", "({}*{})", "({})^2", "(-{})", "({}/3)"]),
        parts,
        parts,
    ),
    max_leaves=6,
)
TERMS = st.recursive(
    st.sampled_from([("$x",), ("1",), ("2",)]),
    lambda parts: st.builds(lambda a, b, op: (*a, *b, op), parts, parts, st.sampled_from("+*/")),
)


@pytest.fixture
def learner(tmp_path):
    with Session(library=tmp_path / "library") as session:
        yield session


@pytest.fixture(scope="module")
def veteran(tmp_path_factory):
    with Session(library=tmp_path_factory.mktemp("rules")) as session:
        yield session


@given(TERMS, TERMS)
def test_both_terms_are_instances_of_their_generalisation(a, b):
    general = anti_unify(a, b, {})
    assert match(general, a) is not None
    assert match(general, b) is not None


@settings(max_examples=60)
@given(EXPRESSIONS)
def test_expansion_agrees_with_sympy_whatever_has_been_learned(lean, veteran, expression):
    for session in (lean, veteran):
        result = session.expand(expression, by="laws")
        assert result, result.reason
        answer = (result.expression, *result.steps)[-1]
        assert sympy.sympify(answer, evaluate=True) == sympy.expand(sympy.sympify(expression))


def test_a_rule_saves_the_steps_until_it_is_revoked(learner):
    first = learner.expand("(2x + 3)^3", by="laws")
    assert first.proposals > 5
    again = learner.expand("(7t - 5)^3")
    assert (again.proposals, again.rules) == (1, first.learned)
    assert again.steps == ("343*t^3 - 735*t^2 + 525*t - 125",)
    learner.library.revoke(first.learned[0], "a test")
    assert not learner.expand("(7t - 5)^3").rules
    for bad in ("1/(x + 1)", "sin(x)^2", "(x + 1)/0", "(x +"):
        with pytest.raises(InputError):
            learner.expand(bad)


def test_each_rule_is_stated_in_the_smallest_theory_that_proves_it(learner):
    chains = [
        "x^2 - 3^2 = (x - 3)(x + 3)",
        {"text": "(5*x + 5*y)/x = 5 + 5*y/x", "hyps": ["x != 0"]},
        {"text": "x + 7 < y + 7", "hyps": ["x < y"]},
        "t^2 + 4^2 >= 2*t*4",
        "w^2 + 9^2 >= 2*w*9",
        "2*(u + 2) = 2*u + 2 + 2 + 0*(u + 1)",
    ]
    assert all(learner.check_many(chains))
    learned = list(learner.memory.learn())
    assert [rule.origin["theory"] for rule in learned][:4] == [
        "commutative ring",
        "field",
        "ordered field",
        "Rat",
    ]
    assert learned[3].statement == "a^2 + b^2 >= 2*a*b"
    assert len(learned) == 4, "the last chain holds for 2 alone"
    assert not list(learner.memory.learn())
    result = learner.prove("theorem over_int (m n : Int) : m ^ 2 - n ^ 2 = (m - n) * (m + n)")
    assert result.premises == (learned[0].name,)


def test_a_have_is_harvested_from_a_failed_attempt(learner):
    script = (
        "have easy : n + 0 = n := rfl\n"
        "have wrong : n < n := by omega\n"
        "have key : n * (n + 1) % 2 = 0 := by\n"
        "  rcases Nat.mod_two_eq_zero_or_one n with e | e <;> simp [Nat.mul_mod, Nat.add_mod, e]\n"
        "exact nonsense"
    )
    statement = "theorem hard (n m : Nat) (h : 3 < m) : n ^ 5 % 30 = n % 30"
    assert not learner.prove(statement, proposers=lambda _: [Scripted([script])])
    (kept,) = learner.library.records(["proved"]).items
    assert kept.statement == "∀ (n : Nat), n * (n + 1) % 2 = 0"


def test_a_lemma_that_is_offered_in_vain_sinks(learner):
    source = "theorem idle (a b : Nat) (h : b = 0) : a + b = a := by omega\n"
    source += "theorem apt (a b : Nat) : a + b = b + a := by omega"
    list(learner.memory.add(source))
    goal = "∀ k : Nat, k + 0 = 0 + k"
    assert [x.name for x in learner.memory.premises(goal).items][-1] == "idle"
    before = learner.library.view()
    for _ in range(3):
        learner.library.note_search("= Nat", offered=["L1", "L2"], used=["L1"], strategies={})
    assert [x.name for x in learner.memory.premises(goal).items] == ["idle", "apt"]
    assert [x.name for x in learner.memory.premises(goal, as_of=before.seq).items] == [
        "apt",
        "idle",
    ]


def test_a_policy_is_fitted_frozen_and_only_orders_attempts(learner, lean, run, tmp_path):
    statement = "theorem t (xs ys : List Nat) (h : xs = ys) : ys.reverse.length = xs.length"
    assert learner.prove(statement)
    frozen = tmp_path / "policy.json"
    done = run("memory", "policy", "-o", frozen, "--library", learner.library.folder, "--json")
    assert done.rows[0]["kinds"]["= List"]["portfolio: omega"][:2] == [1, 0]
    assert run("prove", statement, "--policy", frozen).returncode == 0
    frozen.write_text('{"kinds": {"a": 1}}')
    assert "kinds.a" in run("prove", statement, "--policy", frozen).stderr

    def tried(policy):
        result = lean.prove("theorem f (p : Prop) : p", policy=policy, budget=Budget(seconds=30))
        return [attempt.proposal.action for attempt in result.audit.attempts]

    plain, fitted = (
        tried(None),
        tried(Policy(kinds={"other Prop": {"portfolio: grind": Spent(9, 9, 0.1)}})),
    )
    assert (plain[0], fitted[:2]) == ("rfl", ["simp_all", "grind"])
    assert sorted(plain) == sorted(fitted)


def test_the_lifelong_demo_ends_without_a_model(run):
    assert run("demo", "lifelong").stdout.endswith("by rule_3; 0 model calls\n")
