"""Running Lean commands, and the environments that they leave."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict, Unpack

from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.states import Hole, ProofState, holes_at, lean_text, site_keys
from resimind_lean.kernel.theorem import Source, Theorem, _accepted
from resimind_lean.lean.handles import Handle, Heap, Recipe, new_key
from resimind_lean.lean.protocol import (
    Command,
    Commands,
    Declared,
    Elaborated,
    Judge,
    Judged,
    Message,
)
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import NoAnswer, Worker

_SORRY = re.compile(r"\b(?:sorry|admit)\b")
_DECLARATION = re.compile(r"^\s*(?:\w+\s+)?(?:theorem|lemma|example)\b", re.MULTILINE)
_HEADER_START = re.compile(r"(?:\s|--.*|/-[\s\S]*?-/)*+(?:module\b(?:\s+prelude\b)?|prelude\b)")


class Options(TypedDict, total=False):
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
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self._heaps: dict[Worker, Heap] = {}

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
        heap = parent.heap if parent else Heap(worker) if worker else self._heap()
        timeout = timeout or self.pool.settings.timeout
        asked = any(map(options.get, ("root_goals", "steps", "theorems")))
        wants_trees = asked or _SORRY.search(source)
        options["trees"] = bool(options.get("trees") or (sites and wants_trees))
        source = lean_text(source).removeprefix("\ufeff")
        request = Commands(
            key=new_key(),
            source=source,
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
        return [message for message in self.messages if message.severity == "error"]

    @property
    def sorries(self) -> list[Hole]:
        return [hole for hole in self.holes if hole.site.kind in ("tactic", "term")]

    @property
    def theorems(self) -> dict[str, Hole]:
        """Filled in by the option of that name. Each state has only what came before it."""
        return {hole.site.name: hole for hole in self.holes if hole.site.name}

    def run(
        self, source: str, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> "Environment":
        return self.repl.run(source, self.handle, timeout, **options)

    def goal(self, statement: str) -> ProofState:
        return self.run(with_sorry(statement), statement=True).last_goal()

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
        if self.errors:
            raise InputError("Lean cannot read the statement:\n" + "\n".join(map(str, self.errors)))

    def last_goal(self) -> ProofState:
        self.raise_errors()
        if not self.sorries:
            raise InputError("there is nothing to prove: the source has no `sorry`")
        return max(
            self.sorries, key=lambda hole: (hole.site.start.line, hole.site.start.column)
        ).state


def is_declaration(text: str) -> bool:
    return bool(_DECLARATION.search(text))


def is_lean(text: str) -> bool:
    return bool(is_declaration(text) or re.search("[∀∃∧∨¬]|^import ", text))


def with_imports(source: str, modules: Sequence[str]) -> str:
    start = _HEADER_START.match(source)
    at, added = start.end() if start else 0, "".join(f"import {name}\n" for name in modules)
    return source[:at] + "\n" * bool(at and added) + added + source[at:]


def with_sorry(statement: str) -> str:
    """A proposition, or a theorem without its proof, as source that has a `sorry` to fill."""
    statement = lean_text(statement).rstrip()
    last = _DECLARATION.split(statement)[-1]
    if _SORRY.search(statement) or re.search(r":=\s*by\s+\S", last):
        return statement
    if not is_declaration(statement):
        statement = f"theorem goal : {statement}"
    statement = re.sub(r"\s*:=(\s*by)?$", "", statement)
    return statement + "\n " * ("--" in statement.rpartition("\n")[2]) + " := by\n  sorry"
