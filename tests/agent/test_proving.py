from dataclasses import dataclass, field, replace

import pytest

from resimind_lean import Budget
from resimind_lean.agent.loop import Agent
from resimind_lean.agent.models import ModelProposer, actions_in
from resimind_lean.agent.portfolio import Scripted
from resimind_lean.agent.protocols import Obligation, Remainder, Ruling
from resimind_lean.agent.tactics import TacticProof

# Beyond the portfolio, since it needs a witness.
WITNESS = "theorem w : ∃ n : Nat, n * n = 1369 ∧ n ≠ 0"


@dataclass
class Sums:
    """total = a + b, double = 2 * total, and other = c + 1, each checked by the kernel."""

    lean: object
    inputs: dict
    asked: list = field(default_factory=list)
    name: str = "arithmetic"
    model: str | None = None

    def remainder(self, facts):
        known = self.inputs | {fact.obligation.id: fact.action for fact in facts}
        every = [
            Obligation("double", f"2*{known.get('total')}", needs=("total",)),
            Obligation("total", f"{known['a']} + {known['b']}", evidence=("a", "b")),
            Obligation("other", f"{known['c']} + 1", evidence=("c",)),
        ]
        left = tuple(obligation for obligation in every if obligation.id not in known)
        return Remainder(left, left, len(left))

    def propose(self, task):
        self.asked.append(task.obligation.id)
        return [self.lean.check(task.obligation.goal, "-1").repair]

    def verify(self, state, candidates, seconds):
        results = self.lean.check_many((c.obligation.goal, c.action) for c in candidates)
        pairs = zip(candidates, results, strict=True)
        return [Ruling(state, c, "accept" if result else "reject") for c, result in pairs]


def test_ready_obligations_go_first_and_new_evidence_reopens_only_its_dependents(lean):
    sums = Sums(lean, {"a": 1, "b": 2, "c": 3})
    agent = Agent(sums, sums, [sums], Budget())
    first = agent.run()
    assert sums.asked == ["total", "double", "other"]
    sums.inputs["b"], sums.asked = 5, []
    second = agent.revise(first, {"b"})
    assert sums.asked == ["total", "double"]
    assert {f.obligation.id: f.action for f in second.state.facts} == {
        "other": "4",
        "total": "6",
        "double": "12",
    }


def test_a_verdict_for_another_candidate_counts_for_nothing(lean):
    class Careless(Sums):
        def verify(self, state, candidates, seconds):
            return [Ruling(state, replace(c, action="3"), "accept") for c in candidates]

    sums = Careless(lean, {"a": 1, "b": 2, "c": 3})
    outcome = Agent(sums, sums, [Scripted(["99"])], Budget()).run()
    (attempt,) = outcome.attempts
    assert (attempt.verdict, attempt.state.after) == ("reject", attempt.state.before)
    assert not outcome.state.facts


def test_the_search_backs_out_of_a_dead_end_and_refuses_cosmetic_steps(lean):
    @dataclass
    class ByGoal:
        name: str = "scripted"
        model: str | None = None

        def propose(self, task):
            plans = {"1 = 2 ∨ 1 = 1": ["left", "show 1 = 2 ∨ 1 = 1", "right"], "1 = 1": ["rfl"]}
            return plans.get(task.obligation.goal.rpartition("⊢ ")[2], [])[task.round :][:1]

    proof = TacticProof(lean.goal("theorem t : 1 = 2 ∨ 1 = 1"))
    outcome = Agent(proof, proof, [ByGoal()], Budget()).run()
    assert [fact.action for fact in outcome.state.facts] == ["right", "rfl"]
    assert outcome.attempts[1].residual.reason.startswith("no progress")


@pytest.mark.parametrize(
    ("budget", "limit"),
    [
        (Budget(attempts=2), "2 attempts"),
        (Budget(stalls=3), "3 rounds"),
        (Budget(model_calls=1), "1 model calls"),
    ],
)
def test_a_budget_names_the_limit_that_stopped_the_search(lean, budget, limit):
    proof = TacticProof(lean.goal("False"))
    numbers = iter(range(99))
    model = ModelProposer(lambda prompt: f"exact {next(numbers)}")
    assert limit in Agent(proof, proof, [model], budget).run().reason


def test_the_reserve_is_for_a_last_step_and_is_bounded(lean):
    proof = TacticProof(lean.goal("∀ n : Nat, n < n"))
    replies = iter(["intro n", *(f"exact {n}" for n in range(99))])
    budget = Budget(model_calls=1, reserve=2)
    outcome = Agent(proof, proof, [ModelProposer(lambda _: next(replies))], budget).run()
    assert outcome.cost.model_calls == 3


