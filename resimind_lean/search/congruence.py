"""Calls that are equal because their arguments are, such as `sin(x + y)` and `sin(y + x)`."""

from collections.abc import Sequence
from typing import Any

from resimind_lean.search.certificate import Proof, encode
from resimind_lean.search.clock import check_time
from resimind_lean.search.fraction import settle
from resimind_lean.search.methods import Search
from resimind_lean.terms.term import Claim, Term, calls, operands, sides


class Congruences:
    """The equalities between the calls in some claims, each with a proof for every argument."""

    def __init__(self, search: Search, goal: Claim, hyps: Sequence[Claim]) -> None:
        self._search, self._hyps = search, hyps
        self.found: dict[Claim, list[tuple[Claim, Proof]]] = {}
        self.conditions: list[Claim] = []
        """The divisors in the arguments that the proofs assume not to be zero."""
        first_with_value: dict[int | None, Term] = {}
        for later in calls(sides([goal, *hyps])):
            check_time()
            earlier = first_with_value.setdefault(search.probe.value(later), later)
            if earlier != later and earlier[-1] == later[-1]:
                search.has_equal_calls = True
                self._equate(earlier, later)

    def _equate(self, earlier: Term, later: Term) -> None:
        proofs, conditions = [], list[Claim]()
        for pair in zip(operands(earlier), operands(later), strict=True):
            goal = Claim("=", *pair)
            known = [*self.found, *self._hyps, *self.conditions, *conditions]
            divisors = settle(self._search, pair, known)
            proof = None if divisors.zero else self._search.prove(goal, [*known, *divisors.claims])
            if not proof:
                return
            proofs.append((goal, divisors.before(proof)))
            conditions += divisors.conditions
        self.found[Claim("=", earlier, later)] = proofs
        self.conditions += conditions

    def encoded(self, hyps: Sequence[Claim]) -> list[dict[str, Any]]:
        """Returns the equalities as the worker reads them, in a statement with these hypotheses."""
        equalities = list(self.found)
        return [
            {
                "claim": claim,
                "arguments": [
                    encode(proof, [*equalities[:number], *hyps, goal.negation()])
                    for goal, proof in proofs
                ],
                "under_hyps": True,
            }
            for number, (claim, proofs) in enumerate(self.found.items())
        ]
