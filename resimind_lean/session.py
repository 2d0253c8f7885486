"""The Python API, which every front end calls. Each method hands its work to one folder.

Heavy modules are imported inside the methods, after Lean has been told to start.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, Unpack, cast, overload

from resimind_lean.errors import InputError
from resimind_lean.lean.scheduler import Role, Scheduler
from resimind_lean.lean.settings import DEFAULT_MEMORY, DEFAULT_TIMEOUT, Settings, default_jobs

if TYPE_CHECKING:
    from resimind_lean.agent.budget import Budget
    from resimind_lean.agent.library_tasks import LibraryTasks
    from resimind_lean.agent.models import Complete
    from resimind_lean.agent.protocols import Proposer
    from resimind_lean.agent.proving import Prover
    from resimind_lean.agent.results import ProofResult
    from resimind_lean.agent.tactics import TacticProof
    from resimind_lean.chains.entries import Checked
    from resimind_lean.chains.results import ChainResult
    from resimind_lean.chains.solutions.results import SolutionResult
    from resimind_lean.domains.adapter import Adapter
    from resimind_lean.domains.expanding import Expanded, Expander, Method
    from resimind_lean.domains.solving import Route, Solution
    from resimind_lean.kernel.environments import Environment, Options, Repl
    from resimind_lean.kernel.states import ProofState
    from resimind_lean.memory.library import Library
    from resimind_lean.premises.indexer import Indexed
    from resimind_lean.premises.policy import Policy
    from resimind_lean.project.findings import ProjectAudit
    from resimind_lean.reading.rows import Row
    from resimind_lean.verify.batches import Batches
    from resimind_lean.verify.court import VerifyResult


class CheckOptions(TypedDict, total=False):
    """The options of `check`."""

    hyps: Sequence[object]
    variables: Sequence[object]
    repair: bool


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
        unconfined: bool = False,
    ) -> None:
        """Starts nothing until it is first used. Raises `InputError` for a bad limit or library.

        `jobs` is how many items may be worked on at once, `timeout` the seconds for each, and `memory`
        the megabytes for each worker. `project` is a Lake project whose toolchain and imports to use.
        With no `library`, `RESIMIND_LIBRARY` may name one; with False, nothing is stored.
        `unconfined` runs untrusted Lean without a sandbox.
        """
        if isinstance(library, str | os.PathLike) or library is None:
            library = open_library(library, project)
        self.library: Library | None = library or None
        self._origin: Session | None = None  # Whose end would close shared workers.
        self._run = os.urandom(6).hex()
        folder = Path(project).absolute() if project else None
        jobs = default_jobs() if jobs is None else jobs
        self.scheduler = scheduler = Scheduler(
            Settings(jobs, timeout, memory, folder, download, not unconfined)
        )
        self.pool = scheduler[Role.CERTIFICATES]
        self._repls: dict[Role, Repl] = {}
        self._close = weakref.finalize(self, scheduler.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the workers. Whatever is asked afterwards is `unknown`."""
        self._close()

    def start(self, *, interactive: bool = False) -> None:
        """Starts a worker now, and does not wait for it. Otherwise the first call does so."""
        self.scheduler[Role.SOURCE if interactive else Role.CERTIFICATES].choose()

    @overload
    def check(  # type: ignore[overload-overlap]
        self, row: Mapping[str, Any], /, **options: Unpack[CheckOptions]
    ) -> Checked: ...

    @overload
    def check(self, *chain: object, **options: Unpack[CheckOptions]) -> ChainResult: ...

    def check(
        self,
        *chain: object,
        hyps: Sequence[object] = (),
        variables: Sequence[object] = (),
        repair: bool = True,
    ) -> Checked:
        """Checks one chain, given as text, as a row, as a SymPy relation, or as its members one by one.

        `hyps` are assumed, and `variables` are names to be kept whole. Text that cannot be read
        gives an `invalid` result, and raises nothing. A row with a `solution` gives a `SolutionResult`.
        """
        self.start()
        from resimind_lean.reading.rows import listed

        fields = _fields(chain[0] if len(chain) == 1 else chain)
        given = {
            name: [*listed(fields.get(name)), *listed(value)]
            for name, value in (("hyps", hyps), ("variables", variables))
            if value
        }
        return next(self.check_many([{**fields, **given}], repair=repair))

    def check_solution(
        self, solution: str | Sequence[str], problem: str | None = None, *, repair: bool = True
    ) -> SolutionResult:
        """Checks the formulas of a whole answer, given as Markdown or as its steps, in their context.

        `problem` may supply givens. An `unrefuted` answer is not thereby right. One that cannot be
        read is `invalid`, and raises nothing.
        """
        row = {"solution": solution or "", "problem": problem}
        return cast("SolutionResult", self.check(row, repair=repair))

    @overload
    def check_many(
        self, chains: Iterable[str], *, repair: bool = True, live: bool = False
    ) -> Iterator[ChainResult]: ...

    @overload
    def check_many(
        self, chains: Iterable[object], *, repair: bool = True, live: bool = False
    ) -> Iterator[Checked]: ...

    def check_many(
        self, chains: Iterable[object], *, repair: bool = True, live: bool = False
    ) -> Iterator[Checked]:
        """Checks each chain or solution row, and yields the results in order, reading only a bounded way ahead.

        With `live`, chains are read on another thread, so that no result waits for the next.
        """
        self.start()
        from resimind_lean.reading.rows import Row

        chains = [chains] if isinstance(chains, str | Mapping) else chains
        rows = (Row(_fields(chain), line=number) for number, chain in enumerate(chains, 1))
        return self.check_rows(rows, repair=repair, live=live)

    def check_file(
        self,
        path: str | os.PathLike[str],
        *,
        repair: bool = True,
        on_skip: Callable[[ChainResult], object] | None = None,
    ) -> Iterator[Checked]:
        """Yields a result for each row of a file, or raises `InputError` if it cannot be opened.

        A document gives a chain result for each claim, and `on_skip` is told of its other formulas.
        """
        from resimind_lean.chains.entries import entries, why_skipped
        from resimind_lean.reading.files import read_file

        for result in self.check_rows(read_file(Path(path)), repair=repair):
            for entry in entries(result):
                if not why_skipped(entry):
                    yield entry
                elif on_skip:
                    on_skip(cast("ChainResult", entry))

    def check_rows(
        self,
        rows: Iterable[Row],
        *,
        repair: bool = True,
        live: bool = False,
        emit: Path | None = None,
        store: bool = True,
    ) -> Iterator[Checked]:
        """As `check_many`, for rows from a reader. A document is one row, with one result.

        `emit` is a folder for a Lake project of the proofs. Without `store`, the library is left alone.
        """
        results = self._checked(rows, repair=repair, live=live)
        if store and self.library and not self.library.frozen:
            from resimind_lean.memory.admission import storing

            results = storing(results, self.library, self.pool, self._run, live=live)
        if emit:
            from resimind_lean.chains.emit import emitting

            results = emitting(results, emit, self.pool.build().toolchain.version)
        yield from results

    def _checked(self, rows: Iterable[Row], *, repair: bool, live: bool) -> Iterator[Checked]:
        from resimind_lean.chains.dispatch import check_rows

        return check_rows(self.pool, rows, repair=repair, live=live)

    def with_library(self, library: Library) -> Self:
        """A session that uses the same workers and another library."""
        other = copy(self)
        other.library, other._origin = library, self
        for stale in ("memory", "_expander"):
            vars(other).pop(stale, None)
        return other

    @property
    def repl(self) -> Repl:
        """Runs the caller's own Lean source, with no sandbox."""
        return self._repl_on(Role.SOURCE)

    def guarded(self, *, untrusted: bool = False) -> Repl:
        """Runs Lean source in a sandbox.

        Where the system has none, it runs the source without one, unless that is `untrusted`: then
        using it raises `SetupError`.
        """
        from resimind_lean.lean import confine

        return self._repl_on(Role.TACTICS if untrusted or confine.available() else Role.SOURCE)

    def require_confinement(self) -> None:
        """Raises `SetupError` unless Lean can be started in a sandbox, or the session is unconfined."""
        self.scheduler[Role.TACTICS].launch()

    def _repl_on(self, role: Role) -> Repl:
        from resimind_lean.kernel.environments import Repl

        return self._repls.get(role) or self._repls.setdefault(role, Repl(self.scheduler[role]))

    def run(
        self, source: str, *, timeout: float | None = None, **options: Unpack[Options]
    ) -> Environment:
        """Elaborates a whole Lean file, imports and all, and returns the environment after it.

        Lean's errors are in its `messages`. Raises `SetupError` if the imports cannot be loaded, and
        `NoAnswerError` if Lean times out or crashes.
        """
        self.start(interactive=True)
        return self.repl.run(source, None, timeout, **options)

    def run_untrusted(self, source: str, *, timeout: float | None = None) -> Environment:
        """As `run`, but confined and audited. It gives no verdict: `verify` does."""
        from resimind_lean.verify.snippets import run_snippet

        return run_snippet(
            self._repl_on(Role.SNIPPETS), source, timeout or self.pool.settings.timeout
        )

    def goal(self, statement: str) -> ProofState:
        """The proof state for a proposition, a theorem without its proof, or the last `sorry`.

        Raises `InputError` if Lean cannot read the statement, and otherwise as `run` does.
        """
        self.start(interactive=True)
        return self.repl.goal(statement)

    def prover(
        self,
        *,
        model: Complete | None = None,
        budget: Budget | None = None,
        proposers: Callable[[TacticProof], Sequence[Proposer]] | None = None,
        allow_code: bool = False,
        policy: Policy | None = None,
        untrusted: bool = False,
    ) -> Prover:
        """A prover for one statement or file, within `budget`.

        It asks `proposers`, by default our own, and then `model`. `allow_code` lets tactics run
        arbitrary code. With a library and no `policy`, one is fitted from the library's log.
        """
        from resimind_lean.agent.budget import Budget
        from resimind_lean.agent.library_use import LibraryUse
        from resimind_lean.agent.proving import Prover, local_proposers
        from resimind_lean.premises.policy import Policy

        budget = budget or Budget(seconds=self.pool.settings.timeout)
        repl = self.guarded(untrusted=untrusted or bool(model))
        reuse = LibraryUse(self.library, self.pool, repl, self._run) if self.library else None
        # Code that a tactic runs could speak for its own worker, so then a judge has the last word.
        judge = self._objection if allow_code else None
        policy = policy or (Policy.fit(reuse.view) if reuse else None)
        return Prover(
            repl, budget, model, proposers or local_proposers, allow_code, reuse, judge, policy
        )

    def _objection(self, statement: str, proof: str) -> str | None:
        result = self.verify(statement, proof)
        return None if result else result.reason or result.status

    def prove(
        self, /, statement: str, *, hyps: Sequence[object] = (), **options: Any
    ) -> ProofResult:
        """Searches for a proof of a Lean statement, or of a chain under `hyps`.

        `options` are those of `prover`. Raises `InputError` for `hyps` with a Lean statement.
        """
        from resimind_lean.agent.open_links import prove_chain

        prover = self.prover(**options)
        if not prover.reads(statement):
            return prove_chain(prover, self.check(statement, hyps=hyps, repair=False))
        if hyps:
            raise InputError("a Lean statement carries its own hypotheses")
        return prover.statement(statement)

    @cached_property
    def _expander(self) -> Expander:
        from resimind_lean.domains.expanding import Expander

        return Expander(self.memory.learner if self.library else None, self._run)

    def expand(
        self,
        expression: str,
        *,
        variables: Sequence[str] = (),
        model: Complete | None = None,
        budget: Budget | None = None,
        by: Method | None = None,
        learn: bool = True,
    ) -> Expanded:
        """Multiplies out a polynomial in checked steps, or raises `InputError` if it is none.

        Learned rules go first. Where none fits, it goes on by the method `by`, or asks `model`.
        """
        self.start()
        from resimind_lean.agent.budget import Budget
        from resimind_lean.domains.expansion import Expansion

        task = Expansion(self.pool, expression, tuple(variables))
        budget = budget or Budget(attempts=10_000, seconds=self.pool.settings.timeout)
        return self._expander.expand(
            task, budget, model, by=by or ("rules" if model else "algebra"), learn=learn
        )

    def solve(
        self,
        domain: str | type[Adapter],
        problem: Mapping[str, Any] | str | os.PathLike[str],
        *,
        route: Route | None = None,
        earlier: Solution | None = None,
        model: Complete | None = None,
        tools: Mapping[str, Callable[..., Any]] | None = None,
        budget: Budget | None = None,
        emit: Path | None = None,
    ) -> Solution:
        """Answers a domain's problem, given as fields or as a file, with theorems.

        With a `proposal` among the fields, that alone is judged. Otherwise the answers of `earlier`
        and of `route` go first, then `model`, then the search. Raises `InputError` for a bad problem.
        """
        self.start()
        from resimind_lean.agent.budget import Budget
        from resimind_lean.chains.emit import emit_theorems
        from resimind_lean.domains.adapter import Context
        from resimind_lean.domains.problems import read_problem
        from resimind_lean.domains.solving import Solver

        stated, proposal, folder = read_problem(domain, problem)
        budget = budget or Budget(seconds=self.pool.settings.timeout)
        context = Context(folder, tools or {}, self.library, budget.seconds)
        offers = {"earlier": earlier.route if earlier is not None else {}, "route": route or {}}
        solver = Solver(self.pool, budget, offers, model)
        solution = (solver if proposal is None else solver.judging(proposal)).solve(
            stated, context, earlier
        )
        if emit:
            emit_theorems(solution.theorems, Path(emit), self.pool.build().toolchain.version)
        if self.library and not self.library.frozen:
            records = stated.remember(solution.theorems, context, self.pool, self.guarded())
            return solution.model_copy(update={"records": tuple(records)})
        return solution

    @cached_property
    def memory(self) -> LibraryTasks:
        """The library's operations that need Lean. Raises `InputError` if there is no library."""
        from resimind_lean.agent.library_tasks import LibraryTasks

        if not self.library:
            raise InputError("no library is named; give --library DIR, or library= to the session")
        return LibraryTasks(self.library, self.pool, self.guarded(), self.prover)

    @cached_property
    def _batches(self) -> Batches:
        self.scheduler[Role.JUDGES].warm()
        self.scheduler[Role.ELABORATORS].warm()
        from resimind_lean.verify.batches import Batches
        from resimind_lean.verify.court import Court

        return Batches(Court(self._repl_on(Role.JUDGES), self.scheduler[Role.ELABORATORS]))

    def verify(self, statement: str, proof: str, *, first_error: bool = False) -> VerifyResult:
        """Judges an untrusted `proof` of the trusted `statement`, whose theorems end in `sorry`."""
        return next(
            self.verify_many([{"statement": statement, "proof": proof}], first_error=first_error)
        )

    def verify_many(
        self, rows: Iterable[Mapping[str, Any]], **options: Any
    ) -> Iterator[VerifyResult]:
        """Yields a result for each row of `id`, `statement` and `proof`. `options` are those of `verify_rows`."""
        from resimind_lean.reading.rows import Row

        return self.verify_rows(
            (Row(row, line=number) for number, row in enumerate(rows, 1)), **options
        )

    def verify_rows(
        self,
        rows: Iterable[Row],
        *,
        first_error: bool = False,
        resume: Path | None = None,
        live: bool = False,
    ) -> Iterator[VerifyResult]:
        """Yields a result for each row, in order.

        `first_error` stops each proof at its first error. `resume` is a file in which verdicts are
        kept, so that a later run can skip them. With `live`, no result waits for the next row.
        """
        batches = self._batches
        from resimind_lean.verify.journal import Journal

        journal = Journal(Path(resume), self.scheduler[Role.JUDGES]) if resume else None
        return batches.verify(rows, first_error=first_error, journal=journal, live=live)

    def index(self, *modules: str) -> Iterator[Indexed]:
        """Takes the named modules into the library; by default, those of the session's project."""
        from resimind_lean.premises.modules import index

        return index(self.memory.library, self.repl, modules)

    def audit(self, *, lock: bool = False, baseline: bool = False) -> ProjectAudit:
        """Audits the session's project, with the chains and the library that its settings name.

        `lock` records the theorems' statements, and `baseline` the known sorries. Raises `InputError`
        if the session has no project.
        """
        from resimind_lean.project.auditor import Auditor
        from resimind_lean.project.layout import ProjectSettings

        if not (project := self.pool.settings.project):
            raise InputError("this session has no project")
        settings = ProjectSettings.of(project)
        audit = Auditor(project.resolve(), self.scheduler[Role.SOURCE], settings).run(
            lock=lock, baseline=baseline
        )
        if not (settings.chains or settings.library):
            return audit
        from resimind_lean.agent.rechecking import library_findings
        from resimind_lean.memory.library import Library
        from resimind_lean.project.chain_files import in_chains

        findings = [*audit.findings, *in_chains(self.pool, project, settings.chains)]
        if settings.library:
            library = Library(project / settings.library, frozen=True)
            with Session(
                project=project, library=library, timeout=self.pool.settings.timeout
            ) as lean:
                checked = lean.memory.verify(everything=True)
                findings += library_findings(settings.library, library.view().damage(), checked)
        return audit.model_copy(update={"findings": tuple(findings)})


