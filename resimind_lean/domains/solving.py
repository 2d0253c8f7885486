"""The agent loop on an adapter's questions, with the kernel as its verifier."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, Literal

from pydantic import Field, ValidationError

from resimind_lean.agent.audit import Attempt
from resimind_lean.agent.budget import Budget
from resimind_lean.agent.loop import Agent
from resimind_lean.agent.models import Complete, ModelProposer
from resimind_lean.agent.protocols import (
    Candidate,
    Decision,
    Fact,
    Obligation,
    Proposer,
    ProposerError,
    Remainder,
    Ruling,
    State,
    Task,
)
from resimind_lean.domains.adapter import Adapter, Context, Data, Missing, Must, Question
from resimind_lean.domains.settler import Settler
from resimind_lean.errors import InputError
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.protocol import Record
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.search.clock import GaveUp

_MOST_REASONS = 3  # A wrong answer can fail hundreds of claims for one cause.
Route = Mapping[str, Any]
"""Answers by the ids of their questions, as plain data."""


class Solution(Record):
    """The result of `solve`. It is true if every question has an accepted answer."""

    domain: str
    status: Literal["proved", "rejected", "unknown"]
    result: dict[str, Any]
    """The adapter's report, which is made from accepted answers alone."""
    open: dict[str, str]
    """Each question without an accepted answer, and why."""
    route: dict[str, Any]
    """The accepted answers. Offered again, they are checked again."""
    checked: int
    """Theorems that the kernel accepted in this run."""
    reused: int
    """Theorems that the earlier solution had, word for word."""
    records: tuple[str, ...] = ()
    caveat: str | None = None
    attempts: tuple[Attempt, ...] = Field(exclude=True, repr=False)
    theorems: dict[str, Any] = Field(exclude=True, repr=False)
    accepted: dict[Any, Any] = Field(exclude=True, repr=False)
    drawing: str | None = Field(exclude=True, repr=False)

    def __bool__(self) -> bool:
        return self.status == "proved"


@dataclass(frozen=True)
class _Asking:
    """One question, as a domain and its verifier."""

    question: Question[Any]
    settler: Settler

    def remainder(self, facts: Sequence[Fact]) -> Remainder:
        left = () if facts else (Obligation(self.question.id, self.question.text),)
        return Remainder(left, bool(facts), not facts)

    def verify(self, state: State, candidates: Sequence[Candidate], seconds: float) -> list[Ruling]:
        return [self._ruling(state, candidate, seconds) for candidate in candidates]

    def _ruling(self, state: State, candidate: Candidate, seconds: float) -> Ruling:
        def refusal(decision: Decision, reason: str) -> Ruling:
            return Ruling(state, candidate, decision, residual=Residual(goals=(), reason=reason))

        try:
            answer = self.question.form.model_validate(
                json.loads(candidate.action, parse_float=Decimal)
            )
            needs = list(self.question.musts(answer))
        except ValidationError as error:
            return refusal("reject", str(InputError.of(error, "the answer")))
        except (ValueError, RecursionError) as error:
            return refusal("reject", str(error))
        musts = [need for need in needs if isinstance(need, Must)]
        faults = [("defer", f"no evidence of {x.what}") for x in needs if isinstance(x, Missing)]
        theorems, outcomes = {}, self.settler.settle(musts, seconds)
        for number, (must, outcome) in enumerate(zip(musts, outcomes, strict=True), 1):
            if isinstance(outcome, Theorem):
                theorems[f"{self.question.id}, {number}: {must.name}"] = outcome
            else:
                faults.append(outcome)
        if rejections := [reason for decision, reason in faults if decision == "reject"]:
            return refusal("reject", "; ".join(rejections[:_MOST_REASONS]))
        if faults or not theorems:
            return refusal("defer", faults[0][1] if faults else "the answer claims nothing")
        return Ruling(state, candidate, "accept", (answer, theorems))


@dataclass
class _InTurn:
    """Gives one answer a round, and so waits for those before it to be judged."""

    name: str
    actions: Iterator[str]
    model: str | None = None

    def propose(self, task: Task) -> Sequence[str]:
        try:
            return [action] if (action := next(self.actions, None)) else []
        except GaveUp as limit:
            raise ProposerError(str(limit)) from None
        except ValidationError as error:
            raise ProposerError(str(InputError.of(error, "its answer"))) from None


def _searched(question: Question[Data]) -> Iterator[str]:
    yield from (answer.model_dump_json(exclude_defaults=True) for answer in question.search())


@dataclass(frozen=True)
class Solver:
    """Answers an adapter's questions: from the offers, then by the model, then by its search."""

    pool: Pool
    budget: Budget
    offers: Mapping[str, Route]
    """Answers to try first, under the name of whoever offers them."""
    model: Complete | None
    search: bool = True

    def judging(self, proposal: Route) -> "Solver":
        """Returns a solver that judges those answers, and looks for no others."""
        return replace(self, offers={"proposal": proposal}, model=None, search=False)

    def solve(self, problem: Adapter, context: Context, earlier: Solution | None) -> Solution:
        """Returns the solution, however many questions are left open.

        Theorems that `earlier` has word for word are not checked again.
        """
        settler = Settler(self.pool, {} if earlier is None else earlier.accepted)
        answers: dict[str, Data] = {}
        theorems, left = dict[str, Any](), dict[str, str]()
        attempts, rejected = list[Attempt](), False
        for question in problem.questions(answers, context):
            if isinstance(question, Missing):
                left[question.what] = f"no evidence of {question.what}"
                continue
            asking = _Asking(question, settler)
            for proposer in self._proposers(problem, question):
                outcome = Agent(asking, asking, [proposer], self.budget).run()
                attempts += outcome.attempts
                if outcome.solved:
                    answers[question.id], proved = outcome.state.facts[0].value
                    theorems |= proved
                    break
            else:
                tried = [each for each in attempts if each.proposal.obligation == question.id]
                reason = tried[-1].residual.reason if tried and tried[-1].residual else None
                left[question.id] = reason or (
                    "the search found no answer" if self.search else "no answer was proposed"
                )
                rejected |= not self.search and bool(tried) and tried[-1].verdict == "reject"
        reused = len(settler.accepted.keys() & settler.earlier.keys())
        return Solution(
            domain=type(problem).__name__.lower(),
            status="rejected" if rejected else "unknown" if left or not answers else "proved",
            result=problem.report(answers),
            open=left,
            route={
                name: answer.model_dump(mode="json", exclude_defaults=True)
                for name, answer in answers.items()
            },
            checked=len(settler.accepted) - reused,
            reused=reused,
            caveat=problem.caveat,
            attempts=tuple(attempts),
            theorems=theorems,
            accepted=settler.accepted,
            drawing=problem.drawing(answers),
        )

    def _proposers(self, problem: Adapter, question: Question[Any]) -> Iterator[Proposer]:
        for name, route in self.offers.items():
            if question.id in route:
                answer = json.dumps(route[question.id], default=str, ensure_ascii=False)
                yield _InTurn(name, iter([answer]))
        if self.model:
            schema = json.dumps(question.form.model_json_schema())
            instruction = f"Reply with one code block of JSON in this schema:\n{schema}"
            given = f"Problem:\n{problem.model_dump_json(exclude_none=True)}"
            yield ModelProposer(self.model, instruction, given, read=_json_in)
        if self.search:
            yield _InTurn("search", _searched(question))


def _json_in(reply: str) -> list[str]:
    block = next(reversed(re.findall(r"```\w*(.*?)```", reply, re.DOTALL)), reply)
    return re.findall(r"\{.*\}", block, re.DOTALL)
