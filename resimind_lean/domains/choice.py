"""A question with options. An answer must follow from records that still match their sources."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Annotated, Any

from pydantic import AfterValidator, Field, PositiveInt, PrivateAttr

from resimind_lean.domains.adapter import (
    Adapter,
    Answers,
    Context,
    Data,
    Missing,
    Must,
    Question,
    relations,
)
from resimind_lean.errors import InputError
from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.protocol import Certify
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory import citing
from resimind_lean.memory.admission import without_idle_hypotheses
from resimind_lean.memory.records import digest
from resimind_lean.reading.files import read_source
from resimind_lean.terms.building import ABSURD
from resimind_lean.terms.term import Claim


def _one_relation(text: str) -> str:
    if len(relations(text)) != 1:
        raise ValueError("it must be one relation")
    return text


Relation = Annotated[str, AfterValidator(_one_relation)]


class Citation(Data):
    """A claim, with the line of a file that is said to state it."""

    claim: Relation
    source: str
    line: PositiveInt
    sha256: str
    """The hash of that line without its ending, or of the whole file."""

    @property
    def meaning(self) -> Claim:
        """The claim as it was read."""
        return relations(self.claim)[0]

    @property
    def name(self) -> str:
        """Its name in the library, which changes with the claim, the place or the hash."""
        return f"record_{digest(repr((self.meaning, self.source, self.line, self.sha256.lower())))[:12]}"

    def doubt(self, context: Context) -> str | None:
        """Returns why the record cannot be relied on, or None if its source states it."""
        path = context.folder / self.source
        line = None
        with suppress(InputError):
            if path.is_file():
                line = [*read_source(path).split("\n")[self.line - 1 :], ""][0]
        if line is None:
            return f"{self.source} cannot be read"
        if self.sha256.lower() not in (
            sha256(each).hexdigest() for each in (line.encode(), path.read_bytes())
        ):
            return f"line {self.line} of {self.source} does not have its hash"
        if context.library and citing.is_revoked(context.library, self.name):
            return "it is revoked in the library"
        for quoted in (line, *re.findall("`(.+?)`", line)):
            with suppress(ValueError):
                if [*relations(quoted)] == [self.meaning]:
                    return None
        return f"line {self.line} of {self.source} does not state it"


class Pick(Data):
    """The name of the chosen option."""

    option: str


class Choice(Adapter):
    """A question whose options are claims, with the records from which one may follow."""

    caveat = (
        "A record counts if it matches its source. That does not show that the source is right."
    )

    question: str
    options: dict[str, Relation] = Field(min_length=1)
    records: dict[str, Citation] = {}
    _doubts: dict[str, str | None] = PrivateAttr({})

    def questions(self, answers: Answers, context: Context) -> Iterator[Question[Pick]]:
        self._doubts.update({name: record.doubt(context) for name, record in self.records.items()})
        picks = [Pick(option=name) for name in self.options]
        yield Question("option", self.question, Pick, self._musts, lambda: picks)

    def _musts(self, pick: Pick) -> Iterator[Must | Missing]:
        if pick.option not in self.options:
            raise ValueError(f"the options are {', '.join(self.options)}")
        verified = [
            record.meaning for name, record in self.records.items() if not self._doubts[name]
        ]
        yield Must("the verified records can all hold", ABSURD, verified, "refuted")
        (option,) = relations(self.options[pick.option])
        yield Must(f"{pick.option} follows from the verified records", option, verified)

    def report(self, answers: Answers) -> dict[str, Any]:
        standing = {
            name: f"candidate: {why}" if why else "verified" for name, why in self._doubts.items()
        }
        return {
            "answer": answers["option"].option if answers else None,
            "abstained": not answers,
            "records": standing,
        }

    def remember(
        self, theorems: Mapping[str, Theorem[Certify]], context: Context, pool: Pool, repl: Repl
    ) -> list[str]:
        assert context.library
        cited = {}
        for name, record in self.records.items():
            if why := self._doubts[name]:
                citing.withdraw(context.library, record.name, why)
            else:
                origin = {"file": record.source, "line": record.line, "sha256": record.sha256}
                cited[record.meaning] = (record.name, origin)
        return [
            x.id
            for t in [*theorems.values()][1:]
            for x in citing.conclude(context.library, repl, without_idle_hypotheses(t, pool), cited)
        ]
