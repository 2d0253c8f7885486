"""The library's part in a proof: lemmas to try beforehand, and what to keep afterwards."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

from resimind_lean.agent.harvest import as_theorem, haves
from resimind_lean.agent.library_proposer import Memory
from resimind_lean.agent.loop import Outcome
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.states import ProofState
from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.protocol import Goal
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.admission import certified
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.intake import Intake, examine
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import (
    Support,
    declared_in,
    is_importable,
    mentioned,
    split_header,
)
from resimind_lean.memory.lookup import candidates
from resimind_lean.memory.records import Lemma, key_of_goal
from resimind_lean.premises import ranker_cache
from resimind_lean.premises.policy import Spent, kind_of, strategy_of

_LEMMAS_FOR_A_GOAL = 8
_RELATED_LEMMAS = 4
_SCRIPTS_HARVESTED = 16


@dataclass
class LibraryUse:
    library: Library
    pool: Pool
    repl: Repl
    run: str

    def __post_init__(self) -> None:
        self.view = self.library.view()
        self._cut_short = False

    def retrieve(self, states: Sequence[ProofState], source: str) -> list[Lemma]:
        """The stored lemmas to load: those that fit a goal, and a few that are related to it."""
        own, imported, view = declared_in(source), set(split_header(source)[0]), self.view

        def can_load(lemma: Lemma, *, may_import: bool) -> bool:
            support = Support(view, [lemma])
            new = (line.split()[-1] for line in set(support.imports) - imported)
            return own.isdisjoint(support.by_constant) and all(
                may_import and is_importable(self.repl, name) for name in new
            )

        found = list[Lemma]()
        for state in states:
            fitting = candidates(view, state.goals[0].pattern)[:_LEMMAS_FOR_A_GOAL]
            related = ranker_cache.ranked(
                view, state.features(), Horizon(frozenset()), _RELATED_LEMMAS
            )
            found += (lemma for lemma in fitting if can_load(lemma, may_import=True))
            found += (lemma for lemma in view.records(related) if can_load(lemma, may_import=False))
        return list({lemma.id: lemma for lemma in found}.values())

    def proposer(self, proof: TacticProof, lemmas: Sequence[Lemma]) -> Memory:
        indexed = self.view.has_modules()
        horizon = (
            replace(Horizon.of_scope(self.view, proof.root.scope()), seq=0) if indexed else None
        )
        return Memory(proof, lemmas, self.view, horizon, self.pool.settings.project)

    def keep_search(self, goal: Goal, memory: Memory, outcome: Outcome) -> None:
        if not self.library.frozen:
            self.library.note_search(
                kind_of(goal),
                offered=[lemma.id for lemma in memory.offered.values()],
                used=[lemma.id for lemma in memory.used_in(outcome)],
                strategies=_spent_in(outcome),
            )

    def harvest(self, proof: TacticProof, outcome: Outcome, imports: Sequence[str]) -> list[str]:
        """Stores the `have` steps that held in any attempt."""
        kept = []
        scripts = (
            a
            for a in outcome.attempts
            if re.search(r"^\s*have\b", a.proposal.action or "", re.MULTILINE)
        )
        for attempt in islice(scripts, 0 if self.library.frozen else _SCRIPTS_HARVESTED):
            with suppress(
                InputError, NoAnswerError, SetupError
            ):  # The proof itself must not be lost.
                for goal, script in haves(
                    proof.visited[attempt.state.before], attempt.proposal.action or ""
                ):
                    kept += self._keep_step(goal, script, imports)
        return kept

    def _keep_step(self, goal: Goal, script: str, imports: Sequence[str]) -> list[str]:
        """Without each part of the context that it can do without."""
        view = self.library.view()
        name = f"step_{view.seq + 1}"
        support, best = Support(view, mentioned(view, f"{goal.text} {script}")), None
        for dropped in (None, *reversed(goal.hypotheses)):
            fewer = goal.model_copy(
                update={"hypotheses": tuple(h for h in goal.hypotheses if h is not dropped)}
            )
            with suppress(InputError):
                best, goal = (
                    examine(self.repl, support, as_theorem(fewer, script, name), imports),
                    fewer,
                )
            if not best:
                return []
        origin = {"run": self.run, "harvested": 1}
        return (
            [x.id for x in self.library.admit([best.model_copy(update={"origin": origin})])]
            if best
            else []
        )

    def keep_proof(self, source: str) -> list[str]:
        if self.library.frozen:
            return []
        intake = Intake(self.library, self.repl, {"run": self.run}, automatic=True)
        return [record.id for record in intake.add(source) if isinstance(record, Lemma)]

    def note_silence(self, outcome: Outcome, seconds: float) -> None:
        """A search that ran out of its `seconds`, or had a step go unanswered, met no dead end."""
        unanswered = any(attempt.verdict == "defer" for attempt in outcome.attempts)
        self._cut_short |= not outcome.solved and (unanswered or outcome.cost.seconds >= seconds)

    def keep_setback(self, goal: Goal, residual: Residual) -> list[str]:
        """A refutation, or where the search ended."""
        origin: dict[str, str | int] = {"run": self.run}
        setback = Lemma(
            name="",
            status="dead_end",
            statement=goal.target,
            hyps=tuple(hypothesis.type for hypothesis in goal.hypotheses if hypothesis.is_proof),
            key=key_of_goal(goal),
            missing=residual.goals,
            origin=origin,
        )
        if goal.algebra and residual.counterexample is not None:
            verdict = (
                Kernel(self.pool)
                .decide(goal.algebra.goal, goal.algebra.hyps, prove=False)
                .verdict()
            )
            if verdict.theorem and verdict.status == "refuted":
                setback = certified(verdict.theorem, self.pool, origin)
        # A counterexample that the kernel did not confirm in time is no dead end either.
        unsure = self._cut_short or (residual.counterexample is not None and bool(goal.algebra))
        if self.library.frozen or (setback.status == "dead_end" and unsure):
            return []
        return [self.library.admit([setback])[0].id]


def _spent_in(outcome: Outcome) -> dict[str, Spent]:
    """A success is an attempt that became a step of the proof."""
    steps = {fact.action for fact in outcome.state.facts} if outcome.solved else set()
    totals: dict[str, Spent] = {}
    for attempt in outcome.attempts:
        if action := attempt.proposal.action:
            name = strategy_of(attempt.proposal.proposer, action)
            tries, successes, seconds = totals.get(name, Spent())
            helped = attempt.verdict == "accept" and action in steps
            totals[name] = Spent(
                tries + 1, successes + helped, round(seconds + attempt.cost.seconds, 4)
            )
    return totals
