"""What is known of the calls that rewriting leaves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from math import lcm
from typing import TYPE_CHECKING

from flint import arb, fmpq

from resimind_lean.search.clock import GaveUp
from resimind_lean.search.reals.atoms import Expansion, atoms_of, head, is_closed, scaled
from resimind_lean.search.reals.definitions import PI, absolute, cos, exp, root, sin
from resimind_lean.search.reals.limits import HIGHEST_MULTIPLE
from resimind_lean.search.reals.numeric import as_fraction, value
from resimind_lean.search.reals.proofs import CHECKED, Fact, UnprovedError, conjuncts, law
from resimind_lean.search.reals.rules import angles, exponentials, roots, sums
from resimind_lean.search.reals.rules.shared import recast
from resimind_lean.terms.building import Expr, applied
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.term import Term, joined

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

_PLACES = 10**6  # Of the bounds on a constant in a claim that has unknowns too.
_MOST_COMPARED = 8  # Opaque calls. Each pair of them costs a search.


def facts_about(scope: "Scope", atom: Term) -> list[Fact]:
    """Returns the defining facts of a generator, as far as their premises can be shown."""
    found: list[Fact] = []
    if atom[-1][0] == "@" and not is_opaque(atom[-1]):
        with suppress(UnprovedError):
            for fact in _defining(scope, Expr(atom)):
                found.append(fact)
    if is_closed(atom) and scope is not scope.closed:
        with suppress(UnprovedError, ZeroDivisionError, GaveUp):
            low = fmpq((as_fraction(arb(value(atom))) * _PLACES - fmpq(1, 8)).floor(), _PLACES)
            if low > 0 or low + fmpq(2, _PLACES) < 0:
                found.append(scope.need(Expr(atom) > 0 if low > 0 else Expr(atom) < 0))
            found += [scope.need(Expr(atom) > low), scope.need(Expr(atom) < low + fmpq(2, _PLACES))]
    return found


def _defining(scope: "Scope", whole: Expr) -> Iterator[Fact]:
    is_open = not is_closed(whole.term)
    match head(whole):
        case "abs", [a]:
            yield law("abs_square", (whole**2).equals(a**2), a)
            yield law("abs_nonneg", whole >= 0, a)
        case "floor", [a]:
            yield law("floor_le", whole <= a, a)
            yield law("lt_floor_add_one", a < whole + 1, a)
        case "factorial", [n]:
            yield law("one_le_factorial", whole >= 1, n)
            yield law("factorial_pos", whole > 0, n)
        case "sum", _:
            yield sums.not_negative(scope, whole)
        case "lcm", [a, b]:
            claim = (applied("gcd", a, b) * whole).equals(absolute(a * b))
            fact = law("gcd_mul_lcm", claim, a, b, scope.whole(a), scope.whole(b))
            yield scope.rewriter.claim(claim).forwards(fact)
        case "pow", [a, b]:
            yield law("pow_ne_zero", whole.differs(0), a, b, scope.need(a.differs(0)))
        case "root", [n, a]:
            k = int(n.term[0])
            if k % 2:
                yield law("root_pow_odd", (whole**k).equals(a), k, a, CHECKED)
            else:
                yield law("root_pow", (whole**k).equals(a), k, a, CHECKED, scope.need(a >= 0))
            if positive := scope.prove(a > 0):
                yield law("root_pos", whole > 0, n, a, positive)
            else:
                yield law("root_nonneg", whole >= 0, n, a, scope.need(a >= 0))
        case "exp", [a]:
            yield law("exp_pos", whole > 0, a)
            if is_open:
                yield law("add_one_le_exp", a + 1 <= whole, a)
                yield law("exp_mul_le_one", whole * (1 - a) <= 1, a)
        case "ln", [a] if is_open:
            yield law("ln_le", whole <= a - 1, a, scope.need(a > 0))
            yield law("le_ln", a - 1 <= a * whole, a, scope.need(a > 0))
        case "arctan", [a] if is_open:
            yield from conjuncts(
                law("arctan_range", joined("and", [whole > -(PI / 2), whole < PI / 2]), a)
            )
        case "sin" | "cos" as name, [a]:
            yield law("pythagoras", (sin(a) ** 2 + cos(a) ** 2).equals(1), a)
            yield from _of_angle(scope, name, a)


def _of_angle(scope: "Scope", name: str, a: Expr) -> Iterator[Fact]:
    if a.term[-1] == "@1:arctan":
        (slope,) = head(a)[1]
        yield law("sin_arctan", sin(a).equals(slope * cos(a)), slope)
    elif not any(
        fact.claim.relation[0] in "<>" and set(atoms_of([a.term])) <= set(atoms_of(fact.claim[1:]))
        for fact in scope.facts
    ):
        return
    low, high = (0 * PI, PI) if name == "sin" else (-(PI / 2), PI / 2)
    low = Expr(("0",)) if name == "sin" else low
    whole = applied(name, a)
    if (above := scope.prove(low < a)) and (below := scope.prove(a < high)):
        yield law(f"{name}_pos", whole > 0, a, above, below)
    else:
        yield law(f"{name}_nonneg", whole >= 0, a, scope.need(low <= a), scope.need(a <= high))


def relations(scope: "Scope", atoms: Sequence[Term]) -> Iterator[Fact]:
    """Yields equations between generators of one family, such as `exp(x/2)` and `exp(x/3)`.

    Each is written by the finest one, here `exp(x/6)`.
    """
    yield from _equal_calls(scope, [atom for atom in atoms if is_opaque(atom[-1])])
    families: defaultdict[tuple[str, Expr], set[fmpq]] = defaultdict(set)
    for atom in atoms:
        if atom[-1] == "@2:root":
            index, radicand = head(atom)[1]
            families["root", radicand].add(fmpq(1, int(index.term[0])))
        elif atom[-1] in ("@1:exp", "@1:sin", "@1:cos"):
            (argument,) = head(atom)[1]
            if len(pieces := Expansion(argument).pieces()) == 1 and pieces[0][0] > 0:
                families["exp" if atom[-1] == "@1:exp" else "angle", pieces[0][1]].add(pieces[0][0])
    for (family, unit), fractions in families.items():
        finest = lcm(*(int(each.q) for each in fractions))
        multiples = sorted(int((each * finest).p) for each in fractions)
        is_part_of_pi = family == "angle" and unit == PI
        if (len(fractions) > 1 or is_part_of_pi) and max(
            *multiples, finest * is_part_of_pi
        ) <= HIGHEST_MULTIPLE:
            with suppress(UnprovedError):
                if family == "angle":
                    yield from angles.multiples(
                        scope, unit, finest, [*multiples, *[finest] * is_part_of_pi]
                    )
                else:
                    yield from _powers(scope, family, unit, finest, multiples)


def _equal_calls(scope: "Scope", opaque: Sequence[Term]) -> Iterator[Fact]:
    """Calls of one opaque function are equal where the facts make their arguments equal."""
    for first, second in combinations(opaque[:_MOST_COMPARED] if scope.facts else (), 2):
        if first[-1] == second[-1]:
            with suppress(UnprovedError):
                yield recast(scope, Expr(first), *head(second)[1])


def _powers(
    scope: "Scope", family: str, unit: Expr, finest: int, multiples: list[int]
) -> Iterator[Fact]:
    base = root(finest, unit) if family == "root" else exp(scaled(fmpq(1, finest), unit))
    yield from facts_about(scope, base.term)
    for k in multiples:
        if k > 1 and family == "root":
            yield roots.shown_to_be(scope, finest // k, unit, base**k)
        elif k > 1:
            yield exponentials.as_power(scope, scaled(fmpq(k, finest), unit), k, head(base)[1][0])
