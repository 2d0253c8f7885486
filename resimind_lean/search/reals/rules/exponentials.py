"""Rules for powers, `exp` and `ln`. A power of a positive base becomes `exp`."""

from typing import TYPE_CHECKING

from flint import fmpq

from resimind_lean.search.reals.atoms import Expansion, head, multiplied, number, scaled
from resimind_lean.search.reals.definitions import absolute, exp, ln, power, root
from resimind_lean.search.reals.limits import (
    HIGHEST_MULTIPLE,
    LARGEST_EXPONENT,
    at_most,
    check_power,
)
from resimind_lean.search.reals.proofs import Fact, by_definition, law, symm, trans
from resimind_lean.search.reals.rules.roots import primes
from resimind_lean.search.reals.rules.shared import by_law, recast
from resimind_lean.terms.building import Expr, applied, exactly, total
from resimind_lean.terms.term import joined

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


def of_fine_radical(scope: "Scope", a: Expr, p: Expr, q: Expr) -> Fact | None:
    """A power such as `1.05^2.371` is no root that anyone would work with."""
    if int(q.term[0]) <= HIGHEST_MULTIPLE:
        return None
    base = root(q, a)
    positive = law("root_pos", base > 0, q, a, scope.need(a > 0))
    unfolded = by_definition(applied("radical", a, p, q), power(base, p))
    return trans(
        unfolded, law("pow_exp", power(base, p).equals(exp(p * ln(base))), base, p, positive)
    )


def of_pow(scope: "Scope", a: Expr, b: Expr) -> Fact | None:
    """Rewrites a power whose exponent was not written as a numeral."""
    whole, base, exponent = power(a, b), number(a), number(b)
    if base == -1 and (exponent is None or abs(exponent) > LARGEST_EXPONENT):
        return law("neg_one_pow", whole.equals(1 - 2 * applied("mod", b, 2)), b, scope.whole(b))
    if base == 0 and exponent != 0:
        return law("zero_pow", whole.equals(0), b, scope.need(b > 0))
    if exponent is not None and exponent < 0:
        return by_law(
            scope,
            whole,
            power(a, -exactly(-exponent)),
            "pow_neg",
            1 / power(a, -exponent),
            a,
            exactly(-exponent),
        )
    if exponent is not None and exponent.q == 1 and base != 1:
        check_power(fmpq(2) if base is None else base, exponent.p)
        return law("pow_num", whole.equals(a ** int(exponent.p)), a, exponent.p)
    if positive := scope.prove(a > 0):
        return law("pow_exp", whole.equals(exp(b * ln(a))), a, b, positive)
    if exponent is not None:
        k, q = exponent.p, exactly(exponent.q)
        premises = scope.need(a >= 0), scope.need(q > 0)
        return law("pow_root", whole.equals(root(q, a) ** int(k)), a, k, q, *premises)
    return _with_whole_exponent(scope, a, b)


def _with_whole_exponent(scope: "Scope", a: Expr, b: Expr) -> Fact | None:
    whole, (content, powers), pieces = power(a, b), Expansion(a).factors(), Expansion(b).pieces()
    if content < 0 or len(powers) > 1 or (powers and (content != 1 or abs(powers[0][1]) > 1)):
        first = (
            exactly(-1 if content < 0 else content)
            if content != 1
            else multiplied([(powers[0][0], 1 if powers[0][1] > 0 else -1)], exactly(1))
        )
        rest = scope.rewriter.tidy(a / first).value
        result = power(first, b) * power(rest, b)
        return by_law(
            scope, whole, power(first * rest, b), "mul_pow", result, first, rest, b, scope.whole(b)
        )
    (coefficient, unit), *others = pieces
    if others:
        m, n = scaled(coefficient, unit), total(scaled(*each) for each in others)
        allowed = scope.need(joined("or", [a.differs(0), joined("and", [m >= 0, n >= 0])]))
        known = scope.whole(m), scope.whole(n), allowed
        return by_law(
            scope, whole, power(a, m + n), "pow_add", power(a, m) * power(a, n), a, m, n, *known
        )
    if coefficient == 1:
        return None
    n = exactly(coefficient)
    premises = scope.whole(unit), scope.whole(n)
    return by_law(
        scope, whole, power(a, unit * n), "pow_mul", power(power(a, unit), n), a, unit, n, *premises
    )


