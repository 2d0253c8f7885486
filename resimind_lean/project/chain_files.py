"""The chain files that a project's settings name."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from resimind_lean.chains.dispatch import check_rows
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
                if result.passed or result.skipped:
                    continue
                left = result.residual and f"{result.residual.goals[0]}: {result.residual.reason}"
                yield Finding(
                    kind="chain",
                    status=result.status if result.status in ("unknown", "invalid") else "rejected",
                    message=f"{result.status}: {result.error or left}",
                    file=os.path.relpath(path, project),
                    line=row.line,
                )
