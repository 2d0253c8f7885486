"""Guessing general rules from particular derivations. Nothing here is trusted."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from string import ascii_lowercase

from resimind_lean.search.algebra import Ring
from resimind_lean.search.clock import GaveUp
from resimind_lean.terms.term import (
    Claim,
    Term,
    has_calls,
    negated,
    operands,
    sides,
    start_of,
    summands,
    variables,
)

LONGEST = 400
"""In tokens. A longer rule would hardly be met again."""
Claims = tuple[Claim, ...]
"""A goal, and then its hypotheses."""


def is_monomial(term: Term) -> bool:
    """Returns whether the term has no sum or difference in it."""
    return "+" not in term and "-" not in term


def is_flat(term: Term) -> bool:
    """Returns whether the term is a sum of monomials."""
    return all(is_monomial(part) for _, part in summands(term))


def additive(term: Term) -> Term:
    """Returns the term with `a - 2*b` as `a + (-2)*b`, so that one rule serves all signs."""
    tokens: list[str] = []
    for token in term:
        start = start_of(tokens, len(tokens)) if token == "-" else 0
        if token == "-" and is_monomial(tuple(tokens[start:])):
            tokens[start:], token = negated(tuple(tokens[start:])), "+"
        tokens.append(token)
    return tuple(tokens)


def is_polynomial(term: Term) -> bool:
    """Returns whether the term has no calls, and no variable in a divisor."""
    divisors = (operands(term, end)[1] for end, token in enumerate(term, 1) if token == "/")
    return not has_calls([term]) and not variables(divisors)


def is_expansion(claims: Claims) -> bool:
    """Returns whether the claims are one equation that multiplies a polynomial out."""
    goal = claims[0]
    plain = len(claims) == 1 and goal.relation == "=" and all(map(is_polynomial, goal[1:]))
    return plain and is_flat(goal.rhs) and not is_flat(goal.lhs)


def outline(claims: Claims) -> tuple[object, ...]:
    """Returns a key that is equal for derivations that differ in their monomials alone."""

    def blanked(term: Term) -> object:
        return "_" if is_monomial(term) else (term[-1], *map(blanked, operands(term)))

    if is_expansion(claims):
        return (blanked(additive(claims[0].lhs)),)
    return tuple((claim.relation, blanked(claim.lhs), blanked(claim.rhs)) for claim in claims)


def anti_unify(a: Term, b: Term, holes: dict[object, Term]) -> Term:
    """Returns the most specific term of which both are instances.

    `holes` collects the new variables, so that the same difference gets the same one.
    """
    if a[-1] == b[-1] and (len(a) == 1 or a[-1] != "/" or operands(a)[1] == operands(b)[1]):
        parts = zip(operands(a), operands(b), strict=True)
        return (*(token for pair in parts for token in anti_unify(*pair, holes)), a[-1])
    return holes.setdefault((a, b), (f"$?{len(holes)}",))


def abstracted(term: Term, holes: dict[object, Term], *, shared: bool) -> Term:
    """Returns the term with a variable, kept in `holes`, for each numeral but divisors.

    If `shared`, equal numerals get the same variable and zero stays.
    """
    tokens: list[str] = []
    for token, after in zip(term, (*term[1:], ""), strict=True):
        if token.isdigit() and after != "/" and not (shared and token == "0"):
            token = holes.setdefault(token if shared else len(holes), (f"$#{len(holes)}",))[0]
        tokens.append(token)
    return tuple(tokens)


def guesses(claims: Claims, partner: Claims | None) -> Iterator[Claims]:
    """Yields rules that would generalise the claims, and `partner` if given, the boldest first.

    For an expansion, the right side is worked out anew.
    """
    holes: dict[object, Term] = {}
    if is_expansion(claims):
        lhs = additive(claims[0].lhs)
        lhs = anti_unify(lhs, additive(partner[0].lhs), holes) if partner else lhs
        lhs = tuple(
            t for t, last in zip(lhs, ("", *lhs), strict=False) if t != "~" or not last.isdigit()
        )
        ring = Ring([lhs := abstracted(lhs, {}, shared=False)])
        with suppress(GaveUp, ZeroDivisionError):
            yield _lettered((Claim("=", lhs, ring.term(ring.ratio(lhs).above)),))
        return
    common = [claims]
    if partner:
        pairs = zip(claims, partner, strict=True)
        merged = (
            Claim(a.relation, anti_unify(a.lhs, b.lhs, holes), anti_unify(a.rhs, b.rhs, holes))
            for a, b in pairs
        )
        common.insert(0, tuple(merged))
    found: dict[Claims, None] = {}
    for each in common:
        numerals: dict[object, Term] = {}
        bolder = (
            Claim(c.relation, *(abstracted(side, numerals, shared=True) for side in c[1:]))
            for c in each
        )
        found |= {_lettered(tuple(bolder)): None, _lettered(each): None}
    yield from (guess for guess in found if guess != _lettered(claims))


def _lettered(claims: Sequence[Claim]) -> Claims:
    letters = (f"{letter}{n or ''}" for n in count() for letter in ascii_lowercase)
    names = {f"${name}": f"${next(letters)}" for name in variables(sides(claims))}
    return tuple(
        Claim(c.relation, *(tuple(names.get(t, t) for t in side) for side in c[1:])) for c in claims
    )
