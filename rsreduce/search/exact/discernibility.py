"""Which subsets keep the positive region, and for one that does not, pairs of rows that it fails to part.

There are too many pairs to list, so the searches start with none and ask for those that they have missed.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rsreduce.base.progress import on_progress
from rsreduce.base.table import Array
from rsreduce.relations.base import Relation


class Discernibility:
    """A relation's positive region under all attributes, and what a subset loses of it."""

    def __init__(self, relation: Relation) -> None:
        self.relation, self.n_attributes, self.subsets_scored = relation, relation.n_attributes, 0
        everything = relation.under(range(self.n_attributes)).granules()
        self.labels, self.positive = everything.labels, ~everything.has_rival[0]

    def lost_rows(self, subset: Sequence[int]) -> Array:
        """The rows that are positive under all attributes but not under the subset."""
        self.subsets_scored += 1
        on_progress.get()(1)
        return np.flatnonzero(self.relation.under(subset).granules().has_rival[0] & self.positive)

    def missed_pairs(self, subset: Sequence[int], lost_rows: Array, most: int) -> Iterator[Array]:
        """For at `most` so many lost rows, how far each attribute goes to part the row from its most alike rival.

        Each answer is a mask of the attributes that part the pair, or else weights that part it above a sum of 1.
        """
        step = max(1, math.ceil(len(lost_rows) / most))
        for row in lost_rows[::step].tolist():
            weights = self.relation.parting(row, np.flatnonzero(self.labels != self.labels[row]))
            if weights.dtype == bool:
                weights = weights[~weights[:, subset].any(axis=1)]
            else:
                reached = weights[:, subset].sum(axis=1)
                weights = np.minimum(weights[reached <= max(reached.min(), 1)], 1)
            yield weights[weights.sum(axis=1).argmin()]


def needed_among(weights: Array, subset: Sequence[int]) -> Array:
    """A mask of attributes of which every reduct has one, from a pair that the subset does not part."""
    if weights.dtype == bool:
        return weights
    # The subset still fails with the lightest other attributes added, so a reduct has one of the rest.
    needed = np.ones(len(weights), bool)
    needed[list(subset)] = False
    lightest = np.flatnonzero(needed)[np.argsort(weights[needed], kind="stable")]
    needed[lightest[weights[~needed].sum() + np.cumsum(weights[lightest]) < 1 - 1e-9]] = False
    return needed
