"""Proof states, and what tactics make of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any, Literal

from resimind_lean.errors import NoAnswerError
from resimind_lean.kernel.theorem import Script, Theorem, _accepted
from resimind_lean.lean.handles import Handle, Recipe, new_key
from resimind_lean.lean.protocol import (
    Describe,
    Described,
    Featured,
    Features,
    Goal,
    Message,
    Scope,
    Site,
    Stepped,
    Steps,
    Tactics,
)
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Role, Scheduler
from resimind_lean.lean.worker import NoAnswer
from resimind_lean.terms.printing import PLAIN

_SECONDS_TO_REFUTE = 10  # A counterexample only explains a residual, so it gets little time.
_UNFINISHED = {
    "metavariables": "no goal is left, but the proof still has holes",
    "sorry": "the proof rests on `sorry`",
    "axioms": "the proof rests on axioms outside the allowed three: {}",
    "refused": "the kernel refused the proof: {}",
    "several_roots": "the state did not begin with one goal, so there is no statement to prove",
}


class ProofState:
    """Immutable: running a tactic gives a new state and leaves this one as it is."""

    def __init__(
        self,
        scheduler: Scheduler,
        handle: Handle,
        texts: tuple[str, ...],
        shape: int,
        script: Script | None,
    ) -> None:
        self._scheduler, self.handle = scheduler, handle
        self.texts = texts
        self.shape = shape
        """Equal for states whose goals differ only in their names."""
        self.script = script or Script(str(self), ())

    def __str__(self) -> str:
        return "\n\n".join(self.texts) or "no goals"

    @cached_property
    def goals(self) -> tuple[Goal, ...]:
        """Fetched when first wanted, since a search needs only the text of most states."""
        request = Describe(op="goals", parent=self.handle.key)
        return self.handle.ask(request, Described, self._scheduler.settings.timeout).goals

    def features(self) -> Features:
        """The first goal's features, for ranking premises. May raise `NoAnswerError`."""
        request = Describe(op="features", parent=self.handle.key)
        return self.handle.ask(request, Featured, self._scheduler.settings.timeout).features

    def scope(self) -> Scope:
        """The modules and own names that the goals can use. May raise `NoAnswerError`."""
        request = Describe(op="scope", parent=self.handle.key)
        return self.handle.ask(request, Scope, self._scheduler.settings.timeout)

    def residual(self, reason: str = "goals remain", messages: Sequence[Message] = ()) -> Residual:
        """The goals, with what algebra can tell about the first."""
        return Residual(goals=self.texts, reason=reason, messages=tuple(messages), **self._algebra)

    @cached_property
    def _algebra(self) -> dict[str, Any]:
        """The difference of an equation's sides, and a counterexample if the kernel accepts one."""
        found: dict[str, Any] = {}
        with suppress(NoAnswerError):
            if not (algebra := self.goals[0].algebra if self.texts else None):
                return found
            from resimind_lean.kernel.verdicts import Kernel
            from resimind_lean.search.mismatch import mismatch

            kernel = Kernel(self._scheduler[Role.CERTIFICATES], reals=False)
            verdict = kernel.decide(
                algebra.goal, algebra.hyps, seconds=_SECONDS_TO_REFUTE, prove=False
            ).verdict()
            is_meaningful = verdict.status not in ("undefined", "vacuous")
            if is_meaningful and (gap := mismatch(algebra.goal, algebra.hyps)):
                found["difference"] = PLAIN.term(gap.difference)
            if verdict.status == "refuted" and algebra.whole:
                found["counterexample"] = {
                    name: str(value) for name, value in verdict.values.items()
                }
        return found

    def run(self, tactic: str, *, timeout: float | None = None, allow_code: bool = False) -> "Step":
        """Runs one tactic. A failure or a time-out is the step's status, and is not raised."""
        return self.try_each([tactic], timeout=timeout, allow_code=allow_code)[0]

    def try_each(
        self,
        tactics: Sequence[str],
        *,
        timeout: float | None = None,
        allow_code: bool = False,
        recover: bool = False,
    ) -> list["Step"]:
        """Runs each tactic on this state, side by side, in one request. `timeout` is for each.

        With `recover`, errors and `sorry` leave a state behind, as they do in an editor.
        """
        settings = self._scheduler.settings
        timeout = timeout or settings.timeout
        request = Tactics(
            parent=self.handle.key,
            tactics=tuple((new_key(), lean_text(tactic)) for tactic in tactics),
            threads=settings.jobs,
            allow_code=allow_code,
            recover=recover,
        )
        rounds = ceil(len(tactics) / settings.jobs)
        reply = self.handle.heap.ask(request, Steps, self.handle, timeout, rounds)
        if isinstance(reply, Steps):
            pairs = zip(request.tactics, reply.steps, strict=True)
            return [self._step(request, tactic, stepped, timeout) for tactic, stepped in pairs]
        if len(tactics) == 1:
            return [Step(self, tactics[0], Stepped(), reply)]
        # One of them took the worker down; alone, each answers for itself.
        options = {"allow_code": allow_code, "recover": recover}
        return [self.try_each([tactic], timeout=timeout, **options)[0] for tactic in tactics]

    def _step(
        self, request: Tactics, tactic: tuple[str, str], reply: Stepped, timeout: float
    ) -> "Step":
        key, text = tactic
        heap = self.handle.heap
        if reply.goals is None:
            if reply.timed_out:
                heap.forget([key])
            return Step(self, text, reply, reply.failure(timeout))
        alone = (
            request
            if len(request.tactics) == 1
            else request.model_copy(update={"tactics": (tactic,)})
        )
        recipe = Recipe(alone, timeout, (key, *site_keys(key, reply.sites)), self.handle.recipe)
        script = Script(self.script.goal, (*self.script.tactics, text))
        state = ProofState(
            self._scheduler, Handle(heap, key, recipe), reply.goals, reply.shape, script
        )
        theorem = _accepted(script, reply.nanos) if reply.status == "accepted" else None
        holes = holes_at(self._scheduler, state.handle, reply.sites)
        return Step(self, text, reply, None, state, theorem, holes)


