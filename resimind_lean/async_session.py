"""`Session`'s methods for programs that run an event loop.

Each operation is written once, in `Session`. Here it runs on another thread, and
cancelling the task that awaits it calls off its work in Lean.
"""

import asyncio
import weakref
from collections.abc import (
    AsyncIterable,
    Awaitable,
    Callable,
    Coroutine,
    Generator,
    Iterator,
    Mapping,
)
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import partial, wraps
from threading import Event
from typing import (
    Any,
    Concatenate,
    Generic,
    ParamSpec,
    Protocol,
    Self,
    TypeVar,
    Unpack,
    cast,
    overload,
)

from resimind_lean.chains.entries import Checked
from resimind_lean.chains.results import ChainResult
from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.cancelling import cancelled_by
from resimind_lean.lean.scheduler import Scheduler
from resimind_lean.session import CheckOptions, Session

Result = TypeVar("Result")
Taken = TypeVar("Taken")
Arguments = ParamSpec("Arguments")
_POLL_SECONDS = 0.1
_END: Any = object()


async def awaited(
    threads: Scheduler | Executor, work: Callable[[], Result], cancel: Event | None = None
) -> Result:
    """Runs blocking work on another thread. Cancelling this, or setting `cancel`, calls it off."""
    cancel = cancel or Event()
    with cancelled_by(cancel):
        future = threads.submit(partial(copy_context().run, work))
    try:
        return await asyncio.wrap_future(future)
    except asyncio.CancelledError:
        cancel.set()
        raise


class Stream(Generic[Result]):
    """Results for `async for`. Awaiting it instead gives them all as a list.

    Cancelling a wait for it calls off the whole stream, which then raises `NoAnswerError`.
    """

    def __init__(self, start: Callable[[], Iterator[Result]], cancel: Event) -> None:
        self._results, self._cancel = _started_later(start), cancel
        # A thread of its own, since its input may be waiting for one of the session's.
        self._thread = ThreadPoolExecutor(1)
        weakref.finalize(self, cancel.set)

    async def _take(self, take: Callable[[], Taken]) -> Taken:
        if self._cancel.is_set():
            raise NoAnswerError("the stream was cancelled")
        return await awaited(self._thread, take, self._cancel)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Result:
        result: Result = await self._take(partial(next, self._results, _END))
        if result is _END:
            raise StopAsyncIteration
        return result

    def __await__(self) -> Generator[Any, None, list[Result]]:
        return self._take(lambda: list(self._results)).__await__()

    async def aclose(self) -> None:
        """Calls off the work that is under way. Dropping the stream does that too."""
        self._cancel.set()


def _started_later(start: Callable[[], Iterator[Result]]) -> Iterator[Result]:
    yield from start()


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
        session, cancel = self.blocking, Event()

        def is_over() -> bool:
            return cancel.is_set() or bool(session.scheduler.unusable)

        def usable(argument: Any) -> Any:
            return (
                _pulled(argument, asyncio.get_running_loop(), is_over)
                if isinstance(argument, AsyncIterable)
                else argument
            )

        if any(isinstance(each, AsyncIterable) for each in (*given, *named.values())):
            named["live"] = True
        named = {name: usable(value) for name, value in named.items()}
        return Stream(partial(method, session, *map(usable, given), **named), cancel)

    return call


def _pulled(
    source: AsyncIterable[Result], loop: asyncio.AbstractEventLoop, is_over: Callable[[], bool]
) -> Iterator[Result]:
    """The items of `source` for another thread, each made on its own loop, until the work is over."""
    items = aiter(source)

    async def pull() -> Result:
        return await anext(items, _END)

    while not is_over():
        pulling = asyncio.run_coroutine_threadsafe(pull(), loop)
        while not (is_over() or pulling.done()):
            wait([pulling], _POLL_SECONDS)
        if pulling.cancel() or pulling.result() is _END:
            return
        yield pulling.result()


class _Check(Protocol):
    """The overloads of `Session.check`, which a wrapper cannot carry over."""

    @overload
    async def __call__(  # type: ignore[overload-overlap]
        self, row: Mapping[str, Any], /, **options: Unpack[CheckOptions]
    ) -> Checked: ...

    @overload
    async def __call__(self, *chain: object, **options: Unpack[CheckOptions]) -> ChainResult: ...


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
        return awaited(self.blocking.scheduler, partial(work, *given, **named))

    start = _awaitable(Session.start)
    require_confinement = _awaitable(Session.require_confinement)
    check = cast(_Check, _awaitable(Session.check))
    check_solution = _awaitable(Session.check_solution)
    run = _awaitable(Session.run)
    run_untrusted = _awaitable(Session.run_untrusted)
    goal = _awaitable(Session.goal)
    prove = _awaitable(Session.prove)
    expand = _awaitable(Session.expand)
    solve = _awaitable(Session.solve)
    verify = _awaitable(Session.verify)
    audit = _awaitable(Session.audit)
    check_many = _streaming(cast(Callable[..., Iterator[Checked]], Session.check_many))
    check_file = _streaming(Session.check_file)
    check_rows = _streaming(Session.check_rows)
    verify_many = _streaming(Session.verify_many)
    verify_rows = _streaming(Session.verify_rows)
    index = _streaming(Session.index)
