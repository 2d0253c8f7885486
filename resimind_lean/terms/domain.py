"""Where a term has a value: its divisors, and what its functions ask of their arguments.

This table is trusted. A requirement that is missing here would let a claim be `proved` outside its
function's domain.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import (
    FALSE,
    ONE,
    ZERO,
    Claim,
    Relation,
    Term,
    call,
    calls,
    function_of,
    nonzero,
    operands,
    start_of,
)
from resimind_lean.terms.values import exact

_SIGNS: dict[str, Relation] = dict.fromkeys(("sqrt", "abs"), ">=")
_SIGNS |= dict.fromkeys(("exp", "cosh", "pi", "degree"), ">")
_ZERO_WHERE_UNDEFINED = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}


class Requirement(NamedTuple):
    """A claim under which `call` has a real value.

    If it is `necessary`, the call has no value where the claim fails.
    """

    call: Term
    claim: Claim
    necessary: bool = True

    def __str__(self) -> str:
        return PLAIN.claim(self.claim) if self.necessary else f"{PLAIN.term(self.call)} is defined"


def divisors(terms: Iterable[Term]) -> list[Term]:
    """Returns the factors of every divisor, inner ones first, except non-zero numerals."""
    found: dict[Term, None] = {}
    for term in terms:
        if "/" not in term:
            continue
        for end, token in enumerate(term):
            if token == "/":
                found.update(dict.fromkeys(_factors(term[start_of(term, end) : end])))
    return list(found)


def _factors(divisor: Term) -> list[Term]:
    found, waiting = [], [divisor]
    while waiting:
        term = waiting.pop()
        if term[-1] == "^0":
            continue
        if term[-1][0] in "*/^~":
            waiting += reversed(operands(term))
        elif term == ZERO or not term[-1].isdigit():
            found.append(term)
    return found


def requirements(terms: Iterable[Term]) -> Iterator[Requirement]:
    """Yields what must hold for each call in the terms to have a value, inner calls first."""
    for each in calls(terms):
        arguments = operands(each)
        yield from (Requirement(each, nonzero(divisor)) for divisor in divisors(arguments))
        if arguments:
            yield from _of_function(each, function_of(each[-1]), arguments)


def _of_function(whole: Term, name: str, arguments: list[Term]) -> Iterator[Requirement]:
    first, last = arguments[0], arguments[-1]
    if name == "sqrt" or (name.startswith("root_") and name[-1] not in "13579"):
        yield Requirement(whole, Claim(">=", first, ZERO), name == "sqrt" or name[-1].isdigit())
    elif name in ("ln", "lg", "log", "log2", "log10") or name.startswith("log_"):
        yield from (Requirement(whole, Claim(">", argument, ZERO)) for argument in arguments)
        base = name.partition("_")[2]
        if base.startswith("{"):  # A base that is a formula is kept only as a part of the name.
            yield Requirement(whole, FALSE, necessary=False)
        if base.isalnum() or len(arguments) > 1:
            term = last if not base else (base if base.isdigit() else f"${base}",)
            yield Requirement(whole, Claim(">", term, ZERO))
            yield Requirement(whole, Claim("!=", term, ONE))
    elif name in ("arcsin", "arccos", "asin", "acos", "sin_inverse", "cos_inverse"):
        yield Requirement(whole, Claim("<=", (*first, "^2"), ONE))
    elif name in _ZERO_WHERE_UNDEFINED:
        yield Requirement(whole, nonzero((*first, call(_ZERO_WHERE_UNDEFINED[name], 1))))
    elif name == "coth":
        yield Requirement(whole, nonzero(first))
    elif name == "factorial" and not any(token[0] in "$@" for token in first):
        yield Requirement(whole, Claim(">=", first, ZERO))
    elif name == "pow":
        is_decimal = len(last) == 3 and last[2] == "/" and (last[0] + last[1]).isdigit()
        is_even_root = (
            is_decimal and last[1] != "0" and (exact(last[0]) / exact(last[1])).q % 2 == 0
        )
        yield Requirement(whole, Claim(">=" if is_even_root else ">", first, ZERO), is_even_root)


def signs(terms: Iterable[Term]) -> list[Claim]:
    """Returns claims for the signs that the terms' calls have wherever they are defined."""
    return [
        Claim(sign, each, ZERO)
        for each in calls(terms)
        if (sign := _SIGNS.get(function_of(each[-1])))
    ]
