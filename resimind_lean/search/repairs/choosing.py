"""The repairs of a wrong link, with the one that a teacher would write first.

An identity is edited on its right side, and must hold at arbitrary points. A step from equations is
edited on either side, and must hold at their solutions. A step from an inequality must be tight
where that one is, so that its repair says all that was known and is not merely true.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import nsmallest
from itertools import islice, pairwise

from flint import fmpq, fmpz

from resimind_lean.search.reals.numeric import BITS, Number, precision, sign, value
from resimind_lean.search.reals.solving import solutions
from resimind_lean.search.repairs.edits import (
    MOST_PLACES,
    Cost,
    Repair,
    has_decimals,
    number,
    opposite,
)
from resimind_lean.search.repairs.places import Places
from resimind_lean.search.repairs.samples import (
    UNDEFINED,
    Point,
    Samples,
    is_equation,
    seem_to_hold,
)
from resimind_lean.search.repairs.termwise import Expansion
from resimind_lean.terms.building import Expr
from resimind_lean.terms.domain import requirements
from resimind_lean.terms.meaning import has_complex, is_beyond_polynomials
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, Term, is_name, joined, sides, variables

_LONGEST = 100_000  # Tokens. Screening is linear, and takes about a second here.
_LONGEST_FOR_PLACES = 400
"""Tokens. A longer sum is not searched place by place if comparing its terms has said all."""
_LONGEST_FOR_SEVERAL = 80  # Tokens. Each first edit needs a pass of its own over the claim.
_MOST_OPENINGS = 24  # Enough for any one of a line's signs, and most pairs in a factorisation.
_MOST_RANKED = 12  # Ranking an edit reads the whole line, and 200 like terms offer 200 edits.
_MOST_ROOTS = 8  # Or alternatives. Each makes the tree deeper, and so every edit dearer to try.
_UNEDITED = {"@2:error", "@3:congruence", "@2:divides", "@2:and", "@2:!="}
"""Complex numbers have no order to screen by, and the others are not a gap that must be zero."""
_PERIODIC = {"@1:sin", "@1:cos", "@1:tan", "@1:floor", "@1:ceil", "@2:mod", "@3:congruence"}
_OTHERS = {
    "<": ("<=", ">", ">="),
    ">": (">=", "<", "<="),
    "<=": (">", ">="),
    ">=": ("<", "<="),
}


def _exact_roots(claim: Claim) -> set[str]:
    """The squares that stand alone under a root. Nobody meant to write `sqrt(1)`."""
    under = (a for a, b in pairwise(claim.as_term()) if b == "@1:sqrt" and a.isdigit())
    return {number for number in under if fmpz(number).is_square()}


def repairs(claim: Claim, hyps: Sequence[Claim]) -> list[Repair]:
    """Returns claims near a wrong one that seem to follow from the hypotheses, the likeliest first.

    Raises `GaveUp` at a limit.
    """
    tokens = claim.as_term()
    is_long = len(tokens) > _LONGEST or tokens.count("@2:or") >= _MOST_ROOTS
    is_complex = any(has_complex(each.as_term()) for each in (claim, *hyps))
    if is_long or is_complex or not _UNEDITED.isdisjoint(tokens):
        return []
    with precision(BITS):
        return _Search(claim, [part for hyp in hyps for part in hyp.parts("and")]).ranked()


class _Search:
    def __init__(self, claim: Claim, hyps: Sequence[Claim]) -> None:
        self._claim, self._hyps = claim, hyps
        self._samples = Samples(claim, hyps)
        self._equations = [hyp for hyp in hyps if is_equation(hyp)]
        self._is_equation = is_equation(claim)
        names = set(variables(claim[1:]))
        bounds = [hyp for hyp in hyps if all(c.relation in _OTHERS for c in hyp.parts("or"))]
        earlier = self._equations if self._is_equation else bounds
        related = [hyp for hyp in earlier if names.intersection(variables(hyp[1:]))]
        self._before = related[-1] if related else None
        self._expansion: Expansion | None = None
        if "or" not in (claim.relation, (self._before or claim).relation) and (
            self._is_equation or self._before
        ):
            with suppress(ZeroDivisionError):
                expansion = Expansion(claim, self._before)
                self._expansion = expansion if expansion.is_related else None

    def ranked(self) -> list[Repair]:
        offered = self._of_equation() if self._is_equation else self._of_inequality()
        found: dict[Claim, Repair] = {}
        written = _exact_roots(self._claim)
        for each in sorted(offered, key=lambda repair: repair.cost):
            if not (self._is_trivial(each.claim) or _exact_roots(each.claim) - written):
                found.setdefault(each.claim, each)
        return sorted(found.values(), key=self._cost) if len(found) > 1 else [*found.values()]

    def _cost(self, repair: Repair) -> int:
        claim, cost = repair.claim, repair.cost
        if claim.relation != "or" and claim.lhs != self._claim.lhs:
            cost += Cost.TIE * 4 if self._expansion else Cost.UNUSUAL
        if claim in self._hyps:
            cost += Cost.UNUSUAL
        if self._expansion and claim.relation != "or":
            cost += self._expansion.cost(claim)
        return cost

    def _is_trivial(self, claim: Claim) -> bool:
        """Whether it says nothing, or no longer says what the unknown is."""
        cases = claim.parts("or")
        if len(set(cases)) < len(cases) or any(case.lhs == case.rhs for case in cases):
            return True
        if is_name(self._claim.lhs) and cases[0].lhs != self._claim.lhs:
            return True
        return self._before is not None and not variables(claim[1:])

    def _termwise(self) -> list[Repair]:
        with suppress(ZeroDivisionError):
            return list(self._expansion.repairs()) if self._expansion else []
        return []

    def _of_equation(self) -> Iterator[Repair]:
        yield from (termwise := self._termwise())
        is_explained = termwise or (self._expansion and self._expansion.is_flat)
        if is_explained and len(self._claim.as_term()) > _LONGEST_FOR_PLACES:
            return
        conditions = self._domain
        if self._before or is_beyond_polynomials([self._claim]):
            conditions = [*conditions, *self._hyps]
        points = self._samples.solving(self._equations if self._before else [], conditions)
        yield from (roots := list(self._roots(points)))
        yield from self._edited(points, several=not termwise and not roots)

    @cached_property
    def _domain(self) -> list[Claim]:
        needed = requirements(sides([self._claim, *self._hyps]))
        return [each.claim for each in needed if not each.ranges]

    def _edited(self, points: Sequence[Point], *, several: bool) -> list[Repair]:
        """The edits at the fewest places that close the gaps, found breadth first."""
        if not points:
            return []
        several &= len(self._claim.as_term()) <= _LONGEST_FOR_SEVERAL
        first = 0 if self._before or self._claim.relation == "or" else len(self._claim.lhs)
        waiting, seen = deque([Repair(self._claim)]), {self._claim}
        found: list[Repair] = []
        while waiting and not (found and len(waiting[0].edits) >= len(found[0].edits)):
            so_far = waiting.popleft()
            with suppress(*UNDEFINED):
                places = Places(so_far.claim, points, first)
                best = nsmallest(
                    _MOST_RANKED,
                    places.closing(after=len(so_far.edits)),
                    key=lambda edit: (edit.cost, -edit.term.start),
                )
                closed = (so_far.then(places.applied(edit)) for edit in best)
                found += (each for each in closed if not self._is_trivial(each.claim))
                if several and not found and len(so_far.edits) + 1 < MOST_PLACES:
                    for edit in islice(places.opening(), max(_MOST_OPENINGS - len(seen), 0)):
                        if (opened := so_far.then(places.applied(edit))).claim not in seen:
                            seen.add(opened.claim)
                            waiting.append(opened)
        return found

    def _roots(self, points: Sequence[Point]) -> Iterator[Repair]:
        """For a list of an unknown's values: the right ones among them, and those that were lost."""
        cases, before = self._claim.parts("or"), self._before
        name = cases[0].lhs
        if not before or not is_name(name) or not 1 < len(points) <= _MOST_ROOTS:
            return
        if any(case.lhs != name or variables([case.rhs]) for case in cases):
            return
        if len(variables(before[1:])) > 1 or not _PERIODIC.isdisjoint(before.as_term()):
            return
        kept = [case for case in cases if any(seem_to_hold([case], each) for each in points)]
        sizes = [p[name[0]] for p in points if not any(seem_to_hold([case], p) for case in kept)]
        with suppress(*UNDEFINED, StopIteration):
            lost = [Claim("=", name, self._root(size, before, kept)) for size in sizes]
            words = [f"{PLAIN.claim(case)} is not a solution" for case in cases if case not in kept]
            words += (f"the solution {PLAIN.claim(case)} is missing" for case in lost)
            yield Repair(joined("or", [*kept, *lost]), tuple(words), Cost.TERM * len(words))

    def _root(self, size: Number, equation: Claim, kept: Sequence[Claim]) -> Term:
        if isinstance(size, fmpq):
            term = number(abs(size), decimal=has_decimals(self._claim.as_term()))
            return opposite(term) if size < 0 else term
        for case in kept:
            if not sign(value(case.rhs) + size):
                return opposite(case.rhs)
        from resimind_lean.search.reals.deciding import with_square_roots
        from resimind_lean.search.reals.scope import Scope

        name = f"${variables(equation[1:])[0]}"
        roots = (r for c in equation.parts("or") for r in solutions(Expr(c.difference()), name))
        root = next(each for each in roots if not sign(value(each.term) - size))
        return with_square_roots(Scope().rewriter.tidy(root).claim.rhs)

    def _of_inequality(self) -> Iterator[Repair]:
        edges: list[Point] = []
        if self._before:
            tight = [case._replace(relation="=") for case in self._before.parts("or")]
            edges = self._samples.solving([*self._equations, joined("or", tight)], self._domain)
        points = self._samples.around(edges)
        if self._equations:
            points += self._samples.solving(self._equations, self._hyps)
        points = [point for point in points if seem_to_hold(self._domain, point)]
        inside = [point for point in points if seem_to_hold(self._hyps, point)]
        if not inside:
            return
        same = Repair(self._claim)
        with suppress(*UNDEFINED):
            # Turning it round is the last resort if the bound is wrong too.
            if not Places(self._claim, edges, 0).is_closed:
                same = same._replace(cost=2 * Cost.STRAY + Cost.TERM)
        edited = [*self._termwise(), *self._edited(edges, several=False)]
        if not edited and len(edges) > 1:  # `x < 2` is tight at one edge of `x^2 < 4`.
            edited = [each for edge in edges for each in self._edited([edge], several=False)]
        for repair in (same, *edited):
            options = (repair, *map(repair.then, _turned(repair.claim, is_tight=bool(edges))))
            for each in options:
                if each.edits and all(seem_to_hold([each.claim], point) for point in inside):
                    if not edges or not all(seem_to_hold([each.claim], p) for p in points):
                        yield each
                    break


def _turned(claim: Claim, *, is_tight: bool) -> Iterator[Repair]:
    """The claim with another relation in one place. Only an edge can show that it is strict."""
    cases = claim.parts("or")
    for place, case in enumerate(cases):
        old = case.relation
        for new in _OTHERS.get(old, ()):
            if "=" in old and "=" not in new and not is_tight:
                continue
            is_turned = new[0] != old[0] and new[1:] == old[1:] and len(cases) == 1
            words = (
                "the inequality should be turned round" if is_turned else f"{old} should be {new}"
            )
            changed = Claim.of((*case.lhs, *case.rhs, f"@2:{new}"))
            whole = joined("or", [*cases[:place], changed, *cases[place + 1 :]])
            yield Repair(whole, (words,), Cost.RELATION)
