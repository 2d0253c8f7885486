"""The rule for roots: each prime and each factor of known sign gets a root of its own."""

from math import gcd, log
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from resimind_lean.search.reals.atoms import Expansion, head, is_closed, multiplied, number
from resimind_lean.search.reals.definitions import absolute, exp, ln, root
from resimind_lean.search.reals.limits import HIGHEST_MULTIPLE
from resimind_lean.search.reals.proofs import CHECKED, Fact, law
from resimind_lean.terms.building import Expr, exactly

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_SMOOTH_BITS = 14  # Larger primes are found only if they are all that is left, or a power.
_LONGEST_TESTED = 2_000  # Bits. Testing a longer number for a prime cannot be interrupted.


def _factors(n: fmpz) -> list[tuple[fmpz, int]]:
    if n.bit_length() <= _LONGEST_TESTED:
        return n.factor_smooth(_SMOOTH_BITS, proved=0)
    found = []
    for prime, _ in n.gcd(fmpz.primorial_ui(fmpz(2) ** _SMOOTH_BITS)).factor():
        shared = n.gcd(prime ** (n.bit_length() // (prime.bit_length() - 1)))
        found.append((prime, round(log(int(shared), int(prime)))))
        n //= shared
    return found if n == 1 else [*found, (n, 1)]


def primes(value: fmpq) -> list[tuple[Expr, int]]:
    """Returns the size of the number as powers of coprime integers, which are mostly primes."""
    return [
        (exactly(prime), side * int(k))
        for part, side in ((abs(value.p), 1), (value.q, -1))
        for prime, k in _factors(part)
    ]


def shown_to_be(scope: "Scope", k: int, a: Expr, result: Expr) -> Fact:
    """Returns that the `k`-th root of `a` is `result`, by raising that to the power."""
    claim, raised = root(k, a).equals(result), scope.need((result**k).equals(a))
    if k % 2:
        return law("root_eq_odd", claim, k, a, result, CHECKED, raised)
    return law("root_eq", claim, k, a, result, CHECKED, scope.need(result >= 0), raised)


def of_root(scope: "Scope", n: Expr, a: Expr) -> Fact | None:
    """Takes out of a root whatever can be taken out."""
    k = int(n.term[0])
    if number(a) == 0:
        return shown_to_be(scope, k, a, a)
    if k > HIGHEST_MULTIPLE or a.term[-1] == "@1:exp":
        return law("root_exp", root(n, a).equals(exp(ln(a) / n)), n, a, scope.need(a > 0))
    content, powers = Expansion(a).factors()
    side, outside, inside = 1 if content > 0 else -1, [], []
    for factor, exponent in (*primes(content), *powers):
        is_whole_radicand = (
            len(powers) == 1 and exponent == 1 and k % 2 == 0 and factor in dict(powers)
        )
        if is_whole_radicand and side < 0:
            factor, side = scope.rewriter.tidy(-factor).value, 1
        elif (
            k % 2 and is_closed(factor.term) and factor in dict(powers) and scope.prove(factor < 0)
        ):
            # Bounds are known only for the roots of positive numbers.
            factor, side = scope.rewriter.tidy(-factor).value, side * (-1) ** (exponent % 2)
        elif not (k % 2 or is_whole_radicand or scope.prove(factor >= 0)):
            if not scope.prove(factor <= 0):
                whole, rest = divmod(abs(exponent), k)
                direction = 1 if exponent > 0 else -1
                outside.append((absolute(factor), direction * whole))
                if rest % 2 == 0:
                    outside += _root_of_power(k, absolute(factor), direction * rest)
                else:
                    inside.append((factor, direction * rest))
                continue
            factor, side = scope.rewriter.tidy(-factor).value, side * (-1) ** (exponent % 2)
        outside += _root_of_power(k, factor, exponent)
    if inside:
        expansion = Expansion(multiplied(inside, exactly(side)))
        outside.append((root(k, expansion.expr(expansion.ratio)), 1))
    elif side < 0 and k % 2 == 0:
        return None
    result = multiplied(outside, exactly(1 if inside else side))
    return None if result == root(n, a) else shown_to_be(scope, k, a, result)


def _root_of_power(k: int, base: Expr, exponent: int) -> list[tuple[Expr, int]]:
    # A number keeps its root above the line, as `sqrt(2)/2` does. A symbolic divisor may be zero.
    direction = 1 if exponent > 0 or number(base) is not None else -1
    whole, rest = divmod(direction * exponent, k)
    shared = gcd(rest, k)
    index, radicand = k // shared, base
    if base.term[-1] == "@2:root" and rest:
        inner, radicand = head(base)[1]
        index *= int(inner.term[0])
    return [(base, direction * whole), (root(index, radicand), direction * rest // shared)]
