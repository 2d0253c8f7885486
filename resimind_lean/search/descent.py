"""Counterexamples too rare for guessing, by numerical minimisation. Floats only suggest points."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from resimind_lean.search.algebra import Polynomial, nearest
from resimind_lean.search.clock import check_time
from resimind_lean.search.facts import ORDERS
from resimind_lean.search.methods import Search
from resimind_lean.terms.term import Claim, rational
from resimind_lean.terms.values import Point

_STARTS = 8  # Random starting points, at three scales and with both signs.
_MARGIN = 1e-4  # Keeps a point inside its bounds, so that it still is once rounded.
_DENOMINATORS = (1, 4, 20, 1000, 10**6)  # Of the roundings that are tried, the simplest first.
Vector = NDArray[np.float64]


def _numeric(polynomial: Polynomial) -> Callable[[Vector], float]:
    exponents = np.array(polynomial.monoms(), dtype=float).reshape(len(polynomial), -1)
    size = max(map(abs, polynomial.coeffs()))
    coefficients = np.array([float(value / size) for value in polynomial.coeffs()])
    return lambda x: float(coefficients @ np.prod(x**exponents, axis=1))


def descend(search: Search, claims: Sequence[Claim]) -> Point | None:
    """Returns a point at which all the claims hold, or None if it finds none.

    It maximises the margin by which the last claim, an inequality, holds, subject to the others.
    """
    ring = search.ring
    ratios = [(claim.relation, ring.ratio(claim.difference())) for claim in claims]
    if claims[-1].relation not in ORDERS or any(ratio.above.is_zero() for _, ratio in ratios):
        return None
    equations = [_numeric(ratio.above) for relation, ratio in ratios if relation == "="]
    *bounds, aim = (
        _numeric(r.above * r.denominator) for relation, r in ratios if relation in ORDERS
    )
    constraints = [{"type": "eq", "fun": equation} for equation in equations]
    constraints += [
        {"type": "ineq", "fun": lambda x, bound=bound: bound(x) - _MARGIN} for bound in bounds
    ]
    count, chance = len(ring.atoms), np.random.default_rng(0)
    for attempt in range(_STARTS if count else 0):
        check_time()
        reach = 3 * 10 ** (attempt % 3)
        with warnings.catch_warnings(action="ignore"):
            start = chance.uniform(-reach * (attempt % 2), reach, count) / 3
            found = minimize(
                lambda x: -aim(x),
                start,
                method="SLSQP",
                bounds=[(-reach, reach)] * count,
                constraints=constraints,
            )
        if found.fun < -1e-12 and np.isfinite(found.x).all():
            for denominator in _DENOMINATORS:
                # As many variables as there are equations are left for the exact solver.
                pins = [
                    Claim("=", atom, rational(nearest(v, denominator)))
                    for atom, v in zip(ring.atoms, found.x, strict=True)
                ]
                if (point := search.point([*claims, *pins[len(equations) :]], 3)) is not None:
                    return point
    return None
