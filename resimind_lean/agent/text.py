"""Lean source on its way to a proof, with what has to be loaded before it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Unpack

from resimind_lean.kernel.environments import Environment, Options, Repl
from resimind_lean.memory.loading import Support, mentioned, split_header
from resimind_lean.memory.records import Lemma
from resimind_lean.memory.view import View


@dataclass(frozen=True)
class Text:
    source: str
    offered: tuple[str, ...]
    """Imports that are there during the search, and are kept only if the proof needs them."""
    view: View | None
    setting: str = ""
    """Commands that are run before the source, and are no part of it."""

    def named(self) -> list[Lemma]:
        return mentioned(self.view, self.source) if self.view else []

    def elaborate(
        self, repl: Repl, lemmas: Sequence[Lemma] = (), **options: Unpack[Options]
    ) -> Environment:
        """Imports and lemmas are loaded apart from the source, so they shift no line numbers."""
        support = Support(self.view, [*self.named(), *lemmas])
        options["statement"] = True
        if not (support.lemmas or self.offered or self.setting):
            return repl.run(self.source, **options)
        imports, body = split_header(self.source)
        before = support.load(repl, [*self.offered, *imports])
        return (before.run(self.setting) if self.setting else before).run(body, **options)

    def _needed(self) -> tuple[str, ...]:
        return self.offered if "resimind" in self.source else ()

    def with_imports(self) -> str:
        return "\n".join([*self._needed(), self.source])

    def standalone(self, repl: Repl) -> str:
        """With the stored lemmas that it names written out, so that Lean takes it as it is."""
        support = Support(self.view, self.named())
        if not support.lemmas and not self._needed():
            return self.source
        imports, body = split_header(self.source)
        return f"{support.text(repl, [*self._needed(), *imports])}\n\n{body.lstrip()}"
