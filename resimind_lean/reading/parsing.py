"""Tokens to terms, by operator precedence. This is what may follow an operand, and how far each reaches."""

import re
from itertools import islice

from resimind_lean.reading.cursor import CLOSERS, GROUPS
from resimind_lean.reading.limits import (
    MAX_MAGNITUDE,
    too_large,
)
from resimind_lean.reading.lines import ARROWS, BREAK, DERIVATIVE, GLUED, MIXED, MODULO, RELATIONS
from resimind_lean.reading.numerals import DEGREE, per_cent
from resimind_lean.reading.operands import BINDERS, ROOTS, SERIES, OperandParser
from resimind_lean.reading.scanning import TooLargeError
from resimind_lean.reading.stack import (
    ADJACENT,
    APPLY,
    BODY,
    IN_EXPONENT,
    MIXED_NUMBER,
    MOD,
    POWER,
    PRODUCT,
    SIGN,
    SUM,
    Bracket,
    Call,
    Scope,
)
from resimind_lean.reading.vocabulary import Doubt, raised_o
from resimind_lean.reading.words import (
    CIRCULAR,
    LOGARITHMS,
    SYNONYMS,
)
from resimind_lean.terms.functions import PI
from resimind_lean.terms.term import Term, call

_INFIX = {"+": SUM, "-": SUM, "*": PRODUCT, "/": PRODUCT, "÷": PRODUCT}
_OBELUS = (PRODUCT, ("/",), -1)
_FURTHEST = 200
"""How many tokens ahead are searched for what settles a doubt."""
TOO_LARGE = f"the numbers or the degree would exceed the limit of {MAX_MAGNITUDE:,} bits"


