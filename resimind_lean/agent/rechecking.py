"""Checking records again: after a revocation, damage to the log, a new toolchain, or a merge."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from resimind_lean.errors import InputError, NoAnswerError, SetupError, StorageError
from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.theorem import Submission, Theorem
from resimind_lean.lean.scheduler import Pool
from resimind_lean.memory.admission import certified
from resimind_lean.memory.graph import support
from resimind_lean.memory.intake import Refusal, examine
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import Support
from resimind_lean.memory.records import Lemma, number_of
from resimind_lean.memory.view import View
from resimind_lean.project.findings import Finding

_CHUNK = 256  # Certificates sent ahead: enough to keep the kernel busy, with bounded memory.

Reprove = Callable[[str], tuple[str, list[Lemma]] | None]
"""From source with a sorry to finished source and the lemmas that it uses."""


class _CannotImportError(SetupError):
    """A record's imports are not to be had here, which says nothing about the record."""


@dataclass
class Rechecker:
    """Rechecks one library's records, or takes in another's."""

    library: Library
    pool: Pool
    repl: Repl
    reprove: Reprove

    def verify(self, *, everything: bool = False) -> Iterator[Lemma]:
        """Yields each record that was checked again, as it now stands.

        Only Lean's refusal counts against a record. If Lean gives no answer, this raises
        `NoAnswerError` or `SetupError`, and the record stays as it was.
        """
        version = self.pool.build().toolchain.version
        view = self.library.view()
        statuses = ("proved", "refuted", "suspect", "quarantined")
        lost = {number for (number,) in view.select("SELECT lemma FROM lost_revocations")}
        for lemma, pending in self._in_order(
            view,
            statuses,
            lambda found: (
                everything or found.lean_version != version or found.status in statuses[2:]
            ),
        ):
            lemma = self.library.get(lemma.id)
            if lemma.number in lost:
                if not self.library.frozen:
                    lemma = self.library.revoke(
                        lemma.id, "it was revoked, and that event was lost"
                    )[0]
                yield lemma
                continue
            try:
                fresh = self._recheck(lemma, pending)
            except (InputError, _CannotImportError) as error:
                refused = isinstance(error, InputError) and lemma.status in ("proved", "refuted")
                if refused and not self.library.frozen:
                    self.library.doubt(lemma, f"Lean {version} does not accept it: {error}")
                status = "quarantined" if lemma.status == "quarantined" else "suspect"
                yield lemma.model_copy(update={"status": status, "reason": str(error)})
                continue
            before = (lemma.status, lemma.lean_version, lemma.parents)
            moved = fresh.key == lemma.key and not {*lemma.needs} <= {*fresh.needs, *fresh.parents}
            unchanged = before == (fresh.status, version, fresh.parents) and not moved
            yield (
                lemma
                if unchanged or self.library.frozen
                else self.library.admit([fresh], restoring=lemma)[0]
            )

    def merge(self, other: Library) -> Iterator[Lemma | Refusal]:
        """Yields each of the other library's records as stored here, or why it was refused.

        The kernel checks each one again. Raises as `verify` does.
        """
        view = other.view()
        for lemma, pending in self._in_order(
            view, ("proved", "refuted", "dead_end"), lambda _: True
        ):
            try:
                fresh = (
                    lemma if lemma.status == "dead_end" else self._rechecked(lemma, view, pending)
                )
                origin = lemma.origin | {"merged_from": f"{other.folder.name}:{lemma.id}"}
                name = fresh.name if fresh.source is not None else ""
                (stored,) = self.library.admit(
                    [fresh.model_copy(update={"origin": origin, "name": name})]
                )
                yield stored
            except (InputError, _CannotImportError) as error:
                yield Refusal(name=lemma.name, reason=str(error))
        ours = {event.get("text") for event in self.library.log().items}
        for event in other.log().items:
            if event["kind"] == "remark" and event["text"] not in ours:
                self.library.remark(event["text"])
        for theirs in view.records(view.numbers(["revoked"])):
            if all(found.status != "proved" for found in view.with_keys([theirs.key])):
                for mine in self.library.view().with_keys([theirs.key]):
                    if mine.status == "proved":
                        reason = (
                            f"{other.folder.name} revoked it ({theirs.reason}), but here it stands"
                        )
                        yield Refusal(name=mine.name, reason=reason)

    def _in_order(
        self, view: View, statuses: tuple[str, ...], wanted: Callable[[Lemma], bool]
    ) -> Iterator[tuple[Lemma, Submission | None]]:
        """Certificates go to the kernel a chunk ahead."""
        numbers = view.numbers(statuses, aliases=True, indexed=False)
        chosen = {lemma.number for lemma in view.records(numbers) if wanted(lemma)}
        ordered = [lemma for lemma in support(view, chosen) if lemma.number in chosen]
        for start in range(0, len(ordered), _CHUNK):
            yield from [
                (
                    lemma,
                    Submission(self.pool, lemma.request())
                    if lemma.certificate is not None and lemma.claims
                    else None,
                )
                for lemma in ordered[start : start + _CHUNK]
            ]

    def _recheck(self, lemma: Lemma, pending: Submission | None) -> Lemma:
        view = self.library.view()
        for old in view.records(map(number_of, (*lemma.parents, *lemma.needs))):
            if old.status == "revoked" and old.kind == "definition" and not old.module:
                _require_no_rival(view, old)
        try:
            return self._rechecked(lemma, view, pending)
        except InputError:
            if lemma.status != "suspect" or lemma.kind != "theorem" or not lemma.source:
                raise
            with suppress(InputError):
                if fresh := self._proved_anew(lemma):
                    return fresh
            raise

    def _rechecked(self, lemma: Lemma, home: View, pending: Submission | None) -> Lemma:
        """Its own proof, on the records that it needs or on what has taken their place."""
        if pending:
            outcome = pending.outcome()
            if isinstance(outcome, Theorem):
                return certified(outcome, self.pool, lemma.origin)
            raise (InputError if outcome.kind == "refused" else NoAnswerError)(outcome.reason)
        if lemma.source is None:
            raise InputError("it has no proof")
        view = self.library.view()
        needed = [
            self._counterpart(view, home, old)
            for old in home.records(map(number_of, (*lemma.parents, *lemma.needs)))
            if not old.module
        ]
        fresh = self._examined(needed, lemma.source, lemma.imports)
        if lemma.kind == "alias":
            original = needed[0].id
            return fresh.model_copy(
                update={
                    "kind": "alias",
                    "parents": (original,),
                    "needs": fresh.parents + fresh.needs,
                }
            )
        return fresh

    def _examined(self, needed: list[Lemma], source: str, imports: Sequence[str]) -> Lemma:
        try:
            return examine(self.repl, Support(self.library.view(), needed), source, imports)
        except SetupError as error:
            self.repl.run("")  # Raises if it is Lean itself that is missing.
            raise _CannotImportError(str(error)) from error
        except StorageError as error:
            if error.__cause__:  # The disk failed, and not a lemma that this one needs.
                raise
            raise InputError(str(error)) from error

    def _counterpart(self, view: View, home: View, old: Lemma) -> Lemma:
        """Itself while it stands; else the record with its name, or if need be its statement."""
        if home.store is view.store and old.status == "proved":
            return old
        found = (
            [*view.meant_by([old.name], indexed=False).values()]
            if old.source is not None
            else view.with_keys([old.key])
        )
        if found and found[-1].key != old.key:
            home.meant_by([old.name])  # Raises if it may be the other library's namesake.
        if not found or found[-1].status != "proved":
            raise InputError(
                f"it needs {old.name}, which is {found[-1].status if found else 'absent'}"
            )
        return found[-1]

    def _proved_anew(self, lemma: Lemma) -> Lemma | None:
        """From the statement as it was written, or failing that as Lean prints it, which drops types."""
        outline = self.repl.outline(source := lemma.source or "")
        for part in reversed(outline.theorems):
            if part.value:
                start, end = outline.offset(part.value.start), outline.offset(part.end)
                source = f"{source[:start]}:= by\n{' ' * part.start.column}  sorry{source[end:]}"
        with suppress(InputError):
            return self._proved_as(lemma, source)
        return self._proved_as(lemma, f"theorem {lemma.name} : {lemma.statement} := by\n  sorry")

    def _proved_as(self, lemma: Lemma, stated: str) -> Lemma | None:
        try:
            found = self.reprove("\n".join([*lemma.imports, stated]))
        except StorageError:  # A lemma that the search was offered no longer checks.
            return None
        if not found:
            return None
        outline = self.repl.outline(found[0])
        fresh = self._examined(found[1], outline.body().strip(), outline.imports)
        if fresh.key != lemma.key:
            raise InputError("its proof fails, and its statement no longer reads as it did")
        return fresh


def _require_no_rival(view: View, old: Lemma) -> None:
    """A definition that stood beside the revoked one is no correction of it."""
    query = "SELECT min(since) FROM versions WHERE lemma = :old AND status = 'revoked'"
    ((revoked_at,),) = view.select(query, old=old.number)
    for new in view.meant_by([old.name], indexed=False).values():
        if new.status != "revoked" and new.number < revoked_at and new.key != old.key:
            raise InputError(f"it needs the revoked {old.name}, {old.id}; {new.id} is another one")


def library_findings(
    folder: str, damage: Iterable[str], checked: Iterable[Lemma]
) -> Iterator[Finding]:
    """An audit finding for each piece of damage, and each suspect or quarantined record."""
    file = f"{folder}/events.jsonl"
    yield from (Finding(kind="library", message=what, file=file) for what in damage)
    for lemma in checked:
        if lemma.status in ("suspect", "quarantined"):
            yield Finding(
                kind="library",
                message=f"{lemma.name} is {lemma.status}: {lemma.reason}",
                file=file,
                name=lemma.name,
            )
