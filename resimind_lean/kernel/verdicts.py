"""From a claim to its verdict.

The statement that Lean is asked about is built here, from the user's goal and hypotheses. The
search supplies only evidence, and may choose only among these statements:

    hypotheses → conditions → goal          proved, or conditional if there are conditions
    hypotheses → conditions → no value      undefined
    hypotheses → conditions → 0 = 1         vacuous
    ¬ (hypotheses → divisors ≠ 0 → goal)    refuted

A condition says that one of the claim's own divisors is not zero, or that one of its calls is within
its domain. "No value" says the opposite, and may do without some hypotheses: one that has no value
cannot be stated. Beyond polynomials, `terms/meaning.py` words the statement.
Anything else that a search offers is refused unseen, and what Lean does not accept gives `unknown`.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import Literal, NamedTuple

from resimind_lean.kernel.theorem import Submission, Theorem
from resimind_lean.lean.protocol import Certify
from resimind_lean.lean.scheduler import Pool
from resimind_lean.lean.worker import Allowance, NoAnswer
from resimind_lean.search import suggesting
from resimind_lean.search.clock import paused
from resimind_lean.search.reals.derived import Derived
from resimind_lean.search.suggesting import Certificate, Suggestion, mentioning
from resimind_lean.terms.domain import Requirement, divisors, requirements
from resimind_lean.terms.functions import IMAGINARY, KNOWN, is_opaque
from resimind_lean.terms.meaning import is_beyond_polynomials
from resimind_lean.terms.term import (
    FALSE,
    ZERO,
    Claim,
    Term,
    arity,
    nonzero,
    rational,
    sides,
    variables,
)
from resimind_lean.terms.values import Point, Probe, value_at

Status = Literal["proved", "conditional", "refuted", "undefined", "vacuous", "unknown"]
_NOT_ITS_OWN = NoAnswer("the search offered a certificate for another statement", "refused")
_ARITHMETIC = re.compile(r"[-+*/~]|\^?[0-9]+")


class Verdict(NamedTuple):
    """What the kernel made of a claim. It has a `theorem` unless it is unknown, and then a `cause`."""

    status: Status
    theorem: Theorem[Certify] | None = None
    cause: NoAnswer | None = None
    conditions: tuple[Term, ...] = ()
    """The divisors that were assumed not to be zero."""
    domain: tuple[Claim, ...] = ()
    """What was assumed so that its functions have values."""
    failed: Requirement | None = None
    """If it is undefined, what was shown to fail."""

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
    def is_rational(self) -> bool:
        """Whether it needed no function's laws, and so any counterexample is rational."""
        return not self.theorem or self.theorem.request.derivation is None

    @property
    def values(self) -> Point:
        """The counterexample as numbers, if it `is_rational`."""
        return {name: value_at(value, {}) for name, value in (self.point or {}).items()}


class Pending:
    """A claim on its way to the kernel, so that the caller can get on with the next."""

    def __init__(
        self, kernel: "Kernel", goal: Claim, hyps: Sequence[Claim], found: Suggestion
    ) -> None:
        self.goal, self.hyps = goal, tuple(hyps)
        stated = (
            found
            if isinstance(found, NoAnswer)
            else _statement(goal, self.hyps, found, kernel.reals)
        )
        self._submission: Submission | None = None
        self._kernel, self._unsent = kernel, None
        if isinstance(stated, NoAnswer):
            self._verdict = Verdict("unknown", cause=stated)
        else:
            self._verdict, self._unsent = stated
        self.likely = self._verdict.status
        """The status that is due if the kernel accepts. It only helps to plan further work."""
        self.point = self._unsent.point if self._unsent else None
        """The counterexample that is offered, likewise."""

    def sent(self) -> "Pending":
        """Hands it to the kernel, unless that is done already, and returns it."""
        if self._unsent:
            self._submission = Submission(self._kernel.pool, self._unsent, self._kernel.allowance)
            self._unsent = None
        return self

    def done(self) -> bool:
        """Whether `verdict` would return at once."""
        self.sent()
        return not self._submission or self._submission.done()

    def verdict(self) -> Verdict:
        """Waits for the kernel."""
        if submission := self.sent()._submission:
            with nullcontext() if submission.done() else paused():
                theorem = submission.outcome()
            if isinstance(theorem, NoAnswer):
                self._verdict = Verdict("unknown", cause=theorem)
            else:
                self._verdict = self._verdict._replace(theorem=theorem)
            self._submission = None
        return self._verdict


