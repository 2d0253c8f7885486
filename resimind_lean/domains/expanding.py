"""`expand`: the loop on an expansion, with the library's rules before it and learning after it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from resimind_lean.agent.audit import Cost
from resimind_lean.agent.budget import Budget
from resimind_lean.agent.loop import Agent
from resimind_lean.agent.models import Complete, ModelProposer
from resimind_lean.agent.protocols import Proposer, Task
from resimind_lean.chains.entries import claims_in
from resimind_lean.chains.results import Status
from resimind_lean.domains.expansion import INSTRUCTION, Expansion, up_to_order
from resimind_lean.domains.rewriting import by_one_law, by_rule, expanded
from resimind_lean.errors import InputError, NoAnswerError
from resimind_lean.lean.protocol import Record
from resimind_lean.memory.admission import storing
from resimind_lean.memory.lookup import conclusion_of, usefulness
from resimind_lean.memory.patterns import EQUALS
from resimind_lean.memory.records import Lemma
from resimind_lean.premises.generalising import is_expansion, is_flat
from resimind_lean.premises.rules import Learner, rules
from resimind_lean.search.clock import GaveUp
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, operands

Method = Literal["rules", "laws", "algebra"]
"""Where no rule fits: stop, take one law a step, or go to the end at once."""


class Expanded(Record):
    """The result of `expand`. It is true if the expression was multiplied out to the end."""

    status: Status
    expression: str
    steps: tuple[str, ...]
    """The kernel found each equal to the one before. If `proved`, the last is the answer."""
    reason: str | None = None
    proposals: int
    rules: tuple[str, ...] = ()
    """The learned rules that it applied."""
    learned: tuple[str, ...] = ()
    cost: Cost

    def __bool__(self) -> bool:
        return self.status == "proved"


@dataclass
class Rewriter:
    """Proposes the next line: by a learned rule, or if that fails, by the method `by`."""

    task: Expansion
    rules: Sequence[Lemma]
    by: Method
    used: list[Lemma] = field(default_factory=list)
    name: str = "rewriter"
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        if task.round > 1:
            return []
        term = self.task.term(task.state.facts)
        if not task.round and (found := by_rule(term, self.rules)):
            self.used.append(found[1])
            return [PLAIN.term(found[0])]
        if task.round and not self.used:
            return []
        if self.by != "laws":
            return [PLAIN.term(expanded(term))] if self.by == "algebra" or is_flat(term) else []
        # The loop would send back a line that only drops a `1*`.
        key, line = up_to_order(term), by_one_law(term)
        while up_to_order(line) == key and line != term:
            term, line = line, by_one_law(line)
        return [PLAIN.term(line)]


class Expander:
    """Runs expansions with the learner's rules. What it stores is marked with `run`."""

    def __init__(self, learner: Learner | None, run: str) -> None:
        self._learner, self._run = learner, run
        self._rules: tuple[object, list[Lemma]] = (None, [])

    def _usable(self) -> list[Lemma]:
        if not self._learner:
            return []
        view = self._learner.library.view()
        if (change := view.last_ranked_change()) != self._rules[0]:
            equations = (x for x in rules(view) if conclusion_of(x)[-1] == EQUALS and not x.hyps)
            found = [
                x for x in equations if is_expansion((Claim("=", *operands(conclusion_of(x))),))
            ]
            fared = usefulness(view, [rule.number for rule in found])
            self._rules = (change, sorted(found, key=lambda rule: -fared.get(rule.number, 0)))
        return self._rules[1]

    def expand(
        self, task: Expansion, budget: Budget, model: Complete | None, *, by: Method, learn: bool
    ) -> Expanded:
        """Multiplies the expression out, and with `learn` keeps a rule for others of its shape.

        Raises `InputError` if it is no polynomial or is too large, and `NoAnswerError` if Lean
        cannot confirm one that needs no step.
        """
        rewriter = Rewriter(task, self._usable(), by)
        proposers: list[Proposer] = [rewriter]
        if model:
            proposers.append(ModelProposer(model, INSTRUCTION))
        try:
            outcome = Agent(task, task, proposers, budget).run()
        except GaveUp as limit:
            raise InputError(str(limit)) from None
        except RecursionError:
            raise InputError(
                'it is nested too deeply for single steps; expand it by="algebra"'
            ) from None
        steps = tuple(fact.action for fact in outcome.state.facts)
        if outcome.solved and not steps:
            (same,) = task.check(task.expression, [task.expression])
            if not same:
                raise NoAnswerError(same.error or str(same.residual))
        learned: list[Lemma] = []
        if self._learner and not self._learner.library.frozen and outcome.solved:
            library, used = self._learner.library, [rule.id for rule in rewriter.used]
            if used:
                library.note_search("expansion", offered=used, used=used, strategies={})
            if learn and steps and (len(steps) > 1 or not used):
                whole = storing(
                    task.check(task.expression, steps[-1:]), library, task.pool, self._run
                )
                learned += self._learner.learn(
                    [library.get(i) for each in whole for i in claims_in(each)[0].records]
                )
        return Expanded(
            status="proved" if outcome.solved else "unknown",
            expression=PLAIN.term(task.term(())),
            steps=steps,
            reason=None if outcome.solved else outcome.reason,
            proposals=len(outcome.attempts),
            rules=tuple(dict.fromkeys(rule.name for rule in rewriter.used)),
            learned=tuple(rule.name for rule in learned),
            cost=outcome.cost,
        )
