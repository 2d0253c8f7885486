"""Rows end in time whatever Python is doing, and only heavy work starts processes."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Timer
from time import monotonic, sleep

import psutil
import pytest

from resimind_lean import Session
from resimind_lean.chains import dispatch
from resimind_lean.lean.cancelling import cancelled_by
from resimind_lean.lean.scheduler import Role


def nested(depth):
    return "1/(1 + " * depth + "x" + ")" * depth


ENDLESS = f"{nested(900)} = 1*{nested(900)}"


def row_workers(session):
    return session.scheduler[Role.ROWS].workers


def test_a_small_call_starts_one_process(lean):
    before = set(psutil.Process().children(recursive=True))
    with Session(jobs=4) as session:
        assert session.check("x/x = 1", hyps=["x > 0"])
        assert len(set(psutil.Process().children(recursive=True)) - before) == 1


@pytest.mark.parametrize(
    "row",
    [
        ENDLESS,
        f"{nested(160)} = x",
        "x^2 = 4 => " + " or ".join(f"x = {n}" for n in range(-2, 3000)),
        " = ".join([f"({' + '.join('abcdefghkm')})^6"] * 40),
    ],
    ids=["search", "repair", "values", "kernel"],
)
def test_a_row_ends_within_twice_its_time_out(lean, row):
    with Session(jobs=1, timeout=3) as session:
        assert session.check("1 = 1")
        start = monotonic()
        assert session.check(row).status in ("unknown", "refuted")
        assert monotonic() - start < 6
        assert session.check("2 = 2")


def test_so_does_one_whose_search_cannot_be_interrupted(lean):
    with Session(jobs=1, timeout=3) as session:
        assert session.check("1 = 1")
        Timer(2.5, lambda: os.kill(row_workers(session)[0].pid, signal.SIGSTOP)).start()
        start = monotonic()
        assert "timed out" in session.check(ENDLESS).residual.reason
        assert monotonic() - start < 6


def test_slow_rows_do_not_hold_up_other_callers(lean):
    with Session(jobs=2) as session, ThreadPoolExecutor(8) as threads:
        slow = [threads.submit(session.check, ENDLESS) for _ in range(8)]
        while not row_workers(session):
            sleep(0.05)
        assert [session.check(f"{n} = {n}").status for n in range(50)] == ["proved"] * 50
        assert not any(each.done() for each in slow)
        session.close()
    assert {each.result().status for each in slow} == {"unknown"}


def test_a_caller_that_leaves_frees_its_worker(lean):
    with Session(jobs=1) as session, cancelled_by(left := Event()):
        Timer(3, left.set).start()
        assert "cancelled" in session.check(ENDLESS).residual.reason
        assert [worker.load for worker in row_workers(session)] == [0]


def test_row_workers_give_the_results_of_the_callers_thread(lean, monkeypatch):
    class Own:
        """The caller's own object, which another process could not load."""

    rows = [
        {"id": n, "text": f"(x + {n})^2 = x^2 + {2 * n}x + {n * n + n % 3}"} for n in range(400)
    ]
    rows[200:200] = [
        "1 +",
        "x^70 + 1 > x^35",
        {"text": "x/x = 1", "source": Own()},
        "sqrt(x) = sqrt(x)",
    ]
    with Session(jobs=1) as alone:
        expected = [result.model_dump() for result in alone.check_many(rows)]
    monkeypatch.setattr(dispatch, "_SECONDS_TO_START", 0)
    with Session(jobs=2) as session:
        results = list(session.check_many(rows))
        assert len(row_workers(session)) == 2
    assert [result.model_dump() for result in results] == expected
    assert results[0].theorems[0][0].request.goal == results[0].links[0].claims[0]


def test_a_killed_row_worker_loses_nothing(lean, monkeypatch):
    monkeypatch.setattr(dispatch, "_SECONDS_TO_START", 0)
    with Session(jobs=2) as session:
        statuses = []
        for index, result in enumerate(session.check_many(f"{n}x = x*{n}" for n in range(1500))):
            if index == 100:
                os.kill(row_workers(session)[0].pid, signal.SIGKILL)
            statuses.append(result.status)
    assert statuses == ["proved"] * 1500


def test_large_numbers_are_not_written_out_for_each_term(lean):
    result = lean.check(" + ".join(["1e99990"] * 200) + " = 200e99990")
    assert result.status == "proved"
    assert len(result.model_dump_json()) < 10_000
    result = lean.check(" + ".join(["5000!"] * 200) + " = 0")
    assert result.status == "refuted"
    assert len(result.model_dump_json()) < 4 * 16_326  # The digits of one term.


@pytest.mark.parametrize(("step", "goal"), [("<", "x0 < x300"), ("= 1 +", "x0 = x300 + 300")])
def test_three_hundred_chained_hypotheses(lean, step, goal):
    hyps = [f"x{n} {step} x{n + 1}" for n in range(300)]
    with Session(timeout=15) as session:
        assert session.check(goal, hyps=hyps).status == "proved"
        assert session.check("x0 = x300", hyps=hyps).status == "refuted"
