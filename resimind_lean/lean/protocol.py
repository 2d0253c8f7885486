"""What goes to the worker and back, one JSON object a line.

`ResiMind/Repl/Requests.lean` is the other end, and `ResiMind/Tactic/Decode.lean` reads the certificates.
"""

import re
from collections.abc import Callable, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, computed_field
from pydantic_core import to_json

from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.worker import NoAnswer, Worker, timed_out
from resimind_lean.terms.meaning import statement
from resimind_lean.terms.term import Claim, Term


class Record(BaseModel):
    """Frozen data that goes to or from JSON."""

    # Schemas are built on first use, since a command needs few of them and start-up counts.
    model_config = ConfigDict(frozen=True, defer_build=True)


class Request(Record):
    """One line for the worker."""

    def encode(self, timeout: float, free: Sequence[str] = ()) -> bytes:
        """Any request has a time limit, and may carry the keys of states that are to be freed."""
        own = self.__pydantic_serializer__.to_json(self, exclude_none=True)
        freed = to_json(free) if free else b"[]"
        return b'%s,"milliseconds":%d,"free":%s}' % (own[:-1], min(timeout, 1e9) * 1000, freed)


EVIDENCE = ("proof", "congruences", "point", "derivation")
"""The fields of `Certify` that are not its statement's goal and hypotheses."""


class Certify(Request):
    """`hyps → goal` with its proof, or with the `point` that refutes it."""

    op: Literal["certify"] = "certify"
    goal: SkipValidation[Claim]
    hyps: SkipValidation[tuple[Claim, ...]] = ()
    proof: Any = None
    congruences: Any = None
    point: Any = None
    derivation: Any = None
    """With these steps, the statement is `terms.meaning.statement`, about the real numbers."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reals(self) -> dict[str, Any] | None:
        """The statement for a derivation, as the worker reads it."""
        if self.derivation is None:
            return None
        stated = statement(self.goal, self.hyps, self.point)
        hyps = [claim.as_term() for claim in stated.hyps]
        return {"hyps": hyps, "goal": stated.goal.as_term(), "functions": stated.functions}


class Commands(Request):
    """Elaborates `source` and keeps the result under `key`. The flags are those of `Options`."""

    op: Literal["commands"] = "commands"
    key: str
    source: str
    parent: str | None = None
    trees: bool = False
    sites: bool = False
    """Keep the trees too if the source has a hole."""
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
    """Runs tactics side by side on the state `parent`."""

    op: Literal["tactics"] = "tactics"
    parent: str
    tactics: tuple[tuple[str, str], ...]
    """Each is the key for its result, and its text."""
    threads: int = 1
    allow_code: bool = False
    recover: bool = False


class Describe(Request):
    """Asks about the state or the environment `parent`."""

    op: Literal["goals", "features", "scope", "closure"]
    parent: str


class Reply(Record):
    """One line from the worker. It is `missing` if the worker lacks the request's parent."""

    error: str | None = None
    timed_out: bool = False
    missing: bool = False

    def failure(self, timeout: float) -> NoAnswer | None:
        """Why this is no answer to a request with that time-out, or None if it is one."""
        if self.timed_out:
            return timed_out(timeout)
        return NoAnswer(self.error) if self.error else None


class Certified(Reply):
    """The kernel's answer to `Certify`."""

    accepted: bool = False
    kernel_nanos: int = 0


class Judge(Request):
    """Replays a candidate's `terms` against the statement `parent`."""

    op: Literal["judge"] = "judge"
    parent: str
    terms: str


class Judged(Certified):
    """The answer to `Judge`, with the `reason` for a refusal."""

    reason: str | None = None
    by_kernel: bool = False


class Position(Record):
    """Lines count from 1, and columns from 0 in code points, as in Lean."""

    line: int
    column: int


def offsets_in(source: str) -> Callable[[Position], int]:
    """A function from a position in the source to its index."""
    starts = [0, *(match.end() for match in re.finditer("\n", source))]
    return lambda position: starts[position.line - 1] + position.column


class Message(Record):
    """Something that Lean reported about some source."""

    severity: Literal["info", "warning", "error"]
    start: Position
    end: Position | None = None
    text: str

    def __str__(self) -> str:
        return f"{self.start.line}:{self.start.column}: {self.severity}: {self.text}"


class Extent(Record):
    """A stretch of source."""

    start: Position
    end: Position


class HeaderLine(Extent):
    """`module`, `prelude`, or an import of `module` with its `public`, `meta` and `all`."""

    text: str
    module: str | None


class Header(Record):
    """What comes before a file's commands, and Lean's first objection to it."""

    lines: tuple[HeaderLine, ...] = ()
    error: str | None = None


class Name(Extent):
    """An identifier, without needless quotes."""

    text: str


class Binder(Extent):
    """A bracket in a declaration's signature, with the names before its colon."""

    names: tuple[str, ...]
    bracket: str


class Value(Extent):
    """What opens a declaration's value: `:=`, `:= by`, `where`, or the `|` of its first equation."""

    by_tactics: bool
    is_empty: bool


