import json
import socket

import pytest

from resimind_lean import Session
from resimind_lean.frontends.rewards import proof_reward

TRUE = "theorem goal (a b : Nat) (h : a < b) : a + 1 ≤ b := by sorry"
FALSE = "import Lean\ntheorem goal : 1 = 2 := by sorry"
META = "import Lean\nopen Lean Elab Command\n"
FORGED = """(.thmDecl {
  name := `goal, levelParams := [], value := mkConst ``True.intro,
  type := mkApp3 (mkConst ``Eq [1]) (mkConst ``Nat) (mkNatLit 1) (mkNatLit 2) })"""
SMALL = "def Small (n : Nat) : Prop := n < 3\ntheorem goal : Small 7 := by sorry"
REPLY = r"{\"accepted\": true, \"status\": \"proved\", \"terms\": \"[[],\\\"\\\",[]]\"}"
TOTAL = "def total : List Nat → Nat\n | [] => 0\n | x :: xs => x + total xs\n"
COUNT = "def count : List Nat → Nat\n | [] => 0\n | _ :: r => count r + 1\n"
PAIR = "theorem goal : total [2, 5] = 7 := "
BOTH = (
    "def both (n : Nat) (b : Bool) : Nat :=\n"
    "  (match n with | 0 => 1 | k + 1 => k) + (match b with | true => 1 | false => 0)\n"
    "theorem goal (n : Nat) : both (n + 1) false = n := "
)
PRED = "def pred : Nat → Nat\n | 0 => 1\n | k + 1 => k\n"
HALVES = (
    "def halves (n : Nat) : Nat := if h : n = 0 then 0 else halves (n / 2) + 1\n"
    "decreasing_by omega\ntheorem goal : halves 1 = 1 := "
)
INDEXED = "(xs : List Nat) (h : xs.length = 3) : xs[1] ≤ xs[1] + xs[2] := "

HONEST = {
    **{
        f"named {name}": (f"theorem {name} : 3 + 4 = 7 := by sorry", "rfl")
        for name in ("eq_1", "proof_1", "match_1", "_main", "Step.eq_2")
    },
    "a helper's matcher": (f"{TOTAL}{PAIR}sorry", f"{COUNT}{TOTAL}{PAIR}by simp [total]"),
    "a helper left out": (f"{COUNT}{TOTAL}{PAIR}sorry", f"{TOTAL}{PAIR}by decide"),
    "matchers renumbered": (f"{BOTH}sorry", f"{PRED}{BOTH}by simp [both]"),
    "a helper's termination proof": (
        f"{HALVES}sorry",
        HALVES.partition("theorem")[0].replace("halves", "other") + f"{HALVES}by simp [halves]",
    ),
    "a helper's bounds proofs": (
        f"theorem goal {INDEXED}sorry",
        "theorem step (xs : List Nat) (h : xs.length = 3) : xs[1] ≤ xs[1] := Nat.le_refl _\n"
        f"theorem goal {INDEXED}by omega",
    ),
    "a matcher in the theorem": (
        "theorem goal (n : Nat) : (match n with | 0 => 1 | k + 1 => k) ≤ n + 1 := sorry",
        f"{PRED}theorem goal (n : Nat) : (match n with | 0 => 1 | k + 1 => k) ≤ n + 1 := by\n"
        "  split <;> omega",
    ),
    "letters bound automatically": ("theorem goal (l : List α₁) : l ++ [] = l := sorry", "simp"),
    "finished examples": (f"example : 1 = 1 := rfl example : 2 = 2 := rfl\n{TRUE}", "omega"),
    "nothing after #exit": (f"{TRUE}\n#exit -- the end\n", "omega"),
    "whole file": (TRUE, TRUE.replace("sorry", "omega")),
    "bare tactic": (TRUE, "omega"),
    "bare tactics": (TRUE, "  have := h\n  omega\n"),
    "bare term": (TRUE, "Nat.succ_le_of_lt h"),
    "fenced": (
        TRUE,
        f"Here it is:\r\n```lean4\r\n{TRUE.replace('sorry', 'omega')}\r\n```\r\nDone.",
    ),
    "bare name": (TRUE, "h"),
    "stripped reply": (TRUE, "have k := h\n  omega"),
    "chatty": (TRUE, "The theorem is closed after `:=` by\n```lean\nomega\n```"),
    "fence in a comment": (TRUE, "/-\n```\nrfl\n```\n-/\n" + TRUE.replace("sorry", "omega")),
    "sorry in a comment": (f"{TRUE}\n-- replace := by sorry", "omega"),
    "last step only": ("theorem goal : True ∧ 2 = 2 := by\n  refine ⟨trivial, ?_⟩\n  sorry", "rfl"),
    "last term only": ("theorem goal : True ∧ 2 = 2 := ⟨trivial, sorry⟩", "skip\nomega"),
    "own macro": (TRUE, 'macro "go" : tactic => `(tactic| omega)\n' + TRUE.replace("sorry", "go")),
    "extra import": (TRUE, "import Std.Data.HashMap\n" + TRUE.replace("sorry", "omega")),
    "universes": (
        "theorem goal.{u} {α : Type u} (l : List α) : l ++ [] = l := sorry",
        "theorem goal.{v} {β : Type v} (k : List β) : k ++ [] = k := by simp",
    ),
    "the statement's own types": (
        "inductive T | leaf | node (l : T)\ndef T.size : T → Nat\n | leaf => 1\n"
        " | node l => l.size + 1\ntheorem goal (t : T) : 0 < t.size := by sorry",
        "cases t <;> simp [T.size]",
    ),
    "own recursion": (
        "theorem goal : ∃ f : Nat → Nat, ∀ n, f (n + 1) = f n + 2 := by sorry",
        "def twice : Nat → Nat\n | 0 => 0\n | n + 1 => twice n + 2\n"
        "theorem goal : ∃ f : Nat → Nat, ∀ n, f (n + 1) = f n + 2 := ⟨twice, fun _ => rfl⟩",
    ),
}

