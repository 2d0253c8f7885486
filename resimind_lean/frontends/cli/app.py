"""The command line's entry point."""

import io
import os
import sys
from typing import Annotated

import typer

from resimind_lean import __version__
from resimind_lean.errors import InputError, ResiMindError
from resimind_lean.frontends.cli import (
    audit,
    check,
    interactive,
    memory,
    prove,
    serving,
    setup,
    solve,
)

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
app.command()(check.check)
app.command()(prove.prove)
app.command()(audit.verify)
app.command()(audit.ci)
app.add_typer(memory.app, name="memory")
app.command()(interactive.shell)
app.command()(interactive.repl)
app.command()(solve.solve)
app.command()(serving.api)
app.command()(serving.mcp)
app.command()(serving.serve)
app.command()(interactive.demo)
app.command()(setup.setup)
app.command()(setup.doctor)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Anything may propose; only the Lean kernel accepts."""


def main() -> None:
    """Runs the command. An error ends it with status 2 if the input is at fault, and else 3."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(prog_name="resimind-lean")
    except ResiMindError as error:
        print(f"resimind-lean: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 3)
    except OSError as error:
        print(f"resimind-lean: {error}", file=sys.stderr)
        # Python would try the failed output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(3)
