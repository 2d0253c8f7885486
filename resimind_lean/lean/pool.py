"""Warm workers, started as the load calls for them. Safe to use from any thread."""

import os
import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakSet

from resimind_lean.errors import InputError, SetupError
from resimind_lean.lean.build import Build
from resimind_lean.lean.process import Launch
from resimind_lean.lean.toolchain import find_toolchain
from resimind_lean.lean.worker import NoAnswer, Reply, Worker

DEFAULT_TIMEOUT = 60.0
DEFAULT_MEMORY = 8192
_NO_SOURCE = b'{"op":"commands","key":"warm","source":"","milliseconds":60000}'
_BACKLOG = 8  # Starting another worker costs more than waiting behind this many requests.


def default_jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


@dataclass(frozen=True)
class Settings:
    jobs: int = field(default_factory=default_jobs)
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for each item."""
    memory: int = DEFAULT_MEMORY
    """Megabytes for each worker."""
    project: Path | None = None
    download: bool = True

    def __post_init__(self) -> None:
        for name in ("jobs", "timeout", "memory"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be above zero")


class Pool:
    """Workers for certificates, or `interactive` ones, which elaborate source and keep states."""

    def __init__(
        self, settings: Settings, *, interactive: bool = False, confined: bool = False
    ) -> None:
        self._confined = confined
        self._interactive = interactive
        self._launch: Launch | None = None
        self.settings = settings
        self.workers: list[Worker] = []
        self._spawned: WeakSet[Worker] = WeakSet()
        self._owner = os.getpid()
        self._lock = threading.RLock()
        self._build: Build | None = None
        self._unusable: NoAnswer | None = None

    def build(self) -> Build:
        with self._lock:
            if not self._build:
                toolchain = find_toolchain(self.settings.project, download=self.settings.download)
                self._build = Build.of(toolchain).ensure()
            return self._build

    def version(self) -> str | None:
        try:
            return None if self._unusable and not self._build else self.build().toolchain.version
        except SetupError:
            return None

    def choose(self) -> Worker | NoAnswer:
        """The least busy worker. Calling this early lets Lean start while Python loads."""
        if os.getpid() != self._owner:
            raise InputError("a session cannot cross a fork; make one in the child process")
        with self._lock:
            if self._unusable:
                return self._unusable
            best = min(self.workers, key=lambda worker: worker.load, default=None)
            backlog = 1 if self._interactive else _BACKLOG
            if best and (best.load < backlog or len(self.workers) >= self.settings.jobs):
                return best
            try:
                self.add()
            except SetupError as error:
                self._unusable = NoAnswer(str(error))
                return self._unusable
            return self.workers[-1]

    def launch(self) -> Launch:
        with self._lock:
            if self._unusable:
                raise SetupError(self._unusable.reason)
            project = self.settings.project if self._interactive else None
            self._launch = self._launch or Launch.of(self.build(), project, confined=self._confined)
            return self._launch

    def spawn(self) -> Worker:
        """A worker that takes no share of the pool's requests. It ends with the pool at the latest."""
        with self._lock:
            worker = Worker(self.launch(), self.settings.memory)
            self._spawned.add(worker)
            return worker

    def add(self) -> Worker:
        worker = self.spawn()
        if not self._interactive:
            worker.prepare(b'{"op":"prepare"}', self.settings.timeout)
        self.workers.append(worker)
        return worker

    def warm(self) -> None:
        """Starts a worker and has it load `Init` meanwhile. A project's source will import more."""
        with self._lock:
            if (
                not self.workers
                and isinstance(worker := self.choose(), Worker)
                and not self.settings.project
            ):
                worker.prepare(_NO_SOURCE, self.settings.timeout)

    def submit(self, line: bytes) -> Future[Reply]:
        worker = self.choose()
        if isinstance(worker, Worker):
            return worker.submit(line, self.settings.timeout)
        failed: Future[Reply] = Future()
        failed.set_result(worker)
        return failed

    def close(self) -> None:
        if os.getpid() != self._owner:
            return
        with self._lock:
            self._unusable = NoAnswer("the session was closed")
            for worker in list(self._spawned):
                worker.close()
            self.workers.clear()
