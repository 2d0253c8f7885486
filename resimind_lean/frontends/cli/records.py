"""What the `memory` commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from resimind_lean.api import open_library
from resimind_lean.errors import InputError
from resimind_lean.lean.toolchain import notify

if TYPE_CHECKING:
    from resimind_lean.memory.library import Library
    from resimind_lean.memory.records import Lemma
    from resimind_lean.memory.sources import Refusal

AsOf = Annotated[str | None, Option(metavar="EVENT|TIME", help="Answer as of this event or time.")]


def named_library(
    folder: Path | None,
    namespace: str = "",
    *,
    create: bool = False,
    frozen: bool = False,
    project: Path | None = None,
) -> "Library":
    library = open_library(folder, project, namespace=namespace, create=create, frozen=frozen)
    if not library:
        raise InputError("no library is named; give --library DIR or set RESIMIND_LIBRARY")
    for what in library.view().damage()[:5]:
        notify(f"in {library.folder / 'events.jsonl'}, {what}")
    return library


def print_records(records: "Iterable[Lemma | Refusal]", json: bool) -> set[str]:
    from resimind_lean.frontends.terminal import describe_record

    statuses = set()
    for record in records:
        print(record.model_dump_json() if json else "\n".join(describe_record(record)), flush=True)
        statuses.add(record.status)
    return statuses
