"""LaTeX to the same tokens as plain text gives. Groups become braces, which never mean a call."""

import re
from collections.abc import Callable
from typing import NoReturn

from resimind_lean.terms.limits import MAX_CHARACTERS, MAX_NESTING
from resimind_lean.terms.lines import ARROWS, RELATIONS, Located, with_breaks
from resimind_lean.terms.scanning import MIXED, ReadError, Scanned, located, respell, scan
from resimind_lean.terms.vocabulary import FUNCTIONS, GREEK

_SEPARATOR = r"(?:,\\!|\{,\}|,|\\,|\\ )"
_NUMBER = re.compile(
    rf"(?P<whole>[1-9][0-9]{{0,2}}(?:{_SEPARATOR}[0-9]{{3}})+(?![0-9])|[0-9]+|(?=\.[0-9]))"
    r"(?:\.(?P<decimals>[0-9]*)\\(?:overline|bar)\s*(?:\{(?P<period>[0-9]+)\}|(?P<digit>[0-9]))|(?P<tail>\.[0-9]+))?"
)
_PROPER_FRACTION = re.compile(
    r"\s*\\[dt]?frac\s*(?:\{\s*([0-9]{1,99})\s*\}|([0-9]))\s*(?:\{\s*([0-9]{1,99})\s*\}|([0-9]))"
)
_IGNORED = re.compile(
    r"(?:\s|[$~]|\{\}|\\[][(),;:! $]|(?<![0-9])(?<![0-9] )%.*|\\(?:label|tag\*?|hspace\*?|phantom|color)\{[^{}]*\}"
    r"|\\(?:left|right)\.|\\(?:left|right|[Bb]igg?[lrm]?|displaystyle|textstyle|nonumber|notag|limits)(?![a-zA-Z]))+"
)
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(\w+)\*?\}")
_LAYOUTS = frozenset(
    "align aligned alignat alignedat array displaymath eqnarray equation flalign gather gathered math multline split".split()
)
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_FLAT_GROUP = re.compile(r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_ENDS_LINE = re.compile(r"[\s.,;$}]*(?:\\\\|\\end|\\\]|\\\)|$)")
_BARE_FUNCTION = re.compile(
    rf"(?<![a-zA-Z])(?:{'|'.join(sorted(FUNCTIONS, key=len, reverse=True))})(?=\s*(?:\(|\\left))"
)
_SYMBOLS = {
    name: token
    for token, names in {
        "*": "cdot times ast",
        "/": "div",
        "<=": "le leq leqslant leqq",
        ">=": "ge geq geqslant geqq",
        "!=": "ne neq",
        "<": "lt",
        ">": "gt",
        "=>": "Rightarrow Longrightarrow implies rightarrow longrightarrow therefore",
        "<=>": "Leftrightarrow Longleftrightarrow iff",
        "|": "vert lvert rvert",
        "[": "lbrack {",
        "]": "rbrack }",
        "⌊": "lfloor",
        "⌋": "rfloor",
        "⌈": "lceil",
        "⌉": "rceil",
        "±": "pm",
        "≈": "approx",
        "%": "%",
        "or": "lor vee",
        "and": "land wedge",
        "pi": "pi",
        "ℓ": "ell",
    }.items()
    for name in names.split()
}
_TEXT = frozenset({"text", "textrm", "textbf", "textit", "mbox", "mathrm", "operatorname"})
_WRAPPERS = frozenset(
    {"boxed", "fbox", "mathbf", "mathit", "boldsymbol", "bm", "cancel", "underline"}
)
_OPERAND_ENDS = (")", "]", "}", "|", "!", "%")


def is_latex(text: str) -> bool:
    return "\\" in text or text.lstrip().startswith("$")


def scan_latex(text: str) -> Scanned:
    if len(text) > MAX_CHARACTERS:
        return scan(text)  # It refuses the text, with the limit's message.
    return located(with_breaks(_Scanner(text).lines()), len(text.rstrip()))


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.start = text, 0, 0
        self.done: list[list[Located]] = [[]]
        self.gap = False
        """Whether a wide space or a column's edge has just gone by."""
        # For each open group: where it began, and what to do when it closes.
        self.groups: list[tuple[int, Callable[[], None]]] = []

    def lines(self) -> list[list[Located]]:
        while self.skip() < len(self.text):
            self.start = self.at
            self.token()
        if self.groups:
            raise ReadError("'{' is never closed", self.groups[-1][0])
        return self.done

    def fail(self, cause: str) -> NoReturn:
        raise ReadError(cause, self.start)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def skip(self) -> int:
        self.take(_IGNORED)
        return self.at

    def emit(self, *tokens: str) -> None:
        line = self.done[-1]
        starts_operand = tokens[0][0].isalnum() or tokens[0] in ("(", "{")
        if self.gap and starts_operand and self.after_operand() and tokens[0] not in ("or", "and"):
            line.append(("and", self.start))  # `x = 1 \quad y = 2` is no product.
        self.gap = False
        line += [(token, self.start) for token in tokens]

    def after_operand(self) -> bool:
        last = self.done[-1][-1][0] if self.done[-1] else "("
        return last in _OPERAND_ENDS or (last[-1].isalnum() and last not in ("or", "and"))

    def token(self) -> None:
        character = self.text[self.at]
        if character in "0123456789." and (number := self.take(_NUMBER)):
            self.number(number)
        elif function := self.take(_BARE_FUNCTION):
            self.emit(function[0])
        elif environment := self.take(_ENVIRONMENT):
            self.environment(environment[1], environment[2])
        elif command := self.take(_COMMAND):
            self.command(command[0][1:])
        else:
            self.at += 1
            self.character(character)

    def character(self, character: str) -> None:
        if character == "{":
            self.at -= 1
            self.argument(lambda: None)
        elif character == "}":
            if not self.groups:
                self.fail("'}' closes nothing")
            self.groups.pop()[1]()
        elif character == "&":
            self.gap = any(token in RELATIONS for token, _ in self.done[-1])
        elif character == "^":
            self.exponent()
        elif character.isalpha():
            self.name(respell(character, "")[0])
        elif pair := re.compile(r"<=>|=>|[<>]=|\.\.+").match(self.text, self.at - 1):
            self.at = pair.end()
            self.emit(pair[0])
        elif tokens := respell(character, ""):
            self.emit(*tokens)

    def number(self, match: re.Match[str]) -> None:
        whole = re.sub(r"[^0-9]", "", match["whole"])
        if period := match["period"] or match["digit"]:
            shift = "0" * len(match["decimals"])
            self.emit(
                "{",
                f"{whole or 0}.{match['decimals']}",
                "+",
                period,
                "/",
                "9" * len(period) + shift,
                "}",
            )
            return
        if "," in match["whole"].replace("{,}", "").replace("\\,", ""):
            whole = match["whole"].replace("\\!", "")  # The parser knows when a comma is ambiguous.
        self.emit(whole + (match["tail"] or ""))
        parts = None if match["tail"] else _PROPER_FRACTION.match(self.text, self.at)
        if parts and int(parts[1] or parts[2]) < int(parts[3] or parts[4]):
            self.emit(MIXED)

    def name(self, name: str) -> None:
        """With its primes and its subscript."""
        while suffix := self.take(re.compile(r"\s*(?:_|'|\^\s*(?:\\prime|\{\s*\\prime\s*\}))")):
            if not suffix[0].endswith("_"):
                name += "'"
                continue
            index = self.take(_FLAT_GROUP) or self.take(re.compile(r"\s*(\\[a-zA-Z]+|\w)"))
            if not index:
                self.fail("a subscript is missing")
            text = re.sub(r"\\(?:text|mathrm|rm)\b|[\s{}\\]", "", index[1])
            name += f"_{text}" if text.isalnum() else f"_{{{text}}}"
        self.emit(name)

    def exponent(self) -> None:
        if self.take(re.compile(r"\s*(?:\\circ|\{\s*\\circ\s*\})")):
            self.emit("°")
            return
        if digits := re.compile(r"\s*([0-9])([0-9]+)").match(self.text, self.at):
            first, rest = digits[1], digits[2][:20]
            self.fail(
                f"ambiguous: LaTeX sets this as ^{{{first}}} times {rest}; write ^{{{first}{rest}}} if that is meant"
            )
        self.emit("^")
        self.argument(lambda: None)

    def argument(self, then: Callable[[], None]) -> None:
        """A group, or else one token. Either way it ends up in braces."""
        if len(self.groups) > MAX_NESTING:
            self.fail(f"the formula is nested deeper than the limit of {MAX_NESTING:,}")
        following = self.text[self.skip() : self.at + 1]
        self.emit("{")

        def close() -> None:
            self.gap = False
            self.emit("}")
            then()

        if following == "{":
            self.groups.append((self.at, close))
            self.at += 1
            return
        single = self.take(re.compile(r"[^\W_]|\\([a-zA-Z]+)"))
        if not single or (single[1] and single[1].removeprefix("var") not in {*GREEK, "pi"}):
            self.fail("braces are needed round this argument")
        self.emit((single[1] or single[0]).removeprefix("var"))
        close()

    def pair(self, opening: tuple[str, ...], between: str) -> None:
        def second() -> None:
            self.emit(between)
            self.argument(lambda: self.emit("}"))

        self.emit(*opening)
        self.argument(second)

    def environment(self, edge: str, name: str) -> None:
        if name not in _LAYOUTS:
            self.fail(f"the environment {name} is not supported")
        if edge == "begin" and name in ("array", "alignat", "alignedat"):
            self.take(_FLAT_GROUP)

    def command(self, name: str) -> None:
        if name == "\\":
            self.take(re.compile(r"\s*\[[-0-9.]+[a-z]{2}\]"))
            self.done.append([])
            self.gap = False
        elif name in ("quad", "qquad"):
            self.gap = True
        elif name in _SYMBOLS:
            self.emit(_SYMBOLS[name])
        elif (
            name.removeprefix("var") in GREEK
            or name in FUNCTIONS
            or name in ("max", "min", "gcd", "det")
        ):
            self.name(name.removeprefix("var"))
        elif name in ("frac", "dfrac", "tfrac", "cfrac"):
            self.pair(("{",), "/")
        elif name in ("binom", "dbinom", "tbinom"):
            self.pair(("binom", "{"), ",")
        elif name in _TEXT:
            self.words()
        elif name in _WRAPPERS:
            self.wrapper()
        else:
            self.fail(f"\\{name} is not supported")
        if name == "sqrt":
            self.root()

    def root(self) -> None:
        degree = self.take(re.compile(r"\s*\[\s*(\w+)\s*\]"))
        if degree and degree[1] != "2":
            self.done[-1][-1] = ("cbrt" if degree[1] == "3" else f"root_{degree[1]}", self.start)
        self.argument(lambda: None)

    def wrapper(self) -> None:
        """A box round a whole equation is no bracket."""
        line, start = self.done[-1], len(self.done[-1])

        def unwrap() -> None:
            inside = [token for token, _ in line[start:]]
            if line is self.done[-1] and (RELATIONS | ARROWS).intersection(inside):
                del line[-1], line[start + inside.index("{")]

        self.argument(unwrap)

    def words(self) -> None:
        group = self.take(_FLAT_GROUP) or self.fail("braces are needed round this text")
        words = re.sub(r"\\[,;: ]|~", " ", group[1]).split()
        if words in (["or"], ["and"]):
            self.emit(words[0])
        elif words in (["so"], ["then"], ["hence"], ["thus"]):
            self.emit("=>")
        elif not words or (self.gap and _ENDS_LINE.match(self.text, self.at)):
            return  # A remark in the margin.
        elif self.after_operand() and "".join(words) not in FUNCTIONS:
            # A unit after the last member is a label. Units elsewhere may be converted, which is not read.
            if self.text[self.at :].strip(" \n.,;$}") and not re.match(
                r"[\s.,;$}]*\\(?:end|\]|\))", self.text[self.at :]
            ):
                self.fail("words or units inside a formula are not read")
        elif all(word.isalnum() for word in words):
            self.name("_".join(words))
        else:
            self.fail("words inside a formula are not read")
