"""Text whose verdict depends on how it is read gets no verdict.

Where the other reading can be checked, it is, and the verdicts are compared. `excuses` has the rest.
"""

from collections.abc import Collection
from typing import NamedTuple

from resimind_lean.chains.derivation import Derivation, is_balanced
from resimind_lean.chains.excuses import excuse_for
from resimind_lean.chains.results import FAILURES
from resimind_lean.kernel.verdicts import Pending
from resimind_lean.reading.chain import Chain
from resimind_lean.reading.constants import ANGULAR, ORDERS, comparisons
from resimind_lean.reading.draft import Draft
from resimind_lean.reading.numerals import DEGREE, is_closed
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.terms.functions import IMAGINARY, PI
from resimind_lean.terms.printing import PLAIN, relation_of
from resimind_lean.terms.term import calls, sides, variables

_CONVENTIONS = {Doubt.DEGREES, Doubt.BASE, Doubt.BINARY, Doubt.TURNED}
_CONVENTIONS |= {Doubt.EULER, Doubt.IMAGINARY, Doubt.COUNTING}
# Someone who writes `price` or `p(x)` hardly means a product, unless only the product is right.
_ONLY_IF_IT_HELPS = {Doubt.WORD, Doubt.CALL, Doubt.UNEQUAL, Doubt.CONDITION, *_CONVENTIONS}
_ONLY_IF_IT_HELPS |= {Doubt.ROUNDING, Doubt.SIDE, Doubt.ROOTS, Doubt.CROSSED, Doubt.TURNS}
_ONLY_IF_IT_HELPS |= {Doubt.BODY, Doubt.POWER, Doubt.SQUARE, Doubt.CAPITALS, Doubt.TRUNCATED}
_UNSEEN = {
    Doubt.COMPLEX: "over the complex numbers, ",
    Doubt.EULER: "with e as a variable, ",
    Doubt.IMAGINARY: "with i as a variable, ",
}
"""What tells a second reading from the first, where both print alike."""
_UNEQUAL = frozenset({*ORDERS, "!="})
_HOLDS, _UNDECIDED = "holds", "is undecided"
_OUTCOMES = {"proved": _HOLDS, "conditional": _HOLDS, "unknown": _UNDECIDED}


class _Reading(NamedTuple):
    outcome: str
    pending: Pending

    def __str__(self) -> str:
        hyps = self.pending.hyps
        given = f" given {', '.join(map(PLAIN.claim, hyps))}" if hyps else ""
        return f"read as `{PLAIN.claim(self.pending.goal)}`{given} it {self.outcome}"


def unambiguous(draft: Draft, derivation: Derivation) -> Derivation:
    """Returns the derivation for the reading that is meant, given that for the first.

    Raises `ReadError` if another ordinary reading of the row could change its verdict.
    """
    taken: list[Doubt] = []
    if not _all_hold(derivation):
        derivation, taken = _meant(draft, derivation)
    if derivation.chain.doubts:
        _compare_readings(draft, derivation, taken)
    links = derivation.links
    failing = next((link for link in links if link.pending.likely in FAILURES), None)
    if failing and (excuse := excuse_for(derivation, failing)):
        raise ReadError(f"ambiguous: {_Reading('fails', failing.pending)}, but {excuse}")
    if not failing and _may_be_laws(derivation):
        raise ReadError(
            f"ambiguous: {_Reading(_HOLDS, links[0].pending)}, but the lines may be separate laws; "
            "join steps with =>, or put each law in a row of its own"
        )
    return derivation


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


def _all_hold(derivation: Derivation) -> bool:
    return all(link.pending.likely in ("proved", "conditional") for link in derivation.links)


def _has(derivation: Derivation, status: str) -> bool:
    return any(link.pending.likely == status for link in derivation.links)


def _reread(draft: Draft, derivation: Derivation, flipped: Collection[Doubt]) -> Derivation | None:
    """The row with these doubts flipped, unless it cannot be read so or is no different."""
    try:
        chain, own = draft.read(flipped), derivation.chain
    except ReadError:
        return None
    is_same = (chain.steps, chain.hyps, chain.implied) == (own.steps, own.hyps, own.implied)
    return None if is_same else Derivation(chain, derivation.kernel)


