"""A theorem library: its queries, and the events that change it."""

import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Self

from resimind_lean.errors import InputError
from resimind_lean.kernel.theorem import Source, Theorem
from resimind_lean.memory import graph, lookup
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.recall import Event
from resimind_lean.memory.records import Lemma, Page, digest, id_of, namesakes, number_of
from resimind_lean.memory.store import Store
from resimind_lean.memory.view import View

AsOf = int | str | datetime | None
_DERIVED = {"id", "seq", "time", "reason", "superseded_by"}


class Library:
    """The theorem library in a folder, which several threads and processes may use at once.

    A `namespace` marks what is stored, and hides the other namespaces' records. A `name` may also
    be an id, and `as_of` is an event's number or a time. Methods raise `InputError` for an unknown
    or ambiguous name or a write to a `frozen` library, and `StorageError` if a file cannot be used.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        frozen: bool = False,
        namespace: str = "",
        create: bool = True,
    ) -> None:
        self.folder, self.frozen, self.namespace = Path(folder).absolute(), frozen, namespace
        self.store = Store(self.folder, frozen=frozen)
        self._is_under_git = self.store.is_under_git()
        if create and not frozen:
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(f"no library can be made at {folder}: {error.strerror}") from error
        elif not self.store.recall.path.exists() and not (self.folder / "seal.json").exists():
            raise InputError(f"no library at {folder}: it has no events.jsonl")
        self.view()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the index. The next use opens it again."""
        self.store.close()

    def view(self, as_of: AsOf = None) -> View:
        """Returns the library as it stands, or as it stood."""
        return View.of(self.store, as_of, self.namespace)

    def get(self, name: str, *, as_of: AsOf = None) -> Lemma:
        """Returns the record with that id, or else the one that holds that name."""
        return self.view(as_of).get(name)

    def records(
        self,
        statuses: Sequence[str] = (),
        *,
        as_of: AsOf = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Lemma]:
        """Returns a page of the records with one of those statuses, or of all, oldest first."""
        view = self.view(as_of)
        return view.page(view.numbers(statuses), limit, offset)

    def search(
        self,
        words: str,
        statuses: Sequence[str] = ("proved",),
        *,
        as_of: AsOf = None,
        before: str | None = None,
        limit: int = 20,
        offset: int = 0,
    ) -> Page[Lemma]:
        """Returns a page of the records that match the words, best first.

        With `before`, it keeps to those that the record with that name could have used.
        """
        view = self.view(as_of)
        horizon = Horizon.before(view, before) if before else None
        return lookup.lemmas_by_words(view, words, statuses, limit, offset, horizon)

    def log(
        self,
        words: str | None = None,
        *,
        as_of: AsOf = None,
        limit: int | None = None,
        offset: int = 0,
    ) -> Page[Event]:
        """Returns a page of the events in order, or of those that match the words."""
        return lookup.events_by_words(self.view(as_of), words, limit, offset)

    def support(self, name: str, *, as_of: AsOf = None) -> list[Lemma]:
        """Returns what the lemma rests on, in dependency order."""
        view = self.view(as_of)
        return graph.support(view, [view.get(name).number], needs=False)[:-1]

    def impact(self, name: str, *, as_of: AsOf = None) -> list[Lemma]:
        """Returns all that rests on the lemma, in dependency order."""
        view = self.view(as_of)
        return graph.impact(view, view.get(name))

    def remark(self, text: str) -> Event:
        """Adds a remark to the log, and returns its event. It is never offered as knowledge."""
        return self.store.append([({"kind": "remark", "text": text}, None)])[0]

    def revoke(self, name: str, reason: str) -> list[Lemma]:
        """Withdraws a record, and returns it followed by those that rest on it.

        They become suspect. Raises `InputError` if the reason is blank.
        """
        if not reason.strip():
            raise InputError("a revocation needs a reason")
        with self.store.locked():
            lemma = self.get(name)
            if lemma.status != "revoked":
                event: Event = {"kind": "revoked", "id": lemma.id, "text": reason}
                twins = View.of(self.store, None, "").with_keys([lemma.key])
                if kept := [twin.id for twin in twins if twin.id != lemma.id]:
                    event["keeps"] = kept  # So that a merge does not revoke them too.
                self.store.append([(event, None)])
            return [self.get(lemma.id), *self.impact(lemma.id)]

    def admit(
        self,
        offered: Sequence[Lemma],
        *,
        after_revocation: bool = False,
        restoring: Lemma | None = None,
    ) -> list[Lemma]:
        """Stores what is new, and gives for each lemma the record that stands for it.

        Each must come with the `Theorem` of its own claims or source, unless it is a dead end;
        otherwise this raises `TypeError`. A revoked statement comes back only `after_revocation`.
        With `restoring`, the one lemma offered becomes that record's new proof. Raises `InputError`
        if a name is taken.
        """
        lemmas = list(map(_vouched_for, offered))
        if restoring:
            return [self._restore(restoring, *lemmas)]
        return self._admit(lemmas, after_revocation=after_revocation)

    def _admit(self, offered: Sequence[Lemma], *, after_revocation: bool = False) -> list[Lemma]:
        with self.store.locked():
            view = self.view()
            known: dict[str, list[Lemma]] = {}
            for lemma in view.with_keys({lemma.key for lemma in offered}):
                known.setdefault(lemma.key, []).append(lemma)
            events: list[tuple[Event, Lemma | None]] = []
            standing = []
            for lemma in offered:
                earlier = known.setdefault(lemma.key, [])
                same = [old for old in earlier if _stands_for(old, lemma, after_revocation)]
                same = [old for old in same if not _about_namesakes(view, old, lemma)]
                if not same:
                    same = [self._numbered(view, lemma, view.seq + len(events) + 1)]
                    event = holding("admitted", same[0])
                    if earlier:  # So that a merge does not take it for a repeat of one of them.
                        event["replaces"] = [old.id for old in earlier]
                    events.append((event, same[0]))
                    events += [
                        ({"kind": "superseded", "id": old.id, "by": same[0].id}, None)
                        for old in earlier
                        if old.status == "dead_end" and _goes_further(lemma, old)
                    ]
                    earlier += same
                standing.append(same[-1])
            if events:
                self.store.append(events)
            return standing

    def new_suffix(self, about: str, number: int | None = None) -> str:
        """The end of a generated name for the record with this number, by default the next.

        Under git it also has a hash of what the record is `about`, since branches use the same numbers.
        """
        suffix = f"_{number or self.view().seq + 1}"
        return f"{suffix}_{digest(about)[:6]}" if self._is_under_git else suffix

    def _numbered(self, view: View, lemma: Lemma, number: int) -> Lemma:
        """Another writer may have taken a name since the lemma was checked."""
        taken = view.named(lemma.constants, indexed=False) if lemma.constants else {}
        for name, holder in taken.items():
            if holder.status != "revoked":
                raise InputError(
                    f"the name {name} is taken by {holder.id}; rename it, or revoke that"
                )
        stem = "lemma" if lemma.status == "proved" else lemma.status
        name = lemma.name or stem + self.new_suffix(lemma.key, number)
        return lemma.model_copy(
            update={"id": id_of(number), "name": name, "namespace": self.namespace, "seq": number}
        )

    def _restore(self, old: Lemma, new: Lemma) -> Lemma:
        with self.store.locked():
            # It may have been revoked or restored while Lean was at work.
            now = self.get(old.id)
            if (now.seq, now.time, now.status) == (old.seq, old.time, old.status):
                kept = old.model_dump(include={"id", "name", "namespace", "origin"})
                restored = new.model_copy(update=kept)
                self.store.append([(holding("restored", restored), restored)])
            return self.get(old.id)

    def note_search(
        self,
        kind: str,
        *,
        offered: Sequence[str],
        used: Sequence[str],
        strategies: Mapping[str, object],
    ) -> None:
        """Logs a search for one kind of goal, so that later searches can learn from it.

        `offered` and `used` are ids of records. `strategies` has each one's tries, successes and
        seconds.
        """
        event = {"kind": "searched", "text": kind, "offered": offered, "used": used}
        self.store.append([(event | {"strategies": strategies}, None)])

    def doubt(self, lemma: Lemma, reason: str) -> None:
        """Makes the lemma, and all that rests on it, suspect until it is checked again."""
        self.store.append([(doubting(lemma, reason), None)])


