"""`resimind-lean shell`, `repl` and `demo`."""

import json as json_module
from itertools import chain
from typing import Annotated

import typer

from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.session import Session


@with_session("unconfined")
def shell(
    lean: Session,
    statement: Annotated[str | None, typer.Argument(help="A Lean statement to start on.")] = None,
) -> None:
    """Prove by hand, with history, undo and hints."""
    lean.start(interactive=True)
    from resimind_lean.frontends.shell import Shell

    prover = Shell(lean)
    for line in filter(None, map(str.strip, chain([statement or ""], prover.lines()))):
        if line in (":quit", ":q"):
            break
        print(prover.answer(line), flush=True)


@with_session(*options.LIBRARY_OPTIONS, "unconfined")
def repl(lean: Session) -> None:
    """Speak the community Lean REPL's JSON protocol on standard input and output."""
    lean.start(interactive=True)
    from resimind_lean.frontends.community import CommunityRepl, queries
    from resimind_lean.reading.files import open_text

    server = CommunityRepl(lean)
    for query in queries(open_text(0)):
        if not query.startswith(("#", "--")):
            reply = json_module.dumps(server.answer(query), ensure_ascii=False)
            print(reply, end="\n\n", flush=True)


@with_session(*options.LIBRARY_OPTIONS, "unconfined")
def demo(
    lean: Session,
    name: Annotated[
        str | None, typer.Argument(help="One demonstration; all of them by default.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Run offline demonstrations."""
    lean.start()
    from resimind_lean.frontends.demos import DEMOS

    if name and name not in DEMOS:
        raise InputError(f"there is no demo {name!r}; choose from {', '.join(DEMOS)}")
    for chosen in [name] if name else DEMOS:
        for line in chain([f"== {chosen}: {DEMOS[chosen][0]}"], DEMOS[chosen][1](lean)):
            print(json_module.dumps({"demo": chosen, "text": line}) if json else line, flush=True)
