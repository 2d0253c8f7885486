"""Records that two branches stored without seeing each other's.

The same record twice becomes one, so a revocation on either side withdraws it. Two different
records with one name could not be loaded together, so the later gets a suffix, in its own source
and in that of each record that uses it. This only changes what is offered to Lean, which checks
the source whenever it is used.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from resimind_lean.memory.recall import Event, with_ids
from resimind_lean.memory.records import digest, id_of, number_of

_IDENTIFIER = re.compile(r"[^\W\d][\w'!?]*(?:\.[^\W\d][\w'!?]*)*")
_TEXTS = ("name", "statement", "source", "hyps", "constants", "pattern")
_ALIKE = ("key", "status", "kind", "namespace", "module", "claims", "missing")


class _Names(NamedTuple):
    suffix: str
    """From the admission's hash, so it is the same in every clone."""
    now: dict[str, str]
    """For each name as it was admitted, the one that it has here."""


class Twins:
    """Is shown each event of a log that has forked, in order."""

    def __init__(self) -> None:
        self._first: dict[int, int] = {}
        self._alike: dict[str, list[int]] = {}
        self._names: dict[int, _Names] = {}
        self._holders: dict[str, int] = {}
        self._revoked: set[int] = set()
        self._superseded: set[int] = set()

    def standing(self, number: int) -> int:
        """The number of the record that stands for this admission."""
        return self._first.get(number, number)

    def settle(self, event: Event, saw: Callable[[int], bool]) -> Event:
        """Returns the event with the ids and names that hold here.

        An admission that repeats a record comes back with the kind `repeated` and that record's id.
        `saw` tells whether the event's writer is known to have had a record.
        """
        number, written = number_of(event.get("id")), event.get("record", {})
        event = with_ids(event, lambda each: id_of(self.standing(number_of(each))))
        if event["kind"] == "revoked":
            self._revoked.add(self.standing(number))
        if event["kind"] == "superseded":
            self._superseded.add(self.standing(number))
        if event["kind"] not in ("admitted", "restored"):
            return event
        used = [number, *map(number_of, (*written.get("parents", ()), *written.get("needs", ())))]
        renames = self._renames(used, f"{written['name']} {written.get('source')}")
        record = event["record"] = _renamed(event["record"], renames)
        if event["kind"] == "restored":
            return event
        names = [] if record.get("module") else [record["name"], *record.get("constants", ())]
        names = [name for name in names if name not in renames.values()]
        suffix = f"_{event['hash'][:6]}"
        # A certificate's name is generated, so it does not tell two records apart.
        is_named = "source" in record or "module" in record
        about = [sorted(record.get("parents", ())), is_named and record["name"]]
        alike = self._alike.setdefault(digest(str([*map(record.get, _ALIKE), about])), [])
        for first in alike:
            on_purpose = id_of(first) in event.get("replaces", ()) or (
                first in self._revoked and saw(first)
            )
            if not (on_purpose or first in self._superseded):
                now = self._names[first].now
                self._first[number] = first
                self._names[number] = _Names(
                    suffix, now if is_named else dict(zip(names, now.values(), strict=False))
                )
                return event | {"kind": "repeated", "id": id_of(first)}
        alike.append(number)
        holders = {name: self._holders[name] for name in names if name in self._holders}
        taken = {name for name, n in holders.items() if n not in self._revoked}
        # `P.mk` follows `P`.
        own = {x: x + suffix for x in taken if not any(x.startswith(f"{y}.") for y in taken)}
        self._names[number] = _Names(suffix, {name: _respelt(name, own) for name in names})
        self._holders |= dict.fromkeys(self._names[number].now.values(), number)
        return event | {"record": _renamed(record, own)}

    def _renames(self, used: list[int], text: str) -> dict[str, str]:
        """The text may come from a clone in which the other of two namesakes got the suffix."""
        renames = {}
        for suffix, names in filter(None, map(self._names.get, used)):
            for name, now in names.items():
                written = name + suffix if name.rpartition(".")[2] + suffix in text else name
                if written.rpartition(".")[2] != now.rpartition(".")[2]:
                    renames[written] = now
        return renames


def _renamed(record: Event, renames: dict[str, str]) -> Event:
    if not renames:
        return record
    changed = dict(record)
    for name in _TEXTS:
        if isinstance(value := record.get(name), str):
            changed[name] = _respelt(value, renames)
        elif value:
            changed[name] = [_respelt(text, renames) for text in value]
    if changed["statement"] != record["statement"]:
        changed["key"] = digest(changed["statement"])  # It is about another definition.
    return changed


def _respelt(text: str, renames: dict[str, str]) -> str:
    def respelt(match: re.Match[str]) -> str:
        written = match[0].split(".")
        parts = written.copy()
        for old, new in renames.items():
            *space, last = old.split(".")
            for i, (before, part) in enumerate(zip(["", *written], written, strict=False)):
                # Bare, after its own namespace, or after a variable as in `n.double`.
                meant = not before or (space and (before == space[-1] or before[0].islower()))
                if part == last and meant:
                    parts[i] = new.rpartition(".")[2]
        return ".".join(parts)

    return _IDENTIFIER.sub(respelt, text)
