"""Ranking premises for a goal.

A shortlist is drawn from several sources, each candidate gets the `SIGNALS`, and a small fitted
network turns them into a score. Every count is taken over the theorems within the horizon alone.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from resimind_lean.lean.goals import Features
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.view import CURRENT, VISIBLE, View

Numbers = NDArray[Any]
WEIGHTS = Path(__file__).with_name("ranking.json")
SIGNALS = (
    "likeness", "likeness once definitions are unfolded", "share of it in the goal", "the same, unfolded",
    "share of its left side in the goal", "the same, unfolded", "weight of that side's match",
    "weight of what that side lacks", "rarest shared feature", "share of its name's words in the goal",
    "votes of the nearest theorems", "votes of many theorems", "likeness of its nearest user",
    "share of its users that are alike", "uses", "uses in this file", "recent uses", "closeness in this file",
    "size", "is in this file", "likeness among its users' premises", "likeness of the nearest theorem",
)  # fmt: skip
_FEATURES = 2**20
_LEFT, _RIGHT, _GIVEN, _WORDS, _NAME, _PARENTS = range(6)
_SHORTLIST = 256
_ROWS = f"""
SELECT lemma, coalesce(module, ''), kind = 'theorem', line, sizes, numbers
FROM versions JOIN features USING (offset) JOIN lemmas USING (lemma) LEFT JOIN placed USING (lemma)
WHERE {CURRENT} AND status = 'proved' AND kind != 'alias' AND {VISIBLE} ORDER BY lemma
"""


class _Table:
    """For each row, some columns."""

    def __init__(self, matrix: csr_array) -> None:
        self.starts, self.columns = matrix.indptr, matrix.indices

    def of(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """The columns of those rows end to end, and for each the place of its row in `rows`."""
        starts, sizes = self.starts[rows], self.sizes(rows)
        owners = np.repeat(np.arange(len(rows)), sizes)
        return self.columns[
            (starts - np.cumsum(sizes) + sizes)[owners] + np.arange(len(owners))
        ], owners

    def sizes(self, rows: Numbers) -> Numbers:
        sizes: Numbers = self.starts[rows + 1] - self.starts[rows]
        return sizes


class Ranker:
    """For one state of the library. Not for several threads at once."""

    def __init__(self, view: View) -> None:
        rows = view.select(_ROWS)
        lemmas, modules, theorems, lines, sizes, numbers = (
            zip(*rows, strict=True) if rows else [()] * 6
        )
        self._lemmas, self._lines = np.array(lemmas, int), np.array(lines, int)
        self._is_theorem = np.array(theorems, bool)
        self._module_numbers = {name: n for n, name in enumerate(dict.fromkeys(["", *modules]))}
        self._modules = np.array([self._module_numbers[name] for name in modules], int)
        flat, counts = (np.frombuffer(b"".join(blobs), np.int64) for blobs in (numbers, sizes))
        row, part = np.divmod(np.repeat(np.arange(len(counts), dtype=np.int32), counts), 6)

        def matrix(chosen: Numbers, columns: Numbers = flat, width: int = _FEATURES) -> csr_array:
            places = (row[chosen], columns[chosen].astype(np.int32))
            return csr_array((np.ones(len(places[0]), bool), places), (len(rows), width))

        whole, left = matrix(part <= _GIVEN), matrix(part == _LEFT)
        self._features, self._left, self._names = (
            _Table(whole),
            _Table(left),
            _Table(matrix(part == _NAME)),
        )
        self._having, self._having_left = _Table(whole.T.tocsr()), _Table(left.T.tocsr())
        self._row_of = np.full(view.seq + 1, -1)
        self._row_of[self._lemmas[self._is_theorem]] = np.flatnonzero(self._is_theorem)
        parents = self._row_of[np.where(part == _PARENTS, flat, 0)]
        self._premises = _Table(matrix(parents >= 0, parents, len(rows)))
        self._counted = np.zeros(len(rows), bool)
        self._frequency, self._uses = np.zeros(_FEATURES, np.int32), np.zeros(len(rows), np.int32)
        self._in_goal = np.zeros(_FEATURES, np.int8)
        self._whole_modules: tuple[frozenset[str], Numbers] | None = None

    def rank(self, goal: Features, horizon: Horizon) -> tuple[Numbers, Numbers]:
        """The numbers of the shortlisted records, and the log-odds that a proof uses each."""
        lemmas, signals = self.signals(goal, horizon)
        first, second = _network()
        hidden = np.maximum(0, signals @ first[:-1] + first[-1])
        return lemmas, hidden @ second[:-1] + second[-1]

    def _look(self, horizon: Horizon) -> tuple[Numbers, Numbers]:
        """The rows within the horizon, and those of the same file. Recounts only what has changed."""
        if not self._whole_modules or self._whole_modules[0] != horizon.modules:
            seen = [self._module_numbers.get(name, -1) for name in horizon.modules]
            self._whole_modules = (horizon.modules, np.isin(self._modules, seen))
        own = self._modules == 0
        own &= True if horizon.seq is None else self._lemmas <= horizon.seq
        seen_rows = self._whole_modules[1] | own
        places = np.searchsorted(self._lemmas, horizon.earlier).clip(max=len(self._lemmas) - 1)
        earlier = places[self._lemmas[places] == horizon.earlier]
        seen_rows[earlier] = True
        counted = seen_rows & self._is_theorem
        for step, rows in ((1, counted & ~self._counted), (-1, self._counted & ~counted)):
            for table, counts in ((self._features, self._frequency), (self._premises, self._uses)):
                np.add.at(counts, table.of(np.flatnonzero(rows))[0], np.int32(step))
        self._counted = counted
        earlier = earlier[counted[earlier]]
        return seen_rows, earlier[np.argsort(self._lines[earlier], kind="stable")]

    def _rarity(self, features: Numbers) -> Numbers:
        rarity: Numbers = np.log((self._total + 2) / (self._frequency[features] + 1))
        return rarity

    def _spread(self, table: _Table, rows: Numbers, weights: Numbers) -> Numbers:
        """For each row within the horizon, the weights of those of `rows` that list it."""
        listed, owners = table.of(rows)
        totals: Numbers = np.bincount(listed, weights[owners], len(self._lemmas)) * self._counted
        return totals

    def signals(self, goal: Features, horizon: Horizon) -> tuple[Numbers, Numbers]:
        if not len(self._lemmas):
            return self._lemmas, np.zeros((0, len(SIGNALS)))
        seen, earlier = self._look(horizon)
        self._total = int(np.count_nonzero(self._counted))
        stated = np.unique(np.array(goal.left + goal.right + goal.given, int))
        telling = stated[self._frequency[stated] <= max(64, self._total // 16)]
        definitions = self._having_left.of(telling)[0]
        definitions = definitions[seen[definitions] & ~self._is_theorem[definitions]]
        unfolded = np.setdiff1d(self._features.of(definitions)[0], stated)
        self._in_goal[unfolded], self._in_goal[stated] = 1, 2
        try:
            return self._signals(goal, stated, telling, unfolded, earlier)
        finally:
            self._in_goal[unfolded] = self._in_goal[stated] = 0

    def _signals(
        self, goal: Features, stated: Numbers, telling: Numbers, unfolded: Numbers, earlier: Numbers
    ) -> tuple[Numbers, Numbers]:
        wider = np.concatenate(
            [telling, unfolded[self._frequency[unfolded] <= max(64, self._total // 32)]]
        )
        weights = self._rarity(wider) * np.where(self._in_goal[wider] == 2, 1, 0.5)
        shared = self._spread(self._having, wider, weights**2)
        alike = np.union1d(_best(shared, self._features, 0.5), earlier[-32:])
        likeness = self._overlap(self._features, alike)
        goal_norm = np.sqrt(np.sum(self._rarity(stated) ** 2)) + 1e-9
        nearness = (likeness[3] + 0.25 * likeness[4]) / np.sqrt(likeness[5]) / goal_norm
        nearest = nearness.max(initial=1e-9)
        votes = self._spread(self._premises, alike, (nearness / nearest) ** 6)
        many = self._spread(self._premises, alike, nearness**2)
        age = np.arange(len(earlier))[::-1]
        recent = self._spread(self._premises, earlier, 0.7**age)
        in_file = self._spread(self._premises, earlier, np.ones(len(earlier)))
        rewriting = self._spread(self._having_left, wider, weights) * (1 + np.log1p(self._uses))
        drawn = [alike, _best(many), _best(rewriting, self._left, 1), _best(recent, limit=64)]
        rows = np.unique(np.concatenate([*drawn, _best(self._uses * self._counted, limit=64)]))

        whole, left = self._overlap(self._features, rows), self._overlap(self._left, rows)
        words, owners = self._names.of(rows)
        named = np.bincount(owners, np.isin(words, goal.words), len(rows)) / self._names.sizes(
            rows
        ).clip(1)
        premises, users = self._premises.of(alike)
        user, closeness = np.zeros(len(self._lemmas)), np.zeros(len(self._lemmas))
        np.maximum.at(user, premises, nearness[users])
        closeness[earlier] = 1 / (1 + age / 4)
        uses, norm = self._uses[rows], np.sqrt(whole[5]) * goal_norm
        columns = (
            whole[3] / norm, (whole[3] + whole[4]) / norm, whole[0] / whole[2], (whole[0] + whole[1]) / whole[2],
            left[0] / left[2], (left[0] + left[1]) / left[2], np.log1p(left[0] + left[1]),
            np.log1p((left[2] - left[0] - left[1]).clip(0)), whole[6] / 8, named,
            np.log1p(4 * votes[rows]), np.log1p(8 * many[rows]), user[rows],
            many[rows] / (uses + 1), np.log1p(uses), np.log1p(in_file[rows]), recent[rows], closeness[rows],
            np.log1p(whole[2]), closeness[rows] > 0, votes[rows] / (votes.max() + 1e-9), np.full(len(rows), nearest),
        )  # fmt: skip
        return self._lemmas[rows], np.column_stack(columns)

    def _overlap(self, table: _Table, rows: Numbers) -> list[Numbers]:
        features, owners = table.of(rows)
        rarity, place = self._rarity(features), self._in_goal[features]
        sums = []
        for weight in (rarity, rarity**2):
            by_place = np.bincount(3 * owners + place, weight, 3 * len(rows)).reshape(-1, 3)
            sums += [by_place[:, 2], by_place[:, 1], by_place.sum(1) + 1e-9]
        rarest = np.zeros(len(rows))
        np.maximum.at(rarest, owners, rarity * (place == 2))
        return [*sums, rarest]


def _best(
    scores: Numbers, table: _Table | None = None, power: float = 0, limit: int = _SHORTLIST
) -> Numbers:
    """The rows that score highest, after dividing by a power of their size in `table`."""
    rows = np.flatnonzero(scores > 0)
    scores = scores[rows] / (table.sizes(rows) ** power if table else 1)
    return rows[np.argpartition(-scores, limit)[:limit]] if len(rows) > limit else rows


@cache
def _network() -> tuple[Numbers, Numbers]:
    """Each layer's last row is its bias. `benchmarks/fit_ranking.py` writes the file."""
    first, second = json.loads(WEIGHTS.read_text())
    return np.array(first), np.array(second)
