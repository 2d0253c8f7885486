"""The operations on a library that need Lean: `session.memory`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from resimind_lean.agent.proving import Prover
from resimind_lean.chains.files import read_source
from resimind_lean.chains.reading import Draft
from resimind_lean.errors import InputError
from resimind_lean.lean.commands import Repl, is_lean
from resimind_lean.lean.pool import Pool
from resimind_lean.memory import premises
from resimind_lean.memory.admission import claim_key
from resimind_lean.memory.library import AsOf, Library
from resimind_lean.memory.records import Lemma, Page
from resimind_lean.memory.sources import Intake, Refusal
from resimind_lean.memory.verification import Verifier
from resimind_lean.terms.scanning import ReadError


@dataclass(frozen=True)
class Recollection:
    library: Library
    pool: Pool
    repl: Repl
    prover: Callable[[], Prover]

    def add(self, source: str, *, file: str = "") -> Iterator[Lemma | Refusal]:
        """Offers each declaration. A record is on the disk before it is yielded."""
        origin: dict[str, str | int] = {"file": file, "sha256": sha256(source.encode()).hexdigest()}
        return Intake(self.library, self.repl, origin).add(source)

    def add_file(self, path: Path) -> Iterator[Lemma | Refusal]:
        return self.add(read_source(path), file=path.name)

    def premises(
        self,
        goal: str,
        hyps: Sequence[str] = (),
        *,
        near_misses: bool = False,
        as_of: AsOf = None,
        limit: int = 20,
        offset: int = 0,
    ) -> Page[Lemma]:
        """What is known against this very goal, then the lemmas that can be used on it."""
        view = self.library.view(as_of)
        if is_lean(goal):
            if hyps:
                raise InputError("a Lean statement carries its own hypotheses")
            described, found = premises.for_statement(view, self.repl, goal)
            key = premises.key_of_goal(described)
        else:
            draft = Draft()
            try:
                draft.load({"text": goal, "hyps": list(hyps)})
                chain = draft.read()
            except ReadError as error:
                raise InputError(
                    f"{error.part or 'text'}, column {error.offset + 1}: {error}"
                ) from None
            if len(chain.claims) > 1 or chain.assumed:
                raise InputError("a goal is one relation, not a chain")
            found = premises.for_claim(view, self.pool, chain.claims[0], chain.hyps)
            key = claim_key(chain.claims[0], chain.hyps)
        usable = sorted(
            (lemma for lemma in found if near_misses or not lemma.missing),
            key=lambda x: len(x.missing),
        )
        ranked = [*premises.setbacks(view, key), *usable][offset:]
        return Page(items=tuple(ranked[:limit]), more=len(ranked[limit:]))

    def verify(self, *, everything: bool = False) -> Iterator[Lemma]:
        return self._verifier().verify(everything=everything)

    def merge(self, other: Library) -> Iterator[Lemma | Refusal]:
        return self._verifier().merge(other)

    def _verifier(self) -> Verifier:
        return Verifier(
            self.library, self.pool, self.repl, lambda source: self.prover().again(source)
        )
