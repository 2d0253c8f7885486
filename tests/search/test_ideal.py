import sympy
from hypothesis import given, settings
from oracle import claims, is_zero, refutes, symbolic, terms

from resimind_lean.search.algebra import Ring
from resimind_lean.search.facts import Facts
from resimind_lean.search.ideal import Ideal
from resimind_lean.search.methods import Search
from resimind_lean.terms.term import ZERO, Claim, nonzero

SMALL = terms(leaves=4)


@settings(max_examples=40)
@given(SMALL, SMALL, SMALL)
def test_reduction_agrees_with_sympy(f, g, other):
    ring = Ring([f, g, other])
    ideal = Ideal(Facts(ring, [Claim("=", f, ZERO), Claim("=", g, ZERO)]))
    reduced = symbolic(ring.term(ideal.normal(ring.ratio(other).above)))
    basis = sympy.groebner([symbolic(f), symbolic(g)], *sympy.symbols("x y z"), domain="QQ")
    assert basis.contains(sympy.expand(symbolic(other) - reduced))
    assert is_zero(reduced) == basis.contains(sympy.expand(symbolic(other)))


@settings(max_examples=40)
@given(SMALL, SMALL, SMALL, SMALL)
def test_a_combination_of_the_equations_is_proved_zero(f, g, a, b):
    facts = [Claim("=", f, ZERO), Claim("=", g, ZERO), nonzero((*f, *a, "*", *g, *b, "*", "+"))]
    assert refutes(Search(facts).by_algebra(facts), facts)


def test_a_power_of_the_denial_may_be_needed():
    facts = claims("(x - y)^3 = 0", "x != y")
    assert refutes(Search(facts).by_algebra(facts), facts)


def test_facts_that_can_hold_have_no_contradiction():
    facts = claims("x*y = 0", "x != 0")
    assert Search(facts).by_algebra(facts) is None
