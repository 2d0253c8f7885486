"""A supervised worker: pipelined requests, limits for each, and replacement after a crash.

Replies come in the order of the requests, so the oldest unanswered request is the one that Lean is
working on. It alone is timed, and it alone is blamed for a crash; the rest are sent again. The
worker ends an overdue request by itself, and is killed only if that fails.
"""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal

from resimind_lean.errors import SetupError
from resimind_lean.lean.cancelling import NEVER, cancellation, cancelled_by
from resimind_lean.lean.process import Launch, Process

_POLL_SECONDS = 0.05
_AUDIT_SECONDS = 1.0
_GRACE_SECONDS = 1.0
_LOADING_SECONDS = 600.0


@dataclass(frozen=True)
class NoAnswer:
    """Lean did not get to an answer. That is never a yes, and never a no."""

    reason: str
    kind: Literal[
        "timeout", "memory", "crash", "cancelled", "closed", "setup", "refused", "limit", "unsolved"
    ] = "crash"
    """`refused` is for evidence that the kernel did not accept, and `unsolved` for none found."""


CANCELLED = NoAnswer("the caller cancelled it", "cancelled")
CLOSED = NoAnswer("the session was closed", "closed")
Reply = bytes | NoAnswer


def timed_out(seconds: float) -> NoAnswer:
    """The cause for a request that Lean did not answer within so many seconds."""
    return NoAnswer(f"Lean timed out after {seconds:g} s (--timeout raises the limit)", "timeout")


@dataclass
class Allowance:
    """Seconds of a worker's time that several requests share."""

    seconds: float
    grace: float = _GRACE_SECONDS
    """How much longer a worker has in which to stop by itself, before it is killed."""
    spent: float = 0


@dataclass
class _Request:
    line: bytes
    allowance: Allowance
    reply: Future[Reply] = field(default_factory=Future)
    cancelled: threading.Event = field(default_factory=cancellation.get)
    sent: float = 0
    crashes: int = 0
    stopped: NoAnswer | None = None


