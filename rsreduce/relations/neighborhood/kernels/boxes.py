"""Laying the rows out in blocks of near ones, with boxes by which a search can skip far blocks.

There are boxes on two levels: one around each block, and an outer one around each *group* of LANES blocks.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.counting_sort import sort_by_key
from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import BLOCK, LANES, aligned, greater, lesser
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, goes_on, run_watched
from rsreduce.relations.neighborhood.kernels.distance import Space

LOW, HIGH = 0, 1  # the two ends of a box
_BUCKETS = 32
_SAMPLED_ROWS, _SAMPLED_ATTRIBUTES = 16, 64
_DEEPEST_HALVING = 64
_HUGE = 1e100  # caps a jump between values, so that the sum of the jumps stays finite
_GOLDEN_HASH = np.uint32(2654435769)
_NOTHING_MEASURED = tuple(np.empty((0,) * ndim) for ndim in (3, 4, 4, 1))  # the fields of Boxes after `order`


class Boxes(NamedTuple):
    """The rows under the chosen attributes. The class is stored like one more attribute, after the others."""

    order: Array  # the row at each position
    values: Array  # blocks × attributes × BLOCK; the last row repeats to fill its block
    bounds: Array  # groups × attributes × (LOW, HIGH) × LANES: a lane for each block of the group
    outer_bounds: Array  # the same, with a lane for each of LANES groups
    caps: Array  # of the chosen attributes


class _Sorting(NamedTuple):
    """Scratch space for halving ranges of positions."""

    waiting: Array  # a stack of (start, stop)
    rows: Array  # a copy of the range being sorted
    buckets: Array  # the bucket of each of those rows
    counts: Array  # by bucket


def no_boxes(n_rows: int) -> Boxes:
    """For a walk that has every row's neighbors in lists already."""
    return Boxes(np.arange(n_rows, dtype=np.uint32), *_NOTHING_MEASURED)


def near_rows_together(space: Space, chosen: Array, classes_apart: bool) -> Array:
    """The rows, arranged by the chosen attributes. With `classes_apart`, each class keeps its range of positions."""
    n_rows = len(space.labels)
    order = np.arange(n_rows, dtype=np.uint32)
    if len(chosen):
        part_starts = space.class_starts if classes_apart else space.class_starts[[0, -1]]
        waiting = np.empty((_DEEPEST_HALVING, 2), np.int64)
        sorting = _Sorting(waiting, np.empty_like(order), np.empty_like(order), np.empty(_BUCKETS, np.int64))
        reads = n_rows * n_rows.bit_length()
        run_watched(
            _arrange, space.columns, chosen, part_starts, order, sorting, most_steps=reads * STEPS_PER_RANDOM_READ
        )
    elif not classes_apart:
        # With nothing to sort by, mixing the classes is what lets a search for a rival end early.
        order[:] = np.argsort((order * _GOLDEN_HASH >> 16).astype(np.uint16), kind="stable")
    return order


def build_boxes(space: Space, chosen: Array, classes_apart: bool) -> Boxes:
    """Arrange the rows as `near_rows_together` does, and measure their boxes."""
    order = near_rows_together(space, chosen, classes_apart)
    n_rows, depth = len(order), len(chosen) + 1
    n_blocks = divided_up(n_rows, BLOCK)
    n_groups, n_outer = divided_up(n_blocks, LANES), divided_up(n_blocks, LANES * LANES)
    both_levels = aligned(n_groups + n_outer, depth, 2, LANES)
    bounds, outer_bounds = both_levels[:n_groups], both_levels[n_groups:]
    boxes = Boxes(order, aligned(n_blocks, depth, BLOCK), bounds, outer_bounds, space.caps[chosen])
    run_watched(_fill, space.columns, space.labels, chosen, boxes, most_steps=n_rows * depth * STEPS_PER_RANDOM_READ)
    return boxes


