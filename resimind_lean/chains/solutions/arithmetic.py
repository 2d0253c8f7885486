"""Ways in which arithmetic that is false to the letter may be right as it is meant."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from flint import arb, fmpq

from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.formulas import Formula
from resimind_lean.reading.answers.links import ReadLink
from resimind_lean.search.clock import GaveUp
from resimind_lean.search.reals.numeric import as_fraction, value
from resimind_lean.terms.functions import IMAGINARY
from resimind_lean.terms.term import Claim, Spelled, Term, operands, replaced, start_of

_CARRIED_ERROR = fmpq(1, 100)  # How far a result may be off if it came from rounded numbers.


def sides_of(claim: Claim, point: Mapping[str, Term]) -> tuple[fmpq, fmpq] | None:
    """Returns the two sides at a point, or very nearly, if they are real numbers."""
    left, right = operands(claim.lhs) if claim.lhs[-1] == "@2:error" else claim[1:]
    values = {f"${name}": tuple(term) for name, term in point.items()}
    with suppress(GaveUp, ZeroDivisionError, KeyError):
        if claim.relation not in ("and", "or") and IMAGINARY[0] not in claim.as_term():
            a, b = (value(replaced(side, values)) for side in (left, right))
            return tuple(x if isinstance(x, fmpq) else as_fraction(arb(x)) for x in (a, b))  # type: ignore[return-value]
    return None


def _decimals(terms: Sequence[Term]) -> list[str]:
    return [t.text for term in terms for t in term if isinstance(t, Spelled) and "." in t.text]


def last_place(term: Term) -> fmpq | None:
    """Returns the unit of the last digit, if the term is one decimal."""
    digits = [token for token in term if token != "~"]
    written = _decimals([term])
    if len(written) != 1 or not isinstance(digits[-1], Spelled) or start_of(digits, len(digits)):
        return None
    places = len(re.match(r"\d*", written[0].partition(".")[2])[0])  # type: ignore[index]
    return fmpq(1, 10 ** (places + 2 * ("%" in written[0])))


def is_nearly(claim: Claim, hyps: Sequence[Claim], left: fmpq, right: fmpq) -> bool:
    """Whether rounding, here or in the numbers that went in, could explain the gap."""
    gap, size = abs(left - right), max(abs(left), abs(right))
    if any((unit := last_place(side)) and gap < unit for side in claim[1:]):
        return True
    is_approximate = claim.lhs[-1] == "@2:error"
    inputs = [claim.lhs, *(side for hyp in hyps for side in hyp[1:])]
    if not last_place(claim.rhs):
        inputs.append(claim.rhs)
    long = any(
        len(re.sub(r"\D", "", text).lstrip("0")) > 2 or text[-2:] in ("33", "67")
        for text in _decimals(inputs)
    )
    has_constant = bool(_decimals(claim[1:])) and any(
        token[0] == "@" for token in claim.lhs + claim.rhs
    )
    if is_approximate and gap < (1 if claim.rhs == ("5", "10", "/") else 0):
        return True
    return (long or has_constant or is_approximate) and gap <= size * _CARRIED_ERROR * (
        1 + 4 * is_approximate
    )


def excuse_for(formula: Formula, link: ReadLink, step: str, left: fmpq, right: fmpq) -> str | None:
    """Returns what else a false link may mean, given the values of its sides and its step's text."""
    units = [unit for member in formula.piece.members for unit in member.units]
    written = f"{link.left.text} {link.right.text}"
    ratio = max(abs(left), abs(right)) / min(abs(left), abs(right)) if left and right else fmpq(0)
    if link.left.may_go_on or link.right.may_go_on:
        return "the words beside it may belong to it"
    stems = {unit.removesuffix("s") for unit in units}
    if cues.SCALES.intersection(units) or any(len(stems & family) > 1 for family in cues.MEASURES):
        return "its units may convert it"
    if abs(ratio - 100) < 1 and ("%" in written or re.search(r"percent|%|cents", step)):
        return "a percentage may be written as a plain number"
    if ratio in cues.CONVERSIONS and any(stems & family for family in cues.MEASURES):
        return "its units may convert it"
    if "°" in written or "circ" in written:
        if (
            abs(ratio * fmpq(355, 113) / 180 - 1) < _CARRIED_ERROR
            or (abs(left - right) * 113 / 710 + fmpq(1, 1000)).floor()
            != (abs(left - right) * 113 / 710 - fmpq(1, 1000)).floor()
        ):
            return "it may compare directions, or degrees with a plain number"
    if right.q == 1 and left.q != 1 and abs(left - right) < 1 and cues.ROUNDS.search(step):
        return "it may be rounded to a whole number"
    if (
        left.q == right.q == 1
        and cues.MODULAR.search(step)
        and _may_be_residue(link, left, right, step)
    ):
        return "its numbers may be residues or digits"
    if _runs_on(link.claim, left):
        return "it may be a running total, in which = means “and then”"
    return None


def _may_be_residue(link: ReadLink, left: fmpq, right: fmpq, step: str) -> bool:
    if link.claim.lhs[-1] in ("@3:congruence", "@2:divides"):
        return False
    if re.search("base|binary|octal|hexadec", step):
        return True
    moduli = (
        {int(n) for n in re.findall(r"\d{1,9}", step)} - {0, 1}
        if re.search("mod|remainder|residue|congruen", step)
        else {10}
    )
    return any(abs(right) < m and (left - right).p % m == 0 for m in moduli)


def _runs_on(claim: Claim, left: fmpq) -> bool:
    """`3 + 4 = 7 * 2 = 14` starts its second member with the result of its first."""
    term = claim.rhs
    while term[-1] in ("+", "-", "*", "/") and not isinstance(term[-1], Spelled):
        term = operands(term)[0]
        with suppress(GaveUp, ZeroDivisionError, KeyError):
            if claim.relation == "=" and len(claim.lhs) > 1 and value(term) == left:
                return True
    return False
