"""One link, from what the search found to what the kernel confirmed."""

from collections.abc import Sequence
from contextlib import suppress

from resimind_lean.certify.algebra import GaveUp
from resimind_lean.certify.counterexample import value_at
from resimind_lean.certify.finding import investigate
from resimind_lean.chains.repair import Mismatch, rounding
from resimind_lean.chains.results import LinkResult
from resimind_lean.chains.steps import Link
from resimind_lean.lean.cancelling import CANCELLED
from resimind_lean.lean.goals import Residual
from resimind_lean.lean.messages import Certify
from resimind_lean.lean.pool import Pool
from resimind_lean.lean.theorem import Submission, Theorem
from resimind_lean.lean.worker import NoAnswer
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, nonzero

_LONGEST_REPAIR = 200_000  # tokens


class PendingLink:
    def __init__(self, pool: Pool, link: Link, *, repair: bool) -> None:
        self._number, claim, hyps, finding = link
        self._finding = finding
        self._verdict = Submission(pool, finding.request) if finding.request else None
        self._claims = (claim, *hyps, *map(nonzero, finding.conditions))
        self._statement = PLAIN.claim(claim)
        self._repair: tuple[str, Submission] | None = None
        self._mismatch: Mismatch | None = None
        self._values = None
        if finding.point is not None:
            self._values = (
                str(value_at(claim.lhs, finding.point)),
                str(value_at(claim.rhs, finding.point)),
            )
        if finding.verdict in ("refuted", "unknown") and claim.relation == "=":
            # The verdict stands without an explanation that would be too large to work out.
            with suppress(GaveUp, ZeroDivisionError):
                self._mismatch = Mismatch(claim, hyps)
                if repair and finding.verdict == "refuted":
                    self._submit_repair(pool, claim._replace(rhs=self._mismatch.repair()), hyps)

    def _submit_repair(self, pool: Pool, repaired: Claim, hyps: Sequence[Claim]) -> None:
        pointless = hyps and repaired.rhs == repaired.lhs
        if len(repaired.rhs) <= _LONGEST_REPAIR and not pointless:
            finding = investigate(repaired, hyps)
            if finding.request and finding.verdict in ("proved", "conditional"):
                self._repair = (PLAIN.term(repaired.rhs), Submission(pool, finding.request))

    def done(self) -> bool:
        return all(s.done() for s in (self._verdict, self._repair and self._repair[1]) if s)

    def result(self) -> tuple[LinkResult, tuple[Theorem[Certify], ...]]:
        finding = self._finding
        outcome = self._verdict.outcome() if self._verdict else NoAnswer(finding.reason)
        conditions = tuple(map(PLAIN.term, finding.conditions))
        if not isinstance(outcome, Theorem):
            undecided = LinkResult(
                number=self._number,
                statement=self._statement,
                status="unknown",
                conditions=conditions,
                residual=self._residual(outcome.reason),
                claims=self._claims,
                exhausted=not self._verdict and finding.reason != CANCELLED,
            )
            return undecided, ()
        repaired = self._repair[1].outcome() if self._repair else None
        theorems = (outcome, repaired) if isinstance(repaired, Theorem) else (outcome,)
        point = finding.point
        result = LinkResult(
            number=self._number,
            statement=self._statement,
            status=finding.verdict,
            counterexample=None if point is None else {x: str(value) for x, value in point.items()},
            values=self._values,
            conditions=conditions,
            claims=self._claims,
            repair=self._repair[0] if self._repair and len(theorems) == 2 else None,
            residual=self._explanation(outcome),
        )
        return result, theorems

    def _explanation(self, theorem: Theorem[Certify]) -> Residual | None:
        match self._finding.verdict:
            case "refuted":
                return self._residual(self._fault())
            case "undefined":
                return self._residual(f"the divisor {PLAIN.term(theorem.request.goal.lhs)} is zero")
            case "vacuous":
                return self._residual("the hypotheses contradict each other")
        return None

    def _fault(self) -> str:
        claim, point = self._claims[0], self._finding.point or {}
        rounded = claim.relation == "=" and rounding(claim, point)
        spoken = rounded or (self._mismatch and self._mismatch.in_words())
        return spoken or (
            "it does not follow from what is given" if len(self._claims) > 1 else "it is false"
        )

    def _residual(self, reason: str) -> Residual:
        difference = PLAIN.term(self._mismatch.difference) if self._mismatch else None
        return Residual(goals=(self._statement,), reason=reason, difference=difference)
