"""Closed forms for sums: given a term in `k`, a `g` with `g(k) - g(k - 1)` equal to it.

The result is only a guess, which induction then has to prove.
"""

from resimind_lean.search.algebra import Polynomial, Ratio
from resimind_lean.search.clock import check_time
from resimind_lean.search.ideal import substitute
from resimind_lean.search.reals.atoms import Expansion
from resimind_lean.terms.building import Expr

_HIGHEST_DEGREE = 64
_WIDEST_SHIFT = 32  # Between the factors of a divisor that telescopes.


def antidifference(term: Expr, k: Expr) -> Expr | None:
    """Returns a closed form for a polynomial in `k`, or for a fraction that telescopes."""
    expansion = Expansion(term, k.term)
    ring, rest = expansion.ring, expansion.ratio
    if any(k.term[0] in atom and atom != k.term for atom in ring.atoms):
        return None
    place = ring.atoms.index(k.term)
    variable = ring.context.gen(place)

    def shifted(polynomial: Polynomial, by: int) -> Polynomial:
        return substitute(polynomial, place, variable + by)

    def degree(polynomial: Polynomial) -> int:
        return int(polynomial.degrees()[place])

    def leading(polynomial: Polynomial) -> Polynomial:
        return polynomial // variable ** degree(polynomial)

    # If `g` has the divisor `d(k)`, the term has `d(k) * d(k - 1)` with what they share counted once.
    below = ring.constant(1)
    factors = [(f, int(n)) for f, n in ring.factor(rest.denominator)[1] if degree(f) > 0]
    for factor, exponent in factors:
        gaps = [
            j for j in range(_WIDEST_SHIFT) for other, _ in factors if shifted(factor, -j) == other
        ]
        for j in range(max(gaps)):
            new = shifted(factor, -j) ** exponent
            below = below * new / below.gcd(new)
    total = Ratio(ring.constant(0))
    for _ in range(_HIGHEST_DEGREE):
        check_time()
        if rest.above.is_zero():
            return expansion.expr(total)
        # Each step cancels the leading behaviour of what is left.
        order = degree(rest.above) - degree(rest.denominator) + 1
        if order == 0 or order + degree(below) < 0:
            return None
        scale = Ratio(leading(rest.above) * leading(below), leading(rest.denominator) * order)
        top = variable ** (order + degree(below))
        total += scale * Ratio(top, below)
        rest -= scale * (Ratio(top, below) - Ratio(shifted(top, -1), shifted(below, -1)))
    return None
