"""Readings that depend on the whole row: whether `e` is a constant, and angles are in degrees."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from resimind_lean.reading.numerals import DEGREE, constant, is_closed
from resimind_lean.reading.words import CIRCULAR
from resimind_lean.terms.functions import PI
from resimind_lean.terms.term import (
    CONNECTIVES,
    Claim,
    Term,
    arity,
    call,
    calls,
    claim_with,
    is_name,
    operands,
    replaced,
    sides,
    start_of,
    summands,
    variables,
)

EULER: Term = (call("e", 0),)
ORDERS = ("<", "<=", ">", ">=")
_OF_ANGLES = frozenset(call(name, 1) for name in CIRCULAR)
_TO_ANGLES = frozenset(call(name, 1) for name in ("arcsin", "arccos", "arctan"))
ANGULAR = _OF_ANGLES | _TO_ANGLES | {DEGREE}
_EXPONENTIAL = frozenset({call("ln", 1), call("log", 2), call("exp", 1)})


def comparisons(claims: Iterable[Claim]) -> list[Claim]:
    """The claims, with each connective taken apart."""
    return [part for claim in claims for part in claim.parts(*CONNECTIVES)]


def rewritten(claim: Claim, tokens: Collection[str], rule: Callable[[Term], Term]) -> Claim:
    """The claim with `rule` applied to each subterm that ends in one of the tokens, inner ones first."""
    output: list[str] = []
    for token in claim.as_term():
        output.append(token)
        if token in tokens:
            start = start_of(output, len(output))
            output[start:] = rule(tuple(output[start:]))
    return Claim.of(tuple(output))


def set_equal_to(name: str, claims: Iterable[Claim]) -> Iterator[Term]:
    """What the claims give as the value of a name: numbers, and what it is solved for on the left."""
    alone = (f"${name}",)
    for relation, left, right in claims:
        if relation == "=" and left == alone and alone[0] not in right:
            yield right
        elif relation == "=" and right == alone and is_closed(left):
            yield left


def is_euler(claims: Sequence[Claim], given: Sequence[Claim]) -> bool:
    """Whether an undeclared `e` is the constant. The comparisons in `given` are among the `claims`."""
    if any(_EXPONENTIAL.isdisjoint(value) for value in set_equal_to("e", claims)):
        return False
    for claim in given:
        is_arithmetic = not any(token[0] == "@" for token in claim.lhs + claim.rhs)
        if is_arithmetic and variables(claim[1:]) == ["e"]:
            return False
    for each in calls(sides(claims)):
        if each[-1] in _EXPONENTIAL or (each[-1] == "@2:pow" and operands(each)[0] == ("$e",)):
            return True
    is_compared = any(c.relation in ORDERS and variables(c[1:]) == ["e"] for c in claims)
    return is_compared and "e" not in variables(sides(given))


def may_be_degrees(claims: Sequence[Claim]) -> bool:
    """Whether some bare number may be a number of degrees."""
    terms = list(sides(claims))
    has_pi = any(PI[0] in term for term in terms)
    valued = {
        name[0]
        for claim in claims
        for name, value in (claim[1:], claim[:0:-1])
        if is_name(name) and _is_bare(value)
    }
    for each in calls(terms):
        if each[-1] in _TO_ANGLES and not has_pi and not any(DEGREE in term for term in terms):
            return True
        if each[-1] in _OF_ANGLES and PI[0] not in each:
            angle = each[:-1]
            if any(_is_bare(part) for _, part in summands(angle)) or not valued.isdisjoint(angle):
                return True
    kinds = [_kind(term) for term in terms]
    has_degrees = any("degrees" in kind for kind in kinds)
    return has_degrees and (
        any("mixed" in kind or "pi" in kind for kind in kinds)
        or any(_kind(part) == {"number"} for term in terms for _, part in summands(term))
    )


def gives_pi_a_value(hyps: Iterable[Claim]) -> bool:
    """Whether a hypothesis such as `pi = 22/7` says what to take for π."""
    return any(
        hyp.relation == "=" and name == PI and constant(value) is not None
        for hyp in hyps
        for name, value in (hyp[1:], hyp[:0:-1])
    )


def with_pi_unknown(claim: Claim) -> Claim:
    """The claim with a variable for π, except in an angle."""
    unknown = claim_with(claim, {PI[0]: ("$pi",)})
    return rewritten(unknown, _OF_ANGLES, lambda term: replaced(term, {"$pi": PI}))


def turns_in(claims: Sequence[Claim]) -> list[str]:
    """The names that may count turns, as `k` does in `sin(x + 2πk)`."""
    angles = (each[:-1] for each in calls(sides(claims)) if each[-1] in _OF_ANGLES)
    parts = (part for angle in angles for _, part in summands(angle))
    turns = (part for part in parts if PI[0] in part or DEGREE in part)
    return [name for name in variables(turns) if name in ("k", "m", "n")]


def _is_bare(term: Term) -> bool:
    return is_closed(term) and PI[0] not in term and ANGULAR.isdisjoint(term)


def _kind(term: Term) -> set[str]:
    """What stands outside the term's circular functions, and whether a sum in it mixes units."""
    stack: list[set[str]] = []
    for token in term:
        first = len(stack) - arity(token)
        parts = stack[first:]
        kind = set[str]().union(*parts)
        if token in _OF_ANGLES or token in _TO_ANGLES or token[0] == "$":
            kind = {"unknown"}
        elif not parts:
            kind = {"degrees" if token == DEGREE else "pi" if token == PI[0] else "number"}
        elif token in ("+", "-", "@2:error") and "degrees" in kind and {"number"} in parts:
            kind.add("mixed")
        stack[first:] = [kind]
    return stack[0]


def in_degrees(claim: Claim) -> Claim:
    """The claim with every angle as a plain number of degrees, unless it is written with π."""

    def rule(term: Term) -> Term:
        if term[-1] in _TO_ANGLES:
            return (*term, DEGREE, "/")
        return term if PI[0] in term else (*term[:-1], DEGREE, "*", term[-1])

    term = claim.as_term()
    radians = [
        range(start_of(term, end), end)
        for end, token in enumerate(term, 1)
        if token in _OF_ANGLES and PI[0] in term[start_of(term, end) : end]
    ]
    signs = {
        n for n, token in enumerate(term) if token == DEGREE and not any(n in r for r in radians)
    }
    bare = tuple(token for n, token in enumerate(term) if n not in signs and n - 1 not in signs)
    return rewritten(Claim.of(bare), _OF_ANGLES | _TO_ANGLES, rule)
