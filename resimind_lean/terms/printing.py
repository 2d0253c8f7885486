"""Terms as text. `PLAIN` prints what the reader takes back; `lean_source` has Lean's notation."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact

from resimind_lean.terms.functions import is_integer, name_of
from resimind_lean.terms.term import (
    CONNECTIVES,
    ZERO,
    Claim,
    Relation,
    Spelled,
    Term,
    arity,
    bound_by,
    call,
    function_of,
    operands,
    start_of,
)

_REMAINDER, _SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(6)
_Entry = tuple[int, list[str]]
"""A printed subterm: how tightly it binds, and its pieces."""
_THOUSANDS = re.compile(r"(?<=\d),(?=\d)")
_APPROXIMATE = {("<=", "5"): "≈", (">", "5"): "≉"}
"""The sign for a bound on an error that is half a unit, by the bound's first digit."""
_FIGURES = 10
_LONGEST_WITHOUT_EXPONENT = 16  # Digits. A longer run of zeros is hard to count.


@dataclass(frozen=True)
class Notation:
    """A printer, defined by how it spells each kind of token. It decides the brackets itself."""

    number: Callable[[str], str]
    name: Callable[[str], str]
    exponent: Callable[[str], str]
    call: Callable[[str, list[str]], str]
    operators: dict[str, str]
    relations: dict[Relation, str]

    def term(self, term: Term) -> str:
        """Returns the term as infix text, with the brackets that keep its structure."""
        # The left operand's pieces are extended in place, which keeps a long sum linear.
        stack: list[_Entry] = []
        operators = self.operators
        for token in term:
            kind = token[0]
            if type(token) is Spelled:
                first = len(stack) - arity(token)
                if written := self.spelling(token, stack[first:]):
                    stack[first:] = [written]
                    continue
            if kind in operators:
                level = _SUM if kind in "+-" else _PRODUCT
                right = _operand(stack.pop(), level + 1)
                if right[0] == "-":
                    right = ["(", *right, ")"]
                left = _operand(stack.pop(), level)
                left.append(operators[kind])
                left += right
                stack.append((level, left))
            elif kind == "$":
                stack.append((_ATOM, [self.name(token[1:])]))
            elif kind == "^":
                stack.append((_POWER, [*_operand(stack.pop(), _ATOM), self.exponent(token[1:])]))
            elif kind == "~":
                stack.append((_SIGNED, ["-", *_operand(stack.pop(), _POWER)]))
            elif kind == "@":
                first = len(stack) - arity(token)
                stack[first:] = [self.applied(token, stack[first:])]
            else:
                stack.append((_ATOM, [self.number(token)]))
        return "".join(stack[0][1])

    def spelling(self, token: Spelled, operands: list[_Entry]) -> _Entry | None:
        """Returns what stands for a number that has its author's text, or None for its arithmetic."""
        return None

    def applied(self, token: str, operands: list[_Entry]) -> _Entry:
        """Returns a call, given its operands."""
        arguments = ["".join(pieces) for _, pieces in operands]
        return _ATOM, [self.call(function_of(token), arguments)]

    def claim(self, claim: Claim) -> str:
        """Returns the claim as text."""
        relation = self.relations.get(claim.relation, claim.relation)
        return f"{self.term(claim.lhs)} {relation} {self.term(claim.rhs)}"


def _operand(entry: _Entry, needed: int) -> list[str]:
    level, pieces = entry
    return pieces if level >= needed else ["(", *pieces, ")"]


class _Plain(Notation):
    """Prints numbers, functions and claims the way that people write them."""

    def term(self, term: Term) -> str:
        """Returns the term as the reader takes it back."""
        return super().term(as_written(term))

    def spelling(self, token: Spelled, operands: list[_Entry]) -> _Entry | None:
        """Returns the author's text, unless a sign has since been moved inside the number."""
        return None if operands and operands[0][1][0] == "-" else (_ATOM, [token.text])

    def applied(self, token: str, operands: list[_Entry]) -> _Entry:
        """Returns a call in its usual notation."""
        function, _, index = function_of(token).partition("#")
        texts = ["".join(pieces) for _, pieces in operands]

        def at(level: int, n: int) -> str:
            return texts[n] if operands[n][0] >= level else f"({texts[n]})"

        match function, len(operands):
            case "", 0:
                return _ATOM, [index]
            case "degree", 0:
                return _POWER, ["1°"]
            case ("°", 1) | ("factorial", 1):
                return _POWER, [at(_ATOM, 0), "°" if function == "°" else "!"]
            case "pow", 2:
                return _POWER, [at(_ATOM, 0), "^", at(_ATOM, 1)]
            case "radical", 3:
                return _POWER, [at(_ATOM, 0), f"^({texts[1]}/{texts[2]})"]
            case "mod", 2:
                return _REMAINDER, [f"{at(_SIGNED, 0)} mod {at(_POWER, 1)}"]
            case "divides", 2:
                return _REMAINDER, [f"{at(_SIGNED, 1)} mod {at(_POWER, 0)}"]
            case "congruence", 3:
                return _REMAINDER, [f"({at(_SUM, 0)} - {at(_PRODUCT, 1)}) mod {at(_POWER, 2)}"]
            case "error", 2:
                return _ATOM, [f"abs({at(_SUM, 0)} - {at(_PRODUCT, 1)})"]
            case "root", 2:
                function = "cbrt" if texts[0] == "3" else f"root_{_script(texts[0])}"
                texts = texts[1:]
            case "log", 2:
                function, texts = f"log_{_script(texts[1])}", texts[:1]
            case "re" | "im", 1:
                function = function.title()
            case "sum" | "product", 3 if index:
                texts = [texts[2], index, *texts[:2]]
            case "derivative", 2 if index:
                if texts[0] != index:
                    return _ATOM, [f"(diff({texts[1]}, {index}) at {index} = {texts[0]})"]
                function, texts = "diff", texts[::-1]
        # `ln(x)^2` may be read as the logarithm of a square.
        level = _POWER if function == "ln" or function.startswith("log_") else _ATOM
        return level, [self.call(function, [_THOUSANDS.sub("", text) for text in texts])]

    def claim(self, claim: Claim) -> str:
        """Returns the claim as the reader takes it back."""
        if claim.relation in CONNECTIVES:
            parts = (
                f"({self.claim(part)})" if part.relation in CONNECTIVES else self.claim(part)
                for part in in_a_row(claim)
            )
            return f" {claim.relation} ".join(parts)
        if claim.lhs[-1][0] != "@" and claim.rhs[-1][0] != "@":
            return f"{self.term(claim.lhs)} {claim.relation} {self.term(claim.rhs)}"
        sign, left, right, modulus = relation_of(claim)
        # A bare `mod` on the right would be read as the modulus of a congruence.
        before, after = self._side(left, sign != claim.relation), self._side(right, True)
        if sign == "∈":
            return f"{before} ∈ ℤ"
        if sign == "=...":
            return f"{before} = {after}..."
        if sign == "≉":
            return f"not {before} ≈ {after}"
        return f"{before} {sign} {after}" + (f" (mod {self.term(modulus)})" if modulus else "")

    def _side(self, term: Term, brackets_remainder: bool) -> str:
        is_remainder = term[-1] in ("@2:mod", "@2:divides", "@3:congruence")
        return f"({self.term(term)})" if is_remainder and brackets_remainder else self.term(term)


