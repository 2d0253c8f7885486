import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from resimind_lean.lean.toolchain import cache_folder

FILES = {
    "lakefile.toml": 'name = "p"\ndefaultTargets = ["P"]\n[[lean_lib]]\nname = "P"\n',
    "P.lean": "import P.C\n\ntheorem top : two = 2 := c\n",
    "P/C.lean": "import P.B\ntheorem c : two = 2 := b\n",
    "P/B.lean": "import P.A\ntheorem b : two = 2 := a\n",
    "P/A.lean": "def two := 2\ntheorem a : two = 2 := rfl\n",
}
MATCHING = """def total : List Nat → Nat
  | [] => 0
  | x :: xs => x + total xs
theorem empty : total [] = 0 := rfl
theorem second (xs : List Nat) (h : xs.length = 3) : xs[1] ≤ xs[1] + 1 := by omega
theorem small (n : Nat) : (match n with | 0 => 0 | _ => 1) ≤ 1 := by split <;> omega
"""
HELPERS = """def count : List Nat → Nat
  | [] => 0
  | _ :: r => count r + 1
theorem step (xs : List Nat) (h : xs.length = 3) : xs[1] ≤ xs[1] := Nat.le_refl _
"""
# For MATCHING. Never remake it.
LOCK_OF_0_1_0 = """\
a3502fb35d79ff430cee30bd9d2d7cc9 a
67176d83359a8d328c1bc9a833b225ad b
eae9d856f20144ac6c6f751515483094 c
12e14011cdd65d18cd772a2d2caedce6 empty
344be057cf00ff78d247b35f8e6b20f9 second
2cebf275b7dabbcca47827daf7f535be small
"""
UNCHECKED = """import Lean
open Lean
set_option debug.skipKernelTC true in
run_meta addDecl (.thmDecl { name := `bad, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro })
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "P").mkdir()
    (tmp_path / "lean-toolchain").write_text(
        (Path(__file__).parents[2] / "lean-toolchain").read_text()
    )
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_only_changed_modules_are_replayed(run, project):
    assert "0 problems in 5 declarations; 4 of 4" in run("ci", project).stdout
    assert "0 of 4" in run("ci", project).stdout
    (project / "P/C.lean").write_text(FILES["P/C.lean"] + "theorem d : True := trivial\n")
    done = run("ci", project)
    assert (done.returncode, "2 of 4" in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("proof", "kind", "origin"),
    [
        ("#guard_msgs (drop warning) in theorem a : two = 2 := sorry", "sorry", "sorryAx"),
        ("axiom planted : two = 2 theorem a : two = 2 := planted", "axiom", "planted"),
    ],
)
def test_what_is_planted_three_imports_deep_is_found(run, project, proof, kind, origin):
    (project / "P/A.lean").write_text(f"def two := 2\n{proof}\n")
    done = run("ci", "--json", "--sarif", "out.sarif", "--junit", "out.xml", cwd=project)
    top = next(row for row in done.rows if row["name"] == "top")
    assert (done.returncode, top["kind"], top["file"], top["line"]) == (1, kind, "P.lean", 3)
    assert top["path"] == ["top", "c", "b", "a", origin]
    assert len(json.loads((project / "out.sarif").read_text())["runs"][0]["results"]) == len(
        done.rows
    )
    assert len(ElementTree.parse(project / "out.xml").findall(".//failure")) == len(done.rows)
    assert "::error file=P.lean,line=3" in run("ci", "--github", cwd=project).stdout


def test_the_kernel_sees_what_the_build_skipped(run, project):
    (project / "P/A.lean").write_text(UNCHECKED + FILES["P/A.lean"])
    for _ in ("replayed", "remembered"):
        assert [(row["kind"], row["file"]) for row in run("ci", project, "--json").rows] == [
            ("kernel", "P/A.lean")
        ]


def test_stray_files_examples_and_build_errors(run, project):
    (project / "P/Stray.lean").write_text("theorem s : False := sorry\n")
    (project / "P.lean").write_text(FILES["P.lean"] + "example : False := sorry\n")
    found = {(row["kind"], row["file"]) for row in run("ci", project, "--json").rows}
    assert found == {("unimported", "P/Stray.lean"), ("sorry", "P.lean")}
    (project / "P.lean").write_text("\ntheorem top : False := trivial\n")
    assert [(row["kind"], row["line"]) for row in run("ci", project, "--json").rows] == [
        ("build", 2)
    ]


def test_a_locked_statement_cannot_be_weakened_or_dropped(run, project):
    assert run("ci", project, "--lock").returncode == 0
    (project / "P.lean").write_text("import P.C\ntheorem top : two = 2 := by decide\n")
    assert run("ci", project).returncode == 0
    for source in ("theorem top (_ : False) : two = 2 := c", ""):
        (project / "P.lean").write_text(f"import P.C\n{source}\n")
        assert [row["name"] for row in run("ci", project, "--json").rows] == ["top"]
    (project / "P.lean").write_text(FILES["P.lean"])
    (project / "P/A.lean").write_text(FILES["P/A.lean"].replace(":= 2", ":= 1 + 1"))
    assert {row["name"] for row in run("ci", project, "--json").rows} == {"a", "b", "c", "top"}


def test_a_helper_before_a_locked_statement_changes_nothing(run, project):
    def changed(source):
        (project / "P.lean").write_text(f"import P.C\n{source}")
        return {row["name"] for row in run("ci", project, "--json").rows}

    assert not changed(MATCHING)
    assert run("ci", project, "--lock").returncode == 0
    assert not changed(HELPERS + MATCHING)
    assert changed(HELPERS + MATCHING.replace("x + total", "x * total")) == {"empty"}
    assert changed(HELPERS + MATCHING.replace("xs[1]", "xs[2]")) == {"second"}
    assert changed(MATCHING.replace("| 0 => 0", "| 1 => 0")) == {"small"}


def test_nor_does_another_proof_in_a_definition_or_another_name_for_a_universe(run, project):
    source = """import P.C
