"""The vote of a row's neighbors. A class is counted only as far as it takes to know the winner."""

from typing import Any

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.integers import without_lowest_bit
from rsreduce.base.lanes import (
    BLOCK,
    WORD,
    bit_count,
    bits_at_most,
    fill_rough_lanes,
    greater,
    if_at_most,
    least_lane,
    lesser,
    lowest_bit,
    plus,
)
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.all_pairs import coarse, distances, marks
from rsreduce.relations.neighborhood.all_pairs.distances import RoughRows
from rsreduce.relations.neighborhood.all_pairs.election import (
    CHALLENGE,
    HIGH,
    LEADER,
    LONELY,
    LOW,
    POSSIBLY,
    STATE,
    SURE,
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
# The relative costs of a listed row under a tile, of a word's leeways, and of its test under one candidate.
_COST_OF_A_LISTED_ROW, _COST_OF_LEEWAYS, _COST_OF_A_WORD = 2, 8, 1
_FEWEST_TO_SHARE_LEEWAYS = 4  # fewer candidates are counted exactly at once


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
    if _has_every_row(election, others):
        for slot in range(len(election.candidates)):
            if by_slot[STATE, slot] == UNSURE:
                _recount(election, scratch, others, row, slot)
        last = len(election.candidates) - 1
        by_slot[STATE, last:] = by_slot[STATE, last]


@inlined
def _has_every_row(election: Election, others: Others) -> bool:
    """Whether places are rows, so that a column's blocks line up with the distances."""
    return bool(others.class_starts[-1] == len(election.every_row))


@inlined
def _has_lost(scratch: Scratch, label: int, slot: int) -> bool:
    return bool(scratch.by_slot[LOW, slot] >= scratch.sizes[label] + 1)


@inlined
def _count(election: Election, scratch: Scratch, others: Others, row: int, label: int, enough: int) -> None:
    """Fill SURELY and POSSIBLY for one class. Counting may stop where the first is past `enough`."""
    starts, n_marked = others.class_starts, scratch.sizes[label]
    margin = distances.margin(election.rows, row, election.rows.space.limit)
    n_words = (starts[label + 1] - starts[label]) // WORD + 2
    cost_of_words = n_words * (_COST_OF_LEEWAYS + _COST_OF_A_WORD * len(election.candidates))
    fill(scratch.by_slot, SURELY, POSSIBLY, 0.0)
    if _has_every_row(election, others) and _COST_OF_A_LISTED_ROW * n_marked * len(election.tiles) > cost_of_words:
        _count_words(election, scratch, others, row, label, margin, enough)
    else:
        _count_listed(election, scratch, others, row, label, margin, enough)


@inlined
def _count_words(
    election: Election, scratch: Scratch, others: Others, row: int, label: int, margin: float, enough: int
) -> None:
    """Test all of the class's rows, under one candidate at a time."""
    space, grains, by_slot = election.rows.space, election.grains, scratch.by_slot
    start, stop = space.class_starts[label], space.class_starts[label + 1]
    is_coarse = len(election.candidates) >= _FEWEST_TO_SHARE_LEEWAYS
    if is_coarse:
        coarse.fill_leeways(scratch.leeways, grains.per_unit, others.distances, start, stop, space.limit, margin)
    for slot, candidate in enumerate(election.candidates):
        if _has_lost(scratch, label, slot):
            continue
        if is_coarse:
            surely, possibly = coarse.count_within(scratch.leeways, grains.columns[candidate], row, start, stop, enough)
        else:
            surely = possibly = _count_exactly(election.rows, others.distances, row, candidate, label, enough)
        by_slot[SURELY, slot], by_slot[POSSIBLY, slot] = surely, possibly
    last = len(election.candidates) - 1
    for slot in range(last + 1, by_slot.shape[1]):
        by_slot[SURELY, slot], by_slot[POSSIBLY, slot] = by_slot[SURELY, last], by_slot[POSSIBLY, last]


@inlined
def _recount(election: Election, scratch: Scratch, others: Others, row: int, slot: int) -> None:
    """Settle an unsure slot by exact counts, or find that it is lonely."""
    by_slot, most = scratch.by_slot, 0
    by_slot[STATE, slot] = LONELY
    for label, size in enumerate(scratch.sizes):
        if size > most and not _has_lost(scratch, label, slot):
            n_votes = _count_exactly(election.rows, others.distances, row, election.candidates[slot], label, size)
            if n_votes > most:
                by_slot[WINNER, slot], by_slot[STATE, slot], most = label, SURE, n_votes


@inlined
def _count_exactly(rows: RoughRows, to_rows: Array, row: int, candidate: int, label: int, enough: int) -> int:
    """A row's neighbors in a class, or a number past `enough`. Only pairs in doubt are measured in float64."""
    start, stop, limit = rows.space.class_starts[label], rows.space.class_starts[label + 1], rows.space.limit
    column, margin, count = rows.columns[candidate], distances.margin(rows, row, limit), 0
    for first in range(start // BLOCK * BLOCK, stop, BLOCK):
        to_block = distances.with_column(to_rows, column, column[row], first // BLOCK)
        possibly = marks.within(bits_at_most(to_block, limit + margin), first, start, stop)
        in_doubt = possibly & ~bits_at_most(to_block, limit - margin)
        count += bit_count(np.uint64(possibly))
        while in_doubt:
            other = first + lowest_bit(in_doubt)
            count -= distances.exact_term(rows, candidate, row, other) + distances.exact(rows, row, other) > limit
            in_doubt = without_lowest_bit(in_doubt)
        if count > enough:
            break
    return count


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
