"""Repeated stratified k-fold cross-validation.

scikit-learn's splitters refuse a table whose classes are all smaller than the number of folds.
"""

from typing import Annotated

import numpy as np
from pydantic import Field

from rsreduce.algorithms.parameters import Whole
from rsreduce.base.errors import InputError
from rsreduce.base.table import Array
from rsreduce.experiment.splits.base import Splitter
from rsreduce.experiment.splits.groups import class_counts


class KFold(Splitter):
    """Every row is tested once in each repeat."""

    kind = "folds"

    folds: Annotated[Whole, Field(ge=2)] = 10

    @property
    def folds_per_repeat(self) -> int:
        return self.folds

    @property
    def description(self) -> str:
        return f"{self.repeats}×{self.folds}-fold cross-validation"

    def check_enough(self, n_groups: int, unit: str) -> None:
        if n_groups < self.folds:
            raise InputError(f"it has {n_groups} {unit}, too few for {self.folds} folds; lower cv.folds")

    def test_rows(self, labels: Array, groups: Array | None, repeat: int) -> list[Array]:
        fold_of_row = assign_folds(labels, groups, self.folds, self.seed, repeat)
        return [np.flatnonzero(fold_of_row == fold) for fold in range(self.folds)]


def assign_folds(labels: Array, groups: Array | None, n_folds: int, *seed: int) -> Array:
    """Each row's fold, with the classes spread evenly and every group in one fold."""
    # NumPy promises that this generator's stream never changes.
    random = np.random.RandomState(list(seed))
    if groups is None:
        shuffled = random.permutation(len(labels))
        folds = np.empty(len(labels), int)
        folds[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % n_folds
        return folds
    group_of, members = class_counts(labels, groups)
    shares, sizes = members / np.maximum(members.sum(axis=0), 1), members.sum(axis=1)
    filled, rows, fold_of = np.zeros((n_folds, shares.shape[1])), np.zeros(n_folds), np.empty(len(sizes), int)
    # Largest first, but only roughly: a strict order would give every repeat the same folds.
    for group in np.argsort(-sizes * random.uniform(0.5, 1.5, len(sizes)), kind="stable"):
        # To the fold that has the least of this group's classes so far, and on a tie the fewest rows.
        fold = fold_of[group] = np.lexsort((rows, (filled * shares[group]).sum(axis=1)))[0]
        filled[fold] += shares[group]
        rows[fold] += sizes[group]
    return fold_of[group_of]
