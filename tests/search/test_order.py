"""The search among inequalities: `order`, and below it `cone`, `linear`, `squares` and `faces`."""

import pytest
import sympy
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st
from oracle import claims, refutes

from resimind_lean.search.algebra import Ring
from resimind_lean.search.cone import Cone, solve_exactly
from resimind_lean.search.facts import Facts
from resimind_lean.search.ideal import Ideal
from resimind_lean.search.linear import by_products
from resimind_lean.search.methods import Search
from resimind_lean.search.squares import by_squares
from resimind_lean.terms.term import sides

TRIPLES = st.tuples(*[st.integers(-3, 3)] * 3)


def cone_of(stated):
    facts = Facts(Ring(sides(stated)), stated)
    return Cone(facts, Ideal(facts), facts.signed(lambda *_: None))


def form(triple):
    return "(({})*x + ({})*y + ({}))".format(*triple)


@given(st.lists(TRIPLES, min_size=1, max_size=3), TRIPLES)
def test_a_linear_system_is_solved_just_if_it_has_a_solution(columns, target):
    *sparse, wanted = ({(i,): fmpq(v) for i, v in enumerate(c)} for c in (*columns, target))
    weights = solve_exactly(sparse, wanted)
    matrix, right = sympy.Matrix(columns).T, sympy.Matrix(target)
    assert (weights is not None) == (matrix.rank() == matrix.row_join(right).rank())
    if weights:
        assert matrix * sympy.Matrix([sympy.Rational(str(w)) for w in weights]) == right


@settings(max_examples=30)
@given(TRIPLES, TRIPLES, st.integers(1, 5))
def test_products_of_facts_are_found(first, second, weight):
    f, g = form(first), form(second)
    stated = claims(f"{f} >= 0", f"{g} >= 0", f"{f}*{g} + {weight}*{f} + 1 <= 0")
    assert refutes(by_products(cone_of(stated), 2, 300), stated)


@settings(max_examples=30)
@given(st.lists(TRIPLES, min_size=1, max_size=3))
def test_sums_of_squares_are_found(roots):
    stated = claims(" + ".join(f"{form(root)}^2" for root in roots) + " + 1 <= 0")
    assert refutes(by_squares(cone_of(stated), 2, 300), stated)


@pytest.mark.parametrize("method", [by_products, by_squares])
def test_facts_that_can_hold_have_no_contradiction(method):
    assert method(cone_of(claims("x >= 0", "y >= 0", "x^2 + y^2 < 3x*y")), 4, 300) is None


@pytest.mark.parametrize(
    "texts",
    [
        ("x^2 + y^2 + z^2 < x*y + y*z + z*x",),
        ("x^4*y^2 + x^2*y^4 + z^6 < 3x^2*y^2*z^2",),
        (
            "x >= 0",
            "y >= 0",
            "z >= 0",
            "x*(x - y)(x - z) + y*(y - x)(y - z) + z*(z - x)(z - y) < 0",
        ),
        ("x + y = 1", "x*y > 1/4"),
        ("x^2 + y^2 = 0", "x != 0"),
    ],
)
def test_tight_inequalities_are_proved(texts):
    stated = claims(*texts)
    assert refutes(Search(stated).refute(stated, thorough=True), stated)
