"""The order in which to try strategies, fitted from the searches in a library's log.

A policy only orders attempts. Everything is still tried, and judged as before.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, NonNegativeFloat, NonNegativeInt, ValidationError

from resimind_lean.errors import InputError
from resimind_lean.lean.protocol import Goal, Record
from resimind_lean.memory.view import View
from resimind_lean.reading.files import read_source
from resimind_lean.terms.term import function_of

_RECENT_ROWS = 20_000  # Of one strategy in one search. This keeps fitting quick in an old library.
_PRIOR_SUCCESSES = 0.5
_PRIOR_SECONDS = 0.1
_OTHER_KINDS = 0.05
"""How much a search on another kind of goal counts."""


class Spent(NamedTuple):
    """What a strategy has cost and brought."""

    tries: NonNegativeInt = 0
    successes: NonNegativeInt = 0
    seconds: NonNegativeFloat = 0


def kind_of(goal: Goal) -> str:
    """The relation, and the type of the last variable: `= List`, say."""
    relation = function_of(goal.pattern[-1]) or "other"
    return f"{relation} {goal.last_type}" if goal.last_type else relation


def strategy_of(proposer: str, action: str) -> str:
    """The label under which an attempt is counted: its proposer and its first word."""
    return f"{proposer}: {re.split(r'[^a-z_?]', action, maxsplit=1)[0]}"


class Policy(Record):
    """Orders a proposer's rounds by how they did on goals of the same kind."""

    model_config = ConfigDict(extra="forbid")

    kinds: dict[str, dict[str, Spent]]
    """For each kind of goal, what each strategy has cost and brought."""

    @classmethod
    def fit(cls, view: View) -> "Policy":
        """The policy for the most recent searches in the view."""
        kinds: dict[str, dict[str, Spent]] = {}
        for kind, strategy, *spent in view.select(
            "SELECT goal, strategy, sum(tries), sum(successes), round(sum(seconds), 4) FROM "
            "(SELECT * FROM attempts WHERE seq <= :seq ORDER BY rowid DESC LIMIT :recent) GROUP BY goal, strategy",
            recent=_RECENT_ROWS,
        ):
            kinds.setdefault(kind, {})[strategy] = Spent(*spent)
        return cls(kinds=kinds)

    @classmethod
    def read(cls, path: Path) -> "Policy":
        """The policy saved in a file. Raises `InputError` if the file holds none."""
        try:
            return cls.model_validate_json(read_source(path))
        except ValidationError as error:
            raise InputError.of(error, f"{path} is not a policy") from None

    def ordered(
        self, kind: str, proposer: str, rounds: Iterable[Sequence[str]]
    ) -> list[Sequence[str]]:
        """By successes a second. With no record, the order stays as given."""

        def rate(place: int, actions: Sequence[str]) -> float:
            successes, seconds = _PRIOR_SUCCESSES, _PRIOR_SECONDS * (1 + place)
            for name in {strategy_of(proposer, action) for action in actions}:
                for other, strategies in self.kinds.items():
                    weight, spent = (
                        1 if other == kind else _OTHER_KINDS,
                        strategies.get(name, Spent()),
                    )
                    successes += weight * spent.successes
                    seconds += weight * spent.seconds
            return successes / seconds

        return [actions for _, actions in sorted(enumerate(rounds), key=lambda pair: -rate(*pair))]
