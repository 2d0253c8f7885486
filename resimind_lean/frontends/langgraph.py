"""A LangGraph node that checks a proposal, and the edge that routes on its verdict."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from resimind_lean.session import Session, shared_session


class ProofState(TypedDict, total=False):
    """The keys of the graph's state that `CheckNode` reads and writes."""

    statement: str
    """Lean source whose theorems end in `sorry`. Without it, the proposal is a chain."""
    hyps: list[str]
    proposal: str
    status: str
    residual: str
    """What to tell the proposer."""
    attempts: int


@dataclass(frozen=True)
class CheckNode:
    """A node that judges the state's `proposal`, and sets `status`, `residual` and `attempts`."""

    session: Session = field(default_factory=shared_session)
    most_attempts: int = 8

    def __call__(self, state: ProofState) -> ProofState:
        attempts = state.get("attempts", 0) + 1
        if "statement" in state:
            verdict = self.session.verify(state["statement"], state["proposal"], first_error=True)
            feedback = "\n\n".join(filter(None, [verdict.reason, *verdict.goals]))
            return {"status": verdict.status, "residual": feedback, "attempts": attempts}
        result = self.session.check(state["proposal"], hyps=state.get("hyps", ()))
        needs = (f"it needs {each}" for each in result.provisos)
        repair = result.repaired and f"a line that checks: {result.repaired}"
        feedback = "\n".join(str(x) for x in (result.error, result.residual, *needs, repair) if x)
        return {"status": result.status, "residual": feedback, "attempts": attempts}

    def route(self, state: ProofState) -> Literal["proved", "residual", "exhausted"]:
        """Names the edge to take: done, back to the proposer, or out of attempts."""
        if state.get("status") == "proved":
            return "proved"
        return "residual" if state.get("attempts", 0) < self.most_attempts else "exhausted"
