"""Running Lean commands, and the environments that they leave."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypedDict, Unpack

from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.states import Hole, ProofState, holes_at, lean_text, site_keys
from resimind_lean.kernel.theorem import Source, Theorem, _accepted
from resimind_lean.lean.handles import Handle, Heap, Recipe, new_key
from resimind_lean.lean.outline import Outline, outlines
from resimind_lean.lean.protocol import (
    Command,
    Commands,
    Declared,
    Elaborated,
    Judge,
    Judged,
    ListOutlines,
    Message,
    Outlines,
)
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import NoAnswer, Worker

_OUTLINES_KEPT = 32  # One proof asks for the same few again and again.


class Options(TypedDict, total=False):
    """What `Repl.run` is to do beyond elaborating."""

    trees: bool
    """Keep the information that some linters need. A source with `sorry` always does."""
    root_goals: bool
    steps: bool
    theorems: bool
    """Give a state at the start of each theorem's proof."""
    trace: bool
    """With `theorems`, also the tactics that each proof runs."""
    audit: bool
    plain: bool
    """Give up at the first command that could run code of its own."""
    reuse: bool
    """Do not run again the opening commands that the last such source had too."""
    statement: bool
    """Let no slip change what is claimed. It is an error if `#exit` hides some of the source, or,
    with no project, if a name of several letters is unknown."""
    name_examples: bool
    """Keep each `example` as a definition, as `audit` does."""


