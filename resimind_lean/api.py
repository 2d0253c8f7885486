"""The Python API, which every front end calls.

Heavy modules are imported inside the methods, after Lean has been told to start.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, Unpack

from resimind_lean.errors import InputError
from resimind_lean.lean.pool import DEFAULT_MEMORY, DEFAULT_TIMEOUT, Pool, Settings, default_jobs

if TYPE_CHECKING:
    from resimind_lean.agent.budget import Budget
    from resimind_lean.agent.models import Complete
    from resimind_lean.agent.protocols import Proposer
    from resimind_lean.agent.proving import ProofResult, Prover
    from resimind_lean.agent.recollection import Recollection
    from resimind_lean.agent.tactics import TacticProof
    from resimind_lean.chains.results import ChainResult
    from resimind_lean.chains.rows import Row
    from resimind_lean.lean.commands import Environment, Options, Repl
    from resimind_lean.lean.goals import Residual
    from resimind_lean.lean.states import ProofState
    from resimind_lean.memory.library import Library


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
        library: Library | str | os.PathLike[str] | Literal[False] | None = None,
    ) -> None:
        """With no `library`, `RESIMIND_LIBRARY` may name one. With False, nothing is stored."""
        if isinstance(library, str | os.PathLike) or library is None:
            library = open_library(library)
        self.library: Library | None = library or None
        self._run = os.urandom(6).hex()
        folder = Path(project).absolute() if project else None
        jobs = default_jobs() if jobs is None else jobs
        self.pool = Pool(Settings(jobs, timeout, memory, folder, download))
        self._interactive = Pool(self.pool.settings, interactive=True)
        self._close = weakref.finalize(self, _close_all, self.pool, self._interactive)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._close()

    def start(self, *, interactive: bool = False) -> None:
        """Starts a worker now, and does not wait for it. Otherwise the first call does so."""
        (self._interactive if interactive else self.pool).choose()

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
        self.start()
        from resimind_lean.chains.rows import Row

        chains = [chains] if isinstance(chains, str | Mapping) else chains
        rows = (Row(_fields(chain), line=number) for number, chain in enumerate(chains, 1))
        return self.check_rows(rows, repair=repair)

    def check_file(
        self,
        path: str | os.PathLike[str],
        *,
        repair: bool = True,
        on_skip: Callable[[ChainResult], object] | None = None,
    ) -> Iterator[ChainResult]:
        """`on_skip` is told of each formula in a document that is not taken as a claim."""
        from resimind_lean.chains.files import read_file

        for result in self.check_rows(read_file(Path(path)), repair=repair):
            if not result.skipped:
                yield result
            elif on_skip:
                on_skip(result)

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
        if self.library and not self.library.frozen:
            from resimind_lean.memory.admission import storing

            results = storing(results, self.library, self.pool, self._run, live=live)
        if emit:
            from resimind_lean.chains.emit import emitting

            results = emitting(results, emit, self.pool.build().toolchain.version)
        yield from results

    @cached_property
    def repl(self) -> Repl:
        from resimind_lean.lean.commands import Repl
        from resimind_lean.lean.states import Context

        def explain(state: ProofState, residual: Residual) -> Residual:
            from resimind_lean.agent import residuals

            return residuals.explain(self.pool, state, residual)

        return Repl(self._interactive, Context(self.pool.settings, explain))

    def run(
        self, source: str, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> Environment:
        """Elaborates a whole Lean file, imports and all."""
        self.start(interactive=True)
        return self.repl.run(source, None, timeout, **options)

    def goal(self, statement: str) -> ProofState:
        """The proof state for a proposition, a theorem without its proof, or the last `sorry`."""
        from resimind_lean.lean.commands import with_sorry

        return self.run(with_sorry(statement)).last_goal()

    def prover(
        self,
        *,
        model: Complete | None = None,
        budget: Budget | None = None,
        proposers: Callable[[TacticProof], Sequence[Proposer]] | None = None,
        allow_code: bool = False,
    ) -> Prover:
        from resimind_lean.agent.budget import Budget
        from resimind_lean.agent.proving import Prover, local_proposers
        from resimind_lean.agent.reuse import Reuse

        budget = budget or Budget(seconds=self.pool.settings.timeout)
        return Prover(
            self.repl,
            budget,
            model,
            proposers or local_proposers,
            allow_code,
            Reuse(self.library, self.pool, self.repl, self._run) if self.library else None,
        )

    def prove(self, statement: str, *, hyps: Sequence[object] = (), **options: Any) -> ProofResult:
        """Runs the loop on a Lean statement or a chain. `options` are those of `prover`."""
        from resimind_lean.lean.commands import is_lean

        if not is_lean(statement):
            return self.prover(**options).chain(self.check(statement, hyps=hyps, repair=False))
        if hyps:
            raise InputError("a Lean statement carries its own hypotheses")
        self.start(interactive=True)
        return self.prover(**options).statement(statement)

    @cached_property
    def memory(self) -> Recollection:
        """Adding to, searching and verifying the library, as far as that takes Lean."""
        from resimind_lean.agent.recollection import Recollection

        if not self.library:
            raise InputError("this session has no library")
        return Recollection(self.library, self.pool, self.repl, self.prover)


def open_library(folder: str | os.PathLike[str] | None, **options: Any) -> Library | None:
    if not (folder := folder or os.environ.get("RESIMIND_LIBRARY")):
        return None
    from resimind_lean.memory.library import Library

    return Library(folder, **options)


def _close_all(*pools: Pool) -> None:
    for pool in pools:
        pool.close()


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


def prove(statement: str, **options: Any) -> ProofResult:
    """`Session.prove` on a session that stays warm until the program ends."""
    return shared_session().prove(statement, **options)
