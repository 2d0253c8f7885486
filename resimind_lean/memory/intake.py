"""Offering Lean source to the library.

Each declaration is cut out and checked again alone, on just the records that it needs. So whatever
is stored can later be loaded without the rest of its file.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from resimind_lean.errors import InputError, NoAnswerError, StorageError
from resimind_lean.kernel.environments import Repl
from resimind_lean.lean.protocol import Record
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import Support, mentioned
from resimind_lean.memory.records import Lemma, digest, is_plumbing, key_of_goal
from resimind_lean.memory.units import Unit, units

GENERAL = "_general"
_SYNTAX = ("notation", "mixfix", "macro", "macro_rules", "syntax", "elab", "elab_rules")


class Refusal(Record):
    """Why a declaration or a record was not stored."""

    name: str
    status: str = "rejected"
    reason: str


def examine(repl: Repl, support: Support, source: str, imports: Sequence[str]) -> Lemma:
    """The record for source that stands alone on `support`. Raises if Lean does not accept it."""
    theorem = support.load(repl, imports).establish(source)
    checked, commands = theorem.request, theorem.request.commands
    used = {
        name
        for command in commands
        for name in (*command.uses, *command.cites)
        if name in support.by_constant
    }
    direct = {support.by_constant[name].id: support.by_constant[name] for name in sorted(used)}
    parents = [
        p
        for lemma in direct.values()
        for p in (lemma.parents if lemma.kind == "alias" else [lemma.id])
    ]
    cited = {name for command in commands for name in command.cites}
    indexed = support.view.named(cited, indexed=True).values() if support.view else ()
    parents += sorted(
        lemma.id
        for lemma in indexed
        if lemma.status != "candidate" and not is_plumbing(lemma.module)
    )
    theorems = [declared for declared in checked.declared if declared.is_proof]
    is_theorem = bool(theorems) and len(theorems) == len(checked.declared)
    names = [declared.name for declared in checked.declared] or [commands[-1].constants[0]]
    main = theorems[-1] if is_theorem else None
    algebra = main.goal.algebra if main and main.goal.algebra and main.goal.algebra.whole else None
    return Lemma(
        name=names[0],
        kind="theorem" if main else "definition",
        statement=main.statement if main else source,
        hyps=tuple(h.type for h in main.goal.hypotheses if h.is_proof) if main else (),
        parents=tuple(dict.fromkeys(parents)),
        needs=tuple(lemma.id for lemma in support.chosen if lemma.id not in parents),
        key=key_of_goal(main.goal) if main else digest(" ".join(source.split())),
        source=source,
        imports=tuple(imports),
        constants=tuple(
            dict.fromkeys(
                [main.name if main else names[0], *(c for each in commands for c in each.constants)]
            )
        ),
        claims=(algebra.goal, *algebra.hyps) if algebra else (),
        pattern=main.goal.pattern if main and not algebra else None,
        features=main.features if main else None,
        axioms=main.axioms if main else (),
        lean_version=repl.pool.version(),
        theorem=theorem,
    )


@dataclass
class Intake:
    """One file's way into the library."""

    library: Library
    repl: Repl
    origin: dict[str, str | int]
    automatic: bool = False
    """For a proof that `prove` found: it takes another name if need be, and undoes no revocation."""
    _own: dict[str, Lemma] = field(default_factory=dict)
    _syntax: list[Lemma] = field(default_factory=list)

    def add(self, source: str, premises: Sequence[Lemma] = ()) -> Iterator[Lemma | Refusal]:
        """Offers each declaration of the source, and yields its record or why it was refused.

        A `module` is read as an ordinary file, since records are loaded together. Raises
        `InputError` for a bad header, and `SetupError` or `NoAnswerError` if Lean cannot run it.
        """
        view, outline = self.library.view(), self.repl.outline(source)
        imports, body = outline.imports, outline.body()
        support = Support(view, [*premises, *mentioned(view, outline)])
        elaborated = support.load(self.repl, imports).run(body, audit=True, statement=True)
        self._own = dict(support.by_constant)
        found = list(units(elaborated))
        for error in elaborated.errors:
            if not any(unit.command.covers(error.start) for unit in found):
                yield Refusal(name=f"line {error.start.line}", reason=error.text)
        for index, unit in enumerate(found):
            name = unit.declared[0].name if unit.declared else unit.command.constants[0]
            errors = [error for error in elaborated.errors if unit.command.covers(error.start)]
            try:
                if errors:
                    raise InputError(str(errors[0]))
                if not unit.command.is_example:
                    yield self._admit(unit, imports, found[index + 1 :])
            except (InputError, StorageError) as error:
                if isinstance(error.__cause__, OSError):
                    raise
                yield Refusal(name=name, reason=str(error))
            except NoAnswerError as error:
                yield Refusal(name=name, status="unknown", reason=str(error))

    def _needed(self, unit: Unit) -> list[Lemma]:
        if unit.command.forbidden:
            raise InputError(f"it rests on {', '.join(unit.command.forbidden)}")
        if absent := [name for name in unit.command.uses if name not in self._own]:
            raise InputError(f"it rests on {absent[0]}, which was not admitted")
        names = {*unit.command.uses, *unit.spellings()}
        return [*self._syntax, *(self._own[name] for name in sorted(names) if name in self._own)]

    def _admit(self, unit: Unit, imports: Sequence[str], later: Sequence[Unit]) -> Lemma:
        view = self.library.view()
        support = Support(view, self._needed(unit))
        wanted = any(set(other.command.uses) & set(unit.command.constants) for other in later)
        holders = [
            held
            for held in view.named(unit.command.constants, indexed=False).values()
            if held.status != "revoked"
        ]
        suffix = (
            self.library.new_suffix(unit.text(""))
            if (holders or "goal" in unit.command.constants) and self.automatic and not wanted
            else ""
        )
        lemma = self._strongest(unit, support, imports, suffix)
        lemma = lemma.model_copy(update={"origin": self.origin | {"line": unit.command.start.line}})
        (stored,) = self.library.admit([lemma], after_revocation=not self.automatic)
        if stored.status == "suspect" and stored.name == lemma.name:
            (stored,) = self.library.admit([lemma], restoring=stored)
        declares = stored
        if wanted and not set(unit.command.constants) <= set(stored.constants):
            alias = lemma.model_copy(
                update={
                    "kind": "alias",
                    "parents": (stored.id,),
                    "needs": lemma.parents + lemma.needs,
                }
            )
            declares = (
                holders[0]
                if holders and holders[0].key == lemma.key
                else self.library.admit([alias])[0]
            )
        self._own |= dict.fromkeys(unit.command.constants, declares)
        if unit.command.kind in _SYNTAX:
            self._syntax.append(stored)
        return stored

    def _strongest(
        self, unit: Unit, support: Support, imports: Sequence[str], suffix: str
    ) -> Lemma:
        """With idle hypotheses, the theorem stays as written and its general form is stored beside it."""
        text = unit.text(suffix)
        idle = list(unit.declared[0].idle) if len(unit.declared) == 1 else []
        if idle and (general := unit.without(idle, suffix + GENERAL)):
            with suppress(InputError):
                return examine(self.repl, support, unit.source(f"{text}\n\n{general}"), imports)
        return examine(self.repl, support, unit.source(text), imports)
