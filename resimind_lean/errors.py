"""The errors that users are meant to see. Each says whose fault it is."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol, Self


class _Validation(Protocol):
    def errors(self) -> Sequence[Mapping[str, Any]]: ...


class ResiMindError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(ResiMindError):
    """The caller's input or options are wrong."""

    @classmethod
    def of(cls, error: _Validation, place: str) -> Self:
        """Names the first field at fault."""
        problem = error.errors()[0]
        field = "".join(
            f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]
        )
        cause = problem["msg"].removeprefix("Value error, ")
        return cls(": ".join(filter(None, [place, field.removeprefix("."), cause])))


class SetupError(ResiMindError):
    """Lean is missing, does not fit the project, or could not be started."""


class NoAnswerError(ResiMindError):
    """Lean timed out or crashed. The session can still be used."""


class StorageError(ResiMindError):
    """The library could not be read or written. Nothing that was acknowledged is lost."""


class TooHardError(Exception):
    """A hurried try at a row needs more time or room than it may have. Users never see this."""

    def __init__(self, spent: float = 0) -> None:
        super().__init__()
        self.spent = spent
        """The seconds of the row's time-out that the try has used."""
