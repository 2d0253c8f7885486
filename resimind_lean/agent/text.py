"""Lean source on its way to a proof, with what has to be loaded before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from resimind_lean.kernel.environments import Environment, Options, Repl
from resimind_lean.lean.outline import Outline
from resimind_lean.memory.loading import Support, mentioned
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View


@dataclass(frozen=True)
class Text:
    """Source to be run by `repl`. Whatever asks Lean raises as `Repl.run` does."""

    repl: Repl
    source: str
    offered: tuple[str, ...]
    """Imports that are there during the search, and are kept only if the proof needs them."""
    view: View | None
    setting: str = ""
    """Commands that are run before the source, and are no part of it."""

    @property
    def outline(self) -> Outline:
        """The source's outline."""
        return self.repl.outline(self.source)

    def named(self) -> list[Lemma]:
        """The stored lemmas that the source names."""
        return mentioned(self.view, self.outline) if self.view else []

    def elaborate(self, lemmas: Sequence[Lemma] = (), **options: Unpack[Options]) -> Environment:
        """Runs the source on `lemmas` and those that it names, which shift no line numbers."""
        support = Support(self.view, [*self.named(), *lemmas])
        options["statement"] = True
        if not (support.lemmas or self.offered or self.setting):
            return self.repl.run(self.source, **options)
        body = self.outline.body()
        before = support.load(self.repl, [*self.outline.header, *self.offered])
        return (before.run(self.setting) if self.setting else before).run(body, **options)

    def _needed(self) -> tuple[str, ...]:
        return self.offered if self.offered and self.outline.mentions("resimind") else ()

    def with_imports(self) -> str:
        """The source, after the offered imports if it uses their tactic."""
        return "\n".join([*self._needed(), self.source])

    def standalone(self) -> str:
        """The source with the stored lemmas that it names written out, so that Lean takes it as it is."""
        support = Support(self.view, self.named())
        if not support.lemmas and not self._needed():
            return self.source
        before = support.text(self.repl, [*self.outline.header, *self._needed()])
        return f"{before}\n\n{self.outline.body().lstrip()}"
