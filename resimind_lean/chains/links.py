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
from resimind_lean.terms.term import CONNECTIVES, Claim, Term, nonzero
from resimind_lean.terms.values import value_at

_LONGEST_REPAIR = 200_000  # tokens
_SECONDS_FOR_A_REPAIR = 10
_SECONDS_FOR_AN_EDIT = 4  # The rest is kept for working out a new right side.
_LONGEST_NUMBER_SHOWN = 1_000  # Digits. A longer one is given only once, as the new right side.
_MOST_EDITS_TRIED = 3  # They have been screened, so the first is nearly always proved.
_LONGEST_PROVED_TWICE = 200
"""Tokens. Up to here a new right side is cheap to prove beside an edit that is elsewhere."""


class PendingLink:
    """Works out what a wrong link lacks, while the kernel checks that it is wrong."""

    def __init__(self, kernel: Kernel, link: Link, *, repair: bool) -> None:
        self._number, self._pending, self._fault = link
        claim, likely = link.pending.goal, link.pending.likely
        self._statement = PLAIN.claim(claim)
        self._line: tuple[Pending, str | None] | None = None
        """The whole claim put right, and the edit in words."""
        self._right: tuple[Pending, Term] | None = None
        """The claim with another right side, and that side. It is usually the same claim."""
        self._is_beyond = is_beyond_polynomials([claim, *link.pending.hyps])
        explain = likely in ("refuted", "unknown") and not link.fault
        self._mismatch = (
            mismatch(claim, link.pending.hyps) if explain and not self._is_beyond else None
        )
        if explain and repair and likely == "refuted":
            # The verdict stands without a repair that would be too large to work out.
            with suppress(GaveUp, ZeroDivisionError), Limit(_SECONDS_FOR_A_REPAIR):
                with suppress(GaveUp), Limit(_SECONDS_FOR_AN_EDIT):
                    self._submit_edit(kernel, claim, link.pending.hyps)
                if not self._right and not (self._line and self._is_costly(claim)):
                    self._submit_right_side(kernel, claim, link.pending.hyps)
            new = set(self._line[0].goal.as_term()) - set(claim.as_term()) if self._line else ()
            if max(map(len, new), default=0) > _LONGEST_NUMBER_SHOWN:
                self._line = None

    def _is_costly(self, claim: Claim) -> bool:
        return self._is_beyond or len(claim.lhs) + len(claim.rhs) > _LONGEST_PROVED_TWICE

    def _submit_edit(self, kernel: Kernel, claim: Claim, hyps: Sequence[Claim]) -> None:
        from resimind_lean.search.repairs.choosing import repairs

        for found in repairs(claim, hyps)[:_MOST_EDITS_TRIED]:
            pending = kernel.decide(found.claim, hyps)
            if pending.likely in ("proved", "conditional"):
                self._line = pending, "; ".join(found.edits)
                if found.claim[:2] == claim[:2] and claim.relation not in CONNECTIVES:
                    self._right = pending, found.claim.rhs
                return

    def _submit_right_side(self, kernel: Kernel, claim: Claim, hyps: Sequence[Claim]) -> None:
        found = None
        if self._is_beyond:
            from resimind_lean.search.reals.explaining import correction

            found = correction(claim, hyps)
        elif self._mismatch and not ((right := self._mismatch.repair()) == claim.lhs and hyps):
            found = claim._replace(rhs=right), right
        if found and len(found[1]) <= _LONGEST_REPAIR:
            self._right = kernel.decide(found[0], hyps), found[1]
            if not self._line and found[0].lhs != found[0].rhs:
                self._line = self._right[0], None

    def done(self) -> bool:
        """Whether `result` would return at once."""
        repairs = (each[0] for each in (self._line, self._right) if each)
        return self._pending.done() and all(pending.done() for pending in repairs)

    def result(self) -> tuple[LinkResult, tuple[Theorem[Certify], ...]]:
        """Waits for the kernel. The theorems are those for the verdict and then for the repairs."""
        claim, verdict = self._pending.goal, self._pending.verdict()
        line = self._line if verdict.theorem and _is_accepted(self._line) else None
        right = self._right if verdict.theorem and _is_accepted(self._right) else None
        repairs = dict.fromkeys(each[0] for each in (line, right) if each)
        point = verdict.point
        result = LinkResult(
            number=self._number,
            statement=self._statement,
            status=verdict.status,
            counterexample=None if point is None else {x: PLAIN.term(v) for x, v in point.items()},
            values=None if point is None else self._sides_at(verdict),
            conditions=tuple(map(PLAIN.term, verdict.conditions)),
            domain=tuple(map(PLAIN.claim, verdict.domain)) if verdict.holds else (),
            repair=PLAIN.term(right[1]) if right else None,
            repaired=PLAIN.claim(line[0].goal) if line else None,
            edit=line[1] if line else None,
            residual=None if verdict.holds else self._residual(verdict),
            claims=(claim, *self._pending.hyps, *map(nonzero, verdict.conditions), *verdict.domain),
            exhausted=bool(verdict.cause and verdict.cause.kind == "unsolved"),
        )
        theorems = (verdict.theorem, *(each.verdict().theorem for each in repairs))
        return result, tuple(filter(None, theorems))

    def _sides_at(self, verdict: Verdict) -> tuple[str, str] | None:
        claim = self._pending.goal
        if verdict.is_rational:
            return str(value_at(claim.lhs, verdict.values)), str(
                value_at(claim.rhs, verdict.values)
            )
        from resimind_lean.search.reals.explaining import sides_at

        return sides_at(claim, verdict.point or {})

    def _rounding(self, verdict: Verdict) -> str | None:
        if verdict.is_rational:
            return rounding(self._pending.goal, verdict.values)
        from resimind_lean.search.reals.explaining import rounding_at

        return rounding_at(self._pending.goal, verdict.point or {})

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
            or (self._rounding(verdict) if claim.relation == "=" else None)
            or (self._mismatch.in_words() if self._mismatch else None)
            or ("it does not follow from what is given" if self._pending.hyps else "it is false")
        )


def _is_accepted(repair: tuple[Pending, object] | None) -> bool:
    return repair is not None and repair[0].verdict().holds
