"""SymPy objects to terms. The object's own tree is walked; no text is ever evaluated."""

import sympy

from resimind_lean.reading.limits import too_large
from resimind_lean.reading.scanning import ReadError
from resimind_lean.terms.term import (
    ZERO,
    Claim,
    Relation,
    Term,
    call,
    power,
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


class SympyReader:
    """Reads the expressions of one chain, and collects what their symbols assume."""

    def __init__(self) -> None:
        self.symbols: dict[str, sympy.Symbol] = {}

    def assumptions(self) -> list[Claim]:
        """The signs that the symbols read so far are assumed to have."""
        claims = []
        for name, symbol in self.symbols.items():
            relations = [sign for key, sign in _SIGNS.items() if getattr(symbol, f"is_{key}")]
            claims += [Claim(relation, (f"${name}",), ZERO) for relation in relations[:1]]
        return claims

    def integers(self) -> list[str]:
        """The names of the symbols that are assumed to be whole numbers."""
        return [name for name, symbol in self.symbols.items() if symbol.is_integer]

    def read(self, value: object) -> Term | Claim:
        """The term or the claim of a SymPy object. Raises `ReadError` if it is not real arithmetic."""
        if isinstance(value, sympy.Rel):
            return Claim(
                _RELATIONS[value.rel_op], self._checked(value.lhs), self._checked(value.rhs)
            )
        if isinstance(value, bool | sympy.logic.boolalg.BooleanAtom):
            raise ReadError(
                f"SymPy has already reduced this to {value}; pass the two sides instead"
            )
        return self._checked(value)

    def _checked(self, value: object) -> Term:
        term = self._term(value)
        if too_large(term):
            raise ReadError("the numbers or the degree exceed the limit")
        return term

    def _term(self, value: object) -> Term:
        match value:
            case sympy.Symbol(name=name):
                if self.symbols.setdefault(name, value) != value:
                    raise ReadError(f"two different symbols are called {name}")
                if not value.is_commutative or value.is_extended_real is False:
                    raise ReadError(f"{name} is not a real number")
                return (f"${name}",)
            case sympy.Rational():
                return rational(value)
            case sympy.Float():
                return rational(sympy.Rational(str(value)))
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
            case sympy.Pow(base=base, exp=sympy.Integer() as exponent):
                return power(self._term(base), int(exponent))
            case sympy.Pow(base=base, exp=sympy.S.Half):
                return (*self._term(base), call("sqrt", 1))
            case sympy.Pow(args=parts) | sympy.Function(args=parts):
                name = type(value).__name__
                name = name.lower() if name in ("Pow", "Abs") else name
                return (
                    *(token for part in parts for token in self._term(part)),
                    call(name, len(parts)),
                )
        raise ReadError(f"{type(value).__name__} is not arithmetic on real numbers")
