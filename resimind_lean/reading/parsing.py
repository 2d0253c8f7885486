"""Tokens to terms, by operator precedence.

The parser keeps its own stack, so nesting is bounded by a stated limit and not by Python's, and its
output is already in postfix order.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from math import factorial
from typing import NamedTuple, NoReturn, cast

from flint import fmpz

from resimind_lean.reading.limits import (
    MAX_CHARACTERS,
    MAX_DIGITS,
    MAX_FACTORIAL,
    MAX_MAGNITUDE,
    MAX_NESTING,
    too_large,
)
from resimind_lean.reading.lines import ARROWS, BREAK, GAP, GLUED, MIXED, RELATIONS
from resimind_lean.reading.scanning import NOT_UTF8, ReadError, Scanned
from resimind_lean.reading.vocabulary import FUNCTIONS, Doubt, Vocabulary, inverse_marks
from resimind_lean.terms.term import Leaves, Relation, Term, call, evaluate, power, start_of
from resimind_lean.terms.values import exact

_BRACKET, _SUM, _PRODUCT, _APPLY, _ADJACENT, _SIGN, _POWER, _MIXED = range(8)
_INFIX = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "÷": _PRODUCT}
_OBELUS = (_PRODUCT, ("/",), -1)
_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|", "⌊": "⌋", "⌈": "⌉"}
_BRACKET_FUNCTIONS = {"|": "abs", "⌊": "floor", "⌈": "ceil"}
_ROOTS = {"√": "sqrt", "∛": "cbrt"}
_NUMBER = re.compile(r"([0-9,]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]+))?")
_TOO_LARGE = f"the numbers or the degree would exceed the limit of {MAX_MAGNITUDE:,} bits"
_LONGEST_WRITTEN_OUT = 40
"""A power of ten with more zeros than this stays a power, so that it prints briefly."""
_HINTS = {
    "\ufffd": "the text is not valid UTF-8; save the file as UTF-8",
    "\0": NOT_UTF8,
    ",": "unexpected ','; write decimals with a point, and `and` between claims",
    "≈": "an approximation is not a claim that can be checked",
    BREAK: "the line ends too early",
    GAP: "a wide space stands inside the formula; write * if its two sides multiply",
    "±": "± is read only in a relation",
}


class Formula(NamedTuple):
    """Members, and the relation between each and the next."""

    members: list[Term]
    relations: list[Relation]


@dataclass(slots=True)
class _Bracket:
    opener: str
    index: int
    function: str | None
    suffix: tuple[str, ...] = ()
    arguments: int = 1


@lru_cache(maxsize=4096)
def _decimal(token: str) -> Term | None:
    parts = _NUMBER.fullmatch(token)
    if not parts or not (parts[1] or parts[2]) or token[0] == ",":
        return None
    digits = (parts[1].replace(",", "") + parts[2]).lstrip("0") or "0"
    shift = int(fmpz((parts[3] or "0").lstrip("+"))) - len(parts[2])
    if len(digits) + abs(shift) > MAX_DIGITS:
        raise OverflowError
    if parts[3] and abs(shift) > _LONGEST_WRITTEN_OUT:
        return (digits, "10", f"^{abs(shift)}", "*" if shift > 0 else "/")
    if shift >= 0:
        return ((digits + "0" * shift).lstrip("0") or "0",)
    return (digits, "1" + "0" * -shift, "/")


class Parser:
    """Reads terms from a text's tokens. Every method may raise `ReadError`."""

    def __init__(self, text: Scanned, vocabulary: Vocabulary) -> None:
        self.text = vocabulary.respell(text)
        self.tokens = self.text.tokens.copy()
        self.vocabulary = vocabulary
        self.index = 0
        self.output: list[str] = []
        # Each entry is a precedence, the tokens to emit, and where the right operand starts.
        self.pending: list[tuple[int, tuple[str, ...], int]] = []
        self.brackets: list[_Bracket] = []
        self.may_be_large = False
        self.digits_worked_out = 0

    def fail(self, cause: str, index: int | None = None) -> NoReturn:
        """Raises `ReadError` at the token with this index, by default the current one."""
        raise ReadError(cause, self.text.offset(self.index if index is None else index))

    def unexpected(self, token: str, wanted: str) -> NoReturn:
        """Fails because the token is not what is `wanted` here."""
        if not token:
            self.fail(f"the formula ends where {wanted} should follow")
        self.fail(_HINTS.get(token, f"unexpected {token[:20]!r} where {wanted} should be"))

    def leftover(self) -> NoReturn:
        """Fails because the current token cannot follow a whole formula."""
        if self.peek() in _CLOSERS.values():
            self.fail(f"{self.peek()!r} closes nothing")
        self.unexpected(self.peek(), "an operator")

    def peek(self, ahead: int = 0) -> str:
        """The token so far ahead, or an empty string after the last."""
        index = self.index + ahead
        return self.tokens[index] if index < len(self.tokens) else ""

    def formula(self) -> Formula:
        """Reads members for as long as relations join them."""
        formula = Formula([self.term()], [])
        while self.peek() in RELATIONS:
            formula.relations.append(cast(Relation, self.peek()))
            self.index += 1
            formula.members.append(self.term())
        return formula

    def term(self) -> Term:
        """Reads one member of a formula."""
        first = self.index
        self.output = []
        self.may_be_large = False
        while True:
            self.operand()
            if not self.operator():
                break
        if self.brackets:
            if self.peek() and self.peek() not in (*RELATIONS, *ARROWS, BREAK):
                self.unexpected(self.peek(), "an operator")
            self.fail(f"{self.brackets[-1].opener!r} is never closed", self.brackets[-1].index)
        self.reduce(_SUM)
        self.vocabulary.may_be_large |= self.may_be_large
        if self.may_be_large and too_large(self.output):
            self.fail(_TOO_LARGE, first)
        return tuple(self.output)

    def operand(self) -> None:
        """Reads signs, opening brackets and function names, up to and with one number or name."""
        vocabulary = self.vocabulary
        while True:
            token = self.peek()
            if token in vocabulary.functions:
                self.function(token)
            elif token[:1].isalpha() and token not in vocabulary.keywords:
                self.output.append(
                    call(token.replace("π", "pi"), 0)
                    if token in vocabulary.constants
                    else f"${token}"
                )
                break
            elif token in _CLOSERS:
                self.open(_BRACKET_FUNCTIONS.get(token))
            elif token == "-":
                self.push(_SIGN, ("~",))
            elif token in _ROOTS:
                self.push(_SIGN, (call(_ROOTS[token], 1),))
            elif token != "+":
                self.output += self.number(token)
                break
            self.index += 1
        self.index += 1

    def number(self, token: str) -> Term:
        """The exact value of a numeral."""
        if "," in token and self.brackets and self.brackets[-1].function and token != ",":
            self.fail(f"{token} may be one argument or several; drop the comma or add a space")
        if "," in token[1:] and self.is_whole_member(token):
            self.fail(
                f"ambiguous: ({token}) may be a number or a pair; drop the comma or the brackets"
            )
        try:
            number = _decimal(token) or self.unexpected(token, "a number or a name")
        except OverflowError:
            self.fail(f"the number has more than the limit of {MAX_DIGITS:,} digits")
        self.may_be_large |= len(number) > 3
        if token[-1] == "." and (self.peek(1) == "(" or self.peek(1)[:1].isalpha()):
            self.fail(f"the point in {token} may end a sentence or multiply; write * or drop it")
        return number

    def is_whole_member(self, token: str) -> bool:
        """Whether brackets round this one number are all of a member, and no group opens with 0."""
        inside = (
            self.brackets and self.brackets[-1].index == self.index - 1 and self.peek(-1) != "{"
        )
        ends = self.peek(1) in (")", "]") and self.peek(2) in ("", *RELATIONS)
        return bool(inside and ends and not self.output and ",0" not in token)

    def function(self, name: str) -> None:
        """Reads a function's name, with any power or inverse mark and its opening bracket."""
        suffix: tuple[str, ...] = ()
        if marks := inverse_marks(self.tokens, self.index):
            name, self.index = f"{name}_inverse", self.index + marks
        elif self.peek(1) == "^":
            bracketed = self.peek(2) in ("(", "{")
            exponent = self.peek(2 + bracketed)
            if name not in FUNCTIONS and not name.startswith("log_"):
                self.fail(
                    f"ambiguous: a power of {name} may multiply or repeat it; write {name}(x)^n"
                )
            if not (exponent.isascii() and exponent.isdigit() and len(exponent) < 6):
                self.fail(f"a power of {name} needs a whole exponent")
            suffix = (f"^{int(exponent)}",)
            self.index += 2 + 2 * bracketed
            if bracketed and self.peek() not in (")", "}"):
                self.unexpected(self.peek(), "a closing bracket")
        if self.peek(1) in ("(", "[", "{"):
            self.index += 1
            self.open(name, suffix)
        else:
            self.push(_APPLY, (call(name, 1), *suffix))

    def operator(self) -> bool:
        """Reads what follows an operand. False if the term ends here."""
        while True:
            token = self.peek()
            if level := _INFIX.get(token):
                self.infix(token, level)
            elif token == "^":
                self.reduce(_MIXED)
                self.push(_POWER, ())
            elif token == GLUED:
                if self.is_factorial():
                    self.tokens[self.index : self.index + 2] = ["!", "="]
                else:
                    self.index += 1
                continue
            elif self.brackets and token == _CLOSERS[self.brackets[-1].opener]:
                self.close()
                continue
            elif token in ("!", "%", "°"):
                self.postfix(token)
                continue
            elif token == "," and self.brackets and self.brackets[-1].function:
                self.reduce(_SUM)
                self.brackets[-1].arguments += 1
            elif token == MIXED:
                self.push(_MIXED, ("+",))
            else:
                return self.adjacent(token)
            self.index += 1
            return True

    def infix(self, token: str, level: int) -> None:
        """A slash after `÷` makes a fraction, which is the divisor: `6 ÷ 2/3` is 9."""
        if token == "/":
            self.reduce(_APPLY)
            if self.pending and self.pending[-1] == _OBELUS:
                self.pending.append((_APPLY, ("/",), 0))
                return
        self.reduce(level)
        self.pending.append(_OBELUS if token == "÷" else (level, (token,), 0))

    def is_factorial(self) -> bool:
        """Whether the `!=` ahead is a factorial and then `=`, as it may be in `4!=24`."""
        if self.peek(-1) not in _CLOSERS.values() and not self.peek(-1).isalnum():
            return False
        bracketed = self.peek(-1) == ")" and self.output[-1][0] != "@" and self.peek(2) != "0"
        if (
            bracketed
            or self.vocabulary.has_factorials
            or not any(token[0] == "$" for token in self.output)
        ):
            return self.vocabulary.settle(Doubt.FACTORIAL)
        return self.peek(2) != "0" and self.vocabulary.settle(Doubt.UNEQUAL)

    def adjacent(self, token: str) -> bool:
        """Two operands side by side multiply."""
        if token in self.vocabulary.keywords:
            return False
        if token[:1].isalnum() or token[1:2].isdigit():
            if not token[0].isalpha() and self.peek(-1) not in _CLOSERS.values():
                self.fail(f"an operator is missing before {token[:20]}")
        elif token not in _CLOSERS and token not in _ROOTS:
            return False
        # `sin 2x` takes the whole product, but `sin x cos x` is two calls.
        self.reduce(_APPLY if token in self.vocabulary.functions else _ADJACENT)
        before = self.pending[-1][1] if self.pending else ()
        # At first sight `1/2x` is half of x, and `a/bc` is a over bc.
        loose = before == ("/",) and self.output[-1].isdigit() != self.vocabulary.settle(
            Doubt.DIVISION
        )
        if before == ("*",) or loose:
            self.output += self.pending.pop()[1]
            self.pending.append((_PRODUCT, ("*",), 0))
        else:
            self.pending.append((_ADJACENT, ("*",), 0))
        return True

    def push(self, level: int, tokens: tuple[str, ...]) -> None:
        """Holds back an operator until its right operand has been read."""
        if len(self.pending) > 3 * MAX_NESTING or len(self.brackets) > MAX_NESTING:
            self.fail(f"the formula is nested deeper than the limit of {MAX_NESTING:,}")
        self.pending.append((level, tokens, len(self.output)))

    def open(self, function: str | None, suffix: tuple[str, ...] = ()) -> None:
        """Opens a bracket, which may hold a function's arguments."""
        self.brackets.append(_Bracket(self.peek(), self.index, function, suffix))
        self.push(_BRACKET, ())

    def close(self) -> None:
        """Closes the innermost bracket."""
        self.reduce(_SUM)
        self.pending.pop()
        bracket = self.brackets.pop()
        if bracket.function:
            self.output += (call(bracket.function, bracket.arguments), *bracket.suffix)
        elif self.is_needless(bracket) and self.vocabulary.settle(Doubt.BRACKET):
            self.output.append(call("whole_or_fractional_part", 1))
        self.index += 1

    def is_needless(self, bracket: _Bracket) -> bool:
        """Square brackets or braces round a lone letter, decimal or fraction group nothing."""
        if bracket.opener != "[" or self.index - bracket.index > 12:
            return False
        inside = "".join(self.tokens[bracket.index + 1 : self.index])
        return bool(re.fullmatch(r"-?(?:\d*\.\d+|[{\w}]+/[{\w}]+)|\d*[^\W\d]+", inside))

    def postfix(self, token: str) -> None:
        """Applies `!`, `%` or `°` to the last operand."""
        self.reduce(_MIXED)
        following = self.peek(1)
        if token == "°":
            self.output += (call("degree", 0), "*")
        elif token == "%":
            if following[:1].isalnum() or following == "(":
                self.fail("'%' is read as per cent; remainders are not supported")
            self.output += ("100", "/")
        elif following == "!":
            self.fail("double factorials are not supported")
        else:
            start = start_of(self.output, len(self.output))
            n = self.integer(start)
            if n is None or n < 0:
                self.output.append(call("factorial", 1))
            elif n > MAX_FACTORIAL:
                self.fail(f"the factorial is above the limit of {MAX_FACTORIAL:,}!")
            else:
                self.output[start:] = [str(fmpz(factorial(n)))]
                self.digits_worked_out += len(self.output[-1])
                if self.digits_worked_out > MAX_CHARACTERS:
                    self.fail(f"the factorials pass the limit of {MAX_CHARACTERS:,} digits in all")
        self.index += 1

    def reduce(self, level: int) -> None:
        """Emits the held operators that bind at least as tightly as `level`."""
        pending = self.pending
        while pending and pending[-1][0] >= level:
            found, tokens, start = pending.pop()
            if found == _POWER:
                self.power(start)
            else:
                self.output += tokens

    def power(self, start: int) -> None:
        """Emits a power whose exponent begins at `start` in the output."""
        output = self.output
        exponent = self.integer(start)
        if exponent is None:
            output.append(call("pow", 2))
            return
        if abs(exponent) > MAX_MAGNITUDE:
            self.fail(_TOO_LARGE, self.index - 1)
        self.may_be_large |= output[start - 1][0] != "$" or abs(exponent) > 100
        if exponent >= 0:
            output[start:] = [f"^{exponent}"]
        else:
            base = start_of(output, start)
            output[base:] = power(tuple(output[base:start]), exponent)

    def integer(self, start: int) -> int | None:
        """The value of the last operand, if that is a whole number."""
        tokens = self.output[start:]
        if len(tokens) == 1 and len(tokens[0]) < 10 and tokens[0].isdigit():
            return int(tokens[0])
        if any(token[0] in "$@" for token in tokens):
            return None
        if too_large(tokens):
            self.fail(_TOO_LARGE, self.index - 1)
        try:
            value = evaluate(tokens, Leaves(exact, exact))
        except ZeroDivisionError:
            return None
        return int(value.p) if value.q == 1 else None
