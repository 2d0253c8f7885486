import pytest
from oracle import claim, claims, encoded_refutes

from resimind_lean.search.congruence import Congruences
from resimind_lean.search.methods import Search
from resimind_lean.terms.term import Claim, operands


def congruences(text):
    return Congruences(Search([claim(text)]), claim(text), [])


@pytest.mark.parametrize(
    "text",
    [
        "sin(x + y) = sin(y + x)",
        "exp((x + 1)^2) = exp(x^2 + 2x + 1)",
        "cos(sin(2x)) = cos(sin(x + x))",
    ],
)
def test_calls_are_equated_with_a_proof_for_each_argument(text):
    known = []
    for each in congruences(text).encoded([]):
        _, left, right = each["claim"]
        for *pair, proof in zip(operands(left), operands(right), each["arguments"], strict=True):
            assert encoded_refutes(proof, [*known, Claim("!=", *pair)])
        known.append(each["claim"])
    assert known[-1] == claim(text)


@pytest.mark.parametrize("text", ["sin(x) = sin(y)", "sin(x + y) = cos(y + x)"])
def test_different_calls_stay_apart(text):
    assert not congruences(text).found


def test_a_divisor_in_an_argument_becomes_a_condition():
    assert congruences("sin(x/x) = sin(1)").conditions == claims("x != 0")
