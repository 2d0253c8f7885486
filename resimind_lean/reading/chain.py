"""A row as it was read: its steps, its hypotheses, and what was doubtful in reading them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from resimind_lean.reading.lines import ARROWS
from resimind_lean.reading.statements import Assertion, Statement
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.terms.term import Claim, is_name, sides, variables

_NUMBERED_ROOT = re.compile(r"(\$\w+?)_?(?:\d|\{1,2\})")


@dataclass(frozen=True)
class Chain:
    steps: tuple[Statement, ...]
    hyps: tuple[Claim, ...]
    typed: bool = False
    """Whether it is one text, and so its lines were not declared to be steps."""
    doubts: frozenset[Doubt] = frozenset()
    declared: Collection[str] = ()
    labels: Sequence[str] = ()
    """Names that may be units or operators."""
    integers: Collection[str] = ()
    """Names that SymPy's assumptions make whole numbers."""

    @property
    def claims(self) -> list[Claim]:
        return [claim for step in self.steps for claim in step.claims]

    @property
    def has_arrows(self) -> bool:
        return any(step.joint in ARROWS for step in self.steps)

    def namings(self) -> set[Assertion]:
        """A lone name that opens a longer chain and appears nowhere else names its value."""
        assertions = [each for step in self.steps for each in step.assertions] if self.typed else []
        opening = [
            each
            for each in assertions
            if each.opens_chain and each.cases[0].relation == "=" and is_name(each.cases[0].lhs)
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
    values: dict[str, list[Claim]] = {}
    others = []
    for assertion in step.assertions:
        first = assertion.cases[0]
        name, numbered = first.lhs[0], _NUMBERED_ROOT.fullmatch(first.lhs[0])
        name = numbered[1] if numbered and name not in known and numbered[1] in known else name
        gives_value = is_name(first.lhs) and first.relation == "=" and not variables([first.rhs])
        if gives_value and name in known and all(c.lhs == first.lhs for c in assertion.cases):
            values.setdefault(name, []).extend(c._replace(lhs=(name,)) for c in assertion.cases)
        else:
            others.append(assertion)
    if len(values) != 1 or len(cases := values.popitem()[1]) < 2:
        return step
    return step._replace(assertions=[Assertion(tuple(cases), either=True), *others])
