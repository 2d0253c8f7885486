"""`resimind-lean api`, `mcp` and `serve`."""

import os
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.session import Session

if TYPE_CHECKING:
    from resimind_lean.frontends.tools.base import Workbench


def _bench(lean: Session) -> "Workbench":
    lean.start()
    from resimind_lean.frontends.tools.base import Workbench

    return Workbench(lean)


@with_session()
def api(lean: Session, json: options.Json = True) -> None:
    """Answer JSON Lines of {"tool", "arguments"} from standard input, a line for a line."""
    bench = _bench(lean)
    from pydantic_core import to_json

    from resimind_lean.chains.results import exit_status
    from resimind_lean.frontends.tools.calling import answer_line
    from resimind_lean.reading.files import open_text, read_stream

    statuses = set()
    for row in read_stream(open_text(0), "stdin", "jsonl"):
        reply = answer_line(bench, row)
        # A tactic that fails, or a goal that is still open, is no verdict on the input.
        if row.fields.get("tool") not in ("open_goal", "try_tactics") or "error" in reply:
            statuses.add(reply.get("status", "proved"))
        print(to_json(reply).decode(), flush=True)
    raise typer.Exit(exit_status(statuses))


@with_session()
def mcp(lean: Session) -> None:
    """Offer the tools to a model, by the Model Context Protocol on standard input and output."""
    bench = _bench(lean)
    with options.needs_extra("mcp"):
        from resimind_lean.frontends.mcp import serve
    serve(bench)


@with_session()
def serve(
    lean: Session,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, Option(help="Any but a loopback address needs RESIMIND_TOKEN.")
    ] = "127.0.0.1",
    queue: Annotated[int, Option(min=1, help="Most requests to hold at once.")] = 128,
) -> None:
    """Serve the tools, Kimina Lean Server's protocol and a web page over HTTP."""
    bench = _bench(lean)
    with options.needs_extra("serve"):
        from resimind_lean.frontends.http.app import serve
    serve(bench, host, port, queue_length=queue, token=os.environ.get("RESIMIND_TOKEN"))
