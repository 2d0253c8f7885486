"""Time and memory of `memory index`, as the library grows. The library is kept for the other benchmarks."""

import argparse
from pathlib import Path
from time import perf_counter

import psutil

from resimind_lean import Session


def megabytes(process):
    info = process.memory_info()
    return (info.rss - info.shared) / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--project", type=Path, required=True)
    parser.add_argument("--library", type=Path, required=True, help="a new folder")
    parser.add_argument("modules", nargs="*", default=["Init", "Std", "Batteries"])
    options = parser.parse_args()
    me = psutil.Process()
    with Session(project=options.project, library=options.library) as lean:
        for run in ("first run", "second run"):
            start, count, shown = perf_counter(), 0, 0
            for module in lean.index(*options.modules):
                count += module.admitted
                if count - shown >= 10_000:
                    shown, log = count, (options.library / "events.jsonl").stat().st_size / 2**20
                    used = f"Python {megabytes(me):.0f} MB, Lean {sum(map(megabytes, me.children())):.0f} MB"
                    print(
                        f"{count:,} records: {perf_counter() - start:.0f} s, {used}, log {log:.0f} MB",
                        flush=True,
                    )
            print(f"{run}: {count:,} records in {perf_counter() - start:.1f} s", flush=True)


if __name__ == "__main__":
    main()