def _vouched_for(lemma: Lemma) -> Lemma:
    if lemma.status == "dead_end":
        return lemma
    asked = lemma.theorem.request if isinstance(lemma.theorem, Theorem) else None
    if isinstance(asked, Source):
        is_its_own = (lemma.source, lemma.status) == (asked.text, "proved")
    else:
        status = "refuted" if "point" in (lemma.certificate or ()) else "proved"
        is_its_own = bool(lemma.claims) and (lemma.request(), lemma.status) == (asked, status)
    if not is_its_own:
        raise TypeError("the library admits only what the kernel has accepted")
    return lemma.model_copy(update={"theorem": None})


def doubting(lemma: Lemma, reason: str) -> Event:
    """Returns the event that makes the lemma suspect."""
    return {"kind": "doubted", "id": lemma.id, "text": reason}


def holding(kind: str, lemma: Lemma) -> Event:
    """Returns an `admitted` or `restored` event that holds the lemma's record."""
    record = lemma.model_dump(exclude=_DERIVED, exclude_defaults=True)
    if lemma.features:
        record["features"] = lemma.features.model_dump(exclude_defaults=True)
    return {"kind": kind, "id": lemma.id, "record": record}


def _stands_for(old: Lemma, new: Lemma, after_revocation: bool) -> bool:
    if new.kind == "alias":
        return False
    if old.status == "revoked":
        return not after_revocation
    if new.status == "dead_end":
        return old.status != "dead_end" or old.missing == new.missing
    return old.status in (new.status, "suspect")


def _about_namesakes(view: View, old: Lemma, new: Lemma) -> bool:
    """Two statements may read alike, and be about two definitions that have one name."""
    if not (old.parents and new.parents and view.clashes()):
        return False
    under = graph.support(view, map(number_of, (*old.parents, *new.parents)))
    return bool(namesakes(x for x in under if x.kind == "definition" and x.status != "revoked"))


def _goes_further(new: Lemma, old: Lemma) -> bool:
    def left(lemma: Lemma) -> tuple[int, int]:
        return len(lemma.missing), sum(len(goal.rpartition("⊢")[2]) for goal in lemma.missing)

    return new.status != "dead_end" or left(new) < left(old)
