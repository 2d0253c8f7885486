"""The one place where the kernel's acceptance becomes a `Theorem`."""

from typing import final

from resimind_lean.lean.messages import Certified, Certify
from resimind_lean.lean.pool import Pool
from resimind_lean.lean.worker import NoAnswer

_SEAL = object()


@final
class Theorem:
    """Evidence that the kernel accepted what `request` states."""

    __slots__ = ("kernel_seconds", "request")

    def __init__(self, seal: object, request: Certify, kernel_seconds: float) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel's acceptance makes a Theorem")
        self.request, self.kernel_seconds = request, kernel_seconds


class Submission:
    """A request on its way to the kernel."""

    def __init__(self, pool: Pool, request: Certify) -> None:
        self._request = request
        self._reply = pool.submit(request.encode())

    def done(self) -> bool:
        return self._reply.done()

    def outcome(self) -> Theorem | NoAnswer:
        """Waits for the kernel. A refused certificate shows nothing about the statement."""
        line = self._reply.result()
        if isinstance(line, NoAnswer):
            return line
        reply = Certified.model_validate_json(line)
        if not reply.accepted:
            return NoAnswer(reply.error or "the kernel refused the proof")
        return Theorem(_SEAL, self._request, reply.kernel_nanos / 1e9)