class Part(Extent):
    """One command, or one tactic of a script."""

    keyword: str
    """Its first token after the modifiers."""
    is_command: bool = False
    """Whether that is the keyword of a built-in command."""
    modifiers: tuple[str, ...] = ()
    """Such as `private`. A doc comment is `/--`, and attributes are `@[`."""
    name: Name | None = None
    """Of a declaration or a scope."""
    binders: tuple[Binder, ...] = ()
    has_type: bool = False
    value: Value | None = None
    identifiers: tuple[str, ...] = ()
    opens: tuple[str, ...] = ()
    """The namespaces that it opens or enters."""


class Blank(Extent):
    """A `sorry` or an `admit`, as it is written."""

    text: str
    follows: str
    """The token before it."""
    assigned_at: Position | None
    """The `:=` of `:= sorry` or `:= by sorry`."""
    ends_line: bool


class Outlined(Record):
    """Where the parts of one source are."""

    header: Header = Field(default_factory=Header)
    parts: tuple[Part, ...]
    holes: tuple[Blank, ...]
    opening: tuple[str, ...] = ()
    """The first two tokens after the header."""
    comments: tuple[Extent, ...] = ()


class ListOutlines(Request):
    """Of the `sources`, or else of the commands that made `parent`, as Lean parsed them."""

    op: Literal["outline"] = "outline"
    sources: tuple[str, ...] = ()
    parent: str | None = None
    tactics: bool = False
    brief: bool = False


class Outlines(Reply):
    """The answer to `ListOutlines`."""

    outlines: tuple[Outlined, ...] = ()


class Mention(Extent):
    """A constant where a tactic names it."""

    name: str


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
    """What one tactic did."""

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
    """The answer to `Tactics`."""

    steps: tuple[Stepped, ...] = ()


class Hypothesis(Record):
    """One entry of a goal's context, as Lean prints it."""

    name: str
    type: str
    value: str | None = None
    is_proof: bool
    head: str | None = Field(default=None, exclude=True, repr=False)
    """The constant that its type applies, such as `List` or `Or`."""
    is_instance: bool = Field(default=False, exclude=True, repr=False)
    is_accessible: bool = Field(default=True, exclude=True, repr=False)
    """Whether a tactic can name it."""


class Algebra(Record):
    """A goal that is a relation over `Rat`, with those of its hypotheses that are too."""

    goal: Claim
    hyps: tuple[Claim, ...]
    whole: bool
    """Whether that is all there is to the goal, so that a counterexample refutes it."""


class Features(Record):
    """Hashes, from `Features.lean`. For a definition, `left` is itself and `right` is its body."""

    left: tuple[int, ...] = ()
    right: tuple[int, ...] = ()
    given: tuple[int, ...] = ()
    words: tuple[int, ...] = ()
    """The words in the names of its constants."""
    name: tuple[int, ...] = ()
    """The words in its own name."""


class Goal(Record):
    """One goal, as text and as data."""

    case: str | None
    hypotheses: tuple[Hypothesis, ...]
    target: str
    is_proposition: bool
    constants: tuple[str, ...]
    own_definitions: tuple[str, ...]
    """Those of the constants that the source defines and does not import."""
    text: str
    last_type: str | None = Field(default=None, exclude=True, repr=False)
    """The name that the type of its last variable starts with."""
    algebra: Algebra | None = Field(exclude=True, repr=False)
    pattern: Term = Field(exclude=True, repr=False)
    canonical: str = Field(exclude=True, repr=False)
    """Equal for goals that differ only in their variables' names."""


class Described(Reply):
    """The answer to `Describe` for `goals`."""

    goals: tuple[Goal, ...] = ()


class Featured(Reply):
    """The answer to `Describe` for `features`."""

    features: Features = Features()


class Scope(Reply):
    """What a goal can use."""

    modules: tuple[str, ...] = ()
    own: tuple[str, ...] = ()
    """The names that its own source has declared so far."""


class Declared(Record):
    """A declaration that the audit has checked."""

    name: str
    start: Position
    is_proof: bool
    statement: str
    goal: Goal
    features: Features
    idle: tuple[str, ...]
    """The hypotheses that the proof never mentions."""
    axioms: tuple[str, ...]
    forbidden: tuple[str, ...]
    """The axioms outside the allow-list that it rests on."""


class Command(Record):
    """What one audited command declared and used."""

    kind: str
    is_example: bool
    hides_errors: bool
    """Whether it is a declaration under `#guard_msgs`."""
    start: Position
    end: Position
    constants: tuple[str, ...]
    uses: tuple[str, ...]
    """The constants in its terms that are neither its own nor imported."""
    cites: tuple[str, ...]
    """The imported ones."""
    forbidden: tuple[str, ...]

    def covers(self, position: Position) -> bool:
        """Whether the position is on one of the command's lines."""
        return self.start.line <= position.line <= self.end.line


