"""`check --ray` on two nodes of this machine, beside a local run, and with a node killed halfway."""

import json
import random
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil
from families import expansion

sys.path.insert(0, str(Path(__file__).parent.parent / "tests" / "frontends"))
from cluster import isolated, two_nodes

COUNT = 20_000


def check(name, path, *options, halfway=lambda: None):
    command = [sys.executable, "-m", "resimind_lean", "check", path, "--json", *options]
    start, lines, marks = perf_counter(), [], []
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for line in process.stdout:
            lines.append(line)
            if len(lines) in (1, COUNT - 1000):
                marks.append((perf_counter(), sum(psutil.Process(process.pid).cpu_times()[:2])))
            if len(lines) == COUNT // 2:
                halfway()
    (first, early), (_, late) = marks
    cost = f"{1e6 * (late - early) / (COUNT - 1001):.0f} µs of the command's CPU for each"
    print(
        f"{name}: {perf_counter() - start:.1f} s, the first result after {first - start:.1f} s, {cost}",
        flush=True,
    )
    return lines


def main() -> None:
    chance = random.Random()
    with TemporaryDirectory() as folder:
        path = Path(folder, "chains.jsonl")
        path.write_text(
            "".join(
                json.dumps(expansion(chance, 6, wrong=n % 10 == 0)) + "\n" for n in range(COUNT)
            )
        )
        local = check("local", path)
        with two_nodes() as (cluster, second):
            whole = check("two nodes", path, "--ray", cluster.address)
            broken = check(
                "one killed",
                path,
                "--ray",
                cluster.address,
                halfway=lambda: cluster.remove_node(second, allow_graceful=False),
            )
    print(
        f"{len(local):,} results; the same on two nodes: {whole == local}; with one killed: {broken == local}"
    )


if __name__ == "__main__":
    main() if sys.argv[1:] == ["inside"] else isolated(__file__, "inside", check=True)
