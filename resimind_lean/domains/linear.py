"""A linear equation in one unknown. It has one solution, none, or every number."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from resimind_lean.domains.adapter import (
    Adapter,
    Answers,
    Context,
    Data,
    Missing,
    Must,
    Number,
    Question,
    exact,
    relations,
)
from resimind_lean.domains.units import Quantity, UnitName, unit
from resimind_lean.search.algebra import Ring
from resimind_lean.search.clock import GaveUp
from resimind_lean.terms.building import Operand, claim_at, unknown
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.term import ZERO, Claim, Leaves, evaluate, has_calls, variables


class Solutions(Data):
    """How many solutions there are, and the value if there is just one."""

    solutions: Literal["one", "none", "every number"] = "one"
    value: Number | None = None


class Linear(Adapter):
    """An equation that is linear in `unknown`. Its other names are `quantities`, with units."""

    equation: str
    unknown: str = "x"
    unit: UnitName = Field("", validate_default=True)
    """The unit in which the unknown is wanted."""
    quantities: dict[str, Quantity] = {}

    @cached_property
    def _typed(self) -> Claim:
        claim, *others = relations(self.equation, "equation: ")
        if others or claim.relation != "=" or has_calls(claim[1:]):
            raise ValueError("equation: it must be one equation, without functions")
        return claim

    @cached_property
    def _absent(self) -> list[str]:
        known = (self.unknown, *self.quantities)
        return [name for name in variables(self._typed[1:]) if name not in known]

    @cached_property
    def _in_si(self) -> Claim:
        values: dict[str, Operand] = {name: each.si for name, each in self.quantities.items()}
        values[self.unknown] = unknown(self.unknown) * self.unit.factor
        return claim_at(self._typed, values)

    @cached_property
    def _line(self) -> tuple[Fraction, Fraction]:
        """The slope and the offset of the difference of the sides."""
        difference = self._in_si.difference()
        try:
            polynomial = Ring([difference]).ratio(difference).above
        except (ZeroDivisionError, GaveUp):
            raise ValueError("equation: it divides by zero, or is too large") from None
        if polynomial.total_degree() > 1 or variables(divisors([difference])):
            raise ValueError(f"equation: it is not linear in {self.unknown}")
        return exact(polynomial[(1,)]), exact(polynomial[(0,)])

    @model_validator(mode="after")
    def _is_linear_with_right_units(self) -> Self:
        if self.unknown in self.quantities or self.unknown not in variables(self._typed[1:]):
            raise ValueError(
                f"unknown: {self.unknown} must be in the equation, and not among the quantities"
            )
        if not self._absent and self._line:
            units = {name: each.unit for name, each in self.quantities.items()}
            units[self.unknown] = self.unit
            leaves = Leaves(lambda _: _Dimension(unit("").one), lambda x: _Dimension(units[x].one))
            left, right = (evaluate(side, leaves) for side in self._typed[1:])
            if ZERO not in self._typed:  # A bare zero goes with any unit.
                _ = left + right  # Raises if the sides' dimensions differ.
        return self

    def questions(
        self, answers: Answers, context: Context
    ) -> Iterator[Question[Solutions] | Missing]:
        yield from map(Missing, self._absent)
        if not self._absent:
            yield Question(
                "solutions", f"Solve for {self.unknown}.", Solutions, self._musts, self._search
            )

    def _musts(self, answer: Solutions) -> Iterator[Must]:
        if (answer.solutions == "one") == (answer.value is None):
            raise ValueError("a `value` goes with one solution, and only with that")
        if answer.value is not None:
            yield Must("it is a solution", claim_at(self._in_si, {self.unknown: answer.value}))
            yield Must(
                "there is no other", unknown(self.unknown).equals(answer.value), [self._in_si]
            )
        elif answer.solutions == "none":
            yield Must("no number is a solution", self._in_si.negation())
        else:
            yield Must("every number is a solution", self._in_si)

    def _search(self) -> Iterator[Solutions]:
        slope, offset = self._line
        if slope:
            yield Solutions(value=-offset / slope)
        else:
            yield Solutions(solutions="none" if offset else "every number")

    def report(self, answers: Answers) -> dict[str, Any]:
        found = {
            name: value for each in answers.values() for name, value in each if value is not None
        }
        return found | ({"unit": self.unit.name} if self.unit.name else {})


class _Dimension:
    """A unit under arithmetic, with no number that could cancel."""

    def __init__(self, one: Any) -> None:
        self.one = one

    def __add__(self, other: "_Dimension") -> "_Dimension":
        if self.one.dimensionality != other.one.dimensionality:
            raise ValueError(
                f"equation: it adds or equates {self.one.dimensionality} and {other.one.dimensionality}"
            )
        return self

    __sub__ = __add__

    def __mul__(self, other: "_Dimension") -> "_Dimension":
        return _Dimension(self.one * other.one)

    def __truediv__(self, other: "_Dimension") -> "_Dimension":
        return _Dimension(self.one / other.one)

    def __pow__(self, exponent: int) -> "_Dimension":
        return _Dimension(self.one**exponent)

    def __neg__(self) -> "_Dimension":
        return self
