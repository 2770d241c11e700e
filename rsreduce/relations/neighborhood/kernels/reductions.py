"""Reductions: what the walk makes of a row's neighbors.

A reduction is a NamedTuple of arrays: its answers, which are candidates × rows unless noted, and `running`,
which holds one row's figure so far for each slot. The answers of a row without neighbors are left as they came.
For a row that has some, the walk calls:

    begin()                          first;
    add(tile, found, start, stop)    for each batch of neighbors and each tile;
    needed_reach(row, limit)         between batches, to learn how far to look: `limit`, less, or NOWHERE;
    finish(row, label, found, count) last. In a walk class by class, `label` is the class of the neighbors.

`batches` gives the sizes of the first batch and of the largest. Two further methods each open a shorter way:

    record(slot, row, label, count)  takes a ready count of neighbors, from one_attribute.py;
    with_pair(total, distance, limit) is a sum with one more pair; listed_pairs.py then fills the field `sums`.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, with_inlined_methods
from rsreduce.base.lanes import (
    ALL_LANES,
    BLOCK,
    LANES,
    bits_at_most,
    fill_lanes,
    greater,
    if_at_most,
    largest_lane,
    lesser,
    load_lanes,
    minus,
    plus,
    store,
)
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.kernels.candidates import Tile
from rsreduce.relations.neighborhood.kernels.found import Found
from rsreduce.relations.neighborhood.kernels.walk import NOWHERE

FULL_BATCHES = (1024, 1024)  # as many as stay in the nearest cache while the tiles pass over them
GROWING_BATCHES = (16, 1024)  # for a search that may end early
RACING_BATCHES = (257, 1024)  # the same, but a neighborhood that is short enough to keep is found whole
NOTHING_TO_BEAT = np.empty((0, 0))


@with_inlined_methods
class Count(NamedTuple):
    """How many neighbors a row has."""

    sums: Array
    to_beat: Array  # empty, or candidates × rows: counting may stop once it is past all of a row's
    running: Array

    @property
    def batches(self) -> tuple[int, int]:
        return RACING_BATCHES if len(self.to_beat) else FULL_BATCHES

    def begin(self) -> None:
        fill(self.running, 0.0)

    def with_pair(self, total: Any, distance: Any, limit: float) -> Any:
        return counted(total, distance, limit)

    def add(self, tile: Tile, found: Found, start: int, stop: int) -> None:
        _add_to_sums(self, tile, found, start, stop)

    def needed_reach(self, row: int, limit: float) -> float:
        for slot in range(len(self.to_beat)):
            if self.running[slot] <= self.to_beat[slot, row]:
                return limit
        return NOWHERE if len(self.to_beat) else limit

    def record(self, slot: int, row: int, label: int, count: float) -> None:
        self.sums[slot, row] = count

    def finish(self, row: int, label: int, found: Found, count: int) -> None:
        _copy_to_row(self.running, self.sums, row)


@with_inlined_methods
class Similarity(NamedTuple):
    """The sum of max(0, 1 − distance) over a row's neighbors."""

    sums: Array
    running: Array

    @property
    def batches(self) -> tuple[int, int]:
        return FULL_BATCHES

    def begin(self) -> None:
        fill(self.running, 0.0)

    def with_pair(self, total: Any, distance: Any, limit: float) -> Any:
        return if_at_most(distance, lesser(limit, 1.0), plus(total, minus(1.0, distance)), total)

    def add(self, tile: Tile, found: Found, start: int, stop: int) -> None:
        _add_to_sums(self, tile, found, start, stop)

    def needed_reach(self, row: int, limit: float) -> float:
        return limit

    def finish(self, row: int, label: int, found: Found, count: int) -> None:
        _copy_to_row(self.running, self.sums, row)


@with_inlined_methods
class Nearest(NamedTuple):
    """The distance to a row's nearest neighbor. One past the limit means that it has none."""

    distances: Array
    running: Array

    @property
    def batches(self) -> tuple[int, int]:
        return GROWING_BATCHES

    def begin(self) -> None:
        fill(self.running, np.inf)

    def add(self, tile: Tile, found: Found, start: int, stop: int) -> None:
        lower_to_nearest(self.running, tile, found, start, stop)

    def needed_reach(self, row: int, limit: float) -> float:
        return min(limit, largest_of(self.running))

    def finish(self, row: int, label: int, found: Found, count: int) -> None:
        _copy_to_row(self.running, self.distances, row)


