"""`resimind-lean check`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from resimind_lean.api import Session, open_library
from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.lean.pool import DEFAULT_MEMORY, DEFAULT_TIMEOUT

if TYPE_CHECKING:
    from resimind_lean.chains.rows import Row

_STDIN = Path("-")


def check(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE...", help="Files or folders of chains; - is standard input."),
    ] = None,
    expression: Annotated[
        list[str] | None, typer.Option("--expression", "-e", metavar="TEXT", help="One chain.")
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on `conditional` too.")] = False,
    repair: Annotated[bool, typer.Option(help="Find and check a repair for a wrong link.")] = True,
    emit: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a Lake project that rechecks it all.")
    ] = None,
    library: options.Library = None,
    namespace: options.Namespace = "",
    frozen: options.Frozen = False,
    json: options.Json = False,
    jobs: options.Jobs = None,
    timeout: options.Timeout = DEFAULT_TIMEOUT,
    memory: options.Memory = DEFAULT_MEMORY,
    project: options.Project = None,
    download: options.Download = True,
) -> None:
    """Check every link of every chain in the Lean kernel."""
    if not files and not expression:
        raise InputError("nothing to check; give a file, - for standard input, or -e TEXT")
    paths = [found for path in files or () for found in _files_in(path)]
    with Session(
        jobs=jobs,
        timeout=timeout,
        memory=memory,
        project=project,
        download=download,
        library=open_library(library, namespace=namespace, frozen=frozen),
    ) as lean:
        lean.start()
        from resimind_lean.chains.results import exit_status
        from resimind_lean.frontends.terminal import Report

        live = not all(path.is_file() for path in paths)
        counts: Counter[str] = Counter()
        with Report(as_json=json, files=[] if live else paths, flush=live) as report:
            rows = _rows(expression or [], paths)
            for result in lean.check_rows(rows, repair=repair, live=live, emit=emit):
                counts[result.status] += 1
                report.chain(result)
        if not counts:
            raise InputError("the input holds no chain")
        report.summary(counts)
    raise typer.Exit(exit_status(counts, strict=strict))


def _files_in(path: Path) -> list[Path]:
    if path.is_dir():
        return sorted(
            found for found in path.rglob("*") if found.suffix.lower() in (".txt", ".jsonl")
        )
    if path != _STDIN and not path.exists():
        raise InputError(f"{path}: no such file (a chain itself goes after -e)")
    return [path]


def _rows(expressions: list[str], paths: list[Path]) -> "Iterator[Row]":
    from resimind_lean.chains.files import open_text, read_file, read_stream
    from resimind_lean.chains.rows import Row

    for number, text in enumerate(expressions, 1):
        yield Row({"id": str(number), "text": text}, typed=True)
    for path in paths:
        yield from read_stream(open_text(0), "stdin") if path == _STDIN else read_file(path)
