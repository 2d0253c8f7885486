"""Tools that judge: chains, whole answers, and proofs of locked statements."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from pydantic import ConfigDict, Field

from resimind_lean.chains.entries import Checked, is_wrong, judged_from
from resimind_lean.chains.results import FAILURES
from resimind_lean.chains.solutions.results import FormulaResult, SolutionResult
from resimind_lean.frontends.tools.base import Reply, Tool, Workbench, fields_of
from resimind_lean.verify.court import VerifyResult

MOST_ROWS = 100_000
_WORST_FIRST = (*FAILURES, "rejected", "invalid", "unknown", "unrefuted", "conditional", "proved")


class Check(Tool):
    """Check a chain of algebra in the Lean kernel: equalities, inequalities or solving steps.

    Give one of `text`, `latex`, `steps`, or `lhs` with `rhs`. A wrong chain comes back with its
    first wrong link, a counterexample and a checked repair.
    """

    model_config = ConfigDict(extra="allow")

    text: str | None = Field(None, description="As typed.", examples=["(x + 1)^2 = x^2 + 2x + 1"])
    latex: str | None = None
    steps: list[str] | None = Field(None, description="Expressions, each equal to the next.")
    lhs: str | None = None
    rhs: str | None = None
    rel: str | None = Field(None, description="Between `lhs` and `rhs`; `=` by default.")
    hyps: list[str] = Field([], description="Hypotheses, such as `x > 0`.")
    variables: list[str] = Field([], description="Names of more than one letter.")

    def run(self, bench: Workbench) -> Reply:
        result = bench.session.check(self.model_dump(exclude={"full"}))
        if isinstance(result, SolutionResult):
            return _answer(result, everything=self.full)
        return fields_of(result)


class CheckSolution(Tool):
    """Check the formulas of a whole worked answer, each in the context of those before it.

    A wrong answer comes back with `first_error_step` and its wrong `formulas`, each with what it was
    judged from and a checked repair if there is one. `unrefuted` does not mean that the answer is right.
    """

    solution: str | list[str] = Field(
        description="Markdown with LaTeX, whose paragraphs are its steps; or a list of steps.",
        examples=[["We solve $6z - 4 = 20$.", "So $6z = 16$."]],
    )
    problem: str | None = Field(None, description="The question, which may supply givens.")

    def run(self, bench: Workbench) -> Reply:
        result = bench.session.check_solution(self.solution, self.problem)
        return _answer(result, everything=self.full)


class CheckMany(Tool):
    """Check many chains or answers at once.

    The reply counts the verdicts, and lists those that are not `proved` or `unrefuted`.
    """

    chains: list[str | dict[str, Any]] = Field(
        min_length=1,
        max_length=MOST_ROWS,
        description="Each is text, or has an `id` and the fields of `check` or of `check_solution`.",
    )

    def run(self, bench: Workbench) -> Reply:
        return _summary(bench.session.check_many(self.chains), everything=self.full)


class Verify(Tool):
    """Judge an untrusted Lean proof. `proved` means that it proves this very statement, with no extra axiom."""

    statement: str = Field(
        description="Lean source whose theorems end in `sorry`.",
        examples=["theorem t : 1 < 2 := sorry"],
    )
    proof: str = Field(description="The whole file, or just the tactics.", examples=["decide"])

    def run(self, bench: Workbench) -> Reply:
        return fields_of(bench.session.verify(self.statement, self.proof), "id")


class VerifyMany(Tool):
    """Judge many proofs at once. The reply counts the verdicts, and lists those that are not `proved`."""

    proofs: list[dict[str, Any]] = Field(
        min_length=1, max_length=MOST_ROWS, description="Each has `id`, `statement` and `proof`."
    )

    def run(self, bench: Workbench) -> Reply:
        return _summary(bench.session.verify_many(self.proofs), everything=self.full)


def _answer(answer: SolutionResult, *, everything: bool) -> Reply:
    if everything:
        return fields_of(answer)
    reply = fields_of(answer, "formulas")
    if wrong := [_error(formula, answer) for formula in filter(is_wrong, answer.formulas)]:
        reply["formulas"] = wrong
    return reply


def _error(formula: FormulaResult, answer: SolutionResult) -> Reply:
    """A wrong formula with its failing links alone, and the text of what it was judged from."""
    written = {"step", "line", "text"}
    reply = formula.model_dump(include={*written, "status", "note"}, exclude_none=True)
    if used := judged_from(formula, answer):
        reply["judged_from"] = [each.model_dump(include=written) for each in used]
    reply["links"] = [
        fields_of(link, "residual") | ({"reason": link.residual.reason} if link.residual else {})
        for link in formula.links
        if link.status in FAILURES
    ]
    return reply


def _summary(results: Iterable[Checked | VerifyResult], *, everything: bool) -> Reply:
    counts, listed = Counter[str](), []
    for result in results:
        counts[result.status] += 1
        if everything:
            listed.append(fields_of(result))
        elif isinstance(result, SolutionResult):
            if not result.passed:
                listed.append(_answer(result, everything=False))
        elif result.status != "proved":
            listed.append(fields_of(result, "links"))
    worst = min(counts, key=_WORST_FIRST.index)
    return {"status": worst, "counts": dict(counts), "results": listed}
