"""Conclusions that cite outside sources.

Each cited claim is stored as a definition that the conclusion mentions, so withdrawing the claim
makes the conclusion suspect.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from resimind_lean.kernel.environments import Repl
from resimind_lean.kernel.theorem import Theorem
from resimind_lean.lean.emitting import IMPORT, proof_source, statement_source
from resimind_lean.lean.protocol import Certify
from resimind_lean.memory.intake import examine
from resimind_lean.memory.library import Library
from resimind_lean.memory.loading import Support
from resimind_lean.memory.records import Lemma, digest
from resimind_lean.terms.lean_source import ANY_FIELD, binders, identifier, notation, quantified
from resimind_lean.terms.meaning import statement, with_sorts
from resimind_lean.terms.reals_source import RealsSource
from resimind_lean.terms.term import Claim

_OVER_REALS = "_real"
"""Ends the name of a record that is stated for the real numbers, and not over `Rat`."""
_Cite = Callable[[Claim, str, str, str], str]
"""Stores a record, given the end of its name, its binders and its body. Returns its name."""


def _stored(library: Library, name: str) -> Iterable[Lemma]:
    return library.view().named([name, name + _OVER_REALS]).values()


def is_revoked(library: Library, name: str) -> bool:
    """Returns whether the library has a record with that name, and it is revoked."""
    return any(lemma.status == "revoked" for lemma in _stored(library, name))


def withdraw(library: Library, name: str, reason: str) -> None:
    """Makes the record with that name suspect, if the library has it as proved."""
    for lemma in _stored(library, name):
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

    def cite(claim: Claim, suffix: str, bound: str, body: str) -> str:
        name, origin = records[claim]
        parents.append(store(f"def {name}{suffix} {bound} : Prop := {body}", [], origin))
        return name + suffix

    request, parents = theorem.request, list[Lemma]()
    stated = (_over_rat if request.derivation is None else _over_reals)(request, records, cite)
    proof = f"show {statement_source(request)} from {proof_source(request)}"
    source = f"theorem conclusion_{digest(stated)[:12]} : {stated} :=\n  {proof}"
    return [*parents, store(source, parents, {})]


def _applied(head: str, own: Iterable[str], names: Mapping[str, str]) -> str:
    arguments = sorted(own, key=lambda token: token[0] == "$")  # Functions first.
    return " ".join([head, *(identifier(names[token]) for token in arguments)])


def _over_rat(request: Certify, cited: Collection[Claim], cite: _Cite) -> str:
    names, hyps = binders([request.goal, *request.hyps]), []
    for claim in request.hyps:
        hyps.append(notation(names).claim(claim))
        if claim in cited:
            own = binders([claim])
            name = cite(claim, "", " ".join(quantified(own)), notation(own).claim(claim))
            hyps[-1] = _applied(name, own, names)
    body = " → ".join([*hyps, notation(names).claim(request.goal)])
    return f"∀ {' '.join(quantified(names))}, {body}" if names else body


def _over_reals(request: Certify, cited: Collection[Claim], cite: _Cite) -> str:
    assumed, goal = statement(request.goal, request.hyps)
    source, hyps = RealsSource([goal, *assumed]), []
    written = {with_sorts(claim): claim for claim in request.hyps if claim in cited}
    for claim in assumed:
        hyps.append(source.claim(claim))
        if claim in written:
            own = RealsSource([claim])
            name = cite(written[claim], _OVER_REALS, own.binders, own.claim(claim))
            hyps[-1] = _applied(f"@{name} {ANY_FIELD} _", own.names, source.names)
    return f"∀ {source.binders}, {' → '.join([*hyps, source.claim(goal)])}"
