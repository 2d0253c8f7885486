"""Ctrl-C and a killed worker in the middle of each command, and disks that take nothing."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from resimind_lean import Library
from resimind_lean.domains.problems import EXAMPLES, read_data

COMMAND = [sys.executable, "-m", "resimind_lean"]
SLOW_PROOF = "by\n  sleep 700\n  omega"


@pytest.fixture
def commands(tmp_path):
    (tmp_path / "chains.txt").write_text(
        "\n".join(f"(x + {n})^2 = x^2 + {2 * n}x + {n * n}" for n in range(1, 700))
    )
    (tmp_path / "Slow.lean").write_text(f"theorem slow : 1 < 2 := {SLOW_PROOF}\n")
    (tmp_path / "Hole.lean").write_text("theorem hole : 1 < 2 := by\n  sleep 300\n  sorry\n")
    proof = {"statement": "theorem t : 1 < 2 := sorry", "proof": SLOW_PROOF}
    (tmp_path / "proofs.jsonl").write_text(json.dumps(proof))
    (tmp_path / "input").write_text(json.dumps({"tool": "verify", "arguments": proof}))
    # Long enough that the signal arrives during the work, and not while Python is exiting.
    spans = [{"name": name, "length_m": 20, "EI_Nm2": 36e9} for name in "ABCDE"]
    bridge = read_data(EXAMPLES / "bridge.toml") | {"spans": spans}
    (tmp_path / "bridge.json").write_text(json.dumps(bridge, default=str))
    library = ["--library", "library"]
    return {
        "check": ["check", "chains.txt", *library],
        "prove": ["prove", "Hole.lean"],
        "verify": ["verify", "proofs.jsonl"],
        "add": ["memory", "add", "Slow.lean", *library],
        "index": ["memory", "index", "--import", "Init.Data.Nat.Bitwise", *library],
        "solve": ["solve", "bridge", "bridge.json"],
        "api": ["api"],
    }


def disturb(command, folder, action):
    with (folder / "input").open() as given, (folder / "output").open("w") as output:
        process = psutil.Popen(
            [*COMMAND, *command],
            cwd=folder,
            stdin=given,
            stdout=output,
            stderr=subprocess.PIPE,
            text=True,
        )
        while not process.children():
            assert process.poll() is None
            time.sleep(0.01)
        time.sleep(0.45)
        workers = process.children()
        action(process, workers)
        errors = process.communicate(timeout=60)[1]
    assert "Traceback" not in errors
    assert not [p for p in psutil.wait_procs(workers, 2)[1] if p.status() != psutil.STATUS_ZOMBIE]
    if (folder / "library/events.jsonl").exists():
        assert not Library(folder / "library").view().damage()
    return process.returncode


NAMES = ["check", "prove", "verify", "add", "index", "solve", "api"]


@pytest.mark.parametrize("name", NAMES)
def test_ctrl_c_ends_it_at_once_and_leaves_nothing(lean, commands, name, tmp_path):
    # Work that has just finished is no failure.
    assert disturb(
        commands[name], tmp_path, lambda process, _: process.send_signal(signal.SIGINT)
    ) in (0, 130)


@pytest.mark.parametrize("name", NAMES)
def test_a_killed_worker_changes_no_verdict(lean, commands, name, tmp_path):
    assert (
        disturb(commands[name], tmp_path, lambda _, workers: [w.kill() for w in workers[-1:]]) == 0
    )


def test_outputs_that_cannot_be_written_are_errors(run):
    for arguments in (
        ["solve", "bridge", EXAMPLES / "bridge.toml", "--svg", "/dev/full"],
        ["solve", "bar", EXAMPLES / "bar.toml", "--emit", os.devnull],
        ["check", "-e", "x = x", "--library", f"{os.devnull}/library"],
        ["check", "-e", "x = x", "--html", "/dev/full"],
    ):
        done = run(*arguments)
        assert (done.returncode in (2, 3), done.stderr.startswith("resimind-lean: ")) == (
            True,
            True,
        )
