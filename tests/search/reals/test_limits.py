"""A value that is too large is declined before the work starts, and not when time runs out."""

from time import monotonic, process_time

import pytest
from oracle import claim

from resimind_lean.search.suggesting import suggest

TOO_LARGE = {
    "(10^9)! > 1": "the argument of a factorial is above the limit of 20,000",
    "binom(10^9, 10^8) > 1": "the lower argument of a binomial is above the limit of 20,000",
    "9^9^9^9 > 1": "the number of bits in a power is above the limit of 4,000,000",
    "exp(10^9) > 2": "the exponent is above the limit of 100,000",
    "sum(1/k, k, 1, 10^6) > 14": "the number of terms is above the limit of 10,000",
    "sum(sqrt(k), k, 1, 10^6) > 14": "the number of terms is above the limit of 10,000",
}


@pytest.mark.parametrize(("text", "reason"), TOO_LARGE.items())
def test_the_limit_is_named(lean, text, reason):
    result = lean.check(text)
    assert (result.status, result.residual.reason) == ("unknown", reason)


@pytest.mark.parametrize("text", TOO_LARGE)
def test_little_work_is_done_however_much_time_there_is(text):
    start = process_time()
    assert suggest(claim(text), [], 600).kind == "limit"
    assert process_time() - start < 2


@pytest.mark.parametrize("seconds", [0.001, 0.01, 0.05, 0.3])
def test_a_search_that_runs_out_of_time_says_so(seconds):
    goal, start = claim("sin(x)^2*sin(y)^2*sin(z)^2 <= x^2*y^2*z^2"), monotonic()
    found = suggest(goal, [], seconds)
    assert found.kind == "timeout" or monotonic() - start < seconds + 0.05
