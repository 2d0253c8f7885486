"""What a claim about real and complex numbers says, as a statement for the kernel.

This file is trusted. It adds that every part of the claim has a value, and it gives each term its
sort: a term is complex if it holds `i` outside `re`, `im` and `abs`, and otherwise real.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from resimind_lean.errors import InputError
from resimind_lean.terms.domain import divisors, requirements
from resimind_lean.terms.functions import IMAGINARY, is_opaque, name_of
from resimind_lean.terms.term import (
    CONNECTIVES,
    Claim,
    Term,
    apply,
    arity,
    calls,
    claim_with,
    has_calls,
    joined,
    sides,
)

_OPERATIONS = {"+": "add", "-": "sub", "*": "mul", "/": "div", "~": "neg", "@1:exp": "exp"}
_PARTS = ("re", "im")
_OF_COMPLEX = ("@1:re", "@1:im", "@1:conj")


class Statement(NamedTuple):
    """The hypotheses imply the goal, whatever the unknowns and the opaque functions are."""

    hyps: tuple[Claim, ...]
    goal: Claim

    @property
    def functions(self) -> list[str]:
        """The tokens of its opaque functions, in order of appearance."""
        tokens = dict.fromkeys(token for side in sides([self.goal, *self.hyps]) for token in side)
        return list(filter(is_opaque, tokens))


def is_beyond_polynomials(claims: Sequence[Claim]) -> bool:
    """Returns whether the claims use a connective or a function that has a meaning.

    A divisor inside an opaque call counts too, since a polynomial certificate cannot see it.
    """
    called = [side for side in sides(claims) if has_calls([side])]
    if any(token[0] == "@" and not is_opaque(token) for side in called for token in set(side)):
        return True
    return bool(divisors(calls(side for side in called if "/" in side)))


def granted(goal: Claim, hyps: Sequence[Claim]) -> list[Claim]:
    """Returns what the hypotheses take for granted: one about a call says that it has a value."""
    needed = requirements(sides(hyp for hyp in hyps if hyp != goal))
    return [each.claim for each in needed if each.call and not each.ranges]


def statement(
    goal: Claim, hyps: Sequence[Claim], point: Mapping[str, Term] | None = None
) -> Statement:
    """Returns the statement that the goal is defined and true wherever the hypotheses hold.

    With a `point`, it says that everything is defined there, and that only the goal is false.
    """
    needed = [each.formula for each in requirements(sides([*hyps, goal]))]
    if point is None:
        assumed = dict.fromkeys([*granted(goal, hyps), *hyps])
        shown = [*(each for each in needed if each not in assumed), goal]
        return Statement(tuple(map(with_sorts, assumed)), with_sorts(joined("and", shown)))
    values = {f"${name}": tuple(value) for name, value in point.items()}
    defined = (each.formula for each in requirements(values.values()))
    at_point = claim_with(joined("and", [*defined, *needed, *hyps, goal.negation()]), values)
    return Statement((), with_sorts(at_point))


def has_complex(term: Term) -> bool:
    """Returns whether the term has complex numbers, and so has a value only `with_sorts`."""
    return not {*IMAGINARY, *_OF_COMPLEX}.isdisjoint(term)


def with_sorts(claim: Claim) -> Claim:
    """Returns the claim about real numbers alone, in which complex operations have their own names."""
    tokens = claim.as_term()
    if not has_complex(tokens):
        return claim
    done: list[str] = []
    stack: list[tuple[bool, int]] = []  # Whether each operand is complex, and where it starts.
    for token in tokens:
        first = len(stack) - arity(token)
        given, start = stack[first:], stack[first][1] if arity(token) else len(done)
        if token in _OF_COMPLEX or any(is_complex for is_complex, _ in given):
            ends = [*(place for _, place in given[1:]), len(done)]
            parts = [(c, tuple(done[a:b])) for (c, a), b in zip(given, ends, strict=True)]
            is_complex, done[start:] = _complex_node(token, parts)
        else:
            is_complex = (token,) == IMAGINARY
            done.append(token)
        stack[first:] = [(is_complex, start)]
    return Claim.of(tuple(done))


def _complex_node(token: str, given: list[tuple[bool, Term]]) -> tuple[bool, Term]:
    """Whether a node that takes complex operands is complex itself, and its term."""
    name = name_of(token) if token[0] == "@" else ""
    terms = [term if is_complex else apply("Complex.of", term) for is_complex, term in given]
    if token in _OPERATIONS:
        return True, apply(f"Complex.{_OPERATIONS[token]}", *terms)
    if token[0] == "^":
        return True, apply("Complex.pow", terms[0], (token[1:],))
    if name == "pow" and given[0][1] == apply("e"):
        return True, apply("Complex.exp", terms[1])
    if name in (*_PARTS, "conj", "abs"):
        return name == "conj", apply("Complex.abs" if name == "abs" else name, *terms)
    if name in ("=", "!="):
        parts = (apply(name, *(apply(part, term) for term in terms)) for part in _PARTS)
        return False, apply(CONNECTIVES[name == "!="], *parts)
    raise InputError(f"`{name}` is not read for complex numbers")
