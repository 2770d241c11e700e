"""Passes over all of a row's neighbors, whatever their class: pseudo-label entropy, and the nearest row."""

from typing import NamedTuple

import numpy as np

from rsreduce.compiled import inlined, kernel
from rsreduce.relations.kernels.boxes import Boxes, Found, Query, gather
from rsreduce.relations.kernels.lanes import (
    BLOCK,
    LANES,
    fill_lanes,
    if_at_most,
    if_equal,
    lesser,
    load_lanes,
    plus,
    store,
)
from rsreduce.relations.kernels.pair_lists import PairLists, is_mine, keep, recall
from rsreduce.relations.kernels.tally import COUNT, NEAREST, Candidates, Space, distances, fold, largest_of, restart
from rsreduce.table import TOLERANCE, Array

_NO_CLASS = -1.0
# A search for the nearest row looks this much farther than it must, so that its finds serve the next steps too.
_MARGIN = 1.3


class PseudoLabels(NamedTuple):
    of_chosen: Array  # chosen attributes × rows
    of_candidates: Array  # tiled like the candidates' values
    candidate_weight: float  # 1 when they are added, -1 when removed, 0 for the chosen set itself
    logarithms: Array  # of 1, 2, 3 and so on


@inlined
def _add_entropy(sizes: Array, agreeing: Array, weight: float, logarithms: Array, total: Array) -> None:
    """Add c ln(|N| / c), where both counts still lack the row itself."""
    for slot in range(len(total)):
        ratio = logarithms[np.uint64(sizes[slot])] - logarithms[np.uint64(agreeing[slot])]
        total[slot] += weight * (agreeing[slot] + 1) * ratio


@kernel
def sum_entropies(
    space: Space,
    candidates: Candidates,
    labels: PseudoLabels,
    boxes: Boxes,
    known: PairLists,
    added: Array,
    kept: PairLists,
    found: Found,
    alike: Found,
    running: Array,
    entropies: Array,
) -> None:
    """For each candidate and row, Σ c ln(|N| / c) over the labellings, c being the neighbors that share its label."""
    used, n_rows = kept.first, len(space.labels)
    sizes, agreeing, total = running[0], running[1], running[2, : len(entropies)]
    for position in range(n_rows):
        if not is_mine(kept, position):
            continue
        row = np.int64(boxes.order[position])
        if known.length[row] < 0:
            query = Query(position, space.metric, candidates.removing, _NO_CLASS, False)
            count = gather(boxes, query, space.limit, 0, boxes.values.shape[0], found, 0, n_rows)[1]
        else:
            count = recall(known, row, space.columns, space.caps, added, space.metric, space.limit, found)
        used = keep(kept, used, row, found, count)
        if count == 0:
            continue
        # With no candidate to add or remove, every row found is a neighbor, and needs no test.
        unchanged, sizes[0], agreeing[0] = labels.candidate_weight == 0, count, count
        for tile in range(0 if unchanged else candidates.tiles.shape[0]):
            mine = load_lanes(candidates.tiles, (tile * n_rows + row) * LANES)
            my_label = load_lanes(labels.of_candidates, (tile * n_rows + row) * LANES)
            caps = load_lanes(candidates.caps, tile * LANES)
            size = same = fill_lanes(0.0)
            for at in range(count):
                inside = if_at_most(
                    distances(space.metric, candidates, tile, mine, caps, found, at), space.limit, 1.0, 0.0
                )
                label = load_lanes(labels.of_candidates, (tile * n_rows + found.rows[np.uint64(at)]) * LANES)
                size, same = plus(size, inside), if_equal(label, my_label, plus(same, inside), same)
            store(sizes, tile * LANES, size)
            store(agreeing, tile * LANES, same)
        total[:] = 0.0
        _add_entropy(sizes, agreeing, labels.candidate_weight, labels.logarithms, total)
        for labelling in labels.of_chosen:
            if unchanged:
                sharing = 0
                for neighbor in found.rows[:count]:
                    sharing += labelling[neighbor] == labelling[row]
                agreeing[0] = sharing
                _add_entropy(sizes, agreeing, 1.0, labels.logarithms, total)
                continue
            # Most neighbors share a chosen attribute's label, so it is quicker to count those that do not.
            differing = np.uint64(0)
            for at in range(count):
                other = alike.rows[differing] = found.rows[np.uint64(at)]
                alike.distance[differing] = found.distance[np.uint64(at)]
                if candidates.removing:
                    alike.largest[differing] = found.largest[np.uint64(at)]
                differing += np.uint64(labelling[other] != labelling[row])
            if differing:
                restart(COUNT, agreeing)
                fold(space, COUNT, candidates, row, alike, 0, np.int64(differing), agreeing)
                for slot in range(len(total)):
                    agreeing[slot] = sizes[slot] - agreeing[slot]
                _add_entropy(sizes, agreeing, 1.0, labels.logarithms, total)
        for slot in range(len(total)):
            entropies[slot, row] = total[slot]


@inlined
def _narrow(found: Found, count: int, reach: float) -> int:
    left = 0
    for at in range(count):
        distance = found.distance[left] = found.distance[at]
        found.rows[left], found.largest[left] = found.rows[at], found.largest[at]
        left += distance <= reach
    return left


@kernel
def find_nearest(
    space: Space,
    candidates: Candidates,
    boxes: Boxes,
    known: PairLists,
    added: Array,
    kept: PairLists,
    wanted: Array,
    numbers: Array,
    found: Found,
    running: Array,
    nearest: Array,
) -> None:
    """For each candidate and wanted row, the least of the `numbers` of the other rows that tie for nearest."""
    used, n_rows, n_blocks = kept.first, len(space.labels), boxes.values.shape[0]
    least, winner = running[0], running[1]
    for position in range(n_rows):
        if not is_mine(kept, position):
            continue
        row = np.int64(boxes.order[position])
        if not wanted[row]:
            continue
        count, reach = 0, known.reach[row]
        restart(NEAREST, least)
        if known.length[row] > 0:
            count = recall(known, row, space.columns, space.caps, added, space.metric, reach, found)
            fold(space, NEAREST, candidates, row, found, 0, count, least)
        if count == 0 or largest_of(least) + TOLERANCE > reach:
            query = Query(position, space.metric, candidates.removing, _NO_CLASS, False)
            block, stop, count, batch = position // BLOCK, position // BLOCK + n_blocks, 0, 16
            reach = _MARGIN * largest_of(least) + TOLERANCE
            while block < stop:
                done = count
                block, count = gather(boxes, query, reach, block, stop, found, done, done + batch)
                fold(space, NEAREST, candidates, row, found, done, count, least)
                reach, batch = _MARGIN * largest_of(least) + TOLERANCE, min(2 * batch, 128)
            count = _narrow(found, count, reach)
        used, kept.reach[row] = keep(kept, used, row, found, count), reach
        count = _narrow(found, count, largest_of(least) + TOLERANCE)
        for tile in range(candidates.tiles.shape[0]):
            mine = load_lanes(candidates.tiles, (tile * n_rows + row) * LANES)
            caps, tie = load_lanes(candidates.caps, tile * LANES), plus(load_lanes(least, tile * LANES), TOLERANCE)
            first = fill_lanes(np.inf)
            for at in range(count):
                distance = distances(space.metric, candidates, tile, mine, caps, found, at)
                first = if_at_most(distance, tie, lesser(first, numbers[found.rows[np.uint64(at)]]), first)
            store(winner, tile * LANES, first)
        for slot in range(len(nearest)):
            nearest[slot, row] = winner[slot]
