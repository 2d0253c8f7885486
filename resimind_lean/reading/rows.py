"""A chain as it arrives: its fields, and where it stood."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from resimind_lean.reading.scanning import ReadError

REPEATED = "\0repeated"
"""The field that lists the names which a row gives more than once."""


def printable(text: str) -> str:
    """The text with each lone surrogate, which JSON allows and UTF-8 does not, written as an escape."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def listed(field: object) -> list[object]:
    """A field that may be missing, one value or a list, as a list."""
    if isinstance(field, list | tuple):
        return list(field)
    return [] if field is None or (isinstance(field, str) and not field) else [field]


@dataclass(frozen=True)
class Row:
    """The fields of one row. If it could not be read, `problem` says why."""

    fields: Mapping[str, Any]
    source: str = ""
    line: int = 1
    typed: Mapping[str, int] = field(default_factory=dict)
    """For each field that is the file's own text, the line on which it starts."""
    problem: ReadError | None = None
    document: str = ""
    """The format, if the row is a file or a part of one that holds a whole answer."""

    @property
    def id(self) -> str | int:
        """The row's own id, or else its place."""
        given = self.fields.get("id")
        if isinstance(given, str):
            return printable(given)
        if isinstance(given, int):
            return given
        return f"{self.source}:{self.line}" if self.source else str(self.line)

    def describe(self, error: ReadError, text: str) -> str:
        """The place and the cause of an error in `text`."""
        lines = text.count("\n", 0, error.offset)
        column = error.offset - text.rfind("\n", 0, error.offset)
        if not error.part or error.part in self.typed:
            return f"line {self.typed.get(error.part, self.line) + lines}, column {column}: {error.cause}"
        within = f"its line {lines + 1}, " if "\n" in text else ""
        return f"line {self.line}, {error.part}, {within}column {column}: {error.cause}"
