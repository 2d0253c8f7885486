"""From a claim to its verdict.

The statement that Lean is asked about is built here, from the user's goal and hypotheses. The
search supplies only evidence, and may choose only among these statements:

    hypotheses → conditions → goal          proved, or conditional if there are conditions
    hypotheses → conditions → divisor = 0   undefined
    hypotheses → conditions → 0 = 1         vacuous
    ¬ (hypotheses → divisors ≠ 0 → goal)    refuted

A condition says that one of the claim's own divisors is not zero. Anything else that a search offers
is refused unseen, and a statement that Lean does not accept gives `unknown`.
"""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from resimind_lean.kernel.theorem import Submission, Theorem
from resimind_lean.lean.protocol import Certify
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import Allowance, NoAnswer
from resimind_lean.search import suggesting
from resimind_lean.search.clock import paused
from resimind_lean.search.suggesting import Certificate, Suggestion, mentioning
from resimind_lean.terms.domain import Requirement, divisors, requirements, signs
from resimind_lean.terms.term import (
    FALSE,
    ZERO,
    Claim,
    Term,
    calls,
    has_calls,
    nonzero,
    rational,
    sides,
    variables,
)
from resimind_lean.terms.values import Point, Probe, value_at

Status = Literal["proved", "conditional", "refuted", "undefined", "vacuous", "unknown"]
_NOT_ITS_OWN = NoAnswer("the search offered a certificate for another statement", "refused")
_SECONDS_FOR_A_DOMAIN = 2.0


class Verdict(NamedTuple):
    """What the kernel made of a claim. It has a `theorem` unless it is unknown, and then a `cause`."""

    status: Status
    theorem: Theorem[Certify] | None = None
    cause: NoAnswer | None = None
    conditions: tuple[Term, ...] = ()
    """The divisors that were assumed not to be zero."""
    domain: tuple[Requirement, ...] = ()
    """What its functions require that was not shown; if it is undefined, what was shown to fail."""

    @property
    def holds(self) -> bool:
        """Whether it is `proved` or `conditional`."""
        return self.status in ("proved", "conditional")

    @property
    def point(self) -> dict[str, Term] | None:
        """The counterexample that the kernel accepted."""
        point: dict[str, Term] | None = self.theorem.request.point if self.theorem else None
        return point

    @property
    def values(self) -> Point:
        """The counterexample as numbers."""
        return {name: value_at(value, {}) for name, value in (self.point or {}).items()}


class Pending:
    """A claim on its way to the kernel, so that the caller can get on with the next."""

    def __init__(
        self, kernel: "Kernel", goal: Claim, hyps: Sequence[Claim], found: Suggestion
    ) -> None:
        self.goal, self.hyps = goal, tuple(hyps)
        stated = found if isinstance(found, NoAnswer) else _statement(goal, self.hyps, found)
        self._verdict = Verdict("unknown", cause=stated) if isinstance(stated, NoAnswer) else None
        self._conditions: tuple[Term, ...] = ()
        self._sides: list[tuple[Requirement, Pending]] = []
        self.likely: Status = "unknown"
        """The status that is due if the kernel accepts. It only helps to plan further work."""
        if not isinstance(stated, NoAnswer):
            self.likely, self._conditions, request = stated
            self._submission = Submission(kernel.pool, request, kernel.allowance)

    def done(self) -> bool:
        """Whether `verdict` would return at once."""
        return self._verdict is not None or (
            self._submission.done() and all(side.done() for _, side in self._sides)
        )

    def verdict(self) -> Verdict:
        """Waits for the kernel."""
        if self._verdict is None:
            if self.done():
                self._verdict = self._derive()
            else:
                with paused():
                    self._verdict = self._derive()
        return self._verdict

    def _derive(self) -> Verdict:
        theorem = self._submission.outcome()
        if isinstance(theorem, NoAnswer):
            return Verdict("unknown", cause=theorem)
        unshown = []
        for requirement, side in self._sides:
            verdict = side.verdict()
            if verdict.holds and side.goal != requirement.claim:
                return Verdict("undefined", verdict.theorem, domain=(requirement,))
            if (
                verdict.cause
                and requirement.claim.relation == "!="
                and not Probe().value(requirement.claim.difference())
            ):
                return verdict  # A condition that never holds would excuse anything.
            if verdict.status != "proved":
                unshown.append(requirement)
        status = "conditional" if unshown else self.likely
        return Verdict(status, theorem, None, self._conditions, tuple(unshown))


