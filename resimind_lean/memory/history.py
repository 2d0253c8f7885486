"""The log's lines as one sequence of events, whatever git has done to the file.

Through `prev` the lines form a tree, which forks where branches did. A merge leaves them in one
file, some perhaps twice. Each is taken once, in the file's order but after all that it refers to.
It keeps its number if that is still free, and otherwise takes the next. Its ids are translated to
match: through `refs`, or for an event without them, by following its own branch back.

A fork is no damage. A wrong hash or shape is, and so is a `prev` that the file does not have.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from resimind_lean.lean.protocol import Module
from resimind_lean.memory.recall import REF_DIGITS, RESTORED, Count, Event, Head, Recall, with_ids
from resimind_lean.memory.records import Lemma, id_of, number_of
from resimind_lean.memory.twins import Twins

UNREADABLE = "(the record is damaged)"
_EDITED = "was edited"
_REQUIRED = {
    "admitted": {"id", "record"},
    "restored": {"id", "record"},
    "revoked": {"id", "text"},
    "doubted": {"id", "text"},
    "superseded": {"id", "by"},
    "module": {"text", "record"},
    "searched": {"text", "offered", "used", "strategies"},
    "remark": {"text"},
}


class _Shape(BaseModel):
    model_config = ConfigDict(strict=True, defer_build=True)

    seq: Count
    time: str
    kind: str
    revocations: Count
    prev: str
    hash: str
    prev_time: str | None = None
    last_revoked: str | None = None
    id: str = ""
    by: str = ""
    text: str = ""
    record: dict[str, Any] = Field(default_factory=dict)
    refs: dict[str, str] = Field(default_factory=dict)
    offered: list[str] = Field(default_factory=list)
    used: list[str] = Field(default_factory=list)
    replaces: list[str] = Field(default_factory=list)
    keeps: list[str] = Field(default_factory=list)
    strategies: dict[str, list[float]] = Field(default_factory=dict)


class Entry(NamedTuple):
    """One step of the fold. `event` has today's numbers, and is empty for a mere report of loss."""

    offset: int
    event: Event
    lemma: Lemma | None = None
    rewritten: bool = False
    """Whether `event` differs from the line at `offset`."""
    damage: str | None = None
    lost_up_to: int = 0
    lost_revocations: int = 0
    last_revoked: str | None = None
    overruled: dict[int, str] | None = None
    """The records that another branch's revocation now reaches, each with its reason."""


@dataclass(eq=False, slots=True)
class _Line:
    offset: int
    hash: str
    prev: str
    seq: int = 0
    time: str = ""
    prev_time: str | None = None
    kind: str = ""
    revocations: int = 0
    refs: dict[str, str] = field(default_factory=dict)
    damage: str | None = None
    parent: "_Line | None" = None
    """The event before it on its own branch, or the best guess at that."""
    number: int = 0
    start: "_Line | None" = None
    """The first of the unbroken run that it is in, within which numbers are shifted alike."""


def _line(offset: int, event: Event, intact: bool) -> _Line:
    own, prev = str(event.get("hash", offset))[:REF_DIGITS], str(event.get("prev"))[:REF_DIGITS]
    try:
        shape = _Shape.model_validate(event) if intact else None
    except ValidationError:
        shape = None
    if (
        not (shape and shape.seq and _REQUIRED.get(shape.kind, set()) <= event.keys())
        or not {*map(len, shape.strategies.values())} <= {3}
        or not all(0 <= n < 2**53 for spent in shape.strategies.values() for n in spent)
    ):
        return _Line(offset, own, prev, damage=_EDITED)
    fields = (shape.seq, shape.time, shape.prev_time, shape.kind, shape.revocations, shape.refs)
    return _Line(offset, own, prev, *fields)


def _record_in(event: Event) -> Lemma | None:
    """Raises `ValueError` for a record that the index could not hold."""
    if event["kind"] == "module":
        Module.model_validate(event["record"])
    if event["kind"] not in ("admitted", "restored"):
        return None
    lemma = Lemma.model_validate(event["record"])
    if lemma.certificate is not None and lemma.claims:
        lemma.request()
    for part in (lemma.span, *(part for _, part in lemma.features or ())):
        if part and not 0 <= min(part) <= max(part) < 2**20:
            raise ValueError("a number is out of range")
    return lemma


