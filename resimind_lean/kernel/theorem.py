"""Theorems, which only the kernel's acceptance can make.

A `Theorem` carries what was asked, so it cannot be attached to another statement. `_accepted` is
called in four places, all in this package, and each has just had the kernel's answer to that very
request: for a certificate here, for tactics in `states`, and for source and for a judged candidate
in `environments`.
"""

from typing import Generic, NamedTuple, TypeVar, final

from resimind_lean.lean.protocol import Certified, Certify, Command, Declared
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import Allowance, NoAnswer, timed_out

ALLOWED_AXIOMS = ("Classical.choice", "Quot.sound", "propext")
_SEAL = object()
Asked = TypeVar("Asked")


class Script(NamedTuple):
    """A goal as Lean prints it, and the tactics that were run on it."""

    goal: str
    tactics: tuple[str, ...]


class Source(NamedTuple):
    """Lean commands, and what the kernel found them to declare."""

    text: str
    commands: tuple[Command, ...]
    declared: tuple[Declared, ...]


@final
class Theorem(Generic[Asked]):
    """Evidence that the kernel accepted what `request` states, on the allowed axioms alone."""

    __slots__ = ("kernel_seconds", "request")

    def __init__(self, seal: object, request: Asked, kernel_seconds: float) -> None:
        if seal is not _SEAL:
            raise TypeError("only the kernel's acceptance makes a Theorem")
        self.request, self.kernel_seconds = request, kernel_seconds


def _accepted(request: Asked, nanoseconds: int) -> Theorem[Asked]:
    return Theorem(_SEAL, request, nanoseconds / 1e9)


class Submission:
    """A certificate on its way to the kernel."""

    def __init__(self, pool: Pool, request: Certify, allowance: Allowance | None = None) -> None:
        self._request, self._timeout = request, pool.settings.timeout
        self._reply = pool.submit(request.encode(self._timeout), allowance)

    def done(self) -> bool:
        """Whether `outcome` would return at once."""
        return self._reply.done()

    def outcome(self) -> Theorem[Certify] | NoAnswer:
        """Waits for the kernel. A refused certificate shows nothing about the statement."""
        line = self._reply.result()
        if isinstance(line, NoAnswer):
            return line
        reply = Certified.model_validate_json(line)
        if reply.accepted:
            return _accepted(self._request, reply.kernel_nanos)
        if reply.timed_out:
            return timed_out(self._timeout)
        return NoAnswer(reply.error or "the kernel refused the proof", "refused")
