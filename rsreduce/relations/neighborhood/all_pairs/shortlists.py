"""The rows that a vote looks at: all of them, or a row's *shortlist*.

A shortlist holds the rows that were within some *horizon* when the row was last measured against all. Distances
only grow as attributes are added, so every other row stays past the horizon. Until a vote has to look that far,
a step only adds its attribute to the listed distances.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.lanes import (
    BLOCK,
    ROUGH_LANES,
    WORD,
    aligned,
    bits_at_most,
    distance_between,
    fill_rough_lanes,
    if_at_most,
    largest_lane,
    least_lane,
    lesser,
    load_rough_block,
    load_rough_lanes,
)
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.all_pairs import marks
from rsreduce.relations.neighborhood.all_pairs.distances import RoughRows, Seats

ROOM = 4 * WORD  # for each row's list, which ends with the row itself
NO_HORIZON = -np.inf  # of a row without a list
_ROOM_TO_GROW = 1.05  # margins widen with each attribute, and a horizon just past the radius should last
_PLACES = np.arange(ROOM, dtype=np.float32)


class Others(NamedTuple):
    """The rows that one row's vote looks at, in order. Marks and lists hold *places* among these."""

    rows: Array  # by place
    distances: Array  # by place: the rough distance, in whole words; NaN for the row itself and past the end
    bits: Array  # the marks
    class_starts: Array  # places
    own_place: int
    horizon: float  # the rows that are left out have a rough distance past this


class Shortlists(NamedTuple):
    """Each row's list. A thread changes only those of its own rows."""

    rows: Array  # rows × ROOM
    distances: Array  # rows × ROOM
    class_starts: Array  # rows × (classes + 1)
    horizons: Array
    n_chosen: Array  # by row: how many of the chosen attributes its distances have taken in
    are_renewed: bool  # whether a row that is measured against all gets a new list


def empty_shortlists(n_rows: int, n_classes: int) -> Shortlists:
    return Shortlists(
        rows=np.empty((n_rows, ROOM), np.uint16),
        distances=aligned(n_rows, ROOM, dtype=np.float32),
        class_starts=np.empty((n_rows, n_classes + 1), np.int16),
        horizons=np.full(n_rows, NO_HORIZON, np.float32),
        n_chosen=np.empty(n_rows, np.int64),
        are_renewed=True,
    )


@inlined
def mark_between(others: Others, beyond: float, reach: float) -> None:
    """Mark only the rows that are farther than `beyond`, and within `reach`."""
    for block in range(len(others.distances) // BLOCK):
        to_block = load_rough_block(others.distances, block * BLOCK)
        others.bits[block] = bits_at_most(to_block, reach) & ~bits_at_most(to_block, beyond)


@inlined
def list_by_class(others: Others, listed: Array, sizes: Array) -> int:
    """List all the marked places, fill `sizes` with their number in each class, and give the sum."""
    starts, count = others.class_starts, 0
    for label in range(len(sizes)):
        before = count
        count = marks.list_marked(others.bits, starts[label], starts[label + 1], listed, count, starts[-1])[1]
        sizes[label] = count - before
    return count


@inlined
def near_distances(others: Others) -> tuple[float, float]:
    """The distance to the nearest row, and one that takes in a row of every lane, and some fifty in all."""
    least = fill_rough_lanes(np.inf)
    for place in range(0, len(others.distances), ROUGH_LANES):
        least = lesser(load_rough_lanes(others.distances, place), least)
    return np.float64(least_lane(least)), np.float64(largest_lane(least))


@inlined
def nearest_by_kind(shortlist: Others, label: int) -> tuple[float, float]:
    """The least distances that a row of one class, and a row of any other, may have."""
    start, stop = shortlist.class_starts[label], shortlist.class_starts[label + 1]
    own = rival = fill_rough_lanes(shortlist.horizon)
    middle, half_width = (start + stop - 1) / 2, (stop - start - 1) / 2
    for place in range(0, len(shortlist.distances), ROUGH_LANES):
        distances = load_rough_lanes(shortlist.distances, place)
        off_middle = distance_between(load_rough_lanes(_PLACES, place), middle)
        own = lesser(if_at_most(off_middle, half_width, distances, np.inf), own)
        rival = lesser(if_at_most(off_middle, half_width, np.inf, distances), rival)
    return np.float64(least_lane(own)), np.float64(least_lane(rival))


@inlined
def draw_up(
    lists: Shortlists, row: int, everyone: Others, seats: Seats, seat: int, reach: float, listed: Array, sizes: Array
) -> None:
    """List a seated row's nearest rows and all within `reach`, if there is room. The marks are lost."""
    # This takes in a row of every lane of a block, and some 130 in all.
    horizon = np.float32(max(largest_lane(load_rough_block(seats.least, seat * BLOCK)), reach * _ROOM_TO_GROW))
    mark_between(everyone, -np.inf, horizon)
    count = list_by_class(everyone, listed, sizes)
    if count >= ROOM:
        return
    rows, distances, starts = lists.rows[row], lists.distances[row], lists.class_starts[row]
    for place in range(count):
        other = listed[place]
        rows[place], distances[place] = other, everyone.distances[other]
    rows[count] = row
    distances[count : _in_words(count)] = np.nan
    starts[0] = 0
    for label, size in enumerate(sizes):
        starts[label + 1] = starts[label] + size
    lists.horizons[row], lists.n_chosen[row] = horizon, len(seats.factors) - 1


@inlined
def shortlist_of(lists: Shortlists, rough: RoughRows, row: int, bits: Array) -> Others:
    """A row's list, brought up to the chosen attributes."""
    rows, starts = lists.rows[row], lists.class_starts[row]
    count = int(np.int64(starts[-1]))
    distances = lists.distances[row][: _in_words(count)]
    for attribute in rough.chosen[lists.n_chosen[row] :]:
        column = rough.columns[attribute]
        mine = column[row]
        for place in range(count):
            difference = column[rows[place]] - mine
            distances[place] += difference * difference
    lists.n_chosen[row] = len(rough.chosen)
    return Others(rows, distances, bits, starts, count, np.float64(lists.horizons[row]))


@inlined
def _in_words(count: int) -> int:
    """The places that a list of so many others takes up."""
    return (count // WORD + 1) * WORD
