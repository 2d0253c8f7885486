"""The three parties to the loop, and what passes between them."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal, Protocol

from resimind_lean.errors import ResiMindError
from resimind_lean.lean.residual import Residual

Decision = Literal["accept", "reject", "defer", "interrupt"]


@dataclass(frozen=True)
class Obligation:
    """Something that is still to be shown."""

    id: str
    goal: str
    needs: tuple[str, ...] = ()
    """The obligations that must be settled first."""
    evidence: tuple[str, ...] = ()
    """The inputs that a fact about it would rest on."""


@dataclass(frozen=True)
class Fact:
    """An obligation with the action that the verifier accepted for it."""

    obligation: Obligation
    action: str
    value: Any
    """What the verifier established, such as a `Theorem` or a proof state."""


@dataclass(frozen=True)
class Remainder:
    """What a domain finds still open."""

    obligations: tuple[Obligation, ...]
    key: Hashable
    """Equal for remainders that differ only cosmetically."""
    distance: float
    """An estimate of the work left, in steps."""


@dataclass(frozen=True)
class State:
    """The facts committed so far, and what they leave open."""

    facts: tuple[Fact, ...]
    remainder: Remainder

    @property
    def digest(self) -> str:
        """A short hash by which the audit names the state."""
        story = [(fact.obligation.id, fact.action) for fact in self.facts]
        return sha256(repr((story, self.remainder.obligations)).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Candidate:
    """An action that has been proposed and not yet judged."""

    obligation: Obligation
    action: str
    proposer: str


@dataclass(frozen=True)
class Ruling:
    """It counts only for the very state and candidate that it names."""

    state: State
    candidate: Candidate
    decision: Decision
    """`defer` is for what cannot be judged now; `interrupt` ends the whole search."""
    value: Any = None
    residual: Residual | None = None
    seconds: float = 0


@dataclass
class Task:
    """What a proposer is asked."""

    state: State
    obligation: Obligation
    feedback: list[Ruling] = field(default_factory=list)
    """Every earlier attempt on this obligation in this state."""
    round: int = 0
    """How often this proposer has been asked about it."""
    seconds: float = 0


class ProposerError(ResiMindError):
    """A proposer could not answer. If `final`, there is no point in asking again."""

    def __init__(self, message: str, *, final: bool = False) -> None:
        super().__init__(message)
        self.final = final


class Proposer(Protocol):
    """Suggests actions. Nothing that it says is believed."""

    name: str
    model: str | None
    """Set if each call costs a model call."""

    def propose(self, task: Task) -> Sequence[str]:
        """Actions to try; none when it has no more for this task."""


class Verifier(Protocol):
    """Judges candidates."""

    def verify(
        self, state: State, candidates: Sequence[Candidate], seconds: float
    ) -> Sequence[Ruling]:
        """One verdict for each candidate, within about `seconds`."""


class Domain(Protocol):
    """Knows what a task's facts leave open."""

    def remainder(self, facts: Sequence[Fact]) -> Remainder:
        """Worked out afresh from the committed facts alone."""
