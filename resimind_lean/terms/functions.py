"""The functions that have a meaning, which `ResiMind/Reals/Functions.lean` gives them.

Any other call is opaque: it stands for an arbitrary function.
"""

from resimind_lean.terms.term import Claim, Term, apply, bound_by, call, function_of

_BY_ARITY = (
    "pi e degree i",
    """abs sgn floor ceil sqrt exp ln factorial sin cos tan cot sec csc arcsin arccos arctan
    sinh cosh tanh coth re im conj""",
    "min max gcd lcm binom mod pow root log error divides",
    "radical congruence",
)
KNOWN = frozenset(call(name, n) for n, names in enumerate(_BY_ARITY) for name in names.split())
RELATION_TOKENS = frozenset(call(name, 2) for name in "= != < <= > >= and or".split())
IMAGINARY: Term = (call("i", 0),)
PI: Term = (call("pi", 0),)


def name_of(token: str) -> str:
    """Returns the function that a call applies, without any name that it binds."""
    return function_of(token).partition("#")[0]


def is_opaque(token: str) -> bool:
    """Returns whether the token calls a function about which nothing is known."""
    return (
        token[0] == "@"
        and token not in KNOWN
        and not (bound_by(token) or token.startswith(("@0:#", "@1:Complex.", "@2:Complex.")))
        and token not in RELATION_TOKENS
    )


def is_integer(term: Term) -> Claim:
    """Returns the claim that the term is an integer."""
    return Claim("=", apply("floor", term), term)
