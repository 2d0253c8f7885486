"""The agent loop."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from resimind_lean.agent.audit import Attempt, Cost, Proposal, Transition
from resimind_lean.agent.budget import Budget, Ledger
from resimind_lean.agent.frontier import Frontier, Turn
from resimind_lean.agent.obligations import surviving
from resimind_lean.agent.protocols import (
    Candidate,
    Domain,
    Fact,
    Proposer,
    ProposerError,
    Ruling,
    State,
    Verifier,
)
from resimind_lean.lean.residual import Residual

_NO_PROGRESS = "no progress: what is left has been reached before, up to a cosmetic change"


@dataclass(frozen=True)
class Outcome:
    """How a search ended, and why."""

    state: State
    """The finished state, or the one that came closest."""
    reason: str
    attempts: tuple[Attempt, ...]
    cost: Cost
    interruption: Ruling | None = None

    @property
    def solved(self) -> bool:
        """Whether no obligation is left."""
        return not self.state.remainder.obligations


@dataclass(frozen=True)
class Agent:
    """Searches until the domain has no obligation left, or the budget or the proposers run out."""

    domain: Domain
    verifier: Verifier
    proposers: Sequence[Proposer]
    budget: Budget

    def run(self, facts: Sequence[Fact] = ()) -> Outcome:
        """Searches onward from these facts. A `ProposerError` is recorded, and is not raised."""
        search = _Search(self, State(tuple(facts), self.domain.remainder(facts)))
        while turn := search.next_turn():
            candidates = search.propose(turn)
            verdicts = search.verify(turn, candidates)
            for candidate, verdict in zip(candidates, verdicts, strict=True):
                search.commit(turn, candidate, verdict)
        return search.outcome()

    def revise(self, earlier: Outcome, changed: Collection[str]) -> Outcome:
        """Works again on just what rested on the changed evidence."""
        return self.run(surviving(earlier.state.facts, changed))


class _Search:
    def __init__(self, agent: Agent, start: State) -> None:
        self._agent = agent
        self._ledger = Ledger(agent.budget)
        self._frontier = Frontier(agent.proposers, start)
        self._attempts: list[Attempt] = []
        self._interruption: Ruling | None = None
        self._trouble = ""
        self._unbilled = Cost(seconds=0)

    def next_turn(self) -> Turn | None:
        finished = not self._frontier.best.remainder.obligations
        if finished or self._interruption or self._ledger.overspent():
            return None
        return self._frontier.next(self._ledger)

    def propose(self, turn: Turn) -> list[Candidate]:
        proposer, task, ledger = turn.proposer, turn.task, self._ledger
        start, calls = ledger.seconds, int(bool(proposer.model))
        ledger.model_calls += calls
        task.seconds = ledger.seconds_left
        try:
            actions = proposer.propose(task)
        except ProposerError as error:
            self._unbilled = Cost(seconds=ledger.seconds - start, model_calls=calls)
            self._give_up(turn, error)
            return []
        finally:
            task.round += 1
        self._unbilled = Cost(seconds=ledger.seconds - start, model_calls=calls)
        if not actions:
            self._frontier.drop(turn)
            return []
        ledger.stalls += 1
        tried = {verdict.candidate.action for verdict in task.feedback}
        fresh = [action for action in dict.fromkeys(actions) if action not in tried]
        if calls and not fresh:
            self._give_up(turn, ProposerError("it repeated itself"))
        fresh = fresh[: ledger.budget.attempts - ledger.attempts]
        return [Candidate(task.obligation, action, proposer.name) for action in fresh]

    def verify(self, turn: Turn, candidates: list[Candidate]) -> Sequence[Ruling]:
        if not candidates:
            return []
        self._ledger.attempts += len(candidates)
        return self._agent.verifier.verify(turn.task.state, candidates, self._ledger.seconds_left)

    def commit(self, turn: Turn, candidate: Candidate, verdict: Ruling) -> None:
        state = after = turn.task.state
        if verdict.state is not state or verdict.candidate != candidate:
            residual = self._residual(turn, "the verdict was given for another candidate or state")
            verdict = Ruling(state, candidate, "reject", residual=residual)
        elif verdict.decision == "interrupt":
            self._interruption = verdict
        elif verdict.decision == "accept":
            facts = (*state.facts, Fact(candidate.obligation, candidate.action, verdict.value))
            reached = State(facts, self._agent.domain.remainder(facts))
            if self._frontier.add(reached):
                after, self._ledger.stalls = reached, 0
            elif reached.remainder.obligations:
                verdict = replace(
                    verdict, decision="reject", residual=self._residual(turn, _NO_PROGRESS)
                )
        turn.task.feedback.append(verdict)
        self._record(candidate.action, verdict, after)

    def outcome(self) -> Outcome:
        ledger, best = self._ledger, self._frontier.best
        reason = "every proposer is exhausted"
        if self._frontier.wants_model:
            reason = f"stopped at the limit of {ledger.model_calls} model calls (--model-calls raises it)"
        reason = (ledger.overspent() or reason) + self._trouble
        if self._interruption and self._interruption.residual:
            reason = self._interruption.residual.reason
        cost = Cost(seconds=ledger.seconds, model_calls=ledger.model_calls)
        reason = reason if best.remainder.obligations else "solved"
        return Outcome(best, reason, tuple(self._attempts), cost, self._interruption)

    def _give_up(self, turn: Turn, error: ProposerError) -> None:
        self._trouble = f"; {turn.proposer.name} last failed with: {error}"
        if error.final:
            self._frontier.dismiss(turn.proposer)
        elif not turn.proposer.model:
            self._frontier.drop(turn)
        nothing = Candidate(turn.task.obligation, "", turn.proposer.name)
        verdict = Ruling(
            turn.task.state, nothing, "defer", residual=self._residual(turn, str(error))
        )
        self._record(None, verdict, turn.task.state)

    def _residual(self, turn: Turn, reason: str) -> Residual:
        return Residual(goals=(turn.task.obligation.goal,), reason=reason)

    def _record(self, action: str | None, verdict: Ruling, after: State) -> None:
        """A round's first attempt bears the cost of proposing."""
        candidate, proposing = verdict.candidate, self._unbilled
        self._unbilled = Cost(seconds=0)
        attempt = Attempt(
            proposal=Proposal(
                proposer=candidate.proposer, obligation=candidate.obligation.id, action=action
            ),
            verdict=verdict.decision,
            state=Transition(before=verdict.state.digest, after=after.digest),
            residual=verdict.residual,
            cost=Cost(
                seconds=proposing.seconds + verdict.seconds, model_calls=proposing.model_calls
            ),
        )
        self._attempts.append(attempt)
