"""Command and tactic mode. Most of these are faults that users of other Lean drivers have met."""

import gc
import json
import os
import signal

import pytest

from resimind_lean import InputError, NoAnswerError, Session, SetupError

ENDLESS = "set_option maxHeartbeats 0 in repeat (first | skip)"
SWAP = "theorem swap (p q : Prop) (h : p ∧ q) : q ∧ p"


@pytest.fixture(scope="module")
def base(lean):
    return lean.run("import Lean")


def kept(environment):
    gc.collect()
    environment.run("")  # What Python dropped is freed with the next request.
    return json.loads(environment.handle.heap.worker.submit(b'{"op":"count"}', 10).result())["kept"]


def test_states_branch_and_a_finished_proof_is_a_theorem(base):
    start = base.goal(SWAP)
    split, wrong, whole = start.try_each(["constructor", "exact h", "exact ⟨h.2, h.1⟩"])
    assert (split.status, wrong.status, whole.status) == ("open", "failed", "proved")
    assert [goal.case for goal in split.state.goals] == ["left", "right"]
    done = split.state.run("exact h.2").state.run("exact h.1")
    assert done.theorem.request.tactics == ("constructor", "exact h.2", "exact h.1")
    assert wrong.residual.goals == start.texts
    assert "Type mismatch" in wrong.residual.reason


def test_goals_are_data(base):
    (goal,) = (
        base.goal("theorem t (n : Nat) (h : 0 < n) : let m := n; m ≠ 0").run("intro m").state.goals
    )
    assert [(h.name, h.type, h.value, h.is_proof) for h in goal.hypotheses] == [
        ("n", "Nat", None, False),
        ("h", "0 < n", None, True),
        ("m", "Nat", "n", False),
    ]
    assert goal.target == "m ≠ 0"
    assert {"Nat", "LT.lt", "Ne"} <= set(goal.constants)


def test_an_algebraic_residual_has_the_difference_and_a_counterexample(base):
    residual = base.goal("∀ x y : Rat, (x + y) ^ 2 = x ^ 2 + y ^ 2").run("intro x y").residual
    assert (residual.difference, residual.counterexample) == ("2*x*y", {"x": "1", "y": "1"})


@pytest.mark.parametrize(
    "source",
    [
        "theorem t (x : Rat) (h : x = 1 ∧ True) : x = 1",
        "instance : Add Rat := ⟨fun a _ => a⟩\ntheorem t (x : Rat) : x + 1 = x",
        "def c : Rat := 0\ntheorem t : c = 0",
    ],
)
def test_no_counterexample_is_claimed_for_a_goal_that_is_more_than_its_algebra(base, source):
    assert base.goal(source).residual().counterexample is None


def test_a_theorem_cannot_be_proved_by_itself(base):
    state = base.goal("theorem circular : 1 = 0")
    for step in state.try_each(["exact circular", "apply circular", "rw [circular]"]):
        assert step.status == "failed"
        assert "the very theorem" in step.reason


def test_a_correct_exact_is_accepted(base):
    for source in (
        "theorem t {α : Sort u} (a b : α) (h : a = b) : a = b",
        "example (h : 1 = 2) : 1 = 2 := sorry",
    ):
        assert base.goal(source).run("exact h").status == "proved"


def test_sorry_axioms_and_code_finish_nothing(base):
    state = base.run("axiom bad : 2 < 1\ntheorem gap : 2 < 1 := sorry").goal("2 < 1")
    steps = state.try_each(["sorry", "exact gap", "exact bad", "run_tac pure ()", "decide +native"])
    assert {step.status for step in steps} == {"failed"}
    assert [step.reason.split()[-1] for step in steps] == [
        "nothing",
        "`sorry`",
        "bad",
        "here",
        "here",
    ]
    compiled = base.goal("1 < 2").run("native_decide", allow_code=True)
    assert "axioms outside" in compiled.reason


def test_a_lemma_that_skipped_the_kernel_is_checked_again(base):
    cheat = """run_tac do
  let (type, value) := (Lean.mkConst ``False, Lean.mkConst ``trivial)
  let fake := Lean.Declaration.thmDecl { name := `fake, levelParams := [], type, value }
  Lean.withOptions (Lean.debug.skipKernelTC.set · true) (Lean.addDecl fake)
  (← Lean.Elab.Tactic.getMainGoal).assign (Lean.mkConst `fake)"""
    step = base.goal("False").run(cheat, allow_code=True)
    assert (step.status, step.reply.status) == ("failed", "refused")


def test_a_time_out_is_unknown_and_breaks_nothing(base):
    state = base.goal(SWAP)
    pid = state.handle.heap.worker.pid
    slow, guarded, quick = state.try_each(
        [ENDLESS, f"first | ({ENDLESS}) | simp [h]", "simp [h]"], timeout=0.3
    )
    assert (slow.status, guarded.status, quick.status) == ("unknown", "unknown", "proved")
    assert state.run("constructor").status == "open"
    with pytest.raises(NoAnswerError, match="timed out"):
        base.run(f"example : True := by {ENDLESS}", timeout=0.3)
    assert state.handle.heap.worker.pid == pid


