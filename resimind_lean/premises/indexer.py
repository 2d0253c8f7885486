"""Taking the declarations of built modules into the library.

An indexed record keeps its id for as long as it means the same: its statement is unchanged, and so
is every definition that the statement speaks of. Otherwise it is superseded, and all that rests on
it is suspect until that has been checked again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from resimind_lean.kernel.environments import Environment
from resimind_lean.kernel.theorem import ALLOWED_AXIOMS
from resimind_lean.lean.protocol import (
    Describe,
    ImportedModule,
    ImportedModules,
    IndexEntries,
    IndexEntry,
    IndexModule,
    Module,
    Record,
)
from resimind_lean.memory.intake import Refusal
from resimind_lean.memory.library import Library, doubting, holding
from resimind_lean.memory.recall import Event
from resimind_lean.memory.records import Lemma, digest, id_of, is_plumbing
from resimind_lean.memory.view import CURRENT

_SECONDS_FOR_A_MODULE = 600  # The user's timeout is for one item, and a module has thousands.
_BUILTIN = "lean:"
_STALE = "stale"
_AS_LISTED = {"name", "imports", "exported", "opened", "is_classic"}
_COMPARED = ("status", "statement", "parents", "span", "lean_version", "features")


class Indexed(Record):
    """What became of one module."""

    module: str
    admitted: int = 0
    updated: int = 0
    withdrawn: int = 0
    unchanged: int = 0
    refused: tuple[Refusal, ...] = ()


class _Known(NamedTuple):
    id: str
    key: str
    is_parent: bool


@dataclass
class Indexer:
    """Brings the library up to date with the modules that the environment `imported` has."""

    library: Library
    imported: Environment
    roots: Sequence[str]
    wanted: Callable[[str], bool]
    """Which of the modules that the roots reach are to be indexed."""
    file_of: Callable[[str, Path], str]
    """Gives a module's source file, from its name and its `.olean`."""
    distrusted: Mapping[str, str]
    """Modules that the kernel refused, each with the reason."""
    _known: dict[str, _Known] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._toolchain = self.imported.repl.pool.build().toolchain

    def run(self) -> Iterator[Indexed]:
        """Yields each module that had to be read, once its records are on the disk."""
        handle, stored = self.imported.handle, self.library.view().modules()
        request = Describe(op="closure", parent=handle.key)
        closure = handle.ask(request, ImportedModules, _SECONDS_FOR_A_MODULE).modules
        query = (
            "SELECT module FROM placed JOIN versions USING (lemma) "
            f"WHERE {CURRENT} AND status = 'quarantined' AND superseded_by IS NULL"
        )
        damaged = {name for (name,) in self.library.view().select(query)}
        keys: dict[str, str] = {}
        refusals, passed = dict(self.distrusted), list[Module]()
        for listed in closure:
            name, old = listed.name, stored.get(listed.name)
            indexed = self.wanted(name) or bool(old and old.key)
            keys[name] = digest(
                f"{indexed} {self._stamp(listed)} {[keys[i] for i in listed.imports]}"
            )
            if bad := next((i for i in listed.imports if i in refusals), None):
                refusals.setdefault(name, f"it imports {bad}, which the kernel refuses")
            module = Module(
                **listed.model_dump(include=_AS_LISTED),
                file=self.file_of(name, listed.olean),
                key=keys[name] if indexed else "",
                root=name in self.roots or bool(old and old.root),
            )
            if indexed and not (old and old.key == module.key and name not in damaged):
                yield self._index(module, refusals.get(name), self._is_builtin(listed))
                continue
            if module != old:
                passed.append(module)
            if indexed:
                self._load_known(name)
        self.library.store.append([(module_event(module), None) for module in passed])

    def _is_builtin(self, listed: ImportedModule) -> bool:
        return listed.olean.is_relative_to(self._toolchain.prefix)

    def _stamp(self, listed: ImportedModule) -> str:
        if self._is_builtin(listed):
            return self._toolchain.version
        parts = sorted(listed.olean.parent.glob(f"{listed.olean.name}*"))
        return sha256(b"".join(p.read_bytes() for p in parts if p.suffix != ".hash")).hexdigest()

    def _load_known(self, module: str) -> None:
        query = (
            "SELECT name, lemma, key FROM placed JOIN lemmas USING (lemma) JOIN versions USING (lemma) "
            f"WHERE module = :module AND {CURRENT} AND superseded_by IS NULL AND status != 'candidate'"
        )
        for name, number, key in self.library.view().select(query, module=module):
            self._known[name] = _Known(id_of(number), key, not is_plumbing(module))

    def _index(self, module: Module, refusal: str | None, builtin: bool) -> Indexed:
        handle, jobs = self.imported.handle, self.imported.repl.pool.settings.jobs
        request = IndexModule(parent=handle.key, module=module.name, threads=jobs)
        found = handle.ask(request, IndexEntries, _SECONDS_FOR_A_MODULE).declarations
        flaws = {
            each.name: refusal or f"it rests on {', '.join(each.forbidden)}"
            for each in found
            if refusal or each.forbidden
        }
        refused = [Refusal(name=name, reason=reason) for name, reason in flaws.items()]
        with self.library.store.locked():
            view = self.library.view()
            old = {lemma.name: lemma for lemma in view.in_module(module.name)}
            sound = _in_dependency_order([each for each in found if each.name not in flaws])
            keys = self._keys(sound, builtin)
            events: list[tuple[Event, Lemma | None]] = [
                (doubting(lemma, flaws.get(name, f"its source in {module.name} has changed")), None)
                for name, lemma in old.items()
                if keys.get(name) != lemma.key and lemma.status == "proved"
            ]
            withdrawn = len(events)
            # What was just made suspect in this module is to be restored below.
            self.library.store.append(events)
            view = self.library.view()
            old = {lemma.name: lemma for lemma in view.in_module(module.name)} if events else old
            events = []
            for declaration in sound:
                lemma = self._record(declaration, module, keys[declaration.name])
                number = view.seq + len(events) + 1
                events += self._events(lemma, old.get(lemma.name), number)
            self.library.store.append([*events, (module_event(module), None)])
        kinds = [event["kind"] for event, _ in events]
        admitted, updated = kinds.count("admitted"), kinds.count("restored")
        return Indexed(
            module=module.name,
            admitted=admitted,
            updated=updated,
            withdrawn=withdrawn,
            unchanged=len(sound) - admitted - updated,
            refused=tuple(refused),
        )

    def _keys(self, declarations: Sequence[IndexEntry], builtin: bool) -> dict[str, str]:
        """The toolchain's keys are marked and left out of others, so indexing it changes no meaning."""
        keys: dict[str, str] = {}
        for each in declarations:
            about = [name for name in each.about if name in keys or name in self._known]
            below = (keys.get(name) or self._known[name].key for name in about)
            own = sorted(key for key in below if not key.startswith(_BUILTIN))
            key = digest(" ".join([each.name, each.meaning, *own]))
            keys[each.name] = _BUILTIN + key if builtin else key
        return keys

    def _record(self, declaration: IndexEntry, module: Module, key: str) -> Lemma:
        start, end = declaration.start, declaration.end
        used = (self._known.get(name) for name in declaration.uses if name != declaration.name)
        return Lemma(
            name=declaration.name,
            kind="theorem" if declaration.is_proof else "definition",
            statement=declaration.statement,
            hyps=declaration.hyps,
            parents=tuple(sorted(known.id for known in used if known and known.is_parent)),
            key=key,
            pattern=declaration.pattern,
            features=None if is_plumbing(module.name) else declaration.features,
            module=module.name,
            span=(start.line, start.column, end.line, end.column),
            axioms=ALLOWED_AXIOMS,
            lean_version=self._toolchain.version,
            namespace=self.library.namespace,
            origin={"file": module.file, "line": start.line},
        )

    def _events(
        self, lemma: Lemma, old: Lemma | None, number: int
    ) -> list[tuple[Event, Lemma | None]]:
        same = old is not None and old.key == lemma.key
        lemma = lemma.model_copy(update={"id": old.id if old and same else id_of(number)})
        self._known[lemma.name] = _Known(lemma.id, lemma.key, not is_plumbing(lemma.module))
        if old and same:
            current = all(getattr(old, name) == getattr(lemma, name) for name in _COMPARED)
            if current or old.status == "revoked":
                return []
            return [(holding("restored", lemma), lemma)]
        events: list[tuple[Event, Lemma | None]] = [(holding("admitted", lemma), lemma)]
        if old:
            events.append(({"kind": "superseded", "id": old.id, "by": lemma.id}, None))
        return events


