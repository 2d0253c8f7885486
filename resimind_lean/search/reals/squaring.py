"""Comparing a root with another term by comparing their squares."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from resimind_lean.search.reals.atoms import Expansion, atoms_of, is_closed
from resimind_lean.search.reals.polynomial import Problem
from resimind_lean.search.reals.proofs import Fact, UnprovedError, law
from resimind_lean.terms.building import Expr
from resimind_lean.terms.term import Claim

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_LAWS = {"=": "eq_of_squares", "<": "lt_of_squares", "<=": "le_of_squares"}


def by_squares(scope: "Scope", claim: Claim) -> Fact | None:
    """Returns a claim in which one summand has square roots, or each of just two has."""
    with suppress(UnprovedError, ZeroDivisionError):
        restated = scope.rewriter.claim(claim)
        relation, lhs, rhs = restated.after.oriented()
        if relation not in _LAWS or "@2:root" not in lhs + rhs:
            return None
        if found := _apart(Expr(rhs) - Expr(lhs)):
            fact = _compared(scope, relation, *found)
            divided = scope.divisors_in(restated.after)
            return restated.backwards(_shown(restated.after, [*divided, fact]))
    return None


def squared(scope: "Scope") -> Iterator[Fact]:
    """Yields the squares of those inequalities in force that bound an unknown by a root of a number."""
    for fact in scope.facts[:]:
        relation, lhs, rhs = fact.claim.oriented()
        roots = [atom for atom in atoms_of([lhs, rhs]) if atom[-1] == "@2:root"]
        if (
            relation[0] != "<"
            or not roots
            or not all(map(is_closed, roots))
            or is_closed(lhs + rhs)
        ):
            continue
        with suppress(UnprovedError, ZeroDivisionError):
            if found := _apart(Expr(rhs) - Expr(lhs)):
                a, b = found
                known = [*scope.divisors_in(fact.claim), fact, scope.need(a >= 0)]
                squares = _shown(Claim(relation, (a**2).term, (b**2).term), known)
                first, second = (scope.rewriter.tidy(side**2) for side in found)
                tidy = Claim(relation, first.claim.rhs, second.claim.rhs)
                yield _shown(tidy, [first, second, squares])


def _shown(goal: Claim, facts: list[Fact]) -> Fact:
    if fact := Problem(goal, facts).solve():
        return fact
    raise UnprovedError


def _apart(gap: Expr) -> tuple[Expr, Expr] | None:
    """Writes the term as `b - a`, with a summand that has roots alone on one side."""
    expansion = Expansion(gap)
    ring, whole = expansion.ring, expansion.ratio.above
    is_root = [atom[0] == "2" and atom[-1] == "@2:root" for atom in ring.atoms]
    rooted = [
        (coefficient, ring.context.term(coefficient, exponents))
        for exponents, coefficient in whole.terms()
        if any(root and k % 2 for root, k in zip(is_root, exponents, strict=False))
    ]
    if expansion.ratio.below is not None or not rooted or len(rooted) > 1 < len(whole) - 1:
        return None
    coefficient, alone = rooted[0]
    a, b = (alone - whole, alone) if coefficient > 0 else (-alone, whole - alone)
    return expansion.expr(a), expansion.expr(b)


def _compared(scope: "Scope", relation: str, a: Expr, b: Expr) -> Fact:
    if relation == "=" and not scope.prove(b >= 0):
        a, b = -a, -b
    signs = [scope.need(side >= 0) for side in ((a, b) if relation == "=" else (b,))]
    claim = (a <= b if relation == "<=" else a < b) if relation != "=" else a.equals(b)
    first, second = (scope.rewriter.tidy(side**2) for side in (a, b))
    squares = scope.need(claim._replace(lhs=first.claim.rhs, rhs=second.claim.rhs))
    goal = claim._replace(lhs=(a**2).term, rhs=(b**2).term)
    return law(_LAWS[relation], claim, a, b, *signs, _shown(goal, [first, second, squares]))
