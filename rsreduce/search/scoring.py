"""A measure applied to relations, in the terms that searches use."""

from dataclasses import dataclass

import numpy as np

from rsreduce.base.errors import InputError
from rsreduce.base.progress import on_progress
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.measures import Formula, Measure
from rsreduce.relations.base import Granules, Relation
from rsreduce.relations.statistics import BY_CLASS

SMALLEST_BATCH = 64
SMALLEST_BATCH_BY_CLASS = 16  # for a measure whose statistics hold a number for each class


@dataclass
class Scorer:
    """Gives *merits*: scores turned so that higher is better, with counts left as whole numbers."""

    measure: Measure
    subsets_scored: int = 0
    rows_examined: int = 0

    def of(self, relation: Relation) -> float:
        return float(self._turned(self._read(self.measure.scores, relation.granules()), 1)[0])

    def adding(self, relation: Relation, candidates: Array) -> Array:
        return self._turned(self.statistic_adding(relation, candidates, self.measure.scores), len(candidates))

    def removing(self, relation: Relation, candidates: Array) -> Array:
        batches = self._batches(relation, candidates, relation.removal_cells)
        scores = [self._read(self.measure.scores, relation.removing(each)) for each in batches]
        return self._turned(_joined(scores), len(candidates))

    def statistic_adding(
        self, relation: Relation, candidates: Array, formula: Formula, wanted: Array | None = None
    ) -> Array:
        """Any formula's value with each candidate added. With a mask `wanted`, it may read only those rows."""
        batches = self._batches(relation, candidates, relation.addition_cells)
        if wanted is None:
            return _joined([self._read(formula, relation.adding(each)) for each in batches])
        return _joined([self._read(formula, relation.adding_for(each, wanted)) for each in batches])

    def count(self, n_subsets: int, n_rows: int) -> None:
        """Record that so many subsets have been scored, each on so many rows."""
        on_progress.get()(n_subsets)
        self.subsets_scored += n_subsets
        self.rows_examined += n_subsets * n_rows

    def _batches(self, relation: Relation, candidates: Array, cells: int) -> list[Array]:
        fewest = SMALLEST_BATCH if BY_CLASS.isdisjoint(self.measure.needs) else SMALLEST_BATCH_BY_CLASS
        size = max(fewest, cells // len(relation.rows) // 16 * 16)
        return [candidates[start : start + size] for start in range(0, len(candidates), size)]

    def _read(self, formula: Formula, granules: Granules) -> Array:
        values = np.atleast_1d(np.asarray(formula(granules), float))
        self.count(len(values), granules.n_rows)
        return values

    def _turned(self, scores: Array, count: int) -> Array:
        if scores.shape != (count,) or np.count_nonzero(np.isnan(scores)):
            raise InputError(f"a measure must give one number for each of {count} subsets, but gave {scores!r}"[:200])
        return -scores if self.measure.lower_is_better else scores

    def unit(self, relation: Relation) -> int:
        """The merit that a score of 1 is worth."""
        return len(relation.rows) ** self.measure.row_power

    def score(self, merit: float, relation: Relation) -> float:
        return (0.0 - merit if self.measure.lower_is_better else merit) / self.unit(relation)

    def at_floor(self, merit: float) -> bool:
        return self.measure.floor is not None and merit <= self.measure.floor + TOLERANCE


def _joined(batches: list[Array]) -> Array:
    return batches[0] if len(batches) == 1 else np.concatenate(batches)


def reaches(merit: float | Array, target: float) -> bool | Array:
    return merit >= target - TOLERANCE
