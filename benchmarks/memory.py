"""The library at 1,000, 10,000 and 100,000 lemmas, all of them stored by `check`.

python benchmarks/memory.py
"""

import argparse
import random
from itertools import count
from pathlib import Path

from check import COMMAND, SCRATCH, ours, start_up, timed, written
from families import expansion, scattered_factors
from repl import milliseconds

from resimind_lean import Library, Session


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    chance, folder = random.Random(), Path(SCRATCH.name) / "library"
    fresh = (expansion(chance, 6, scattered_factors) for _ in count())

    rows, start = [next(fresh) for _ in range(4000)], start_up()
    plain, stored = ours(rows, start)[0], ours(rows, start, "--library", f"{folder}-batch")[0]
    print(
        f"check: {plain * 1e3:.2f} ms a chain, {stored * 1e3:.2f} ms with storing ({stored / plain - 1:+.0%})"
    )

    def opening(query):
        with Library(folder) as library:
            query(library)

    have, goal = 0, next(fresh)
    for size in parser.parse_args().sizes:
        rows = [goal, *(next(fresh) for _ in range(size - have))]
        timed([*COMMAND[:-2], "--library", folder, written(rows)])
        have, text = size, f"{goal['lhs']} + 1 = 1 + {goal['rhs']}"
        with Session(library=folder) as lean:
            assert lean.memory.premises(text).items
            figures = {
                "open + show": milliseconds(lambda: opening(lambda x: x.get("L1")), 50),
                "open + words": milliseconds(lambda: opening(lambda x: x.search("48 x y")), 20),
                "warm words": milliseconds(lambda: lean.library.search("48 x y"), 20),
                "warm goal": milliseconds(lambda text=text: lean.memory.premises(text), 20),
                "whole command": milliseconds(
                    lambda: timed([*COMMAND[:3], "memory", "search", "48", "--library", folder]), 5
                ),
            }
        print(
            f"{size:>7,} lemmas: "
            + ", ".join(f"{name} {ms:.1f} ms" for name, ms in figures.items()),
            flush=True,
        )


if __name__ == "__main__":
    main()
