"""What the searches beyond polynomials hand to `kernel/`."""

from typing import Any, NamedTuple

from resimind_lean.terms.term import Claim, Term


class Derived(NamedTuple):
    """Steps that prove `terms.meaning.statement` for what it `shows`, under the `conditions`.

    That is the goal, `FALSE`, or the `Requirement.failure` at the `indices`. With a `point`, it is
    the goal's failure there.
    """

    steps: list[list[Any]]
    shows: Claim
    conditions: tuple[Claim, ...] = ()
    point: dict[str, Term] | None = None
    indices: dict[str, Term] | None = None
    without: tuple[Claim, ...] = ()
    """The hypotheses that a failure is shown without, because they have no value themselves."""
