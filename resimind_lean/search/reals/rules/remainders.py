"""Rules for `floor`, `mod`, `gcd` and `lcm`."""

from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from resimind_lean.search.reals import integers
from resimind_lean.search.reals.atoms import Expansion, atoms_of, is_closed, number, with_atoms
from resimind_lean.search.reals.definitions import absolute, floor
from resimind_lean.search.reals.limits import MOST_BITS
from resimind_lean.search.reals.numeric import exact_value
from resimind_lean.search.reals.polynomial import Problem
from resimind_lean.search.reals.proofs import CHECKED, Fact, congruent, law, trans
from resimind_lean.search.reals.rules.shared import by_law
from resimind_lean.terms.building import Expr, applied, exactly, total
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import ZERO, Term, operands

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


def of_floor(scope: "Scope", a: Expr) -> Fact | None:
    """Works out a closed floor. From any other it takes out what is whole."""
    if is_closed(a.term):
        n = exactly(exact_value(floor(a).term, MOST_BITS))
        premises = scope.whole(n), scope.need(n <= a), scope.need(a < n + 1)
        return law("floor_eq", floor(a).equals(n), a, n, *premises)
    if whole := integers.whole(scope, a):
        return Fact(is_integer(a.term), whole.proof)
    wholes = [
        unit * coefficient.floor()
        for coefficient, unit in Expansion(a).pieces()
        if coefficient.floor() and integers.whole(scope, unit)
    ]
    if not wholes:
        return None
    n = total(wholes)
    rest = scope.rewriter.tidy(a - n).value
    return by_law(
        scope, floor(a), floor(rest + n), "floor_add", floor(rest) + n, rest, n, scope.whole(n)
    )


def of_mod(scope: "Scope", a: Expr, m: Expr) -> Fact | None:
    """In a remainder, a power such as `7^(10^100)` gives way to its residue, unevaluated."""
    if m.term == ZERO:
        return law("mod_zero", applied("mod", a, m).equals(a), a)
    powers = [atom for atom in atoms_of([a.term]) if atom[-1] == "@2:pow" and is_closed(atom)]
    modulus = number(m) if powers else None
    if not (modulus and modulus.q == 1 and modulus > 0 and m.term[-1].isdigit()):
        return None
    tidied = [
        congruent(Expr(atom), [scope.rewriter.tidy(Expr(each)) for each in operands(atom)])
        for atom in powers
    ]
    if not all(
        len(each.claim.rhs) == 3 and each.claim.rhs[0].isdigit() and each.claim.rhs[1].isdigit()
        for each in tidied
    ):
        return None
    residues: dict[Term, Term] = {}
    multiples: dict[Term, Term] = {}
    wholes: dict[Term, Fact] = {}
    for place, equation in enumerate(tidied):
        base, exponent = map(fmpz, equation.claim.rhs[:2])
        r = pow(base, exponent, modulus.p)
        quotient, name = (equation.value - r) / m, Expr((f"$%{place}%",))
        claim = is_integer(quotient.term)
        wholes[name.term] = law("pow_residue", claim, base, exponent, modulus.p, r, CHECKED)
        residues[equation.claim.lhs], multiples[equation.claim.lhs] = (
            exactly(r).term,
            (m * name + r).term,
        )
    small = Expr(with_atoms(a.term, residues))
    expansion = Expansion((Expr(with_atoms(a.term, multiples)) - small) / m)
    if (
        expansion.ratio.below is not None
        or expansion.ring.content(expansion.ratio.above).q != 1
        or not wholes.keys() >= {*expansion.ring.atoms}
    ):
        return None
    n = Expr(
        with_atoms(
            expansion.expr(expansion.ratio).term, {k: fact.claim.rhs for k, fact in wholes.items()}
        )
    )
    whole = integers.by_shape(n.term, {fact.claim.rhs: fact for fact in wholes.values()})
    same = Problem(
        a.equals(small + m * n), [each for each in tidied if not each.is_trivial]
    ).solve()
    claim = applied("mod", a, m).equals(applied("mod", small, m))
    return same and law("mod_add", claim, a, small, m, n, scope.need(m.differs(0)), whole, same)


def _closed(scope: "Scope", name: str, a: Expr, b: Expr) -> Fact | None:
    x, y = number(a), number(b)
    if x is None or y is None or x.q != 1 or y.q != 1:
        return None
    m, n = abs(x.p), abs(y.p)
    result = m.gcd(n) if name == "gcd" else m.lcm(n)
    sizes = scope.need(absolute(a).equals(m)), scope.need(absolute(b).equals(n))
    return law(
        f"{name}_num", applied(name, a, b).equals(result), a, b, m, n, result, CHECKED, *sizes
    )


def of_gcd(scope: "Scope", a: Expr, b: Expr) -> Fact | None:
    """Works out a closed gcd, and takes Euclid's steps on polynomials."""
    whole = applied("gcd", a, b)
    if fact := _closed(scope, "gcd", a, b):
        return fact
    if number(b) == 0:
        return law("gcd_zero", whole.equals(absolute(a)), a, scope.whole(a))
    for dividend, divisor in ((a, b), (b, a)):
        if q := _quotient(dividend, divisor):
            shape, result = (
                applied("gcd", dividend, divisor),
                applied("gcd", divisor, dividend - q * divisor),
            )
            step = law(
                "gcd_step",
                shape.equals(result),
                dividend,
                divisor,
                q,
                *map(scope.whole, (dividend, divisor, q)),
            )
            return (
                step if dividend == a else trans(law("gcd_comm", whole.equals(shape), a, b), step)
            )
    if number(a) == 0 or a.term > b.term:
        return law("gcd_comm", whole.equals(applied("gcd", b, a)), a, b)
    return None


def _quotient(a: Expr, b: Expr) -> Expr | None:
    """A whole multiple of `b` that takes down a term of `a`."""
    expansion = Expansion(a, b.term)
    dividend, divisor = expansion.ratio, expansion.ring.ratio(b.term)
    if dividend.below is not None or divisor.below is not None or divisor.above.is_zero():
        return None
    lead, size = divisor.above.monomial(0), divisor.above.leading_coefficient()
    for exponents, coefficient in dividend.above.terms():
        gaps = [m - n for m, n in zip(exponents, lead, strict=True)]
        if min(gaps) >= 0 and abs(coefficient) >= abs(size):
            return expansion.expr(expansion.ring.context.term(fmpq(int(coefficient / size)), gaps))
    return None


def of_lcm(scope: "Scope", a: Expr, b: Expr) -> Fact | None:
    """Works out a closed lcm."""
    swapped = law("lcm_comm", applied("lcm", a, b).equals(applied("lcm", b, a)), a, b)
    return _closed(scope, "lcm", a, b) or (swapped if a.term > b.term else None)
