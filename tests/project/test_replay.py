"""The replay by which the kernel checks declarations again, on every version of Lean."""

import os
import subprocess

import pytest

TYPES = """\
inductive Tree (α : Type u) where
  | node : α → List (Tree α) → Array (Option (Tree α)) → Tree α

def Label := Nat

mutual
inductive Even : Nat → Prop where
  | zero : Even 0
  | succ : Odd n → Even (n + 1)
inductive Odd : Nat → Prop where
  | succ : Even n → Odd (n + 1)
end

mutual
inductive Statement where
  | block : List Value → Statement
inductive Value where
  | label : Label → Value
  | run : Option Statement → Value
end

mutual
def Tree.size : Tree α → Nat
  | .node _ children _ => sizes children + 1
def Tree.sizes : List (Tree α) → Nat
  | [] => 0
  | first :: rest => first.size + sizes rest
end

partial def forever (n : Nat) : Nat := forever (n + 1)
"""
CLAIM = "theorem claim : (Tree.node 0 [] #[]).size = 1 ∧ Odd 1 ∧ ∀ s : Statement, s = s := "
PROOF = "⟨rfl, .succ .zero, fun _ => rfl⟩\n"

DIRECT = """\
open Lean ResiMind.Repl

def theoremOf (name type value : Name) : ConstantInfo :=
  .thmInfo { name, levelParams := [], type := mkConst type, value := mkConst value }

run_meta do
  let base := (← importModules #[{ module := `Init }] {}).toKernelEnv
  let env := (← getEnv).toKernelEnv
  let own := env.constants.foldStage2 (s := ({} : Std.HashMap Name ConstantInfo)) fun own name info =>
    if [`Tree, `Label, `Even, `Odd, `Statement, `Value].contains name.getRoot then own.insert name info else own
  let attempt (label : String) (base : Kernel.Environment) (constants : Std.HashMap Name ConstantInfo) : IO Unit := do
    IO.println s!"{label} {(← (replay base constants).toBaseIO).toBool}"
  let add (infos : List ConstantInfo) := own.insertMany (infos.map fun info => (info.name, info))
  let some (.recInfo recursor) := env.find? `Tree.rec_1 | failure
  let some (.ctorInfo constructor) := env.find? `Even.zero | failure
  let some (.inductInfo type) := env.find? `Value | failure
  let some (.defnInfo label) := env.find? `Label | failure
  let link (i : Nat) := if i = 0 then ``trivial else Name.num `link i
  attempt "honest" base own
  attempt "long" base (add ((List.range 20000).map fun i => theoremOf (link (i + 1)) ``True (link i)))
  attempt "repeated" base (add [theoremOf ``trivial ``True ``True.intro])
  attempt "prelude" (← mkEmptyEnvironment).toKernelEnv
    (← importModules #[{ module := `Init.Prelude }] {}).constants.map₁
  attempt "repeated_badly" base (add [theoremOf ``trivial ``True ``Nat.zero])
  attempt "restated" base (add [theoremOf ``trivial ``False ``trivial])
  attempt "cycle" base (add [theoremOf `a ``False `b, theoremOf `b ``False `a])
  attempt "recursor" base (add [.recInfo { recursor with rules := [] }])
  attempt "constructor" base (add [.ctorInfo { constructor with name := `Even.any }])
  attempt "type" base (add [.inductInfo { type with isRec := false }])
  attempt "lone_type" base (add [.inductInfo { type with name := `Lone, all := [] }])
  attempt "incomplete" base (own.erase `Odd.succ)
  attempt "unsafe" base (add [.defnInfo { label with safety := .unsafe }])
"""


@pytest.fixture
def project(lean, tmp_path):
    for name, text in {
        "lakefile.toml": 'name = "p"\ndefaultTargets = ["P"]\n[[lean_lib]]\nname = "P"\n',
        "lean-toolchain": f"leanprover/lean4:v{lean.pool.version()}\n",
        "P.lean": TYPES + CLAIM + PROOF,
    }.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_ci_replays_nested_and_mutual_types(run, project):
    done = run("ci", project)
    assert (done.returncode, "0 problems" in done.stdout, "1 of 1" in done.stdout) == (
        0,
        True,
        True,
    )


def test_verify_replays_nested_and_mutual_types(run, project):
    (project / "Statement.lean").write_text(TYPES + CLAIM + "sorry\n")
    done = run("verify", project / "Statement.lean", project / "P.lean")
    assert done.returncode == 0, done.stdout + done.stderr


def test_only_what_the_kernel_checks_or_derives_passes(lean, tmp_path):
    build = lean.pool.build()
    (tmp_path / "Direct.lean").write_text("import ResiMind.Repl.Compat\n" + TYPES + DIRECT)
    done = subprocess.run(
        [build.toolchain.lean, tmp_path / "Direct.lean"],
        env=os.environ | {"LEAN_PATH": os.pathsep.join(map(str, build.search_path))},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    verdicts = dict(line.split()[-2:] for line in done.stdout.splitlines() if line)
    assert len(verdicts) == DIRECT.count('attempt "')
    passed = {label for label, verdict in verdicts.items() if verdict == "true"}
    assert passed == {"honest", "long", "repeated", "prelude"}
