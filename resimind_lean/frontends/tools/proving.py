"""Tools that look for a proof: by search, or a tactic at a time."""

from pydantic import Field

from resimind_lean.agent.budget import Budget
from resimind_lean.frontends.tools.base import Reply, Tool, Workbench, fields_of
from resimind_lean.kernel.states import Step

_STATUSES = {"proved": "proved", "failed": "rejected"}


class Prove(Tool):
    """Search for a proof of a Lean statement or a chain. Gives Lean source, or the goals that are left."""

    statement: str = Field(examples=["theorem t (a b : Nat) (h : a < b) : a + 1 ≤ b"])
    hyps: list[str] = Field([], description="For a chain.")
    seconds: float = Field(20, gt=0, description="For each goal, up to the server's --timeout.")

    def run(self, bench: Workbench) -> Reply:
        budget = Budget(seconds=min(self.seconds, bench.session.pool.settings.timeout))
        result = bench.session.prove(self.statement, hyps=self.hyps, budget=budget, untrusted=True)
        reply = fields_of(result, "cost", "recalled")
        if result.recalled:
            reply["seen_before"] = [{"id": x.id, "status": x.status} for x in result.recalled]
        return reply


class OpenGoal(Tool):
    """Open a Lean statement for `try_tactics`. Gives a `state` and its goals."""

    statement: str = Field(
        description="A proposition, a theorem, or source with a `sorry`.",
        examples=["∀ n : Nat, n + 0 = n"],
    )

    def run(self, bench: Workbench) -> Reply:
        repl = bench.session.guarded(untrusted=True)
        state = repl.goal(self.statement)
        return {"status": "unknown", "state": bench.keep(state), "goals": state.texts}


class TryTactics(Tool):
    """Try each tactic on the same state. Each is `proved`, `rejected`, or `unknown` with a new state."""

    state: str
    tactics: list[str] = Field(min_length=1, max_length=256)

    def run(self, bench: Workbench) -> Reply:
        steps = bench.state(self.state).try_each(self.tactics)
        results = [_outcome(step, bench) for step in steps]
        best = min(
            (each["status"] for each in results), key=("proved", "unknown", "rejected").index
        )
        return {"status": best, "results": results}


def _outcome(step: Step, bench: Workbench) -> Reply:
    reply: Reply = {"tactic": step.tactic, "status": _STATUSES.get(step.status, "unknown")}
    if step.theorem:
        return reply | {"proof": "\n".join(step.theorem.request.tactics)}
    if step.state and step.status == "open":
        reply["state"] = bench.keep(step.state)
    omitted = ["messages"] if "state" in reply else ["messages", "goals"]
    return reply | fields_of(step.residual, *omitted) if step.residual else reply
