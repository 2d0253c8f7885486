"""`--ray` on a real cluster. The test runs this very file in a namespace of its own."""

import json
import subprocess
import sys
from pathlib import Path

from cluster import isolated, two_nodes

COMMAND = [sys.executable, "-m", "resimind_lean"]


def on_the_cluster(folder):
    def start(*arguments):
        command = [*COMMAND, *map(str, arguments), "--json", "--ray", cluster.address]
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)

    with two_nodes() as (cluster, second):
        (folder / "verified").write_text(start("verify", folder / "proofs.jsonl").communicate()[0])
        with start("check", folder / "chains.txt", "--library", folder / "library") as checking:
            lines = [checking.stdout.readline() for _ in range(1000)]
            cluster.remove_node(second, allow_graceful=False)
            (folder / "checked").write_text("".join([*lines, *checking.stdout]))


def test_results_are_those_of_a_local_run_even_if_a_node_is_lost(run, tmp_path):
    chains = [f"(x + {n})^2 = x^2 + {2 * n}x + {n * n + (n % 7 == 0)}" for n in range(1, 3000)]
    answer = json.dumps({"solution": ["$2 + 2 = 4$", "So $4 \\cdot 3 = 13$."]})
    (tmp_path / "chains.txt").write_text("\n".join([*chains, "1 +", '{"broken"', answer]))
    proofs = [
        {"id": p, "statement": "theorem t : 1 < 2 := sorry", "proof": p} for p in ("decide", "rfl")
    ]
    (tmp_path / "proofs.jsonl").write_text("\n".join(map(json.dumps, proofs)))
    done = isolated(__file__, tmp_path, capture_output=True, timeout=280)
    assert done.returncode == 0, done.stderr
    local = run("check", tmp_path / "chains.txt", "--json", "--library", tmp_path / "local").rows
    assert [json.loads(line) for line in (tmp_path / "checked").read_text().splitlines()] == local
    assert local[-1]["first_error_step"] == 2
    verified = [
        json.loads(line)["status"] for line in (tmp_path / "verified").read_text().splitlines()
    ]
    assert verified == ["proved", "rejected"]
    assert len(run("memory", "list", "--json", "--library", tmp_path / "library").rows) == 3001


if __name__ == "__main__":
    on_the_cluster(Path(sys.argv[1]))
