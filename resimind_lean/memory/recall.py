"""Recall: the log of events, append-only and hash-chained.

Each line is a JSON object that ends with the hash of what comes before on that line, and names the
hash of the line above. It also counts the revocations so far and names the latest, so that losing
an event that withdrew a lemma cannot go unnoticed.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from resimind_lean.errors import InputError

FORMAT = 1
Event = dict[str, Any]
_HASH_FIELD = b',"hash":"'


class Head(NamedTuple):
    """What the next event must continue from."""

    seq: int = 0
    hash: str = ""
    time: str = ""
    revocations: int = 0
    last_revoked: str | None = None

    @classmethod
    def after(cls, event: Event) -> "Head":
        return cls._make(event.get(name, default) for name, default in cls._field_defaults.items())


class Entry(NamedTuple):
    offset: int
    event: Event
    damage: str | None = None


def parse(line: bytes) -> tuple[Event, bool]:
    """The event as far as it can be read, and whether its hash is right."""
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
    body = line.rpartition(_HASH_FIELD)[0]
    shaped = all(isinstance(event.get(name), int) for name in ("seq", "revocations"))
    return event, shaped and sha256(body).hexdigest() == event.get("hash")


class Recall:
    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, head: Head, contents: Iterable[Event]) -> list[Entry]:
        """Returns once the events are on the disk. After an error, none of them is in the log."""
        time = max(datetime.now(UTC).isoformat(timespec="microseconds"), head.time)
        with self.path.open("ab", buffering=0) as log:
            start = offset = log.seek(0, os.SEEK_END)
            entries, lines = [], []
            for content in contents:
                revoked = content["kind"] == "revoked"
                event = {"format": FORMAT, "seq": head.seq + 1, "time": time, **content}
                event["revocations"] = head.revocations + revoked
                event["last_revoked"] = content["id"] if revoked else head.last_revoked
                event["prev"] = head.hash
                body = to_json(event)[:-1]
                event["hash"] = sha256(body).hexdigest()
                lines.append(b'%s%s%s"}\n' % (body, _HASH_FIELD, event["hash"].encode()))
                entries.append(Entry(offset, event))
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
        return entries

    def _sync_folder(self) -> None:
        folder = os.open(self.path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)

    def read(self, offsets: Iterable[int]) -> list[tuple[Event, bool]]:
        with self.path.open("rb") as log:
            return [parse(log.readline()) for offset in offsets if log.seek(offset) >= 0]

    def mend_tail(self) -> None:
        """A last line without its end was never acknowledged. It is set aside, not destroyed."""
        with suppress(FileNotFoundError), self.path.open("r+b") as log:
            last = b"\n"
            for last in log:  # noqa: B007
                pass
            if last.endswith(b"\n"):
                return
            if parse(last)[0]:
                log.write(b"\n")
                return
            with suppress(OSError), self.path.with_suffix(".torn").open("ab") as torn:
                torn.write(last + b"\n")
            log.truncate(log.tell() - len(last))

    def scan(self) -> Iterator[Entry]:
        """Every line, with what is wrong with it. That can depend on the line after."""
        held: Entry | None = None
        highest = 0
        for entry in self._lines():
            if not entry.damage:
                seq = entry.event["seq"]
                if seq <= highest:
                    entry = entry._replace(damage="is out of order")
                if held and not held.damage:
                    if seq < held.event["seq"]:
                        held = held._replace(damage="is out of order")
                    elif (
                        seq == held.event["seq"] + 1
                        and entry.event.get("prev") != held.event["hash"]
                    ):
                        held = held._replace(damage="was edited")
                highest = max(highest, seq)
            if held:
                yield held
            held = entry
        if held:
            yield held

    def _lines(self) -> Iterator[Entry]:
        with suppress(FileNotFoundError), self.path.open("rb") as log:
            offset = 0
            for line in log:
                if line.strip():
                    event, intact = parse(line)
                    if event or line.endswith(b"\n"):
                        yield Entry(offset, event, None if intact else "was edited")
                offset += len(line)
