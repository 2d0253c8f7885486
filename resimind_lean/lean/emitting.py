"""Theorems as Lean source, and Lake projects that recheck them without Python."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from resimind_lean.errors import InputError
from resimind_lean.lean.build import lake_root
from resimind_lean.lean.protocol import Certify
from resimind_lean.terms.lean_source import binders, notation, proposition, spelling
from resimind_lean.terms.meaning import statement
from resimind_lean.terms.reals_source import RealsSource
from resimind_lean.terms.term import arity, call

IMPORT = "import ResiMind.Tactic"
_GENEROUS = """
set_option maxRecDepth 1000000
set_option maxHeartbeats 0
set_option linter.unusedVariables false
"""
_MARK = "# Written by resimind-lean."
_THEOREMS_PER_MODULE = 200


def statement_source(request: Certify) -> str:
    """The proposition that a request states, as Lean source. It is over `Rat` if it needs no law."""
    if request.derivation is not None:
        hyps, goal = statement(request.goal, request.hyps, request.point)
        source = RealsSource([goal, *hyps])
        return f"∀ {source.binders}, {' → '.join(map(source.claim, [*hyps, goal]))}"
    claimed = proposition(request.goal, request.hyps)
    return claimed if request.point is None else f"¬ ({claimed})"


def proof_source(request: Certify) -> str:
    """A proof of `statement_source(request)`, as Lean source."""
    if request.derivation is not None:
        return f"by {_tactic({'reals': request.reals, 'derivation': request.derivation})}"
    names = binders([request.goal, *request.hyps])
    if request.point is not None:
        values = [f"({notation({}).term(request.point[name])})" for name in names.values()]
        arguments = ["claimed", *values, *["(by decide +kernel)"] * len(request.hyps)]
        return f"fun claimed => absurd ({' '.join(arguments)}) (by decide +kernel)"
    tokens = {
        token: call(spelling(name), arity(token)) if arity(token) else f"${spelling(name)}"
        for token, name in names.items()
    }
    return f"by {tactic_source(request.proof, request.congruences, tokens)}"


def tactic_source(proof: Any, congruences: Any, tokens: dict[str, str]) -> str:
    """`tokens` respells the request's names as the goal in Lean has them."""
    if proof is None:
        return "resimind"
    return _tactic(_respelled({"proof": proof, "congruences": congruences or None}, tokens))


def _tactic(certificate: Any) -> str:
    text = json.dumps(certificate, separators=(",", ":"), ensure_ascii=False)
    safe = text.replace('"##', '"#\\u0023')  # That would end Lean's string.
    return f'resimind r##"{safe}"##'


def _respelled(value: Any, tokens: dict[str, str]) -> Any:
    if isinstance(value, dict):
        return {key: _respelled(item, tokens) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_respelled(item, tokens) for item in value]
    return tokens.get(value, value)


class LakeProject:
    """Written a module at a time. Lake checks them in parallel, unless they are `sequential`."""

    def __init__(self, folder: Path, library: str = "Chains", *, sequential: bool = False) -> None:
        self._folder, self._library, self._sequential = folder, library, sequential
        self._declarations: list[str] = []
        self._imports: dict[str, None] = {}
        self._modules = 0
        lakefile = folder / "lakefile.toml"
        ours = lakefile.is_file() and lakefile.read_text(errors="replace").startswith(_MARK)
        if folder.exists() and not ours and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} holds other files; choose an empty or a new folder")
        (folder / library).mkdir(parents=True, exist_ok=True)
        for stale in (folder / library).glob("Part*.lean"):
            stale.unlink()
        shutil.copytree(
            lake_root() / "lean_project" / "ResiMind",
            folder / "ResiMind",
            ignore=shutil.ignore_patterns("Repl"),
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
        lakefile.write_text(
            f'{_MARK}\nname = "{library.lower()}"\ndefaultTargets = ["{library}"]\n\n'
            f'[[lean_lib]]\nname = "ResiMind"\n\n[[lean_lib]]\nname = "{library}"\n'
        )

    def add(self, name: str, about: str, request: Certify) -> None:
        """Adds the theorem of a request, under a comment that says what it is `about`."""
        source = f"theorem {name} :\n    {statement_source(request)} :=\n  {proof_source(request)}"
        self.add_source(about, source, [IMPORT])

    def add_source(self, about: str, source: str, imports: Iterable[str]) -> None:
        """Adds a declaration that needs these import lines."""
        self._declarations.append(f"\n-- {json.dumps(about)[1:-1]}\n{source}\n")
        self._imports.update(dict.fromkeys(imports))
        if len(self._declarations) >= _THEOREMS_PER_MODULE:
            self._flush()

    def finish(self, lean_version: str) -> None:
        """Writes the last module, the root module and the toolchain file."""
        self._flush()
        imports = [f"import {self._library}.Part{n}\n" for n in range(1, self._modules + 1)]
        (self._folder / f"{self._library}.lean").write_text("".join(imports))
        (self._folder / "lean-toolchain").write_text(f"leanprover/lean4:v{lean_version}\n")

    def _flush(self) -> None:
        if self._declarations:
            self._modules += 1
            module = self._folder / self._library / f"Part{self._modules}.lean"
            header = "".join(f"{line}\n" for line in self._imports)
            module.write_text(header + _GENEROUS + "".join(self._declarations), "utf-8")
            self._declarations.clear()
            self._imports = (
                {f"import {self._library}.Part{self._modules}": None} if self._sequential else {}
            )
