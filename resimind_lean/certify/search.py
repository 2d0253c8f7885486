"""Finding a proof of one claim, cheapest method first."""

from collections.abc import Sequence
from functools import cached_property
from time import monotonic

from resimind_lean.certify.algebra import Ring
from resimind_lean.certify.certificate import Absurd, Proof, add, fact, negate
from resimind_lean.certify.facts import Facts
from resimind_lean.certify.ideal import contradict
from resimind_lean.certify.identity import Probe
from resimind_lean.terms.term import Claim, sides


class Search:
    """The searches for one statement, which share a ring."""

    def __init__(self, claims: Sequence[Claim], seconds: float) -> None:
        self.deadline = monotonic() + seconds
        self._claims = claims
        self.probe = Probe()

    @cached_property
    def ring(self) -> Ring:
        return Ring(sides(self._claims))

    def is_identity(self, goal: Claim, known: Sequence[Claim]) -> bool:
        if goal.relation != "=" or self.probe.value(goal.difference()) != 0:
            return False
        # The probe also equates calls with equal arguments, which takes more than an identity.
        congruent = any(claim.lhs[-1][0] == "@" and claim.relation == "=" for claim in known)
        return not congruent or self.ring.ratio(goal.difference()).above.is_zero()

    def prove(self, goal: Claim, known: Sequence[Claim]) -> Proof | None:
        denial = goal.negation()
        if self.is_identity(goal, known):
            return Absurd(fact(denial))
        facts = Facts(self.ring, known)
        if goal.relation == "!=":
            ratio = self.ring.ratio(goal.difference())
            above, below = facts.unit(ratio.above), facts.cleared([denial])
            if above and below:
                return Absurd(add(above.witness, negate(below[0].witness)))
        if goal.relation == "=":
            for unit in facts.cleared([denial]):
                return contradict(facts, unit)
        return None
