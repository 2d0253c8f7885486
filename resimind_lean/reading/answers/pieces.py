"""A formula as it stands in an answer: its members, as text, and the relations between them."""

import re
from typing import NamedTuple


class Member(NamedTuple):
    """One side of a relation."""

    text: str | None
    """What the formula readers can take. None if it is prose, and empty if it was left out."""
    units: tuple[str, ...] = ()
    """The words that were dropped from it, because they stood directly after a number."""
    is_name: bool = False
    """Whether it is words that name a quantity."""
    may_go_on: bool = False
    """Whether the words beside it may belong to it, as in `2 hours and 30 minutes`."""
    remainder: str | None = None
    """The numeral that is said to be left over, if this is the quotient of a division."""


class Piece(NamedTuple):
    """Members joined by relations, or a lone expression. `start` and `end` are its place in the step."""

    start: int
    end: int
    members: tuple[Member, ...]
    relations: tuple[str, ...]
    is_latex: bool


def words_in(text: str) -> tuple[str, ...]:
    """Returns the words of a unit, in lower case."""
    return tuple(re.findall(r"[^\W\d_]+", re.sub(r"\\[a-zA-Z]+", " ", text).lower()))


def blanked(pattern: re.Pattern[str], text: str) -> str:
    """Returns the text with spaces in place of each match, so that every place stays the same."""
    return pattern.sub(lambda match: " " * len(match[0]), text)
