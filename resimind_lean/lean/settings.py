"""The limits and the project that all of a session's workers share."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from resimind_lean.errors import InputError

DEFAULT_TIMEOUT = 60.0
DEFAULT_MEMORY = 8192
_MOST_DEFAULT_JOBS = 8


def default_jobs() -> int:
    """One job for each core that this process may use, up to eight."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _MOST_DEFAULT_JOBS)


@dataclass(frozen=True)
class Settings:
    """Raises `InputError` for a limit that is not above zero."""

    jobs: int = field(default_factory=default_jobs)
    timeout: float = DEFAULT_TIMEOUT
    """Seconds for each item."""
    memory: int = DEFAULT_MEMORY
    """Megabytes for each worker."""
    project: Path | None = None
    download: bool = True
    confined: bool = True
    """Whether untrusted Lean runs in a sandbox."""

    def __post_init__(self) -> None:
        for name in ("jobs", "timeout", "memory"):
            if not getattr(self, name) > 0:
                raise InputError(f"{name} must be above zero")
