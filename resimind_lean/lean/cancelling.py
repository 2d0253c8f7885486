"""Calling off work whose caller has gone. Whatever it was waiting for becomes `unknown`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

NEVER = Event()
cancellation: ContextVar[Event] = ContextVar("cancellation", default=NEVER)


class Subtask(Event):
    """An event that also counts as set once the current caller has cancelled."""

    def __init__(self) -> None:
        super().__init__()
        self._caller = cancellation.get()

    def is_set(self) -> bool:
        return super().is_set() or self._caller.is_set()


@contextmanager
def cancelled_by(event: Event) -> Iterator[None]:
    """Within this context, setting the event calls off the work that is started."""
    token = cancellation.set(event)
    try:
        yield
    finally:
        cancellation.reset(token)
