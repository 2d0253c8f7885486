"""From a statement to the request that would settle it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from resimind_lean.certify.algebra import GaveUp
from resimind_lean.certify.certificate import Absurd, Proof, encode, fact
from resimind_lean.certify.congruence import congruences
from resimind_lean.certify.counterexample import Point, find_point
from resimind_lean.certify.fraction import Divisors, settle
from resimind_lean.certify.search import Search
from resimind_lean.lean.messages import Certify
from resimind_lean.terms.term import Claim, Term, has_calls, rational, sides

Verdict = Literal["proved", "conditional", "refuted", "undefined", "vacuous", "unknown"]


@dataclass(frozen=True)
class Finding:
    """The verdict that is due if the kernel accepts `request`."""

    verdict: Verdict
    request: Certify | None = None
    conditions: tuple[Term, ...] = ()
    point: Point | None = None
    reason: str = ""


def investigate(
    goal: Claim, hyps: Sequence[Claim], *, seconds: float = 10, prove: bool = True
) -> Finding:
    """Without `prove`, only a counterexample is looked for."""
    try:
        return _Investigation(goal, hyps, seconds).run(prove)
    except GaveUp as limit:
        return Finding("unknown", reason=str(limit))


class _Investigation:
    def __init__(self, goal: Claim, hyps: Sequence[Claim], seconds: float) -> None:
        self.goal, self.hyps = goal, hyps
        self.claims = [goal, *hyps]
        self.search = Search(self.claims, seconds)
        self.opaque = has_calls(sides(self.claims))
        self.congruences = congruences(self.search, self.claims) if self.opaque else {}
        self.divisors = Divisors()

    def run(self, prove: bool) -> Finding:
        given = [*self.congruences, *self.hyps]
        self.divisors = settle(self.search, sides([*self.hyps, self.goal]), given)
        if self.divisors.zero:
            return self.proved("undefined", *self.divisors.zero)
        known = [*given, *self.divisors.claims]
        success: Verdict = "conditional" if self.divisors.conditions else "proved"
        if self.search.is_identity(self.goal, known):
            if not prove:
                return Finding("unknown")
            return self.proved(success, self.goal, Absurd(fact(self.goal.negation())))
        if refuted := self.refuted():
            return refuted
        if prove and (proof := self.search.prove(self.goal, known)):
            return self.proved(success, self.goal, proof)
        reason = "neither a proof nor a counterexample was found"
        conditions = tuple(claim.lhs for claim in self.divisors.conditions)
        return Finding(
            "unknown", None, conditions, reason=reason + "; functions are opaque" * self.opaque
        )

    def proved(self, verdict: Verdict, goal: Claim, proof: Proof) -> Finding:
        hyps = (*self.hyps, *self.divisors.conditions)
        conditions = tuple(claim.lhs for claim in self.divisors.conditions)
        proof = self.divisors.before(proof)
        if proof == Absurd(fact(goal.negation())) and not self.congruences:
            return Finding(verdict, Certify(goal=goal, hyps=hyps), conditions)
        if verdict == "undefined":
            # The statement keeps every name, since the congruences may mention any of them.
            hyps += tuple(Claim("=", *[claim.lhs] * 2) for claim in self.congruences)
            hyps += tuple(Claim("=", *[claim.rhs] * 2) for claim in self.congruences)
        request = Certify(
            goal=goal,
            hyps=hyps,
            proof=encode(proof, [*self.congruences, *hyps, goal.negation()]),
            congruences=[{"claim": c, "arguments": a} for c, a in self.congruences.items()] or None,
        )
        return Finding(verdict, request, conditions)

    def refuted(self) -> Finding | None:
        hyps = (*self.hyps, *self.divisors.claims)
        point = None if self.opaque else find_point([*hyps, self.goal.negation()])
        if point is None:
            return None
        values = {name: rational(value) for name, value in point.items()}
        return Finding("refuted", Certify(goal=self.goal, hyps=hyps, point=values), point=point)
