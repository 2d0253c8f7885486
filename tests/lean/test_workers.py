import os
import signal
import subprocess
import sys
from time import monotonic, sleep

import psutil

from resimind_lean import Session

NAMES = " + ".join(f"a{i}" for i in range(10))
SLOW = f"({NAMES})^7 = ({NAMES} + 0)^7"


def eventually(condition):
    deadline = monotonic() + 20
    while not condition():
        assert monotonic() < deadline
        sleep(0.02)


def gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_time_out_is_unknown_and_spares_its_neighbours(lean):
    with Session(jobs=1, timeout=0.5) as session:
        before, slow, after = session.check_many(["1 = 1", SLOW, "2 = 2"])
    assert (before.status, slow.status, after.status) == ("proved", "unknown", "proved")
    assert "timed out" in slow.residual.reason


def test_the_memory_cap(lean):
    with Session(jobs=1, memory=250) as session:
        slow, after = session.check_many([SLOW, "2 = 2"])
    assert (slow.status, after.status) == ("unknown", "proved")
    assert "memory limit of 250 MB" in slow.residual.reason


def test_a_killed_worker_is_replaced_and_nothing_is_lost(lean):
    with Session(jobs=1) as session:
        statuses = []
        for index, result in enumerate(session.check_many(f"{n}x = x*{n}" for n in range(600))):
            if index in (10, 300):
                os.kill(session.pool.workers[0].pid, signal.SIGKILL)
            statuses.append(result.status)
    assert statuses == ["proved"] * 600


def test_a_frozen_worker_is_replaced(lean):
    with Session(jobs=1, timeout=0.3) as session:
        assert session.check("1 = 1")
        os.kill(session.pool.workers[0].pid, signal.SIGSTOP)
        os.waitid(os.P_PID, session.pool.workers[0].pid, os.WSTOPPED | os.WNOWAIT)
        assert session.check("2 = 2").status == "unknown"
        assert session.check("3 = 3")


def test_closing_ends_the_workers(lean):
    with Session() as session:
        session.start()
        pid = session.pool.workers[0].pid
    assert gone(pid)
    assert session.check("1 = 1").status == "unknown"


def test_a_busy_worker_does_not_outlive_a_killed_parent(lean):
    parent = psutil.Popen([sys.executable, "-m", "resimind_lean", "check", "-e", SLOW])
    eventually(lambda: any(child.cpu_times().user > 0.7 for child in parent.children()))
    (worker,) = parent.children()
    parent.kill()
    parent.wait()
    eventually(lambda: gone(worker.pid))


def test_a_forked_child_gets_its_own_worker(lean):
    program = (
        "import multiprocessing, resimind_lean as r\n"
        "def status(text): return r.check(text).status\n"
        "status('1 = 1')\n"
        "with multiprocessing.get_context('fork').Pool(1) as pool:\n"
        "    print(*pool.map(status, ['1 = 2']), status('2 = 2'))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert done.stdout == b"refuted proved\n"
