"""Sums over neighbors that test each pair once, for both of its rows.

The walk takes every tile for one row. Here the pairs of many rows are listed first, and then the loops are the
other way round, so that one tile stays in cache. It takes one thread, since a pair adds to two rows.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.lanes import BLOCK, LANES, aligned, fill_lanes, load_lanes, plus, store
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on, is_stopped, run_watched
from rsreduce.relations.neighborhood.kernels.boxes import Boxes
from rsreduce.relations.neighborhood.kernels.candidates import Candidates, added_under, are_added_under, tile_at
from rsreduce.relations.neighborhood.kernels.distance import PLAIN_CHEBYSHEV, PLAIN_EUCLIDEAN, Space
from rsreduce.relations.neighborhood.kernels.found import Found, room_for
from rsreduce.relations.neighborhood.kernels.gather import Query, gather

PAIRS_AT_ONCE = 130_000


class _Listed(NamedTuple):
    """The pairs of some consecutive positions."""

    pairs: Found
    starts: Array  # by position: where its pairs start, which is where those of the one before it end
    positions: Array  # by row
    sums: Array  # rows × LANES: scratch space for one tile


def sum_listed_pairs(space: Space, candidates: Candidates, boxes: Boxes, own_class: bool, reduction: Any) -> None:
    """Add to a reduction's `sums` what the walk would, from each row's own class or else from its rivals."""
    n_rows = len(space.labels)
    n_pairs = n_rows * n_rows // 2
    pairs = room_for(min(n_pairs, PAIRS_AT_ONCE) + n_rows + BLOCK)
    listed = _Listed(pairs, np.empty(n_rows + 1, np.int64), np.empty(n_rows, np.int64), aligned(n_rows, LANES))
    most_steps = n_pairs * (len(boxes.caps) + len(candidates.caps)) // LANES
    arguments = space, candidates, boxes, own_class, reduction, listed, PAIRS_AT_ONCE
    run_watched(_sum_pairs, *arguments, most_steps=most_steps)


@kernel
def _sum_pairs(
    space: Space,
    candidates: Candidates,
    boxes: Boxes,
    own_class: bool,
    reduction: Any,
    listed: _Listed,
    enough: int,
    watch: Array,
) -> None:
    n_rows, stop = len(space.labels), 0
    for position in range(n_rows):
        listed.positions[boxes.order[position]] = position
    while stop < n_rows and goes_on(watch, stop, n_rows):
        start, count = stop, 0
        while stop < n_rows and count < enough and not is_stopped(watch):
            listed.starts[stop] = count
            label = space.labels[boxes.order[stop]]
            query = Query(stop, label, own_class, candidates.limit, candidates.metric, candidates.removing)
            count = _list_earlier(boxes, query, listed, count)
            stop += 1
        listed.starts[stop] = count
        if count == 0:
            continue
        # The commonest cases get loops of their own.
        if are_added_under(PLAIN_CHEBYSHEV, candidates):
            _sum_tiles(added_under(PLAIN_CHEBYSHEV, candidates), reduction, listed, boxes.order, start, stop)
        elif are_added_under(PLAIN_EUCLIDEAN, candidates):
            _sum_tiles(added_under(PLAIN_EUCLIDEAN, candidates), reduction, listed, boxes.order, start, stop)
        elif not candidates.removing:
            _sum_tiles(added_under(candidates.metric, candidates), reduction, listed, boxes.order, start, stop)
        else:
            _sum_tiles(candidates, reduction, listed, boxes.order, start, stop)


@inlined
def _list_earlier(boxes: Boxes, query: Query, listed: _Listed, first: int) -> int:
    """List a row's neighbors at earlier positions, from the entry `first` on. Returns the next free entry."""
    pairs = listed.pairs
    count = gather(boxes, query, 0, query.position // BLOCK + 1, pairs, first, len(pairs.rows))[1]
    # Only the row's own block, which comes last, can hold later ones.
    in_doubt = max(first, count - BLOCK)
    kept = np.uint64(in_doubt)
    for at in range(in_doubt, count):
        other = pairs.rows[at]
        pairs.rows[kept], pairs.distance[kept], pairs.largest[kept] = other, pairs.distance[at], pairs.largest[at]
        kept += np.uint64(listed.positions[other] < query.position)
    return int(np.int64(kept))


@inlined
def _sum_tiles(candidates: Candidates, reduction: Any, listed: _Listed, order: Array, start: int, stop: int) -> None:
    pairs, sums = listed.pairs, listed.sums
    for first_slot in range(0, len(candidates.caps), LANES):
        for row in range(len(sums)):
            store(sums, row * LANES, fill_lanes(0.0))
        for position in range(start, stop):
            row = int(np.int64(order[position]))
            tile, total = tile_at(candidates, first_slot, row), fill_lanes(0.0)
            for at in range(listed.starts[position], listed.starts[position + 1]):
                distance = tile.distances_to(pairs, at)
                other = pairs.rows[np.uint64(at)] * LANES
                store(sums, other, reduction.with_pair(load_lanes(sums, other), distance, candidates.limit))
                total = reduction.with_pair(total, distance, candidates.limit)
            store(sums, row * LANES, plus(load_lanes(sums, row * LANES), total))
        for lane in range(min(LANES, len(reduction.sums) - first_slot)):
            answers = reduction.sums[first_slot + lane]
            for row in range(len(sums)):
                answers[row] += sums[row, lane]
