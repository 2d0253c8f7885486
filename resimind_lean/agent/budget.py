"""How much a search may spend, and how much it has."""

from dataclasses import dataclass
from time import monotonic

from resimind_lean.errors import InputError
from resimind_lean.lean.cancelling import cancellation
from resimind_lean.lean.worker import CANCELLED


@dataclass(frozen=True)
class Budget:
    """The limits for one goal. Raises `InputError` for one that allows nothing."""

    attempts: int = 600
    seconds: float = 60
    model_calls: int = 8
    stalls: int = 60
    """Rounds of proposals in a row that bring no progress."""
    reserve: int = 2
    """Further model calls, granted only when the search has come down to one last obligation."""

    def __post_init__(self) -> None:
        if (
            min(self.attempts, self.seconds, self.stalls) <= 0
            or min(self.model_calls, self.reserve) < 0
        ):
            raise InputError("a budget must be above zero")


class Ledger:
    """What one search has spent of its budget."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.attempts = self.model_calls = self.stalls = 0
        self._start = monotonic()

    @property
    def seconds(self) -> float:
        """The time since the search began."""
        return monotonic() - self._start

    @property
    def seconds_left(self) -> float:
        """Never zero, which as a time-out would mean the default."""
        return max(0.001, self.budget.seconds - self.seconds)

    def overspent(self) -> str | None:
        """Why the search must stop, or None if it may go on."""
        if cancellation.get().is_set():
            return CANCELLED.reason
        budget = self.budget
        for spent, limit, what, option in (
            (self.seconds, budget.seconds, "seconds", "--timeout"),
            (self.attempts, budget.attempts, "attempts", "--attempts"),
            (self.stalls, budget.stalls, "rounds without progress", "--stalls"),
        ):
            if spent >= limit:
                return f"stopped at the limit of {limit:g} {what} ({option} raises it)"
        return None

    def half_spent(self) -> bool:
        """Whether half of the time, the attempts or the stalls is gone."""
        budget = self.budget
        shares = (
            self.seconds / budget.seconds,
            self.attempts / budget.attempts,
            self.stalls / budget.stalls,
        )
        return max(shares) >= 0.5

    def may_call_model(self, *, last_step: bool) -> bool:
        """Whether a model call is left. For the `last_step`, the reserve counts too."""
        allowed = self.budget.model_calls
        return self.model_calls < allowed + (self.budget.reserve if last_step and allowed else 0)
