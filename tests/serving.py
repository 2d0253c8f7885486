"""A real server on loopback, for tests and benchmarks."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager


@contextmanager
def served(*options, env=None):
    command = [sys.executable, "-m", "resimind_lean", "serve", "--port", "0", *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=env) as server:
        try:
            server.url = next(
                found[0] for line in server.stderr if (found := re.search(r"http://\S+", line))
            )
            server.log = []
            threading.Thread(target=lambda: server.log.extend(server.stderr), daemon=True).start()
            yield server
        finally:
            server.terminate()
            server.wait(30)
