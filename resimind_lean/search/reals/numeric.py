"""The values of terms at a point: exact where that is easy, and otherwise as Arb's balls.

They only guide the search. A ball that holds zero is taken to be zero.
"""

import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache, reduce
from threading import RLock
from typing import Any

from flint import arb, ctx, fmpq, fmpz

from resimind_lean.search.clock import GaveUp, check_time
from resimind_lean.search.reals.definitions import COMPLEX, DEFINITIONS, MODULUS
from resimind_lean.search.reals.limits import (
    LARGEST_EXPONENT,
    LARGEST_FACTORIAL,
    MOST_TERMS,
    at_most,
    check_power,
)
from resimind_lean.terms.building import Expr
from resimind_lean.terms.functions import is_opaque, name_of
from resimind_lean.terms.term import Claim, Term, arity, bound_by, operands, start_of
from resimind_lean.terms.values import exact

Number = fmpq | arb
Values = Mapping[str, Any]
"""From tokens, such as `$x`, to numbers."""
Call = Callable[[str, list[Any]], Any]
BITS = 192
_STEP = fmpq(1, 2**32)  # Of a difference quotient, whose error is then near its square.
_IN_A_QUOTIENT = "'"  # No token. It is among the values while a derivative is worked out.
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
_SIGNS = {"=": (0,), "!=": (-1, 1), "<": (-1,), "<=": (-1, 0), ">": (1,), ">=": (0, 1)}


_PRECISION = RLock()


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """Sets Arb's precision, which all threads share."""
    with _PRECISION, ctx.workprec(bits):
        yield


def sign(value: Number) -> int:
    """Returns 1, -1, or 0 if it may be zero."""
    return 1 if value > 0 else -1 if value < 0 else 0


def allows(relation: str, side: int) -> bool:
    """Returns whether the relation holds if the left side less the right has that sign."""
    return side in _SIGNS[relation]


def nearest_below(value: Number) -> fmpq:
    """Returns the floor. A ball that holds an integer is taken to be that integer."""
    if isinstance(value, fmpq):
        return fmpq(value.floor())
    if not value.rad() < 0.25:
        raise GaveUp("a number is too large for its whole part to be worked out")
    return fmpq(as_fraction(value.upper()).floor())


def as_fraction(value: arb) -> fmpq:
    """Returns the middle of a ball."""
    mantissa, exponent = value.mid().man_exp()
    return fmpq(mantissa) * fmpq(2) ** int(exponent)


def _whole(value: Number) -> fmpz:
    nearest = nearest_below(value)
    if sign(value - nearest):
        raise ZeroDivisionError
    return nearest.p


def _divide(a: Number, b: Number) -> Number:
    if not sign(b):
        raise ZeroDivisionError
    return a / b


def _root(n: fmpq, a: Number) -> Number:
    side = sign(a)
    if side <= 0:
        return -_root(n, -a) if side else fmpq(0)
    if isinstance(a, fmpq) and (a == 1 or n <= a.height_bits()):
        guess = fmpq(a.p.root(int(n.p)), a.q.root(int(n.p)))
        if guess ** int(n.p) == a:
            return guess
    return (arb(a).log() / n).exp()


def _power(a: Number, b: Number) -> Number:
    if not (isinstance(b, fmpq) and b.q == 1):
        return _exp(b * _ln(a)) if sign(a) else fmpq(0)
    if isinstance(a, arb) and not sign(a) and b > 0:  # Arb has no power of a ball round zero.
        return arb(0, 1) * arb(abs(a)).upper() ** b.p
    if isinstance(a, arb):
        return _divide(fmpq(1), a ** (-b.p)) if b < 0 else a**b.p
    if a.height_bits() <= 1 and b:
        return a ** int(b.p % 2 + 2) if a or b > 0 else _divide(fmpq(1), a)
    check_power(a, b.p)
    return a ** int(b.p)


def _exp(a: Number) -> Number:
    at_most(abs(as_fraction(arb(a))), LARGEST_EXPONENT, "the exponent")
    return arb(a).exp()


def _ln(a: Number) -> Number:
    if not sign(a):
        raise ZeroDivisionError
    return abs(arb(a)).log()


def _factorial(n: Number) -> fmpq:
    at_most(_whole(n), LARGEST_FACTORIAL, "the argument of a factorial")
    return _factorial_of(max(int(_whole(n)), 0))


@lru_cache(maxsize=64)
def _factorial_of(n: int) -> fmpq:
    return fmpq(fmpz.fac_ui(fmpz(n)))


def _binom(a: Number, k: Number) -> Number:
    count = _whole(k)
    if isinstance(a, fmpq) and a.q == 1 and a >= 0:
        count = min(count, a.p - count)
    at_most(count, LARGEST_FACTORIAL, "the lower argument of a binomial")
    result: Number = fmpq(count >= 0)
    for j in range(int(count)):
        result = result * (a - j) / (j + 1)
    return result


