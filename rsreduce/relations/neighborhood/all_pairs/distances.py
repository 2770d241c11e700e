"""Rough Euclidean distances from a row to all others. They come from dot products, at one operation for a term."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.integers import rounded_up
from rsreduce.base.lanes import (
    BLOCK,
    CACHE_LINE_BYTES,
    WORD,
    aligned,
    bits_at_most,
    fill_rough_block,
    lesser,
    load_rough_block,
    minus,
    plus,
    store,
    times_plus,
)
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.relations.neighborhood.kernels.distance import PLAIN_EUCLIDEAN, Space, term

if TYPE_CHECKING:
    from rsreduce.relations.neighborhood.relation import Universe

N_SEATS = 4  # each block that is loaded serves so many rows
_LARGEST_VALUE = 1e12  # sums of squares of such values fit a float32
_ROUNDING = float(np.finfo(np.float32).eps)  # twice the relative error of one operation
_OTHER_ROUNDINGS = 8  # besides one for each chosen attribute: of the values, and of a candidate's term


class RoughRows(NamedTuple):
    """The rows under the chosen attributes."""

    space: Space
    chosen: Array
    columns: Array  # as `rough_columns` gives them
    blocks: Array  # blocks × (chosen + 1) × BLOCK: the values, and then their sum of squares
    error: float  # of a distance, as a share of the squares that went into it


class Seats(NamedTuple):
    """One thread's distances from N_SEATS rows to all rows."""

    to_rows: Array  # seats × rows; NaN for the row itself
    bits: Array  # seats × blocks: the marks
    reach: Array  # by seat: the rough distance past which no row is a neighbor
    least: Array  # seats × BLOCK: the least distance in each lane of the blocks
    factors: Array  # (chosen + 1) × seats: −2 times the seated rows' values, and then their sums of squares


def rough_columns(universe: "Universe") -> Array | None:
    """The space's columns less their means, and then each row's largest square among those. NaN past the last row.

    None if the values are too large for single precision.
    """
    return universe.for_every_radius("rough columns", lambda: _centred_columns(universe.space))


def _centred_columns(space: Space) -> Array | None:
    n_rows, centred = len(space.labels), space.columns - space.columns.mean(axis=1, keepdims=True)
    largest = np.maximum(centred.max(axis=0), -centred.min(axis=0))
    if not largest.max() < _LARGEST_VALUE:
        return None
    columns = aligned(len(centred) + 1, rounded_up(n_rows, WORD), dtype=np.float32)
    columns[:-1, :n_rows], columns[-1, :n_rows], columns[:, n_rows:] = centred, largest**2, np.nan
    return columns


@compiled
def aligned_floats(size: int) -> Array:
    """Like `aligned`, for compiled code. On a small table, setting up in Python would take as long as the work."""
    raw = np.empty(size + CACHE_LINE_BYTES, np.float32)
    start = -np.int64(raw.ctypes.data) % CACHE_LINE_BYTES // raw.itemsize
    return raw[start : start + size]


@compiled
def rough_rows(space: Space, columns: Array, chosen: Array) -> RoughRows:
    n_blocks, depth = columns.shape[1] // BLOCK, len(chosen) + 1
    blocks = aligned_floats(n_blocks * depth * BLOCK).reshape((n_blocks, depth, BLOCK))
    _fill_blocks(columns, chosen, len(space.columns) - 1, blocks)
    return RoughRows(space, chosen, columns, blocks, (len(chosen) + _OTHER_ROUNDINGS) * _ROUNDING)


@compiled
def seats_for(rows: RoughRows) -> Seats:
    n_blocks, depth, _ = rows.blocks.shape
    return Seats(
        to_rows=aligned_floats(N_SEATS * n_blocks * BLOCK).reshape((N_SEATS, n_blocks * BLOCK)),
        bits=np.empty((N_SEATS, n_blocks), np.uint32),
        reach=np.empty(N_SEATS, np.float32),
        least=np.empty((N_SEATS, BLOCK), np.float32),
        factors=np.empty((depth, N_SEATS), np.float32),
    )


