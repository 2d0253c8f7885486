"""Conclusions that cite outside sources.

Each cited claim is stored as a definition that the conclusion mentions, so withdrawing the claim
makes the conclusion suspect.
"""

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
    """Returns whether the library has a record with that name, and it is revoked."""
    return any(lemma.status == "revoked" for lemma in library.view().named([name]).values())


def withdraw(library: Library, name: str, reason: str) -> None:
    """Makes the record with that name suspect, if the library has it as proved."""
    for lemma in library.view().named([name]).values():
        if lemma.status == "proved":
            library.doubt(lemma, reason)


def conclude(
    library: Library,
    repl: Repl,
    theorem: Theorem[Certify],
    records: Mapping[Claim, tuple[str, dict[str, Any]]],
) -> list[Lemma]:
    """Stores the cited claims among the theorem's hypotheses, and the theorem stated with them.

    `records` has each cited claim's name and origin. Returns what it stored, the conclusion last.
    """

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
            body = notation(own).claim(claim)
            source = f"def {name} {' '.join(quantified(own))} : Prop := {body}"
            parents.append(store(source, [], origin))
            arguments = sorted(own, key=lambda token: token[0] == "$")  # Functions first.
            hyps[-1] = " ".join([name, *(identifier(names[token]) for token in arguments)])
    body = " → ".join([*hyps, notation(names).claim(request.goal)])
    stated = f"∀ {' '.join(quantified(names))}, {body}" if names else body
    proof = f"show {statement_source(request)} from {proof_source(request)}"
    source = f"theorem conclusion_{digest(stated)[:12]} : {stated} :=\n  {proof}"
    return [*parents, store(source, parents, {})]
