"""A small point at which the hypotheses hold and the goal does not."""

import operator
import random
from collections.abc import Iterator, Sequence
from itertools import islice, product

from flint import fmpq

from resimind_lean.terms.parsing import exact
from resimind_lean.terms.term import Claim, Leaves, Term, evaluate, sides, variables

Point = dict[str, fmpq]
_COMPARE = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_SMALL = [fmpq(n) for n in (1, 2, 0, -1, 3, -2)]
_TRIES = 400


def value_at(term: Term, point: Point) -> fmpq:
    return evaluate(term, Leaves(exact, point.__getitem__))


def holds_at(claim: Claim, point: Point) -> bool:
    return bool(_COMPARE[claim.relation](value_at(claim.lhs, point), value_at(claim.rhs, point)))


def find_point(claims: Sequence[Claim]) -> Point | None:
    """A point at which every claim holds and no divisor is zero."""
    names = variables(sides(claims))
    for values in islice(_candidates(len(names)), _TRIES if names else 1):
        point = dict(zip(names, values, strict=True))
        try:
            if all(holds_at(claim, point) for claim in claims):
                return point
        except ZeroDivisionError:
            continue
    return None


def _candidates(count: int) -> Iterator[Sequence[fmpq]]:
    """The simplest first, then ever wider, so that no polynomial vanishes on them all."""
    yield [_SMALL[0]] * count
    if count <= 2:
        for newest in range(1, len(_SMALL)):
            choices = product(_SMALL[: newest + 1], repeat=count)
            yield from (values for values in choices if _SMALL[newest] in values)
    chance = random.Random(0)
    for attempt in range(_TRIES):
        reach = 3 + attempt**2 // 20
        yield [fmpq(chance.randint(-reach * (attempt > 2), reach)) for _ in range(count)]
