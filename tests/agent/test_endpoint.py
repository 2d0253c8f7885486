"""The model path over real HTTP, against a scripted server on loopback."""

import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from resimind_lean import Budget, OpenAIModel

WITNESS = "theorem w : ∃ n : Nat, n * n = 1369"
KEY = "sk-very-secret"


def completion(text):
    return 200, {"choices": [{"index": 0, "message": {"role": "assistant", "content": text}}]}


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            httpd.keys.append(self.headers["Authorization"])
            status, body = httpd.script.pop(0) if len(httpd.script) > 1 else httpd.script[0]
            data = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.send_header("Retry-After-Ms", "5")
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        httpd.keys, httpd.url = [], f"http://127.0.0.1:{httpd.server_port}/v1"
        Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


def attempt(lean, server, calls=8, key=KEY):
    model = OpenAIModel("tiny", base_url=server.url, api_key=key)
    return lean.prove(
        WITNESS, model=model, proposers=lambda _: [], budget=Budget(model_calls=calls)
    )


def test_rate_limits_and_useless_replies_are_outlasted(lean, server):
    useless = [
        completion(""),
        completion(None),
        (200, {"choices": []}),
        (200, b"<html>"),
        (200, {"choices": [{}]}),
    ]
    server.script = [(429, {}), (500, {}), *useless, completion("`exact ⟨37, rfl⟩` does it.")]
    result = attempt(lean, server)
    assert (result.status, result.cost.model_calls, result.audit.model) == ("proved", 6, "tiny")


def test_retries_are_bounded(lean, server):
    server.script = [(503, {})]
    result = attempt(lean, server, calls=2)
    assert (result.status, len(server.keys)) == ("unknown", 6)
    assert "503" in result.residual.reason


def test_a_refused_key_ends_the_calls_and_is_never_shown(lean, server):
    server.script = [(401, {"error": {"message": f"bad key {KEY}"}})]
    result = attempt(lean, server)
    assert server.keys == [f"Bearer {KEY}"]
    assert "401" in result.residual.reason
    assert KEY not in result.model_dump_json() + result.audit.model_dump_json()


def test_the_openai_key_does_not_go_to_other_endpoints(lean, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server.script = [completion("run_tac IO.println 1")]
    result = attempt(lean, server, calls=1, key=None)
    assert server.keys == ["Bearer none"]
    assert "arbitrary code" in result.audit.attempts[0].residual.reason


def test_the_command_asks_the_model_after_local_search(run, server):
    server.script = [completion("```lean\nexact ⟨37, rfl⟩\n```")]
    done = run("prove", WITNESS, "--model", "tiny", "--base-url", server.url, "--json")
    assert done.rows[0]["proof"].endswith("exact ⟨37, rfl⟩")
    assert done.rows[0]["cost"]["model_calls"] == 1
