"""Finding the `have` steps worth keeping in attempts, whether or not those came to anything."""

from collections.abc import Iterator
from textwrap import indent

from resimind_lean.kernel.states import ProofState
from resimind_lean.lean.outline import Outline
from resimind_lean.lean.protocol import Goal

_TRIVIAL = ("assumption", "rfl", "omega", "decide", "simp")
_SECONDS_FOR_A_STEP = 2  # Harvesting delays the result, so a slow step is passed over.


def haves(state: ProofState, script: Outline) -> Iterator[tuple[Goal, str]]:
    """Each proved, not trivial `have` among the script's tactics, as a goal with its proof."""
    for part in script.found.parts:
        tactic = script.text(part)
        after = state.run(tactic, timeout=_SECONDS_FOR_A_STEP).state
        if not after:
            continue  # What follows a wrong step may not depend on it.
        if not after.texts:
            return
        is_have = part.keyword == "have" and part.has_type
        if is_have and part.value and len(after.texts) == len(state.texts):
            claim = script.source[script.offset(part.start) : script.offset(part.value.start)]
            # Names that cannot be written get plain ones, so that the goal can be stated.
            stating = f"{claim}:= ?_\nrotate_left\nexpose_names"
            stated = state.run(stating, timeout=_SECONDS_FOR_A_STEP).state
            if stated and stated.goals[0].is_proposition:
                tried = stated.try_each([f"· {c}" for c in _TRIVIAL], timeout=_SECONDS_FOR_A_STEP)
                if not any(step.state for step in tried):
                    yield stated.goals[0], f"{tactic}\nassumption"
        state = after


def as_theorem(goal: Goal, proof: str, name: str) -> str:
    """The source of a theorem with that name, which states the goal and has these tactics."""
    binders = " ".join(
        f"[{h.name} : {h.type}]" if h.is_instance else f"({h.name} : {h.type})"
        for h in goal.hypotheses
    )
    return (
        "set_option autoImplicit false in\n"
        f"theorem {name} {binders} : {goal.target} := by\n{indent(proof, '  ')}"
    )
