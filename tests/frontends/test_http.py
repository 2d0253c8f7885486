"""`serve`: its guards, its queue, Kimina's client, Schemathesis and the page."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright
from serving import served

from resimind_lean import Session
from resimind_lean.frontends.http.guard import LARGEST_BODY

MARKUP = "<img src=x onerror=alert(1)>"
SLOW = {"snippets": [{"id": "slow", "code": "example : True := by sleep 50000"}], "timeout": 60}
KIMINA = """
import json, sys
from kimina_client import KiminaClient
from kimina_client.models import VerifyResponse
client = KiminaClient(api_url=sys.argv[1])
client.test()
assert client.health()["status"] == "ok"
results = client.check(json.loads(sys.argv[2]), timeout=2, show_progress=False).results
old = client._query(client.build_url("/verify"), {"codes": [{"custom_id": 1, "proof": "#check Nat"}]})
assert VerifyResponse.model_validate(old).results[0]["response"]["messages"][0]["data"] == "Nat : Type"
print(json.dumps([result.analyze().status.value for result in results]))
"""
PARSING = """
import json, sys
from kimina_client.proof_utils import parse_client_response
print(json.dumps([parse_client_response(result) for result in json.load(sys.stdin)["results"]]))
"""


@pytest.fixture(scope="module")
def server(lean, tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    with Session(library=folder) as session:
        source = "theorem base (n : Nat) : n + 0 = n := rfl\n"
        source += f'theorem «{MARKUP}» : ("{MARKUP}".length) + 0 = "{MARKUP}".length := base _'
        assert [record.status for record in session.memory.add(source)] == ["proved"] * 2
    with served("--library", folder, "--timeout", 5) as running:
        yield running
    assert "Traceback" not in "".join(running.log)


def test_foreign_hosts_origins_and_large_bodies_are_refused(server):
    url, body = f"{server.url}/tools/check", {"text": "x = x"}
    assert httpx.post(url, json=body, headers={"Origin": server.url}).json()["status"] == "proved"
    for headers in (
        {"Host": "rebound.example"},
        {"Origin": "http://other.example"},
        {"Origin": "null"},
    ):
        assert httpx.post(url, json=body, headers=headers).status_code == 403
    chunks = (b" " * 2**20 for _ in range(LARGEST_BODY // 2**20 + 1))
    for content in (b" " * (LARGEST_BODY + 1), chunks):
        assert (
            httpx.post(
                url, content=content, headers={"Content-Type": "application/json"}
            ).status_code
            == 413
        )
    bad = httpx.post(url, json={"hyps": 3})
    assert (bad.status_code, bad.json()["error"]) == (
        422,
        "body.hyps: Input should be a valid list",
    )


def test_another_address_needs_a_token(run):
    done = run("serve", "--host", "0.0.0.0", "--port", "0")
    assert (done.returncode, "RESIMIND_TOKEN" in done.stderr) == (2, True)
    with served(env=os.environ | {"RESIMIND_TOKEN": "secret"}) as server:
        for token, status in (("Bearer secret", 200), ("Bearer wrong", 401), ("", 401)):
            asked = httpx.post(
                f"{server.url}/tools/check",
                json={"text": "1 = 1"},
                headers={"Authorization": token},
            )
            assert asked.status_code == status


def test_the_queue_is_bounded_a_leaver_is_cancelled_and_shutdown_leaves_nothing(lean):
    def wait_for(waiting):
        deadline = time.monotonic() + 15
        while httpx.get(f"{server.url}/health").json()["waiting"] != waiting:
            assert time.monotonic() < deadline
            time.sleep(0.05)

    with ThreadPoolExecutor() as threads, served("--queue", 1, "--jobs", 1) as server:
        body = json.dumps(SLOW)
        with socket.create_connection(("127.0.0.1", int(server.url.rpartition(":")[2]))) as leaver:
            head = "POST /api/check HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
            leaver.sendall(f"{head}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
            wait_for(1)
            refused = httpx.post(f"{server.url}/tools/check", json={"text": "1 = 1"})
            assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        wait_for(0)
        threads.submit(httpx.post, f"{server.url}/api/check", json=SLOW, timeout=30)
        wait_for(1)
        time.sleep(0.5)
        workers = psutil.Process(server.pid).children(recursive=True)
    assert workers
    assert not [p for p in psutil.wait_procs(workers, 3)[1] if p.status() != psutil.STATUS_ZOMBIE]


def test_kiminas_own_client_works_unchanged(server, tmp_path):
    python = Path(sys.prefix, "python312/bin/python")
    assert python.exists(), "`make test` installs Kimina's client"
    cases = {
        "theorem t : 1 + 1 = 2 := rfl": "valid",
        "theorem t : 1 + 1 = 3 := by omega": "lean_error",
        "theorem t : 1 + 1 = 3 := by sorry": "sorry",
        "example : False := sorryAx _ false": "lean_error",
        "axiom no : False\ntheorem t : 1 = 2 := no.elim": "lean_error",
        f'#eval IO.FS.writeFile "{tmp_path}/written" ""': "lean_error",
        "example : True := by sleep 9000": "timeout_error",
        "import No.Such": "server_error",
    }
    done = subprocess.run(
        [python, "-c", KIMINA, server.url, json.dumps([*cases])], capture_output=True, text=True
    )
    assert json.loads(done.stdout.splitlines()[-1]) == [*cases.values()], done.stderr
    assert not (tmp_path / "written").exists()


def test_kiminas_older_client_connects_and_sees_every_gap(server):
    # The requests of `Lean4Client`, which the published package no longer has.
    headers = {"Accept": "application/json", "Authorization": "Bearer None"}
    assert httpx.get(server.url, headers=headers).json()["status"] == "ok"
    valid, unfinished, wrong = (True, True), (False, True), (False, False)
    cases = {
        "theorem eq_1 : 1 = 1 := rfl": valid,
        "partial def f (n : Nat) : Nat := f n\nopaque o : Nat": valid,
        'notation "one" => 1\ntheorem t : one = 1 := rfl\n#exit': valid,
        "theorem t (xs : List elem) : xs = xs := rfl": valid,
        "theorem t : False := by sorry": unfinished,
        "set_option warn.sorry false in theorem t : False := by sorry": unfinished,
        "theorem eq_1 : False := sorryAx _ false": wrong,
        "theorem proof_1 : 2 ^ 10 = 1024 := by native_decide": wrong,
        "opaque t : False := sorryAx _ false": wrong,
        "unsafe def t : False := t": wrong,
        "unsafe def _t : False := _t": wrong,
        "axiom t : 1 = 2": wrong,
        "#guard_msgs (drop all) in theorem t : Flase := foo": wrong,
        "/-- info: 2 -/\n#guard_msgs in #eval 1 + 1": valid,
        "#exit\ntheorem t : 1 = 2 := rfl": wrong,
    }
    codes = [{"custom_id": number, "proof": proof} for number, proof in enumerate(cases)]
    body = {"codes": codes, "timeout": 60, "infotree_type": None, "disable_cache": False}
    reply = httpx.post(f"{server.url}/verify", json=body, headers=headers, timeout=120)
    assert not any(result["error"] for result in reply.json()["results"])
    command = [Path(sys.prefix, "python312/bin/python"), "-c", PARSING]
    done = subprocess.run(command, input=reply.text, capture_output=True, text=True, check=True)
    parsed = json.loads(done.stdout.splitlines()[-1])
    seen = [(each["is_valid_no_sorry"], each["is_valid_with_sorry"]) for each in parsed]
    assert dict(zip(cases, seen, strict=True)) == cases


def test_the_page(server):
    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        asked, trouble = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on(
            "console", lambda message: trouble.extend([message.text] * (message.type == "error"))
        )
        expect.set_options(timeout=30_000)
        page.goto(server.url)

        page.fill("#derivation", f'1/x = 2/(2x) = 2/x\n{{"id": "{MARKUP}", "text": "{MARKUP}"}}')
        page.get_by_role("button", name="Check").click()
        expect(page.locator(".link.refuted mfrac")).to_have_count(2)
        expect(page.locator("section.invalid")).to_contain_text(MARKUP)

        page.get_by_role("link", name="Prove").click()
        page.fill("#statement", "∀ x : Rat, (x + 1) ^ 2 = x ^ 2 + 2 * x + 1")
        page.get_by_role("button", name="Open the goal").click()
        for tactic, shown in (
            ("intro x", "left side − right side = 0"),
            ("rfl", "rejected"),
            ("grind", "proved"),
        ):
            page.fill("#tactic", tactic)
            page.press("#tactic", "Enter")
            expect(page.locator("#steps section").last).to_contain_text(shown)

        page.get_by_role("link", name="Library").click()
        page.locator("#graph g[data-id=L1]").click()
        expect(page.locator("#lemma")).to_contain_text(f"affect 1: «{MARKUP}»")
        expect(page.locator("#graph")).to_contain_text(MARKUP)
        page.fill("#time", "1")
        expect(page.locator("#lemma")).to_contain_text("Nothing rests on it")
        expect(page.locator("#graph g")).to_have_count(1)
        assert page.locator("img").count() == 0
        assert all(url.startswith(server.url) for url in asked)
        assert not trouble


def test_schemathesis_finds_no_server_error(server, tmp_path):
    command = [
        Path(sys.prefix, "bin/schemathesis"),
        "run",
        f"{server.url}/openapi.json",
        "--checks",
        "not_a_server_error",
    ]
    command += [
        "--max-examples",
        "12",
        "--seed",
        "1",
        "--phases",
        "examples,fuzzing",
        "--request-timeout",
        "60",
    ]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-5000:]