class History:
    """The whole log, read and linked. Raises `OSError`, or `InputError` for a later format."""

    def __init__(self, recall: Recall) -> None:
        self._recall = recall
        self._origin = _Line(-1, "", "")
        found = [_line(*each) for each in recall.lines()]
        # Of two lines with one hash, the first that is intact counts.
        self._by_hash = {"": self._origin}
        for line in sorted(found, key=lambda line: bool(line.damage)):
            self._by_hash.setdefault(line.hash, line)
        self._lines: list[_Line] = []
        self._strays, self._forked = 0, False
        for line, below in zip(found, [*found[1:], None], strict=False):
            nameless = line.damage and line.prev not in self._by_hash and line.hash.isdecimal()
            if self._by_hash[line.hash] is not line or (
                nameless and below and below.prev in self._by_hash
            ):
                self._strays += bool(line.damage)
            else:
                self._link(line)
                self._lines.append(line)
        self._children = Counter(line.prev for line in self._lines)
        self._forked |= any(
            line.seq <= above.seq or (line.kind == "damage" and line.prev in self._by_hash)
            for above, line in self._pairs()
        )
        self._taken: dict[int, _Line] = {0: self._origin}
        self._twins = Twins()
        self.root = self._lines[0].hash if self._lines else ""
        self.is_straight = all(
            (line.prev, line.seq) == (above.hash, above.seq + 1) and line.kind not in ("", "damage")
            for above, line in self._pairs()
        )
        """Whether it is one whole chain, in which a number alone says which event is meant."""

    def _pairs(self) -> Iterator[tuple[_Line, _Line]]:
        return zip([self._origin, *self._lines], self._lines, strict=False)

    def _link(self, line: _Line) -> None:
        prev = self._by_hash.get(line.prev)
        if line.damage:
            above = self._lines[-1] if self._lines else self._origin
            line.parent = prev if prev and prev is not line and prev.offset < line.offset else above
            line.seq = line.parent.seq + 1
        # A `damage` event names a line that its file had lost, which may be another branch's.
        elif prev and line.kind != "damage" and (line.prev_time or prev.seq + 1 == line.seq):
            line.parent = prev
        else:
            earlier = (x for x in reversed(self._lines) if x.seq < line.seq)
            if prev and line.kind != "damage":  # Its writer skipped lines that it held damaged.
                earlier = (x for x in self._lines if x.seq + 1 == line.seq)
            line.parent = above = next(earlier, prev or self._origin)
            if not prev and above.offset >= 0 and above.seq + 1 == line.seq:
                if above.damage or line.prev_time in (None, above.time):
                    above.damage, self._by_hash[line.prev] = _EDITED, above
                else:  # Another branch's event has the lost one's number.
                    line.parent, self._forked = above.parent, True

    def has(self, head: Head) -> bool:
        """Returns whether the last event of `head` is in the log."""
        return head.hash[:REF_DIGITS] in self._by_hash

    def ends_at(self, time: str) -> bool:
        """Returns whether the last line was written at that time."""
        return bool(self._lines) and self._lines[-1].time == time

    def entries(self, witness: Head | None = None) -> Iterator[Entry]:
        """Yields the entries for the archive to fold in. It can be called only once.

        `witness` is a head that the log should reach and does not, so that the loss is reported.
        """
        if witness:
            end = _Line(-1, "", witness.hash[:REF_DIGITS], witness.seq + 1, prev_time=witness.time)
            end.revocations, self.is_straight = witness.revocations, False
            self._link(end)
        if self._strays:
            yield Entry(-1, {}, damage=f"{self._strays} of the lines cannot be read as events")
        ordered, last = list(self._ordered()), self._origin
        events = self._recall.read(line.offset for line in ordered)
        for line, (event, _) in zip(ordered, events, strict=False):
            line.number = max(line.seq, last.number + 1)
            runs_on = line.parent is last and line.seq - last.seq == 1 == line.number - last.number
            line.start = last.start if runs_on and last.start else line
            last = self._taken[line.number] = line
            if line.kind:
                yield from self._losses(line, event.get("last_revoked"))
            yield self._entry(line, event)
            if line.damage and line.parent:
                line.revocations = line.parent.revocations
        if witness:
            yield from self._losses(end, witness.last_revoked)

    def _ordered(self) -> Iterator[_Line]:
        entered, forked = {self._origin}, False
        for first in self._lines:
            stack = [(first, False)]
            while stack:
                line, is_ready = stack.pop()
                prev = self._by_hash.get(line.prev)
                if is_ready:
                    # Git moves no line that stands above the first fork.
                    forked |= self._children[line.prev] > 1 or line.kind == "damage"
                    if prev and prev.offset > line.offset and not forked:
                        line.damage = line.damage or "is out of order"
                    yield line
                elif line not in entered:
                    entered.add(line)
                    earlier = (*map(self._by_hash.get, line.refs.values()), line.parent, prev)
                    stack.append((line, True))
                    stack += [(x, False) for x in earlier if x and x not in entered]

    def _losses(self, line: _Line, last_revoked: str | None) -> Iterator[Entry]:
        """Compares what is there with what this line says came before it."""
        prev, what = self._by_hash.get(line.prev), None
        before = prev or line.parent or self._origin
        if not prev:
            first, last = min(before.seq + 1, line.seq - 1), line.seq - 1
            what = f"event {last} is" if first == last else f"events {first} to {last} are"
        revokes = line.kind == "revoked"
        lost = max(0, line.revocations - revokes - before.revocations)
        target = self._id(line, last_revoked) if lost and last_revoked and not revokes else None
        if self._forked:  # The count may be another branch's, so only the named one is sure.
            lost = int(bool(target))
        if what or lost:
            yield Entry(-1, {}, None, False, what and f"{what} missing", line.seq - 1, lost, target)

    def _on_branch(self, line: _Line, seq: int) -> int:
        """The number of the event that had `seq` on this line's own branch, or zero."""
        at = line if line.start else line.parent
        while at and at.start and seq < at.start.seq:
            below = at.start.parent
            at = below if below and below.number < at.start.number else None
        return seq + at.number - at.seq if at and 0 < seq <= at.seq else 0

    def _number(self, line: _Line, lemma_id: str) -> int:
        """The number of the event that this line means by the id; if that is lost, an unused one."""
        seq = number_of(lemma_id)
        restored = self._by_hash.get(line.refs.get(lemma_id + RESTORED, ""), self._origin)
        if self._twins.knows(restored.number):
            return restored.number
        if lemma_id in line.refs:
            number = self._by_hash.get(line.refs[lemma_id], self._origin).number
        else:
            number = self._on_branch(line, seq)
        return number or (seq if seq < line.seq and seq not in self._taken else 0)

    def _id(self, line: _Line, lemma_id: str) -> str:
        return id_of(self._twins.standing(self._number(line, lemma_id)))

    def _entry(self, line: _Line, written: Event) -> Entry:
        try:
            lemma = _record_in(written) if line.kind else None
        except ValueError:
            line.kind, line.damage = "", _EDITED
        if not line.kind:
            return self._salvaged(line, written)
        event = written | {"seq": line.number}
        if line.refs or not self.is_straight:
            event = with_ids(event, lambda x: id_of(self._number(line, x)))
        if line.kind == "admitted":
            event["id"] = id_of(line.number)
        overruled = None
        if self._forked and not line.damage:
            event, overruled = self._twins.settle(
                event, lambda n: self._on_branch(line, self._taken[n].seq) == n
            )
        elif self._forked:
            event = with_ids(event, lambda x: id_of(self._twins.standing(number_of(x))))
        if lemma and event["record"] != written["record"]:
            lemma = Lemma.model_validate(event["record"])
        return Entry(line.offset, event, lemma, event != written, line.damage, overruled=overruled)

    def _salvaged(self, line: _Line, written: Event) -> Entry:
        """What a line that cannot be believed touches, and its record for `memory verify` to try."""
        event = {"seq": line.number, "time": "", "kind": "damaged", "hash": line.hash}
        if written.get("kind", "admitted") != "admitted":
            event["id"] = self._id(line, str(written.get("id")))
            return Entry(line.offset, event, None, True, line.damage)
        admission = {"kind": "admitted", "record": written.get("record")}
        try:
            _record_in(admission)
            record = with_ids(admission, lambda x: self._id(line, x))["record"]
        except ValueError:
            record = {"name": str(written.get("id", "unreadable")), "statement": UNREADABLE}
        event |= {"id": id_of(line.number), "record": record}
        return Entry(line.offset, event, Lemma.model_validate(record), True, line.damage)
