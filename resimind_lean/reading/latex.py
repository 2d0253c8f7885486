"""LaTeX to the same tokens as plain text gives. Groups become braces, which never mean a call."""

import re

from resimind_lean.reading import latex_tables as tex
from resimind_lean.reading.latex_text import TextScanner
from resimind_lean.reading.lines import MIXED, Located, with_breaks
from resimind_lean.reading.numerals import OVERLINE
from resimind_lean.reading.scanning import (
    ReadError,
    Scanned,
    located,
    refuse_unreadable,
    respell,
    scan,
)
from resimind_lean.reading.words import (
    APPLIED,
    FUNCTIONS,
    GREEK,
    NO_VALUE,
    UNITS,
    is_justification,
)


def is_latex(text: str) -> bool:
    """Whether the text has a backslash, opens with a `$` that is no price, or has a subscript that only LaTeX allows."""
    if "\\" in text or (text.lstrip().startswith("$") and not tex.PRICES.fullmatch(text)):
        return True
    return "_" in text and bool(re.search(r"\}_|\^[0-9]_|_\{\w*[^\w}]", text))


def scan_either(text: str) -> Scanned:
    """Splits text into tokens, as LaTeX if it looks like LaTeX. May raise `ReadError`."""
    return scan_latex(text) if is_latex(text) else scan(text)


def scan_latex(text: str) -> Scanned:
    """Splits LaTeX into tokens. Raises `ReadError` for notation that is not understood."""
    refuse_unreadable(text)
    return located(with_breaks(_Scanner(text).lines()), len(text.rstrip()))


