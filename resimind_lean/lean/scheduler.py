"""The one owner of a session's processes and threads. Any thread may use it.

Workers that may not share a process, such as a judge and the elaborator of an untrusted proof, are
in different pools. Each pool starts its first worker when it is first used, and more, up to `jobs`,
only under load. All pools draw on one budget. When it is spent, the workers that have been idle
longest are retired; a retired worker starts again when it is next asked, and its states are replayed.

Every request gives a future at once, so no caller needs a thread to have work under way.
"""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from enum import Enum, auto
from queue import LifoQueue
from time import monotonic
from typing import TypeVar
from weakref import WeakSet

from resimind_lean.errors import InputError, SetupError
from resimind_lean.lean.build import Build
from resimind_lean.lean.process import Launch
from resimind_lean.lean.settings import Settings
from resimind_lean.lean.toolchain import find_toolchain
from resimind_lean.lean.worker import CLOSED, Allowance, NoAnswer, Reply, Worker

Result = TypeVar("Result")
_NO_SOURCE = b'{"op":"commands","key":"warm","source":"","milliseconds":60000}'
_BACKLOG = 8  # Starting another worker costs more than waiting behind this many certificates.
_CALLERS_PER_JOB = 8  # They mostly wait for Lean, so there can be more of them than cores.
_IDLE_SECONDS = 1.0  # A worker that was asked more recently is probably in the middle of a job.
_SHARE_OF_MACHINE = 0.8


class Role(Enum):
    """What a pool's workers are for."""

    CERTIFICATES = auto()
    ROWS = auto()
    """Python processes that read rows and search for certificates, each with a Lean of its own."""
    SOURCE = auto()
    """The caller's own source."""
    TACTICS = auto()
    """Trusted statements, with tactics that may come from a model."""
    JUDGES = auto()
    ELABORATORS = auto()
    SNIPPETS = auto()


_UNTRUSTED = (Role.TACTICS, Role.JUDGES, Role.ELABORATORS, Role.SNIPPETS)


