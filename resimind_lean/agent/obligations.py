"""The dependencies between obligations."""

from collections.abc import Collection, Sequence

from resimind_lean.agent.protocols import Fact, Obligation


def ready(open_obligations: Sequence[Obligation]) -> list[Obligation]:
    """The obligations that wait for no other open one."""
    waiting = {obligation.id for obligation in open_obligations}
    return [obligation for obligation in open_obligations if waiting.isdisjoint(obligation.needs)]


def surviving(facts: Sequence[Fact], changed: Collection[str]) -> tuple[Fact, ...]:
    """The facts that rest on none of the changed evidence, directly or through other facts."""
    reopened: set[str] = set()
    # A fact is committed only after those it needs, so one pass in order finds every dependent.
    for fact in facts:
        obligation = fact.obligation
        if any(name in changed for name in obligation.evidence) or reopened.intersection(
            obligation.needs
        ):
            reopened.add(obligation.id)
    return tuple(fact for fact in facts if fact.obligation.id not in reopened)
