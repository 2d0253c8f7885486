"""The library as a Lake project that other projects can require and import."""

from pathlib import Path

from resimind_lean.errors import InputError
from resimind_lean.lean.emitting import LakeProject
from resimind_lean.memory.graph import support
from resimind_lean.memory.loading import imports_of, source_of
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View


def export(
    view: View, folder: Path, module: str, lean_version: str, *, replace: bool = False
) -> list[Lemma]:
    """Writes the proved records as a Lake project, and returns them in dependency order.

    Raises `InputError` for a bad module name, for a quarantined record among them, or for an
    earlier export in the folder unless `replace` is set.
    """
    if not (module.isidentifier() and module.isascii()) or module == "ResiMind":
        raise InputError(f"{module!r} cannot be the name of a Lean module")
    if (folder / f"{module}.lean").exists() and not replace:
        raise InputError(f"{folder} holds an earlier export; --yes replaces it")
    lemmas = support(view, view.numbers(["proved"], indexed=False))
    if bad := [lemma.name for lemma in lemmas if lemma.status == "quarantined"]:
        raise InputError(f"{bad[0]} is quarantined; run `resimind-lean memory verify` first")
    project = LakeProject(folder, module, sequential=True)
    for lemma in lemmas:
        imports = (line for line in imports_of(lemma) if line != f"import {module}")
        project.add_source(lemma.id, source_of(lemma), imports)
    project.finish(lean_version)
    return lemmas
