"""The closest pairs of rows under all attributes, listed once for a whole sweep.

`gbfgs` scores the full set of attributes at every radius, and on each of its growing subsets of the rows. While the
radius is within the lists' reach, all those neighborhoods are found by filtering the same lists.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled
from rsreduce.base.integers import divided_up, without_lowest_bit
from rsreduce.base.lanes import BLOCK, lowest_bit
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on, run_watched
from rsreduce.relations.neighborhood.all_pairs import distances
from rsreduce.relations.neighborhood.all_pairs.distances import N_SEATS
from rsreduce.relations.neighborhood.kernels.distance import PLAIN_EUCLIDEAN, Space
from rsreduce.relations.neighborhood.kernels.label_entropy import entropy_of_counts, logarithms_up_to

if TYPE_CHECKING:
    from rsreduce.relations.neighborhood.relation import Universe

FEWEST_ROWS, MOST_ROWS = 2500, 16_384  # on other tables, listing costs more than it saves
FEWEST_RADII = 3  # that have asked for κ's entropy, before it counts as a sweep
MEAN_LENGTH = 100  # of a row's list, by which the reach is chosen
MOST_MEAN_LENGTH = 200  # the lists are given up past this, which is at most 40 MB
_SAMPLED_ROWS = 32


class ClosePairs(NamedTuple):
    """For each row of a whole table's space, the other rows within the reach."""

    reach: float
    starts: Array  # by row, and one more: where its stretch of the next two arrays starts
    others: Array
    distances: Array
    classes: Array  # by row
    pseudo_labels: Array  # rows × attributes
    logarithms: Array  # of 1, 2, 3 and so on


class Statistics(NamedTuple):
    """As those of the granules, for a single subset."""

    has_rival: Array
    pseudo_label_entropy: Array


def note_radius(universe: "Universe") -> None:
    """Record that κ's entropy is wanted under all attributes, and list the pairs if that makes it a sweep."""
    whole = universe.whole or universe
    if whole.space.metric == PLAIN_EUCLIDEAN and FEWEST_ROWS <= len(whole.rows) <= MOST_ROWS:
        limits: set[float] = whole.for_every_radius("limits of κ", set)
        limits.add(whole.space.limit)
        if len(limits) >= FEWEST_RADII:
            whole.for_every_radius("close pairs", lambda: _listed(whole))


def statistics(universe: "Universe", attributes: tuple[int, ...]) -> Statistics | None:
    """Under all the attributes in some order, or None if there are no lists that reach far enough."""
    whole, space = universe.whole or universe, universe.space
    pairs = whole.shared.get("close pairs")
    if pairs is None or space.metric != PLAIN_EUCLIDEAN or space.limit > pairs.reach:
        return None
    takes_part = np.zeros(universe.table.n_rows, bool)
    takes_part[universe.rows] = True
    has_rival, sums = _count(pairs, takes_part[whole.rows], space.limit, np.array(attributes))
    return Statistics(has_rival[None], sums[None] / len(attributes))


def _listed(whole: "Universe") -> ClosePairs | None:
    space, n_rows = whole.space, len(whole.rows)
    columns = distances.rough_columns(whole)
    if columns is None:
        return None
    room, labels = MOST_MEAN_LENGTH * n_rows, np.ascontiguousarray(whole.pseudo_labels[:-1].T, np.float32)
    lists = np.zeros(n_rows + 1, np.int64), np.empty(room, np.uint32), np.empty(room)
    pairs = ClosePairs(_reach(columns[:-2, :n_rows]), *lists, space.labels, labels, logarithms_up_to(n_rows))
    arguments = space._replace(limit=pairs.reach), columns, pairs
    return pairs if run_watched(_fill, *arguments, most_steps=n_rows * columns.size / BLOCK) else None


def _reach(columns: Array) -> float:
    """The squared distance within which a few rows have MEAN_LENGTH others, on average."""
    sample = columns.T[:: divided_up(columns.shape[1], _SAMPLED_ROWS)]
    squares = np.concatenate([np.square(columns - row[:, None]).sum(axis=0) for row in sample])
    rank = min(MEAN_LENGTH * len(sample), len(squares) - 1)
    return float(np.partition(squares, rank)[rank])


@compiled
def _fill(space: Space, columns: Array, pairs: ClosePairs, watch: Array) -> bool:
    """Fill the lists, and say whether they had room."""
    every_row, used = np.arange(len(space.labels)), 0
    rows = distances.rough_rows(space, columns, np.arange(len(space.columns) - 1))
    seats = distances.seats_for(rows)
    for start in range(0, len(every_row), N_SEATS):
        if not goes_on(watch, start, len(every_row)):
            return False
        run = every_row[start : start + N_SEATS]
        distances.measure(rows, run, seats)
        for seat, row in enumerate(run):
            for block in range(len(rows.blocks)):
                marked = np.int64(seats.bits[seat, block])
                while marked:
                    if used == len(pairs.others):
                        return False
                    other = block * BLOCK + lowest_bit(marked)
                    marked = without_lowest_bit(marked)
                    pairs.others[used], pairs.distances[used] = other, distances.exact(rows, row, other)
                    used += 1
            pairs.starts[row + 1] = used
    return True


@compiled
def _count(pairs: ClosePairs, takes_part: Array, limit: float, attributes: Array) -> tuple[Array, Array]:
    """For each row that takes part: whether it has a rival, and the sum of its entropies."""
    rows = np.flatnonzero(takes_part)
    has_rival, sums = np.zeros(len(rows), np.bool_), np.zeros(len(rows))
    neighbors, agreeing = np.empty(len(takes_part), np.uint32), np.empty(len(attributes), np.int32)
    logarithms, labels = pairs.logarithms, pairs.pseudo_labels
    for index, row in enumerate(rows):
        size = np.uint64(0)
        for entry in range(np.uint64(pairs.starts[row]), np.uint64(pairs.starts[row + 1])):
            # Each is written, and overwritten unless it is a neighbor: a branch here would be mispredicted.
            neighbors[size] = other = pairs.others[entry]
            size += np.uint64((pairs.distances[entry] <= limit) & takes_part[other])
        if size == 0:
            continue
        agreeing[:] = 0
        for other in neighbors[:size]:
            has_rival[index] |= pairs.classes[other] != pairs.classes[row]
            for attribute in range(len(agreeing)):
                agreeing[attribute] += labels[other, attribute] == labels[row, attribute]
        for attribute in attributes:
            sums[index] += entropy_of_counts(size, agreeing[attribute], logarithms)
    return has_rival, sums
