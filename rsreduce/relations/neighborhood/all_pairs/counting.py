"""The vote of a row's neighbors. A class is counted only as far as it takes to know the winner."""

from typing import Any

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.lanes import (
    BLOCK,
    ROUGH_LANES,
    bit_count,
    bits_at_most,
    fill_rough_lanes,
    greater,
    if_at_most,
    least_lane,
    lesser,
    plus,
)
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.all_pairs import distances, marks
from rsreduce.relations.neighborhood.all_pairs.election import (
    CHALLENGE,
    HIGH,
    LEADER,
    LONELY,
    LOW,
    POSSIBLY,
    STATE,
    SURELY,
    UNSURE,
    WINNER,
    Election,
    Scratch,
    claim,
    fill,
    forget_claims,
    read,
    state_of_leader,
    values_of,
    with_tile,
    write,
)
from rsreduce.relations.neighborhood.all_pairs.shortlists import Others
from rsreduce.relations.neighborhood.kernels.reductions import counted

_LEAST_BATCH, _LARGEST_BATCH = 24, 256  # rows that are counted between looks at whether their class has won
_COST_OF_LISTING = 2  # a lane costs about so many times more for a listed row than for a row of a block
_FEWEST_FOR_BLOCKS = 64  # fewer marked rows are always listed


@inlined
def vote_of_neighbors(election: Election, scratch: Scratch, others: Others, row: int) -> None:
    """Set each slot's winner and state. The *favourite*, which has most marked rows, is counted first."""
    starts, sizes, by_slot = others.class_starts, scratch.sizes, scratch.by_slot
    if not marks.is_any_marked(others.bits, starts[-1]):
        fill(by_slot, STATE, STATE, LONELY)
        return
    n_classes, favourite, second_size = len(sizes), 0, 0
    for label in range(n_classes):
        sizes[label] = marks.count_marked(others.bits, starts[label], starts[label + 1])
        if label:
            second_size = max(second_size, min(sizes[label], sizes[favourite]))
        if sizes[label] > sizes[favourite]:
            favourite = label
    forget_claims(by_slot)
    fewest_to_win = 1
    for turn in range(favourite, favourite + n_classes):
        label = turn if turn < n_classes else turn - n_classes
        if sizes[label] < fewest_to_win:
            continue
        _count(election, scratch, others, row, label, second_size if label == favourite else sizes[label])
        head_start = (n_classes - 1 - label) / n_classes  # less than a vote: a tie goes to the first class
        least = fill_rough_lanes(np.inf)
        for tile in range(len(election.tiles)):
            low, high = read(by_slot, SURELY, tile), read(by_slot, POSSIBLY, tile)
            claim(by_slot, tile, label, plus(low, head_start), plus(high, head_start))
            least = lesser(read(by_slot, LOW, tile), least)
        fewest_to_win = max(1, int(least_lane(least)))
    for tile in range(len(election.tiles)):
        most = greater(read(by_slot, HIGH, tile), read(by_slot, CHALLENGE, tile))
        state = if_at_most(1.0, read(by_slot, LOW, tile), state_of_leader(by_slot, tile), UNSURE)
        write(by_slot, STATE, tile, if_at_most(1.0, most, state, LONELY))
        write(by_slot, WINNER, tile, read(by_slot, LEADER, tile))


@inlined
def _count(election: Election, scratch: Scratch, others: Others, row: int, label: int, enough: int) -> None:
    """Fill SURELY and POSSIBLY for one class. Counting may stop where the first is past `enough`."""
    starts, n_marked = others.class_starts, scratch.sizes[label]
    margin = distances.margin(election.rows, row, election.rows.space.limit)
    listed_lanes = n_marked * len(election.tiles) * ROUGH_LANES
    block_lanes = (starts[label + 1] - starts[label] + BLOCK) * len(election.candidates)
    fill(scratch.by_slot, SURELY, POSSIBLY, 0.0)
    has_every_row = starts[-1] == len(election.every_row)
    if has_every_row and n_marked >= _FEWEST_FOR_BLOCKS and listed_lanes * _COST_OF_LISTING > block_lanes:
        _count_blocks(election, scratch, others, row, label, margin, enough)
    else:
        _count_listed(election, scratch, others, row, label, margin, enough)


