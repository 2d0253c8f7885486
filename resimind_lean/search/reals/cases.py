"""Proofs by cases: on `or`, on the sign under `abs`, on residues, and on the gaps between integers."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import lcm
from typing import TYPE_CHECKING

from resimind_lean.search.reals import integers
from resimind_lean.search.reals.atoms import Expansion, atoms_of, head
from resimind_lean.search.reals.limits import MOST_CASES, at_most
from resimind_lean.search.reals.polynomial import Problem
from resimind_lean.search.reals.proofs import (
    Fact,
    UnprovedError,
    assume,
    by_cases,
    by_each_case,
    excluded_middle,
    fresh,
    given,
    law,
)
from resimind_lean.terms.building import Expr, exactly
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.printing import in_a_row
from resimind_lean.terms.term import FALSE, Claim, Term, calls, is_name, joined, sides

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

Split = Callable[[bool], Fact | None]
"""Refutes every case, thoroughly or not."""
_DEEPEST_GAP = 14  # Splitting at gaps need not end, since the integers have no bound.


def absurd(fact: Fact, denial: Fact) -> Fact:
    """Returns `FALSE`, from a comparison and its negation."""
    if fact.claim.relation in ("!=", "<", ">"):
        fact, denial = denial, fact
    relation, a, b = fact.claim.oriented()
    return law("not_ne" if relation == "=" else "not_lt", FALSE, Expr(a), Expr(b), fact, denial)


def _calls(scope: "Scope", token: str) -> list[Term]:
    return [
        each
        for each in calls(sides(fact.claim for fact in scope.facts))
        if each[-1] == token and not any(t.startswith("@0:#") for t in each)
    ]


def _signs(scope: "Scope") -> Iterator[Fact]:
    decided = {fact.claim for fact in scope.given}
    for whole in _calls(scope, "@1:abs"):
        claim = head(whole)[1][0] >= 0
        if decided.isdisjoint((claim, claim.negation())):
            yield excluded_middle(claim)
    for whole in _calls(scope, "@1:sgn"):
        (a,) = head(whole)[1]
        if decided.isdisjoint((a > 0, a < 0, a.equals(0))):
            yield signs_of(a)


def signs_of(a: Expr) -> Fact:
    """Returns that the term is positive, negative or zero."""
    return law("trichotomy", joined("or", [a > 0, a < 0, a.equals(0)]), a)


def has_signs_to_split(scope: "Scope") -> bool:
    """Returns whether some `abs` or `sgn` is still undecided. Cases are then the quickest way."""
    return any(_signs(scope))


def split(scope: "Scope", problem: Problem) -> Split | None:
    """Returns the most promising way to split the scope, if there is one."""
    decided = {part.claim for part in scope.given}
    undecided = (
        fact
        for fact in scope.choices
        if not any(decided.issuperset(case.parts("and")) for case in fact.claim.parts("or"))
    )
    either = next(undecided, None) or next(_signs(scope), None)
    if not either and (residues := _by_residues(scope)):
        return residues
    if either := either or _gap(scope, problem):
        return lambda thorough: _refuted(scope, either, thorough)
    return None


def _refuted(scope: "Scope", fact: Fact, thorough: bool) -> Fact | None:
    cases = []
    for case in map(assume, in_a_row(fact.claim)):
        if not (refuted := scope.supposing(case).contradiction(thorough=thorough)):
            return None
        cases.append((case, refuted))
    return by_each_case(fact, cases)


def _by_residues(scope: "Scope") -> Split | None:
    """Splits an integer that stands in a polynomial with fractions under `floor`."""
    moduli: dict[Term, int] = {}
    for whole in _calls(scope, "@1:floor"):
        expansion = Expansion(head(whole)[1][0])
        names = expansion.ring.atoms
        if expansion.ratio.below is None and all(is_name(n) and n in scope.integers for n in names):
            for exponents, coefficient in expansion.ratio.above.terms():
                for name in (name for name, k in zip(names, exponents, strict=False) if k):
                    moduli[name] = lcm(moduli.get(name, 1), int(coefficient.q))
    count = 1
    for modulus in moduli.values():
        count *= modulus
    if count == 1:
        return None
    at_most(count, MOST_CASES, "the number of residues to try")
    name, modulus = max(moduli.items(), key=lambda each: each[1])
    return lambda thorough: _each_residue(scope, Expr(name), modulus, thorough)


def _each_residue(scope: "Scope", n: Expr, modulus: int, thorough: bool) -> Fact | None:
    m, q, r = exactly(modulus), fresh(), fresh()
    premises = [
        assume(each)
        for each in (is_integer(q.term), is_integer(r.term), n.equals(m * q + r), r >= 0, r < m)
    ]
    whole_q, whole_r, divided, at_least, below = premises
    steps = []
    for residue in map(exactly, range(modulus)):
        following = exactly(int(residue.term[0]) + 1)
        here, later = assume(r.equals(residue)), assume(r >= following)
        if not (
            refuted := scope.supposing(whole_q, divided, here).contradiction(thorough=thorough)
        ):
            return None
        shown = (
            whole_r,
            scope.whole(residue),
            scope.need((residue + 1).equals(following)),
            at_least,
        )
        either = law("step", joined("or", [here.claim, later.claim]), r, residue, following, *shown)
        steps.append((either, here, refuted, later))
        at_least = later
    result = absurd(at_least, below)
    for either, here, refuted, later in reversed(steps):
        result = by_cases(either, (here, refuted), (later, result))
    known = scope.whole(n), scope.whole(m), scope.need(m > 0)
    return law("residue", FALSE, FALSE, n, m, *known, given(q, r, *premises, result))


def _gap(scope: "Scope", problem: Problem) -> Fact | None:
    """Cuts off a point that meets the facts, but at which some integer has a fractional value."""
    atoms = [Expr(a) for a in problem.atoms if integers.whole_atom(scope, a)]
    if not atoms or scope.depth > _DEEPEST_GAP:
        return None
    sums = list(_whole_sums([fact.claim for fact in scope.facts[::-1]], atoms))
    terms = [*sums, *(_bounded(a, b) for a, b in combinations(atoms, 2)), *atoms]
    for term, value in zip(terms, problem.values_at_a_point(terms), strict=False):
        if value.q != 1:
            below = exactly(value.floor())
            claim = joined("or", [term <= below, below + 1 <= term])
            with suppress(UnprovedError):
                return law("gap", claim, term, below, scope.whole(term), scope.whole(below))
    return None


def _bounded(a: Expr, b: Expr) -> Expr:
    """A whole combination in which the growth of two floors cancels, as in `floor(2x) - 2*floor(x)`."""
    if a.term[-1] != "@1:floor" or b.term[-1] != "@1:floor":
        return a - b
    first, second = (Expansion(head(each)[1][0]).pieces()[0][0] for each in (a, b))
    return (first / second).q * a - (first / second).p * b


def _whole_sums(claims: Sequence[Claim], atoms: Sequence[Expr]) -> Iterator[Expr]:
    """The part of each claim that has only these atoms, with coprime whole coefficients."""
    for claim in claims:
        expansion = Expansion(Expr(claim.difference()))
        above = expansion.ratio.above
        if expansion.ratio.below is None and {*map(Expr, atoms_of(claim[1:]))} <= {*atoms}:
            rest = above - above(*[0] * above.context().nvars())
            if not rest.is_zero():
                yield expansion.expr(rest / expansion.ring.content(rest))
