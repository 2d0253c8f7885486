"""Proposers that cost no model call."""

from collections.abc import Sequence
from dataclasses import dataclass

from resimind_lean.agent.protocols import ProposerError, Task
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.emitting import tactic_source
from resimind_lean.lean.protocol import Goal
from resimind_lean.premises.policy import kind_of
from resimind_lean.search.suggesting import Certificate, suggest
from resimind_lean.terms.term import function_of, sides

_CLOSERS = ("rfl", "assumption", "omega", "decide")
_RESHAPERS = ("intros", "constructor", "ext", "split", "ac_rfl", "contradiction")
_INDUCTIVE = ("Nat", "List")
_SPLITTABLE = ("Bool", "Option", "Exists", "Or", "And")
_DEEPEST = 12  # Steps. Beyond that, goals are only closed, since reshaping can go on for ever.


def first_goal(proof: TacticProof, task: Task) -> Goal:
    """The goal that the task's tactics act on. Raises `ProposerError` if Lean is silent."""
    try:
        return proof.at(task.state.facts).goals[0]
    except NoAnswerError as error:
        raise ProposerError(str(error)) from error


def this_round(
    proof: TacticProof, proposer: str, task: Task, rounds: Sequence[Sequence[str]]
) -> Sequence[str]:
    """The actions for the task's round, with the rounds in the policy's order."""
    rounds = [actions for actions in rounds if actions]
    if proof.policy:
        rounds = proof.policy.ordered(kind_of(proof.root.goals[0]), proposer, rounds)
    return rounds[task.round] if task.round < len(rounds) else []


@dataclass
class Certificates:
    """The searches behind `check`, offered as the `resimind` tactic."""

    proof: TacticProof
    name: str = "certificates"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        """The tactic for a certificate of the first goal, if one is found."""
        algebra = None if task.round else first_goal(self.proof, task).algebra
        found = algebra and suggest(algebra.goal, algebra.hyps, task.seconds / 2, reals=False)
        if not (algebra and isinstance(found, Certificate)) or found[:2] != (algebra.goal, ()):
            return []
        # In the tactic, a subterm that is not arithmetic is one more unknown.
        tokens = {token for side in sides([algebra.goal, *algebra.hyps]) for token in side}
        opaque = {token: f"${function_of(token)}" for token in tokens if token.startswith("@0:")}
        return [tactic_source(found.proof, found.congruences, opaque)]


@dataclass
class Portfolio:
    """Lean's own automation, quickest first."""

    proof: TacticProof
    name: str = "portfolio"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        """This round's tactics for the first goal."""
        goal = first_goal(self.proof, task)
        unfold = f" [{', '.join(goal.own_definitions)}]" if goal.own_definitions else ""
        rounds: list[Sequence[str]] = [_CLOSERS, [f"simp_all{unfold}", f"grind{unfold}"]]
        if len(task.state.facts) < _DEEPEST:
            rounds += [[*_RESHAPERS, *self._case_splits(goal, task)], ["exact?"]]
        return this_round(self.proof, self.name, task, rounds)

    def _case_splits(self, goal: Goal, task: Task) -> list[str]:
        named = [hypothesis for hypothesis in goal.hypotheses if hypothesis.is_accessible]
        splits = [f"cases {h.name}" for h in named if h.head in _SPLITTABLE]
        if not any(fact.action.startswith("induction") for fact in task.state.facts):
            splits += [f"induction {h.name}" for h in named if h.head in _INDUCTIVE]
        return splits


@dataclass
class Scripted:
    """Plays back fixed proposals, one a round. For demonstrations and tests."""

    actions: list[str]
    name: str = "scripted"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        """The next action, until there is none."""
        return [self.actions.pop(0)] if self.actions else []
