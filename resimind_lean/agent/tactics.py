"""Proving a Lean goal with tactics: the domain and its verifier."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from resimind_lean.agent.protocols import (
    Candidate,
    Decision,
    Fact,
    Obligation,
    Remainder,
    Ruling,
    State,
)
from resimind_lean.kernel.states import ProofState, Step
from resimind_lean.premises.policy import Policy

_DECISIONS: dict[str, Decision] = {"proved": "accept", "open": "accept", "failed": "reject"}
_SHARE_OF_TIME = 0.25  # No one tactic may use up what is left.
_CHARACTERS_FOR_A_STEP = 200  # A target so long counts as much as one more goal.
_GUESSES = re.compile(r"grind \+lax \[(.*)\]")
_SUGGESTION = re.compile(r"Try this:\s*(?:\[apply\]\s*)?(.+)", re.DOTALL)


@dataclass(frozen=True)
class TacticProof:
    """The loop's domain and verifier for a proof that starts at `root`."""

    root: ProofState
    allow_code: bool = False
    policy: Policy | None = None
    visited: dict[str, ProofState] = field(default_factory=dict)
    """By the digests that the audit has."""

    def at(self, facts: Sequence[Fact]) -> ProofState:
        """The proof state after these accepted tactics."""
        state: ProofState = facts[-1].value.state if facts else self.root
        return state

    def remainder(self, facts: Sequence[Fact]) -> Remainder:
        """The goals after these tactics, as obligations."""
        state = self.at(facts)
        # Tactics act on the first goal, so each goal waits for the one before it.
        obligations = tuple(
            Obligation(f"goal {number}", text, (f"goal {number - 1}",))
            for number, text in enumerate(state.texts, 1)
        )
        size = sum(len(text.rpartition("⊢")[2]) for text in state.texts)
        return Remainder(obligations, state.shape, len(obligations) + size / _CHARACTERS_FOR_A_STEP)

    def verify(self, state: State, candidates: Sequence[Candidate], seconds: float) -> list[Ruling]:
        """Runs each candidate tactic on the state, and gives a ruling for each."""
        timeout = max(seconds * _SHARE_OF_TIME, min(seconds, 1))
        self.visited[state.digest] = self.at(state.facts)
        actions = [candidate.action for candidate in candidates]
        steps = self.at(state.facts).try_each(actions, timeout=timeout, allow_code=self.allow_code)
        return [
            self._ruling(state, candidate, self._spelled_out(step, timeout))
            for candidate, step in zip(candidates, steps, strict=True)
        ]

    def _spelled_out(self, step: Step, timeout: float) -> Step:
        """Puts what `exact?` and its like found in their place, and drops the premises not used."""
        if step.state and re.fullmatch(r"\w+\?", step.tactic):
            for found in filter(
                None, (_SUGGESTION.match(message.text) for message in step.messages)
            ):
                explicit = step.before.run(found[1], timeout=timeout)
                if explicit.state and (explicit.status, explicit.state.shape) == (
                    step.status,
                    step.state.shape,
                ):
                    return explicit
        if step.theorem and (listed := _GUESSES.fullmatch(step.tactic)):
            used = ", ".join(name for name in listed[1].split(", ") if name in step.reply.cites)
            shorter = step.before.run(f"grind [{used}]" if used else "grind", timeout=timeout)
            return shorter if shorter.theorem else step
        return step

    def _ruling(self, state: State, candidate: Candidate, step: Step) -> Ruling:
        decision = _DECISIONS.get(step.status, "defer")
        residual = step.residual
        if residual and residual.counterexample is not None:
            # A false goal ends the search if it is the statement, and the branch if it is not.
            is_statement = not state.facts and decision != "accept"
            decision = "interrupt" if is_statement else "reject"
            residual = residual.model_copy(update={"reason": "the goal is false"})
        return Ruling(state, candidate, decision, step, residual, step.reply.nanos / 1e9)
