"""Rules for `abs` and `sgn`."""

from typing import TYPE_CHECKING

from resimind_lean.search.reals.atoms import Expansion, is_closed, multiplied
from resimind_lean.search.reals.definitions import absolute
from resimind_lean.search.reals.proofs import Fact, law
from resimind_lean.search.reals.rules.shared import by_law
from resimind_lean.terms.building import Expr, applied, exactly

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


def of_abs(scope: "Scope", a: Expr) -> Fact | None:
    """Drops the bars if the sign is known, and otherwise gives each factor its own."""
    whole = absolute(a)
    if fact := scope.prove(a >= 0):
        return law("abs_of_nonneg", whole.equals(a), a, fact)
    if fact := scope.prove(a <= 0):
        return law("abs_of_nonpos", whole.equals(-a), a, fact)
    content, powers = Expansion(a).factors()
    if not powers or is_closed(a.term) or (content == 1 and len(powers) == 1 and powers[0][1] == 1):
        return None
    *others, (factor, k) = powers
    rest, last = multiplied(others, exactly(content)), factor ** abs(k)
    if k < 0:
        return by_law(
            scope,
            whole,
            absolute(rest / last),
            "abs_div",
            absolute(rest) / absolute(last),
            rest,
            last,
        )
    if others or content != 1:
        return by_law(
            scope,
            whole,
            absolute(rest * last),
            "abs_mul",
            absolute(rest) * absolute(last),
            rest,
            last,
        )
    return by_law(scope, whole, absolute(last), "abs_pow", absolute(factor) ** k, factor, k)


def of_sgn(scope: "Scope", a: Expr) -> Fact | None:
    """Gives the sign if it is known."""
    for name, claim, sign in (("pos", a > 0, 1), ("neg", a < 0, -1), ("zero", a.equals(0), 0)):
        if fact := scope.prove(claim):
            return law(f"sgn_of_{name}", applied("sgn", a).equals(sign), a, fact)
    return None