class _Scanner(TextScanner):
    def lines(self) -> list[list[Located]]:
        while self.skip() < len(self.text):
            self.start = self.at
            self.token()
        if self.groups:
            raise ReadError("'{' is never closed", self.groups[-1].opened_at)
        return self.done

    def token(self) -> None:
        character = self.text[self.at]
        if character in "0123456789." and (number := self.take(tex.NUMBER)):
            self.number(number)
        elif character in "+-=()}":
            self.at += 1
            self.character(character)
        elif word := self.take(tex.WORD):
            self.word(word[0])
        elif base := self.take(tex.BASE_IN_BRACES):
            self.name(self.letter(base[1]))
        elif environment := self.take(tex.ENVIRONMENT):
            self.environment(environment[1], environment[2])
        elif command := self.take(tex.COMMAND):
            self.command(command[0][1:])
        else:
            self.at += 1
            self.character(character)

    def character(self, character: str) -> None:
        if character == "{":
            self.at -= 1
            self.bare_group()
        elif character == "}":
            if not self.groups:
                self.fail("'}' closes nothing")
            self.groups.pop().close()
        elif character == "&":
            self.gap += 1
        elif character in "^_" and self.has_no_base() and (choice := self.take(tex.CHOICE)):
            self.choice(choice)
        elif character == "^":
            self.exponent()
        elif character in tex.SERIES and tex.HAS_BOUNDS.match(self.text, self.at):
            self.series(character)
        elif character in "ℤℕℝℂ":
            self.at -= 1
            self.set_of_numbers()
        elif character.isalpha():
            self.name(respell(character, "", self.start)[0])
        elif pair := re.compile(r"<=>|=>|[<>]=|(?<=\s)!=(?=\s)|\.\.+").match(
            self.text, self.at - 1
        ):
            self.at = pair.end()
            self.emit(pair[0])
        elif tokens := respell(character, self.last(), self.start):
            self.emit(*tokens)

    def word(self, word: str) -> None:
        """Letters multiply, but a known word, a long word and a segment such as `AB` stay whole."""
        long = len(word) > 3 and word[1:].islower() and sorted(word) != list(word)
        if word in tex.SERIES and tex.HAS_BOUNDS.match(self.text, self.at):
            self.series(word)
        elif (
            word in tex.WHOLE_WORDS
            or (word in APPLIED and word not in ("re", "im") and self.starts_call())
            or word.isupper()
            or word.lower() in NO_VALUE
            or (word in UNITS and self.last()[0].isdigit())
        ):
            self.name(word.replace(" ", ""))
        elif function := tex.BARE_FUNCTION.match(word):
            self.at = self.start + function.end()
            self.emit(function[0])
        elif long and not tex.BARE_FUNCTION.search(word[-4:]) and re.search("[aeiou].", word[1:]):
            self.name(word)
        else:
            self.at = self.start + 1
            self.name(word[0])

    def number(self, match: re.Match[str]) -> None:
        whole = re.sub(r"[^0-9]", "", match["whole"])
        if period := match["period"] or match["digit"]:
            self.emit(f"{whole}.{match['decimals']}{OVERLINE.join(period)}{OVERLINE}")
            return
        if "," in match["whole"].replace("{,}", "").replace("\\,", ""):
            whole = re.sub(
                r"\\! ?", "", match["whole"]
            )  # The parser knows when a comma is ambiguous.
        self.emit(whole + (match["tail"] or ""))
        parts = None if match["tail"] else tex.PROPER_FRACTION.match(self.text, self.at)
        if parts and int(parts[1] or parts[2]) < int(parts[3] or parts[4]):
            self.emit(MIXED)

    def series(self, name: str) -> None:
        """Emits the sign of a sum or a product, and the bounds in whichever order they come."""

        def bound(_: bool) -> None:
            self.skip()
            if mark := self.take(re.compile("[_^]")):
                self.refuse_digits(mark[0])
                self.emit(mark[0])
                self.argument(bound)
            self.gap = 0

        self.emit(tex.SERIES[name])
        bound(False)

    def set_of_numbers(self) -> None:
        found = self.take(tex.SET) or self.fail("only the sets ℤ, ℕ, ℝ and ℂ are read")
        letter = found[1] or found[2]
        self.gap = 0
        self.emit({"Z": "ℤ", "N": "ℕ", "R": "ℝ", "C": "ℂ"}.get(letter, letter))
        self.done[-1] += [
            (mark, self.start)
            for mark in ("^+" if found["positive"] else "_0" if found["zero"] else "")
        ]

    def has_no_base(self) -> bool:
        """Whether the script that has just begun stands before a letter, and not after one."""
        return not self.after_operand() or self.text.endswith("{}", 0, self.start)

    def choice(self, match: re.Match[str]) -> None:
        """Emits `{}_5C_2` and `{}^5P_2`."""
        n, letter, k = filter(None, match.groups())
        if not all(each.isdigit() or len(each) == 1 for each in (n, k)):
            self.fail("write \\binom{n}{k} for this")
        self.emit("binom" if letter == "C" else "nPr", "{", n, ",", k, "}")

    def exponent(self) -> None:
        if self.take(re.compile(r"\s*(?:\\circ|\{\s*\\circ\s*\})")):
            self.emit("°")
            return
        self.refuse_digits("^")
        self.emit("^")
        self.argument()

    def environment(self, edge: str, name: str) -> None:
        if name not in tex.LAYOUTS:
            self.fail(f"the environment {name} is not supported")
        if edge == "begin" and self.last() == "[":
            self.fail("a system in braces is not read; join its equations with `and`")
        if edge == "begin" and name in ("array", "alignat", "alignedat"):
            self.take(tex.FLAT_GROUP)

    def command(self, name: str) -> None:
        if name == "\\":
            self.take(re.compile(r"\s*\[[-0-9.]+[a-z]{2}\]"))
            self.done.append([])
            self.gap = 0
        elif name in ("quad", "qquad"):
            self.gap = 2
        elif name == "in" and self.take(re.compile(r"\s*(?:\\left\s*)?\\\{")):
            self.emit("∈", "{")  # Elsewhere `\{` is a bracket, as that of an interval is.
        elif name in tex.SYMBOLS:
            self.emit(tex.SYMBOLS[name])
        elif name in ("left", "right") and self.take(re.compile(r"\s*(?:\||\\vert)")):
            self.emit("⟦" if name == "left" else "⟧")
        elif name == "not" and (
            sign := self.take(re.compile(r"(?:\s|\\[,!])*(\\equiv|\\mid|[|=])"))
        ):
            self.emit(tex.NEGATED[sign[1]])
        elif name == "pmod":
            self.modulus()
        elif name in ("sum", "prod") or (
            name == "Sigma" and tex.HAS_BOUNDS.match(self.text, self.at)
        ):
            self.series(name)
        elif name == "mathbb":
            self.set_of_numbers()
        elif name == "mathop" and (inside := self.take(re.compile(r"\s*\{\\\w+\s*\{(\w+)\}\}"))):
            self.name(inside[1])
        elif name == "sqrt":
            self.root()
        elif name == "Delta" and (changed := self.take(re.compile(r"\s*([a-zA-Z])(?![a-zA-Z])"))):
            self.name(f"Delta_{changed[1]}")
        elif name.removeprefix("var") in GREEK or name == "ell":
            self.name(self.letter(f"\\{name}"))
        elif name in FUNCTIONS:
            self.name(name)
        elif name in ("max", "min", "gcd", "lcm") and self.starts_call():
            self.emit(name)
        elif name in ("bar", "overline") and not tex.LONE_LETTER.match(self.text, self.at):
            self.emit("overline_")
            self.argument()
        elif name in tex.ACCENTS:
            base = self.take(tex.LONE_LETTER) or self.fail(f"\\{name} is read only over one letter")
            self.name(
                respell(self.letter(base[1] or base[2]) + tex.ACCENTS[name], "", self.start)[0]
            )
        elif name == "over":
            self.over("/")
        elif name == "choose":
            self.over(",", "binom", "{")
        elif name == "tag":
            tag = self.take(re.compile(r"\*?\{([^{}]*)\}")) or self.fail("this tag is not read")
            if not is_justification(f"({tag[1]})"):
                self.fail("this tag may hold a condition; write `for` before it, or remove it")
        elif name in ("frac", "dfrac", "tfrac", "cfrac"):
            self.pair(("{",), "/")
        elif name in ("binom", "dbinom", "tbinom"):
            self.pair(("binom", "{"), ",")
        elif name == "operatorname" and (word := self.unknown_power()):
            self.fail(f"{word} is not a known function; write a power of it as {word}(x)^n")
        elif name in tex.TEXT:
            self.words(upright=name in ("mathrm", "operatorname"))
        elif name in tex.WRAPPERS:
            self.bare_group(name)
        else:
            self.fail(f"\\{name} is not supported")

    def unknown_power(self) -> str | None:
        """The word in the braces ahead, if it is raised to a power and is no function that we know."""
        found = re.compile(r"\s*\{\s*(\w+)\s*\}\s*\^(?!\s*\{\s*-\s*1\s*\})").match(
            self.text, self.at
        )
        return found[1] if found and found[1] not in FUNCTIONS else None

    def modulus(self) -> None:
        """Emits `\\pmod`. Digits without braces are one number, whatever LaTeX makes of them."""
        self.gap = 0
        self.emit("(", "mod")
        if digits := self.take(re.compile(r"\s*([0-9]+)")):
            self.emit(digits[1], ")")
        else:
            self.argument(lambda _: self.emit(")"))

    def root(self) -> None:
        index = self.take(re.compile(r"\s*\[([^][]{0,200})\]"))
        if index and index[1].strip():
            try:
                tokens = [token for line in _Scanner(index[1]).lines() for token, _ in line]
            except ReadError as error:
                self.fail(error.cause)
            self.emit("root_", "{", *tokens, "}")
        elif re.compile(r"\s*\[").match(self.text, self.at):
            self.fail("the index of this root is not read")
        else:
            self.emit("sqrt")
        self.gap = 0
        self.argument()
