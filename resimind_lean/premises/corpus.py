"""LeanDojo Benchmark 4's `corpus.jsonl`: one line a file, with its imports and its premises."""

from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path

from pydantic import ConfigDict, PositiveInt, ValidationError

from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Module, Record
from resimind_lean.memory.library import Library, holding
from resimind_lean.memory.recall import Event
from resimind_lean.memory.records import Lemma, digest, id_of
from resimind_lean.memory.view import View
from resimind_lean.premises.indexer import Indexed, module_event
from resimind_lean.reading.fields import refuse_vouching
from resimind_lean.reading.files import read_file
from resimind_lean.reading.scanning import ReadError


class Premise(Record):
    """One declaration in the corpus. LeanDojo counts columns from 1."""

    model_config = ConfigDict(extra="allow")

    full_name: str | None
    code: str
    start: tuple[PositiveInt, PositiveInt]
    end: tuple[PositiveInt, PositiveInt]
    kind: str = "commanddeclaration"


class File(Record):
    """One line of the corpus."""

    path: str
    imports: tuple[str, ...] = ()
    premises: tuple[Premise, ...]


def _module_of(path: str) -> str:
    parts = path.replace("\\", "/").removesuffix(".lean").split("/")
    parts = parts[3:] if parts[:2] == [".lake", "packages"] else parts
    return ".".join(parts[2:] if parts[:2] == ["src", "lean"] else parts)


def _files(path: Path) -> Iterator[File]:
    for row in read_file(path, "json" if path.suffix.lower() == ".json" else "jsonl"):
        try:
            if row.problem:
                raise row.problem
            file = File.model_validate(row.fields)
            for fields in (row.fields, *(premise.model_extra or {} for premise in file.premises)):
                refuse_vouching(fields)
        except ReadError as error:
            raise InputError(f"{path}, line {row.line}: {error.cause}") from None
        except ValidationError as error:
            raise InputError.of(error, f"{path}, line {row.line}") from None
        yield file


def read_corpus(library: Library, path: Path) -> Iterator[Indexed]:
    """Stores the corpus's new premises, and yields a summary for each file that had any.

    They come without proofs, so each is a `candidate`. A bad corpus raises `InputError` and stores
    nothing.
    """
    if not sum(1 for _ in _files(path)):
        raise InputError(f"{path} lists no file")
    stored = library.view().modules()
    for file in _files(path):
        name, imports = _module_of(file.path), tuple(map(_module_of, file.imports))
        module = Module(name=name, file=file.path, imports=imports, is_classic=True)
        with library.store.locked():
            view = library.view()
            named = {each.full_name: each for each in file.premises if each.full_name}
            known = view.named(named)
            new = {full_name: each for full_name, each in named.items() if full_name not in known}
            lemmas = [
                _candidate(full_name, premise, module, view.seq + number, library.namespace)
                for number, (full_name, premise) in enumerate(new.items(), 1)
            ]
            events: list[tuple[Event, Lemma | None]] = [(holding("admitted", x), x) for x in lemmas]
            if name not in stored:
                events.append((module_event(module), None))
            library.store.append(events)
        if new:
            yield Indexed(module=name, admitted=len(new), unchanged=len(known))


def _candidate(name: str, premise: Premise, module: Module, number: int, namespace: str) -> Lemma:
    (line, column), (last_line, last_column) = premise.start, premise.end
    return Lemma(
        id=id_of(number),
        name=name,
        status="candidate",
        kind="theorem" if {"theorem", "lemma"} & set(premise.code.split()) else "definition",
        statement=premise.code,
        key=digest(f"{name} {premise.code}"),
        namespace=namespace,
        module=module.name,
        span=(line, column - 1, last_line, last_column - 1),
        origin={"file": module.file, "line": line, "kind": premise.kind},
    )


def positions(lemma: Lemma) -> tuple[tuple[int, int], tuple[int, int]]:
    """Returns the line and column at which the lemma starts and ends, as LeanDojo counts them."""
    line, column, last_line, last_column = lemma.span or (1, 0, 1, 0)
    return (line, column + 1), (last_line, last_column + 1)


def corpus_lines(view: View) -> Iterator[str]:
    """Yields the library's modules as lines of a corpus, each after all that it imports."""
    modules = view.modules()
    for name in TopologicalSorter({m.name: m.imports for m in modules.values()}).static_order():
        if name in modules:
            lemmas = (x for x in view.in_module(name) if x.status in ("proved", "candidate"))
            imports = tuple(modules[i].file for i in modules[name].imports if i in modules)
            premises = tuple(map(_premise, lemmas))
            yield File(
                path=modules[name].file, imports=imports, premises=premises
            ).model_dump_json()


def _premise(lemma: Lemma) -> Premise:
    start, end = positions(lemma)
    stated = f"{'theorem' if lemma.kind == 'theorem' else 'def'} {lemma.name} : {lemma.statement}"
    return Premise(
        full_name=lemma.name,
        code=lemma.statement if lemma.status == "candidate" else stated,
        start=start,
        end=end,
        kind=str(lemma.origin.get("kind", "commanddeclaration")),
    )
