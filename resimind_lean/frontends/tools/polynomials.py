"""ResiMind's five tools, by its names and arguments. Here the kernel stands behind each."""

from pydantic import Field

from resimind_lean.domains.expanding import Expanded
from resimind_lean.frontends.tools.base import Reply, Tool, Workbench, fields_of
from resimind_lean.frontends.tools.library import briefly


class VerifyIdentity(Tool):
    """Check that two expressions are equal."""

    lhs: str
    rhs: str
    variables: list[str] = []

    def run(self, bench: Workbench) -> Reply:
        return fields_of(bench.session.check(self.model_dump(exclude={"full"})), "id", "links")


class _Polynomial(Tool):
    expression: str = Field(examples=["(2*x + 3)^2"])
    variables: list[str] = []


def _reply(result: Expanded) -> Reply:
    answer = {"result": (result.expression, *result.steps)[-1]} if result else {}
    return fields_of(result, "cost", "steps") | answer


class ExpandPolynomial(_Polynomial):
    """Multiply a polynomial out, and check the result."""

    def run(self, bench: Workbench) -> Reply:
        return _reply(bench.session.expand(self.expression, variables=self.variables, learn=False))


class LearnPolynomial(_Polynomial):
    """Multiply a polynomial out, and keep a general rule for all of its shape."""

    def run(self, bench: Workbench) -> Reply:
        result = bench.learner.expand(self.expression, variables=self.variables)
        lasting = bench.learner is bench.session and not bench.library.frozen
        return _reply(result) | {"lasting": lasting}


class RecallPolynomial(_Polynomial):
    """Multiply a polynomial out by learned rules alone. It is `unknown` if they do not suffice."""

    def run(self, bench: Workbench) -> Reply:
        return _reply(
            bench.learner.expand(self.expression, variables=self.variables, by="rules", learn=False)
        )


class ListRules(Tool):
    """The rules that have been learned."""

    def run(self, bench: Workbench) -> Reply:
        return {"rules": briefly(bench.learner.memory.rules())}