@inlined
def _count_blocks(
    election: Election, scratch: Scratch, others: Others, row: int, label: int, margin: float, enough: int
) -> None:
    """Test all of the class's rows, under one candidate at a time."""
    space, by_slot, to_rows = election.rows.space, scratch.by_slot, others.distances
    start, stop = space.class_starts[label], space.class_starts[label + 1]
    first_block, last_block = start // BLOCK, (stop - 1) // BLOCK
    for slot, candidate in enumerate(election.candidates):
        if by_slot[LOW, slot] >= scratch.sizes[label] + 1:  # the class has lost already
            continue
        column = election.rows.columns[candidate]
        mine, surely, possibly = column[row], 0, 0
        for block in range(first_block, last_block + 1, max(1, last_block - first_block)):  # the two at the ends
            to_block = distances.with_column(to_rows, column, mine, block)
            of_class = marks.within(-1, block * BLOCK, start, stop)
            surely += bit_count(np.uint64(bits_at_most(to_block, space.limit - margin) & of_class))
            possibly += bit_count(np.uint64(bits_at_most(to_block, space.limit + margin) & of_class))
        for block in range(first_block + 1, last_block):
            if surely > enough:
                break
            to_block = distances.with_column(to_rows, column, mine, block)
            surely += bit_count(np.uint64(bits_at_most(to_block, space.limit - margin)))
            possibly += bit_count(np.uint64(bits_at_most(to_block, space.limit + margin)))
        by_slot[SURELY, slot], by_slot[POSSIBLY, slot] = surely, possibly
    last = len(election.candidates) - 1
    for slot in range(last + 1, by_slot.shape[1]):
        by_slot[SURELY, slot], by_slot[POSSIBLY, slot] = by_slot[SURELY, last], by_slot[POSSIBLY, last]


@inlined
def _count_listed(
    election: Election, scratch: Scratch, others: Others, row: int, label: int, margin: float, enough: int
) -> None:
    """Test the class's marked rows, under a tile of candidates at a time."""
    space, by_slot = election.rows.space, scratch.by_slot
    start, stop, fewest = np.int64(others.class_starts[label]), np.int64(others.class_starts[label + 1]), 0
    while start < stop and fewest <= enough:
        batch = min(enough - fewest + _LEAST_BATCH, _LARGEST_BATCH)
        start, count = marks.list_marked(others.bits, start, stop, scratch.listed, 0, batch)
        scratch.listed[count] = others.own_place  # fills the last pair, and is at no distance that counts
        least = fill_rough_lanes(np.inf)
        for tile in range(len(election.tiles)):
            values = election.tiles[tile]
            surely, possibly = _count_pairs(
                scratch.listed[: count + 1], others, values, values_of(values, row), space.limit, margin
            )
            surely = plus(surely, read(by_slot, SURELY, tile))
            write(by_slot, SURELY, tile, surely)
            write(by_slot, POSSIBLY, tile, plus(possibly, read(by_slot, POSSIBLY, tile)))
            least = lesser(surely, least)
        fewest = int(least_lane(least))


@inlined
def _count_pairs(listed: Array, others: Others, values: Array, mine: Any, limit: float, margin: float) -> Any:
    """Takes the rows two at a time into separate sums, since an addition has to wait for the one before."""
    surely = also_surely = possibly = also_possibly = fill_rough_lanes(0.0)
    inner, outer = limit - margin, limit + margin
    for pair in range(len(listed) // 2):
        one = with_tile(others, values, mine, listed[2 * pair])
        other = with_tile(others, values, mine, listed[2 * pair + 1])
        surely, also_surely = counted(surely, one, inner), counted(also_surely, other, inner)
        possibly, also_possibly = counted(possibly, one, outer), counted(also_possibly, other, outer)
    return plus(surely, also_surely), plus(possibly, also_possibly)
