"""Tools for the theorem library."""

from collections.abc import Iterable
from functools import partial
from typing import Annotated, Any, ClassVar

from pydantic import Field

from resimind_lean.errors import InputError
from resimind_lean.frontends.tools.base import Limit, Offset, Reply, Tool, Workbench
from resimind_lean.lean.outline import may_be_lean
from resimind_lean.memory.loading import source_of
from resimind_lean.memory.records import Lemma, Page

AsOf = Annotated[
    str | int | None, Field(description="Answer as of this event's number, or this time.")
]
_SHOWN = {"id", "name", "statement", "hyps", "parents", "module"}
_SHOWN |= {"missing", "counterexample", "reason", "superseded_by"}  # What setbacks have.


def briefly(lemmas: Iterable[Lemma]) -> list[Reply]:
    """Returns the records without their proofs and bookkeeping."""
    return [
        x.model_dump(mode="json", include=_SHOWN, exclude_defaults=True) | {"status": x.status}
        for x in lemmas
    ]


def _listed(page: Page[Lemma]) -> Reply:
    return {"records": briefly(page.items), "more": page.more}


class SearchLibrary(Tool):
    """Find proved lemmas by `words`, or those that apply to a `goal`. With neither, list them."""

    words: str | None = None
    goal: str | None = Field(None, description="A relation, or a Lean statement.")
    hyps: list[str] = Field([], description="The relation's hypotheses.")
    before: str | None = Field(None, description="Only what this theorem could have used.")
    as_of: AsOf = None
    limit: Limit = 10
    offset: Offset = 0

    def run(self, bench: Workbench) -> Reply:
        library = bench.library
        paging: dict[str, Any] = {"as_of": self.as_of, "limit": self.limit, "offset": self.offset}
        if self.words and self.goal:
            raise InputError("give either `words` or `goal`")
        if self.words:
            return _listed(library.search(self.words, before=self.before, **paging))
        if self.goal and may_be_lean(self.goal):
            bench.session.require_confinement()
        if self.goal or self.before:
            premises = bench.session.memory.premises
            return _listed(premises(self.goal or None, self.hyps, before=self.before, **paging))
        return _listed(library.records(["proved"], **paging))


class ShowLemma(Tool):
    """One record with its proof, and all that rests on it."""

    name: str = Field(description="A name or an id.")
    as_of: AsOf = None

    def run(self, bench: Workbench) -> Reply:
        lemma = bench.library.get(self.name, as_of=self.as_of)
        impact = bench.library.impact(lemma.id, as_of=self.as_of)
        proof = {} if lemma.status in ("dead_end", "quarantined") else {"source": source_of(lemma)}
        return {"record": briefly([lemma])[0] | proof, "impact": [each.name for each in impact]}


class ListDeadEnds(Tool):
    """Goals on which earlier searches got stuck, each with what was left."""

    words: str | None = None
    limit: Limit = 10
    offset: Offset = 0

    def run(self, bench: Workbench) -> Reply:
        find = partial(bench.library.search, self.words) if self.words else bench.library.records
        return _listed(find(["dead_end"], limit=self.limit, offset=self.offset))


class Revoke(Tool):
    """Withdraw a lemma. All that rests on it becomes suspect; nothing is deleted."""

    withdraws: ClassVar[bool] = True

    name: str = Field(description="A name or an id.")
    reason: str

    def run(self, bench: Workbench) -> Reply:
        return {"records": briefly(bench.library.revoke(self.name, self.reason))}
