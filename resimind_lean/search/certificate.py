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
    """A proof whose witness is identically zero, though its shape says that it is not zero."""

    witness: Witness


@dataclass(frozen=True)
class Cases:
    """A proof by cases: one with `claim` as a further fact, and one with its negation."""

    claim: Claim
    holds: "Proof"
    fails: "Proof"


Proof = Absurd | Cases
_LONGEST_FLAT_SUM = 8
UNIT: Witness = ("num", "1")


def fact(claim: Claim) -> Witness:
    """Returns a witness for `claim.difference()`, with the sign that the claim gives it."""
    return ("fact", claim)


def lemma(claim: Claim, proof: Proof) -> Witness:
    """Like `fact`, for a claim that is no fact yet. `proof` refutes its negation."""
    return ("lemma", claim, proof)


def anything(term: Term) -> Witness:
    """Returns a witness for a term of unknown sign."""
    return ("any", term)


def negate(witness: Witness) -> Witness:
    """Returns a witness for minus the one given."""
    return ("neg", witness)


def square(witness: Witness) -> Witness:
    """Returns a witness for the square of the one given."""
    return ("square", witness)


def add(*witnesses: Witness) -> Witness:
    """Returns their sum. A long one is balanced, so that the kernel merges monomials seldom."""
    if len(witnesses) > _LONGEST_FLAT_SUM:
        half = len(witnesses) // 2
        return ("add", add(*witnesses[:half]), add(*witnesses[half:]))
    return witnesses[0] if len(witnesses) == 1 else ("add", *witnesses)


def multiply(*witnesses: Witness) -> Witness:
    """Returns their product, without factors of one."""
    factors = [witness for witness in witnesses if witness != UNIT] or [UNIT]
    return factors[0] if len(factors) == 1 else ("mul", *factors)


def constant(value: fmpq) -> Witness:
    """Returns a witness for a rational number."""
    size = multiply(("num", str(abs(value.p))), ("inverse", str(value.q)) if value.q != 1 else UNIT)
    return negate(size) if value < 0 else size


def encode(proof: Proof, facts: Sequence[Claim]) -> dict[str, Any]:
    """Returns the proof as the worker reads it, with each fact as its index in `facts`.

    Raises `ValueError` if the proof cites a claim that is neither among them nor proved in it.
    """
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
    """Yields the numbers of the facts that an encoded proof uses."""
    if isinstance(encoded, dict):
        encoded = [part for name, part in encoded.items() if name != "claim"]
    if isinstance(encoded, list | tuple) and encoded[0] != "any":
        if encoded[0] == "fact":
            yield encoded[1]
        else:
            yield from (number for part in encoded for number in cited_facts(part))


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