@with_inlined_methods
class ClassesMet(NamedTuple):
    """Whether a row has any neighbor and, in a walk class by class, how many rows have one in each class."""

    has_neighbor: Array
    rows_meeting: Array  # classes × candidates, or empty; each thread needs its own
    limit: float
    running: Array  # the least distance seen

    @property
    def batches(self) -> tuple[int, int]:
        return GROWING_BATCHES

    def begin(self) -> None:
        fill(self.running, np.inf)

    def is_met(self, first_slot: int) -> bool:
        """Whether a neighbor has been seen under every candidate of a tile."""
        return bits_at_most(load_lanes(self.running, first_slot), self.limit) == ALL_LANES

    def add(self, tile: Tile, found: Found, start: int, stop: int) -> None:
        for first in range(start, stop, BLOCK):
            if self.is_met(tile.first_slot):
                return
            lower_to_nearest(self.running, tile, found, first, min(first + BLOCK, stop))

    def needed_reach(self, row: int, limit: float) -> float:
        for first_slot in range(0, len(self.running), LANES):
            if not self.is_met(first_slot):
                return limit
        return NOWHERE

    def record(self, slot: int, row: int, label: int, count: float) -> None:
        self.has_neighbor[slot, row] |= count > 0
        if len(self.rows_meeting):
            self.rows_meeting[label, slot] += count > 0

    def finish(self, row: int, label: int, found: Found, count: int) -> None:
        of_row = self.has_neighbor[:, row]
        for slot in range(len(of_row)):
            of_row[slot] |= self.running[slot] <= self.limit
        if len(self.rows_meeting):
            of_class = self.rows_meeting[label]
            for slot in range(len(of_class)):
                of_class[slot] += self.running[slot] <= self.limit


@with_inlined_methods
class LargestClass(NamedTuple):
    """In a walk class by class: the class with most neighbors, the first on a tie, and their number."""

    counts: Array
    classes: Array
    running: Array

    @property
    def batches(self) -> tuple[int, int]:
        return FULL_BATCHES

    def begin(self) -> None:
        fill(self.running, 0.0)

    def with_pair(self, total: Any, distance: Any, limit: float) -> Any:
        return counted(total, distance, limit)

    def add(self, tile: Tile, found: Found, start: int, stop: int) -> None:
        _add_to_sums(self, tile, found, start, stop)

    def needed_reach(self, row: int, limit: float) -> float:
        return limit

    def record(self, slot: int, row: int, label: int, count: float) -> None:
        if count > self.counts[slot, row]:
            self.counts[slot, row], self.classes[slot, row] = count, label

    def finish(self, row: int, label: int, found: Found, count: int) -> None:
        for slot in range(len(self.counts)):
            self.record(slot, row, label, self.running[slot])


@inlined
def fill(running: Array, value: float) -> None:
    for first_slot in range(0, len(running), LANES):
        store(running, first_slot, fill_lanes(value))


@inlined
def largest_of(running: Array) -> float:
    largest = fill_lanes(0.0)
    for first_slot in range(0, len(running), LANES):
        largest = greater(load_lanes(running, first_slot), largest)
    return largest_lane(largest)


@inlined
def lower_to_nearest(running: Array, tile: Tile, found: Found, start: int, stop: int) -> None:
    least = load_lanes(running, tile.first_slot)
    for at in range(start, stop):
        least = lesser(tile.distances_to(found, at), least)
    store(running, tile.first_slot, least)


@inlined
def counted(total: Any, distance: Any, limit: float) -> Any:
    return if_at_most(distance, limit, plus(total, 1.0), total)


@inlined
def _add_to_sums(reduction: Any, tile: Tile, found: Found, start: int, stop: int) -> None:
    total = load_lanes(reduction.running, tile.first_slot)
    for at in range(start, stop):
        total = reduction.with_pair(total, tile.distances_to(found, at), tile.candidates.limit)
    store(reduction.running, tile.first_slot, total)


@inlined
def _copy_to_row(running: Array, answers: Array, row: int) -> None:
    of_row = answers[:, row]
    for slot in range(len(of_row)):
        of_row[slot] = running[slot]
