"""References to what a worker keeps: freed when dropped, and made again when the worker lacks it.

Each handle remembers the request that made it, and that request's parent in turn. After a crash, or
after `release`, those requests are sent again as far back as is needed.
"""

import threading
from collections import deque
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple, TypeVar

from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.protocol import Reply, Request
from resimind_lean.lean.worker import NoAnswer, Worker

Answer = TypeVar("Answer", bound=Reply)
_keys = count()


def new_key() -> str:
    """A name for something that a worker is to keep, which no other has."""
    return str(next(_keys))


class Recipe(NamedTuple):
    """The request that made something, so that it can be made again."""

    request: Request
    timeout: float
    keys: tuple[str, ...]
    parent: "Recipe | None"


class Heap:
    """One worker's environments and proof states."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker
        self.live: set[str] = set()
        self._unwanted: deque[str] = deque()
        self._replaying = threading.RLock()

    def forget(self, keys: Iterable[str]) -> None:
        """They go with the next request. Takes no lock, since a finaliser may call it anywhere."""
        self._unwanted.extend(keys)

    def ask(
        self,
        request: Request,
        kind: type[Answer],
        parent: "Handle | None",
        timeout: float,
        rounds: int = 1,
    ) -> Answer | NoAnswer:
        """`timeout` may be spent `rounds` times over before the worker counts as stuck."""
        if parent:
            self.live.add(parent.key)
        reply = self._send(request, kind, timeout, rounds)
        if parent and isinstance(reply, Reply) and reply.missing:
            with self._replaying:
                reply = self._replay(parent.recipe) or self._send(request, kind, timeout, rounds)
        if isinstance(reply, Reply) and reply.missing:
            return NoAnswer("Lean crashed")
        return reply if isinstance(reply, NoAnswer) else reply.failure(timeout) or reply

    def _send(
        self, request: Request, kind: type[Answer], timeout: float, rounds: int = 1
    ) -> Answer | NoAnswer:
        free = []
        try:
            while True:
                free.append(self._unwanted.popleft())
        except IndexError:
            line = request.encode(timeout, [key for key in free if key not in self.live])
        reply = self.worker.submit(line, timeout * rounds).result()
        return reply if isinstance(reply, NoAnswer) else kind.model_validate_json(reply)

    def _replay(self, recipe: Recipe) -> NoAnswer | None:
        waiting, made, tried = [recipe], list[str](), set[int]()
        try:
            while waiting:
                recipe = waiting[-1]
                reply = self._send(recipe.request, Reply, recipe.timeout)
                if isinstance(reply, NoAnswer):
                    return reply
                if not reply.missing:
                    made += waiting.pop().keys
                elif recipe.parent and id(recipe) not in tried:
                    tried.add(id(recipe))
                    waiting.append(recipe.parent)
                else:
                    return NoAnswer("Lean crashed, and its state could not be made again")
            return None
        finally:
            self.forget(made)


class Handle:
    """A reference to an environment or a proof state in a worker."""

    __slots__ = ("heap", "key", "recipe")

    def __init__(self, heap: Heap, key: str, recipe: Recipe) -> None:
        self.heap, self.key, self.recipe = heap, key, recipe
        heap.live.add(key)

    def ask(self, request: Request, kind: type[Answer], timeout: float) -> Answer:
        """For a request about this handle that keeps nothing."""
        reply = self.heap.ask(request, kind, self, timeout)
        if isinstance(reply, NoAnswer):
            raise NoAnswerError(reply.reason)
        return reply

    def release(self) -> None:
        """Frees it in Lean. Using the handle afterwards brings it back."""
        self.heap.live.discard(self.key)
        self.heap.forget([self.key])

    __del__ = release
