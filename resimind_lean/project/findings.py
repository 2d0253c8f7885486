"""What an audit reports."""

from typing import Literal

from resimind_lean.lean.protocol import Record

Kind = Literal[
    "sorry", "axiom", "kernel", "build", "unimported", "statement", "chain", "library", "note"
]


class Finding(Record):
    """One problem or note from an audit, with its place. `file` is relative to the project."""

    kind: Kind
    status: Literal["rejected", "invalid", "unknown", "accepted"] = "rejected"
    """`accepted` is for what is only noted, such as a sorry in the baseline."""
    message: str
    file: str
    line: int = 1
    name: str | None = None
    path: tuple[str, ...] = ()
    """From the declaration to the axiom."""


class ProjectAudit(Record):
    """An audit's findings, and how much it covered. Unchanged modules are not `replayed`."""

    findings: tuple[Finding, ...]
    modules: int = 0
    replayed: int = 0
    declarations: int = 0
