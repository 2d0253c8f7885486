"""Calls that are equal because their arguments are, such as `sin(x + y)` and `sin(y + x)`."""

from collections.abc import Sequence
from typing import Any

from resimind_lean.certify.algebra import calls
from resimind_lean.certify.certificate import encode
from resimind_lean.certify.fraction import settle
from resimind_lean.certify.search import Search
from resimind_lean.terms.term import Claim, Term, operands, sides


def congruences(search: Search, claims: Sequence[Claim]) -> dict[Claim, list[dict[str, Any]]]:
    """Each equality of calls, with the encoded proofs for its arguments."""
    found: dict[Claim, list[dict[str, Any]]] = {}
    first_with_value: dict[int | None, Term] = {}
    for later in calls(sides(claims)):
        earlier = first_with_value.setdefault(search.probe.value(later), later)
        if earlier == later or earlier[-1] != later[-1]:
            continue
        pairs = zip(operands(earlier), operands(later), strict=True)
        proofs = [_equal(search, Claim("=", *pair), list(found)) for pair in pairs]
        if all(proofs):
            found[Claim("=", earlier, later)] = list(filter(None, proofs))
    return found


def _equal(search: Search, goal: Claim, known: list[Claim]) -> dict[str, Any] | None:
    divisors = settle(search, goal[1:], known)
    if divisors.conditions or divisors.zero:
        return None
    proof = search.prove(goal, [*known, *divisors.claims])
    return encode(divisors.before(proof), [*known, goal.negation()]) if proof else None
