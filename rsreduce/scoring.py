"""A measure applied to relations, in the terms that searches use."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rsreduce.measures import Measure
from rsreduce.relations.base import Granules, Relation
from rsreduce.table import TOLERANCE, Array

SMALLEST_BATCH = 64


@dataclass
class Scorer:
    """Gives *merits*: scores turned so that higher is better, with counts left as whole numbers."""

    measure: Measure
    subsets_scored: int = 0
    rows_examined: int = 0

    def of(self, relation: Relation) -> float:
        return float(self.merits(relation.granules())[0])

    def adding(self, relation: Relation, candidates: Array) -> Array:
        return self._in_batches(relation.adding, candidates, relation.addition_cells // len(relation.rows))

    def removing(self, relation: Relation, candidates: Array) -> Array:
        return self._in_batches(relation.removing, candidates, relation.removal_cells // len(relation.rows))

    def merits(self, granules: Granules) -> Array:
        scores = np.asarray(self.measure.formula(granules), float)
        self.subsets_scored += len(scores)
        self.rows_examined += len(scores) * granules.n_rows
        return -scores if self.measure.lower_is_better else scores

    def _in_batches(self, granules_of: Callable[[Array], Granules], candidates: Array, size: int) -> Array:
        size = max(SMALLEST_BATCH, size // 16 * 16)
        starts = range(0, len(candidates), size)
        return np.concatenate([self.merits(granules_of(candidates[start : start + size])) for start in starts])

    def unit(self, relation: Relation) -> int:
        """The merit that a score of 1 is worth."""
        return len(relation.rows) ** self.measure.row_power

    def score(self, merit: float, relation: Relation) -> float:
        return (0.0 - merit if self.measure.lower_is_better else merit) / self.unit(relation)

    def at_floor(self, merit: float) -> bool:
        return self.measure.floor is not None and merit <= self.measure.floor + TOLERANCE


def reaches(merit: float | Array, target: float) -> bool | Array:
    return merit >= target - TOLERANCE


def best_of(merits: Array) -> int:
    """The first position that ties with the best."""
    return int(np.argmax(merits >= merits.max() - TOLERANCE))
