"""Calling off work whose caller has gone. Whatever it was waiting for becomes `unknown`."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Event

CANCELLED = "the caller cancelled it"
NEVER = Event()
cancellation: ContextVar[Event] = ContextVar("cancellation", default=NEVER)


@contextmanager
def cancelled_by(event: Event) -> Iterator[None]:
    token = cancellation.set(event)
    try:
        yield
    finally:
        cancellation.reset(token)