class Worker:
    """`make_room` is called when it restarts, and now and then while it works, so that others can go."""

    def __init__(self, launch: Launch, megabytes: int, make_room: Callable[[], None]) -> None:
        self._launch, self._megabytes, self._make_room = launch, megabytes, make_room
        self._lock = threading.Lock()
        self._waiting: deque[_Request] = deque()
        self._ended: NoAnswer | None = None
        self._prepared: Future[Reply] = Future()
        self._prepared.set_result(b"")
        self._wake()

    def _wake(self) -> None:
        self._start()
        self.running, self._retiring = True, False
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._supervisor.start()

    def retire(self) -> None:
        """Ends the process if it is idle. The next request starts another."""
        with self._lock:
            if self.running and not self._waiting:
                self._retiring = True
                self._process.kill()

    def megabytes(self) -> float:
        """The process's own memory, or zero if it is retired."""
        return self._process.megabytes() if self.running else 0

    @property
    def load(self) -> int:
        """How many requests are unanswered."""
        return len(self._waiting) - (not self._prepared.done())

    @property
    def pid(self) -> int:
        """The id of its present process."""
        return self._process.pid

    def submit(self, line: bytes, timeout: float | Allowance) -> Future[Reply]:
        """Queues a request. The future gets the worker's line, or the reason why there is none."""
        allowance = timeout if isinstance(timeout, Allowance) else Allowance(timeout)
        request = _Request(line, allowance, sent=monotonic())
        with self._lock:
            if not (self.running or self._ended):
                try:
                    self._wake()
                except SetupError as error:
                    self._ended = NoAnswer(str(error), "setup")
            if self._ended or request.cancelled.is_set():
                request.reply.set_result(self._ended or CANCELLED)
            else:
                self._waiting.append(request)
                self._process.send(line)
        return request.reply

    def prepare(self, line: bytes, timeout: float) -> None:
        """Work that any next request would need done, and so is no reason to start another worker."""
        with cancelled_by(NEVER):
            self._prepared = self.submit(line, timeout)

    def close(self) -> None:
        """Ends the process for good. Unanswered requests get `CLOSED`."""
        self._ended = CLOSED
        # The supervisor may be starting a replacement at this very moment.
        while self._supervisor.is_alive():
            self._process.kill()
            self._supervisor.join(_POLL_SECONDS)

    def _start(self) -> None:
        self._process = Process(self._launch)
        self._ready = False
        self._loading = True
        self._used = False
        self._last_heard = self.last_used = monotonic()
        self._next_audit = 0.0

    def _supervise(self) -> None:
        while True:
            lines = self._process.receive(_POLL_SECONDS)
            if lines is None and not self._replace():
                return
            for line in lines or ():
                self._deliver(line)
            self._enforce_limits()

    def _deliver(self, line: bytes) -> None:
        before, self._last_heard = self._last_heard, monotonic()
        if line in (b"ready", b"loading", b"loaded"):
            self._ready, self._loading = True, line == b"loading"
        elif self._waiting:
            request = self._waiting.popleft()
            request.allowance.spent += self._last_heard - max(before, request.sent)
            self._used, self.last_used = True, self._last_heard
            request.reply.set_result(request.stopped or line)

    def _enforce_limits(self) -> None:
        if not self._waiting:
            return
        if monotonic() > self._next_audit:
            self._next_audit = monotonic() + _AUDIT_SECONDS
            self._make_room()
        request = self._waiting[0]
        elapsed = monotonic() - max(request.sent, self._last_heard)
        allowance = request.allowance
        allowed = _LOADING_SECONDS if self._loading else allowance.seconds - allowance.spent
        # A worker that runs untrusted code could say "loading" for ever.
        if (
            elapsed > allowed + allowance.grace
            or monotonic() - max(request.sent, self.last_used)
            > _LOADING_SECONDS + allowance.seconds
        ):
            request.stopped = timed_out(_LOADING_SECONDS if self._loading else allowance.seconds)
            allowance.spent += elapsed
        elif elapsed > _POLL_SECONDS and request.cancelled.is_set() and not self._loading:
            request.stopped = CANCELLED
        elif elapsed > _POLL_SECONDS and self._process.megabytes() > self._megabytes:
            if self._used and not request.crashes:
                # Earlier requests' imports may be what fills it, so this one gets a fresh start.
                self._process.kill()
                return
            request.stopped = NoAnswer(
                f"{self._launch.name} went over the memory limit of {self._megabytes} MB (--memory raises it)",
                "memory",
            )
        if request.stopped:
            self._process.kill()

    def _replace(self) -> bool:
        """Deals with the end of the process. False if there is to be no other."""
        self._process.kill()
        with self._lock:
            ending = self._process.reap()
            if not self._ready and "killed" not in ending:
                self._ended = self._ended or NoAnswer(
                    f"{self._launch.name} could not start ({ending})", "setup"
                )
            failed = [] if self._ended or self._retiring else self._blame(ending)
            running = not self._ended and bool(self._waiting or not self._retiring)
            self._retiring = False
            try:
                if running:
                    self._start()
                    for request in self._waiting:
                        self._process.send(request.line)
            except SetupError as error:
                self._ended = NoAnswer(str(error), "setup")
            if self._ended:
                failed += [(request, self._ended) for request in self._waiting]
                self._waiting.clear()
            self.running = running = running and not self._ended
        for request, reply in failed:
            request.reply.set_result(reply)
        return running

    def _blame(self, ending: str) -> list[tuple[_Request, NoAnswer]]:
        """The requests that are not to be sent again, each with the reason.

        One crash may have come from outside, so a request is given up only at its second.
        """
        if self._waiting:
            first = self._waiting[0]
            first.crashes += 1
            if first.crashes > 1:
                first.stopped = first.stopped or NoAnswer(f"{self._launch.name} crashed ({ending})")
        for request in self._waiting:
            if request.cancelled.is_set():
                request.stopped = request.stopped or CANCELLED
            elif request.allowance.spent > request.allowance.seconds:
                request.stopped = request.stopped or timed_out(request.allowance.seconds)
        failed = [(request, request.stopped) for request in self._waiting if request.stopped]
        self._waiting = deque(request for request in self._waiting if not request.stopped)
        return failed
