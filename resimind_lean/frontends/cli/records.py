"""What the `memory` commands share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

from typer import Option

from resimind_lean.errors import InputError
from resimind_lean.session import Session

if TYPE_CHECKING:
    from resimind_lean.memory.intake import Refusal
    from resimind_lean.memory.library import Library
    from resimind_lean.memory.records import Lemma

AsOf = Annotated[str | None, Option(metavar="EVENT|TIME", help="Answer as of this event or time.")]


def named_library(lean: Session) -> "Library":
    """Returns the session's library. Raises `InputError` if the user has named none."""
    if not lean.library:
        raise InputError("no library is named; give --library DIR or set RESIMIND_LIBRARY")
    return lean.library


def print_records(records: "Iterable[Lemma | Refusal]", json: bool) -> set[str]:
    """Prints each record as it comes, and returns the statuses that occurred."""
    from resimind_lean.frontends.terminal import describe_record

    statuses = set()
    for record in records:
        print(record.model_dump_json() if json else "\n".join(describe_record(record)), flush=True)
        statuses.add(record.status)
    return statuses
