import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from resimind_lean import Budget, InputError, Library, Session

STORY = """
def twice (n : Nat) : Nat := n + n
theorem A (n : Nat) : twice n = 2 * n := by unfold twice; omega
theorem B (n : Nat) : twice n % 2 = 0 := by rw [A]; omega
-- This does not use A itself, whatever a comment says.
theorem C (n : Nat) : (twice n + 1) % 2 = 1 := by have := B n; omega
theorem D (a b : Nat) : a + b = b + a := Nat.add_comm a b
"""
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def shared(lean):
    with Session(library=False) as session:
        yield session


@pytest.fixture
def session(shared, tmp_path):
    """Warm workers, with a new library for each test."""
    shared.library = Library(tmp_path / "library")
    vars(shared).pop("memory", None)
    return shared


def statuses(library, **options):
    return {
        lemma.name: lemma.status
        for lemma in library.records(**options).items
        if lemma.kind == "theorem"
    }


def names(lemmas):
    return [lemma.name for lemma in getattr(lemmas, "items", lemmas)]


def test_revoking_and_restoring(session):
    library = session.library
    assert {record.status for record in session.memory.add(STORY)} == {"proved"}
    first_event = (library.folder / "events.jsonl").read_text().splitlines()[0]
    before = library.view().seq
    assert names(library.support("C")) == ["twice", "A", "B"]

    library.revoke("A", "it was stated too hastily")
    assert names(library.impact("A")) == ["B", "C"]
    assert statuses(library) == {"A": "revoked", "B": "suspect", "C": "suspect", "D": "proved"}
    assert statuses(library, as_of=before) == dict.fromkeys("ABCD", "proved")
    assert names(library.search("Nat A B C D")) == ["D", "twice"]
    assert not session.memory.premises("∀ k, twice k % 2 = 0").items
    assert "B" in names(session.memory.premises("∀ k, twice k % 2 = 0", as_of=before))

    (corrected,) = session.memory.add(
        "theorem A (m : Nat) : twice m = m * 2 := by unfold twice; omega"
    )
    assert [(lemma.name, lemma.status) for lemma in session.memory.verify()] == [
        ("B", "proved"),
        ("C", "proved"),
    ]
    assert corrected.id in library.get("B").parents
    assert library.get("L2").status == "revoked"
    assert not library.impact("L2")
    assert (library.folder / "events.jsonl").read_text().splitlines()[0] == first_event


def test_verify_finds_another_proof_and_leaves_the_rest_suspect(session):
    hard = "theorem W : ∃ n : Nat, n * n = 1369 := ⟨37, rfl⟩\ntheorem V : ∃ n : Nat, 1369 = n * n := W.imp fun _ => Eq.symm"
    list(session.memory.add(STORY + hard))
    for name in "AW":
        session.library.revoke(name, "doubt")
    assert {lemma.name: lemma.status for lemma in session.memory.verify()} == {
        "B": "proved",
        "C": "proved",
        "V": "suspect",
    }
    assert names(session.library.support("B")) == ["twice"]


def test_only_what_the_kernel_accepts_is_admitted(session):
    source = """axiom oracle : 1 = 2
theorem assumed : 2 = 1 := oracle.symm
theorem gap : 1 = 3 := sorry
theorem wrong : 1 = 4 := by omega
theorem built_on_gap : 3 = 1 := gap.symm
theorem compiled : 2 ^ 10 = 1024 := by native_decide
theorem fine : 1 ≤ 2 := by decide"""
    assert [record.status for record in session.memory.add(source)] == ["rejected"] * 6 + ["proved"]
    assert names(session.library.records()) == ["fine"]


def test_scopes_notation_and_repeats_survive_the_cutting(session):
    source = """namespace Shapes
open Nat
variable (w : Nat)
structure Box where
  side : Nat
notation "⟪" n "⟫" => Box.mk n
theorem side_eq : ⟪w⟫.side = w := rfl
theorem again (v : Nat) : ⟪v⟫.side = v := rfl
theorem bigger : ⟪w⟫.side < succ w := by rw [again w]; exact lt_succ_self w
end Shapes"""
    *_, side_eq, again, bigger = session.memory.add(source)
    assert again.id == side_eq.id
    assert side_eq.id in bigger.parents
    assert session.prove(
        "theorem t : (Shapes.Box.mk 4).side < Nat.succ 4 := by exact Shapes.bigger 4"
    )


