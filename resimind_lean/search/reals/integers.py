"""Showing that a term is an integer."""

from math import factorial, prod
from typing import TYPE_CHECKING

from flint import fmpz

from resimind_lean.search.algebra import Polynomial
from resimind_lean.search.clock import check_time
from resimind_lean.search.facts import Facts
from resimind_lean.search.ideal import Ideal
from resimind_lean.search.reals.atoms import Expansion, atoms_of, head, with_atoms
from resimind_lean.search.reals.definitions import power
from resimind_lean.search.reals.proofs import Fact, UnprovedError, law
from resimind_lean.terms.building import Expr, applied, exactly, total
from resimind_lean.terms.functions import is_integer, is_opaque
from resimind_lean.terms.term import ONE, Term, sides

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_OPERATIONS = {"+": "whole_add", "-": "whole_sub", "*": "whole_mul"}
_HIGHEST_DEGREE = 200  # Of a polynomial that is written in binomials.


def transferred(equation: Fact, whole: Fact) -> Fact:
    """Returns that `a` is an integer, from `a = b` and that `b` is one."""
    if equation.is_trivial:
        return whole
    a = Expr(equation.claim.lhs)
    return law("whole_of_eq", is_integer(a.term), a, equation.value, equation, whole)


def by_shape(term: Term, atoms: dict[Term, Fact]) -> Fact:
    """Returns that sums and products of numerals and of the `atoms` are an integer."""
    starts = {atom[0]: None for atom in atoms}
    stack: list[Fact] = []
    place = 0
    while place < len(term):
        here = (
            [a for a in atoms if term[place : place + len(a)] == a] if term[place] in starts else []
        )
        token, atom = term[place], max(here, key=len, default=None)
        place += len(atom or "1")
        if atom:
            stack.append(atoms[atom])
        elif token in _OPERATIONS:
            a, b = stack[-2:]
            claim = is_integer((*a.claim.rhs, *b.claim.rhs, token))
            stack[-2:] = [law(_OPERATIONS[token], claim, a.value, b.value, a, b)]
        elif token[0] in "~^":
            a, exponent = stack[-1], [int(token[1:])] if token != "~" else []
            name = "whole_pow" if exponent else "whole_neg"
            stack[-1] = law(name, is_integer((*a.claim.rhs, token)), a.value, *exponent, a)
        else:
            stack.append(law("whole_num", is_integer((token,)), fmpz(token)))
    return stack[0]


def whole_atom(scope: "Scope", atom: Term) -> Fact | None:
    """Returns that a generator is an integer, if it is known to be one."""
    if atom in scope.integers or is_opaque(atom[-1]):
        return scope.integers.get(atom)
    try:
        match head(atom):
            case "floor" | "gcd" | "lcm" | "factorial" as name, operands:
                return law(f"whole_{name}", is_integer(atom), *operands)
            case "binom", [a, k]:
                return law("whole_binom", is_integer(atom), a, k, scope.whole(a))
            case "pow", [a, n]:
                return whole_power(scope, a, n)
            case "exp", [exponent] if found := as_power(exponent):
                equation = scope.need(Expr(atom).equals(power(*found)))
                return transferred(equation, whole_power(scope, *found))
    except UnprovedError:
        return None
    return None


def whole_power(scope: "Scope", a: Expr, n: Expr) -> Fact:
    """Returns that `a^n` is an integer, or raises `UnprovedError`."""
    premises = scope.whole(a), scope.whole(n), scope.need(n >= 0)
    return law("whole_power", is_integer(power(a, n).term), a, n, *premises)


def as_power(exponent: Expr) -> tuple[Expr, Expr] | None:
    """Returns the base `p` and the exponent `n`, if this is `n * ln(p)` for a numeral `p`."""
    expansion = Expansion(exponent)
    for place, atom in enumerate(expansion.ring.atoms):
        if (
            len(atom) == 2
            and atom[1] == "@1:ln"
            and atom[0].isdigit()
            and expansion.ratio.below is None
        ):
            n, rest = divmod(expansion.ratio.above, expansion.ring.context.gen(place))
            return (Expr(atom[:1]), expansion.expr(n)) if rest.is_zero() else None
    return None


def as_written(scope: "Scope", a: Expr) -> Fact | None:
    """Returns that a term is an integer by its very shape, without working out any power in it."""
    atoms = atoms_of([a.term])
    if "/" in with_atoms(a.term, dict.fromkeys(atoms, ONE)):
        return None
    facts = {atom: fact for atom in atoms if (fact := whole_atom(scope, atom))}
    return by_shape(a.term, facts) if len(facts) == len(atoms) else None


