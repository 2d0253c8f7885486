"""Deciding what each link of an answer is: a claim, a given, a definition, or nothing to check.

A link is an error only if it fails in every role that its text allows. The searches here choose the
role and the hypotheses. The verdict on the claim that results is the kernel's, as always.
"""

import re
from collections import deque
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from resimind_lean.chains.derivation import is_balanced
from resimind_lean.chains.solutions import accusing, arithmetic
from resimind_lean.chains.solutions.context import Context, Known, names_in, value_given
from resimind_lean.chains.solutions.results import Role
from resimind_lean.kernel.verdicts import Kernel, Pending
from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.links import ReadLink, read_links
from resimind_lean.reading.answers.places import Place
from resimind_lean.reading.vocabulary import Doubt
from resimind_lean.search.clock import Limit
from resimind_lean.terms.term import Claim, Term, has_calls, is_name, joined, variables
from resimind_lean.terms.values import Probe

_SECONDS = 1.0  # For one search. An answer has many formulas.
_STEPS, _CLOSED_STEPS = 600, 12_000
"""For a search with unknowns, and without. Unlike seconds, they do not depend on the machine's load."""
_FEW_STEPS = 150  # For a search that cannot lead to an accusation.
_UNSAFE = frozenset(
    (Doubt.COUNTING, Doubt.BRACKET, Doubt.DIVISION, Doubt.DEGREES, Doubt.ARGUMENT, Doubt.REMAINDER)
)
"""Doubts with which a formula must not become a fact, since later ones would be judged by a guess."""
_MOST_SEEN = 60
_RECENT = 4  # Links. A line may go on from the first of several that stood side by side.
_HIGHEST_POWER = 64  # Of a term with unknowns. Beyond it, one step of a search may take seconds.
_HOLDS = ("proved", "conditional")
_PLAIN_NUMBER = re.compile(r"[-\d.,% ]*|\\(?:boxed|[dt]?frac)[\d{}]*")
# The rules by which a link is an error.
FALSE = "it is false, and the text neither tries it out nor rounds"
NO_IDENTITY = "it is offered as an identity, and is none"
CONTRADICTS = "it contradicts what it is worked out from"
NO_REWRITING = "it is offered as another form of the formula before, and is none"


class Judged(NamedTuple):
    """A link's role. A claim has its verdict `pending`."""

    role: Role
    pending: Pending | None = None
    uses: tuple[int, ...] = ()
    note: str | None = None
    is_excused: bool = False
    """Whether it fails to the letter, and is skipped since it may mean something else."""


