"""Terms, as flat tuples of tokens in postfix order.

`2*x^3 - sin(y)` is `("2", "$x", "^3", "*", "$y", "@1:sin", "-")`, and `~` is a minus sign. A flat
tree needs no recursion, so a sum of any length can be hashed, compared, walked and sent to the
worker as it stands.

A claim can be a term too, as a call of its relation. That is how `and` and `or` hold their parts.
A call such as `@3:sum#k` binds the token `@0:#k` in its last operand.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, cast

Term = tuple[str, ...]
Comparison = Literal["=", "!=", "<", "<=", ">", ">="]
Relation = Comparison | Literal["and", "or"]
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
    "and": "or",
    "or": "and",
}
CONNECTIVES = ("and", "or")
_ARITY = {"+": 2, "-": 2, "*": 2, "/": 2, "~": 1, "^": 1}


class Spelled(str):
    """The last token of a number, with the `text` that its author wrote, such as `0.1` or `50%`.

    It equals the plain token, so only printers can tell the difference.
    """

    text: str


def spelled(number: Term, text: str) -> Term:
    """Returns the same number, which now prints as `text`."""
    last = Spelled(number[-1])
    last.text = text
    return (*number[:-1], last)


class Claim(NamedTuple):
    """A comparison of two terms, or a connective between two claims that are given `as_term`."""

    relation: Relation
    lhs: Term
    rhs: Term

    @classmethod
    def of(cls, term: Term) -> "Claim":
        """Undoes `as_term`."""
        return cls(cast(Relation, function_of(term[-1])), *operands(term))

    def as_term(self) -> Term:
        """Returns the claim as a call of its relation."""
        return (*self.lhs, *self.rhs, call(self.relation, 2))

    def parts(self, *connectives: str) -> list["Claim"]:
        """Returns what these connectives join, from left to right. That may be just the claim."""
        if self.relation not in connectives:
            return [self]
        joints, term = {call(each, 2) for each in connectives}, self.as_term()
        found, end = [], len(term)
        while end:
            start = end - 1
            if term[start] not in joints:
                start = start_of(term, end)
                found.append(Claim.of(term[start:end]))
            end = start
        return found[::-1]

    def negation(self) -> "Claim":
        """Returns the claim that holds exactly where this one fails."""
        if self.relation in CONNECTIVES:
            return Claim.of(tuple(_OPPOSITE.get(token, token) for token in self.as_term()))
        return Claim(_NEGATION[self.relation], self.lhs, self.rhs)

    def oriented(self) -> "Claim":
        """Returns the same claim, with `>` and `>=` turned round into `<` and `<=`."""
        if self.relation not in (">", ">="):
            return self
        return Claim("<" if self.relation == ">" else "<=", self.rhs, self.lhs)

    def difference(self) -> Term:
        """Returns the term that the claim says is zero, not zero, positive, or not negative."""
        if self.relation in ("<", "<="):
            return (*self.rhs, *self.lhs, "-")
        return (*self.lhs, *self.rhs, "-")


FALSE = Claim("=", ZERO, ONE)


def nonzero(term: Term) -> Claim:
    """Returns the claim that the term is not zero."""
    return Claim("!=", term, ZERO)


def joined(connective: Literal["and", "or"], claims: Sequence[Claim]) -> Claim:
    """Returns one or more claims as one, nested to the right as Lean nests them."""
    if len(claims) == 1:
        return claims[0]
    rest = [token for claim in claims[1:] for token in claim.as_term()]
    rest += [call(connective, 2)] * (len(claims) - 2)
    return Claim(connective, claims[0].as_term(), tuple(rest))


def call(function: str, arguments: int) -> str:
    """Returns the token that applies a function to that many arguments."""
    return f"@{arguments}:{function}"


_OPPOSITE = {call(relation, 2): call(other, 2) for relation, other in _NEGATION.items()}


def apply(function: str, *arguments: Term) -> Term:
    """Returns the call of the function on the arguments."""
    return (*(token for each in arguments for token in each), call(function, len(arguments)))


def replaced(term: Term, values: Mapping[str, Term]) -> Term:
    """Returns the term with a value in place of each token that has one."""
    if values.keys().isdisjoint(term):
        return term
    return tuple(new for token in term for new in values.get(token, (token,)))


def claim_with(claim: Claim, values: Mapping[str, Term]) -> Claim:
    """Returns the claim with a value in place of each token that has one."""
    return Claim(claim.relation, replaced(claim.lhs, values), replaced(claim.rhs, values))


def bound_by(token: str) -> str | None:
    """Returns the token that this one binds, if it is a sum, a product or a derivative."""
    function, mark, index = function_of(token).partition("#") if token[0] == "@" else ("", "", "")
    return call(f"#{index}", 0) if function and mark else None


def binding(function: str, name: str, *arguments: Term) -> Term:
    """Returns a call that binds the variable `name` in its last argument."""
    *outside, body = arguments
    index = name
    while any(bound_by(token) == call(f"#{index}", 0) for token in body):
        index += "'"
    body = replaced(body, {f"${name}": (call(f"#{index}", 0),)})
    return apply(f"{function}#{index}", *outside, body)


def function_of(token: str) -> str:
    """Returns the function's name in a token that `call` made."""
    return token.partition(":")[2]


