"""The functions that `ResiMind/Reals/Functions.lean` defines by others, as templates to unfold."""

from collections.abc import Callable

from resimind_lean.terms.building import Expr, applied, exactly, unknown
from resimind_lean.terms.functions import KNOWN
from resimind_lean.terms.term import Term, arity, function_of, replaced

PI = applied("pi")
_A, _B, _C, _D = (unknown(str(place)) for place in range(4))


def _function(name: str) -> Callable[..., Expr]:
    return lambda *arguments: applied(name, *arguments)


absolute, floor, exp, ln, sin, cos, arctan, root, power = map(
    _function, "abs floor exp ln sin cos arctan root pow".split()
)

DEFINITIONS: dict[str, Expr] = {
    "ceil": -floor(-_A),
    "min": (_A + _B - absolute(_A - _B)) / 2,
    "max": (_A + _B + absolute(_A - _B)) / 2,
    "error": absolute(_A - _B),
    "mod": _A - _B * floor(_A / _B),
    "divides": applied("mod", _B, _A),
    "congruence": applied("mod", _A - _B, _C),
    "e": exp(1),
    "log": ln(_A) / ln(_B),
    "sqrt": root(2, _A),
    "radical": power(root(_C, _A), _B),
    "sinh": (exp(_A) - exp(-_A)) / 2,
    "cosh": (exp(_A) + exp(-_A)) / 2,
    "tanh": applied("sinh", _A) / applied("cosh", _A),
    "coth": applied("cosh", _A) / applied("sinh", _A),
    "degree": PI / 180,
    "tan": sin(_A) / cos(_A),
    "cot": cos(_A) / sin(_A),
    "sec": 1 / cos(_A),
    "csc": 1 / sin(_A),
    "arcsin": 2 * arctan(_A / (1 + root(2, 1 - _A**2))),
    "arccos": PI / 2 - applied("arcsin", _A),
}
"""The variables `0`, `1` and `2` stand for the arguments."""

COMPLEX: dict[str, tuple[Expr, Expr]] = {
    "i": (exactly(0), exactly(1)),
    "conj": (_A, -_B),
    "Complex.neg": (-_A, -_B),
    "Complex.add": (_A + _C, _B + _D),
    "Complex.sub": (_A - _C, _B - _D),
    "Complex.mul": (_A * _C - _B * _D, _A * _D + _B * _C),
    "Complex.div": ((_A * _C + _B * _D) / (_C**2 + _D**2), (_B * _C - _A * _D) / (_C**2 + _D**2)),
    "Complex.exp": (exp(_A) * cos(_B), exp(_A) * sin(_B)),
}
"""The real and the imaginary part. The variables stand for the parts of each argument in turn."""
MODULUS = root(2, _A**2 + _B**2)


def filled(template: Expr, *arguments: Expr) -> Expr:
    """Returns the template with the arguments in place of its variables."""
    values = {f"${place}": each.term for place, each in enumerate(arguments)}
    return Expr(replaced(template.term, values))


def unfolded(term: Term) -> Term:
    """Returns the term with every definition unfolded."""
    if not any(token[0] == "@" and is_defined(token) for token in term):
        return term
    stack: list[Term] = []
    for token in term:
        first = len(stack) - arity(token)
        if token[0] == "@" and is_defined(token):
            template = Expr(unfolded(DEFINITIONS[function_of(token)].term))
            stack[first:] = [filled(template, *map(Expr, stack[first:])).term]
        else:
            stack[first:] = [(*(each for operand in stack[first:] for each in operand), token)]
    return stack[0]


def is_defined(token: str) -> bool:
    """Returns whether the call has a template."""
    return token in KNOWN and function_of(token) in DEFINITIONS
