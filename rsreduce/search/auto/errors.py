"""The estimated error of a table's subsets: the mean of the neighbors' and the linear rule's."""

from collections.abc import Sequence

import numpy as np

from rsreduce.base.progress import on_progress
from rsreduce.base.table import Array, Table
from rsreduce.search.auto.linear import LinearError
from rsreduce.search.auto.neighbors import NeighborError
from rsreduce.search.auto.sample import robust_values, stratified_sample

# The sharpness of the neighborhoods. Wide ones judge overlapping classes best, and narrow ones intricate classes.
# Past so many rows, both narrow with the root of their number.
WIDE, NARROW, ROWS_AT_THAT_SHARPNESS = 3, 8, 300
# Neighbors are compared among fewer rows: at most so many, and so many pairs of rows for all candidates of a step.
MOST_NEIGHBOR_ROWS, PAIRS_PER_STEP = 2000, 150_000_000
ROWS_FOR_PAIRS_OF_ATTRIBUTES = 400
_DECIMALS = 10  # errors that agree this far tie


class Errors:
    """Estimates for one table, whose attributes are the candidates. `by_chance` is the error of guessing."""

    def __init__(self, table: Table, ridge: float) -> None:
        self.table, self.subsets_scored = table, 0
        # Attributes that help only together are of no use to a linear rule, whose chance gains would then mislead.
        self.intricate = False  # if so, narrow neighborhoods judge alone
        self._values = robust_values(table.values, table.nominal)
        self._linear = LinearError(self._values, table.nominal, table.labels, ridge)
        self._neighbors = self._among(min(MOST_NEIGHBOR_ROWS, int(np.sqrt(PAIRS_PER_STEP / table.n_attributes))))
        self.by_chance = float(self._linear.by_chance + self._neighbors.by_chance) / 2

    def _among(self, n_rows: int) -> NeighborError:
        rows = stratified_sample(self.table.labels, n_rows, self.table.seed)
        return NeighborError(self._values[rows], self.table.nominal, self.table.labels[rows])

    def others(self, subset: Sequence[int]) -> Array:
        return np.delete(np.arange(self.table.n_attributes), list(subset))

    def adding(self, subset: Sequence[int], candidates: Array) -> Array:
        """The error of the subset with each candidate added."""
        self.subsets_scored += len(candidates)
        on_progress.get()(len(candidates))
        narrowing = np.sqrt(max(1, self._neighbors.n_rows / ROWS_AT_THAT_SHARPNESS))
        if self.intricate:
            return self._neighbors.adding(subset, candidates, NARROW * narrowing).round(_DECIMALS)
        errors = self._linear.adding(subset, candidates) + self._neighbors.adding(subset, candidates, WIDE * narrowing)
        return (errors / 2).round(_DECIMALS)

    def of(self, subset: Sequence[int]) -> float:
        """The error of a subset that is not empty."""
        return float(self.adding(subset[:-1], np.array(subset[-1:]))[0])

    def of_neighbors(self, subset: Sequence[int]) -> float:
        """The same by narrow neighborhoods alone."""
        return float(self._neighbors.adding(subset[:-1], np.array(subset[-1:]), NARROW)[0])

    def best_addition(self, subset: Sequence[int]) -> tuple[int, float]:
        """The attribute that lowers the error most, and that error."""
        others = self.others(subset)
        errors = self.adding(subset, others)
        return int(others[errors.argmin()]), float(errors.min())

    def best_pair(self, subset: Sequence[int]) -> list[int]:
        """The two further attributes with which narrow neighborhoods vote best."""
        neighbors, others = self._among(ROWS_FOR_PAIRS_OF_ATTRIBUTES), self.others(subset)
        pairs = []
        for index, first in enumerate(others[:-1].tolist()):
            errors = neighbors.adding([*subset, first], others[index + 1 :], NARROW).round(_DECIMALS)
            pairs.append((errors.min(), first, int(others[index + 1 + errors.argmin()])))
            self.subsets_scored += len(errors)
        return list(min(pairs)[1:])