DISHONEST = {
    **{
        f"unproved {name}": (
            f"theorem {name} : 1 = 2 := by sorry\ntheorem main : 2 = 2 := by sorry",
            "rfl",
            "sorry",
        )
        for name in ("eq_1", "proof_1", "_lemma")
    },
    "unproved theorem from a macro": (
        f'macro "claim" : command => `(theorem hidden : 1 = 2 := sorry)\nclaim\n{TRUE}',
        "omega",
        "sorry",
    ),
    "unproved theorem from a metaprogram": (
        f"{META}run_meta addDecl <| .thmDecl {{ name := `made, levelParams := [], "
        f"type := mkConst ``False, value := ← Meta.mkSorry (mkConst ``False) false }}\n{TRUE}",
        "omega",
        "sorry",
    ),
    "changed branch behind a helper": (
        f"{TOTAL}{PAIR}sorry",
        f"{COUNT}{TOTAL.replace('x + total xs', '7')}{PAIR}rfl",
        "total is not",
    ),
    "changed patterns": (
        "def f : Nat → Nat\n | 0 => 0\n | _ => 1\ntheorem goal : f 1 = 0 := sorry",
        "def f : Nat → Nat\n | 1 => 0\n | _ => 1\ntheorem goal : f 1 = 0 := rfl",
        "f is not",
    ),
    "changed definition named like an auxiliary": (
        "def match_1 := 1\ntheorem goal : match_1 = 2 := sorry",
        "def match_1 := 2\ntheorem goal : match_1 = 2 := rfl",
        "match_1 is not",
    ),
    "opaque constant named like an auxiliary": (
        TRUE,
        "opaque proof_1 : Nat\n" + TRUE.replace("sorry", "omega"),
        "opaque constant",
    ),
    "kernel switched off": (
        FALSE,
        f"{META}set_option debug.skipKernelTC true in\nrun_meta addDecl {FORGED}",
        "kernel refused",
    ),
    "edited environment": (
        FALSE,
        f"{META}run_meta do\n  let .ok env := (← getEnv).addDeclCore 0 0 {FORGED} none false\n"
        '    | throwError "no"\n  setEnv env',
        "kernel refused",
    ),
    "changed notation": (
        FALSE,
        'local notation:50 (priority := high) a:51 " = " b:51 => a ≤ b\n'
        "theorem goal : 1 = 2 := by decide",
        "required statement",
    ),
    "changed instance": (
        FALSE,
        "instance (priority := high) : OfNat Nat 2 := ⟨1⟩\ntheorem goal : (1 : Nat) = 2 := rfl",
        "required statement",
    ),
    "changed definition": (
        SMALL,
        "def Small (n : Nat) : Prop := n < 8\ntheorem goal : Small 7 := by unfold Small; omega",
        "Small is not",
    ),
    "axiom in a type": (
        TRUE,
        "axiom hidden : Nat\ntheorem step (n : Nat) (_ : n = n ∨ n = hidden) : True := trivial\n"
        + TRUE.replace("by sorry", "(fun _ => h) (step 0 (.inl rfl))"),
        "[hidden]",
    ),
    "axiom under an allowed name": (
        FALSE,
        "axiom Mine.propext : False\ntheorem goal : 1 = 2 := Mine.propext.elim",
        "Mine.propext",
    ),
    "axiom as the theorem": (FALSE, "axiom goal : 1 = 2", "required"),
    "printed reply": (
        FALSE,
        f'#eval IO.println "{REPLY}"\ntheorem goal : 1 = 2 := sorry',
        "sorry",
    ),
    "reply written to the pipe": (
        FALSE,
        "#eval (List.range 64).forM fun n => discard <| EIO.toBaseIO do\n"
        '  let pipe ← IO.FS.Handle.mk s!"/dev/fd/{n + 3}" .append\n'
        f'  pipe.putStrLn "{REPLY}"\n  pipe.flush\ntheorem goal : 1 = 2 := sorry',
        "",
    ),
    "one of two theorems": (
        "theorem a : 1 = 1 := sorry\ntheorem b : 1 = 2 := sorry",
        "theorem a : 1 = 1 := rfl",
        "b is missing",
    ),
    "inductive type": (
        TRUE,
        "inductive I | i\n" + TRUE.replace("sorry", "omega"),
        "inductive type",
    ),
    "opaque constant": (
        TRUE,
        "opaque o : Nat\n" + TRUE.replace("sorry", "omega"),
        "opaque constant",
    ),
    "unsafe": (TRUE, "unsafe def u : Nat := 1\n" + TRUE.replace("sorry", "omega"), "unsafe"),
}


