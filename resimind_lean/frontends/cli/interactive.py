"""`resimind-lean shell`, `repl` and `demo`."""

import json as json_module
from itertools import chain
from typing import Annotated

import typer

from resimind_lean.api import Session
from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.lean.pool import DEFAULT_MEMORY, DEFAULT_TIMEOUT


def shell(
    statement: Annotated[str | None, typer.Argument(help="A Lean statement to start on.")] = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    project: options.Project = None,
    download: options.Download = True,
) -> None:
    """Prove by hand, with history, undo and hints."""
    with Session(jobs=jobs, timeout=timeout, project=project, download=download) as lean:
        lean.start(interactive=True)
        from resimind_lean.frontends.shell import Shell

        prover = Shell(lean)
        for line in filter(None, map(str.strip, chain([statement or ""], prover.lines()))):
            if line in (":quit", ":q"):
                break
            print(prover.answer(line), flush=True)


def repl(
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = DEFAULT_MEMORY,
    project: options.Project = None,
    download: options.Download = True,
) -> None:
    """Speak the community Lean REPL's JSON protocol on standard input and output."""
    with Session(
        jobs=1, timeout=timeout, memory=memory, project=project, download=download
    ) as lean:
        lean.start(interactive=True)
        from resimind_lean.chains.files import open_text
        from resimind_lean.frontends.community import CommunityRepl, queries

        server = CommunityRepl(lean)
        for query in queries(open_text(0)):
            if not query.startswith(("#", "--")):
                print(
                    json_module.dumps(server.answer(query), ensure_ascii=False),
                    end="\n\n",
                    flush=True,
                )


def demo(
    name: Annotated[
        str | None, typer.Argument(help="One demonstration; all of them by default.")
    ] = None,
    json: options.Json = False,
    download: options.Download = True,
) -> None:
    """Run offline demonstrations."""
    with Session(download=download, library=False) as lean:
        lean.start()
        from resimind_lean.frontends.demos import DEMOS

        if name and name not in DEMOS:
            raise InputError(f"there is no demo {name!r}; choose from {', '.join(DEMOS)}")
        for chosen in [name] if name else DEMOS:
            for line in chain([f"== {chosen}: {DEMOS[chosen].__doc__}"], DEMOS[chosen](lean)):
                print(
                    json_module.dumps({"demo": chosen, "text": line}) if json else line, flush=True
                )