def _script(text: str) -> str:
    return text if re.fullmatch(r"[0-9]+|[a-zA-Z]", text) else f"({text})"


def in_a_row(claim: Claim) -> list[Claim]:
    """Returns the claims that `joined` would make this connective from."""
    term = claim.as_term()
    end = len(term)
    while term[end - 1] == term[-1]:
        end -= 1
    parts = []
    while end:
        start = start_of(term, end)
        parts.append(Claim.of(term[start:end]))
        end = start
    return parts[::-1]


def relation_of(claim: Claim) -> tuple[str, Term, Term, Term | None]:
    """Returns the sign that a comparison is written with, its two sides and any modulus.

    Besides the comparisons, the signs are `≡`, `≢`, `|`, `∤`, `∈`, `≈`, `≉` and `=...`.
    """
    relation, left, right = claim
    if left[-1][0] != "@":
        return relation, left, right, None
    if left[-1] == "@3:congruence" and relation in ("=", "!=") and right == ZERO:
        first, second, modulus = operands(left)
        return "≡" if relation == "=" else "≢", first, second, modulus
    if left[-1] == "@2:divides" and relation in ("=", "!=") and right == ZERO:
        first, second = operands(left)
        return "|" if relation == "=" else "∤", first, second, None
    if left[-1] == "@2:error":
        first, second = operands(left)
        goes_on = right[: len(left)] == (*first, *second, "-")  # Its bound is lopsided.
        if goes_on and relation in ("<", "<="):
            return "=...", first, second, None
        if not goes_on and (sign := _APPROXIMATE.get((relation, right[0].rstrip("0")))):
            return sign, first, second, None
    return (
        ("∈", right, right, None) if claim == is_integer(right) else (relation, left, right, None)
    )


def as_written(term: Term) -> Term:
    """Returns the term with `°` as a call, and each derivative's variable under its own name."""
    if "@" not in "".join(term):
        return term
    tokens = list(term)
    for end in range(len(tokens), 0, -1):
        bound = bound_by(tokens[end - 1])
        if bound and name_of(tokens[end - 1]) == "derivative":
            start = start_of(tokens, end - 1)
            point, body = tokens[start - 1], tokens[start : end - 1]
            if (point[0] == "$" or point.startswith("@0:#")) and (
                point == bound or point not in body
            ):
                name = point[1:] if point[0] == "$" else point[4:]
                tokens[start : end - 1] = [point if token == bound else token for token in body]
                tokens[end - 1] = call(f"derivative#{name}", 2)
    written: list[str] = []
    for token in tokens:
        if token == "*" and written[-1] == "@0:degree":
            written[-1] = call("°", 1)
        else:
            written.append(token)
    return tuple(written)


PLAIN: Notation = _Plain(
    number=str,
    name=str,
    exponent="^".__add__,
    call=lambda function, arguments: (
        f"{function}({', '.join(arguments)})" if arguments else function
    ),
    operators={"+": " + ", "-": " - ", "*": "*", "/": "/"},
    relations={},
)


def decimal(value: object) -> str:
    """Returns a rational as a decimal of ten figures, which ends in … unless it is exact."""
    above, _, below = str(value).partition("/")
    context = Context(prec=_FIGURES, Emax=MAX_EMAX, Emin=MIN_EMIN)
    quotient = context.divide(Decimal(above), Decimal(below or 1))
    text = format(quotient, "f" if abs(quotient.adjusted()) < _LONGEST_WITHOUT_EXPONENT else "e")
    return f"{text}…" if context.flags[Inexact] else text
