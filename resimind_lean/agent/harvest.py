"""Finding the `have` steps worth keeping in attempts, whether or not those came to anything."""

import re
from collections.abc import Iterator
from textwrap import dedent, indent

from resimind_lean.kernel.states import ProofState
from resimind_lean.lean.protocol import Goal

_HAVE = re.compile(r"have\b[^:]*:(?!=).*?:=", re.DOTALL)
_STARTS_A_TACTIC = re.compile(r"\n(?=[^\s|)\]⟩])")
_TRIVIAL = ("assumption", "rfl", "omega", "decide", "simp")
_SECONDS = 2


def haves(state: ProofState, script: str) -> Iterator[tuple[Goal, str]]:
    """Each proved, not trivial `have` of the script as a goal of its own, with its proof."""
    for tactic in _STARTS_A_TACTIC.split(dedent(script).strip()):
        after = state.run(tactic, timeout=_SECONDS).state
        if not after:
            continue  # What follows a wrong step may not depend on it.
        if not after.texts:
            return
        if (header := _HAVE.match(tactic)) and len(after.texts) == len(state.texts):
            stated = state.run(f"{header[0]} ?_\nrotate_left", timeout=_SECONDS).state
            if stated and stated.goals[0].is_proposition:
                tried = stated.try_each([f"· {c}" for c in _TRIVIAL], timeout=_SECONDS)
                if not any(step.state for step in tried):
                    yield stated.goals[0], f"{tactic}\nassumption"
        state = after


def as_theorem(goal: Goal, proof: str, name: str) -> str:
    """Names that cannot be written get plain ones. The proof cannot have used them."""
    binders = " ".join(
        f"[{h.type}]" if h.name.startswith("inst✝") else f"({h.name} : {h.type})"
        for h in goal.hypotheses
    )
    statement = re.sub(
        r"✝([⁰¹²³⁴⁵⁶⁷⁸⁹]*)",
        lambda m: "_" + "'" * (1 + int(_digits(m[1]))),
        f"{binders} : {goal.target}",
    )
    return (
        f"set_option autoImplicit false in\ntheorem {name} {statement} := by\n{indent(proof, '  ')}"
    )


def _digits(superscripts: str) -> str:
    return superscripts.translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")) or "0"
