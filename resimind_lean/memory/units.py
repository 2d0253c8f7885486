"""Cutting a Lean file into declarations that stand alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from resimind_lean.kernel.environments import Environment
from resimind_lean.lean.outline import Outline, spellings
from resimind_lean.lean.protocol import Binder, Command, Declared, Part

_SETTINGS = ("open", "variable", "universe", "set_option", "include", "omit", "attribute")
_SCOPES = ("namespace", "section", "noncomputableSection")


@dataclass(frozen=True)
class Unit:
    """A command that declares something, with the commands that it needs around it."""

    command: Command
    declared: list[Declared]
    file: Outline
    part: Part
    context: tuple[Part, ...]
    """The namespaces, sections, `open`s and variables that were in force."""
    has_outer_settings: bool
    """Whether some of them are in no scope, and so need a section to end them."""

    def source(self, text: str) -> str:
        """The text, inside this unit's context."""
        opening = [self.file.text(part) for part in self.context]
        closing = [
            f"end {part.name.text}" if part.name else "end"
            for part in reversed(self.context)
            if part.keyword in _SCOPES
        ]
        lines = [*opening, text, *closing]
        return "\n".join(["section", *lines, "end"] if self.has_outer_settings else lines)

    def spellings(self) -> set[str]:
        """Every name that an identifier in the unit or its context could stand for."""
        return spellings([*self.context, self.part])

    def text(self, suffix: str, dropped: Sequence[Binder] = ()) -> str:
        """The command, with the suffix on its name and without the `dropped` binders."""
        offset, source, name = self.file.offset, self.file.source, self.part.name
        at = offset(name.end if name else self.part.start)
        text = source[offset(self.part.start) : at] + (suffix if name else "")
        for binder in dropped:
            text, at = text + source[at : offset(binder.start)].rstrip(" "), offset(binder.end)
        return text + source[at : offset(self.part.end)]

    def without(self, names: Sequence[str], suffix: str) -> str | None:
        """As `text`, without the binders `(name : …)`. None unless each name has one to itself."""
        wanted = [(name,) for name in names]
        binders = [b for b in self.part.binders if b.bracket == "(" and b.names in wanted]
        return self.text(suffix, binders) if [b.names for b in binders] == wanted else None


def units(elaborated: Environment) -> Iterator[Unit]:
    """The units of source that was run with `audit`. May raise `NoAnswerError`."""
    file = elaborated.outline()
    parts = {part.start: part for part in file.found.parts}
    scopes: list[list[Part]] = [[]]
    for command in elaborated.commands:
        # The end of the input is a command with no text and no place.
        if command.start == command.end or not (part := parts.get(command.start)):
            continue
        if command.kind in _SCOPES:
            scopes.append([part])
        elif command.kind == "end":
            scopes = scopes[:-1] or scopes
        elif command.kind in _SETTINGS or ("local" in part.modifiers and command.kind != "in"):
            scopes[-1].append(part)
        elif command.constants:
            declared = [d for d in elaborated.declared if d.name in command.constants]
            context = tuple(each for scope in scopes for each in scope)
            yield Unit(command, declared, file, part, context, bool(scopes[0]))
