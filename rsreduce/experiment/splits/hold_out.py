"""Repeated stratified hold-out."""

import math
from typing import Annotated

import numpy as np
from pydantic import Field

from rsreduce.algorithms.parameters import Number
from rsreduce.base.table import Array
from rsreduce.experiment.splits.base import Splitter, chosen_by
from rsreduce.experiment.splits.groups import class_counts


@chosen_by("test_size")
class HoldOut(Splitter):
    """Each repeat tests a share of every class, drawn afresh."""

    test_size: Annotated[Number, Field(gt=0, lt=1)]

    @property
    def folds_per_repeat(self) -> int:
        return 1

    @property
    def description(self) -> str:
        splits = "one hold-out split" if self.repeats == 1 else f"{self.repeats} hold-out splits"
        return f"{splits} with {100 * self.test_size:g}% of the rows for testing"

    def test_rows(self, labels: Array, groups: Array | None, repeat: int) -> list[Array]:
        random = np.random.RandomState([self.seed, repeat])
        if groups is None:
            return [_share_of_rows(labels, self.test_size, random)]
        return [_share_of_groups(labels, groups, self.test_size, random)]


def _share_of_rows(labels: Array, share: float, random: np.random.RandomState) -> Array:
    """The share rounded up, as in scikit-learn. Every class keeps a row to learn from, unless no class has two."""
    sizes = np.bincount(labels)
    counts = np.floor(share * sizes).astype(int)
    # The rows that are left over go to the classes that were rounded down the most.
    short = math.ceil(round(share * len(labels), 9)) - counts.sum()
    by_remainder = np.lexsort((random.random_sample(len(sizes)), (counts - share * sizes).round(9)))
    with_spare_rows = by_remainder[counts[by_remainder] < sizes[by_remainder] - 1]
    counts[with_spare_rows[:short]] += 1
    shuffled = random.permutation(len(labels))
    rows = np.concatenate([shuffled[labels[shuffled] == label][:count] for label, count in enumerate(counts)])
    return rows if len(rows) else shuffled[:1]


def _share_of_groups(labels: Array, groups: Array, share: float, random: np.random.RandomState) -> Array:
    """Groups in a random order, each taken if that brings the test rows' classes nearer to their shares."""
    group_of, members = class_counts(labels, groups)
    sizes = members.sum(axis=0)
    lacking, taken = share * sizes, []
    for group in random.permutation(len(members)):
        # By how much the group would lower the sum over the classes of lacking² / size.
        gain = (members[group] * (2 * lacking - members[group]) / sizes).sum()
        if gain > 0:
            lacking -= members[group]
            taken.append(group)
    if not taken:
        taken = [random.choice(np.flatnonzero(members.sum(axis=1) == members.sum(axis=1).min()))]
    return np.flatnonzero(np.isin(group_of, taken[: len(members) - 1]))
