"""`check` with one job and with more, and what the coordinating process spends on a chain.

python benchmarks/scaling.py [--inequalities FILE.jsonl] [--jobs 2]
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil
from families import expansion

from resimind_lean import AsyncSession, Session

COMMAND = [sys.executable, "-m", "resimind_lean", "check", "--json"]


def run(rows: list[dict], jobs: int, cores: list[int] | None = None) -> tuple[float, float, float]:
    """The whole command's seconds; then, for a row in its second half, its own CPU and its workers'."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "rows.jsonl")
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        first, last, marks = len(rows) // 2, len(rows) * 19 // 20, []
        start = perf_counter()
        with psutil.Popen([*COMMAND, "--jobs", str(jobs), path], stdout=subprocess.PIPE) as process:
            process.cpu_affinity(cores or psutil.Process().cpu_affinity())
            for count, _ in enumerate(process.stdout, 1):
                if count in (first, last):
                    family = (process, *process.children(recursive=True))
                    own, *others = (sum(each.cpu_times()[:2]) for each in family)
                    marks.append((own, sum(others)))
        seconds = perf_counter() - start
    own, workers = ((late - early) / (last - first) for early, late in zip(*marks, strict=True))
    return seconds, own, workers


def compare(name: str, rows: list[dict], jobs: int) -> None:
    (one, *_), (many, own, workers) = run(rows, 1), run(rows, jobs)
    pinned, *_ = run(rows, 1, psutil.Process().cpu_affinity()[:1])
    print(
        f"{len(rows):,} {name}: {one:.1f} s with one job, {many:.1f} s with {jobs}, {one / many:.2f}x; "
        f"{pinned:.1f} s with one job on one core, {pinned / many:.2f}x; "
        f"for each, the command spends {own * 1e6:.0f} µs and its workers {workers * 1e6:.0f} µs",
        flush=True,
    )


def quick(path: Path) -> list[dict]:
    """The rows that end within a second."""
    kept = []
    with Session(jobs=1, timeout=2) as lean:
        lean.check("x^4 + y^4 + 2 >= 4xy")
        for row in map(json.loads, path.read_text().splitlines()):
            start = perf_counter()
            lean.check(row)
            if perf_counter() - start < 1:
                kept.append(row)
    return kept


async def hop() -> None:
    """What it costs a small call to pass between an event loop and another thread."""
    blocking, awaited = [], []
    async with AsyncSession() as lean:
        for n in range(1000):
            start = perf_counter()
            lean.blocking.check(f"{n} + 1 = {n + 1}")
            middle = perf_counter()
            await lean.check(f"{n} + 2 = {n + 2}")
            blocking.append(middle - start)
            awaited.append(perf_counter() - middle)
    print(f"a small call: {median(blocking) * 1e3:.2f} ms, awaited {median(awaited) * 1e3:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inequalities", type=Path, help="outside rows, as JSON Lines")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"seed {options.seed}")
    chance = random.Random(options.seed)
    compare("small chains", [expansion(chance, 6) for _ in range(20_000)], options.jobs)
    if options.inequalities:
        rows = quick(options.inequalities)
        compare("inequalities", rows, options.jobs)
        compare("inequalities, each eight times", rows * 8, options.jobs)
    asyncio.run(hop())


if __name__ == "__main__":
    main()
