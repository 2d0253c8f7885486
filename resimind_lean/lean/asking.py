"""One request to a worker that keeps no state for the caller."""

from typing import TypeVar

from resimind_lean.errors import NoAnswerError
from resimind_lean.lean.messages import Reply, Request
from resimind_lean.lean.worker import NoAnswer, Worker

Answer = TypeVar("Answer", bound=Reply)


def ask(worker: Worker, request: Request, kind: type[Answer], timeout: float) -> Answer:
    line = worker.submit(request.encode(timeout), timeout).result()
    if isinstance(line, NoAnswer):
        raise NoAnswerError(line.reason)
    reply = kind.model_validate_json(line)
    if failure := reply.failure(timeout):
        raise NoAnswerError(failure.reason)
    return reply
