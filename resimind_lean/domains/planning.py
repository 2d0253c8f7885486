"""A day out. Any itinerary that meets the hard constraints is accepted; none is called the best."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, partial
from itertools import product
from time import monotonic
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PlainSerializer,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from resimind_lean.domains.adapter import (
    Adapter,
    Answers,
    Context,
    Data,
    Missing,
    Must,
    Number,
    Question,
)
from resimind_lean.terms.building import exactly, total

Mode = Literal["foot", "transit"]
_MODES: tuple[Mode, ...] = ("foot", "transit")


def _minutes(value: object) -> int:
    parts = re.fullmatch(r"(\d?\d):([0-5]\d)(?::00)?", str(value).strip())
    if not parts or (minutes := 60 * int(parts[1]) + int(parts[2])) > 24 * 60:
        raise ValueError('it must be a time of day such as "09:30"')
    return minutes


def _clock(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


Time = Annotated[
    int,
    PlainValidator(_minutes),
    PlainSerializer(_clock),
    WithJsonSchema({"type": "string", "examples": ["09:30"]}),
]


class Venue(Data):
    """A place to visit, with its opening hours and the shortest stay that counts."""

    kinds: list[str]
    opens: Time
    closes: Time
    least_minutes: NonNegativeInt
    cost: Number = Field(ge=0)
    outdoors: bool = False


class Link(Data):
    """A way between two places, in both directions. A mode without its minutes has no data."""

    between: tuple[str, str]
    foot: NonNegativeInt | None = None
    transit: NonNegativeInt | None = None
    fare: Number | None = Field(None, ge=0)
    transit_on_foot: NonNegativeInt = 0


class Stop(Data):
    """A visit to a venue, and the way of getting there."""

    venue: str
    by: Mode
    start: Time
    end: Time


class Itinerary(Data):
    """The stops in order, and the way home from the last."""

    stops: list[Stop] = Field(min_length=1)
    back_by: Mode


class Planning(Adapter):
    """A day that starts and ends at `home`, within limits on time, money and walking."""

    home: str
    start: Time
    end: Time
    budget: Number
    most_on_foot: NonNegativeInt
    least_stops: NonNegativeInt = 1
    kinds: list[str] = []
    rain: bool = False
    venues: dict[str, Venue]
    links: list[Link]

    @model_validator(mode="after")
    def _links_known_places(self) -> Self:
        for number, link in enumerate(self.links):
            if stray := set(link.between) - {self.home, *self.venues}:
                raise ValueError(
                    f"links[{number}].between: {min(stray)!r} is neither `home` nor a venue"
                )
            if self._links[frozenset(link.between)] is not link:
                raise ValueError(f"links[{number}].between: these two are linked twice")
        return self

    @cached_property
    def _links(self) -> dict[frozenset[str], Link]:
        return {frozenset(link.between): link for link in self.links}

    def _leg(self, origin: str, goal: str, mode: Mode) -> tuple[int, int, Fraction] | None:
        """Minutes, minutes on foot, and the fare."""
        link = self._links.get(frozenset((origin, goal)))
        if link and mode == "foot" and link.foot is not None:
            return link.foot, link.foot, Fraction(0)
        if link and mode == "transit" and link.transit is not None and link.fare is not None:
            return link.transit, link.transit_on_foot, link.fare
        return None

    def _legs(self, plan: Itinerary) -> list[tuple[str, str, Mode]]:
        places = [self.home, *(stop.venue for stop in plan.stops), self.home]
        modes = [*(stop.by for stop in plan.stops), plan.back_by]
        return list(zip(places, places[1:], modes, strict=False))

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Itinerary]]:
        deadline = monotonic() + context.seconds
        text = "Plan a day that meets every constraint."
        search = partial(self._search, [], self.start, 0, Fraction(0), deadline)
        yield Question("itinerary", text, Itinerary, self._musts, search)

    def _musts(self, plan: Itinerary) -> Iterator[Must | Missing]:
        if stray := {stop.venue for stop in plan.stops} - self.venues.keys():
            raise ValueError(f"there is no venue {min(stray)!r}")
        walks, costs = list[int](), [self.venues[stop.venue].cost for stop in plan.stops]
        leaving = [self.start, *(stop.end for stop in plan.stops)]
        due = [*(stop.start for stop in plan.stops), self.end]
        for (origin, goal, mode), left, needed in zip(self._legs(plan), leaving, due, strict=True):
            if leg := self._leg(origin, goal, mode):
                arrival = exactly(left) + leg[0]
                yield Must(f"reaching {goal} in time, in minutes of the day", arrival <= needed)
                walks, costs = [*walks, leg[1]], [*costs, leg[2]]
            else:
                yield Missing(f"the way from {origin} to {goal} by {mode}")
        for stop in plan.stops:
            venue, start, end = self.venues[stop.venue], exactly(stop.start), exactly(stop.end)
            yield Must(f"{stop.venue} has opened, in minutes of the day", start >= venue.opens)
            yield Must(f"{stop.venue} has not closed, in minutes of the day", end <= venue.closes)
            yield Must(f"minutes at {stop.venue}", end - start >= venue.least_minutes)
        visited = [self.venues[name] for name in dict.fromkeys(stop.venue for stop in plan.stops)]
        yield Must("minutes on foot", total(walks) <= self.most_on_foot)
        yield Must("cost", total(costs) <= self.budget)
        yield Must("distinct stops", total(1 for _ in visited) >= self.least_stops)
        for kind in self.kinds:
            yield Must(f"stops for {kind}", total(kind in venue.kinds for venue in visited) >= 1)
        if self.rain:
            yield Must("outdoor stops in the rain", total(venue.outdoors for venue in visited) <= 0)

    def _search(
        self, stops: list[Stop], now: int, walked: int, spent: Fraction, deadline: float
    ) -> Iterator[Itinerary]:
        """Depth first, leaving each venue as early as it allows."""
        here, seen = stops[-1].venue if stops else self.home, {stop.venue for stop in stops}
        lacking = set(self.kinds).difference(*(self.venues[name].kinds for name in seen))
        others = sorted(
            self.venues.keys() - seen,
            key=lambda name: (lacking.isdisjoint(self.venues[name].kinds), name),
        )
        complete = stops and not lacking and len(stops) >= self.least_stops
        for goal, mode in product([self.home, *others] if complete else others, _MODES):
            leg = self._leg(here, goal, mode)
            if not leg or walked + leg[1] > self.most_on_foot or monotonic() > deadline:
                continue
            venue = self.venues.get(goal) if goal != self.home else None
            start = max(now + leg[0], venue.opens if venue else 0)
            end = start + (venue.least_minutes if venue else 0)
            cost = spent + leg[2] + (venue.cost if venue else 0)
            if end > self.end or cost > self.budget:
                continue
            if not venue:
                yield Itinerary(stops=stops, back_by=mode)
            elif end <= venue.closes and not (self.rain and venue.outdoors):
                stop = Stop.model_construct(venue=goal, by=mode, start=start, end=end)
                yield from self._search([*stops, stop], end, walked + leg[1], cost, deadline)

    def report(self, answers: Answers) -> dict[str, Any]:
        if not (plan := answers.get("itinerary")):
            return {}
        legs = [leg for each in self._legs(plan) if (leg := self._leg(*each))]
        return {
            "stops": [
                f"{_clock(s.start)}–{_clock(s.end)} {s.venue}, by {s.by}" for s in plan.stops
            ],
            "back": _clock(plan.stops[-1].end + legs[-1][0]),
            "back_by": plan.back_by,
            "cost": sum(leg[2] for leg in legs)
            + sum(self.venues[stop.venue].cost for stop in plan.stops),
            "minutes_on_foot": sum(leg[1] for leg in legs),
        }
