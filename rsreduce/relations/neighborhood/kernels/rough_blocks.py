"""The rows in blocks of single precision, which first_rival.py searches.

They are like the boxes of boxes.py, but hold the candidates' values too, and a *group* is BLOCK blocks.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import BLOCK, aligned, greater, largest_lane, least_lane, lesser, load_rough_block
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, goes_on, run_watched
from rsreduce.relations.base import rows_by_class
from rsreduce.relations.neighborhood.kernels.boxes import HIGH, LOW, near_rows_together
from rsreduce.relations.neighborhood.kernels.distance import Space

CLASS_PLACE, FIRST_CHOSEN_PLACE, NO_PLACE = 0, 1, -1
_ROWS_PER_RUN = 256


class RoughBlocks(NamedTuple):
    """A *place* holds one column in every block: first the class, then the chosen attributes, then the candidates."""

    order: Array  # the row at each position
    place_of: Array  # by candidate attribute
    caps: Array  # by place
    values: Array  # blocks × places × BLOCK; the last row repeats to fill its block
    bounds: Array  # groups × places but the candidates' × (LOW, HIGH) × BLOCK: a lane for each block of the group
    outer_bounds: Array  # the same, with a lane for each of BLOCK groups
    left_out: int = NO_PLACE  # the place of a chosen attribute that is not to count


def block_order(space: Space, chosen: Array) -> Array:
    """An order of the rows in which near ones lie together.

    Two classes are set apart within each short run, so that a row can skip the blocks of its own class.
    """
    order = near_rows_together(space, chosen, classes_apart=False)
    if len(space.class_starts) - 1 != 2:
        return order
    runs = np.arange(len(order), dtype=np.uint32) // _ROWS_PER_RUN
    return order.take(rows_by_class(2 * runs + (order >= space.class_starts[1])))


def no_blocks(order: Array) -> RoughBlocks:
    """For a search that has every row's rivals in lists already."""
    caps, values, bounds = (np.empty((0,) * ndim, np.float32) for ndim in (1, 3, 4))
    return RoughBlocks(order, np.empty(0, np.int64), caps, values, bounds, bounds)


def build_blocks(space: Space, order: Array, chosen: Array, candidates: Array) -> RoughBlocks:
    """Lay out the rows in the given order."""
    attributes, place_of = np.concatenate((chosen, candidates)), np.empty(len(space.columns), np.int64)
    place_of[candidates] = np.arange(len(candidates)) + (FIRST_CHOSEN_PLACE + len(chosen))
    caps = np.concatenate(([np.inf], space.caps[attributes]), dtype=np.float32)
    n_blocks = divided_up(len(order), BLOCK)
    n_groups, n_outer = divided_up(n_blocks, BLOCK), divided_up(n_blocks, BLOCK * BLOCK)
    values = aligned(n_blocks, len(attributes) + 1, BLOCK, dtype=np.float32)
    both_levels = aligned(n_groups + n_outer, len(chosen) + 1, 2, BLOCK, dtype=np.float32)
    both_levels[:, :, LOW], both_levels[:, :, HIGH] = np.inf, -np.inf
    blocks = RoughBlocks(order, place_of, caps, values, both_levels[:n_groups], both_levels[n_groups:])
    run_watched(_fill, space.columns, space.labels, attributes, blocks, most_steps=values.size * STEPS_PER_RANDOM_READ)
    return blocks


@kernel
def _fill(columns: Array, labels: Array, attributes: Array, blocks: RoughBlocks, watch: Array) -> None:
    n_blocks, n_places, _ = blocks.values.shape
    for place in range(n_places):
        if not goes_on(watch, place, n_places):
            return
        column = labels if place == CLASS_PLACE else columns[attributes[place - FIRST_CHOSEN_PLACE]]
        for block in range(n_blocks):
            rows, values = blocks.order[block * BLOCK : (block + 1) * BLOCK], blocks.values[block, place]
            for lane in range(len(rows)):
                values[lane] = column[rows[lane]]
            for lane in range(len(rows), BLOCK):
                values[lane] = column[rows[-1]]
        if place < blocks.bounds.shape[1]:
            _measure_boxes(blocks, place)


@inlined
def _measure_boxes(blocks: RoughBlocks, place: int) -> None:
    for block in range(len(blocks.values)):
        values = load_rough_block(blocks.values, (block * blocks.values.shape[1] + place) * BLOCK)
        # A gap is near every value, so it makes both ends infinite.
        low, high = least_lane(greater(values, -np.inf)), largest_lane(lesser(values, np.inf))
        group = block // BLOCK
        box = blocks.bounds[group, place, :, block % BLOCK]
        box[LOW], box[HIGH] = low, high
        outer = blocks.outer_bounds[group // BLOCK, place, :, group % BLOCK]
        outer[LOW], outer[HIGH] = min(low, outer[LOW]), max(high, outer[HIGH])
