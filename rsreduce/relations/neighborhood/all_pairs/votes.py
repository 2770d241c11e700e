"""Each row's vote under every candidate: that of its neighbors, or else of its nearest row, or else taken exactly."""

from typing import Any

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.lanes import (
    BLOCK,
    ROUGH_LANES,
    bits_equal,
    fill_rough_lanes,
    greater,
    if_equal,
    largest_lane,
    least_lane,
    lesser,
    load_rough_lanes,
    minus,
)
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.all_pairs import distances, marks
from rsreduce.relations.neighborhood.all_pairs.counting import vote_of_neighbors
from rsreduce.relations.neighborhood.all_pairs.distances import N_SEATS
from rsreduce.relations.neighborhood.all_pairs.election import (
    HIGH,
    LEADER,
    LONELY,
    NEAREST,
    STATE,
    UNSURE,
    WINNER,
    Election,
    Scratch,
    claim,
    election_for,
    fill,
    forget_claims,
    read,
    scratch_for,
    state_of_leader,
    values_of,
    with_tile,
    write,
)
from rsreduce.relations.neighborhood.kernels.distance import Space

_MANY_TILES = 3
_MARGINS_OF_A_TIE = 4  # one to that row, two for the errors of both, and one to spare


@compiled
def vote(
    space: Space,
    columns: Array,
    chosen: Array,
    candidates: Array,
    table_rows: Array,
    classes: Array,
    lonely_below: Array,
    wanted: Array,
    watch: Array,
) -> None:
    """Fill `classes`, which is candidates × rows, for the wanted rows.

    A row that has no neighbor under any candidate may get, in `lonely_below`, a limit below which that holds.
    """
    election = election_for(distances.rough_rows(space, columns, chosen), candidates, table_rows, classes)
    _vote(election, scratch_for(election), lonely_below, wanted, watch)


@inlined
def _vote(election: Election, scratch: Scratch, lonely_below: Array, wanted: Array, watch: Array) -> None:
    for start in range(0, len(wanted), N_SEATS):
        if not goes_on(watch, start, len(wanted)):
            return
        distances.measure(election.rows, wanted[start : start + N_SEATS], scratch.seats)
        for seat, row in enumerate(wanted[start : start + N_SEATS]):
            reach = _reach_of_ties(election, row, election.rows.space.limit)
            vote_of_neighbors(election, scratch, seat, row)
            if _has_state(election, scratch, LONELY):
                of_ties, no_row_within = _vote_of_nearest(election, scratch, seat, row)
                reach = max(reach, of_ties)
                if no_row_within > election.rows.space.limit:
                    lonely_below[row] = no_row_within
            winners, answers = scratch.by_slot[WINNER], election.classes[:, row]
            for slot in range(len(answers)):
                answers[slot] = winners[slot]
            if _has_state(election, scratch, UNSURE):
                _vote_exactly(election, scratch, seat, row, reach)


@inlined
def _reach_of_ties(election: Election, row: int, distance: float) -> float:
    """How far to look for all the rows that may be as near as one that is within a margin of a rough distance."""
    return distance + _MARGINS_OF_A_TIE * distances.margin(election.rows, row, distance)


@inlined
def _has_state(election: Election, scratch: Scratch, state: float) -> bool:
    bits = 0
    for tile in range(len(election.tiles)):
        bits |= bits_equal(read(scratch.by_slot, STATE, tile), state)
    return bits != 0


@inlined
def _list_by_class(election: Election, scratch: Scratch, seat: int) -> int:
    """List all the marked rows, fill `sizes`, and give their sum."""
    starts, bits, count = election.rows.space.class_starts, scratch.seats.bits[seat], 0
    for label in range(len(scratch.sizes)):
        before = count
        count = marks.list_marked(bits, starts[label], starts[label + 1], scratch.listed, count, starts[-1])[1]
        scratch.sizes[label] = count - before
    return count