class Scheduler:
    """A session's pools, by role. It starts nothing until one is used."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lock = threading.RLock()
        self.unusable: NoAnswer | None = None
        self._owner = os.getpid()
        self._build: Build | None = None
        self._workers: WeakSet[Worker] = WeakSet()
        self._pools = {role: Pool(self, role) for role in Role}
        self._callers = ThreadPoolExecutor(_CALLERS_PER_JOB * settings.jobs)

    def __getitem__(self, role: Role) -> "Pool":
        return self._pools[role]

    def build(self) -> Build:
        """Finds or installs Lean and builds the worker, once. Raises `SetupError` if it cannot."""
        with self.lock:
            if not self._build:
                toolchain = find_toolchain(self.settings.project, download=self.settings.download)
                self._build = Build.of(toolchain).ensure()
            return self._build

    def submit(self, work: Callable[[], Result]) -> Future[Result]:
        """Runs a blocking operation for a caller that must not block, such as an event loop."""
        return self._callers.submit(work)

    def start_worker(self, launch: Launch) -> Worker:
        """A new worker, which ends with the scheduler at the latest. May raise `SetupError`."""
        with self.lock:
            worker = Worker(launch, self.settings.memory, self.make_room)
            self._workers.add(worker)
        return worker

    def make_room(self) -> None:
        """Retires idle workers until the budget of processes and memory is met, or none is left.

        Beyond each pool's first worker there may be two for each further job, as `verify` needs.
        """
        if not self.lock.acquire(blocking=False):
            return  # Its holder may be waiting for this very thread.
        try:
            running = [worker for worker in self._workers if worker.running]
            extra = [w for pool in self._pools.values() for w in pool.running()[1:]]
        finally:
            self.lock.release()
        idle = [w for w in running if not w.load and monotonic() - w.last_used > _IDLE_SECONDS]
        if not idle:
            return
        idle.sort(key=lambda worker: worker.last_used)
        surplus = len(extra) - 2 * (self.settings.jobs - 1)
        for worker in [worker for worker in idle if worker in extra][: max(surplus, 0)]:
            worker.retire()
        machine = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**20
        budget = min(_SHARE_OF_MACHINE * machine, self.settings.memory * (self.settings.jobs + 1))
        excess = sum(worker.megabytes() for worker in running) - budget
        while excess > 0 and idle:
            excess -= idle[0].megabytes()
            idle.pop(0).retire()

    def require_owner(self) -> None:
        """Raises `InputError` in a forked child, which shares none of the threads."""
        if os.getpid() != self._owner:
            raise InputError("a session cannot cross a fork; make one in the child process")

    def close(self) -> None:
        """Ends every process. Whatever is asked afterwards is `unknown`."""
        if os.getpid() != self._owner:
            return
        with self.lock:
            self.unusable = CLOSED
            workers = list(self._workers)
            for pool in self._pools.values():
                pool.workers.clear()
        for worker in workers:
            worker.close()


class Pool:
    """The workers of one role."""

    def __init__(self, scheduler: Scheduler, role: Role) -> None:
        self.scheduler, self.settings, self._role = scheduler, scheduler.settings, role
        self.workers: list[Worker] = []
        self._launch: Launch | None = None
        self._failure: NoAnswer | None = None
        self._seats = threading.Semaphore(self.settings.jobs)
        # One thread more than there are seats, to prepare the next piece of work meanwhile.
        self._threads = ThreadPoolExecutor(self.settings.jobs + 1)
        self._vacant: LifoQueue[Worker] = LifoQueue()

    def build(self) -> Build:
        """The session's build of the worker. May raise `SetupError`."""
        return self.scheduler.build()

    def version(self) -> str | None:
        """Lean's version, or None if there is no Lean."""
        try:
            return None if self._failure else self.build().toolchain.version
        except SetupError:
            return None

    def running(self) -> list[Worker]:
        """The workers that are not retired."""
        return [worker for worker in self.workers if worker.running]

    def launch(self) -> Launch:
        """How this pool's workers are started. Raises `SetupError` if they cannot be."""
        with self.scheduler.lock:
            if failure := self.scheduler.unusable or self._failure:
                raise SetupError(failure.reason)
            if not self._launch and self._role is Role.ROWS:
                self._launch = Launch.of_python("resimind_lean.chains.row_worker")
            elif not self._launch:
                project = None if self._role is Role.CERTIFICATES else self.settings.project
                confined = self.settings.confined and self._role in _UNTRUSTED
                self._launch = Launch.of(self.build(), project, confined=confined)
            return self._launch

    def spawn(self) -> Worker:
        """A worker that takes no share of the pool's requests. May raise `SetupError`."""
        with self.scheduler.lock:
            return self.scheduler.start_worker(self.launch())

    def _add(self) -> Worker:
        with self.scheduler.lock:
            worker = self.spawn()
            if self._role is Role.CERTIFICATES:
                worker.prepare(b'{"op":"prepare"}', self.settings.timeout)
            self.workers.append(worker)
            self._vacant.put(worker)
            self.scheduler.make_room()
            return worker

    def choose(self) -> Worker | NoAnswer:
        """The least busy worker. Calling this early lets Lean start while Python loads."""
        self.scheduler.require_owner()
        with self.scheduler.lock:
            if failure := self.scheduler.unusable or self._failure:
                return failure
            backlog = _BACKLOG if self._role is Role.CERTIFICATES else 1
            best, least = None, 0.0
            for worker in self.workers:
                load = worker.load if worker.running else backlog - 0.5
                if best is None or load < least:
                    best, least = worker, load
            if best and (least < backlog or len(self.workers) >= self.settings.jobs):
                return best
            try:
                return self._add()
            except SetupError as error:
                self._failure = NoAnswer(str(error), "setup")
                return self._failure

    def warm(self) -> None:
        """Starts a worker and has it load `Init` meanwhile. A project's source will import more."""
        with self.scheduler.lock:
            worker = None if self.workers else self.choose()
            if isinstance(worker, Worker) and not self.settings.project:
                worker.prepare(_NO_SOURCE, self.settings.timeout)

    def submit(self, line: bytes, allowance: Allowance | None = None) -> Future[Reply]:
        """Queues a request on the least busy worker."""
        worker = self.choose()
        if isinstance(worker, Worker):
            return worker.submit(line, allowance or self.settings.timeout)
        failed: Future[Reply] = Future()
        failed.set_result(worker)
        return failed

    def run(self, work: Callable[[], Result]) -> Future[Result]:
        """Runs `work` on one of the pool's threads, with the caller's way of cancelling it."""
        self.scheduler.require_owner()
        return self._threads.submit(copy_context().run, work)

    @contextmanager
    def seat(self) -> Iterator[Worker]:
        """A worker for one thread alone, as soon as one is free. May raise `SetupError`."""
        with self._seats:
            with self.scheduler.lock:
                if self._vacant.empty():
                    self._add()
                worker = self._vacant.get()
            try:
                yield worker
            finally:
                self._vacant.put(worker)
