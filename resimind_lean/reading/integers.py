"""Congruences, kinds of number, and what notation for integers takes for granted."""

from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from math import gcd, lcm, prod
from typing import NamedTuple

from resimind_lean.reading.calls import has_whole_modulus
from resimind_lean.reading.constants import ORDERS
from resimind_lean.reading.numerals import constant, is_closed
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.terms.functions import is_integer, is_opaque, name_of
from resimind_lean.terms.term import (
    ONE,
    ZERO,
    Claim,
    Spelled,
    Term,
    apply,
    arity,
    calls,
    is_name,
    joined,
    operands,
    start_of,
    summands,
    variables,
)

_ROUNDINGS = ("floor", "ceil")
_OF_RESIDUES = ("congruence", "divides", "mod", "gcd", "lcm")
_SERIES = ("sum", "product")
_WHOLE_VALUED = frozenset(
    {*_OF_RESIDUES, *_SERIES, "", "abs", "sgn", "min", "max", "factorial", "binom", "pow"}
)
"""Functions that keep integers whole. A bound index has the empty name."""
_NOT_WHOLE = "a congruence is read only between integers, and inverses of numerals"
_MOST_BITS = 10_000
_TOO_LARGE = f"a congruence may invert numbers only up to the limit of {_MOST_BITS:,} bits"


def membership(term: Term, kind: str, vocabulary: Vocabulary) -> list[Claim]:
    """What it says of a term to be of a kind such as `positive-integer`."""
    words = kind.split("-")
    if words[-1] in ("real", "complex") and not is_name(term):
        raise ReadError(f"only a name can be said to be {words[-1]}")
    if kind == "complex":
        vocabulary.complex.add(term[0][1:])
        return []
    if is_name(term):
        vocabulary.real.add(term[0][1:])
    claims = [] if "real" in words else [is_integer(term)]
    if "positive" in words:
        claims.append(Claim(">", term, ZERO) if "real" in words else Claim(">=", term, ONE))
    elif "nonnegative" in words:
        claims.append(Claim(">=", term, ZERO))
    elif "natural" in words:
        claims.append(Claim(">=", term, ZERO if vocabulary.settle(Doubt.NATURAL) else ONE))
    if "even" in words:
        claims.append(Claim("=", apply("divides", ("2",), term), ZERO))
    if "odd" in words:
        claims.append(Claim("!=", apply("divides", ("2",), term), ZERO))
    return claims