@inlined
def _vote_of_nearest(election: Election, scratch: Scratch, seat: int, row: int) -> tuple[float, float]:
    """Settle the lonely slots.

    Returns a rough distance within which lie all rows that may tie for nearest under those, and an exact one
    that no row is nearer than under any slot.
    """
    by_slot, least = scratch.by_slot, scratch.seats.least
    scratch.n_seen[:] = 0
    # The first look takes in a row of every lane, and some fifty in all. If that is too few, a second is enough.
    guess = np.float64(largest_lane(_least_by_lane(least, seat)))
    seen, reach = -np.inf, guess
    if len(election.tiles) >= _MANY_TILES:  # rows are then dear, and a look at the very nearest may spare most
        least[seat, row % BLOCK] = np.inf
        reach = min(guess, least_lane(_least_by_lane(least, seat)))
    while seen < reach:
        distances.mark_between(scratch.seats, seat, seen, reach)
        seen, reach = reach, _reach_of_ties(election, row, _lower_to_nearest(election, scratch, seat, row))
        if seen < guess:
            reach = min(reach, guess)
    forget_claims(by_slot)
    margin, highest_claim = distances.margin(election.rows, row, reach), fill_rough_lanes(-np.inf)
    for tile in range(len(election.tiles)):
        for label, n_seen in enumerate(scratch.n_seen):
            if n_seen:
                distance = lesser(read(by_slot, NEAREST + label, tile), reach)  # any row not seen is past the reach
                claim(by_slot, tile, label, minus(-margin, distance), minus(margin, distance))
        state = read(by_slot, STATE, tile)
        write(by_slot, WINNER, tile, if_equal(state, LONELY, read(by_slot, LEADER, tile), read(by_slot, WINNER, tile)))
        write(by_slot, STATE, tile, if_equal(state, LONELY, state_of_leader(by_slot, tile), state))
        highest_claim = greater(read(by_slot, HIGH, tile), highest_claim)
    return reach, -np.float64(largest_lane(highest_claim))


@inlined
def _least_by_lane(least: Array, seat: int) -> Any:
    return lesser(load_rough_lanes(least, seat * BLOCK), load_rough_lanes(least, seat * BLOCK + ROUGH_LANES))


@inlined
def _lower_to_nearest(election: Election, scratch: Scratch, seat: int, row: int) -> float:
    """Take the marked rows into NEAREST. Returns the largest distance to the nearest row under a lonely slot."""
    by_slot, to_rows, farthest = scratch.by_slot, scratch.seats.to_rows[seat], fill_rough_lanes(0.0)
    _list_by_class(election, scratch, seat)
    for label, size in enumerate(scratch.sizes):
        if size and not scratch.n_seen[label]:
            fill(by_slot, NEAREST + label, NEAREST + label, np.inf)
        scratch.n_seen[label] += size
    for tile in range(len(election.tiles)):
        values = election.tiles[tile]
        mine, start, of_any_class = values_of(values, row), 0, fill_rough_lanes(np.inf)
        for label, size in enumerate(scratch.sizes):
            if not scratch.n_seen[label]:
                continue
            nearest = read(by_slot, NEAREST + label, tile)
            for at in range(start, start + size):
                nearest = lesser(with_tile(to_rows, values, mine, scratch.listed[np.uint64(at)]), nearest)
            write(by_slot, NEAREST + label, tile, nearest)
            start, of_any_class = start + size, lesser(nearest, of_any_class)
        farthest = greater(if_equal(read(by_slot, STATE, tile), LONELY, of_any_class, 0.0), farthest)
    return float(largest_lane(farthest))


@inlined
def _vote_exactly(election: Election, scratch: Scratch, seat: int, row: int, reach: float) -> None:
    """Answer for the unsure slots, from the rows within a rough reach."""
    distances.mark_between(scratch.seats, seat, -np.inf, reach)
    count = _list_by_class(election, scratch, seat)
    for at in range(count):
        scratch.exact[at] = distances.exact(election.rows, row, scratch.listed[at])
    for slot, candidate in enumerate(election.candidates):
        if scratch.by_slot[STATE, slot] != UNSURE:
            continue
        most, start = 0, 0
        for label, size in enumerate(scratch.sizes):
            n_votes = 0
            for at in range(start, start + size):
                n_votes += _exact_distance(election, scratch, row, candidate, at) <= election.rows.space.limit
            if n_votes > most:
                election.classes[slot, row], most = label, n_votes
            start += size
        if most == 0:
            election.classes[slot, row] = _class_of_nearest(election, scratch, row, candidate, count)


@inlined
def _class_of_nearest(election: Election, scratch: Scratch, row: int, candidate: int, count: int) -> int:
    """Among the listed rows that tie for nearest, that of the one that comes first in the table."""
    least, nearest = np.inf, -1
    for at in range(count):
        least = min(least, _exact_distance(election, scratch, row, candidate, at))
    for at in range(count):
        other = np.int64(scratch.listed[at])
        is_earlier = nearest < 0 or election.table_rows[other] < election.table_rows[nearest]
        if is_earlier and _exact_distance(election, scratch, row, candidate, at) <= least + TOLERANCE:
            nearest = int(other)
    return int(election.rows.space.labels[nearest])


@inlined
def _exact_distance(election: Election, scratch: Scratch, row: int, candidate: int, at: int) -> float:
    index = np.uint64(at)
    return distances.exact_term(election.rows, candidate, row, scratch.listed[index]) + scratch.exact[index]
