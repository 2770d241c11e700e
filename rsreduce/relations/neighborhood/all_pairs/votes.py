"""Each row's vote under every candidate: that of its neighbors, or else of its nearest row, or else taken exactly."""

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.lanes import (
    ROUGH_LANES,
    bits_at_most,
    bits_equal,
    fill_rough_lanes,
    greater,
    if_equal,
    largest_lane,
    lesser,
    minus,
)
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.all_pairs import distances, marks, shortlists
from rsreduce.relations.neighborhood.all_pairs.coarse import Grains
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
from rsreduce.relations.neighborhood.all_pairs.shortlists import (
    NO_HORIZON,
    ROOM,
    Others,
    Shortlists,
    list_by_class,
    mark_between,
)
from rsreduce.relations.neighborhood.kernels.distance import Space

_MANY_TILES = 3
_MARGINS_OF_A_TIE = 4  # one to that row, two for the errors of both, and one to spare
_SHARE_OF_GAP = 0.9  # rows that are nearly as far as the nearest rival seldom stay nearer
_EVERY_SLOT = (1 << ROUGH_LANES) - 1


@compiled
def vote(
    space: Space,
    columns: Array,
    chosen: Array,
    candidates: Array,
    grains: Grains,
    table_rows: Array,
    classes: Array,
    holds_below: Array,
    lists: Shortlists,
    wanted: Array,
    watch: Array,
) -> None:
    """Fill `classes`, which is candidates × rows, for the wanted rows.

    A row may get, in `holds_below`, a limit below which its votes are the same at every radius.
    """
    rows = distances.rough_rows(space, columns, chosen)
    election = election_for(rows, grains, candidates, table_rows, classes, holds_below, lists)
    _vote(election, scratch_for(election), wanted, watch)


@inlined
def _vote(election: Election, scratch: Scratch, wanted: Array, watch: Array) -> None:
    n_seated = 0
    for n_done, row in enumerate(wanted):
        if not goes_on(watch, n_done, len(wanted)):
            return
        if not _vote_from_shortlist(election, scratch, row):
            scratch.seated[n_seated] = row
            n_seated += 1
        if n_seated == N_SEATS or (n_seated and n_done == len(wanted) - 1):
            distances.measure(election.rows, scratch.seated[:n_seated], scratch.seats)
            for seat in range(n_seated):
                _vote_from_seat(election, scratch, seat, scratch.seated[seat])
            n_seated = 0


@inlined
def _vote_from_shortlist(election: Election, scratch: Scratch, row: int) -> bool:
    """Answer for a row if it has a list that reaches far enough, and say whether it did."""
    limit = election.rows.space.limit
    if election.lists.horizons[row] < _reach_of_ties(election, row, limit):
        return False
    others = shortlists.shortlist_of(election.lists, election.rows, row, scratch.list_bits)
    if _vote_unopposed(election, scratch, others, row):
        return True
    mark_between(others, -np.inf, limit + distances.margin(election.rows, row, limit))
    return _vote_among(election, scratch, others, row)


@inlined
def _vote_unopposed(election: Election, scratch: Scratch, shortlist: Others, row: int) -> bool:
    """Answer with the row's own class, and say so, if no rival can be a neighbor or the nearest under any candidate."""
    label, starts = int(election.rows.space.labels[row]), shortlist.class_starts
    own, rival = shortlists.nearest_by_kind(shortlist, label)
    safe = rival - _MARGINS_OF_A_TIE * distances.margin(election.rows, row, rival)
    if not safe > max(own, election.rows.space.limit):
        return False
    mark_between(shortlist, -np.inf, own + _SHARE_OF_GAP * (safe - own))
    count = marks.list_marked(shortlist.bits, starts[label], starts[label + 1], scratch.listed, 0, ROOM)[1]
    for tile in range(len(election.tiles)):
        values = election.tiles[tile]
        mine, safe_slots, at = values_of(values, row), 0, 0
        while safe_slots != _EVERY_SLOT:
            if at == count:
                return False
            safe_slots |= bits_at_most(with_tile(shortlist, values, mine, scratch.listed[np.uint64(at)]), safe)
            at += 1
    election.classes[:, row], election.holds_below[row] = label, safe
    return True


