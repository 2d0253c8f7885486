"""How large a formula may be. Anything beyond is refused before any work is done on it."""

from collections.abc import Sequence

from resimind_lean.terms.term import arity

MAX_CHARACTERS = 5_000_000
MAX_NESTING = 2_000
MAX_RECURSION = 50
"""The nesting of bounds, bases and bracketed claims, which are read on Python's own stack."""
MAX_DIGITS = 100_000
MAX_MAGNITUDE = 4_000_000
"""The degree plus the bits of the numbers, once the powers are multiplied out."""


def too_large(term: Sequence[str], limit: int = MAX_MAGNITUDE) -> bool:
    """Whether the magnitude of some part of the term is above the limit."""
    stack: list[float] = []
    for token in term:
        kind = token[0]
        if kind in "*/":
            right = stack.pop()
            stack[-1] += right
        elif kind in "+-":
            right = stack.pop()
            stack[-1] = max(stack[-1], right)
        elif kind == "^":
            if len(token) > len(str(MAX_MAGNITUDE)) + 1:
                return True
            stack[-1] *= int(token[1:])
        elif kind == "@":
            first = len(stack) - arity(token)
            stack[first:] = [1]
        elif kind != "~":
            stack.append(1 if kind == "$" else int(token[0]).bit_length() + 3.33 * (len(token) - 1))
        if stack[-1] > limit:
            return True
    return False
