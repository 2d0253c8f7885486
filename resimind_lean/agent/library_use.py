"""The library's part in a proof: lemmas to try beforehand, and what to keep afterwards."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from textwrap import dedent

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
from resimind_lean.memory.loading import Support, compatible, is_importable, mentioned
from resimind_lean.memory.lookup import candidates
from resimind_lean.memory.records import Lemma, key_of_goal
from resimind_lean.premises import ranker_cache
from resimind_lean.premises.policy import Spent, kind_of, strategy_of

# Lean checks each stored lemma again when it is loaded, so only a few are.
_LEMMAS_FOR_A_GOAL = 8
_RELATED_LEMMAS = 4
_SCRIPTS_HARVESTED = 16  # Each is run again step by step, which delays the result.


@dataclass
class LibraryUse:
    """Reads and writes the library for one prover. A frozen library is only read."""

    library: Library
    pool: Pool
    repl: Repl
    run: str

    def __post_init__(self) -> None:
        self.view = self.library.view()
        self._cut_short = False

    def retrieve(self, states: Sequence[ProofState], source: str) -> list[Lemma]:
        """The stored lemmas to load: those that fit a goal, and a few that are related to it."""
        outline = self.repl.outline(source)
        own, imported, view = outline.declared, set(outline.imports), self.view
        is_module = "module" in outline.header  # It can import only other modules.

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
            found += (lemma for lemma in fitting if can_load(lemma, may_import=not is_module))
            found += (lemma for lemma in view.records(related) if can_load(lemma, may_import=False))
        ambiguous = view.clashes().keys()  # A proof could not say which record it means.
        citable = {x.id: x for x in found if x.applied_as not in ambiguous}
        return compatible(view, mentioned(view, outline), citable.values())

    def proposer(self, proof: TacticProof, lemmas: Sequence[Lemma]) -> Memory:
        """The proposer of the loaded `lemmas`, and of indexed premises, for this proof."""
        indexed = self.view.has_modules()
        horizon = (
            replace(Horizon.of_scope(self.view, proof.root.scope()), seq=0) if indexed else None
        )
        return Memory(proof, lemmas, self.view, horizon, self.repl)

    def keep_search(self, goal: Goal, memory: Memory, outcome: Outcome) -> None:
        """Logs what the search was offered, what it used and what each strategy cost."""
        if not self.library.frozen:
            self.library.note_search(
                kind_of(goal),
                offered=[lemma.id for lemma in memory.offered.values()],
                used=[lemma.id for lemma in memory.used_in(outcome)],
                strategies=_spent_in(outcome),
            )

    def harvest(self, proof: TacticProof, outcome: Outcome, imports: Sequence[str]) -> list[str]:
        """Stores the `have` steps that held in any attempt, and returns the records' ids."""
        kept: list[str] = []
        # Lean is asked only about the scripts that have the word at all.
        attempts = [a for a in outcome.attempts if "have" in (a.proposal.action or "")]
        for attempt in [] if self.library.frozen else attempts[:_SCRIPTS_HARVESTED]:
            # The proof itself must not be lost.
            with suppress(InputError, NoAnswerError, SetupError):
                action = dedent(attempt.proposal.action or "").strip()
                (script,) = self.repl.outlines([action], tactics=True)
                if any(part.keyword == "have" for part in script.found.parts):
                    for goal, steps in haves(proof.visited[attempt.state.before], script):
                        kept += self._keep_step(goal, steps, imports)
        return kept

    def _keep_step(self, goal: Goal, script: str, imports: Sequence[str]) -> list[str]:
        """Without each part of the context that it can do without."""
        view = self.library.view()
        name = f"step{self.library.new_suffix(goal.canonical)}"
        named = mentioned(view, self.repl.outline(as_theorem(goal, script, name)))
        support, best = Support(view, named), None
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
        """Offers the finished source to the library, and returns the records' ids."""
        if self.library.frozen:
            return []
        intake = Intake(self.library, self.repl, {"run": self.run}, automatic=True)
        return [record.id for record in intake.add(source) if isinstance(record, Lemma)]

    def note_silence(self, outcome: Outcome, seconds: float) -> None:
        """A search that ran out of its `seconds`, or had a step go unanswered, met no dead end."""
        unanswered = any(attempt.verdict == "defer" for attempt in outcome.attempts)
        self._cut_short |= not outcome.solved and (unanswered or outcome.cost.seconds >= seconds)

    def keep_setback(self, goal: Goal, residual: Residual) -> list[str]:
        """Stores a refutation, or where the search ended, and returns the record's id if any."""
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
                Kernel(self.pool, reals=False)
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
