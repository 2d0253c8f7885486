"""Ways in which arithmetic that is false to the letter may be right as it is meant."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import isclose, tau

from flint import fmpq

from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.formulas import Formula
from resimind_lean.reading.answers.links import ReadLink
from resimind_lean.search.clock import GaveUp
from resimind_lean.search.reals.numeric import exact_value
from resimind_lean.terms.meaning import has_complex
from resimind_lean.terms.term import CONNECTIVES, Claim, Spelled, Term, operands, replaced

_COARSE_ERROR, _FINE_ERROR = fmpq(2, 100), fmpq(4, 1000)
"""How far a result may be off if it came from a number such as 0.33, or from 3.14 or a finer one."""


def is_number(term: Term) -> bool:
    """Returns whether the term is one number as written, perhaps with a sign."""
    digits = [token for token in term if token != "~"]
    return digits[0].isdigit() and (
        len(digits) == 1
        or (
            isinstance(digits[-1], Spelled) and not any(isinstance(t, Spelled) for t in digits[:-1])
        )
    )


def _real_value(term: Term) -> fmpq | None:
    """The value, or very nearly, if the term is a real number."""
    with suppress(GaveUp, ZeroDivisionError, KeyError):
        return None if has_complex(term) else exact_value(term)
    return None


def _sides(claim: Claim, point: Mapping[str, Term]) -> list[fmpq]:
    """The two sides at a point, or very nearly, if they are real numbers."""
    if claim.relation in CONNECTIVES:
        return []
    pair = operands(claim.lhs) if claim.lhs[-1] == "@2:error" else claim[1:]
    values = {f"${name}": tuple(term) for name, term in point.items()}
    sides = [value for side in pair if (value := _real_value(replaced(side, values))) is not None]
    return sides if len(sides) == len(pair) else []


def _decimals(terms: Sequence[Term]) -> list[str]:
    return [
        t.text for term in terms for t in term if isinstance(t, Spelled) and {*".%"} & {*t.text}
    ]


def _last_place(term: Term) -> fmpq | None:
    """The unit of the last digit, if the term is one decimal."""
    written = _decimals([term])
    if not written or not is_number(term):
        return None
    places = sum(map(str.isdigit, written[0].partition(".")[2]))
    return fmpq(1, 10 ** (places + 2 * ("%" in written[0])))


def _is_rounded(claim: Claim, hyps: Sequence[Claim], left: fmpq, right: fmpq) -> bool:
    """Whether rounding, here or in the numbers that went in, could explain the gap."""
    gap, size = abs(left - right), max(abs(left), abs(right))
    is_approximate = claim.lhs[-1] == "@2:error"
    pair = operands(claim.lhs) if is_approximate else claim[1:]
    units = [unit for side in pair if (unit := _last_place(side))]
    if gap < max(units, default=fmpq(is_approximate and is_number(pair[1]))):
        return True
    inputs = [
        *(side for side in pair if not is_number(side)),
        *(side for hyp in hyps for side in hyp[1:]),
    ]
    figures = [re.sub(r"\D", "", text).strip("0") for text in _decimals(inputs)]
    if any(each[-2:] in ("33", "66", "67") and len(each) < 4 for each in figures):
        return gap <= size * _COARSE_ERROR
    has_constant = bool(_decimals(pair)) and any(token[0] == "@" for side in pair for token in side)
    is_solved = bool(hyps and _decimals([claim.rhs]))
    is_inexact = (
        any(len(each) > 2 for each in figures) or has_constant or is_approximate or is_solved
    )
    return is_inexact and gap <= size * _FINE_ERROR


def excuse_for(
    formula: Formula,
    link: ReadLink,
    step: str,
    claim: Claim,
    hyps: Sequence[Claim],
    point: Mapping[str, Term],
) -> str | None:
    """Returns what else a link may mean that fails at the point. `step` is the text of its step."""
    cases = {case: sides for case in claim.parts("or") if (sides := _sides(case, point))}
    if any(_is_rounded(case, hyps, *sides) for case, sides in cases.items()):
        return "it is right if it is rounded"
    left, right = next(iter(cases.values()), (fmpq(0), fmpq(0)))
    units = [unit for member in formula.piece.members for unit in member.units]
    written = f"{link.left.text} {link.right.text}"
    ratio = max(abs(left), abs(right)) / min(abs(left), abs(right)) if left and right else fmpq(0)
    if re.search(r"(?<![\d.,])0\d", written):
        return "its numbers may be times of day, or codes"
    stems = {unit.removesuffix("s") for unit in units}
    if cues.SCALES.intersection(units) or any(len(stems & family) > 1 for family in cues.MEASURES):
        return "its units may convert it"
    if abs(ratio - 100) < 1 and ("%" in written or re.search(r"percent|%|cents", step)):
        return "a percentage may be written as a plain number"
    if re.search(
        r"(?:^|[-+])[^-+%]*\d[^-+%]*[-+]\s*[\d.]+\s*\\?%\s*$", link.left.text or ""
    ) and "%" not in (link.right.text or ""):
        return "the percentage may be of the amount before it"
    if ratio in cues.CONVERSIONS and any(stems & family for family in cues.MEASURES):
        return "its units may convert it"
    if ("°" in written or "circ" in written) and _may_be_angles(left, right, ratio):
        return "it may compare directions, or degrees with a plain number"
    if (
        right.q == 1
        and left.q != 1
        and abs(left - right) < 1
        and (cues.ROUNDS.search(step) or (link.right.units and claim.lhs[-1] == "/"))
    ):
        return "it may be rounded to a whole number"
    if (
        left.q == right.q == 1
        and cues.MODULAR.search(step)
        and _may_be_residue(link, left, right, step)
    ):
        return "its numbers may be residues or digits"
    is_modular = any(re.search("equiv|≡", sign) for sign in formula.piece.relations)
    if (
        is_modular
        and claim.lhs[-1] != "@3:congruence"
        and (not cases or _may_be_residue(link, left, right, step))
    ):
        return "its numbers may be residues or digits"
    if cases and _runs_on(link.claim, left):
        return "it may be a running total, in which = means “and then”"
    return None


def _may_be_angles(left: fmpq, right: fmpq, ratio: fmpq) -> bool:
    turns = float(left - right) / tau
    return isclose(float(ratio), 360 / tau, rel_tol=0.01) or isclose(
        turns, round(turns), abs_tol=1e-9
    )


def _may_be_residue(link: ReadLink, left: fmpq, right: fmpq, step: str) -> bool:
    if link.claim.lhs[-1] in ("@3:congruence", "@2:divides"):
        return False
    step = step.lower()
    if re.search("base|binary|octal|hexadec", step) and "log" not in step:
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
        if claim.relation == "=" and len(claim.lhs) > 1 and _real_value(term) == left:
            return True
    return False
