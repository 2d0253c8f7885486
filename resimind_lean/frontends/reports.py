"""Reports written to files: a self-contained HTML page, and JUnit XML."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator
from html import escape
from pathlib import Path
from tempfile import TemporaryFile
from typing import Self

from resimind_lean.chains.results import FAILURES, ChainResult
from resimind_lean.errors import InputError
from resimind_lean.frontends import mathml
from resimind_lean.frontends.terminal import MARKS, describe, details, shown

STYLE = """
:root { color-scheme: light dark; --line: #8884; --good: #1a7f37; --bad: #cf222e; --open: #9a6700 }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 56rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin-bottom: .25rem } h2 { font-size: 1rem; margin: 0; overflow-wrap: anywhere }
section { border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px;
  padding: .75rem 1rem; margin: 1rem 0; content-visibility: auto }
.proved, .conditional { --tone: var(--good) } .unknown, .invalid, .skipped { --tone: var(--open) }
.refuted, .undefined, .vacuous { --tone: var(--bad) }
b { color: var(--tone); margin-right: .5em } math { font-size: 1.15em }
.link { padding: .4rem .5rem; border-radius: 4px; overflow-x: auto; white-space: nowrap }
.link.refuted, .link.undefined { background: #cf222e18 }
.link p { margin: .2rem 0 0 2.2rem; white-space: normal; overflow-wrap: anywhere }
section > p { margin: .4rem .5rem; overflow-wrap: anywhere }
body:has(#problems:checked) section:is(.proved, .conditional, .skipped) { display: none }
"""


def _text(value: object) -> str:
    """As element content or an attribute, in HTML or XML."""
    return escape(re.sub("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]", "\ufffd", str(value)))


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

    def chain(self, result: ChainResult) -> None:
        """Adds one chain's result."""
        self.counts["skipped" if result.skipped else result.status] += 1
        self._body.writelines(self._entry(result))

    def _frame(self) -> tuple[str, str]:
        raise NotImplementedError

    def _entry(self, result: ChainResult) -> Iterator[str]:
        raise NotImplementedError


class HtmlReport(FileReport):
    """A page with every chain typeset, which needs no script and no network."""

    def _frame(self) -> tuple[str, str]:
        totals = "".join(
            f'<b class="{status}">{count:,} {status}</b> '
            for status, count in self.counts.most_common()
        )
        return (
            '<!doctype html><html lang="en"><meta charset="utf-8"><title>Checked chains</title>'
            '<meta name="viewport" content="width=device-width, initial-scale=1">'
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">"
            f"<style>{STYLE}</style><h1>Checked chains</h1><p>{totals}"
            '<label><input type="checkbox" id="problems"> show only problems</label></p>\n',
            "</html>\n",
        )

    def _entry(self, result: ChainResult) -> Iterator[str]:
        return section(result)


def section(result: ChainResult) -> Iterator[str]:
    """Yields the pieces of one chain's HTML, with all text escaped."""
    status = "skipped" if result.skipped else result.status
    yield f'<section class="{status}"><h2><b>{status}</b>{_text(result.id)}</h2>'
    if note := result.skipped or result.error:
        yield f"<p>{_text(note)}</p></section>\n"
        return
    if result.given:
        yield f"<p>given {', '.join(map(mathml.claim, result.given))}</p>"
    for link in result.links:
        mark = f"<b>{MARKS.get(link.status, '✗')} {link.number}</b>"
        notes = "".join(f"<p>{_text(shown(line, 2000))}</p>" for line in details(link))
        yield f'<div class="link {link.status}">{mark} {mathml.claim(link.claims[0])}{notes}</div>'
    if result.provisos:
        yield f"<p>provided that {_text(', '.join(result.provisos).replace('!=', '≠'))}</p>"
    yield "</section>\n"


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
            f'errors="{counts["unknown"] + counts["invalid"]}" skipped="{counts["skipped"]}"'
        )
        opening = f'<?xml version="1.0" encoding="utf-8"?>\n<testsuites><testsuite name="resimind-lean" {totals}>\n'
        return opening, "</testsuite></testsuites>\n"

    def case(self, name: str, status: str, message: str) -> None:
        """Adds a test case that is not a chain."""
        self.counts[status] += 1
        self._body.writelines(self._case(name, status, message, message))

    def _entry(self, result: ChainResult) -> Iterator[str]:
        if result.skipped:
            return self._case(result.id, "skipped", result.skipped, "")
        reason = result.error or (
            result.residual.reason if result.residual else "it has conditions"
        )
        return self._case(
            result.id, result.status, reason, "\n".join(describe(result, colour=False))
        )

    def _case(self, name: str | int, status: str, message: str, body: str) -> Iterator[str]:
        yield f'<testcase classname="resimind-lean" name="{_text(name)}">'
        if status == "skipped":
            yield f'<skipped message="{_text(message)}"/>'
        elif status in (*self._failing, "unknown", "invalid"):
            tag = "failure" if status in self._failing else "error"
            yield f'<{tag} type="{status}" message="{_text(shown(message))}">{_text(body)}</{tag}>'
        yield "</testcase>\n"
