"""Checked chains as a Lake project."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from resimind_lean.chains.entries import Checked, claims_in
from resimind_lean.chains.results import ChainResult
from resimind_lean.chains.solutions.results import FormulaResult
from resimind_lean.errors import InputError
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.emitting import LakeProject
from resimind_lean.lean.protocol import Certify


def emitting(results: Iterable[Checked], folder: Path, lean_version: str) -> Iterator[Checked]:
    """Passes the results through, writing down whatever the kernel accepted."""
    try:
        project = LakeProject(folder)
        for row, result in enumerate(results, 1):
            for chain in claims_in(result):
                _add(project, chain, f"chain{row}", str(result.id))
            yield result
        project.finish(lean_version)
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from error


def _add(project: LakeProject, chain: ChainResult, name: str, about: str) -> None:
    if isinstance(chain, FormulaResult):
        name += f"_formula{chain.number}"
        about += f", step {chain.step}, line {chain.line}"
    for number, (link, theorems) in enumerate(zip(chain.links, chain.theorems, strict=True), 1):
        for theorem, kind in zip(theorems, (link.status, "repaired"), strict=False):
            project.add(
                f"{name}_link{number}_{kind}", f"{about}, link {number}: {kind}", theorem.request
            )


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
