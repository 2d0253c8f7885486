"""A chain as it arrives: its fields, and where it stood."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from resimind_lean.terms.scanning import ReadError


@dataclass(frozen=True)
class Row:
    fields: Mapping[str, Any]
    source: str = ""
    line: int = 1
    typed: bool = False
    """Whether `fields["text"]` is the file's own text, so that its lines are the file's."""
    problem: ReadError | None = None

    @property
    def id(self) -> str | int:
        given = self.fields.get("id")
        if isinstance(given, str | int):
            return given
        return f"{self.source}:{self.line}" if self.source else str(self.line)

    def describe(self, error: ReadError, text: str) -> str:
        """The place and the cause of an error in `text`."""
        lines = text.count("\n", 0, error.offset)
        column = error.offset - text.rfind("\n", 0, error.offset)
        if self.typed or not error.part:
            return f"line {self.line + lines}, column {column}: {error.cause}"
        within = f"its line {lines + 1}, " if "\n" in text else ""
        return f"line {self.line}, {error.part}, {within}column {column}: {error.cause}"
