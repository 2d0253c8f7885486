"""Where a term has a value: its divisors, and what its functions ask of their arguments.

This table is trusted. A requirement that is missing here would let a claim be `proved` outside its
function's domain.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from resimind_lean.terms.functions import KNOWN, is_integer, name_of
from resimind_lean.terms.printing import PLAIN
from resimind_lean.terms.term import (
    ONE,
    ZERO,
    Claim,
    Term,
    apply,
    bound_by,
    calls,
    claim_with,
    function_of,
    has_calls,
    joined,
    nonzero,
    operands,
    replaced,
    start_of,
    variables,
)

_ZERO_WHERE_UNDEFINED = {"tan": "cos", "sec": "cos", "cot": "sin", "csc": "sin"}
_POSITIVE_CONSTANTS = ("@0:e", "@0:pi", "@0:degree")
INDEX_MARK = "#"
"""Ends the name of a variable that stands for any index of a sum. No user's name has it."""


class Requirement(NamedTuple):
    """A claim under which `call` has a value. A divisor's requirement has no call."""

    call: Term
    claim: Claim
    necessary: bool = True
    """Whether the call has no value where the claim fails. Otherwise conventions differ there."""
    sufficient: tuple[Claim, ...] = ()
    """Simpler claims that may be assumed in its place."""
    ranges: tuple[Claim, ...] = ()
    """The values that the indices of the sums round it take."""

    @property
    def formula(self) -> Claim:
        """The claim, for every index in its range."""
        return joined("or", [*(each.negation() for each in self.ranges), self.claim])

    @property
    def conditions(self) -> tuple[Claim, ...]:
        """The claims on which a conditional verdict may rest."""
        if any(name.endswith(INDEX_MARK) for name in variables(self.claim[1:])):
            return ()
        return self.sufficient or (self.claim,)

    def failure(self, indices: Mapping[str, Term]) -> Claim:
        """Returns the claim that it fails, at these values for the indices."""
        values = {
            f"${name}": tuple(value) for name, value in indices.items() if name.endswith(INDEX_MARK)
        }
        return claim_with(self.formula.negation(), values)

    def __str__(self) -> str:
        return PLAIN.claim(self.claim)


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


def requirements(terms: Iterable[Term]) -> list[Requirement]:
    """Returns what must hold for the terms to have values, from the inside out."""
    found: dict[Claim, Requirement] = {}
    for term in terms:
        for requirement in _within(term):
            if not _goes_without_saying(requirement.claim):
                found.setdefault(requirement.formula, requirement)
    return list(found.values())


def _within(term: Term) -> Iterator[Requirement]:
    bodies, end = {}, len(term)  # A body is left to the call that binds a name in it.
    while end:
        end -= 1
        if bound_by(term[end]):
            start = start_of(term, end)
            bodies[start], end = end, start
    while end < len(term):
        end = bodies.get(end, end) + 1
        token = term[end - 1]
        if token == "/":
            divisor = term[start_of(term, end - 1) : end - 1]
            yield from (Requirement((), nonzero(factor)) for factor in _factors(divisor))
        elif token in KNOWN:
            yield from _of_function(term[start_of(term, end) : end])
        elif index := bound_by(token):
            yield from _of_binder(term[start_of(term, end) : end], index)


def _of_binder(whole: Term, index: str) -> Iterator[Requirement]:
    *outside, body = operands(whole)
    if name_of(whole[-1]) == "derivative":
        yield from _within(replaced(body, {index: outside[0]}))
        for each in calls([body]):
            if index not in each:
                continue
            parts = [replaced(part, {index: outside[0]}) for part in operands(each)]
            if name_of(each[-1]) in ("sqrt", "root", "radical"):  # A root has no slope at zero.
                yield Requirement(whole, nonzero(parts[name_of(each[-1]) == "root"]), False)
            elif each[-1] in ("@1:arcsin", "@1:arccos"):  # Nor have these at their ends.
                yield Requirement(whole, Claim("<", (*parts[0], "^2"), ONE), False)
        return
    yield from (Requirement(whole, is_integer(bound), False) for bound in outside)
    name = (f"${function_of(index)[1:]}{INDEX_MARK}",)
    taken = (is_integer(name), Claim("<=", outside[0], name), Claim("<=", name, outside[1]))
    for inner in _within(replaced(body, {index: name})):
        yield inner._replace(ranges=(*taken, *inner.ranges))