@inlined
def _vote_from_seat(election: Election, scratch: Scratch, seat: int, row: int) -> None:
    """Answer for a row that has been measured against all, and renew its list unless it has many neighbors."""
    seats = scratch.seats
    everyone = Others(election.every_row, seats.to_rows[seat], seats.bits[seat], election.class_starts, row, np.inf)
    election.lists.horizons[row] = NO_HORIZON
    if election.lists.are_renewed and marks.count_marked(everyone.bits, 0, len(everyone.rows)) < ROOM:
        reach = _reach_of_ties(election, row, election.rows.space.limit)
        shortlists.draw_up(election.lists, row, everyone, seats, seat, reach, scratch.listed, scratch.sizes)
        if _vote_from_shortlist(election, scratch, row):
            return
        mark_between(everyone, -np.inf, seats.reach[seat])
    _vote_among(election, scratch, everyone, row)


@inlined
def _vote_among(election: Election, scratch: Scratch, others: Others, row: int) -> bool:
    """Answer for a row whose possible neighbors are marked, unless that takes a look past the horizon."""
    reach = _reach_of_ties(election, row, election.rows.space.limit)
    vote_of_neighbors(election, scratch, others, row)
    if _has_state(election, scratch, LONELY):
        of_ties = _find_nearest(election, scratch, others, row)
        if of_ties > others.horizon:
            return False
        reach, no_row_within = max(reach, of_ties), _vote_of_nearest(election, scratch, row, of_ties)
        if no_row_within > election.rows.space.limit:
            election.holds_below[row] = no_row_within
    winners, answers = scratch.by_slot[WINNER], election.classes[:, row]
    for slot in range(len(answers)):
        answers[slot] = winners[slot]
    if _has_state(election, scratch, UNSURE):
        _vote_exactly(election, scratch, others, row, reach)
    return True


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
def _find_nearest(election: Election, scratch: Scratch, others: Others, row: int) -> float:
    """Fill NEAREST, and give a rough distance within which lie all rows that may tie for nearest in a lonely slot.

    If that is past the horizon, the search has failed.
    """
    scratch.n_seen[:] = 0
    nearest, guess = shortlists.near_distances(others)
    guess = min(guess, others.horizon)
    seen, reach = -np.inf, guess
    if len(election.tiles) >= _MANY_TILES:  # rows are then dear, and a look at the very nearest may spare most
        reach = min(guess, nearest)
    while seen < reach:
        mark_between(others, seen, reach)
        seen, reach = reach, _reach_of_ties(election, row, _lower_to_nearest(election, scratch, others, row))
        if seen >= others.horizon:
            break
        reach = min(reach, guess if seen < guess else others.horizon)
    return reach


@inlined
def _vote_of_nearest(election: Election, scratch: Scratch, row: int, reach: float) -> float:
    """Settle the lonely slots, and give an exact distance that no row is nearer than under any slot."""
    by_slot = scratch.by_slot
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
    return -np.float64(largest_lane(highest_claim))


@inlined
def _lower_to_nearest(election: Election, scratch: Scratch, others: Others, row: int) -> float:
    """Take the marked rows into NEAREST. Returns the largest distance to the nearest row under a lonely slot."""
    by_slot, farthest = scratch.by_slot, fill_rough_lanes(0.0)
    list_by_class(others, scratch.listed, scratch.sizes)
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
                nearest = lesser(with_tile(others, values, mine, scratch.listed[np.uint64(at)]), nearest)
            write(by_slot, NEAREST + label, tile, nearest)
            start, of_any_class = start + size, lesser(nearest, of_any_class)
        farthest = greater(if_equal(read(by_slot, STATE, tile), LONELY, of_any_class, 0.0), farthest)
    return float(largest_lane(farthest))


@inlined
def _vote_exactly(election: Election, scratch: Scratch, others: Others, row: int, reach: float) -> None:
    """Answer for the unsure slots, from the rows within a rough reach."""
    mark_between(others, -np.inf, reach)
    count = list_by_class(others, scratch.listed, scratch.sizes)
    for at in range(count):
        scratch.listed[at] = others.rows[scratch.listed[at]]  # from here on a row, not a place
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
