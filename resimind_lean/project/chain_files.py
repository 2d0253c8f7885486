"""The chain files that a project's settings name."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from resimind_lean.chains.dispatch import check_rows
from resimind_lean.chains.entries import Checked, entries, why_skipped
from resimind_lean.chains.solutions.results import FormulaResult, SolutionResult
from resimind_lean.errors import InputError
from resimind_lean.lean.scheduler import Pool
from resimind_lean.project.findings import Finding
from resimind_lean.project.layout import SETTINGS
from resimind_lean.reading.files import read_file


def in_chains(pool: Pool, project: Path, patterns: Sequence[str]) -> Iterator[Finding]:
    """Checks the files that match the patterns, and yields a finding for each failing chain.

    Raises `InputError` if a pattern matches no file in the project.
    """
    for pattern in patterns:
        matching = () if os.path.isabs(pattern) else project.glob(pattern)
        paths = sorted(path for path in matching if path.is_file())
        if not paths:
            raise InputError(f"{SETTINGS}: no file in the project matches {pattern!r}")
        for path in paths:
            rows = list(read_file(path))
            for row, result in zip(rows, check_rows(pool, rows, repair=False), strict=True):
                for entry in entries(result):
                    if not (entry.passed or why_skipped(entry)):
                        yield _finding(entry, os.path.relpath(path, project), row.line)


def _finding(entry: Checked, file: str, line: int) -> Finding:
    cause = entry.error
    if isinstance(entry, SolutionResult):
        cause = cause or f"its first wrong step is {entry.first_error_step}"
    elif entry.residual and not cause:
        cause = ": ".join([*entry.residual.goals[:1], entry.residual.reason])
    return Finding(
        kind="chain",
        status=entry.status if entry.status in ("unknown", "invalid") else "rejected",
        message=f"{entry.status}: {cause}",
        file=file,
        line=entry.line if isinstance(entry, FormulaResult) else line,
    )
