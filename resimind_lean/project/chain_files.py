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
    for pattern in patterns:
        paths = (
            []
            if os.path.isabs(pattern)
            else sorted(path for path in project.glob(pattern) if path.is_file())
        )
        if not paths:
            raise InputError(f"{SETTINGS}: no file in the project matches {pattern!r}")
        for path in paths:
            rows = list(read_file(path))
            for row, result in zip(rows, check_rows(pool, rows, repair=False), strict=True):
                if not (result.passed or result.skipped):
                    why = result.error or (
                        result.residual and f"{result.residual.goals[0]}: {result.residual.reason}"
                    )
                    status = (
                        result.status if result.status in ("unknown", "invalid") else "rejected"
                    )
                    fields = {
                        "status": status,
                        "message": f"{result.status}: {why}",
                        "line": row.line,
                    }
                    yield Finding.model_validate(
                        {"kind": "chain", "file": os.path.relpath(path, project), **fields}
                    )
