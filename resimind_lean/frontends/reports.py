"""Reports written to files: a self-contained HTML page, and JUnit XML."""

import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from resimind_lean.chains.entries import NO_VERDICT, Checked, entries, statuses, why_skipped
from resimind_lean.chains.results import FAILURES
from resimind_lean.chains.solutions.results import SolutionResult
from resimind_lean.errors import InputError
from resimind_lean.frontends.terminal import describe, shown, tally
from resimind_lean.frontends.typesetting.escaping import escaped
from resimind_lean.frontends.typesetting.sections import STYLE, section


class FileReport:
    """A context that takes results, and writes them to `path` as it ends.

    The totals go first, so the body waits in a temporary file. Raises `InputError` if the path
    cannot be written.
    """

    def __init__(self, path: Path) -> None:
        self.counts = Counter[str]()
        self._body = TemporaryFile("w+", encoding="utf-8")  # noqa: SIM115
        try:
            self._file = path.open("w", encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write to {path}: {error.strerror}") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._file, self._body:
            opening, closing = self._frame()
            self._file.write(opening)
            self._body.seek(0)
            shutil.copyfileobj(self._body, self._file)
            self._file.write(closing)

    def add(self, result: Checked) -> None:
        """Adds one row's result."""
        self.counts.update(statuses(result))
        self._body.writelines(self._entry(result))

    def _frame(self) -> tuple[str, str]:
        raise NotImplementedError

    def _entry(self, result: Checked) -> Iterator[str]:
        raise NotImplementedError


class HtmlReport(FileReport):
    """A page with every chain and answer typeset, which needs no script and no network."""

    def _frame(self) -> tuple[str, str]:
        totals = "".join(
            f'<b class="{status}">{count:,} {status}</b> '
            for status, count in self.counts.most_common()
        )
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Checked working</title>'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
            f"<style>{STYLE}</style><h1>Checked working</h1><p>{totals}"
            '<label><input type="checkbox" id="problems"> show only problems</label></p>\n',
            "</html>\n",
        )

    def _entry(self, result: Checked) -> Iterator[str]:
        return section(result, result.id)


class JunitReport(FileReport):
    """JUnit XML with a test case for each result. With `strict`, `conditional` fails too."""

    def __init__(self, path: Path, *, strict: bool = False) -> None:
        super().__init__(path)
        self._failing = (
            (*FAILURES, "rejected", "conditional") if strict else (*FAILURES, "rejected")
        )

    def _frame(self) -> tuple[str, str]:
        counts = self.counts
        totals = (
            f'tests="{counts.total()}" failures="{sum(counts[status] for status in self._failing)}" '
            f'errors="{counts["unknown"] + counts["invalid"]}" '
            f'skipped="{sum(counts[status] for status in NO_VERDICT)}"'
        )
        opening = f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite name="resimind-lean" {totals}>\n'
        return opening, "</testsuite></testsuites>\n"

    def case(self, name: str, status: str, message: str) -> None:
        """Adds a test case that is not a chain."""
        self.counts[status] += 1
        self._body.writelines(self._case(name, status, message, message))

    def _entry(self, result: Checked) -> Iterator[str]:
        for entry in entries(result):
            if why := why_skipped(entry):
                yield from self._case(entry.id, "skipped", why, "")
            else:
                body = "\n".join(describe(entry, colour=False))
                yield from self._case(entry.id, entry.status, entry.error or _reason(entry), body)

    def _case(self, name: str | int, status: str, message: str, body: str) -> Iterator[str]:
        yield f'<testcase classname="resimind-lean" name="{escaped(name)}">'
        if status == "skipped":
            yield f'<skipped message="{escaped(message)}"/>'
        elif status in (*self._failing, "unknown", "invalid"):
            tag = "failure" if status in self._failing else "error"
            yield f'<{tag} type="{status}" message="{escaped(shown(message))}">{escaped(body)}</{tag}>'
        yield "</testcase>\n"


def _reason(entry: Checked) -> str:
    if isinstance(entry, SolutionResult):
        return tally(entry)
    return entry.residual.reason if entry.residual else "it has conditions"
