"""The Python API, which every front end calls.

Heavy modules are imported inside the methods, after Lean has been told to start.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from resimind_lean.lean.pool import DEFAULT_MEMORY, DEFAULT_TIMEOUT, Pool, Settings, default_jobs

if TYPE_CHECKING:
    from resimind_lean.chains.results import ChainResult
    from resimind_lean.chains.rows import Row


class Session:
    """Keeps Lean warm between calls. Any thread may use it."""

    def __init__(
        self,
        *,
        jobs: int | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        memory: int = DEFAULT_MEMORY,
        project: str | os.PathLike[str] | None = None,
        download: bool = True,
    ) -> None:
        folder = Path(project).absolute() if project else None
        jobs = default_jobs() if jobs is None else jobs
        self.pool = Pool(Settings(jobs, timeout, memory, folder, download))
        self._close = weakref.finalize(self, self.pool.close)

    def __enter__(self) -> Self:
        self.pool.choose()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def check(
        self,
        *chain: object,
        hyps: Sequence[object] = (),
        variables: Sequence[object] = (),
        repair: bool = True,
    ) -> ChainResult:
        """One chain: as text, as a row, as a SymPy relation, or as its members one by one."""
        fields = _fields(chain[0] if len(chain) == 1 else chain)
        given = {name: value for name, value in (("hyps", hyps), ("variables", variables)) if value}
        return next(self.check_many([{**fields, **given}], repair=repair))

    def check_many(self, chains: Iterable[object], *, repair: bool = True) -> Iterator[ChainResult]:
        """Results in order. `chains` is consumed only a little ahead of them."""
        self.pool.choose()
        from resimind_lean.chains.rows import Row

        chains = [chains] if isinstance(chains, str | Mapping) else chains
        rows = (Row(_fields(chain), line=number) for number, chain in enumerate(chains, 1))
        return self.check_rows(rows, repair=repair)

    def check_file(
        self, path: str | os.PathLike[str], *, repair: bool = True
    ) -> Iterator[ChainResult]:
        from resimind_lean.chains.files import read_file

        return self.check_rows(read_file(Path(path)), repair=repair)

    def check_rows(
        self,
        rows: Iterable[Row],
        *,
        repair: bool = True,
        live: bool = False,
        emit: Path | None = None,
    ) -> Iterator[ChainResult]:
        """`live` reads `rows` on another thread, so that no result waits for the next row."""
        from resimind_lean.chains.checking import check_live, check_rows

        results = (check_live if live else check_rows)(self.pool, rows, repair=repair)
        if emit:
            from resimind_lean.chains.emit import emitting

            results = emitting(results, emit, self.pool.build().toolchain.version)
        yield from results


def _fields(chain: object) -> Mapping[str, Any]:
    if isinstance(chain, Mapping):
        return chain
    return {"steps" if isinstance(chain, list | tuple) else "text": chain}


_shared: dict[int, Session] = {}
_shared_lock = threading.Lock()


def shared_session() -> Session:
    """The session behind the one-call functions. A forked child gets its own."""
    with _shared_lock:
        if os.getpid() not in _shared:
            _shared[os.getpid()] = Session()
        return _shared[os.getpid()]


def check(
    *chain: object,
    hyps: Sequence[object] = (),
    variables: Sequence[object] = (),
    repair: bool = True,
) -> ChainResult:
    """`Session.check` on a session that stays warm until the program ends."""
    return shared_session().check(*chain, hyps=hyps, variables=variables, repair=repair)


def check_many(chains: Iterable[object], *, repair: bool = True) -> Iterator[ChainResult]:
    """`Session.check_many` on a session that stays warm until the program ends."""
    return shared_session().check_many(chains, repair=repair)
