"""LaTeX to the same tokens as plain text gives. Groups become braces, which never mean a call."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from resimind_lean.reading import latex_tables as tex
from resimind_lean.reading.limits import MAX_NESTING
from resimind_lean.reading.lines import ARROWS, GAP, MIXED, RELATIONS, Located, with_breaks
from resimind_lean.reading.numerals import OVERLINE
from resimind_lean.reading.phrases import rounding_in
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
    CONDITIONS,
    FUNCTIONS,
    GREEK,
    INFERENCES,
    NO_VALUE,
    QUANTIFIERS,
    UNITS,
    is_justification,
    is_unit,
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


@dataclass
class _Group:
    opened_at: int
    close: Callable[[], None]
    first_token: int
    """Where its content starts in the current line."""


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text, self.at, self.start = text, 0, 0
        self.done: list[list[Located]] = [[]]
        self.gap = 0
        """What has just gone by: 1 for a column's edge or a space, and more for a wide space."""
        self.groups: list[_Group] = []
        self.has_sum = [False]
        """For each open bracket or group, whether a `+` or a `-` stands directly in it."""
        self.script_end = (0, 0)
        """The line and the place in it at which a logarithm's base last ended."""
        self.greek: dict[str, str] = {}

    def lines(self) -> list[list[Located]]:
        while self.skip() < len(self.text):
            self.start = self.at
            self.token()
        if self.groups:
            raise ReadError("'{' is never closed", self.groups[-1].opened_at)
        return self.done

    def fail(self, cause: str) -> NoReturn:
        raise ReadError(cause, self.start)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def skip(self) -> int:
        if skipped := self.take(tex.IGNORED):
            self.gap = self.gap or int(bool(tex.WIDE.search(skipped[0])))
        return self.at

    def emit(self, *tokens: str) -> None:
        line = self.done[-1]
        starts_operand = tokens[0][0].isalnum() or tokens[0] in ("(", "{")
        # One `&` may align the signs of a sum, but `&& -1` is a note in the margin.
        starts_operand |= tokens[0] in ("+", "-") and self.gap > 1
        if self.gap and starts_operand and self.after_operand() and tokens[0] not in tex.KEYWORDS:
            line.append((GAP, self.start))  # `x = 1 \quad y = 2` is no product.
        self.gap = 0
        for token in tokens:
            if token in ("(", "[", "{"):
                self.has_sum.append(False)
            elif token in (")", "]", "}") and len(self.has_sum) > 1:
                self.has_sum.pop()
            elif token in ("+", "-") and self.after_operand():
                self.has_sum[-1] = True
            line.append((token, self.start))

    def last(self) -> str:
        return self.done[-1][-1][0] if self.done[-1] else "("

    def after_operand(self) -> bool:
        last = self.last()
        return last in tex.OPERAND_ENDS or (last[0].isalnum() and last not in tex.KEYWORDS)

    def token(self) -> None:
        character = self.text[self.at]
        if character in "0123456789." and (number := self.take(tex.NUMBER)):
            self.number(number)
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
        elif character in "^_" and not self.after_operand() and (choice := self.take(tex.CHOICE)):
            self.choice(choice)
        elif character == "^":
            self.exponent()
        elif character in tex.SERIES and tex.HAS_BOUNDS.match(self.text, self.at):
            self.series(character)
        elif character in "ℤℕℝ":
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

    def letter(self, written: str) -> str:
        """The name of a Latin letter, or of a command for a Greek one."""
        name = written.removeprefix("\\").removeprefix("var")
        if written[0] == "\\" and name not in GREEK and written not in ("\\pi", "\\ell"):
            self.fail("braces are needed round this argument")
        if self.greek.setdefault(name, written) != written:
            self.fail(f"\\{name} and \\var{name} may or may not be one letter; use only one")
        return "ℓ" if name == "ell" else name

    def bare_group(self, style: str = "") -> None:
        """Reads a group whose braces LaTeX does not show: a bare one, or a typeface, box or stroke.

        They are no brackets round an equation, or round a signed term that goes on from a sum. Nor
        are they round a sum, unless a box or a line shows: `2{x + y}` is set as 2x + y.
        """
        line, start, before = self.done[-1], self.start, self.last()
        follows_operand = self.after_operand() and not self.gap
        multiplied = follows_operand or before in ("*", "/", "÷", "-")
        is_argument = self.script_end == (len(self.done), len(line))
        opening = len(line) + bool(self.gap and self.after_operand())

        def check(has_sum: bool) -> None:
            inside = [token for token, _ in line[opening + 1 : -1]] or ["}"]
            whole, signed = not (RELATIONS | ARROWS).isdisjoint(inside), inside[0] in ("+", "-")
            raised = re.compile(r"\s*\^").match(self.text, self.at)
            stands_apart = not multiplied and tex.AFTER_SUMMAND.match(self.text, self.at)
            if line is not self.done[-1] or before in FUNCTIONS or before in APPLIED or is_argument:
                return
            if style in tex.BOLD and not whole and not any(token[0].isdigit() for token in inside):
                raise ReadError("a bold letter is a vector or a matrix, which is not read", start)
            if style == "cancel" and re.compile(r"\s*[\^_\d]").match(self.text, self.at):
                raise ReadError("what stands beside a struck factor may replace it", start)
            if whole or (signed and follows_operand) or (len(inside) == 1 and not follows_operand):
                del line[-1], line[opening]
            elif (before[0].isdigit() and follows_operand and inside[0][0].isdigit()) or (
                style not in tex.VISIBLE and ((has_sum and not stands_apart) or (signed and raised))
            ):
                raise ReadError("ambiguous: LaTeX does not show these braces; write ( and )", start)

        self.argument(check)

    def over(self, between: str, *opening: str) -> None:
        """Makes the open group a fraction or a binomial, as `\\over` and `\\choose` do."""
        if not self.groups or self.groups[-1].first_token > len(self.done[-1]):
            self.fail("braces are needed round this fraction")
        group, close = self.groups[-1], self.groups[-1].close
        self.done[-1][group.first_token : group.first_token] = [
            (token, group.opened_at) for token in (*opening, "{")
        ]
        self.has_sum[-1:] = [False] * (2 + bool(opening))
        self.emit("}", between, "{")

        def close_both() -> None:
            self.emit(*"}" * (1 + bool(opening)))
            close()

        group.close = close_both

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

    def name(self, name: str) -> None:
        """Emits a name with its primes and its subscript, which may stand after a power."""
        power = self.take(tex.POWER_BEFORE_INDEX)
        if name == "log" and self.take(re.compile(r"\s*_")):
            self.logarithm(power)
            return
        while suffix := self.take(tex.NAME_SUFFIX):
            if not suffix[0].endswith("_"):
                name += "'"
                continue
            index = self.take(tex.FLAT_GROUP) or self.take(re.compile(r"\s*(\\[a-zA-Z]+|\w)"))
            if not index:
                self.fail("a subscript is missing")
            text = re.sub(r"\\(?:text|mathrm|rm)\b|[\s\\]", "", index[1])
            text = re.sub(r"(?<![\^_])\{(\w*)\}|\{(\w)\}", r"\1\2", text)
            name += f"_{text}" if text.isalnum() else f"_{{{text}}}"
        self.emit(name)
        if power:
            self.emit("^", "{", *re.findall(r"-|[0-9]+", power[0]), "}")

    def logarithm(self, power: re.Match[str] | None) -> None:
        """Emits `log_` and its base, and then any power that was written before the base."""

        def after_base(_: bool) -> None:
            if power:
                self.emit("^", "{", *re.findall(r"-|[0-9]+", power[0]), "}")
            self.script_end = (len(self.done), len(self.done[-1]))

        self.refuse_digits("_")
        self.emit("log_")
        self.argument(after_base)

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
        found = self.take(tex.SET) or self.fail("only the sets ℤ, ℕ and ℝ are read")
        letter = found[1] or found[2]
        self.gap = 0
        self.emit({"Z": "ℤ", "N": "ℕ", "R": "ℝ"}.get(letter, letter))
        self.done[-1] += [
            (mark, self.start)
            for mark in ("^+" if found["positive"] else "_0" if found["zero"] else "")
        ]

    def choice(self, match: re.Match[str]) -> None:
        """Emits `{}_5C_2` and `{}^5P_2`."""
        n, letter, k = filter(None, match.groups())
        if not all(each.isdigit() or len(each) == 1 for each in (n, k)):
            self.fail("write \\binom{n}{k} for this")
        self.emit("binom" if letter == "C" else "nPr", "{", n, ",", k, "}")

    def refuse_digits(self, mark: str) -> None:
        if digits := re.compile(r"\s*([0-9])([0-9]+)").match(self.text, self.at):
            first, rest = digits[1], digits[2][:20]
            self.fail(
                f"ambiguous: LaTeX sets this as {mark}{{{first}}} times {rest}; "
                f"write {mark}{{{first}{rest}}} if that is meant"
            )

    def exponent(self) -> None:
        if self.take(re.compile(r"\s*(?:\\circ|\{\s*\\circ\s*\})")):
            self.emit("°")
            return
        self.refuse_digits("^")
        self.emit("^")
        self.argument()

    def argument(self, then: Callable[[bool], None] = lambda _: None) -> None:
        """Emits a group, or else one token, in braces. `then` is told whether it held a sum."""
        if len(self.groups) > MAX_NESTING:
            self.fail(f"the formula is nested deeper than the limit of {MAX_NESTING:,}")
        following = self.text[self.skip() : self.at + 1]
        self.emit("{")

        def close() -> None:
            self.gap, has_sum = 0, self.has_sum[-1]
            self.emit("}")
            then(has_sum)

        if following == "{":
            self.groups.append(_Group(self.at, close, len(self.done[-1])))
            self.at += 1
            return
        single = self.take(re.compile(r"[^\W_]|\\[a-zA-Z]+"))
        if single and single[0] == "\\infty":
            self.fail("infinite sums and limits are not read")
        self.emit(self.letter(single[0] if single else "\\"))
        close()

    def pair(self, opening: tuple[str, ...], between: str) -> None:
        def second(_: bool) -> None:
            self.emit(between)
            self.argument(lambda _: self.emit("}"))

        self.emit(*opening)
        self.argument(second)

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
        elif name in tex.TEXT:
            self.words(upright=name in ("mathrm", "operatorname"))
        elif name in tex.WRAPPERS:
            self.bare_group(name)
        else:
            self.fail(f"\\{name} is not supported")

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

    def phrase(self, remark: str) -> bool:
        """Emits text that gives a modulus or a kind of number, or says that a number is rounded."""
        tokens = re.findall(r"[a-zA-Z]+|\d+|[<>]=|[^\s$]", remark)
        words = {token for token in tokens if len(token) > 1 and token.isalpha()}
        if rounding := rounding_in(tokens):
            tokens = [rounding]
        elif (
            tex.PHRASE_KEYS.isdisjoint(words)
            or not words <= tex.PHRASE_KEYS | tex.PHRASE_WORDS
            or re.search(r"[\\{}_^]|\d[.,]\d", remark)
        ):
            return False
        if (
            self.gap
            and self.after_operand()
            and tokens[0] not in tex.KEYWORDS | {"is", "are", "divides"}
        ):
            self.done[-1].append((GAP, self.start))
        self.gap = 0
        self.emit(*tokens)
        self.skip()
        self.gap = self.gap if self.last() in (")", rounding) or self.gap > 1 else 0
        return True

    def words(self, *, upright: bool) -> None:
        """Reads `\\text`. Only a justification in the margin and a final unit are dropped."""
        group = self.take(tex.FLAT_GROUP) or self.fail("braces are needed round this text")
        remark = re.sub(r"\\[,;: ]|~", " ", group[1])
        words = remark.split()
        opening = words[0].lower().strip("(,") if words else ""
        spaced = remark[:1].isspace() or bool(
            re.search(r"\\[,;: ]\s*$|~$", self.text[max(self.start - 4, 0) : self.start])
        )
        if not words or (
            self.gap and tex.ENDS_LINE.match(self.text, self.at) and is_justification(remark)
        ):
            return
        if self.phrase(remark):
            return
        if remark.strip() in APPLIED and (self.starts_call() or remark.strip() in ("Re", "Im")):
            self.emit(remark.strip())
        elif len(words) == 1 and opening in ("or", "and", *INFERENCES):
            self.emit("=>" if opening in INFERENCES else opening)
        elif opening in CONDITIONS:
            self.condition(group)
        elif (
            upright and len(words) == 1 and not spaced and re.fullmatch(r"[a-zA-Z]|\\\w+", words[0])
        ):
            self.name(self.letter(words[0]))
        elif (
            self.after_operand()
            and not (upright and self.starts_call())
            and remark.strip() not in FUNCTIONS
        ):
            # A unit after the last member is a label. Units elsewhere may be converted.
            if not (is_unit(words) and (spaced or len(remark) > 1) and self.take(tex.ENDS_TEXT)):
                self.fail(f"`{remark.strip()[:40]}` may change the meaning, and is not read")
        elif all(word.isalnum() for word in words) and (
            upright
            or remark.strip() in FUNCTIONS
            or not tex.STARTS_OPERAND.match(self.text, self.at)
        ):
            self.name("_".join(words))
        else:
            self.fail("words inside a formula are not read")

    def starts_call(self) -> bool:
        return bool(tex.STARTS_CALL.match(self.text, self.at))

    def condition(self, group: re.Match[str]) -> None:
        """Emits `for`, and goes on scanning inside the text, which may hold the condition."""
        lead = re.compile(rf"[\s~\\,]*(\(?)([a-zA-Z]+)(?:\s+(?:{'|'.join(QUANTIFIERS)})\b)*")
        opening = lead.match(self.text, group.start(1)) or self.fail("this text is not read")
        if re.search(
            r"(?<![\\a-zA-Z])(?!and\b)[a-zA-Z]{2}", self.text[opening.end() : group.end(1)]
        ):
            self.fail("a condition in words is not read; write it as a formula")
        self.emit(*opening[1], opening[2].lower())
        self.groups.append(_Group(group.start(), lambda: None, len(self.done[-1])))
        self.at = opening.end()