def whole(scope: "Scope", a: Expr) -> Fact | None:
    """Returns that a rewritten term is an integer, if it is one for all integer values of its atoms."""
    expansion = Expansion(a)
    ring, polynomial = expansion.ring, expansion.ratio.above
    if expansion.ratio.below is not None:
        return _by_equations(scope, a)
    used = [
        atom for atom, degree in zip(ring.atoms, polynomial.degrees(), strict=False) if degree > 0
    ]
    atoms = {atom: fact for atom in used if (fact := whole_atom(scope, atom))}
    if len(atoms) < len(used):
        return None
    same = expansion.expr(polynomial)
    if ring.content(polynomial).q != 1:
        if found := _in_binomials(expansion, polynomial, atoms):
            same = found
        else:
            return _by_residues_of_bases(scope, a, expansion)
    return transferred(scope.need(a.equals(same)), by_shape(same.term, atoms))


def _by_equations(scope: "Scope", a: Expr) -> Fact | None:
    """If `b` is `a * floor(b/a)`, then `b^2/a` is a polynomial."""
    equations = [
        f.claim for f in scope.facts if f.claim.relation == "=" and "@1:floor" in f.claim.as_term()
    ]
    if not equations:
        return None
    expansion = Expansion(a, *sides(equations))
    ideal = Ideal(Facts(expansion.ring, equations))
    above, below = map(ideal.normal, (expansion.ratio.above, expansion.ratio.denominator))
    if below.is_zero() or not (above % below).is_zero():
        return None
    quotient = expansion.expr(above / below)
    fact = whole(scope, quotient)
    return fact and transferred(scope.need(a.equals(quotient)), fact)


def _in_binomials(expansion: Expansion, rest: Polynomial, atoms: dict[Term, Fact]) -> Expr | None:
    """A polynomial has only integer values just if it is a whole combination of binomials."""
    ring, summands = expansion.ring, []
    if rest.total_degree() > _HIGHEST_DEGREE:
        return None
    while not rest.is_zero():
        check_time()
        exponents = [int(k) for k in rest.monomial(0)]
        scale = rest.leading_coefficient()
        coefficient = scale * prod(map(factorial, exponents))
        if coefficient.q != 1:
            return None
        falling, summand = ring.constant(scale), exactly(coefficient)
        for place, k in enumerate(exponents):
            for j in range(k):
                falling *= ring.context.gen(place) - j
            if k:
                atom = Expr(ring.atoms[place])
                binomial = applied("binom", atom, k)
                claim = is_integer(binomial.term)
                atoms[binomial.term] = law("whole_binom", claim, atom, exactly(k), atoms[atom.term])
                summand *= binomial
        rest -= falling
        summands.append(summand)
    return total(summands)


def _by_residues_of_bases(scope: "Scope", a: Expr, expansion: Expansion) -> Fact | None:
    """In `(4^n - 1)/3`, a base may give way to its residue."""
    ring, polynomial = expansion.ring, expansion.ratio.above
    modulus = ring.content(polynomial).q
    powers = [head(atom)[0] == "exp" and as_power(head(atom)[1][0]) for atom in ring.atoms]
    exponents = {found[1] for found in powers if found}
    if len(exponents) != 1:
        return None
    (n,), steps, atoms, rest = exponents, [], {}, []
    for monomial, coefficient in polynomial.terms():
        pairs = list(zip(powers, monomial, strict=True))
        base = prod(fmpz(found[0].term[0]) ** int(k) for found, k in pairs if found)
        others = ring.term(
            ring.context.term(coefficient, [0 if found else k for found, k in pairs])
        )
        big, small, m = exactly(base), exactly(base % modulus or modulus), exactly(modulus)
        rest.append(Expr(others) * power(small, n))
        if big != small:
            quotient = (power(big, n) - power(small, n)) / m
            premises = (
                *map(scope.whole, (big, small, n)),
                scope.need(n >= 0),
                scope.whole((big - small) / m),
            )
            atoms[quotient.term] = law(
                "whole_pow_sub", is_integer(quotient.term), big, small, m, n, *premises
            )
            multiplier = Expr(others) * m
            atoms[multiplier.term] = scope.whole(multiplier)
            steps.append(multiplier * quotient)
    if not steps:
        return None
    remainder = total(rest)
    atoms[remainder.term] = scope.whole(remainder)
    same = total(steps) + remainder
    return transferred(scope.need(a.equals(same)), by_shape(same.term, atoms))