class Elaborated(Reply):
    """The answer to `Commands`."""

    import_error: str | None = None
    refused: bool = False
    messages: tuple[Message, ...] = ()
    sites: tuple[Site, ...] = ()
    declared: tuple[Declared, ...] = ()
    commands: tuple[Command, ...] = ()


class Target(Record):
    """A declaration with a `sorry`. `token` is its name in a form that loses nothing."""

    name: str
    is_theorem: bool
    token: str


class ListTargets(Request):
    """Asks what the statement `parent` leaves to be proved."""

    op: Literal["targets"] = "targets"
    parent: str


class Targets(Reply):
    """The answer to `ListTargets`."""

    targets: tuple[Target, ...] = ()


class ElaborateCandidate(Request):
    """Turns untrusted `source` into terms. A `shared` worker declines what could run code."""

    op: Literal["candidate"] = "candidate"
    statement: str
    source: str
    targets: tuple[str, ...]
    stop: bool
    shared: bool
    skip_kernel: bool


class CandidateTerms(Reply):
    """The answer to `ElaborateCandidate`. `isolate` asks for a process of its own."""

    isolate: bool = False
    import_error: str | None = None
    messages: tuple[Message, ...] = ()
    goals: tuple[str, ...] = ()
    terms: str = ""


class ListModules(Request):
    """Loads the built modules in `folder` that the `roots` reach."""

    op: Literal["modules"] = "modules"
    folder: str
    roots: tuple[str, ...]


class BuiltModule(Record):
    """A module, with the files that Lake made for it."""

    name: str
    files: tuple[Path, ...]
    imports: tuple[str, ...]


class BuiltModules(Reply):
    """The answer to `ListModules`."""

    modules: tuple[BuiltModule, ...] = ()


class Inspect(Request):
    """Replays the named modules in the kernel, and reports on their declarations."""

    op: Literal["inspect"] = "inspect"
    names: tuple[str, ...]
    outside: tuple[str, ...]
    meanings: bool


class Rest(Record):
    """A `path` from the declaration at `line` to something that it may not rest on."""

    line: int
    path: tuple[str, ...]


class Wording(Record):
    """What a declaration says, and the constants that it says it with."""

    text: str
    """The declaration without its proof. Once it has left the worker, just its hash."""
    uses: tuple[str, ...]

    def hashed(self) -> "Wording":
        """The same, with a hash for its text."""
        return Wording(text=sha256(self.text.encode()).hexdigest(), uses=self.uses)


class Meaning(Record):
    """A declaration's wording, by which a lock notices a change."""

    name: str
    line: int
    locked: bool
    unfolded: Wording
    """With Lean's auxiliary matchers and proofs written out, so that their names do not count."""
    literal: Wording


class Inspected(Record):
    """What `Inspect` found in one module."""

    refusal: str | None
    declarations: int
    rests: tuple[Rest, ...]
    meanings: tuple[Meaning, ...]
    key: str = ""


class Inspection(Reply):
    """The answer to `Inspect`."""

    inspected: tuple[Inspected, ...] = ()


class Module(Record):
    """A module's place among the imports."""

    name: str
    file: str = ""
    key: str = ""
    """Changes when the module or one below it does. Empty if its declarations are not indexed."""
    imports: tuple[str, ...] = ()
    exported: tuple[str, ...] = ()
    """The imports that it passes on."""
    opened: tuple[str, ...] = ()
    """The imports whose private parts it sees too."""
    is_classic: bool = False
    """Not a `module`, so it sees everything below it."""
    root: bool = False
    """Whether it was asked for by name."""


class ImportedModule(Module):
    """A module that an environment has loaded."""

    olean: Path


class ImportedModules(Reply):
    """The answer to `Describe` for `closure`."""

    modules: tuple[ImportedModule, ...] = ()


class IndexModule(Request):
    """Asks for the declarations of a module that `parent` imports."""

    op: Literal["index"] = "index"
    parent: str
    module: str
    threads: int


class IndexEntry(Record):
    """One declaration, as the index of premises needs it."""

    name: str
    is_proof: bool
    start: Position
    end: Position
    statement: str
    hyps: tuple[str, ...]
    pattern: Term | None
    features: Features | None
    forbidden: tuple[str, ...]
    meaning: str
    about: tuple[str, ...]
    """What its meaning depends on."""
    uses: tuple[str, ...]


class IndexEntries(Reply):
    """The answer to `IndexModule`."""

    declarations: tuple[IndexEntry, ...] = ()


Answer = TypeVar("Answer", bound=Reply)


def ask(worker: Worker, request: Request, kind: type[Answer], timeout: float) -> Answer:
    """Sends the request and waits for a reply of that kind. Raises `NoAnswerError` if none comes."""
    line = worker.submit(request.encode(timeout), timeout).result()
    if isinstance(line, NoAnswer):
        raise NoAnswerError(line.reason)
    reply = kind.model_validate_json(line)
    if failure := reply.failure(timeout):
        raise NoAnswerError(failure.reason)
    return reply
