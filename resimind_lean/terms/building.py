"""Writing terms and claims with Python's operators. Nothing is evaluated: that is the kernel's job."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq, fmpz

from resimind_lean.terms.term import Claim, Term, apply, rational, replaced, signed_sum


@dataclass(frozen=True)
class Expr:
    """A term that Python's operators extend. Comparing it gives a `Claim`, not a Boolean."""

    term: Term

    def _with(self, operator: str, other: "Operand") -> "Expr":
        return Expr((*self.term, *exactly(other).term, operator))

    def __add__(self, other: "Operand") -> "Expr":
        return self._with("+", other)

    def __sub__(self, other: "Operand") -> "Expr":
        return self._with("-", other)

    def __mul__(self, other: "Operand") -> "Expr":
        return self._with("*", other)

    def __truediv__(self, other: "Operand") -> "Expr":
        return self._with("/", other)

    def __radd__(self, other: "Operand") -> "Expr":
        return exactly(other) + self

    def __rsub__(self, other: "Operand") -> "Expr":
        return exactly(other) - self

    def __rmul__(self, other: "Operand") -> "Expr":
        return exactly(other) * self

    def __rtruediv__(self, other: "Operand") -> "Expr":
        return exactly(other) / self

    def __pow__(self, exponent: int) -> "Expr":
        return Expr((*self.term, f"^{exponent}"))

    def __neg__(self) -> "Expr":
        return Expr((*self.term, "~"))

    def __le__(self, other: "Operand") -> Claim:
        return Claim("<=", self.term, exactly(other).term)

    def __lt__(self, other: "Operand") -> Claim:
        return Claim("<", self.term, exactly(other).term)

    def __ge__(self, other: "Operand") -> Claim:
        return Claim(">=", self.term, exactly(other).term)

    def __gt__(self, other: "Operand") -> Claim:
        return Claim(">", self.term, exactly(other).term)

    def equals(self, other: "Operand") -> Claim:
        """Returns the claim that the two are equal. `==` only compares how they are written."""
        return Claim("=", self.term, exactly(other).term)

    def differs(self, other: "Operand") -> Claim:
        """Returns the claim that the two are not equal."""
        return Claim("!=", self.term, exactly(other).term)

    def at(self, point: "dict[str, Operand]") -> "Expr":
        """Returns this expression with the given values in place of those variables."""
        return Expr(
            replaced(self.term, {f"${name}": exactly(value).term for name, value in point.items()})
        )


Operand = Expr | Fraction | fmpq | fmpz | int
ABSURD = Claim(">=", ("0",), ("1",))


def exactly(value: Operand) -> Expr:
    """Returns a number as an `Expr`, and an `Expr` as it is."""
    if isinstance(value, Expr):
        return value
    return Expr(rational(value if isinstance(value, fmpq | fmpz) else Fraction(value)))


def applied(function: str, *arguments: Operand) -> Expr:
    """Returns the call of the function on the arguments."""
    return Expr(apply(function, *(exactly(each).term for each in arguments)))


def unknown(name: str) -> Expr:
    """Returns the variable with that name."""
    return Expr((f"${name}",))


def total(values: Iterable[Operand]) -> Expr:
    """Returns the sum of the values, unevaluated. An empty sum is zero."""
    return Expr(signed_sum((False, exactly(value).term) for value in values))


def claim_at(claim: Claim, point: dict[str, Operand]) -> Claim:
    """Returns the claim with the given values in place of those variables."""
    return Claim(claim.relation, Expr(claim.lhs).at(point).term, Expr(claim.rhs).at(point).term)