def arity(token: str) -> int:
    """Returns how many operands the token takes."""
    if token[0] == "@":
        return int(token[1:].partition(":")[0])
    return _ARITY.get(token[0], 0)


def start_of(tokens: Sequence[str], end: int) -> int:
    """Returns the index at which the subterm that ends just before `end` begins."""
    wanted = 1
    while wanted:
        end -= 1
        wanted += arity(tokens[end]) - 1
    return end


def operands(term: Term, end: int | None = None) -> list[Term]:
    """Returns the children of the subterm that ends just before `end`; by default, the root's."""
    end = (len(term) if end is None else end) - 1
    found = []
    for _ in range(arity(term[end])):
        start = start_of(term, end)
        found.append(term[start:end])
        end = start
    return found[::-1]


def summands(term: Term) -> list[tuple[bool, Term]]:
    """Returns the top-level summands from left to right, each with whether it is subtracted."""
    found = []
    end = len(term)
    while term[end - 1] in ("+", "-"):
        start = start_of(term, end - 1)
        found.append((term[end - 1] == "-", term[start : end - 1]))
        end = start
    return [(False, term[:end]), *reversed(found)]


def signed_sum(parts: Iterable[tuple[bool, Term]]) -> Term:
    """Joins parts of the form that `summands` returns into one term. An empty sum is zero."""
    tokens: list[str] = []
    for subtracted, part in parts:
        if tokens:
            tokens += (*part, "-" if subtracted else "+")
        else:
            tokens += negated(part) if subtracted else part
    return tuple(tokens) or ZERO


def negated(term: Term) -> Term:
    """Returns minus the term, with the sign on its first factor so that it prints as `-2*x`."""
    end = len(term)
    while term[end - 1] in ("*", "/"):
        end = start_of(term, end - 1)
    return (*term[:end], "~", *term[end:])


def product(factors: Iterable[Term]) -> Term:
    """Returns the product of the factors. An empty product is one."""
    tokens: list[str] = []
    for factor in factors:
        tokens += (*factor, "*") if tokens else factor
    return tuple(tokens) or ONE


def power(base: Term, exponent: int) -> Term:
    """Returns the base to a whole power. A negative power becomes a division."""
    if exponent < 0:
        return ("1", *power(base, -exponent), "/")
    return base if exponent == 1 else (*base, f"^{exponent}")


def rational(value: object) -> Term:
    """Returns the term for a number of any type that prints as `p` or `p/q`."""
    numerator, _, denominator = str(value).partition("/")
    top = (numerator[1:], "~") if numerator[0] == "-" else (numerator,)
    return (*top, denominator, "/") if denominator else top


def sides(claims: Iterable[Claim]) -> Iterator[Term]:
    """Yields the left and the right side of each claim."""
    for claim in claims:
        yield claim.lhs
        yield claim.rhs


def variables(terms: Iterable[Term]) -> list[str]:
    """Returns the names of the terms' variables, in order of first appearance."""
    tokens: dict[str, None] = {}
    for term in terms:
        tokens.update(dict.fromkeys(term))
    return [token[1:] for token in tokens if token[0] == "$"]


def is_name(term: Term) -> bool:
    """Returns whether the term is a single variable."""
    return len(term) == 1 and term[0][0] == "$"


def has_calls(terms: Iterable[Term]) -> bool:
    """Returns whether any of the terms applies a function or names a constant such as `pi`."""
    return any(token[0] == "@" for term in terms for token in set(term))


def calls(terms: Iterable[Term]) -> list[Term]:
    """Returns every distinct call in the terms, inner ones first."""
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
    function: Callable[[str, list[Value]], Value] | None = None,
) -> Value:
    """Returns the term's value in any type with Python's arithmetic operators.

    `leaves` has the values of numerals and variables, and `function` takes a function's name and
    arguments. Whatever the arithmetic raises, such as `ZeroDivisionError`, is passed on.
    """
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
        elif kind == "@" and function:
            first = len(stack) - arity(token)
            stack[first:] = [function(function_of(token), stack[first:])]
        else:
            push(leaves[token])
    result: Value = stack[0]
    return result
