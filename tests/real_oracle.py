"""An independent judge of formulas about real and complex numbers.

It shares no code with the product: Python parses the text, and `Fraction` or mpmath works it out.
Two values are equal if they agree to 60 digits. The working precision is higher, so that
derivatives can be taken by differences.
"""

import ast
import math
import operator
import re
from fractions import Fraction
from functools import cache, reduce

import mpmath

mp = mpmath.mp.clone()
mp.dps = 180
SAME, NOISE, STEP = (mp.mpf(10) ** -digits for digits in (60, 160, 40))
SIGNS = {
    ast.Eq: {0},
    ast.NotEq: {-1, 1},
    ast.Lt: {-1},
    ast.LtE: {-1, 0},
    ast.Gt: {1},
    ast.GtE: {0, 1},
}


class NoValueError(Exception):
    """Some part of the formula has no value."""


class OutOfScopeError(Exception):
    """The notation leaves this point out: a sum runs backwards, or a residue has no meaning."""


def need(condition):
    if not condition:
        raise NoValueError


def inexact(a):
    return mp.mpf(a.numerator) / a.denominator if isinstance(a, Fraction) else a


def cleaned(a):
    """The number without its rounding noise, if it is real or an integer but for that."""
    if isinstance(a, int | Fraction):
        return Fraction(a)
    if abs(a.imag) > NOISE * abs(a):
        return a
    whole = mp.nint(a := a.real)
    return Fraction(int(whole)) if abs(a - whole) <= NOISE * abs(a) < SAME else a


def alike(a, b):
    return (a, b) if type(a) is type(b) else (inexact(a), inexact(b))


def add(a, b):
    a, b = alike(a, b)
    return a + b if isinstance(a, Fraction) or abs(a + b) > 1000 * NOISE * abs(a) else 0


def multiply(a, b):
    return operator.mul(*alike(a, b))


def divide(a, b):
    need(b)
    return operator.truediv(*alike(a, b))


def is_real(a):
    return not isinstance(a, mp.mpc)


def is_whole(a):
    return isinstance(a, Fraction) and a.denominator == 1


def whole(a):
    need(is_whole(a))
    return int(a)


def power(a, b, *, odd_roots=True):
    if is_whole(b):
        need(a or b >= 0)
        return a ** int(b)
    need(is_real(a) and (a or b > 0))
    if a < 0:
        need(odd_roots and isinstance(b, Fraction) and b.denominator % 2)
        return (-1) ** (b.numerator % 2) * power(-a, b)
    return inexact(a) ** inexact(b)


def compare(a, b):
    a, b = alike(a, b)
    if a == b or (not isinstance(a, Fraction) and abs(a - b) <= SAME * abs(a)):
        return 0
    return -1 if is_real(a) and is_real(b) and a < b else 1


def floor(a):
    return math.floor(a) if isinstance(a, Fraction) else int(mp.floor(a))


def remainder(a, m):
    return add(a, -multiply(m, Fraction(floor(cleaned(divide(a, m))))))


def congruent(a, b, m):
    if not (is_whole(a) and is_whole(b) and m):
        raise OutOfScopeError
    return (a - b) % m == 0


def factorial(n):
    need(whole(n) >= 0)
    return math.factorial(int(n))


def binomial(n, k):
    return math.prod((n - j) / (j + 1) for j in range(whole(k))) if k >= 0 else 0


def real(function, domain=lambda _: True):
    def applied(a):
        need(is_real(a) and domain(a))
        result = function(inexact(a))
        return result if abs(result) > NOISE else 0

    return applied


