"""k-means from given centres, as scikit-learn's `KMeans` runs it, but with no BLAS and with exact ties.

Each row goes to its nearest centre, the first on a tie. Then in each round

1. each centre without rows takes the row that is farthest from its own centre, unless that distance is 0;
2. every centre moves to the mean of its rows, and the rows are given out again.

It stops after the round in which the centres' squared moves sum to at most `SETTLED` times the coordinates' mean
variance. Two shortcuts change no result. A centre that is more than twice a cluster's radius from that cluster's own
can take none of its rows. And a centre that stayed where it was can take no row from another that stayed.

Points and centres are rows × coordinates. Distances are squared, unless they are called lengths or radii.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.counting_sort import sort_by_key
from rsreduce.base.integers import rounded_up, without_lowest_bit
from rsreduce.base.lanes import (
    BLOCK,
    LANES,
    bits_at_most,
    fill_block,
    fill_lanes,
    if_at_most,
    load_block,
    load_lanes,
    lowest_bit,
    minus,
    plus,
    store,
    times,
)
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.base.watched import goes_on, run_watched

MOST_ROUNDS = 300
SETTLED = 1e-4
# Radii are widened by this share and by this length, so that neither rounding nor a tie hides a centre.
_SLACK = 1e-5


class _Listed(NamedTuple):
    """Some of the centres, laid out so that a block of them is measured at once."""

    numbers: Array  # rising
    coordinates: Array  # coordinates × centres, padded with infinity to whole blocks


def far_start_clusters(points: Array, k: int) -> Array:
    """Each row's cluster, by k-means from the far start.

    >>> far_start_clusters(np.array([[0.0], [0.1], [0.8], [1.0]]), 2).tolist()
    [1, 1, 0, 0]
    """
    return run_watched(_from_far_start, points, k, most_steps=points.size * k * MOST_ROUNDS)


@compiled
def _from_far_start(points: Array, k: int, watch: Array) -> Array:
    clusters = np.zeros(len(points), np.int64)
    k_means(points, far_start(points, k, watch), clusters, np.int64(MOST_ROUNDS), watch)
    return clusters


@compiled
def far_start(points: Array, k: int, watch: Array) -> Array:
    """k centres: the row farthest from the mean, then each time the row farthest from its nearest centre."""
    centres, distances = np.zeros((k, points.shape[1])), np.empty(len(points))
    origin = _mean(points)
    for centre in range(k):
        if not goes_on(watch, centre, k):
            break
        for row in range(len(points)):
            distance = squared_distance(points[row], origin)
            distances[row] = distance if centre <= 1 else min(distance, distances[row])
        origin = points[_farthest(distances)]
        copy_point(origin, centres[centre])
    return centres


@compiled
def k_means(points: Array, centres: Array, clusters: Array, most_rounds: int, watch: Array) -> None:
    """Move the centres, and write each row's cluster into `clusters`.

    `clusters` must hold a guess at first. Any will do, and a good one saves time.
    """
    if not goes_on(watch, 0, most_rounds):
        return
    distances, moves = np.empty(len(points)), np.zeros(len(centres))
    mean, spread = _mean(points), 0.0
    for row in range(len(points)):
        distances[row] = squared_distance(points[row], centres[clusters[row]])
        spread += squared_distance(points[row], mean)
    _give_out(points, centres, moves, np.ones(len(centres), np.bool_), clusters, distances, watch)
    for done in range(most_rounds):
        if not goes_on(watch, done, most_rounds):
            return
        _move_centres(points, centres, moves, clusters, distances)
        _give_out(points, centres, moves, moves > 0, clusters, distances, watch)
        if moves.sum() <= SETTLED * spread / points.size:
            return


@compiled
def _move_centres(points: Array, centres: Array, moves: Array, clusters: Array, distances: Array) -> None:
    """The two steps of a round, up to giving out the rows. `moves` gets the distance that each centre went."""
    sizes, sums = _sizes(clusters, len(centres)), np.zeros(centres.shape)
    for centre, size in enumerate(sizes.copy()):
        if size == 0:
            row = _farthest(distances)
            if distances[row] <= TOLERANCE:
                break
            sizes[clusters[row]] -= 1
            clusters[row], sizes[centre], distances[row] = centre, 1, 0.0
    for row, centre in enumerate(clusters):
        for index in range(points.shape[1]):
            sums[centre, index] += points[row, index]
    for centre, size in enumerate(sizes):
        moves[centre] = 0.0
        if size:
            for index in range(points.shape[1]):
                sums[centre, index] /= size
            moves[centre] = squared_distance(sums[centre], centres[centre])
            copy_point(sums[centre], centres[centre])


@compiled
def _give_out(
    points: Array, centres: Array, moves: Array, has_moved: Array, clusters: Array, distances: Array, watch: Array
) -> None:
    """Give each row to its nearest centre. `distances` are to the rows' own centres, at first as before the moves."""
    n_rows, k = len(points), len(centres)
    members, ends = np.empty(n_rows, np.int64), _sizes(clusters, k)
    sort_by_key(np.arange(n_rows), clusters, range(k), ends, members)
    everyone, movers = _listed(centres, np.ones(k, np.bool_)), _listed(centres, has_moved)
    near, tile = np.empty(k, np.int64), np.empty((points.shape[1] + 2, LANES))
    for own in range(k):
        rows, greatest = members[ends[own - 1] if own else 0 : ends[own]], 0.0
        for row in rows:
            greatest = max(greatest, distances[row])
        radius = (np.sqrt(greatest) + np.sqrt(moves[own])) * (1 + _SLACK) + _SLACK
        n_near = _centres_within(everyone if has_moved[own] else movers, centres[own], (2 * radius) ** 2, near)
        if not has_moved[own]:
            if n_near == 0:
                continue
            _insert_in_order(own, near, n_near)
            n_near += 1
        for start in range(0, len(rows), LANES):
            if not goes_on(watch, own, k):
                return
            _choose_nearest(points, rows[start : start + LANES], centres, near[:n_near], tile, clusters, distances)


