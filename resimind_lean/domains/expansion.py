"""Multiplying out an expression step by step. Each action is the next line of the working."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from resimind_lean.agent.protocols import (
    Candidate,
    Decision,
    Fact,
    Obligation,
    Remainder,
    Ruling,
    State,
)
from resimind_lean.chains.dispatch import check_rows
from resimind_lean.chains.entries import claims_in
from resimind_lean.chains.results import ChainResult
from resimind_lean.domains.rewriting import expanded
from resimind_lean.errors import InputError
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.premises.generalising import is_polynomial
from resimind_lean.reading.draft import read_claims
from resimind_lean.reading.rows import Row
from resimind_lean.terms.term import Term, operands, summands

INSTRUCTION = "Multiply the expression out and collect like terms. Reply with the next line only."
_LONGEST_COMPARED = 600  # tokens; it bounds the depth of the recursion
_DECISIONS: dict[str, Decision] = {"proved": "accept", "unknown": "defer"}


@dataclass(frozen=True)
class Expansion:
    """An expression to multiply out, as both the domain and the verifier of the loop."""

    pool: Pool
    expression: str
    variables: tuple[str, ...] = ()

    def _current(self, facts: Sequence[Fact]) -> str:
        return facts[-1].action if facts else self.expression

    def _row(self, line: str, following: str) -> Row:
        return Row({"steps": [line, following], "variables": self.variables})

    def term(self, facts: Sequence[Fact]) -> Term:
        """Returns the line that the working has reached after those facts."""
        return read_claims(self._row(self.expression, self._current(facts)).fields)[0][0].rhs

    def check(self, line: str, following: Sequence[str]) -> Iterator[ChainResult]:
        """Yields the kernel's result for `line` equal to each of the `following` lines."""
        results = check_rows(self.pool, (self._row(line, each) for each in following))
        return (chain for result in results for chain in claims_in(result))

    def remainder(self, facts: Sequence[Fact]) -> Remainder:
        term = self.term(facts)
        if not is_polynomial(term):
            raise InputError(
                "only a polynomial can be expanded: no functions, and only numbers as divisors"
            )
        parts = [part for _, part in summands(term)]
        brackets = sum("+" in part or "-" in part for part in parts)
        try:
            shortest = expanded(term)
        except ZeroDivisionError:
            raise InputError("it divides by zero") from None
        uncollected = len(parts) > len(summands(shortest)) or len(term) > len(shortest) + len(parts)
        goal = Obligation("expand", f"expand {self._current(facts)}")
        is_open = bool(brackets or uncollected)
        key = (up_to_order(term), is_open)
        return Remainder((goal,) if is_open else (), key, brackets + uncollected / 2)

    def verify(self, state: State, candidates: Sequence[Candidate], seconds: float) -> list[Ruling]:
        results = self.check(self._current(state.facts), [c.action for c in candidates])
        rulings = []
        for candidate, result in zip(candidates, results, strict=True):
            reason = result.error or "it holds only if its divisors are not zero"
            residual = result.residual or Residual(
                goals=(candidate.obligation.goal,), reason=reason
            )
            residual = residual.model_copy(update={"counterexample": result.counterexample})
            decision = _DECISIONS.get(result.status, "reject")
            if decision == "accept" and not is_polynomial(result.links[0].claims[0].rhs):
                decision, residual = "reject", Residual(goals=(), reason="it is not a polynomial")
            left = None if decision == "accept" else residual
            rulings.append(Ruling(state, candidate, decision, result, left))
        return rulings


def up_to_order(term: Term) -> Hashable:
    """Returns a key that ignores the order of summands and factors, `+ 0` and `* 1`."""
    if len(term) > _LONGEST_COMPARED:
        return term
    if term[-1] in ("+", "-"):
        parts = [(minus, up_to_order(part)) for minus, part in summands(term) if part != ("0",)]
        return (
            parts[0][1] if len(parts) == 1 and not parts[0][0] else ("+", *sorted(parts, key=repr))
        )
    if term[-1] == "*":
        factors, waiting = [], [term]
        while waiting:
            factor = waiting.pop()
            if factor[-1] == "*":
                waiting += operands(factor)
            elif factor != ("1",):
                factors.append(up_to_order(factor))
        return factors[0] if len(factors) == 1 else ("*", *sorted(factors, key=repr))
    return (term[-1], *map(up_to_order, operands(term)))
