"""What the web page asks for besides the tools. All markup is escaped here."""

from collections import Counter
from io import StringIO
from itertools import chain, islice
from typing import Literal

from pydantic import Field

from resimind_lean.chains.entries import Checked, statuses
from resimind_lean.chains.solutions.results import SolutionResult
from resimind_lean.frontends.drawing import svg
from resimind_lean.frontends.tools.base import Reply, Tool, Workbench
from resimind_lean.frontends.tools.library import AsOf
from resimind_lean.frontends.typesetting.sections import section
from resimind_lean.memory.records import number_of
from resimind_lean.reading.answers.detect import is_answer
from resimind_lean.reading.files import read_stream
from resimind_lean.reading.rows import Row

_MOST_CHAINS = 500  # The browser typesets them all at once.
_MOST_NODES = 60  # A larger drawing cannot be read.


class Typeset(Tool):
    """Check pasted text as `check` would a file, and give the verdicts as HTML."""

    text: str
    format: Literal["auto", "text", "markdown", "tex", "csv"] = "auto"
    store: bool = Field(False, description="Keep what is proved or refuted in the library.")

    def run(self, bench: Workbench) -> Reply:
        form = self.format
        if form == "auto":
            form = "markdown" if is_answer(self.text) else "text"
        store = self.store and bool(bench.library)
        stream = read_stream(StringIO(self.text, newline=None), "line", form)
        rows = list(islice(stream, _MOST_CHAINS + 1))
        results = list(bench.session.check_rows(rows[:_MOST_CHAINS], store=store))
        titles = map(_title, rows, results)
        return {
            "html": "".join(chain.from_iterable(map(section, results, titles))),
            "counts": Counter(chain.from_iterable(map(statuses, results))),
            "cut_at": _MOST_CHAINS if len(rows) > _MOST_CHAINS else None,
        }


def _title(row: Row, result: Checked) -> object:
    if isinstance(result, SolutionResult) and result.is_document:
        return "the answer"
    return result.id if "id" in row.fields else f"line {row.line}"


class Graph(Tool):
    """Draw a record with its parents and all that rests on it; with no name, the newest records."""

    name: str | None = None
    as_of: AsOf = None

    def run(self, bench: Workbench) -> Reply:
        library = bench.library
        view = library.view(self.as_of)
        if self.name:
            lemma = view.get(self.name)
            parents = view.records(map(number_of, lemma.parents[: _MOST_NODES // 3]))
            lemmas = [*parents, lemma, *library.impact(lemma.id, as_of=view.seq)]
            total = len(lemmas) + len(lemma.parents) - len(parents)
        else:
            numbers = view.numbers(["proved", "suspect", "revoked"])
            lemmas, total = view.records(numbers[-_MOST_NODES:]), len(numbers)
        return {
            "svg": svg(lemmas[:_MOST_NODES]),
            "hidden": total - len(lemmas[:_MOST_NODES]),
            "seq": view.seq,
            "last": library.view().seq,
            "time": next((event["time"] for event in view.events([view.seq])), None),
        }
