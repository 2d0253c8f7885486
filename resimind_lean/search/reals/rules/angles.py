"""Rules for `sin`, `cos` and `arctan`: the addition laws, and the values at the usual angles."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from flint import arb, fmpq

from resimind_lean.search.algebra import nearest
from resimind_lean.search.reals.atoms import Expansion, atoms_of, is_closed, scaled
from resimind_lean.search.reals.definitions import PI, arctan, cos, power, root, sin
from resimind_lean.search.reals.limits import HIGHEST_MULTIPLE
from resimind_lean.search.reals.numeric import sign, value
from resimind_lean.search.reals.proofs import Fact, UnprovedError, law
from resimind_lean.search.reals.rules.shared import by_law, leading_minus
from resimind_lean.terms.building import Expr, applied, exactly, total
from resimind_lean.terms.term import Claim

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_OTHER = {"sin": "cos", "cos": "sin"}
_VALUES = {
    ("sin", 4): root(2, 2) / 2,
    ("cos", 4): root(2, 2) / 2,
    ("sin", 6): exactly(1) / 2,
    ("cos", 6): root(2, 3) / 2,
}


def _added(scope: "Scope", name: str, whole: Expr, a: Expr, b: Expr) -> Fact:
    result = (
        sin(a) * cos(b) + cos(a) * sin(b) if name == "sin" else cos(a) * cos(b) - sin(a) * sin(b)
    )
    return by_law(scope, applied(name, whole), applied(name, a + b), f"{name}_add", result, a, b)


def _turned(scope: "Scope", name: str, a: Expr, n: Expr) -> Fact:
    rest = scope.rewriter.tidy(a - n * PI).value
    shape, result = applied(name, rest + n * PI), power(-1, n) * applied(name, rest)
    return by_law(scope, applied(name, a), shape, f"{name}_turns", result, rest, n, scope.whole(n))


def of_angle(name: str, scope: "Scope", a: Expr) -> Fact | None:
    """Expands `sin` or `cos` until its argument is one part of a monomial, or of π below 45°."""
    whole, pieces = applied(name, a), Expansion(a).pieces()
    if not pieces:
        return law(f"{name}_zero", whole.equals(int(name == "cos")))
    (coefficient, unit), *others = pieces
    if others:
        return _added(
            scope, name, a, scaled(coefficient, unit), total(scaled(*each) for each in others)
        )
    if coefficient < 0:
        opposite = scaled(-coefficient, unit)
        result = -sin(opposite) if name == "sin" else cos(opposite)
        return by_law(scope, whole, applied(name, -opposite), f"{name}_neg", result, opposite)
    if unit == PI:
        return _of_part_of_pi(scope, name, a, coefficient)
    if PI.term[0] in unit.term:
        with suppress(UnprovedError):
            return _turned(scope, name, a, scope.rewriter.tidy(a / PI).value)
    if not 1 < coefficient.p <= HIGHEST_MULTIPLE:
        return None
    half = fmpq(coefficient.p // 2, coefficient.q)
    return _added(scope, name, a, scaled(half, unit), scaled(coefficient - half, unit))


def _of_part_of_pi(scope: "Scope", name: str, a: Expr, part: fmpq) -> Fact | None:
    whole = applied(name, a)
    if part > fmpq(1, 2):
        return _turned(scope, name, a, exactly((part + fmpq(1, 2)).ceil() - 1))
    if part > fmpq(1, 4):
        rest = scaled(fmpq(1, 2) - part, PI)
        return by_law(
            scope,
            whole,
            applied(name, PI / 2 - rest),
            f"{name}_complement",
            applied(_OTHER[name], rest),
            rest,
        )
    if part == fmpq(1, 12):
        return _added(scope, name, a, PI / 4, -(PI / 6))
    if part.p == 1 and (result := _VALUES.get((name, int(part.q)))):
        return law(f"{name}_pi_div_{part.q}", whole.equals(result))
    return None


def multiples(scope: "Scope", unit: Expr, finest: int, wanted: Iterable[int]) -> Iterator[Fact]:
    """Yields equations that write the wanted multiples of `unit / finest` by that angle."""

    def angle(k: int) -> Expr:
        return scaled(fmpq(k, finest), unit)

    yield law("pythagoras", (sin(angle(1)) ** 2 + cos(angle(1)) ** 2).equals(1), angle(1))
    waiting, done = list(wanted), {1}
    while waiting:
        if (k := waiting.pop()) not in done:
            done.add(k)
            waiting += (k // 2, k - k // 2)
            for name in _OTHER:
                yield _added(scope, name, angle(k), angle(k // 2), angle(k - k // 2))
                # Where the angle has a known value, such as at π itself, that closes the circle.
                if (
                    unit == PI
                    and not (known := scope.rewriter.term(applied(name, angle(k)))).is_trivial
                    and k == finest
                ):
                    yield known


def of_arctan(scope: "Scope", a: Expr) -> Fact | None:
    """Recognises the usual angles, and takes a minus sign out."""
    if is_closed(a.term):
        guess = scaled(nearest(float(arb(value((arctan(a) / PI).term))), HIGHEST_MULTIPLE), PI)
        if not sign(value((arctan(a) - guess).term)):
            claims = guess > -(PI / 2), guess < PI / 2, sin(guess).equals(a * cos(guess))
            return law("arctan_eq", arctan(a).equals(guess), a, guess, *map(scope.need, claims))
    if not leading_minus(a):
        return None
    opposite = scope.rewriter.tidy(-a).value
    return by_law(scope, arctan(a), arctan(-opposite), "arctan_neg", -arctan(opposite), opposite)


def equal_by_sines(scope: "Scope", claim: Claim, *, thorough: bool) -> Fact | None:
    """Two angles that are less than π apart are equal if the sine of their difference is zero."""
    if claim.relation != "=":
        return None
    atoms = atoms_of(scope.rewriter.claim(claim).after[1:])
    if not any(atom[-1] in ("@1:arctan", "@0:pi") for atom in atoms):
        return None
    a, b = Expr(claim.lhs), Expr(claim.rhs)
    near = [scope.prove(each) for each in (a - b > -PI, a - b < PI)]
    zero = all(near) and scope.insist(sin(a - b).equals(0), thorough=thorough)
    return law("eq_of_sin", claim, a, b, *filter(None, near), zero) if zero else None