@inlined
def _fill_blocks(columns: Array, chosen: Array, constant_attribute: int, blocks: Array) -> None:
    depth, width = blocks.shape[1], columns.shape[1]
    for block in range(len(blocks)):
        squares = load_rough_block(columns, constant_attribute * width + block * BLOCK)  # 0, or NaN past the rows
        for index, attribute in enumerate(chosen):
            values = load_rough_block(columns, attribute * width + block * BLOCK)
            store(blocks, (block * depth + index) * BLOCK, values)
            squares = times_plus(values, values, squares)
        store(blocks, (block * depth + depth - 1) * BLOCK, squares)


@inlined
def margin(rows: RoughRows, row: int, distance: Any) -> Any:
    """The most by which a rough distance of about this size from a row is wrong, with any candidate added.

    Between x and y the error grows with (|x| + |y|)². As |y| ≤ |x| + √distance, that is at most 8 |x|² + 2 distance.
    """
    squares = rows.blocks[row // BLOCK, len(rows.chosen), row % BLOCK] + rows.columns[-1, row]
    return times_plus(distance, 2 * rows.error, 8 * rows.error * squares + TOLERANCE)


@inlined
def measure(rows: RoughRows, seated: Array, seats: Seats) -> None:
    """Seat up to N_SEATS rows, fill their distances, and mark the rows that may be their neighbors."""
    n_chosen, factors, limit = len(rows.chosen), seats.factors, rows.space.limit
    for seat in range(N_SEATS):
        row = seated[min(seat, len(seated) - 1)]
        values = rows.blocks[row // BLOCK, :, row % BLOCK]
        for attribute in range(n_chosen):
            factors[attribute, seat] = -2 * values[attribute]
        factors[n_chosen, seat] = values[n_chosen]
        seats.reach[seat] = limit + margin(rows, row, limit)
    # The four seats are written out, since only variables stay in registers.
    least_0 = least_1 = least_2 = least_3 = fill_rough_block(np.inf)
    for block in range(len(rows.blocks)):
        start = block * (n_chosen + 1) * BLOCK
        squares, factor = load_rough_block(rows.blocks, start + n_chosen * BLOCK), factors[np.uint64(n_chosen)]
        sum_0, sum_1 = plus(squares, factor[0]), plus(squares, factor[1])
        sum_2, sum_3 = plus(squares, factor[2]), plus(squares, factor[3])
        for attribute in range(n_chosen):
            values, factor = load_rough_block(rows.blocks, start + attribute * BLOCK), factors[np.uint64(attribute)]
            sum_0, sum_1 = times_plus(values, factor[0], sum_0), times_plus(values, factor[1], sum_1)
            sum_2, sum_3 = times_plus(values, factor[2], sum_2), times_plus(values, factor[3], sum_3)
        least_0, least_1 = _note(seats, 0, block, sum_0, least_0), _note(seats, 1, block, sum_1, least_1)
        least_2, least_3 = _note(seats, 2, block, sum_2, least_2), _note(seats, 3, block, sum_3, least_3)
    for seat, least in enumerate((least_0, least_1, least_2, least_3)):
        row = seated[min(seat, len(seated) - 1)]
        store(seats.least, seat * BLOCK, least)
        seats.to_rows[seat, row] = np.nan
        seats.bits[seat, row // BLOCK] &= ~(1 << row % BLOCK)


@inlined
def _note(seats: Seats, seat: int, block: int, to_block: Any, least: Any) -> Any:
    store(seats.to_rows, seat * seats.to_rows.shape[1] + block * BLOCK, to_block)
    seats.bits[seat, np.uint64(block)] = bits_at_most(to_block, seats.reach[seat])
    return lesser(to_block, least)


@inlined
def with_column(to_rows: Array, column: Array, mine: float, block: int) -> Any:
    """A seat's distances to a block with one more attribute, on which its value is `mine`."""
    difference = minus(load_rough_block(column, block * BLOCK), mine)
    return times_plus(difference, difference, load_rough_block(to_rows, block * BLOCK))


@inlined
def exact_term(rows: RoughRows, attribute: int, row: int, other: int) -> Any:
    column = rows.space.columns[np.uint64(attribute)]
    return term(PLAIN_EUCLIDEAN, column[np.uint64(row)], column[np.uint64(other)], np.inf)


@inlined
def exact(rows: RoughRows, row: int, other: int) -> float:
    """The distance under the chosen attributes, summed in the walk's order."""
    distance = 0.0
    for attribute in rows.chosen:
        distance += exact_term(rows, attribute, row, other)
    return distance
