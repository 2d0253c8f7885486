"""The ranking, kept up to date with a library, and corrected by how each lemma has fared."""

import threading
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from resimind_lean.lean.protocol import Features
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.lookup import usefulness
from resimind_lean.memory.store import Store
from resimind_lean.memory.view import View

if TYPE_CHECKING:
    from resimind_lean.premises.ranking import Ranker

_lock = threading.Lock()
_rankers: "WeakKeyDictionary[Store, tuple[object, Ranker]]" = WeakKeyDictionary()


def ranked(view: View, goal: Features, horizon: Horizon, limit: int) -> list[int]:
    """Returns the numbers of at most `limit` records within the horizon, best for the goal first."""
    if not (change := view.last_ranked_change()):
        return []
    with _lock:
        state, ranker = _rankers.get(view.store, (None, None))
        if not ranker or state != (change, view.namespace):
            from resimind_lean.premises.ranking import Ranker

            ranker = Ranker(view)
            _rankers[view.store] = ((change, view.namespace), ranker)
        lemmas, odds = ranker.rank(goal, horizon)
    best = (-odds).argsort(kind="stable")[: 2 * limit]
    scores = dict(zip(lemmas[best].tolist(), odds[best].tolist(), strict=True))
    fared = {} if horizon.is_past else usefulness(view, [*scores])
    return sorted(scores, key=lambda number: -scores[number] - fared.get(number, 0))[:limit]
