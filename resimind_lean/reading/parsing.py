"""Tokens to terms, by operator precedence.

The parser keeps its own stack, so nesting is bounded by a stated limit and not by Python's, and its
output is already in postfix order. Only a base or a bound is read by recursion.
"""

import re
from dataclasses import dataclass, field
from itertools import islice

from resimind_lean.reading.calls import called, derivative, raised, series
from resimind_lean.reading.cursor import CLOSERS, GROUPS, Cursor
from resimind_lean.reading.limits import (
    MAX_DIGITS,
    MAX_MAGNITUDE,
    MAX_NESTING,
    MAX_RECURSION,
    too_large,
)
from resimind_lean.reading.lines import ARROWS, BREAK, DERIVATIVE, GLUED, MIXED, MODULO, RELATIONS
from resimind_lean.reading.numerals import DEGREE, mixed, numeral, per_cent
from resimind_lean.reading.scanning import Scanned, TooLargeError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary, inverse_marks
from resimind_lean.reading.words import (
    APPLIED,
    CIRCULAR,
    FOLDED,
    FUNCTIONS,
    LOGARITHMS,
    SYNONYMS,
)
from resimind_lean.terms.functions import PI
from resimind_lean.terms.term import Term, call, is_name, start_of

(_BRACKET, _WHOLE, _SUM, _MOD, _BODY, _PRODUCT) = range(6)
(_APPLY, _ADJACENT, _SIGN, _POWER, _MIXED) = range(6, 11)
_INFIX = {"+": _SUM, "-": _SUM, "*": _PRODUCT, "/": _PRODUCT, "÷": _PRODUCT}
_OBELUS = (_PRODUCT, ("/",), -1)
_BRACKET_FUNCTIONS = {"|": "abs", "⟦": "abs", "⌊": "floor", "⌈": "ceil"}
_ROOTS = {"√": "sqrt", "∛": "cbrt", "∜": "∜"}
_SERIES = {"∑": "sum", "∏": "product"}
_BINDERS = frozenset({*_SERIES, DERIVATIVE})
_FEWEST_ARGUMENTS = dict.fromkeys((*FOLDED, "binom", "nPr", "mod", "pow"), 2)
_FEWEST_ARGUMENTS |= dict.fromkeys(_SERIES.values(), 4)
_FURTHEST_BAR = 200
"""How many tokens are searched for the bars that tell whether one opens or closes."""
TOO_LARGE = f"the numbers or the degree would exceed the limit of {MAX_MAGNITUDE:,} bits"


@dataclass(slots=True)
class _Call:
    """A function whose last argument is still being read."""

    name: str
    index: int
    arguments: int = 1
    suffix: tuple[str, ...] = ()
    binds: str = ""
    bracketed: bool = False
    """Whether the body of a derivative has so far been one bracket."""


@dataclass(slots=True)
class _Bracket:
    opener: str
    index: int
    function: _Call | None
    has_tuple: bool = False
    """Whether its last arguments have a bracket of their own, as in `sum(k, (k, 1, n))`."""
    splits_numbers: bool = False


@dataclass(slots=True)
class _Scope:
    """A sum, a product or a derivative that a `+` or a `-` has ended at `end` in the output."""

    calls: list[_Call] = field(default_factory=list)
    end: int = 0
    depth: int = 0


