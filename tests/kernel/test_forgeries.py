"""The kernel, not Python, is what stands between a bad certificate and `proved`."""

import pytest

from resimind_lean.kernel.theorem import Submission, Theorem
from resimind_lean.lean.protocol import Certify
from resimind_lean.reading.draft import Draft


def claim(text):
    draft = Draft()
    draft.load({"text": text})
    return draft.read().claims[0]


def accepted(lean, goal, hyps=(), **certificate):
    request = Certify(goal=claim(goal), hyps=tuple(map(claim, hyps)), **certificate)
    outcome = Submission(lean.pool, request).outcome()
    if not isinstance(outcome, Theorem):
        assert outcome.reason == "the kernel refused the proof"
    return isinstance(outcome, Theorem)


# With no hypothesis the dense checker runs unrolled; with one, by reflection.
@pytest.fixture(params=[("dense", ()), ("dense", ("1 = 1",)), ("sparse", ())], ids=str)
def with_bounds(request, lean):
    checker, hyps = request.param

    def with_bounds(goal, count, radix, base, weight=1000):
        method = {"checker": checker, "count": count, "radix": radix, "base": base}
        return accepted(lean, goal, hyps, proof={"method": method | {"weight": weight}})

    return with_bounds


def test_honest_bounds_pass(with_bounds):
    assert with_bounds("(x + y)^2 = x^2 + 2xy + y^2", count=2, radix=3, base=10)


def test_too_small_a_base(with_bounds):
    assert not with_bounds("x = 10", count=1, radix=2, base=10)
    assert not with_bounds("10x = 0", count=1, radix=2, base=10)


def test_a_wrong_degree_bound(with_bounds):
    # With radix 2, both x^2 and y get the key 2.
    assert not with_bounds("x^2 = y", count=2, radix=2, base=10)
    assert not with_bounds("x^2 = y", count=2, radix=2, base=10, weight=1)
    assert not with_bounds("x^2 = y", count=2, radix=2, base=10, weight=0)


def test_a_variable_left_uncounted(with_bounds):
    assert not with_bounds("x + y = x", count=1, radix=2, base=10)


def test_a_false_identity_with_the_workers_own_bounds(lean):
    assert not accepted(lean, "(x + y)^2 = x^2 + y^2")


def test_a_counterexample_that_is_none(lean):
    assert accepted(lean, "x^2 = x", point={"x": ("2",)})
    assert not accepted(lean, "x^2 = x", point={"x": ("1",)})
    assert not accepted(lean, "x^2 = x", ["x < 2"], point={"x": ("2",)})
    assert not accepted(lean, "x/x = 1", ["x != 0"], point={"x": ("0",)})


def test_leans_division_by_zero_is_out_of_reach(lean):
    assert not accepted(lean, "1/0 = 0")
    assert not accepted(lean, "x/x = 1")
    assert not accepted(lean, "x/x = 1", ["y != 0"])
    assert accepted(lean, "x/x = 1", ["x != 0"])


def test_a_witness_must_exclude_zero_by_its_shape(lean):
    assert not accepted(lean, "x = 1", proof={"witness": ["num", "0"]})
    assert not accepted(lean, "x = 1", proof={"witness": ["mul", ["fact", 0], ["any", ["0"]]]})


def test_nothing_else_makes_a_theorem():
    with pytest.raises(TypeError):
        Theorem(object(), Certify(goal=claim("1 = 2")), 0)
