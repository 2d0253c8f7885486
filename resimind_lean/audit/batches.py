"""Many candidates: those for one statement share its elaboration, and their common openings."""

import hmac
import json
import os
from collections import OrderedDict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context, copy_context
from hashlib import sha256
from itertools import groupby, islice
from pathlib import Path
from threading import Lock

from resimind_lean.audit.candidates import readings
from resimind_lean.audit.judging import Court, Locked, VerifyResult
from resimind_lean.chains.reading import refuse_vouching
from resimind_lean.chains.rows import REPEATED, Row
from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.states import lean_text
from resimind_lean.lean.toolchain import cache_folder, notify

MAX_CHARACTERS = 2_000_000
_WINDOW = 256
_RUN = 16  # So many neighbours go to one elaborator.
_STATEMENTS_KEPT = 256
_VERDICTS_KEPT = 20_000
_SECRET_BYTES = 32

Readings = tuple[str, ...]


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
        self._path, self._setting = path, _digest(judges.build().folder.name, *hashes)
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
        line = self._earlier.get(_digest(self._setting, key))
        return VerifyResult.model_validate_json(line) if line else None

    def note(self, key: str, result: VerifyResult) -> None:
        digest = _digest(self._setting, key)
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


def _digest(*texts: str) -> str:
    return sha256(json.dumps(texts).encode()).hexdigest()


def _texts(row: Row) -> tuple[str, Readings]:
    """The statement, and the candidate as a whole file."""
    if row.problem:
        raise row.problem
    refuse_vouching(row.fields)
    for name in ("statement", "proof"):
        text = row.fields.get(name)
        if not isinstance(text, str) or name in row.fields.get(REPEATED, ()):
            raise InputError(f"the row needs one `{name}`, as text")
        if len(text) > MAX_CHARACTERS:
            raise InputError(
                f"the {name} is longer than the limit of {MAX_CHARACTERS:,} characters"
            )
    statement, proof = (
        lean_text(row.fields[name]).removeprefix("\ufeff") for name in ("statement", "proof")
    )
    return statement, readings(statement, proof)


class Batches:
    def __init__(self, court: Court, jobs: int) -> None:
        self._court, self._jobs = court, jobs
        self._statements: OrderedDict[str, Future[Locked]] = OrderedDict()
        self._lock = Lock()

    def verify(
        self,
        rows: Iterable[Row],
        *,
        first_error: bool = False,
        journal: Journal | None = None,
        live: bool = False,
    ) -> Iterator[VerifyResult]:
        """In order. `live` answers each row before it reads the next."""
        rows = iter(rows)
        verdicts: OrderedDict[str, Future[VerifyResult]] = OrderedDict()
        waiting: deque[tuple[Row, str, Future[VerifyResult]]] = deque()
        # One thread more than there are elaborators, to lock the next statement meanwhile.
        threads = ThreadPoolExecutor(self._jobs + 1)
        try:
            while True:
                window = list(islice(rows, 1 if live else _WINDOW))
                waiting += self._start(window, verdicts, threads, first_error, journal)
                while len(waiting) > (0 if live else len(window)):
                    row, key, verdict = waiting.popleft()
                    result = verdict.result().model_copy(update={"id": row.id})
                    if journal:
                        journal.note(key, result)
                    yield result
                if not window:
                    return
        finally:
            threads.shutdown(wait=False, cancel_futures=True)

    def _start(
        self,
        window: list[Row],
        verdicts: OrderedDict[str, Future[VerifyResult]],
        threads: ThreadPoolExecutor,
        first_error: bool,
        journal: Journal | None,
    ) -> list[tuple[Row, str, Future[VerifyResult]]]:
        started, work = [], list[tuple[int, str, Readings, Future[VerifyResult]]]()
        order: dict[str, int] = {}
        for row in window:
            verdict: Future[VerifyResult] = Future()
            key = ""
            try:
                statement, sources = _texts(row)
                key = _digest(statement, *map(str.rstrip, sources))
                if key in verdicts:
                    verdict = verdicts[key]
                elif journal and (earlier := journal.recall(key)) is not None:
                    verdict.set_result(earlier)
                else:
                    verdicts[key] = verdict
                    work.append(
                        (order.setdefault(statement, len(order)), statement, sources, verdict)
                    )
            except InputError as error:
                verdict.set_result(
                    VerifyResult(status="invalid", reason=f"line {row.line}: {error}")
                )
            started.append((row, key, verdict))
        while len(verdicts) > _VERDICTS_KEPT:
            verdicts.popitem(last=False)
        # Sorting puts candidates with a common opening next to each other.
        for statement, group in groupby(
            sorted(work, key=lambda item: item[:3]), key=lambda item: item[1]
        ):
            while run := [item[2:] for item in islice(group, _RUN)]:
                threads.submit(copy_context().run, self._run, statement, run, first_error)
        return started

    def _run(
        self, statement: str, run: list[tuple[Readings, Future[VerifyResult]]], first_error: bool
    ) -> None:
        try:
            locked = self._locked(statement)
            with self._court.seat() as worker:
                for sources, verdict in run:
                    results = (
                        self._court.try_candidate(worker, locked, source, first_error=first_error)
                        for source in sources
                    )
                    result = next(results)
                    if result.status == "rejected":
                        result = next(filter(None, results), result)
                    verdict.set_result(result)
        except Exception as error:  # Whoever waits for a verdict must hear of it.
            for verdict in (verdict for _, verdict in run if not verdict.done()):
                if isinstance(error, InputError):
                    verdict.set_result(VerifyResult(status="invalid", reason=str(error)))
                elif isinstance(error, NoAnswerError | SetupError):
                    verdict.set_result(VerifyResult(status="unknown", reason=str(error)))
                else:
                    verdict.set_exception(error)

    def _locked(self, statement: str) -> Locked:
        with self._lock:
            mine = statement not in self._statements
            future = self._statements.setdefault(statement, Future())
            self._statements.move_to_end(statement)
            if len(self._statements) > _STATEMENTS_KEPT:
                self._statements.popitem(last=False)
        if mine:
            try:
                # Others may wait for it too, so this caller's leaving does not cancel it.
                future.set_result(Context().run(self._court.lock, statement))
            except Exception as error:
                future.set_exception(error)
                with self._lock:
                    self._statements.pop(statement, None)
        return future.result()
