"""Indexed modules: their records, time, ranking, and what LeanDojo makes of them."""

import json
import shutil
from types import SimpleNamespace

import lean_dojo
import pytest

from resimind_lean import Budget, InputError, Library, Session
from resimind_lean.frontends.dojo import Dojo
from resimind_lean.lean.protocol import Module
from resimind_lean.memory.horizon import Horizon, seen_from

BASE = """\
def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

theorem double_eq (n : Nat) : double n = 2 * n := by
  induction n with
  | zero => rfl
  | succ n ih => simp only [double, ih]; omega

theorem double_pos (n : Nat) (h : 0 < n) : 0 < double n := by
  rw [double_eq]
  omega

theorem open_problem : double 3 = 7 := sorry
theorem rests_on_it : 7 = double 3 := open_problem.symm
theorem unrelated (xs : List Nat) : (xs ++ []).length = xs.length := by simp
"""
UPPER = """\
import Toy.Base

theorem double_add (a b : Nat) : double (a + b) = double a + double b := by
  simp only [double_eq]
  omega

theorem double_mul (a b : Nat) : double (a * b) = double a * b := by
  rw [double_eq, double_eq, Nat.mul_assoc]

theorem double_le (a : Nat) : a ≤ double a := double_eq a ▸ Nat.le_mul_of_pos_left a (by decide)
"""
SIDE = "import Toy.Base\n\ntheorem sideways : double 1 = 2 := double_eq 1\n"


@pytest.fixture(scope="module")
def indexed(lean, tmp_path_factory):
    project = tmp_path_factory.mktemp("toy")
    (project / "Toy").mkdir()
    for name, text in {
        "lakefile.toml": 'name = "toy"\ndefaultTargets = ["Toy"]\n[[lean_lib]]\nname = "Toy"\n',
        "lean-toolchain": f"leanprover/lean4:v{lean.pool.version()}\n",
        "Toy.lean": "import Toy.Side\nimport Toy.Upper\n",
        "Toy/Base.lean": BASE,
        "Toy/Upper.lean": UPPER,
        "Toy/Side.lean": SIDE,
    }.items():
        (project / name).write_text(text)
    with Session(project=project, library=project / "library") as session:
        yield SimpleNamespace(project=project, session=session, modules=list(session.index()))


def names(page):
    return [lemma.name for lemma in page.items]


def test_records_have_statements_hypotheses_parents_and_places(indexed):
    library = indexed.session.library
    lemma = library.get("double_pos")
    assert lemma.statement == "∀ (n : Nat), 0 < n → 0 < double n"
    assert (lemma.hyps, lemma.module, lemma.span[0]) == (("0 < n",), "Toy.Base", 10)
    assert lemma.origin == {"file": "Toy/Base.lean", "line": 10}
    assert [x.name for x in library.support("double_pos")] == ["double", "double_eq"]
    refused = {each.name: each.reason for module in indexed.modules for each in module.refused}
    assert refused == dict.fromkeys(("open_problem", "rests_on_it"), "it rests on sorryAx")
    with pytest.raises(InputError):
        library.get("rests_on_it")


def test_before_offers_only_what_the_theorem_could_have_used(indexed, run):
    where = ("--library", indexed.project / "library", "--project", indexed.project, "--json")
    could = {"double_eq", "double_pos", "double_add", "unrelated"}
    ranked = [row["name"] for row in run("memory", "search", "--before", "double_mul", *where).rows]
    assert ranked[0] == "double_eq"
    assert set(ranked) <= could
    found = run("memory", "search", "double", "--before", "double_mul", *where).rows
    assert {row["name"] for row in found} == could - {"unrelated"} | {"double"}
    goal = ("--goal", "∀ k : Nat, 0 < double k", "--before", "double_mul")
    assert "double_pos" not in [row["name"] for row in run("memory", "search", *goal, *where).rows]
    near = run("memory", "search", *goal, "--near-misses", *where).rows
    assert {row["name"]: row["missing"] for row in near}["double_pos"] == ["0 < k✝"]


def test_no_statistic_comes_from_the_future(indexed):
    """The scores are those of a library in which nothing later was ever indexed."""
    from resimind_lean.premises.ranking import Ranker

    view = indexed.session.library.view()
    for name in ("double_pos", "unrelated"):
        lemma, horizon = view.get(name), Horizon.before(view, name)
        whole = Ranker(view)
        whole.rank(lemma.features, Horizon(frozenset(view.modules())))
        then = Ranker(indexed.session.library.view(lemma.number - 1))
        now, past = (ranker.rank(lemma.features, horizon) for ranker in (whole, then))
        assert now[0].tolist() == past[0].tolist() != []
        assert now[1].tolist() == pytest.approx(past[1].tolist())


