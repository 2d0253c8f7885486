"""Kernel-checked algebra and proof feedback for agents that prove things in Lean 4."""

from importlib import import_module
from typing import TYPE_CHECKING

from resimind_lean.errors import InputError, NoAnswerError, ResiMindError, SetupError, StorageError
from resimind_lean.session import Session, check, check_many, check_solution, prove

if TYPE_CHECKING:
    from resimind_lean.agent.budget import Budget
    from resimind_lean.agent.endpoint import OpenAIModel
    from resimind_lean.agent.results import ProofResult
    from resimind_lean.async_session import AsyncSession
    from resimind_lean.chains.results import ChainResult, LinkResult
    from resimind_lean.chains.solutions.results import FormulaResult, SolutionResult
    from resimind_lean.domains.expanding import Expanded
    from resimind_lean.domains.solving import Solution
    from resimind_lean.kernel.environments import Environment
    from resimind_lean.kernel.states import ProofState, Step
    from resimind_lean.lean.protocol import Goal
    from resimind_lean.lean.residual import Residual
    from resimind_lean.memory.library import Library
    from resimind_lean.memory.records import Lemma
    from resimind_lean.premises.policy import Policy
    from resimind_lean.verify.court import VerifyResult

__version__ = "0.1.0"
__all__ = [
    "AsyncSession",
    "Budget",
    "ChainResult",
    "Environment",
    "Expanded",
    "FormulaResult",
    "Goal",
    "InputError",
    "Lemma",
    "Library",
    "LinkResult",
    "NoAnswerError",
    "OpenAIModel",
    "Policy",
    "ProofResult",
    "ProofState",
    "ResiMindError",
    "Residual",
    "Session",
    "SetupError",
    "Solution",
    "SolutionResult",
    "Step",
    "StorageError",
    "VerifyResult",
    "check",
    "check_many",
    "check_solution",
    "prove",
]

# Loaded on first use, so that a command can start Lean before it imports anything heavy.
_LAZY = {
    "AsyncSession": "async_session",
    "Budget": "agent.budget",
    "ChainResult": "chains.results",
    "Environment": "kernel.environments",
    "FormulaResult": "chains.solutions.results",
    "Goal": "lean.protocol",
    "Lemma": "memory.records",
    "Library": "memory.library",
    "LinkResult": "chains.results",
    "OpenAIModel": "agent.endpoint",
    "ProofResult": "agent.results",
    "ProofState": "kernel.states",
    "Residual": "lean.residual",
    "Step": "kernel.states",
    "Expanded": "domains.expanding",
    "Policy": "premises.policy",
    "Solution": "domains.solving",
    "SolutionResult": "chains.solutions.results",
    "VerifyResult": "verify.court",
}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_LAZY[name]}"), name)
