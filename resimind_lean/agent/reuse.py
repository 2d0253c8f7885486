"""The library's part in a proof: lemmas to try beforehand, and what to keep afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass

from resimind_lean.agent.portfolio import first_goal
from resimind_lean.agent.protocols import Task
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.certify.finding import investigate
from resimind_lean.lean.commands import Repl
from resimind_lean.lean.goals import Goal, Residual
from resimind_lean.lean.pool import Pool
from resimind_lean.lean.theorem import Submission, Theorem
from resimind_lean.memory.admission import certified
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import Support, declared_in
from resimind_lean.memory.patterns import matches
from resimind_lean.memory.premises import DISCHARGE, key_of_goal
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.search import candidates, conclusion_of
from resimind_lean.memory.sources import Intake

_LEMMAS_FOR_A_GOAL = 8
_DEEPEST = 6


@dataclass
class Reuse:
    library: Library
    pool: Pool
    repl: Repl
    run: str

    def __post_init__(self) -> None:
        self.view = self.library.view()

    def retrieve(self, goals: Sequence[Goal], source: str) -> list[Lemma]:
        """Leaves out what would clash with a name that the source declares."""
        own = declared_in(source)
        found = (
            lemma
            for goal in goals
            for lemma in candidates(self.view, goal.pattern)[:_LEMMAS_FOR_A_GOAL]
        )
        return [lemma for lemma in found if own.isdisjoint(Support(self.view, [lemma]).by_constant)]

    def keep_proof(self, source: str) -> list[str]:
        if self.library.frozen:
            return []
        intake = Intake(self.library, self.repl, {"run": self.run}, automatic=True)
        return [record.id for record in intake.add(source) if isinstance(record, Lemma)]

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
            finding = investigate(goal.algebra.goal, goal.algebra.hyps, prove=False)
            outcome = finding.request and Submission(self.pool, finding.request).outcome()
            if isinstance(outcome, Theorem) and finding.verdict == "refuted":
                setback = certified(outcome, self.pool, origin)
        return [] if self.library.frozen else [self.library._admit([setback])[0].id]


@dataclass
class Memory:
    """Proposes the loaded lemmas that fit a goal. Lean checks every application."""

    proof: TacticProof
    lemmas: Sequence[Lemma]
    name: str = "memory"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        if task.round > 1 or len(task.state.facts) > _DEEPEST:
            return []
        pattern = first_goal(self.proof, task).pattern
        usable = (
            lemma for lemma in self.lemmas if lemma.kind == "theorem" and lemma.status == "proved"
        )
        fitting = (
            lemma
            for lemma in usable
            if next(matches(conclusion_of(lemma), pattern), None) is not None
        )
        names = [lemma.applied_as for lemma in fitting]
        if task.round:
            return [f"grind [{', '.join(names)}]"] if names else []
        uses = ("apply {} <;> " + DISCHARGE, "rw [{}]", "rw [← {}]")
        return [use.format(name) for name in names for use in uses]
