"""Offline demonstrations. Every verdict is Lean's; proposals are scripted where it says so."""

import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from tempfile import TemporaryDirectory
from textwrap import indent

from resimind_lean.agent.budget import Budget
from resimind_lean.agent.loop import Agent, Outcome
from resimind_lean.agent.portfolio import Scripted
from resimind_lean.agent.protocols import Task
from resimind_lean.agent.tactics import TacticProof
from resimind_lean.domains.expanding import Expanded
from resimind_lean.domains.expansion import Expansion
from resimind_lean.errors import NoAnswerError
from resimind_lean.frontends.domain_demos import FLAWED, demonstrate
from resimind_lean.memory.library import Library
from resimind_lean.session import Session


def narrate(outcome: Outcome) -> Iterator[str]:
    """Yields a line for each proposal and verdict. Raises `NoAnswerError` if it is unsolved."""
    for attempt in outcome.attempts:
        yield f"{attempt.proposal.proposer} proposes: {attempt.proposal.action}"
        yield indent(f"{attempt.verdict}: {attempt.residual or 'checked by the kernel'}", "    ")
    if not outcome.solved:
        raise NoAnswerError(outcome.reason)
    yield f"solved in {len(outcome.attempts)} attempts and {outcome.cost.model_calls} model calls"


@dataclass
class _ReadsTheResidual:
    """Starts with `rfl`, and from then on chooses by what Lean sent back."""

    name: str = "scripted rule"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        residual = task.feedback[-1].residual if task.feedback else None
        if not residual:
            return ["rfl"]
        if "∀" in residual.goals[0]:
            return ["intro x y"]
        return ["grind"] if residual.difference == "0" and task.round == 1 else []


def feedback(session: Session) -> Iterator[str]:
    """`rfl` leaves a real goal, which decides the next tactic."""
    goal = session.goal("∀ x y : Rat, (x + y) * (x - y) = x ^ 2 - y ^ 2")
    yield str(goal)
    proof = TacticProof(goal)
    yield from narrate(Agent(proof, proof, [_ReadsTheResidual()], Budget()).run())


@dataclass
class _TakesTheRepair:
    name: str = "repairer"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        repairs = [verdict.value.repair for verdict in task.feedback if verdict.value.repair]
        return repairs if not task.round else []


def recovery(session: Session) -> Iterator[str]:
    """A wrong expansion is rejected, and the feedback repairs it."""
    task = Expansion(session.pool, "(x + 2y)^3")
    yield f"expand {task.expression}"
    slip = Scripted(["x^3 + 6x^2*y + 6x*y^2 + 8y^3"])
    yield from narrate(Agent(task, task, [slip, _TakesTheRepair()], Budget()).run())


def progress(session: Session) -> Iterator[str]:
    """A true but cosmetic rewrite is sent back as no progress."""
    task = Expansion(session.pool, "(x + 1)(x + 2)")
    yield f"expand {task.expression}"
    lines = Scripted(["(2 + x)(x + 1) + 0", "x^2 + 2x + x + 2", "x^2 + 3x + 2"])
    yield from narrate(Agent(task, task, [lines], Budget()).run())


def memory(session: Session) -> Iterator[str]:
    """Learn in one process, reuse in a second, revoke, and ask about the past."""
    with TemporaryDirectory() as folder:
        for arguments in (
            ["check", "-e", "(a + b)^2 = a^2 + 2ab + b^2"],
            ["prove", "theorem shifted (t : Rat) : (t + 3) ^ 2 = t ^ 2 + 2 * t * 3 + 3 ^ 2"],
            ["memory", "revoke", "lemma_1", "--reason", "to show what falls with it"],
            ["memory", "impact", "lemma_1"],
            ["memory", "list", "--as-of", "2"],
        ):
            yield f"$ resimind-lean {shlex.join(arguments)}"
            command = [sys.executable, "-m", "resimind_lean", *arguments, "--library", folder]
            done = subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8"
            )
            yield indent(done.stdout.rstrip(), "    ")
            if done.returncode:
                raise NoAnswerError(done.stderr or "that step did not succeed")


def lifelong(session: Session) -> Iterator[str]:
    """Learn a rule from two problems, freeze and reload the library, and need no model after that."""
    working = {
        "(2x + 3)^2": ["(2x + 3)(2x + 3)", "4x^2 + 6x + 6x + 9", "4x^2 + 12x + 9"],
        "(5y + 1)^2": ["25y^2 + 5y + 5y + 1", "25y^2 + 10y + 1"],
    }
    lines = [line for steps in working.values() for line in steps]
    with TemporaryDirectory() as folder:
        with Session(library=folder) as lean:
            for problem in working:
                solved = lean.expand(problem, model=lambda _: lines.pop(0), learn=False)
                yield _worked(solved, "a scripted model")
                checked = lean.check(problem, solved.steps[-1])
            for rule in lean.memory.learn(*checked.records):
                yield f"the kernel admits {rule.name}, from {rule.origin['learned_from']}:\n    {rule.statement}"
        with Session(library=Library(folder, frozen=True)) as lean:
            yield "the library is frozen and opened anew"
            solved = lean.expand("(7z + 11)^2", model=lambda _: lines.pop(0))
            yield _worked(solved, ", ".join(solved.rules))


def _worked(solved: Expanded, by: str) -> str:
    if not solved:
        raise NoAnswerError(solved.reason)
    return f"{' = '.join([solved.expression, *solved.steps])}\n    by {by}; {solved.cost.model_calls} model calls"


DEMOS: dict[str, tuple[str | None, Callable[[Session], Iterator[str]]]] = {
    demo.__name__: (demo.__doc__, demo) for demo in (feedback, recovery, progress, memory, lifelong)
}
DEMOS |= {domain: (about, partial(demonstrate, domain)) for domain, (about, _) in FLAWED.items()}
