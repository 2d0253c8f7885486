"""Rules for finite sums and products: by induction on a closed form, or term by term."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from resimind_lean.search.algebra import Ratio
from resimind_lean.search.reals.antidifference import antidifference
from resimind_lean.search.reals.atoms import Expansion, atoms_of, head, number
from resimind_lean.search.reals.limits import HIGHEST_MULTIPLE, MOST_TERMS, at_most
from resimind_lean.search.reals.proofs import (
    Fact,
    Step,
    UnprovedError,
    assume,
    by_definition,
    fresh,
    given,
    law,
)
from resimind_lean.terms.building import Expr, exactly, total, unknown
from resimind_lean.terms.functions import is_integer
from resimind_lean.terms.term import ONE, ZERO, Claim, binding, bound_by, is_name, replaced

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope

Function = Callable[[Expr], Expr]
ClosedForm = tuple[Expr, Expr]
"""A variable, and the sum or product up to it."""
_FEW_TERMS = 12  # No more than these are quicker to write out than to do by induction.
_INDEX = "#"


def body_of(whole: Expr) -> Function:
    """Returns the last operand of a call that binds a name, as a function of that name."""
    index, body = bound_by(whole.term[-1]) or "", head(whole)[1][-1]
    return lambda k: Expr(replaced(body.term, {index: k.term}))


def as_lambda(function: Function) -> Step:
    """Returns the function as an argument for a law."""
    k = fresh()
    return given(k, function(k))


def note_closed_form(scope: "Scope", claim: Claim) -> None:
    """If the claim gives a value to one sum up to `n`, keeps that as the closed form to try."""
    found = [atom for atom in atoms_of(claim[1:]) if bound_by(atom[-1]) and atom[-1][1] == "3"]
    if claim.relation != "=" or len(found) != 1:
        return
    (whole,), k = found, fresh()
    low, high, body = head(whole)[1]
    bound, gap = Expansion(high), Expansion(Expr(claim.difference()))
    if (
        len(bound.ring.atoms) != 1
        or not is_name(name := bound.ring.atoms[0])
        or name[0] in low.term + body.term
    ):
        return
    shift, place = Expansion(high - Expr(name)), gap.ring.atoms.index(whole)
    above = gap.ratio.above
    if shift.ratio.above.is_constant() and above.degrees()[place] == 1:
        slope = above.derivative(place)
        value = gap.expr(Ratio(slope * gap.ring.context.gen(place) - above, slope))
        closed = value.at({name[0][1:]: k - shift.expr(shift.ratio)})
        scope.closed_forms[(*low.term, *body.term, whole[-1])] = (k, closed)


def of_sum(scope: "Scope", whole: Expr) -> Fact | None:
    """Rewrites a sum or a product, whose bounds are tidy."""
    (name, (low, high, body)), f = head(whole), body_of(whole)
    count = number(scope.rewriter.tidy(high + 1 - low).value)
    if count is not None and count <= 0:
        result = exactly(int(name == "product"))
        return law(
            f"{name}_empty",
            whole.equals(result),
            low,
            high,
            as_lambda(f),
            scope.need(high + 1 <= low),
        )
    if count is None or count > _FEW_TERMS:
        for closed_form in _closed_forms(scope, whole):
            with suppress(UnprovedError, ZeroDivisionError):
                return _by_induction(scope, whole, closed_form)
    if count is not None:
        at_most(count, MOST_TERMS, "the number of terms")
        operator, start = ("+", ZERO) if name == "sum" else ("*", ONE)
        terms = [f(low + step) for step in range(int(count.p))]
        written = Expr((*start, *(token for each in terms for token in (*each.term, operator))))
        enough = scope.need((high + 1).equals(low + count))
        return law(
            f"{name}_unrolled", whole.equals(written), low, high, as_lambda(f), count.p, enough
        )
    shift = Expansion(high).constant()
    if 0 < shift <= HIGHEST_MULTIPLE:
        shorter = Expr((*low.term, *(high - 1).term, *body.term, whole.term[-1]))
        result = shorter + f(high) if name == "sum" else shorter * f(high)
        premises = scope.whole(low), scope.whole(high), scope.need(low <= high)
        return law(f"{name}_last", whole.equals(result), low, high, as_lambda(f), *premises)
    if any(map(bound_by, body.term)):
        return None
    # Sums that differ only in the name of their index are one generator.
    return by_definition(
        whole, Expr(binding(name, _INDEX, low.term, high.term, f(unknown(_INDEX)).term))
    )


def _in_range(scope: "Scope", k: Expr, low: Expr, bounded: Claim) -> tuple["Scope", list[Fact]]:
    facts = [assume(claim) for claim in (is_integer(k.term), low <= k, bounded)]
    return scope.under_binder(*facts), facts


def _closed_forms(scope: "Scope", whole: Expr) -> Iterator[ClosedForm]:
    name, (low, high, body) = head(whole)
    if noted := scope.closed_forms.get((*low.term, *body.term, whole.term[-1])):
        yield noted
    k = fresh()
    inner = _in_range(scope, k, low, k <= high)[0]
    term = inner.rewriter.tidy(body_of(whole)(k)).value
    if name == "sum" and (closed := _with_geometric_parts(inner, term, k)):
        yield k, closed - closed.at({k.term[0][1:]: low}) + term.at({k.term[0][1:]: low})


def _with_geometric_parts(scope: "Scope", term: Expr, k: Expr) -> Expr | None:
    """Like `antidifference`, but summands such as `2^k`, which have a fixed ratio, may occur."""
    name = k.term[0]

    def has_call(a: Expr) -> bool:
        return any(name in atom and atom != k.term for atom in atoms_of([a.term]))

    if not has_call(term):
        return antidifference(term, k)
    plain, closed = [], []
    for piece in (unit * coefficient for coefficient, unit in Expansion(term).pieces()):
        if not has_call(piece):
            plain.append(piece)
            continue
        ratio = scope.rewriter.tidy(piece.at({name[1:]: k + 1}) / piece).value
        if name in ratio.term or not scope.prove(ratio.differs(1)):
            return None
        closed.append(piece * ratio / (ratio - 1))
    rest = antidifference(total(plain), k)
    return rest and total([*closed, rest])


def not_negative(scope: "Scope", whole: Expr) -> Fact:
    """Returns that a sum is not negative because no term is, or raises `UnprovedError`."""
    (low, high, _), f, k = head(whole)[1], body_of(whole), fresh()
    premises = scope.whole(low), scope.whole(high), scope.need(low <= high)
    inner, assumed = _in_range(scope, k, low, k <= high)
    each = given(k, *assumed, inner.need(f(k) >= 0))
    return law("sum_nonneg", whole >= 0, low, high, as_lambda(f), *premises, each)


def _by_induction(scope: "Scope", whole: Expr, closed_form: ClosedForm) -> Fact:
    def g(n: Expr) -> Expr:
        return closed_form[1].at({closed_form[0].term[0][1:]: n})

    (name, (low, high, _)), f, k = head(whole), body_of(whole), fresh()
    premises = (
        scope.whole(low),
        scope.whole(high),
        scope.need(low <= high),
        scope.need(g(low).equals(f(low))),
    )
    inner, assumed = _in_range(scope, k, low, k + 1 <= high)
    following = g(k) + f(k + 1) if name == "sum" else g(k) * f(k + 1)
    claim = g(k + 1).equals(following)
    step = inner.prove(claim) or inner.insist(claim, thorough=False)
    if not step:
        raise UnprovedError
    functions = as_lambda(f), as_lambda(g)
    return law(
        f"{name}_induction",
        whole.equals(g(high)),
        low,
        high,
        *functions,
        *premises,
        given(k, *assumed, step),
    )
