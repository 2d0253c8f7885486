"""Cutting a Lean file into declarations that stand alone."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from resimind_lean.kernel.environments import Environment
from resimind_lean.lean.protocol import Command, Declared, offsets_in

_SETTINGS = ("open", "variable", "universe", "set_option", "include", "omit", "attribute")


@dataclass(frozen=True)
class Unit:
    command: Command
    declared: list[Declared]
    text: str
    name_at: int
    """Where the first declaration's name starts in the text."""
    opening: str
    """The namespaces, `open`s and variables that were in force."""
    closing: str

    def source(self, text: str | None = None) -> str:
        return "\n".join(filter(None, [self.opening, text or self.text, self.closing]))

    def renamed(self, suffix: str) -> str:
        """Its text, with the suffix on the name of what it declares."""
        end = re.compile(r"[^\s:({\[⦃]*?(?=\.\{|[\s:({\[⦃])").match(self.text, self.name_at)
        return self.text[: end.end()] + suffix + self.text[end.end() :] if end else self.text


def units(source: str, elaborated: Environment) -> Iterator[Unit]:
    offset = offsets_in(source)
    scopes: list[tuple[list[str], str]] = [([], "")]
    for command in elaborated.commands:
        start, end = offset(command.start), offset(command.end)
        text = source[start:end]
        if command.kind in ("namespace", "section", "noncomputableSection"):
            label = re.split(r"\b(?:namespace|section)\b", text, maxsplit=1)[1]
            scopes.append(([text], f"end{label}"))
        elif command.kind == "end":
            scopes = scopes[:-1] or scopes
        elif command.kind in _SETTINGS or text.startswith("local "):
            scopes[-1][0].append(text)
        elif command.constants:
            declared = [d for d in elaborated.declared if d.name in command.constants]
            outer = bool(scopes[0][0])
            opening = ["section"] * outer + [line for lines, _ in scopes for line in lines]
            closing = [ending for _, ending in reversed(scopes[1:])] + ["end"] * outer
            name_at = offset(declared[0].name_at) - start if declared else 0
            yield Unit(command, declared, text, name_at, "\n".join(opening), "\n".join(closing))


def without_binders(text: str, names: list[str]) -> str | None:
    """The text without the binders `(name : …)`, if each is written so."""
    for name in names:
        opening = re.search(rf"\s*\({re.escape(name)}\s*:", text)
        if not opening:
            return None
        depth = 0
        for bracket in re.finditer(r"[()]", text[opening.start() :]):
            depth += 1 if bracket[0] == "(" else -1
            if not depth:
                text = text[: opening.start()] + text[opening.start() + bracket.end() :]
                break
    return text
