"""Recall: the log of events, append-only and hash-chained.

Each line is a JSON object that ends with its own hash, and names the hash of the event that it was
written after. It also counts the revocations so far and names the latest, so that losing an event
that withdrew a lemma cannot go unnoticed.

Two git branches give the same numbers to different events. So `refs` pairs each id that an event
mentions with the hash of that record's admission, which means the same on every branch. For
a record that has been restored, it also has the hash of the restoration that the writer saw.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import Field
from pydantic_core import from_json, to_json

from resimind_lean.errors import InputError
from resimind_lean.memory.records import id_of

FORMAT = 1
REF_DIGITS = 16
RESTORED = ".restored"
"""After an id, the key in `refs` for that record's latest restoration."""
Event = dict[str, Any]
Count = Annotated[int, Field(ge=0, lt=2**31)]
_ID_FIELDS = ("by", "last_revoked", "offered", "used", "replaces", "keeps")
_HASH_FIELD = b',"hash":"'
_CONFLICT_MARKERS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")


class Head(NamedTuple):
    """What the next event must continue from."""

    seq: Count = 0
    hash: str = ""
    time: str = ""
    revocations: Count = 0
    last_revoked: str | None = None

    @classmethod
    def after(cls, event: Event) -> "Head":
        """Returns the head of a log that ends with `event`."""
        return cls._make(event.get(name, default) for name, default in cls._field_defaults.items())


def parse(line: bytes) -> tuple[Event, bool]:
    """Returns the event as far as it can be read, and whether its hash is right.

    Raises `InputError` if a later format wrote it.
    """
    line = line.strip().removeprefix(b"\xef\xbb\xbf")
    try:
        event = from_json(line)
    except ValueError:
        return {}, False
    if not isinstance(event, dict):
        return {}, False
    if isinstance(event.get("format"), int) and event["format"] > FORMAT:
        raise InputError(
            f"this library has format {event['format']}, and this resimind-lean reads up to "
            f"{FORMAT}; upgrade resimind-lean"
        )
    return event, sha256(line.rpartition(_HASH_FIELD)[0]).hexdigest() == event.get("hash")


def _is_torn(line: bytes, event: Event) -> bool:
    """No write leaves a carriage return, so a file that has those for line ends is damaged."""
    return not (event or line.endswith(b"\n") or b"\r" in line)


def with_ids(event: Event, change: Callable[[str], str]) -> Event:
    """Returns a copy of the event, with `change` applied to each id of an earlier record."""

    def changed(fields: Event, names: tuple[str, ...]) -> Event:
        found = ((name, fields[name]) for name in names if fields.get(name))
        return fields | {
            k: change(v) if isinstance(v, str) else [*map(change, v)] for k, v in found
        }

    event = changed(event, _ID_FIELDS if event["kind"] == "admitted" else ("id", *_ID_FIELDS))
    if event["kind"] in ("admitted", "restored"):
        event["record"] = changed(event["record"], ("parents", "needs"))
    return event


def _ids(event: Event) -> list[str]:
    ids: dict[str, str] = {}
    with_ids(event, lambda each: ids.setdefault(each, each))
    return list(ids)


class Recall:
    """The file `events.jsonl`. Its methods raise `OSError`, and the caller holds the lock."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def append(
        self,
        head: Head,
        contents: Iterable[Event],
        refs_of: Callable[[str], dict[str, str]],
        *,
        is_straight: bool,
    ) -> list[tuple[int, Event]]:
        """Writes the events after `head`, and returns each with its offset once it is on the disk.

        `refs_of` gives the `refs` entries for a stored record's id, and `is_straight` says that the
        log is one whole chain. After an error, none of the events is in the log.
        """
        own: dict[str, dict[str, str]] = {}
        time = max(datetime.now(UTC).isoformat(timespec="microseconds"), head.time)
        with self.path.open("a+b", buffering=0) as log:
            if (size := log.seek(0, os.SEEK_END)) and os.pread(log.fileno(), 1, size - 1) != b"\n":
                self._mend_tail()
            start = offset = log.seek(0, os.SEEK_END)
            written, lines = [], []
            for content in contents:
                revoked = content["kind"] == "revoked"
                event = {"format": FORMAT, "seq": head.seq + 1, "time": time, **content}
                event["revocations"] = head.revocations + revoked
                event["last_revoked"] = content["id"] if revoked else head.last_revoked
                # Indexed records have many parents, which numbers alone name well in one chain.
                if not (is_straight and "span" in event.get("record", ())) and (ids := _ids(event)):
                    found = (own.get(each) or refs_of(each) for each in ids)
                    event["refs"] = dict(pair for refs in found for pair in refs.items())
                event["prev"], event["prev_time"] = head.hash, head.time
                body = to_json(event)[:-1]
                event["hash"] = sha256(body).hexdigest()
                lines.append(b'%s%s%s"}\n' % (body, _HASH_FIELD, event["hash"].encode()))
                own[id_of(event["seq"])] = {id_of(event["seq"]): event["hash"][:REF_DIGITS]}
                written.append((offset, event))
                offset, head = offset + len(lines[-1]), Head.after(event)
            try:
                unwritten = memoryview(b"".join(lines))
                while unwritten:
                    unwritten = unwritten[log.write(unwritten) :]
                os.fsync(log.fileno())
            except OSError:
                log.truncate(start)
                raise
        if not start:
            self._sync_folder()
        return written

    def _sync_folder(self) -> None:
        folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def _mend_tail(self) -> None:
        """A last line without its end was never acknowledged. It is set aside, not destroyed."""
        with self.path.open("r+b") as log:
            for last in log:  # noqa: B007
                pass
            if not _is_torn(last, parse(last)[0]):
                log.write(b"\n")
                return
            with suppress(OSError), self.path.with_suffix(".torn").open("ab") as torn:
                torn.write(last + b"\n")
            log.truncate(log.tell() - len(last))

    def read(self, offsets: Iterable[int]) -> Iterator[tuple[Event, bool]]:
        """Yields what `parse` gives for the line at each offset."""
        with self.path.open("rb") as log:
            for offset in offsets:
                log.seek(offset)
                yield parse(log.readline())

    def lines(self) -> Iterator[tuple[int, Event, bool]]:
        """Yields each line's offset and what `parse` gives, but for a torn tail and git's markers."""
        with suppress(FileNotFoundError), self.path.open("rb") as log:
            offset = 0
            for line in log:
                if line.strip() and not line.startswith(_CONFLICT_MARKERS):
                    event, intact = parse(line)
                    if not _is_torn(line, event):
                        yield offset, event, intact
                offset += len(line)
