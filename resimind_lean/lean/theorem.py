"""The one place where the kernel's acceptance becomes a `Theorem`."""

from typing import Generic, NamedTuple, TypeVar, final

from resimind_lean.lean.messages import Certified, Certify, Judged, Stepped
from resimind_lean.lean.pool import Pool
from resimind_lean.lean.worker import NoAnswer, timed_out

ALLOWED_AXIOMS = ("Classical.choice", "Quot.sound", "propext")
_SEAL = object()
Asked = TypeVar("Asked")


class Script(NamedTuple):
    """A goal as Lean prints it, and the tactics that were run on it."""

    goal: str
    tactics: tuple[str, ...]


@final
class Theorem(Generic[Asked]):
    """Evidence that the kernel accepted what `request` states, on the allowed axioms alone."""

    __slots__ = ("kernel_seconds", "request")

    def __init__(self, seal: object, request: Asked, kernel_seconds: float) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel's acceptance makes a Theorem")
        self.request, self.kernel_seconds = request, kernel_seconds


class Submission:
    """A certificate on its way to the kernel."""

    def __init__(self, pool: Pool, request: Certify) -> None:
        self._request, self._timeout = request, pool.settings.timeout
        self._reply = pool.submit(request.encode(self._timeout))

    def done(self) -> bool:
        return self._reply.done()

    def outcome(self) -> Theorem[Certify] | NoAnswer:
        """Waits for the kernel. A refused certificate shows nothing about the statement."""
        line = self._reply.result()
        if isinstance(line, NoAnswer):
            return line
        reply = Certified.model_validate_json(line)
        if not reply.accepted:
            if reply.timed_out:
                return timed_out(self._timeout)
            return NoAnswer(reply.error or "the kernel refused the proof", "refused")
        return Theorem(_SEAL, self._request, reply.kernel_nanos / 1e9)


def concluded(script: Script, reply: Stepped) -> Theorem[Script] | None:
    """The theorem, if the worker reports that this last tactic finished the proof."""
    return Theorem(_SEAL, script, reply.nanos / 1e9) if reply.status == "accepted" else None


def judged(statement: str, reply: Judged) -> Theorem[str] | None:
    """The theorem, if the judge accepted a candidate's terms as a proof of the statement."""
    return Theorem(_SEAL, statement, reply.kernel_nanos / 1e9) if reply.accepted else None
