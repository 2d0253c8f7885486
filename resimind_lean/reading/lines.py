"""Whether a line goes on from the one above, or starts a statement of its own."""

from collections.abc import Iterable, Sequence
from typing import get_args

from resimind_lean.reading.words import CONDITIONS
from resimind_lean.terms.term import Comparison

COMPARISONS = frozenset(get_args(Comparison))
RELATIONS = COMPARISONS | {"≈", "≡", "≢", "∣", "∤", "∈"}
ARROWS = frozenset({"=>", "<=>"})
BREAK = "\n"
# No typed text yields the tokens that start with ⊕.
GAP = "⊕gap"
"""A wide space between two operands, which therefore do not multiply."""
GLUED = "⊕glued"
"""Stands before a `!=` that touches its left side, and so could be a factorial and `=`."""
MIXED = "⊕mixed"
"""Joins the halves of a mixed number such as 3½."""
MODULO = "⊕mod"
"""Stands before the bracket of `(mod m)`."""
DERIVATIVE = "⊕d/d"
"""Stands before the variable of a derivative."""
ROUNDED = "⊕rounded"
"""A remark on rounding. `:place:-2` or `:figures:3` may follow."""
SET = "⊕set:"
"""Starts a kind of number, such as `positive-integer`."""
Located = tuple[str, int]
_JOINING = RELATIONS | ARROWS | {"*", "/", "÷", "^", "or", "and"}
_PUNCTUATION = (",", ".", ";")


def goes_on(last: str, first: str, *, both_claim: bool) -> bool:
    """`last` ends the line above and `first` starts this one. `both_claim` if each has a relation."""
    if (
        first in _JOINING
        or first in (")", "]", "}")
        or last in _JOINING
        or last in ("+", "-", "±", "(", "[", "{")
    ):
        return True
    return first == "+" or (first == "-" and not both_claim)


def with_breaks(lines: Iterable[Sequence[Located]]) -> list[Located]:
    """One list of tokens, with `BREAK` between statements, and no punctuation at the ends of lines."""
    joined: list[Located] = []
    has_relation = has_margin = False
    for line in filter(None, lines):
        claims = any(token in RELATIONS for token, _ in line)
        first = line[0][0]
        while joined and (
            joined[-1][0] in _PUNCTUATION
            or (joined[-1][0] in ARROWS and first in RELATIONS | ARROWS)
        ):
            joined.pop()
        if joined and joined[-1][0] == first and first in RELATIONS:
            joined.pop()  # Some people write the sign at the end of one line and the start of the next.
        # A line does not go on from a condition or a second column in the line above.
        if joined and (
            (has_margin and first not in ARROWS)
            or not goes_on(joined[-1][0], first, both_claim=claims and has_relation)
        ):
            joined.append((BREAK, line[0][1]))
            has_relation = False
        joined += line
        has_relation |= claims
        tokens = [token for token, _ in line]
        second_column = tokens[tokens.index(GAP) :] if GAP in tokens else ()
        has_margin = not (CONDITIONS.isdisjoint(tokens[1:]) and RELATIONS.isdisjoint(second_column))
    return joined