def withdraw(library: Library, modules: Sequence[str], reason: str) -> Iterator[Indexed]:
    """Makes the modules' records suspect, and yields a summary for each module.

    The next run of the indexer reads them again, and all that imports them.
    """
    stored = library.view().modules()
    stale = {name for name in modules if name in stored and stored[name].key not in ("", _STALE)}
    for name in sorted(stale):
        proved = [lemma for lemma in library.view().in_module(name) if lemma.status == "proved"]
        library.store.append([(doubting(lemma, f"{name} {reason}"), None) for lemma in proved])
        yield Indexed(module=name, withdrawn=len(proved))
    while above := {name for name, m in stored.items() if not stale.isdisjoint(m.imports)} - stale:
        stale |= above
    indexed = (stored[name] for name in sorted(stale) if stored[name].key)
    marked = (module.model_copy(update={"key": _STALE}) for module in indexed)
    library.store.append([(module_event(module), None) for module in marked])


def _in_dependency_order(declarations: Sequence[IndexEntry]) -> list[IndexEntry]:
    """The order of the source, but for mutual and generated declarations, which may point ahead."""
    import networkx

    by_name = {each.name: each for each in declarations}
    graph = networkx.DiGraph(
        [(n, each.name) for each in declarations for n in each.uses if n in by_name]
    )
    graph.add_nodes_from(by_name)
    groups = networkx.condensation(graph)
    members = {group: sorted(groups.nodes[group]["members"]) for group in groups}
    order = networkx.lexicographical_topological_sort(
        groups, key=lambda g: by_name[members[g][0]].start.line
    )
    return [by_name[name] for group in order for name in members[group]]


def module_event(module: Module) -> Event:
    """Returns the event that records the module."""
    record = module.model_dump(exclude_defaults=True)
    return {"kind": "module", "text": module.name, "record": record}