class Judge:
    """Takes the links of an answer in order, and keeps what is in force."""

    def __init__(self, kernel: Kernel) -> None:
        self._kernel = kernel
        self.context = Context()
        self._seen = deque[Claim](maxlen=_MOST_SEEN)
        """The latest links with unknowns, whatever their scope."""
        self._listed: list[tuple[int, Claim]] = []
        self._expanded: tuple[int, Term] | None = None
        """The number and left side of the latest formula that opens with an identity."""

    def _decide(self, claim: Claim, hyps: Sequence[Claim] = (), steps: int = _STEPS) -> Pending:
        hyps = tuple(dict.fromkeys(hyps))
        with Limit(_SECONDS, steps=steps if hyps or names_in(claim) else _CLOSED_STEPS):
            return self._kernel.decide(claim, hyps, seconds=_SECONDS, thorough=False, eager=False)

    def link(self, place: Place, link: ReadLink) -> Judged:
        """Returns the role of one link, and brings the context up to date."""
        if not link.place and not place.formula.continues and self._defines_function(place, link):
            return Judged("definition")
        claim, defined_by = self.context.resolved(link.claim)
        if link.left.may_go_on or link.right.may_go_on:
            self.context.forget(names_in(claim))
            return Judged("skipped", note="the words beside it may belong to it")
        if not names_in(claim):
            judged = self._closed(place, link, claim)
        elif claim.relation == "=" and Probe().value(claim.difference()) == 0:
            judged = _plainly(self._decide(claim, link.implied))
            if not link.place and not is_name(claim.lhs):
                self._expanded = place.number, claim.lhs
        else:
            judged = self._open(place, link, claim)
            self._seen.append(claim)
        return judged._replace(uses=tuple(sorted({*judged.uses, *defined_by} - {place.number})))

    def close(self, place: Place, links: Sequence[ReadLink]) -> None:
        """Notes that a chain of equations equates its ends, since the next formula may go on from that."""
        if len(links) < 2 or any(link.claim.relation != "=" for link in links) or place.is_listed:
            return
        whole = self.context.resolved(Claim("=", links[0].claim.lhs, links[-1].claim.rhs))[0]
        own = [fact for fact in self.context.facts if fact.formula == place.number]
        if (
            own
            and is_name(whole.lhs)
            and own[0].claim.lhs == whole.lhs
            and len(links) == len(place.formula.piece.relations)
            and not any(link.implied for link in links)
        ):
            self.context.replace(own[0], own[0]._replace(claim=whole, names=names_in(whole)))

    def _defines_function(self, place: Place, link: ReadLink) -> bool:
        known = self.context.functions.get(link.claim.lhs[-1])
        if cues.QUALIFIES.match(place.formula.after) or cues.RESTRICTS.search(place.formula.before):
            return False
        # A second formula for a function simplifies the first, or else takes its place.
        if known and Probe().value(self.context.resolved(link.claim)[0].difference()) == 0:
            return False
        if known and accusing.restates_function(place, link, known):
            return False
        return self.context.define(link.claim, place.number)

    def _closed(self, place: Place, link: ReadLink, claim: Claim) -> Judged:
        if not place.step:
            return Judged("given")
        pending = self._decide(claim)
        if pending.likely != "refuted":
            return _plainly(pending)
        if accusing.may_be_trial(place, link, claim, self._seen):
            return _excused("it may be a trial that fails, or the point of a contradiction")
        return self._accused(place, link, Judged("claim", pending, note=FALSE))

    def _accused(self, place: Place, link: ReadLink, judged: Judged) -> Judged:
        """Returns the refutation, unless the link may mean something else."""
        pending = judged.pending
        assert pending
        claim = pending.goal
        if not self.context.unreal.isdisjoint(names_in(claim)):
            return _excused("its unknowns may be complex")
        if pending.hyps and self._follows_from_another(claim):
            return Judged("given")
        if cues.QUOTES_A_MISTAKE.search(place.formula.before):
            return _excused("the text quotes it as a mistake")
        if note := arithmetic.excuse_for(
            place.formula, link, place.text, claim, pending.hyps, pending.point or {}
        ):
            return _excused(note)
        if self._holds_crossed(place, link, pending):
            return _excused("its two values may be meant in either order")
        # What fails for every length `AB` fails for every product of `A` and `B` too.
        is_geometry = pending.hyps and all(
            name.isupper() for name in names_in(claim) if name[1:].isalpha()
        )
        for doubt in link.doubts:
            if doubt is Doubt.WORD and is_geometry:
                continue
            others = (
                each
                for each in read_links(place.formula.piece, [doubt]).links
                if each.place == link.place
            )
            resolved = [self.context.resolved(each.claim)[0] for each in others]
            if claim not in resolved and not all(
                self._fails_too(each, pending, doubt) for each in resolved
            ):
                return _excused(f"it is ambiguous; {doubt.value}")
        return judged

    def _follows_from_another(self, claim: Claim) -> bool:
        """Whether it follows from a recent link that is no longer in force, or was passed over."""
        recent = (each for each in list(self._seen)[-_RECENT:] if names_in(each) == names_in(claim))
        return any(self._decide(claim, [each]).likely in _HOLDS for each in recent)

    def _holds_crossed(self, place: Place, link: ReadLink, pending: Pending) -> bool:
        """`±` on both sides gives two links, and each left side may go with the other's right."""
        twins = (
            each.claim for each in read_links(place.formula.piece).links if each.place == link.place
        )
        crossed = (
            link.claim._replace(rhs=each.rhs) for each in twins if each.rhs != link.claim.rhs
        )
        return any(self._decide(each, pending.hyps).likely in _HOLDS for each in crossed)

    def _fails_too(self, other: Claim, pending: Pending, doubt: Doubt) -> bool:
        """Another reading with other unknowns may be a given, unless those are just `i` or `e`."""
        is_comparable = names_in(other) == names_in(pending.goal) or doubt in (
            Doubt.IMAGINARY,
            Doubt.EULER,
        )
        return is_comparable and self._decide(other, pending.hyps).likely == "refuted"

    def _open(self, place: Place, link: ReadLink, claim: Claim) -> Judged:
        context, names = self.context, names_in(claim)
        is_huge = any(t[0] == "^" and int(t[1:]) > _HIGHEST_POWER for t in claim.lhs + claim.rhs)
        judged = self._in_context(place, link, claim) if place.step and not is_huge else None
        is_loose = is_huge or "@2:error" in claim.lhs or not _UNSAFE.isdisjoint(link.doubts)
        if (
            is_loose
            or cues.DISCARDS.search(place.formula.before)
            or (judged and judged.role == "skipped")
        ):
            context.forget(names)
        elif place.is_listed and claim.relation != "or":
            judged = judged or self._among_alternatives(place, claim)
        elif not any(cue.match(place.formula.after) for cue in (cues.QUALIFIES, cues.IS_A_ROOT)):
            is_unfinished = not _PLAIN_NUMBER.fullmatch(place.formula.piece.members[-1].text or "")
            context.add(
                Known(
                    claim,
                    names,
                    place.number,
                    place.step,
                    context.scope,
                    link.implied,
                    is_unfinished,
                )
            )
        is_named = claim.relation == "=" and is_name(claim.lhs) and claim.lhs[0] not in claim.rhs
        return judged or Judged("definition" if is_named else "given")

    def _among_alternatives(self, place: Place, claim: Claim) -> Judged | None:
        """The last of `x = 2` or `x = 3` is a claim, if together they follow."""
        self._listed = [
            *(each for each in self._listed if each[0] == place.origin),
            (place.origin, claim),
        ]
        facts = self.context.bearing_on(claim)
        if len(self._listed) > 1 and facts:
            pending = self._decide(joined("or", [each for _, each in self._listed]), _stated(facts))
            if pending.likely in _HOLDS:
                return Judged("claim", pending, tuple(fact.formula for fact in facts))
        return Judged("given")

    def _in_context(self, place: Place, link: ReadLink, claim: Claim) -> Judged | None:
        """The link as a claim, if it follows from the facts or is an error."""
        context, names = self.context, names_in(claim)
        facts = context.bearing_on(claim)
        if any(fact.claim == claim for fact in context.facts):
            return None
        is_hopeless = False
        if len(facts) > 1 and names <= facts[0].names:  # Most lines follow from the one before.
            direct = self._decide(claim, [*link.implied, *_stated(facts[:1])])
            if direct.likely in _HOLDS:
                return Judged("claim", direct, (facts[0].formula,))
            if direct.likely == "unknown":  # More facts would only make it harder.
                facts = [facts[0], *(fact for fact in facts[1:] if value_given(fact.claim))]
                is_hopeless = len(facts) == 1
        if place.is_listed and facts and facts[0].names <= names:
            facts = facts[:1]  # A root may be listed first, and ruled out by older facts later.
        known = frozenset().union(*(fact.names for fact in facts))
        function = context.functions.get(link.claim.lhs[-1])
        is_restated = (
            function and not link.place and accusing.restates_function(place, link, function)
        )
        uses = tuple(fact.formula for fact in facts)
        pending = None
        if names <= known and not is_hopeless:
            pending = self._decide(claim, [*link.implied, *_stated(facts)])
            if pending.likely in _HOLDS:
                return Judged("claim", pending, uses)
            if pending.likely == "vacuous":
                context.forget(known)
                context.unreal |= known
            elif pending.likely == "unknown" and len(facts) > 1:
                context.drop(facts[1:])  # They would only slow the next search too.
        is_restated = is_restated or (
            self._expanded == (place.number - 1, claim.lhs)
            and names_in(claim) == set(variables([claim.rhs]))
            and accusing.goes_on(place, link)
        )
        is_law = accusing.is_offered_as_identity(place, link, claim, context.facts) or (
            is_restated and claim.relation == "="
        )
        may_hold = not (pending and pending.likely == "refuted") and (
            claim.relation != "=" or has_calls(claim[1:])
        )
        is_named = any(map(is_name, claim.parts("or")[0][1:]))
        if is_law or (may_hold and not is_named) or place.conditions:
            conditions = (
                each.claim for piece in place.conditions for each in read_links(piece).links
            )
            alone = self._decide(
                claim, [*link.implied, *(context.resolved(each)[0] for each in conditions)]
            )
            if alone.likely in _HOLDS:
                return Judged("claim", alone)
            if (
                is_law
                and alone.likely == "refuted"
                and (not pending or pending.likely == "refuted")
            ):
                return self._accused(place, link, Judged("claim", alone, note=NO_IDENTITY))
        if pending and pending.likely == "refuted":
            return self._against(place, link, Judged("claim", pending, uses), facts)
        return None

    def _denials(self, claim: Claim, hyps: Sequence[Claim], steps: int) -> list[Pending]:
        """Shows each case of the claim false in each case of the newest hypothesis, or returns nothing."""
        found = []
        for case, newest in product(claim.parts("or"), hyps[-1].parts("or")):
            found.append(self._decide(case.negation(), [*hyps[:-1], newest], steps))
            if found[-1].likely not in (*_HOLDS, "vacuous"):
                return []
        return found if any(each.likely in _HOLDS for each in found) else []

    def _against(
        self, place: Place, link: ReadLink, judged: Judged, facts: list[Known]
    ) -> Judged | None:
        """A link that does not follow is an error if it contradicts the facts, or claims to restate one."""
        assert judged.pending
        claim, hyps = judged.pending.goal, judged.pending.hyps
        is_error = accusing.is_derived(place, link, claim, facts, self._seen)
        if denials := self._denials(claim, hyps, _STEPS if is_error else _FEW_STEPS):
            if not place.is_listed or claim.relation == "or":
                self.context.forget([claim.lhs[0][1:]] if value_given(claim) else names_in(claim))
            if is_error and all(each.verdict().theorem for each in denials):
                if is_balanced(claim) and (alone := self._decide(claim)).likely == "refuted":
                    is_idle = all(value_given(fact.claim) for fact in facts)
                    judged = Judged("claim", alone) if is_idle else judged
                return self._accused(
                    place, link, judged._replace(note=CONTRADICTS if judged.uses else NO_IDENTITY)
                )
        elif accusing.is_rewriting(place, link, claim, facts[0], self._seen):
            # Dividing by a factor or taking a root gives a stronger equation, and that is no slip.
            others = [each for each in hyps if each != facts[0].claim and each.relation != "="]
            is_bound = claim.relation[0] in "<>" and accusing.is_linear(facts[0].claim)
            if is_bound or self._decide(facts[0].claim, [*others, claim]).likely == "refuted":
                return self._accused(place, link, judged._replace(note=NO_REWRITING))
        return None


def _stated(facts: Sequence[Known]) -> list[Claim]:
    """The facts as hypotheses, the oldest first."""
    return [each for fact in facts[::-1] for each in (*fact.implied, fact.claim)]


def _excused(note: str) -> Judged:
    return Judged("skipped", note=note, is_excused=True)


def _plainly(pending: Pending) -> Judged:
    if pending.likely in _HOLDS:
        return Judged("claim", pending)
    is_undefined = pending.likely == "undefined"
    return Judged(
        "skipped", note="it has no real value" if is_undefined else "it was not decided quickly"
    )
