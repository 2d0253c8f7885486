"""The errors that users are meant to see. Each says whose fault it is."""


class ResiMindError(Exception):
    """Base of every error that this package raises on purpose."""


class InputError(ResiMindError):
    """The caller's input or options are wrong."""


class SetupError(ResiMindError):
    """Lean is missing, does not fit the project, or could not be started."""


class NoAnswerError(ResiMindError):
    """Lean timed out or crashed. The session can still be used."""


class StorageError(ResiMindError):
    """The library could not be read or written. Nothing that was acknowledged is lost."""
