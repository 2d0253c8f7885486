"""Doing the same to both sides: `exp` to get rid of logarithms, and `ln` to get rid of exponents."""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from resimind_lean.search.reals.atoms import Expansion, atoms_of, head, is_closed
from resimind_lean.search.reals.definitions import exp, ln
from resimind_lean.search.reals.numeric import sign, value
from resimind_lean.search.reals.proofs import Fact, UnprovedError, congruent, law
from resimind_lean.terms.building import Expr, exactly
from resimind_lean.terms.term import Claim, Term, sides

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_SUFFIXES = {"!=": "ne", "<": "lt", "<=": "le"}


def consequences(scope: "Scope") -> list[Fact]:
    """Returns what `exp` and `ln` make of the scope's facts, where that may simplify them."""
    atoms = [
        a for a in atoms_of(sides(f.claim for f in scope.facts)) if a[-1] in ("@1:exp", "@1:ln")
    ]
    if all(map(is_closed, atoms)) and not any(is_closed(f.claim.as_term()) for f in scope.facts):
        return []
    found = []
    for fact in scope.facts[:] if atoms else ():
        with suppress(UnprovedError, ZeroDivisionError):
            for each in _of(scope, fact.claim, atoms):
                found.append(scope.rewriter.claim(each.claim).forwards(each))
    return found


def _of(scope: "Scope", claim: Claim, atoms: list[Term]) -> Iterator[Fact]:
    relation, lhs, rhs = claim.oriented()
    expansion = Expansion(Expr(rhs) - Expr(lhs))
    above, below = expansion.ratio.above, expansion.expr(expansion.ratio.denominator)
    if relation in ("<", "<=") and expansion.ratio.below is not None:
        if not is_closed(below.term):
            return
        above *= sign(value(below.term))
    if above.is_constant():
        return
    above /= expansion.ring.content(above)
    own = {atom: place for place, atom in enumerate(expansion.ring.atoms)}
    logarithms = [place for atom, place in own.items() if atom[-1] == "@1:ln"]
    gap, zero = expansion.expr(above), exactly(0)
    if is_closed(gap.term) and logarithms:
        # Bounds have not told these sides apart, so they may be equal.
        yield _exponentiated(scope, Claim(relation, zero.term, gap.term), claim)
    elif any(
        not is_closed(expansion.ring.atoms[p]) and above.derivative(p).is_constant()
        for p in logarithms
    ):
        yield _exponentiated(scope, Claim(relation, zero.term, gap.term), claim)
    for atom in atoms:
        inside = atoms_of([head(atom)[1][0].term])
        if (
            atom[-1] == "@1:exp"
            and not is_closed(atom)
            and above.total_degree() == 1
            and not own.keys().isdisjoint(inside)
        ):
            scale = Expansion(head(atom)[1][0] / Expr(next(a for a in inside if a in own)))
            factor = scale.expr(scale.ratio)
            if is_closed(factor.term) and sign(value(factor.term)) > 0:
                yield _exponentiated(scope, Claim(relation, zero.term, (gap * factor).term), claim)
    operands = {each for atom in atoms if atom[-1] == "@1:ln" for each in atoms_of([atom[:-1]])}
    has_exponent = any(a[-1] == "@1:exp" and not is_closed(a) for a in own)
    if len(above) == 2 and (has_exponent or not operands.isdisjoint(own)):
        (low, less), (high, more) = sorted(above.terms(), key=lambda each: each[1])
        if less < 0 < more:
            term = expansion.ring.context.term
            yield _logarithms(
                scope,
                relation,
                expansion.expr(term(-less, low)),
                expansion.expr(term(more, high)),
                claim,
            )


def _exponentiated(scope: "Scope", claim: Claim, source: Claim) -> Fact:
    fact, a, b = scope.restated(source, claim), Expr(claim.lhs), Expr(claim.rhs)
    if claim.relation == "=":
        return congruent(exp(a), [fact])
    return law(
        f"exp_{_SUFFIXES[claim.relation]}",
        Claim(claim.relation, exp(a).term, exp(b).term),
        a,
        b,
        fact,
    )


def _logarithms(scope: "Scope", relation: str, a: Expr, b: Expr, source: Claim) -> Fact:
    claim = source.oriented()._replace(lhs=a.term, rhs=b.term)
    fact = scope.restated(source, claim)
    if relation == "=":
        return congruent(ln(a), [fact])
    signs = [scope.need(side > 0) for side in ((a, b) if relation == "!=" else (a,))]
    return law(
        f"ln_{_SUFFIXES[relation]}_ln",
        claim._replace(lhs=ln(a).term, rhs=ln(b).term),
        a,
        b,
        *signs,
        fact,
    )
