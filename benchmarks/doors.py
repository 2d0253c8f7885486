"""The same work through Python, the command line, JSON Lines, MCP and HTTP, beside a warm `grind`."""

import argparse
import json
import os
import random
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from time import perf_counter

import httpx
from anyio.from_thread import start_blocking_portal
from community_repl import Repl
from families import expansion
from mcp import Client, StdioServerParameters

from resimind_lean import Session
from resimind_lean.terms.lean_source import proposition

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from serving import served

COMMAND = [sys.executable, "-m", "resimind_lean"]


def timed(work, *arguments):
    start = perf_counter()
    work(*arguments)
    return perf_counter() - start


def proof(chance):
    a, b = chance.sample(range(2, 10**6), 2)
    return {
        "statement": f"theorem t (x y : Nat) (h : x + {a} < y) : x < y + {b} := sorry",
        "proof": "omega",
    }


def python_door(lean):
    calls = {
        "check": lean.check,
        "check_many": lambda given: all(list(lean.check_many(given["chains"]))),
        "verify": lambda given: lean.verify(**given),
        "verify_many": lambda given: all(list(lean.verify_many(given["proofs"]))),
        "prove": lambda given: lean.prove(**given),
        "expand_polynomial": lambda given: lean.expand(**given),
    }
    return lambda tool, given: {"status": "proved" if calls[tool](given) else "failed"}


def doors(stack):
    lines = stack.enter_context(
        subprocess.Popen(
            [*COMMAND, "api"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )
    )

    def api(tool, given):
        print(json.dumps({"tool": tool, "arguments": given}), file=lines.stdin, flush=True)
        return json.loads(lines.stdout.readline())

    portal = stack.enter_context(start_blocking_portal())
    parameters = StdioServerParameters(
        command=COMMAND[0], args=[*COMMAND[1:], "mcp"], env=dict(os.environ)
    )
    mcp = stack.enter_context(portal.wrap_async_context_manager(Client(parameters)))
    http = stack.enter_context(
        httpx.Client(base_url=stack.enter_context(served()).url, timeout=600)
    )
    return {
        "Python": python_door(stack.enter_context(Session(library=False))),
        "JSON Lines": api,
        "MCP": lambda tool, given: portal.call(mcp.call_tool, tool, given).structured_content,
        "HTTP": lambda tool, given: http.post(f"/tools/{tool}", json=given).json(),
    }


def command_line(tool, given):
    """A cold process, so its start counts."""
    command = tool.partition("_")[0]
    rows = given.get("chains") or given.get("proofs") or [given]
    arguments = [given["statement"]] if command == "prove" else ["-"]
    with TemporaryFile("w+") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
        file.seek(0)
        subprocess.run(
            [*COMMAND, command, *arguments, "--json"],
            stdin=file,
            stdout=subprocess.DEVNULL,
            check=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repl", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    chance = random.Random(options.seed)
    loads = [
        ("check, 6 terms", "check", 100, lambda: expansion(chance, 6)),
        ("check, 200 terms", "check", 9, lambda: expansion(chance, 200)),
        ("check, 1,000 chains", "check_many", 3, lambda: {"chains": [expansion(chance, 6) for _ in range(1000)]}),
        ("check, 10,000 chains", "check_many", 1, lambda: {"chains": [expansion(chance, 6) for _ in range(10_000)]}),
        ("verify, one proof", "verify", 20, lambda: proof(chance)),
        ("verify, 100 proofs", "verify_many", 1, lambda: {"proofs": [proof(chance) for _ in range(100)]}),
        ("prove, by omega", "prove", 9, lambda: {"statement": proof(chance)["statement"]}),
        ("expand, 35 terms", "expand_polynomial", 20, lambda: {"expression": f"(x + {chance.randint(2, 999)}y + z + 1)^4"}),
    ]  # fmt: skip
    with ExitStack() as stack:
        opened = doors(stack)
        print(
            f"seed {options.seed}; median ms\n{'':24}"
            + "".join(f"{name:>12}" for name in [*opened, "command"])
        )
        for name, tool, count, make in loads:
            times = {door: [] for door in opened}
            for turn in range(count + (count > 1) + (tool == "verify_many")):
                given = make()
                for door, call in opened.items():
                    start = perf_counter()
                    if (reply := call(tool, given))["status"] != "proved":
                        raise SystemExit(f"{name} through {door}: {reply}")
                    times[door] += [perf_counter() - start] * (turn > 0 or tool == "check_many")
            cold = [] if tool.startswith("expand") else [timed(command_line, tool, make())]
            print(
                f"{name:24}"
                + "".join(f"{1000 * t:12.1f}" for t in [*map(median, times.values()), *cold]),
                flush=True,
            )
    peer = Repl([options.repl])
    with Session(library=False) as lean:
        claims = [lean.check(expansion(chance, 6)).links[0].claims[0] for _ in range(40)]
    print(
        f"warm grind, 6 terms: {1000 * median(peer.grind(proposition(claim, ()), 30)[1] for claim in claims):.1f} ms"
    )
    peer.close()


if __name__ == "__main__":
    main()
