"""`prove`: the loop on each sorry of some Lean source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from resimind_lean.agent.budget import Budget
from resimind_lean.agent.filling import fill
from resimind_lean.agent.library_proposer import Memory
from resimind_lean.agent.library_use import LibraryUse
from resimind_lean.agent.loop import Agent, Outcome
from resimind_lean.agent.models import Complete, ModelProposer
from resimind_lean.agent.numerals import OVER_NAT, rational_reading, require_agreement
from resimind_lean.agent.portfolio import Certificates, Portfolio
from resimind_lean.agent.protocols import Proposer
from resimind_lean.agent.results import ProofResult, Tally
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.agent.text import Text
from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.environments import Environment, Repl
from resimind_lean.kernel.states import ProofState, lean_text
from resimind_lean.lean.cancelling import cancellation
from resimind_lean.lean.emitting import IMPORT
from resimind_lean.lean.outline import is_lean
from resimind_lean.lean.protocol import Goal, Site
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.worker import CANCELLED
from resimind_lean.memory.loading import in_context
from resimind_lean.memory.records import Lemma, key_of_goal
from resimind_lean.premises.applicable import setbacks
from resimind_lean.premises.policy import Policy

_CONTEXT_SHOWN = 6_000  # Characters of the source in a prompt, so that a long file fits any model.


def local_proposers(proof: TacticProof) -> list[Proposer]:
    """The proposers that cost no model call."""
    return [Certificates(proof), Portfolio(proof)]


@dataclass
class Prover:
    """For one statement or file. Each goal has the whole budget."""

    repl: Repl
    budget: Budget
    model: Complete | None = None
    proposers: Callable[[TacticProof], Sequence[Proposer]] = local_proposers
    allow_code: bool = False
    reuse: LibraryUse | None = None
    judge: Callable[[str, str], str | None] | None = None
    """Given the statement and the proof, says why it is none."""
    policy: Policy | None = None
    _searches: list[tuple[TacticProof, Memory, Outcome]] = field(default_factory=list)
    tally: Tally = field(init=False)

    def __post_init__(self) -> None:
        self.tally = Tally(self.repl.pool, self.model)

    def reads(self, text: str) -> bool:
        """Whether the text is for `statement`, and is not a chain."""
        try:
            return is_lean(text, self.repl.outline)
        except (NoAnswerError, SetupError):
            return True  # `statement` then says why there is no answer.

    def statement(self, statement: str) -> ProofResult:
        """Proves a proposition, a theorem without its proof, or source with sorries.

        Bad input gives `invalid`, and a Lean that does not answer gives `unknown`.
        """
        try:
            outline = self.repl.outline(statement)
            imports = (IMPORT,) if outline.mentions("Rat") and not outline.header else ()
            text = self._text(self._in_context(outline.with_sorry()), imports)
            if rational := rational_reading(text, bare=not outline.theorems):
                self.tally.reading = OVER_NAT
                # Whoever writes a whole theorem has chosen Lean's rules. A bare formula may be anyone's.
                if not outline.theorems:
                    require_agreement(text, rational, lambda each: self._fill(each)[1])
        except (InputError, NoAnswerError, SetupError) as error:
            return self.tally.failure(error)
        return self.source(text.source, imports)

    def source(
        self, source: str, extra_imports: Sequence[str] = (), *, in_library: bool = False
    ) -> ProofResult:
        """Fills each `sorry` of a whole file. Failures are statuses, as for `statement`.

        `extra_imports` are added if a proof needs them. With `in_library`, source that imports
        nothing gets the library's indexed modules.
        """
        header: list[str] = []
        try:
            text = self._text(self._in_context(source) if in_library else source, extra_imports)
            header = [*text.outline.imports, *extra_imports]
            result = self._prove(text)
        except (InputError, NoAnswerError, SetupError) as error:
            result = self.tally.failure(error)
        searches, self._searches = self._searches, []
        # After the proof's own records, so that it does not lose its name to one of its steps.
        for proof, memory, outcome in searches:
            assert self.reuse
            self.tally.records += self.reuse.harvest(proof, outcome, header)
            self.reuse.keep_search(proof.root.goals[0], memory, outcome)
        return result.model_copy(update={"records": tuple(self.tally.records)})

    def again(self, source: str) -> tuple[str, list[Lemma]] | None:
        """Another proof for a stored statement and the records that it names, or None.

        Stores nothing. Raises `InputError` if Lean cannot read the source, and else as `Repl.run` does.
        """
        imports = (IMPORT,) if self.repl.outline(source).mentions("Rat") else ()
        filled, stuck = self._fill(self._text(source, imports))
        return None if stuck else (filled.with_imports(), filled.named())

    def _text(self, source: str, imports: Sequence[str]) -> Text:
        view = self.reuse.view if self.reuse else None
        return Text(self.repl, lean_text(source), tuple(imports), view)

    def _in_context(self, source: str) -> str:
        return in_context(self.reuse.view, self.repl, source) if self.reuse else source

    def _prove(self, text: Text) -> ProofResult:
        filled, stuck = self._fill(text)
        if cancellation.get().is_set():
            raise NoAnswerError(CANCELLED.reason)  # That is no dead end.
        if stuck:
            if self.reuse:
                for goal, residual in stuck:
                    self.tally.records += self.reuse.keep_setback(goal, residual)
            progress = filled.standalone() if filled.source != text.source else None
            return self._unfinished(text, [residual for _, residual in stuck], progress)
        if flaw := _flaw(filled.elaborate(audit=True)):
            return self.tally.result("unknown", residual=flaw)
        if self.judge and (objection := self.judge(text.standalone(), filled.standalone())):
            return self.tally.result("unknown", residual=Residual(goals=(), reason=objection))
        if self.reuse:
            self.tally.records += self.reuse.keep_proof(filled.with_imports())
        return self.tally.result("proved", proof=filled.standalone())

    def _fill(self, text: Text) -> tuple[Text, list[tuple[Goal, Residual]]]:
        """The text with each sorry filled that can be, and what is left of the others."""
        draft = text.elaborate()
        draft.raise_errors()
        goals = [hole.state.goals[0] for hole in draft.sorries]
        lemmas = (
            self.reuse.retrieve([hole.state for hole in draft.sorries], text.source)
            if self.reuse
            else []
        )
        draft = text.elaborate(lemmas) if lemmas else draft
        scripts: dict[Site, Sequence[str]] = {}
        stuck, places = [], set()
        for hole, goal in zip(draft.sorries, goals, strict=True):
            found = self._close(hole.state, goal, text.source, lemmas)
            if isinstance(found, Residual):
                stuck.append((goal, found))
                places.add(hole.site.start)
            else:
                scripts[hole.site] = found
        scripts = {site: script for site, script in scripts.items() if site.start not in places}
        return replace(text, source=fill(text.outline, scripts)) if scripts else text, stuck

    def _close(
        self, state: ProofState, goal: Goal, source: str, lemmas: Sequence[Lemma]
    ) -> Sequence[str] | Residual:
        if not goal.is_proposition:
            return state.residual("this `sorry` stands for data, not a proof")
        recalled = setbacks(self.reuse.view, key_of_goal(goal)) if self.reuse else []
        self.tally.recalled += recalled
        notes = [f"-- You may use {lemma.applied_as} : {lemma.statement}" for lemma in lemmas]
        notes += [
            f"/- An earlier attempt ended at\n{left} -/"
            for lemma in recalled
            for left in lemma.missing
        ]
        proof, outcome = self.search(state, "\n".join([source, *notes]), lemmas)
        reached = state if outcome.interruption else proof.at(outcome.state.facts)
        return reached.script.tactics if outcome.solved else reached.residual(outcome.reason)

    def _unfinished(self, text: Text, residuals: list[Residual], proof: str | None) -> ProofResult:
        shown = residuals[0]
        if false := [each for each in residuals if each.counterexample is not None]:
            if refutation := _refutation(text.elaborate(theorems=True)):
                return self.tally.result(
                    "refuted", residual=refutation, counterexample=refutation.counterexample
                )
            reason = "the goal at a `sorry` is false, but the theorem may have another proof"
            shown = false[0].model_copy(update={"reason": reason})
        goals = tuple(goal for residual in residuals for goal in residual.goals)
        return self.tally.result(
            "unknown", proof=proof, residual=shown.model_copy(update={"goals": goals})
        )

    def search(
        self, state: ProofState, source: str = "", lemmas: Sequence[Lemma] = ()
    ) -> tuple[TacticProof, Outcome]:
        """Runs the loop on one state, with `lemmas` loaded. A model is shown `source`."""
        proof = TacticProof(state, self.allow_code, self.policy)
        proposers = list(self.proposers(proof))
        memory = self.reuse and self.reuse.proposer(proof, lemmas)
        if memory:
            # Stored lemmas were chosen for this goal; a ranking is a guess, and waits for quick tactics.
            proposers.insert(0 if lemmas else len(proposers), memory)
        if self.model:
            proposers.append(ModelProposer(self.model, context=source[-_CONTEXT_SHOWN:]))
        outcome = Agent(proof, proof, proposers, self.budget).run()
        self.tally.attempts += outcome.attempts
        if self.reuse:
            self.reuse.note_silence(outcome, self.budget.seconds)
        if memory:
            self._searches.append((proof, memory, outcome))
            self.tally.premises += (lemma.name for lemma in memory.used_in(outcome))
        return proof, outcome


def _refutation(elaborated: Environment) -> Residual | None:
    """A counterexample to a whole theorem. One to a step of its proof refutes nothing."""
    places = set()
    for hole in elaborated.holes:
        # A theorem's local helpers come after it, and have its place.
        if hole.site.kind == "theorem" and hole.site.start not in places:
            places.add(hole.site.start)
            if (residual := hole.state.residual("the goal is false")).counterexample is not None:
                return residual
    return None


def _flaw(finished: Environment) -> Residual | None:
    """Each goal was proved alone. This is about the source as a whole, with the proofs put in."""
    if finished.errors:
        return Residual(
            goals=(),
            reason="the proofs do not fit into the source",
            messages=tuple(finished.errors),
        )
    for declared in finished.declared:
        if declared.forbidden:
            return Residual(
                goals=(), reason=f"{declared.name} rests on {', '.join(declared.forbidden)}"
            )
    if forbidden := [name for command in finished.commands for name in command.forbidden]:
        return Residual(goals=(), reason=f"the source has {forbidden[0]}")
    if not any(declared.is_proof for declared in finished.declared):
        return Residual(goals=(), reason="the source declares no theorem")
    return None