def _of_function(whole: Term) -> Iterator[Requirement]:
    def needs(*claims: Claim, necessary: bool = True) -> Iterator[Requirement]:
        return (Requirement(whole, claim, necessary) for claim in claims)

    match name_of(whole[-1]), operands(whole):
        case "sqrt", [a]:
            yield from needs(Claim(">=", a, ZERO))
        case "root", [n, a] if _is_even(n):
            yield from needs(Claim(">=", a, ZERO))
        case "radical", [a, p, q]:
            if _is_even(q):
                yield from needs(Claim(">=", a, ZERO))
            if p[-1] == "~":
                yield from needs(nonzero(a))
        case "pow", [a, b] if not _is_positive(a):
            positive, has_inverse = (
                Claim(">", a, ZERO),
                joined("or", [Claim(">=", b, ZERO), nonzero(a)]),
            )
            cases = [
                positive,
                joined("and", [is_integer(b), has_inverse]),
                joined("and", [Claim(">=", a, ZERO), Claim(">", b, ZERO)]),
            ]
            yield Requirement(
                whole, joined("or", cases), False, (nonzero(a), positive, is_integer(b))
            )
        case "ln", [a]:
            yield from needs(Claim(">", a, ZERO))
        case "log", [a, base]:
            yield from needs(Claim(">", a, ZERO), Claim(">", base, ZERO), Claim("!=", base, ONE))
        case "arcsin" | "arccos", [a]:
            yield from needs(Claim("<=", (*a, "^2"), ONE))
        case name, [a] if name in _ZERO_WHERE_UNDEFINED:
            yield from needs(nonzero(apply(_ZERO_WHERE_UNDEFINED[name], a)))
        case "coth", [a]:
            yield from needs(nonzero(a))
        case "factorial", [n]:
            yield from needs(is_integer(n), necessary=False)
            yield from needs(Claim(">=", n, ZERO))
        case "binom", [n, k]:
            yield from needs(is_integer(k), necessary=False)
            if variables([k]):
                yield from needs(Claim(">=", k, ZERO), Claim("<=", k, n), necessary=False)
        case "gcd" | "lcm", both:
            yield from needs(*map(is_integer, both), necessary=False)
        case "mod", [_, m]:
            yield from needs(nonzero(m))
            yield from needs(Claim(">", m, ZERO), necessary=False)
        case "divides", [a, b]:
            # All agree that 0 does not divide 5. They differ on whether it divides 0.
            settled = nonzero(b if a == ZERO and not variables([b]) and not has_calls([b]) else a)
            yield from needs(is_integer(a), is_integer(b), settled, necessary=False)
        case "congruence", [a, b, m]:
            if not has_calls([m]):  # Angles are congruent modulo 2π, and need not be whole.
                yield from needs(is_integer(a), is_integer(b), necessary=False)
            yield from needs(nonzero(m), necessary=False)


def _is_even(numeral: Term) -> bool:
    return numeral[-1][-1] not in "13579"


def _is_positive(term: Term) -> bool:
    """Whether it is made of positive constants with no minus sign."""
    return all(
        (token.isdigit() and token != "0") or token[0] in "+*/^" or token in _POSITIVE_CONSTANTS
        for token in term
    )


def _goes_without_saying(claim: Claim) -> bool:
    if claim == is_integer(claim.rhs):
        return all(token.isdigit() or token[0] in "+-*~^" for token in claim.rhs)
    return claim.relation in (">", ">=", "!=") and claim.rhs == ZERO and _is_positive(claim.lhs)