def as_power(scope: "Scope", a: Expr, k: int, part: Expr) -> Fact:
    """Returns `exp(a) = exp(part)^k`, where `a` is `k` times the part."""
    return by_law(scope, exp(a), exp(k * part), "exp_times", exp(part) ** k, k, part)


def of_exp(scope: "Scope", a: Expr) -> Fact | None:
    """Turns sums into products, and multiples into powers."""
    pieces = Expansion(a).pieces()
    if not pieces:
        return law("exp_zero", exp(a).equals(1))
    (coefficient, unit), *others = pieces
    if others:
        first, rest = scaled(coefficient, unit), total(scaled(*each) for each in others)
        return by_law(
            scope, exp(a), exp(first + rest), "exp_add", exp(first) * exp(rest), first, rest
        )
    if coefficient < 0:
        opposite = scaled(-coefficient, unit)
        return by_law(scope, exp(a), exp(-opposite), "exp_neg", 1 / exp(opposite), opposite)
    is_logarithm = unit.term[-1] == "@1:ln" and coefficient.q <= HIGHEST_MULTIPLE
    if coefficient.p > 1 and (coefficient.p <= HIGHEST_MULTIPLE or is_logarithm):
        at_most(coefficient, LARGEST_EXPONENT, "the exponent")
        return as_power(scope, a, int(coefficient.p), scaled(fmpq(1, coefficient.q), unit))
    if not is_logarithm:
        return None
    (b,), n = head(unit)[1], exactly(coefficient.q)
    if coefficient == 1:
        return law("exp_ln", exp(a).equals(absolute(b)), b, scope.need(b.differs(0)))
    is_root = law("root_exp", root(n, b).equals(exp(ln(b) / n)), n, b, scope.need(b > 0))
    return trans(recast(scope, exp(a), ln(b) / n), symm(is_root))


def of_ln(scope: "Scope", a: Expr) -> Fact | None:
    """Turns products into sums, down to primes and factors that cannot be split."""
    whole = ln(a)
    match a.term[-1], head(a)[1]:
        case "@1:exp", [b]:
            return law("ln_exp", whole.equals(b), b)
        case "@1:abs", [b]:
            return law("ln_abs", whole.equals(ln(b)), b)
        case "@2:root", [n, b]:
            return law("ln_root", whole.equals(ln(b) / n), n, b, scope.need(b.differs(0)))
    if number(a) == 0:
        return None
    content, powers = Expansion(a).factors()
    if content < 0:
        opposite = scope.rewriter.tidy(-a).value
        return by_law(scope, whole, ln(-opposite), "ln_neg", ln(opposite), opposite)
    if not (powers := [*primes(content), *powers]):
        return law("ln_one", whole.equals(0))
    *others, (factor, k) = powers
    if not others and k > 0:
        if k == 1:
            return None
        return by_law(
            scope,
            whole,
            ln(factor**k),
            "ln_pow",
            k * ln(factor),
            factor,
            k,
            scope.need(factor.differs(0)),
        )
    rest, last = multiplied(others, exactly(1)), factor ** abs(k)
    premises = scope.need(rest.differs(0)), scope.need(last.differs(0))
    if k < 0:
        return by_law(
            scope, whole, ln(rest / last), "ln_div", ln(rest) - ln(last), rest, last, *premises
        )
    return by_law(
        scope, whole, ln(rest * last), "ln_mul", ln(rest) + ln(last), rest, last, *premises
    )