class Parser(OperandParser):
    """Reads terms from a text's tokens. Every method may raise `ReadError`."""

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

    def operator(self) -> bool:
        """Reads what follows an operand. False if the term ends here."""
        while True:
            token = self.peek()
            if level := _INFIX.get(token):
                self.infix(token, level)
            elif token == "^":
                if self.vocabulary.has_raised_o and (marks := raised_o(self.tokens, self.index)):
                    self.index += marks
                    self.tokens[self.index] = "°"
                    continue
                self.reduce(MIXED_NUMBER)
                if self.vocabulary.has_calls and self.raises_call():
                    self.reduce(APPLY)
                self.push(POWER, ())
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
                self.push(MIXED_NUMBER, ("+",))
            elif token == MODULO or (token == "mod" and token in self.vocabulary.keywords):
                if self.index in self.moduli:
                    return False
                self.remainder(token)
            else:
                return self.adjacent(token)
            self.index += 1
            return True

    def raises_call(self) -> bool:
        """Whether the power ahead is one of the whole call, as it may be in `sinx^2`."""
        function = self.held(APPLY)
        if not function or function.suffix or function.name not in CIRCULAR:
            return False
        return function.index == self.index - 2 and self.vocabulary.settle(Doubt.SQUARE)

    def extends_exponent(self, token: str) -> bool:
        """Whether the letter ahead belongs to the exponent, as it may in `e^ix` and `2^3n`."""
        if not token[0].isalpha() or token in self.vocabulary.functions:
            return False
        if self.pending[-1][0] == IN_EXPONENT:
            return True
        start = self.pending[-1][2]
        base = self.output[start - 1]
        is_bare = self.pending[-1][0] == POWER and self.peek(-2) == "^"
        return is_bare and (base == "$e" or base.isdigit()) and self.vocabulary.settle(Doubt.POWER)

    def comma(self, bracket: Bracket, function: Call) -> None:
        """Ends an argument."""
        self.finish()
        function.arguments += 1
        is_series = SYNONYMS.get(function.name, function.name) in SERIES.values()
        if is_series and function.arguments == 2 and self.peek(1) + self.peek(3) == "(,":
            bracket.has_tuple = True
            self.index += 1

    def infix(self, token: str, level: int) -> None:
        """A slash after `÷` makes a fraction, which is the divisor: `6 ÷ 2/3` is 9."""
        if token == "/":
            self.reduce(ADJACENT)
            divides_argument = (function := self.held(APPLY)) and self.divides_argument(function)
            if not divides_argument:
                self.reduce(APPLY)
            if divides_argument or (self.pending and self.pending[-1] == _OBELUS):
                self.pending.append((APPLY, ("/",), 0))
                return
        if self.vocabulary.has_scopes:
            self.end_scopes(level)
        self.reduce(level)
        self.pending.append(_OBELUS if token == "÷" else (level, (token,), 0))

    def divides_argument(self, function: Call) -> bool:
        """Whether the slash is inside the argument: it is in `sin π/2`, and not in `ln 8/ln 2`."""
        if self.peek(1) in self.vocabulary.functions:
            return False
        is_angle = function.name in CIRCULAR and self.output[-2:].count(PI[0]) > 0
        return (is_angle and self.peek(1).isdigit()) or self.vocabulary.settle(Doubt.ARGUMENT)

    def end_scopes(self, level: int) -> None:
        """Decides whether the operator ahead ends a modulus, or the body of a sum or a derivative."""
        self.reduce(PRODUCT)
        if self.held(MOD) and (level != SUM or not self.output[-1].isdigit()):
            self.fail("ambiguous: the modulus may go on; add brackets")
        if level != SUM:
            self.end_body(explicit=True)
            return
        scope = Scope(depth=len(self.brackets))
        while self.pending and self.pending[-1][0] >= SUM:
            if function := self.held(BODY):
                scope.calls.append(function)
            self.emit()
        if scope.calls:
            scope.end = len(self.output)
            self.scopes.append(scope)

    def end_body(self, *, explicit: bool) -> None:
        """A factor after `d/dx (…)` or `∏ k` may stand inside or outside. For a sum it is the same."""
        if not (function := self.held(BODY)) or function.name == "sum":
            return
        another = self.peek(int(explicit)) in BINDERS
        if function.bracketed or another or (explicit and function.name == "product"):
            usually_ends = another or (explicit and function.bracketed)
            function.bracketed = False
            if usually_ends != self.vocabulary.settle(Doubt.FACTORS):
                self.reduce(BODY)

    def remainder(self, token: str) -> None:
        """At first sight `a + b mod m` is the remainder of the whole sum."""
        self.reduce(PRODUCT)
        after_sum = token == "mod" and self.pending and self.pending[-1][0] in (SUM, BODY)
        if not (after_sum and self.vocabulary.settle(Doubt.REMAINDER)):
            self.reduce(SUM)
        self.push(MOD, Call("mod", self.index, 2))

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
        for index, token in islice(self.outside_brackets(self.index + 1), _FURTHEST):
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
        return token in CLOSERS or token in ROOTS or token in BINDERS or token[1:2].isdigit()

    def adjacent(self, token: str) -> bool:
        """Two operands side by side multiply."""
        if not self.starts_operand(token):
            return False
        is_number = token[0].isdigit() or token[0] == "."
        if is_number and self.peek(-1) not in CLOSERS.values():
            between_factorials = self.peek(-1) == "!" == self.peek(1)
            if not (between_factorials or self.peek(-2) == "^" == self.peek(1)):
                self.fail(f"an operator is missing before {token[:20]}")
        if self.pending:
            if self.pending[-1][0] >= POWER and self.extends_exponent(token):
                self.pending.append((IN_EXPONENT, ("*",), 0))
                return True
            self.end_argument(token)
        before = self.pending[-1][1] if self.pending else ()
        # At first sight `1/2x` is half of x, and `a/bc` is a over bc.
        loose = before == ("/",) and self.output[-1].isdigit() != self.vocabulary.settle(
            Doubt.DIVISION
        )
        if before == ("*",) or loose:
            self.emit()
            self.pending.append((PRODUCT, ("*",), 0))
        else:
            self.pending.append((ADJACENT, ("*",), 0))
        return True

    def end_argument(self, token: str) -> None:
        """`sin 2x` takes the whole product, `sin x cos x` is two calls, and `sin x (a + b)` may be either."""
        vocabulary = self.vocabulary
        if not vocabulary.has_calls:
            self.reduce(ADJACENT)
            return
        starts_call = token in vocabulary.functions or token in BINDERS
        self.reduce(POWER)
        under_root = self.held(SIGN) and self.peek(-1) not in CLOSERS.values()
        is_letter = token[0].isalpha() and not starts_call and token not in ("i", "π", "pi")
        if under_root and is_letter and vocabulary.settle(Doubt.ARGUMENT):
            self.pending[-1] = (APPLY, *self.pending[-1][1:])
            return
        self.reduce(APPLY if starts_call else ADJACENT)
        function = self.held(APPLY)
        if function and (not token[0].isalpha() or token in ("e", "i") or self.peek(-1) == "°"):
            is_coefficient = len(self.output) == self.pending[-1][2] + 1 and self.peek(-1).isdigit()
            is_angle = is_coefficient and function.name in CIRCULAR
            inside = self.outside_brackets(self.index + 1) if token in GROUPS else ()
            has_call = any(each in CIRCULAR for _, each in islice(inside, _FURTHEST))
            if has_call or (not is_angle and is_coefficient == vocabulary.settle(Doubt.ARGUMENT)):
                self.reduce(APPLY)
        self.end_body(explicit=False)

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
            self.pending.append((APPLY, bracket.function, start))
        else:
            self.apply(bracket.function)
        self.index += 1

    def may_go_on(self, bracket: Bracket, function: Call) -> bool:
        """Whether the argument may reach past its bracket, as in `ln(x + 1)^2` and `\\cos\\frac12 x`."""
        following, is_log = self.peek(1), function.name in LOGARITHMS
        if function.arguments > 1 + (function.name == "log_"):
            return False
        if bracket.opener != "{" or self.tokens[bracket.index + 1] == "(":
            return is_log and bracket.opener != "{" and following in ("^", "(")
        is_factor = self.starts_operand(following) and following not in self.vocabulary.functions
        return (is_log or function.name in CIRCULAR) and (is_factor or following in ("^", "°"))

    def is_needless(self, bracket: Bracket) -> bool:
        """Square brackets or braces round a lone letter, decimal or fraction group nothing."""
        if bracket.opener != "[" or self.index - bracket.index > 12:
            return False
        inside = "".join(self.tokens[bracket.index + 1 : self.index])
        if self.tokens[bracket.index - 2] == DERIVATIVE:
            return False
        return bool(re.fullmatch(r"-?(?:\d*\.\d+|[{\w}]+/[{\w}]+)|\d*[^\W\d]+", inside))

    def postfix(self, token: str) -> None:
        """Applies `!`, `%` or `°` to the last operand."""
        self.reduce(MIXED_NUMBER)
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
