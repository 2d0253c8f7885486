"""Replaying a project's modules in the kernel, but for those unchanged since the last run."""

from contextlib import closing, suppress
from graphlib import TopologicalSorter
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter

from resimind_lean.errors import SetupError
from resimind_lean.lean.protocol import (
    BuiltModule,
    BuiltModules,
    Inspect,
    Inspected,
    Inspection,
    ListModules,
    ask,
)
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.toolchain import cache_folder
from resimind_lean.project.layout import Layout, module_path


def inspect(
    pool: Pool, layout: Layout, roots: list[str], *, meanings: bool
) -> tuple[dict[str, Inspected], int]:
    """Returns the result for each project module that the roots reach, and how many were replayed.

    `meanings` also asks what each statement means, for the lock. Raises `SetupError` if a module is
    not where Lake should have built it.
    """
    # Not in the project, where a commit could plant it.
    cache = cache_folder() / "projects" / f"{sha256(bytes(layout.built)).hexdigest()}.json"
    stored = TypeAdapter(dict[str, Inspected])
    known: dict[str, Inspected] = {}
    with suppress(OSError, ValueError):
        known = stored.validate_json(cache.read_bytes())
    timeout = pool.settings.timeout
    with closing(pool.spawn()) as worker:
        listed = ask(
            worker, ListModules(folder=str(layout.built), roots=tuple(roots)), BuiltModules, timeout
        )
        modules = {module.name: module for module in listed.modules}
        _require_built(layout, {*roots, *(name for m in listed.modules for name in m.imports)})
        keys, outside = _keys(modules, pool, f"{pool.build().folder.name} {meanings}")
        changed = tuple(name for name in keys if name not in known or known[name].key != keys[name])
        if changed:
            needed = tuple(sorted({name for module in changed for name in outside[module]}))
            request = Inspect(names=changed, outside=needed, meanings=meanings)
            reply = ask(worker, request, Inspection, timeout * (1 + len(changed)))
            for name, result in zip(changed, reply.inspected, strict=True):
                hashed = (
                    m.model_copy(
                        update={"unfolded": m.unfolded.hashed(), "literal": m.literal.hashed()}
                    )
                    for m in result.meanings
                )
                known[name] = result.model_copy(
                    update={"key": keys[name], "meanings": tuple(hashed)}
                )
    known = {name: known[name] for name in keys}
    with suppress(OSError):
        cache.parent.mkdir(parents=True, exist_ok=True)
        cache.write_bytes(stored.dump_json(known))
    return known, len(changed)


def _require_built(layout: Layout, names: set[str]) -> None:
    """A module of the project that is not where Lake builds it would go unaudited."""
    for name in sorted(names):
        if layout.source(name) and not (layout.built / f"{module_path(name)}.olean").is_file():
            raise SetupError(
                f"Lake left {name} out of {layout.built}, so it cannot be audited; "
                "with the artifact cache on, set `restoreAllArtifacts = true` in the lakefile"
            )


def _keys(
    modules: dict[str, BuiltModule], pool: Pool, setting: str
) -> tuple[dict[str, str], dict[str, set[str]]]:
    """For each module, a hash of it and of all below it; and what it reaches outside the project."""
    keys: dict[str, str] = {}
    outside: dict[str, set[str]] = {}
    imports = {name: module.imports for name, module in modules.items()}
    for name in TopologicalSorter(imports).static_order():
        digest = sha256(setting.encode())
        if module := modules.get(name):
            for path in module.files:
                digest.update(path.read_bytes())
            digest.update("".join(keys[i] for i in module.imports).encode())
        else:
            # Lake's trace of a dependency's module covers all that it imports.
            traces = (
                Path(folder, f"{module_path(name)}.trace") for folder in pool.launch().search_path
            )
            digest.update(b"".join(trace.read_bytes() for trace in traces if trace.is_file()))
        keys[name] = digest.hexdigest()
        outside[name] = set().union(*(outside[i] for i in module.imports)) if module else {name}
    return {name: key for name, key in keys.items() if name in modules}, outside
