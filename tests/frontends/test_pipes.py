"""Output that ends early, and input that UTF-8 cannot hold."""

import signal
import subprocess

from conftest import COMMAND


def test_a_reader_that_leaves_is_no_refutation(lean, tmp_path):
    (tmp_path / "a.txt").write_text("x + x = 2x\n" * 5000)
    command = [*COMMAND, "check", tmp_path / "a.txt"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as check:
        assert check.stdout.readline().startswith(b"proved")
        check.stdout.close()
        assert check.stderr.read() == b""
    assert check.returncode == 128 + signal.SIGPIPE


def test_a_lone_surrogate_is_shown_as_an_escape(run, tmp_path):
    rows = r'{"id": "a\ud800", "text": "1 = 1"}' + "\n" + r'{"text": "\ud800 = 1", "\udc00": 1}'
    (tmp_path / "a.jsonl").write_text(rows)
    reports = ("--html", tmp_path / "a.html", "--junit", tmp_path / "a.xml")
    first, second = run(
        "check", tmp_path / "a.jsonl", "--json", "--library", tmp_path / "l", *reports
    ).rows
    assert (first["id"], first["status"], second["status"]) == (r"a\ud800", "proved", "invalid")
    (tmp_path / "b.jsonl").write_text(
        r'{"id": "\ud800", "statement": "theorem t : 1 < 2 := sorry", "proof": "decide"}'
    )
    assert run("verify", tmp_path / "b.jsonl", "--json").rows[0]["id"] == r"\ud800"
