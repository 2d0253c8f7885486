"""Records as Lean source. Lean checks a stored lemma afresh before anything rests on it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from resimind_lean.errors import InputError, StorageError
from resimind_lean.kernel.environments import Environment, Repl
from resimind_lean.lean.emitting import IMPORT, proof_source, statement_source
from resimind_lean.lean.outline import Outline, spellings
from resimind_lean.memory.graph import support
from resimind_lean.memory.records import Lemma, ambiguity, namesakes
from resimind_lean.memory.view import View
from resimind_lean.project.layout import module_path

_LONG_STATEMENT = 500  # Characters. A longer one may meet Lean's default limits.
_NO_LIMITS = "set_option maxRecDepth 1000000 in\nset_option maxHeartbeats 0 in\n"


def source_of(lemma: Lemma) -> str:
    """The Lean source that proves the record, or that shows it if it is an indexed one."""
    if lemma.source is not None:
        return lemma.source
    if lemma.module:
        return f"import {lemma.module}\n#check {lemma.name}"
    request = lemma.request()
    options = _NO_LIMITS if len(lemma.statement) > _LONG_STATEMENT else ""
    return (
        f"{options}theorem {lemma.name} : {statement_source(request)} :=\n  {proof_source(request)}"
    )


def imports_of(lemma: Lemma) -> tuple[str, ...]:
    """The import lines that `source_of` needs."""
    return (IMPORT,) if lemma.source is None else lemma.imports


def mentioned(view: View, source: Outline) -> list[Lemma]:
    """The proved records that the source names and does not itself declare.

    Raises `InputError` if one of those names is ambiguous.
    """
    own, names = source.declared, spellings(source.found.parts)
    found = view.meant_by(
        [n for n in names if n not in own and n.rpartition(".")[2] not in own],
        indexed=False,
    )
    return [lemma for lemma in found.values() if lemma.status == "proved"]


def require_distinct(lemmas: Iterable[Lemma]) -> None:
    """Raises `InputError` if two of the records declare one name, since Lean would refuse that."""
    for name, holders in namesakes(lemmas).items():
        if revoked := [lemma.id for lemma in holders if lemma.status == "revoked"]:
            raise InputError(
                f"a record still needs the revoked {name}, {revoked[0]}; "
                "run `resimind-lean memory verify --all`"
            )
        raise InputError(ambiguity(name, (x.id for x in sorted(holders, key=lambda x: x.number))))


def compatible(view: View, loaded: Sequence[Lemma], offered: Iterable[Lemma]) -> list[Lemma]:
    """Returns the offered lemmas, without each whose support would declare a name a second time.

    The `loaded` ones come first, and then the offered ones in their order.
    """
    if not view.clashes():
        return list(offered)
    taken = {lemma.id: lemma for lemma in Support(view, loaded).lemmas}
    kept = []
    for lemma in offered:
        together = taken | {each.id: each for each in Support(view, [lemma]).lemmas}
        if not namesakes(together.values()):
            taken = together
            kept.append(lemma)
    return kept


def in_context(view: View, repl: Repl, source: str, modules: Iterable[str] | None = None) -> str:
    """The source, importing `modules` if it imports nothing itself.

    By default those are the indexed modules that can be imported here. Raises as `Repl.outline` does.
    """
    outline = repl.outline(source)
    if outline.imports:
        return source
    if modules is None:
        modules = (name for name, module in view.modules().items() if module.root and module.key)
    wanted = (name for name in modules if name.partition(".")[0] != "Init")
    return outline.with_imports(name for name in wanted if is_importable(repl, name))


def is_importable(repl: Repl, module: str) -> bool:
    """Whether the module is built, in a place where the repl's workers look."""
    built = f"{module_path(module)}.olean"
    return any(Path(folder, built).is_file() for folder in repl.pool.launch().search_path)


class Support:
    """Some lemmas and what they rest on, and nothing else. Indexed ones come with their imports."""

    def __init__(self, view: View | None, lemmas: Iterable[Lemma]) -> None:
        self.view = view
        self.chosen = list({lemma.id: lemma for lemma in lemmas if not lemma.module}.values())
        self.lemmas = support(view, (lemma.number for lemma in self.chosen)) if view else []
        self.by_constant = {
            name: lemma for lemma in self.lemmas for name in (lemma.name, *lemma.constants)
        }

    @property
    def imports(self) -> list[str]:
        """The import lines that the lemmas need."""
        return [line for lemma in self.lemmas for line in imports_of(lemma)]

    def _not_in(self, repl: Repl, imports: Sequence[str]) -> list[Lemma]:
        """A project may import the library's own export, and then has those lemmas already."""
        if not self.lemmas or set(imports) <= {IMPORT}:
            return self.lemmas
        asked = [*imports, *(f"#check @_root_.{lemma.applied_as}" for lemma in self.lemmas)]
        absent = {error.start.line for error in repl.run("\n".join(asked)).errors}
        return [lemma for line, lemma in enumerate(self.lemmas, len(imports) + 1) if line in absent]

    def text(self, repl: Repl, imports: Iterable[str] = ()) -> str:
        """A Lean file that starts with the header lines `imports` and has the lemmas.

        Raises `InputError` if two of them declare one name.
        """
        require_distinct(self.lemmas)
        header = list(dict.fromkeys([*imports, *self.imports]))
        return "\n\n".join(
            filter(None, ["\n".join(header), *map(source_of, self._not_in(repl, header))])
        )

    def load(self, repl: Repl, imports: Iterable[str] = ()) -> Environment:
        """Has Lean check `text`. Raises as that does, or `StorageError` for a lemma that fails."""
        if bad := [lemma.name for lemma in self.lemmas if lemma.status == "quarantined"]:
            raise StorageError(f"{bad[0]} is quarantined; run `resimind-lean memory verify`")
        loaded = repl.run(self.text(repl, imports), audit=bool(self.lemmas))
        flaws = [
            *map(str, loaded.errors),
            *(f"{d.name} rests on {d.forbidden[0]}" for d in loaded.declared if d.forbidden),
        ]
        if flaws:
            raise StorageError(
                f"a stored lemma no longer checks; run `resimind-lean memory verify`\n{flaws[0]}"
            )
        return loaded

    def run(self, repl: Repl, source: str) -> Environment:
        """Runs the source on these lemmas. Raises as `load` does, or `InputError` for a bad header."""
        outline = repl.outline(source)
        body = outline.body()
        return self.load(repl, outline.header).run(body)
