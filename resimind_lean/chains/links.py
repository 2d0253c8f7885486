"""One link's result: the kernel's verdict, with an explanation and a repair if it is wrong."""

from contextlib import suppress

from resimind_lean.chains.derivation import Link
from resimind_lean.chains.results import LinkResult
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.kernel.verdicts import Kernel, Pending, Verdict
from resimind_lean.lean.protocol import Certify
from resimind_lean.lean.residual import Residual
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.mismatch import Mismatch, mismatch, rounding
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import nonzero
from resimind_lean.terms.values import value_at

_LONGEST_REPAIR = 200_000  # tokens
_SECONDS_FOR_A_REPAIR = 10


class PendingLink:
    """Works out what a wrong link lacks, while the kernel checks that it is wrong."""

    def __init__(self, kernel: Kernel, link: Link, *, repair: bool) -> None:
        self._number, self._pending, self._fault = link
        claim, likely = link.pending.goal, link.pending.likely
        self._statement = PLAIN.claim(claim)
        self._repair: Pending | None = None
        explain = likely in ("refuted", "unknown") and not link.fault
        self._mismatch = mismatch(claim, link.pending.hyps) if explain else None
        if self._mismatch and repair and likely == "refuted":
            # The verdict stands without a repair that would be too large to work out.
            with suppress(GaveUp, ZeroDivisionError), Limit(_SECONDS_FOR_A_REPAIR):
                self._submit_repair(kernel, self._mismatch)

    def _submit_repair(self, kernel: Kernel, mismatch: Mismatch) -> None:
        repaired = mismatch.claim._replace(rhs=mismatch.repair())
        pointless = mismatch.hyps and repaired.rhs == repaired.lhs
        if len(repaired.rhs) <= _LONGEST_REPAIR and not pointless:
            self._repair = kernel.decide(repaired, mismatch.hyps)

    def done(self) -> bool:
        """Whether `result` would return at once."""
        return self._pending.done() and (not self._repair or self._repair.done())

    def result(self) -> tuple[LinkResult, tuple[Theorem[Certify], ...]]:
        """Waits for the kernel. The theorems are those for the verdict and for the repair."""
        claim, verdict = self._pending.goal, self._pending.verdict()
        repaired = self._repair.verdict() if self._repair and verdict.theorem else None
        repair = repaired.theorem if repaired and repaired.holds else None
        point = verdict.values if verdict.status == "refuted" else None
        result = LinkResult(
            number=self._number,
            statement=self._statement,
            status=verdict.status,
            counterexample=None if point is None else {x: str(v) for x, v in point.items()},
            values=None
            if point is None
            else (str(value_at(claim.lhs, point)), str(value_at(claim.rhs, point))),
            conditions=tuple(map(PLAIN.term, verdict.conditions)),
            domain=tuple(map(str, verdict.domain)) if verdict.holds else (),
            repair=PLAIN.term(repair.request.goal.rhs) if repair else None,
            residual=None if verdict.holds else self._residual(verdict),
            claims=(claim, *self._pending.hyps, *map(nonzero, verdict.conditions)),
            exhausted=bool(verdict.cause and verdict.cause.kind == "unsolved"),
        )
        return result, tuple(filter(None, (verdict.theorem, repair)))

    def _residual(self, verdict: Verdict) -> Residual:
        difference = PLAIN.term(self._mismatch.difference) if self._mismatch else None
        return Residual(
            goals=(self._statement,), reason=self._reason(verdict), difference=difference
        )

    def _reason(self, verdict: Verdict) -> str:
        if not verdict.theorem:
            return verdict.cause.reason if verdict.cause else ""
        if verdict.domain:
            call, needed, _ = verdict.domain[0]
            return f"{PLAIN.term(call)} has no real value: it needs {PLAIN.claim(needed)}"
        if verdict.status == "undefined":
            return f"the divisor {PLAIN.term(verdict.theorem.request.goal.lhs)} is zero"
        if verdict.status == "vacuous":
            return "the hypotheses contradict each other"
        claim = self._pending.goal
        return (
            self._fault
            or (rounding(claim, verdict.values) if claim.relation == "=" else None)
            or (self._mismatch.in_words() if self._mismatch else None)
            or ("it does not follow from what is given" if self._pending.hyps else "it is false")
        )
