"""The candidate attributes in tiles, and the one loop that tests a row's neighbors under all of them."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel, with_inlined_methods
from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import LANES, aligned, load_lanes
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, goes_on, run_watched
from rsreduce.relations.neighborhood.kernels.distance import (
    PLAIN_CHEBYSHEV,
    PLAIN_EUCLIDEAN,
    Metric,
    Space,
    is_same_metric,
    joined,
    term,
    without,
)
from rsreduce.relations.neighborhood.kernels.found import Found


class Candidates(NamedTuple):
    """The attributes to add or remove. The last one repeats to fill its tile."""

    tiles: Array  # tiles × rows × LANES: the values
    caps: Array  # by slot
    metric: Metric
    limit: float
    removing: bool


def pack_candidates(space: Space, attributes: Array, removing: bool) -> Candidates:
    """Lay out some attributes of a space as candidates."""
    tiles = in_tiles(space.columns, attributes)
    caps = space.caps[attributes.take(np.arange(len(tiles) * LANES), mode="clip")]
    return Candidates(tiles, caps, space.metric, space.limit, removing)


def in_tiles(columns: Array, attributes: Array) -> Array:
    """Some of attributes × rows, as tiles × rows × LANES."""
    tiles = aligned(divided_up(len(attributes), LANES), columns.shape[1], LANES)
    run_watched(_copy_to_tiles, columns, attributes, tiles, most_steps=tiles.size * STEPS_PER_RANDOM_READ)
    return tiles


@kernel
def _copy_to_tiles(columns: Array, attributes: Array, tiles: Array, watch: Array) -> None:
    for slot in range(len(tiles) * LANES):
        if not goes_on(watch, slot, len(tiles) * LANES):
            return
        column = columns[attributes[min(slot, len(attributes) - 1)]]
        lane = tiles[slot // LANES, :, slot % LANES]
        for row in range(len(column)):
            lane[row] = column[row]


@with_inlined_methods
class Tile(NamedTuple):
    """One tile of candidates, as seen from one row."""

    candidates: Candidates
    first_slot: int
    row: int
    mine: Any  # a vector of the row's own values
    caps: Any

    def values_of(self, tiles: Array, row: int) -> Any:
        """A row's vector in this tile, from any array that is laid out like the candidates' values."""
        return load_lanes(tiles, self.first_slot * tiles.shape[1] + row * LANES)

    def distances_to(self, found: Found, at: int) -> Any:
        """The distance to one found neighbor, under each candidate."""
        metric = self.candidates.metric
        index = np.uint64(at)  # an unsigned index spares Numba its test for a negative one
        changed = term(metric, self.mine, self.values_of(self.candidates.tiles, found.rows[index]), self.caps)
        if self.candidates.removing:
            return without(metric, found.distance[index], found.largest[index], changed)
        return joined(metric, found.distance[index], changed)


@inlined
def tile_at(candidates: Candidates, first_slot: int, row: int) -> Tile:
    mine = load_lanes(candidates.tiles, first_slot * candidates.tiles.shape[1] + row * LANES)
    return Tile(candidates, first_slot, row, mine, load_lanes(candidates.caps, first_slot))


@inlined
def added_under(metric: Metric, candidates: Candidates) -> Candidates:
    """The same candidates with constants for their settings, so that the compiler leaves no choice in a loop."""
    return Candidates(candidates.tiles, candidates.caps, metric, candidates.limit, False)


@inlined
def are_added_under(metric: Metric, candidates: Candidates) -> bool:
    return is_same_metric(candidates.metric, metric) and not candidates.removing


@inlined
def add_neighbors(reduction: Any, candidates: Candidates, row: int, found: Found, start: int, stop: int) -> None:
    """Give the found neighbors from `start` to `stop` to the reduction, once for each tile."""
    # The two commonest cases get loops of their own.
    if are_added_under(PLAIN_EUCLIDEAN, candidates):
        over_tiles(reduction, added_under(PLAIN_EUCLIDEAN, candidates), row, found, start, stop)
    elif are_added_under(PLAIN_CHEBYSHEV, candidates):
        over_tiles(reduction, added_under(PLAIN_CHEBYSHEV, candidates), row, found, start, stop)
    else:
        over_tiles(reduction, candidates, row, found, start, stop)


@inlined
def over_tiles(reduction: Any, candidates: Candidates, row: int, found: Found, start: int, stop: int) -> None:
    for first_slot in range(0, len(candidates.caps), LANES):
        reduction.add(tile_at(candidates, first_slot, row), found, start, stop)
