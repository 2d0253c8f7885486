"""`prove`: the loop on each sorry of some Lean source, or on each open link of a chain."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import monotonic

from pydantic import Field

from resimind_lean.agent.audit import Attempt, Audit, Cost, Proposal, Transition
from resimind_lean.agent.budget import Budget
from resimind_lean.agent.filling import fill
from resimind_lean.agent.loop import Agent, Outcome
from resimind_lean.agent.models import Complete, ModelProposer
from resimind_lean.agent.portfolio import Certificates, Portfolio
from resimind_lean.agent.protocols import Proposer
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult, Status
from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.lean.commands import Environment, Repl, with_sorry
from resimind_lean.lean.goals import Residual
from resimind_lean.lean.messages import Record, Site
from resimind_lean.lean.source import IMPORT, proof_source, statement_source
from resimind_lean.lean.states import ProofState, lean_text
from resimind_lean.terms.lean_source import ANY_FIELD, proposition

_CONTEXT_SHOWN = 6_000


class ProofResult(Record):
    status: Status
    proof: str | None = None
    """Lean source. If the status is `unknown`, the sorries that could be filled are."""
    residual: Residual | None = None
    counterexample: dict[str, str] | None = None
    conditions: tuple[str, ...] = ()
    error: str | None = None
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
    _attempts: list[Attempt] = field(default_factory=list)
    _start: float = field(default_factory=monotonic)

    def statement(self, text: str) -> ProofResult:
        source = with_sorry(text)
        if not re.search(r"\bRat\b", source) or re.search(
            r"^\s*(import|module)\b", source, re.MULTILINE
        ):
            return self.source(source)
        return self.source(source, header=IMPORT)

    def source(self, source: str, header: str | None = None) -> ProofResult:
        """`header` is loaded apart from the source, so that it shifts no line numbers."""
        try:
            return self._source(lean_text(source), header)
        except InputError as error:
            return self._result("invalid", error=str(error))
        except (NoAnswerError, SetupError) as error:
            return self._result("unknown", residual=Residual(goals=(), reason=str(error)))

    def _source(self, source: str, header: str | None) -> ProofResult:
        base = None if header is None else self.repl.run(header).handle
        draft = self.repl.run(source, base)
        draft.raise_errors()
        scripts: dict[Site, Sequence[str]] = {}
        stuck: list[tuple[Site, Residual]] = []
        for hole in draft.sorries:
            if not hole.state.goals[0].is_proposition:
                stuck.append(
                    (hole.site, hole.state.residual("this `sorry` stands for data, not a proof"))
                )
                continue
            proof, outcome = self.search(hole.state, source)
            reached = proof.at(outcome.state.facts)
            if outcome.solved:
                scripts[hole.site] = reached.script.tactics
            else:
                stuck.append(
                    (
                        hole.site,
                        (hole.state if outcome.interruption else reached).residual(outcome.reason),
                    )
                )
        places = {site.start for site, _ in stuck}
        filled = fill(
            source, {site: script for site, script in scripts.items() if site.start not in places}
        )
        shown = f"{header}\n\n{filled}" if header and "resimind" in filled else filled
        if stuck:
            return self._unfinished([residual for _, residual in stuck], shown if scripts else None)
        if flaw := _flaw(self.repl.run(filled, base, audit=True)):
            return self._result("unknown", residual=flaw)
        return self._result("proved", proof=shown)

    def _unfinished(self, residuals: list[Residual], proof: str | None) -> ProofResult:
        for residual in residuals:
            if residual.counterexample is not None:
                return self._result(
                    "refuted", residual=residual, counterexample=residual.counterexample
                )
        goals = tuple(goal for residual in residuals for goal in residual.goals)
        return self._result(
            "unknown", proof=proof, residual=residuals[0].model_copy(update={"goals": goals})
        )

    def search(self, state: ProofState, source: str = "") -> tuple[TacticProof, Outcome]:
        proof = TacticProof(state, self.allow_code)
        proposers = list(self.proposers(proof))
        if self.model:
            proposers.append(ModelProposer(self.model, context=source[-_CONTEXT_SHOWN:]))
        outcome = Agent(proof, proof, proposers, self.budget).run()
        self._attempts += outcome.attempts
        return proof, outcome

    def chain(self, checked: ChainResult) -> ProofResult:
        """Certificates have had their turn; tactics now get the links that they left open."""
        for number, link in enumerate(checked.links, 1):
            self._attempts.append(_certificate_attempt(number, link))
        if checked.status in (*FAILURES, "invalid"):
            fields = {"counterexample": checked.counterexample, "error": checked.error}
            return self._result(checked.status, residual=checked.residual, **fields)
        theorems = []
        for number, (link, accepted) in enumerate(
            zip(checked.links, checked.theorems, strict=True), 1
        ):
            if accepted:
                request = accepted[0].request
                theorems.append(
                    f"theorem link{number} : {statement_source(request)} :=\n  {proof_source(request)}"
                )
                continue
            # Over `Rat` a tactic could use that no square is 2, which the author does not mean.
            general = proposition(link.claims[0], link.claims[1:], ANY_FIELD)
            found = self.statement(f"theorem link{number} : {general}")
            if not (found and found.proof):
                reason = found.residual.reason if found.residual else found.error
                residual = link.residual and link.residual.model_copy(update={"reason": reason})
                return self._result("unknown", residual=residual)
            theorems.append(found.proof)
        status: Status = "conditional" if checked.conditions else "proved"
        return self._result(
            status, proof="\n\n".join([IMPORT, *theorems]), conditions=checked.conditions
        )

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
            {"status": status, "cost": cost, "audit": audit, **fields}
        )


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
