"""One candidate's way to a verdict: elaborated where it can do no harm, judged where it never ran."""

from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from pydantic import Field, ValidationError

from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.environments import Environment, Repl
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.protocol import (
    CandidateTerms,
    ElaborateCandidate,
    ListTargets,
    Message,
    Record,
    Targets,
    ask,
)
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import Worker

_KERNEL_TACTICS = ("kernel", "resimind")  # Tactics that need to hear the kernel say no.


class VerifyResult(Record):
    """The outcome for one candidate. It is true if the status is `proved`."""

    id: str | int = ""
    status: Literal["proved", "rejected", "unknown", "invalid"]
    reason: str | None = None
    messages: tuple[Message, ...] = ()
    goals: tuple[str, ...] = ()
    """The goals at the first error."""
    theorem: object = Field(default=None, exclude=True, repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"


@dataclass(frozen=True)
class Locked:
    """A trusted statement, elaborated once."""

    source: str
    scene: Environment
    targets: tuple[str, ...]


class Court:
    """`judges` see only statements and terms. `elaborators` see the candidates, and are confined."""

    def __init__(self, judges: Repl, elaborators: Pool) -> None:
        self._judges, self.elaborators = judges, elaborators
        self._timeout = elaborators.settings.timeout

    def lock(self, statement: str) -> Locked:
        """Has a judge elaborate the statement.

        Raises `InputError` if it has an error, no target, or a `sorry` outside a named theorem, and
        `SetupError` or `NoAnswerError` if Lean does not answer.
        """
        scene = self._judges.run(
            statement, sites=False, reuse=True, statement=True, name_examples=True
        )
        scene.raise_errors()
        found = scene.handle.ask(ListTargets(parent=scene.handle.key), Targets, self._timeout)
        if not found.targets:
            raise InputError("the statement has no named theorem that ends in `sorry`")
        if data := [target.name for target in found.targets if not target.is_theorem]:
            raise InputError(
                f"{data[0]} has a `sorry` but is not a named theorem, so it cannot be locked"
            )
        return Locked(statement, scene, tuple(target.token for target in found.targets))

    def try_candidate(
        self, worker: Worker, locked: Locked, source: str, *, first_error: bool
    ) -> VerifyResult:
        """Elaborates a whole file on `worker`, and has its terms judged. No answer is `unknown`."""
        # The judge's kernel makes the elaborator's redundant, unless a tactic relies on its answer.
        skip_kernel = not any(word in source for word in _KERNEL_TACTICS)
        request = ElaborateCandidate(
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
        self, worker: Worker, locked: Locked, request: ElaborateCandidate
    ) -> tuple[VerifyResult, bool]:
        made = self._elaborate(worker, request)
        if made.isolate:
            with closing(self.elaborators.spawn()) as alone:
                made = self._elaborate(alone, request.model_copy(update={"shared": False}))
        errors = [message for message in made.messages if message.severity == "error"]
        if errors or made.import_error or not made.terms:
            reason = errors[0].text if errors else made.import_error or "it gave no declarations"
            messages = tuple(errors[:1]) if request.stop else made.messages
            return VerifyResult(
                status="rejected", reason=reason, messages=messages, goals=made.goals
            ), False
        outcome = locked.scene.judge(made.terms)
        if isinstance(outcome, Theorem):
            return VerifyResult(status="proved", messages=made.messages, theorem=outcome), False
        result = VerifyResult(status="rejected", reason=outcome.reason, messages=made.messages)
        return result, outcome.by_kernel

    def _elaborate(self, worker: Worker, request: ElaborateCandidate) -> CandidateTerms:
        try:
            return ask(worker, request, CandidateTerms, self._timeout)
        except ValidationError:
            return CandidateTerms(import_error="it wrote into the worker's replies")
