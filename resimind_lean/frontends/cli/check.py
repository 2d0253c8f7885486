"""`resimind-lean check`."""

from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.session import Session

if TYPE_CHECKING:
    from resimind_lean.frontends.reports import FileReport
    from resimind_lean.reading.rows import Row

_STDIN = Path("-")


@with_session("unconfined", ray=True)
def check(
    lean: Session,
    files: Annotated[
        list[Path] | None,
        Argument(metavar="FILE...", help="Files or folders to check; - is standard input."),
    ] = None,
    expression: Annotated[
        list[str] | None, Option("--expression", "-e", metavar="TEXT", help="One chain.")
    ] = None,
    hyp: Annotated[list[str] | None, Option(metavar="TEXT", help="A hypothesis for -e.")] = None,
    form: Annotated[
        str | None,
        Option(
            "--format",
            metavar="NAME",
            help="text, jsonl, json, csv, markdown or tex.",
            show_default="by suffix",
        ),
    ] = None,
    html: Annotated[Path | None, Option(metavar="FILE", help="Also write an HTML report.")] = None,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    strict: Annotated[bool, Option("--strict", help="Fail on `conditional` too.")] = False,
    repair: Annotated[bool, Option(help="Find and check a repair for a wrong link.")] = True,
    emit: options.Emit = None,
    json: options.Json = False,
) -> None:
    """Check chains, and the formulas of whole answers, in the Lean kernel."""
    if not files and not expression:
        raise InputError("nothing to check; give a file, - for standard input, or -e TEXT")
    if hyp and files:
        raise InputError("--hyp goes with -e; in a file, write `given:` lines or a `hyps` field")
    paths = [found for path in files or () for found in _files_in(path)]
    reports = [report for report in (html, junit) if report and report.exists()]
    if any(each.samefile(path) for each in reports for path in paths if path != _STDIN):
        raise InputError("a report would overwrite the input")
    lean.start()
    from resimind_lean.chains.entries import NO_VERDICT, statuses
    from resimind_lean.chains.results import exit_status
    from resimind_lean.frontends.terminal import Report

    live = not all(path.is_file() for path in paths)
    counts: Counter[str] = Counter()
    with ExitStack() as stack:
        report = stack.enter_context(Report(as_json=json, files=[] if live else paths, flush=live))
        written = [stack.enter_context(each) for each in _reports(html, junit, strict)]
        outputs = [report.add, *(each.add for each in written)]
        rows = _rows(expression or [], hyp or [], paths, form)
        for result in lean.check_rows(rows, repair=repair, live=live, emit=emit):
            counts.update(status for status in statuses(result) if status not in NO_VERDICT)
            for output in outputs:
                output(result)
    report.summary(counts)
    if not counts:
        raise InputError("the input holds no chain, and no formula that can be checked")
    raise typer.Exit(exit_status(counts, strict=strict))


def _reports(html: Path | None, junit: Path | None, strict: bool) -> "Iterator[FileReport]":
    if html or junit:
        from resimind_lean.frontends.reports import HtmlReport, JunitReport

        yield from [HtmlReport(html)] if html else []
        yield from [JunitReport(junit, strict=strict)] if junit else []


def _files_in(path: Path) -> list[Path]:
    if path.is_dir():
        from resimind_lean.reading.files import FORMATS

        return sorted(found for found in path.rglob("*") if found.suffix.lower() in FORMATS)
    if path != _STDIN and not path.exists():
        raise InputError(f"{path}: no such file (a chain itself goes after -e)")
    return [path]


def rows_in(path: Path, form: str | None) -> "Iterator[Row]":
    """Returns the rows of a file in that format. The path `-` is standard input."""
    from resimind_lean.reading.files import open_text, read_file, read_stream

    return read_stream(open_text(0), "stdin", form) if path == _STDIN else read_file(path, form)


def _rows(
    expressions: list[str], hyps: list[str], paths: list[Path], form: str | None
) -> "Iterator[Row]":
    from resimind_lean.reading.rows import Row

    for number, text in enumerate(expressions, 1):
        yield Row({"id": str(number), "text": text, "hyps": hyps}, typed={"text": 1})
    for path in paths:
        yield from rows_in(path, form)
