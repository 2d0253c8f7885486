"""Which records a place in a project could have used, by its imports and its position."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Module, Scope
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View


@dataclass(frozen=True)
class Horizon:
    """The records that are in sight from one place."""

    modules: frozenset[str]
    """The modules whose records are all in sight."""
    earlier: tuple[int, ...] = ()
    """The records that come before the place in its own file."""
    seq: int | None = None
    """Of the records that are not indexed, the last one that is seen."""
    is_past: bool = False
    """Whether the place lies in the past, so that what searches found since must not count."""

    @classmethod
    def of_scope(cls, view: View, scope: Scope) -> "Horizon":
        """Returns the horizon of a live goal, from the scope that Lean reports for it."""
        query = (
            "SELECT max(lemma) FROM json_each(:own) CROSS JOIN names ON names.name = value "
            "CROSS JOIN placed USING (lemma) WHERE lemma <= :seq GROUP BY value"
        )
        earlier = view.select(query, own=list(scope.own))
        return cls(frozenset(scope.modules), tuple(number for (number,) in earlier))

    @classmethod
    def before(cls, view: View, name: str) -> "Horizon":
        """Returns what the named record could have used. Raises `InputError` if it is unknown."""
        lemma, modules = view.get(name), view.modules()
        if not lemma.module:
            return cls(frozenset(modules), seq=lemma.number - 1, is_past=True)
        return cls.at(lemma, modules, view.in_module(lemma.module))

    @classmethod
    def at(cls, lemma: Lemma, modules: Mapping[str, Module], file: Sequence[Lemma]) -> "Horizon":
        """Returns the horizon of an indexed lemma, given the records in its `file`.

        Raises `InputError` if its module or its place is not known.
        """
        if not (lemma.module and lemma.module in modules and lemma.span):
            raise InputError(f"the library does not know what {lemma.module} imports")
        start = lemma.span[:2]
        # Only what ends before it starts: a generated lemma shares the place of its origin.
        earlier = tuple(x.number for x in file if x.span and x.span[2:] <= start)
        return cls(seen_from(modules, lemma.module), earlier, seq=0, is_past=True)


WITHIN = """(:modules IS NULL OR lemma IN (SELECT value FROM json_each(:earlier)) OR coalesce(
  (SELECT module IN (SELECT value FROM json_each(:modules)) FROM placed p WHERE p.lemma = lemmas.lemma),
  lemma <= coalesce(:last, :seq)))"""


def bounds(horizon: Horizon | None) -> dict[str, object]:
    """Returns the parameters of the SQL condition `WITHIN`. With no horizon, all is within."""
    if not horizon:
        return dict.fromkeys(("modules", "earlier", "last"))
    return {"modules": list(horizon.modules), "earlier": list(horizon.earlier), "last": horizon.seq}


def seen_from(modules: Mapping[str, Module], name: str) -> frozenset[str]:
    """Returns the modules that are visible in that one, by the rules of Lean's module system."""

    def closure(start: Collection[str], edges: str) -> set[str]:
        found, waiting = set(start), list(start)
        while waiting:
            new = set(getattr(modules.get(waiting.pop()), edges, ())) - found
            found |= new
            waiting += new
        return found

    if modules[name].is_classic:
        return frozenset(closure(modules[name].imports, "imports"))
    opened = closure([name], "opened") & modules.keys()
    return frozenset(closure([i for each in opened for i in modules[each].imports], "exported"))
