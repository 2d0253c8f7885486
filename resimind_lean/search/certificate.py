"""Certificates as the searches build them, and as the worker reads them.

A proof derives a contradiction from the facts, of which the newest is the negated goal; see
`ResiMind/Certificate/Proof.lean`. Searches name facts by what they say and put lemmas where they
use them. `encode` numbers the facts and moves each lemma to the front.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from resimind_lean.terms.term import Claim, Term

Witness = tuple[Any, ...]
"""A term whose sign follows from its shape."""


@dataclass(frozen=True)
class Absurd:
    """The witness is identically zero, though its shape says that it is not zero."""

    witness: Witness


@dataclass(frozen=True)
class Cases:
    claim: Claim
    holds: "Proof"
    fails: "Proof"


Proof = Absurd | Cases
_LONGEST_FLAT_SUM = 8
UNIT: Witness = ("num", "1")


def fact(claim: Claim) -> Witness:
    """Stands for `claim.difference()`."""
    return ("fact", claim)


def lemma(claim: Claim, proof: Proof) -> Witness:
    return ("lemma", claim, proof)


def anything(term: Term) -> Witness:
    return ("any", term)


def negate(witness: Witness) -> Witness:
    return ("neg", witness)


def square(witness: Witness) -> Witness:
    return ("square", witness)


def add(*witnesses: Witness) -> Witness:
    """A long sum is balanced, so that the kernel merges each monomial only a few times."""
    if len(witnesses) > _LONGEST_FLAT_SUM:
        half = len(witnesses) // 2
        return ("add", add(*witnesses[:half]), add(*witnesses[half:]))
    return witnesses[0] if len(witnesses) == 1 else ("add", *witnesses)


def multiply(*witnesses: Witness) -> Witness:
    factors = [witness for witness in witnesses if witness != UNIT] or [UNIT]
    return factors[0] if len(factors) == 1 else ("mul", *factors)


def constant(value: fmpq) -> Witness:
    size = multiply(("num", str(abs(value.p))), ("inverse", str(value.q)) if value.q != 1 else UNIT)
    return negate(size) if value < 0 else size


def encode(proof: Proof, facts: Sequence[Claim]) -> dict[str, Any]:
    if isinstance(proof, Absurd):
        needed = _first_lemma(proof.witness, facts)
        if not needed:
            return {"witness": _numbered(proof.witness, facts)}
        proof = Cases(needed[1], proof, needed[2])
    return {
        "claim": proof.claim,
        "holds": encode(proof.holds, [*facts, proof.claim]),
        "fails": encode(proof.fails, [*facts, proof.claim.negation()]),
    }


def cited_facts(encoded: Any) -> Iterator[int]:
    """The numbers of the facts that an encoded proof uses."""
    if isinstance(encoded, dict):
        encoded = [part for name, part in encoded.items() if name != "claim"]
    if isinstance(encoded, list | tuple) and encoded[0] != "any":
        yield from (
            [encoded[1]]
            if encoded[0] == "fact"
            else (n for part in encoded for n in cited_facts(part))
        )


def _first_lemma(witness: Witness, facts: Sequence[Claim]) -> Witness | None:
    match witness:
        case ("lemma", claim, _) if claim not in facts:
            return witness
        case ("neg" | "square" | "add" | "mul", *parts):
            return next(filter(None, (_first_lemma(part, facts) for part in parts)), None)
    return None


def _numbered(witness: Witness, facts: Sequence[Claim]) -> Witness:
    match witness:
        case ("fact" | "lemma", claim, *_):
            return ("fact", facts.index(claim))
        case ("neg" | "square" | "add" | "mul" as kind, *parts):
            return (kind, *(_numbered(part, facts) for part in parts))
    return witness
