"""`prove`: the loop on each sorry of some Lean source, or on each open link of a chain."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from time import monotonic

from pydantic import Field

from resimind_lean.agent.audit import Attempt, Audit, Cost, Proposal, Transition
from resimind_lean.agent.budget import Budget
from resimind_lean.agent.filling import fill
from resimind_lean.agent.library_proposer import Memory
from resimind_lean.agent.library_use import LibraryUse
from resimind_lean.agent.loop import Agent, Outcome
from resimind_lean.agent.models import Complete, ModelProposer
from resimind_lean.agent.portfolio import Certificates, Portfolio
from resimind_lean.agent.protocols import Proposer
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.agent.text import Text
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult, Status
from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.environments import Environment, Repl, is_declaration, with_sorry
from resimind_lean.kernel.states import ProofState, lean_text
from resimind_lean.lean.cancelling import cancellation
from resimind_lean.lean.emitting import IMPORT, proof_source, statement_source
from resimind_lean.lean.protocol import Goal, Record, Site
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.worker import CANCELLED
from resimind_lean.memory.admission import claim_key
from resimind_lean.memory.loading import in_context, split_header
from resimind_lean.memory.records import Lemma, key_of_goal
from resimind_lean.premises.applicable import setbacks
from resimind_lean.premises.policy import Policy
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.methods import Search
from resimind_lean.terms.domain import divisors, requirements
from resimind_lean.terms.lean_source import ANY_FIELD, proposition
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, nonzero, sides

_CONTEXT_SHOWN = 6_000
_POINTS_TRIED = 300
_ROUNDING = {"HSub.hSub", "HDiv.hDiv"}
# Just above the default that makes a numeral a `Nat`. Exponents stay as they are.
_RATIONAL_NUMERALS = """attribute [default_instance 101] Rat.instOfNat
macro_rules | `($a ^ $n:num) => `(rightact% HPow.hPow $a ($n : Nat))"""
_OVER_NAT = "numbers with no type are read over `Nat`, where 1/2 = 0 and 2 - 3 = 0"


class ProofResult(Record):
    status: Status
    proof: str | None = None
    """Lean source. If the status is `unknown`, the sorries that could be filled are."""
    residual: Residual | None = None
    counterexample: dict[str, str] | None = None
    conditions: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    """What must hold for a chain's functions to have values."""
    error: str | None = None
    reading: str | None = None
    """How Lean read the statement, if its author may have meant something else."""
    recalled: tuple[Lemma, ...] = ()
    """Earlier refutations and dead ends of the same goal."""
    records: tuple[str, ...] = ()
    """What the library now has for it."""
    premises: tuple[str, ...] = ()
    """The retrieved lemmas that the proof really uses."""
    cost: Cost
    audit: Audit = Field(exclude=True, repr=False)

    def __bool__(self) -> bool:
        return self.status in ("proved", "conditional")