def test_private_imports_are_not_passed_on():
    modules = {
        m.name: m
        for m in (
            Module(name="A", imports=("Shown", "Hidden"), exported=("Shown",)),
            Module(name="B", imports=("A",)),
            Module(name="All", imports=("A",), opened=("A",)),
            Module(name="Classic", imports=("B",), is_classic=True),
        )
    }
    assert seen_from(modules, "B") == {"A", "Shown"}
    assert seen_from(modules, "All") == {"A", "Shown", "Hidden"}
    assert seen_from(modules, "Classic") == {"A", "B", "Shown", "Hidden"}


def test_a_change_is_handled_alone_and_makes_dependents_suspect(indexed, tmp_path):
    project = shutil.copytree(indexed.project, tmp_path / "toy")
    with Session(project=project, library=project / "library") as lean:
        library, base = lean.library, project / "Toy/Base.lean"
        assert list(lean.index()) == []
        proved = lean.prove(
            "theorem mine (k : Nat) : double (k * k) = k * double k", budget=Budget(seconds=20)
        )
        assert proved.proof.startswith("import Toy\n")
        assert proved.premises
        assert "double_eq" in [x.name for x in library.support("mine")]
        ids = {name: library.get(name).id for name in ("double_eq", "unrelated", "double_add")}

        (project / "Toy/Side.lean").write_text("\n" + SIDE)
        assert [(m.module, m.updated) for m in lean.index()] == [("Toy.Side", 1), ("Toy", 0)]

        base.write_text(BASE.replace("double n + 2", "double n + 3"))
        with pytest.raises(InputError, match="does not build"):
            list(lean.index())
        assert {library.get(name).status for name in (*ids, "mine")} == {"suspect"}

        base.write_text(BASE.replace("double n + 2", "2 + double n"))
        list(lean.index())
        assert library.get("unrelated").id == ids["unrelated"]
        assert library.get(ids["double_add"]).superseded_by == library.get("double_add").id
        statuses = [library.get(name).status for name in ("double_add", ids["double_add"], "mine")]
        assert statuses == ["proved", "suspect", "suspect"]
        assert [(x.name, x.status) for x in lean.memory.verify()] == [("mine", "proved")]

        library.revoke("double_eq", "a test")
        base.write_text("\n" + base.read_text())
        list(lean.index())
        assert [library.get(n).status for n in ("double_eq", "double_add")] == [
            "revoked",
            "suspect",
        ]


def test_a_lemma_from_another_project_does_not_stop_a_proof(indexed, tmp_path):
    with Session(project=indexed.project, library=tmp_path) as lean:
        assert [
            *lean.memory.add("import Toy\ntheorem swap (a b : Nat) : a + b = b + a := by omega")
        ]
    with Session(library=tmp_path) as lean:
        assert lean.prove("theorem t (k : Nat) : k + 2 = 2 + k")


def test_named_modules_and_bad_names(run, tmp_path):
    done = run("memory", "index", "--import", "Init.Data.Nat.Gcd", "--library", tmp_path, "--json")
    assert [row["module"] for row in done.rows] == ["Init.Data.Nat.Gcd"]
    assert Library(tmp_path).get("Nat.gcd_comm").parents
    for name in ("No.Such", "A\n#eval 1"):
        assert run("memory", "index", "--import", name, "--library", tmp_path).returncode == 2


