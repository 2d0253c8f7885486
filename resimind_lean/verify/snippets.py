"""Running Lean source that has no locked statement, and that nobody vouches for."""

from contextlib import closing

from resimind_lean.kernel.environments import Environment, Repl


def run_snippet(repl: Repl, source: str, timeout: float) -> Environment:
    """Source that could run code of its own gets a process to itself, so it cannot touch other runs."""
    shared = repl.run(source, timeout=timeout, audit=True, plain=True)
    if not shared.refused:
        return shared
    with closing(repl.pool.spawn()) as alone:
        return repl.run(source, timeout=timeout, audit=True, worker=alone)
