"""However Lean lets a theorem be written, each operation that takes one reads it."""

import pytest

from resimind_lean import Session
from resimind_lean.agent.portfolio import Scripted
from resimind_lean.frontends.tools.base import Workbench
from resimind_lean.frontends.tools.proving import OpenGoal
from resimind_lean.memory.library import Library

CLAIM = "t (a b : Nat) : a + b = b + a"
FORMS = {
    "attribute": f"@[simp] theorem {CLAIM}",
    "private": f"private theorem {CLAIM}",
    "doc comment": f"/-- doc -/ theorem {CLAIM}",
    "sorry in a comment": f"-- no sorry here\ntheorem {CLAIM}",
    "sorry in a string": f'def word := "sorry"\ntheorem {CLAIM}',
    "import in a comment": f"/-\nimport No.Such.Module\n-/\ntheorem {CLAIM}",
    "public import": f"module\npublic import Init.Core\npublic theorem {CLAIM}",
    "imports on one line": f"import Init.Core import Init.Omega theorem {CLAIM}",
    "own notation": 'infixl:65 " +++ " => Nat.add\ntheorem t (a b : Nat) : a + b = b + a ∧ 0 +++ 0 = 0',
}
SWAP = "theorem swap (x y : Nat) : x + y = y + x := by omega"
MODULE = """module

public import Init.Core
meta import Init.Omega

@[expose] public section Doubling
namespace Twice

def double (n : Nat) := n + n

@[simp] theorem double_eq (n : Nat) (h : 0 < n /- ) -/) : double n = 2 * n := by
  rw [double, Nat.two_mul]

end Twice
end Doubling

private theorem helper : Twice.double 2 = 4 := rfl
public theorem four : Twice.double 2 + 0 = 4 := helper
"""


@pytest.fixture(params=FORMS)
def form(request):
    return FORMS[request.param]


@pytest.fixture(scope="module")
def lean():
    """Each further header takes memory, so these get workers of their own."""
    with Session(jobs=1, download=False) as session:
        yield session


@pytest.fixture
def stored(lean, tmp_path):
    return lean.with_library(Library(tmp_path))


def test_prove(lean, form):
    result = lean.prove(form)
    assert result.status == "proved"
    assert result.proof.startswith(form)


def test_prove_with_a_library(stored, form):
    list(stored.memory.add(SWAP))
    result = stored.prove(form)
    assert result.status == "proved"
    assert not stored.guarded().run(result.proof).errors


def test_open_goal(lean, form):
    (goal,) = OpenGoal(statement=form).run(Workbench(lean))["goals"]
    assert "⊢ a + b = b + a" in goal


@pytest.mark.parametrize("whole", [False, True])
def test_verify(lean, form, whole):
    proof = "simp [Nat.add_comm]"
    statement = f'{form} := by sorry\n/- /- nested -/ := sorry -/ def last := ":= sorry"'
    result = lean.verify(statement, f"{form} := by {proof}" if whole else f"-- theorem t\n{proof}")
    assert (result.status, result.reason) == ("proved", None)


def test_memory_search(stored, form):
    list(stored.memory.add(SWAP))
    goal = form.partition(" ∧ ")[0]
    assert [lemma.name for lemma in stored.memory.premises(goal).items] == ["swap"]


def test_memory_add(stored, form):
    records = list(stored.memory.add(f"{form} := by simp [Nat.add_comm]"))
    assert {record.status for record in records} == {"proved"}
    assert records[-1].name == "t"
    assert {record.status for record in stored.memory.verify(everything=True)} == {"proved"}


def test_memory_add_takes_a_module(stored):
    records = list(stored.memory.add(MODULE))
    assert [(record.name, record.status) for record in records] == [
        (name, "proved") for name in ("Twice.double", "Twice.double_eq", "helper", "four")
    ]
    assert records[0].imports == ("import Init.Core", "import Init.Omega")
    assert "Twice.double_eq_general" in records[1].constants
    assert {record.status for record in stored.memory.verify(everything=True)} == {"proved"}


def test_a_module_stays_a_module_when_its_proof_uses_a_stored_lemma(stored):
    list(stored.memory.add("theorem root : ∃ n : Nat, n * n = 1369 := ⟨37, rfl⟩"))
    result = stored.prove("module\npublic theorem t : ∃ k : Nat, k * k = 1369")
    assert (result.status, result.premises) == ("proved", ("root",))
    assert result.proof.startswith("module\n")
    assert not stored.guarded().run(result.proof).errors


def test_a_step_is_harvested_under_names_that_cannot_be_written(stored):
    script = (
        "intros\nhave k : ∃ n : Nat, n * n = 1369 ∧ n ≤ 37 + ‹Nat› :=\n  ⟨37, rfl, by omega⟩\nrfl"
    )
    statement = "theorem t : ∀ (α : Type) [Inhabited α] (m : Nat), m = m + 1"
    stored.prove(statement, proposers=lambda _: [Scripted([script])])
    (step,) = stored.library.records(["proved"]).items
    assert "1369" in step.statement


def test_a_reply_that_cannot_be_outlined_costs_its_neighbours_nothing():
    statement = f"theorem {CLAIM} := by sorry"
    rows = [{"statement": statement, "proof": proof} for proof in ("sorry " * 300_000, "omega")]
    with Session(jobs=1, timeout=3, download=False) as lean:
        hopeless, honest = lean.verify_many(rows)
    assert (bool(hopeless), honest.status) == (False, "proved")
