"""Results for a person at a terminal, or as JSON Lines, with a progress bar beside them."""

import os
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Self

import typer

from resimind_lean.chains.entries import Checked, entries, is_wrong, judged_from, why_skipped
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult
from resimind_lean.chains.solutions.results import FormulaResult, SolutionResult

if TYPE_CHECKING:
    from rich.progress import Progress

    from resimind_lean.memory.intake import Refusal
    from resimind_lean.memory.records import Lemma
    from resimind_lean.verify.court import VerifyResult

_COLOURS = {
    "proved": "green",
    "conditional": "cyan",
    "unknown": "yellow",
    "suspect": "yellow",
    "accepted": "cyan",
    "unrefuted": "cyan",
    "invalid": "magenta",
}
MARKS = {"proved": "✓", "conditional": "✓", "unknown": "?"}
_WIDEST = 240  # Characters: three lines of a terminal. `--json` has the whole text.
_MOST_LINES = 40  # Of one proof's errors and goals: about a screen.
_QUIET_SECONDS = 0.5  # A shorter run is over before a bar could be read.
_REDRAW_SECONDS = 0.1  # Drawing the bar costs more than checking a small chain.


def shown(text: object, widest: int = _WIDEST) -> str:
    """Returns the text as one line without control characters, cut in the middle if too wide."""
    line = str(text)
    if len(line) > widest:
        line = f"{line[: widest * 2 // 3]} … {line[-widest // 3 :]}"
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line)


def coloured(status: str, width: int = 0) -> str:
    """Returns the status padded to `width`, and in its colour if the output is a terminal."""
    text = f"{status:{width or 1}}"
    if not os.isatty(1) or os.environ.get("NO_COLOR"):
        return text
    return typer.style(text, fg=_COLOURS.get(status, "red"), bold=True)


def place(formula: FormulaResult, answer: SolutionResult) -> str:
    """Returns where the author will find a formula."""
    if answer.is_document:
        return f"line {formula.line}"
    if not formula.step:
        return "the problem"
    is_plain = formula.line == 1 and "\n" not in answer.steps[formula.step].strip()
    return f"step {formula.step}" if is_plain else f"step {formula.step}, line {formula.line}"


def tally(answer: SolutionResult) -> str:
    """Returns where an answer first goes wrong, if it does, and its formulas' counts."""
    counts = ", ".join(f"{count:,} {status}" for status, count in answer.counts.items() if count)
    first = next(filter(is_wrong, answer.formulas), None)
    if first is None:
        return counts or "no formulas"
    return f"first error in {place(first, answer)}; {counts}"


def describe(result: Checked, *, colour: bool = True) -> Iterator[str]:
    """Yields the lines that show a result: a chain link by link, and an answer by its errors."""
    heading = (coloured(result.status, 12) if colour else f"{result.status:12}") + shown(result.id)
    if result.error:
        yield f"{heading}  {shown(result.error, 4 * _WIDEST)}"
    elif isinstance(result, SolutionResult):
        yield f"{heading}  {tally(result)}"
        for formula in filter(is_wrong, result.formulas):
            yield from _describe_error(formula, result)
    else:
        yield heading
        yield from _describe_chain(result)


def _describe_error(formula: FormulaResult, answer: SolutionResult) -> Iterator[str]:
    yield f"  ✗ {place(formula, answer)}  {shown(' '.join(formula.text.split()))}"
    lines = [
        f"from {place(used, answer)}: {' '.join(used.text.split())}"
        for used in judged_from(formula, answer)
    ]
    if formula.note:
        lines.append(formula.note)
    for link in formula.links:
        if link.status in FAILURES:
            if len(formula.links) > 1:
                lines.append(f"link {link.number}: {link.statement}")
            lines += details(link)
    yield from (f"       {shown(line)}" for line in lines)


def _describe_chain(result: ChainResult) -> Iterator[str]:
    if isinstance(result, FormulaResult) and result.note:
        yield f"    {shown(result.note)}"
    if result.residual and not result.links:
        yield f"    {shown(result.residual.reason)}"
    if result.hyps:
        yield f"    given {shown(', '.join(result.hyps))}"
    for link in result.links:
        yield f"  {MARKS.get(link.status, '✗')} {link.number}  {shown(link.statement)}"
        yield from (f"       {shown(line)}" for line in details(link))
    if result.status == "conditional":
        yield f"    provided that {shown(', '.join(result.provisos))}"