sin, cos, ln = real(mp.sin), real(mp.cos), real(mp.ln, lambda a: a > 0)
FUNCTIONS = {
    "sqrt": lambda a: power(a, Fraction(1, 2)),
    "cbrt": lambda a: power(a, Fraction(1, 3)),
    "root": lambda n, a: power(a, 1 / n),
    "abs": abs,
    "sgn": lambda a: (a > 0) - (a < 0),
    "min": lambda *values: min(values, key=inexact),
    "max": lambda *values: max(values, key=inexact),
    "floor": floor,
    "ceil": lambda a: -floor(-a),
    "mod": remainder,
    "gcd": lambda *values: math.gcd(*map(whole, values)),
    "lcm": lambda *values: math.lcm(*map(whole, values)),
    "factorial": factorial,
    "binom": binomial,
    "exp": lambda a: mp.exp(inexact(a)),
    "ln": ln,
    "log": lambda a, base: divide(cleaned(ln(a)), cleaned(ln(base))),
    "sin": sin,
    "cos": cos,
    "tan": lambda a: divide(sin(a), cos(a)),
    "cot": lambda a: divide(cos(a), sin(a)),
    "sec": lambda a: divide(1, cos(a)),
    "csc": lambda a: divide(1, sin(a)),
    "sinh": real(mp.sinh),
    "cosh": real(mp.cosh),
    "arcsin": real(mp.asin, lambda a: abs(a) <= 1),
    "arccos": real(mp.acos, lambda a: abs(a) <= 1),
    "arctan": real(mp.atan),
    "Re": lambda a: a if is_real(a) else a.real if abs(a.real) > NOISE * abs(a) else 0,
    "Im": lambda a: a.imag,
    "conj": lambda a: a.conjugate(),
    "congruent": congruent,
    "is_whole": is_whole,
    "near": lambda a, b, places: compare(abs(add(a, -b)), Fraction(1, 2) / 10**places) <= 0,
}
CONSTANTS = {"pi": +mp.pi, "e": +mp.e, "i": mp.mpc(0, 1), "degree": mp.pi / 180}
OPERATORS = {
    ast.Add: add,
    ast.Sub: lambda a, b: add(a, -b),
    ast.Mult: multiply,
    ast.Div: divide,
}
AS_PYTHON = [
    (r"^(.*) ≡ (.*) \(mod (\d+)\)$", r"congruent(\1, \2, \3)"),
    (r"^(.*) divides (.*)$", r"congruent(\2, 0, \1)"),
    (r"^(.*) ∈ ℤ$", r"is_whole(\1)"),
    (r"^(.*) ≈ (-?\d+\.(\d+))$", lambda m: f"near({m[1]}, {m[2]}, {len(m[3])})"),
    (r"\d+\.\d+", lambda m: f"({Fraction(m[0])})"),
    (r"(\d+)°", r"(\1*degree)"),
    (r"root_(\d+)\(", r"root(\1, "),
    (r"log_(\w+)\(", r"log_to(\1, "),
    (r"(\w+|\([^()]*\))!(?!=)", r"factorial(\1)"),
    (r" = ", " == "),
    (r"\^", "**"),
]


@cache
def parsed(text):
    for pattern, replacement in AS_PYTHON:
        text = re.sub(pattern, replacement, text)
    return ast.parse(text, mode="eval").body


def unknowns(*texts):
    """The letters that are free in the texts. An index is always `k`."""
    return sorted(set(re.findall(r"(?<![A-Za-z])[a-z]\b", " ".join(texts))) - {"e", "i", "k"})


def evaluate(text, point):
    """A number or a truth value. Every part must have a value, even one that `or` does not need."""
    return _value(parsed(text), point)


def _value(node, point):
    result = _raw_value(node, point)
    return result if isinstance(result, bool) else cleaned(result)


def _raw_value(node, point):
    def values(*nodes):
        return [_value(each, point) for each in nodes]

    match node:
        case ast.Constant(number):
            return number
        case ast.Name(name):
            return point[name] if name in point else CONSTANTS[name]
        case ast.UnaryOp(ast.Not(), a):
            return not _value(a, point)
        case ast.UnaryOp(ast.USub(), a):
            return -_value(a, point)
        case ast.BinOp(a, ast.Pow(), b):
            return power(*values(a, b), odd_roots=not unknowns(ast.unparse(b)))
        case ast.BinOp(a, sign, b):
            return OPERATORS[type(sign)](*values(a, b))
        case ast.BoolOp(connective, parts):
            return (all if isinstance(connective, ast.And) else any)(values(*parts))
        case ast.Compare(a, [relation], [b]):
            return compare(*values(a, b)) in SIGNS[type(relation)]
        case ast.Call(ast.Name("sum" | "product" as name), [body, ast.Name(index), *bounds]):
            low, high = map(whole, values(*bounds))
            if low > high:
                raise OutOfScopeError
            terms = (_value(body, point | {index: Fraction(k)}) for k in range(low, high + 1))
            return reduce(lambda a, b: cleaned((add if name == "sum" else multiply)(a, b)), terms)
        case ast.Call(ast.Name("diff"), [body, ast.Name(x)]):
            before, _, after = (
                inexact(_value(body, point | {x: inexact(point[x]) + side * STEP}))
                for side in (-1, 0, 1)
            )
            slope = (after - before) / (2 * STEP)
            return slope if abs(slope) > SAME else 0
        case ast.Call(ast.Name("log_to"), [base, a]):
            return FUNCTIONS["log"](*values(a, base))
        case ast.Call(ast.Name(name), arguments):
            return FUNCTIONS[name](*values(*arguments))
    raise SyntaxError(ast.unparse(node))
