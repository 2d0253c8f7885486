"""One candidate's way to a verdict: elaborated where it can do no harm, judged where it never ran."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from queue import LifoQueue
from typing import Literal

from pydantic import Field, ValidationError

from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.lean.asking import ask
from resimind_lean.lean.commands import Environment, Repl
from resimind_lean.lean.messages import Judge, Judged, Message, Record, Reply, Request
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.theorem import Theorem, judged
from resimind_lean.lean.worker import Worker

_KERNEL_TACTICS = ("kernel", "resimind")  # Tactics that need to hear the kernel say no.


class VerifyResult(Record):
    id: str | int = ""
    status: Literal["proved", "rejected", "unknown", "invalid"]
    reason: str | None = None
    messages: tuple[Message, ...] = ()
    goals: tuple[str, ...] = ()
    """The goals at the first error."""
    theorem: object = Field(default=None, exclude=True, repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"


class _Target(Record):
    name: str
    is_theorem: bool
    token: str


class _ListTargets(Request):
    op: Literal["targets"] = "targets"
    parent: str


class _Targets(Reply):
    targets: tuple[_Target, ...] = ()


class _Elaborate(Request):
    op: Literal["candidate"] = "candidate"
    statement: str
    source: str
    targets: tuple[str, ...]
    stop: bool
    shared: bool
    skip_kernel: bool


class _Elaborated(Reply):
    isolate: bool = False
    import_error: str | None = None
    messages: tuple[Message, ...] = ()
    goals: tuple[str, ...] = ()
    terms: str = ""


@dataclass(frozen=True)
class Locked:
    """A trusted statement, elaborated once."""

    source: str
    scene: Environment
    targets: tuple[str, ...]


class Court:
    """`judges` see only statements and terms. `elaborators` see the candidates, and are confined."""

    def __init__(self, judges: Repl, elaborators: Pool) -> None:
        self._judges, self._elaborators = judges, elaborators
        self._idle: LifoQueue[Worker] = LifoQueue()
        for worker in elaborators.workers:
            self._idle.put(worker)
        self._seats = threading.Semaphore(elaborators.settings.jobs)
        self._timeout = elaborators.settings.timeout

    def lock(self, statement: str) -> Locked:
        scene = self._judges.run(
            statement, sites=False, reuse=True, statement=True, name_examples=True
        )
        scene.raise_errors()
        found = scene.handle.ask(_ListTargets(parent=scene.handle.key), _Targets, self._timeout)
        if not found.targets:
            raise InputError("the statement has no named theorem that ends in `sorry`")
        if data := [target.name for target in found.targets if not target.is_theorem]:
            raise InputError(
                f"{data[0]} has a `sorry` but is not a named theorem, so it cannot be locked"
            )
        return Locked(statement, scene, tuple(target.token for target in found.targets))

    @contextmanager
    def seat(self) -> Iterator[Worker]:
        """An elaborator for one thread's use, so that it can build on the candidate before."""
        with self._seats:
            worker = self._elaborators.add() if self._idle.empty() else self._idle.get()
            try:
                yield worker
            finally:
                self._idle.put(worker)

    def try_candidate(
        self, worker: Worker, locked: Locked, source: str, *, first_error: bool
    ) -> VerifyResult:
        # The judge's kernel makes the elaborator's redundant, unless a tactic relies on its answer.
        skip_kernel = not any(word in source for word in _KERNEL_TACTICS)
        request = _Elaborate(
            statement=locked.source,
            source=source,
            targets=locked.targets,
            stop=first_error,
            shared=True,
            skip_kernel=skip_kernel,
        )
        try:
            result, by_kernel = self._attempt(worker, locked, request)
            if by_kernel and skip_kernel:
                result, _ = self._attempt(
                    worker, locked, request.model_copy(update={"skip_kernel": False})
                )
        except (NoAnswerError, SetupError) as error:
            return VerifyResult(status="unknown", reason=str(error))
        return result

    def _attempt(
        self, worker: Worker, locked: Locked, request: _Elaborate
    ) -> tuple[VerifyResult, bool]:
        made = self._elaborate(worker, request)
        if made.isolate:
            with closing(self._elaborators.spawn()) as alone:
                made = self._elaborate(alone, request.model_copy(update={"shared": False}))
        errors = [message for message in made.messages if message.severity == "error"]
        if errors or made.import_error or not made.terms:
            reason = errors[0].text if errors else made.import_error or "it gave no declarations"
            messages = tuple(errors[:1]) if request.stop else made.messages
            return VerifyResult(
                status="rejected", reason=reason, messages=messages, goals=made.goals
            ), False
        handle = locked.scene.handle
        verdict = handle.ask(Judge(parent=handle.key, terms=made.terms), Judged, self._timeout)
        theorem: Theorem[str] | None = judged(locked.source, verdict)
        status: Literal["proved", "rejected"] = "proved" if theorem else "rejected"
        return VerifyResult(
            status=status, reason=verdict.reason, messages=made.messages, theorem=theorem
        ), verdict.by_kernel

    def _elaborate(self, worker: Worker, request: _Elaborate) -> _Elaborated:
        try:
            return ask(worker, request, _Elaborated, self._timeout)
        except ValidationError:
            return _Elaborated(import_error="it wrote into the worker's replies")
