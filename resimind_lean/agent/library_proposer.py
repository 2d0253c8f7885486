"""The library as a proposer. Lean checks every use of a lemma."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import dedent

from resimind_lean.agent.loop import Outcome
from resimind_lean.agent.portfolio import first_goal, this_round
from resimind_lean.agent.protocols import ProposerError, Task
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.errors import NoAnswerError
from resimind_lean.kernel.environments import Repl
from resimind_lean.lean.protocol import Goal
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.lookup import conclusion_of
from resimind_lean.memory.patterns import matches
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View
from resimind_lean.premises import ranker_cache
from resimind_lean.premises.applicable import DISCHARGE

_DEEPEST = 6  # Steps. Rewriting with lemmas in both directions could go on for ever.
_LONGEST_SCRIPT = 400  # Characters. A longer proof seldom fits another theorem.
_PREMISES_RANKED = 24  # Later rounds try more of them, since each slows `grind` and `simp` down.
_EARLIER_PROOFS, _PREMISES_PROOFS = 4, 8  # Each borrowed proof costs an attempt.


@dataclass
class Memory:
    """Proposes the loaded lemmas that fit a goal, and the indexed premises that rank highest for it."""

    proof: TacticProof
    lemmas: Sequence[Lemma]
    view: View
    horizon: Horizon | None
    repl: Repl
    offered: dict[str, Lemma] = field(default_factory=dict)
    name: str = "memory"
    model: str | None = None
    _rounds: dict[str, list[list[str]]] = field(default_factory=dict)

    def propose(self, task: Task) -> Sequence[str]:
        """This round's uses of lemmas. Raises `ProposerError` if Lean is silent."""
        if len(task.state.facts) > _DEEPEST:
            return []
        if task.state.digest not in self._rounds:
            goal = first_goal(self.proof, task)
            self._rounds[task.state.digest] = [
                *self._with_stored(goal),
                *self._with_indexed(goal, task),
            ]
        return this_round(self.proof, self.name, task, self._rounds[task.state.digest])

    def used_in(self, outcome: Outcome) -> list[Lemma]:
        """The offered lemmas whose constants are in the checked proof term."""
        cites = (
            outcome.state.facts[-1].value.reply.cites
            if outcome.solved and outcome.state.facts
            else ()
        )
        return [lemma for name, lemma in self.offered.items() if name in cites]

    def _offer(self, lemmas: Iterable[Lemma]) -> list[str]:
        usable = {x.applied_as: x for x in lemmas if x.kind == "theorem" and x.status == "proved"}
        self.offered |= usable
        return list(usable)

    def _with_stored(self, goal: Goal) -> list[list[str]]:
        fitting = self._offer(
            x
            for x in self.lemmas
            if next(matches(conclusion_of(x), goal.pattern), None) is not None
        )
        uses = ("apply {} <;> " + DISCHARGE, "rw [{}]", "rw [← {}]")
        return [
            [use.format(name) for name in fitting for use in uses],
            _grind(self._offer(self.lemmas)),
        ]

    def _with_indexed(self, goal: Goal, task: Task) -> list[list[str]]:
        if not self.horizon:
            return []
        view = self.view
        features = self.proof.at(task.state.facts).features()
        ranked = view.records(ranker_cache.ranked(view, features, self.horizon, _PREMISES_RANKED))
        names = self._offer(ranked)
        defined = (
            n
            for n, x in view.named(goal.constants, indexed=True).items()
            if x.kind == "definition" and x.features
        )
        own = list(goal.own_definitions)
        unfolded = list(dict.fromkeys([*own, *defined]))
        single = [f"rw [{name}] <;> solve | simp_all" for name in names[:10]]
        single += [f"rw [← {name}] <;> solve | simp_all" for name in names[:4]]
        single += [f"apply {name} <;> solve | assumption | simp_all" for name in names[:8]]
        if not names:
            return []
        return [
            [
                *_grind(unfolded + names[:12]),
                *(self._neighbours(ranked) if not task.state.facts else ()),
            ],
            [*single, f"simp_all [{', '.join(own + names[:8])}]", *_grind(names[:4])],
            [
                *_grind(own + names),
                *(f"simp_all [{', '.join([*own, name])}]" for name in names[:4]),
            ],
        ]

    def _neighbours(self, ranked: Sequence[Lemma]) -> list[str]:
        """The short proofs of the theorems just before this one, and of its likeliest premises."""
        assert self.horizon
        earlier = self.view.records(sorted(self.horizon.earlier)[-_EARLIER_PROOFS:])
        lemmas = [*earlier, *ranked[:_PREMISES_PROOFS]]
        project = self.repl.pool.settings.project
        sources = [source for x in lemmas if project and (source := _source(project, x))]
        try:
            outlines = self.repl.outlines(sources) if sources else []
        except NoAnswerError as error:
            raise ProposerError(str(error)) from error
        scripts = (
            outline.source[outline.offset(part.value.end) :].lstrip(" ").removeprefix("\n")
            for outline in outlines
            for part in outline.theorems[:1]
            if part.value and part.value.by_tactics
        )
        return [dedent(script) for script in scripts if 0 < len(script) <= _LONGEST_SCRIPT]


def _source(project: Path, lemma: Lemma) -> str | None:
    path = project / str(lemma.origin.get("file"))
    if not (lemma.span and lemma.kind == "theorem" and path.is_file()):
        return None
    lines = path.read_text("utf-8-sig", "replace").split("\n")
    return "\n".join(lines[lemma.span[0] - 1 : lemma.span[2]])


def _grind(names: Sequence[str]) -> list[str]:
    """`lax` passes over what `grind` can make no pattern of."""
    return [f"grind +lax [{', '.join(names)}]"] if names else []
