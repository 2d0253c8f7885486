"""The operators that wait for their right operands, and the output in postfix order.

The parser keeps this stack itself, so nesting is bounded by a stated limit and not by Python's.
"""

from dataclasses import dataclass, field

from resimind_lean.reading.calls import called, derivative, raised, series
from resimind_lean.reading.cursor import Cursor
from resimind_lean.reading.limits import (
    MAX_NESTING,
)
from resimind_lean.reading.lines import DERIVATIVE
from resimind_lean.reading.numerals import mixed
from resimind_lean.reading.scanning import Scanned
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.term import Term, start_of

BRACKET, WHOLE, SUM, MOD, BODY, PRODUCT, APPLY, ADJACENT, SIGN, POWER = range(10)
"""Precedences. `BODY` is that of what a sum or a derivative takes; at `WHOLE` it takes summands too."""
IN_EXPONENT, MIXED_NUMBER = POWER + 1, POWER + 2


@dataclass(slots=True)
class Call:
    """A function whose last argument is still being read."""

    name: str
    index: int
    arguments: int = 1
    suffix: tuple[str, ...] = ()
    binds: str = ""
    bracketed: bool = False
    """Whether the body of a derivative has so far been one bracket."""
    is_bare: bool = False
    """Whether the body of a sum or a product opens without a bracket."""


@dataclass(slots=True)
class Bracket:
    opener: str
    index: int
    function: Call | None
    has_tuple: bool = False
    """Whether its last arguments have a bracket of their own, as in `sum(k, (k, 1, n))`."""
    splits_numbers: bool = False


@dataclass(slots=True)
class Scope:
    """A sum, a product or a derivative that a `+` or a `-` has ended at `end` in the output."""

    calls: list[Call] = field(default_factory=list)
    end: int = 0
    depth: int = 0


class Stack(Cursor):
    """Holds operators back, and emits each when its operands are complete."""

    def __init__(self, text: Scanned, vocabulary: Vocabulary) -> None:
        super().__init__(text, vocabulary)
        self.output: list[str] = []
        # Each entry is a precedence, what to emit, and where the right operand starts.
        self.pending: list[tuple[int, tuple[str, ...] | Call, int]] = []
        self.brackets: list[Bracket] = []
        self.scopes: list[Scope] = []
        self.moduli: set[int] = set()
        """The places of each `mod` that belongs to a congruence, and so ends a term."""
        self.may_be_large = False
        self.depth = 0

    def push(self, level: int, what: tuple[str, ...] | Call) -> None:
        """Holds back an operator until its right operand has been read."""
        if len(self.pending) > 3 * MAX_NESTING or len(self.brackets) > MAX_NESTING:
            self.fail(f"the formula is nested deeper than the limit of {MAX_NESTING:,}")
        self.pending.append((level, what, len(self.output)))

    def open(self, function: Call | None) -> None:
        """Opens a bracket, which may hold a function's arguments."""
        self.brackets.append(Bracket(self.peek(), self.index, function))
        self.push(BRACKET, ())

    def held(self, level: int) -> Call | None:
        """The call that waits for the operand just read, if it has this precedence."""
        if self.pending and self.pending[-1][0] == level:
            return self.pending[-1][1] if isinstance(self.pending[-1][1], Call) else None
        return None

    def take(self) -> Term:
        """Removes the last operand from the output."""
        start = start_of(self.output, len(self.output))
        term = tuple(self.output[start:])
        del self.output[start:]
        return term

    def reduce(self, level: int) -> None:
        """Emits the held operators that bind at least as tightly as `level`."""
        pending = self.pending
        while pending and pending[-1][0] >= level:
            found, what, _ = pending[-1]
            if found < POWER and type(what) is tuple:
                self.output += what
                pending.pop()
            else:
                self.emit()

    def emit(self) -> None:
        """Emits the operator that was held last."""
        level, what, start = self.pending.pop()
        if isinstance(what, Call):
            self.apply(what)
        elif level == POWER:
            self.power(start)
        else:
            self.output += what
            if level == MIXED_NUMBER:
                number = mixed(self.take())
                self.output += number

    def apply(self, function: Call) -> None:
        """Replaces the last operands by the call that has them as its arguments."""
        arguments = [self.take() for _ in range(function.arguments)][::-1]
        vocabulary, name, index = self.vocabulary, function.name, function.binds

        def build() -> Term:
            if not index:
                return called(name, arguments, vocabulary)
            if name == "derivative":
                return derivative(index, arguments[0], vocabulary.declared, vocabulary.indices)
            low, high, body = arguments
            return series(name, index, low, high, body, vocabulary.indices)

        self.output += (*self.placed(function.index, build), *function.suffix)
        self.may_be_large |= bool(function.suffix) or name in ("pow", "root_")

    def power(self, start: int) -> None:
        """Emits a power whose exponent begins at `start` in the output."""
        output = self.output
        if len(output) == start + 1 and len(output[-1]) < 7 and output[-1].isdigit():
            self.may_be_large |= output[start - 1][0] != "$" or len(output[-1]) > 2
            output[-1] = f"^{output[-1]}"
            return
        exponent = self.take()
        output += raised(self.take(), exponent)
        self.may_be_large = True

    def finish(self) -> None:
        """Ends a member, an argument or the inside of a bracket."""
        self.reduce(WHOLE)
        while self.scopes and self.scopes[-1].depth >= len(self.brackets):
            scope = self.scopes.pop()
            later = self.output[scope.end :]
            for function in scope.calls:
                if function.name != "derivative" and f"${function.binds}" in later:
                    cause = (
                        f"ambiguous: a later summand has {function.binds}; bracket the whole body"
                    )
                    self.fail(cause, function.index)
                if function.is_bare:
                    self.vocabulary.settle(Doubt.BODY)
                is_bare = self.tokens[function.index + 2] not in ("(", "[", DERIVATIVE)
                is_alone = not any(token.startswith("@2:derivative") for token in later)
                if function.name == "derivative" and is_bare and is_alone:
                    self.vocabulary.settle(Doubt.SUMMANDS)
