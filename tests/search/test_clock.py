from types import SimpleNamespace

import pytest

from resimind_lean.errors import TooHardError
from resimind_lean.search import clock
from resimind_lean.search.clock import GaveUp, Limit, check_time, is_hurried, paused, seconds_left


@pytest.fixture
def time(monkeypatch):
    time = SimpleNamespace(now=0)
    monkeypatch.setattr(clock, "monotonic", lambda: time.now)
    return time


def test_an_inner_limit_can_only_shorten_the_outer(time):
    with Limit(10):
        with Limit(100):
            assert seconds_left() == 10
        with Limit(1):
            time.now = 2
            with pytest.raises(GaveUp) as raised:
                check_time()
        assert raised.value.cause is clock.TIMED_OUT
        assert seconds_left() == 8


def test_a_pause_costs_no_time(time):
    with Limit(10, patience=5):
        with paused():
            time.now = 100
        assert seconds_left() == 5


def test_a_hurried_search_is_too_hard_once_patience_ends(time):
    with Limit(10, patience=1):
        assert is_hurried()
        time.now = 2
        with pytest.raises(TooHardError):
            check_time()
    assert not is_hurried()
