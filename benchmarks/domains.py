"""The demos beside a cold one-chain `check`, and two large problems on fresh data."""

import argparse
import random
import subprocess
import sys
from statistics import median
from time import perf_counter

from resimind_lean import Session
from resimind_lean.domains.problems import DOMAINS


def cold(*arguments):
    start = perf_counter()
    subprocess.run(
        [sys.executable, "-m", "resimind_lean", *arguments], stdout=subprocess.DEVNULL, check=True
    )
    return perf_counter() - start


def programme(chance, size, *, quadratic):
    def rows(count):
        return [[chance.randint(-5, 5) for _ in range(size)] for _ in range(count)]

    root = rows(size)
    hessian = [[sum(row[i] * row[j] for row in root) for j in range(size)] for i in range(size)]
    problem = {
        "c": [20 * v for v in rows(1)[0]],
        "A": rows(size),
        "b": [chance.randint(1, 9) for _ in range(size)],
    }
    return problem | (
        {"Q": hessian}
        if quadratic
        else {"constraints": [f"0 <= x{i + 1} <= 9" for i in range(size)]}
    )


def beam(chance, count, patterns):
    spans = [
        {
            "name": f"S{i}",
            "length_m": chance.randint(15, 45),
            "EI_Nm2": chance.randint(20, 60) * 10**9,
        }
        for i in range(count)
    ]
    combinations = [{"dead": 1, "live": 1}, {"dead": "1.2", "live": "1.5"}]
    return {
        "spans": spans,
        "dead_kN_m": 35,
        "live_kN_m": 25,
        "combinations": combinations,
        "patterns": patterns,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    base = median(cold("check", "-e", "x = x") for _ in range(options.runs))
    print(f"seed {options.seed}; cold check {base:.2f} s")
    for domain in DOMAINS:
        seconds = median(cold("demo", domain) for _ in range(options.runs))
        print(f"demo {domain:14}{seconds:6.2f} s  {seconds / base:.1f}x", flush=True)
    chance = random.Random(options.seed)
    with Session(library=False) as lean:
        lean.check("x = x")
        for name, domain, problem in (
            (
                "30 variables, dense quadratic",
                "optimization",
                programme(chance, 30, quadratic=True),
            ),
            ("30 variables, linear", "optimization", programme(chance, 30, quadratic=False)),
            ("ten spans, critical patterns", "bridge", beam(chance, 10, "critical")),
            ("six spans, all patterns", "bridge", beam(chance, 6, "all")),
        ):
            start = perf_counter()
            solution = lean.solve(domain, problem)
            print(
                f"{name:32}{solution.status}, {solution.checked:,} theorems, {perf_counter() - start:.2f} s",
                solution.open or "",
                flush=True,
            )


if __name__ == "__main__":
    main()
