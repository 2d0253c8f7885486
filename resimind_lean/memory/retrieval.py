"""The ranking, kept up to date with a library, and corrected by how each lemma has fared."""

import threading
from math import log
from typing import TYPE_CHECKING

from resimind_lean.lean.goals import Features
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.view import View

if TYPE_CHECKING:
    from resimind_lean.memory.ranking import Ranker

_USUAL_OFFERS_FOR_A_USE = 16


def usefulness(view: View, numbers: list[int]) -> dict[int, float]:
    """In log-odds: below zero for a lemma that searches are offered and do not use."""
    query = (
        "SELECT lemma, count(*), sum(used) FROM json_each(:numbers) CROSS JOIN trials ON lemma = value "
        "WHERE seq <= :seq GROUP BY lemma"
    )
    return {
        number: log((used + 1) / (offered / _USUAL_OFFERS_FOR_A_USE + 1))
        for number, offered, used in view.select(query, numbers=numbers)
    }


class Retrieval:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._ranker: tuple[object, Ranker] | None = None

    def ranked(self, view: View, goal: Features, horizon: Horizon, limit: int) -> list[int]:
        """The records' numbers, best first."""
        if not (change := view.last_ranked_change()):
            return []
        with self._lock:
            state = (change, view.namespace, view.store.folder)
            if not self._ranker or self._ranker[0] != state:
                from resimind_lean.memory.ranking import Ranker

                self._ranker = (state, Ranker(view))
            lemmas, odds = self._ranker[1].rank(goal, horizon)
        best = (-odds).argsort(kind="stable")[: 2 * limit]
        scores = dict(zip(lemmas[best].tolist(), odds[best].tolist(), strict=True))
        fared = {} if horizon.is_past else usefulness(view, [*scores])
        return sorted(scores, key=lambda number: -scores[number] - fared.get(number, 0))[:limit]
