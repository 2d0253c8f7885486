"""Records as Lean source. Lean checks a stored lemma afresh before anything rests on it."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from resimind_lean.errors import StorageError
from resimind_lean.kernel.environments import Environment, Repl, with_imports
from resimind_lean.lean.emitting import IMPORT, proof_source, statement_source
from resimind_lean.memory.graph import support
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View
from resimind_lean.project.layout import module_path

_IMPORT = re.compile(r"^[ \t]*import[ \t]+\S+", re.MULTILINE)
_IDENTIFIER = re.compile(r"[^\W\d][\w'!?]*(?:\.[^\W\d][\w'!?]*)*")
_DECLARED = re.compile(
    rf"\b(?:theorem|lemma|def|abbrev|structure|inductive|class|instance)\s+({_IDENTIFIER.pattern})"
)
_OPENED = re.compile(r"\b(?:open|namespace)[ \t]+(.+)")


def source_of(lemma: Lemma) -> str:
    if lemma.source is not None:
        return lemma.source
    if lemma.module:
        return f"import {lemma.module}\n#check {lemma.name}"
    request = lemma.request()
    options = "set_option maxRecDepth 1000000 in\nset_option maxHeartbeats 0 in\n" * (
        len(lemma.statement) > 500
    )
    return (
        f"{options}theorem {lemma.name} : {statement_source(request)} :=\n  {proof_source(request)}"
    )


def imports_of(lemma: Lemma) -> tuple[str, ...]:
    return (IMPORT,) if lemma.source is None else lemma.imports


def split_header(source: str) -> tuple[list[str], str]:
    """The imports, and the source with blanks in their place."""
    return [" ".join(line.split()) for line in _IMPORT.findall(source)], _IMPORT.sub("", source)


def spellings(source: str) -> set[str]:
    """Every name that an identifier in the source could stand for."""
    names = {
        ".".join(parts[:length])
        for parts in (word.split(".") for word in set(_IDENTIFIER.findall(source)))
        for length in range(1, len(parts) + 1)
    }
    spaces = {space for line in _OPENED.findall(source) for space in _IDENTIFIER.findall(line)}
    return names | {f"{space}.{name}" for space in spaces for name in names}


def declared_in(source: str) -> set[str]:
    return set(_DECLARED.findall(source))


def mentioned(view: View, source: str) -> list[Lemma]:
    """The proved records that the source names and does not itself declare."""
    own = declared_in(source)
    found = view.named(
        [n for n in spellings(source) if n not in own and n.rpartition(".")[2] not in own],
        indexed=False,
    )
    return [lemma for lemma in found.values() if lemma.status == "proved"]


def in_context(view: View, repl: Repl, source: str, modules: Iterable[str] | None = None) -> str:
    """Source with no header gets one: by default, the indexed modules that can be imported here."""
    if split_header(source)[0]:
        return source
    if modules is None:
        modules = (name for name, module in view.modules().items() if module.root and module.key)
    wanted = (name for name in modules if name.partition(".")[0] != "Init")
    return with_imports(source, [name for name in wanted if is_importable(repl, name)])


def is_importable(repl: Repl, module: str) -> bool:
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
        return [line for lemma in self.lemmas for line in imports_of(lemma)]

    def _not_in(self, repl: Repl, imports: Sequence[str]) -> list[Lemma]:
        """A project may import the library's own export, and then has those lemmas already."""
        if not self.lemmas or set(imports) <= {IMPORT}:
            return self.lemmas
        asked = [*imports, *(f"#check @_root_.{lemma.applied_as}" for lemma in self.lemmas)]
        absent = {error.start.line for error in repl.run("\n".join(asked)).errors}
        return [lemma for line, lemma in enumerate(self.lemmas, len(imports) + 1) if line in absent]

    def text(self, repl: Repl, imports: Iterable[str] = ()) -> str:
        header = list(dict.fromkeys([*imports, *self.imports]))
        return "\n\n".join(
            filter(None, ["\n".join(header), *map(source_of, self._not_in(repl, header))])
        )

    def load(self, repl: Repl, imports: Iterable[str] = ()) -> Environment:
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

    def run(self, repl: Repl, source: str, *, audit: bool = False) -> Environment:
        imports, body = split_header(source)
        return self.load(repl, imports).run(body, audit=audit)
