"""Checked chains as a Lake project."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from resimind_lean.chains.results import ChainResult
from resimind_lean.errors import InputError
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.emitting import LakeProject
from resimind_lean.lean.protocol import Certify


def emitting(
    results: Iterable[ChainResult], folder: Path, lean_version: str
) -> Iterator[ChainResult]:
    """Passes the results through, writing down whatever the kernel accepted."""
    try:
        project = LakeProject(folder)
        for row, result in enumerate(results, 1):
            for number, (link, theorems) in enumerate(
                zip(result.links, result.theorems, strict=True), 1
            ):
                for theorem, kind in zip(theorems, (link.status, "repaired"), strict=False):
                    name = f"chain{row}_link{number}_{kind}"
                    project.add(name, f"{result.id}, link {number}: {kind}", theorem.request)
            yield result
        project.finish(lean_version)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error


def emit_theorems(
    theorems: Mapping[str, Theorem[Certify]], folder: Path, lean_version: str
) -> None:
    """Each is written under a comment with its key."""
    try:
        project = LakeProject(folder, "Solution")
        for number, (about, theorem) in enumerate(theorems.items(), 1):
            project.add(f"fact{number}", about, theorem.request)
        project.finish(lean_version)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error
