"""The rule for derivatives."""

from typing import TYPE_CHECKING, NamedTuple

from resimind_lean.search.reals.atoms import head
from resimind_lean.search.reals.definitions import (
    DEFINITIONS,
    absolute,
    cos,
    exp,
    filled,
    is_defined,
    ln,
    power,
    root,
    sin,
)
from resimind_lean.search.reals.proofs import (
    CHECKED,
    Argument,
    Fact,
    Step,
    UnprovedError,
    assume,
    cite,
    fresh,
    given,
    law,
)
from resimind_lean.search.reals.rules.sums import body_of
from resimind_lean.terms.building import Expr, exactly
from resimind_lean.terms.domain import requirements
from resimind_lean.terms.term import ZERO, bound_by, operands, product

if TYPE_CHECKING:
    from resimind_lean.search.reals.scope import Scope


class _Slope(NamedTuple):
    """A function, its derivative at the point, and the proof of that."""

    function: Step
    value: Expr
    proof: Step


def of_derivative(scope: "Scope", whole: Expr) -> Fact:
    """Differentiates by the usual rules."""
    x, y = head(whole)[1][0], fresh()
    function, value, proof = _Differentiating(scope, x, y).whole(body_of(whole)(y))
    return law("derivative_eq", whole.equals(value), x, function, value, proof)


def _plainer(a: Expr) -> Fact | None:
    """A whole power needs no positive base, so it must not be taken for `exp`."""
    match head(a):
        case "pow", [base, k] if len(k.term) == 1 and k.term[0].isdigit():
            exponent = int(k.term[0])
            return law("pow_num", a.equals(base**exponent), base, exponent)
        case "pow", [base, k] if k.term[-1] == "~" and k.term[0].isdigit() and len(k.term) == 2:
            size = Expr(k.term[:1])
            return law("pow_neg", a.equals(1 / power(base, size)), base, size)
    return None


class _Differentiating(NamedTuple):
    scope: "Scope"
    x: Expr
    """The point."""
    y: Expr
    """The variable."""

    def at_point(self, a: Expr) -> Expr:
        return a.at({self.y.term[0][1:]: self.x})

    def whole(self, body: Expr) -> _Slope:
        if not any(map(bound_by, body.term)):
            return self.slope(body)
        # An inner derivative is worked out near the point, wherever no divisor is zero.
        needed = (each.claim for each in requirements([body.term]))
        g = Expr(product(c.lhs for c in needed if c.relation == "!=" and c.rhs == ZERO))
        nearby = assume(g.differs(0))
        equation = self.scope.under_binder(nearby).rewriter.tidy(body)
        guard, simpler = self.whole(g), self.slope(equation.value)
        function = given(self.y, body)
        arguments = (self.x, function, simpler.value, guard.function, guard.value, simpler.function)
        premises = (
            guard.proof,
            self.scope.need(self.at_point(g).differs(0)),
            given(self.y, nearby, equation),
            simpler.proof,
        )
        return _Slope(function, simpler.value, cite("slope_nearby", *arguments, *premises))

    def slope(self, a: Expr) -> _Slope:
        x, function, token = self.x, given(self.y, a), a.term[-1]
        if self.y.term[0] not in a.term:
            return _Slope(function, exactly(0), cite("slope_const", x, a))
        if a == self.y:
            return _Slope(function, exactly(1), cite("slope_id", x))
        if is_defined(token) and token != "@1:arcsin":
            name, given_to_it = head(a)
            return self.slope(filled(DEFINITIONS[name], *given_to_it))
        if same := _plainer(a):
            inner = self.slope(same.value)
            arguments = (x, inner.function, inner.value, function, inner.proof, given(self.y, same))
            return _Slope(function, inner.value, cite("slope_same", *arguments))
        parts = [Expr(each) for each in operands(a.term)]
        index = [parts.pop(0)] if token == "@2:root" else []
        slopes = [self.slope(part) for part in parts]
        name, value, numerals, conditions = self._rule(
            token, [*map(self.at_point, parts), *index], [s.value for s in slopes]
        )
        inside = (each for slope in slopes for each in slope[:2])
        proofs = (slope.proof for slope in slopes)
        return _Slope(
            function, value, cite(f"slope_{name}", x, *inside, *numerals, *proofs, *conditions)
        )

    def _rule(
        self, token: str, values: list[Expr], slopes: list[Expr]
    ) -> tuple[str, Expr, list[Argument], list[Fact]]:
        """The law, the derivative, and the law's arguments before and after the operands' proofs."""
        need = self.scope.need
        match token, values, slopes:
            case "+", _, [d, e]:
                return "add", d + e, [], []
            case "-", _, [d, e]:
                return "sub", d - e, [], []
            case "~", _, [d]:
                return "neg", -d, [], []
            case "*", [f, g], [d, e]:
                return "mul", d * g + f * e, [], []
            case "/", [f, g], [d, e]:
                return "div", (d * g - f * e) / g**2, [], [need(g.differs(0))]
            case "@1:exp", [f], [d]:
                return "exp", exp(f) * d, [], []
            case "@1:sin", [f], [d]:
                return "sin", cos(f) * d, [], []
            case "@1:cos", [f], [d]:
                return "cos", -sin(f) * d, [], []
            case "@1:arctan", [f], [d]:
                return "arctan", d / (1 + f**2), [], []
            case "@1:arcsin", [f], [d]:
                return "arcsin", d / root(2, 1 - f**2), [], [need(1 - f**2 > 0)]
            case "@1:abs", [f], [d]:
                return "abs", d * (f / absolute(f)), [], [need(f.differs(0))]
            case "@1:ln", [f], [d]:
                return "ln", d / f, [], [need(f.differs(0))]
            case "@2:root", [f, n], [d]:
                return "root", root(n, f) * d / (n * f), [n], [need(f.differs(0))]
            case "@2:pow", [f, g], [d, e]:
                return "power", power(f, g) * (e * ln(f) + g * d / f), [], [need(f > 0)]
            case _, [f], [d] if token[0] == "^" and (k := int(token[1:])):
                return "pow", k * f ** (k - 1) * d, [k - 1, k, CHECKED], []
        raise UnprovedError
