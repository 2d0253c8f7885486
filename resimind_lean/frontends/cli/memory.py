"""`resimind-lean memory`."""

import json as json_module
import sys
from pathlib import Path
from typing import Annotated, Any, get_args

import typer
from typer import Argument, Option

from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import learning, options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.frontends.cli.records import AsOf, named_library, print_records
from resimind_lean.lean.toolchain import PINNED, notify
from resimind_lean.session import Session

app = typer.Typer(no_args_is_help=True, help="The theorem library.")
for command in (learning.index, learning.learn, learning.policy):
    app.command()(command)
_CHUNK = 500  # Records read at a time, so that listing a large library needs little memory.
Name = Annotated[str, Argument(help="A record's name or id.")]
Limit = Annotated[int | None, Option(min=1, help="Most records to show.")]
Offset = Annotated[int, Option(min=0, help="Records to skip.")]
Statuses = Annotated[list[str] | None, Option("--status", help="Only records with this status.")]
Yes = Annotated[bool, Option("--yes", help="Do not ask.")]


def _more(count: int, offset: int, capped: bool = False) -> None:
    if count:
        notify(f"{'at least ' if capped else ''}{count:,} more; go on with --offset {offset}")


def _statuses(given: list[str] | None) -> list[str]:
    from resimind_lean.memory.records import LemmaStatus

    if unknown := set(given or ()) - set(get_args(LemmaStatus)):
        raise InputError(f"{min(unknown)!r} is none of {', '.join(get_args(LemmaStatus))}")
    return given or []


@app.command()
@with_session("unconfined")
def add(
    lean: Session,
    files: Annotated[list[Path], Argument(metavar="FILE.lean...")],
    json: options.Json = False,
) -> None:
    """Offer each declaration of some Lean files. The kernel decides."""
    from resimind_lean.chains.results import exit_status

    records = (record for path in files for record in lean.memory.add_file(path))
    statuses = print_records(records, json)
    if not statuses:
        raise InputError("the input declares nothing")
    raise typer.Exit(exit_status(statuses))


@app.command("list")
@with_session("unconfined", creates=False)
def list_records(
    lean: Session,
    status: Statuses = None,
    limit: Limit = None,
    offset: Offset = 0,
    as_of: AsOf = None,
    json: options.Json = False,
) -> None:
    """List the records, oldest first."""
    view = named_library(lean).view(as_of)
    left = view.numbers(_statuses(status))[offset:]
    chosen = left[:limit]
    for start in range(0, len(chosen), _CHUNK):
        print_records(view.records(chosen[start : start + _CHUNK]), json)
    _more(len(left) - len(chosen), offset + len(chosen))


@app.command()
@with_session("unconfined", creates=False)
def show(lean: Session, name: Name, as_of: AsOf = None, json: options.Json = False) -> None:
    """Show one record, with its proof and what it rests on."""
    from resimind_lean.memory.loading import source_of

    opened = named_library(lean)
    lemma = opened.get(name, as_of=as_of)
    print_records([lemma], json)
    if not json:
        support = ", ".join(found.name for found in opened.support(lemma.id, as_of=as_of))
        print(f"    rests on: {support or 'nothing here'}")
        origin = json_module.dumps(lemma.origin)
        print(f"    origin: {origin}; Lean {lemma.lean_version}; {lemma.time}")
        has_proof = lemma.source or lemma.module or lemma.claims
        if has_proof and lemma.status not in ("dead_end", "quarantined"):
            print(f"\n{source_of(lemma)}")


@app.command()
@with_session("unconfined", creates=False)
def search(
    lean: Session,
    words: Annotated[list[str] | None, Argument(help="Words in names and statements.")] = None,
    goal: Annotated[str | None, Option(metavar="TEXT", help="Find lemmas for this goal.")] = None,
    hyp: Annotated[
        list[str] | None, Option(metavar="TEXT", help="A hypothesis of the goal.")
    ] = None,
    before: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="Only what this theorem could have used. Alone, ranks its premises.",
        ),
    ] = None,
    near_misses: Annotated[
        bool, Option("--near-misses", help="Also those that lack a hypothesis.")
    ] = False,
    status: Statuses = None,
    limit: Annotated[int, Option(min=1, help="Most records to show.")] = 20,
    offset: Offset = 0,
    as_of: AsOf = None,
    json: options.Json = False,
) -> None:
    """Search by words, or for the lemmas whose hypotheses a goal meets."""
    if (words and goal) or not (words or goal or before):
        raise InputError("give words, --goal or --before")
    opened = named_library(lean)
    paging: dict[str, Any] = {"as_of": as_of, "limit": limit, "offset": offset, "before": before}
    if words:
        page = opened.search(" ".join(words), _statuses(status) or ["proved"], **paging)
    else:
        page = lean.memory.premises(goal, hyp or (), near_misses=near_misses, **paging)
    print_records(page.items, json)
    _more(page.more, offset + len(page.items), page.capped)


@app.command()
@with_session("unconfined", creates=False)
def impact(lean: Session, name: Name, as_of: AsOf = None, json: options.Json = False) -> None:
    """List all that rests on a lemma."""
    print_records(named_library(lean).impact(name, as_of=as_of), json)


