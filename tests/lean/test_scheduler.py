from concurrent.futures import Future
from time import sleep

import pytest

from resimind_lean import Session
from resimind_lean.lean import scheduler
from resimind_lean.lean.scheduler import Role
from resimind_lean.lean.window import in_order


def settled(worker):
    for _ in range(200):
        if not worker.running:
            return True
        sleep(0.02)
    return False


def test_an_idle_worker_makes_room_and_its_states_come_back(lean, monkeypatch):
    with Session(jobs=1) as session:
        state = session.goal("∀ n : Nat, n + 0 = n")
        (worker,) = session.scheduler[Role.SOURCE].workers
        monkeypatch.setattr(scheduler, "_IDLE_SECONDS", 0)
        monkeypatch.setattr(scheduler, "_SHARE_OF_MACHINE", 0)
        assert session.check("1 = 1")
        assert settled(worker)
        monkeypatch.undo()
        assert state.run("simp").status == "proved"
        assert worker.running


def test_pools_share_their_extra_workers(lean, monkeypatch):
    monkeypatch.setattr(scheduler, "_IDLE_SECONDS", 0)
    with Session(jobs=2) as session:
        pools = [session.scheduler[role] for role in (Role.SOURCE, Role.TACTICS, Role.JUDGES)]
        for pool in pools:
            with pool.seat(), pool.seat():
                pass
        assert settled(pools[0].workers[1])
        assert [len(pool.running()) for pool in pools] == [1, 2, 2]


@pytest.mark.parametrize("live", [False, True])
def test_results_come_in_order_from_work_that_is_only_a_little_ahead(live):
    taken = []

    class Slow(Future):
        def result(self):
            return taken.index(self)

    def work():
        for _ in range(100):
            taken.append(Slow())
            yield taken[-1]

    results = in_order(work(), 5, live=live)
    assert next(results) == 0
    assert len(taken) <= 7
    assert list(results) == list(range(1, 100))
