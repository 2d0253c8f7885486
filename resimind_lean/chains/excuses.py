"""Notation that we cannot check, and that would make a failing link right.

A link that has such an excuse gets no verdict. Each rule here costs at most a refusal.
"""

import re
import unicodedata
from contextlib import suppress

from resimind_lean.chains.derivation import Derivation, Link
from resimind_lean.errors import InputError
from resimind_lean.kernel.verdicts import Pending
from resimind_lean.reading.draft import read_claims
from resimind_lean.reading.words import UNITS
from resimind_lean.terms.functions import IMAGINARY
from resimind_lean.terms.term import claim_with, has_calls, is_name, sides, variables
from resimind_lean.terms.values import Probe, exact, value_at

_SCALES = {
    r"\\(?:text|mathrm)[^{]*\{[^{}]*\}\W*$": (
        "its unit may convert it",
        (12, 24, 60, 100, 1000, 3600),
    ),
    r"100\b.*%\W*$": ("the last % may only be a label", (100,)),
    r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}$": ("the point or comma may mean the other", (1000,)),
}
"""How a text ends, and the factors between its sides that this ending would explain."""


def excuse_for(derivation: Derivation, failing: Link) -> str | None:
    """What else the author may have meant, such that the link would not be wrong."""
    chain, pending = derivation.chain, failing.pending
    names = set(variables(sides([pending.goal, *pending.hyps])))
    if chain.labels:
        return (
            f"`{chain.labels[0]}` may be a unit or an operator; write * before it, or leave it out"
        )
    if re.search(r"[a-zA-Z] +\(\d\d?\)\W*$", chain.written[-20:]):
        return "the last number may only number the equation; write * before it, or leave it out"
    if excuse := _of_quantities(chain.written, pending):
        return excuse
    if any("@2:error" in side for side in sides(pending.hyps)):
        return "it may be worked out from a rounded value; give that value with =, or exactly"
    if excuse := _of_complex_numbers(derivation, pending, names):
        return excuse
    if pending.hyps or pending.goal.relation != "=":
        for name in sorted(names.difference(chain.declared)):
            if sources := names.intersection(_made_from(name, names)):
                return (
                    f"{name} may depend on {min(sources)}; if it does not, list it in `variables`"
                )
    if counting := _counting_name(pending, names):
        return f"{counting} with its power may count choices; write binom(n, k) or nPr(n, k)"
    if _has_equal_indices(names):
        return "two subscripts may be equal; write them alike"
    if _may_be_case(derivation, pending):
        return "the relations may be alternatives; join them with `or` or with `and`"
    if _may_be_system(derivation, failing):
        return "the lines may be a system; join equations with `and`, and steps with =>"
    return None


def _of_quantities(written: str, pending: Pending) -> str | None:
    """An equation between numbers may be right once its unit or its separator is understood."""
    goal, names = pending.goal, variables(pending.goal[1:])
    if pending.hyps or goal.relation != "=" or has_calls(goal[1:]) or not UNITS.issuperset(names):
        return None
    with suppress(ZeroDivisionError):
        left, right = (value_at(side, dict.fromkeys(names, exact("1"))) for side in goal[1:])
        if names and left == right and not variables([goal.lhs]):
            return f"`{names[0]}` may be a unit; write it in \\text{{ }}, or leave it out"
        for ending, (excuse, factors) in () if names else _SCALES.items():
            scaled = any(left == right * factor or right == left * factor for factor in factors)
            if scaled and re.search(ending, written[-80:].strip()):
                return f"{excuse}; write both sides as plain numbers"
    return None


def _counting_name(pending: Pending, names: set[str]) -> str | None:
    """A name that only ever has a power, as `C_5^2` does, which some write for `binom(5, 2)`."""
    tokens = pending.goal.as_term()
    found = [name for name in sorted(names) if re.fullmatch(r"[CAP]_(?:\d+|[mnk])", name)]
    for name in found if len(found) == len(names) else (each for each in found if each[0] == "C"):
        after = [tokens[n + 1 : n + 3] for n, token in enumerate(tokens) if token == f"${name}"]
        if after and all(each[0][0] == "^" or each[-1] == "@2:pow" for each in after):
            return name
    return None


def _has_equal_indices(names: set[str]) -> bool:
    """Whether two names differ only in how their subscripts are written, as `a_{n+1}` and `a_{1+n}` do."""
    values = []
    for stem, _, index in (name.partition("_") for name in names):
        with suppress(InputError):
            claims = read_claims({"latex": f"{index} = 0"})[0] if index else ()
            values += [(stem, Probe().value(claim.lhs)) for claim in claims]
    return len(set(values)) < len(values)


def _may_be_case(derivation: Derivation, pending: Pending) -> bool:
    """Whether the link, or else one beside it or on the next line, must hold."""
    steps, goal = derivation.chain.steps, pending.goal
    index = next((i for i, step in enumerate(steps) if goal in step.claims), 0)
    others = [] if steps[index].has_and else [c for c in steps[index].claims if c != goal]
    for step in steps[index + 1 : index + 2]:
        gives_value = is_name(goal.lhs) and step.joint == "\n"
        others += (claim for claim in step.claims if gives_value and claim.lhs == goal.lhs)
    if not (others and pending.hyps) or any(each.opens_chain for each in steps[index].assertions):
        return False
    hyps = [*pending.hyps, *(claim.negation() for claim in others)]
    return derivation.decide(goal, hyps).verdict().holds


def _made_from(name: str, names: set[str]) -> set[str]:
    """`y'` may be a derivative, `ȳ` a conjugate, and `a_n` any term of a sequence."""
    stem, _, index = name.partition("_")
    bare = re.sub("['\u0304]", "", unicodedata.normalize("NFD", name))
    if not re.fullmatch(r"[ijkmn]|\{.*\}", index):
        return {bare, name.removesuffix("'")} - {name}
    return {bare, *re.findall("[a-z]", index), *(n for n in names if n.startswith(f"{stem}_"))} - {
        name
    }


def _of_complex_numbers(derivation: Derivation, pending: Pending, names: set[str]) -> str | None:
    """Engineers write `j` for the imaginary unit, and an unknown beside `i` need not be real."""
    claims = [pending.goal, *pending.hyps]
    if pending.likely == "vacuous" and any(
        IMAGINARY[0] in side for side in sides(derivation.chain.claims)
    ):
        return "an unknown may be complex; call it z or w if it is"
    for unit in names.intersection("jI").difference(derivation.chain.declared):
        goal, *hyps = (claim_with(claim, {f"${unit}": IMAGINARY}) for claim in claims)
        if derivation.decide(goal, hyps).likely in ("proved", "conditional"):
            return (
                f"{unit} may be the imaginary unit; write i for that, or list {unit} in `variables`"
            )
    return None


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
    return not derivation.decide(goal.negation(), failing.pending.hyps).verdict().holds
