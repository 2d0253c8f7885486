"""Results in the order of their input, from work that runs a bounded way ahead of them."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextvars import copy_context
from queue import Queue
from threading import Event, Thread
from typing import Generic, Protocol, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result", covariant=True)


class Started(Protocol[Result]):
    """Work that is under way. A `Future` is one kind."""

    def done(self) -> bool: ...

    def result(self) -> Result: ...


class Input(Generic[Item]):
    """Items that end quietly where their source raises, so that those read before get their results.

    Leaving the context then raises that error.
    """

    def __init__(self, source: Iterable[Item]) -> None:
        self._source = source
        self._error: Exception | None = None

    def __enter__(self) -> Iterator[Item]:
        try:
            yield from self._source
        except Exception as error:
            self._error = error

    def __exit__(self, kind: object, *_: object) -> None:
        if self._error and not kind:
            raise self._error


def in_order(
    work: Iterable[Started[Result]], ahead: int, *, live: bool = False
) -> Iterator[Result]:
    """The results of `work`, which starts each item as it is taken, with at most `ahead` under way.

    With `live`, items are taken on another thread, so that no result waits for input that is slow
    to come.
    """
    return _live(work, ahead) if live else _batched(work, ahead)


def _batched(work: Iterable[Started[Result]], ahead: int) -> Iterator[Result]:
    window: deque[Started[Result]] = deque()
    for item in work:
        window.append(item)
        while window and (len(window) >= ahead or window[0].done()):
            yield window.popleft().result()
    while window:
        yield window.popleft().result()


def _live(work: Iterable[Started[Result]], ahead: int) -> Iterator[Result]:
    window: Queue[Started[Result] | Exception | None] = Queue(ahead)
    abandoned = Event()

    def feed() -> None:
        try:
            for item in work:
                window.put(item)
                if abandoned.is_set():
                    return
            window.put(None)
        except Exception as error:  # Raised again below, in the caller's thread.
            window.put(error)

    Thread(target=copy_context().run, args=(feed,), daemon=True).start()
    try:
        while (item := window.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item.result()
    finally:
        abandoned.set()
        if window.full():
            window.get()
