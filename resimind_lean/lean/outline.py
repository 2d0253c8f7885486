"""Cutting Lean source at the places that Lean points out.

Nothing here reads Lean's syntax. The worker's `outline` request, in `Repl/Outline.lean`, says where
the header, the commands, their names and values, and the holes are. It loads no imports and runs
nothing in the text, so any worker may be asked, except that a judge is never shown a candidate.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import (
    Extent,
    ListOutlines,
    Outlined,
    Outlines,
    Part,
    Position,
    ask,
    offsets_in,
)
from resimind_lean.lean.worker import Worker

THEOREMS = ("theorem", "lemma", "example")
DEFINITIONS = ("def", "abbrev", "structure", "inductive", "class", "instance")
_CONNECTIVES = frozenset("∀∃∧∨¬")


@dataclass(frozen=True)
class Outline:
    """Some source, and what Lean `found` in it."""

    source: str
    found: Outlined

    @cached_property
    def offset(self) -> Callable[[Position], int]:
        """Gives a position's index in the source."""
        return offsets_in(self.source)

    def text(self, extent: Extent) -> str:
        """The source of a part, a name or a hole."""
        return self.source[self.offset(extent.start) : self.offset(extent.end)]

    @property
    def header(self) -> list[str]:
        """`module`, `prelude` and each import, without comments."""
        return [line.text for line in self.found.header.lines]

    @property
    def imports(self) -> list[str]:
        """Each import, as a file that is no `module` would write it."""
        return [f"import {line.module}" for line in self.found.header.lines if line.module]

    @property
    def theorems(self) -> list[Part]:
        """The commands that state a theorem or an example."""
        return [part for part in self.found.parts if part.keyword in THEOREMS]

    @property
    def declared(self) -> set[str]:
        """The names of its theorems and definitions, as they are written."""
        declaring = (*THEOREMS, *DEFINITIONS)
        return {p.name.text for p in self.found.parts if p.name and p.keyword in declaring}

    def mentions(self, word: str) -> bool:
        """Whether the word is an identifier in the source, or a component of one."""
        return any(word in name.split(".") for p in self.found.parts for name in p.identifiers)

    def body(self) -> str:
        """The source with blanks for its header. Raises `InputError` if Lean refuses the header."""
        if self.found.header.error:
            raise InputError(f"Lean cannot read the header: {self.found.header.error}")
        body = self.source
        for line in self.found.header.lines:
            blank = "\n".join(" " * len(piece) for piece in self.text(line).split("\n"))
            body = body[: self.offset(line.start)] + blank + body[self.offset(line.end) :]
        return body

    def with_imports(self, modules: Iterable[str]) -> str:
        """The source, importing these modules before its own."""
        added = "".join(f"import {name}\n" for name in modules)
        keywords = [line for line in self.found.header.lines if not line.module]
        if not (added and keywords):
            return added + self.source
        at = self.offset(keywords[-1].end)
        return f"{self.source[:at]}\n{added}{self.source[at:]}"

    def with_sorry(self) -> str:
        """The source, with a `sorry` to fill if it is a proposition or its last theorem has no proof."""
        source, parts = self.source.rstrip(), self.found.parts
        if self.theorems:
            last = self.theorems[-1]
            if last.value and not last.value.is_empty:
                return source
            end, missing = self.offset(last.end), " := by"
            if last.value:
                missing = "" if last.value.by_tactics else " by"
            margin = " " * last.start.column  # Lean wants a proof to the right of its command.
            return f"{source[:end]}{missing}\n{margin}  sorry{source[end:]}"
        if not parts or self.found.holes:
            return source
        start, end = self.offset(parts[0].start), self.offset(parts[-1].end)
        margin = " " * parts[0].start.column
        return f"{source[:start]}theorem goal : {source[start:end]} := by\n{margin}  sorry{source[end:]}"


def outlines(
    worker: Worker,
    sources: Sequence[str],
    timeout: float,
    *,
    tactics: bool = False,
    brief: bool = False,
) -> list[Outline]:
    """Outlines each source, in one request. Raises `NoAnswerError` if the worker does not answer.

    The parts are commands, or else `tactics`. A `brief` outline has no comments, and its parts have
    only a keyword and a range.
    """
    request = ListOutlines(sources=tuple(sources), tactics=tactics, brief=brief)
    reply = ask(worker, request, Outlines, timeout)
    return [Outline(*pair) for pair in zip(sources, reply.outlines, strict=True)]


def spellings(parts: Sequence[Part]) -> set[str]:
    """Every name that an identifier in these parts could stand for."""
    identifiers = {tuple(name.split(".")) for part in parts for name in part.identifiers}
    names = {".".join(name[:n]) for name in identifiers for n in range(1, len(name) + 1)}
    spaces = {space for part in parts for space in part.opens}
    return names | {f"{space}.{name}" for space in spaces for name in names}


def may_be_lean(text: str) -> bool:
    """False for text that is surely a chain, for which no worker need be started."""
    return any(word in text for word in (*_CONNECTIVES, *THEOREMS, "import"))


def is_lean(text: str, outline_of: Callable[[str], Outline]) -> bool:
    """Whether the text is Lean and not a chain. Calls `outline_of` only in doubt, and raises as it does."""
    if not _CONNECTIVES.isdisjoint(text):
        return True
    if not may_be_lean(text):
        return False
    outline = outline_of(text)
    # A chain's remark may say "by the binomial theorem". Then a formula comes before it on its line.
    starts = (outline.offset(part.start) for part in outline.theorems)
    return (
        bool(outline.imports)
        or any(not outline.source[:at].rpartition("\n")[2].strip() for at in starts)
        or (bool(outline.theorems) and outline.found.parts[0].is_command)
    )
