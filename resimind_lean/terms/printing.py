"""Terms as text. `PLAIN` prints what the reader takes back; `lean_source` has Lean's notation."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, Inexact

from resimind_lean.terms.term import Claim, Relation, Term, arity, function_of

_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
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
        stack: list[tuple[int, list[str]]] = []
        operators = self.operators
        for token in term:
            kind = token[0]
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
                arguments = ["".join(pieces) for _, pieces in stack[first:]]
                stack[first:] = [(_ATOM, [self.call(function_of(token), arguments)])]
            else:
                stack.append((_ATOM, [self.number(token)]))
        return "".join(stack[0][1])

    def claim(self, claim: Claim) -> str:
        """Returns the claim as text."""
        relation = self.relations.get(claim.relation, claim.relation)
        return f"{self.term(claim.lhs)} {relation} {self.term(claim.rhs)}"


def _operand(entry: tuple[int, list[str]], needed: int) -> list[str]:
    level, pieces = entry
    return pieces if level >= needed else ["(", *pieces, ")"]


PLAIN = Notation(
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
