"""Ranking premises for a goal.

A shortlist is drawn from several sources, each candidate gets some signals, and a small fitted
network turns them into a score. Every count is taken over the theorems within the horizon alone.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from resimind_lean.lean.protocol import Features
from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.view import View
from resimind_lean.premises.tables import FEATURES, Numbers, Table, Tables

WEIGHTS = Path(__file__).with_name("ranking.json")
_ABSENT, _UNFOLDED, _STATED = range(3)
# How many each source adds to the shortlist. The network was fitted with these and the numbers in
# `Ranker`, so changing any of them calls for a new fit.
_ALIKE, _VOTED, _REWRITING, _NEIGHBOURS = 96, 96, 96, 24


class _Overlap(NamedTuple):
    """For each candidate, the rarity of its features: those in the goal, with definitions unfolded, and all."""

    stated: Numbers
    unfolded: Numbers
    whole: Numbers


class Ranker:
    """Ranks the records of one view. It keeps scratch arrays, so threads must take turns."""

    def __init__(self, view: View) -> None:
        self._tables = tables = Tables(view)
        self._logs = np.log1p(np.arange(len(tables.lemmas) + 2))
        self._place = np.zeros(FEATURES, np.int8)
        self._scratch = np.zeros(len(tables.lemmas))

    def rank(self, goal: Features, horizon: Horizon) -> tuple[Numbers, Numbers]:
        """Returns the numbers of the shortlisted records, and the log-odds that a proof uses each."""
        lemmas, signals = self.signals(goal, horizon)
        first, second = _network()
        if not len(lemmas):
            return lemmas, np.zeros(0)
        return lemmas, np.maximum(0, signals @ first[:-1] + first[-1]) @ second[:-1] + second[-1]

    def signals(self, goal: Features, horizon: Horizon) -> tuple[Numbers, Numbers]:
        """Returns the numbers of the shortlisted records, and the network's input for each."""
        tables = self._tables
        earlier = tables.look(horizon)
        stated = np.array(sorted({*goal.left, *goal.right, *goal.given}), np.intp)
        telling = stated[tables.frequency[stated] <= max(64, tables.total // 24)]
        named = tables.having_left.of(telling)[0]
        bodies = tables.features.of(named[tables.seen[named] & ~tables.is_theorem[named]])[0]
        unfolded = np.array(sorted({*bodies.tolist()}.difference(stated.tolist())), np.intp)
        self._place[unfolded], self._place[stated] = _UNFOLDED, _STATED
        try:
            rare = unfolded[tables.frequency[unfolded] <= max(64, tables.total // 64)]
            goal_size = float(np.linalg.norm(self._rarity(stated))) + 1e-9
            return self._signals(goal, goal_size, np.concatenate([telling, rare]), earlier)
        finally:
            self._place[unfolded] = self._place[stated] = _ABSENT

    def _signals(
        self, goal: Features, goal_size: float, keys: Numbers, earlier: Numbers
    ) -> tuple[Numbers, Numbers]:
        """`keys` are the goal's features that are rare enough to look up."""
        tables, weights = self._tables, self._rarity(keys) * self._place[keys] / _STATED
        rows, shared = self._totals(tables.having, keys, weights**2)
        similar = _best(rows, shared / np.sqrt(tables.features.sizes[rows]), _ALIKE)
        alike = _distinct(similar, earlier[-_NEIGHBOURS:])
        overlap = self._overlap(tables.features, alike, 2)
        nearness = (
            (0.75 * overlap.stated + 0.25 * overlap.unfolded) / np.sqrt(overlap.whole) / goal_size
        )
        nearest = nearness.max(initial=1e-9)
        voted, votes = self._totals(tables.premises, alike, nearness**2)
        rows, matched = self._totals(tables.having_left, keys, weights)
        fit = matched * (1 + self._logs[tables.uses[rows]]) / tables.left.sizes[rows]
        rewriting, elected = _best(rows, fit, _REWRITING), _best(voted, votes, _VOTED)
        lately = tables.premises.of(earlier[-8:])[0]
        rows = _distinct(alike, elected, rewriting, lately[tables.counted[lately]], tables.popular)

        whole, left = self._overlap(tables.features, rows, 2), self._overlap(tables.left, rows, 1)
        words, counts = tables.names.of(rows)
        in_goal = (words[:, None] == np.array(goal.words)).any(1)
        age = np.arange(len(earlier))[::-1]
        by_alike, by_earlier = tables.premises.of(alike), tables.premises.of(earlier)
        near_votes = self._among(rows, *by_alike, (nearness / nearest) ** 6)
        far_votes = self._among(rows, *by_alike, nearness**2)
        closeness = self._among(rows, earlier, 1, 1 / (1 + age / 4))
        uses, norm = tables.uses[rows], np.sqrt(whole.whole) * goal_size
        signals = (
            # Shared constants, and the shape of the side that would match.
            whole.stated / norm, whole.unfolded / norm, whole.stated / whole.whole, whole.unfolded / whole.whole,
            left.stated / left.whole, left.unfolded / left.whole,
            np.log1p(left.unfolded), np.log1p(np.abs(left.whole - left.unfolded)), np.log1p(whole.whole),
            # Words in its name.
            np.bincount(np.arange(len(rows)).repeat(counts), in_goal, len(rows)) / np.maximum(counts, 1),
            # Use by similar theorems, and by any.
            np.log1p(4 * near_votes), np.log1p(8 * far_votes), near_votes / near_votes.max(initial=1e-9),
            far_votes / (uses + 1), self._logs[uses], np.full(len(rows), nearest),
            # Use in this file, and its place there.
            np.log1p(self._among(rows, *by_earlier, np.ones(len(earlier)))), self._among(rows, *by_earlier, 0.7**age),
            closeness, closeness > 0,
        )  # fmt: skip
        return tables.lemmas[rows], np.array(signals).T

    def _rarity(self, features: Numbers) -> Numbers:
        rarity: Numbers = (
            self._logs[self._tables.total + 1] - self._logs[self._tables.frequency[features]]
        )
        return rarity

    def _overlap(self, table: Table, rows: Numbers, power: int) -> _Overlap:
        features, sizes = table.of(rows)
        slots = np.arange(0, 3 * len(rows), 3).repeat(sizes) + self._place[features]
        absent, unfolded, stated = (
            np.bincount(slots, self._rarity(features) ** power, 3 * len(rows)).reshape(-1, 3).T
        )
        return _Overlap(stated, stated + unfolded, stated + unfolded + absent + 1e-9)

    def _totals(self, table: Table, rows: Numbers, weights: Numbers) -> tuple[Numbers, Numbers]:
        """The theorems within the horizon that those rows list, each with the sum of their weights."""
        listed, sizes = table.of(rows)
        found = _distinct(listed[self._tables.counted[listed]])
        return found, self._among(found, listed, sizes, weights)

    def _among(
        self, rows: Numbers, listed: Numbers, sizes: Numbers | int, weights: Numbers
    ) -> Numbers:
        np.add.at(self._scratch, listed, weights.repeat(sizes))
        totals: Numbers = self._scratch[rows]
        self._scratch[listed] = 0
        return totals


def _distinct(*parts: Numbers) -> Numbers:
    rows = np.sort(np.concatenate(parts).astype(np.int32))
    is_new = np.ones(len(rows), bool)
    is_new[1:] = rows[1:] != rows[:-1]
    return rows[is_new].astype(np.intp)


def _best(rows: Numbers, scores: Numbers, limit: int) -> Numbers:
    return rows[scores.argpartition(-limit)[-limit:]] if len(rows) > limit else rows


@cache
def _network() -> tuple[Numbers, Numbers]:
    """Each layer's last row is its bias. `benchmarks/fit_ranking.py` writes the file."""
    first, second = json.loads(WEIGHTS.read_text())
    return np.array(first), np.array(second)
