"""What a check reports."""

from collections.abc import Iterable
from typing import Any, Literal

from pydantic import Field

from resimind_lean.lean.protocol import Record
from resimind_lean.lean.residual import Residual

Status = Literal["proved", "conditional", "refuted", "undefined", "vacuous", "unknown", "invalid"]
FAILURES = ("refuted", "undefined", "vacuous")


class LinkResult(Record):
    """The verdict on one link, with its explanation."""

    number: int
    """Both directions of a `<=>` have the same."""
    statement: str
    status: Status
    counterexample: dict[str, str] | None = None
    values: tuple[str, str] | None = None
    """The two sides at the counterexample."""
    conditions: tuple[str, ...] = ()
    domain: tuple[str, ...] = ()
    repair: str | None = None
    """A right side for which the kernel accepted the link."""
    repaired: str | None = None
    """The whole link put right, which the kernel accepted. Either side or the relation may differ."""
    edit: str | None = None
    """What `repaired` changes, such as `- 12 should be + 12`. None if the right side is all new."""
    residual: Residual | None = None
    claims: Any = Field(default=None, exclude=True, repr=False)
    """The link itself, then its hypotheses and conditions, as `Claim`s."""
    exhausted: bool = Field(default=False, exclude=True, repr=False)
    """Whether it is unknown because the searches found nothing, and not because Lean failed."""


class ChainResult(Record):
    """The verdict on a row, which is that of its first failing link or else of its weakest."""

    id: str | int
    status: Status
    first_error: int | None = None
    counterexample: dict[str, str] | None = None
    conditions: tuple[str, ...] = ()
    """The divisors that must not be zero."""
    domain: tuple[str, ...] = ()
    """What must hold for the functions to have values, such as `x >= 0` for `sqrt(x)`."""
    repair: str | None = None
    repaired: str | None = None
    edit: str | None = None
    residual: Residual | None = None
    hyps: tuple[str, ...] = ()
    links: tuple[LinkResult, ...] = ()
    error: str | None = None
    skipped: str | None = Field(default=None, exclude=True)
    """Why a formula in a document is not taken as a claim. Such a result is not among the results."""
    given: tuple[Any, ...] = Field(default=(), exclude=True, repr=False)
    """`hyps`, as `Claim`s."""
    records: tuple[str, ...] = ()
    """The library's records for its links."""
    theorems: tuple[Any, ...] = Field(default=(), exclude=True, repr=False)
    """For each link, what the kernel accepted: `Theorem`s for its verdict and for its repairs."""

    @property
    def passed(self) -> bool:
        """Whether it is `proved` or `conditional`."""
        return self.status in ("proved", "conditional")

    @property
    def provisos(self) -> list[str]:
        """All that a conditional result rests on, each as a claim."""
        return [*(f"{divisor} != 0" for divisor in self.conditions), *self.domain]

    def __bool__(self) -> bool:
        """So that `if check(...)` cannot pass a wrong chain."""
        return self.passed


def exit_status(statuses: Iterable[str], *, strict: bool = False) -> int:
    """A command's exit status for these results. With `strict`, `conditional` fails too."""
    found = set(statuses)
    if found.intersection((*FAILURES, "rejected")) or (strict and "conditional" in found):
        return 1
    return 2 if "invalid" in found else 3 if "unknown" in found else 0
