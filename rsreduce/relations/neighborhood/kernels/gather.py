"""Finding a row's neighbors under the chosen attributes, by a search of the boxes."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.integers import without_lowest_bit
from rsreduce.base.lanes import (
    ALL_LANES,
    BLOCK,
    LANES,
    bits_at_most,
    bits_equal,
    fill_block,
    fill_lanes,
    greater,
    lesser,
    load_block,
    load_lanes,
    lowest_bit,
    store,
)
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.kernels.boxes import HIGH, LOW, Boxes
from rsreduce.relations.neighborhood.kernels.distance import PLAIN_EUCLIDEAN, Metric, is_same_metric, joined, term
from rsreduce.relations.neighborhood.kernels.found import Found

_WHOLE_BLOCK = (1 << BLOCK) - 1
_ATTRIBUTES_BETWEEN_CHECKS = 16  # whether all of a block's rows are out of reach already


class Query(NamedTuple):
    """Which rows are wanted as neighbors of the one at `position`."""

    position: int
    label: float
    same: bool  # rows of the class `label`, or rows of any other
    reach: float
    metric: Metric
    removing: bool  # measure without the largest term


@inlined
def gather(boxes: Boxes, query: Query, block: int, stop: int, found: Found, count: int, enough: int) -> tuple[int, int]:
    """Append neighbors to the `count` in `found`, from `block` on, until there are `enough` or `stop` is reached.

    Block numbers wrap around, so a search can start beside the row. Returns the next block and the new count.
    """
    if is_same_metric(query.metric, PLAIN_EUCLIDEAN) and not query.removing:  # as constants, for a loop of its own
        plain = Query(query.position, query.label, query.same, query.reach, PLAIN_EUCLIDEAN, False)
        return _gather(boxes, plain, block, stop, found, count, enough)
    return _gather(boxes, query, block, stop, found, count, enough)


@inlined
def _gather(boxes: Boxes, query: Query, block: int, stop: int, found: Found, count: int, enough: int) -> Any:
    n_blocks = len(boxes.values)
    centre = boxes.values[query.position // BLOCK, :, query.position % BLOCK]
    outer, near_groups = -1, 0
    while block < stop and count < enough:
        first = block - n_blocks if block >= n_blocks else block
        group, lane = first // LANES, first % LANES
        if outer != group // LANES:
            outer = group // LANES
            near_groups = _near_boxes(boxes.outer_bounds, outer, boxes.caps, query, centre)
        # Skip the far groups that come next, or else take the rest of this group.
        far_groups = lowest_bit((near_groups | 1 << LANES) >> group % LANES)
        span = min(max(far_groups, 1) * LANES - lane, n_blocks - first, stop - block)
        near_blocks = 0
        if far_groups == 0:
            near_blocks = (_near_boxes(boxes.bounds, group, boxes.caps, query, centre) >> lane) & _first_bits(span)
        while near_blocks:
            offset = lowest_bit(near_blocks)
            near_blocks = without_lowest_bit(near_blocks)
            count = _scan_block(boxes, first + offset, query, centre, found, count)
            if count >= enough and near_blocks:
                return block + offset + 1, count
        block += span
    return block, count


@inlined
def _first_bits(count: int) -> int:
    return (1 << count) - 1


@inlined
def _with_term(query: Query, distance: Any, largest: Any, added: Any) -> Any:
    """A distance and its largest term, as `Found` holds them, after one more attribute."""
    if query.removing:
        return joined(query.metric, distance, lesser(added, largest)), greater(added, largest)
    return joined(query.metric, distance, added), largest


@inlined
def _ends(bounds: Array, group: int, attribute: int) -> Any:
    start = (group * bounds.shape[1] + attribute) * 2
    return load_lanes(bounds, (start + LOW) * LANES), load_lanes(bounds, (start + HIGH) * LANES)


@inlined
def _near_boxes(bounds: Array, group: int, caps: Array, query: Query, centre: Array) -> int:
    """A bit for each of LANES boxes that may hold a neighbor."""
    low, high = _ends(bounds, group, len(caps))
    if query.same:
        has_class = bits_at_most(low, query.label) & bits_at_most(query.label, high)
    else:
        has_class = (bits_equal(low, query.label) & bits_equal(high, query.label)) ^ ALL_LANES
    if not has_class:
        return 0
    distance = largest = fill_lanes(0.0)
    for attribute in range(len(caps)):
        low, high = _ends(bounds, group, attribute)
        nearest_in_box = lesser(greater(centre[attribute], low), high)
        added = term(query.metric, nearest_in_box, centre[attribute], caps[attribute])
        distance, largest = _with_term(query, distance, largest, added)
    return has_class & bits_at_most(distance, query.reach)


@inlined
def _scan_block(boxes: Boxes, block: int, query: Query, centre: Array, found: Found, count: int) -> int:
    """Append the neighbors among one block's rows, and return the new count."""
    n_chosen = len(boxes.caps)
    start = block * (n_chosen + 1) * BLOCK
    distance = largest = fill_block(0.0)
    for attribute in range(n_chosen):
        values = load_block(boxes.values, start + attribute * BLOCK)
        added = term(query.metric, values, centre[attribute], boxes.caps[attribute])
        distance, largest = _with_term(query, distance, largest, added)
        if (attribute + 1) % _ATTRIBUTES_BETWEEN_CHECKS == 0 and not bits_at_most(distance, query.reach):
            return count
    of_class = bits_equal(load_block(boxes.values, start + n_chosen * BLOCK), query.label)
    neighbors = bits_at_most(distance, query.reach) & (of_class if query.same else ~of_class)
    if not neighbors:
        return count
    first = block * BLOCK
    neighbors &= _first_bits(min(BLOCK, len(boxes.order) - first))
    if block == query.position // BLOCK:
        neighbors &= ~(1 << (query.position - first))
    if neighbors == _WHOLE_BLOCK:
        store(found.distance, count, distance)
        if query.removing:
            store(found.largest, count, largest)
        for lane in range(BLOCK):
            found.rows[np.uint64(count + lane)] = boxes.order[np.uint64(first + lane)]
        return count + BLOCK
    store(found.block, 0, distance)
    if query.removing:
        store(found.block, BLOCK, largest)
    while neighbors:
        lane = lowest_bit(neighbors)
        neighbors = without_lowest_bit(neighbors)
        target = np.uint64(count)
        found.rows[target] = boxes.order[np.uint64(first + lane)]
        found.distance[target] = found.block[np.uint64(lane)]
        if query.removing:
            found.largest[target] = found.block[np.uint64(BLOCK + lane)]
        count += 1
    return count
