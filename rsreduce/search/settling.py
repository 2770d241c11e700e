"""A forward search in which a row that has once been positive stays so."""

from dataclasses import dataclass

import numpy as np

from rsreduce.base.table import TOLERANCE, Array
from rsreduce.relations.base import Granules
from rsreduce.search.forward import EXHAUSTED, SMALL_GAIN, check_stops, keep_all
from rsreduce.search.path import SearchPath

ALL_SETTLED = "every row is settled"
LESSER_GAIN = "no attribute gains as much as min_gain"


@dataclass(frozen=True)
class Settling:
    """Add the attribute that makes most waiting rows positive. Those are then *settled*, and not looked at again.

    A row is positive when a `per_row` measure counts it; its neighbors are drawn from all rows. The score is the
    share of settled rows. The search does not stop until more than `min_gain` of the rows are settled: where
    classes overlap, the first few attributes settle only stray rows, and the large gains come later.

    Args:
        min_gain: Stop before a step that settles no more than this share of all rows.
        takes_equal_gain: Take a step that settles exactly that share, unless it is none.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> algorithm = parts.Reducer(parts.Neighborhood(k=8), parts.dependency, parts.Settling(min_gain=0.05))
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [9, 12, 6, 4]
    """

    min_gain: float = 0.0
    takes_equal_gain: bool = False

    counts_rows = True

    def __post_init__(self) -> None:
        check_stops(min_gain=self.min_gain)

    def __call__(self, path: SearchPath) -> str:
        if path.is_hopeless():
            return keep_all(path)
        measure, n_rows = path.scorer.measure, len(path.relation.rows)
        waiting = ~measure.counted_rows(path.relation.granules())[0] if path.picked else np.ones(n_rows, bool)
        settled_by: list[Array] = []  # the rows that each candidate would settle, a bit for each

        def rows_settled(granules: Granules) -> Array:
            settled = measure.counted_rows(granules) & waiting
            settled_by.extend(np.packbits(settled, axis=1))
            return settled.sum(axis=1)

        while waiting.any():
            candidates = path.unpicked()
            if not len(candidates):
                return EXHAUSTED
            settled_by.clear()
            gains = path.scorer.statistic_adding(path.relation, candidates, rows_settled, waiting)
            best = path.best_among(candidates, gains)
            has_taken_off = 1 - waiting.mean() > self.min_gain + TOLERANCE
            if has_taken_off and not self._is_enough(gains[best] / n_rows):
                return LESSER_GAIN if self.takes_equal_gain and self.min_gain else SMALL_GAIN
            waiting[np.unpackbits(settled_by[best], count=n_rows).astype(bool)] = False
            path.pick([int(candidates[best])], float(n_rows - waiting.sum()))
        return ALL_SETTLED

    def _is_enough(self, gain: float) -> bool:
        if self.takes_equal_gain:
            return gain > 0 and gain >= self.min_gain - TOLERANCE
        return gain > self.min_gain + TOLERANCE
