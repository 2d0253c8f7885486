"""The bounded queue between requests and the threads that wait for Lean."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import Request

Result = TypeVar("Result")


class Queue:
    def __init__(self, length: int, threads: int) -> None:
        self._length, self._threads = length, ThreadPoolExecutor(threads)
        self.load = 0

    async def run(self, request: Request, work: Callable[[Event], Result]) -> Result:
        """`work` is given the event that is set if the client leaves."""
        if self.load >= self._length:
            cause = f"{self._length} requests are waiting already (--queue raises the limit)"
            raise HTTPException(429, cause, {"Retry-After": "1"})
        self.load += 1
        over = Event()
        watching = asyncio.ensure_future(_leaves(request, over))
        try:
            return await asyncio.wrap_future(self._threads.submit(work, over))
        finally:
            self.load -= 1
            over.set()
            watching.cancel()


async def _leaves(request: Request, over: Event) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    over.set()
