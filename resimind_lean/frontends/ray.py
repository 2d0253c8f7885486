"""A session whose `check` and `verify` run on a Ray cluster. Results, files and the library stay here."""

import logging
import os
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import TYPE_CHECKING, Any

import ray
from ray.exceptions import RayError, RayTaskError

from resimind_lean.chains.entries import Checked
from resimind_lean.chains.solutions.checking import is_solution
from resimind_lean.errors import InputError, NoAnswerError, SetupError
from resimind_lean.lean.window import in_order
from resimind_lean.reading.rows import Row
from resimind_lean.session import Session

if TYPE_CHECKING:
    from resimind_lean.verify.court import VerifyResult

_BATCH_SIZES = {"check_rows": 128, "verify_rows": 32}  # Enough to outweigh Ray's cost for a call.
_ROWS_IN_A_SOLUTION = 16  # What a whole answer counts for, so that a few hundred still spread.
_BATCHES_FOR_AN_ACTOR = 2  # One at work and one waiting, so that it never idles.
_MOST_TRIES = 4  # A batch that loses so many actors is itself the cause.
_SECONDS_WITHOUT_ACTORS = 900  # A new node may have to install Lean and build the worker.


def _take(rows: Iterator[Row], size: int) -> list[Row]:
    batch = []
    while size > 0 and (row := next(rows, None)):
        batch.append(row)
        size -= _ROWS_IN_A_SOLUTION if is_solution(row) else 1
    return batch


class _Actor:
    def __init__(self, options: dict[str, Any]) -> None:
        self._session = Session(**options, jobs=1, library=False)

    def ready(self) -> None:
        self._session.pool.build()

    def run(self, method: str, rows: list[Row], options: dict[str, Any]) -> list[Any]:
        return list(getattr(self._session, method)(rows, **options))


@dataclass
class _Batch:
    session: "RaySession"
    method: str
    rows: list[Row]
    options: dict[str, Any]
    results: list[Any] | None = None
    tries: int = 0

    def __post_init__(self) -> None:
        self.session._unsent.append(self)

    def done(self) -> bool:
        return self.results is not None

    def result(self) -> list[Any]:
        while self.results is None:
            with self.session._serving:
                self.session._serve(1)
        return self.results


class RaySession(Session):
    """A session on the cluster at `address`, with `jobs` actors; by default one for each CPU.

    The other options are those of `Session`. Raises `SetupError` if no cluster answers.
    """

    def __init__(self, address: str, *, jobs: int | None = None, **options: Any) -> None:
        if address == "local":
            raise InputError("give the address of a running cluster, or `auto`")
        super().__init__(jobs=1, **options)
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        try:
            if not ray.is_initialized():
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError) as error:
            raise SetupError(f"no Ray cluster answers at {address}: {error}") from error
        self._options = options | {"project": self.pool.settings.project}
        self._options.pop("library", None)
        self._wanted = jobs or int(ray.cluster_resources().get("CPU", 1))
        self._load: dict[Any, int] = {}
        self._starting: dict[Any, Any] = {}
        self._unsent, self._serving = deque[_Batch](), Lock()
        self._sent: dict[Any, tuple[_Batch, Any]] = {}
        self._last_served = monotonic()

    def start(self, *, interactive: bool = False) -> None:
        while len(self._load) + len(self._starting) < self._wanted:
            placed = ray.remote(_Actor).options(num_cpus=1, scheduling_strategy="SPREAD")
            actor = placed.remote(self._options)
            self._starting[actor.ready.remote()] = actor  # type: ignore[attr-defined]

    def close(self) -> None:
        for actor in (*self._load, *self._starting.values()):
            ray.kill(actor)
        self._load, self._starting = {}, {}
        super().close()

    def _checked(self, rows: Iterable[Row], *, repair: bool, live: bool) -> Iterator[Checked]:
        return self._spread("check_rows", rows, live, {"repair": repair})

    def verify_rows(
        self,
        rows: Iterable[Row],
        *,
        first_error: bool = False,
        resume: Path | None = None,
        live: bool = False,
    ) -> "Iterator[VerifyResult]":
        if resume:
            raise InputError("--resume does not go with --ray")
        return self._spread("verify_rows", rows, live, {"first_error": first_error})

    def _spread(
        self, method: str, rows: Iterable[Row], live: bool, options: dict[str, Any]
    ) -> Iterator[Any]:
        """In order. Input is read only as far ahead as the actors can work."""
        rows, size = iter(rows), 1 if live else _BATCH_SIZES[method]
        ahead = 1 if live else 2 * _BATCHES_FOR_AN_ACTOR * self._wanted
        batches = iter(lambda: _take(rows, size), [])
        started = (_Batch(self, method, batch, options) for batch in batches)
        return chain.from_iterable(in_order(started, ahead))

    def _serve(self, seconds: float) -> None:
        """Sends what the actors have room for, and waits up to `seconds` for an answer."""
        self.start()
        while self._unsent and self._load and min(self._load.values()) < _BATCHES_FOR_AN_ACTOR:
            actor, batch = min(self._load, key=self._load.__getitem__), self._unsent.popleft()
            self._load[actor] += 1
            self._sent[actor.run.remote(batch.method, batch.rows, batch.options)] = (batch, actor)
        if self._load:
            self._last_served = monotonic()
        elif monotonic() - self._last_served > _SECONDS_WITHOUT_ACTORS:
            raise NoAnswerError("the Ray cluster has no CPU free for an actor")
        for done in ray.wait([*self._sent, *self._starting], timeout=seconds)[0]:
            if done in self._starting:
                self._welcome(done)
            elif lost := self._collect(done, *self._sent.pop(done)):
                self._unsent.appendleft(lost)

    def _welcome(self, ready: Any) -> None:
        actor = self._starting.pop(ready)
        try:
            ray.get(ready)
            self._load[actor] = 0
        except RayError as error:
            if isinstance(error, RayTaskError) or getattr(error, "actor_init_failed", False):
                raise SetupError(
                    f"a Ray node cannot run Lean: {getattr(error, 'cause', None) or error}"
                ) from error

    def _collect(self, done: Any, batch: _Batch, actor: Any) -> _Batch | None:
        """The batch, if it has to be sent again."""
        try:
            batch.results = ray.get(done)
        except RayError as error:
            batch.tries += 1
            if batch.tries >= _MOST_TRIES:
                raise NoAnswerError(
                    f"the batch from row {batch.rows[0].id} failed {batch.tries} times: {error}"
                ) from error
            self._load.pop(actor, None)
            ray.kill(actor)
            return batch
        if actor in self._load:
            self._load[actor] -= 1
        return None
