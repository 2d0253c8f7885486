"""From an adapter's claims to theorems, or to the reason why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from resimind_lean.agent.protocols import Decision
from resimind_lean.domains.adapter import Must
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.kernel.verdicts import Kernel, Pending, Verdict
from resimind_lean.lean.protocol import Certify
from resimind_lean.lean.scheduler import Pool
from resimind_lean.search.convex import suggest_bound
from resimind_lean.terms.printing import PLAIN, decimal
from resimind_lean.terms.values import value_at

MustKey = tuple[Any, ...]


@dataclass
class Settler:
    """Asks the kernel about claims, except those whose very statement it has accepted before."""

    pool: Pool
    earlier: Mapping[MustKey, Theorem[Certify]]
    accepted: dict[MustKey, Theorem[Certify]] = field(default_factory=dict)

    def settle(
        self, musts: Sequence[Must], seconds: float
    ) -> Iterator[Theorem[Certify] | tuple[Decision, str]]:
        """Yields each claim's theorem, or else the decision and the reason why there is none.

        `seconds` limits the search for each claim.
        """
        kernel, pending = Kernel(self.pool), dict[MustKey, Pending]()
        keys = [(must.goal, *must.hyps, must.verdict) for must in musts]
        for key, must in zip(keys, musts, strict=True):
            if key in self.earlier:
                self.accepted[key] = self.earlier[key]
            elif key not in self.accepted and key not in pending:
                pending[key] = kernel.decide(
                    must.goal, must.hyps, seconds=seconds, first=suggest_bound
                )
        for key, must in zip(keys, musts, strict=True):
            if key not in pending:
                yield self.accepted[key]
                continue
            verdict = pending[key].verdict()
            if verdict.theorem and verdict.status == must.verdict:
                yield self.accepted.setdefault(key, verdict.theorem)
            elif verdict.cause:
                yield "defer", f"{must.name}: {verdict.cause.reason}"
            else:
                yield "reject", f"{must.name}: {_fault(must, verdict)}"


def _fault(must: Must, verdict: Verdict) -> str:
    if verdict.point is None:
        return {"proved": "it fails", "vacuous": "the hypotheses contradict each other"}.get(
            verdict.status, f"it is {verdict.status}"
        )
    if not verdict.is_rational:
        values = ", ".join(f"{name} = {PLAIN.term(value)}" for name, value in verdict.point.items())
        outcome = "they all hold" if must.verdict == "vacuous" else "it is false"
        return f"{outcome} at {values}" if values else outcome
    point = verdict.values
    left, right = (value_at(side, point) for side in must.goal[1:])
    place = "at " + ", ".join(f"{name} = {decimal(value)}" for name, value in point.items())
    if must.verdict == "vacuous":
        return f"they all hold {place}"
    amounts = f"{decimal(left)} {must.goal.relation} {decimal(right)} is false, by {decimal(abs(left - right))}"
    return f"{amounts} {place}" if point else amounts
