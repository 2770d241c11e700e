"""Tallies: what the scan makes of a row's distances. For each row, or each row and class, it calls:

start_row(row)                           first;
reach_needed()                           before each batch: the largest distance that can still matter;
take(first_slot, distances, n_rows)      with a batch's distances under one tile. A NaN is no neighbor. False
                                         means that a user's function gave an answer that is not valid;
end_row(row, label)                      last. `label` is 0 unless the scan goes class by class.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, with_inlined_methods
from rsreduce.base.integers import without_lowest_bit
from rsreduce.base.lanes import (
    ALL_LANES,
    LANES,
    bits_at_most,
    fill_lanes,
    greater,
    if_at_most,
    largest_lane,
    lesser,
    load_lanes,
    lowest_bit,
    plus,
    store,
)
from rsreduce.base.table import Array
from rsreduce.base.user_functions import NO_LOOP, call_loop
from rsreduce.relations.neighborhood.kernels.walk import NOWHERE
from rsreduce.relations.neighborhood.scan.ruler import padded_with_gaps


@with_inlined_methods
class KthNearest(NamedTuple):
    """The distance to the k-th nearest row. One past the row's limit means that there are fewer within it."""

    answers: Array  # candidates × rows
    limits: Array  # by row
    any_will_do: bool  # stop at any k rows within the limit, though they may not be the nearest
    heaps: Array  # slots × k: the k least distances so far, the largest first; not used for k = 1
    running: Array  # by slot, that largest
    row_limit: Array  # one item

    def start_row(self, row: int) -> None:
        self.row_limit[0] = self.limits[row]
        self.running[:] = np.inf
        if self.heaps.shape[1] > 1:
            self.heaps[:] = np.inf

    def reach_needed(self) -> float:
        largest, limit = fill_lanes(0.0), self.row_limit[0]
        for first_slot in range(0, len(self.running), LANES):
            largest = greater(load_lanes(self.running, first_slot), largest)
        farthest = largest_lane(largest)
        if self.any_will_do and farthest <= limit and farthest < np.inf:
            return NOWHERE
        return min(farthest, limit)

    def take(self, first_slot: int, distances: Array, n_rows: int) -> bool:
        if self.heaps.shape[1] == 1:
            store(self.running, first_slot, lesser(_least(distances, n_rows), load_lanes(self.running, first_slot)))
            return True
        for start in range(0, n_rows * LANES, LANES):
            closer = bits_at_most(load_lanes(self.running, first_slot), load_lanes(distances, start)) ^ ALL_LANES
            while closer:
                lane = lowest_bit(closer)
                closer = without_lowest_bit(closer)
                self.running[first_slot + lane] = _replace_top(self.heaps[first_slot + lane], distances[start + lane])
        return True

    def end_row(self, row: int, label: int) -> None:
        for slot in range(len(self.answers)):
            self.answers[slot, row] = self.running[slot]


@with_inlined_methods
class SumWithin(NamedTuple):
    """How many rows lie within a limit that each row has under each candidate, or the sum of their similarities."""

    answers: Array  # classes, or 1 × candidates × rows
    limits: Array  # candidates × rows
    enough: float  # a sum that is past this need not be finished
    similarity: int  # the address of its loop, or NO_LOOP to count
    similarities: Array  # a batch's
    running: Array  # by slot, the sum so far
    row_limits: Array  # by slot

    def start_row(self, row: int) -> None:
        self.running[:] = 0.0
        self.row_limits[:] = NOWHERE
        for slot in range(len(self.limits)):
            self.row_limits[slot] = self.limits[slot, row]

    def reach_needed(self) -> float:
        largest = fill_lanes(NOWHERE)
        for first_slot in range(0, len(self.running), LANES):
            sums, limits = load_lanes(self.running, first_slot), load_lanes(self.row_limits, first_slot)
            largest = greater(if_at_most(sums, self.enough, limits, NOWHERE), largest)
        return largest_lane(largest)

    def take(self, first_slot: int, distances: Array, n_rows: int) -> bool:
        sums, limits = load_lanes(self.running, first_slot), load_lanes(self.row_limits, first_slot)
        if self.similarity == NO_LOOP:
            for start in range(0, n_rows * LANES, LANES):
                sums = plus(sums, if_at_most(load_lanes(distances, start), limits, 1.0, 0.0))
        else:
            size = padded_with_gaps(distances, n_rows)
            if call_loop(self.similarity, distances, distances, self.similarities, size) != size:
                return False
            for start in range(0, n_rows * LANES, LANES):
                similarities = load_lanes(self.similarities, start)
                sums = plus(sums, if_at_most(load_lanes(distances, start), limits, similarities, 0.0))
        store(self.running, first_slot, sums)
        return True

    def end_row(self, row: int, label: int) -> None:
        for slot in range(len(self.limits)):
            self.answers[label, slot, row] = self.running[slot]


@inlined
def _least(distances: Array, n_rows: int) -> Array:
    """Two rows at a time, so that no comparison waits for the one before."""
    one = other = lesser(load_lanes(distances, (n_rows - 1) * LANES), np.inf)
    for start in range(0, (n_rows - 1) * LANES, 2 * LANES):
        one, other = lesser(load_lanes(distances, start), one), lesser(load_lanes(distances, start + LANES), other)
    return lesser(one, other)


@inlined
def _replace_top(heap: Array, distance: float) -> float:
    """Put a distance in place of a heap's largest, if it is less, and return the new largest."""
    if not distance < heap[0]:
        return heap[0]
    at, child = 0, 1
    while child < len(heap):
        if child + 1 < len(heap):
            child += heap[child + 1] > heap[child]
        if heap[child] <= distance:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = distance
    return heap[0]
