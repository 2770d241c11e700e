"""The rows that each class's rules have to cover.

A row's *granule* is the rows that meet every condition that it meets: those that equal it wherever it has no gap.
A class's *target* is the union of the granules of some of its rows, and which of them depends on the kind of rules:

    certain     the granules that hold no other class: the lower approximation
    likely      those in which the class has more rows than any other
    possible    all of them: the upper approximation
"""

from typing import Literal

import numpy as np

from rsreduce.algorithms.rules.coding import MEETS_NOTHING
from rsreduce.algorithms.rules.row_sets import row_set
from rsreduce.base.compiled import compiled
from rsreduce.base.lanes import WORD, bit_count
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array

Kind = Literal["certain", "likely", "possible"]


def equal_rows(codes: Array) -> Array:
    """A number for each row that it shares with the rows equal to it. Similar rows get near numbers."""
    small = np.ascontiguousarray(codes, np.min_scalar_type(codes.max()))
    return np.unique(small.view(f"V{small.itemsize * small.shape[1]}").ravel(), return_inverse=True)[1]


class Approximations:
    """The targets of a table whose rows are sorted by class, and then by their `groups` of equal rows.

    `by_code` and `starts` are as `blocks_of_codes` has them.
    """

    def __init__(self, codes: Array, labels: Array, groups: Array, by_code: Array, starts: Array, kind: Kind) -> None:
        self.codes, self.labels, self.groups, self.by_code, self.starts = codes, labels, groups, by_code, starts
        self.kind = kind
        # A cell is the rows of one class in a group. They have the same granule, so the first stands for all.
        first_rows = np.flatnonzero(np.diff(groups, prepend=-1) | np.diff(labels, prepend=-1))
        cell_sizes = np.diff(first_rows, append=len(labels))
        meets = codes[first_rows] != MEETS_NOTHING
        is_whole = meets.all(axis=1)
        largest_other = _largest_other(groups[first_rows], cell_sizes)
        # The granule of a row without gaps is its group.
        self._whole = first_rows[is_whole & self._belong(cell_sizes, largest_other)]
        # A row that meets nothing would make every row possible for its class.
        self._with_gaps = first_rows[~is_whole & meets.any(axis=1)]

    def _belong(self, n_own: Array, n_of_largest_other: Array) -> Array:
        """Whether granules belong to the target."""
        if self.kind == "certain":
            return n_of_largest_other == 0
        return n_own > (n_of_largest_other if self.kind == "likely" else 0)

    def target(self, label: int) -> Array:
        """The class's target, as a set of rows."""
        is_chosen = np.zeros(len(self.groups), bool)
        is_chosen[self.groups[self._whole[self.labels[self._whole] == label]]] = True
        target, rows = row_set(is_chosen[self.groups]), self._with_gaps[self.labels[self._with_gaps] == label]
        class_ends = np.cumsum(np.bincount(self.labels))
        for some in in_slices(len(rows), len(target) + len(class_ends)):
            granules = _granules(self.codes[rows[some]], self.by_code, self.starts)
            sizes = _class_sizes(granules, class_ends)
            n_own = sizes[:, label].copy()
            sizes[:, label] = 0
            target |= np.bitwise_or.reduce(granules[self._belong(n_own, sizes.max(axis=1))])
        return target


def _largest_other(groups: Array, sizes: Array) -> Array:
    """For each cell, the size of the largest other cell in its group."""
    order = np.lexsort((-sizes, groups))
    is_first = np.diff(groups[order], prepend=-1) > 0
    is_second = np.append(False, is_first[:-1]) & ~is_first
    largest, second = np.zeros((2, groups.max() + 1), int)
    largest[groups[order[is_first]]] = sizes[order[is_first]]
    second[groups[order[is_second]]] = sizes[order[is_second]]
    return np.where(sizes == largest[groups], second[groups], largest[groups])


@compiled
def _granules(codes: Array, by_code: Array, starts: Array) -> Array:
    """The granules of some rows, each of which meets a condition."""
    granules = np.full((len(codes), by_code.shape[1]), ~np.uint64(0))
    for row, granule in enumerate(granules):
        for attribute, code in enumerate(codes[row]):
            if code != MEETS_NOTHING:
                block = by_code[starts[attribute] + code]
                for word in range(len(granule)):
                    granule[word] &= block[word]
    return granules


@compiled
def _class_sizes(granules: Array, class_ends: Array) -> Array:
    """Granules × classes: how many rows of each class they hold. `class_ends` has the row after each class's last."""
    sizes = np.empty((len(granules), len(class_ends)), np.int64)
    for index, granule in enumerate(granules):
        word = n_in_earlier_words = n_of_earlier_classes = 0
        for label, end in enumerate(class_ends):
            while word < end // WORD:
                n_in_earlier_words += bit_count(granule[word])
                word += 1
            n_before_end = n_in_earlier_words
            if end % WORD:
                n_before_end += bit_count(granule[word] << np.uint64(WORD - end % WORD))
            sizes[index, label], n_of_earlier_classes = n_before_end - n_of_earlier_classes, n_before_end
    return sizes
