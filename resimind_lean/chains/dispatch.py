"""Where each row is checked: in the caller's own thread, or in a process that can be stopped.

A call starts in the caller's thread, which costs nothing to set up. There each row gets a hurried
try, and one that is too hard for that goes to a row worker with its whole time-out. If a call has
enough work left to repay starting them, all of its rows go to row workers: in batches if they are
quick, and singly if not.
"""

import io
import pickle
from base64 import b64decode, b64encode
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import inf
from threading import TIMEOUT_MAX
from time import monotonic, thread_time
from typing import Any

from resimind_lean.chains.entries import Checked
from resimind_lean.chains.pending import start_row, unanswered
from resimind_lean.errors import NoAnswerError, SetupError, TooHardError
from resimind_lean.lean.cancelling import Subtask, cancelled_by
from resimind_lean.lean.scheduler import Pool, Role
from resimind_lean.lean.window import Input, Started, in_order
from resimind_lean.lean.worker import CANCELLED, NoAnswer
from resimind_lean.reading.rows import Row
from resimind_lean.search.clock import TIMED_OUT

_ROWS_AHEAD_PER_JOB = 256
_PATIENCE = 1.0
"""The seconds that a hurried try may take."""
_SECONDS_TO_START, _SECONDS_TO_USE = 1.0, 0.05
"""About how long row workers take to start, and how much work justifies using those that run."""
_CORES_IN_USE = 1.6
"""Without row workers, the caller's thread and Lean already keep about so many cores busy."""
_FURTHEST_LOOK, _SECONDS_TO_LOOK = 5_000, 0.25
"""Input that is slower than this to come would leave row workers idle."""
_BATCH_SECONDS, _SMALLEST_BATCH, _LARGEST_BATCH = 0.1, 8, 64
_HARD_LIMIT = 1.8
"""After this many time-outs a row worker is killed, which leaves time to report it within two."""
_PORTABLE = ("builtins", "decimal", "fractions", "pathlib", "resimind_lean", "sympy", "mpmath")

Outcomes = Sequence["Checked | Future[Outcomes]"]


def check_rows(
    pool: Pool, rows: Iterable[Row], *, repair: bool = True, live: bool = False
) -> Iterator[Checked]:
    """Results in order, from rows that are read only a bounded way ahead.

    With `live`, no result waits for the next row. Raises `NoAnswerError` if the caller cancels.
    """
    dispatcher = _Dispatcher(pool, repair)
    try:
        ahead = _ROWS_AHEAD_PER_JOB * pool.settings.jobs
        with Input(rows) as read:
            yield from in_order(dispatcher.start(read, live), ahead, live=live)
    finally:
        dispatcher.over.set()


class _Place:
    """One row's place in a batch that a row worker has."""

    __slots__ = ("_batch", "_index")

    def __init__(self, batch: Future[Outcomes], index: int = 0) -> None:
        self._batch, self._index = batch, index

    def done(self) -> bool:
        return self._batch.done() and isinstance(self._batch.result()[self._index], Checked)

    def result(self) -> Checked:
        outcome = self._batch.result()[self._index]
        return outcome if isinstance(outcome, Checked) else _Place(outcome).result()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: object) -> Any:
        """Refuses the caller's own classes, which a row worker may be unable to import."""
        module = getattr(value, "__module__", None) or type(value).__module__
        if module.partition(".")[0] not in _PORTABLE:
            raise pickle.PicklingError
        return NotImplemented


