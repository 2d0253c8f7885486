"""Kernel-checked algebra and proof feedback for agents that prove things in Lean 4."""

from importlib import import_module
from typing import TYPE_CHECKING

from resimind_lean.api import Session, check, check_many
from resimind_lean.errors import InputError, ResiMindError, SetupError

if TYPE_CHECKING:
    from resimind_lean.chains.results import ChainResult, LinkResult, Residual

__version__ = "0.1.0"
__all__ = [
    "ChainResult",
    "InputError",
    "LinkResult",
    "ResiMindError",
    "Residual",
    "Session",
    "SetupError",
    "check",
    "check_many",
]

# These need pydantic, which is loaded only once Lean is starting.
_LAZY = dict.fromkeys(("ChainResult", "LinkResult", "Residual"), "chains.results")


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
