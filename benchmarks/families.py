"""Freshly generated identities, as rows for `check`."""

import random
from itertools import permutations
from math import prod

from flint import fmpz_mpoly_ctx

# Terms in the expansion: variables, linear factors, and whether each has a constant term.
_LINEAR = {6: (2, 2, True), 43: (3, 8, False), 200: (4, 6, True), 1000: (4, 10, True)}
# Terms in the expansion: variables, factors, monomials in each, and their highest exponent.
_SCATTERED = {6: (3, 2, 3, 1), 43: (3, 3, 4, 2), 200: (3, 4, 6, 2), 1000: (4, 4, 8, 2)}


def _coefficient(chance: random.Random) -> int:
    return chance.choice((-1, 1)) * chance.randint(1, 9)


def linear_factors(chance: random.Random, terms: int) -> list:
    count, factors, with_constant = _LINEAR[terms]
    context = fmpz_mpoly_ctx.get(tuple("xyzw"[:count]), "degrevlex")
    parts = [*context.gens(), *[context.constant(1)] * with_constant]
    return [sum(_coefficient(chance) * part for part in parts) for _ in range(factors)]


def scattered_factors(chance: random.Random, terms: int) -> list:
    """A few sums of random monomials: higher in degree, and easier for `grind`."""
    count, factors, monomials, top = _SCATTERED[terms]
    context = fmpz_mpoly_ctx.get(tuple("xyzw"[:count]), "degrevlex")

    def monomial():
        return context.term(_coefficient(chance), [chance.randint(0, top) for _ in range(count)])

    while True:
        sums = [sum(monomial() for _ in range(monomials)) for _ in range(factors)]
        if abs(len(prod(sums)) - terms) <= terms // 10:
            return sums


def expansion(chance: random.Random, terms: int, factors=linear_factors, *, wrong=False) -> dict:
    """A product of sums beside its expansion, which `wrong` spoils in one coefficient."""
    sums = factors(chance, terms)
    expanded = prod(sums)
    if wrong:
        expanded += expanded.context().term(1, chance.choice(expanded.monoms()))
    return {"lhs": "*".join(f"({factor})" for factor in sums), "rhs": str(expanded)}


def _times(a: list[dict], b: list[dict]) -> list[dict]:
    """The Cayley-Dickson product, with each component as monomial to coefficient."""
    if len(a) == 1:
        return [{tuple(sorted(m + n)): c * d for m, c in a[0].items() for n, d in b[0].items()}]

    def negated(v):
        return [{m: -c for m, c in part.items()} for part in v]

    def conjugate(v):
        return v[:1] + negated(v[1:])

    def added(u, v):
        return [x | y for x, y in zip(u, v, strict=True)]

    half = len(a) // 2
    p, q, r, s = a[:half], a[half:], b[:half], b[half:]
    first = added(_times(p, r), negated(_times(conjugate(s), q)))
    return first + added(_times(s, p), _times(q, conjugate(r)))


def eight_square(chance: random.Random) -> dict:
    xs, ys = ([f"{letter}{i}" for i in chance.sample(range(1, 9), 8)] for letter in "xy")
    parts = _times([{(x,): 1} for x in xs], [{(y,): 1} for y in ys])
    sums = ["".join(f" {'+-'[c < 0]} {'*'.join(m)}" for m, c in part.items()) for part in parts]
    norms = [" + ".join(f"{name}^2" for name in names) for names in (xs, ys)]
    return {"lhs": f"({norms[0]})*({norms[1]})", "rhs": " + ".join(f"({s})^2" for s in sums)}


def _determinant(matrix: list[list[str]]) -> str:
    text = ""
    for order in permutations(range(len(matrix))):
        inversions = sum(a > b for i, a in enumerate(order) for b in order[i + 1 :])
        text += f" {'+-'[inversions % 2]} " + "*".join(matrix[i][j] for i, j in enumerate(order))
    return f"({text})"


def determinant_product(chance: random.Random, size: int) -> dict:
    """det(AB) = det(A) det(B)."""
    indices = chance.sample(range(1, size + 1), size)
    a, b = ([[f"{letter}{i}{j}" for j in indices] for i in indices] for letter in "ab")
    span = range(size)
    both = [[f"({' + '.join(f'{a[i][k]}*{b[k][j]}' for k in span)})" for j in span] for i in span]
    return {"lhs": _determinant(both), "rhs": f"{_determinant(a)}*{_determinant(b)}"}
