"""Noticing that Lean took a statement's numbers for `Nat`, where its author may have meant `Rat`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from resimind_lean.agent.text import Text
from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Goal
from resimind_lean.lean.residual import Residual

_ROUNDING = {"HSub.hSub", "HDiv.hDiv"}
# Just above the default that makes a numeral a `Nat`. Exponents stay as they are.
_RATIONAL_NUMERALS = """attribute [default_instance 101] Rat.instOfNat
macro_rules | `($a ^ $n:num) => `(rightact% HPow.hPow $a ($n : Nat))"""
OVER_NAT = "numbers with no type are read over `Nat`, where 1/2 = 0 and 2 - 3 = 0"


def rational_reading(natural: Text, *, bare: bool) -> Text | None:
    """The text with `Rat` for its untyped numbers, if that changes it.

    A whole theorem is looked at only if a goal subtracts or divides, and a `bare` formula always.
    """
    if not bare and "-" not in natural.source and "/" not in natural.source:
        return None  # This saves an elaboration.
    first = _goals(natural)
    if not any(_rounds(goal) or (bare and "Nat" in goal.constants) for goal in first):
        return None
    rational = replace(natural, setting=_RATIONAL_NUMERALS)
    same = [goal.canonical for goal in first] == [goal.canonical for goal in _goals(rational)]
    return None if same else rational


def require_agreement(
    natural: Text, rational: Text, unproved: Callable[[Text], Sequence[tuple[Goal, Residual]]]
) -> None:
    """Raises `InputError` if the natural reading is proved and the rational one is false.

    If it subtracts or divides, it is enough that the rational one is left `unproved`.
    """
    if not (_goals(rational) and (stuck := unproved(rational))):
        return
    goal, residual = stuck[0]
    if (_rounds(goal) or residual.counterexample is not None) and not unproved(natural):
        outcome = "was not proved" if residual.counterexample is None else "is false"
        raise InputError(
            f"ambiguous: `{goal.target}` holds over `Nat`, where division rounds down and "
            f"subtraction stops at 0, but over `Rat` it {outcome}; "
            "give the type, as in `(1 : Nat)` or `(1 : Rat)`"
        )


def _rounds(goal: Goal) -> bool:
    return not _ROUNDING.isdisjoint(goal.constants)


def _goals(reading: Text) -> list[Goal]:
    elaborated = reading.elaborate()
    return [] if elaborated.errors else [hole.state.goals[0] for hole in elaborated.sorries]