def congruence(left: Term, right: Term, modulus: Term) -> Term:
    """The term that is zero if the sides are congruent, with each inverse multiplied away."""
    value = constant(modulus)
    if value == 0:
        raise ReadError("the modulus is zero")
    _cleared(modulus, 0)
    whole = 0 if value is None else int(value.p)
    (left, under_left), (right, under_right) = _cleared(left, whole), _cleared(right, whole)
    common = lcm(under_left, under_right)
    left, right = _times(common // under_left, left), _times(common // under_right, right)
    return apply("congruence", left, right, modulus)


def _times(factor: int, term: Term) -> Term:
    if factor.bit_length() > _MOST_BITS:
        raise ReadError(_TOO_LARGE)
    return term if factor == 1 else (str(factor), *term, "*")


class _Residue(NamedTuple):
    """A term without inverses, over a number that is coprime to the modulus."""

    above: Term
    below: int = 1
    is_whole: bool = True


def _cleared(side: Term, modulus: int) -> tuple[Term, int]:
    if all(token[0] not in "/@" for token in side):
        return side, 1
    stack: list[_Residue] = []
    for end, token in enumerate(side, 1):
        first = len(stack) - arity(token)
        parts = stack[first:]
        if token[0] == "@":  # What a call is given is no residue, so it keeps its divisions.
            stack[first:] = [_of_call(side[start_of(side, end) : end], parts)]
        elif token == "/":
            stack[first:] = [_quotient(parts[0], parts[1], token, modulus)]
        else:
            stack[first:] = [_of_arithmetic(token, parts)]
    if not stack[0].is_whole:
        raise ReadError(_NOT_WHOLE)
    return stack[0].above, stack[0].below


def _of_arithmetic(token: str, parts: list[_Residue]) -> _Residue:
    terms, below = [part.above for part in parts], prod(part.below for part in parts)
    if token in ("+", "-"):
        below = lcm(*(part.below for part in parts))
        terms = [_times(below // part.below, part.above) for part in parts]
    elif token[0] == "^" and below > 1:
        if below.bit_length() * int(token[1:]) > _MOST_BITS:
            raise ReadError(_TOO_LARGE)
        below **= int(token[1:])
    is_mixed = isinstance(token, Spelled) and token == "+"
    is_whole = all(part.is_whole for part in parts) and not is_mixed
    return _Residue((*chain(*terms), token), below, is_whole)


def _quotient(top: _Residue, bottom: _Residue, token: str, modulus: int) -> _Residue:
    written = (*top.above, *bottom.above, token)
    divisor, value = constant(bottom.above), constant(written)
    if not divisor or bottom.below > 1 or not (top.is_whole and bottom.is_whole):
        return _Residue(written, is_whole=False)
    if value is not None and value.q == 1:
        return _Residue(written, top.below)
    if modulus and gcd(int(divisor.p), modulus) == 1 and not isinstance(token, Spelled):
        above = top.above if divisor > 0 else (*top.above, "~")
        return _Residue(above, top.below * abs(int(divisor.p)))
    # `n(n + 1)/2` is an integer, and so may be a quotient of factorials.
    return _Residue(written, top.below, value is None and not isinstance(token, Spelled))


def _of_call(term: Term, parts: list[_Residue]) -> _Residue:
    name = name_of(term[-1])
    if name == "pow":
        exponent = operands(term)[1]
        is_negative = "~" in exponent and all(
            minus or "~" in part for minus, part in summands(exponent)
        )
        return _Residue(term, 1, parts[0].is_whole and parts[0].below == 1 and not is_negative)
    keeps_whole = name in _WHOLE_VALUED or is_opaque(term[-1])
    given_whole = all(part.is_whole and part.below == 1 for part in parts)
    return _Residue(term, 1, name in _ROUNDINGS or (keeps_whole and given_whole))


def implied_by(
    terms: Iterable[Term], given: Iterable[Claim], symbols: Collection[str]
) -> tuple[Claim, ...]:
    """What the notation takes for granted, such as that an unknown in a congruence is an integer.

    A range that is `given` comes first. So do the assumptions of SymPy's `symbols`, except that
    SymPy too takes the bounds of a sum for integers.
    """
    ranged = {name for claim in given if _is_range(claim) for name in variables(claim[1:])}
    found = (
        claim
        for each in calls(terms)
        for claim in _implied(each, ranged)
        if name_of(each[-1]) in _SERIES or not any(n in symbols for n in variables(claim[1:]))
    )
    return tuple(dict.fromkeys(found))


def _is_range(claim: Claim) -> bool:
    """Whether it may say how low a name goes, which `n <= 10` leaves to the notation."""
    relation, low, high = claim.oriented()
    if relation == "=":
        return is_name(low) and is_closed(high)
    is_plain = all(token[0] != "@" or token == "@1:abs" for token in low + high)
    return relation in ORDERS and is_plain and not (is_name(low) and (constant(high) or 0) > 1)


def _implied(term: Term, ranged: set[str]) -> Iterator[Claim]:
    name, arguments = name_of(term[-1]), operands(term)
    if is_opaque(term[-1]) or (name == "mod" and not has_whole_modulus(arguments[1])):
        return
    if name in _OF_RESIDUES:
        yield from _integers(arguments)
        yield from (c for c in _exponents(arguments) if ranged.isdisjoint(variables([c.lhs])))
    elif name == "factorial" or (name == "binom" and not is_closed(arguments[1])):
        yield from _integers(arguments)
    elif name in _SERIES:
        low, high, _ = arguments
        yield from _integers([low, high])
        if (names := variables([low, high])) and not _has_index((*low, *high)):
            has_terms, is_empty = Claim("<=", low, high), Claim("=", (*high, *ONE, "+"), low)
            yield has_terms if ranged.isdisjoint(names) else joined("or", [has_terms, is_empty])
    elif name == "pow" and (constant(arguments[0]) or 0) < 0:
        yield from _integers(arguments[1:])


def _has_index(term: Term) -> bool:
    return any(token.startswith("@0:#") for token in term)


def _unrounded(term: Term) -> Term:
    """The term with 0 for each floor and ceiling, which are whole whatever is inside them."""
    tokens: list[str] = []
    for token in term:
        tokens.append(token)
        if token in ("@1:floor", "@1:ceil"):
            tokens[start_of(tokens, len(tokens)) :] = ZERO
    return tuple(tokens)


def _integers(terms: list[Term]) -> Iterator[Claim]:
    return (is_integer((f"${name}",)) for name in variables(map(_unrounded, terms)))


def _exponents(terms: list[Term]) -> Iterator[Claim]:
    whole = variables(map(_unrounded, terms))
    for each in calls(terms):
        exponent = operands(each)[1] if each[-1] == "@2:pow" else ZERO
        names = [name for name in variables([exponent]) if name in whole]
        if "~" not in exponent:
            yield from (Claim(">=", (f"${name}",), ZERO) for name in names)
            if names and "-" in exponent and not _has_index(exponent):
                yield Claim(">=", exponent, ZERO)