@compiled
def _listed(centres: Array, wanted: Array) -> _Listed:
    numbers, count = np.empty(len(centres), np.int64), 0
    for centre in range(len(centres)):
        numbers[count] = centre
        count += wanted[centre]
    coordinates = np.full((centres.shape[1], rounded_up(count, BLOCK)), np.inf)
    for position in range(count):
        for index in range(centres.shape[1]):
            coordinates[index, position] = centres[numbers[position], index]
    return _Listed(numbers[:count], coordinates)


@inlined
def _centres_within(listed: _Listed, point: Array, limit: float, near: Array) -> int:
    """Write to `near` the listed centres within a distance of the point, and return how many there are."""
    count, width = 0, listed.coordinates.shape[1]
    for start in range(0, width, BLOCK):
        total = fill_block(0.0)
        for index in range(len(point)):
            difference = minus(load_block(listed.coordinates, index * width + start), point[index])
            total = plus(total, times(difference, difference))
        bits = bits_at_most(total, limit) & ((1 << min(BLOCK, len(listed.numbers) - start)) - 1)
        while bits:
            near[count] = listed.numbers[start + lowest_bit(bits)]
            count += 1
            bits = without_lowest_bit(bits)
    return count


@inlined
def _insert_in_order(number: int, numbers: Array, count: int) -> None:
    while count and numbers[count - 1] > number:
        numbers[count] = numbers[count - 1]
        count -= 1
    numbers[count] = number


@inlined
def _choose_nearest(
    points: Array, rows: Array, centres: Array, near: Array, tile: Array, clusters: Array, distances: Array
) -> None:
    """Give up to LANES rows to the nearest of the centres `near`. `tile` is room for their coordinates and answers."""
    n_coordinates = points.shape[1]
    for lane in range(LANES):
        row = rows[min(lane, len(rows) - 1)]
        for index in range(n_coordinates):
            tile[index, lane] = points[row, index]
    least, nearest = fill_lanes(np.inf), fill_lanes(0.0)
    for centre in near:
        total = fill_lanes(0.0)
        for index in range(n_coordinates):
            difference = minus(load_lanes(tile, index * LANES), centres[centre, index])
            total = plus(total, times(difference, difference))
        to_beat = plus(total, TOLERANCE)
        nearest = if_at_most(least, to_beat, nearest, centre)
        least = if_at_most(least, to_beat, least, total)
    store(tile, n_coordinates * LANES, nearest)
    store(tile, (n_coordinates + 1) * LANES, least)
    for lane, row in enumerate(rows):
        clusters[row], distances[row] = tile[n_coordinates, lane], tile[n_coordinates + 1, lane]


@compiled
def _sizes(clusters: Array, k: int) -> Array:
    sizes = np.zeros(k, np.int64)
    for cluster in clusters:
        sizes[cluster] += 1
    return sizes


@compiled
def _mean(points: Array) -> Array:
    mean = np.zeros(points.shape[1])
    for row in range(len(points)):
        for index in range(len(mean)):
            mean[index] += points[row, index]
    for index in range(len(mean)):
        mean[index] /= len(points)
    return mean


@inlined
def _farthest(distances: Array) -> int:
    """The first row of those that tie for the greatest distance."""
    farthest = 0
    for row in range(len(distances)):
        if distances[row] > distances[farthest] + TOLERANCE:
            farthest = row
    return farthest


@inlined
def copy_point(point: Array, into: Array) -> None:
    for index in range(len(point)):
        into[index] = point[index]


@inlined
def squared_distance(a: Array, b: Array) -> float:
    total = 0.0
    for index in range(len(a)):
        total += (a[index] - b[index]) ** 2
    return total