def first (n : Nat) : Fin (n + 1) := ⟨0, by omega⟩
theorem zero : (first 1).1 = (first 1).1 := rfl
theorem same.{u} (α : Type u) (a : α) : a = a := rfl
"""
    (project / "P.lean").write_text(source)
    assert run("ci", project, "--lock").returncode == 0
    renamed = source.replace("{u} (α : Type u)", "{v} (α : Type v)")
    (project / "P.lean").write_text(renamed.replace("by omega", "Nat.succ_pos n"))
    assert run("ci", project).returncode == 0
    (project / "P.lean").write_text(source.replace("⟨0,", "⟨n,"))
    assert [row["name"] for row in run("ci", project, "--json").rows] == ["zero"]


def test_a_lock_with_literal_hashes_still_holds(run, project):
    (project / "resimind.lock").write_text(LOCK_OF_0_1_0)
    (project / "P.lean").write_text(f"import P.C\n{MATCHING}")
    assert run("ci", project).returncode == 0
    (project / "P.lean").write_text(f"import P.C\n{MATCHING.replace('x + total', 'x * total')}")
    assert [row["name"] for row in run("ci", project, "--json").rows] == ["empty"]


def test_modules_from_the_artifact_cache_are_audited(run, project):
    def audit_afresh(*settings):
        lines = ["enableArtifactCache = true", *settings, FILES["lakefile.toml"]]
        (project / "lakefile.toml").write_text("\n".join(lines))
        shutil.rmtree(project / ".lake", ignore_errors=True)
        return run("ci", project, env=os.environ | private)

    private = {"RESIMIND_CACHE": str(cache_folder()), "XDG_CACHE_HOME": str(project / ".cache")}
    (project / "P.lean").write_text(FILES["P.lean"] + "theorem bad : False := sorry\n")
    for _ in ("built", "fetched"):
        done = audit_afresh()
        assert (done.returncode, "1 problem in 6 declarations" in done.stdout) == (1, True)
    done = audit_afresh("restoreAllArtifacts = false")
    assert (done.returncode != 0, "cannot be audited" in done.stderr) == (True, True)


def test_auditing_no_module_does_not_pass(run, project):
    for name in FILES.keys() - {"lakefile.toml"}:
        (project / name).unlink()
    (project / "lakefile.toml").write_text(FILES["lakefile.toml"] + 'globs = ["P.+"]\n')
    done = run("ci", project)
    assert (done.returncode, "no module to audit" in done.stderr) == (2, True)


def test_the_baseline_only_shrinks(run, project):
    def with_sorries(*names, update=False):
        theorems = "".join(f"theorem {name} : False := sorry\n" for name in names)
        (project / "P.lean").write_text(FILES["P.lean"] + theorems)
        return run("ci", project, *["--baseline"] * update).returncode

    assert with_sorries("x", "y", update=True) == 0
    assert with_sorries("x", "y", "z", update=True) == 1
    assert with_sorries("x", update=True) == 0
    assert with_sorries("x", "y") == 1


def test_a_name_that_only_another_target_imports_is_free(run, project):
    libraries = FILES["lakefile.toml"].replace('["P"]', '["P", "Q"]') + '[[lean_lib]]\nname = "Q"\n'
    (project / "lakefile.toml").write_text(libraries)
    (project / "Q.lean").write_text("import Lean.Expr\n")
    (project / "P/A.lean").write_text(FILES["P/A.lean"] + "theorem Lean.Expr : False := sorry\n")
    (project / "P.lean").write_text(FILES["P.lean"] + "theorem bad : False := Lean.Expr\n")
    paths = sorted(row["path"] for row in run("ci", project, "--json").rows)
    assert paths == [["Lean.Expr", "sorryAx"], ["bad", "Lean.Expr", "sorryAx"]]


def test_a_resumed_verdict_does_not_outlive_its_library(run, lake, project):
    row = {"statement": "import P.A\ntheorem goal : two = 2 := sorry", "proof": "rfl"}
    (project / "batch.jsonl").write_text(json.dumps(row))
    for value, status in ((2, "proved"), (3, "rejected")):
        (project / "P/A.lean").write_text(f"def two := {value}\n")
        lake(project, "build", "P.A").check_returncode()
        done = run(
            "verify", "batch.jsonl", "--project", ".", "--resume", "kept", "--json", cwd=project
        )
        assert done.rows[0]["status"] == status
