"""What a function, a power, a sum or a derivative means, once its arguments are read.

Functions here raise `ReadError` without a place, which the parser adds.
"""

from collections.abc import Collection, Sequence
from functools import reduce

from resimind_lean.reading.limits import MAX_MAGNITUDE
from resimind_lean.reading.numerals import constant, is_closed
from resimind_lean.reading.scanning import ReadError
from resimind_lean.reading.vocabulary import Doubt, Vocabulary
from resimind_lean.reading.words import FOLDED, SYNONYMS
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.term import (
    ONE,
    Spelled,
    Term,
    apply,
    binding,
    is_name,
    operands,
    power,
    rational,
    start_of,
    variables,
)

TEN: Term = ("10",)
_OURS = ("error", "radical", "congruence", "divides", "root")
"""Functions whose names an author may use for something else, or with the arguments turned round."""
_DEPENDENT = frozenset("yuvwzfgh")
"""Letters that usually stand for functions where a derivative is taken."""
_HIGHEST_DERIVATIVE = 20
_OF_RECIPROCALS = {"arccot": "arctan", "arcsec": "arccos", "arccsc": "arcsin"}
"""Books agree on these for positive arguments only. Elsewhere they stay arbitrary functions."""


def raised(base: Term, exponent: Term) -> Term:
    """The base to a whole, a rational or any other power."""
    value = constant(exponent)
    if value is None or (value.q == 1 and abs(value.p) > MAX_MAGNITUDE):
        return apply("pow", base, exponent)
    if value.q != 1:
        return apply("radical", base, rational(value.p), rational(value.q))
    return power(base, int(value.p)) if value < 0 else (*base, f"^{value.p}")


def root(index: Term, radicand: Term) -> Term:
    """The root with this index, which may be any formula."""
    if len(index) > 1 or not index[0].isdigit():
        return raised(radicand, (*ONE, *index, "/"))
    if index[0] in ("0", "1"):
        raise ReadError("the index of a root must be at least 2")
    return apply("sqrt", radicand) if index[0] == "2" else apply("root", index, radicand)


def remainder(dividend: Term, modulus: Term) -> Term:
    """`3^-1 mod 7` may be an inverse, and is then no remainder of a third."""
    for end, token in enumerate(dividend, 1):
        if token == "/" and not isinstance(token, Spelled) and has_whole_modulus(modulus):
            above, below = operands(dividend, end)
            value = constant(dividend[start_of(dividend, end) : end])
            is_rounded = dividend[end : end + 1] in (("@1:floor",), ("@1:ceil",))
            is_inverse = value.q != 1 if value is not None else above == ONE or is_name(below)
            if is_inverse and not is_rounded:
                raise ReadError("ambiguous: this may be a modular inverse; write a congruence")
    return apply("mod", dividend, modulus)


def has_whole_modulus(modulus: Term) -> bool:
    """Whether a remainder by it is one of integers, as those by 1, 2.5 and 2π are not."""
    if (value := constant(modulus)) is not None:
        return value.q == 1 and value != 1
    return {"@0:pi", "@0:degree", "@1:sqrt"}.isdisjoint(modulus)


def called(name: str, arguments: Sequence[Term], vocabulary: Vocabulary) -> Term:
    """The call of a function under any of its usual names. A base or an index comes first."""
    if name == "lg" and len(arguments) == 1 and vocabulary.settle(Doubt.BINARY):
        name = "log2"
    name = vocabulary.counting.get(name) or SYNONYMS.get(name, name)
    match name, arguments:
        case "log", [value]:
            natural = vocabulary.has_natural_logs != vocabulary.settle(Doubt.BASE)
            return apply("ln", value) if natural else apply("log", value, TEN)
        case "log", [value, base]:
            turned = vocabulary.settle(Doubt.TURNED)
            return apply("log", base, value) if turned else apply("log", value, base)
        case "log_", [base, value]:
            return apply("log", value, base)
        case "log2" | "log10", [value]:
            return apply("log", value, (name[3:],))
        case "root_", [index, radicand]:
            return root(index, radicand)
        case "cbrt" | "∜", [radicand]:
            return root(("3" if name == "cbrt" else "4",), radicand)
        case "pow", [base, exponent]:
            return raised(base, exponent)
        case "sech" | "csch", [value]:
            return (*ONE, *apply("cosh" if name == "sech" else "sinh", value), "/")
        case _, [value] if name in _OF_RECIPROCALS and _is_plainly_positive(value):
            return apply(_OF_RECIPROCALS[name], (*ONE, *value, "/"))
        case "mod", [dividend, modulus]:
            if (constant(dividend) or 0) < 0 and vocabulary.settle(Doubt.TRUNCATED):
                opposite = dividend[:-1] if dividend[-1] == "~" else (*dividend, "~")
                return (*remainder(opposite, modulus), "~")
            return remainder(dividend, modulus)
        case "nPr", [n, k]:
            return (*apply("factorial", n), *apply("factorial", (*n, *k, "-")), "/")
        case _, [_, _, *_] if name in FOLDED:
            return reduce(lambda left, right: apply(name, left, right), arguments)
        case "sum" | "product", [body, index, low, high] if is_name(index):
            return series(name, index[0][1:], low, high, body, vocabulary.indices)
        case "sum" | "product", _:
            raise ReadError(f"a {name} needs its bounds: write {name}(term, k, first, last)")
        case "diff", [body, variable, *order] if is_name(variable) and len(order) < 2:
            for _ in range(order_of("".join(order[0]) if order else "1")):
                body = derivative(variable[0][1:], body, vocabulary.declared, vocabulary.indices)
            return body
        case "diff", _:
            raise ReadError("a derivative needs its variable: write diff(term, x)")
        case "log_" | "root_" | "overline", [_, _, *_]:
            raise ReadError("this function takes one argument")
    term = apply(name, *arguments)
    if name in _OURS and not is_opaque(term[-1]):
        hint = "write cbrt(a) or root_5(a)" if name == "root" else "give the function another name"
        raise ReadError(f"`{name}` has more than one meaning; {hint}")
    return term


def _is_plainly_positive(term: Term) -> bool:
    return all(
        (token.isdigit() and token != "0") or token in ("+", "*", "/", "@1:sqrt") for token in term
    )


def order_of(written: str) -> int:
    """How many times a derivative is taken."""
    if not (written.isdigit() and len(written) < 3 and 0 < int(written) <= _HIGHEST_DERIVATIVE):
        raise ReadError(f"the order of a derivative must be from 1 to {_HIGHEST_DERIVATIVE}")
    return int(written)


def series(kind: str, index: str, low: Term, high: Term, body: Term, indices: set[str]) -> Term:
    """A finite sum or product. Its index is added to `indices`."""
    for name in variables([body]):
        if index in name.partition("_")[2]:
            raise ReadError(f"{name} changes with {index}, and sequences are not read")
    indices.add(index)
    return binding(kind, index, low, high, body)


def derivative(variable: str, body: Term, declared: Collection[str], indices: set[str]) -> Term:
    """The derivative of a formula whose other unknowns are constants."""
    if any(map(is_opaque, body)):
        raise ReadError("derivatives of unknown functions are not read")
    for name in () if is_closed(body) else variables([body]):
        depends = name[0] in _DEPENDENT or (variable == "t" and name[0] == "x")
        if name != variable and name not in declared and (depends or "'" in name):
            raise ReadError(
                f"{name} may depend on {variable}, and such derivatives are not read; "
                "if it is a constant, list it in `variables`"
            )
    indices.add(variable)
    return binding("derivative", variable, (f"${variable}",), body)
