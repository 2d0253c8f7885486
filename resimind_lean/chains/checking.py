"""Rows to results: read, search, ask the kernel, and put the links' verdicts together."""

from collections import deque
from collections.abc import Iterable, Iterator
from queue import Queue
from threading import Thread

from resimind_lean.certify.finding import investigate
from resimind_lean.chains.ambiguity import refuse_ambiguity
from resimind_lean.chains.links import PendingLink
from resimind_lean.chains.reading import Draft
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult
from resimind_lean.chains.rows import Row
from resimind_lean.lean.pool import Pool
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.scanning import ReadError

_WINDOW_PER_JOB = 64


class PendingChain:
    """Making one does all of Python's work on a row and leaves the kernel's under way."""

    def __init__(self, pool: Pool, row: Row, *, repair: bool = True) -> None:
        self._id = row.id
        self._links: list[PendingLink] = []
        self._error: str | None = None
        draft = Draft()
        try:
            if row.problem:
                raise row.problem
            draft.load(row.fields)
            chain = draft.read()
            findings = [
                investigate(link, chain.hyps, seconds=pool.settings.timeout) for link in chain.links
            ]
            if chain.doubts:
                refuse_ambiguity(draft, chain, findings)
        except ReadError as error:
            self._error = row.describe(error, draft.texts.get(error.part, ""))
            return
        self._hyps = tuple(map(PLAIN.claim, chain.hyps))
        for link, finding in zip(chain.links, findings, strict=True):
            self._links.append(PendingLink(pool, link, chain.hyps, finding, repair=repair))

    def done(self) -> bool:
        return all(link.done() for link in self._links)

    def result(self) -> ChainResult:
        if self._error:
            return ChainResult(id=self._id, status="invalid", error=self._error)
        links, theorems = zip(*(link.result() for link in self._links), strict=True)
        number, decisive = min(enumerate(links, 1), key=lambda item: _rank(item[1]))
        return ChainResult(
            id=self._id,
            status=decisive.status,
            first_error=number if decisive.status in ("refuted", "undefined") else None,
            counterexample=decisive.counterexample,
            conditions=tuple(dict.fromkeys(c for link in links for c in link.conditions)),
            repair=decisive.repair,
            residual=decisive.residual,
            hyps=self._hyps,
            links=links,
            theorems=theorems,
        )


def _rank(link: LinkResult) -> int:
    return (
        0
        if link.status in FAILURES
        else 1 + ("unknown", "conditional", "proved").index(link.status)
    )


def check_rows(pool: Pool, rows: Iterable[Row], *, repair: bool = True) -> Iterator[ChainResult]:
    """Results in order. Python works a bounded number of rows ahead of the kernel."""
    window: deque[PendingChain] = deque()
    for row in rows:
        window.append(PendingChain(pool, row, repair=repair))
        while window and (len(window) >= _WINDOW_PER_JOB * pool.settings.jobs or window[0].done()):
            yield window.popleft().result()
    for pending in window:
        yield pending.result()


def check_live(pool: Pool, rows: Iterable[Row], *, repair: bool = True) -> Iterator[ChainResult]:
    """For rows that may be slow to come: a result does not wait for the next row."""
    window: Queue[PendingChain | Exception | None] = Queue(_WINDOW_PER_JOB * pool.settings.jobs)

    def feed() -> None:
        try:
            for row in rows:
                window.put(PendingChain(pool, row, repair=repair))
            window.put(None)
        except Exception as error:  # Raised again below, in the caller's thread.
            window.put(error)

    Thread(target=feed, daemon=True).start()
    while pending := window.get():
        if isinstance(pending, Exception):
            raise pending
        yield pending.result()