def open_library(
    folder: str | os.PathLike[str] | None,
    project: str | os.PathLike[str] | None = None,
    **options: Any,
) -> Library | None:
    """Opens the library that the caller, the environment or the project's settings name, in that order."""
    folder = folder or os.environ.get("RESIMIND_LIBRARY")
    if project and not folder:
        from resimind_lean.project.layout import ProjectSettings

        named = ProjectSettings.of(Path(project)).library
        folder = named and Path(project, named)
    if not folder:
        return None
    from resimind_lean.memory.library import Library

    return Library(folder, **options)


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


@overload
def check(  # type: ignore[overload-overlap]
    row: Mapping[str, Any], /, **options: Unpack[CheckOptions]
) -> Checked: ...


@overload
def check(*chain: object, **options: Unpack[CheckOptions]) -> ChainResult: ...


def check(*chain: object, **options: Unpack[CheckOptions]) -> Checked:
    """`Session.check` on a session that stays warm until the program ends."""
    return shared_session().check(*chain, **options)


def check_solution(
    solution: str | Sequence[str], problem: str | None = None, *, repair: bool = True
) -> SolutionResult:
    """`Session.check_solution` on a session that stays warm until the program ends."""
    return shared_session().check_solution(solution, problem, repair=repair)


@overload
def check_many(chains: Iterable[str], *, repair: bool = True) -> Iterator[ChainResult]: ...


@overload
def check_many(chains: Iterable[object], *, repair: bool = True) -> Iterator[Checked]: ...


def check_many(chains: Iterable[object], *, repair: bool = True) -> Iterator[Checked]:
    """`Session.check_many` on a session that stays warm until the program ends."""
    return shared_session().check_many(chains, repair=repair)


def prove(statement: str, **options: Any) -> ProofResult:
    """`Session.prove` on a session that stays warm until the program ends."""
    return shared_session().prove(statement, **options)
