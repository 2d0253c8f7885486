"""The record of a search: what was proposed, how it was judged, and what it cost."""

from resimind_lean.agent.protocols import Decision
from resimind_lean.lean.protocol import Record
from resimind_lean.lean.residual import Residual


class Proposal(Record):
    """Who suggested what, for which obligation."""

    proposer: str
    obligation: str
    action: str | None
    """None if the proposer failed to answer."""


class Transition(Record):
    """Digests of states. They are equal unless the attempt was accepted."""

    before: str
    after: str


class Cost(Record):
    """The time and the model calls that something took."""

    seconds: float
    model_calls: int = 0


class Attempt(Record):
    """One proposal, and what came of it."""

    proposal: Proposal
    verdict: Decision
    state: Transition
    residual: Residual | None
    cost: Cost


class Audit(Record):
    """Every attempt of a search, in order."""

    lean_version: str | None
    model: str | None
    attempts: tuple[Attempt, ...]
    cost: Cost
