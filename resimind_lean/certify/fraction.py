"""Divisors: each is shown not to be zero, or shown to be zero, or becomes a condition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from resimind_lean.certify.certificate import Cases, Proof
from resimind_lean.certify.facts import ORDERS
from resimind_lean.certify.search import Search
from resimind_lean.terms.term import ZERO, Claim, Term, nonzero, operands, start_of

_TRIES = 8


def divisors(terms: Iterable[Term]) -> list[Term]:
    """The factors of every divisor, inner ones first, but for numerals that are not zero."""
    found: dict[Term, None] = {}
    for term in terms:
        if "/" not in term:
            continue
        for end, token in enumerate(term):
            if token == "/":
                found.update(dict.fromkeys(_factors(term[start_of(term, end) : end])))
    return list(found)


def _factors(divisor: Term) -> list[Term]:
    found, waiting = [], [divisor]
    while waiting:
        term = waiting.pop()
        if term[-1][0] in "*/^~":
            waiting += reversed(operands(term))
        elif term == ZERO or not term[-1].isdigit():
            found.append(term)
    return found


@dataclass
class Divisors:
    conditions: list[Claim] = field(default_factory=list)
    lemmas: list[tuple[Claim, Proof]] = field(default_factory=list)
    zero: tuple[Claim, Proof] | None = None

    def __add__(self, later: "Divisors") -> "Divisors":
        return Divisors(self.conditions + later.conditions, self.lemmas + later.lemmas, later.zero)

    @property
    def claims(self) -> list[Claim]:
        return [*self.conditions, *(claim for claim, _ in self.lemmas)]

    def before(self, proof: Proof) -> Proof:
        """The kernel wants each divisor among the facts, to the letter."""
        for claim, its_proof in reversed(self.lemmas):
            proof = Cases(claim, proof, its_proof)
        return proof


def settle(search: Search, terms: Iterable[Term], known: Sequence[Claim]) -> Divisors:
    result = Divisors()
    waiting = [divisor for divisor in divisors(terms) if nonzero(divisor) not in known]
    for index, divisor in enumerate(waiting):
        # A hypothesis means nothing until its own divisors are settled.
        unsettled = set(waiting[index:])
        usable = [claim for claim in known if unsettled.isdisjoint(divisors(claim[1:]))]
        usable += result.claims
        claim = nonzero(divisor)
        above, below = (
            search.point([*usable, Claim(r, divisor, ZERO)], _TRIES) is not None for r in (">", "<")
        )
        if not (above or below) and (proof := search.prove(claim.negation(), usable)):
            result.zero = (claim.negation(), proof)
            break
        if above and below and not any(other.relation in ORDERS for other in usable):
            proof = search.by_algebra([*usable, claim.negation()]) if usable else None
        else:
            proof = search.prove(claim, usable)
        if proof:
            result.lemmas.append((claim, proof))
        else:
            result.conditions.append(claim)
    return result
