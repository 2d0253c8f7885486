"""`resimind-lean memory index`, `learn` and `policy`."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from resimind_lean.api import Session
from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.records import AsOf, named_library, print_records
from resimind_lean.lean.pool import DEFAULT_MEMORY, DEFAULT_TIMEOUT
from resimind_lean.lean.toolchain import notify

_COUNTS = ("admitted", "updated", "withdrawn")


def index(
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
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = DEFAULT_MEMORY,
    project: options.Project = None,
    download: options.Download = True,
) -> None:
    """Take in the declarations of a Lake project or of named modules. Only what changed is read."""
    from resimind_lean.memory.corpus import read_corpus

    project = folder or project or (None if imports or corpus else Path())
    opened = named_library(library, namespace, create=True, project=project)
    totals = Counter[str]()
    with Session(
        library=opened,
        jobs=jobs,
        timeout=timeout,
        memory=memory,
        project=project,
        download=download,
    ) as lean:
        for module in read_corpus(opened, corpus) if corpus else lean.index(*imports or ()):
            counts = {name: getattr(module, name) for name in _COUNTS} | {
                "refused": len(module.refused)
            }
            totals.update(counts, modules=1)
            if json:
                print(module.model_dump_json(), flush=True)
            elif changes := ", ".join(
                f"{count:,} {name}" for name, count in counts.items() if count
            ):
                print(f"{module.module}: {changes}", flush=True)
                print_records(module.refused, json)
    notify(
        ", ".join(f"{totals[name]:,} {name}" for name in ("modules", *_COUNTS, "refused"))
        if totals
        else "nothing has changed"
    )


def learn(
    names: Annotated[
        list[str] | None, Argument(help="Records to learn from; by default, all.")
    ] = None,
    library: options.Library = None,
    namespace: options.Namespace = "",
    json: options.Json = False,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    project: options.Project = None,
) -> None:
    """Generalise proved chains into rules. The kernel admits or refuses each."""
    opened = named_library(library, namespace, project=project)
    with Session(library=opened, timeout=timeout, project=project) as lean:
        if not print_records(lean.memory.learn(*names or ()), json):
            notify("no new rule was found")


def policy(
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Freeze it, for `prove --policy`."),
    ] = None,
    as_of: AsOf = None,
    library: options.Library = None,
    json: options.Json = False,
) -> None:
    """Show what each strategy has cost and brought, by kind of goal."""
    from resimind_lean.agent.policy import Policy

    fitted = Policy.fit(named_library(library).view(as_of))
    if output:
        output.write_text(fitted.model_dump_json(indent=1), "utf-8")
    if json:
        print(fitted.model_dump_json())
        raise typer.Exit
    for kind, strategies in fitted.kinds.items():
        print(kind)
        for name, spent in sorted(strategies.items(), key=lambda pair: -pair[1].successes):
            print(f"    {name:28}{spent.successes:6} of {spent.tries:<6}{spent.seconds:8.2f} s")
