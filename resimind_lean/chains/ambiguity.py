"""Text whose verdict depends on how it is read gets no verdict.

Where the other reading can be checked, it is, and the verdicts are compared. Where it is notation
that we cannot check, a failure that it would explain is withheld.
"""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from resimind_lean.chains.derivation import Derivation, Link
from resimind_lean.chains.results import FAILURES
from resimind_lean.kernel.verdicts import Pending
from resimind_lean.reading.draft import Draft
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.search.algebra import Ring
from resimind_lean.search.clock import GaveUp
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import Claim, is_name, sides, variables

# Someone who writes `price` or `p(x)` hardly means a product, unless only the product is right.
_ONLY_IF_IT_HELPS = {Doubt.WORD, Doubt.CALL, Doubt.UNEQUAL, Doubt.CONDITION, Doubt.EULER}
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
    if failing and (excuse := _other_notation(derivation, failing)):
        raise ReadError(f"ambiguous: {_Reading('fails', failing.pending)}, but {excuse}")
    for _, pending, _ in links:
        ordered = pending.likely == "proved" and pending.goal.relation != "="
        if ordered and _imaginary(derivation, pending) is False:
            raise ReadError(f"ambiguous: {_Reading(_HOLDS, pending)}, but not {_IF_IMAGINARY}")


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


_IF_IMAGINARY = "if i is the imaginary unit, which is not read; list a real i in `variables`"


def _other_notation(derivation: Derivation, failing: Link) -> str | None:
    """What else the author may have meant, such that the link would not be wrong."""
    chain, pending = derivation.chain, failing.pending
    names = set(variables(sides([pending.goal, *pending.hyps])))
    if chain.labels:
        return (
            f"`{chain.labels[0]}` may be a unit or an operator; write * before it, or leave it out"
        )
    if _imaginary(derivation, pending):
        return f"it may hold {_IF_IMAGINARY}"
    if pending.likely == "refuted" and (whole := names.intersection(chain.integers)):
        point = pending.verdict().point or {}
        if fractional := [name for name in sorted(whole) if "/" in point.get(name, ())]:
            return f"{fractional[0]} is an integer, and only real numbers are read"
    if pending.hyps or pending.goal.relation != "=":
        for name in sorted(names.difference(chain.declared)):
            if sources := names.intersection(_made_from(name, names)):
                return (
                    f"{name} may depend on {min(sources)}; if it does not, list it in `variables`"
                )
    if _may_be_system(derivation, failing):
        return "the lines may be a system; join equations with `and`, and steps with =>"
    return None


def _made_from(name: str, names: set[str]) -> set[str]:
    """`y'` may be a derivative, `ȳ` a conjugate, and `a_n` any term of a sequence."""
    stem, _, index = name.partition("_")
    bare = re.sub("['\u0304]", "", unicodedata.normalize("NFD", name))
    if not re.fullmatch(r"[ijkmn]|\{.*\}", index):
        return {bare} - {name}
    return {bare, *re.findall("[a-z]", index), *(n for n in names if n.startswith(f"{stem}_"))} - {
        name
    }


def _imaginary(derivation: Derivation, pending: Pending) -> bool | None:
    """Whether the link could hold if `i` is the imaginary unit. None if `i` is plainly real."""
    chain, goal = derivation.chain, pending.goal
    tokens = {token for side in sides([goal, *pending.hyps]) for token in side}
    unit = "$i" if "$i" in tokens or pending.hyps else "$I"
    if unit not in tokens or unit[1:] in chain.declared:
        return None
    if any(_binds(claim, unit) for claim in (*chain.hyps, *chain.claims)):
        return None
    if pending.hyps:
        return True
    with suppress(GaveUp, ZeroDivisionError):
        ring = Ring(goal[1:])
        modulus = ring.ratio((unit, "^2", "1", "+")).above
        ratio = ring.ratio(goal.difference())
        above, below = ratio.above % modulus, ratio.denominator % modulus
        if goal.relation in ("=", "!="):
            return above.is_zero() == (goal.relation == "=")
        if above.is_constant() and below.is_constant():
            sign = sum((above * below).coeffs())
            return bool(sign > 0 or (sign == 0 and "=" in goal.relation))
    return None


def _binds(claim: Claim, name: str) -> bool:
    """Whether it gives the name a rational value or a bound, as `i = 3` and `0 < i` do."""
    other = claim.rhs if claim.lhs == (name,) else claim.lhs if claim.rhs == (name,) else ("@",)
    if claim.relation not in ("=", "!=") and is_name(other):
        return True
    return not any(token[0] in "$@" for token in other)


def _may_be_system(derivation: Derivation, failing: Link) -> bool:
    """Whether the second line is an equation of its own, which the first leaves room for."""
    chain, goal, opening = derivation.chain, failing.pending.goal, derivation.assumed
    if not (opening and chain.typed) or chain.steps[1].joint != "\n" or failing.fault:
        return False
    lines = [*opening, *chain.steps[1].claims]
    if goal not in chain.steps[1].claims or len(variables(sides(lines))) < 2:
        return False
    # A slip in rearranging keeps the numbers, names and powers of the line above.
    before, after = (
        {t for side in sides(claims) for t in side if t not in "+-*/~"}
        for claims in (opening, lines)
    )
    if after <= before:
        return False
    return not derivation.kernel.decide(goal.negation(), failing.pending.hyps).verdict().holds
