"""An axial bar: stress is force over area, and is compared with a limit."""

from collections.abc import Iterator
from typing import Any, Self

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
    Within,
)
from resimind_lean.domains.units import Quantity, UnitName, require
from resimind_lean.terms.building import exactly


class Stress(Data):
    """The axial stress, in the unit that the problem asks for."""

    stress: Number


class Bar(Adapter):
    """A bar under an axial force, with a limit on its stress."""

    caveat = "This compares the size of the axial stress with a limit. It does not check buckling."

    force: Quantity | None = None
    area: Quantity | None = None
    limit: Quantity | None = None
    unit: UnitName = Field("MPa", validate_default=True)

    @model_validator(mode="after")
    def _has_right_units(self) -> Self:
        require("unit", self.unit, "Pa")
        for name, like in (("force", "N"), ("area", "m^2"), ("limit", "Pa")):
            if given := getattr(self, name):
                require(name, given.unit, like)
                if name != "force" and given.number <= 0:
                    raise ValueError(f"{name}: it must be above zero")
        return self

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Any] | Missing]:
        force, area, limit, factor = self.force, self.area, self.limit, self.unit.factor
        yield from (Missing(name) for name in ("force", "area", "limit") if not getattr(self, name))
        if force and area:
            pascals = force.number * force.unit.factor / (area.number * area.unit.factor)

            def musts(answer: Stress) -> Iterator[Must]:
                given = exactly(answer.stress) * factor
                yield Must("stress is force over area, in Pa", given.equals(force.si / area.si))

            text = f"Give the stress in {self.unit.name}."
            yield Question("stress", text, Stress, musts, lambda: [Stress(stress=pascals / factor)])
        if limit and "stress" in answers:
            within = exactly(abs(answers["stress"].stress)) * factor <= limit.si
            yield Question(
                "limit",
                "Is the stress within the limit?",
                Within,
                lambda a: [
                    Must("the comparison, in Pa", within if a.within else within.negation())
                ],
                lambda: [Within(within=True), Within(within=False)],
            )

    def report(self, answers: Answers) -> dict[str, Any]:
        found = {name: value for each in answers.values() for name, value in each}
        return found | {"unit": self.unit.name}
