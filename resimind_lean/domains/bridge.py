"""A continuous beam under patterned live load: each case, each span's envelope, and the limits."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, compress, pairwise, product
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from resimind_lean.domains.adapter import (
    Adapter,
    Answers,
    Context,
    Data,
    Missing,
    Must,
    Number,
    Positive,
    Question,
    Within,
)
from resimind_lean.domains.beam import Loaded, pier_moments
from resimind_lean.domains.envelope import draw
from resimind_lean.terms.building import exactly, total, unknown

_MOST_CASES = 4096  # Each has a question of its own, and three theorems for every span.


class Span(Data):
    """One span, with its length and its bending stiffness."""

    name: str
    length_m: Positive
    EI_Nm2: Positive | None = None


class Combination(Data):
    """The factors by which the dead and the live load are multiplied."""

    dead: Number
    live: Number


class Forces(Data):
    """The moments over the piers and the reactions at all supports, from left to right."""

    pier_moments: list[Number]
    reactions: list[Number]


class Extreme(Data):
    """A moment, with the load case and the place on the span at which it is reached."""

    value: Number
    case: str
    at_m: Number


class Envelope(Data):
    """The extremes of one span over all load cases."""

    largest: Extreme
    least: Extreme
    deflection_mm: Number
    """The largest in size at midspan."""
    deflection_case: str


class _Case(NamedTuple):
    factors: Combination
    loaded: tuple[str, ...]


class Bridge(Adapter):
    """A continuous beam on pinned supports, with its loads and optional limits."""

    caveat = (
        "This is a line-beam model, not a design-code check. It covers the listed load cases only."
    )

    spans: list[Span] = Field(min_length=1)
    dead_kN_m: Number | None = None  # noqa: N815
    live_kN_m: Number | None = None  # noqa: N815
    combinations: list[Combination] = Field(min_length=1)
    patterns: Literal["all", "critical"] | list[list[str]] = "all"
    """Which spans carry live load. `critical` is none, all, every other span, and each pier's two."""
    moment_limit_kNm: Positive | None = None  # noqa: N815
    deflection_limit_mm: Positive | None = None

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        names = {span.name for span in self.spans}
        # A case is known by its spans' names joined with "and".
        if len(names) < len(self.spans) or any(
            n in ("", "no span") or "and" in n.split() for n in names
        ):
            raise ValueError('spans: each needs a name of its own, without the word "and"')
        if self.patterns == "all" and 2 ** len(names) * len(self.combinations) > _MOST_CASES:
            raise ValueError(
                f'patterns: "all" would pass the limit of {_MOST_CASES:,} cases; choose "critical", or list them'
            )
        if isinstance(self.patterns, list) and not (
            self.patterns and all(map(names.issuperset, self.patterns))
        ):
            raise ValueError(
                f"patterns: give at least one, with names from {', '.join(sorted(names))}"
            )
        return self

    @cached_property
    def _cases(self) -> dict[str, _Case]:
        names, places = [span.name for span in self.spans], range(len(self.spans))
        masks: Any = product((0, 1), repeat=len(names))
        if self.patterns == "critical":
            masks = [[on] * len(names) for on in (0, 1)]
            masks += ([i % 2 == odd for i in places] for odd in (0, 1))
            for pier in places[:-1]:
                masks.append([(pier - i if i <= pier else i - pier - 1) % 2 == 0 for i in places])
        elif self.patterns != "all":
            masks = [[name in pattern for name in names] for pattern in self.patterns]
        patterns = [tuple(compress(names, mask)) for mask in masks]
        return {
            f"combination {number}, live on {' and '.join(loaded) or 'no span'}": _Case(
                factors, loaded
            )
            for number, factors in enumerate(self.combinations, 1)
            for loaded in patterns
        }

    def _loaded(
        self, name: str, index: int, piers: list[Fraction], number: Callable[[Any], Any]
    ) -> Loaded:
        """`number` is `Fraction` for searching, and `exactly` for stating."""
        case, span, ends = self._cases[name], self.spans[index], [0, *piers, 0]
        load = number(case.factors.dead) * self.dead_kN_m
        load += number(case.factors.live) * self.live_kN_m if span.name in case.loaded else 0
        left, right = map(number, ends[index : index + 2])
        return Loaded(number(span.length_m), number(span.EI_Nm2) / 1000, load, left, right)

    def _beam(self, name: str, piers: list[Fraction], number: Callable[[Any], Any]) -> list[Loaded]:
        return [self._loaded(name, index, piers, number) for index in range(len(self.spans))]

    def _span(
        self, index: int, answers: Answers, number: Callable[[Any], Any]
    ) -> dict[str, Loaded]:
        return {
            name: self._loaded(name, index, answers[name].pier_moments, number)
            for name in self._cases
        }

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Any] | Missing]:
        absent = [f"EI_Nm2 of span {span.name}" for span in self.spans if not span.EI_Nm2]
        absent += [name for name in ("dead_kN_m", "live_kN_m") if getattr(self, name) is None]
        if absent:
            yield from map(Missing, absent)
            return
        for name in self._cases:
            text = f"Give the moments over the piers (kN·m, sagging positive) and all reactions (kN) for {name}."
            yield Question(
                name, text, Forces, partial(self._balanced, name), partial(self._solved, name)
            )
        if not self._cases.keys() <= answers.keys():
            return
        for index, span in enumerate(self.spans):
            text = f"Give the extreme moments and the midspan deflection of span {span.name}, over all cases."
            musts = partial(self._bounded, index, answers)
            search = partial(self._extremes, index, answers)
            yield Question(f"span {span.name}", text, Envelope, musts, search)
        for name, limit, sizes in self._limits(answers):
            compared, within = partial(_compared, limit, sizes), partial(_within, limit, sizes)
            yield Question(name, f"Is it within the {name}?", Within, compared, within)

    def _balanced(self, name: str, forces: Forces) -> Iterator[Must]:
        if (len(forces.pier_moments) + 1, len(forces.reactions) - 1) != (len(self.spans),) * 2:
            raise ValueError(
                "the answer needs a moment for each pier, and a reaction for each support"
            )
        beam = self._beam(name, forces.pier_moments, exactly)
        load = total(span.load * span.length for span in beam)
        yield Must("the reactions carry the load", total(forces.reactions).equals(load))
        shear = exactly(0)
        for span, loaded, reaction in zip(self.spans, beam, forces.reactions, strict=False):
            shear += reaction
            arrived = loaded.left + shear * loaded.length - loaded.load * loaded.length**2 / 2
            yield Must(f"the moments on {span.name} balance", arrived.equals(loaded.right))
            shear -= loaded.load * loaded.length
        for span, (before, after) in zip(self.spans, pairwise(beam), strict=False):
            smooth = before.rotation(at_left=False).equals(after.rotation(at_left=True))
            yield Must(f"the rotations at the pier after {span.name} agree", smooth)

    def _solved(self, name: str) -> Iterator[Forces]:
        piers = pier_moments(self._beam(name, [Fraction(0)] * (len(self.spans) - 1), Fraction))
        beam = self._beam(name, piers, Fraction)
        starts, ends = ([span.reaction(at_left=side) for span in beam] for side in (True, False))
        shares = zip([*starts, Fraction(0)], [Fraction(0), *ends], strict=True)
        yield Forces(pier_moments=piers, reactions=[a + b for a, b in shares])

    def _bounded(self, index: int, answers: Answers, found: Envelope) -> Iterator[Must]:
        cases, length = self._span(index, answers, exactly), self.spans[index].length_m
        if stray := {found.largest.case, found.least.case, found.deflection_case} - cases.keys():
            raise ValueError(f"there is no case {min(stray)!r}")
        for extreme in (found.largest, found.least):
            at = exactly(extreme.at_m)
            yield Must("the place is on the span", at * (exactly(length) - at) >= 0)
            yield Must(
                "the extreme is reached", cases[extreme.case].moment(at).equals(extreme.value)
            )
        reached = cases[found.deflection_case].deflection().equals(found.deflection_mm)
        yield Must("the deflection is reached", reached)
        x, worst = unknown("x"), exactly(found.deflection_mm)
        for name, span in cases.items():
            moment, along = span.moment(x), [x >= 0, x <= length]
            yield Must(f"no moment is larger in {name}", moment <= found.largest.value, along)
            yield Must(f"no moment is less in {name}", moment >= found.least.value, along)
            yield Must(f"no deflection is larger in {name}", span.deflection() ** 2 <= worst**2)

    def _extremes(self, index: int, answers: Answers) -> Iterator[Envelope]:
        cases = self._span(index, answers, Fraction)
        turning = [
            (span.moment(x), name, x) for name, span in cases.items() for x in span.turning_points()
        ]
        largest, least = (
            Extreme(value=m, case=name, at_m=x) for m, name, x in (max(turning), min(turning))
        )
        worst = max(cases, key=lambda name: abs(cases[name].deflection()))
        yield Envelope(
            largest=largest,
            least=least,
            deflection_mm=cases[worst].deflection(),
            deflection_case=worst,
        )

    def _limits(self, answers: Answers) -> Iterator[tuple[str, Fraction, list[Fraction]]]:
        found = [answers[key] for span in self.spans if (key := f"span {span.name}") in answers]
        if len(found) < len(self.spans):
            return
        if limit := self.moment_limit_kNm:
            yield "moment limit", limit, [abs(x.value) for e in found for x in (e.largest, e.least)]
        if limit := self.deflection_limit_mm:
            yield "deflection limit", limit, [abs(e.deflection_mm) for e in found]

    def report(self, answers: Answers) -> dict[str, Any]:
        solved = self._cases.keys() & answers.keys()
        shown: dict[str, Any] = {"cases": f"{len(solved)} of {len(self._cases)}"}
        for name, each in answers.items():
            if isinstance(each, Envelope):
                shown[name] = each.model_dump()
            elif isinstance(each, Within):
                shown[name] = "met" if each.within else "exceeded"
        return shown

    def drawing(self, answers: Answers) -> str | None:
        if not all(f"span {span.name}" in answers for span in self.spans):
            return None
        starts = accumulate((span.length_m for span in self.spans), initial=Fraction(0))
        spans = [
            (span.name, start, [*self._span(i, answers, Fraction).values()])
            for i, (span, start) in enumerate(zip(self.spans, starts, strict=False))
        ]
        return draw(spans, self.caveat or "")


def _compared(limit: Fraction, sizes: list[Fraction], answer: Within) -> list[Must]:
    if answer.within:
        return [Must("it is within the limit", exactly(size) <= limit) for size in sizes]
    return [Must("it exceeds the limit", exactly(max(sizes)) > limit)]


def _within(limit: Fraction, sizes: list[Fraction]) -> list[Within]:
    return [Within(within=max(sizes) <= limit)]
