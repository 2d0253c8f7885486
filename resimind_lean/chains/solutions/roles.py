"""Deciding what each link of an answer is: a claim, a given, a definition, or nothing to check.

A link is an error only if it fails in every role that its text allows. The searches here choose the
role and the hypotheses. The verdict on the claim that results is the kernel's, as always.
"""

from collections.abc import Sequence
from typing import NamedTuple

from resimind_lean.chains.solutions import arithmetic
from resimind_lean.chains.solutions.context import Context, Known, names_in, value_given
from resimind_lean.chains.solutions.results import Role
from resimind_lean.kernel.verdicts import Kernel, Pending
from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.formulas import FORMULA, Formula
from resimind_lean.reading.answers.links import ReadLink, read_links
from resimind_lean.terms.term import Claim, is_name, variables
from resimind_lean.terms.values import Probe

_SECONDS = 0.5  # For one search. An answer has many formulas, and most are easy.
_HOLDS = ("proved", "conditional")


class Judged(NamedTuple):
    """A link's role. A claim is on its way to the kernel."""

    role: Role
    pending: Pending | None = None
    uses: tuple[int, ...] = ()
    note: str | None = None


class Place(NamedTuple):
    """A formula, and where it stands."""

    formula: Formula
    number: int
    step: int
    text: str
    """That of its step."""
    is_listed: bool
    """Whether it is one of several values that are offered for a name."""


