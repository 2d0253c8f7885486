"""Candidates for the solutions of one equation in one unknown. The caller tests each."""

from collections.abc import Iterator

from resimind_lean.search.reals.atoms import Expansion, head
from resimind_lean.search.reals.definitions import PI, exp, ln
from resimind_lean.terms.building import Expr, applied
from resimind_lean.terms.functions import is_opaque

_HIGHEST_DEGREE = 40


def solutions(zero: Expr, name: str) -> Iterator[Expr]:
    """Yields closed terms that may make `zero` vanish. `name` is the token of its only unknown."""
    expansion = Expansion(zero)
    ring = expansion.ring
    places = [place for place, atom in enumerate(ring.atoms) if name in atom]
    if not places or expansion.ratio.above.total_degree() > _HIGHEST_DEGREE:
        return
    for factor, _ in ring.factor(expansion.ratio.above)[1]:
        used = [place for place in places if factor.degrees()[place] > 0]
        if len(used) != 1:
            continue
        coefficients, rest = [], factor
        while not rest.is_zero():
            rest, low = divmod(rest, ring.context.gen(used[0]))
            coefficients.append(expansion.expr(low))
        for value in _roots(coefficients):
            yield from _inverted(Expr(ring.atoms[used[0]]), value, name)


def _roots(coefficients: list[Expr]) -> list[Expr]:
    """The real roots that radicals can write, for a polynomial given from its constant term up."""
    degree, low, top = len(coefficients) - 1, coefficients[0], coefficients[-1]
    steps = [k for k in range(1, degree) if coefficients[k].term != ("0",)]
    if not steps:
        return _inverse_power(-low / top, degree)
    if steps != [degree / 2]:
        return []
    middle = coefficients[degree // 2]
    width = applied("sqrt", middle**2 - 4 * top * low)
    halves = ((-middle + width) / (2 * top), (-middle - width) / (2 * top))
    return [each for value in halves for each in _inverse_power(value, degree // 2)]


def _inverse_power(value: Expr, k: int) -> list[Expr]:
    root = value if k == 1 else applied("sqrt", value) if k == 2 else applied("root", k, value)
    return [root] if k % 2 else [root, -root]


def _inverted(atom: Expr, value: Expr, name: str) -> Iterator[Expr]:
    function, operands = head(atom)
    inside = [each for each in operands if name in each.term]
    if not function:
        yield value
    elif len(inside) == 1 and not is_opaque(atom.term[-1]):
        for each in _preimages(function, operands, operands.index(inside[0]), value):
            yield from solutions(inside[0] - each, name)


def _preimages(function: str, operands: list[Expr], place: int, value: Expr) -> list[Expr]:
    first = operands[0]
    match function, place:
        case "abs", _:
            return [value, -value]
        case "floor" | "ceil", _:
            return [value, value + Expr(("1", "2", "/")), value - Expr(("1", "2", "/"))]
        case "sqrt", _:
            return [value**2]
        case "root", 1:
            return [value ** int(first.term[0])]
        case "radical", _:
            size = applied("pow", applied("abs", value), operands[2] / operands[1])
            return [size, -size]
        case "exp", _:
            return [ln(value)]
        case "ln", _:
            return [exp(value)]
        case "log", 0:
            return [applied("pow", operands[1], value)]
        case "log", 1:
            return [applied("pow", first, 1 / value)]
        case "pow", 0:
            return [applied("pow", value, 1 / operands[1])]
        case "pow", 1:
            return [ln(value) / ln(first)]
        case "sin", _:
            angle = applied("arcsin", value)
            return [angle, PI - angle, angle + 2 * PI]
        case "cos", _:
            angle = applied("arccos", value)
            return [angle, -angle, 2 * PI - angle, angle + 2 * PI]
        case "tan", _:
            return [applied("arctan", value), applied("arctan", value) + PI]
        case "congruence", 0:
            return [operands[1] + k * operands[2] for k in (0, 1, 2, -1, 3, 4, 5)]
        case "mod", 0:
            return [value + k * operands[1] for k in (0, 1, 2, -1, 3, 4, 5)]
        case "divides", 1:
            return [k * first for k in (1, 2, 3, 0, -1, 4, 5)]
    return []
