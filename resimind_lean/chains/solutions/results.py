"""What the check of a whole answer reports."""

from typing import Any, Literal

from pydantic import Field

from resimind_lean.chains.results import ChainResult, Status
from resimind_lean.lean.protocol import Record

Role = Literal["claim", "given", "definition", "skipped"]


class FormulaResult(ChainResult):
    """The result for one formula of an answer.

    A claim has a verdict. A given or a definition is `assumed`, and anything else is `skipped`.
    """

    status: Status | Literal["assumed", "skipped"]  # type: ignore[assignment]
    number: int
    """Its place among the answer's formulas, from 1. Those of the problem come first."""
    step: int
    """The step, or the paragraph of a text, from 1. The problem is step 0."""
    line: int
    """Counted from 1 within its step if the answer is a list, and otherwise within the text."""
    column: int
    text: str
    """The formula as it was written."""
    role: Role
    uses: tuple[int, ...] = ()
    """The numbers of the earlier formulas that it was judged from."""
    note: str | None = None
    """Why it was skipped, or why it is taken for an error."""
    span: tuple[int, int] = Field(default=(0, 0), exclude=True, repr=False)
    """Where `text` starts and ends in its step."""


class SolutionResult(Record):
    """The verdict on a whole answer. `unrefuted` does not claim that the answer is right."""

    id: str | int
    status: Literal["refuted", "unrefuted", "invalid", "unknown"]
    """`unknown` means that Lean could not run, or that the time ran out before the end."""
    first_error_step: int | None = None
    counts: dict[str, int] = {}
    formulas: tuple[FormulaResult, ...] = ()
    error: str | None = None
    steps: tuple[str, ...] = Field(default=(), exclude=True, repr=False)
    """The problem, which may be empty, and then the text of each step."""
    is_document: bool = Field(default=False, exclude=True, repr=False)
    """Whether it is a file or typed working, and not a row. Those report formula by formula."""
    markup: Any = Field(default=(), exclude=True, repr=False)
    """For each of `steps`, its `reading.answers.markup.Span`s: where it has LaTeX or code."""

    @property
    def passed(self) -> bool:
        """Whether no formula was refuted."""
        return self.status == "unrefuted"

    def __bool__(self) -> bool:
        """So that `if check(...)` cannot pass a wrong answer."""
        return self.passed
