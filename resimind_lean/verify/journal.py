"""The file of verdicts by which an interrupted batch is resumed."""

import hmac
import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from resimind_lean.errors import InputError
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.toolchain import cache_folder, notify
from resimind_lean.verify.court import VerifyResult

_SECRET_BYTES = 32


class Journal:
    """Verdicts as they come, by which an interrupted batch is resumed.

    Each entry is sealed with this user's secret. One that was edited, damaged or written by someone
    else counts for nothing, and its row is judged again.
    """

    def __init__(self, path: Path, judges: Pool) -> None:
        # A verdict holds for these libraries only. Lake's traces change with them.
        folders = map(Path, judges.launch().search_path)
        traces = sorted(trace for folder in folders for trace in folder.rglob("*.trace"))
        hashes = (sha256(trace.read_bytes()).hexdigest() for trace in traces)
        self._path, self._setting = path, digest_of(judges.build().folder.name, *hashes)
        self._secret = _secret()
        self._earlier: dict[str, str] = {}
        text = path.read_text("utf-8", "replace") if path.exists() else ""
        lines = text.split("\n")
        if text and not any(line and '{"digest": "'.startswith(line[:12]) for line in lines):
            raise InputError(f"{path} is not a journal of verdicts; name a new file")
        for line in lines:
            with suppress(ValueError, KeyError, TypeError, RecursionError):
                entry = dict(json.loads(line))
                if hmac.compare_digest(entry.pop("seal"), self._seal(entry)):
                    self._earlier[entry["digest"]] = line
        self._opening = "\n" if lines[-1] else ""

    def _seal(self, entry: dict[str, object]) -> str:
        return hmac.new(self._secret, json.dumps(entry).encode(), sha256).hexdigest()

    def recall(self, key: str) -> VerifyResult | None:
        """The earlier verdict on the row with this key, if there is a sealed one."""
        line = self._earlier.get(digest_of(self._setting, key))
        return VerifyResult.model_validate_json(line) if line else None

    def note(self, key: str, result: VerifyResult) -> None:
        """Appends a verdict, unless it is there already or is no verdict."""
        digest = digest_of(self._setting, key)
        if result.status in ("proved", "rejected") and digest not in self._earlier:
            entry = {"digest": digest, **result.model_dump(mode="json")}
            with self._path.open("a", encoding="utf-8") as file:
                file.write(f"{self._opening}{json.dumps(entry | {'seal': self._seal(entry)})}\n")
            self._opening = ""


def _secret() -> bytes:
    """Made on first use, in a place that no confined worker can read."""
    from filelock import FileLock

    path, secret = cache_folder() / "journal.key", os.urandom(_SECRET_BYTES)
    try:
        with FileLock(f"{path}.lock"):
            path.touch(0o600)
            if len(kept := path.read_bytes()) == _SECRET_BYTES:
                return kept
            path.write_bytes(secret)
    except OSError as error:
        notify(f"{path} cannot be used ({error.strerror}), so every row is judged again")
    return secret


def digest_of(*texts: str) -> str:
    """A hash that differs whenever one of the texts does."""
    return sha256(json.dumps(texts).encode()).hexdigest()
