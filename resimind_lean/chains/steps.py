"""From statements to links: what is assumed, and what has to follow from it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from resimind_lean.certify.finding import Finding, investigate
from resimind_lean.certify.identity import Probe
from resimind_lean.terms.lines import ARROWS
from resimind_lean.terms.statements import Statement
from resimind_lean.terms.term import Claim, sides
from resimind_lean.terms.vocabulary import Doubt


class Step(NamedTuple):
    claims: tuple[Claim, ...]
    reversible: bool = False


class Link(NamedTuple):
    number: int
    claim: Claim
    hyps: tuple[Claim, ...]
    finding: Finding


@dataclass(frozen=True)
class Chain:
    steps: tuple[Step, ...]
    hyps: tuple[Claim, ...]
    assumed: tuple[Claim, ...] = ()
    """The first of a run of solving steps."""
    namings: frozenset[Claim] = frozenset()
    doubts: frozenset[Doubt] = frozenset()

    @classmethod
    def of(
        cls,
        statements: Sequence[Statement],
        hyps: Sequence[Claim],
        doubts: set[Doubt],
        *,
        typed: bool,
    ) -> "Chain":
        steps = [
            Step(
                tuple(claim for formula in each.formulas for claim in formula.claims()),
                each.joint == "<=>",
            )
            for each in statements
        ]
        namings = frozenset(_namings(statements, hyps) if typed else ())
        later = (claim for step in steps[1:] for claim in step.claims if claim not in namings)
        # Lines that each hold by themselves are a list of claims, and the first gets no free pass.
        solving = any(each.joint in ARROWS for each in statements) or not all(
            map(_looks_true, later)
        )
        assumed = steps.pop(0).claims if solving else ()
        return cls(tuple(steps), tuple(hyps), assumed, namings, frozenset(doubts))

    @property
    def claims(self) -> list[Claim]:
        return [claim for step in self.steps for claim in step.claims]

    def links(self, seconds: float) -> Iterator[Link]:
        """After a wrong step, the next is judged from that step, so that one slip is one error."""
        base = previous = self.assumed
        number = 0
        for step in self.steps:
            context = tuple(dict.fromkeys((*self.hyps, *base, *previous))) if base else self.hyps
            wrong = False
            for claim in step.claims:
                number += 1
                hyps = (*context, claim) if claim in self.namings else context
                finding = investigate(claim, hyps, seconds=seconds)
                wrong |= finding.verdict == "refuted"
                yield Link(number, claim, hyps, finding)
            for claim in previous if step.reversible else ():
                hyps = (*self.hyps, *step.claims)
                yield Link(number, claim, hyps, investigate(claim, hyps, seconds=seconds))
            previous = step.claims
            base = previous if base and wrong else base


def _looks_true(claim: Claim) -> bool:
    closed = not any(token[0] in "$@" for token in claim.lhs + claim.rhs)
    return closed or (claim.relation == "=" and Probe().value(claim.difference()) == 0)


def _namings(statements: Sequence[Statement], hyps: Sequence[Claim]) -> Iterator[Claim]:
    """A lone name that opens a longer chain and appears nowhere else names its value."""
    formulas = [formula for each in statements for formula in each.formulas]
    opening = [
        f
        for f in formulas
        if len(f.members) > 2 and len(f.members[0]) == 1 and f.relations[0] == "="
    ]
    if opening:
        terms = [*(member for formula in formulas for member in formula.members), *sides(hyps)]
        uses = Counter(token for term in terms for token in term if token[0] == "$")
        yield from (formula.claims()[0] for formula in opening if uses[formula.members[0][0]] == 1)
