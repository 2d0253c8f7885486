"""Divisors: each is shown not to be zero, or shown to be zero, or becomes a condition."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from resimind_lean.search.certificate import Cases, Proof
from resimind_lean.search.clock import check_time
from resimind_lean.search.facts import ORDERS
from resimind_lean.search.methods import Search
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.term import ZERO, Claim, Term, nonzero

_TRIES = 8  # Points tried for each sign of a divisor. A miss costs only a search for a proof.


@dataclass
class Divisors:
    """What became of some divisors.

    `conditions` are assumed and `lemmas` are proved; each says that a divisor is not zero. `zero`
    is a proof that one is zero.
    """

    conditions: list[Claim] = field(default_factory=list)
    lemmas: list[tuple[Claim, Proof]] = field(default_factory=list)
    zero: tuple[Claim, Proof] | None = None

    def __add__(self, later: "Divisors") -> "Divisors":
        return Divisors(self.conditions + later.conditions, self.lemmas + later.lemmas, later.zero)

    @property
    def claims(self) -> list[Claim]:
        """The conditions, and then what the lemmas state."""
        return [*self.conditions, *(claim for claim, _ in self.lemmas)]

    def before(self, proof: Proof) -> Proof:
        """Returns the proof with the lemmas in front, since the kernel wants them as facts."""
        for claim, its_proof in reversed(self.lemmas):
            proof = Cases(claim, proof, its_proof)
        return proof


def settle(search: Search, terms: Iterable[Term], known: Sequence[Claim]) -> Divisors:
    """Sorts the terms' divisors, inner ones first, under the `known` claims.

    It stops at the first divisor that is shown to be zero.
    """
    result = Divisors()
    waiting = [divisor for divisor in divisors(terms) if nonzero(divisor) not in known]
    inside = {claim: divisors(claim[1:]) for claim in known} if waiting else {}
    for index, divisor in enumerate(waiting):
        check_time()
        # A hypothesis means nothing until its own divisors are settled.
        unsettled = set(waiting[index:])
        usable = [claim for claim in known if unsettled.isdisjoint(inside[claim])]
        usable += result.claims
        claim = nonzero(divisor)
        signs = _signs(search, divisor, usable)
        if not signs and (proof := search.prove(claim.negation(), usable)):
            result.zero = (claim.negation(), proof)
            break
        proof = _never_zero(search, divisor, usable, signs) or _by_factors(search, divisor, usable)
        if proof:
            result.lemmas.append((claim, proof))
        else:
            result.conditions.append(claim)
    return result


def _only_excludes(known: Sequence[Claim]) -> bool:
    return all(claim.relation == "!=" for claim in known)


def _signs(search: Search, term: Term, known: list[Claim]) -> int:
    """How many of the two signs it is seen to take."""
    # A sign that is taken somewhere is also taken off the places where other divisors are zero.
    known = [] if _only_excludes(known) else known
    return sum(
        search.point([*known, Claim(sign, term, ZERO)], _TRIES) is not None for sign in (">", "<")
    )


def _never_zero(search: Search, term: Term, known: list[Claim], signs: int) -> Proof | None:
    if signs < 2 or any(claim.relation in ORDERS for claim in known):
        return search.prove(nonzero(term), known)
    if known and _only_excludes(known):
        above = search.ring.ratio(term).above
        numerators = (search.ring.ratio(claim.difference()).above for claim in known)
        if not above.is_constant() and all(above.gcd(other).is_constant() for other in numerators):
            return None
    return search.by_algebra([*known, nonzero(term).negation()]) if known else None


def _by_factors(search: Search, divisor: Term, known: list[Claim]) -> Proof | None:
    factors = search.ring.factor(search.ring.ratio(divisor).above)[1] if known else ()
    if sum(exponent for _, exponent in factors) < 2:
        return None
    each = Divisors()
    for term in (search.ring.term(factor) for factor, _ in factors):
        if not (proof := _never_zero(search, term, known, _signs(search, term, known))):
            return None
        each.lemmas.append((nonzero(term), proof))
    proof = search.by_algebra([*known, *each.claims, nonzero(divisor).negation()])
    return proof and each.before(proof)
