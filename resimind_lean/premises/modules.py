"""Choosing the modules to index. A project's own are built, and replayed in the kernel first."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from resimind_lean.errors import InputError, SetupError
from resimind_lean.kernel.environments import Repl
from resimind_lean.memory.library import Library
from resimind_lean.premises.indexer import Indexed, Indexer, withdraw
from resimind_lean.project.layout import LOG_TAIL, Layout, ProjectSettings, module_path
from resimind_lean.project.replay import inspect

_MODULE = re.compile(r"(?:[\w']+|«[^»\n]+»)(?:\.(?:[\w']+|«[^»\n]+»))*")
_FAILED = re.compile(r"^- (\S+)$", re.MULTILINE)
TOOLCHAIN_SOURCES = ".lake/packages/lean4/src/lean"
"""Where LeanDojo expects the toolchain's sources."""


def index(library: Library, repl: Repl, named: Sequence[str]) -> Iterator[Indexed]:
    """Indexes the named modules, or else the project's targets, and yields what became of each.

    Raises `InputError` if there is nothing to index, or a module cannot be built or imported.
    """
    pool, project = repl.pool, repl.pool.settings.project
    if bad := [name for name in named if not _MODULE.fullmatch(name)]:
        raise InputError(f"{bad[0]!r} is not the name of a module")
    if not (named or project):
        raise InputError("nothing to index; give --project DIR or --import MODULE")
    layout = Layout(project, pool.build().toolchain) if project else None
    roots, own, distrusted = list(named), set[str](), dict[str, str]()
    if project and layout:
        targets = () if named else layout.chosen(ProjectSettings.of(project))
        libraries = [name for name in targets if layout.targets[name]["kind"] == "lean_lib"]
        roots += (root for target in libraries or targets for root in layout.roots(target))
        if local := [root for root in roots if layout.source(root)]:
            built = layout.build(local)
            if built.returncode:
                log = built.stdout + built.stderr
                yield from withdraw(library, _FAILED.findall(log), "no longer builds")
                raise InputError(f"{project} does not build:\n{log[-LOG_TAIL:]}")
            replayed, _ = inspect(pool, layout, local, meanings=False)
            own = set() if named else set(replayed)
            distrusted = {name: each.refusal for name, each in replayed.items() if each.refusal}
        gone = [
            name
            for name, module in library.view().modules().items()
            if module.key and name.partition(".")[0] in {root.partition(".")[0] for root in local}
            if not layout.source(name)
        ]
        yield from withdraw(library, gone, "is gone")

    def wanted(module: str) -> bool:
        return module in own or any(f"{module}.".startswith(f"{root}.") for root in named)

    def file_of(module: str, olean: Path) -> str:
        relative = f"{module_path(module)}.lean"
        if olean.is_relative_to(pool.build().toolchain.prefix):
            return f"{TOOLCHAIN_SOURCES}/{relative}"
        package = re.search(r"(\.lake/packages/[^/]+)/", olean.as_posix())
        source = layout.source(module) if layout and not package else None
        if source and project:
            return os.path.relpath(source, project.resolve())
        return f"{package[1]}/{relative}" if package else relative

    # A worker of its own, since Lean never frees what it has imported.
    with closing(pool.spawn()) as worker:
        try:
            imported = repl.run("\n".join(f"import {root}" for root in roots), worker=worker)
        except SetupError as error:
            raise InputError(str(error)) from error
        imported.raise_errors()
        yield from Indexer(library, imported, roots, wanted, file_of, distrusted).run()