@pytest.mark.parametrize(
    "statement",
    [
        "theorem t (a b : Nat) (h : a < b) : a + 1 ≤ b",
        "∀ p q : Prop, p ∧ q → q ∧ p",
        "theorem t (x y : Rat) (h : x ≠ 0) : (x + y) ^ 9 / x = (y + x) ^ 9 / x := by sorry",
        "def double : Nat → Nat\n  | 0 => 0\n  | n + 1 => double n + 2\ntheorem t (n : Nat) : double n = 2 * n",
        "theorem t (a b : Rat) (h : 0 < a) (k : 0 < b) : a ^ 2 * b + a * b ^ 2 ≤ a ^ 3 + b ^ 3",
        "(x + y)^2 = x^2 + 2xy + y^2 = (y + x)^2",
    ],
)
def test_local_work_costs_no_model_call_and_gives_a_proof_that_lean_takes(lean, statement):
    result = lean.prove(statement, model=lambda prompt: pytest.fail("the model was called"))
    assert (result.status, result.cost.model_calls) == ("proved", 0)
    assert not lean.run(result.proof).errors


def test_a_false_statement_is_refuted_or_left_with_its_residual(lean):
    assert lean.prove("∀ x : Rat, x * x = x").counterexample == {"x": "2"}
    assert lean.prove("x*x = x").status == "refuted"
    stuck = lean.prove("theorem t (n : Nat) : n * n = n", budget=Budget(attempts=12))
    assert (stuck.status, stuck.proof) == ("unknown", None)
    assert stuck.residual.goals


@pytest.mark.parametrize(
    "source",
    [
        "axiom bad : False\nexample : 1 = 2 := by\n  have h := bad\n  sorry",
        "theorem t : 2 ^ 10 = 1024 ∧ True := ⟨by native_decide, sorry⟩",
        "def n : Nat := sorry\ntheorem t : n = n := sorry",
    ],
)
def test_filling_the_sorries_does_not_excuse_the_rest_of_the_source(lean, source):
    assert lean.prove(source).status == "unknown"


def test_the_model_sees_the_residual_and_the_audit_keeps_each_attempt(lean):
    prompts = []

    def model(prompt):
        prompts.append(prompt)
        return f"Sure!\n```lean\nexact ⟨{37 if '36' in prompt.replace('1369', '') else 36}, by decide⟩\n```"

    result = lean.prove(WITNESS, model=model, proposers=lambda proof: [])
    assert result.status == "proved"
    assert "is false" in prompts[1]
    assert (result.audit.model, result.audit.lean_version) == ("callback", lean.pool.version())
    assert [(a.verdict, a.cost.model_calls) for a in result.audit.attempts] == [
        ("reject", 1),
        ("accept", 1),
    ]


@pytest.mark.parametrize(
    ("reply", "first"),
    [
        ("omega", "omega"),
        (
            "<think>```lean\nno\n```</think>Here:\n```lean4\nby\n  intro x\n  simp\n```",
            "intro x\nsimp",
        ),
        ("```\ntheorem t (h : a = b) :\n  b = a := by\n  exact h.symm", "exact h.symm"),
        ('{"tactic": "grind"}', "grind"),
        ("```by_cases h : p```", "by_cases h : p"),
    ],
)
def test_model_text_is_read_generously(reply, first):
    assert actions_in(reply)[0] == first


FILE = """theorem one (a b : Nat) : a + b = b + a := sorry

theorem two (p q : Prop) (hp : p) (hq : q) : p ∧ q := by
  constructor <;> sorry

theorem three (𝓤 : Nat) : 𝓤 = 𝓤 ∧ 0 ≤ 𝓤 := ⟨sorry, by sorry⟩
"""


def test_prove_fills_a_file_and_writes_only_when_asked(run, lean, tmp_path):
    path = tmp_path / "Holes.lean"
    path.write_bytes(FILE.replace("\n", "\r\n").encode())
    shown = run("prove", path)
    assert shown.returncode == 0
    assert "+theorem one (a b : Nat) : a + b = b + a := by omega" in shown.stdout
    assert path.read_text() == FILE
    assert run("prove", path, "--write", "--audit", tmp_path / "audit.json").returncode == 0
    assert b"sorry" not in path.read_bytes()
    assert b"\r\n" in path.read_bytes()
    assert not lean.run(path.read_text()).errors
    assert '"proposal"' in (tmp_path / "audit.json").read_text()


def test_the_shell_has_undo_and_hints(run):
    typed = "constructor\n:undo\nnonsense\n:hint\nexact ⟨h.2, h.1⟩\n"
    output = run("shell", "theorem t (p q : Prop) (h : p ∧ q) : q ∧ p", input=typed).stdout
    assert "case left" in output
    assert "unknown tactic" in output
    assert "this finishes the proof" in output
    assert output.endswith("by\n  exact ⟨h.2, h.1⟩\n")


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("feedback", "left side - right side = 0"),
        ("recovery", "lacks 6*x*y^2"),
        ("progress", "no progress"),
    ],
)
def test_demo(run, name, shown):
    done = run("demo", name)
    assert done.returncode == 0
    assert shown in done.stdout
    assert "scripted" in done.stdout
