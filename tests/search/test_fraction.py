import pytest
from oracle import claim, claims, refutes, term

from resimind_lean.search.fraction import settle
from resimind_lean.search.methods import Search
from resimind_lean.terms.term import nonzero


def settled(text, known):
    return settle(Search([nonzero(term(text)), *known]), [term(text)], known)


@pytest.mark.parametrize(
    ("divisor", "hyps"),
    [
        ("x^2 + 1", ()),
        ("x + y", ("x > 0", "y >= 0")),
        ("x", ("x*y = 1",)),
        ("x^2 - 1", ("x != 1", "x != -1")),
    ],
)
def test_a_divisor_that_cannot_be_zero_gets_a_proof(divisor, hyps):
    known = claims(*hyps)
    found = settled(f"1/({divisor})", known)
    ((stated, proof),) = found.lemmas
    assert (stated, found.conditions, found.zero) == (nonzero(term(divisor)), [], None)
    assert refutes(proof, [*known, stated.negation()])


def test_other_divisors_become_conditions_inner_ones_first():
    assert settled("1/(1 + 1/x)", []).conditions == claims("x != 0", "1 + 1/x != 0")


def test_a_zero_divisor_gets_a_proof():
    known = claims("x = y")
    stated, proof = settled("1/(x - y)", known).zero
    assert stated == claim("x - y = 0")
    assert refutes(proof, [*known, stated.negation()])
