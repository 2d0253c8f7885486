"""Tactic mode beside the community REPL, in one run.

python benchmarks/repl.py --repl PATH/TO/repl
"""

import argparse
import sys
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil
from community_repl import Repl

from resimind_lean import Session

STATEMENT = (
    "theorem t (p q : Prop) (a b c : Nat) (xs : List Nat) (hp : p) (hq : q) (h : a ≤ b) : "
    "p ∧ q ∧ a + c ≤ b + c := by sorry"
)
STEPS = ["constructor", "refine ⟨hp, hq, ?_⟩", "have k : a ≤ b := h", "cases xs", "revert h"]
# As a model samples them: some work, many fail, none is repeated.
CANDIDATES = [
    *STEPS,
    *"rfl trivial assumption omega decide simp simp_all contradiction intro left right".split(),
    *(f"induction {name}" for name in "abc"),
    *(f"rw [Nat.add_comm {name}]" for name in "abc"),
    *(
        f"apply {lemma}"
        for lemma in ("And.intro", "Nat.le_trans", "Nat.add_le_add_right", "Or.inl")
    ),
    *(f"exact {term}" for term in ("h", "hp", "⟨hp, hq, h⟩", "⟨hp, hq, Nat.add_le_add_right h c⟩")),
    "simp only [hp, true_and]",
    "by_cases k : a = b",
]
ENDLESS = "set_option maxHeartbeats 0 in repeat (first | skip)"


def milliseconds(action, times: int) -> float:
    action()
    samples = []
    for _ in range(times):
        start = perf_counter()
        action()
        samples.append(perf_counter() - start)
    return median(samples) * 1e3


def report(name: str, theirs: float, ours: float) -> None:
    print(
        f"{name:44} peer {theirs:8.2f} ms  ours {ours:8.2f} ms  {theirs / ours:6.2f}x", flush=True
    )


def megabytes(pid: int) -> float:
    size = psutil.Process(pid).memory_info()
    return (size.rss - size.shared) / 2**20


def opened(peer: Repl) -> int:
    return peer.send({"cmd": STATEMENT, "env": 0})["sorries"][0]["proofState"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repl", type=Path, required=True)
    peer = Repl([parser.parse_args().repl])
    door = Repl([sys.executable, "-m", "resimind_lean", "repl"])
    lean = Session()
    base = lean.run("")
    state, theirs, through_door = base.goal(STATEMENT), opened(peer), opened(door)
    for tactic in STEPS:
        step = milliseconds(lambda t=tactic: peer.send({"tactic": t, "proofState": theirs}), 300)
        report(tactic, step, milliseconds(lambda t=tactic: state.run(t), 300))
        query = {"tactic": tactic, "proofState": through_door}
        report("  through `repl`", step, milliseconds(lambda q=query: door.send(q), 300))
    door.close()

    report(
        f"{len(CANDIDATES)} tactics on one state",
        milliseconds(
            lambda: [peer.send({"tactic": t, "proofState": theirs}) for t in CANDIDATES], 40
        ),
        milliseconds(lambda: state.try_each(CANDIDATES), 40),
    )

    def recover_peer():
        assert peer.send({"tactic": ENDLESS, "proofState": opened(peer)}, 0.5) is None
        peer.close()
        peer.start()
        assert "goals" in peer.send({"tactic": "constructor", "proofState": opened(peer)})

    def recover_ours():
        assert state.run(ENDLESS, timeout=0.5).status == "unknown"
        assert state.run("constructor").status == "open"

    late = [milliseconds(recover, 5) - 500 for recover in (recover_peer, recover_ours)]
    report("first answer after a time-out", *late)

    for count in range(1, 10_001):
        source = f"theorem t (x : Nat) : x + {count} = {count} + x := Nat.add_comm _ _"
        assert not base.run(source).errors
        if count <= 3000:
            peer.send({"cmd": source, "env": 0})
        if count in (1000, 3000, 10_000):
            other = f"peer {megabytes(peer.process.pid):.0f} MB, " * (count <= 3000)
            print(
                f"after {count:,} checks: {other}ours {megabytes(base.handle.heap.worker.pid):.0f} MB"
            )
    peer.close()


if __name__ == "__main__":
    main()
