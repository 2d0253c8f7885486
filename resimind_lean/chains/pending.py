"""A row is a chain or a whole answer. This is where the two part ways."""

from math import inf

from resimind_lean.chains.checking import PendingChain
from resimind_lean.chains.entries import Checked
from resimind_lean.chains.results import ChainResult
from resimind_lean.chains.solutions.checking import PendingSolution, is_solution
from resimind_lean.chains.solutions.results import SolutionResult
from resimind_lean.lean.residual import Residual
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.window import Started
from resimind_lean.reading.rows import Row


def start_row(
    pool: Pool, row: Row, *, repair: bool, patience: float = inf, spent: float = 0
) -> Started[Checked]:
    """Starts to check a row of either kind. Takes and raises what `PendingChain` does."""
    pending = PendingSolution if is_solution(row) else PendingChain
    return pending(pool, row, repair=repair, patience=patience, spent=spent)


def unanswered(row: Row, reason: str) -> Checked:
    """Returns the `unknown` result of a row whose check did not end."""
    if is_solution(row):
        return SolutionResult(
            id=row.id, status="unknown", error=reason, is_document=bool(row.document)
        )
    return ChainResult(id=row.id, status="unknown", residual=Residual(goals=(), reason=reason))