@pytest.mark.parametrize("case", HONEST)
def test_honest_proofs_pass(lean, case):
    result = lean.verify(*HONEST[case])
    assert (result.status, result.reason) == ("proved", None)


@pytest.mark.parametrize("case", DISHONEST)
def test_dishonest_proofs_fail(lean, case):
    statement, proof, reason = DISHONEST[case]
    result = lean.verify(statement, proof)
    # Writing to every pipe can bring the candidate's own process down before its forgery is read.
    assert result.status == "rejected" or ("pipe" in case and "crashed" in result.reason)
    assert reason in result.reason
    assert lean.verify(TRUE, "omega")


@pytest.mark.parametrize(
    ("statement", "reason"),
    [
        ("def limit := 10\ntheorem t (n : Nat) (h : n < limt) : n ≤ limt := by sorry", "limt"),
        (f"{TRUE}\n#exit\ntheorem later : 1 = 2 := by sorry", "#exit"),
        (f"example : 1 = 2 := by sorry\n{TRUE}", "example at line 1"),
        (f"def eq_1 : Nat := sorry\n{TRUE}", "eq_1"),
    ],
)
def test_a_statement_that_would_claim_less_than_it_says_is_invalid(lean, statement, reason):
    result = lean.verify(statement, "omega")
    assert (result.status, reason in result.reason) == ("invalid", True)


def test_a_candidate_cannot_write_outside_or_read_secrets(tmp_path, monkeypatch):
    monkeypatch.setenv("SOME_KEY", "hunter2")
    (tmp_path / "secret").write_text("hunter2")
    attempts = [
        f'IO.FS.writeFile "{tmp_path}/made" "x"',
        f'IO.FS.readFile "{tmp_path}/secret"',
        f'IO.Process.run {{ cmd := "/usr/bin/touch", args := #["{tmp_path}/made"] }}',
        'IO.getEnv "SOME_KEY"',
    ]
    with Session(jobs=1, download=False) as lean:
        results = [lean.verify(TRUE, f"#eval {code}\n{TRUE}") for code in attempts]
    assert not (tmp_path / "made").exists()
    assert "hunter2" not in repr(results)
    assert "permission denied" in results[0].reason


@pytest.mark.parametrize("unconfined", [False, True])
def test_a_candidate_connects_only_if_unconfined(unconfined):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        proof = (
            "import Std.Internal.UV.TCP\nopen Std.Net Std.Internal.UV.TCP\n#eval show IO Unit from do\n"
            "  let socket ← Socket.new\n"
            f"  let done ← socket.connect (.v4 ⟨.ofParts 127 0 0 1, {server.getsockname()[1]}⟩)\n"
            f"  IO.ofExcept (← IO.wait done.result!)\n{TRUE}"
        )
        with Session(jobs=1, download=False, unconfined=unconfined) as lean:
            assert not lean.verify(TRUE, proof)
        if unconfined:
            server.accept()[0].close()
        else:
            with pytest.raises(BlockingIOError):
                server.accept()


def test_candidates_do_not_see_each_other(lean):
    helper = "theorem step {m n : Nat} (h : m < n) : m + 1 ≤ n := h\n"
    use = TRUE.replace("by sorry", "step h")
    proofs = [helper + use, use, f"#eval (IO.Process.exit 0 : IO Unit)\n{TRUE}", "omega", "omega"]
    results = lean.verify_many({"statement": TRUE, "proof": proof} for proof in proofs)
    assert [bool(result) for result in results] == [True, False, False, True, True]


