"""A process that checks rows, and can be killed whatever its search is doing.

It speaks the Lean worker's line protocol, so the same supervisor runs it. Each line is a pickle in
Base64; both ends are this package.
"""

import gc
import os
import pickle
import sys
from base64 import b64decode, b64encode
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any

from resimind_lean.chains.entries import Checked
from resimind_lean.chains.pending import start_row
from resimind_lean.errors import TooHardError
from resimind_lean.lean.scheduler import Pool, Role, Scheduler
from resimind_lean.lean.window import Started
from resimind_lean.reading.rows import Row

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def _start(pool: Pool, row: Row, options: dict[str, Any]) -> Started[Checked] | None:
    try:
        return start_row(pool, row, **options)
    except TooHardError:
        return None


def _listen(path: str, requests: SimpleQueue[bytes]) -> None:
    with open(path, "rb") as lines:
        for line in lines:
            requests.put(line)
    os._exit(0)  # The parent has gone.


def main(request_path: str, reply_path: str) -> None:
    """Answers each batch with its results, None for a row that is too hard, and the seconds taken."""
    gc.freeze()  # A search makes many short-lived tuples, and each collection would walk every module.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    requests: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(request_path, requests), daemon=True).start()
    pool: Pool | None = None
    with open(reply_path, "wb") as replies:
        replies.write(b"ready\n")
        while True:
            replies.flush()
            settings, rows, options = pickle.loads(b64decode(requests.get()))
            pool = pool or Scheduler(settings)[Role.CERTIFICATES]
            pool.choose()
            start = monotonic()
            started = [_start(pool, Row(*row), options) for row in rows]
            results = [each.result() if each else None for each in started]
            replies.write(b64encode(pickle.dumps((results, monotonic() - start))) + b"\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
