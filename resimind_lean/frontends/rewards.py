"""Rewards for training loops, called as TRL calls them: completions, and the data set's columns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, cast

from resimind_lean.chains.solutions.results import SolutionResult
from resimind_lean.errors import InputError
from resimind_lean.reading.answers.answer import steps_of
from resimind_lean.reading.scanning import ReadError
from resimind_lean.session import Session, shared_session
from resimind_lean.verify.batches import MAX_CHARACTERS

Completion = str | Sequence[Mapping[str, Any]] | None


def _text(completion: object) -> str:
    """What the last message says. It may be in parts, and a tool call says nothing."""
    if isinstance(completion, list | tuple):
        completion = completion[-1] if completion else None
    content = completion.get("content") if isinstance(completion, Mapping) else completion
    parts = content if isinstance(content, list | tuple) else [content]
    texts = (part.get("text") if isinstance(part, Mapping) else part for part in parts)
    return "".join(text for text in texts if isinstance(text, str))


def proof_reward(
    completions: Sequence[Completion],
    statement: Sequence[str],
    *,
    session: Session | None = None,
    **_: object,
) -> list[float]:
    """Returns 1.0 for each completion that proves its locked statement, and 0.0 for any other.

    Raises `InputError` if Lean cannot read a statement, and `SetupError` if Lean cannot start,
    since a silent zero would mislead the training.
    """
    session = session or shared_session()
    session.require_confinement()
    rows = (
        {"statement": s, "proof": _text(completion)[:MAX_CHARACTERS]}
        for s, completion in zip(statement, completions, strict=True)
    )
    results = list(session.verify_many(rows, first_error=True))
    if broken := [result.reason for result in results if result.status == "invalid"]:
        raise InputError(f"a statement is not usable: {broken[0]}")
    return [float(result.status == "proved") for result in results]


def step_reward(
    completions: Sequence[Completion | Sequence[str]],
    problem: Sequence[str | None] | None = None,
    *,
    session: Session | None = None,
    **_: object,
) -> list[list[float]]:
    """Returns for each completion a number for each step: 1.0 before the first refuted one, then 0.0.

    The steps of a text are its paragraphs; a list of strings is taken as the steps themselves. A
    completion that cannot be read or runs out of time gets 0.0 throughout.

    Unrefuted is not right: only formulas are judged, and an answer with no formula scores full
    marks. Use this beside a reward for the final answer. Raises `InputError` if a problem is not
    text, and `SetupError` if Lean cannot start.
    """
    rewards = []
    for solution, result in _checked(completions, problem, session):
        count = _steps_in(solution)
        good = count if result.passed else max((result.first_error_step or 0) - 1, 0)
        rewards.append([1.0] * good + [0.0] * (count - good))
    return rewards


def solution_reward(
    completions: Sequence[Completion | Sequence[str]],
    problem: Sequence[str | None] | None = None,
    *,
    session: Session | None = None,
    **_: object,
) -> list[float]:
    """Returns 1.0 for each unrefuted completion and 0.0 for any other, for trainers that take one number.

    It is no average over the steps, which padding would raise. Unrefuted is not right, and an
    answer with no formula scores full marks, unless it is blank. Takes and raises what
    `step_reward` does.
    """
    results = _checked(completions, problem, session)
    return [float(result.passed and any(map(str.strip, result.steps[1:]))) for _, result in results]


def _solution(completion: object) -> str | list[str]:
    if isinstance(completion, list | tuple) and all(isinstance(step, str) for step in completion):
        return list(completion)
    return _text(completion)


def _steps_in(solution: str | list[str]) -> int:
    """A result that ran out of time may not know its steps. Unreadable text is one step."""
    if isinstance(solution, list):
        return len(solution)
    try:
        return len(steps_of({"solution": solution})) - 1
    except ReadError:
        return 1


def _checked(
    completions: Sequence[object], problems: Sequence[str | None] | None, session: Session | None
) -> list[tuple[str | list[str], SolutionResult]]:
    problems = [None] * len(completions) if problems is None else problems
    if isinstance(problems, str) or not all(isinstance(each, str | None) for each in problems):
        raise InputError("`problem` must hold a text for each completion")
    session = session or shared_session()
    session.pool.launch()
    solutions = list(map(_solution, completions))
    rows = [{"solution": s, "problem": p} for s, p in zip(solutions, problems, strict=True)]
    results = cast(Iterator[SolutionResult], session.check_many(rows, repair=False))
    return list(zip(solutions, results, strict=True))