class Judge:
    """Takes the links of an answer in order."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self.context = Context()
        self._supposed = -1
        """The formula with which the present scope opened."""

    def _decide(self, claim: Claim, hyps: Sequence[Claim] = ()) -> Pending:
        return self._kernel.decide(
            claim, tuple(dict.fromkeys(hyps)), seconds=_SECONDS, thorough=False, eager=False
        )

    def enter(self, place: Place) -> None:
        """Notes what the words before a formula do to the scope."""
        if place.step and cues.OPENS_SCOPE.search(place.formula.lead + FORMULA):
            self.context.open_scope()
            self._supposed = place.number

    def link(self, place: Place, link: ReadLink) -> Judged:
        """Returns the role of one link, and brings the context up to date."""
        context = self.context
        if not link.place and not place.formula.continues and self._defines_function(place, link):
            return Judged("definition")
        claim, defined_by = context.resolved(link.claim)
        if not names_in(claim):
            judged = self._closed(place, link, claim, bool(defined_by))
        elif claim.relation == "=" and Probe().value(claim.difference()) == 0:
            judged = _verdict(self._decide(claim, link.implied))
        else:
            judged = self._open(place, link, claim, bool(defined_by))
        return judged._replace(uses=tuple(sorted({*judged.uses, *defined_by} - {place.number})))

    def _defines_function(self, place: Place, link: ReadLink) -> bool:
        token = link.claim.lhs[-1]
        if cues.QUALIFIES.match(place.formula.after) and "all" not in place.formula.after[:12]:
            return False
        known = self.context.functions.get(token)
        if known and Probe().value(self.context.resolved(link.claim)[0].difference()) == 0:
            return False
        return self.context.define(link.claim, place.number)

    def _closed(self, place: Place, link: ReadLink, claim: Claim, is_resolved: bool) -> Judged:
        pending = self._decide(claim)
        if not place.step:
            return Judged("given")
        if pending.likely != "refuted":
            return _verdict(pending)
        if note := self._excuse(place, link, claim, pending, is_closed=not is_resolved):
            return Judged("skipped", note=note)
        return Judged("claim", pending, note="closed" if not is_resolved else "function")

    def _excuse(
        self, place: Place, link: ReadLink, claim: Claim, pending: Pending, *, is_closed: bool
    ) -> str | None:
        """What else a link that fails may mean."""
        formula = place.formula
        is_last = link.place == len(formula.piece.relations) - 1
        is_computed = is_closed and claim.relation == "=" and _is_computation(link.claim, place)
        if (
            is_last
            and not is_computed
            and (cues.DENIES.search(formula.after) or cues.DENIES.search(formula.before[-80:]))
        ):
            return "the text may itself say that it is false"
        if is_closed and not is_computed and self._is_trial(claim):
            return "it may be a trial that fails"
        if sides := arithmetic.sides_of(claim, pending.point or {}):
            if arithmetic.is_nearly(claim, pending.hyps, *sides):
                return "it is right if it is rounded"
            if note := arithmetic.excuse_for(formula, link, place.text, *sides):
                return note
        for doubt in link.doubts:
            others = (
                each
                for each in read_links(formula.piece, [doubt]).links
                if each.place == link.place
            )
            for other in (self.context.resolved(each.claim)[0] for each in others):
                if other != claim and (
                    names_in(other) != names_in(claim)
                    or self._decide(other, pending.hyps).likely != "refuted"
                ):
                    return f"it is ambiguous; {doubt.value}"
        return None

    def _is_trial(self, claim: Claim) -> bool:
        return bool(self.context.scope)

    def _open(self, place: Place, link: ReadLink, claim: Claim, is_resolved: bool) -> Judged:
        context, formula, names = self.context, place.formula, names_in(claim)
        is_named = claim.relation == "=" and is_name(claim.lhs) and claim.lhs[0] not in claim.rhs
        assumed = Judged("definition" if is_named else "given")
        facts = (
            context.bearing_on(claim) if claim.relation in ("=", "or") else self._previous(claim)
        )
        known = frozenset().union(*(fact.names for fact in facts))
        judged = None
        if facts and names <= known and place.step:
            hyps = [
                *link.implied,
                *(each for fact in facts[::-1] for each in (*fact.implied, fact.claim)),
            ]
            pending = self._decide(claim, hyps)
            uses = tuple(fact.formula for fact in facts)
            if pending.likely in _HOLDS:
                judged = Judged("claim", pending, uses)
            elif pending.likely == "vacuous":
                context.forget(known)
            elif pending.likely == "refuted":
                judged = self._against(place, link, claim, pending, facts)
        if not judged and place.step and self._is_wrong_rewriting(place, link, claim, is_resolved):
            pending = self._decide(claim, link.implied)
            if pending.likely == "refuted" and not self._excuse(
                place, link, claim, pending, is_closed=False
            ):
                return Judged("claim", pending, note="identity")
        if not (
            place.is_listed
            or cues.QUALIFIES.match(formula.after)
            or "@2:error" in claim.lhs
            or link.right.may_go_on
            or link.left.may_go_on
        ):
            context.add(claim, place.number, place.step, link.implied)
        return judged or assumed

    def _previous(self, claim: Claim) -> list[Known]:
        """The inequality before an inequality, which may be all that it comes from."""
        return [
            fact
            for fact in self.context.facts[-1:]
            if fact.claim.relation[0] in "<>" and claim.relation[0] in "<>"
        ]

    def _against(
        self, place: Place, link: ReadLink, claim: Claim, pending: Pending, facts: list[Known]
    ) -> Judged | None:
        """A link that does not follow is an error if it contradicts the facts, or claims to restate one."""
        formula, names = place.formula, names_in(claim)
        denial = self._decide(claim.negation(), pending.hyps)
        contradicts = denial.likely in _HOLDS
        uses = tuple(fact.formula for fact in facts)
        name = value_given(claim)
        stated = next((fact for fact in facts if name and value_given(fact.claim) == name), None)
        is_set = (place.number == self._supposed and not link.place) or bool(
            cues.SETS.search(formula.before)
        )
        note = None
        if contradicts and not is_set and not link.place == -1:
            if stated is None or (len(stated.claim.rhs) > 3 and stated.formula >= place.number - 1):
                note = "contradiction"
        elif (
            not contradicts
            and not is_set
            and not link.place
            and cues.REWRITES.search(formula.before)
        ):
            last = facts[0]
            if (
                last.formula == place.number - 1
                and last.names == names
                and self._decide(last.claim, [*link.implied, claim]).likely == "refuted"
            ):
                note = "rewriting"
        if note and self._excuse(place, link, claim, pending, is_closed=False):
            note = None
        if contradicts and not (place.is_listed and not note):
            self.context.forget([claim.lhs[0][1:]] if is_name(claim.lhs) else names)
        if note and contradicts and not denial.verdict().holds:
            note = None
        if note:
            note += f" scopes={[f.scope for f in facts]}/{self.context.scope} steps={[place.step - f.step for f in facts]} forms={[place.number - f.formula for f in facts]}"
        return Judged("claim", pending, uses, note) if note else None

    def _is_wrong_rewriting(
        self, place: Place, link: ReadLink, claim: Claim, is_resolved: bool
    ) -> bool:
        """Whether the text offers the right side as another form of the left."""
        left, right = (set(variables([side])) for side in claim[1:])
        if claim.relation != "=" or left != right or is_name(claim.lhs) or is_name(claim.rhs):
            return False
        if (
            any(
                fact.names & left and fact.formula == place.number - 1
                for fact in self.context.facts
            )
            and not link.place
        ):
            return False
        return bool(
            link.place or place.formula.continues or cues.REWRITES.search(place.formula.before)
        ) and not cues.SETS.search(place.formula.before)


def _verdict(pending: Pending) -> Judged:
    if pending.likely in _HOLDS:
        return Judged("claim", pending)
    return Judged(
        "skipped",
        note="it has no real value"
        if pending.likely == "undefined"
        else "it could not be decided quickly",
    )


def _is_computation(claim: Claim, place: Place) -> bool:
    return False
