"""When the text offers a link as something that it has worked out, so that failing makes it an error.

Equations that contradict each other stand side by side in many correct answers: cases, roots,
several lines in one plane. So a link that fails is accused only on a sign that it was derived.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import product

from flint import fmpq

from resimind_lean.chains.solutions.arithmetic import is_number
from resimind_lean.chains.solutions.context import Function, Known, names_in, value_given
from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.formulas import FORMULA
from resimind_lean.reading.answers.links import ReadLink
from resimind_lean.reading.answers.places import Place
from resimind_lean.search.algebra import Ring
from resimind_lean.search.clock import GaveUp
from resimind_lean.search.reals.numeric import holds
from resimind_lean.terms.domain import divisors
from resimind_lean.terms.functions import is_opaque
from resimind_lean.terms.meaning import has_complex
from resimind_lean.terms.term import ZERO, Claim, calls, has_calls, is_name, summands, variables

_SAMPLES = [fmpq(n, 97) for n in (-9_000, -31, 5, 61, 10_000)]
_NEAR = 3  # Formulas. What is derived stands close behind something that it is derived from.
_LONG_SUM = 3
_CLOSE_BY = 60  # Characters. A cue further off is about something else.
_NEEDS_A_RANGE = frozenset(
    "@1:abs @1:sqrt @1:arcsin @1:arccos @1:arctan @1:floor @1:ceil @2:min @2:max @2:mod @3:radical".split()
)
"""Functions whose identities mostly hold on a range that only the prose gives."""


def _is_inner(place: Place, link: ReadLink) -> bool:
    return bool(link.place or place.formula.continues)


def _is_last(place: Place, link: ReadLink) -> bool:
    return link.place == len(place.formula.piece.relations) - 1


def _is_stated(place: Place, link: ReadLink) -> bool:
    """Whether the text supposes or recalls it."""
    words = place.introduction[-_CLOSE_BY:]
    is_announced = cues.SETS.search(words) or cues.MODELS.search(place.introduction)
    return not _is_inner(place, link) and (place.is_supposed or bool(is_announced))


def is_said_to_fail(place: Place, link: ReadLink) -> bool:
    """Returns whether the words after an equation call it false."""
    words = place.formula.after.split(FORMULA)[: 2 if names_in(link.claim) else None]
    return _is_last(place, link) and any(map(cues.CONTRADICTS.search, words))


def may_be_trial(place: Place, link: ReadLink, claim: Claim, seen: Collection[Claim]) -> bool:
    """Returns whether a false closed link may be an equation of the text, with values put in."""
    formula = place.formula
    if claim != link.claim and (link.place or _is_stated(place, link)):  # As `f(2) = 0` may be.
        return not link.place
    is_denied = any(map(cues.DENIES.search, (formula.after, formula.before[-_CLOSE_BY:])))
    if claim.relation != "=" or claim.lhs[-1] == "@2:divides":
        return is_denied and claim.lhs[-1] != "@2:error"
    if is_number(claim.lhs) and link.left.units and link.left.units != link.right.units:
        return True  # It converts one thing into another.
    if is_number(claim.lhs) and is_number(claim.rhs) and not link.place:
        return True
    is_target = any({*claim[1:]} & {*each[1:]} for each in seen if not value_given(each))
    return is_said_to_fail(place, link) or (is_target and is_denied and _is_last(place, link))


def is_offered_as_identity(
    place: Place, link: ReadLink, claim: Claim, facts: Sequence[Known]
) -> bool:
    """Returns whether the right side is offered as another form of the left, as in `(t + 3)^2 = t^2 + 9`.

    `facts` are all that is in force, the newest last.
    """
    left, right = (set(variables([side])) for side in claim[1:])
    if claim.relation != "=" or left != right or is_name(claim.lhs) or is_name(claim.rhs):
        return False
    if link.implied or _may_hold_on_a_range(claim) or is_said_to_fail(place, link):
        return False
    formula = place.formula
    words = formula.before if re.search("[a-z]", formula.before) else formula.lead
    is_stated = _is_stated(place, link)
    # An equation in an unknown function may hold for all values, and still be no identity.
    is_general = cues.FOR_ALL.match(formula.after) and not (is_stated or "(" in "".join(left))
    if cues.NAMES_A_LAW.search(words[-40:]) or is_general:
        return not link.doubts
    # A slip leaves some terms right. The sides of an equation to solve seldom share one.
    differing, terms = _compared(claim)
    if not has_calls(claim[1:]) and differing >= terms > 1:
        return False
    if _is_inner(place, link):
        return True
    is_near = 2 * differing <= terms and not has_calls(claim[1:])
    if is_near and _is_multiplied_out(claim) and (not is_stated or 4 * differing <= terms):
        return True
    if is_stated:
        return False
    if is_near and 4 * differing <= terms and not cues.SOLVES.search(words):
        return True
    # After an equation in the same unknowns, "simplifying" rewrites that equation.
    related = [fact for fact in facts if fact.names & left and not value_given(fact.claim)]
    if (related and related[-1].formula >= place.origin - 1) or cues.SOLVES.search(words):
        return False
    if cues.EXPANDS.search(words[-2 * _CLOSE_BY :]):
        return is_near or place.is_left_alone or (len(left) > 1 and not related)
    return is_near and place.is_left_alone and not related


def _may_hold_on_a_range(claim: Claim) -> bool:
    """Whether it has a function whose laws need a range, and holds at one of a few points."""
    needing = {call[-1] for call in calls(claim[1:]) if variables([call])} & _NEEDS_A_RANGE
    if not needing or needing != {"@1:sqrt"} or has_complex(claim.as_term()):
        return bool(needing)
    names = sorted(f"${name}" for name in names_in(claim))
    for start, step in product(_SAMPLES, _SAMPLES):
        with suppress(GaveUp, ZeroDivisionError):
            if holds(claim, {name: start + k * step for k, name in enumerate(names)}):
                return True
    return False


def goes_on(place: Place, link: ReadLink) -> bool:
    """Returns whether a link that repeats the left side of the formula before is the next step on it."""
    lead = place.formula.lead
    is_bare = not re.search("[a-zA-Z]", lead) and place.origin == place.number
    is_announced = (
        len(lead) < _CLOSE_BY and cues.SIMPLIFIES.search(lead) and not cues.SETS.search(lead)
    )
    return not (link.place or place.is_listed) and bool(is_bare or is_announced)


def _is_multiplied_out(claim: Claim) -> bool:
    """Whether one side is a product, and the other a long sum."""
    fewer, more = sorted(len(summands(side)) for side in claim[1:])
    return fewer == 1 and more >= _LONG_SUM


def _compared(claim: Claim) -> tuple[int, int]:
    """In how many terms the sides differ over a common divisor, and how many they have in all."""
    with suppress(GaveUp, ZeroDivisionError):
        ring = Ring(claim[1:])
        left, right = ring.ratio(claim.lhs), ring.ratio(claim.rhs)
        shared = left.denominator.gcd(right.denominator)
        a, b = left.above * (right.denominator / shared), right.above * (left.denominator / shared)
        return len(a - b), len({*a.monoms(), *b.monoms()})
    return 2, 2


def is_linear(claim: Claim) -> bool:
    """Returns whether it has one unknown, which is under no power, divisor or function."""
    is_plain = not any(token[0] in "@^" for token in claim.lhs + claim.rhs)
    return is_plain and len(names_in(claim)) == 1 and not variables(divisors(claim[1:]))


def is_derived(
    place: Place, link: ReadLink, claim: Claim, facts: Sequence[Known], seen: Collection[Claim]
) -> bool:
    """Returns whether a link that contradicts the facts, the newest first, is offered as following from them."""
    newest, name = facts[0], value_given(claim)
    if is_said_to_fail(place, link) or claim in seen or place.origin - newest.formula > _NEAR:
        return False
    if newest.formula == place.number - 1 and goes_on(place, link) and _tidies(newest, claim):
        return True
    is_root = cues.IS_A_ROOT.match(place.formula.after) or cues.ROOTS_ARE.search(place.introduction)
    if (
        name
        and is_root
        and not place.is_supposed
        and newest.names == {name}
        and not value_given(newest.claim)
    ):
        return not cues.RESTRICTS.search(place.formula.before)
    if _is_stated(place, link) or (
        not link.place
        and place.origin <= newest.formula < place.number
        and not name
        and newest.names == names_in(claim)
    ):
        return False  # It is stated, or stands beside the fact as another case.
    if (
        place.is_listed
        and claim.relation != "or"
        and (not name or any(value_given(f.claim) for f in facts))
    ):
        return False
    # With an unknown that occurs nowhere else, the newest fact has no part in the contradiction.
    if newest.names - names_in(claim).union(*(fact.names for fact in facts[1:])):
        return False
    if stated := next((fact for fact in facts if name and value_given(fact.claim) == name), None):
        return _finishes(place, claim, stated)
    is_inferred = _is_inner(place, link) or bool(cues.INFERS.search(place.introduction))
    is_next_line = newest.formula == place.origin - 1 and not re.search(
        "[a-zA-Z]", place.introduction
    )
    is_progress = (is_inferred or is_next_line) and _size(claim) < _size(newest.claim)
    is_announced = cues.REWRITES.search(place.introduction) or cues.ARROW.search(place.formula.lead)
    if not (link.place or name or is_progress or is_announced or place.is_working) and _has_sibling(
        claim, seen
    ):
        return False
    if not value_given(newest.claim):
        return is_inferred or (is_next_line and (bool(name) or _carries_over(newest.claim, claim)))
    if all(value_given(fact.claim) for fact in facts):
        # Values that are put in make a chain that is worked out, as in `b^2 - 4ac = 9 + 40 = 49`.
        is_inferred |= (
            len(place.formula.piece.relations) > 1
            and not variables([claim.rhs])
            and not is_number(claim.rhs)
        )
    is_inferred |= is_next_line and bool(name) and not place.is_listed
    # After `x = -1`, `y = 3x - 1` is a new line and no longer about that point.
    return is_inferred and not (is_name(claim.lhs) and variables([claim.rhs]) and not link.place)


def _tidies(before: Known, claim: Claim) -> bool:
    """Whether a line with one unknown works out the numbers in the one above, or moves its terms."""
    old, new = before.claim.parts("or")[0], claim.parts("or")[0]
    if (
        len(before.names) > 1
        or before.names != names_in(claim)
        or {old.relation, new.relation} != {"="}
    ):
        return False
    if old.lhs == new.lhs and not variables([old.rhs, new.rhs]):
        return before.is_unfinished and _size(claim) < _size(before.claim) and is_name(new.lhs)
    differing, terms = _compared(Claim("=", old.difference(), new.difference()))
    return terms >= _LONG_SUM and differing == 1 and old.rhs != new.rhs


def _carries_over(before: Claim, after: Claim) -> bool:
    """Whether a line keeps a number of the one above, as a step does and the next exercise need not."""
    first, second = ({t for t in each.as_term() if t.isdigit()} for each in (before, after))
    return bool(first & second) or len(names_in(before)) > 1


def _size(claim: Claim) -> int:
    return sum(token != "~" for token in claim.as_term())


def _finishes(place: Place, claim: Claim, stated: Known) -> bool:
    """`x = 3 + 4` and then `x = 8` is a slip, but `x = 3` and then `x = 8` is another value."""
    if stated.formula != place.number - 1 or place.is_listed:
        return False
    is_worked_out = stated.is_unfinished and _size(claim) < _size(stated.claim)
    return is_worked_out or bool(cues.SIMPLIFIES.search(place.formula.lead))


def _has_sibling(claim: Claim, seen: Collection[Claim]) -> bool:
    """Whether it is an earlier equation with other numbers and signs, as a parallel case is."""

    def shape(each: Claim) -> list[str]:
        tokens = (token for token in each.as_term()[:-1] if token != "~")
        return ["0" if token.isdigit() else token.replace("-", "+") for token in tokens]

    return shape(claim) in (shape(each) for each in seen if not is_name(each.lhs))


def restates_function(place: Place, link: ReadLink, known: Function) -> bool:
    """Returns whether a second formula for a function is offered as another form of the first."""
    has_same_form = link.claim.lhs[:-1] == known.parameters and not any(
        map(is_opaque, link.claim.rhs)
    )
    is_alike = has_same_form and set(variables([link.claim.rhs])) == set(
        variables([known.body])
    ) == {name[1:] for name in known.parameters}
    is_derived = cues.EXPANDS.search(place.formula.lead) or cues.DIVIDES.search(place.formula.lead)
    return is_alike and bool(is_derived) and not cues.SETS.search(place.formula.before[-_CLOSE_BY:])


def is_rewriting(
    place: Place, link: ReadLink, claim: Claim, newest: Known, seen: Collection[Claim]
) -> bool:
    """Returns whether a link is offered as another form of the one before, which has the same unknowns."""
    stands_alone = not (link.place or place.is_listed) and (
        claim.relation == "=" or len(place.formula.piece.relations) == 1
    )
    is_next = newest.formula == place.number - 1 and place.origin == place.number
    is_next &= not place.follows_group
    if not (stands_alone and is_next) or newest.names != names_in(claim) or _is_stated(place, link):
        return False
    lead = place.formula.lead
    if (claim.relation[0] in "<>") != (newest.claim.relation[0] in "<>") or claim.relation == "!=":
        return False
    if cues.REWRITES.search(lead):
        return True
    if not re.search("[a-zA-Z]", lead) and (place.is_working or is_linear(newest.claim)):
        return (
            _carries_over(newest.claim, claim)
            and claim.relation[0] in "=<>"
            and not (_has_sibling(claim, seen) and not place.is_working)
        )
    keeps_a_side = claim.lhs == newest.claim.lhs or (
        claim.rhs == newest.claim.rhs and claim.rhs != ZERO
    )
    is_next_line = not re.search("[a-zA-Z]", lead) or cues.ARROW.search(lead)
    return (
        keeps_a_side
        and bool(is_next_line)
        and claim.relation == "="
        and not _has_sibling(claim, seen)
        and _size(claim) < _size(newest.claim)
    )
