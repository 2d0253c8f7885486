"""`resimind-lean memory`."""

import json as json_module
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from resimind_lean.api import Session, open_library
from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.lean.pool import DEFAULT_TIMEOUT
from resimind_lean.lean.toolchain import PINNED, notify

if TYPE_CHECKING:
    from resimind_lean.memory.library import Library
    from resimind_lean.memory.records import Lemma, Page
    from resimind_lean.memory.sources import Refusal

app = typer.Typer(no_args_is_help=True, help="The theorem library.")
Name = Annotated[str, Argument(help="A record's name or id.")]
AsOf = Annotated[str | None, Option(metavar="EVENT|TIME", help="Answer as of this event or time.")]
Limit = Annotated[int | None, Option(min=1, help="Most records to show.")]
Offset = Annotated[int, Option(min=0, help="Records to skip.")]
Statuses = Annotated[list[str] | None, Option("--status", help="Only records with this status.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask.")]


def _open(
    folder: Path | None, namespace: str = "", *, create: bool = False, frozen: bool = False
) -> "Library":
    library = open_library(folder, namespace=namespace, create=create, frozen=frozen)
    if not library:
        raise InputError("no library is named; give --library DIR or set RESIMIND_LIBRARY")
    for what in library.view().damage()[:5]:
        notify(f"in {library.folder / 'events.jsonl'}, {what}")
    return library


def _print(records: "Iterable[Lemma | Refusal]", json: bool) -> set[str]:
    from resimind_lean.frontends.terminal import describe_record

    statuses = set()
    for record in records:
        print(record.model_dump_json() if json else "\n".join(describe_record(record)), flush=True)
        statuses.add(record.status)
    return statuses


def _more(page: "Page[Any]", offset: int) -> None:
    if page.more:
        notify(
            f"{'at least ' * page.capped}{page.more:,} more; go on with --offset {offset + len(page.items)}"
        )


def _statuses(given: list[str] | None) -> list[str]:
    from typing import get_args

    from resimind_lean.memory.records import LemmaStatus

    if unknown := set(given or ()) - set(get_args(LemmaStatus)):
        raise InputError(f"{min(unknown)!r} is none of {', '.join(get_args(LemmaStatus))}")
    return given or []


@app.command()
def add(
    files: Annotated[list[Path], Argument(metavar="FILE.lean...")],
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    project: options.Project = None,
    download: options.Download = True,
) -> None:
    """Offer each declaration of some Lean files. The kernel decides."""
    from resimind_lean.chains.results import exit_status

    with Session(
        library=_open(library, namespace, create=True),
        timeout=timeout,
        project=project,
        download=download,
    ) as lean:
        statuses = _print((record for path in files for record in lean.memory.add_file(path)), json)
    if not statuses:
        raise InputError("the input declares nothing")
    raise typer.Exit(exit_status(statuses))


@app.command("list")
def list_records(
    status: Statuses = None,
    limit: Limit = None,
    offset: Offset = 0,
    as_of: AsOf = None,
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
) -> None:
    """List the records, oldest first."""
    page = _open(library, namespace).records(
        _statuses(status), as_of=as_of, limit=limit, offset=offset
    )
    _print(page.items, json)
    _more(page, offset)


@app.command()
def show(
    name: Name, as_of: AsOf = None, library: options.Library = None, json: options.Json = False
) -> None:
    """Show one record, with its proof and what it rests on."""
    from resimind_lean.memory.loading import source_of

    opened = _open(library)
    lemma = opened.get(name, as_of=as_of)
    _print([lemma], json)
    if not json:
        print(
            f"    rests on: {', '.join(found.name for found in opened.support(name, as_of=as_of)) or 'nothing here'}"
        )
        print(
            f"    origin: {json_module.dumps(lemma.origin)}; Lean {lemma.lean_version}; {lemma.time}"
        )
        if lemma.status not in ("dead_end", "quarantined"):
            print(f"\n{source_of(lemma)}")


@app.command()
def search(
    words: Annotated[list[str] | None, Argument(help="Words in names and statements.")] = None,
    goal: Annotated[str | None, Option(metavar="TEXT", help="Find lemmas for this goal.")] = None,
    hyp: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A hypothesis of the goal.")
    ] = None,
    near_misses: Annotated[
        bool, Option("--near-misses", help="Also those that lack a hypothesis.")
    ] = False,
    status: Statuses = None,
    limit: Annotated[int, Option(min=1, help="Most records to show.")] = 20,
    offset: Offset = 0,
    as_of: AsOf = None,
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    project: options.Project = None,
) -> None:
    """Search by words, or for the lemmas whose hypotheses a goal meets."""
    if bool(words) == bool(goal):
        raise InputError("give either words or --goal")
    opened = _open(library, namespace)
    if goal:
        with Session(library=opened, timeout=timeout, project=project) as lean:
            page = lean.memory.premises(
                goal, hyp or (), near_misses=near_misses, as_of=as_of, limit=limit, offset=offset
            )
    else:
        page = opened.search(
            " ".join(words or ()),
            _statuses(status) or ["proved"],
            as_of=as_of,
            limit=limit,
            offset=offset,
        )
    _print(page.items, json)
    _more(page, offset)