class Parser(Cursor):
    """Reads terms from a text's tokens. Every method may raise `ReadError`."""

    def __init__(self, text: Scanned, vocabulary: Vocabulary) -> None:
        super().__init__(text, vocabulary)
        self.output: list[str] = []
        # Each entry is a precedence, what to emit, and where the right operand starts.
        self.pending: list[tuple[int, tuple[str, ...] | _Call, int]] = []
        self.brackets: list[_Bracket] = []
        self.scopes: list[_Scope] = []
        self.moduli: set[int] = set()
        """The places of each `mod` that belongs to a congruence, and so ends a term."""
        self.may_be_large = False
        self.depth = 0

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
        self.finish()
        self.vocabulary.may_be_large |= self.may_be_large
        if self.may_be_large and too_large(self.output):
            raise TooLargeError(TOO_LARGE, self.text.offset(first))
        return tuple(self.output)

    def descend(self) -> None:
        """Counts one more level of recursion. The caller lowers `depth` again."""
        self.depth += 1
        if self.depth > MAX_RECURSION:
            self.fail(f"bounds, bases or claims are nested beyond the limit of {MAX_RECURSION}")

    def inner(self) -> Term:
        """Reads a term inside the one that is being read."""
        outer = self.output, self.pending, self.brackets, self.scopes, self.may_be_large
        self.pending, self.brackets, self.scopes = [], [], []
        self.descend()
        term = self.term()
        self.depth -= 1
        self.output, self.pending, self.brackets, self.scopes, self.may_be_large = outer
        return term

    def script(self) -> Term:
        """Reads a base, a bound or a modulus: one number, one name or one bracket."""
        token = self.peek()
        if token in GROUPS:
            self.index += 1
            term = self.inner()
            self.expect(CLOSERS[token], "a closing bracket")
            return term
        is_word = token in self.vocabulary.functions or token in self.vocabulary.keywords
        term = (self.name(token),) if token[:1].isalpha() and not is_word else self.number(token)
        self.index += 1
        return term

    def name(self, token: str) -> str:
        """The token of a variable or a constant."""
        return PI[0] if token in self.vocabulary.constants else f"${token}"

    def operand(self) -> None:
        """Reads signs, opening brackets and function names, up to and with one number or name."""
        vocabulary = self.vocabulary
        while True:
            token = self.peek()
            if token in vocabulary.functions:
                self.function(token)
            elif token[:1].isalpha() and token not in vocabulary.keywords:
                self.output.append(PI[0] if token in vocabulary.constants else f"${token}")
                break
            elif (
                token.isdigit() and token[0] in "123456789" and token.isascii() and len(token) < 99
            ):
                self.output.append(token)
                break
            elif token in CLOSERS:
                name = _BRACKET_FUNCTIONS.get(token)
                self.open(_Call(name, self.index) if name else None)
            elif token == "-":
                self.push(_SIGN, ("~",))
            elif token in _ROOTS:
                self.push(_SIGN, _Call(_ROOTS[token], self.index))
            elif token in _BINDERS:
                self.binder(token)
                continue
            elif token == "mod" and self.peek(1) == "(":
                self.function(token)
            elif token != "+":
                number = self.number(token)
                self.output += number
                break
            self.index += 1
        self.index += 1

    def number(self, token: str) -> Term:
        """The exact value of a numeral."""
        if "," in token[1:]:
            token = self.last_argument_in(token)
        try:
            number = numeral(token) or self.unexpected(token, "a number or a name")
        except OverflowError:
            self.fail(f"the number has more than the limit of {MAX_DIGITS:,} digits")
        self.may_be_large |= len(number) > 3
        if token[-1] == "." and (self.peek(1) == "(" or self.peek(1)[:1].isalpha()):
            self.fail(f"the point in {token} may end a sentence or multiply; write * or drop it")
        return number

    def last_argument_in(self, token: str) -> str:
        """Takes `84,126` apart where a function would otherwise lack arguments."""
        bracket = self.brackets[-1] if self.brackets else None
        if not bracket or not (function := bracket.function):
            if self.is_whole_member(token):
                self.fail(
                    f"ambiguous: ({token}) may be a number or a pair; drop the comma or the brackets"
                )
            return token
        name = SYNONYMS.get(function.name, function.name)
        if name in ("sqrt", "cbrt", "ln", "log_", "root_", "abs", "floor", "ceil"):
            return token
        if not bracket.splits_numbers:
            rest = sum(each == "," for _, each in self.outside_brackets(self.index))
            bracket.splits_numbers = function.arguments + rest < _FEWEST_ARGUMENTS.get(name, 0)
        if not bracket.splits_numbers or ",0" in token:
            self.fail(f"{token} may be one argument or several; drop the comma or add a space")
        *earlier, last = token.split(",")
        for each in earlier:
            self.output.append(each)
            self.finish()
            function.arguments += 1
        return last

    def is_whole_member(self, token: str) -> bool:
        """Whether brackets round this one number are all of a member, and no group opens with 0."""
        inside = (
            self.brackets and self.brackets[-1].index == self.index - 1 and self.peek(-1) != "{"
        )
        ends = self.peek(1) in (")", "]") and self.peek(2) in ("", *RELATIONS)
        return bool(inside and ends and not self.output and ",0" not in token)

    def function(self, name: str) -> None:
        """Reads a function's name, with any base, power or inverse mark and its opening bracket."""
        function = _Call(name, self.index)
        if name in ("log_", "root_"):
            self.index += 1
            script = self.script()
            self.output += script
            function.arguments, self.index = 2, self.index - 1
        if function.arguments == 1 and (marks := inverse_marks(self.tokens, self.index)):
            function.name = f"arc{name}" if name in ("sin", "cos", "tan") else f"{name}_inverse"
            self.index += marks
        elif self.peek(1) == "^":
            function.suffix = (self.power_of_function(name),)
        following = self.peek(1)
        if following in GROUPS:
            self.index += 1
            self.open(function)
            return
        if following == "+" or (name in APPLIED and name not in ("Re", "Im")):
            self.fail(f"{name} needs brackets round its argument")
        if name in ("log2", "log10") and not following[:1].isalnum():
            self.fail(f"ambiguous: write {name}(x) for a base, or log({name[3:]})")
        if name == "log" and following.isdigit() and self.peek(2) == "(":
            self.fail(f"ambiguous: write log_{following}(x) for a base, or log({following}*x)")
        self.push(_APPLY, function)

    def power_of_function(self, name: str) -> str:
        """Reads the `^2` of `sin^2 x`."""
        bracketed = self.peek(2) in ("(", "{")
        exponent = self.peek(2 + bracketed)
        if name not in FUNCTIONS and name != "log_":
            self.fail(f"ambiguous: a power of {name} may multiply or repeat it; write {name}(x)^n")
        if not (exponent.isascii() and exponent.isdigit() and len(exponent) < 6):
            self.fail(f"a power of {name} needs a whole exponent")
        self.index += 2 + 2 * bracketed
        if bracketed and self.peek() not in (")", "}"):
            self.unexpected(self.peek(), "a closing bracket")
        return f"^{int(exponent)}"

    def binder(self, token: str) -> None:
        """Reads the head of a sum, a product or a derivative. Its body takes a product."""
        function = _Call(_SERIES.get(token, "derivative"), self.index)
        self.index += 1
        if token == DERIVATIVE:
            function.binds, function.bracketed = self.peek(), self.peek(1) in ("(", "[")
            self.index += 1
            whole = not function.bracketed and Doubt.SUMMANDS in self.vocabulary.flipped
            self.push(_WHOLE if whole else _BODY, function)
            return
        bounds: dict[str, Term] = {}
        while (mark := self.peek()) in ("_", "^") and mark not in bounds:
            self.index += 1
            bounds[mark] = self.script() if mark == "^" else self.lower_bound(function)
        if len(bounds) < 2:
            self.fail(f"a {function.name} is read only with both its bounds", function.index)
        self.output += (*bounds["_"], *bounds["^"])
        function.arguments = 3
        self.push(_BODY, function)

    def lower_bound(self, function: _Call) -> Term:
        """Reads `{k = 1}`."""
        opener, function.binds = self.peek(), self.peek(1)
        is_index = function.binds[:1].isalpha() and is_name((self.name(function.binds),))
        if opener not in GROUPS or not is_index or self.peek(2) != "=":
            self.fail(f"a {function.name} is read only with both its bounds, from k = 1 to n")
        self.index += 3
        low = self.inner()
        self.expect(CLOSERS[opener], "a closing bracket")
        return low

    def operator(self) -> bool:
        """Reads what follows an operand. False if the term ends here."""
        while True:
            token = self.peek()
            if level := _INFIX.get(token):
                self.infix(token, level)
            elif token == "^":
                self.reduce(_MIXED)
                self.push(_POWER, ())
            elif self.brackets and token == CLOSERS[self.brackets[-1].opener]:
                if token == "|" and self.is_inner_bar():
                    return self.adjacent(token)
                self.close()
                continue
            elif not token or token in RELATIONS:
                return False
            elif token == GLUED:
                if self.is_factorial():
                    self.tokens[self.index : self.index + 2] = ["!", "="]
                else:
                    self.index += 1
                continue
            elif token in ("!", "%", "°"):
                self.postfix(token)
                continue
            elif token == "," and self.brackets and self.brackets[-1].function:
                self.comma(self.brackets[-1], self.brackets[-1].function)
            elif token == MIXED:
                self.push(_MIXED, ("+",))
            elif token == MODULO or (token == "mod" and token in self.vocabulary.keywords):
                if self.index in self.moduli:
                    return False
                self.remainder(token)
            else:
                return self.adjacent(token)
            self.index += 1
            return True

    def comma(self, bracket: _Bracket, function: _Call) -> None:
        """Ends an argument."""
        self.finish()
        function.arguments += 1
        is_series = SYNONYMS.get(function.name, function.name) in _SERIES.values()
        if is_series and function.arguments == 2 and self.peek(1) + self.peek(3) == "(,":
            bracket.has_tuple = True
            self.index += 1

    def held(self, level: int) -> _Call | None:
        """The call that waits for the operand just read, if it has this precedence."""
        if self.pending and self.pending[-1][0] == level:
            return self.pending[-1][1] if isinstance(self.pending[-1][1], _Call) else None
        return None

    def infix(self, token: str, level: int) -> None:
        """A slash after `÷` makes a fraction, which is the divisor: `6 ÷ 2/3` is 9."""
        if token == "/":
            self.reduce(_ADJACENT)
            divides_argument = (function := self.held(_APPLY)) and self.divides_argument(function)
            if not divides_argument:
                self.reduce(_APPLY)
            if divides_argument or (self.pending and self.pending[-1] == _OBELUS):
                self.pending.append((_APPLY, ("/",), 0))
                return
        if self.vocabulary.has_scopes:
            self.end_scopes(level)
        self.reduce(level)
        self.pending.append(_OBELUS if token == "÷" else (level, (token,), 0))

    def divides_argument(self, function: _Call) -> bool:
        """Whether the slash is inside the argument: it is in `sin π/2`, and not in `ln 8/ln 2`."""
        if self.peek(1) in self.vocabulary.functions:
            return False
        is_angle = function.name in CIRCULAR and self.output[-2:].count(PI[0]) > 0
        return (is_angle and self.peek(1).isdigit()) or self.vocabulary.settle(Doubt.ARGUMENT)

    def end_scopes(self, level: int) -> None:
        """Decides whether the operator ahead ends a modulus, or the body of a sum or a derivative."""
        self.reduce(_PRODUCT)
        if self.held(_MOD) and (level != _SUM or not self.output[-1].isdigit()):
            self.fail("ambiguous: the modulus may go on; add brackets")
        if level != _SUM:
            self.end_body(explicit=True)
            return
        scope = _Scope(depth=len(self.brackets))
        while self.pending and self.pending[-1][0] >= _SUM:
            if function := self.held(_BODY):
                scope.calls.append(function)
            self.emit()
        if scope.calls:
            scope.end = len(self.output)
            self.scopes.append(scope)

    def end_body(self, *, explicit: bool) -> None:
        """A factor after `d/dx (…)` or `∏ k` may stand inside or outside. For a sum it is the same."""
        if not (function := self.held(_BODY)) or function.name == "sum":
            return
        another = self.peek(int(explicit)) in _BINDERS
        if function.bracketed or another or (explicit and function.name == "product"):
            usually_ends = another or (explicit and function.bracketed)
            function.bracketed = False
            if usually_ends != self.vocabulary.settle(Doubt.FACTORS):
                self.reduce(_BODY)

    def finish(self) -> None:
        """Ends a member, an argument or the inside of a bracket."""
        self.reduce(_WHOLE)
        while self.scopes and self.scopes[-1].depth >= len(self.brackets):
            scope = self.scopes.pop()
            later = self.output[scope.end :]
            for function in scope.calls:
                if function.name != "derivative" and f"${function.binds}" in later:
                    cause = (
                        f"ambiguous: a later summand has {function.binds}; bracket the whole body"
                    )
                    self.fail(cause, function.index)
                is_bare = self.tokens[function.index + 2] not in ("(", "[", DERIVATIVE)
                is_alone = not any(token.startswith("@2:derivative") for token in later)
                if function.name == "derivative" and is_bare and is_alone:
                    self.vocabulary.settle(Doubt.SUMMANDS)

    def remainder(self, token: str) -> None:
        """At first sight `a + b mod m` is the remainder of the whole sum."""
        self.reduce(_PRODUCT)
        after_sum = token == "mod" and self.pending and self.pending[-1][0] in (_SUM, _BODY)
        if not (after_sum and self.vocabulary.settle(Doubt.REMAINDER)):
            self.reduce(_SUM)
        self.push(_MOD, _Call("mod", self.index, 2))

    def is_factorial(self) -> bool:
        """Whether the `!=` ahead is a factorial and then `=`, as it may be in `4!=24`."""
        if self.peek(-1) not in CLOSERS.values() and not self.peek(-1).isalnum():
            return False
        bracketed = self.peek(-1) == ")" and self.output[-1][0] != "@" and self.peek(2) != "0"
        if (
            bracketed
            or self.vocabulary.has_factorials
            or not any(token[0] == "$" for token in self.output)
        ):
            return self.vocabulary.settle(Doubt.FACTORIAL)
        return self.peek(2) != "0" and self.vocabulary.settle(Doubt.UNEQUAL)

    def is_inner_bar(self) -> bool:
        """Whether the bar ahead opens, as the second does in `|2|x| - 1|`, though it could close."""
        if not self.starts_operand(self.peek(1)) or self.peek(1) == "|":
            return False
        bars = []
        for index, token in islice(self.outside_brackets(self.index + 1), _FURTHEST_BAR):
            if token in RELATIONS or token in ARROWS or token in (",", BREAK):
                break
            if token == "|":
                bars.append(index)
        if len(bars) < 2 or self.tokens[bars[0] - 1] in (*_INFIX, "^"):
            return False
        after = self.tokens[bars[0] + 1]
        if after == "|" or not (after in ("+", "-") or self.starts_operand(after)):
            return True
        if self.brackets[-1].index == self.index - 2 and self.peek(-1).isdigit():
            return True  # Nobody writes the absolute value of a numeral before a factor.
        return self.peek(-1).isdigit() != self.vocabulary.settle(Doubt.BARS)

    def starts_operand(self, token: str) -> bool:
        """Whether an operand can begin with the token, leaving signs aside."""
        if token[:1].isalnum():
            return token not in self.vocabulary.keywords
        return token in CLOSERS or token in _ROOTS or token in _BINDERS or token[1:2].isdigit()

    def adjacent(self, token: str) -> bool:
        """Two operands side by side multiply."""
        if not self.starts_operand(token):
            return False
        is_number = token[0].isdigit() or token[0] == "."
        if is_number and self.peek(-1) not in CLOSERS.values():
            self.fail(f"an operator is missing before {token[:20]}")
        if self.pending:
            self.end_argument(token)
        before = self.pending[-1][1] if self.pending else ()
        # At first sight `1/2x` is half of x, and `a/bc` is a over bc.
        loose = before == ("/",) and self.output[-1].isdigit() != self.vocabulary.settle(
            Doubt.DIVISION
        )
        if before == ("*",) or loose:
            self.emit()
            self.pending.append((_PRODUCT, ("*",), 0))
        else:
            self.pending.append((_ADJACENT, ("*",), 0))
        return True

    def end_argument(self, token: str) -> None:
        """`sin 2x` takes the whole product, `sin x cos x` is two calls, and `sin x (a + b)` may be either."""
        vocabulary = self.vocabulary
        if not vocabulary.has_calls:
            self.reduce(_ADJACENT)
            return
        starts_call = token in vocabulary.functions or token in _BINDERS
        self.reduce(_POWER)
        under_root = self.held(_SIGN) and self.peek(-1) not in CLOSERS.values()
        is_letter = token[0].isalpha() and not starts_call and token not in ("i", "π", "pi")
        if under_root and is_letter and vocabulary.settle(Doubt.ARGUMENT):
            self.pending[-1] = (_APPLY, *self.pending[-1][1:])
            return
        self.reduce(_APPLY if starts_call else _ADJACENT)
        function = self.held(_APPLY)
        if function and (not token[0].isalpha() or token in ("e", "i") or self.peek(-1) == "°"):
            is_coefficient = len(self.output) == self.pending[-1][2] + 1 and self.peek(-1).isdigit()
            is_angle = is_coefficient and function.name in CIRCULAR
            if not is_angle and is_coefficient == vocabulary.settle(Doubt.ARGUMENT):
                self.reduce(_APPLY)
        self.end_body(explicit=False)

    def push(self, level: int, what: tuple[str, ...] | _Call) -> None:
        """Holds back an operator until its right operand has been read."""
        if len(self.pending) > 3 * MAX_NESTING or len(self.brackets) > MAX_NESTING:
            self.fail(f"the formula is nested deeper than the limit of {MAX_NESTING:,}")
        self.pending.append((level, what, len(self.output)))

    def open(self, function: _Call | None) -> None:
        """Opens a bracket, which may hold a function's arguments."""
        self.brackets.append(_Bracket(self.peek(), self.index, function))
        self.push(_BRACKET, ())

    def close(self) -> None:
        """Closes the innermost bracket."""
        self.finish()
        start, bracket = self.pending.pop()[2], self.brackets.pop()
        if bracket.has_tuple:
            self.index += 1
            if self.peek() != CLOSERS[bracket.opener]:
                self.unexpected(self.peek(), "a closing bracket")
        if not bracket.function:
            if self.is_needless(bracket) and self.vocabulary.settle(Doubt.BRACKET):
                self.output.append(call("whole_or_fractional_part", 1))
        elif self.may_go_on(bracket, bracket.function) and self.vocabulary.settle(Doubt.ARGUMENT):
            self.pending.append((_APPLY, bracket.function, start))
        else:
            self.apply(bracket.function)
        self.index += 1

    def may_go_on(self, bracket: _Bracket, function: _Call) -> bool:
        """Whether the argument may reach past its bracket, as in `ln(x + 1)^2` and `\\cos\\frac12 x`."""
        following, is_log = self.peek(1), function.name in LOGARITHMS
        if function.arguments > 1 + (function.name == "log_"):
            return False
        if bracket.opener != "{" or self.tokens[bracket.index + 1] == "(":
            return is_log and bracket.opener != "{" and following in ("^", "(")
        is_factor = self.starts_operand(following) and following not in self.vocabulary.functions
        return (is_log or function.name in CIRCULAR) and (is_factor or following in ("^", "°"))

    def is_needless(self, bracket: _Bracket) -> bool:
        """Square brackets or braces round a lone letter, decimal or fraction group nothing."""
        if bracket.opener != "[" or self.index - bracket.index > 12:
            return False
        inside = "".join(self.tokens[bracket.index + 1 : self.index])
        if self.tokens[bracket.index - 2] == DERIVATIVE:
            return False
        return bool(re.fullmatch(r"-?(?:\d*\.\d+|[{\w}]+/[{\w}]+)|\d*[^\W\d]+", inside))

    def postfix(self, token: str) -> None:
        """Applies `!`, `%` or `°` to the last operand."""
        self.reduce(_MIXED)
        following = self.peek(1)
        if token == "°":
            self.output += (DEGREE, "*")
        elif token == "%":
            if self.starts_operand(following) and (following[0].isalnum() or following == "("):
                self.fail("'%' is read as per cent; write `mod` for a remainder")
            number = per_cent(self.take())
            self.output += number
        elif following == "!":
            self.fail("double factorials are not supported")
        else:
            self.output.append(call("factorial", 1))
        self.index += 1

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
            if found < _POWER and type(what) is tuple:
                self.output += what
                pending.pop()
            else:
                self.emit()

    def emit(self) -> None:
        """Emits the operator that was held last."""
        level, what, start = self.pending.pop()
        if isinstance(what, _Call):
            self.apply(what)
        elif level == _POWER:
            self.power(start)
        else:
            self.output += what
            if level == _MIXED:
                number = mixed(self.take())
                self.output += number

    def apply(self, function: _Call) -> None:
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
