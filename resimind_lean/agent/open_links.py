"""`prove` for a chain: certificates have had their turn, and tactics get the rest."""

from collections.abc import Sequence
from contextlib import suppress

from resimind_lean.agent.audit import Attempt, Cost, Proposal, Transition
from resimind_lean.agent.proving import Prover
from resimind_lean.agent.results import ProofResult, Tally
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult
from resimind_lean.lean.emitting import IMPORT, proof_source, statement_source
from resimind_lean.memory.admission import claim_key
from resimind_lean.premises.applicable import setbacks
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.methods import Search
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.lean_source import ANY_FIELD, proposition
from resimind_lean.terms.meaning import is_beyond_polynomials
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, nonzero, sides

_POINTS_TRIED = 300  # A divisor that is zero at so many points is probably zero at all.


def prove_chain(prover: Prover, checked: ChainResult) -> ProofResult:
    """Gives the links that `check` left open to the prover, and returns the whole chain's result."""
    tally = prover.tally
    for number, link in enumerate(checked.links, 1):
        tally.attempts.append(_certificate_attempt(number, link))
        if prover.reuse:
            tally.recalled += setbacks(
                prover.reuse.view, claim_key(link.claims[0], link.claims[1:]), reals=True
            )
    tally.records += checked.records
    if checked.status in (*FAILURES, "invalid"):
        fields = {"counterexample": checked.counterexample, "error": checked.error}
        return tally.result(checked.status, residual=checked.residual, **fields)
    theorems, conditions = [], list(checked.conditions)
    for number, (link, accepted) in enumerate(zip(checked.links, checked.theorems, strict=True), 1):
        if accepted:
            request = accepted[0].request
            theorems.append(
                f"theorem link{number} : {statement_source(request)} :=\n  {proof_source(request)}"
            )
            continue
        # The search may have given up before it came to the divisors.
        goal, *given = link.claims
        if is_beyond_polynomials(link.claims):
            return _left_open(tally, link, link.residual.reason if link.residual else None)
        divided = divisors(sides(link.claims))
        added = [nonzero(term) for term in divided if nonzero(term) not in given]
        if divided and not _satisfiable([*given, *added], prover.budget.seconds):
            return _left_open(tally, link, "no point was found at which no divisor is zero")
        # Over `Rat` a tactic could use that no square is 2, which the author does not mean.
        general = proposition(goal, [*given, *added], ANY_FIELD)
        found = prover.source(f"theorem link{number} : {general} := by\n  sorry", in_library=True)
        if not (found and found.proof):
            return _left_open(tally, link, found.residual.reason if found.residual else found.error)
        theorems.append(found.proof)
        conditions += (*link.conditions, *(PLAIN.term(claim.lhs) for claim in added))
    return tally.result(
        "conditional" if conditions or checked.domain else "proved",
        proof="\n\n".join([IMPORT, *theorems]),
        conditions=tuple(dict.fromkeys(conditions)),
        domain=checked.domain,
    )


def _left_open(tally: Tally, link: LinkResult, reason: str | None) -> ProofResult:
    residual = link.residual and link.residual.model_copy(update={"reason": reason})
    return tally.result("unknown", residual=residual)


def _satisfiable(claims: Sequence[Claim], seconds: float) -> bool:
    """Conditions that can never hold together would let a tactic prove anything."""
    with suppress(GaveUp, OverflowError, RecursionError), Limit(seconds):
        return Search(claims).point(claims, _POINTS_TRIED) is not None
    return False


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
