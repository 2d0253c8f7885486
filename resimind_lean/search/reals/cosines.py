"""Equations between the sines and cosines of rational multiples of π.

Each is a cosine of a multiple of one angle `π/n`. Products of those turn into sums, until the
difference of the sides is linear. The linear relations between them all say that the corners of a
regular polygon add up to zero, so multiplying by `sin(π/p)`, for each odd prime `p` in `n`, makes a
sum that is zero cancel term by term.
"""

from math import lcm
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from resimind_lean.search import certificate
from resimind_lean.search.algebra import Polynomial, Ring
from resimind_lean.search.certificate import Absurd
from resimind_lean.search.clock import check_time
from resimind_lean.search.reals.atoms import Expansion, atoms_of, head
from resimind_lean.search.reals.definitions import PI, cos, root
from resimind_lean.search.reals.polynomial import Problem
from resimind_lean.search.reals.proofs import CHECKED, Fact, law, rewritten, trans
from resimind_lean.terms.building import Expr, exactly
from resimind_lean.terms.term import Claim, Term

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_FINEST = 720  # Parts of π. Each cosine below a right angle is a variable.
_MOST_PRODUCTS = 2_000
_SURDS = {root(2, 2).term: (fmpq(1, 4), 2, 0), root(2, 3).term: (fmpq(1, 6), 2, 0)}
_SURDS[root(2, 5).term] = (fmpq(1, 5), 4, -1)


def _as_cosine(atom: Term) -> tuple[fmpq, int, int] | None:
    """The part of π, the factor and the constant with which the atom is `factor * cos + constant`."""
    name, operands = head(atom)
    if name not in ("sin", "cos") or len(pieces := Expansion(operands[0]).pieces()) != 1:
        return _SURDS.get(atom)
    part, unit = pieces[0]
    return (part if name == "cos" else fmpq(1, 2) - part, 1, 0) if unit == PI else None


def by_cosines(scope: "Scope", goal: Claim, divided: list[Fact]) -> Fact | None:
    """Returns a closed equation whose atoms are such values. `divided` has its divisors' facts."""
    atoms = atoms_of(goal[1:])
    forms = {atom: form for atom in atoms if (form := _as_cosine(atom))}
    n = lcm(2, *(int(part.q) for part, _, _ in forms.values()))
    if len(forms) < len(atoms) or forms.keys() <= _SURDS.keys() or n > _FINEST:
        return None
    circle = _Circle(scope, n)
    known = []
    for atom, (part, factor, constant) in forms.items():
        value = circle.cosine(int((part * n).p))
        claim = Expr(atom).equals(value if factor == 1 else factor * value + constant)
        known.append(_root_of_five(scope, claim) if constant else scope.need(claim))
    expansion = Expansion(Expr(goal.difference()))
    numerator = rewritten(expansion.expr(expansion.ratio.above), known)
    if not (zero := circle.vanishing(numerator.value)):
        return None
    return Problem(goal, [*divided, trans(numerator, zero)]).by_equations()


def _root_of_five(scope: "Scope", claim: Claim) -> Fact:
    value = Expr(claim.rhs)
    premises = scope.need(value >= 0), scope.need((value**2).equals(5))
    return law("root_eq", claim, 2, exactly(5), value, CHECKED, *premises)


class _Circle:
    """The cosines of the multiples of `π/n`, and the equations that have been used on them."""

    def __init__(self, scope: "Scope", n: int) -> None:
        self._scope, self._n, self._step = scope, n, PI / n
        self._ring = Ring([self.cosine(k).term for k in range(n)], as_atoms=True)
        self._cofactors: dict[Fact, Polynomial] = {}
        self._rules: dict[tuple[int, ...], tuple[Fact, Polynomial]] = {}

    def cosine(self, k: int) -> Expr:
        return cos(k * self._step)

    def _rule(self, key: tuple[int, ...]) -> Fact:
        """The equation that rewrites one cosine, or a product of two."""
        if key == (0,):
            return self._scope.need(self.cosine(0).equals(1))
        if len(key) == 1:
            j, k = key[0], self._n - key[0]
            claim = self.cosine(j).equals(-self.cosine(k))
            return law("cos_supplement", claim, j, k, self._n, CHECKED)
        j, k = key
        product = 2 * (self.cosine(j) * self.cosine(k))
        claim = product.equals(self.cosine(j + k) + self.cosine(k - j))
        return law("cos_product", claim, self._step, j, k, j + k, k - j, CHECKED)

    def _linear(self, rest: Polynomial) -> Polynomial | None:
        """Rewrites until the polynomial is linear in the cosines of acute angles."""
        ring, done = self._ring, self._ring.constant(0)
        while not rest.is_zero():
            check_time()
            term = ring.context.term(rest.leading_coefficient(), rest.monomial(0))
            ks = [
                k for k, power in enumerate(rest.monomial(0)) if power for _ in range(min(power, 2))
            ]
            key = next(
                ((k,) for k in ks if not 0 < 2 * k < self._n), tuple(ks[:2] if len(ks) > 1 else ())
            )
            if not key:
                rest, done = rest - term, done + term
                continue
            if key not in self._rules:
                fact = self._rule(key)
                self._rules[key] = fact, ring.ratio(fact.claim.difference()).above
            fact, zero = self._rules[key]
            scale = 2 if len(key) == 2 or 2 * key[0] == self._n else 1
            cofactor = term / scale
            for k in key:
                cofactor /= ring.context.gen(k)
            rest -= cofactor * zero
            self._cofactors[fact] = cofactor + self._cofactors.get(fact, 0)
            if len(self._rules) > _MOST_PRODUCTS:
                return None
        return done

    def _shown(self, goal: Claim, start: list[Fact]) -> Fact:
        """The goal, whose denial times the `start` facts is a sum of the rules that were used."""
        used, self._cofactors = self._cofactors, {}
        cofactors = {fact: Expr(self._ring.term(-q)) for fact, q in used.items() if not q.is_zero()}
        problem = Problem(goal, [*start, *cofactors])
        unit = certificate.multiply(
            certificate.fact(problem.goal.negation()), *map(problem.witness, start)
        )
        parts = (
            certificate.multiply(problem.witness(q), problem.witness(fact))
            for fact, q in cofactors.items()
        )
        return problem.shown_by(Absurd(certificate.add(unit, *parts)))

    def vanishing(self, zero: Expr) -> Fact | None:
        """Returns that a polynomial in the cosines is zero."""
        if (linear := self._linear(self._ring.ratio(zero.term).above)) is None:
            return None
        value = Expr(self._ring.term(linear))
        first = self._shown(zero.equals(value), [])
        if linear.is_zero():
            return first
        n, sines = self._n, []
        for prime, _ in fmpz(n).factor():
            if prime > 2:
                sines.append(self._scope.need(self.cosine(n // 2 - n // int(prime)).differs(0)))
                linear *= self._ring.ratio(sines[-1].claim.lhs).above
        if (rest := self._linear(linear)) is None or not rest.is_zero():
            return None
        return trans(first, self._shown(value.equals(0), sines))
