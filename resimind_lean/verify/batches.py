"""Many candidates: those for one statement share its elaboration, and their common openings."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from contextvars import Context
from functools import partial
from itertools import groupby, islice
from threading import Condition
from typing import NamedTuple

from cachetools import LRUCache, cached

from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.kernel.states import lean_text
from resimind_lean.lean.cancelling import Subtask, cancellation, cancelled_by
from resimind_lean.lean.window import Input, in_order
from resimind_lean.lean.worker import CANCELLED
from resimind_lean.reading.fields import refuse_vouching
from resimind_lean.reading.rows import REPEATED, Row
from resimind_lean.verify.candidates import Passages, passages, readings
from resimind_lean.verify.court import Court, VerifyResult
from resimind_lean.verify.journal import Journal, digest_of

MAX_CHARACTERS = 2_000_000
_WINDOW = 256
_RUN = 16  # So many neighbours go to one elaborator.
_STATEMENTS_KEPT = 256
_VERDICTS_KEPT = 20_000


def _texts(row: Row) -> tuple[str, Passages]:
    """The statement, and the pieces of the reply that may be its proof."""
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
    return statement, passages(proof)


class _Started(NamedTuple):
    row: Row
    key: str
    verdict: Future[VerifyResult]

    def done(self) -> bool:
        return self.verdict.done()

    def result(self) -> tuple[str, VerifyResult]:
        return self.key, self.verdict.result().model_copy(update={"id": self.row.id})


class Batches:
    """Runs candidates through a court, and remembers the statements that it has locked."""

    def __init__(self, court: Court) -> None:
        self._court = court
        # Others may wait for the same statement, so no caller's leaving cancels its elaboration.
        self._locked = cached(LRUCache(_STATEMENTS_KEPT), condition=Condition())(
            lambda statement: Context().run(court.lock, statement)
        )

    def verify(
        self,
        rows: Iterable[Row],
        *,
        first_error: bool = False,
        journal: Journal | None = None,
        live: bool = False,
    ) -> Iterator[VerifyResult]:
        """Results in order. With `live`, none waits for the next row."""
        over = Subtask()
        verdicts: LRUCache[str, Future[VerifyResult]] = LRUCache(_VERDICTS_KEPT)

        def start(rows: Iterator[Row]) -> Iterator[_Started]:
            while window := list(islice(rows, 1 if live else _WINDOW)):
                with cancelled_by(over):
                    started = self._start(window, verdicts, first_error, journal)
                yield from started

        try:
            with Input(rows) as read:
                for key, result in in_order(start(read), _WINDOW, live=live):
                    if journal:
                        journal.note(key, result)
                    yield result
        finally:
            over.set()

    def _start(
        self,
        window: list[Row],
        verdicts: LRUCache[str, Future[VerifyResult]],
        first_error: bool,
        journal: Journal | None,
    ) -> list[_Started]:
        started, work = [], list[tuple[int, str, Passages, Future[VerifyResult]]]()
        order: dict[str, int] = {}
        for row in window:
            verdict: Future[VerifyResult] = Future()
            key = ""
            try:
                statement, sources = _texts(row)
                key = digest_of(statement, *map(str.rstrip, sources))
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
            started.append(_Started(row, key, verdict))
        # Sorting puts candidates with a common opening next to each other.
        for statement, group in groupby(
            sorted(work, key=lambda item: item[:3]), key=lambda item: item[1]
        ):
            while run := [item[2:] for item in islice(group, _RUN)]:
                self._court.elaborators.run(partial(self._run, statement, run, first_error))
        return started

    def _run(
        self, statement: str, run: list[tuple[Passages, Future[VerifyResult]]], first_error: bool
    ) -> None:
        try:
            if cancellation.get().is_set():
                raise NoAnswerError(CANCELLED.reason)
            locked = self._locked(statement)
            with self._court.elaborators.seat() as worker:
                timeout = self._court.elaborators.settings.timeout
                files = readings(worker, statement, [reply for reply, _ in run], timeout)
                for sources, (_, verdict) in zip(files, run, strict=True):
                    if isinstance(sources, NoAnswerError):
                        verdict.set_result(VerifyResult(status="unknown", reason=str(sources)))
                        continue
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
