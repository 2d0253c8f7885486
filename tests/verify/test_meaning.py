"""What reaches the kernel is the author's statement, whole."""

import json

import pytest

from resimind_lean import Budget, Session
from resimind_lean.agent.open_links import prove_chain
from resimind_lean.errors import InputError
from resimind_lean.frontends.community import CommunityRepl
from resimind_lean.frontends.tools.base import Workbench
from resimind_lean.frontends.tools.proving import OpenGoal

MISSPELT = "def limit := 10\ntheorem below (n : Nat) (h : n < limt) : n ≤ limt := by "
BRIEF = Budget(attempts=40)


def test_a_misspelt_name_is_not_bound(lean, tmp_path):
    result = lean.prove(MISSPELT + "sorry")
    assert (result.status, "limt" in result.error) == ("invalid", True)
    with pytest.raises(InputError, match="limt"):
        lean.goal(MISSPELT + "sorry")
    with pytest.raises(InputError, match="limt"):
        OpenGoal(statement=MISSPELT + "sorry").run(Workbench(lean))
    with Session(library=tmp_path, jobs=1) as session:
        added = {each.name: each.status for each in session.memory.add(MISSPELT + "omega")}
    assert added == {"limit": "proved", "below": "rejected"}


def test_lean_keeps_its_defaults_on_request_and_in_the_repl_protocol(lean):
    assert lean.prove(f"set_option relaxedAutoImplicit true\n{MISSPELT}sorry").status == "proved"
    assert CommunityRepl(lean).answer(json.dumps({"cmd": MISSPELT + "omega"})) == {"env": 0}


def test_the_library_knows_a_declaration_by_what_it_is(tmp_path):
    source = """theorem eq_1 : 1 + 1 = 2 := rfl
theorem «example one» : 2 + 2 = 4 := rfl
theorem user : 1 + 1 = 2 ∧ True := ⟨eq_1, trivial⟩
namespace Inner
example : 3 = 3 := rfl
end Inner
#exit
theorem unread : 4 = 4 := rfl
"""
    with Session(library=tmp_path, jobs=1) as session:
        refusal, *added = session.memory.add(source)
    assert "#exit" in refusal.reason
    assert [(each.name, each.kind) for each in added] == [
        (name, "theorem") for name in ("eq_1", "«example one»", "user")
    ]
    assert added[2].parents == (added[0].id,)


def test_a_sorry_after_exit_is_not_proved(lean):
    result = lean.prove("theorem a : 1 = 1 := sorry\n#exit\ntheorem b : 1 = 2 := sorry")
    assert (result.status, "#exit" in result.error) == ("invalid", True)


@pytest.mark.parametrize(
    ("source", "status"),
    [
        ("theorem t (x : Rat) : x = x := by\n  have h : x * x = x := sorry\n  rfl", "unknown"),
        ("theorem t (x : Rat) : x * x = x ∨ x = x := by\n  left\n  sorry", "unknown"),
        (
            "theorem t (x : Rat) : x = x := rfl\nwhere step (y : Rat) : y * y = y := sorry",
            "unknown",
        ),
        ("theorem t : ∀ x : Rat, x * x = x := by\n  intro x\n  sorry", "refuted"),
        ("theorem a : 1 = 1 := sorry\nexample (x : Rat) : x * x = x := sorry", "refuted"),
    ],
)
def test_only_a_false_theorem_is_refuted(lean, source, status):
    result = lean.prove(source, budget=BRIEF)
    assert (result.status, result.counterexample is None) == (status, status == "unknown")


@pytest.mark.parametrize(
    ("statement", "status", "says_so"),
    [
        ("1/2 = 0 ∧ 2 - 3 = 0", "invalid", True),
        ("1/2^2 = 0 ∧ True", "invalid", True),
        ("7/2 = 3 ∧ 7 % 2 = 1", "proved", True),
        ("∀ x : Int, x^2 - 1 < x^2", "proved", False),
        ("∀ x, 0 ≤ x - 1", "invalid", True),
        ("4/2 = 2 ∧ 3^2 - 2 = 7", "proved", True),
        ("theorem t : 1/2 = 0 ∧ 2 - 3 = 0", "proved", True),
        ("(1 : Nat)/2 = 0 ∧ (2 : Nat) - 3 = 0", "proved", False),
        ("∀ n : Nat, n - 1 ≤ n", "proved", False),
    ],
)
def test_numbers_are_not_read_over_nat_in_silence(lean, statement, status, says_so):
    result = lean.prove(statement, budget=BRIEF)
    assert (result.status, "`Nat`" in (result.reading or "")) == (status, says_so)
    assert status == "proved" or result.error.startswith("ambiguous")


def abandoned(lean, chain):
    """As `check` leaves a chain when its search gives up before it has seen the divisors."""
    checked = lean.check(chain, repair=False)
    (link,) = checked.links
    given_up = {"status": "unknown", "conditions": ()}
    link = link.model_copy(update=given_up | {"claims": link.claims[:1]})
    return checked.model_copy(update=given_up | {"links": (link,), "theorems": ((),)})


def test_tactics_get_a_link_with_its_divisors(lean):
    assert prove_chain(lean.prover(), abandoned(lean, "0/(x - x) = 0")).status == "unknown"
    result = prove_chain(lean.prover(), abandoned(lean, "0/(x - 1) = 0"))
    assert (result.status, result.conditions) == ("conditional", ("x - 1",))


def test_a_divisor_too_large_to_expand_is_not_proved_away(lean):
    large = "(a + b + c + d + f + g + h + k + 1)^200"
    assert lean.prove(f"0/({large} - {large}) = 0").status in ("unknown", "undefined")


def test_a_bare_formula_that_is_false_over_rat_is_ambiguous(lean):
    assert "over `Rat` it is false" in lean.prove("∀ x, x ≥ 0", budget=BRIEF).error
    assert lean.prove("¬ ∃ x, 2 * x = 1", budget=BRIEF).reading
    assert lean.prove("∀ x : Nat, x ≥ 0", budget=BRIEF).status == "proved"


def test_a_helper_may_change_a_proof_inside_the_statement_and_nothing_else(lean):
    stated = (
        "theorem t (a : Array Nat) (h : a.size = 3) : a[{0}]'(by simp [h]) = a[{0}]'(by simp [h])"
    )
    helper = "@[simp] theorem one : (1 < 3) = True := by decide\n"
    statement = f"{stated.format(1)} := sorry"
    assert lean.verify(statement, f"{helper}{stated.format(1)} := rfl").status == "proved"
    assert lean.verify(statement, f"{helper}{stated.format(2)} := rfl").status == "rejected"
