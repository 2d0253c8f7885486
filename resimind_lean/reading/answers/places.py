"""The formulas of a whole answer in order, with what the words between them say of their grouping."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from resimind_lean.reading.answers import cues
from resimind_lean.reading.answers.answer import Step
from resimind_lean.reading.answers.formulas import FORMULA, Formula, formulas_in
from resimind_lean.reading.answers.pieces import Piece

_LONGEST_LEAD = 2_000  # Characters. Only the words near a formula tell its role.
_EXPRESSION = "¤"  # Stands among the words for a formula that claims nothing.
_LABEL = re.compile(r"^[ \t*#]*(?:step|line) *\d+\b", re.IGNORECASE | re.MULTILINE)
_SIDE_BY_SIDE = re.compile(r"[\s,;]*(?:and|or|,)[\s,;]*")


class Place(NamedTuple):
    """A formula, and where it stands. Formulas that only `and`, `or` or commas part are a group."""

    formula: Formula
    number: int
    step: int
    text: str
    """That of its step."""
    origin: int
    """The number of the first formula in its group, which may be its own."""
    introduction: str
    """The words that lead to that formula."""
    opens_scope: bool
    is_supposed: bool
    """Whether its group opens a scope."""
    is_listed: bool
    """Whether it is one of several alternatives."""
    follows_group: bool
    """Whether the formula before is the last of several."""
    is_left_alone: bool
    """Whether the next formula has none of its letters, so that nothing is made of it."""
    is_working: bool
    """Whether it directly follows another line of typed working."""
    conditions: tuple[Piece, ...]
    """The formula that follows it after `for` or `if`."""


def places_in(steps: Sequence[Step], *, is_working: bool = False) -> Iterator[Place]:
    """Yields each formula that has a relation. Step 0 is the problem."""
    found = list(_with_leads(steps))
    origin, introduction, is_supposed = 0, "", False
    for number, (step, formula, is_listed) in enumerate(found, 1):
        lead, following = formula.lead, [each for _, each, _ in found[number : number + 1]]
        follows_group = 0 < origin < number - 1
        opens_scope = bool(step and cues.OPENS_SCOPE.search(lead + FORMULA))
        if not (origin and _SIDE_BY_SIDE.fullmatch(lead) and "\n" not in lead) or _has_both_signs(
            formula
        ):
            origin, introduction, is_supposed = number, lead, opens_scope
        yield Place(
            formula=formula,
            number=number,
            step=step,
            text=steps[step].text,
            origin=origin,
            introduction=introduction,
            opens_scope=opens_scope,
            is_supposed=is_supposed,
            is_listed=is_listed,
            follows_group=follows_group,
            is_left_alone=all(
                each.continues or _letters(each).isdisjoint(_letters(formula)) for each in following
            ),
            is_working=is_working
            and len(_letters(formula)) == 1
            and not re.search("[a-zA-Z]", lead),
            conditions=tuple(
                each.piece for each in following if cues.CONDITION.fullmatch(each.lead)
            ),
        )


def _has_both_signs(formula: Formula) -> bool:
    """Whether it holds its own alternatives, so that a comma after it leads to the next line."""
    return any(re.search(r"±|\\pm\b", member.text or "") for member in formula.piece.members)


def _letters(formula: Formula) -> set[str]:
    texts = (member.text or "" for member in formula.piece.members if not member.is_name)
    return set(re.findall("[a-zA-Z]", re.sub(r"\\[a-zA-Z]+", "", " ".join(texts))))


def _with_leads(steps: Sequence[Step]) -> Iterator[tuple[int, Formula, bool]]:
    """Each formula's step, the formula with all the words since the last, and whether it is listed."""
    previous: Piece | None = None
    lead = ""
    for index, step in enumerate(steps):
        formulas = list(formulas_in(step.text, step.spans, previous))
        for position, formula in enumerate(formulas):
            lead, piece = lead[-_LONGEST_LEAD:] + formula.lead, formula.piece
            if not piece.relations or (piece.members[-1].text == "" and len(piece.relations) == 1):
                lead += _EXPRESSION
            else:
                yield (
                    index,
                    formula._replace(lead=_LABEL.sub("", lead)),
                    _is_listed(formulas, position),
                )
                lead = ""
        last = formulas[-1] if formulas else None
        previous = last.piece if last and index and not last.after.strip(" \n.,") else None
        lead = f"{lead[-_LONGEST_LEAD:]}{last.trail if last else step.text}\n" if index else ""


def _is_listed(formulas: Sequence[Formula], position: int) -> bool:
    """Whether a formula beside this one is an alternative to it."""
    own = None if _has_both_signs(formulas[position]) else formulas[position].piece.members[0].text
    for first in range(max(position - 1, 0), min(position + 1, len(formulas) - 1)):
        other = formulas[first if first < position else first + 1].piece
        joint = formulas[first + 1].lead
        is_same = other.members[0].text == own or (not other.relations and first == position)
        if cues.ALTERNATIVE.fullmatch(joint) or (is_same and _SIDE_BY_SIDE.fullmatch(joint)):
            return True
    return False