class _Dispatcher:
    def __init__(self, pool: Pool, repair: bool) -> None:
        self._pool, self._repair = pool, repair
        self._workers = pool.scheduler[Role.ROWS]
        self._timeout, self._jobs = pool.settings.timeout, pool.settings.jobs
        self._patience = min(_PATIENCE, self._timeout / 2)
        self._seconds_a_row = 0.0
        self.over = Subtask()

    def start(self, rows: Iterator[Row], live: bool) -> Iterator[Started[Checked]]:
        waiting, used, count = deque[Row](), 0.0, 0
        while row := waiting.popleft() if waiting else next(rows, None):
            self._check_cancelled()
            start = thread_time()
            started = self._here(row)
            used, count = used + thread_time() - start, count + 1
            yield started
            running = self._workers.running()
            if (
                used > (_SECONDS_TO_USE if running else _SECONDS_TO_START)
                and self._jobs > 1
                and not live
            ):
                self._seconds_a_row, used, count = used / count, 0, 0
                if running or self._repays_start(rows, waiting):
                    break
        rows = chain(waiting, rows)
        while batch := list(islice(rows, self._batch_size())):
            self._check_cancelled()
            if future := self._send(batch):
                yield from (_Place(future, index) for index in range(len(batch)))
            else:
                yield from map(self._here, batch)

    def _repays_start(self, rows: Iterator[Row], waiting: deque[Row]) -> bool:
        """Reads ahead into `waiting`, to see whether enough work is left to start row workers for."""
        saved_share = 1 - _CORES_IN_USE / self._jobs
        wanted = min(
            _SECONDS_TO_START / saved_share / max(self._seconds_a_row, 1e-6), _FURTHEST_LOOK
        )
        deadline = monotonic() + _SECONDS_TO_LOOK
        while len(waiting) < wanted and monotonic() < deadline and (row := next(rows, None)):
            waiting.append(row)
        return len(waiting) >= wanted

    def _check_cancelled(self) -> None:
        if self.over.is_set():
            raise NoAnswerError(CANCELLED.reason)

    def _batch_size(self) -> int:
        size = int(min(_BATCH_SECONDS / max(self._seconds_a_row, 1e-6), _LARGEST_BATCH))
        return size if size >= _SMALLEST_BATCH else 1

    def _here(self, row: Row) -> Started[Checked]:
        try:
            return start_row(self._pool, row, repair=self._repair, patience=self._patience)
        except TooHardError as hard:
            spent = hard.spent
        if future := self._send([row], spent):
            return _Place(future)
        return start_row(self._pool, row, repair=self._repair, spent=spent)

    def _send(self, rows: list[Row], spent: float = 0) -> Future[Outcomes] | None:
        """None if the rows hold objects that cannot go to another process."""
        patience = self._patience if len(rows) > 1 else inf
        options = {"repair": self._repair, "patience": patience, "spent": spent}
        fields = [tuple(vars(row).values()) for row in rows]
        buffer = io.BytesIO()
        try:
            _Pickler(buffer).dump((replace(self._pool.settings, jobs=1), fields, options))
        except (pickle.PicklingError, TypeError, AttributeError, RecursionError):
            return None
        try:
            self._pool.launch()
        except SetupError:  # In this thread, each row comes to say so.
            return None
        with cancelled_by(self.over):
            return self._workers.run(partial(self._ask, rows, b64encode(buffer.getvalue()), spent))

    def _ask(self, rows: list[Row], line: bytes, spent: float) -> Outcomes:
        # The worker keeps to the time-out by itself, unless it is inside FLINT or a solver.
        seconds = _HARD_LIMIT * self._timeout * len(rows) - spent
        try:
            with self._workers.seat() as worker, cancelled_by(overdue := Subtask()):
                reply = worker.submit(line, seconds).result(min(seconds, TIMEOUT_MAX))
        except TimeoutError:
            overdue.set()
            reply = TIMED_OUT
        except SetupError as error:
            return [unanswered(row, str(error)) for row in rows]
        if isinstance(reply, NoAnswer) and (
            len(rows) == 1 or reply.kind in ("cancelled", "closed")
        ):
            return [unanswered(row, reply.reason) for row in rows]
        if isinstance(reply, NoAnswer):
            return [self._alone(row, 0) for row in rows]
        results, seconds = pickle.loads(b64decode(reply))
        self._seconds_a_row += (seconds / len(rows) - self._seconds_a_row) * min(len(rows) / 16, 1)
        return [
            self._alone(row, self._patience) if result is None else result
            for row, result in zip(rows, results, strict=True)
        ]

    def _alone(self, row: Row, spent: float) -> "Checked | Future[Outcomes]":
        return self._send([row], spent) or unanswered(row, CANCELLED.reason)
