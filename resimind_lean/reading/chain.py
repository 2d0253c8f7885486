"""A row as it was read: its steps, its hypotheses, and what was doubtful in reading them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from resimind_lean.reading.imaginary import is_unknown
from resimind_lean.reading.lines import ARROWS
from resimind_lean.reading.statements import Assertion, Statement, is_equation
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.terms.term import ZERO, Claim, is_name, sides, variables

_NUMBERED_ROOT = re.compile(r"(\$\w+?)_?(?:\d|\{1,2\})")


@dataclass(frozen=True)
class Chain:
    """The steps of a row in order, and the hypotheses for all of them."""

    steps: tuple[Statement, ...]
    hyps: tuple[Claim, ...]
    typed: bool = False
    """Whether it is one text, and so its lines were not declared to be steps."""
    doubts: frozenset[Doubt] = frozenset()
    declared: Collection[str] = ()
    labels: Sequence[str] = ()
    """Names that may be units or operators."""
    written: str = ""
    """The text of its last formula."""
    implied: tuple[Claim, ...] = ()
    """What its notation takes for granted, such as that the bound of a sum is an integer."""

    @property
    def claims(self) -> list[Claim]:
        """The claims of every step."""
        return [claim for step in self.steps for claim in step.claims]

    @property
    def has_arrows(self) -> bool:
        """Whether some step is written as following from the one before."""
        return any(step.joint in ARROWS for step in self.steps)

    def namings(self) -> set[Assertion]:
        """A lone name that opens a longer chain and appears nowhere else names its value."""
        assertions = [each for step in self.steps for each in step.assertions] if self.typed else []
        opening = [
            each
            for each in assertions
            if each.opens_chain and each.cases[0].relation == "=" and is_unknown(each.cases[0].lhs)
        ]
        if not opening:
            return set()
        conditions = (claim for step in self.steps for claim in step.conditions)
        claims = [*(each.cases[0] for each in assertions), *self.hyps, *conditions]
        uses = Counter(token for side in sides(claims) for token in side if token[0] == "$")
        return {each for each in opening if uses[each.cases[0].lhs[0]] == 1}


def with_values_listed(steps: Sequence[Statement], hyps: Sequence[Claim]) -> Iterator[Statement]:
    """Reads the conclusions `x = 2, x = 3` and `x_1 = 2, x_2 = 3` as `x = 2 or x = 3`."""
    known = {f"${name}" for name in variables(sides(hyps))}
    for step in steps:
        yield _listing(step, known) if known and step.assertions else step
        if len(steps) > 1:
            known.update(f"${name}" for name in variables(sides(step.claims)))


def _listing(step: Statement, known: Collection[str]) -> Statement:
    cases, others = list[Claim](), list[Assertion]()
    for assertion in step.assertions:
        is_case = is_equation(assertion.cases[0]) and variables(assertion.cases[0][1:])
        if is_case and (assertion.either or len(assertion.cases) == 1):
            cases += (_unnumbered(case, known) for case in assertion.cases)
        else:
            others.append(assertion)
    names = variables(sides(cases))
    if len(cases) < 2 or len(names) > 1 or f"${names[0]}" not in known:
        return step
    # The cases of one split share a side: `x - 1 = 2, x - 1 = -2`, or `x - 2 = 0, x - 3 = 0`.
    same_left = len({case.lhs for case in cases}) == 1
    if variables(case.rhs for case in cases) or not (
        same_left or {case.rhs for case in cases} == {ZERO}
    ):
        return step
    if step.has_and and not (same_left and is_name(cases[0].lhs)):
        return step
    return step._replace(assertions=[Assertion(tuple(cases), either=True), *others])


def _unnumbered(case: Claim, known: Collection[str]) -> Claim:
    numbered = _NUMBERED_ROOT.fullmatch(case.lhs[0]) if is_name(case.lhs) else None
    is_root = numbered and case.lhs[0] not in known and numbered[1] in known
    return case._replace(lhs=(numbered[1],)) if numbered and is_root else case
