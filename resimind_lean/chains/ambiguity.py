"""Text whose verdict depends on how it is read gets no verdict.

Where the other reading can be checked, it is, and the verdicts are compared. `excuses` has the rest.
"""

from typing import NamedTuple

from resimind_lean.chains.derivation import Derivation, is_balanced
from resimind_lean.chains.excuses import excuse_for
from resimind_lean.chains.results import FAILURES
from resimind_lean.kernel.verdicts import Pending
from resimind_lean.reading.draft import Draft
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import variables

# Someone who writes `price` or `p(x)` hardly means a product, unless only the product is right.
_ONLY_IF_IT_HELPS = {Doubt.WORD, Doubt.CALL, Doubt.UNEQUAL, Doubt.CONDITION, Doubt.EULER}
_ONLY_IF_IT_HELPS |= {Doubt.IMAGINARY, Doubt.BASE, Doubt.DEGREES, Doubt.ROUNDING, Doubt.COUNTING}
_HOLDS = "holds"
_OUTCOMES = {"proved": _HOLDS, "conditional": _HOLDS, "unknown": "is undecided"}


class _Reading(NamedTuple):
    outcome: str
    pending: Pending

    def __str__(self) -> str:
        hyps = self.pending.hyps
        given = f" given {', '.join(map(PLAIN.claim, hyps))}" if hyps else ""
        return f"read as `{PLAIN.claim(self.pending.goal)}`{given} it {self.outcome}"


def refuse_ambiguity(draft: Draft, derivation: Derivation) -> None:
    """Raises `ReadError` if another ordinary reading of the row could change its verdict."""
    if derivation.chain.doubts:
        _compare_readings(draft, derivation)
    links = derivation.links
    failing = next((link for link in links if link.pending.likely in FAILURES), None)
    if failing and (excuse := excuse_for(derivation, failing)):
        raise ReadError(f"ambiguous: {_Reading('fails', failing.pending)}, but {excuse}")
    if not failing and _may_be_laws(derivation):
        raise ReadError(
            f"ambiguous: {_Reading(_HOLDS, links[0].pending)}, but the lines may be separate laws; "
            "join steps with =>, or put each law in a row of its own"
        )


def _may_be_laws(derivation: Derivation) -> bool:
    """Whether lines that were taken as solving steps each look like an identity in several unknowns."""
    chain = derivation.chain
    if not (derivation.assumed and chain.typed) or chain.has_arrows:
        return False
    return all(is_balanced(claim) and len(variables([claim.lhs])) > 1 for claim in chain.claims)


def _readings(derivation: Derivation) -> dict[int, _Reading]:
    """For each link's number, its first claim that does not hold, or else its last."""
    found: dict[int, _Reading] = {}
    for number, pending, _ in derivation.links:
        if number not in found or found[number].outcome == _HOLDS:
            status = pending.verdict().status
            found[number] = _Reading(_OUTCOMES.get(status, f"is {status}"), pending)
    return found


def _compare_readings(draft: Draft, derivation: Derivation) -> None:
    doubts = [doubt for doubt in Doubt if doubt in derivation.chain.doubts]
    if all(link.pending.likely in ("proved", "conditional") for link in derivation.links):
        doubts = [doubt for doubt in doubts if doubt not in _ONLY_IF_IT_HELPS]
    for flipped in [*([doubt] for doubt in doubts), *([doubts] if len(doubts) > 1 else [])]:
        try:
            others = _readings(Derivation(draft.read(flipped), derivation.kernel))
        except ReadError:
            continue
        for number, first in _readings(derivation).items():
            second = others.get(number) or others[max(others)]
            far_fetched = _ONLY_IF_IT_HELPS.intersection(flipped) and second.outcome != _HOLDS
            if first.outcome != second.outcome and not far_fetched:
                raise ReadError(f"ambiguous: {first}, but {second}; {flipped[0].value}")
