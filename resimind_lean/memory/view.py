"""The library as of one event. Every query goes through a view, so none can see a later event."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import Any

from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Module
from resimind_lean.memory.archive import lemma_in
from resimind_lean.memory.recall import Event
from resimind_lean.memory.records import Lemma, Page, digest, id_of, number_of
from resimind_lean.memory.store import Store

CURRENT = "since <= :seq AND until > :seq"
VISIBLE = "(:namespace = '' OR namespace IN ('', :namespace))"
WITHDRAWN = ("revoked", "dead_end")


@dataclass(frozen=True)
class View:
    store: Store
    seq: int
    namespace: str = ""

    @classmethod
    def of(cls, store: Store, as_of: int | str | datetime | None, namespace: str) -> "View":
        with store.locked() as archive:
            if as_of is None:
                return cls(store, archive.head.seq, namespace)
            if isinstance(as_of, int) or (isinstance(as_of, str) and as_of.isdecimal()):
                return cls(store, max(0, min(int(str(as_of)[:30]), archive.head.seq)), namespace)
            query = "SELECT seq FROM events WHERE time <= ? ORDER BY time DESC, seq DESC LIMIT 1"
            row = archive.db.execute(query, [_moment(as_of)]).fetchone()
            return cls(store, row[0] if row else 0, namespace)

    def select(self, query: str, **parameters: object) -> list[Any]:
        """Lists are passed as JSON, for `json_each`."""
        given = {
            name: json.dumps(v) if isinstance(v, list) else v for name, v in parameters.items()
        }
        with self.store.locked() as archive:
            return archive.db.execute(
                query, {"seq": self.seq, "namespace": self.namespace, **given}
            ).fetchall()

    def records(self, numbers: Iterable[int]) -> list[Lemma]:
        """In the order given. Their text is read from the log, and its hash is checked."""
        with self.store.locked():
            rows = self.select(
                "SELECT lemma, status, reason, superseded_by, offset, event FROM json_each(:numbers) "
                "CROSS JOIN versions ON lemma = value LEFT JOIN rewritten USING (offset) "
                f"WHERE {CURRENT} ORDER BY json_each.key",
                numbers=list(numbers),
            )
            events = self._read(rows)
        return [
            lemma_in(event).model_copy(
                update={
                    "id": id_of(number),
                    "status": status if intact or status == "revoked" else "quarantined",
                    "reason": reason,
                    "superseded_by": superseded_by,
                    "seq": event["seq"] if intact else number,
                    "time": str(event.get("time", "")),
                }
            )
            for (number, status, reason, superseded_by, _, _), (event, intact) in zip(
                rows, events, strict=True
            )
        ]

    def _read(self, rows: list[Any]) -> list[tuple[Event, bool]]:
        """Each row ends with an offset, and the event if it differs from the line there."""
        lines = self.store.recall.read(row[-2] for row in rows) if rows else ()
        return [
            (json.loads(row[-1]) if row[-1] else event, intact)
            for (event, intact), row in zip(lines, rows, strict=True)
        ]

    def named(self, names: Collection[str], *, indexed: bool | None = None) -> dict[str, Lemma]:
        """The newest record that has or declares each name. `indexed` chooses one sort alone."""
        query = (
            "SELECT name, max(lemma) FROM json_each(:names) CROSS JOIN names ON name = value "
            "WHERE lemma <= :seq AND (lemma IN (SELECT lemma FROM placed) = :indexed) IS NOT FALSE "
            "GROUP BY name"
        )
        rows = self.select(query, names=list(names), indexed=indexed)
        found = {lemma.number: lemma for lemma in self.records({number for _, number in rows})}
        return {name: found[number] for name, number in rows if number in found}

    def get(self, name: str) -> Lemma:
        """By id, or else by name."""
        found = self.records([number_of(name)] if name.startswith("L") else []) or [
            *self.named([name]).values()
        ]
        if not found:
            raise InputError(f"the library has no record {name!r} as of event {self.seq}")
        return found[0]

    def with_keys(self, keys: Collection[str]) -> list[Lemma]:
        """Oldest first."""
        query = (
            "SELECT lemma FROM json_each(:keys) CROSS JOIN lemmas ON lemmas.key = value "
            f"WHERE lemma <= :seq AND kind != 'alias' AND {VISIBLE} ORDER BY lemma"
        )
        return self.records(number for (number,) in self.select(query, keys=list(keys)))

    def numbers(
        self, statuses: Sequence[str] = (), *, aliases: bool = False, indexed: bool = True
    ) -> list[int]:
        query = (
            f"SELECT lemma FROM lemmas JOIN versions USING (lemma) WHERE {CURRENT} AND {VISIBLE} AND "
            "(:aliases OR kind != 'alias') AND (:all OR status IN (SELECT value FROM json_each(:statuses))) "
            "AND (:indexed OR lemma NOT IN (SELECT lemma FROM placed)) ORDER BY lemma"
        )
        return [
            n
            for (n,) in self.select(
                query, statuses=list(statuses), all=not statuses, aliases=aliases, indexed=indexed
            )
        ]

    def shows(self, lemma: Lemma) -> bool:
        return not self.namespace or lemma.namespace in ("", self.namespace)

    def last_ranked_change(self) -> int:
        """A token for the last event that changed a record in Lean's own terms, or zero.

        The event's number would not do, since after a checkout it may be another event's.
        """
        last = "SELECT max(seq) FROM ranked_changes WHERE seq <= :seq"
        rows = self.select(f"SELECT seq, hash FROM events WHERE seq = ({last})")
        return int(digest(str(rows)), 16) if rows else 0

    def has_modules(self) -> bool:
        return bool(self.select("SELECT 1 FROM placed WHERE lemma <= :seq LIMIT 1"))

    def modules(self) -> dict[str, Module]:
        query = "SELECT name, record, max(since) FROM modules WHERE since <= :seq GROUP BY name"
        return {name: Module.model_validate_json(text) for name, text, _ in self.select(query)}

    def in_module(self, module: str) -> list[Lemma]:
        """In the order of the source, without those that a later version has replaced."""
        query = (
            "SELECT lemma FROM placed JOIN versions USING (lemma) "
            f"WHERE module = :module AND {CURRENT} AND superseded_by IS NULL"
        )
        found = self.records(number for (number,) in self.select(query, module=module))
        return sorted(found, key=lambda lemma: lemma.span or ())

    def page(
        self, numbers: Sequence[int], limit: int | None, offset: int, capped: bool = False
    ) -> Page[Lemma]:
        chosen = numbers[offset:][:limit]
        return Page(
            items=tuple(self.records(chosen)),
            more=len(numbers[offset:]) - len(chosen),
            capped=capped,
        )

    def events(self, seqs: Sequence[int]) -> list[Event]:
        query = (
            "SELECT seq, offset, event FROM json_each(:seqs) CROSS JOIN events ON seq = value "
            "LEFT JOIN rewritten USING (offset) WHERE seq <= :seq ORDER BY json_each.key"
        )
        with self.store.locked():
            rows = self.select(query, seqs=list(seqs))
            events = self._read(rows)
        return [
            event if intact else {"seq": seq, "time": "", "kind": "damaged"}
            for (seq, _, _), (event, intact) in zip(rows, events, strict=True)
        ]

    def damage(self) -> list[str]:
        """What was found wrong with the log."""
        return [what for (what,) in self.select("SELECT what FROM damage WHERE seq <= :seq")]


def _moment(as_of: str | datetime) -> str:
    """A time without a zone is local, and a date alone means the end of that day."""
    try:
        moment = datetime.fromisoformat(as_of) if isinstance(as_of, str) else as_of
        if isinstance(as_of, str) and len(as_of) <= len(str(date.min)):
            moment = datetime.combine(moment, time.max)
        return moment.astimezone(UTC).isoformat(timespec="microseconds")
    except (ValueError, OverflowError):
        raise InputError(
            f"{as_of!r} is neither an event's number nor a time like 2027-01-31T12:00"
        ) from None
