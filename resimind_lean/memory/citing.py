"""Conclusions that cite outside records. A record is a definition, so they fall when it does."""

from collections.abc import Mapping
from typing import Any

from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.emitting import IMPORT, proof_source, statement_source
from resimind_lean.lean.protocol import Certify
from resimind_lean.memory.intake import examine
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import Support
from resimind_lean.memory.records import Lemma, digest
from resimind_lean.terms.lean_source import binders, identifier, notation, quantified
from resimind_lean.terms.term import Claim


def is_revoked(library: Library, name: str) -> bool:
    return any(lemma.status == "revoked" for lemma in library.view().named([name]).values())


def withdraw(library: Library, name: str, reason: str) -> None:
    for lemma in library.view().named([name]).values():
        if lemma.status == "proved":
            library.doubt(lemma, reason)


def conclude(
    library: Library,
    repl: Repl,
    theorem: Theorem[Certify],
    records: Mapping[Claim, tuple[str, dict[str, Any]]],
) -> list[Lemma]:
    """The records that the proof uses, and then the conclusion. `records` has each claim's name and origin."""

    def store(source: str, parents: list[Lemma], origin: dict[str, Any]) -> Lemma:
        lemma = examine(repl, Support(library.view(), parents), source, [IMPORT])
        lemma = lemma.model_copy(update={"origin": origin})
        (stored,) = library.admit([lemma])
        return library.admit([lemma], restoring=stored)[0] if stored.status == "suspect" else stored

    request = theorem.request
    names, parents, hyps = binders([request.goal, *request.hyps]), [], []
    for claim in request.hyps:
        hyps.append(notation(names).claim(claim))
        if claim in records:
            (name, origin), own = records[claim], binders([claim])
            parents.append(
                store(
                    f"def {name} {' '.join(quantified(own))} : Prop := {notation(own).claim(claim)}",
                    [],
                    origin,
                )
            )
            hyps[-1] = " ".join(
                [
                    name,
                    *(identifier(names[token]) for token in sorted(own, key=lambda t: t[0] == "$")),
                ]
            )
    body = " → ".join([*hyps, notation(names).claim(request.goal)])
    stated = f"∀ {' '.join(quantified(names))}, {body}" if names else body
    proof = f"show {statement_source(request)} from {proof_source(request)}"
    return [
        *parents,
        store(f"theorem conclusion_{digest(stated)[:12]} : {stated} :=\n  {proof}", parents, {}),
    ]
