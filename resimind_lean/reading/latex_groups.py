"""The LaTeX scanner's state: its place, its output, and the groups that are open."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NoReturn

from resimind_lean.reading import latex_tables as tex
from resimind_lean.reading.limits import MAX_NESTING
from resimind_lean.reading.lines import ARROWS, GAP, RELATIONS, Located
from resimind_lean.reading.scanning import (
    ReadError,
)
from resimind_lean.reading.words import (
    APPLIED,
    FUNCTIONS,
    GREEK,
)


@dataclass
class Group:
    opened_at: int
    close: Callable[[], None]
    first_token: int
    """Where its content starts in the current line."""


class GroupScanner:
    """Emits names, and arguments in braces."""

    def __init__(self, text: str) -> None:
        self.text, self.at, self.start = text, 0, 0
        self.done: list[list[Located]] = [[]]
        self.gap = 0
        """What has just gone by: 1 for a column's edge or a space, and more for a wide space."""
        self.groups: list[Group] = []
        self.has_sum = [False]
        """For each open bracket or group, whether a `+` or a `-` stands directly in it."""
        self.script_end = (0, 0)
        """The line and the place in it at which a logarithm's base last ended."""
        self.greek: dict[str, str] = {}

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

    def starts_call(self) -> bool:
        return bool(tex.STARTS_CALL.match(self.text, self.at))

    def letter(self, written: str) -> str:
        """The name of a Latin letter, or of a command for a Greek one."""
        name = written.removeprefix("\\").removeprefix("var")
        if written[0] == "\\" and name not in GREEK and written not in ("\\pi", "\\ell"):
            self.fail("braces are needed round this argument")
        if self.greek.setdefault(name, written) != written:
            self.fail(f"\\{name} and \\var{name} may or may not be one letter; use only one")
        return "ℓ" if name == "ell" else name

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

    def refuse_digits(self, mark: str) -> None:
        if digits := re.compile(r"\s*([0-9])([0-9]+)").match(self.text, self.at):
            first, rest = digits[1], digits[2][:20]
            self.fail(
                f"ambiguous: LaTeX sets this as {mark}{{{first}}} times {rest}; "
                f"write {mark}{{{first}{rest}}} if that is meant"
            )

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
            self.groups.append(Group(self.at, close, len(self.done[-1])))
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