def local_proposers(proof: TacticProof) -> list[Proposer]:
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
    premises: list[str] = field(default_factory=list)
    _attempts: list[Attempt] = field(default_factory=list)
    _recalled: list[Lemma] = field(default_factory=list)
    _records: list[str] = field(default_factory=list)
    _reading: str | None = None
    _start: float = field(default_factory=monotonic)

    def statement(self, text: str) -> ProofResult:
        source = with_sorry(text)
        wants_tactic = re.search(r"\bRat\b", source) and not split_header(source)[0]
        source, imports = self._in_context(source), (IMPORT,) if wants_tactic else ()
        try:
            stated = Text(source, imports, self.reuse.view if self.reuse else None)
            # Whoever writes a whole theorem has chosen Lean's rules. A bare formula may be anyone's.
            self._compare_readings(stated, must_agree=not is_declaration(text))
        except (InputError, NoAnswerError, SetupError) as error:
            return self._failure(error)
        return self.source(source, imports)

    def _in_context(self, source: str) -> str:
        return in_context(self.reuse.view, self.repl, source) if self.reuse else source

    def _compare_readings(self, natural: Text, *, must_agree: bool) -> None:
        """Notices if a goal subtracts or divides, and has numbers that Lean took for `Nat`."""

        def goals(reading: Text) -> list[Goal]:
            elaborated = reading.elaborate(self.repl)
            return [] if elaborated.errors else [hole.state.goals[0] for hole in elaborated.sorries]

        first = goals(natural) if "-" in natural.source or "/" in natural.source else []
        if not any(_ROUNDING.intersection(goal.constants) for goal in first):
            return
        rational = replace(natural, setting=_RATIONAL_NUMERALS)
        second = goals(rational)
        if [goal.canonical for goal in first] == [goal.canonical for goal in second]:
            return
        self._reading = _OVER_NAT
        if must_agree and second and (stuck := self._fill(rational)[1]):
            if self._fill(natural)[1]:
                return
            goal, residual = stuck[0]
            outcome = "was not proved" if residual.counterexample is None else "is false"
            raise InputError(
                f"ambiguous: `{goal.target}` holds over `Nat`, where division rounds down and "
                f"subtraction stops at 0, but over `Rat` it {outcome}; "
                "give the type, as in `(1 : Nat)` or `(1 : Rat)`"
            )

    def source(self, source: str, extra_imports: Sequence[str] = ()) -> ProofResult:
        result = self._source(source, extra_imports)
        searches, self._searches = self._searches, []
        # After the proof's own records, so that it does not lose its name to one of its steps.
        for proof, memory, outcome in searches if self.reuse else ():
            assert self.reuse
            imports = [*split_header(source)[0], *extra_imports]
            self._records += self.reuse.harvest(proof, outcome, imports)
            self.reuse.keep_search(proof.root.goals[0], memory, outcome)
        return result.model_copy(update={"records": tuple(self._records)})

    def _source(self, source: str, extra_imports: Sequence[str]) -> ProofResult:
        try:
            text = Text(
                lean_text(source), tuple(extra_imports), self.reuse.view if self.reuse else None
            )
            filled, stuck = self._fill(text)
            if cancellation.get().is_set():
                raise NoAnswerError(CANCELLED.reason)  # That is no dead end.
            if stuck:
                for goal, residual in stuck:
                    self._records += self.reuse.keep_setback(goal, residual) if self.reuse else []
                progress = filled.standalone(self.repl) if filled.source != text.source else None
                return self._unfinished(text, [residual for _, residual in stuck], progress)
            if flaw := _flaw(filled.elaborate(self.repl, audit=True)):
                return self._result("unknown", residual=flaw)
            if self.judge and (
                objection := self.judge(text.standalone(self.repl), filled.standalone(self.repl))
            ):
                return self._result("unknown", residual=Residual(goals=(), reason=objection))
            self._records += self.reuse.keep_proof(filled.with_imports()) if self.reuse else []
            return self._result("proved", proof=filled.standalone(self.repl))
        except (InputError, NoAnswerError, SetupError) as error:
            return self._failure(error)

    def _failure(self, error: Exception) -> ProofResult:
        if isinstance(error, InputError):
            return self._result("invalid", error=str(error))
        return self._result("unknown", residual=Residual(goals=(), reason=str(error)))

    def again(self, source: str) -> tuple[str, list[Lemma]] | None:
        """Another proof for a stored statement, and the records it names. Stores nothing."""
        text = Text(source, (IMPORT,) * ("Rat" in source), self.reuse.view if self.reuse else None)
        filled, stuck = self._fill(text)
        return None if stuck else (filled.with_imports(), filled.named())

    def _fill(self, text: Text) -> tuple[Text, list[tuple[Goal, Residual]]]:
        """The text with each sorry filled that can be, and what is left of the others."""
        draft = text.elaborate(self.repl)
        draft.raise_errors()
        goals = [hole.state.goals[0] for hole in draft.sorries]
        lemmas = (
            self.reuse.retrieve([hole.state for hole in draft.sorries], text.source)
            if self.reuse
            else []
        )
        draft = text.elaborate(self.repl, lemmas) if lemmas else draft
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
        return replace(text, source=fill(text.source, scripts)), stuck

    def _close(
        self, state: ProofState, goal: Goal, source: str, lemmas: Sequence[Lemma]
    ) -> Sequence[str] | Residual:
        if not goal.is_proposition:
            return state.residual("this `sorry` stands for data, not a proof")
        recalled = setbacks(self.reuse.view, key_of_goal(goal)) if self.reuse else []
        self._recalled += recalled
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
            if refutation := _refutation(text.elaborate(self.repl, theorems=True)):
                return self._result(
                    "refuted", residual=refutation, counterexample=refutation.counterexample
                )
            reason = "the goal at a `sorry` is false, but the theorem may have another proof"
            shown = false[0].model_copy(update={"reason": reason})
        goals = tuple(goal for residual in residuals for goal in residual.goals)
        return self._result(
            "unknown", proof=proof, residual=shown.model_copy(update={"goals": goals})
        )

    def search(
        self, state: ProofState, source: str = "", lemmas: Sequence[Lemma] = ()
    ) -> tuple[TacticProof, Outcome]:
        proof = TacticProof(state, self.allow_code, self.policy)
        proposers = list(self.proposers(proof))
        memory = self.reuse and self.reuse.proposer(proof, lemmas)
        if memory:
            # Stored lemmas were chosen for this goal; a ranking is a guess, and waits for quick tactics.
            proposers.insert(0 if lemmas else len(proposers), memory)
        if self.model:
            proposers.append(ModelProposer(self.model, context=source[-_CONTEXT_SHOWN:]))
        outcome = Agent(proof, proof, proposers, self.budget).run()
        self._attempts += outcome.attempts
        if self.reuse:
            self.reuse.note_silence(outcome, self.budget.seconds)
        if memory:
            self._searches.append((proof, memory, outcome))
            self.premises += (lemma.name for lemma in memory.used_in(outcome))
        return proof, outcome

    def chain(self, checked: ChainResult) -> ProofResult:
        """Certificates have had their turn; tactics now get the links that they left open."""
        for number, link in enumerate(checked.links, 1):
            self._attempts.append(_certificate_attempt(number, link))
            if self.reuse:
                self._recalled += setbacks(
                    self.reuse.view, claim_key(link.claims[0], link.claims[1:])
                )
        self._records += checked.records
        if checked.status in (*FAILURES, "invalid"):
            fields = {"counterexample": checked.counterexample, "error": checked.error}
            return self._result(checked.status, residual=checked.residual, **fields)
        theorems, conditions, domain = [], list(checked.conditions), list(checked.domain)
        for number, (link, accepted) in enumerate(
            zip(checked.links, checked.theorems, strict=True), 1
        ):
            if accepted:
                request = accepted[0].request
                theorems.append(
                    f"theorem link{number} : {statement_source(request)} :=\n  {proof_source(request)}"
                )
                continue
            # The search may have given up before it came to the divisors.
            goal, *given = link.claims
            divided = divisors(sides(link.claims))
            added = [nonzero(term) for term in divided if nonzero(term) not in given]
            if divided and not _satisfiable([*given, *added], self.budget.seconds):
                return self._left_open(link, "no point was found at which no divisor is zero")
            # Over `Rat` a tactic could use that no square is 2, which the author does not mean.
            general = proposition(goal, [*given, *added], ANY_FIELD)
            found = self.source(
                self._in_context(f"theorem link{number} : {general} := by\n  sorry")
            )
            if not (found and found.proof):
                return self._left_open(
                    link, found.residual.reason if found.residual else found.error
                )
            theorems.append(found.proof)
            conditions += (*link.conditions, *(PLAIN.term(claim.lhs) for claim in added))
            domain += (
                str(each) for each in requirements(goal[1:]) if each.claim not in (*given, *added)
            )
        return self._result(
            "conditional" if conditions or domain else "proved",
            proof="\n\n".join([IMPORT, *theorems]),
            conditions=tuple(dict.fromkeys(conditions)),
            domain=tuple(dict.fromkeys(domain)),
        )

    def _left_open(self, link: LinkResult, reason: str | None) -> ProofResult:
        residual = link.residual and link.residual.model_copy(update={"reason": reason})
        return self._result("unknown", residual=residual)

    def _result(self, status: Status, **fields: object) -> ProofResult:
        calls = sum(attempt.cost.model_calls for attempt in self._attempts)
        cost = Cost(seconds=monotonic() - self._start, model_calls=calls)
        model = ModelProposer(self.model).model if self.model else None
        audit = Audit(
            lean_version=self.repl.pool.version(),
            model=model,
            attempts=tuple(self._attempts),
            cost=cost,
        )
        return ProofResult.model_validate(
            {
                "status": status,
                "reading": self._reading,
                "cost": cost,
                "audit": audit,
                "recalled": self._recalled,
                "records": self._records,
                "premises": tuple(dict.fromkeys(self.premises)),
                **fields,
            }
        )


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


def _satisfiable(claims: Sequence[Claim], seconds: float) -> bool:
    """Conditions that can never hold together would let a tactic prove anything."""
    with suppress(GaveUp, OverflowError, RecursionError), Limit(seconds):
        return Search(claims).point(claims, _POINTS_TRIED) is not None
    return False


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


def _certificate_attempt(number: int, link: LinkResult) -> Attempt:
    passed = link.status in ("proved", "conditional")
    return Attempt(
        proposal=Proposal(
            proposer="certificates", obligation=f"link {number}", action=link.statement
        ),
        verdict="accept" if passed else "defer" if link.status == "unknown" else "interrupt",
        state=Transition(before="open", after="closed" if passed else "open"),
        residual=link.residual,
        cost=Cost(seconds=0),
    )
