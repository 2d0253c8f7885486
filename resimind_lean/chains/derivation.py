"""From a chain's steps to its links: what is assumed, and what has to follow from it."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from resimind_lean.kernel.verdicts import Kernel, Pending
from resimind_lean.reading.chain import Chain
from resimind_lean.reading.constants import comparisons
from resimind_lean.reading.statements import Assertion, Statement
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.meaning import is_beyond_polynomials
from resimind_lean.terms.term import Claim, bound_by, has_calls, is_name, sides, variables
from resimind_lean.terms.values import Probe

_MOST_TRACED = 8
"""How many gained values are traced back to their step. One is enough for the verdict."""
_MOST_SPLIT = 3
"""For how many sums the empty one is a case apart. Each doubles the cases."""
_HOLDS = ("proved", "conditional")


class Link(NamedTuple):
    """One claim of a chain, on its way to the kernel."""

    number: int
    pending: Pending
    fault: str | None = None
    """What to say if it is refuted, where the link is not one that the author wrote."""


class Derivation:
    """Submits each link of a chain to the kernel.

    In solving steps the first is `assumed`. After a wrong step the next is judged from that step,
    so that one slip is one error.
    """

    def __init__(self, chain: Chain, kernel: Kernel) -> None:
        self.chain, self.kernel = chain, kernel
        self._namings = chain.namings()
        first, *later = chain.steps
        # Lines that each hold by themselves are a list of claims, and the first gets no free pass.
        solving = chain.has_arrows or not all(map(self._stands_alone, later))
        # Solving an equation does not lead to an inequality, so what looks like a law is checked.
        laws = [each for each in first.assertions if solving and self._is_offered_as_law(each)]
        given = first._replace(assertions=[each for each in first.assertions if each not in laws])
        self.assumed = (*given.claims, *first.conditions) if solving else ()
        steps = [first._replace(assertions=laws), *later] if laws else later
        self.links = list(self._links(steps if solving else chain.steps))

    def decide(self, claim: Claim, hyps: Sequence[Claim], *, prove: bool = True) -> Pending:
        """Submits the claim, adding to the hypotheses what the notation implies of their names."""
        if implied := self.chain.implied:
            names = set(variables(sides([claim, *hyps])))
            implied = tuple(each for each in implied if names.issuperset(variables(each[1:])))
        pending = self.kernel.decide(claim, (*implied, *hyps), prove=prove)
        if implied and pending.likely == "vacuous":  # `x = 7.5` says more than `x mod 2` implies.
            return self.kernel.decide(claim, hyps, prove=prove)
        return pending

    def _in_cases(self, claim: Claim, hyps: Sequence[Claim]) -> list[Pending]:
        """Submits the claim. If a sum in it may be empty, that is a case apart, as induction needs a term."""
        choices = [each for each in self.chain.implied if each.relation == "or"]
        if not choices or not any(map(bound_by, claim.as_term())):
            return [self.decide(claim, hyps)]
        splits = product(*(each.parts("or") for each in choices[:_MOST_SPLIT]))
        cases = (self.decide(claim, (*hyps, *case)) for case in splits)
        possible = [each for each in cases if not _is(each, "vacuous")]
        return possible or [self.decide(claim, hyps)]

    def _is_offered_as_law(self, assertion: Assertion) -> bool:
        following = [claim.relation for claim in comparisons(self.chain.steps[1].claims)]
        if self.chain.has_arrows or "=" in following or "!=" in following:
            return False
        return all(map(is_balanced, assertion.cases))

    def _stands_alone(self, step: Statement) -> bool:
        hyps = (*self.chain.hyps, *step.conditions)
        return all(
            self._holds(claim, hyps)
            for assertion in step.assertions
            if assertion not in self._namings
            for claim in assertion.claims
        )

    def _holds(self, claim: Claim, hyps: Sequence[Claim]) -> bool:
        """A claim about numbers alone counts as holding: true or false, it follows from nothing."""
        tokens = set(claim.as_term())
        if not any(token[0] == "$" or is_opaque(token) for token in tokens) or _is_identity(claim):
            return True
        may_hold = claim.relation != "=" or bool(hyps) or is_beyond_polynomials([claim])
        return may_hold and self._holds_given(claim, hyps)

    def _holds_given(self, claim: Claim, hyps: Sequence[Claim]) -> bool:
        pending = self.decide(claim, hyps)
        return pending.likely in _HOLDS and pending.verdict().holds

    def _links(self, steps: Sequence[Statement]) -> Iterator[Link]:
        given, decide = self.chain.hyps, self.decide
        base = previous = self.assumed
        gained = self._gained_values(steps[-1]) if base else []
        number = 0
        for step in steps:
            context = tuple(dict.fromkeys((*given, *base, *previous))) if base else given
            context += tuple(step.conditions)
            links: list[Link] = []
            for assertion in step.assertions:
                number += 1
                for claim in assertion.claims:
                    hyps = (*context, claim) if assertion in self._namings else context
                    links += (Link(number, each) for each in self._in_cases(claim, hyps))
            yield from links
            stated = (*step.claims, *step.conditions)
            for claim in previous if step.joint == "<=>" else ():
                yield Link(number, decide(claim, (*given, *stated)))
            if base and any(_is_refuted(link.pending) for link in links):
                base, gained = stated, []
            elif gained and (gaining := self._gaining(step, gained)):
                fault = "this step gains a value that does not solve the opening equation"
                yield Link(number, gaining, fault)
                gained = []
            previous = stated

    def _gained_values(self, last: Statement) -> list[Sequence[Claim]]:
        """The values in a closing list that do not solve the polynomial opening equations.

        Each comes as the hypotheses that fix it. Clearing roots or divisors may rightly gain values.
        """
        listing = last.assertions[0]
        if (
            not listing.either
            or any(case.relation != "=" for case in listing.cases)
            or has_calls(sides(comparisons(self._equations)))
            or divisors(sides(self._equations))
        ):
            return []
        cases = [
            case if is_name(case.lhs) else Claim("=", case.rhs, case.lhs) for case in listing.cases
        ]
        unknown = cases[0].lhs
        if not is_name(unknown) or any(c.lhs != unknown or unknown[0] in c.rhs for c in cases):
            return []
        fixed = [hyp for hyp in self.chain.hyps if unknown[0] not in hyp.lhs + hyp.rhs]
        known = (*fixed, *self._equations)
        if set(variables(sides(self._equations))) <= set(variables(sides([*cases, *fixed]))):
            gained = (case for case in cases if self._refutation([*fixed, case]))
        else:  # With further unknowns, a value is gained only if none of theirs goes with it.
            gained = (case for case in cases if self._holds_given(case.negation(), known))
        return [[*fixed, case] for case in islice(gained, _MOST_TRACED)]

    @property
    def _equations(self) -> list[Claim]:
        return [
            claim for claim in self.assumed if all(c.relation == "=" for c in claim.parts("or"))
        ]

    def _gaining(self, step: Statement, values: Sequence[Sequence[Claim]]) -> Pending | None:
        """The refuted claim that the step, at one of these values, gives the opening equation."""
        if not any(
            claim.relation == "=" and not _is_identity(claim) for claim in comparisons(step.claims)
        ):
            return None
        return next(
            filter(None, (self._refutation([*step.claims, *hyps]) for hyps in values)), None
        )

    def _refutation(self, hyps: Sequence[Claim]) -> Pending | None:
        tries = (self.decide(claim, hyps, prove=False) for claim in self._equations)
        return next(filter(_is_refuted, tries), None)


def is_balanced(claim: Claim) -> bool:
    """Whether it is an equation with the same unknowns on both sides, as a law has."""
    left, right = (set(variables([side])) for side in claim[1:])
    return claim.relation == "=" and bool(left) and left == right


def _is_identity(claim: Claim) -> bool:
    return claim.relation == "=" and Probe().value(claim.difference()) == 0


def _is(pending: Pending, status: str) -> bool:
    return pending.likely == status and pending.verdict().status == status


def _is_refuted(pending: Pending) -> bool:
    return _is(pending, "refuted")
