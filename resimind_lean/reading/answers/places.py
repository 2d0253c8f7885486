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
_SIDE_BY_SIDE = re.compile(r"[\s,;]*(?:and|or|,)[\s,;]*")


class Place(NamedTuple):
    """A formula, and where it stands."""

    formula: Formula
    number: int
    step: int
    text: str
    """That of its step."""
    is_listed: bool
    """Whether it is one of several alternatives."""
    opens_scope: bool
    origin: int
    """The number of the first formula in its list or group, which may be its own."""
    introduction: str
    """The words that lead to that formula."""


def places_in(steps: Sequence[Step]) -> Iterator[Place]:
    """Yields each formula that has a relation. Step 0 is the problem."""
    previous: Piece | None = None
    number, origin, lead, introduction = 0, 0, "", ""
    for index, step in enumerate(steps):
        formulas = list(formulas_in(step.text, step.spans, previous))
        for position, formula in enumerate(formulas):
            lead, piece = lead[-_LONGEST_LEAD:] + formula.lead, formula.piece
            if not piece.relations or (piece.members[-1].text == "" and len(piece.relations) == 1):
                lead += _EXPRESSION
                continue
            number += 1
            if not (origin and _SIDE_BY_SIDE.fullmatch(lead) and "\n" not in lead):
                origin, introduction = number, lead
            opens_scope = bool(index and cues.OPENS_SCOPE.search(lead + FORMULA))
            is_listed = _is_listed(formulas, position)
            yield Place(formula._replace(lead=lead), number, index, step.text, is_listed, opens_scope, origin, introduction)
            lead = ""
        last = formulas[-1] if formulas else None
        previous = last.piece if last and index and not last.after.strip(" \n.,") else None
        lead = f"{lead}{last.trail if last else step.text}\n" if index else ""


def _is_listed(formulas: Sequence[Formula], position: int) -> bool:
    """Whether a formula beside this one is an alternative to it."""
    own = formulas[position].piece.members[0].text
    for first in range(max(position - 1, 0), min(position + 1, len(formulas) - 1)):
        other = formulas[first if first < position else first + 1].piece
        joint = formulas[first + 1].lead
        is_same = other.members[0].text == own or (not other.relations and first == position)
        if cues.ALTERNATIVE.fullmatch(joint) or (is_same and _SIDE_BY_SIDE.fullmatch(joint)):
            return True
    return False
