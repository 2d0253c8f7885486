"""Terms, as flat tuples of tokens in postfix order.

`2*x^3 - sin(y)` is `("2", "$x", "^3", "*", "$y", "@1:sin", "-")`, and `~` is a minus sign. A flat
tree needs no recursion, so a sum of any length can be hashed, compared, walked and sent to the
worker as it stands.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

Term = tuple[str, ...]
Relation = Literal["=", "!=", "<", "<=", ">", ">="]
Value = TypeVar("Value")

ZERO: Term = ("0",)
ONE: Term = ("1",)

_NEGATION: dict[Relation, Relation] = {
    "=": "!=",
    "!=": "=",
    "<": ">=",
    "<=": ">",
    ">": "<=",
    ">=": "<",
}
_ARITY = {"+": 2, "-": 2, "*": 2, "/": 2, "~": 1, "^": 1}


class Claim(NamedTuple):
    relation: Relation
    lhs: Term
    rhs: Term

    def negation(self) -> "Claim":
        return Claim(_NEGATION[self.relation], self.lhs, self.rhs)

    def oriented(self) -> "Claim":
        """With `>` and `>=` turned round."""
        if self.relation not in (">", ">="):
            return self
        return Claim("<" if self.relation == ">" else "<=", self.rhs, self.lhs)

    def difference(self) -> Term:
        """The term that the claim says is zero, not zero, positive, or not negative."""
        if self.relation in ("<", "<="):
            return (*self.rhs, *self.lhs, "-")
        return (*self.lhs, *self.rhs, "-")


FALSE = Claim("=", ZERO, ONE)


def nonzero(term: Term) -> Claim:
    return Claim("!=", term, ZERO)


def call(function: str, arguments: int) -> str:
    return f"@{arguments}:{function}"


def function_of(token: str) -> str:
    return token.partition(":")[2]


def arity(token: str) -> int:
    if token[0] == "@":
        return int(token[1:].partition(":")[0])
    return _ARITY.get(token[0], 0)


def start_of(tokens: Sequence[str], end: int) -> int:
    """Where the subterm that ends just before `end` begins."""
    wanted = 1
    while wanted:
        end -= 1
        wanted += arity(tokens[end]) - 1
    return end


def operands(term: Term, end: int | None = None) -> list[Term]:
    """The children of the subterm that ends just before `end`; by default, of the root."""
    end = (len(term) if end is None else end) - 1
    found = []
    for _ in range(arity(term[end])):
        start = start_of(term, end)
        found.append(term[start:end])
        end = start
    return found[::-1]


def summands(term: Term) -> list[tuple[bool, Term]]:
    """The top-level summands from left to right, each with whether it is subtracted."""
    found = []
    end = len(term)
    while term[end - 1] in ("+", "-"):
        start = start_of(term, end - 1)
        found.append((term[end - 1] == "-", term[start : end - 1]))
        end = start
    return [(False, term[:end]), *reversed(found)]


def signed_sum(parts: Iterable[tuple[bool, Term]]) -> Term:
    """The inverse of `summands`."""
    tokens: list[str] = []
    for subtracted, part in parts:
        if tokens:
            tokens += (*part, "-" if subtracted else "+")
        else:
            tokens += negated(part) if subtracted else part
    return tuple(tokens) or ZERO


def negated(term: Term) -> Term:
    """The minus sign goes on the first factor, so that it prints as `-2*x`."""
    end = len(term)
    while term[end - 1] in ("*", "/"):
        end = start_of(term, end - 1)
    return (*term[:end], "~", *term[end:])


def product(factors: Iterable[Term]) -> Term:
    tokens: list[str] = []
    for factor in factors:
        tokens += (*factor, "*") if tokens else factor
    return tuple(tokens) or ONE


def power(base: Term, exponent: int) -> Term:
    if exponent < 0:
        return ("1", *power(base, -exponent), "/")
    return base if exponent == 1 else (*base, f"^{exponent}")


def rational(value: object) -> Term:
    """A number of any type that prints as `p` or `p/q`."""
    numerator, _, denominator = str(value).partition("/")
    top = (numerator[1:], "~") if numerator[0] == "-" else (numerator,)
    return (*top, denominator, "/") if denominator else top


def sides(claims: Iterable[Claim]) -> Iterator[Term]:
    for claim in claims:
        yield claim.lhs
        yield claim.rhs


def variables(terms: Iterable[Term]) -> list[str]:
    """Names in order of first appearance."""
    tokens: dict[str, None] = {}
    for term in terms:
        tokens.update(dict.fromkeys(term))
    return [token[1:] for token in tokens if token[0] == "$"]


def is_name(term: Term) -> bool:
    return len(term) == 1 and term[0][0] == "$"


def has_calls(terms: Iterable[Term]) -> bool:
    return any(token[0] == "@" for term in terms for token in set(term))


def calls(terms: Iterable[Term]) -> list[Term]:
    """Every distinct call, inner ones first."""
    found = {
        term[start_of(term, end) : end]: None
        for term in terms
        for end, token in enumerate(term, 1)
        if token[0] == "@"
    }
    return list(found)


class Leaves(dict[str, Value]):
    """The values of numerals and variables, each worked out when first met."""

    def __init__(self, number: Callable[[str], Value], variable: Callable[[str], Value]) -> None:
        self._number, self._variable = number, variable

    def __missing__(self, token: str) -> Value:
        value = self._variable(token[1:]) if token[0] == "$" else self._number(token)
        self[token] = value
        return value


def evaluate(
    term: Sequence[str],
    leaves: Mapping[str, Value],
    apply: Callable[[str, list[Value]], Value] | None = None,
) -> Value:
    """The value in any type with Python's arithmetic operators; `apply` gives calls theirs."""
    stack: list[Any] = []
    push, pop = stack.append, stack.pop
    for token in term:
        kind = token[0]
        if kind == "*":
            right = pop()
            stack[-1] *= right
        elif kind == "+":
            right = pop()
            stack[-1] += right
        elif kind == "^":
            stack[-1] **= int(token[1:])
        elif kind == "-":
            right = pop()
            stack[-1] -= right
        elif kind == "/":
            right = pop()
            stack[-1] /= right
        elif kind == "~":
            stack[-1] = -stack[-1]
        elif kind == "@" and apply:
            first = len(stack) - arity(token)
            stack[first:] = [apply(function_of(token), stack[first:])]
        else:
            push(leaves[token])
    result: Value = stack[0]
    return result
