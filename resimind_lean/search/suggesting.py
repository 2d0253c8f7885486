"""From a claim to a certificate or a counterexample for the kernel to check.

Nothing here is believed. `kernel/` builds the statement from the user's claim, and takes from a
`Suggestion` only the evidence and a choice among the statements that the claim allows.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from resimind_lean.errors import InputError
from resimind_lean.lean.worker import NoAnswer
from resimind_lean.search.certificate import Absurd, Proof, cited_facts, encode, fact
from resimind_lean.search.clock import GaveUp, Limit, check_time
from resimind_lean.search.congruence import Congruences
from resimind_lean.search.fraction import Divisors, settle
from resimind_lean.search.methods import Search
from resimind_lean.search.reals.derived import Derived
from resimind_lean.search.reals.limits import MOST_BITS
from resimind_lean.terms.domain import INDEX_MARK, Requirement, divisors
from resimind_lean.terms.functions import is_opaque, name_of
from resimind_lean.terms.meaning import is_beyond_polynomials
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import (
    FALSE,
    ZERO,
    Claim,
    Term,
    function_of,
    has_calls,
    nonzero,
    sides,
)
from resimind_lean.terms.values import Point

_FEW, _MANY = 20, 300
"""How many points are tried before the search for a proof, and after it."""


class Certificate(NamedTuple):
    """A proof of `shows`: the goal, or that a divisor is zero, or `FALSE`.

    Its facts are numbered in this order: the congruences, the hypotheses, that each of the
    `conditions` is not zero, and the denial of `shows`. Without a `proof`, the witness is the
    denial alone: the two sides are identical.
    """

    shows: Claim
    conditions: tuple[Term, ...] = ()
    proof: Any = None
    congruences: Sequence[dict[str, Any]] = ()


Suggestion = Certificate | Point | Derived | NoAnswer


def suggest(
    goal: Claim,
    hyps: Sequence[Claim],
    seconds: float,
    *,
    prove: bool = True,
    thorough: bool = True,
    reals: bool = True,
) -> Suggestion:
    """Returns a certificate, a counterexample, or the reason why `seconds` brought neither.

    Without `prove` it skips the search for a proof, but still settles divisors and identities.
    Without `thorough` it skips the methods that may take seconds. Without `reals` every function
    is opaque, and a counterexample is rational.
    """
    try:
        with Limit(seconds):
            check_time()
            if reals and is_beyond_polynomials([goal, *hyps]):
                from resimind_lean.search.reals.deciding import Investigation

                investigation = Investigation(goal, hyps)
                found = None
                with suppress(ZeroDivisionError):
                    found = investigation.run(prove=prove, thorough=thorough)
                check_time()
                if not found and investigation.unmet:
                    return _unmet(investigation.unmet)
                return found or _unsolved([goal, *hyps])
            return _Investigation(goal, hyps, reals=reals).run(prove, thorough)
    except GaveUp as limit:
        return limit.cause
    except InputError as error:
        return NoAnswer(str(error), "unsolved")
    except ZeroDivisionError:
        return _unsolved([goal, *hyps])
    except (OverflowError, RecursionError):
        return NoAnswer("it is too large for the search for a certificate", "limit")


def _unmet(requirement: Requirement) -> NoAnswer:
    needs = "it needs" if requirement.necessary else "it has an agreed value only if"
    reason = f"{needs} {requirement}, which could not be shown"
    if requirement.call:
        is_relation = name_of(requirement.call[-1]) in ("divides", "congruence")
        call = requirement.call
        reason = (
            f"{PLAIN.claim(Claim('=', call, ZERO)) if is_relation else PLAIN.term(call)}: {reason}"
        )
    return NoAnswer(reason.replace(INDEX_MARK, ""), "unsolved")


def _unsolved(claims: Sequence[Claim]) -> NoAnswer:
    reason = "neither a proof nor a counterexample was found"
    if not any(token[0] == "$" or is_opaque(token) for side in sides(claims) for token in side):
        reason += f"; sides are compared within the limits of {MOST_BITS:,} bits and 20 places of π"
    opaque = [token for side in sides(claims) for token in side if is_opaque(token)]
    return NoAnswer(
        f"{reason}; nothing is known of {function_of(opaque[0])}" if opaque else reason, "unsolved"
    )


class _Investigation:
    def __init__(self, goal: Claim, hyps: Sequence[Claim], *, reals: bool) -> None:
        self.goal, self.hyps, self.reals = goal, hyps, reals
        self.claims = [goal, *hyps]
        self.search = Search(self.claims)
        self.opaque = has_calls(sides(self.claims))
        self.congruences = Congruences(self.search, goal, hyps) if self.opaque else None
        self.equalities = list(self.congruences.found) if self.congruences else []
        self.divisors = Divisors(self.congruences.conditions if self.congruences else [])

    def run(self, prove: bool, thorough: bool) -> Suggestion:
        given = [*self.equalities, *self.hyps]
        identity = self.search.is_identity(self.goal)
        if not identity and (point := self.counterexample(_FEW)) is not None:
            return point
        self.divisors += settle(self.search, sides(self.hyps), [*given, *self.divisors.claims])
        if prove and self.hyps and not self.divisors.zero and (absurd := self.contradiction(given)):
            return self.certificate(FALSE, absurd)
        if not self.divisors.zero:
            self.divisors += settle(self.search, self.goal[1:], [*given, *self.divisors.claims])
        if self.divisors.zero:
            return self.certificate(*self.divisors.zero)
        known = [*given, *self.divisors.claims]
        if identity:
            return self.certificate(self.goal, Absurd(fact(self.goal.negation())))
        if found := self.irrational_counterexample(known):
            return found
        if prove and (proof := self.search.prove(self.goal, known, thorough=thorough)):
            vacuous = self.hyps and self.ignores_goal(proof, known)
            return self.certificate(FALSE if vacuous else self.goal, proof)
        if prove and thorough and (point := self.counterexample(_MANY)) is not None:
            return point
        check_time()
        return _unsolved(self.claims)

    def irrational_counterexample(self, known: list[Claim]) -> Derived | None:
        """Only equations can confine a counterexample to irrational points."""
        claims = [*known, self.goal.negation()]
        if not self.reals or self.opaque or not self.search.may_need_roots(claims):
            return None
        from resimind_lean.search.reals.deciding import Investigation

        return Investigation(self.goal, self.hyps).refutation()

    def contradiction(self, given: list[Claim]) -> Proof | None:
        known = [*given, *self.divisors.claims]
        with suppress(GaveUp):
            return None if self.search.point(known, _FEW) is not None else self.search.refute(known)
        return None

    def ignores_goal(self, proof: Proof, known: list[Claim]) -> bool:
        """A proof by contradiction that never uses the denial shows the hypotheses to be at fault."""
        facts = [*known, self.goal.negation()]
        return facts.index(facts[-1]) not in set(cited_facts(encode(proof, facts)))

    def certificate(self, shows: Claim, proof: Proof) -> Certificate:
        conditions = tuple(claim.lhs for claim in self.divisors.conditions)
        proof = self.divisors.before(proof)
        if proof == Absurd(fact(shows.negation())) and not self.equalities:
            return Certificate(shows, conditions)
        hyps = [*self.hyps, *self.divisors.conditions]
        if shows != self.goal:
            hyps += mentioning(self.equalities)
        encoded = encode(proof, [*self.equalities, *hyps, shows.negation()])
        return Certificate(
            shows, conditions, encoded, self.congruences.encoded(hyps) if self.congruences else ()
        )

    def counterexample(self, tries: int) -> Point | None:
        if self.opaque:
            return None
        defined = map(nonzero, divisors(sides(self.claims)))
        claims = [*dict.fromkeys([*self.hyps, *defined]), self.goal.negation()]
        point = self.search.point(claims, tries)
        if point is None and tries == _MANY:
            from resimind_lean.search.descent import descend

            return descend(self.search, claims)
        return point


def mentioning(equalities: Iterable[Claim]) -> tuple[Claim, ...]:
    """Returns hypotheses `t = t`, which give a statement every call in its congruences."""
    return tuple(Claim("=", side, side) for side in sides(equalities))