class Repl:
    """Runs Lean source on the workers of one pool."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._heaps: dict[Worker, Heap] = {}
        self._outline = lru_cache(_OUTLINES_KEPT)(lambda source: self.outlines([source])[0])

    def outline(self, source: str) -> Outline:
        """Where the source's parts are. Nothing in it is run, and no import is loaded.

        Raises `SetupError` if Lean cannot be started, and `NoAnswerError` if it does not answer.
        """
        return self._outline(source)

    def outlines(self, sources: Sequence[str], *, tactics: bool = False) -> list[Outline]:
        """As `outline`, for several sources in one request. They may be scripts of `tactics`."""
        texts = [lean_text(source).removeprefix("\ufeff") for source in sources]
        return outlines(self._heap().worker, texts, self.pool.settings.timeout, tactics=tactics)

    def goal(self, statement: str, parent: Handle | None = None) -> ProofState:
        """The state for a proposition, a theorem without its proof, or the last `sorry`.

        Raises `InputError` if Lean cannot read the statement, and otherwise as `run` does.
        """
        return self.run(self.outline(statement).with_sorry(), parent, statement=True).last_goal()

    def run(
        self,
        source: str,
        parent: Handle | None = None,
        timeout: float | None = None,
        *,
        sites: bool = True,
        worker: Worker | None = None,
        **options: Unpack[Options],
    ) -> "Environment":
        """Elaborates a whole file, or commands that follow `parent`, and gives what they leave.

        Errors in the source are among its messages. Without `sites`, no state is kept for a `sorry`.
        Raises `SetupError` if Lean or the imports cannot be loaded, and `NoAnswerError` after a
        time-out or a crash.
        """
        heap = parent.heap if parent else Heap(worker) if worker else self._heap()
        timeout = timeout or self.pool.settings.timeout
        asked = any(map(options.get, ("root_goals", "steps", "theorems")))
        options["trees"] = bool(options.get("trees") or (sites and asked))
        source = lean_text(source).removeprefix("\ufeff")
        request = Commands(
            key=new_key(),
            source=source,
            sites=sites,
            parent=parent.key if parent else None,
            bind_letters=options.get("statement", False) and not self.pool.settings.project,
            **options,
        )
        reply = heap.ask(request, Elaborated, parent, timeout)
        if isinstance(reply, NoAnswer):
            heap.forget([request.key])
            raise NoAnswerError(reply.reason)
        if reply.import_error:
            raise SetupError(f"the imports cannot be loaded: {reply.import_error}")
        keys = (request.key, *site_keys(request.key, reply.sites))
        handle = Handle(
            heap, request.key, Recipe(request, timeout, keys, parent.recipe if parent else None)
        )
        return Environment(
            self,
            handle,
            reply.messages,
            holes_at(self.pool.scheduler, handle, reply.sites),
            reply.declared,
            reply.commands,
            reply.refused,
        )

    def _heap(self) -> Heap:
        worker = self.pool.choose()
        if isinstance(worker, NoAnswer):
            raise SetupError(worker.reason)
        return self._heaps.setdefault(worker, Heap(worker))


@dataclass(frozen=True)
class Environment:
    """Lean's state after some commands. It is never changed, so it can be built on many times."""

    repl: Repl
    handle: Handle
    messages: tuple[Message, ...]
    holes: tuple[Hole, ...]
    declared: tuple[Declared, ...]
    commands: tuple[Command, ...]
    """Like `declared`, only filled in by `audit`."""
    refused: bool
    """Whether `plain` gave up."""

    @property
    def errors(self) -> list[Message]:
        """The messages that are errors."""
        return [message for message in self.messages if message.severity == "error"]

    @property
    def sorries(self) -> list[Hole]:
        """Each `sorry`, with its proof state."""
        return [hole for hole in self.holes if hole.site.kind in ("tactic", "term")]

    @property
    def theorems(self) -> dict[str, Hole]:
        """Filled in by the option of that name. Each state has only what came before it."""
        return {hole.site.name: hole for hole in self.holes if hole.site.name}

    def run(
        self, source: str, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> "Environment":
        """As `Repl.run`, in this environment."""
        return self.repl.run(source, self.handle, timeout, **options)

    def goal(self, statement: str) -> ProofState:
        """As `Repl.goal`, in this environment."""
        return self.repl.goal(statement, self.handle)

    def outline(self) -> Outline:
        """The outline of the commands that made it, as Lean parsed them. May raise `NoAnswerError`."""
        request = self.handle.recipe.request
        assert isinstance(request, Commands)
        asked = ListOutlines(parent=self.handle.key)
        reply = self.handle.ask(asked, Outlines, self.repl.pool.settings.timeout)
        return Outline(request.source, reply.outlines[0])

    def establish(self, source: str) -> Theorem[Source]:
        """Runs source that must declare something, with no error and no axiom but the allowed ones.

        Raises `InputError` if Lean does not accept it, and `NoAnswerError` if Lean does not answer.
        """
        checked = self.run(source, audit=True)
        if checked.errors:
            raise InputError(checked.errors[0].text)
        commands = tuple(command for command in checked.commands if command.constants)
        if forbidden := [name for command in commands for name in command.forbidden]:
            raise InputError(f"it rests on {', '.join(forbidden)}")
        if not commands:
            raise InputError("it declares nothing")
        return _accepted(Source(source, commands, checked.declared), 0)

    def judge(self, terms: str) -> Theorem[str] | Judged:
        """Replays a candidate's terms as a proof of this environment's source.

        Gives the theorem, or else the judge's objection. May raise `NoAnswerError`.
        """
        request = self.handle.recipe.request
        assert isinstance(request, Commands)
        timeout = self.repl.pool.settings.timeout
        reply = self.handle.ask(Judge(parent=self.handle.key, terms=terms), Judged, timeout)
        return _accepted(request.source, reply.kernel_nanos) if reply.accepted else reply

    def raise_errors(self) -> None:
        """Raises `InputError` with the errors, if there are any."""
        if self.errors:
            raise InputError("Lean cannot read the statement:\n" + "\n".join(map(str, self.errors)))

    def last_goal(self) -> ProofState:
        """The state at the last `sorry`. Raises `InputError` if there is an error or no `sorry`."""
        self.raise_errors()
        if not self.sorries:
            raise InputError("there is nothing to prove: the source has no `sorry`")
        return max(
            self.sorries, key=lambda hole: (hole.site.start.line, hole.site.start.column)
        ).state