@app.command()
@with_session("unconfined", creates=False)
def revoke(
    lean: Session,
    name: Name,
    reason: Annotated[str, Option(metavar="TEXT", help="Why, for the log.")],
    yes: Yes = False,
    json: options.Json = False,
) -> None:
    """Withdraw a lemma. All that rests on it becomes suspect; nothing is deleted."""
    opened = named_library(lean)
    if not yes and sys.stdin.isatty() and (dependents := opened.impact(name)):
        typer.confirm(
            f"{len(dependents):,} records rest on {name}. Revoke it?", abort=True, err=True
        )
    print_records(opened.revoke(name, reason), json)


@app.command()
@with_session("unconfined", creates=False)
def verify(
    lean: Session,
    everything: Annotated[
        bool, Option("--all", help="Check the proved records again too.")
    ] = False,
    json: options.Json = False,
) -> None:
    """Check again what is suspect, quarantined or from another Lean, and restore what holds."""
    statuses = print_records(lean.memory.verify(everything=everything), json)
    if not statuses:
        notify("nothing needed checking; --all checks everything")
    raise typer.Exit(1 if "quarantined" in statuses else 3 if "suspect" in statuses else 0)


@app.command()
@with_session("unconfined", creates=lambda given: given["remark"])
def log(
    lean: Session,
    words: Annotated[list[str] | None, Argument(help="Only events with these words.")] = None,
    remark: Annotated[str | None, Option(metavar="TEXT", help="Add a remark to the log.")] = None,
    limit: Limit = None,
    offset: Offset = 0,
    as_of: AsOf = None,
    json: options.Json = False,
) -> None:
    """Show what happened, in order, or search it."""
    from resimind_lean.frontends.terminal import shown
    from resimind_lean.memory.records import Page

    opened = named_library(lean)
    if remark:
        page = Page(items=(opened.remark(remark),), more=0)
    else:
        page = opened.log(" ".join(words or ()), as_of=as_of, limit=limit, offset=offset)
    for event in page.items:
        about = event.get("text") or event.get("by") or event.get("record", {}).get("name", "")
        line = f"{event['seq']:>6}  {event['time'][:19]}  {event['kind']:11}{event.get('id', ''):8}{shown(about)}"
        print(json_module.dumps(event, ensure_ascii=False) if json else line)
    _more(page.more, offset + len(page.items), page.capped)


@app.command()
@with_session("unconfined")
def merge(
    lean: Session,
    other: Annotated[Path, Argument(metavar="DIR", help="The library to take records from.")],
    json: options.Json = False,
) -> None:
    """Take in another library's records, each checked again. The other is left as it is."""
    from resimind_lean.memory.library import Library

    theirs = Library(other, frozen=True)
    options.report_damage(theirs.view().damage(), other)
    statuses = print_records(lean.memory.merge(theirs), json)
    raise typer.Exit(int("rejected" in statuses))


@app.command()
@with_session("unconfined", creates=False)
def export(
    lean: Session,
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write the Lake project.")],
    module: Annotated[str, Option(help="The module to import.")] = "Library",
    form: Annotated[str, Option("--format", metavar="lake|dojo")] = "lake",
    yes: Yes = False,
    as_of: AsOf = None,
    json: options.Json = False,
) -> None:
    """Write the proved records as Lean modules, or indexed ones as a LeanDojo benchmark."""
    from resimind_lean.memory.export import export
    from resimind_lean.premises.traces import export_benchmark

    view = named_library(lean).view(as_of)
    if form.lower() == "dojo":
        count = export_benchmark(view, lean.repl, folder, replace=yes)
        notify(f"wrote the corpus and {count:,} traced proofs to {folder}")
        return
    if form.lower() != "lake":
        raise InputError("choose --format from lake, dojo")
    pool = Session(project=lean.pool.settings.project, download=False, library=False).pool
    lemmas = export(view, folder, module, pool.version() or PINNED, replace=yes)
    print_records(lemmas if json else [], json)
    notify(f"wrote {len(lemmas):,} declarations to {folder}; `import {module}` gives them")


@app.command()
@with_session("unconfined", creates=False)
def graph(
    lean: Session,
    name: Annotated[str | None, Argument(help="Only this record's support and impact.")] = None,
    form: Annotated[str | None, Option("--format", metavar="svg|dot|mermaid")] = None,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE")] = None,
    as_of: AsOf = None,
    json: options.Json = False,
) -> None:
    """Draw the dependency graph."""
    from resimind_lean.frontends.drawing import FORMATS

    form = (form or (output.suffix[1:].replace("mmd", "mermaid") if output else "dot")).lower()
    if form not in FORMATS:
        raise InputError(f"choose --format from {', '.join(FORMATS)}")
    opened = named_library(lean)
    if name:
        lemmas = [*opened.support(name, as_of=as_of), opened.get(name, as_of=as_of)]
        lemmas += opened.impact(name, as_of=as_of)
    else:
        lemmas = list(opened.records(["proved", "suspect", "revoked"], as_of=as_of).items)
    drawn = FORMATS[form](lemmas)
    if output:
        output.write_text(drawn + "\n", "utf-8")
    else:
        print(json_module.dumps({"format": form, "text": drawn}) if json else drawn)
