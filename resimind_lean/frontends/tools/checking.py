"""Tools that judge: chains, and proofs of locked statements."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from pydantic import ConfigDict, Field

from resimind_lean.chains.results import FAILURES, ChainResult
from resimind_lean.frontends.tools.base import Reply, Tool, Workbench, fields_of
from resimind_lean.verify.court import VerifyResult

MOST_ROWS = 100_000
_WORST_FIRST = (*FAILURES, "rejected", "invalid", "unknown", "conditional", "proved")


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
        return fields_of(bench.session.check(self.model_dump(exclude={"full"})))


class CheckMany(Tool):
    """Check many chains at once. The reply counts the verdicts, and lists those that are not `proved`."""

    chains: list[str | dict[str, Any]] = Field(
        min_length=1,
        max_length=MOST_ROWS,
        description="Each is text, or has an `id` and the fields of `check`.",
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


def _summary(results: Iterable[ChainResult | VerifyResult], *, everything: bool) -> Reply:
    counts, listed = Counter[str](), []
    for result in results:
        counts[result.status] += 1
        if everything:
            listed.append(fields_of(result))
        elif result.status != "proved":
            listed.append(fields_of(result, "links"))
    worst = min(counts, key=_WORST_FIRST.index)
    return {"status": worst, "counts": dict(counts), "results": listed}
