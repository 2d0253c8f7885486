"""Rewriting terms, from the inside out, until only generators are left."""

from contextlib import suppress
from operator import truediv
from typing import TYPE_CHECKING

from resimind_lean.search.algebra import Polynomial, Ratio, unknowns_in
from resimind_lean.search.clock import check_time
from resimind_lean.search.facts import Facts
from resimind_lean.search.ideal import Ideal, substitute
from resimind_lean.search.reals.atoms import Expansion, atoms_of, collected, head, is_closed, number
from resimind_lean.search.reals.definitions import DEFINITIONS, filled, is_defined
from resimind_lean.search.reals.polynomial import Problem, outer_divisors
from resimind_lean.search.reals.proofs import (
    Fact,
    Restated,
    UnprovedError,
    by_definition,
    congruent,
    fresh,
    refl,
    rewritten,
    trans,
    within,
)
from resimind_lean.search.reals.rules.table import AS_WRITTEN, RULES
from resimind_lean.terms.building import Expr, exactly
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.term import CONNECTIVES, Claim, Term, bound_by, sides, summands

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

FEW_DIVISORS = 3
_LONGEST_UNTIDY = (
    30  # Tokens. A longer result is multiplied out, so that nesting cannot blow it up.
)
_MOST_CONJUGATED = 7  # Each further root may double the number of terms.


class Rewriter:
    """Gives each term an equation whose right side has only generators as atoms."""

    def __init__(self, scope: "Scope") -> None:
        self._scope = scope
        self._values: dict[Term, Fact] = {}
        self._normal: dict[Term, Fact] = {}

    def fix(self, equation: Fact) -> bool:
        """Takes `x = value` as the rule for `x`, unless it has one, or the value depends on `x`."""
        name, waiting, seen = equation.claim.lhs, [equation.claim.rhs], set[Term]()
        while waiting:
            new = {(token,) for token in waiting.pop() if token[0] == "$"} - seen
            seen |= new
            waiting += (self._values[each].claim.rhs for each in new if each in self._values)
        if name in seen or name in self._values:
            return False
        self._values[name] = equation
        return True

    def term(self, a: Expr) -> Fact:
        """Returns `a = b`, where the atoms of `b` are generators."""
        if (shorter := collected(a)) != a and (same := self._identity(a, shorter)):
            return trans(same, self.term(shorter))
        return rewritten(a, [self._atom(atom) for atom in atoms_of([a.term])])

    def _identity(self, a: Expr, b: Expr) -> Fact | None:
        with suppress(UnprovedError):
            return Problem(a.equals(b), self._scope.divisors_in(a.equals(b))).as_identity()
        return None

    def claim(self, claim: Claim) -> Restated:
        """Returns the claim with both sides rewritten."""
        pair = [Expr(side) for side in claim[1:]]
        if claim.relation not in CONNECTIVES and any(collected(side) != side for side in pair):
            return Restated.by_sides(claim, *map(self.term, pair))
        return Restated.of(claim, [self._atom(atom) for atom in atoms_of(claim[1:])])

    def tidy(self, a: Expr) -> Fact:
        """Like `term`, but the result is also multiplied out, so that equal terms look alike."""
        equation = self.term(a)
        if (
            is_closed(equation.claim.rhs)
            and len(outer_divisors(equation.value.equals(0))) > FEW_DIVISORS
        ):
            equation = trans(equation, self.by_summands(equation.value))
        with suppress(UnprovedError, ZeroDivisionError):
            return trans(
                equation, self._scope.need(equation.value.equals(self._tidied(equation.value)))
            )
        return equation

    def by_summands(self, a: Expr) -> Fact:
        """Tidies each summand alone, since a common divisor of many roots would be vast."""
        holes, template = [], list[str]()
        waiting: list[Term | str] = [a.term]
        while waiting:
            part = waiting.pop()
            if isinstance(part, str):
                template.append(part)
            elif len(parts := summands(part)) > 1:
                for minus, each in reversed(parts[1:]):
                    waiting += ("-" if minus else "+", each)
                waiting.append(parts[0][1])
            elif part == a.term:
                return refl(a)
            else:
                holes.append((fresh(), self.tidy(Expr(part))))
                template += holes[-1][0].term
        return within(tuple(template), holes)

    def _tidied(self, a: Expr) -> Expr:
        if (value := number(a)) is not None:
            return exactly(value)
        if atoms_of([a.term]) == [a.term]:
            return a
        radicands = [each.term for atom in atoms_of([a.term]) for each in _radicand(atom)[:1]]
        expansion = Expansion(a, *radicands)
        ratio = _without_powers_of_roots(
            expansion, expansion.ratio.above
        ) / _without_powers_of_roots(expansion, expansion.ratio.denominator)
        tidied = expansion.expr(_rationalised(expansion, ratio))
        return self._constant(tidied) or tidied

    def _constant(self, a: Expr) -> Expr | None:
        """The number that the equations in force make of the term, if they do."""
        has_angles = not is_closed(a.term) and any(t in ("@1:sin", "@1:cos") for t in a.term)
        if not has_angles and all(fact.claim.relation != "=" for fact in self._scope.facts):
            return None
        if "@1:exp" in a.term or "@1:ln" in a.term:  # That would undo what `monotone` does.
            return None
        facts = [fact.claim for fact in self._scope.bearing_on([a.equals(0)])]
        expansion = Expansion(a, *sides(facts))
        ideal = Ideal(Facts(expansion.ring, facts))
        above, below = map(ideal.normal, (expansion.ratio.above, expansion.ratio.denominator))
        value = expansion.expr(Ratio(above, below))
        return value if number(value) is not None and not ideal.normal(below**0).is_zero() else None

    def _atom(self, atom: Term) -> Fact:
        if atom not in self._normal:
            check_time()
            closed = self._scope.closed
            if atom in self._values:
                found = trans(self._values[atom], self.term(self._values[atom].value))
            elif atom[-1][0] == "$":
                found = refl(Expr(atom))
            elif closed is not self._scope and is_closed(atom):
                found = closed.rewriter._atom(atom)
            else:
                found = self._call(Expr(atom))
            self._normal[atom] = found
        return self._normal[atom]

    def _call(self, whole: Expr) -> Fact:
        (name, operands), token = head(whole), whole.term[-1]
        if name in AS_WRITTEN and not is_opaque(token):
            with suppress(UnprovedError):
                if step := AS_WRITTEN[name](self._scope, *operands):
                    return self._continued(step)
        if is_defined(token):
            return self._continued(by_definition(whole, filled(DEFINITIONS[name], *operands)))
        tidied = congruent(
            whole, [self.tidy(each) for each in (operands[:-1] if bound_by(token) else operands)]
        )
        if not tidied.is_trivial:
            return trans(tidied, self._atom(tidied.claim.rhs))
        self._normal[whole.term] = refl(whole)  # While its rule runs, a call is a generator.
        if name in RULES and not is_opaque(token):
            with suppress(UnprovedError, ZeroDivisionError):
                step = RULES[name](self._scope, *([whole] if bound_by(token) else operands))
                if step and not step.is_trivial:
                    return self._continued(step)
        return refl(whole)

    def _continued(self, step: Fact) -> Fact:
        equation = trans(step, self.term(step.value))
        if len(equation.claim.rhs) > _LONGEST_UNTIDY:
            return trans(equation, self.tidy(equation.value))
        return equation