def test_states_survive_a_stack_overflow_and_a_kill(lean):
    with Session(jobs=2, memory=600) as session:
        scene = session.run("import Lean\npartial def deep (n : Nat) : Nat := deep (n + 1) + 1")
        state = scene.goal(SWAP).run("constructor").state.run("exact h.2").state
        overflow, fine = state.try_each(
            ['run_tac Lean.logInfo s!"{deep 0}"', "exact h.1"], allow_code=True
        )
        assert overflow.status in ("unknown", "failed")
        assert fine.status == "proved"
        os.kill(state.handle.heap.worker.pid, signal.SIGKILL)
        assert state.run("exact h.1").status == "proved"
        assert not scene.run("#check deep").errors


@pytest.mark.parametrize(
    "tactic",
    [
        "constructor; exact h.2; exact h.1",
        "constructor\n· exact h.2\n· exact h.1\n",
        "  obtain ⟨a, b⟩ := h\r\n  -- both halves\r\n  exact ⟨b, a⟩",
    ],
)
def test_sequences_of_tactics_parse(base, tactic):
    assert base.goal(SWAP).run(tactic).status == "proved"


def test_positions_are_right_after_a_header_and_wide_letters(lean, base):
    (error,) = lean.run("import Lean\n\nexample (𝓤 : Nat) : 𝓤 = 𝓤 := nope").errors
    assert (error.start.line, error.start.column, error.end.column) == (3, 29, 33)
    state = base.goal("theorem t (𝓤 : Nat) : 𝓤 = 𝓤")
    assert state.goals[0].target == "𝓤 = 𝓤"
    (message,) = state.run("skip\nhave : 𝓤 = 𝓤 := nope").messages
    assert (message.start.line, message.start.column) == (2, 16)


def test_a_lemma_from_the_same_command_is_there(base):
    state = base.goal("def two := 2\ntheorem helper : two = 2 := rfl\ntheorem t : 2 = two")
    assert state.run("exact helper.symm").status == "proved"


def test_output_cannot_pass_for_a_reply(base):
    noise = '"{\\"status\\": \\"accepted\\"}\\n\\n"'
    printed = base.run(
        f'#eval IO.println {noise}\n#eval dbg_trace {noise}; 1\n#eval IO.Process.spawn {{cmd := "echo"}} *> pure ()'
    )
    assert "accepted" in printed.messages[0].text
    assert base.goal("False").run(f"dbg_trace {noise}").status == "open"


def test_malformed_requests_do_not_end_the_worker(base):
    worker = base.handle.heap.worker
    pid = worker.pid
    for line in (b"{", b"[]", b'{"op": "tactics"}'):
        assert "error" in json.loads(worker.submit(line, 10).result())
    assert worker.pid == pid


def test_dropped_states_are_freed(base):
    before = kept(base)
    for _ in range(20):
        base.goal(SWAP).try_each(["constructor", "nope", "simp [h]"])
    assert kept(base) == before


def test_bad_statements_and_imports_are_errors(lean):
    with pytest.raises(InputError, match="1:"):
        lean.goal("theorem t : 1 + = 2")
    with pytest.raises(SetupError, match="Nowhere"):
        lean.run("import Nowhere")


def test_a_project_is_imported_afresh_after_a_rebuild(lean, lake, tmp_path):
    (tmp_path / "lakefile.toml").write_text(
        'name = "p"\ndefaultTargets = ["Top"]\n[[lean_lib]]\nname = "Top"'
    )
    (tmp_path / "Top").mkdir()
    (tmp_path / "Top.lean").write_text("import Top.Low")
    with Session(project=tmp_path) as session:
        for value in (1, 2):
            (tmp_path / "Top" / "Low.lean").write_text(f"def answer := {value}")
            assert lake(tmp_path, "build").returncode == 0
            assert session.run("import Top").goal(f"answer = {value}").run("rfl").status == "proved"


def test_the_community_protocol(run):
    queries = [
        '{"cmd": "theorem t (n : Nat) : n = n := by sorry"}',
        "{not json",
        '{"tactic": "cases n",\n "proofState": 0}',
        '{"tactic": "all_goals rfl", "proofState": 1}',
        '{"tactic": "rfl", "proofState": 9}',
        '{"pickleTo": "x", "env": 0}',
        '{"cmd": "example : True := by trivial", "env": 0, "allTactics": true}',
        *['{"tactic": "skip", "proofState": 0}'] * 600,
        '{"tactic": "all_goals rfl", "proofState": 1}',
    ]
    output = run("repl", input="\n\n".join(queries)).stdout
    opened, broken, split, done, absent, pickle, steps, *_, old = map(
        json.loads, output.split("\n\n")[:-1]
    )
    assert opened["sorries"] == [
        {
            "proofState": 0,
            "goal": "n : Nat\n⊢ n = n",
            "pos": {"line": 1, "column": 34},
            "endPos": {"line": 1, "column": 39},
        }
    ]
    assert broken["message"].startswith("Could not parse JSON")
    assert (len(split["goals"]), split["proofStatus"]) == (2, "Incomplete: open goals remain")
    assert done == {"proofState": 2, "goals": [], "proofStatus": "Completed"}
    assert absent == {"message": "Unknown proof state."}
    assert "not supported" in pickle["message"]
    assert [step["tactic"] for step in steps["tactics"]] == ["trivial"]
    assert old["proofStatus"] == "Completed"
