"""The archive: a SQLite index that is a fold over the log, and can be rebuilt from it.

It keeps each record's whole history, so that any question can be asked as of any event. The text
of a record is kept here only where a merge or damage makes it differ from its line in the log.
"""

import json
import re
import sqlite3
from array import array
from itertools import chain
from typing import Any

from pydantic import ValidationError

from resimind_lean.memory.history import UNREADABLE, Entry
from resimind_lean.memory.patterns import as_term, path_of, triggers
from resimind_lean.memory.recall import REF_DIGITS, RESTORED, Event, Head
from resimind_lean.memory.records import Lemma, id_of, number_of

FOREVER = 2**62
IN_NAME = "0n"
"""Marks the words of a name. A column filter would read every match in the statements too."""
_SCHEMA = """
CREATE TABLE events (seq INTEGER PRIMARY KEY, offset, time, hash);
CREATE TABLE rewritten (offset INTEGER PRIMARY KEY, event);
CREATE INDEX events_by_time ON events (time);
CREATE TABLE lemmas (lemma INTEGER PRIMARY KEY, key TEXT, namespace, kind, size);
CREATE INDEX lemmas_by_key ON lemmas (key);
CREATE TABLE versions (lemma INTEGER, since INTEGER, until INTEGER, status, offset, reason, superseded_by,
                       PRIMARY KEY (lemma, since)) WITHOUT ROWID;
CREATE TABLE names (name TEXT, lemma INTEGER, PRIMARY KEY (name, lemma)) WITHOUT ROWID;
CREATE TABLE reused_names (name TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE edges (child INTEGER, parent INTEGER, used, since INTEGER, until INTEGER);
CREATE INDEX edges_up ON edges (child);
CREATE INDEX edges_down ON edges (parent);
CREATE TABLE paths (path TEXT, lemma INTEGER, PRIMARY KEY (path, lemma)) WITHOUT ROWID;
CREATE TABLE placed (lemma INTEGER PRIMARY KEY, module TEXT, name TEXT);
CREATE INDEX placed_by_module ON placed (module);
CREATE TABLE modules (name TEXT, since INTEGER, record, PRIMARY KEY (name, since)) WITHOUT ROWID;
CREATE TABLE features (offset INTEGER PRIMARY KEY, line, sizes, numbers);
CREATE TABLE ranked_changes (seq INTEGER PRIMARY KEY);
CREATE TABLE trials (lemma INTEGER, seq INTEGER, used, PRIMARY KEY (lemma, seq)) WITHOUT ROWID;
CREATE TABLE attempts (seq INTEGER, goal, strategy, tries, successes, seconds);
CREATE TABLE damage (seq, what);
CREATE TABLE lost_revocations (lemma INTEGER);
CREATE VIRTUAL TABLE words USING fts5(text, content='', tokenize='porter unicode61');
"""
# Times never fall, so that a view as of a time holds nothing later, even after a merge.
_EVENT = "INSERT INTO events VALUES (?, ?, max(?, coalesce((SELECT max(time) FROM events), '')), ?)"
_DEPENDENTS = f"""
WITH RECURSIVE reached(lemma) AS (
  VALUES (?) UNION SELECT child FROM edges JOIN reached ON parent = lemma WHERE used AND until = {FOREVER})
SELECT lemma FROM reached JOIN versions USING (lemma) WHERE until = {FOREVER} AND status = 'proved'
"""
_REFS = f"""
SELECT hash FROM events WHERE seq IN (:n, (SELECT min(since) FROM versions WHERE lemma = :n AND
  offset = (SELECT offset FROM versions WHERE lemma = :n AND until = {FOREVER}))) ORDER BY seq
"""
_REUSED = "INSERT OR IGNORE INTO reused_names SELECT name FROM names WHERE name = ? AND lemma != ?"
_NOT_PROVED = f"""
SELECT value, status FROM json_each(?) LEFT JOIN versions ON lemma = value AND until = {FOREVER}
WHERE status IS NOT 'proved'
"""


def lemma_in(event: Event) -> Lemma:
    """Returns the event's record, or a stand-in if that cannot be read."""
    try:
        return Lemma.model_validate(event.get("record"))
    except ValidationError:
        return Lemma(name=str(event.get("id", "unreadable")), statement=UNREADABLE)


