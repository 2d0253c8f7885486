import json
import os
import subprocess
from pathlib import Path

import pexpect
import pytest
from conftest import COMMAND

TYPED = """# squares
(a + b)^2 = (a + b)(a + b)   # a remark
          = a^2 + 2ab
            + b^2

-x = -x
1 + 1 =
  3
(x + 1 = x
"""


def test_typed_chains_with_comments_and_continuations(run, tmp_path):
    path = tmp_path / "chains.txt"
    path.write_text(TYPED)
    done = run("check", path, "--json")
    assert [(row["status"], len(row["links"])) for row in done.rows] == [
        ("proved", 2),
        ("proved", 1),
        ("refuted", 1),
        ("invalid", 0),
    ]
    assert done.rows[3]["error"] == "line 9, column 1: '(' is never closed"
    assert done.returncode == 1


def test_a_windows_file_gives_the_same_results(run, tmp_path):
    path = tmp_path / "chains.txt"
    path.write_text(TYPED)
    clean = run("check", path, "--json").rows
    path.write_bytes(TYPED.replace("\n", "\r\n").encode("utf-8-sig"))
    assert run("check", path, "--json").rows == clean
    path.write_bytes(TYPED.encode("utf-16"))
    assert "UTF-8" in run("check", path, "--json").rows[0]["error"]


def test_bad_json_rows_do_not_stop_the_rest(run):
    lines = [
        '{"id": 7, "LHS": 0.10000000000000000001, "Rhs": "0.1", "note": [1]}',
        '{"id": "cut", "lhs": ',
        '{"id": "typo", "steps": ["x", "x +* 1"]}',
        '{"id": "twice", "lhs": "1", "rhs": "2", "rhs": "1"}',
        '{"id": "both", "text": "1 = 1", "steps": ["1", "2"]}',
        '{"id": "deep", "text": ' + "[" * 100_000,
        "",
        '{"id": "fine", "steps": ["fun + at", "at + fun"], "variables": ["fun", "at"]}',
    ]
    rows = run("check", "-", "--json", input="\n".join(lines)).rows
    assert [row["status"] for row in rows] == ["refuted", *["invalid"] * 5, "proved"]
    assert rows[0]["id"] == 7
    assert rows[1]["error"].startswith("line 2, column 21: not valid JSON")
    assert rows[2]["error"].startswith("line 3, steps[1], column 4: unexpected '*'")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-e", "x/x = 1"], 0),
        (["-e", "x/x = 1", "--strict"], 1),
        (["-e", "1 = 2", "-e", "(", "-e", "f(x) = x"], 1),
        (["-e", "(", "-e", "f(x) = x"], 2),
        (["-e", "f(x) = x"], 3),
        ([], 2),
        (["missing.txt"], 2),
        ([os.devnull], 2),
        (["-e", "1 = 1", "--jobs", "0"], 2),
        (["-e", "1 = 1", "--project", "/"], 2),
    ],
)
def test_exit_status(run, arguments, status):
    assert run("check", *arguments).returncode == status


def test_a_result_does_not_wait_for_the_next_row(lean):
    command = [*COMMAND, "check", "-", "--json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        for rhs, status in (("1", "proved"), ("2", "refuted")):
            process.stdin.write(json.dumps({"lhs": "1", "rhs": rhs}).encode() + b"\n")
            process.stdin.flush()
            assert json.loads(process.stdout.readline())["status"] == status


def test_a_terminal_gets_a_progress_bar_and_every_result(lean, tmp_path):
    path = tmp_path / "many.txt"
    path.write_text("".join(f"(x + {n})^2 = x^2 + {2 * n}x + {n * n}\n" for n in range(4000)))
    environment = os.environ | {"TERM": "xterm"}
    screen = pexpect.spawn(COMMAND[0], [*COMMAND[1:], "check", str(path)], env=environment).read()
    assert b" checked" in screen
    assert screen.count(b"many.txt:") == 4000


def test_without_lean_nothing_is_proved(run, tmp_path):
    bare = {"PATH": "", "HOME": str(tmp_path), "RESIMIND_NO_DOWNLOAD": "1"}
    done = run("check", "-e", "1 = 1", "--json", env=bare)
    assert (done.returncode, done.rows[0]["status"]) == (3, "unknown")
    assert "resimind-lean setup" in done.rows[0]["residual"]["reason"]
    doctor = run("doctor", "--json", env=bare)
    assert (doctor.returncode, doctor.rows[0]["lean"]) == (3, None)
    assert not list(tmp_path.iterdir())


def test_doctor_names_the_lean_that_runs(run):
    (report,) = run("doctor", "--json").rows
    version = subprocess.check_output([report["lean"], "--version"], text=True)
    assert report["ready"]
    assert report["lean_version"] in version


def test_a_project_with_another_toolchain_is_a_set_up_error(run, tmp_path):
    (tmp_path / "lakefile.toml").write_text('name = "other"')
    (tmp_path / "lean-toolchain").write_text("leanprover/lean4:v4.99.0\n")
    done = run("setup", "--project", tmp_path, "--no-download")
    assert done.returncode == 3
    assert "v4.99.0" in done.stderr


def test_the_examples_show_a_wrong_step(run):
    done = run("check", Path(__file__).parents[2] / "examples")
    assert done.returncode == 1
    assert "the right side lacks 2*x*y" in done.stdout
    assert "invalid" not in done.stdout
