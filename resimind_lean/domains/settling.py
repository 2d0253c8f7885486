"""From an adapter's claims to theorems, or to the reason why there is none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from resimind_lean.agent.protocols import Decision
from resimind_lean.certify.convex import decide
from resimind_lean.certify.counterexample import value_at
from resimind_lean.certify.finding import Finding, investigate
from resimind_lean.domains.adapter import Must
from resimind_lean.lean.messages import Certify
from resimind_lean.lean.pool import Pool
from resimind_lean.lean.theorem import Submission, Theorem
from resimind_lean.terms.printing import decimal

Statement = tuple[Any, ...]


@dataclass
class Kernel:
    """Settles claims, but for those whose very statement it has accepted before."""

    pool: Pool
    earlier: Mapping[Statement, Theorem[Certify]]
    accepted: dict[Statement, Theorem[Certify]] = field(default_factory=dict)

    def settle(
        self, musts: Sequence[Must], seconds: float
    ) -> Iterator[Theorem[Certify] | tuple[Decision, str]]:
        started: list[tuple[Must, Statement, Finding | None, Submission | None]] = []
        for must in musts:
            statement, finding = (must.goal, *must.hyps, must.verdict), None
            if statement not in self.accepted and statement not in self.earlier:
                finding = decide(must.goal, must.hyps, seconds) or investigate(
                    must.goal, must.hyps, seconds=seconds
                )
            started.append(
                (
                    must,
                    statement,
                    finding,
                    Submission(self.pool, finding.request) if finding and finding.request else None,
                )
            )
        for must, statement, finding, submission in started:
            if not finding:
                yield self.accepted.setdefault(
                    statement, self.accepted.get(statement) or self.earlier[statement]
                )
                continue
            outcome = submission.outcome() if submission else finding
            if not isinstance(outcome, Theorem):
                yield "defer", f"{must.name}: {outcome.reason}"
            elif finding.verdict == must.verdict:
                yield self.accepted.setdefault(statement, outcome)
            else:
                yield "reject", f"{must.name}: {_fault(must, finding)}"


def _fault(must: Must, finding: Finding) -> str:
    if finding.point is None:
        return {"proved": "it fails", "vacuous": "the hypotheses contradict each other"}.get(
            finding.verdict, f"it is {finding.verdict}"
        )
    left, right = (value_at(side, finding.point) for side in must.goal[1:])
    place = "at " + ", ".join(f"{name} = {decimal(value)}" for name, value in finding.point.items())
    if must.verdict == "vacuous":
        return f"they all hold {place}"
    amounts = f"{decimal(left)} {must.goal.relation} {decimal(right)} is false, by {decimal(abs(left - right))}"
    return f"{amounts} {place}" if finding.point else amounts
