"""Handing claims to the polynomial searches, with a variable in place of each call."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from flint import fmpq, fmpq_mat

from resimind_lean.search import certificate
from resimind_lean.search.algebra import Polynomial, checked_product, unknowns_in
from resimind_lean.search.certificate import Absurd, Proof, Witness, cited_facts
from resimind_lean.search.clock import GaveUp, check_time
from resimind_lean.search.facts import Facts
from resimind_lean.search.ideal import Ideal
from resimind_lean.search.methods import Search
from resimind_lean.search.reals.atoms import Expansion, atoms_of, with_atoms
from resimind_lean.search.reals.numeric import sign, value
from resimind_lean.search.reals.proofs import Fact, Step
from resimind_lean.terms.building import Expr
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.functions import PI
from resimind_lean.terms.term import FALSE, ZERO, Claim, Term, nonzero, replaced, sides
from resimind_lean.terms.values import value_at

_TRIES = 6  # At a point that meets the facts and not the goal, which saves a search for a proof.
_HIGHEST_ALGEBRAIC_DEGREE = 130


def _names(terms: Iterable[Term]) -> dict[Term, Term]:
    calls = (atom for atom in atoms_of(terms) if atom[-1][0] == "@")
    return {atom: (f"$%{place}",) for place, atom in enumerate(calls)}


def outer_divisors(claim: Claim) -> list[Term]:
    """Returns the divisors that are not inside a call."""
    if "/" not in claim.lhs and "/" not in claim.rhs:
        return []
    names = _names(claim[1:])
    back = {name[0]: atom for atom, name in names.items()}
    return [replaced(d, back) for d in divisors(with_atoms(side, names) for side in claim[1:])]


class Problem:
    """A goal and some facts. They must include that each outer divisor in them is not zero."""

    def __init__(self, goal: Claim, facts: Sequence[Fact]) -> None:
        self._goal = goal
        self._names = _names(sides([goal, *(fact.claim for fact in facts)]))
        self._facts = {self._named(fact.claim): fact for fact in facts}
        self.goal, self.known = self._named(goal), list(self._facts)
        self._claims = self.known if goal == FALSE else [*self.known, self.goal.negation()]
        self._search = Search([self.goal, *self.known])

    def _named(self, claim: Claim) -> Claim:
        return Claim(claim.relation, *(with_atoms(side, self._names) for side in claim[1:]))

    def as_identity(self) -> Fact | None:
        """Returns the goal if its sides are the same rational function of the atoms."""
        if not self._search.is_identity(self.goal):
            return None
        return self.shown_by(Absurd(certificate.fact(self.goal.negation())))

    @property
    def atoms(self) -> list[Term]:
        """The atoms of the goal and the facts."""
        return atoms_of(sides([self._goal, *(fact.claim for fact in self._facts.values())]))

    def by_equations(self) -> Fact | None:
        """Returns the goal if it follows without the order."""
        proof = self._search.by_algebra(self._claims)
        return self.shown_by(proof) if proof else None

    def solve(self, *, thorough: bool = False) -> Fact | None:
        """Returns the goal if a search proves it. `thorough` adds those that may take seconds."""
        proof = self._by_signs()
        if not proof and self._search.point(self._claims, _TRIES) is None:
            try:
                proof = self._search.refute(self._claims, thorough=thorough)
            except GaveUp:
                check_time()
        return self.shown_by(proof) if proof else None

    def values_at_a_point(self, terms: Sequence[Expr]) -> list[fmpq]:
        """Returns what the terms are at a point where the goal fails, if one is found."""
        if (point := self._search.point(self._claims, 10 * _TRIES)) is None:
            return []
        return [value_at(with_atoms(each.term, self._names), point) for each in terms]

    def _by_signs(self) -> Proof | None:
        """A sum of products of atoms that are not negative needs no solver."""
        if self.goal.relation == "=":
            return None
        ring = self._search.ring
        ratio, denial = ring.ratio(self.goal.difference()), certificate.fact(self.goal.negation())
        if ratio.below is not None:
            return None
        signs = {
            each.rhs: (claim, each.relation == "<")
            for relation in ("<=", "<")
            for claim in self.known
            if (each := claim.oriented()).relation == relation and each.lhs == ZERO
        }
        is_unequal = self.goal.relation == "!="
        flip = is_unequal and not ratio.above.is_zero() and ratio.above.leading_coefficient() < 0
        summands, is_strict = list[Witness](), False
        for exponents, coefficient in (-ratio.above if flip else ratio.above).terms():
            powers = [(atom, int(k)) for atom, k in zip(ring.atoms, exponents, strict=False) if k]
            if coefficient < 0 or any(k > 8 or (k % 2 and atom not in signs) for atom, k in powers):
                return None
            factors = [certificate.constant(coefficient)]
            for atom, k in powers:
                if atom in signs:
                    factors += [certificate.fact(signs[atom][0])] * k
                else:
                    factors += [certificate.square(certificate.anything(atom))] * (k // 2)
            is_strict |= all(signs.get(atom, (None, False))[1] for atom, _ in powers)
            summands.append(certificate.multiply(*factors))
        if not is_strict and self.goal.relation not in ("<=", ">="):
            return None
        return Absurd(
            certificate.add(
                *summands, certificate.negate(denial) if is_unequal and not flip else denial
            )
        )

    def witness(self, source: Fact | Expr) -> Witness:
        """Returns the witness for one of the facts, or for a term of unknown sign."""
        if isinstance(source, Fact):
            return certificate.fact(self._named(source.claim))
        return certificate.anything(with_atoms(source.term, self._names))

    def shown_by(self, proof: Proof) -> Fact:
        """Returns the goal, given a proof that refutes its denial. Facts that it does not use are left out."""
        denial = self.goal.negation()
        cited = set(cited_facts(certificate.encode(proof, [*self.known, denial])))
        used = [claim for place, claim in enumerate(self.known) if place in cited]
        needed = set(map(nonzero, divisors(sides([self.goal, *used]))))
        used = [
            claim for place, claim in enumerate(self.known) if place in cited or claim in needed
        ]
        calls = {name[0][1:]: Expr(atom) for atom, name in self._names.items()}
        encoded = certificate.encode(proof, [*used, denial])
        parts = [calls, tuple(used), self.goal, encoded, [self._facts[claim] for claim in used]]
        return Fact(self._goal, Step("algebra", parts))


def annihilator(zero: Expr, equations: Sequence[Claim]) -> Expr | None:
    """Returns a number that is not zero, and that the equations make zero when `zero` multiplies it.

    The equations of `sqrt(3 + 2*sqrt(2))` cannot tell it from its negative, but they do give a
    polynomial `t * g(t)` that vanishes at `zero`. Then `g(zero)` is such a number.
    """
    expansion = Expansion(zero, *sides(equations))
    ring = expansion.ring
    ideal = Ideal(Facts(ring, equations))
    for factor, _ in ring.factor(ideal.normal(expansion.ratio.above))[1]:
        atoms = [ring.atoms[place] for place in unknowns_in(factor)]
        with suppress(ZeroDivisionError):
            if (
                all(map(_is_algebraic, atoms))
                and not sign(value(ring.term(factor)))
                and (rest := _cofactor(factor, ideal))
            ):
                return expansion.expr(rest / ring.content(rest))
    return None


def _is_algebraic(atom: Term) -> bool:
    if atom[-1] == "@2:root":
        return all(map(_is_algebraic, atoms_of([atom[:-1]])))
    return atom[-1] in ("@1:sin", "@1:cos") and (
        atom[-2] == "@1:arctan" or atoms_of([atom[:-1]]) == [PI]
    )


def _cofactor(zero: Polynomial, ideal: Ideal) -> Polynomial | None:
    powers = [zero.context().constant(1), zero]
    while len(powers) < _HIGHEST_ALGEBRAIC_DEGREE:
        for _ in range(len(powers)):
            powers.append(ideal.normal(checked_product(powers[-1], zero)))
        columns = [dict(each.terms()) for each in powers[1:]]
        rows = list({row: None for column in columns for row in column})
        entries = [column.get(row, 0) for row in rows for column in columns]
        reduced, rank = fmpq_mat(len(rows), len(columns), entries).rref()
        if rank < len(columns):
            return powers[rank] - sum(powers[k] * reduced[k, rank] for k in range(rank))
    return None
