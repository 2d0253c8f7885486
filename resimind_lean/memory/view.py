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
from resimind_lean.memory.records import Lemma, Page, ambiguity, digest, id_of, number_of
from resimind_lean.memory.store import Store

CURRENT = "since <= :seq AND until > :seq"
VISIBLE = "(:namespace = '' OR namespace IN ('', :namespace))"


@dataclass(frozen=True)
class View:
    """The records of one namespace, as they stood after the event numbered `seq`."""

    store: Store
    seq: int
    namespace: str = ""

    @classmethod
    def of(cls, store: Store, as_of: int | str | datetime | None, namespace: str) -> "View":
        """Returns the view as of an event's number, a time, or with None the latest event.

        Raises `InputError` if `as_of` is neither.
        """
        with store.locked() as archive:
            if as_of is None:
                return cls(store, archive.head.seq, namespace)
            if isinstance(as_of, int) or (isinstance(as_of, str) and as_of.isdecimal()):
                return cls(store, max(0, min(int(str(as_of)[:30]), archive.head.seq)), namespace)
            query = "SELECT seq FROM events WHERE time <= ? ORDER BY time DESC, seq DESC LIMIT 1"
            row = archive.db.execute(query, [_moment(as_of)]).fetchone()
            return cls(store, row[0] if row else 0, namespace)

    def select(self, query: str, **parameters: object) -> list[Any]:
        """Returns the rows of an SQL query, which may also use `:seq` and `:namespace`.

        Lists are passed as JSON, for `json_each`.
        """
        given = {
            name: json.dumps(v) if isinstance(v, list) else v for name, v in parameters.items()
        }
        given = {"seq": self.seq, "namespace": self.namespace} | given
        with self.store.locked() as archive:
            return archive.db.execute(query, given).fetchall()

    def records(self, numbers: Iterable[int]) -> list[Lemma]:
        """Returns the records with those numbers in that order, skipping any that do not exist.

        Their text is read from the log. One whose hash is wrong comes back quarantined.
        """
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
        """Maps each name to the newest record that has or declares it, if there is one.

        A revoked record gives way to a namesake that stands. `indexed` keeps to records that were
        indexed from modules, or to the others.
        """
        query = (
            "SELECT name, max(lemma) FROM json_each(:names) CROSS JOIN names ON name = value "
            "WHERE lemma <= :seq AND (lemma IN (SELECT lemma FROM placed) = :indexed) IS NOT FALSE "
            "GROUP BY name"
        )
        rows = self.select(query, names=list(names), indexed=indexed)
        found = {lemma.number: lemma for lemma in self.records({number for _, number in rows})}
        named = {name: found[number] for name, number in rows if number in found}
        revoked = [name for name, x in named.items() if x.status == "revoked" and not x.module]
        for name, ids in self._holders(revoked).items() if revoked else ():
            named[name] = self.get(ids[-1])
        return named

    def _holders(self, names: Collection[str] | None) -> dict[str, list[str]]:
        query = (
            "SELECT name, lemma FROM reused_names CROSS JOIN names USING (name) CROSS JOIN versions "
            f"USING (lemma) WHERE {CURRENT} AND status != 'revoked' AND lemma NOT IN (SELECT lemma FROM placed) "
        )
        query += "" if names is None else "AND name IN (SELECT value FROM json_each(:names)) "
        holders: dict[str, list[str]] = {}
        for name, number in self.select(f"{query}ORDER BY name, lemma", names=list(names or ())):
            holders.setdefault(name, []).append(id_of(number))
        return holders

    def clashes(self, names: Collection[str] | None = None) -> dict[str, list[str]]:
        """Maps each of the names, or of all, that several records hold to their ids.

        Records that are revoked or indexed do not count.
        """
        return {name: ids for name, ids in self._holders(names).items() if len(ids) > 1}

    def meant_by(self, names: Collection[str], *, indexed: bool | None = None) -> dict[str, Lemma]:
        """As `named`, but raises `InputError` if one of the names is ambiguous."""
        if clashes := self.clashes(names):
            raise InputError(ambiguity(*min(clashes.items())))
        return self.named(names, indexed=indexed)

    def get(self, name: str) -> Lemma:
        """Returns the record with that id or else that name.

        Raises `InputError` if there is none, or if the name is ambiguous.
        """
        found = self.records([number_of(name)] if name.startswith("L") else [])
        found = found or list(self.meant_by([name]).values())
        if not found:
            raise InputError(f"the library has no record {name!r} as of event {self.seq}")
        return found[0]

    def with_keys(self, keys: Collection[str]) -> list[Lemma]:
        """Returns the records with one of those keys, oldest first."""
        query = (
            "SELECT lemma FROM json_each(:keys) CROSS JOIN lemmas ON lemmas.key = value "
            f"WHERE lemma <= :seq AND kind != 'alias' AND {VISIBLE} ORDER BY lemma"
        )
        return self.records(number for (number,) in self.select(query, keys=list(keys)))

    def numbers(
        self, statuses: Sequence[str] = (), *, aliases: bool = False, indexed: bool = True
    ) -> list[int]:
        """Returns the numbers of the records with one of those statuses, or of all, oldest first.

        `aliases` and `indexed` say whether those sorts of record are included.
        """
        query = (
            f"SELECT lemma FROM lemmas JOIN versions USING (lemma) WHERE {CURRENT} AND {VISIBLE} AND "
            "(:aliases OR kind != 'alias') AND (:all OR status IN (SELECT value FROM json_each(:statuses))) "
            "AND (:indexed OR lemma NOT IN (SELECT lemma FROM placed)) ORDER BY lemma"
        )
        wanted = {"statuses": list(statuses), "all": not statuses}
        return [n for (n,) in self.select(query, aliases=aliases, indexed=indexed, **wanted)]

    def shows(self, lemma: Lemma) -> bool:
        """Returns whether the lemma is visible in this view's namespace."""
        return not self.namespace or lemma.namespace in ("", self.namespace)

    def last_ranked_change(self) -> int:
        """Returns a token for the last event that changed a record with features, or else zero.

        The event's number would not do, since after a checkout it may be another event's.
        """
        last = "SELECT max(seq) FROM ranked_changes WHERE seq <= :seq"
        rows = self.select(f"SELECT seq, hash FROM events WHERE seq = ({last})")
        return int(digest(str(rows)), 16) if rows else 0

    def has_modules(self) -> bool:
        """Returns whether any record was indexed from a module."""
        return bool(self.select("SELECT 1 FROM placed WHERE lemma <= :seq LIMIT 1"))

    def modules(self) -> dict[str, Module]:
        """Returns what was last recorded about each module, by name."""
        query = "SELECT name, record, max(since) FROM modules WHERE since <= :seq GROUP BY name"
        return {name: Module.model_validate_json(text) for name, text, _ in self.select(query)}

    def in_module(self, module: str) -> list[Lemma]:
        """Returns the module's records in the order of its source, except those superseded."""
        query = (
            "SELECT lemma FROM placed JOIN versions USING (lemma) "
            f"WHERE module = :module AND {CURRENT} AND superseded_by IS NULL"
        )
        found = self.records(number for (number,) in self.select(query, module=module))
        return sorted(found, key=lambda lemma: lemma.span or ())

    def page(
        self, numbers: Sequence[int], limit: int | None, offset: int, capped: bool = False
    ) -> Page[Lemma]:
        """Returns one page of the records with those numbers.

        `capped` says that there are others.
        """
        chosen = numbers[offset:][:limit]
        more = len(numbers[offset:]) - len(chosen)
        return Page(items=tuple(self.records(chosen)), more=more, capped=capped)

    def events(self, seqs: Sequence[int]) -> list[Event]:
        """Returns the events with those numbers. One whose hash is wrong has the kind `damaged`."""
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
        """Returns a sentence for each fault that was found in the log."""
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
