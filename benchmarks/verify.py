"""`verify` beside a warm community REPL, and beside cold `lean` followed by `leanchecker`."""

import argparse
import random
import subprocess
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from time import perf_counter

from community_repl import Repl

from resimind_lean import Session
from resimind_lean.lean.toolchain import find_toolchain

WRONG = [
    "simp",
    "rfl",
    "linarith",
    "exact h",
    "decide",
    "rw [Nat.mul_comm]",
    "assumption",
    "constructor",
]


def problem(rng: random.Random) -> tuple[str, list[str]]:
    """A statement without its proof, and true steps towards it."""
    p, q, r = (rng.randrange(2, 90) for _ in range(3))
    head = (
        f"theorem goal (a b : Nat) (l : List Nat) (h : {p} * a + {q} < b) (k : l.length = a) :\n"
        f"    (l ++ l.reverse).length + {q} < b + {r} := by"
    )
    return head, [
        "have h1 : (l ++ l.reverse).length = 2 * a := by simp [k]; omega",
        f"have h2 : 2 * a ≤ {p} * a := by omega",
        f"have h3 : {q} < b := by omega",
        f"have h4 : a < b + {r} := by omega",
        "have h5 : l.reverse.length = a := by simp [k]",
    ]


def row(head: str, steps: list[str]) -> dict[str, str]:
    return {"statement": f"{head} sorry", "proof": "\n  ".join([head, *steps])}


def samples(rng: random.Random) -> list[dict[str, str]]:
    """32 draws: one of four openings of two or three steps, then two more. One in eight is right."""
    head, steps = problem(rng)
    openings = [[steps[0], *rng.sample(steps[1:], rng.choice([1, 2]))] for _ in range(4)]
    endings = [
        [rng.choice(steps), "omega"] if index % 8 == 0 else rng.sample([*WRONG, *steps[2:]], 2)
        for index in range(32)
    ]
    return [row(head, rng.choice(openings) + ending) for ending in endings]


def correct(rng: random.Random) -> dict[str, str]:
    head, steps = problem(rng)
    return row(head, [steps[0], *rng.sample(steps[1:], 2), "omega"])


def short(rng: random.Random) -> dict[str, str]:
    p, q = rng.sample(range(2, 900), 2)
    return row(
        f"theorem goal (l : List Nat) : ({p} :: l ++ [{q}]).length = l.length + 2 := by", ["simp"]
    )


def cold(source: str) -> float:
    toolchain = find_toolchain()
    with TemporaryDirectory() as folder:
        Path(folder, "Proof.lean").write_text(source)
        environment = {**toolchain.environment(), "LEAN_PATH": folder}
        start = perf_counter()
        for command in (["lean", "Proof.lean", "-o", "Proof.olean"], ["leanchecker", "Proof"]):
            if subprocess.run(command, cwd=folder, env=environment, capture_output=True).returncode:
                break
        return perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repl", type=Path, required=True, help="the community REPL's binary")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    rng = random.Random(options.seed)
    peer = Repl([options.repl])
    print("seed", options.seed)
    with Session(jobs=1) as lean:
        for warming in (correct(rng) for _ in range(3)):
            lean.verify(**warming)
            peer.send({"cmd": warming["proof"], "env": 0})
        loads = {
            "32 to a statement": [each for _ in range(6) for each in samples(rng)],
            "distinct and correct": [correct(rng) for _ in range(60)],
            "distinct, correct and short": [short(rng) for _ in range(200)],
        }
        for name, rows in loads.items():
            start = perf_counter()
            ours = [bool(result) for result in lean.verify_many(rows)]
            middle = perf_counter()
            replies = [peer.send({"cmd": each["proof"], "env": 0}) for each in rows]
            each, other = (middle - start) / len(rows), (perf_counter() - middle) / len(rows)
            assert ours == [
                all(m["severity"] != "error" for m in r.get("messages", [])) for r in replies
            ]
            print(
                f"{name}: {sum(ours)} of {len(rows)} right, {len({r['proof'] for r in rows})} distinct;",
                end=" ",
            )
            print(f"{each * 1e3:.1f} ms, REPL {other * 1e3:.1f} ms, {other / each:.2f}x")
            seconds = mean(cold(each["proof"]) for each in rows[:8])
            print(f"  cold lean, then leanchecker: {seconds * 1e3:.0f} ms, {seconds / each:.0f}x")
    peer.close()


if __name__ == "__main__":
    main()