def spaced(name: str) -> str:
    """Returns the name with a space at each hump, so that `addComm` is found as `add comm`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)


class Archive:
    """The index's connection, and the head of the log that it has folded."""

    def __init__(self, db: sqlite3.Connection, head: Head) -> None:
        self.db, self.head = db, head

    @classmethod
    def create(cls, db: sqlite3.Connection) -> "Archive":
        """Makes an empty index in `db`. Like the other methods, it may raise `sqlite3.Error`."""
        db.executescript(_SCHEMA)
        return cls(db, Head())

    def refs_of(self, lemma_id: str) -> dict[str, str]:
        """Returns the `refs` entries for that record's admission, and for its last restoration."""
        hashes = [found for (found,) in self.db.execute(_REFS, {"n": number_of(lemma_id)})]
        return dict(zip((lemma_id, lemma_id + RESTORED), hashes or ["lost"], strict=False))

    def apply(self, entry: Entry) -> None:
        """Folds in one event, or one report of loss."""
        event, lemma = entry.event, entry.lemma
        if not event:
            self._lost(entry)
            return
        seq, number = event["seq"], number_of(event.get("id"))
        self.head = self.head._replace(seq=seq) if entry.damage else Head.after(event)
        self.db.execute(_EVENT, (seq, entry.offset, event["time"], event["hash"][:REF_DIGITS]))
        if entry.rewritten:
            self.db.execute(
                "INSERT INTO rewritten VALUES (?, ?)", (entry.offset, json.dumps(event))
            )
        if entry.damage:
            self._damaged(entry, number)
            return
        words = f"{event['kind']} {event.get('id', '')} {event.get('text', '')}"
        match event["kind"]:
            case "restored" if not number or self._is_revoked(number):
                pass  # Another branch revoked it meanwhile.
            case "admitted" | "restored":
                lemma = lemma or lemma_in(event)
                self._record(number, entry.offset, lemma)
                text = " ".join([event["kind"], lemma.statement, *lemma.hyps, *lemma.missing])
                names = re.findall(r"[^\W_]+", f"{lemma.name} {spaced(lemma.name)}")
                words = " ".join([text, *names, *(IN_NAME + name for name in names)])
            case "revoked":
                self._withdraw(number, "revoked", event["text"])
            case "doubted":
                self._withdraw(number, "suspect", event["text"])
            case "superseded":
                self._change(number, superseded_by=event["by"])
            case "module":
                module = (event["text"], seq, json.dumps(event["record"]))
                self.db.execute("INSERT INTO modules VALUES (?, ?, ?)", module)
            case "searched":
                trials = [(number_of(i), seq, i in event["used"]) for i in event["offered"]]
                self.db.executemany("INSERT OR IGNORE INTO trials VALUES (?, ?, ?)", trials)
                spent = event["strategies"].items()
                attempts = [(seq, event["text"], name, *cost) for name, cost in spent]
                self.db.executemany("INSERT INTO attempts VALUES (?, ?, ?, ?, ?, ?)", attempts)
        for twin, reason in (entry.overruled or {}).items():
            self._withdraw(twin, "revoked", reason)
        self.db.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (seq, words))

    def _lost(self, entry: Entry) -> None:
        self.head = self.head._replace(seq=max(self.head.seq, entry.lost_up_to))
        if entry.damage:
            self._note(entry.damage)
        if entry.lost_revocations == 1 and entry.last_revoked:
            number = number_of(entry.last_revoked)
            self.db.execute("INSERT INTO lost_revocations VALUES (?)", [number])
            self._withdraw(number, "quarantined", "its revocation is missing from the log")
        elif entry.lost_revocations:
            query = "SELECT lemma FROM versions WHERE until = ? AND status = 'proved'"
            reason = "revocations are missing from the log"
            for (number,) in self.db.execute(query, [FOREVER]).fetchall():
                self._change(number, status="quarantined", reason=reason)

    def _damaged(self, entry: Entry, number: int) -> None:
        what = f"event {self.head.seq} {entry.damage}"
        self._note(what)
        if entry.lemma and number == self.head.seq:
            self._record(number, entry.offset, entry.lemma)
        self._withdraw(number, "quarantined", what)

    def _is_revoked(self, number: int) -> bool:
        return bool((current := self._current(number)) and current["status"] == "revoked")

    def _note(self, what: str) -> None:
        self.db.execute("INSERT INTO damage VALUES (?, ?)", (self.head.seq, what))

    def _record(self, number: int, offset: int, lemma: Lemma) -> None:
        db, seq = self.db, self.head.seq
        row = (number, lemma.key, lemma.namespace, lemma.kind, len(lemma.statement))
        db.execute("INSERT OR IGNORE INTO lemmas VALUES (?, ?, ?, ?, ?)", row)
        names = [(name, number) for name in {lemma.name, *lemma.constants}]
        db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?)", names)
        if not lemma.module:
            db.executemany(_REUSED, names)
        status, reason = lemma.status, None
        if number != seq:
            db.execute(
                "UPDATE edges SET until = ? WHERE child = ? AND until > ?", (seq, number, seq)
            )
        used = dict.fromkeys(map(number_of, lemma.needs), False)
        used |= dict.fromkeys(map(number_of, lemma.parents), True)
        edges = [(number, parent, direct, seq, FOREVER) for parent, direct in used.items()]
        db.executemany("INSERT INTO edges VALUES (?, ?, ?, ?, ?)", edges)
        for parent, found in db.execute(_NOT_PROVED, [json.dumps([*used])]) if used else ():
            if not found:
                status = "quarantined"
                lost = id_of(parent) if parent else "another branch's record"
                reason = f"it rests on {lost}, which is missing from the log"
            elif used[parent] and status == "proved":
                status, reason = "suspect", f"it rests on {id_of(parent)}, which is {found}"
        if lemma.module:
            db.execute(
                "INSERT OR IGNORE INTO placed VALUES (?, ?, ?)", (number, lemma.module, lemma.name)
            )
        if lemma.features:
            parts = [*(part for _, part in lemma.features), [*map(number_of, lemma.parents)]]
            packed = (array("q", map(len, parts)).tobytes(), array("q", chain(*parts)).tobytes())
            line = lemma.span[0] if lemma.span else 0
            db.execute("INSERT INTO features VALUES (?, ?, ?, ?)", (offset, line, *packed))
        self._version(
            number, {"status": status, "offset": offset, "reason": reason, "superseded_by": None}
        )
        conclusion = as_term(lemma.claims[0]) if lemma.claims else lemma.pattern
        if conclusion and lemma.status == "proved" and lemma.kind == "theorem" and not lemma.module:
            try:
                paths = [(path_of(trigger), number) for trigger in triggers(conclusion)]
            except (IndexError, ValueError):  # Only an edited record has such a term.
                return
            db.executemany("INSERT OR IGNORE INTO paths VALUES (?, ?)", paths)

    def _withdraw(self, number: int, status: str, reason: str) -> None:
        if self._is_revoked(number):
            return
        why = f"it rests on {id_of(number)}, which is {status}"
        for (dependent,) in self.db.execute(_DEPENDENTS, [number]).fetchall():
            self._change(dependent, status="suspect", reason=why)
        self._change(number, status=status, reason=reason)

    def _current(self, number: int) -> dict[str, Any] | None:
        query = "SELECT status, offset, reason, superseded_by FROM versions WHERE lemma = ? AND until = ?"
        row = self.db.execute(query, (number, FOREVER)).fetchone()
        return row and dict(zip(("status", "offset", "reason", "superseded_by"), row, strict=True))

    def _change(self, number: int, **changes: str) -> None:
        if current := self._current(number):
            self._version(number, current | changes)

    def _version(self, number: int, fields: dict[str, Any]) -> None:
        seq = self.head.seq
        if number != seq:
            self.db.execute(
                "UPDATE versions SET until = ? WHERE lemma = ? AND until > ?", (seq, number, seq)
            )
        row = (number, seq, FOREVER, *fields.values())
        self.db.execute("INSERT OR REPLACE INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
        self.db.execute(
            "INSERT OR IGNORE INTO ranked_changes SELECT ? FROM features WHERE offset = ?",
            (seq, fields["offset"]),
        )
