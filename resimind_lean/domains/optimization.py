"""Convex quadratic and linear programmes with rational data."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import model_validator

from resimind_lean.domains.adapter import (
    Adapter,
    Answers,
    Context,
    Data,
    Must,
    Number,
    Question,
    exact,
    relations,
)
from resimind_lean.search.clock import GaveUp, Limit
from resimind_lean.search.complementarity import Vector
from resimind_lean.search.convex import Programme
from resimind_lean.terms.building import ABSURD, Expr, Operand, claim_at, exactly, total, unknown
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, sides, variables


class Optimum(Data):
    """The best point and its value, or the finding that there is none."""

    outcome: Literal["optimal", "infeasible", "unbounded"] = "optimal"
    point: dict[str, Number] = {}
    value: Number | None = None
    ray: dict[str, Number] = {}
    """If unbounded: each step from `point` along it improves the objective by one or more."""


class Optimization(Adapter):
    """The objective is text, or else `x·Qx/2 + c·x` in x1, x2, and so on. `A` and `b` say `Ax <= b`."""

    minimize: str | None = None
    maximize: str | None = None
    Q: list[list[Number]] | None = None
    c: list[Number] | None = None
    constraints: list[str] = []
    A: list[list[Number]] = []
    b: list[Number] = []

    @model_validator(mode="after")
    def _is_convex(self) -> Self:
        if [self.minimize, self.maximize, self.c].count(None) != 2 or (self.Q and not self.c):
            raise ValueError("give one of `minimize`, `maximize`, or `c` with or without `Q`")
        size = len(self.c or next(iter(self.A), ()))
        if self.Q is not None and {len(self.Q), *map(len, self.Q)} != {size}:
            raise ValueError(f"Q: it must be {size} by {size}, to go with `c`")
        if len(self.A) != len(self.b) or any(len(row) != size for row in self.A):
            raise ValueError(f"A: it needs a row of {size} numbers for each number in `b`")
        if self.c and (
            stray := set(variables(sides(self._constraints))) - {f"x{i + 1}" for i in range(size)}
        ):
            raise ValueError(f"constraints: {min(stray)} is none of x1 to x{size}")
        try:
            self._programme()
        except GaveUp as limit:
            raise ValueError(str(limit)) from None
        return self

    @cached_property
    def _objective(self) -> Expr:
        if text := self.minimize or self.maximize:
            claim, *others = relations(f"{text} = 0", "the objective, ")
            if others:
                raise ValueError("the objective must be one expression")
            return Expr(claim.lhs)
        linear = _form(self.c or [])
        if not self.Q:
            return linear
        return total(unknown(f"x{i + 1}") * _form(row) for i, row in enumerate(self.Q)) / 2 + linear

    @cached_property
    def _constraints(self) -> list[Claim]:
        typed: list[Claim] = []
        for i, text in enumerate(self.constraints):
            claims = [
                part
                for each in relations(text, f"constraints[{i}]: ")
                for part in each.parts("and")
            ]
            if any(claim.relation == "or" for claim in claims):
                raise ValueError(f"constraints[{i}]: a choice between cases is not convex")
            typed += claims
        return typed + [_form(row) <= bound for row, bound in zip(self.A, self.b, strict=True)]

    def _programme(self) -> Programme:
        objective = -self._objective if self.maximize else self._objective
        return Programme(objective.term, self._constraints)

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Optimum]]:
        text = (
            "Find the optimum, with its value, or say that the problem is infeasible or unbounded."
        )
        yield Question("optimum", text, Optimum, self._musts, lambda: self._search(context.seconds))

    def _musts(self, answer: Optimum) -> Iterator[Must]:
        if answer.outcome == "infeasible":
            yield Must("no point meets the constraints", ABSURD, self._constraints, "vacuous")
            return
        names = variables([self._objective.term, *sides(self._constraints)])
        unbounded = answer.outcome == "unbounded"
        if set(answer.point) != set(names) or (unbounded and set(answer.ray) != set(names)):
            raise ValueError(
                f"the answer needs a value for each of {', '.join(names)}, and no other"
            )
        point: dict[str, Operand] = dict(answer.point)
        reached, t = self._objective.at(point), unknown("t")
        if unbounded:
            point = {name: t * answer.ray[name] + point[name] for name in names}
        for claim in self._constraints:
            yield Must(PLAIN.claim(claim), claim_at(claim, point), [t >= 0] if unbounded else [])
        if answer.value is not None:
            yield Must("the value at the point", reached.equals(answer.value))
        if unbounded:
            moved = self._objective.at(point)
            better = moved >= reached + t if self.maximize else moved <= reached - t
            yield Must("it improves without end", better, [t >= 0])
        else:
            bound = reached if answer.value is None else exactly(answer.value)
            best = self._objective <= bound if self.maximize else self._objective >= bound
            yield Must("no feasible point is better", best, self._constraints)

    def _search(self, seconds: float) -> Iterator[Optimum]:
        with Limit(seconds):
            optimum = self._optimum()
        yield optimum

    def _optimum(self) -> Optimum:
        programme = self._programme()

        def named(values: Vector | None) -> dict[str, Fraction]:
            return dict(zip(programme.names, map(exact, values or ()), strict=False))

        if found := programme.least():
            least = exact(programme.value(found[0]))
            return Optimum(point=named(found[0]), value=-least if self.maximize else least)
        if (start := programme.feasible()) is None:
            return Optimum(outcome="infeasible")
        return Optimum(outcome="unbounded", point=named(start), ray=named(programme.ray()))

    def report(self, answers: Answers) -> dict[str, Any]:
        if not (found := answers.get("optimum")):
            return {}
        backed = {"optimal": {"point", "value"}, "unbounded": {"point", "ray"}}
        shown = found.model_dump(include=backed.get(found.outcome, set()), exclude_none=True)
        return {"outcome": found.outcome, **shown}


def _form(row: list[Fraction]) -> Expr:
    return total(exactly(v) * unknown(f"x{j + 1}") for j, v in enumerate(row))