@kernel
def _arrange(columns: Array, chosen: Array, part_starts: Array, order: Array, sorting: _Sorting, watch: Array) -> None:
    """Halve each part of `order` again and again, like a k-d tree. The result affects only the speed."""
    waiting = sorting.waiting
    for part in range(len(part_starts) - 1):
        waiting[0, 0], waiting[0, 1] = part_starts[part], part_starts[part + 1]
        n_waiting = 1
        while n_waiting:
            n_waiting -= 1
            start, stop = waiting[n_waiting, 0], waiting[n_waiting, 1]
            if not goes_on(watch, start, len(order)):
                return
            # The halves meet at the edge of a group if they can, or else at the edge of a block.
            unit = BLOCK * LANES if stop - start > BLOCK * LANES else BLOCK
            middle = (start + stop + unit) // (2 * unit) * unit
            if start < middle < stop:
                _sort_roughly(columns, chosen, order[start:stop], sorting)
                waiting[n_waiting, 0], waiting[n_waiting, 1] = middle, stop
                waiting[n_waiting + 1, 0], waiting[n_waiting + 1, 1] = start, middle
                n_waiting += 2


@inlined
def _sort_roughly(columns: Array, chosen: Array, rows: Array, sorting: _Sorting) -> None:
    """Sort rows into buckets along their widest attribute. The end buckets take what lies outside the sample."""
    attribute, low, high = _widest_attribute(columns, chosen, rows)
    column = columns[attribute]
    buckets_per_unit = (_BUCKETS - 2) / (high - low) if high > low else 1.0
    for bucket in range(_BUCKETS):
        sorting.counts[bucket] = 0
    for index in range(len(rows)):
        place = (column[rows[index]] - low) * buckets_per_unit + 1.0
        bucket = int(greater(lesser(place, _BUCKETS - 1.0), 0.0))
        sorting.rows[index], sorting.buckets[index] = rows[index], bucket
        sorting.counts[bucket] += 1
    sort_by_key(sorting.rows[: len(rows)], sorting.buckets, range(_BUCKETS), sorting.counts, rows)


@inlined
def _widest_attribute(columns: Array, chosen: Array, rows: Array) -> tuple[int, float, float]:
    """The attribute on which a sample of the rows jumps about most, with the sample's range."""
    best, best_spread, best_low, best_high = chosen[0], -1.0, 0.0, 0.0
    step = max(1, len(rows) // _SAMPLED_ROWS)
    for attribute in chosen[:_SAMPLED_ATTRIBUTES]:
        low, high, spread = np.inf, -np.inf, 0.0
        previous = columns[attribute, rows[-1]]
        for index in range(0, len(rows), step):
            value = columns[attribute, rows[index]]
            low, high = lesser(value, low), greater(value, high)
            spread += lesser(greater(abs(value - previous), 0.0), _HUGE)
            previous = value
        if spread > best_spread:
            best, best_spread, best_low, best_high = attribute, spread, low, high
    return best, best_low, best_high


@kernel
def _fill(columns: Array, labels: Array, chosen: Array, boxes: Boxes, watch: Array) -> None:
    """Copy the values into their blocks, and measure the boxes."""
    for block in range(len(boxes.values)):
        if not goes_on(watch, block, len(boxes.values)):
            return
        group = block // LANES
        for index in range(len(chosen) + 1):
            column = columns[chosen[index]] if index < len(chosen) else labels
            low, high, has_gap = np.inf, -np.inf, False
            for lane in range(BLOCK):
                value = column[boxes.order[min(block * BLOCK + lane, len(labels) - 1)]]
                boxes.values[block, index, lane] = value
                low, high = lesser(value, low), greater(value, high)
                has_gap |= value != value
            if has_gap:  # a gap is near every value
                low, high = -np.inf, np.inf
            box = boxes.bounds[group, index, :, block % LANES]
            box[LOW], box[HIGH] = low, high
            outer = boxes.outer_bounds[group // LANES, index, :, group % LANES]
            if block % LANES:
                low, high = lesser(low, outer[LOW]), greater(high, outer[HIGH])
            outer[LOW], outer[HIGH] = low, high
