"""The chain files and the library that a project's settings name."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from resimind_lean.audit.findings import Finding
from resimind_lean.chains.dispatch import check_rows
from resimind_lean.chains.files import read_file
from resimind_lean.errors import InputError
from resimind_lean.lean.project import SETTINGS
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.records import Lemma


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


def in_library(folder: str, damage: Iterable[str], checked: Iterable[Lemma]) -> Iterator[Finding]:
    file = f"{folder}/events.jsonl"
    yield from (Finding(kind="library", message=what, file=file) for what in damage)
    for lemma in checked:
        if lemma.status in ("suspect", "quarantined"):
            yield Finding(
                kind="library",
                message=f"{lemma.name} is {lemma.status}: {lemma.reason}",
                file=file,
                name=lemma.name,
            )
