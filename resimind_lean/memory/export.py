"""The library as a Lake project that other projects can require and import."""

from pathlib import Path

from resimind_lean.errors import InputError
from resimind_lean.lean.emitting import LakeProject
from resimind_lean.memory.graph import support
from resimind_lean.memory.loading import imports_of, require_distinct, source_of
from resimind_lean.memory.records import Lemma, namesakes
from resimind_lean.memory.view import View


def export(
    view: View, folder: Path, module: str, lean_version: str, *, replace: bool = False
) -> list[Lemma]:
    """Writes the proved records as a Lake project, and returns them in dependency order.

    Raises `InputError` for a bad module name, for a quarantined record or two with one name among
    them, or for an earlier export in the folder unless `replace` is set.
    """
    if not (module.isidentifier() and module.isascii()) or module == "ResiMind":
        raise InputError(f"{module!r} cannot be the name of a Lean module")
    if (folder / f"{module}.lean").exists() and not replace:
        raise InputError(f"{folder} holds an earlier export; --yes replaces it")
    lemmas = support(view, view.numbers(["proved"], indexed=False))
    if bad := [lemma.name for lemma in lemmas if lemma.status == "quarantined"]:
        raise InputError(f"{bad[0]} is quarantined; run `resimind-lean memory verify` first")
    # A certificate has no source of its own, so any name will do unless another record cites it.
    shared, cited = namesakes(lemmas), {i for x in lemmas for i in (*x.parents, *x.needs)}
    for place, lemma in enumerate(lemmas):
        if lemma.name in shared and lemma.source is None and lemma.id not in cited:
            lemmas[place] = lemma.model_copy(update={"name": f"{lemma.name}_{lemma.id}"})
    require_distinct(lemmas)
    project = LakeProject(folder, module, sequential=True)
    for lemma in lemmas:
        imports = (line for line in imports_of(lemma) if line != f"import {module}")
        project.add_source(lemma.id, source_of(lemma), imports)
    project.finish(lean_version)
    return lemmas
