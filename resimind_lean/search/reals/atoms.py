"""A term seen as a rational function of its *atoms*: its variables and its outermost calls."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from flint import fmpq

from resimind_lean.search.algebra import Polynomial, Ratio, Ring
from resimind_lean.terms.building import Expr, total
from resimind_lean.terms.functions import RELATION_TOKENS, is_opaque, name_of
from resimind_lean.terms.term import Term, has_calls, operands, start_of, summands
from resimind_lean.terms.values import value_at

_LONGEST_UNCOLLECTED = 100  # Tokens.


def _spans(term: Term) -> list[tuple[int, int]]:
    found, end = [], len(term)
    while end:
        token = term[end - 1]
        if token[0] in "$@" and token not in RELATION_TOKENS:
            found.append((start_of(term, end), end))
            end = found[-1][0]
        else:
            end -= 1
    return found[::-1]


def atoms_of(terms: Iterable[Term]) -> list[Term]:
    """Returns the distinct atoms of the terms, in order."""
    return list({term[start:end]: None for term in terms for start, end in _spans(term)})


def with_atoms(term: Term, values: Mapping[Term, Term]) -> Term:
    """Returns the term with a value in place of each atom that has one."""
    tokens, done = list[str](), 0
    for start, end in _spans(term):
        if (value := values.get(term[start:end])) is not None:
            tokens += term[done:start] + value
            done = end
    return (*tokens, *term[done:])


def head(a: Expr | Term) -> tuple[str, list[Expr]]:
    """Returns the function that a term calls at its root, or an empty name, and its operands."""
    term = a.term if isinstance(a, Expr) else a
    if term[-1][0] != "@":
        return "", []
    return name_of(term[-1]), [Expr(each) for each in operands(term)]


def is_closed(term: Term) -> bool:
    """Returns whether the term has no variable and no opaque function."""
    return not any(token[0] == "$" or is_opaque(token) for token in set(term))


def number(a: Expr) -> fmpq | None:
    """Returns the value of a term that has no atoms, or else None."""
    if any(token[0] in "$@" for token in a.term):
        return None
    return value_at(a.term, {})


class Factors(NamedTuple):
    """A number times powers of polynomials that cannot be split. An exponent may be negative."""

    content: fmpq
    powers: list[tuple[Expr, int]]


class Expansion:
    """A term multiplied out. Equal terms give the same one, because the atoms are sorted."""

    def __init__(self, a: Expr, *others: Term) -> None:
        self.ring = Ring(sorted(atoms_of([a.term, *others])), as_atoms=True)
        self.ratio = self.ring.ratio(a.term)

    def expr(self, value: Polynomial | Ratio) -> Expr:
        """Returns a polynomial or a ratio of this ring as a term."""
        return Expr(
            self.ring.quotient(value) if isinstance(value, Ratio) else self.ring.term(value)
        )

    def pieces(self) -> list[tuple[fmpq, Expr]]:
        """Returns the summands, each as a coefficient and the rest. Fractions are made proper."""
        above, below = self.ratio.above, self.ratio.denominator
        whole, rest = divmod(above, below)
        monomial = self.ring.context.term
        return [
            (coefficient, self.expr(Ratio(monomial(fmpq(1), exponents), divisor)))
            for part, divisor in ((whole, None), (rest, below))
            for exponents, coefficient in part.terms()
        ]

    def constant(self) -> fmpq:
        """Returns the summand that is a plain number."""
        return next((c for c, rest in self.pieces() if rest.term == ("1",)), fmpq(0))

    def factors(self) -> Factors:
        """Returns the term as a product."""
        (top, above), (bottom, below) = map(
            self.ring.factor, (self.ratio.above, self.ratio.denominator)
        )
        powers = [(self.expr(factor), int(k)) for factor, k in above]
        return Factors(top / bottom, powers + [(self.expr(factor), -int(k)) for factor, k in below])


def collected(a: Expr) -> Expr:
    """Returns a long closed sum with like terms added up, if that makes it far shorter.

    Rewriting would otherwise write out the value of a call once for each time that it occurs.
    """
    if len(a.term) > _LONGEST_UNCOLLECTED and a.term[-1] in "+-" and is_closed(a.term):
        parts, counts = summands(a.term), Counter[Term]()
        for minus, part in parts:
            counts[part] += -1 if minus else 1
        if 4 * len(counts) < len(parts) and has_calls(counts):
            return total(count * Expr(part) for part, count in counts.items())
    return a


def scaled(coefficient: fmpq, a: Expr) -> Expr:
    """Returns a piece of an `Expansion` as a term, in the form that an expansion gives."""
    expansion = Expansion(a * coefficient)
    return expansion.expr(expansion.ratio)


def multiplied(powers: Iterable[tuple[Expr, int]], start: Expr) -> Expr:
    """Returns `start` times the powers."""
    for base, exponent in powers:
        power = base if abs(exponent) == 1 else base ** abs(exponent)
        if exponent:
            start = (
                start / power if exponent < 0 else power if start.term == ("1",) else start * power
            )
    return start
