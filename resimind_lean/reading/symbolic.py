"""SymPy objects to terms. The object's own tree is walked; no text is ever evaluated."""

from functools import reduce

import sympy
from sympy.core.function import AppliedUndef

from resimind_lean.reading.calls import derivative, order_of, raised, remainder, series
from resimind_lean.reading.limits import too_large
from resimind_lean.reading.scanning import ReadError, TooLargeError
from resimind_lean.reading.words import FOLDED, SYNONYMS
from resimind_lean.terms.functions import IMAGINARY, is_integer, is_opaque
from resimind_lean.terms.term import (
    ZERO,
    Claim,
    Relation,
    Term,
    apply,
    call,
    joined,
    product,
    rational,
    signed_sum,
)

_RELATIONS: dict[str, Relation] = {
    "==": "=",
    "!=": "!=",
    "<": "<",
    "<=": "<=",
    ">": ">",
    ">=": ">=",
}
_SIGNS: dict[str, Relation] = {
    "positive": ">",
    "negative": "<",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def _principal(base: Term, exponent: sympy.Rational) -> Term:
    """SymPy's odd root of a negative number is not real, so it gets the domain of an even one."""
    if exponent.q % 2 == 0:
        return raised(base, rational(exponent))
    return raised((*apply("sqrt", base), "^2"), rational(exponent))


class SympyReader:
    """Reads the expressions of one chain, and collects what their symbols assume."""

    def __init__(self) -> None:
        self.symbols: dict[str, sympy.Symbol] = {}
        self.complex: set[str] = set()
        """The symbols that need not be real, and are said to be complex or are taken apart."""
        self._indices: set[str] = set()
        self._free: set[str] = set()

    def assumptions(self) -> list[Claim]:
        """What the symbols read so far are assumed to be: integers, or of some sign."""
        claims = []
        for name, symbol in self.symbols.items():
            if name in self._indices and name not in self._free:
                continue
            if symbol.is_integer:
                claims.append(is_integer((f"${name}",)))
            if symbol.is_even or symbol.is_odd:
                parity = apply("divides", ("2",), (f"${name}",))
                claims.append(Claim("=" if symbol.is_even else "!=", parity, ZERO))
            relations = [sign for key, sign in _SIGNS.items() if getattr(symbol, f"is_{key}")]
            claims += [Claim(relation, (f"${name}",), ZERO) for relation in relations[:1]]
        return claims

    def read(self, value: object) -> Term | Claim:
        """The term or the claim of a SymPy object. Raises `ReadError` if it is not understood."""
        self._free.update(map(str, getattr(value, "free_symbols", ())))
        if isinstance(value, sympy.And | sympy.Or | sympy.Not):
            parts = [self._claim(part) for part in value.args]
            if isinstance(value, sympy.Not):
                return parts[0].negation()
            return joined("and" if isinstance(value, sympy.And) else "or", parts)
        if isinstance(value, sympy.Rel):
            return Claim(
                _RELATIONS[value.rel_op], self._checked(value.lhs), self._checked(value.rhs)
            )
        if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
            raise ReadError(
                f"SymPy has already reduced this to {value}; pass the two sides instead"
            )
        return self._checked(value)

    def _claim(self, value: object) -> Claim:
        if not isinstance(claim := self.read(value), Claim):
            raise ReadError("a connective must join relations")
        return claim

    def _checked(self, value: object) -> Term:
        term = self._term(value)
        if too_large(term):
            raise TooLargeError("the numbers or the degree exceed the limit")
        return term

    def _term(self, value: object) -> Term:
        match value:
            case sympy.Symbol(name=name):
                if self.symbols.setdefault(name, value) != value:
                    raise ReadError(f"two different symbols are called {name}")
                if not value.is_commutative or value.is_extended_real is False:
                    raise ReadError(f"{name} is not a real number")
                if value.is_complex and not value.is_real:
                    self.complex.add(name)
                return (f"${name}",)
            case sympy.Rational():
                return rational(value)
            case sympy.Float():
                return rational(sympy.Rational(str(value)))
            case sympy.S.ImaginaryUnit:
                return IMAGINARY
            case sympy.S.Exp1:
                return (call("e", 0),)
            case sympy.NumberSymbol():
                return (call(str(value), 0),)
            case sympy.Add(args=parts):
                signs = [
                    bool(part.is_Mul and part.args[0].is_Number and part.args[0] < 0)
                    for part in parts
                ]
                pairs = zip(signs, parts, strict=True)
                return signed_sum(
                    (minus, self._term(-part if minus else part)) for minus, part in pairs
                )
            case sympy.Mul(args=parts):
                return product(map(self._term, parts))
            case sympy.Pow(base=base, exp=sympy.S.Half):
                return apply("sqrt", self._term(base))
            case sympy.Pow(base=base, exp=exponent):
                if base.is_negative and exponent.is_Rational and not exponent.is_Integer:
                    raise ReadError("SymPy's root of a negative number is complex, and is not read")
                if exponent.is_Rational and exponent.q > 1 and not base.is_nonnegative:
                    return _principal(self._term(base), exponent)
                return raised(self._term(base), self._term(exponent))
            case sympy.Sum() | sympy.Product():
                kind, body = type(value).__name__.lower(), self._term(value.function)
                for index, *bounds in value.limits:
                    if (bounds[1] - bounds[0] + 1).is_negative:
                        raise ReadError(f"SymPy gives a {kind} that runs backwards its own meaning")
                    low, high = map(self._term, bounds)
                    body = series(kind, self._term(index)[0][1:], low, high, body, self._indices)
                return body
            case sympy.Derivative():
                body = self._term(value.expr)
                for variable, order in value.variable_count:
                    if not variable.is_Symbol:
                        raise ReadError("a derivative is read only with respect to a symbol")
                    name = self._term(variable)[0][1:]
                    for _ in range(order_of(str(order))):
                        body = derivative(name, body, self.symbols, set())
                return body
            case sympy.Function() | sympy.Min() | sympy.Max():
                return self._call(value)
        raise ReadError(f"{type(value).__name__} is not arithmetic on real numbers")

    def _call(self, value: sympy.Function) -> Term:
        name, arguments = type(value).__name__, [self._term(part) for part in value.args]
        if isinstance(value, AppliedUndef) or not str(type(value).__module__).startswith("sympy."):
            term = apply(name, *arguments)
            if not is_opaque(term[-1]):
                raise ReadError(f"{name} is the name of a known function; give this one another")
            return term
        if isinstance(value, sympy.conjugate | sympy.re | sympy.im):
            self.complex |= {str(each) for each in value.free_symbols if not each.is_real}
        name = "ln" if name == "log" and len(arguments) == 1 else SYNONYMS.get(name, name)
        if name in FOLDED:
            return reduce(lambda left, right: apply(name, left, right), arguments)
        return remainder(*arguments) if name == "mod" else apply(name, *arguments)
