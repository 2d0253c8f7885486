"""What `prove` gives back, and what is gathered for that on the way."""

from dataclasses import dataclass, field
from time import monotonic

from pydantic import Field

from resimind_lean.agent.audit import Attempt, Audit, Cost
from resimind_lean.agent.models import Complete, ModelProposer
from resimind_lean.chains.results import Status
from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Record
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.records import Lemma


class ProofResult(Record):
    """The outcome of `prove`. It is true if the status is `proved` or `conditional`."""

    status: Status
    proof: str | None = None
    """Lean source. If the status is `unknown`, the sorries that could be filled are."""
    residual: Residual | None = None
    counterexample: dict[str, str] | None = None
    conditions: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    """What must hold for a chain's functions to have values."""
    error: str | None = None
    reading: str | None = None
    """How Lean read the statement, if its author may have meant something else."""
    recalled: tuple[Lemma, ...] = ()
    """Earlier refutations and dead ends of the same goal."""
    records: tuple[str, ...] = ()
    """What the library now has for it."""
    premises: tuple[str, ...] = ()
    """The retrieved lemmas that the proof really uses."""
    cost: Cost
    audit: Audit = Field(exclude=True, repr=False)

    def __bool__(self) -> bool:
        return self.status in ("proved", "conditional")


@dataclass
class Tally:
    """What one call of `prove` has tried, recalled and stored so far."""

    pool: Pool
    model: Complete | None
    attempts: list[Attempt] = field(default_factory=list)
    recalled: list[Lemma] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    premises: list[str] = field(default_factory=list)
    reading: str | None = None
    start: float = field(default_factory=monotonic)

    def result(self, status: Status, **fields: object) -> ProofResult:
        """A result with this status and these further fields."""
        calls = sum(attempt.cost.model_calls for attempt in self.attempts)
        cost = Cost(seconds=monotonic() - self.start, model_calls=calls)
        model = ModelProposer(self.model).model if self.model else None
        audit = Audit(
            lean_version=self.pool.version(), model=model, attempts=tuple(self.attempts), cost=cost
        )
        return ProofResult.model_validate(
            {
                "status": status,
                "reading": self.reading,
                "cost": cost,
                "audit": audit,
                "recalled": self.recalled,
                "records": self.records,
                "premises": tuple(dict.fromkeys(self.premises)),
                **fields,
            }
        )

    def failure(self, error: Exception) -> ProofResult:
        """`invalid` for an `InputError`, and `unknown` for any other."""
        if isinstance(error, InputError):
            return self.result("invalid", error=str(error))
        return self.result("unknown", residual=Residual(goals=(), reason=str(error)))
