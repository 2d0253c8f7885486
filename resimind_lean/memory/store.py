"""A library's folder: the log, its index, and the seal that says the two still belong together.

The seal records both files' sizes, inodes and change times as this program left them. If either
differs, the whole log is checked and the index is built anew. So opening takes constant time, and
yet an edit to either file is found.
"""

import fcntl
import json
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from resimind_lean.errors import InputError, StorageError
from resimind_lean.memory.archive import Archive
from resimind_lean.memory.recall import Event, Head, Recall
from resimind_lean.memory.records import Lemma

_INDEX_VERSION = 2


def _fingerprint(path: Path) -> list[int]:
    try:
        stat = path.stat()
    except FileNotFoundError:
        return []
    return [stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns]


def _connect(target: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(target, check_same_thread=False)
    # A write that is cut short breaks the seal, so the index needs no journal.
    db.execute("PRAGMA journal_mode = OFF")
    db.execute("PRAGMA cache_size = -65536")
    return db


class Store:
    def __init__(self, folder: Path, *, frozen: bool) -> None:
        self.folder, self.frozen = folder, frozen
        self.recall = Recall(folder / "events.jsonl")
        self._index, self._seal = folder / "index.sqlite", folder / "seal.json"
        self._thread_lock = threading.RLock()
        self._depth = 0
        self._archive: Archive | None = None
        self._seen: list[list[int]] = []
        self._root = ""
        self._on_disk = False

    def close(self) -> None:
        with self._thread_lock:
            if self._archive:
                self._archive.db.close()
            self._archive = None

    @contextmanager
    def locked(self) -> Iterator[Archive]:
        """The index, up to date, with every other thread and process kept out."""
        with self._thread_lock:
            if self._depth and self._archive:
                yield self._archive
                return
            try:
                lock = os.open(self.folder, os.O_RDONLY | os.O_DIRECTORY)
            except OSError as error:
                raise InputError(f"no library at {self.folder}: {error.strerror}") from error
            try:
                fcntl.flock(lock, fcntl.LOCK_EX)
                self._depth = 1
                yield self._fresh()
            except (OSError, sqlite3.Error) as error:
                self.close()
                raise StorageError(
                    f"the library at {self.folder} cannot be used: {error}; --frozen only reads it"
                ) from error
            finally:
                self._depth = 0
                os.close(lock)

    def append(self, contents: Sequence[tuple[Event, Lemma | None]]) -> list[Event]:
        if self.frozen:
            raise InputError(f"the library at {self.folder} is open frozen")
        if not contents:
            return []
        with self.locked() as archive:
            entries = self.recall.append(archive.head, (content for content, _ in contents))
            self._root = self._root or entries[0].event["hash"]
            try:
                for entry, (_, lemma) in zip(entries, contents, strict=True):
                    archive.apply(entry, lemma)
                self._commit(archive)
            except (OSError, sqlite3.Error):
                # The events are safe. The index will be rebuilt from them.
                self.close()
                self._fresh()
            return [entry.event for entry in entries]

    def _fingerprints(self) -> list[list[int]]:
        return [_fingerprint(self.recall.path), _fingerprint(self._index)]

    def _fresh(self) -> Archive:
        now = self._fingerprints()
        if self._archive and now == self._seen:
            return self._archive
        self.close()
        seal: dict[str, Any] = {"head": [], "root": ""}
        with suppress(OSError, ValueError, TypeError):
            seal |= json.loads(self._seal.read_bytes())
        if all(now) and (seal.get("files"), seal.get("version")) == (now, _INDEX_VERSION):
            self._archive = Archive(_connect(self._index), Head(*seal["head"]))
            self._seen, self._root, self._on_disk = now, seal["root"], True
            return self._archive
        if not self.frozen:
            with suppress(OSError, sqlite3.Error):
                return self._rebuild(seal, on_disk=True)
        return self._rebuild(seal, on_disk=False)

    def _rebuild(self, seal: dict[str, Any], *, on_disk: bool) -> Archive:
        self.close()
        self._on_disk, self._root = on_disk, ""
        if not self.frozen and os.access(self.recall.path, os.W_OK):
            self.recall.mend_tail()
        if on_disk:
            self._index.unlink(missing_ok=True)
        self._archive = archive = Archive.create(_connect(self._index if on_disk else ":memory:"))
        sealed = Head(*seal["head"])
        for entry in self.recall.scan():
            self._root = self._root or str(entry.event.get("hash"))
            ours = self._root == seal["root"] and entry.event.get("seq") == sealed.seq
            forged = ours and not entry.damage and entry.event["hash"] != sealed.hash
            archive.apply(entry._replace(damage="was edited") if forged else entry)
        # Only the seal knows of what was cut from the end, so that goes into the log at once.
        cut = sealed.seq > archive.head.seq or sealed.revocations > archive.head.revocations
        forged_last = sealed.seq == archive.head.seq and sealed.hash != archive.head.hash
        if (cut or forged_last) and self._root in ("", seal["root"]):
            if on_disk:
                note = {"kind": "damage", "text": "the end of the log was cut off or edited"}
                archive.apply(
                    self.recall.append(
                        sealed._replace(seq=max(sealed.seq, archive.head.seq)), [note]
                    )[0]
                )
            else:
                archive.notice_losses(sealed.seq, sealed)
        self._commit(archive)
        return archive

    def _commit(self, archive: Archive) -> None:
        archive.db.commit()
        self._seen = self._fingerprints()
        if self._on_disk:
            seal = {
                "version": _INDEX_VERSION,
                "files": self._seen,
                "head": archive.head,
                "root": self._root,
            }
            if not (ignore := self.folder / ".gitignore").exists():
                ignore.write_text("index.sqlite\nseal.json\n")
            draft = self._seal.with_suffix(".new")
            draft.write_text(json.dumps(seal))
            draft.replace(self._seal)
