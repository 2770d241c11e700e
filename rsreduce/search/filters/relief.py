"""The weights of ReliefF.

Rows take their turn in *batches*, so that no n × n matrix is made. For each batch, one sweep over the attributes sums
the distances to all rows, and a second sums the differences from the nearest. A sweep copies a *portion* of the
attributes at a time, scaled, into an array that stays in the cache. Rows are numbered in the order of their classes.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.integers import divided_up, rounded_up, without_lowest_bit
from rsreduce.base.lanes import BLOCK, aligned, bits_at_most, load_block, lowest_bit, plus, store, times
from rsreduce.base.table import TOLERANCE, Array, Table
from rsreduce.base.watched import goes_on, run_watched
from rsreduce.data.preparation.scaling import LinearScaling, fitted_scaling, scaled_values
from rsreduce.relations.base import rows_by_class
from rsreduce.relations.neighborhood.kernels.distance import MANHATTAN, Metric, term

WIDEST_PORTION = 128
# A single portion is copied once. Several are copied for each batch, which a larger batch makes up for.
BATCH_FOR_ONE_PORTION, BATCH_FOR_SEVERAL = 16, 256
_ROWS_PER_LOAD = 4  # are measured against a block while it is in the registers
_PLAIN_MANHATTAN = MANHATTAN._replace(plain=True)


class _Source(NamedTuple):
    """A table as it lies in memory, and how to scale it."""

    cells: Array
    row_offsets: Array  # where in `cells` each row starts
    attribute_step: int
    low: Array
    factor: Array
    caps: Array  # each attribute's largest difference, padded to whole portions
    labels: Array
    class_starts: Array


class _Room(NamedTuple):
    blocks: Array  # a portion, as blocks of rows × attributes × BLOCK
    by_row: Array  # a portion, as rows × attributes padded to whole blocks
    distances: Array  # batch × rows, with a spare block
    nearest: Array  # k rows of one class
    neighbors: Array  # batch × the nearest of every class
    shares: Array  # what each of those counts for
    n_neighbors: Array


def relief_weights(table: Table, k: int) -> Array:
    """For each attribute, how much more a row differs from its k nearest of each other class than of its own."""
    n_rows, n_attributes, k = table.n_rows, table.n_attributes, min(k, table.n_rows)
    width = min(n_attributes, WIDEST_PORTION)
    batch = BATCH_FOR_ONE_PORTION if width == n_attributes else BATCH_FOR_SEVERAL
    n_blocks, most_neighbors = divided_up(n_rows, BLOCK), min(n_rows, k * table.n_classes)
    room = _Room(
        blocks=aligned(n_blocks, width, BLOCK, make=np.zeros),
        by_row=aligned(n_rows, rounded_up(width, BLOCK), make=np.zeros),
        distances=aligned(batch, (n_blocks + 1) * BLOCK),
        nearest=np.empty(k, np.int64),
        neighbors=np.empty((batch, most_neighbors), np.int64),
        shares=np.empty((batch, most_neighbors)),
        n_neighbors=np.empty(batch, np.int64),
    )
    return run_watched(_weights, _source_of(table), room, most_steps=n_rows**2 * (n_attributes + k))


def _source_of(table: Table) -> _Source:
    values, scaling, order = table.values, table.derived(fitted_scaling), rows_by_class(table.labels)
    # The kernel multiplies by 1 / span, which a span of 1e-310 does not have.
    if not isinstance(scaling, LinearScaling) or scaling.span.min() < np.finfo(float).tiny:
        values, scaling = table.derived(scaled_values), LinearScaling(*np.tile([[0.0], [1.0]], table.n_attributes))
    by_column = values.flags.f_contiguous
    cells = values.ravel("F" if by_column else "C")
    cells.flags.writeable = False  # whatever the caller's array is, so that one compilation serves
    return _Source(
        cells=cells,
        row_offsets=order.astype(np.uint64) * (1 if by_column else table.n_attributes),
        attribute_step=table.n_rows if by_column else 1,
        low=scaling.low,
        factor=1 / scaling.span,
        caps=np.append(np.where(table.nominal, 1.0, np.inf), np.full(WIDEST_PORTION, np.inf)),
        labels=table.labels[order].astype(np.int64),
        class_starts=np.append(0, np.cumsum(np.bincount(table.labels))),
    )


@compiled
def _weights(source: _Source, room: _Room, watch: Array) -> Array:
    n_rows, n_attributes, width, batch = len(source.labels), len(source.low), room.blocks.shape[1], len(room.distances)
    weights, is_plain, is_symmetric = np.zeros(len(source.caps)), True, n_rows <= batch
    for first in range(0, n_rows, batch):
        rows, must_copy = range(first, min(first + batch, n_rows)), first == 0 or width < n_attributes
        room.distances[:] = 0.0
        for start in range(0, n_attributes, width):
            if not goes_on(watch, first, n_rows):
                return weights[:n_attributes]
            portion = range(start, min(start + width, n_attributes))
            if must_copy:
                is_plain &= _copy_to_blocks(source, portion, room.blocks)
            if is_plain:
                _add_distances(_PLAIN_MANHATTAN, source.caps, portion, rows, is_symmetric, room)
            else:
                _add_distances(MANHATTAN, source.caps, portion, rows, is_symmetric, room)
        if is_symmetric:
            for row in rows:
                for later in range(row + 1, n_rows):
                    room.distances[row, later] = room.distances[later, row]
        for row in rows:
            _list_neighbors(source, row, row - first, room)
        for start in range(0, n_attributes, width):
            if must_copy:
                _copy_by_row(source, range(start, min(start + width, n_attributes)), room.by_row)
            if is_plain:
                _add_differences(_PLAIN_MANHATTAN, source.caps, start, rows, room, weights)
            else:
                _add_differences(MANHATTAN, source.caps, start, rows, room, weights)
    return weights[:n_attributes]


@inlined
def _copy_to_blocks(source: _Source, portion: Any, blocks: Array) -> bool:
    """Returns whether the portion is plain: numeric, and without gaps."""
    is_plain = True
    for index, attribute in enumerate(portion):
        cells, low, factor = (
            source.cells[attribute * source.attribute_step :],
            source.low[attribute],
            source.factor[attribute],
        )
        is_plain &= np.isinf(source.caps[attribute])
        for block in range(len(blocks)):
            into = blocks[block, index]
            for lane, offset in enumerate(source.row_offsets[block * BLOCK : (block + 1) * BLOCK]):
                into[np.uint64(lane)] = (cells[offset] - low) * factor
                is_plain &= not np.isnan(cells[offset])
    return is_plain


@inlined
def _copy_by_row(source: _Source, portion: Any, by_row: Array) -> None:
    low, factor = source.low[portion.start : portion.stop], source.factor[portion.start : portion.stop]
    for row, offset in enumerate(source.row_offsets):
        cells, into = source.cells[np.int64(offset) + portion.start * source.attribute_step :], by_row[row]
        for index in range(len(low)):
            into[index] = (cells[np.uint64(index * source.attribute_step)] - low[index]) * factor[index]


@inlined
def _add_distances(metric: Metric, caps: Array, portion: Any, rows: Any, only_earlier: bool, room: _Room) -> None:
    """Add the portion's terms to the distances from a batch to all rows, or at least to the earlier ones."""
    blocks, distances, stride = room.blocks, room.distances, room.distances.shape[1]
    for block in range(len(blocks)):
        for row in range(block * BLOCK if only_earlier else rows.start, rows.stop, _ROWS_PER_LOAD):
            place, own, lane = (row - rows.start) * stride + block * BLOCK, blocks[row // BLOCK], row % BLOCK
            a, b = load_block(distances, place), load_block(distances, place + stride)
            c, d = load_block(distances, place + 2 * stride), load_block(distances, place + 3 * stride)
            for index, attribute in enumerate(portion):
                others, cap = load_block(blocks, (block * blocks.shape[1] + index) * BLOCK), caps[attribute]
                a = plus(a, term(metric, others, own[index, lane], cap))
                b = plus(b, term(metric, others, own[index, lane + 1], cap))
                c = plus(c, term(metric, others, own[index, lane + 2], cap))
                d = plus(d, term(metric, others, own[index, lane + 3], cap))
            store(distances, place, a)
            store(distances, place + stride, b)
            store(distances, place + 2 * stride, c)
            store(distances, place + 3 * stride, d)


@inlined
def _list_neighbors(source: _Source, row: int, slot: int, room: _Room) -> None:
    """Note a row's nearest of every class, and their shares of the weights, in its slot of the batch."""
    own, starts, n_rows, total = source.labels[row], source.class_starts, len(source.labels), 0
    n_of_other_classes = n_rows - (starts[own + 1] - starts[own])
    for label in range(len(starts) - 1):
        count = _find_nearest(room.distances[slot], starts[label], starts[label + 1], row, room.nearest)
        share = -1.0 if label == own else (starts[label + 1] - starts[label]) / n_of_other_classes
        for other in room.nearest[:count]:
            room.neighbors[slot, total], room.shares[slot, total] = other, share / count / n_rows
            total += 1
    room.n_neighbors[slot] = total


@inlined
def _find_nearest(distances: Array, start: int, stop: int, row: int, nearest: Array) -> int:
    """Fill `nearest` from the rows `start` to `stop` but `row`, the first on a tie, and return how many it holds."""
    count, to_beat = 0, np.inf
    for first in range(start, stop, BLOCK):
        bits = bits_at_most(load_block(distances, first), to_beat)
        while bits:
            other = first + lowest_bit(bits)
            bits = without_lowest_bit(bits)
            if other >= stop or other == row or distances[other] > to_beat:
                continue
            count = min(count + 1, len(nearest))
            place = count - 1
            while place and distances[other] < distances[nearest[place - 1]] - TOLERANCE:
                nearest[place] = nearest[place - 1]
                place -= 1
            nearest[place] = other
            if count == len(nearest):
                to_beat = _just_below(distances[nearest[-1]])
    return count


@inlined
def _just_below(distance: float) -> float:
    """The greatest distance that does not tie with this one. Past 4,000 or so, floats are too coarse to subtract."""
    return min(distance - TOLERANCE, np.nextafter(distance, -np.inf))


@inlined
def _add_differences(metric: Metric, caps: Array, start: int, rows: Any, room: _Room, weights: Array) -> None:
    """Add the batch's differences from its neighbors to the weights of the portion that begins at `start`."""
    by_row, stride = room.by_row, room.by_row.shape[1]
    for offset in range(0, stride, BLOCK):
        total, cap = load_block(weights, start + offset), load_block(caps, start + offset)
        for slot, row in enumerate(rows):
            own = load_block(by_row, row * stride + offset)
            for index in range(room.n_neighbors[slot]):
                other = load_block(by_row, room.neighbors[slot, index] * stride + offset)
                total = plus(total, times(term(metric, other, own, cap), room.shares[slot, index]))
        store(weights, start + offset, total)