def _radicand(atom: Term) -> tuple[Expr, int] | tuple[()]:
    """The term of which the atom is a root, and the root's index."""
    match head(atom):
        case "root", [index, radicand] if index.term[-1].isdigit() and atom[-1] == "@2:root":
            return radicand, int(index.term[0])
        case "abs", [operand] if atom[-1] == "@1:abs":
            return operand**2, 2
    return ()


def _rationalised(expansion: Expansion, ratio: Ratio) -> Ratio:
    """Takes the square roots of numbers out of a divisor, by multiplying with its conjugates."""
    ring, places = expansion.ring, unknowns_in(ratio.denominator)
    is_surd = all(
        len(a := ring.atoms[p]) == 3 and a[::2] == ("2", "@2:root") and a[1].isdigit()
        for p in places
    )
    for place in sorted(places) if is_surd and len(places) <= _MOST_CONJUGATED else ():
        if (below := ratio.denominator).degrees()[place] > 0:
            conjugate = substitute(below, place, -ring.context.gen(place))
            parts = (
                _without_powers_of_roots(expansion, part * conjugate)
                for part in (ratio.above, below)
            )
            ratio = truediv(*parts)
    return ratio


def _without_powers_of_roots(expansion: Expansion, polynomial: Polynomial) -> Ratio:
    ring, result = expansion.ring, Ratio(polynomial)
    for place, atom in sorted(enumerate(ring.atoms), key=lambda each: -len(each[1])):
        if (found := _radicand(atom)) and result.above.degrees()[place] >= found[1]:
            rest, scale, total = result.above, Ratio(ring.constant(1)), Ratio(ring.constant(0))
            while not rest.is_zero():
                rest, low = divmod(rest, ring.context.gen(place) ** found[1])
                total, scale = total + scale * Ratio(low), scale * ring.ratio(found[0].term)
            result = total / Ratio(result.denominator)
    return result
