"""The library's features and parents as arrays, with counts over whatever lies within a horizon."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from resimind_lean.memory.horizon import Horizon
from resimind_lean.memory.view import CURRENT, VISIBLE, View

Numbers = NDArray[Any]
FEATURES = 2**20
_LEFT, _RIGHT, _GIVEN, _WORDS, _NAME, _PARENTS = range(6)
_POPULAR = 24  # The most used theorems, which are on every shortlist.
_ROWS = f"""
SELECT lemma, coalesce(module, ''), kind = 'theorem', line, sizes, numbers
FROM versions JOIN features USING (offset) JOIN lemmas USING (lemma) LEFT JOIN placed USING (lemma)
WHERE {CURRENT} AND status = 'proved' AND kind != 'alias' AND {VISIBLE} ORDER BY lemma
"""


class Table:
    """A sparse Boolean matrix, from which many rows can be taken at once."""

    def __init__(self, matrix: csr_array) -> None:
        self._ends = matrix.indptr[1:].astype(np.intp)
        self._columns = matrix.indices.astype(np.intp)
        self.sizes = np.diff(matrix.indptr).astype(np.intp)

    def of(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """Returns the columns of those rows end to end, and how many each row has."""
        sizes = self.sizes[rows]
        shifts = (self._ends[rows] - sizes.cumsum()).repeat(sizes)
        return self._columns[shifts + np.arange(len(shifts))], sizes


class Tables:
    """A row for each record that has features, in one state of the library."""

    def __init__(self, view: View) -> None:
        rows = view.select(_ROWS)
        lemmas, modules, theorems, lines, sizes, numbers = (
            zip(*rows, strict=True) if rows else [()] * 6
        )
        self.lemmas, self.is_theorem = np.array(lemmas, int), np.array(theorems, bool)
        self._lines = np.array(lines, int)
        self._module_numbers = {name: n for n, name in enumerate(dict.fromkeys(["", *modules]))}
        self._modules = np.array([self._module_numbers[name] for name in modules], int)
        self._row_of = np.full(view.seq + 2, -1)  # The last is for any later record.
        self._row_of[self.lemmas] = np.arange(len(rows))
        flat, counts = (np.frombuffer(b"".join(blobs), np.int64) for blobs in (numbers, sizes))
        row, part = np.divmod(np.arange(len(counts), dtype=np.int32).repeat(counts), 6)

        def matrix(chosen: Numbers, columns: Numbers = flat, width: int = FEATURES) -> csr_array:
            places = (row[chosen], columns[chosen].astype(np.int32))
            return csr_array((np.ones(len(places[0]), bool), places), (len(rows), width))

        whole, left = matrix(part <= _GIVEN), matrix(part == _LEFT)
        self.features, self.left = Table(whole), Table(left)
        self.names = Table(matrix(part == _NAME))
        self.having, self.having_left = Table(whole.T.tocsr()), Table(left.T.tocsr())
        parents = self._row_of[np.where(part == _PARENTS, flat, 0)]
        self.premises = Table(matrix((parents >= 0) & self.is_theorem[parents], parents, len(rows)))

        self.seen, self.counted = np.zeros(len(rows), bool), np.zeros(len(rows), bool)
        """Whether each row is within the horizon, and whether it is a theorem as well."""
        self.frequency, self.uses = np.zeros(FEATURES, np.int32), np.zeros(len(rows), np.int32)
        self.total = 0
        self.popular = self._earlier = np.zeros(0, np.intp)
        self._base: object = None
        self._whole = self.seen.copy()

    def look(self, horizon: Horizon) -> Numbers:
        """Moves to the horizon, and returns the rows of its own file's earlier theorems in order.

        Only what has come into sight or left it is counted again.
        """
        if self._base != (horizon.modules, horizon.seq):
            self._base, self._earlier = (horizon.modules, horizon.seq), self._earlier[:0]
            own = (self._modules == 0) & (horizon.seq is None or self.lemmas <= horizon.seq)
            wanted = own | np.isin(
                self._modules, [self._module_numbers.get(name, -1) for name in horizon.modules]
            )
            self._show(np.flatnonzero(wanted != self.seen))
            self._whole = wanted
            used = np.flatnonzero(self.uses * self.counted)
            self.popular = used[np.argsort(-self.uses[used], kind="stable")[:_POPULAR]]
        rows = self._row_of[np.array(horizon.earlier, np.intp).clip(max=len(self._row_of) - 1)]
        rows = rows[rows >= 0]
        earlier = rows[~self._whole[rows]]
        self._show(np.array([*set(earlier.tolist()) ^ set(self._earlier.tolist())], np.intp))
        self._earlier, rows = earlier, rows[self.is_theorem[rows]]
        in_order: Numbers = rows[self._lines[rows].argsort(kind="stable")]
        return in_order

    def _show(self, rows: Numbers) -> None:
        """Hides those that are seen, and shows the others."""
        self.seen[rows] ^= True
        rows = rows[self.is_theorem[rows]]
        self.counted[rows] ^= True
        steps = 2 * self.counted[rows].astype(np.int32) - 1
        self.total += int(steps.sum())
        for table, counts in ((self.features, self.frequency), (self.premises, self.uses)):
            columns, sizes = table.of(rows)
            np.add.at(counts, columns, steps.repeat(sizes))