def test_check_stores_each_statement_once_without_idle_hypotheses(session):
    first = session.check("x/x + y = 1 + y", hyps=["y > 3", "x != 0"])
    lemma = session.library.get(first.records[0])
    assert (lemma.hyps, lemma.origin["step"]) == (("x != 0",), 1)
    assert lemma.lean_version == session.pool.version()
    assert session.check("b/b + a = 1 + a").records == first.records
    session.library.revoke(lemma.id, "unwanted")
    assert session.check("b/b + a = 1 + a").records == first.records


def test_a_lean_theorem_is_also_stored_without_its_idle_hypothesis(session):
    (lemma,) = session.memory.add(
        "theorem t (a b : Nat) (idle : b > (5)) (h : a < 3) : a < 4 := Nat.lt_succ_of_lt h"
    )
    assert lemma.hyps == ("a < 3",)
    assert lemma.constants == ("t_general", "t")


def test_a_lemma_is_offered_only_if_its_hypotheses_follow(session):
    session.check("x/x = 1")
    offered = session.memory.premises
    assert len(offered("(t + 1)/(t + 1) + 2 = 3", ["2 ≤ t"]).items) == 1
    assert not offered("t/t = 1", ["t ≤ 2"]).items
    assert offered("t/t = 1", ["t ≤ 2"], near_misses=True).items[0].missing == ("t != 0",)

    list(session.memory.add("theorem pred_succ (n : Nat) (h : n ≠ 0) : n - 1 + 1 = n := by omega"))
    assert names(offered("theorem t (k : Nat) (h : 2 ≤ k) : k - 1 + 1 = k")) == ["pred_succ"]
    (miss,) = offered("theorem t (k : Nat) : k - 1 + 1 = k", near_misses=True).items
    assert miss.missing == ("k ≠ 0",)


def test_setbacks_come_back_with_their_goal(session):
    session.check("(a + b)^2 = a^2 + b^2")
    (refuted,) = session.memory.premises("(x + y)^2 = x^2 + y^2").items
    assert (refuted.status, refuted.counterexample) == ("refuted", {"a": "1", "b": "1"})

    witness = "theorem w : ∃ n : Nat, n * n = 1369"
    (dead_end,) = session.prove(witness, budget=Budget(attempts=4)).records
    later = session.prove(witness, model=lambda _: "exact ⟨37, rfl⟩", proposers=lambda _: [])
    assert later.recalled[0].missing == ("⊢ ∃ n, n * n = 1369",)
    assert session.library.get(dead_end).superseded_by == later.records[0]


def test_the_loop_reuses_a_lemma_and_loads_only_its_support(session):
    list(session.memory.add(STORY))
    result = session.prove("theorem E (k : Nat) : twice (k + 3) % 2 = 0")
    assert result.status == "proved"
    assert names(session.library.support("E"))[-1] == "B"
    assert "theorem A" in result.proof
    assert "theorem C" not in result.proof
    assert not session.run(result.proof).errors


def test_search_ranks_pages_and_keeps_to_its_time(session):
    library = session.library
    list(session.check_many(f"speed*{n} = {n}*speed" for n in range(2, 7)))
    moment = library.log().items[-1]["time"]
    list(session.memory.add("theorem topSpeed : 1 + 1 = 2 := rfl"))
    library.remark("speed is distance over time")
    page = library.search("speed", limit=2)
    assert (page.items[0].name, page.more) == ("topSpeed", 4)
    assert len(library.search("speed", as_of=moment).items) == 5
    assert not library.search('distance "OR* (').items
    assert [event["kind"] for event in library.log("distances").items] == ["remark"]


def test_frozen_libraries_and_namespaces(session):
    folder = session.library.folder
    for namespace in ("", "red", "blue"):
        session.library = Library(folder, namespace=namespace)
        session.check(f"{len(namespace)} = {len(namespace)}")
    assert [lemma.statement for lemma in Library(folder, namespace="red").records().items] == [
        "0 = 0",
        "3 = 3",
    ]
    session.library = Library(folder, frozen=True)
    assert session.check("9 = 9").records == ()
    with pytest.raises(InputError, match="frozen"):
        session.library.revoke("L1", "no")
    assert session.library.view().seq == 3


