"""What algebra can say about a goal in Lean."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from resimind_lean.chains.derivation import Link
from resimind_lean.chains.links import PendingLink
from resimind_lean.errors import NoAnswerError
from resimind_lean.kernel.verdicts import Kernel
from resimind_lean.lean.goals import Algebra, Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.states import ProofState

_SECONDS = 10
_known: WeakKeyDictionary[ProofState, dict[str, object]] = WeakKeyDictionary()


def explain(pool: Pool, state: ProofState, residual: Residual) -> Residual:
    """Adds the difference of the sides, and a counterexample if the kernel accepts one."""
    if state not in _known:
        _known[state] = {}
        with suppress(NoAnswerError):
            if state.texts and (algebra := state.goals[0].algebra):
                _known[state] = _findings(pool, algebra)
    return residual.model_copy(update=_known[state]) if _known[state] else residual


def _findings(pool: Pool, algebra: Algebra) -> dict[str, object]:
    kernel = Kernel(pool)
    pending = kernel.decide(algebra.goal, algebra.hyps, seconds=_SECONDS, prove=False)
    link, _ = PendingLink(kernel, Link(1, pending), repair=False).result()
    return {
        "difference": link.residual.difference if link.residual else None,
        "counterexample": link.counterexample if algebra.whole else None,
    }
