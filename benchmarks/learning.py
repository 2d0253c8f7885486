"""A stream of related expansions, with a growing library and with none. Learning is on the clock."""

import argparse
import random
from tempfile import TemporaryDirectory
from time import perf_counter

from resimind_lean import Session

SHAPES = ("{}^2", "{}^3", "{}^4", "{}{}", "{}^2{}", "{}{}{}", "{}^2 - {}^2")


def problems(count, seed):
    generator = random.Random(seed)
    for _ in range(count):
        x, y = generator.sample("stuvwxyz", 2)
        second = generator.choice(["", "", y])
        shape = generator.choice(SHAPES)
        yield shape.format(
            *(
                f"({generator.randint(1, 30)}{x} {generator.choice('++-')} {generator.randint(1, 30)}{second})"
                for _ in range(3)
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    print(f"seed {options.seed}")
    with TemporaryDirectory() as folder:
        for name, library in (("no library", False), ("growing library", folder)):
            start, proposals, learned = perf_counter(), 0, 0
            with Session(library=library) as lean:
                for number, problem in enumerate(problems(options.count, options.seed), 1):
                    result = lean.expand(problem, by="laws")
                    if not result:
                        raise SystemExit(f"{problem}: {result.reason}")
                    proposals, learned = proposals + result.proposals, learned + len(result.learned)
                    if number in (10, 30, 100, options.count):
                        spent = f"{proposals} proposals, {perf_counter() - start:.2f} s"
                        print(f"{name}, {number} problems: {spent}, {learned} rules")


if __name__ == "__main__":
    main()
