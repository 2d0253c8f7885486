"""Whom to ask about what next: best first, with cheap local work before any model call."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace

from resimind_lean.agent.budget import Ledger
from resimind_lean.agent.obligations import ready
from resimind_lean.agent.protocols import Proposer, State, Task

# Costs, in open obligations.
_STEP = 0.1  # Of two states that are equally close, the one with the shorter proof goes first.
_ROUND = 0.4  # Three fruitless rounds outweigh one more obligation.


@dataclass(eq=False)
class Turn:
    """One proposer's standing chance at one obligation of one state."""

    proposer: Proposer
    task: Task

    @property
    def cost(self) -> float:
        """Each fruitless round counts against a state, which is what makes the search backtrack."""
        state = self.task.state
        return state.remainder.distance + _STEP * len(state.facts) + _ROUND * self.task.round

    @property
    def is_last_step(self) -> bool:
        """Whether the search has made progress and come down to one obligation."""
        return bool(self.task.state.facts) and len(self.task.state.remainder.obligations) == 1


class Frontier:
    """The states that a search has reached, and the turns that are left at each."""

    def __init__(self, proposers: Sequence[Proposer], start: State) -> None:
        self._proposers = list(proposers)
        self._turns: list[Turn] = []
        self._seen: set[Hashable] = set()
        self.best = start
        self.add(start)

    def add(self, state: State) -> bool:
        """False if the search has been here before."""
        if state.remainder.key in self._seen:
            return False
        self._seen.add(state.remainder.key)
        self.best = min(
            self.best, state, key=lambda s: (bool(s.remainder.obligations), s.remainder.distance)
        )
        for obligation in ready(state.remainder.obligations):
            task = Task(state, obligation)  # The copies share one list of feedback.
            self._turns += [Turn(proposer, replace(task)) for proposer in self._proposers]
        return True

    def next(self, ledger: Ledger) -> Turn | None:
        """The cheapest turn that the ledger allows, or None."""
        local = [turn for turn in self._turns if not turn.proposer.model]
        paid = [
            turn
            for turn in self._turns
            if turn.proposer.model and ledger.may_call_model(last_step=turn.is_last_step)
        ]
        if paid and ledger.half_spent():
            # Local search can go on for ever. From here on it gets only a first look at new states.
            local = [turn for turn in local if not turn.task.round and turn.task.state is self.best]
        return min(local or paid, key=lambda turn: turn.cost, default=None)

    def drop(self, turn: Turn) -> None:
        """Forgets a turn whose proposer has nothing more for it."""
        self._turns.remove(turn)

    def dismiss(self, proposer: Proposer) -> None:
        """Forgets a proposer and all its turns."""
        self._proposers.remove(proposer)
        self._turns = [turn for turn in self._turns if turn.proposer is not proposer]

    @property
    def wants_model(self) -> bool:
        """Whether a model still has a turn."""
        return any(turn.proposer.model for turn in self._turns)
