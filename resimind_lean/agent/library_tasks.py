"""The operations on a library that need Lean: `session.memory`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from resimind_lean.agent.proving import Prover
from resimind_lean.agent.rechecking import Rechecker
from resimind_lean.errors import InputError
from resimind_lean.kernel.environments import Repl
from resimind_lean.lean.outline import is_lean
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.admission import claim_key
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.intake import Intake, Refusal
from resimind_lean.memory.library import AsOf, Library
from resimind_lean.memory.loading import in_context
from resimind_lean.memory.records import Lemma, Page, key_of_goal
from resimind_lean.premises import applicable, ranker_cache
from resimind_lean.premises.rules import Learner, rules
from resimind_lean.reading.draft import read_claims
from resimind_lean.reading.files import read_source


@dataclass(frozen=True)
class LibraryTasks:
    """Each method raises `SetupError` or `NoAnswerError` if it needs Lean and gets no answer."""

    library: Library
    pool: Pool
    repl: Repl
    prover: Callable[[], Prover]

    def add(self, source: str, *, file: str = "") -> Iterator[Lemma | Refusal]:
        """Offers each declaration. A record is on the disk before it is yielded."""
        origin: dict[str, str | int] = {"file": file, "sha256": sha256(source.encode()).hexdigest()}
        return Intake(self.library, self.repl, origin).add(source)

    def add_file(self, path: Path) -> Iterator[Lemma | Refusal]:
        """As `add`, for a file. Raises `InputError` if it cannot be read."""
        return self.add(read_source(path), file=path.name)

    def premises(
        self,
        goal: str | None,
        hyps: Sequence[str] = (),
        *,
        near_misses: bool = False,
        as_of: AsOf = None,
        before: str | None = None,
        limit: int = 20,
        offset: int = 0,
    ) -> Page[Lemma]:
        """What is known against this very goal, then the lemmas that can be used on it.

        With no goal, the premises that rank highest for the statement of `before`.
        """
        view = self.library.view(as_of)
        horizon = Horizon.before(view, before) if before else None
        wanted = offset + limit + 1
        if goal is None:
            if not (before and horizon and (features := view.get(before).features)):
                raise InputError("give a goal, or as `before` a theorem that is stated in Lean")
            return view.page(
                ranker_cache.ranked(view, features, horizon, wanted), limit, offset, True
            )
        if is_lean(goal, self.repl.outline):
            if hyps:
                raise InputError("a Lean statement carries its own hypotheses")
            module = view.get(before).module if before else None
            stated = self.repl.outline(goal).with_sorry()
            source = in_context(view, self.repl, stated, [module] if module else None)
            described, found = applicable.for_statement(view, self.repl, source, horizon, wanted)
            against = applicable.setbacks(view, key_of_goal(described))
        else:
            claims, given = read_claims({"text": goal, "hyps": list(hyps)})
            if len(claims) > 1:
                raise InputError("a goal is one relation, not a chain")
            found = applicable.for_claim(view, self.pool, claims[0], given)
            against = applicable.setbacks(view, claim_key(claims[0], given), reals=True)
        usable = sorted(
            (lemma for lemma in found if near_misses or not lemma.missing),
            key=lambda x: len(x.missing),
        )
        last = view.seq if not horizon or horizon.seq is None else horizon.seq
        ranked = [x for x in (*against, *usable) if x.module or x.number <= last][offset:]
        return Page(
            items=tuple(ranked[:limit]),
            more=len(ranked[limit:]),
            capped=any(x.module for x in ranked),
        )

    @property
    def learner(self) -> Learner:
        """What makes rules for this library."""
        return Learner(self.library, self.pool, self.repl)

    def learn(self, *names: str) -> Iterator[Lemma]:
        """New rules from the named records; by default, from every proved chain."""
        return self.learner.learn([self.library.get(name) for name in names] or None)

    def rules(self) -> list[Lemma]:
        """The rules that have been learned."""
        return rules(self.library.view())

    def verify(self, *, everything: bool = False) -> Iterator[Lemma]:
        """Checks again the doubtful records, or `everything`, and yields each as it now stands."""
        return self._rechecker().verify(everything=everything)

    def merge(self, other: Library) -> Iterator[Lemma | Refusal]:
        """Takes in another library, and yields each record as stored or why it was refused."""
        return self._rechecker().merge(other)

    def _rechecker(self) -> Rechecker:
        return Rechecker(
            self.library, self.pool, self.repl, lambda source: self.prover().again(source)
        )
