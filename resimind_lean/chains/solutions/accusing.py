"""When the text offers a link as something that it has worked out, so that failing makes it an error.

Equations that contradict each other stand side by side in many correct answers: cases, roots,
several lines in one plane. So a link that fails is accused only on a sign that it was derived.
"""

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from resimind_lean.chains.solutions.context import Known, names_in, value_given
from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.formulas import Formula
from resimind_lean.reading.answers.links import ReadLink
from resimind_lean.reading.answers.places import Place
from resimind_lean.terms.term import Claim, is_name, variables

_NEAR = 3  # Formulas. What is derived stands close behind something that it is derived from.
_NEEDS_A_RANGE = frozenset("@1:abs @1:sqrt @1:arcsin @1:arccos @1:arctan @1:floor @1:ceil @2:min @2:max @2:mod".split())


def _shape(claim: Claim) -> tuple[str, ...]:
    """What is left of a claim without its numbers and signs."""
    return tuple(token for token in (*claim.lhs, "=", *claim.rhs) if token[0] in "$@^=")


def _is_stated(place: Place, link: ReadLink) -> bool:
    formula = place.formula
    return not link.place and not formula.continues and (place.opens_scope or bool(cues.SETS.search(place.introduction[-60:])))


def _is_worked_out(place: Place, link: ReadLink) -> bool:
    return bool(link.place or place.formula.continues or cues.INFERS.search(place.introduction))


def is_offered_as_identity(place: Place, link: ReadLink, claim: Claim, previous: Known | None) -> bool:
    """Whether the right side is offered as another form of the left, as in `(t + 3)^2 = t^2 + 9`."""
    left, right = (set(variables([side])) for side in claim[1:])
    if claim.relation != "=" or left != right or is_name(claim.lhs) or is_name(claim.rhs):
        return False
    if link.implied or not _NEEDS_A_RANGE.isdisjoint(claim.as_term()):
        return False
    words = place.formula.before
    if link.place or place.formula.continues or cues.NAMES_A_LAW.search(words[-40:]):
        return True
    # After an equation in the same unknowns, "simplifying" rewrites that equation.
    if previous and previous.formula >= place.origin - 1 and previous.names & left and not value_given(previous.claim):
        return False
    return bool(cues.EXPANDS.search(words[-120:])) and not cues.SETS.search(words[-60:]) and not cues.SOLVES.search(words)


def is_derived(place: Place, link: ReadLink, claim: Claim, facts: Sequence[Known], seen: Collection[Claim]) -> bool:
    """Whether a link that contradicts the facts, the newest first, is offered as following from them."""
    newest, name = facts[0], value_given(claim)
    if _is_stated(place, link) or claim in seen or place.origin - newest.formula > _NEAR:
        return False
    if stated := next((fact for fact in facts if name and value_given(fact.claim) == name), None):
        return _finishes(place, claim, stated)
    if name and cues.IS_A_ROOT.match(place.formula.after):
        return True
    if not (link.place or name or cues.REWRITES.search(place.introduction)) and _has_sibling(place, claim, newest, seen):
        return False
    if _is_worked_out(place, link):
        # After `x = -1`, `y = 3x - 1` is a new line and no longer about that point.
        is_new_curve = is_name(claim.lhs) and variables([claim.rhs]) and not link.place
        return not (value_given(newest.claim) and is_new_curve)
    return _is_next_line(place, newest) and not value_given(newest.claim)


def _is_next_line(place: Place, newest: Known) -> bool:
    return newest.formula == place.origin - 1 and not re.search(r"[a-zA-Z]", place.introduction)


def _finishes(place: Place, claim: Claim, stated: Known) -> bool:
    """`x = 3 + 4` and then `x = 8` is a slip, but `x = 3` and then `x = 8` is another value."""
    if stated.formula != place.number - 1 or place.is_listed:
        return False
    if cues.SIMPLIFIES.search(place.formula.lead):
        return True
    return stated.is_unfinished and len(claim.rhs) < len(stated.claim.rhs) - 1


def _has_sibling(place: Place, claim: Claim, newest: Known, seen: Collection[Claim]) -> bool:
    """Whether it looks like an earlier equation with other numbers, as a parallel case does."""
    is_shorter = len(claim.as_term()) < len(newest.claim.as_term())
    if cues.ARROW.search(place.formula.lead) or (is_shorter and _is_next_line(place, newest)):
        return False
    return _shape(claim) in {_shape(each) for each in seen if not is_name(each.lhs)}


def is_rewriting(place: Place, link: ReadLink, claim: Claim, newest: Known) -> bool:
    """Whether a link is offered as another form of the one before it, which has the same unknowns."""
    if link.place or len(place.formula.piece.relations) > 1 or place.is_listed or _is_stated(place, link):
        return False
    if newest.formula != place.number - 1 or newest.names != names_in(claim) or place.origin != place.number:
        return False
    return bool(cues.REWRITES.search(place.formula.lead))
