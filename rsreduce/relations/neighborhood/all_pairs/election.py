"""What the kernel of the votes works on, and how it finds the winners.

Each class has a *claim* on a row: its number of neighbors or, if the row is *lonely* and has none at all, how
near its nearest row is. Rough distances give two bounds on each claim, which nearly always show the winner.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import (
    BLOCK,
    ROUGH_LANES,
    fill_rough_lanes,
    greater,
    if_at_most,
    load_rough_lanes,
    minus,
    store,
    times_plus,
)
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.all_pairs.coarse import Grains
from rsreduce.relations.neighborhood.all_pairs.distances import N_SEATS, RoughRows, Seats, aligned_floats, seats_for
from rsreduce.relations.neighborhood.all_pairs.marks import SPARE_ENTRIES
from rsreduce.relations.neighborhood.all_pairs.shortlists import ROOM, Others, Shortlists

SURE, UNSURE, LONELY = 0.0, 1.0, 2.0  # the states of a slot

# The rows of `Scratch.by_slot`.
WINNER, STATE = 0, 1
SURELY, POSSIBLY = 2, 3  # how many of one class's rows are neighbors
LEADER = 4  # the class whose claim has the highest lower bound so far
LOW, HIGH = 5, 6  # the bounds on that claim
CHALLENGE = 7  # the highest upper bound on any other
NEAREST = 8  # from here on, a row for each class: the least distance seen


class Election(NamedTuple):
    """What the threads share."""

    rows: RoughRows
    grains: Grains
    candidates: Array
    tiles: Array  # tiles × rows × ROUGH_LANES: their values; the last candidate repeats to fill its tile
    table_rows: Array  # each row's number in the table
    classes: Array  # the answers, candidates × rows
    holds_below: Array  # by row: perhaps a limit below which its votes are all the same, or else 0
    lists: Shortlists
    every_row: Array  # this and the next are those of `Others` that leave out no row
    class_starts: Array


class Scratch(NamedTuple):
    """One thread's working space."""

    seats: Seats
    seated: Array  # the rows that wait to be measured
    list_bits: Array  # the marks on a shortlist
    leeways: Array  # as coarse.py fills them
    by_slot: Array
    sizes: Array  # by class: how many of its rows are marked
    n_seen: Array  # by class: how many have been taken into NEAREST
    listed: Array  # marked places
    exact: Array  # their exact distances, when those are needed


@compiled
def election_for(
    rows: RoughRows,
    grains: Grains,
    candidates: Array,
    table_rows: Array,
    classes: Array,
    holds_below: Array,
    lists: Shortlists,
) -> Election:
    n_tiles, n_rows = divided_up(len(candidates), ROUGH_LANES), len(table_rows)
    tiles = aligned_floats(n_tiles * n_rows * ROUGH_LANES).reshape((n_tiles, n_rows, ROUGH_LANES))
    _fill_tiles(rows.columns, candidates, tiles)
    every_row, class_starts = np.arange(n_rows).astype(np.uint16), rows.space.class_starts.astype(np.int16)
    return Election(rows, grains, candidates, tiles, table_rows, classes, holds_below, lists, every_row, class_starts)


@compiled
def scratch_for(election: Election) -> Scratch:
    n_rows, n_classes = len(election.table_rows), len(election.rows.space.class_starts) - 1
    n_slots, width = len(election.tiles) * ROUGH_LANES, election.grains.columns.shape[1]
    return Scratch(
        seats=seats_for(election.rows),
        seated=np.empty(N_SEATS, np.int64),
        list_bits=np.empty(ROOM // BLOCK, np.uint32),
        leeways=aligned_floats(2 * width // 4).view(np.uint8).reshape((2, width)),  # four bytes to a float
        by_slot=aligned_floats((NEAREST + n_classes) * n_slots).reshape((NEAREST + n_classes, n_slots)),
        sizes=np.empty(n_classes, np.int64),
        n_seen=np.empty(n_classes, np.int64),
        listed=np.empty(n_rows + SPARE_ENTRIES, np.uint32),
        exact=np.empty(n_rows),
    )


@inlined
def _fill_tiles(columns: Array, candidates: Array, tiles: Array) -> None:
    for slot in range(len(tiles) * ROUGH_LANES):
        column = columns[candidates[min(slot, len(candidates) - 1)]]
        lane = tiles[slot // ROUGH_LANES, :, slot % ROUGH_LANES]
        for row in range(len(lane)):
            lane[row] = column[row]


@inlined
def values_of(tile: Array, row: int) -> Any:
    return load_rough_lanes(tile, row * ROUGH_LANES)


@inlined
def with_tile(others: Others, tile: Array, mine: Any, place: int) -> Any:
    """A row's distance to another with each candidate of a tile added, on which its values are `mine`."""
    difference = minus(mine, values_of(tile, others.rows[place]))
    return times_plus(difference, difference, others.distances[place])


@inlined
def read(by_slot: Array, what: int, tile: int) -> Any:
    return load_rough_lanes(by_slot, what * by_slot.shape[1] + tile * ROUGH_LANES)


@inlined
def write(by_slot: Array, what: int, tile: int, values: Any) -> None:
    store(by_slot, what * by_slot.shape[1] + tile * ROUGH_LANES, values)


@inlined
def fill(by_slot: Array, first: int, last: int, value: float) -> None:
    """Set every slot of some rows."""
    for at in range(first * by_slot.shape[1], (last + 1) * by_slot.shape[1], ROUGH_LANES):
        store(by_slot, at, fill_rough_lanes(value))


@inlined
def forget_claims(by_slot: Array) -> None:
    fill(by_slot, LOW, CHALLENGE, -np.inf)


@inlined
def claim(by_slot: Array, tile: int, label: int, low: Any, high: Any) -> None:
    """Enter the bounds on a class's claim."""
    best_low, best_high = read(by_slot, LOW, tile), read(by_slot, HIGH, tile)
    of_loser = if_at_most(low, best_low, high, best_high)
    write(by_slot, CHALLENGE, tile, greater(of_loser, read(by_slot, CHALLENGE, tile)))
    write(by_slot, LEADER, tile, if_at_most(low, best_low, read(by_slot, LEADER, tile), label))
    write(by_slot, HIGH, tile, if_at_most(low, best_low, best_high, high))
    write(by_slot, LOW, tile, greater(low, best_low))


@inlined
def state_of_leader(by_slot: Array, tile: int) -> Any:
    return if_at_most(read(by_slot, LOW, tile), read(by_slot, CHALLENGE, tile), UNSURE, SURE)