def test_a_benchmark_is_exported_and_its_corpus_comes_back_as_candidates(indexed, run, tmp_path):
    out, where = (
        tmp_path / "out",
        ("--library", indexed.project / "library", "--project", indexed.project),
    )
    assert run("memory", "export", out, "--format", "dojo", *where).returncode == 0
    parts = [
        json.loads((out / "random" / f"{name}.json").read_text())
        for name in ("train", "val", "test")
    ]
    proofs = {proof["full_name"]: proof for part in parts for proof in part}
    assert (len(proofs), sum(map(len, parts))) == (7, 7)
    first, last = proofs["double_pos"]["traced_tactics"]
    place = {
        "full_name": "double_eq",
        "def_path": "Toy/Base.lean",
        "def_pos": [5, 1],
        "def_end_pos": [8, 47],
    }
    assert first["annotated_tactic"] == ["rw [<a>double_eq</a>]", [place]]
    assert lean_dojo.parse_goals(first["state_after"])[0].conclusion == "0 < 2 * n"
    assert (last["tactic"], last["state_after"]) == ("omega", "no goals")

    other = ("--library", tmp_path / "other")
    assert run("memory", "index", "--corpus", out / "corpus.jsonl", *other).returncode == 0
    library = Library(tmp_path / "other")
    assert {lemma.status for lemma in library.records().items} == {"candidate"}
    assert not library.search("double").items
    assert run("memory", "export", tmp_path / "again", "--format", "dojo", *other).returncode == 0
    assert (tmp_path / "again/corpus.jsonl").read_text() == (out / "corpus.jsonl").read_text()

    premise = {"full_name": "x", "code": "theorem x : False", "start": [1, 1], "end": [1, 9]}
    for change, cause in (({"verified": True}, "vouch"), ({"start": 3}, "premises[0].start")):
        (tmp_path / "bad.jsonl").write_text(
            json.dumps({"path": "X.lean", "premises": [premise | change]})
        )
        done = run("memory", "index", "--corpus", tmp_path / "bad.jsonl", *other)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_dojo_returns_lean_dojos_own_results(indexed):
    repository = SimpleNamespace(url=str(indexed.project))
    with Dojo(lean_dojo.Theorem(repository, "Toy/Upper.lean", "double_le"), timeout=1) as (
        dojo,
        start,
    ):
        assert start == lean_dojo.TacticState("a : Nat\n⊢ a ≤ double a", 0)
        for itself in ("exact double_le a", "exact sideways"):
            assert isinstance(dojo.run_tac(start, itself), lean_dojo.LeanError)
        assert dojo.run_tac(start, "sorry") == lean_dojo.ProofGivenUp()
        assert (
            dojo.run_tac(start, "exact absurd open_problem (by decide)") == lean_dojo.ProofGivenUp()
        )
        with pytest.raises(lean_dojo.DojoTacticTimeoutError):
            dojo.run_tac(start, "sleep 1500")
        state = dojo.run_tac(start, "rw [double_eq]")
        assert (state.goals[0].conclusion, dojo.is_successful) == ("a ≤ 2 * a", False)
        assert isinstance(dojo.run_tac(state, "omega"), lean_dojo.ProofFinished)
    with (
        pytest.raises(lean_dojo.DojoInitError),
        Dojo(lean_dojo.Theorem(repository, "Toy/Upper.lean", "absent")),
    ):
        pass


def test_a_project_that_imports_the_export_can_still_use_the_library(run, lake, tmp_path):
    source = "def tri : Nat → Nat\n  | 0 => 0\n  | n + 1 => tri n + (n + 1)\n"
    source += (
        "theorem tri_eq (n : Nat) : 2 * tri n = n * (n + 1) := by induction n <;> grind [tri]\n"
    )
    (tmp_path / "Tri.lean").write_text(source)
    where, project = ("--library", tmp_path / "library"), tmp_path / "export"
    assert run("memory", "add", tmp_path / "Tri.lean", *where).returncode == 0
    assert run("memory", "export", project, *where).returncode == 0
    assert lake(project, "build").returncode == 0
    statement = "import Library\ntheorem next (k : Nat) : 2 * tri (k + k) = (k + k) * (k + k + 1)"
    (result,) = run("prove", statement, "--project", project, "--json", *where).rows
    assert (result["status"], "def tri" in result["proof"]) == ("proved", False)
    assert [x.name for x in Library(tmp_path / "library").impact("tri_eq")] == ["next"]
    assert run("memory", "export", project, "--yes", *where).returncode == 0
    assert lake(project, "build").returncode == 0


NAMED_LIKE_HELPERS = """\
def half : Nat → Nat
  | 0 | 1 => 0
  | n + 2 => half n + 1
notation "½" n => half n
theorem eq_1 : half 2 = 1 := by simp [half]
theorem proof_1 : 1 = half 2 := eq_1.symm
@[simp] theorem Nat.match_1 : half 3 = 1 := rfl
theorem _spare : half 0 = 0 := rfl
private theorem eq_2 : half 2 = 1 := proof_1.symm
theorem last : half 2 = 1 := eq_2
"""


def test_a_theorem_named_like_one_of_leans_helpers_is_indexed(lean, tmp_path):
    for name, text in {
        "lakefile.toml": 'name = "toy"\ndefaultTargets = ["Toy"]\n[[lean_lib]]\nname = "Toy"\n',
        "lean-toolchain": f"leanprover/lean4:v{lean.pool.version()}\n",
        "Toy.lean": NAMED_LIKE_HELPERS,
    }.items():
        (tmp_path / name).write_text(text)
    with Session(project=tmp_path, library=tmp_path / "library") as session:
        list(session.index())
        found = {x.name for x in session.library.view().in_module("Toy")}
        assert found - {"«term½_»"} == {"half", "eq_1", "proof_1", "Nat.match_1", "_spare", "last"}
        assert {x.name for x in session.library.support("last")} == {"half", "eq_1", "proof_1"}
