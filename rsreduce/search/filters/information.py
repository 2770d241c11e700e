"""Shannon's entropies of discrete attributes, in bits. A gap is a value of its own."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.progress import in_slices, on_progress
from rsreduce.base.table import TOLERANCE, Array, Table
from rsreduce.data.preparation.discrete import discretised
from rsreduce.data.preparation.discretisers import Discretiser
from rsreduce.relations.base import rows_by_class

_COUNTERS_PER_WORD, _COUNTER_BITS = 4, 15  # four serve three levels and a gap
_LARGEST_COUNT = 2**_COUNTER_BITS - 1
_ONE_IN_COUNTER = 1 << (_COUNTER_BITS * np.arange(_COUNTERS_PER_WORD, dtype=np.int64))


class _Groups(NamedTuple):
    """The rows, sorted so that those with the same value of some variable lie together."""

    rows: Array
    ends: Array


class Information:
    """What a table's attributes say about each other and the class D. `others` is always an array of attributes."""

    def __init__(self, table: Table, discretiser: Discretiser) -> None:
        discrete = table.derived(discretised, discretiser)
        self.cutting, self.n_attributes = discrete.cutting, table.n_attributes
        self._columns, self._sizes = np.ascontiguousarray(discrete.codes.T), discrete.sizes
        self._labels, self._n_classes = table.labels, table.n_classes
        counts = np.arange(table.n_rows + 1)
        self._c_log_c = counts * np.log2(np.maximum(counts, 1))
        everything = np.arange(table.n_attributes)
        self.entropies = self._joint_entropies(np.zeros(table.n_rows, np.int64), everything)
        self._entropies_with_class = self._joint_entropies(table.labels, everything)
        self.class_entropy = float(self._c_log_c[-1] - self._c_log_c[np.bincount(table.labels)].sum()) / table.n_rows

    @cached_property
    def relevance(self) -> Array:
        """I(a; D) for every attribute a."""
        return _at_least_0(self.entropies + self.class_entropy - self._entropies_with_class)

    @cached_property
    def class_uncertainty(self) -> Array:
        """SU(a, D) for every attribute a."""
        return _symmetric_uncertainty(self.relevance, self.entropies + self.class_entropy)

    def mutual(self, attribute: int, others: Array) -> Array:
        """I(other; attribute)."""
        joint = self._joint_entropies(self._columns[attribute], others)
        return _at_least_0(self.entropies[others] + self.entropies[attribute] - joint)

    def uncertainty(self, attribute: int, others: Array) -> Array:
        """The symmetric uncertainty SU(other, attribute)."""
        both = self.entropies[others] + self.entropies[attribute]
        return _symmetric_uncertainty(self.mutual(attribute, others), both)

    def joint_relevance(self, attribute: int, others: Array) -> Array:
        """I(other, attribute; D)."""
        codes = self._columns[attribute].astype(np.int64)
        with_class = self._joint_entropies(codes * self._n_classes + self._labels, others)
        return _at_least_0(self._joint_entropies(codes, others) + self.class_entropy - with_class)

    def _joint_entropies(self, variable: Array, others: Array) -> Array:
        """H(other, variable), for a variable that is a whole number for each row."""
        rows = rows_by_class(variable)
        in_order = variable[rows]
        ends = np.append(np.flatnonzero(in_order[1:] != in_order[:-1]) + 1, len(rows))
        groups, entropies = _Groups(rows.astype(np.uint32), ends), np.empty(len(others))
        for some in in_slices(len(others), len(rows)):
            entropies[some] = _entropies_in(groups, self._columns, self._sizes, others[some], self._c_log_c)
        on_progress.get()(len(others))
        return entropies


def _at_least_0(information: Array) -> Array:
    """Without the rounding errors that a difference of equal entropies leaves."""
    return np.where(information > TOLERANCE, information, 0.0)


def _symmetric_uncertainty(mutual: Array, summed_entropies: Array) -> Array:
    return np.divide(2 * mutual, summed_entropies, out=np.zeros(len(mutual)), where=mutual > 0)


@compiled
def _entropies_in(groups: _Groups, columns: Array, sizes: Array, attributes: Array, c_log_c: Array) -> Array:
    """Counting one group at a time needs no table of every pair of values, which could be rows × rows."""
    most_values = _COUNTERS_PER_WORD
    for attribute in attributes:
        most_values = max(most_values, sizes[attribute])
    counts, entropies = np.zeros(most_values, np.uint32), np.empty(len(attributes))
    for index, attribute in enumerate(attributes):
        codes, total, start = columns[attribute], 0.0, 0
        for stop in groups.ends:
            rows = groups.rows[start:stop]
            if sizes[attribute] <= _COUNTERS_PER_WORD:
                _count_few_values(codes, rows, counts)
            else:
                for row in rows:
                    counts[codes[row]] += 1
            if sizes[attribute] <= len(rows):
                for code in range(sizes[attribute]):
                    total += c_log_c[counts[code]]
                    counts[code] = 0
            else:
                for row in rows:
                    total += c_log_c[counts[codes[row]]]
                    counts[codes[row]] = 0
            start = stop
        entropies[index] = (c_log_c[len(codes)] - total) / len(codes)
    return entropies


@inlined
def _count_few_values(codes: Array, rows: Array, counts: Array) -> None:
    """Count side by side in one word, which is quicker than adding to the same few places in memory."""
    for start in range(0, len(rows), _LARGEST_COUNT):
        word = 0
        for row in rows[start : start + _LARGEST_COUNT]:
            word += _ONE_IN_COUNTER[codes[row]]
        for code in range(_COUNTERS_PER_WORD):
            counts[code] += (word >> (_COUNTER_BITS * code)) & _LARGEST_COUNT
