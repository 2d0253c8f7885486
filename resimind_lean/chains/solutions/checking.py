"""A row with a whole answer to its result, as `chains.checking` does for a chain."""

from collections import Counter
from math import inf
from time import monotonic
from typing import Any, NamedTuple

from resimind_lean.chains.checking import summary
from resimind_lean.chains.derivation import Link
from resimind_lean.chains.links import PendingLink
from resimind_lean.chains.solutions.results import FormulaResult, Role, SolutionResult
from resimind_lean.chains.solutions.roles import Judge, Judged
from resimind_lean.errors import TooHardError
from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import Allowance
from resimind_lean.reading.answers.answer import Step, steps_of
from resimind_lean.reading.answers.links import read_links
from resimind_lean.reading.answers.places import Place, places_in
from resimind_lean.reading.fields import FORMS
from resimind_lean.reading.rows import Row, printable
from resimind_lean.reading.scanning import ReadError
from resimind_lean.search.clock import GaveUp, Limit, check_time

_STEPS_FOR_A_REPAIR = 3_000  # A repair that takes more is too long to help a reader.
_ROLES: tuple[Role, ...] = ("claim", "definition", "given", "skipped")


def is_solution(row: Row) -> bool:
    """Returns whether the row holds a whole answer, and not a chain."""
    return "solution" in row.fields and (
        row.fields["solution"] is not None or not any(map(row.fields.get, FORMS))
    )


class _Entry(NamedTuple):
    place: Place
    judged: list[Judged]
    links: list[PendingLink]
    problem: str | None


class PendingSolution:
    """Making one judges every formula, and leaves the kernel's work under way.

    `spent` and `TooHardError` are as for `PendingChain`. So is `patience`, but each formula has it anew,
    since an answer that is merely long would be no quicker in another process.
    """

    def __init__(
        self, pool: Pool, row: Row, *, repair: bool, patience: float = inf, spent: float = 0
    ) -> None:
        self._row, self._steps, self._entries = row, list[Step](), list[_Entry]()
        self._error: str | None = None
        self._is_readable = True
        timeout, start = pool.settings.timeout, monotonic()
        kernel = Kernel(pool, Allowance(timeout, grace=min(timeout / 4, 1)))
        try:
            if row.problem:
                raise row.problem
            self._steps = steps_of(
                row.fields, tex=row.document == "tex", line=row.line if row.document else 1
            )
            with Limit(timeout - spent):
                judge = Judge(kernel)
                for place in places_in(self._steps, is_working=row.document == "text"):
                    with Limit(inf, patience):
                        self._entries.append(_entry(place, judge, kernel, repair))
        except TooHardError:
            raise TooHardError(monotonic() - start) from None
        except GaveUp as limit:
            self._error = limit.cause.reason
        except ReadError as error:
            self._error, self._is_readable = printable(f"line {row.line}: {error.cause}"), False

    def done(self) -> bool:
        """Whether `result` would return at once."""
        return all(link.done() for entry in self._entries for link in entry.links)

    def result(self) -> SolutionResult:
        """Waits for the kernel."""
        formulas = tuple(map(self._formula, self._entries))
        first = next((each.step for each in formulas if each.status == "refuted"), None)
        # A claim that the searches settled and the kernel did not may hide the first error.
        unanswered = (
            each.residual.reason for each in formulas if each.status == "unknown" and each.residual
        )
        error = self._error or next(unanswered, None)
        return SolutionResult(
            id=self._row.id,
            status="invalid"
            if not self._is_readable
            else "refuted"
            if first
            else "unknown"
            if error
            else "unrefuted",
            first_error_step=first,
            counts=dict(Counter(each.status for each in formulas if each.step)),
            formulas=formulas,
            error=None if first else error,
            steps=tuple(printable(step.text) for step in self._steps),
            is_document=bool(self._row.document),
            markup=tuple(step.spans for step in self._steps),
        )

    def _formula(self, entry: _Entry) -> FormulaResult:
        place, row = entry.place, self._row
        step, (start, end) = self._steps[place.step], place.formula.piece[:2]
        line, column = (
            step.line + step.text.count("\n", 0, start),
            start - step.text.rfind("\n", 0, start),
        )
        claims = [each for each in entry.judged if each.pending]
        roles: list[Role] = [each.role for each in entry.judged]
        role = next(each for each in _ROLES if each in (*roles, "skipped"))
        notes = (each.note for each in (*claims, *entry.judged) if each.note)
        fields: dict[str, Any] = {
            "id": f"{row.source or 'text'}:{line}:{column}"
            if row.document
            else f"{row.id}:{place.number}",
            "status": "skipped" if role == "skipped" else "assumed",
            "note": next(notes, entry.problem),
        }
        if claims:
            links, theorems = zip(*(link.result() for link in entry.links), strict=True)
            given = tuple(
                dict.fromkeys(hyp for each in claims if each.pending for hyp in each.pending.hyps)
            )
            fields |= summary(links, theorems, given)
        excused = [each for each in entry.judged if each.is_excused]
        if excused and fields["status"] != "refuted":  # Its other links do not make it true.
            fields |= {"status": "skipped", "note": excused[0].note}
            role = "skipped"
        return FormulaResult(
            **fields,
            number=place.number,
            step=place.step,
            line=line,
            column=column,
            text=printable(step.text[start:end]),
            role=role,
            uses=tuple(sorted({number for each in claims for number in each.uses})),
            span=(start, end),
        )


def _entry(place: Place, judge: Judge, kernel: Kernel, repair: bool) -> _Entry:
    check_time()
    if place.opens_scope:
        judge.context.open_scope()
    reading = read_links(place.formula.piece)
    judged = [judge.link(place, link) for link in reading.links]
    judge.close(place, reading.links)
    links = []
    for link, each in zip(reading.links, judged, strict=True):
        if each.pending:
            with Limit(inf, steps=_STEPS_FOR_A_REPAIR):
                links.append(
                    PendingLink(kernel, Link(link.place + 1, each.pending.sent()), repair=repair)
                )
    return _Entry(place, judged, links, reading.problem)
