"""The peer: one warm leanprover-community/repl, whose binary the caller supplies."""

import json
import os
import select
import subprocess
from pathlib import Path
from time import perf_counter

from resimind_lean.lean.toolchain import find_toolchain


class Repl:
    def __init__(self, command: list[str | Path], header: str = "", cwd: Path | None = None):
        self.command, self.header, self.cwd = command, header, cwd
        self.start()

    def start(self) -> None:
        self.process = subprocess.Popen(
            self.command,
            cwd=self.cwd,
            env=find_toolchain().environment(),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.send({"cmd": self.header})

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()

    def send(self, request: dict, timeout: float = 600) -> dict | None:
        """None after a time-out, which this REPL can only meet by being killed."""
        self.process.stdin.write(json.dumps(request, ensure_ascii=False).encode() + b"\n\n")
        self.process.stdin.flush()
        reply, deadline = b"", perf_counter() + timeout
        while not reply.endswith(b"\n\n"):
            ready = select.select([self.process.stdout], [], [], max(0, deadline - perf_counter()))
            chunk = os.read(self.process.stdout.fileno(), 1 << 16) if ready[0] else b""
            if not chunk:
                return None
            reply += chunk
        return json.loads(reply)

    def grind(self, proposition: str, timeout: float) -> tuple[bool, float]:
        """Whether `grind` proved it, and the seconds it took. A restart is not counted."""
        start = perf_counter()
        options = "set_option maxRecDepth 100000 in\n"
        reply = self.send(
            {"cmd": f"{options}theorem t : {proposition} := by grind", "env": 0}, timeout
        )
        seconds = perf_counter() - start
        if reply is None:
            self.close()
            self.start()
            return False, seconds
        return not any(m["severity"] == "error" for m in reply.get("messages", [])), seconds
