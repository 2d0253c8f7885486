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


def shape_of(claim: Claim) -> tuple[str, ...]:
    """Returns what is left of a claim without its numbers and signs. Parallel cases have the same."""
    tokens = (token for token in (*claim.lhs, "=", *claim.rhs) if token[0] in "$@^=")
    return tuple(tokens)


def _is_stated(place: Place, link: ReadLink) -> bool:
    formula = place.formula
    return not link.place and not formula.continues and (place.opens_scope or bool(cues.SETS.search(place.introduction[-60:])))


def _is_worked_out(place: Place, link: ReadLink) -> bool:
    return bool(link.place or place.formula.continues or cues.INFERS.search(place.introduction))


def is_offered_as_identity(place: Place, link: ReadLink, claim: Claim, previous: Known | None) -> bool:
    """Whether the right side is offered as another form of the left, as in `(t + 3)^2 = t^2 + 9`."""
    left, right = (set(variables([side])) for side in claim[1:])
    is_inner = bool(link.place or place.formula.continues)
    if claim.relation != "=" or is_name(claim.lhs) or not _NEEDS_A_RANGE.isdisjoint(claim.as_term()):
        return False
    if left != right or is_name(claim.rhs) or link.implied:
        return False
    if is_inner:
        return True
    # After an equation in the same unknowns, "simplifying" rewrites that equation.
    follows = previous and previous.formula >= place.origin - 1 and not value_given(previous.claim) and previous.names & left
    words = place.formula.before
    return not follows and bool(cues.EXPANDS.search(words[-120:])) and not cues.SETS.search(words[-60:]) and not cues.SOLVES.search(words)


def is_derived(place: Place, link: ReadLink, claim: Claim, facts: Sequence[Known], seen: Collection[Claim]) -> bool:
    """Whether a link that contradicts the facts, the newest first, is offered as following from them."""
    newest, name = facts[0], value_given(claim)
    if _is_stated(place, link) or claim in seen or place.origin - newest.formula > _NEAR:
        return False
    is_rewritten = bool(cues.REWRITES.search(place.introduction))
    if stated := next((fact for fact in facts if name and value_given(fact.claim) == name), None):
        # `x = 3 + 4` and then `x = 8` is a slip, but `x = 3` and then `x = 8` is another value.
        is_unfinished = len(stated.claim.rhs) > max(len(claim.rhs), 3) and len(place.formula.piece.relations) <= 2
        return is_unfinished and stated.formula == place.number - 1 and stated.is_last and not place.is_listed
    if not link.place and not is_rewritten and shape_of(claim) in {shape_of(each) for each in seen if each.relation[0] == claim.relation[0] and not is_name(each.lhs)} and not name:
        if place.formula.lead.strip(" \n.,") or shape_of(claim) != shape_of(newest.claim) or len(claim.as_term()) >= len(newest.claim.as_term()):
            return False
    if _is_worked_out(place, link):
        return not value_given(newest.claim) or bool(link.place) or bool(name) or not variables([claim.rhs]) or not is_name(claim.lhs)
    is_next_line = not re.search(r"\w", place.introduction) and newest.formula == place.origin - 1
    return is_next_line and not value_given(newest.claim) and claim.relation != "or"


def is_rewriting(place: Place, link: ReadLink, claim: Claim, newest: Known) -> bool:
    """Whether a link is offered as another form of the one before it, which has the same unknowns."""
    if link.place or len(place.formula.piece.relations) > 1 or place.is_listed or _is_stated(place, link):
        return False
    if newest.formula != place.number - 1 or newest.names != names_in(claim) or place.origin != place.number:
        return False
    return bool(cues.REWRITES.search(place.formula.lead))
