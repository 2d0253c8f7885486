"""Proving by hand, one tactic at a time."""

import sys
from collections.abc import Iterator

from resimind_lean.agent.budget import Budget
from resimind_lean.errors import InputError, NoAnswerError
from resimind_lean.kernel.states import ProofState
from resimind_lean.lean.emitting import IMPORT
from resimind_lean.lean.toolchain import cache_folder
from resimind_lean.session import Session

HELP = """Type a statement, then tactics. End a line with \\ to go on with it.
:undo  take back the last tactic     :hint  search for a way on
:proof show the tactics so far       :new   start on another statement
:goals show the goals                :quit"""
_HINT_BUDGET = Budget(seconds=10)


class Shell:
    """The state of a proof by hand: the goals after each tactic so far."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._states: list[ProofState] = []

    @property
    def prompt(self) -> str:
        """The prompt, which says whether a statement or a tactic is expected."""
        return "tactic> " if self._states else "statement> "

    def lines(self) -> Iterator[str]:
        """Yields what the user types, with editing and history if the input is a terminal."""
        if not sys.stdin.isatty():
            yield from sys.stdin
            return
        from prompt_toolkit import PromptSession
        from prompt_toolkit.history import FileHistory

        print(HELP)
        terminal: PromptSession[str] = PromptSession(
            history=FileHistory(cache_folder() / "shell-history")
        )
        while True:
            try:
                line = terminal.prompt(self.prompt)
                while line.endswith("\\"):
                    line = f"{line[:-1]}\n{terminal.prompt('      | ')}"
                yield line
            except KeyboardInterrupt:
                continue
            except EOFError:
                return

    def answer(self, line: str) -> str:
        """Acts on a statement, a tactic or a command, and returns the text to show."""
        try:
            if line.startswith(":"):
                return self._command(line)
            return self._tactic(line) if self._states else self._open(line)
        except (InputError, NoAnswerError) as error:
            return str(error)

    def _open(self, statement: str) -> str:
        outline = self._session.repl.outline(statement)
        needs_tactic = outline.mentions("Rat") and not outline.header
        self._states = [
            (self._session.run(IMPORT) if needs_tactic else self._session).goal(statement)
        ]
        return str(self._states[0])

    def _tactic(self, tactic: str) -> str:
        step = self._states[-1].run(tactic)
        if step.state and step.status in ("open", "proved"):
            self._states.append(step.state)
        if step.theorem:
            proof, self._states = self._proof(), []
            return f"proved; the kernel accepted\n{proof}"
        return str(step.residual).removeprefix("goals remain\n")

    def _command(self, command: str) -> str:
        if command == ":new":
            self._states = []
        if not self._states or command not in (":undo", ":goals", ":proof", ":hint"):
            return HELP
        if command == ":undo" and len(self._states) > 1:
            self._states.pop()
        if command == ":hint":
            return self._hint()
        return self._proof() if command == ":proof" else str(self._states[-1])

    def _proof(self) -> str:
        return "\n".join(["by", *self._states[-1].script.tactics]).replace("\n", "\n  ")

    def _hint(self) -> str:
        here = self._states[-1]
        proof, outcome = self._session.prover(budget=_HINT_BUDGET).search(here)
        tactics = proof.at(outcome.state.facts).script.tactics[len(here.script.tactics) :]
        if not tactics:
            return f"no hint: {outcome.reason}"
        heading = "this finishes the proof:" if outcome.solved else "this gets closer:"
        return "\n  ".join([heading, *tactics])
