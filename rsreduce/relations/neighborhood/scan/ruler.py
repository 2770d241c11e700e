"""Measuring distances from one row: to all rows under the chosen attributes, and to a batch under the candidates."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.integers import rounded_up
from rsreduce.base.lanes import (
    BLOCK,
    LANES,
    aligned,
    fill_block,
    greater,
    if_equal,
    least_lane,
    lesser,
    load_block,
    load_lanes,
    minus,
    plus,
    store,
    times,
    times_plus,
)
from rsreduce.base.table import Array
from rsreduce.base.user_functions import NO_LOOP, call_loop
from rsreduce.relations.neighborhood.kernels.candidates import in_tiles
from rsreduce.relations.neighborhood.kernels.distance import (
    MANHATTAN,
    PLAIN_EUCLIDEAN,
    Metric,
    Space,
    is_same_metric,
    joined,
    term,
    without,
)

SQUAD = 4  # rows whose bases are measured together, so that each value is loaded once for them all
LARGEST_BATCH = 128  # rows, before the block that ends it
BUFFER_SIZE = (LARGEST_BATCH + 2 * BLOCK) * LANES
_ROWS_PER_CALL = 512  # of a user's difference, so that its answers stay in the nearest cache


class Distance(NamedTuple):
    """A space, and the user's difference in it, if there is one."""

    space: Space
    difference: int  # the address of its loop, or NO_LOOP
    weights: Array  # of that difference, by attribute; a built-in one has them in the space's values


class Attributes(NamedTuple):
    """The chosen attributes, or the candidates."""

    values: Array  # the chosen: attributes × rows, filled up to whole blocks; candidates: tiles × rows × LANES
    caps: Array  # under a user's difference: 1 if nominal, or else 0
    weights: Array


class Ruler(NamedTuple):
    """One distance under some attributes, with one thread's scratch space."""

    chosen: Attributes
    candidates: Attributes
    metric: Metric
    removing: bool
    difference: int
    # The next three have a stretch for each row of a squad. `of_member` gives the ruler that starts at one of them.
    base: Array  # by row; when candidates are removed, without the largest term
    largest: Array  # that term
    least: Array  # by block, the least base
    mine: Array  # the two arguments of a user's difference
    theirs: Array
    distances: Array  # a batch's, as rows × LANES


def laid_out(distance: Distance, chosen: Array, candidates: Array) -> tuple[Attributes, Attributes]:
    """A ruler's `chosen` and `candidates`. The last row repeats to fill its block, and the last candidate its tile."""
    space, n_rows = distance.space, len(distance.space.labels)
    columns = aligned(len(chosen), rounded_up(n_rows, BLOCK))
    columns[:, :n_rows], columns[:, n_rows:] = space.columns[chosen], space.columns[chosen, -1:]
    tiles = in_tiles(space.columns, candidates)
    slots = candidates.take(np.arange(len(tiles) * LANES), mode="clip")
    return (
        Attributes(columns, space.caps[chosen], distance.weights[chosen]),
        Attributes(tiles, space.caps[slots], distance.weights[slots]),
    )


def new_ruler(distance: Distance, layout: tuple[Attributes, Attributes], removing: bool) -> Ruler:
    """A ruler for one thread."""
    length = rounded_up(len(distance.space.labels), BLOCK)
    base, largest = aligned(2, SQUAD * length, make=np.zeros)
    least = aligned(SQUAD * _stretch_of_least(length))
    mine, theirs, distances = aligned(3, BUFFER_SIZE, make=np.zeros)
    metric = distance.space.metric
    return Ruler(*layout, metric, removing, distance.difference, base, largest, least, mine, theirs, distances)