def test_merge_checks_everything_again(session, tmp_path):
    list(session.memory.add(STORY))
    list(session.check_many(["x + x = 2x", "x = 2x"]))
    theirs = session.library
    theirs.remark("a note")
    forged = theirs.get("D").model_copy(
        update={"key": "k", "name": "F", "constants": (), "source": "theorem F : False := sorry"}
    )
    theirs._admit([forged])
    session.library = ours = Library(tmp_path / "ours")
    del session.memory
    session.check("y + y = 2y")
    assert [record.status for record in session.memory.merge(theirs)].count("rejected") == 1
    assert sorted(statuses(ours).values()) == ["proved"] * 5 + ["refuted"]
    assert names(ours.impact("A")) == ["B", "C"]
    length = ours.view().seq
    list(session.memory.merge(theirs))
    assert ours.view().seq == length


def test_a_new_toolchain_has_everything_checked_again(session):
    (lemma,) = session.memory.add("theorem old : 1 = 1 := rfl")
    broken = {
        "key": "k",
        "name": "gone",
        "constants": (),
        "source": "theorem gone : 1 = 1 := removed_lemma",
    }
    for record in (lemma, session.library._admit([lemma.model_copy(update=broken)])[0]):
        session.library._restore(
            session.library.get(record.id), record.model_copy(update={"lean_version": "4.29.0"})
        )
    assert [lemma.status for lemma in session.memory.verify()] == ["proved", "suspect"]
    assert session.library.get("old").lean_version == session.pool.version()


def test_the_commands(run, tmp_path):
    (tmp_path / "Story.lean").write_text(STORY)
    where = ["--library", tmp_path / "library", "--json"]
    assert run("memory", "list", *where).returncode == 2
    assert len(run("memory", "add", tmp_path / "Story.lean", *where).rows) == 5
    assert [row["name"] for row in run("memory", "revoke", "A", "--reason", "x", *where).rows] == [
        "A",
        "B",
        "C",
    ]
    assert run("memory", "show", "B", "--as-of", "5", *where).rows[0]["status"] == "proved"
    assert run("memory", "show", "D", "--as-of", "2000-01-01", *where).returncode == 2
    assert [event["seq"] for event in run("memory", "log", *where).rows] == [1, 2, 3, 4, 5, 6]
    drawn = {
        form: run("memory", "graph", "--format", form, *where[:2]).stdout
        for form in ("svg", "dot", "mermaid")
    }
    assert "A (revoked)" in "".join(ElementTree.fromstring(drawn["svg"]).itertext())
    assert "L2 -> L3" in drawn["dot"]
    assert "L2 --> L3" in drawn["mermaid"]


def test_the_memory_demo(run):
    done = run("demo", "memory")
    assert done.returncode == 0
    assert "apply lemma_1" in done.stdout
    assert "suspect" in done.stdout


def test_the_starter_library_is_what_its_source_makes_and_its_export_builds(
    session, run, lake, tmp_path
):
    starter = ROOT / "theorem_memory"
    rebuilt = list(session.memory.add_file(starter / "Classical.lean"))
    stored = Library(shutil.copytree(starter, tmp_path / "copy")).records().items
    assert [(x.name, x.status, x.source, x.parents) for x in rebuilt] == [
        (x.name, "proved", x.source, x.parents) for x in stored
    ]

    export = ["memory", "export", tmp_path / "out", "--library", session.library.folder]
    assert [run(*export, *yes).returncode for yes in ([], [], ["--yes"])] == [0, 2, 0]
    for module in (starter / "lean").rglob("*.lean"):
        assert (
            module.read_text()
            == (tmp_path / "out" / module.relative_to(starter / "lean")).read_text()
        )

    mine = tmp_path / "mine"
    mine.mkdir()
    shutil.copy(tmp_path / "out" / "lean-toolchain", mine)
    requirement = f'[[require]]\nname = "library"\npath = {json.dumps(str(tmp_path / "out"))}'
    (mine / "lakefile.toml").write_text(
        f'name = "mine"\n[[lean_lib]]\nname = "Mine"\n{requirement}'
    )
    (mine / "Mine.lean").write_text(
        "import Library\nexample (x : Rat) : 4 * x * 1 ≤ (x + 1) ^ 2 := am_gm x 1"
    )
    built = lake(mine, "build", "Mine")
    assert built.returncode == 0, built.stdout + built.stderr


def test_chains_read_before_the_input_fails_are_stored(session):
    def rows():
        yield from ("x + x = 2*x", "x * x = x^2")
        raise OSError("the source broke")

    results = session.check_many(rows())
    records = [next(results).records[0] for _ in range(2)]
    with pytest.raises(OSError, match="broke"):
        next(results)
    assert [session.library.view().get(id).status for id in records] == ["proved"] * 2
