"""A supervised worker: pipelined requests, limits for each, and replacement after a crash.

Replies come in the order of the requests, so the oldest unanswered request is the one that Lean is
working on. It alone is timed, and it alone is blamed for a crash; the rest are sent again. The
worker ends an overdue request by itself, and is killed only if that fails.
"""

import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from time import monotonic
from typing import Literal

from resimind_lean.errors import SetupError
from resimind_lean.lean.cancelling import CANCELLED, NEVER, cancellation, cancelled_by
from resimind_lean.lean.process import Launch, Process

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 1.0
_LOADING_SECONDS = 600.0


@dataclass(frozen=True)
class NoAnswer:
    """Lean did not get to an answer. That is never a yes, and never a no."""

    reason: str
    kind: Literal[
        "timeout", "memory", "crash", "cancelled", "closed", "setup", "refused", "limit"
    ] = "crash"


Reply = bytes | NoAnswer


def timed_out(seconds: float) -> NoAnswer:
    return NoAnswer(f"Lean timed out after {seconds:g} s (--timeout raises the limit)")


@dataclass
class _Request:
    line: bytes
    timeout: float
    reply: Future[Reply] = field(default_factory=Future)
    cancelled: threading.Event = field(default_factory=cancellation.get)
    sent: float = 0
    crashes: int = 0
    stopped: NoAnswer | None = None


class Worker:
    def __init__(self, launch: Launch, megabytes: int) -> None:
        self._launch, self._megabytes = launch, megabytes
        self._lock = threading.Lock()
        self._waiting: deque[_Request] = deque()
        self._ended: NoAnswer | None = None
        self._prepared: Future[Reply] = Future()
        self._prepared.set_result(b"")
        self._start()
        self._supervisor = threading.Thread(target=self._supervise, daemon=True)
        self._supervisor.start()

    @property
    def load(self) -> int:
        return len(self._waiting) - (not self._prepared.done())

    @property
    def pid(self) -> int:
        return self._process.pid

    def submit(self, line: bytes, timeout: float) -> Future[Reply]:
        request = _Request(line, timeout, sent=monotonic())
        with self._lock:
            if self._ended or request.cancelled.is_set():
                request.reply.set_result(self._ended or NoAnswer(CANCELLED))
            else:
                self._waiting.append(request)
                self._process.send(line)
        return request.reply

    def prepare(self, line: bytes, timeout: float) -> None:
        """Work that any next request would need done, and so is no reason to start another worker."""
        with cancelled_by(NEVER):
            self._prepared = self.submit(line, timeout)

    def close(self) -> None:
        self._ended = NoAnswer("the session was closed")
        # The supervisor may be starting a replacement at this very moment.
        while self._supervisor.is_alive():
            self._process.kill()
            self._supervisor.join(_POLL_SECONDS)

    def _start(self) -> None:
        self._process = Process(self._launch)
        self._ready = False
        self._loading = True
        self._used = False
        self._last_heard = self._last_reply = monotonic()

    def _supervise(self) -> None:
        while True:
            lines = self._process.receive(_POLL_SECONDS)
            if lines is None and not self._replace():
                return
            for line in lines or ():
                self._deliver(line)
            self._enforce_limits()

    def _deliver(self, line: bytes) -> None:
        self._last_heard = monotonic()
        if line in (b"ready", b"loading", b"loaded"):
            self._ready, self._loading = True, line == b"loading"
        elif self._waiting:
            request = self._waiting.popleft()
            self._used, self._last_reply = True, self._last_heard
            request.reply.set_result(request.stopped or line)

    def _enforce_limits(self) -> None:
        if not self._waiting:
            return
        request = self._waiting[0]
        elapsed = monotonic() - max(request.sent, self._last_heard)
        allowed = _LOADING_SECONDS if self._loading else request.timeout
        # A worker that runs untrusted code could say "loading" for ever.
        if (
            elapsed > allowed + _GRACE_SECONDS
            or monotonic() - max(request.sent, self._last_reply)
            > _LOADING_SECONDS + request.timeout
        ):
            request.stopped = timed_out(allowed)
        elif elapsed > _POLL_SECONDS and request.cancelled.is_set() and not self._loading:
            request.stopped = NoAnswer(CANCELLED)
        elif elapsed > _POLL_SECONDS and self._process.megabytes() > self._megabytes:
            if self._used and not request.crashes:
                # Earlier requests' imports may be what fills it, so this one gets a fresh start.
                self._process.kill()
                return
            request.stopped = NoAnswer(
                f"Lean went over the memory limit of {self._megabytes} MB (--memory raises it)"
            )
        if request.stopped:
            self._process.kill()

    def _replace(self) -> bool:
        """Deals with the end of the process. False if there is to be no other."""
        self._process.kill()
        with self._lock:
            ending = self._process.reap()
            if not self._ready and "killed" not in ending:
                self._ended = self._ended or NoAnswer(f"Lean could not start ({ending})")
            failed = [] if self._ended else self._blame(ending)
            try:
                if not self._ended:
                    self._start()
                    for request in self._waiting:
                        self._process.send(request.line)
            except SetupError as error:
                self._ended = NoAnswer(str(error))
            if self._ended:
                failed += [(request, self._ended) for request in self._waiting]
                self._waiting.clear()
        for request, reply in failed:
            request.reply.set_result(reply)
        return not self._ended

    def _blame(self, ending: str) -> list[tuple[_Request, NoAnswer]]:
        """One crash may have come from outside, so a request is given up only at its second."""
        if not self._waiting:
            return []
        request = self._waiting[0]
        request.crashes += 1
        if not request.stopped and request.crashes < 2:
            return []
        return [(self._waiting.popleft(), request.stopped or NoAnswer(f"Lean crashed ({ending})"))]
