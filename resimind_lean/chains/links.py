"""One link's result: the kernel's verdict, with an explanation and a repair if it is wrong."""

from collections.abc import Sequence
from contextlib import suppress

from resimind_lean.chains.derivation import Link
from resimind_lean.chains.results import LinkResult
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.kernel.verdicts import Kernel, Pending, Verdict
from resimind_lean.lean.protocol import Certify
from resimind_lean.lean.residual import Residual
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.mismatch import mismatch, rounding
from resimind_lean.terms.domain import INDEX_MARK
from resimind_lean.terms.meaning import is_beyond_polynomials
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, Term, nonzero
from resimind_lean.terms.values import value_at

_LONGEST_REPAIR = 200_000  # tokens
_SECONDS_FOR_A_REPAIR = 10


class PendingLink:
    """Works out what a wrong link lacks, while the kernel checks that it is wrong."""

    def __init__(self, kernel: Kernel, link: Link, *, repair: bool) -> None:
        self._number, self._pending, self._fault = link
        claim, likely = link.pending.goal, link.pending.likely
        self._statement = PLAIN.claim(claim)
        self._repair: tuple[Pending, Term] | None = None
        self._is_beyond = is_beyond_polynomials([claim, *link.pending.hyps])
        explain = likely in ("refuted", "unknown") and not link.fault
        self._mismatch = (
            mismatch(claim, link.pending.hyps) if explain and not self._is_beyond else None
        )
        if explain and repair and likely == "refuted":
            # The verdict stands without a repair that would be too large to work out.
            with suppress(GaveUp, ZeroDivisionError), Limit(_SECONDS_FOR_A_REPAIR):
                self._submit_repair(kernel, claim, link.pending.hyps)

    def _submit_repair(self, kernel: Kernel, claim: Claim, hyps: Sequence[Claim]) -> None:
        found = None
        if self._is_beyond:
            from resimind_lean.search.reals.explaining import correction

            found = correction(claim, hyps)
        elif self._mismatch and not ((right := self._mismatch.repair()) == claim.lhs and hyps):
            found = claim._replace(rhs=right), right
        if found and len(found[1]) <= _LONGEST_REPAIR:
            self._repair = kernel.decide(found[0], hyps), found[1]

    def done(self) -> bool:
        """Whether `result` would return at once."""
        return self._pending.done() and (not self._repair or self._repair[0].done())

    def result(self) -> tuple[LinkResult, tuple[Theorem[Certify], ...]]:
        """Waits for the kernel. The theorems are those for the verdict and for the repair."""
        claim, verdict = self._pending.goal, self._pending.verdict()
        repaired = self._repair[0].verdict() if self._repair and verdict.theorem else None
        repair = repaired.theorem if repaired and repaired.holds else None
        point = verdict.point
        result = LinkResult(
            number=self._number,
            statement=self._statement,
            status=verdict.status,
            counterexample=None if point is None else {x: PLAIN.term(v) for x, v in point.items()},
            values=None if point is None else self._sides_at(verdict),
            conditions=tuple(map(PLAIN.term, verdict.conditions)),
            domain=tuple(map(PLAIN.claim, verdict.domain)) if verdict.holds else (),
            repair=PLAIN.term(self._repair[1]) if repair and self._repair else None,
            residual=None if verdict.holds else self._residual(verdict),
            claims=(claim, *self._pending.hyps, *map(nonzero, verdict.conditions), *verdict.domain),
            exhausted=bool(verdict.cause and verdict.cause.kind == "unsolved"),
        )
        return result, tuple(filter(None, (verdict.theorem, repair)))

    def _sides_at(self, verdict: Verdict) -> tuple[str, str] | None:
        claim = self._pending.goal
        if verdict.is_rational:
            return str(value_at(claim.lhs, verdict.values)), str(
                value_at(claim.rhs, verdict.values)
            )
        from resimind_lean.search.reals.explaining import sides_at

        return sides_at(claim, verdict.point or {})

    def _residual(self, verdict: Verdict) -> Residual:
        difference = PLAIN.term(self._mismatch.difference) if self._mismatch else None
        return Residual(
            goals=(self._statement,), reason=self._reason(verdict), difference=difference
        )

    def _reason(self, verdict: Verdict) -> str:
        if not verdict.theorem:
            return verdict.cause.reason if verdict.cause else ""
        if (failed := verdict.failed) and failed.call:
            return f"{PLAIN.term(failed.call)} has no real value: it needs {failed}".replace(
                INDEX_MARK, ""
            )
        if failed:
            divisor = PLAIN.term(failed.claim.lhs).replace(INDEX_MARK, "")
            return f"the divisor {divisor} is zero{' in some term' * bool(failed.ranges)}"
        if verdict.status == "vacuous":
            return "the hypotheses contradict each other"
        claim = self._pending.goal
        return (
            self._fault
            or (
                rounding(claim, verdict.values)
                if claim.relation == "=" and verdict.is_rational
                else None
            )
            or (self._mismatch.in_words() if self._mismatch else None)
            or ("it does not follow from what is given" if self._pending.hyps else "it is false")
        )
