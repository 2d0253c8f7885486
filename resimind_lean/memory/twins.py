"""Records that two branches stored without seeing each other's. No record's text is ever changed.

The same record twice becomes one. A revocation also withdraws the other side's records of that
statement. A record that both sides restored, each on its own definitions, becomes two.

A *version* is the number of an event that admitted or restored a record. Its *meaning* is the key
of each definition under it, by name: `0 < f n` is another statement where `f` is another function.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from resimind_lean.memory.recall import Event, with_ids
from resimind_lean.memory.records import id_of, number_of


@dataclass(slots=True)
class _Statement:
    is_shared: bool
    """False for an alias or an indexed record, which is revoked on its own."""
    records: list[int] = field(default_factory=list)
    revocations: list[tuple[int, Event]] = field(default_factory=list)
    """Each with the version that it names."""


@dataclass(slots=True)
class _Record:
    statement: _Statement
    versions: list[int]
    replaces: set[int]
    """The records of this statement that its writer knew to be withdrawn."""


class Twins:
    """Is shown each event of a log that has forked, in order."""

    def __init__(self) -> None:
        self._statements: dict[str, _Statement] = {}
        self._records: dict[int, _Record] = {}
        self._owners: dict[int, int] = {}
        self._meanings: dict[int, dict[str, str]] = defaultdict(dict)
        self._alike: dict[str, int] = {}
        self._restorations: dict[int, list[int]] = {}

    def standing(self, version: int) -> int:
        """Returns the number of the record that this version belongs to."""
        return self._owners.get(version, version)

    def knows(self, restoration: int) -> bool:
        """Returns whether the restoration with that number has been settled."""
        return restoration in self._owners

    def settle(self, event: Event, saw: Callable[[int], bool]) -> tuple[Event, dict[int, str]]:
        """Returns the event with records' ids in place of versions, and whom else it revokes and why.

        A repeat comes back with the kind `repeated`. `saw` tells whether the event's writer is
        known to have had the event with some number.
        """
        event = with_ids(event, lambda each: id_of(self._latest(number_of(each), saw)))
        version, written = number_of(event.get("id")), event.get("record", {})
        event = with_ids(event, lambda each: id_of(self.standing(number_of(each))))
        known = self._records.get(self.standing(version))
        if event["kind"] in ("admitted", "restored") and not written.get("module"):
            meaning = self._meanings[event["seq"]]
            for parent in (*written.get("needs", ()), *written.get("parents", ())):
                meaning |= self._meanings[number_of(parent)]
            if written.get("kind") == "definition":
                meaning[written["name"]] = written.get("key", "")
        if event["kind"] == "admitted":
            event = self._admitted(event, saw)
        elif known and event["kind"] == "restored":
            event = self._restored(event, version, known)
        elif known and event["kind"] == "superseded":
            known.versions = []
        elif known and event["kind"] == "revoked":
            kept = [*event.get("keeps", ()), *map(id_of, filter(saw, known.statement.records))]
            known.statement.revocations.append((version, event | {"keeps": kept}))
        record = self._records.get(number_of(event.get("id")))
        if record and record.statement.is_shared and event["kind"] in ("admitted", "revoked"):
            return event, self._overruled(record.statement)
        return event, {}

    def _latest(self, version: int, saw: Callable[[int], bool]) -> int:
        """Older logs name only the admission, whichever version their writer had."""
        while later := next(filter(saw, self._restorations.get(version, ())), None):
            version = later
        return version

    def _agree(self, one: int, other: int) -> bool:
        theirs = self._meanings[other]
        return all(theirs.get(name, key) == key for name, key in self._meanings[one].items())

    def _admitted(self, event: Event, saw: Callable[[int], bool]) -> Event:
        number, record = event["seq"], event["record"]
        # A certificate's name is generated, so it does not tell two records apart.
        name = record["name"] if "source" in record or "module" in record else None
        is_shared = not record.get("module") and record.get("kind") != "alias"
        about = [*map(record.get, ("key", "status", "kind", "namespace", "module"))]
        statement = self._statements.setdefault(
            str([about, is_shared or name]), _Statement(is_shared)
        )
        replaces = {*map(number_of, event.get("replaces", ()))} & {*statement.records}
        replaces |= {self.standing(v) for v, each in statement.revocations if saw(each["seq"])}
        # A definition's key is its text, whose sense depends on the notation that it needs.
        needs = record.get("needs", ()) if record.get("kind") == "definition" else ()
        under = [sorted(each) for each in (record.get("parents", ()), needs, replaces)]
        alike = str([about, name, under, record.get("claims"), record.get("missing")])
        if (first := self._alike.get(alike)) and self._records[first].versions:
            self._owners[number] = first
            return event | {"kind": "repeated", "id": id_of(first)}
        self._alike[alike] = number
        self._records[number] = _Record(statement, [number], replaces)
        statement.records.append(number)
        return event

    def _restored(self, event: Event, base: int, known: _Record) -> Event:
        number, owner = event["seq"], self.standing(base)
        if known.versions and not self._agree(base, known.versions[-1]):
            # The other side has since put it on other definitions.
            parts = [(n, self._records[n].versions) for n in known.statement.records]
            fitting = (
                n for n, v in parts if v[:1] == known.versions[:1] and self._agree(number, v[-1])
            )
            owner = next(fitting, number)
        if owner == number:
            shared = [known.versions[0], base]
            self._records[number] = _Record(known.statement, shared, known.replaces)
            known.statement.records.append(number)
        self._owners[number] = owner
        self._restorations.setdefault(base, []).append(number)
        self._records[owner].versions.append(number)
        return event | {"kind": "admitted" if owner == number else "restored", "id": id_of(owner)}

    def _overruled(self, statement: _Statement) -> dict[int, str]:
        """The records whose writers and revokers knew nothing of each other."""
        return {
            number: revocation["text"]
            for version, revocation in statement.revocations
            for number in statement.records
            if id_of(number) not in revocation["keeps"]
            and self.standing(version) not in self._records[number].replaces
            and any(self._agree(version, each) for each in self._records[number].versions)
        }
