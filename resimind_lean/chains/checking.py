"""Rows to results: read, search, ask the kernel, and put the links' verdicts together."""

from collections import deque
from collections.abc import Iterable, Iterator
from queue import Queue
from threading import Thread

from resimind_lean.certify.finding import investigate
from resimind_lean.chains.ambiguity import refuse_ambiguity
from resimind_lean.chains.documents import states_a_condition
from resimind_lean.chains.links import PendingLink
from resimind_lean.chains.reading import Draft
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult
from resimind_lean.chains.rows import Row
from resimind_lean.chains.steps import Link
from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.cancelling import CANCELLED, cancellation
from resimind_lean.lean.pool import Pool
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.scanning import ReadError

_WINDOW_PER_JOB = 64


class PendingChain:
    """Making one does all of Python's work on a row and leaves the kernel's under way."""

    def __init__(self, pool: Pool, row: Row, *, repair: bool = True) -> None:
        self._id = row.id
        self._links: list[PendingLink] = []
        self._unchecked: ChainResult | None = None
        draft = Draft()
        try:
            if row.problem:
                raise row.problem
            draft.load(row.fields)
            chain = draft.read()
            links = list(chain.links(pool.settings.timeout))
            if chain.doubts:
                refuse_ambiguity(draft, chain, links, pool.settings.timeout)
            if row.optional and _sets_the_scene(links):
                raise ReadError("it states a condition, not an identity")
        except ReadError as error:
            formula = str(row.fields.get("latex") or row.fields.get("text") or "").strip()
            self._unchecked = ChainResult(
                id=row.id,
                status="invalid",
                error=row.describe(error, draft.texts.get(error.part, "")),
                skipped=f"{formula}: {error.cause.partition(': two sides')[0]}"
                if row.optional
                else None,
            )
            return
        self._given = (*chain.hyps, *chain.assumed)
        self._links = [PendingLink(pool, link, repair=repair) for link in links]

    def done(self) -> bool:
        return all(link.done() for link in self._links)

    def result(self) -> ChainResult:
        if self._unchecked is not None:
            return self._unchecked
        links, theorems = zip(*(link.result() for link in self._links), strict=True)
        decisive = min(links, key=_rank)
        return ChainResult(
            id=self._id,
            status=decisive.status,
            first_error=decisive.number if decisive.status in ("refuted", "undefined") else None,
            counterexample=decisive.counterexample,
            conditions=tuple(dict.fromkeys(c for link in links for c in link.conditions)),
            repair=decisive.repair,
            residual=decisive.residual,
            hyps=tuple(map(PLAIN.claim, self._given)),
            given=self._given,
            links=links,
            theorems=theorems,
        )


def _sets_the_scene(links: list[Link]) -> bool:
    link, *others = links
    if others or link.hyps or link.finding.verdict not in ("refuted", "unknown"):
        return False
    # An equation that no values could satisfy is a mistake wherever it stands.
    never = (
        link.claim.relation == "="
        and investigate(link.claim.negation(), [], seconds=1).verdict == "proved"
    )
    return states_a_condition(link.claim) and not never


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
        if cancellation.get().is_set():
            raise NoAnswerError(CANCELLED)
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
