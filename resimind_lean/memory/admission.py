"""Offering checked chains to the library. Only what the kernel accepted is stored as settled."""

from collections.abc import Iterable, Iterator, Sequence
from time import monotonic

from resimind_lean.chains.entries import Checked, claims_in, with_claims
from resimind_lean.chains.results import ChainResult, LinkResult
from resimind_lean.kernel.theorem import ALLOWED_AXIOMS, Theorem
from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.protocol import EVIDENCE, Certify
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.window import Input
from resimind_lean.memory.library import Library
from resimind_lean.memory.records import Lemma, key_of
from resimind_lean.search.certificate import cited_facts
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, nonzero, sides

_SECONDS_TO_GENERALISE = 10  # If it fails, the theorem is stored as it is.
_BATCH = 512  # Chains that share one sync of the log, which costs more than checking one.
_BATCH_SECONDS = 0.5  # After this a batch is stored, however small, so that results keep coming.

_Batch = list[tuple[Checked, list[list[Lemma]]]]
"""Results, each with the records to offer for each of its claims."""


def certified(
    theorem: Theorem[Certify], pool: Pool, origin: dict[str, str | int], text: str = ""
) -> Lemma:
    """Returns the record to offer for a theorem, or for a refutation.

    `text` is the goal as printed, if the caller has it already.
    """
    request = theorem.request
    point, hyps = request.point, request.hyps
    certificate = {name: getattr(request, name) for name in EVIDENCE}
    printed = None if point is None else {name: PLAIN.term(v) for name, v in point.items()}
    return Lemma(
        name="",
        status="proved" if point is None else "refuted",
        statement=text or PLAIN.claim(request.goal),
        hyps=tuple(map(PLAIN.claim, hyps)),
        key=key_of(request.goal, hyps) if point is None else claim_key(request.goal, hyps),
        claims=(request.goal, *hyps),
        certificate={name: part for name, part in certificate.items() if part is not None},
        counterexample=printed,
        axioms=ALLOWED_AXIOMS,
        lean_version=pool.version(),
        origin=origin,
        theorem=theorem,
    )


def claim_key(goal: Claim, hyps: Sequence[Claim]) -> str:
    """Returns the key of a refutation or dead end, which ignores that divisors are not zero."""
    implied = set(map(nonzero, divisors(sides([goal, *hyps]))))
    return key_of(goal, [hyp for hyp in hyps if hyp not in implied])


def without_idle_hypotheses(theorem: Theorem[Certify], pool: Pool) -> Theorem[Certify]:
    """Returns the theorem without the hypotheses that its proof does not use.

    The kernel checks that anew. If it does not accept it, the theorem is returned as it is.
    """
    request = theorem.request
    if not request.hyps or request.congruences or request.derivation:
        return theorem
    cited = set(cited_facts(request.proof))
    kept = [hyp for level, hyp in enumerate(request.hyps) if level in cited]
    needed = set(map(nonzero, divisors(sides([request.goal, *kept]))))
    kept = [hyp for hyp in request.hyps if hyp in kept or hyp in needed]
    if len(kept) < len(request.hyps):
        stronger = Kernel(pool).decide(request.goal, kept, seconds=_SECONDS_TO_GENERALISE).verdict()
        if stronger.theorem and stronger.status == "proved":
            return stronger.theorem
    return theorem


def _offer(
    link: LinkResult, theorems: Sequence[Theorem[Certify]], pool: Pool, origin: dict[str, str | int]
) -> Lemma | None:
    if link.claims[0] in link.claims[1:]:
        return None
    if link.status in ("proved", "conditional"):
        return certified(without_idle_hypotheses(theorems[0], pool), pool, origin, link.statement)
    if link.status == "refuted":
        return certified(theorems[0], pool, origin, link.statement)
    if not (link.exhausted and link.residual):
        return None
    goal, *hyps = link.claims
    left = link.residual.difference
    return Lemma(
        name="",
        status="dead_end",
        statement=link.statement,
        hyps=tuple(map(PLAIN.claim, hyps)),
        key=claim_key(goal, hyps),
        claims=link.claims,
        missing=(f"{left} = 0" if left else link.statement,),
        origin=origin,
    )


def _offers(chain: ChainResult, pool: Pool, run: str) -> list[Lemma]:
    steps = enumerate(zip(chain.links, chain.theorems, strict=True), 1)
    offers = (_offer(*pair, pool, {"run": run, "chain": chain.id, "step": n}) for n, pair in steps)
    return list(filter(None, offers))


def storing(
    results: Iterable[Checked], library: Library, pool: Pool, run: str, *, live: bool = False
) -> Iterator[Checked]:
    """Stores the links of each result's claims, and yields it with their ids once they are on the disk.

    Results wait for a batch to fill, unless the input is `live`. `run` goes into their origin.
    """
    batch: _Batch = []
    started = monotonic()
    with Input(results) as read:
        for result in read:
            batch.append((result, [_offers(chain, pool, run) for chain in claims_in(result)]))
            if live or len(batch) >= _BATCH or monotonic() - started > _BATCH_SECONDS:
                yield from _stored(batch, library)
                batch, started = [], monotonic()
        yield from _stored(batch, library)


def _stored(batch: _Batch, library: Library) -> Iterator[Checked]:
    offered = [lemma for _, offers in batch for lemmas in offers for lemma in lemmas]
    standing = iter(library.admit(offered))
    for result, offers in batch:
        claims = [
            chain.model_copy(update={"records": tuple(next(standing).id for _ in lemmas)})
            for chain, lemmas in zip(claims_in(result), offers, strict=True)
        ]
        yield with_claims(result, claims)
