"""Terms as FLINT polynomials and rational functions, and back.

FLINT cannot be interrupted, so the size of each product and power is estimated first. Arithmetic
here raises `GaveUp` at a limit, and `TooHardError` if a hurried search meets a slow step.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import comb, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from resimind_lean.errors import TooHardError
from resimind_lean.search.clock import GaveUp, check_time, is_hurried
from resimind_lean.terms.term import (
    Leaves,
    Term,
    calls,
    evaluate,
    has_calls,
    power,
    product,
    signed_sum,
    start_of,
    variables,
)
from resimind_lean.terms.values import exact

Polynomial = fmpq_mpoly
MAX_MONOMIALS = 200_000  # The kernel could not check a longer polynomial in useful time.
_MAX_WORK = 200_000_000  # Products of monomials in one step: about a second.
_MAX_GENERATORS = 2_000  # Every monomial stores an exponent for each.
_HIGHEST_FACTORED = 200  # The degree beyond which factoring may not end.
# Beyond these, a step is too slow for a process that cannot be stopped.
_HURRIED_MONOMIALS, _HURRIED_DEGREE, _HURRIED_WORK = 5_000, 64, _MAX_WORK // 20


def unknowns_in(polynomial: Polynomial) -> frozenset[int]:
    """Returns the numbers of the generators that occur in the polynomial."""
    return frozenset(index for index, degree in enumerate(polynomial.degrees()) if degree > 0)


def checked_product(a: Polynomial, b: Polynomial) -> Polynomial:
    """Returns `a * b`, or raises `GaveUp` if that would be too large."""
    pairs = len(a) * len(b)
    if pairs > MAX_MONOMIALS:
        box = prod(int(m + n) + 1 for m, n in zip(a.degrees(), b.degrees(), strict=True))
        count = len(a.degrees())
        simplex = comb(int(a.total_degree() + b.total_degree()) + count, count)
        _limit(min(pairs, box, simplex) // 10, pairs)
    return _small_enough(a * b)


def _checked_power(a: Polynomial, k: int) -> Polynomial:
    if len(a) > 1 and k > 1:
        box = prod(int(degree) * k + 1 for degree in a.degrees())
        monomials = min(box, comb(len(a) + k - 1, k)) if min(len(a), k) < 1000 else box
        _limit(monomials, monomials * max(len(a), k // 8) * 8)
    return _small_enough(a**k)


def _small_enough(polynomial: Polynomial) -> Polynomial:
    """A hurried search stops at a polynomial whose factors or roots could take long to find."""
    check_time()
    large = len(polynomial) > _HURRIED_MONOMIALS or polynomial.total_degree() > _HURRIED_DEGREE
    if large and len(polynomial) > 1 and is_hurried():
        raise TooHardError
    return polynomial


def _limit(monomials: int, work: int) -> None:
    if monomials > MAX_MONOMIALS or work > _MAX_WORK:
        raise GaveUp(f"multiplying out would pass the limit of {MAX_MONOMIALS:,} terms")
    if work > _HURRIED_WORK and is_hurried():
        raise TooHardError


def nearest(value: float, denominator: int) -> fmpq:
    """Returns the closest fraction whose denominator is at most the one given."""
    return fmpq(*Fraction(value).limit_denominator(denominator).as_integer_ratio())


def completed_squares(matrix: Sequence[Sequence[fmpq]]) -> list[tuple[fmpq, list[fmpq]]] | None:
    """Writes `x·Mx` as a sum of `weight * (direction·x)^2`, for a symmetric matrix `M`.

    Returns the positive weights with their directions, or None if the form can be negative.
    """
    rows, squares = [list(row) for row in matrix], []
    for i, row in enumerate(rows):
        if row[i] < 0 or (not row[i] and any(row[i:])):
            return None
        if row[i]:
            direction = [fmpq(0)] * i + [value / row[i] for value in row[i:]]
            squares.append((row[i], direction))
            for j, ratio in enumerate(direction[i + 1 :], i + 1):
                if ratio:
                    rows[j][j:] = [a - ratio * b for a, b in zip(rows[j][j:], row[j:], strict=True)]
    return squares


class Ratio:
    """A quotient of polynomials in lowest terms.

    `below` is None for a polynomial, the usual case. A zero denominator raises `ZeroDivisionError`.
    """

    __slots__ = ("above", "below")

    def __init__(self, above: Polynomial, below: Polynomial | None = None) -> None:
        if below is not None:
            if below.is_zero():
                raise ZeroDivisionError
            shared = above.gcd(below) * below.leading_coefficient()
            above, below = above / shared, below / shared
        self.above, self.below = above, None if below is None or below.is_one() else below

    @property
    def denominator(self) -> Polynomial:
        """The denominator, which is one for a polynomial."""
        return self.above.context().constant(1) if self.below is None else self.below

    def __add__(self, other: "Ratio") -> "Ratio":
        if self.below is None and other.below is None:
            return Ratio(self.above + other.above)
        mine, theirs = self.denominator, other.denominator
        shared = mine.gcd(theirs)
        mine, theirs = mine / shared, theirs / shared
        above = checked_product(self.above, theirs) + checked_product(other.above, mine)
        return Ratio(above, checked_product(self.denominator, theirs))

    def __neg__(self) -> "Ratio":
        return Ratio(-self.above, self.below)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + -other

    def __mul__(self, other: "Ratio") -> "Ratio":
        above = checked_product(self.above, other.above)
        if self.below is None and other.below is None:
            return Ratio(above)
        return Ratio(above, checked_product(self.denominator, other.denominator))

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return self * Ratio(other.denominator, other.above)

    def __pow__(self, k: int) -> "Ratio":
        below = None if self.below is None else _checked_power(self.below, k)
        return Ratio(_checked_power(self.above, k), below)


def _over(term: Term, denominator: object) -> Term:
    return term if denominator == 1 else (*term, str(denominator), "/")


def _scaled(coefficient: fmpq, factors: list[Term]) -> tuple[bool, Term]:
    top = abs(coefficient.p)
    term = product([(str(top),), *factors] if top != 1 else factors)
    return coefficient < 0, _over(term, coefficient.q)


class Ring:
    """Polynomials whose generators, the `atoms`, are the variables and calls of some terms.

    With `as_atoms`, the terms are themselves the atoms.
    """

    def __init__(self, terms: Iterable[Term], *, as_atoms: bool = False) -> None:
        self._ratios: dict[Term, Ratio] = {}
        self._factors: dict[str, tuple[fmpq, Sequence[tuple[Polynomial, int]]]] = {}
        terms = list(terms)
        self._calls = has_calls(terms)
        self.atoms: list[Term] = terms if as_atoms else [(f"${name}",) for name in variables(terms)]
        if self._calls and not as_atoms:
            self.atoms += calls(terms)
        if len(self.atoms) > _MAX_GENERATORS:
            raise GaveUp(f"there are more than {_MAX_GENERATORS:,} variables")
        self.context = fmpq_mpoly_ctx.get(("x", len(self.atoms) or 1), "degrevlex")
        self._index = {atom: i for i, atom in enumerate(self.atoms)}
        self._leaves = Leaves(lambda digits: Ratio(self.constant(exact(digits))), self._generator)

    def constant(self, value: fmpq | int) -> Polynomial:
        """Returns the number as a polynomial."""
        return self.context.constant(value)

    def _position(self, name: str) -> int:
        index = self._index.get((f"${name}",))
        return int(name[1:]) if index is None else index

    def _generator(self, name: str) -> Ratio:
        return Ratio(self.context.gen(self._position(name)))

    def ratio(self, term: Term) -> Ratio:
        """Returns the term multiplied out. Raises `ZeroDivisionError` if a divisor is zero."""
        if term not in self._ratios:
            check_time()
            plain = self._without_calls(term) if self._calls else term
            self._ratios[term] = evaluate(plain, self._leaves)
        return self._ratios[term]

    def value(self, term: Term, point: Sequence[fmpq]) -> fmpq:
        """Returns the term's value at a point that has a number for each atom."""
        leaves = Leaves(exact, lambda name: point[self._position(name)])
        return evaluate(self._without_calls(term) if self._calls else term, leaves)

    def factor(self, polynomial: Polynomial) -> tuple[fmpq, Sequence[tuple[Polynomial, int]]]:
        """Returns the constant factor, and the others with their exponents.

        A polynomial of very high degree is returned as its own single factor.
        """
        if polynomial.total_degree() > _HIGHEST_FACTORED and len(polynomial) > 1:
            return fmpq(1), [(polynomial, 1)]
        if (key := str(polynomial)) not in self._factors:
            _small_enough(polynomial)
            self._factors[key] = polynomial.factor()
        return self._factors[key]

    def content(self, polynomial: Polynomial) -> fmpq:
        """Returns the positive number by which to divide, to leave coprime whole coefficients."""
        return reduce(fmpq.gcd, polynomial.coeffs(), fmpq(0))

    def compact(self, polynomial: Polynomial) -> Term:
        """Returns a term with one division at most, which the kernel checks much faster."""
        scale = self.content(polynomial).q
        return _over(self.term(polynomial * scale), scale)

    def _without_calls(self, term: Term) -> list[str]:
        tokens = []
        end = len(term)
        while end:
            start = start_of(term, end) if term[end - 1][0] == "@" else end - 1
            is_call = term[end - 1][0] == "@"
            tokens.append(f"$\0{self._index[term[start:end]]}" if is_call else term[start])
            end = start
        return tokens[::-1]

    def monomial(self, exponents: Iterable[int], coefficient: fmpq) -> tuple[bool, Term]:
        """Returns whether the monomial is negative, and the term for its absolute value."""
        factors = [power(atom, int(k)) for atom, k in zip(self.atoms, exponents, strict=False) if k]
        return _scaled(coefficient, factors)

    def term(self, polynomial: Polynomial) -> Term:
        """Returns the polynomial as a sum of monomials, those of highest degree first."""
        return signed_sum(self.monomial(*each) for each in polynomial.terms())

    def factored(self, polynomial: Polynomial) -> Term:
        """Returns the polynomial as a product of its factors."""
        content, factors = self.factor(polynomial)
        parts = [power(self.term(factor), int(k)) for factor, k in factors]
        return signed_sum([_scaled(content, parts)])

    def quotient(self, ratio: Ratio) -> Term:
        """Returns the ratio as a term.

        A fraction gets whole coefficients and a factored divisor.
        """
        if ratio.below is None:
            return self.term(ratio.above)
        scale = fmpq(1)
        for coefficient in (*ratio.above.coeffs(), *ratio.below.coeffs()):
            scale *= (coefficient * scale).q
        return (*self.term(ratio.above * scale), *self.factored(ratio.below * scale), "/")
