"""`resimind-lean memory index`, `learn` and `policy`."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.frontends.cli.records import AsOf, named_library, print_records
from resimind_lean.lean.toolchain import notify
from resimind_lean.session import Session

_COUNTS = ("admitted", "updated", "withdrawn")


def _project(given: dict[str, Any]) -> Path | None:
    folder: Path | None = given["folder"]
    return folder or (None if given["imports"] or given["corpus"] else Path())


@with_session("unconfined", project=_project)
def index(
    lean: Session,
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="The same as --project.")] = None,
    imports: Annotated[
        list[str] | None,
        Option(
            "--import", metavar="MODULE", help="This module, and its submodules that it imports."
        ),
    ] = None,
    corpus: Annotated[
        Path | None, Option(metavar="FILE", help="LeanDojo's corpus.jsonl, as candidates.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Take in the declarations of a Lake project or of named modules. Only what changed is read."""
    from resimind_lean.frontends.terminal import counted
    from resimind_lean.premises.corpus import read_corpus

    opened = named_library(lean)
    totals = Counter[str]()
    for module in read_corpus(opened, corpus) if corpus else lean.index(*imports or ()):
        counts = {name: getattr(module, name) for name in _COUNTS}
        counts["refused"] = len(module.refused)
        totals.update(counts, modules=1)
        if json:
            print(module.model_dump_json(), flush=True)
        elif changes := ", ".join(f"{count:,} {name}" for name, count in counts.items() if count):
            print(f"{module.module}: {changes}", flush=True)
            print_records(module.refused, json)
    changes = ", ".join(f"{totals[name]:,} {name}" for name in (*_COUNTS, "refused"))
    read = counted(totals["modules"], "module")
    notify(f"read {read}: {changes}" if totals else "nothing has changed")


@with_session("unconfined", creates=False)
def learn(
    lean: Session,
    names: Annotated[
        list[str] | None, Argument(help="Records to learn from; by default, all.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Generalise proved chains into rules. The kernel admits or refuses each."""
    named_library(lean)
    if not print_records(lean.memory.learn(*names or ()), json):
        notify("no new rule was found")


@with_session("unconfined", creates=False)
def policy(
    lean: Session,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Freeze it, for `prove --policy`."),
    ] = None,
    as_of: AsOf = None,
    json: options.Json = False,
) -> None:
    """Show what each strategy has cost and brought, by kind of goal."""
    from resimind_lean.premises.policy import Policy

    fitted = Policy.fit(named_library(lean).view(as_of))
    if output:
        output.write_text(fitted.model_dump_json(indent=1), "utf-8")
    if json:
        print(fitted.model_dump_json())
        raise typer.Exit
    for kind, strategies in fitted.kinds.items():
        print(kind)
        for name, spent in sorted(strategies.items(), key=lambda pair: -pair[1].successes):
            print(f"    {name:28}{spent.successes:6} of {spent.tries:<6}{spent.seconds:8.2f} s")
