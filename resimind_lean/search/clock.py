"""How long a search may go on.

Every loop of a search, and every product of polynomials, calls `check_time`. The deadline is a
context variable, so nested searches share it and can only shorten it.

FLINT cannot be interrupted, so a process that cannot be killed only tries *hurried* searches. Such a
search raises `TooHardError` before any step that could take long, and is then done elsewhere.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from math import inf
from time import monotonic

from resimind_lean.errors import TooHardError
from resimind_lean.lean.cancelling import cancellation
from resimind_lean.lean.worker import CANCELLED, NoAnswer

TIMED_OUT = NoAnswer(
    "the search for a certificate timed out (--timeout raises the limit)", "timeout"
)


_LONGEST_RUN = 1e6  # Seconds. The solvers want a finite limit.


class GaveUp(Exception):  # noqa: N818
    """A search met one of its limits, which `cause` names."""

    def __init__(self, cause: NoAnswer | str) -> None:
        self.cause = NoAnswer(cause, "limit") if isinstance(cause, str) else cause
        super().__init__(self.cause.reason)


@dataclass
class _Clock:
    deadline: float = inf
    patience: float = inf
    """When a hurried search stops."""
    steps: Iterator[int] | None = None
    """Yields once for each further call of `check_time` that is allowed."""
    outer: "_Clock | None" = None


_clock = ContextVar("clock", default=_Clock())  # noqa: B039


class Limit:
    """A context in which searches raise `GaveUp` after `seconds`.

    With a finite `patience` they are hurried, and raise `TooHardError` after that many seconds.
    `steps` limits the calls of `check_time`, which unlike the time do not depend on the machine's load.
    """

    def __init__(self, seconds: float, patience: float = inf, steps: int | None = None) -> None:
        outer, now = _clock.get(), monotonic()
        self._clock = _Clock(
            min(outer.deadline, now + seconds),
            min(outer.patience, now + patience),
            outer.steps if steps is None else iter(range(steps)),
            outer,
        )

    def __enter__(self) -> None:
        self._token = _clock.set(self._clock)

    def __exit__(self, *_: object) -> None:
        _clock.reset(self._token)


@contextmanager
def paused() -> Iterator[None]:
    """Stops the clock, for a wait that is not the search's doing."""
    clock: _Clock | None = _clock.get()
    start = monotonic()
    try:
        yield
    finally:
        waited = monotonic() - start
        while clock:
            clock.deadline += waited
            clock.patience += waited
            clock = clock.outer


def is_hurried() -> bool:
    """Returns whether the current search must avoid steps that could take long."""
    return _clock.get().patience < inf


def check_time() -> None:
    """Raises `GaveUp` if time is up or the caller has left.

    Raises `TooHardError` if a hurried search has used up its patience.
    """
    clock, now = _clock.get(), monotonic()
    if cancellation.get().is_set():
        raise GaveUp(CANCELLED)
    if now > clock.patience:
        raise TooHardError
    if now > clock.deadline:
        raise GaveUp(TIMED_OUT)
    if clock.steps and next(clock.steps, None) is None:
        raise GaveUp("the search used up its steps")


def seconds_left() -> float:
    """Returns how long a solver may run. Raises as `check_time` does."""
    check_time()
    clock = _clock.get()
    return min(clock.deadline, clock.patience, monotonic() + _LONGEST_RUN) - monotonic()
