"""`resimind-lean check --jobs 1` beside a warm Lean that runs `grind`, in one run.

python benchmarks/check.py --repl PATH/TO/repl [--identities FILE.jsonl]
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import mean, median
from time import perf_counter, sleep

import psutil
from community_repl import Repl
from families import determinant_product, eight_square, expansion, linear_factors, scattered_factors

from resimind_lean import Session
from resimind_lean.lean.emitting import statement_source
from resimind_lean.lean.toolchain import find_toolchain
from resimind_lean.terms.lean_source import proposition

COMMAND = [sys.executable, "-m", "resimind_lean", "check", "--json", "--jobs", "1"]
SCRATCH = tempfile.TemporaryDirectory()


def timed(command: list, **options) -> tuple[float, str]:
    start = perf_counter()
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False, **options)
    return perf_counter() - start, done.stdout


def written(rows: list[dict]) -> Path:
    path = Path(SCRATCH.name) / "rows.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def start_up() -> float:
    return median(timed([*COMMAND, "-e", "x = x"])[0] for _ in range(7))


def ours(rows: list[dict], start: float, *options: str) -> tuple[float, Counter]:
    """Seconds for each row through the whole command, less its start-up."""
    seconds, output = timed([*COMMAND, *options, written(rows)])
    statuses = Counter(json.loads(line)["status"] for line in output.splitlines())
    return (seconds - start) / len(rows), statuses


def compare(name: str, rows: list[dict], sample: int, peer: Repl, start: float, limit: float):
    seconds, statuses = ours(rows, start)
    with Session(jobs=1) as lean:
        lean.check("x = x")
        began = perf_counter()
        results = list(lean.check_many(rows))
        wall = perf_counter() - began
    theorems = [link[0] for result in results for link in result.theorems if link]
    share = sum(theorem.kernel_seconds for theorem in theorems) / wall
    links = [result.links[0] for result in results[:sample]]
    runs = [peer.grind(proposition(link.claims[0], link.claims[1:]), limit) for link in links]
    baseline = mean(taken for _, taken in runs)
    print(
        f"{name:22} ours {seconds * 1e3:9.2f} ms  kernel {share:4.0%}  "
        f"grind {baseline * 1e3:9.1f} ms, proves {sum(ok for ok, _ in runs)}/{len(runs)}  "
        f"{baseline / seconds:6.1f}x  {dict(statuses)}",
        flush=True,
    )
    return [row for row, (ok, _) in zip(rows, runs, strict=False) if ok]


def refuting(chance: random.Random, start: float) -> None:
    for terms, count in ((6, 3000), (43, 600), (200, 150)):
        right, _ = ours([expansion(chance, terms) for _ in range(count)], start)
        rows = [expansion(chance, terms, wrong=True) for _ in range(count)]
        (bare, statuses), (full, _) = ours(rows, start, "--no-repair"), ours(rows, start)
        print(
            f"refuting {terms} terms: {bare / right:.2f} of the time to prove; "
            f"{full / right:.2f} with a checked repair  {dict(statuses)}"
        )


def inequalities(path: Path) -> None:
    rows = [
        row
        for row in map(json.loads, path.read_text().splitlines())
        if "refuted" not in row["expect"]
    ]
    times = []
    with Session(jobs=1, timeout=10) as lean:
        for row in rows:
            began = perf_counter()
            right = lean.check(row).status in row["expect"]
            taken = perf_counter() - began
            times += [taken] * (right and taken < 10)
    print(f"inequalities: {len(times)} of {len(rows)} within 10 s, median {median(times):.3f} s")


def cold(chance: random.Random) -> None:
    row = expansion(chance, 6)
    with Session() as lean:
        statement = statement_source(lean.check(row).theorems[0][0].request)
    source = Path(SCRATCH.name) / "Cold.lean"
    source.write_text(f"import Lean\ntheorem t : {statement} := by grind\n")
    commands = [[*COMMAND, "-e", f"{row['lhs']} = {row['rhs']}"], [find_toolchain().lean, source]]
    mine, theirs = (median(timed(command)[0] for _ in range(11)) for command in commands)
    print(f"cold: ours {mine:.3f} s, lean {theirs:.3f} s, {theirs / mine:.1f}x")


def memory(chance: random.Random, count: int = 100_000) -> None:
    path = written([expansion(chance, 6, wrong=i % 10 == 0) for i in range(count)])
    process = psutil.Popen([*COMMAND, path], stdout=subprocess.PIPE)
    for index, _ in enumerate(process.stdout, 1):
        if index in (count // 10, count // 2, count - 500):
            sleep(0.1)
            sizes = [each.memory_info() for each in (process, *process.children())]
            own = [f"{(size.rss - size.shared) / 2**20:.1f}" for size in sizes]
            print(f"after {index:,} chains: Python {own[0]} MB, worker {own[1]} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repl", type=Path, required=True, help="the community REPL's binary")
    parser.add_argument("--identities", type=Path, help="outside rows, as JSON Lines")
    parser.add_argument("--inequalities", type=Path, help="outside rows, as JSON Lines")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument(
        "--only",
        nargs="+",
        default="dense sparse file hypotheses inequalities refute cold memory".split(),
    )
    options = parser.parse_args()
    print(f"seed {options.seed}")
    chance, start = random.Random(options.seed), start_up()
    peer = Repl([options.repl])
    for _ in range(3):
        peer.grind("∀ x y : Rat, (x + y) * (x - y) = x * x - y * y", 10)
    if "dense" in options.only:
        for terms, count, sample in ((6, 3000, 60), (43, 600, 6), (200, 150, 1), (1000, 10, 1)):
            for name, factors in (("linear", linear_factors), ("scattered", scattered_factors)):
                rows = [expansion(chance, terms, factors) for _ in range(count)]
                compare(f"{terms} terms, {name}", rows, sample, peer, start, 30)
    if "sparse" in options.only:
        compare("eight-square", [eight_square(chance) for _ in range(20)], 3, peer, start, 30)
        for size, count in ((3, 20), (4, 3)):
            rows = [determinant_product(chance, size) for _ in range(count)]
            compare(f"det product {size}x{size}", rows, 1 + count // 10, peer, start, 30)
    if "file" in options.only and options.identities:
        rows = [json.loads(line) for line in options.identities.read_text().splitlines()]
        plain = [row for row in rows if not row.get("hyps") and "refuted" not in row["expect"]]
        easy = compare("file, no hypotheses", plain, len(plain), peer, start, 10)
        compare("  those grind proves", easy, len(easy), peer, start, 10)
    if "hypotheses" in options.only and options.identities:
        rows = [json.loads(line) for line in options.identities.read_text().splitlines()]
        true = [row for row in rows if "refuted" not in row["expect"]]
        compare("file, all true rows", true, len(true), peer, start, 10)
    if "inequalities" in options.only and options.inequalities:
        inequalities(options.inequalities)
    peer.close()
    if "refute" in options.only:
        refuting(chance, start)
    if "cold" in options.only:
        cold(chance)
    if "memory" in options.only:
        memory(chance)


if __name__ == "__main__":
    main()
