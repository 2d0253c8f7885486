"""`resimind-lean verify` and `resimind-lean ci`."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from resimind_lean.errors import InputError
from resimind_lean.frontends.cli import options
from resimind_lean.frontends.cli.check import rows_in
from resimind_lean.frontends.cli.options import with_session
from resimind_lean.session import Session

if TYPE_CHECKING:
    from resimind_lean.reading.rows import Row


@with_session(*options.LIBRARY_OPTIONS, ray=True)
def verify(
    lean: Session,
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE...",
            help="JSON Lines (- is standard input), or a statement's .lean file and then its candidates.",
        ),
    ],
    first_error: Annotated[
        bool, Option("--first-error", help="Stop each candidate at its first error.")
    ] = False,
    resume: Annotated[
        Path | None, Option(metavar="FILE", help="Keep verdicts here, and skip those it has.")
    ] = None,
    json: options.Json = False,
) -> None:
    """Judge untrusted Lean proofs against locked statements."""
    from resimind_lean.chains.results import exit_status
    from resimind_lean.frontends.terminal import Report

    live = any(str(path) == "-" for path in files) and not os.path.isfile("/dev/stdin")
    counts: Counter[str] = Counter()
    sized = [path for path in files if path.suffix == ".jsonl" and path.is_file()]
    with Report(as_json=json, files=sized, flush=live) as report:
        rows = _rows(files)
        for result in lean.verify_rows(rows, first_error=first_error, resume=resume, live=live):
            counts[result.status] += 1
            report.proof(result)
    if not counts:
        raise InputError("the input holds no proof")
    report.summary(counts)
    raise typer.Exit(exit_status(counts))


def _rows(files: list[Path]) -> "Iterator[Row]":
    from resimind_lean.reading.files import read_source
    from resimind_lean.reading.rows import Row

    if files[0].suffix.lower() == ".lean":
        if len(files) < 2:
            raise InputError("give the statement's file, and then at least one candidate's")
        statement = read_source(files[0])
        for path in files[1:]:
            yield Row({"id": str(path), "statement": statement, "proof": read_source(path)})
        return
    for path in files:
        yield from rows_in(path, "jsonl")


@with_session(
    *options.LIBRARY_OPTIONS, "unconfined", project=lambda given: given["folder"] or Path()
)
def ci(
    lean: Session,
    folder: Annotated[
        Path | None, Argument(metavar="[DIR]", help="The Lake project.", show_default=".")
    ] = None,
    lock: Annotated[bool, Option("--lock", help="Record the theorems' statements.")] = False,
    baseline: Annotated[
        bool, Option("--baseline", help="Record the known sorries, or shorten that list.")
    ] = False,
    junit: Annotated[Path | None, Option(metavar="FILE", help="Also write JUnit XML.")] = None,
    sarif: Annotated[Path | None, Option(metavar="FILE", help="Also write SARIF.")] = None,
    github: Annotated[bool, Option("--github", help="Print GitHub annotations.")] = False,
    json: options.Json = False,
) -> None:
    """Build a Lake project, replay it in the kernel, and report what rests on sorry or an axiom."""
    from resimind_lean.chains.results import exit_status
    from resimind_lean.frontends import annotations
    from resimind_lean.frontends.reports import JunitReport
    from resimind_lean.frontends.terminal import coloured, counted, shown

    audit = lean.audit(lock=lock, baseline=baseline)
    prefix = f"{os.path.relpath(lean.pool.settings.project or Path())}/".removeprefix("./")
    for finding in audit.findings:
        if json:
            print(finding.model_dump_json())
        elif github:
            print(annotations.github(finding, prefix))
        else:
            place = f"{shown(prefix + finding.file)}:{finding.line}"
            print(f"{place}: {coloured(finding.status)}: {shown(finding.message, 2000)}")
    failing = [finding for finding in audit.findings if finding.status != "accepted"]
    if not json:
        replayed = f"{audit.replayed:,} of {audit.modules:,} modules replayed"
        print(
            f"{counted(len(failing), 'problem')} in {counted(audit.declarations, 'declaration')}; {replayed}"
        )
    if sarif:
        sarif.write_text(annotations.sarif(audit.findings, prefix), "utf-8")
    if junit:
        with JunitReport(junit) as report:
            for finding in failing:
                report.case(f"{finding.file}:{finding.line}", finding.status, finding.message)
            if not failing:
                report.case("audit", "proved", "")
    raise typer.Exit(exit_status(finding.status for finding in audit.findings))