@dataclass(frozen=True)
class Hole:
    """A place in some source, with the proof state there."""

    site: Site
    state: ProofState


def lean_text(text: str) -> str:
    """The text as Lean counts it: with plain line ends, and no lone surrogates."""
    return text.replace("\r\n", "\n").encode(errors="replace").decode()


def site_keys(key: str, sites: Sequence[Site]) -> list[str]:
    """The keys under which the worker keeps the states at the sites of request `key`."""
    return [f"{key}.{number}" for number in range(len(sites))]


def holes_at(scheduler: Scheduler, owner: Handle, sites: Sequence[Site]) -> tuple[Hole, ...]:
    """The holes at the sites that `owner`'s request reported."""
    handles = (Handle(owner.heap, key, owner.recipe) for key in site_keys(owner.key, sites))
    return tuple(
        Hole(site, ProofState(scheduler, handle, site.goals, site.shape, None))
        for site, handle in zip(sites, handles, strict=True)
    )


@dataclass(frozen=True)
class Step:
    """One tactic's outcome."""

    before: ProofState
    tactic: str
    reply: Stepped
    unanswered: NoAnswer | None
    state: ProofState | None = None
    theorem: Theorem[Script] | None = None
    holes: tuple[Hole, ...] = ()

    @property
    def status(self) -> Literal["proved", "open", "failed", "unknown"]:
        """`proved` only if the kernel accepted the whole proof."""
        if self.theorem:
            return "proved"
        return "unknown" if self.unanswered else "open" if self.reply.status == "open" else "failed"

    @property
    def messages(self) -> tuple[Message, ...]:
        """What Lean said, with positions in the tactic's text."""
        return self.reply.messages

    @property
    def reason(self) -> str:
        """Why the step is not a finished proof."""
        if self.unanswered:
            return self.unanswered.reason
        if "declaration has free variables" in self.reply.detail:
            return "the proof uses the very theorem that it is to prove"
        if self.state and self.reply.status in _UNFINISHED:
            return _UNFINISHED[self.reply.status].format(self.reply.detail)
        errors = (message.text for message in self.messages if message.severity == "error")
        return next(errors, "goals remain")

    @cached_property
    def residual(self) -> Residual | None:
        """What is left: the new goals, or after a failure the old ones."""
        if self.theorem:
            return None
        state = self.state if self.state and self.status == "open" else self.before
        return state.residual(self.reason, self.messages)