@inlined
def _stretch_of_least(length: int) -> int:
    return rounded_up(length // BLOCK, BLOCK) + BLOCK  # a block of them can be loaded from anywhere


@inlined
def of_member(ruler: Ruler, member: int) -> Ruler:
    """The ruler with the bases of one row of the squad."""
    length = ruler.chosen.values.shape[1]
    start, stretch = member * length, _stretch_of_least(length)
    return Ruler(
        ruler.chosen,
        ruler.candidates,
        ruler.metric,
        ruler.removing,
        ruler.difference,
        ruler.base[start : start + length],
        ruler.largest[start : start + length],
        ruler.least[member * stretch : (member + 1) * stretch],
        ruler.mine,
        ruler.theirs,
        ruler.distances,
    )


@inlined
def measure_bases(ruler: Ruler, squad: Array, start: int, stop: int) -> bool:
    """Measure from each row of a squad to at least those from `start` to `stop`.

    False means that a user's difference was not valid.
    """
    start, stop = start // BLOCK * BLOCK, rounded_up(stop, BLOCK)
    if ruler.difference == NO_LOOP and is_same_metric(ruler.metric, PLAIN_EUCLIDEAN) and not ruler.removing:
        _plain_euclidean_bases(ruler, squad, start, stop)
        return True
    for member, row in enumerate(squad):
        its_ruler = of_member(ruler, member)
        if ruler.difference == NO_LOOP:
            _built_in_bases(its_ruler, row, start, stop)
        elif not _users_bases(its_ruler, row, start, stop):
            return False
    return True


@inlined
def _plain_euclidean_bases(ruler: Ruler, squad: Array, start: int, stop: int) -> None:
    """The commonest case, for a whole squad at once. The last row stands in for any that the squad lacks."""
    columns, last = ruler.chosen.values, len(squad) - 1
    length = columns.shape[1]
    centres = (
        columns[:, squad[0]],
        columns[:, squad[min(1, last)]],
        columns[:, squad[min(2, last)]],
        columns[:, squad[last]],
    )
    for first in range(start, stop, BLOCK):
        a = b = c = d = fill_block(0.0)
        for attribute in range(len(columns)):
            values = load_block(columns, attribute * length + first)
            a, b = _with_square(a, values, centres[0][attribute]), _with_square(b, values, centres[1][attribute])
            c, d = _with_square(c, values, centres[2][attribute]), _with_square(d, values, centres[3][attribute])
        for member, base in enumerate((a, b, c, d)):
            store(ruler.base, member * length + first, base)
            ruler.least[np.uint64(member * _stretch_of_least(length) + first // BLOCK)] = least_lane(base)


@inlined
def _with_square(total: Any, a: Any, b: Any) -> Any:
    difference = minus(a, b)
    return times_plus(difference, difference, total)


@inlined
def _built_in_bases(ruler: Ruler, row: int, start: int, stop: int) -> None:
    columns, caps = ruler.chosen.values, ruler.chosen.caps
    centre = columns[:, row]
    for first in range(start, stop, BLOCK):
        base = largest = fill_block(0.0)
        for attribute in range(len(caps)):
            values = load_block(columns, attribute * columns.shape[1] + first)
            added = term(ruler.metric, values, centre[attribute], caps[attribute])
            base, largest = _one_term_more(ruler.metric, ruler.removing, base, largest, added)
        store(ruler.base, first, base)
        ruler.least[first // BLOCK] = least_lane(base)
        if ruler.removing:
            store(ruler.largest, first, largest)


@inlined
def _users_bases(ruler: Ruler, row: int, start: int, stop: int) -> bool:
    columns, caps, weights = ruler.chosen
    for first in range(start, stop, BLOCK):
        store(ruler.base, first, fill_block(0.0))
        store(ruler.largest, first, fill_block(0.0))
    for attribute in range(len(caps)):
        column, cap = columns[attribute], caps[attribute]
        for first in range(0, _ROWS_PER_CALL, BLOCK):
            store(ruler.mine, first, fill_block(_unless_nominal(column[row], cap)))
        for part in range(start, stop, _ROWS_PER_CALL):
            size = min(_ROWS_PER_CALL, stop - part)
            if call_loop(ruler.difference, ruler.mine, column[part:], ruler.distances, size) != size:
                return False
            for first in range(part, part + size, BLOCK):
                users = load_block(ruler.distances, first - part)
                added = _users_term(
                    ruler.metric, users, load_block(column, first), column[row], cap, weights[attribute]
                )
                base, largest = load_block(ruler.base, first), load_block(ruler.largest, first)
                base, largest = _one_term_more(ruler.metric, ruler.removing, base, largest, added)
                store(ruler.base, first, base)
                if ruler.removing:
                    store(ruler.largest, first, largest)
    for first in range(start, stop, BLOCK):
        ruler.least[first // BLOCK] = least_lane(load_block(ruler.base, first))
    return True


@inlined
def _one_term_more(metric: Metric, removing: bool, base: Any, largest: Any, added: Any) -> Any:
    if removing:
        return joined(metric, base, lesser(added, largest)), greater(added, largest)
    return joined(metric, base, added), largest


@inlined
def _unless_nominal(value: Any, cap: Any) -> Any:
    """A user's difference is not asked about a nominal attribute, which is shown to its loop as a gap."""
    return if_equal(cap, 0.0, value, np.nan)


@inlined
def _users_term(metric: Metric, users: Any, a: Any, b: Any, cap: Any, weight: Any) -> Any:
    """Of the user's difference `users` and the capped one, the first is 0 if nominal, and the second if numeric."""
    difference = times(plus(users, term(MANHATTAN, a, b, cap)), weight)
    return times(difference, difference) if metric.squared else difference


@inlined
def measure_batch(ruler: Ruler, first_slot: int, row: int, batch: Array) -> bool:
    """Fill `distances` for a batch of rows under one tile. False means that a user's difference was not valid."""
    tile = ruler.candidates.values[first_slot // LANES]
    mine, caps = load_lanes(tile, row * LANES), load_lanes(ruler.candidates.caps, first_slot)
    if ruler.difference != NO_LOOP:
        return _users_distances(ruler, tile, mine, caps, load_lanes(ruler.candidates.weights, first_slot), batch)
    if is_same_metric(ruler.metric, PLAIN_EUCLIDEAN) and not ruler.removing:
        _built_in_distances(ruler, PLAIN_EUCLIDEAN, False, tile, mine, caps, batch)
    else:
        _built_in_distances(ruler, ruler.metric, ruler.removing, tile, mine, caps, batch)
    return True


@inlined
def _built_in_distances(
    ruler: Ruler, metric: Metric, removing: bool, tile: Array, mine: Any, caps: Any, batch: Array
) -> None:
    for at in range(len(batch)):
        changed = term(metric, mine, load_lanes(tile, batch[at] * LANES), caps)
        store(ruler.distances, at * LANES, _changed_base(ruler, metric, removing, batch[at], changed))


@inlined
def _users_distances(ruler: Ruler, tile: Array, mine: Any, caps: Any, weights: Any, batch: Array) -> bool:
    numeric = _unless_nominal(mine, caps)
    for at in range(len(batch)):
        store(ruler.mine, at * LANES, numeric)
        store(ruler.theirs, at * LANES, load_lanes(tile, batch[at] * LANES))
    size = padded_with_gaps(ruler.mine, len(batch))
    if call_loop(ruler.difference, ruler.mine, ruler.theirs, ruler.distances, size) != size:
        return False
    for at in range(len(batch)):
        users, theirs = load_lanes(ruler.distances, at * LANES), load_lanes(ruler.theirs, at * LANES)
        changed = _users_term(ruler.metric, users, mine, theirs, caps, weights)
        store(ruler.distances, at * LANES, _changed_base(ruler, ruler.metric, ruler.removing, batch[at], changed))
    return True


@inlined
def padded_with_gaps(buffer: Array, n_rows: int) -> int:
    """Fill a batch's buffer up to whole blocks, which a user's loop takes in vectors, and return that size."""
    store(buffer, n_rows * LANES, fill_block(np.nan))
    return rounded_up(n_rows * LANES, BLOCK)


@inlined
def _changed_base(ruler: Ruler, metric: Metric, removing: bool, other: int, changed: Any) -> Any:
    if removing:
        return without(metric, ruler.base[other], ruler.largest[other], changed)
    return joined(metric, ruler.base[other], changed)
