"""`Session`'s methods for programs that run an event loop.

Each operation is written once, in `Session`. Here it runs on one of the scheduler's threads, and
cancelling the task that awaits it calls off its work in Lean.
"""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable, Coroutine, Generator, Iterator
from functools import partial, wraps
from threading import Event
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar

from resimind_lean.lean.cancelling import cancelled_by
from resimind_lean.session import Session

Result = TypeVar("Result")
Arguments = ParamSpec("Arguments")
_END: Any = object()


async def awaited(
    session: Session, work: Callable[[], Result], cancel: Event | None = None
) -> Result:
    """Runs blocking work on the session's threads. Cancelling this, or setting `cancel`, calls it off."""
    cancel = cancel or Event()
    with cancelled_by(cancel):
        future = session.scheduler.call(work)
    try:
        return await asyncio.wrap_future(future)
    except asyncio.CancelledError:
        cancel.set()
        raise


class Stream(Generic[Result]):
    """Results for `async for`. Awaiting it instead gives them all as a list."""

    def __init__(self, session: Session, start: Callable[[], Iterator[Result]]) -> None:
        self._session, self._start = session, start
        self._results: Iterator[Result] | None = None
        self._cancel = Event()

    def _rest(self) -> Iterator[Result]:
        self._results = self._results or self._start()
        return self._results

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Result:
        result = await awaited(self._session, lambda: next(self._rest(), _END), self._cancel)
        if result is _END:
            raise StopAsyncIteration
        return result

    def __await__(self) -> Generator[Any, None, list[Result]]:
        return awaited(self._session, lambda: list(self._rest()), self._cancel).__await__()

    async def aclose(self) -> None:
        """Calls off the work that is under way. Dropping the stream does that too."""
        self._cancel.set()


def _awaitable(
    method: Callable[Concatenate[Session, Arguments], Result],
) -> Callable[Concatenate["AsyncSession", Arguments], Coroutine[Any, Any, Result]]:
    @wraps(method)
    async def call(
        self: "AsyncSession", /, *given: Arguments.args, **named: Arguments.kwargs
    ) -> Result:
        return await self.call(method, self.blocking, *given, **named)

    return call


def _streaming(method: Callable[..., Iterator[Result]]) -> Callable[..., Stream[Result]]:
    @wraps(method)
    def call(self: "AsyncSession", /, *given: Any, **named: Any) -> Stream[Result]:
        if given and isinstance(given[0], AsyncIterable):
            given = (_pulled(given[0], asyncio.get_running_loop()), *given[1:])
            named["live"] = True
        return Stream(self.blocking, partial(method, self.blocking, *given, **named))

    return call


def _pulled(source: AsyncIterable[Result], loop: asyncio.AbstractEventLoop) -> Iterator[Result]:
    """The items of `source` for another thread, each made on its own loop."""
    items = aiter(source)

    async def pull() -> Result:
        return await anext(items, _END)

    while (item := asyncio.run_coroutine_threadsafe(pull(), loop).result()) is not _END:
        yield item


class AsyncSession:
    """Takes the options of `Session`, and has its methods, awaited.

    Those that give results one by one return a `Stream`, and also take rows from an asynchronous
    iterable. Proof states and the library keep their blocking methods, which `call` runs.
    """

    def __init__(self, **options: Any) -> None:
        self.blocking = Session(**options)
        """The same session, for code that may block."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def __getattr__(self, name: str) -> Any:
        """What asks nothing of Lean, such as `library` and `prover`, is the session's own."""
        return getattr(self.blocking, name) if name != "blocking" else None

    async def close(self) -> None:
        """Ends the workers. Calls that are under way come back `unknown`."""
        await asyncio.to_thread(self.blocking.close)

    def call(
        self,
        work: Callable[Arguments, Result],
        /,
        *given: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Awaitable[Result]:
        """Runs any blocking call without blocking the loop, as in `await lean.call(state.run, "simp")`."""
        return awaited(self.blocking, partial(work, *given, **named))

    start = _awaitable(Session.start)
    require_confinement = _awaitable(Session.require_confinement)
    check = _awaitable(Session.check)
    run = _awaitable(Session.run)
    run_untrusted = _awaitable(Session.run_untrusted)
    goal = _awaitable(Session.goal)
    prove = _awaitable(Session.prove)
    expand = _awaitable(Session.expand)
    solve = _awaitable(Session.solve)
    verify = _awaitable(Session.verify)
    audit = _awaitable(Session.audit)
    check_many = _streaming(Session.check_many)
    check_file = _streaming(Session.check_file)
    check_rows = _streaming(Session.check_rows)
    verify_many = _streaming(Session.verify_many)
    verify_rows = _streaming(Session.verify_rows)
    index = _streaming(Session.index)