class Kernel(NamedTuple):
    """Decides claims on a pool of workers. With an `allowance`, they all share that much of Lean's time."""

    pool: Pool
    allowance: Allowance | None = None

    def decide(
        self,
        goal: Claim,
        hyps: Sequence[Claim] = (),
        *,
        seconds: float | None = None,
        prove: bool = True,
        first: Callable[[Claim, Sequence[Claim], float], Suggestion | None] | None = None,
    ) -> Pending:
        """Searches for `seconds`, by default the pool's time-out, and submits what it finds.

        Without `prove` it looks only for a counterexample. `first` is a search to try before ours.
        """
        seconds = seconds or self.pool.settings.timeout
        found = first(goal, hyps, seconds) if first else None
        if found is None:
            found = suggesting.suggest(goal, hyps, seconds, prove=prove)
        pending = Pending(self, goal, hyps, found)
        if pending.likely in ("proved", "conditional") and has_calls(goal[1:]):
            given = (*hyps, *map(nonzero, pending._conditions))
            # A hypothesis about a call says that the call has a value.
            granted = calls(sides(hyp for hyp in hyps if hyp != goal))
            needed = {r.claim: r for r in requirements(goal[1:]) if r.call not in granted}
            pending._sides = [
                (requirement, self._within_domain(requirement, given))
                for claim, requirement in needed.items()
                if claim not in given
            ]
        return pending

    def _within_domain(self, requirement: Requirement, given: Sequence[Claim]) -> Pending:
        """Tries to show that the requirement is met, or else that it never is."""
        claim, facts = requirement.claim, [*given, *signs(requirement.claim[1:])]
        met = Pending(self, claim, facts, suggesting.suggest(claim, facts, _SECONDS_FOR_A_DOMAIN))
        if met.likely in ("proved", "conditional") or not requirement.necessary:
            return met
        denial = claim.negation()
        return Pending(
            self, denial, facts, suggesting.suggest(denial, facts, _SECONDS_FOR_A_DOMAIN)
        )


def _statement(
    goal: Claim, hyps: tuple[Claim, ...], found: Certificate | Point
) -> tuple[Status, tuple[Term, ...], Certify] | NoAnswer:
    """The request for the kernel, with the status and the conditions that its acceptance means."""
    claims = (goal, *hyps)
    if not isinstance(found, Certificate):
        names = variables(sides(claims))
        if not found.keys() >= set(names):
            return _NOT_ITS_OWN
        defined = tuple(dict.fromkeys((*hyps, *map(nonzero, divisors(sides(claims))))))
        point = {name: rational(found[name]) for name in names}
        return "refuted", (), Certify(goal=goal, hyps=defined, point=point)
    shows, conditions = Claim(*found.shows), tuple(found.conditions)
    own = divisors(sides(claims))
    if not set(own).issuperset(conditions) or any(not Probe().value(d) for d in conditions):
        return _NOT_ITS_OWN
    status: Status
    if shows.relation == "=" and shows.lhs in own and shows.rhs == ZERO:
        status = "undefined"
    elif shows == FALSE and hyps:
        status = "vacuous"
    elif shows == goal:
        status = "conditional" if conditions else "proved"
    else:
        return _NOT_ITS_OWN
    facts = (*hyps, *map(nonzero, conditions))
    if shows != goal:
        facts += mentioning(each["claim"] for each in found.congruences)
    congruences = list(found.congruences) or None
    return (
        status,
        conditions,
        Certify(goal=shows, hyps=facts, proof=found.proof, congruences=congruences),
    )
