"""A library's folder: the log, its index, and the seal that says the two still belong together.

The seal records both files' sizes, inodes and change times as this program left them. If either
differs, the whole log is checked and the index is built anew. So opening takes constant time, and
yet an edit to either file is found. Only `append` ever writes to the log.
"""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from pydantic import BaseModel, ValidationError

from resimind_lean.errors import InputError, StorageError
from resimind_lean.memory.archive import Archive
from resimind_lean.memory.history import Entry, History
from resimind_lean.memory.recall import REF_DIGITS, Event, Head, Recall
from resimind_lean.memory.records import Lemma, digest

_INDEX_VERSION = 4
# It ignores itself, so that it stays with the index on a branch that has no library.
_IGNORED = ".gitignore\nindex.sqlite\nseal.json\nseal.new\nevents.torn\n"
_ATTRIBUTES = "events.jsonl merge=union text eol=lf\n"


class _Seal(BaseModel):
    version: int = _INDEX_VERSION
    files: list[list[int]] = []
    head: Head = Head()
    root: str = ""
    """The first event's hash, which tells one library from another."""
    is_straight: bool = False
    checksum: str = ""

    def digest(self) -> str:
        return digest(self.model_dump_json(exclude={"checksum"}))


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
    """One library's files. A `frozen` store writes to none of them."""

    def __init__(self, folder: Path, *, frozen: bool) -> None:
        self.folder, self.frozen = folder, frozen
        self.recall = Recall(folder / "events.jsonl")
        self._index, self._seal_path = folder / "index.sqlite", folder / "seal.json"
        self._thread_lock = threading.RLock()
        self._depth = 0
        self._archive: Archive | None = None
        self._seal = _Seal()
        self._on_disk = False

    def close(self) -> None:
        """Closes the index. The next use opens it again."""
        with self._thread_lock:
            if self._archive:
                self._archive.db.close()
            self._archive = None

    @contextmanager
    def locked(self) -> Iterator[Archive]:
        """Gives the index, up to date, with every other thread and process kept out.

        Raises `InputError` if the folder is missing, and `StorageError` if a file cannot be used.
        """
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
                if type(error) is sqlite3.DatabaseError and not self.frozen:
                    with suppress(OSError):  # It is corrupt, and the next use builds it anew.
                        self._index.unlink()
                raise StorageError(
                    f"the library at {self.folder} cannot be used: {error}; --frozen only reads it"
                ) from error
            finally:
                self._depth = 0
                os.close(lock)

    def append(self, contents: Sequence[tuple[Event, Lemma | None]]) -> list[Event]:
        """Writes each event, given with its record if it has one, and returns them as written.

        Raises as `locked` does, and `InputError` if the store is frozen.
        """
        if self.frozen:
            raise InputError(f"the library at {self.folder} is open frozen")
        if not contents:
            return []
        with self.locked() as archive:
            self._ask_git_to_keep_both_sides()
            written = self.recall.append(
                archive.head,
                (content for content, _ in contents),
                cache(archive.refs_of),
                is_straight=self._seal.is_straight,
            )
            self._seal.root = self._seal.root or written[0][1]["hash"][:REF_DIGITS]
            try:
                for (offset, event), (_, lemma) in zip(written, contents, strict=True):
                    archive.apply(Entry(offset, event, lemma))
                self._commit(archive)
            except (OSError, sqlite3.Error):
                # The events are safe. The index will be rebuilt from them.
                self.close()
                self._fresh()
            return [event for _, event in written]

    def _ask_git_to_keep_both_sides(self) -> None:
        path = self.folder / ".gitattributes"
        with suppress(OSError):
            rules = path.read_bytes() if path.exists() else b""
            if b"events.jsonl" not in rules:
                with path.open("a") as file:
                    file.write(f"\n{_ATTRIBUTES}" if rules else _ATTRIBUTES)

    def _fingerprints(self) -> list[list[int]]:
        return [_fingerprint(self.recall.path), _fingerprint(self._index)]

    def _fresh(self) -> Archive:
        now = self._fingerprints()
        if self._archive and now == self._seal.files:
            return self._archive
        self.close()
        seal = _Seal()
        with suppress(OSError, ValidationError):
            found = _Seal.model_validate_json(self._seal_path.read_bytes())
            seal = found if found.checksum == found.digest() else seal
        if all(now) and (seal.files, seal.version) == (now, _INDEX_VERSION):
            self._archive = Archive(_connect(self._index), seal.head)
            self._seal, self._on_disk = seal, True
            return self._archive
        if not self.frozen:
            with suppress(OSError, sqlite3.Error):
                return self._rebuild(seal, on_disk=True)
        return self._rebuild(seal, on_disk=False)

    def _rebuild(self, seal: _Seal, *, on_disk: bool) -> Archive:
        self.close()
        history = History(self.recall)
        # Only the seal knows of a lost end. Under git that is a checkout, unless the same write is
        # still there in another form.
        lost = (
            bool(seal.root)
            and not history.has(seal.head)
            and history.root in ("", seal.root)
            and (history.ends_at(seal.head.time) or not self.is_under_git())
        )
        self._on_disk, self._seal = on_disk, _Seal(root=seal.root if lost else history.root)
        if on_disk:
            self._index.unlink(missing_ok=True)
        self._archive = archive = Archive.create(_connect(self._index if on_disk else ":memory:"))
        for entry in history.entries(seal.head if lost else None):
            archive.apply(entry)
        if lost:  # The next event will name what was lost, and so put that on record.
            archive.head = seal.head._replace(seq=archive.head.seq)
        self._seal.is_straight = history.is_straight
        self._commit(archive)
        return archive

    def is_under_git(self) -> bool:
        """Whether the log is inside a git work tree."""
        log = self.recall.path.resolve()
        return any(os.path.exists(folder / ".git") for folder in log.parents)

    def _commit(self, archive: Archive) -> None:
        archive.db.commit()
        self._seal.files, self._seal.head = self._fingerprints(), archive.head
        if self._on_disk:
            if not (ignore := self.folder / ".gitignore").exists():
                ignore.write_text(_IGNORED)
            self._seal.checksum = self._seal.digest()
            draft = self._seal_path.with_suffix(".new")
            draft.write_text(self._seal.model_dump_json())
            draft.replace(self._seal_path)