class Kernel(NamedTuple):
    """Decides claims on a pool of workers. With an `allowance`, they all share that much of Lean's time."""

    pool: Pool
    allowance: Allowance | None = None
    reals: bool = True
    """False for goals that Lean states over `Rat`, where every function is opaque."""

    def decide(
        self,
        goal: Claim,
        hyps: Sequence[Claim] = (),
        *,
        seconds: float | None = None,
        prove: bool = True,
        thorough: bool = True,
        eager: bool = True,
        first: Callable[[Claim, Sequence[Claim], float], Suggestion | None] | None = None,
    ) -> Pending:
        """Searches for `seconds`, by default the pool's time-out, and submits what it finds.

        Without `prove` it looks only for a counterexample. A `thorough` search may use all its time.
        Unless it is `eager`, the kernel is asked only once the verdict is wanted. `first` is a search
        to try before ours.
        """
        seconds = seconds or self.pool.settings.timeout
        found = first(goal, hyps, seconds) if first else None
        if found is None:
            found = suggesting.suggest(
                goal, hyps, seconds, prove=prove, thorough=thorough, reals=self.reals
            )
        pending = Pending(self, goal, hyps, found)
        return pending.sent() if eager else pending


Stated = tuple[Verdict, Certify] | NoAnswer
"""A request for the kernel, with the verdict that its acceptance means."""


def _statement(
    goal: Claim, hyps: tuple[Claim, ...], found: Certificate | Point | Derived, reals: bool
) -> Stated:
    if isinstance(found, Derived):
        return _about_reals(goal, hyps, found) if reals else _NOT_ITS_OWN
    claims = (goal, *hyps)
    if reals and is_beyond_polynomials(claims):  # A certificate knows nothing of domains.
        return _NOT_ITS_OWN
    if isinstance(found, Certificate):
        return _about_fields(goal, hyps, found)
    names = variables(sides(claims))
    if not found.keys() >= set(names):
        return _NOT_ITS_OWN
    defined = tuple(dict.fromkeys((*hyps, *map(nonzero, divisors(sides(claims))))))
    point = {name: rational(found[name]) for name in names}
    return Verdict("refuted"), Certify(goal=goal, hyps=defined, point=point)


def _about_fields(goal: Claim, hyps: tuple[Claim, ...], found: Certificate) -> Stated:
    shows, conditions = Claim(*found.shows), tuple(found.conditions)
    own = divisors(sides((goal, *hyps)))
    if not set(own).issuperset(conditions) or any(not Probe().value(d) for d in conditions):
        return _NOT_ITS_OWN
    if shows.relation == "=" and shows.lhs in own and shows.rhs == ZERO:
        verdict = Verdict("undefined", failed=Requirement((), shows.negation()))
    elif shows == FALSE and hyps:
        verdict = Verdict("vacuous")
    elif shows == goal:
        verdict = Verdict("conditional" if conditions else "proved")
    else:
        return _NOT_ITS_OWN
    facts = (*hyps, *map(nonzero, conditions))
    if shows != goal:
        facts += mentioning(each["claim"] for each in found.congruences)
    congruences = list(found.congruences) or None
    request = Certify(goal=shows, hyps=facts, proof=found.proof, congruences=congruences)
    return verdict._replace(conditions=conditions) if conditions else verdict, request


def _about_reals(goal: Claim, hyps: tuple[Claim, ...], found: Derived) -> Stated:
    names = variables(sides((goal, *hyps)))
    if not all(map(_is_real_number, (found.point or found.indices or {}).values())):
        return _NOT_ITS_OWN
    if found.point is not None:
        if not found.point.keys() >= set(names):
            return _NOT_ITS_OWN
        point = {name: tuple(found.point[name]) for name in names}
        return Verdict("refuted"), Certify(
            goal=goal, hyps=hyps, point=point, derivation=found.steps
        )
    shows, conditions = Claim(*found.shows), tuple(found.conditions)
    needed = requirements(sides((*hyps, goal)))
    own = {condition: each for each in needed for condition in each.conditions}
    if not own.keys() >= set(conditions) or not all(map(_can_hold, conditions)):
        return _NOT_ITS_OWN
    failures = {each.failure(found.indices or {}): each for each in needed if each.necessary}
    if shows in failures:
        verdict = Verdict("undefined", failed=failures[shows])
        hyps = tuple(hyp for hyp in hyps if hyp not in found.without)
    elif shows == FALSE and hyps:
        verdict = Verdict("vacuous")
    elif shows == goal:
        verdict = Verdict("conditional" if conditions else "proved")
    else:
        return _NOT_ITS_OWN
    verdict = verdict._replace(
        conditions=tuple(each.lhs for each in conditions if not own[each].call),
        domain=tuple(each for each in conditions if own[each].call),
    )
    return verdict, Certify(goal=shows, hyps=(*hyps, *conditions), derivation=found.steps)


def _is_real_number(term: Term) -> bool:
    """Whether the tokens make one real term, with no unknown and no opaque function."""
    depth = 0
    for token in term:
        is_known = token not in IMAGINARY and (token in KNOWN or _ARITHMETIC.fullmatch(token))
        if not is_known or depth < arity(token):
            return False
        depth += 1 - arity(token)
    return depth == 1


def _can_hold(condition: Claim) -> bool:
    """A condition that is plainly false would excuse anything, so it must depend on something."""
    tokens = condition.as_term()
    is_open = any(token[0] == "$" or is_opaque(token) for token in tokens)
    return is_open and (condition.relation != "!=" or bool(Probe().value(condition.difference())))