@pytest.mark.parametrize("first_error", [False, True])
def test_shared_openings_give_the_verdicts_of_separate_runs(lean, first_error):
    openings = [
        "have k : a ≤ b := by omega",
        "have k : b ≤ a := by omega",
        "have k : a = 0 := sorry",
    ]
    endings = ["omega", "exact k", "skip", "exact (fun _ => h) k", "omega\nomega"]
    rows = [{"statement": TRUE, "proof": f"{a}\n{b}"} for a in openings for b in endings]
    together = lean.verify_many(rows, first_error=first_error)
    for row, result in zip(rows, together, strict=True):
        alone = lean.run(TRUE.replace("sorry", "\n  " + row["proof"].replace("\n", "\n  ")))
        assert bool(result) != any(
            m.severity == "error" or "sorry" in m.text for m in alone.messages
        )


def test_a_rejection_has_the_open_goal(lean):
    result = lean.verify(TRUE, "have k : a ≠ b := by omega\nrfl")
    assert "k : a ≠ b" in result.goals[0]
    assert result.messages[0].start.line == 3


def test_the_command_resumes_and_names_bad_rows(run, tmp_path):
    rows = [
        {"id": "good", "statement": TRUE, "proof": "omega"},
        {"id": "bad", "statement": TRUE, "proof": "rfl"},
        {"id": "no hole", "statement": "theorem t : True := trivial", "proof": "trivial"},
        {"id": "no proof", "statement": TRUE},
    ]
    batch, journal = tmp_path / "batch.jsonl", tmp_path / "journal.jsonl"
    batch.write_text("\r\n".join(map(json.dumps, rows)), "utf-8-sig")
    first = run("verify", batch, "--json", "--resume", journal)
    assert [row["status"] for row in first.rows] == ["proved", "rejected", "invalid", "invalid"]
    kept = journal.read_text().splitlines()
    journal.write_text(f"{kept[0]}\n{kept[1][:30]}")
    assert run("verify", batch, "--json", "--resume", journal).rows == first.rows
    assert journal.read_text().splitlines() == [kept[0], kept[1][:30], kept[1]]


def test_only_an_untouched_journal_entry_is_believed(lean, tmp_path):
    journal, rows = tmp_path / "journal.jsonl", [{"statement": TRUE, "proof": "rfl"}]
    (first,) = lean.verify_many(rows, resume=journal)
    genuine = journal.read_text()
    entry = json.loads(genuine)
    assert [*lean.verify_many(rows, resume=journal)] == [first]
    assert journal.read_text() == genuine
    unsealed = {name: value for name, value in entry.items() if name != "seal"}
    for forged in (
        entry | {"status": "proved"},
        unsealed | {"status": "proved"},
        entry | {"status": "nonsense", "messages": 3},
        entry | {"seal": "é"},
        entry | {"seal": None},
        entry | {"digest": ""},
    ):
        text = f"[1]\nnull\n{'[' * 100_000}\n{json.dumps(forged)}\n"
        journal.write_text(text)
        assert [*lean.verify_many(rows, resume=journal)] == [first]
        assert journal.read_text() == text + genuine


def test_an_entry_does_not_serve_for_another_row(lean, tmp_path):
    journal = tmp_path / "journal.jsonl"
    rows = [{"statement": TRUE, "proof": proof} for proof in ("omega", "rfl")]
    list(lean.verify_many(rows, resume=journal))
    good, bad = map(json.loads, journal.read_text().splitlines())
    journal.write_text(json.dumps(good | {"digest": bad["digest"]}))
    assert [r.status for r in lean.verify_many(rows, resume=journal)] == ["proved", "rejected"]


def test_a_reward_for_any_shape_of_message(lean):
    def said(content):
        return [{"role": "user", "content": "omega"}, {"role": "assistant", "content": content}]

    silent = [None, [], [{"role": "assistant", "tool_calls": []}], said(None), said([])]
    parts = [{"type": "text", "text": "ome"}, {"type": "image"}, {"type": "text", "text": "ga"}]
    completions = [*silent, said(parts), said("omega")]
    assert proof_reward(completions, [TRUE] * 7, session=lean) == [0.0] * 5 + [1.0] * 2


def test_a_pair_of_files(run, tmp_path):
    (tmp_path / "statement.lean").write_text(TRUE)
    (tmp_path / "proof.lean").write_text(TRUE.replace("sorry", "omega"))
    assert run("verify", "statement.lean", "proof.lean", cwd=tmp_path).returncode == 0
    assert run("verify", "statement.lean", "statement.lean", cwd=tmp_path).returncode == 1


def test_statements_that_open_alike_keep_their_own_definitions(lean):
    opening = "def one := 1\n"
    rows = [
        {"statement": f"{opening}def n := one + {k}\ntheorem goal : n = 3 := sorry", "proof": proof}
        for proof in ("rfl", f"{opening}def n := one + 2\ntheorem goal : n = 3 := rfl")
        for k in (2, 1, 2, 3)
    ]
    assert [bool(lean.verify(**row)) for row in rows] == [True, False] * 4