@app.command()
def impact(
    name: Name, as_of: AsOf = None, library: options.Library = None, json: options.Json = False
) -> None:
    """List all that rests on a lemma."""
    _print(_open(library).impact(name, as_of=as_of), json)


@app.command()
def revoke(
    name: Name,
    reason: Annotated[str, Option(metavar="TEXT", help="Why, for the log.")],
    yes: Yes = False,
    library: options.Library = None,
    json: options.Json = False,
) -> None:
    """Withdraw a lemma. All that rests on it becomes suspect; nothing is deleted."""
    opened = _open(library)
    if not yes and sys.stdin.isatty() and (dependents := opened.impact(name)):
        typer.confirm(
            f"{len(dependents):,} records rest on {name}. Revoke it?", abort=True, err=True
        )
    _print(opened.revoke(name, reason), json)


@app.command()
def verify(
    everything: Annotated[
        bool, Option("--all", help="Check the proved records again too.")
    ] = False,
    frozen: options.Frozen = False,
    library: options.Library = None,
    json: options.Json = False,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    project: options.Project = None,
) -> None:
    """Check again what is suspect, quarantined or from another Lean, and restore what holds."""
    with Session(
        library=_open(library, frozen=frozen), jobs=jobs, timeout=timeout, project=project
    ) as lean:
        statuses = _print(lean.memory.verify(everything=everything), json)
    if not statuses:
        notify("nothing needed checking; --all checks everything")
    raise typer.Exit(1 if "quarantined" in statuses else 3 if "suspect" in statuses else 0)


@app.command()
def log(
    words: Annotated[list[str] | None, Argument(help="Only events with these words.")] = None,
    remark: Annotated[str | None, Option(metavar="TEXT", help="Add a remark to the log.")] = None,
    limit: Limit = None,
    offset: Offset = 0,
    as_of: AsOf = None,
    library: options.Library = None,
    json: options.Json = False,
) -> None:
    """Show what happened, in order, or search it."""
    from resimind_lean.frontends.terminal import shown

    opened = _open(library, create=bool(remark))
    if remark:
        offset = opened.remark(remark)["seq"] - 1
    page = opened.log(" ".join(words or ()), as_of=as_of, limit=limit, offset=offset)
    for event in page.items:
        about = event.get("text") or event.get("by") or event.get("record", {}).get("name", "")
        line = f"{event['seq']:>6}  {event['time'][:19]}  {event['kind']:11}{event.get('id', ''):8}{shown(about)}"
        print(json_module.dumps(event, ensure_ascii=False) if json else line)
    _more(page, offset)


@app.command()
def merge(
    other: Annotated[Path, Argument(metavar="DIR", help="The library to take records from.")],
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    project: options.Project = None,
) -> None:
    """Take in another library's records, each checked again. The other is left as it is."""
    theirs = _open(other, frozen=True)
    with Session(
        library=_open(library, namespace, create=True), timeout=timeout, project=project
    ) as lean:
        statuses = _print(lean.memory.merge(theirs), json)
    raise typer.Exit(int("rejected" in statuses))


@app.command()
def export(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write the Lake project.")],
    module: Annotated[str, Option(help="The module to import.")] = "Library",
    yes: Yes = False,
    as_of: AsOf = None,
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
) -> None:
    """Write the proved records as Lean modules, in dependency order."""
    from resimind_lean.memory.export import export

    version = Session(download=False, library=False).pool.version() or PINNED
    lemmas = export(_open(library, namespace).view(as_of), folder, module, version, replace=yes)
    _print(lemmas if json else [], json)
    notify(f"wrote {len(lemmas):,} declarations to {folder}; `import {module}` gives them")


@app.command()
def graph(
    name: Annotated[str | None, Argument(help="Only this record's support and impact.")] = None,
    form: Annotated[str | None, Option("--format", metavar="svg|dot|mermaid")] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE")] = None,
    as_of: AsOf = None,
    library: options.Library = None,
    namespace: options.Namespace = "",
) -> None:
    """Draw the dependency graph."""
    from resimind_lean.frontends.drawing import FORMATS

    form = (form or (output.suffix[1:].replace("mmd", "mermaid") if output else "dot")).lower()
    if form not in FORMATS:
        raise InputError(f"choose --format from {', '.join(FORMATS)}")
    opened = _open(library, namespace)
    lemmas = (
        list(opened.records(["proved", "suspect", "revoked"], as_of=as_of).items)
        if not name
        else [
            *opened.support(name, as_of=as_of),
            opened.get(name, as_of=as_of),
            *opened.impact(name, as_of=as_of),
        ]
    )
    if output:
        output.write_text(FORMATS[form](lemmas) + "\n", "utf-8")
    else:
        print(FORMATS[form](lemmas))
