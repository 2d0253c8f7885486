"""LeanDojo's `Dojo` on our worker, so that a search written for it runs with no tracing."""

from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from lean_dojo import (
    DojoCrashError,
    DojoInitError,
    DojoTacticTimeoutError,
    LeanError,
    ProofFinished,
    ProofGivenUp,
    TacticState,
)

from resimind_lean.errors import ResiMindError
from resimind_lean.kernel.environments import Environment
from resimind_lean.kernel.states import ProofState
from resimind_lean.reading.files import read_source
from resimind_lean.session import Session

_SECONDS_FOR_A_FILE = 600  # The timeout is for one tactic, and a file has many.


@lru_cache(4)
def _session(project: Path | None) -> Session:
    return Session(project=project, library=False)


@lru_cache(4)
def _elaborated(session: Session, source: str, timeout: float) -> Environment:
    """A file is read once for all its theorems."""
    return session.guarded().run(source, timeout=timeout, theorems=True)


class Dojo:
    """A context that opens a theorem, and gives itself and the first `TacticState`.

    `entry` is a `lean_dojo.Theorem`, anything else with `file_path` and `full_name`, or a
    statement. The project is `project`, or else the theorem's repository if that is a folder on
    this machine. Raises `DojoInitError` if the theorem cannot be opened.
    """

    def __init__(
        self,
        entry: Any,
        timeout: float = 600,
        additional_imports: tuple[str, ...] | list[str] = (),
        *,
        project: str | Path | None = None,
        session: Session | None = None,
    ) -> None:
        self.entry, self.timeout, self.additional_imports = entry, timeout, additional_imports
        self.is_successful = False
        folder = project or getattr(getattr(entry, "repo", None), "url", None)
        if folder and not session and not Path(folder).is_dir():
            raise DojoInitError(
                f"{folder} is not a folder; build a clone, and pass it as `project`"
            )
        self._session = session or _session(Path(folder).absolute() if folder else None)
        self._states: list[ProofState] = []

    def __enter__(self) -> tuple[Self, TacticState]:
        try:
            return self, self._kept(self._start(), None)
        except ResiMindError as error:
            raise DojoInitError(str(error)) from error

    def __exit__(self, *_: object) -> None:
        self._states.clear()

    def _start(self) -> ProofState:
        repl = self._session.guarded()
        if isinstance(self.entry, str):
            stated = repl.outline(repl.outline(self.entry).with_sorry())
            return repl.run(stated.with_imports(self.additional_imports)).last_goal()
        path = (self._session.pool.settings.project or Path()) / self.entry.file_path
        source = repl.outline(read_source(path)).with_imports(self.additional_imports)
        theorems = _elaborated(
            self._session, source, max(self.timeout, _SECONDS_FOR_A_FILE)
        ).theorems
        if self.entry.full_name not in theorems:
            raise DojoInitError(f"{path} has no theorem {self.entry.full_name}")
        return theorems[self.entry.full_name].state

    def _kept(self, state: ProofState, message: str | None) -> TacticState:
        self._states.append(state)
        return TacticState(str(state), len(self._states) - 1, message)

    def run_tac(
        self, state: TacticState, tactic: str
    ) -> TacticState | ProofFinished | LeanError | ProofGivenUp:
        """Runs the tactic on the state, and returns LeanDojo's result for it.

        `ProofFinished` means that the kernel accepted the proof, on the allowed axioms. Raises
        `DojoTacticTimeoutError` or `DojoCrashError` if Lean gives no answer.
        """
        if not isinstance(state, TacticState) or not 0 <= state.id < len(self._states):
            raise RuntimeError(f"{state} is not a state of this Dojo")
        step = self._states[state.id].run(tactic, timeout=self.timeout)
        message = "\n".join(each.text for each in step.messages) or None
        if step.unanswered:
            timed_out = step.unanswered.kind == "timeout"
            raise (DojoTacticTimeoutError if timed_out else DojoCrashError)(step.reason)
        if step.status == "proved":
            self.is_successful = True
            return ProofFinished(len(self._states), message)
        if step.state and step.status == "open":
            return self._kept(step.state, message)
        return ProofGivenUp() if step.reply.status == "sorry" else LeanError(step.reason)
