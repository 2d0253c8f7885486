"""From a statement to the request that would settle it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from resimind_lean.certify.algebra import GaveUp
from resimind_lean.certify.certificate import Absurd, Proof, cited_facts, encode, fact
from resimind_lean.certify.congruence import congruences
from resimind_lean.certify.counterexample import Point
from resimind_lean.certify.fraction import Divisors, settle
from resimind_lean.certify.search import Search
from resimind_lean.lean.messages import Certify
from resimind_lean.terms.term import ONE, ZERO, Claim, Term, has_calls, rational, sides

Verdict = Literal["proved", "conditional", "refuted", "undefined", "vacuous", "unknown"]
_FALSE = Claim("=", ZERO, ONE)
_FEW, _MANY = 20, 300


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
    except (OverflowError, RecursionError):
        return Finding("unknown", reason="it is too large for the search for a certificate")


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
        self.divisors = settle(self.search, sides(self.hyps), given)
        if prove and self.hyps and not self.divisors.zero and (absurd := self.contradiction(given)):
            return self.proved("vacuous", _FALSE, absurd)
        if not self.divisors.zero:
            self.divisors += settle(self.search, self.goal[1:], [*given, *self.divisors.claims])
        if self.divisors.zero:
            return self.proved("undefined", *self.divisors.zero)
        known = [*given, *self.divisors.claims]
        identity = self.search.is_identity(self.goal, known)
        if not identity and (refuted := self.refuted(thorough=False)):
            return refuted
        conditions = tuple(claim.lhs for claim in self.divisors.conditions)
        reason = (
            "neither a proof nor a counterexample was found"
            + "; functions are opaque" * self.opaque
        )
        try:
            if prove and (proof := self.proof(known, identity)):
                if self.hyps and not identity and self.ignores_goal(proof, known):
                    return self.proved("vacuous", _FALSE, proof)
                return self.proved("conditional" if conditions else "proved", self.goal, proof)
            if prove and (refuted := self.refuted(thorough=True)):
                return refuted
        except GaveUp as limit:
            reason = str(limit)
        return Finding("unknown", None, conditions, reason=reason)

    def contradiction(self, given: list[Claim]) -> Proof | None:
        known = [*given, *self.divisors.claims]
        with suppress(GaveUp):
            return None if self.search.point(known, _FEW) is not None else self.search.refute(known)
        return None

    def ignores_goal(self, proof: Proof, known: list[Claim]) -> bool:
        """A proof by contradiction that never uses the denial shows the hypotheses to be at fault."""
        facts = [*known, self.goal.negation()]
        return facts.index(facts[-1]) not in set(cited_facts(encode(proof, facts)))

    def proof(self, known: list[Claim], identity: bool) -> Proof | None:
        if identity:
            return Absurd(fact(self.goal.negation()))
        return self.search.prove(self.goal, known, thorough=True)

    def proved(self, verdict: Verdict, goal: Claim, proof: Proof) -> Finding:
        hyps = (*self.hyps, *self.divisors.conditions)
        conditions = tuple(claim.lhs for claim in self.divisors.conditions)
        proof = self.divisors.before(proof)
        if proof == Absurd(fact(goal.negation())) and not self.congruences:
            return Finding(verdict, Certify(goal=goal, hyps=hyps), conditions)
        if verdict in ("undefined", "vacuous"):
            # The statement must have every call that the congruences mention.
            hyps += tuple(Claim("=", side, side) for side in sides(self.congruences))
        request = Certify(
            goal=goal,
            hyps=hyps,
            proof=encode(proof, [*self.congruences, *hyps, goal.negation()]),
            congruences=[{"claim": c, "arguments": a} for c, a in self.congruences.items()] or None,
        )
        return Finding(verdict, request, conditions)

    def refuted(self, *, thorough: bool) -> Finding | None:
        if self.opaque:
            return None
        hyps = (*self.hyps, *self.divisors.claims)
        claims = [*hyps, self.goal.negation()]
        point = self.search.point(claims, _MANY if thorough else _FEW)
        if point is None and thorough:
            from resimind_lean.certify.descent import descend

            point = descend(self.search, claims)
        if point is None:
            return None
        values = {name: rational(value) for name, value in point.items()}
        return Finding("refuted", Certify(goal=self.goal, hyps=hyps, point=values), point=point)