def _meant(draft: Draft, first: Derivation) -> tuple[Derivation, list[Doubt]]:
    """A second reading, with its doubt, if the first fails in a way that nobody could have meant."""
    if _has(first, "vacuous"):
        other = _reread(draft, first, [Doubt.COMPLEX])
        if other and not _has(other, "vacuous"):
            return other, [Doubt.COMPLEX]
    for doubt in (Doubt.CROSSED, Doubt.DEGREES):
        is_open = doubt in first.chain.doubts and _has(first, "refuted")
        if is_open and (doubt is Doubt.CROSSED or _only_labels_degrees(first.chain)):
            other = _reread(draft, first, [doubt])
            if other and _all_hold(other):
                return other, [doubt]
    return first, []


def _only_labels_degrees(chain: Chain) -> bool:
    """Whether it is arithmetic that writes ° on some numbers only, as `360/5 = 72°` does."""
    return not chain.hyps and all(
        claim.relation == "="
        and is_closed(claim.as_term())
        and (ANGULAR - {DEGREE}).isdisjoint(claim.as_term())
        and claim.rhs != (*claim.lhs, DEGREE, "*")
        and claim.lhs != (*claim.rhs, DEGREE, "*")
        for claim in chain.claims
    )


def _by_chance(pending: Pending) -> set[Doubt]:
    """The doubts that the link's holding does not settle, as an inequality may hold by chance."""
    written = (relation_of(claim)[0] for claim in comparisons([pending.goal]))
    if _UNEQUAL.isdisjoint(written):
        return set()
    terms = list(sides([pending.goal, *pending.hyps]))
    tokens, doubts = set[str]().union(*terms), set(_CONVENTIONS)
    if PI[0] in tokens and DEGREE in tokens:  # Whoever writes both has radians in mind.
        doubts.remove(Doubt.DEGREES)
    doubts.remove(Doubt.EULER)  # Nobody claims `e < 3` of every number.
    if any(each[-1] == "@1:abs" and IMAGINARY[0] in each for each in calls(terms)):
        doubts.remove(Doubt.IMAGINARY)
    return doubts


def _is_far_fetched(flipped: Collection[Doubt], first: _Reading, second: _Reading) -> bool:
    """Whether the second reading's other outcome is no reason to withhold the first."""
    if second.outcome == _HOLDS:
        return False
    if Doubt.COMPLEX in flipped and first.outcome != _HOLDS:
        return True  # A real counterexample is a complex one too.
    if Doubt.TURNS in flipped and second.outcome == _UNDECIDED:
        return first.outcome == _HOLDS
    if second.outcome == _UNDECIDED and Doubt.DEGREES in flipped:
        terms = sides([first.pending.goal, *first.pending.hyps])
        if any(DEGREE in term for term in terms):  # Its author does mark degrees.
            return True
    by_chance = _by_chance(first.pending) if first.outcome == _HOLDS else set()
    return not by_chance.issuperset(_ONLY_IF_IT_HELPS.intersection(flipped))


def _compare_readings(draft: Draft, derivation: Derivation, taken: list[Doubt]) -> None:
    doubts = [doubt for doubt in Doubt if doubt in derivation.chain.doubts and doubt not in taken]
    if _all_hold(derivation):
        settled = _ONLY_IF_IT_HELPS.difference(*(_by_chance(k.pending) for k in derivation.links))
        doubts = [doubt for doubt in doubts if doubt not in settled]
    for flipped in [*([doubt] for doubt in doubts), *([doubts] if len(doubts) > 1 else [])]:
        other = _reread(draft, derivation, [*taken, *flipped])
        others = _readings(other) if other else {}
        for number, first in _readings(derivation).items() if others else ():
            second = others.get(number) or others[max(others)]
            if first.outcome != second.outcome and not _is_far_fetched(flipped, first, second):
                how = "".join(_UNSEEN.get(doubt, "") for doubt in flipped)
                raise ReadError(f"ambiguous: {first}, but {how}{second}; {flipped[0].value}")
