"""Numbers, names, and the heads of functions, sums and derivatives."""

from abc import ABC, abstractmethod

from resimind_lean.reading.cursor import CLOSERS, GROUPS
from resimind_lean.reading.limits import (
    MAX_DIGITS,
    MAX_RECURSION,
)
from resimind_lean.reading.lines import DERIVATIVE, RELATIONS
from resimind_lean.reading.numerals import numeral
from resimind_lean.reading.stack import (
    APPLY,
    BODY,
    SIGN,
    WHOLE,
    Call,
    Stack,
)
from resimind_lean.reading.vocabulary import Doubt, inverse_marks
from resimind_lean.reading.words import (
    APPLIED,
    CIRCULAR,
    FOLDED,
    FUNCTIONS,
    OTHER_NAMES,
    SYNONYMS,
)
from resimind_lean.terms.functions import PI
from resimind_lean.terms.term import Term, is_name

_BRACKET_FUNCTIONS = {"|": "abs", "⟦": "abs", "⌊": "floor", "⌈": "ceil"}
ROOTS = {"√": "sqrt", "∛": "cbrt", "∜": "∜"}
SERIES = {"∑": "sum", "∏": "product"}
BINDERS = frozenset({*SERIES, DERIVATIVE})
_FEWEST_ARGUMENTS = dict.fromkeys((*FOLDED, "binom", "nPr", "mod", "pow"), 2)
_FEWEST_ARGUMENTS |= dict.fromkeys(SERIES.values(), 4)


class OperandParser(Stack, ABC):
    """Reads where an operand is due. Only a base or a bound is read by recursion."""

    @abstractmethod
    def term(self) -> Term:
        """Reads one member of a formula."""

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
                if vocabulary.has_choices:
                    self.choice()
                break
            elif token in CLOSERS:
                name = _BRACKET_FUNCTIONS.get(token)
                self.open(Call(name, self.index) if name else None)
            elif token == "-":
                self.push(SIGN, ("~",))
            elif token in ROOTS:
                self.push(SIGN, Call(ROOTS[token], self.index))
            elif token in BINDERS:
                self.binder(token)
                continue
            elif token == "mod" and self.peek(1) == "(":
                self.function(token)
            elif token != "+":
                number = self.number(token)  # This may itself add to the output.
                self.output += number
                break
            self.index += 1
        self.index += 1

    def choice(self) -> None:
        """Reads the rest of `5C2`, if that is what the last numeral opens."""
        word = self.peek(1)
        if word[:1] in ("C", "P") and word[1:].isdigit():
            self.output.append(str(int(word[1:])))
            self.apply(Call("binom" if word[0] == "C" else "nPr", self.index, 2))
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
        name = OTHER_NAMES.get(name, name)
        function = Call(name, self.index)
        if name in ("log_", "root_"):
            self.index += 1
            script = self.script()
            self.output += script
            function.arguments, self.index = 2, self.index - 1
        if function.arguments == 1 and (marks := inverse_marks(self.tokens, self.index)):
            function.name = f"arc{name}" if name in CIRCULAR else f"{name}_inverse"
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
        self.push(APPLY, function)

    def power_of_function(self, name: str) -> str:
        """Reads the `^2` of `sin^2 x`."""
        bracketed = self.peek(2) in ("(", "{")
        exponent = self.peek(2 + bracketed)
        if name not in FUNCTIONS and name != "log_":
            self.fail(f"ambiguous: a power of {name} may multiply or repeat it; write {name}(x)^n")
        if not (exponent.isascii() and exponent.isdigit() and len(exponent) < 6):
            self.fail(f"only a positive whole power is read on {name}; write ({name}(x))^n")
        self.index += 2 + 2 * bracketed
        if bracketed and self.peek() not in (")", "}"):
            self.unexpected(self.peek(), "a closing bracket")
        return f"^{int(exponent)}"

    def binder(self, token: str) -> None:
        """Reads the head of a sum, a product or a derivative. Its body takes a product."""
        function = Call(SERIES.get(token, "derivative"), self.index)
        self.index += 1
        if token == DERIVATIVE:
            function.binds, function.bracketed = self.peek(), self.peek(1) in ("(", "[")
            self.index += 1
            whole = not function.bracketed and Doubt.SUMMANDS in self.vocabulary.flipped
            self.push(WHOLE if whole else BODY, function)
            return
        bounds: dict[str, Term] = {}
        while (mark := self.peek()) in ("_", "^") and mark not in bounds:
            self.index += 1
            bounds[mark] = self.script() if mark == "^" else self.lower_bound(function)
        if len(bounds) < 2:
            self.fail(f"a {function.name} is read only with both its bounds", function.index)
        self.output += (*bounds["_"], *bounds["^"])
        function.arguments, function.is_bare = 3, self.peek() not in ("(", "[")
        whole = function.is_bare and Doubt.BODY in self.vocabulary.flipped
        self.push(WHOLE if whole else BODY, function)

    def lower_bound(self, function: Call) -> Term:
        """Reads `{k = 1}`."""
        opener, function.binds = self.peek(), self.peek(1)
        is_index = function.binds[:1].isalpha() and is_name((self.name(function.binds),))
        if opener not in GROUPS or not is_index or self.peek(2) != "=":
            self.fail(f"a {function.name} is read only with both its bounds, from k = 1 to n")
        self.index += 3
        low = self.inner()
        self.expect(CLOSERS[opener], "a closing bracket")
        return low
