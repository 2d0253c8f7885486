"""Rewards for training loops, called as TRL calls them: completions, and the data set's columns."""

from collections.abc import Mapping, Sequence
from typing import Any

from resimind_lean.errors import InputError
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