def _complex_power(z: tuple[Number, Number], n: fmpq) -> tuple[Number, Number]:
    result: tuple[Number, Number] = (fmpq(1), fmpq(0))
    for bit in bin(int(n.p))[2:]:
        check_time()
        result = _call("Complex.mul", [result, result])
        result = _call("Complex.mul", [result, z]) if bit == "1" else result
    return result


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "pi": arb.pi,
    "abs": abs,
    "sgn": lambda a: fmpq(sign(a)),
    "floor": nearest_below,
    "gcd": lambda a, b: fmpq(_whole(a).gcd(_whole(b))),
    "lcm": lambda a, b: fmpq(abs(_whole(a).lcm(_whole(b)))),
    "factorial": _factorial,
    "binom": _binom,
    "root": _root,
    "pow": _power,
    "exp": _exp,
    "ln": _ln,
    "sin": lambda a: arb(a).sin(),
    "cos": lambda a: arb(a).cos(),
    "arctan": lambda a: arb(a).atan(),
    "re": operator.itemgetter(0),
    "im": operator.itemgetter(1),
    "Complex.of": lambda a: (a, fmpq(0)),
    "Complex.abs": lambda z: _filled(MODULUS, z),
    "Complex.pow": _complex_power,
}


def _filled(template: Expr, arguments: Any) -> Any:
    return _value(template.term, {f"${place}": each for place, each in enumerate(arguments)})


def _call(name: str, arguments: list[Any]) -> Any:
    if name == "divides" and not sign(arguments[0]):
        return arguments[1]
    if name in COMPLEX:
        parts = [part for each in arguments for part in each]
        return tuple(_filled(template, parts) for template in COMPLEX[name])
    return (
        _filled(DEFINITIONS[name], arguments)
        if name in DEFINITIONS
        else _FUNCTIONS[name](*arguments)
    )


def _bound(whole: Term, index: str, values: Values) -> Number:
    *outside, body = operands(whole)
    bounds: list[Number] = [_value(each, values) for each in outside]
    first, *rest = bounds

    def at(point: Number) -> Number:
        check_time()
        found: Number = _value(body, {**values, index: point})
        return found

    if not rest:
        is_inner, values = _IN_A_QUOTIENT in values, {**values, _IN_A_QUOTIENT: True}
        with precision(ctx.prec + _STEP.height_bits()):
            slope = (at(first + _STEP) - at(first - _STEP)) / (2 * _STEP)
        if is_inner:  # Its error varies smoothly, but the outer quotient would magnify a ball.
            return slope
        return arb(slope) + arb(0, 1) * (abs(arb(slope)) + 1) * _STEP
    low, high = _whole(first), _whole(rest[0])
    at_most(high - low + 1, MOST_TERMS, "the number of terms")
    terms = (at(fmpq(low + k)) for k in range(int(high + 1 - low)))
    is_sum = name_of(whole[-1]) == "sum"
    result: Number = reduce(_ARITHMETIC["+" if is_sum else "*"], terms, fmpq(not is_sum))
    return result


def _value(term: Term, values: Values, call: Call = _call) -> Any:
    binders, end = {}, len(term) if "#" in "".join(term) else 0
    while end:
        start = start_of(term, end) if bound_by(term[end - 1]) else end - 1
        if start < end - 1:
            binders[start] = end
        end = start
    stack: list[Any] = []
    while end < len(term):
        start, end = end, binders.get(end, end + 1)
        token = term[end - 1]
        if token in values:
            stack.append(values[token])
        elif token in _ARITHMETIC or token == "/":
            stack[-2:] = [_ARITHMETIC.get(token, _divide)(*stack[-2:])]
        elif token[0] in "~^":
            stack[-1] = -stack[-1] if token == "~" else _power(stack[-1], exact(token[1:]))
        elif token.isdigit():
            stack.append(exact(token))
        elif start < end - 1 and (index := bound_by(token)):
            stack.append(_bound(term[start:end], index, values))
        elif token[0] == "$" or is_opaque(token):
            raise KeyError(token)
        else:
            check_time()
            first = len(stack) - arity(token)
            stack[first:] = [call(name_of(token), stack[first:])]
    return stack[0]


def value(term: Term, values: Values | None = None, bits: int = BITS, call: Call = _call) -> Number:
    """Returns the value of a real term. `call` takes a function's name and arguments.

    Raises `ZeroDivisionError` where it has none, `KeyError` for an unknown, and `GaveUp` at a limit.
    """
    with precision(bits):
        result: Number = _value(term, values or {}, call)
    return result


def exact_value(term: Term, bits: int = BITS) -> fmpq:
    """Returns the value of a closed term that is known to be rational."""
    found = value(term, bits=bits)
    return found if isinstance(found, fmpq) else as_fraction(found)


@lru_cache(maxsize=16)
def _parts(claim: Claim) -> list[Claim]:
    return claim.parts(claim.relation)


def holds(claim: Claim, values: Values) -> bool:
    """Returns whether the claim seems to hold. Raises as `value` does."""
    if claim.relation in ("and", "or"):
        each = (holds(part, values) for part in _parts(claim))
        return all(each) if claim.relation == "and" else any(each)
    return allows(claim.relation, sign(value((*claim.lhs, *claim.rhs, "-"), values)))
