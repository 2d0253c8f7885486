"""What goes to the worker and back, one JSON object a line. No I/O here.

`ResiMind/Tactic/Decode.lean` is the other end of the certificates.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, SkipValidation
from pydantic_core import to_json

from resimind_lean.lean.worker import NoAnswer, timed_out
from resimind_lean.terms.term import Claim


class Record(BaseModel):
    # Schemas are built on first use, since a command needs few of them and start-up counts.
    model_config = ConfigDict(frozen=True, defer_build=True)


class Request(Record):
    def encode(self, timeout: float, free: Sequence[str] = ()) -> bytes:
        """Any request has a time limit, and may carry the keys of states that are to be freed."""
        own = self.__pydantic_serializer__.to_json(self, exclude_none=True)
        freed = to_json(free) if free else b"[]"
        return b'%s,"milliseconds":%d,"free":%s}' % (own[:-1], min(timeout, 1e9) * 1000, freed)


class Certify(Request):
    """`hyps → goal` with its proof, or with the `point` that refutes it."""

    op: Literal["certify"] = "certify"
    goal: SkipValidation[Claim]
    hyps: SkipValidation[tuple[Claim, ...]] = ()
    proof: Any = None
    congruences: Any = None
    point: Any = None


class Commands(Request):
    op: Literal["commands"] = "commands"
    key: str
    source: str
    parent: str | None = None
    trees: bool = False
    root_goals: bool = False
    steps: bool = False
    theorems: bool = False
    trace: bool = False
    audit: bool = False
    reuse: bool = False
    plain: bool = False
    statement: bool = False
    bind_letters: bool = False
    name_examples: bool = False


class Tactics(Request):
    op: Literal["tactics"] = "tactics"
    parent: str
    tactics: tuple[tuple[str, str], ...]
    """Each is the key for its result, and its text."""
    threads: int = 1
    allow_code: bool = False
    recover: bool = False


class Describe(Request):
    op: Literal["goals", "features", "scope", "closure"]
    parent: str


class Reply(Record):
    error: str | None = None
    timed_out: bool = False
    missing: bool = False

    def failure(self, timeout: float) -> NoAnswer | None:
        if self.timed_out:
            return timed_out(timeout)
        return NoAnswer(self.error) if self.error else None


class Certified(Reply):
    accepted: bool = False
    kernel_nanos: int = 0


class Judge(Request):
    op: Literal["judge"] = "judge"
    parent: str
    terms: str


class Judged(Certified):
    reason: str | None = None
    by_kernel: bool = False


class Position(Record):
    """Lines count from 1, and columns from 0 in code points, as in Lean."""

    line: int
    column: int


def offsets_in(source: str) -> Callable[[Position], int]:
    starts = [0, *(match.end() for match in re.finditer("\n", source))]
    return lambda position: starts[position.line - 1] + position.column


class Message(Record):
    severity: Literal["info", "warning", "error"]
    start: Position
    end: Position | None = None
    text: str

    def __str__(self) -> str:
        return f"{self.start.line}:{self.start.column}: {self.severity}: {self.text}"


class Mention(Record):
    name: str
    start: Position
    end: Position


class Traced(Record):
    """A tactic as written, with the goals around it."""

    start: Position
    end: Position
    before: tuple[str, ...]
    after: tuple[str, ...]
    premises: tuple[Mention, ...]


class Site(Record):
    """A place with a proof state: a sorry, the start of a proof, or a step of one."""

    kind: Literal["tactic", "term", "root", "step", "theorem"]
    start: Position
    end: Position
    goals: tuple[str, ...]
    shape: int
    tactic: str | None = None
    constants: tuple[str, ...] = ()
    name: str | None = None
    steps: tuple[Traced, ...] = ()


class Stepped(Reply):
    status: str = "failed"
    detail: str = ""
    messages: tuple[Message, ...] = ()
    traces: tuple[str, ...] = ()
    goals: tuple[str, ...] | None = None
    """None if no state came of it."""
    shape: int = 0
    sites: tuple[Site, ...] = ()
    nanos: int = 0
    cites: tuple[str, ...] = ()
    """The constants in a finished proof."""


class Steps(Reply):
    steps: tuple[Stepped, ...] = ()