def details(link: LinkResult) -> Iterator[str]:
    """Yields the lines that say why a link fails or is open, and its repair if it has one."""
    point = ", ".join(f"{name} = {value}" for name, value in (link.counterexample or {}).items())
    if link.values:
        left, right = (shown(value, 60) for value in link.values)
        yield f"{f'at {point} ' if point else ''}the left side is {left} and the right is {right}"
    elif point:
        yield f"it fails at {point}"
    if link.residual:
        yield link.residual.reason
        if link.residual.difference and link.status not in FAILURES:
            yield f"left to show: {link.residual.difference} = 0"
    if link.edit:
        yield link.edit
    if link.repaired:
        yield f"checked repair: {link.repaired}"


def counted(count: int, noun: str) -> str:
    """Returns the count with its noun, in the plural unless the count is one."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def describe_record(record: "Lemma | Refusal") -> Iterator[str]:
    """Yields the lines that show a library's record, or its refusal of one."""
    fields = record.model_dump()
    yield f"{coloured(record.status, 12)}{fields.get('id', ''):7}{shown(record.name)}"
    point = ", ".join(f"{x} = {value}" for x, value in (fields.get("counterexample") or {}).items())
    for label, value in (
        ("", fields.get("statement")),
        ("given ", ", ".join(fields.get("hyps", ()))),
        ("false at ", point),
        ("missing: ", "; ".join(fields.get("missing", ()))),
        ("taken further by ", fields.get("superseded_by")),
        ("because ", record.reason),
    ):
        if value:
            yield f"    {label}{shown(value)}"


class Report:
    """A context that prints results as they come, with a progress bar if the run is long.

    `files` give the bar its total. `flush` says that the input is live.
    """

    def __init__(self, *, as_json: bool, files: Sequence[Path], flush: bool) -> None:
        self._as_json, self._files, self._flush = as_json, files, flush
        self._start = self._drawn = monotonic()
        self._count = 0
        self.skipped: list[str] = []
        self._bar: Progress | None = None
        self._held: list[str] = []
        self._wants_bar = sys.stderr.isatty() and not (flush and sys.stdin.isatty())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
        self._release()

    def add(self, result: Checked) -> None:
        """Prints a row's result. A document's skipped formulas are kept for the summary."""
        for entry in entries(result):
            if why := why_skipped(entry):
                self.skipped.append(f"  {shown(entry.id)}  {shown(why)}")
            else:
                self._print(
                    entry.model_dump_json() if self._as_json else "\n".join(describe(entry))
                )

    def proof(self, result: "VerifyResult") -> None:
        """Prints a proof's verdict, with its errors and goals."""
        if self._as_json:
            self._print(result.model_dump_json())
            return
        lines = [x for part in (result.reason or "", *result.goals) for x in part.splitlines()]
        heading = f"{coloured(result.status, 12)}{shown(result.id)}"
        self._print("\n    ".join([heading, *map(shown, lines[:_MOST_LINES])]))

    def _print(self, text: str) -> None:
        self._held.append(text)
        self._count += 1
        now = monotonic()
        due = now - self._drawn > _REDRAW_SECONDS
        if self._wants_bar and now - self._start > _QUIET_SECONDS and due:
            self._redraw()
            self._drawn = now
        elif not self._bar:
            self._release()

    def summary(self, counts: Counter[str]) -> None:
        """Prints the skipped formulas and, unless the output is JSON, the totals."""
        if self.skipped:
            heading = f"\nformulas skipped: {len(self.skipped):,}"
            file = sys.stderr if self._as_json else sys.__stdout__
            print(heading, *self.skipped, sep="\n", file=file)
        if counts and not self._as_json:
            parts = ", ".join(
                f"{count:,} {coloured(status)}" for status, count in counts.most_common()
            )
            print(f"\n{parts} in {monotonic() - self._start:.2f} s", file=sys.__stdout__)

    def _release(self) -> None:
        if self._held:
            print("\n".join(self._held), flush=True, file=sys.__stdout__)
            self._held.clear()

    def _redraw(self) -> None:
        """Results are held between redraws, so that the bar does not overwrite them."""
        if not self._bar:
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(
                *Progress.get_default_columns(),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task("", total=sum(map(_rows_in, self._files)) or None)
        self._bar.stop()
        self._release()
        self._bar.update(
            self._bar.task_ids[0], completed=self._count, description=f"{self._count:,} checked"
        )
        self._bar.start()


def _rows_in(path: Path) -> int:
    """An estimate, for the bar alone."""
    with path.open("rb") as lines:
        return sum(line.lstrip()[:1] not in (b"", b"#", b"=") for line in lines)
