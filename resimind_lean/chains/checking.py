"""Rows to results in this process: read, search, ask the kernel, and put the links together.

A row has its time-out once for all of its searches, and once more for all of the kernel's work.
"""

from collections.abc import Sequence
from math import inf
from time import monotonic
from typing import Any

from resimind_lean.chains.ambiguity import unambiguous
from resimind_lean.chains.derivation import Derivation
from resimind_lean.chains.links import PendingLink
from resimind_lean.chains.results import FAILURES, ChainResult, LinkResult
from resimind_lean.errors import TooHardError
from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import Allowance
from resimind_lean.reading.draft import Draft
from resimind_lean.reading.limits import too_large
from resimind_lean.reading.rows import Row, printable
from resimind_lean.reading.scanning import ReadError, TooLargeError
from resimind_lean.search.clock import Limit
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, sides

_HURRIED_CHARACTERS = 200_000
_HURRIED_MAGNITUDE = 20_000


class PendingChain:
    """Making one does all of Python's work on a row and leaves the kernel's under way.

    With `patience`, it raises `TooHardError` for a row that needs more seconds than that, or a step
    that cannot be interrupted. `spent` is how much of the time-out an earlier try has used.
    """

    def __init__(
        self, pool: Pool, row: Row, *, repair: bool, patience: float = inf, spent: float = 0
    ) -> None:
        self._id = row.id
        self._links: list[PendingLink] = []
        self._unchecked: ChainResult | None = None
        timeout, draft = pool.settings.timeout, Draft()
        start, allowance = monotonic(), Allowance(timeout, grace=min(timeout / 4, 1))
        kernel = Kernel(pool, allowance)
        try:
            with Limit(timeout - spent, patience):
                derivation = _derive(row, draft, kernel, hurried=patience < inf)
                self._links = [
                    PendingLink(kernel, link, repair=repair) for link in derivation.links
                ]
        except TooHardError:
            raise TooHardError(min(monotonic() - start, patience + allowance.spent)) from None
        except TooLargeError as error:
            residual = Residual(goals=(), reason=error.cause)
            self._unchecked = ChainResult(id=row.id, status="unknown", residual=residual)
            return
        except ReadError as error:
            self._unchecked = ChainResult(
                id=row.id,
                status="invalid",
                error=printable(row.describe(error, draft.texts.get(error.part, ""))),
            )
            return
        chain = derivation.chain
        conditions = (claim for step in chain.steps for claim in step.conditions)
        self._given = tuple(
            dict.fromkeys((*chain.implied, *chain.hyps, *derivation.assumed, *conditions))
        )

    def done(self) -> bool:
        """Whether `result` would return at once."""
        return all(link.done() for link in self._links)

    def result(self) -> ChainResult:
        """Waits for the kernel."""
        if self._unchecked is not None:
            return self._unchecked
        links, theorems = zip(*(link.result() for link in self._links), strict=True)
        return ChainResult(id=self._id, **summary(links, theorems, self._given))


def summary(
    links: Sequence[LinkResult], theorems: Sequence[Any], given: Sequence[Claim]
) -> dict[str, Any]:
    """Returns the fields of a chain's result: those of its first failing link, or else of its weakest."""
    decisive = min(links, key=_rank)
    return {
        "status": decisive.status,
        "first_error": decisive.number if decisive.status in ("refuted", "undefined") else None,
        "counterexample": decisive.counterexample,
        "conditions": tuple(dict.fromkeys(c for link in links for c in link.conditions)),
        "domain": tuple(dict.fromkeys(c for link in links for c in link.domain)),
        "repair": decisive.repair,
        "repaired": decisive.repaired,
        "edit": decisive.edit,
        "residual": decisive.residual,
        "hyps": tuple(map(PLAIN.claim, given)),
        "given": given,
        "links": links,
        "theorems": theorems,
    }


def _derive(row: Row, draft: Draft, kernel: Kernel, *, hurried: bool) -> Derivation:
    if row.problem:
        raise row.problem
    draft.load(row.fields, longest=_HURRIED_CHARACTERS if hurried else inf)
    chain = draft.read()
    claims = [*chain.claims, *chain.hyps] if hurried and draft.may_be_large else []
    if any(too_large(side, _HURRIED_MAGNITUDE) for side in sides(claims)):
        raise TooHardError
    return unambiguous(draft, Derivation(chain, kernel))


def _rank(link: LinkResult) -> int:
    if link.status in FAILURES:
        return 0
    return 1 + ("unknown", "conditional", "proved").index(link.status)
