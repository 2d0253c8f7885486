"""Rules for factorials and binomials."""

from typing import TYPE_CHECKING

from flint import fmpz

from resimind_lean.search.reals.atoms import Expansion, number
from resimind_lean.search.reals.limits import HIGHEST_MULTIPLE
from resimind_lean.search.reals.numeric import exact_value
from resimind_lean.search.reals.proofs import CHECKED, Fact, law
from resimind_lean.search.reals.rules.shared import by_law
from resimind_lean.terms.building import Expr, applied, exactly, unknown
from resimind_lean.terms.term import binding

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


def _is_natural(a: Expr) -> bool:
    return len(a.term) == 1 and a.term[0].isdigit()


def _factorial(n: Expr) -> Expr:
    return applied("factorial", n)


def _closed(whole: Expr, name: str, *operands: Expr) -> Fact:
    result = exactly(exact_value(whole.term))
    numerals = (fmpz(each.term[0]) for each in (*operands, result))
    return law(name, whole.equals(result), *numerals, CHECKED)


def of_factorial(scope: "Scope", n: Expr) -> Fact | None:
    """Works out a closed factorial, and writes `(n + 2)!` and `(n - 1)!` by `n!`."""
    whole = _factorial(n)
    if number(n) is not None:
        return _closed(whole, "factorial_num", n) if _is_natural(n) else None
    shift = Expansion(n).constant()
    if not 0 < abs(shift) <= HIGHEST_MULTIPLE:
        return None
    if shift < 0:
        result = _factorial(n + 1) / (n + 1)
        return law("factorial_pred", whole.equals(result), n, scope.whole(n), scope.need(n >= 0))
    m = scope.rewriter.tidy(n - 1).value
    premises = scope.whole(m), scope.need(m >= 0)
    return by_law(
        scope, whole, _factorial(m + 1), "factorial_succ", (m + 1) * _factorial(m), m, *premises
    )


def of_binom(scope: "Scope", a: Expr, k: Expr) -> Fact | None:
    """A binomial with a numeral below is a polynomial. Another is a quotient of factorials."""
    whole = applied("binom", a, k)
    if _is_natural(a) and _is_natural(k):
        return _closed(whole, "binom_num", a, k)
    if number(k) is None:
        result = _factorial(a) / (_factorial(k) * _factorial(a - k))
        premises = scope.whole(a), scope.whole(k), scope.need(k >= 0), scope.need(k <= a)
        return law("binom_factorials", whole.equals(result), a, k, *premises)
    if negative := scope.prove(k < 0):
        return law("binom_of_neg", whole.equals(0), a, k, negative)
    j = unknown("#j")
    result = Expr(binding("product", "#j", ("1",), k.term, ((a + 1 - j) / j).term))
    return law("binom_product", whole.equals(result), a, k, scope.need(k >= 0))
