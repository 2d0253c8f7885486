"""The bounded queue between requests and the threads that wait for Lean."""

import asyncio
from collections.abc import Callable
from threading import Event
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

from resimind_lean.async_session import awaited
from resimind_lean.session import Session

Result = TypeVar("Result")


class Queue:
    """Admits up to `length` requests at once. `load` is how many it holds now."""

    def __init__(self, session: Session, length: int) -> None:
        self._session, self._length = session, length
        self.load = 0

    async def run(self, request: Request, work: Callable[[], Result]) -> Result:
        """Returns the result of `work`, which is cancelled if the client leaves.

        Raises `HTTPException` with the status 429 if the queue is full.
        """
        if self.load >= self._length:
            cause = f"{self._length} requests are waiting already (--queue raises the limit)"
            raise HTTPException(429, cause, {"Retry-After": "1"})
        self.load += 1
        over = Event()
        watching = asyncio.ensure_future(_leaves(request, over))
        try:
            return await awaited(self._session.scheduler, work, over)
        finally:
            self.load -= 1
            over.set()
            watching.cancel()


async def _leaves(request: Request, over: Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    over.set()
