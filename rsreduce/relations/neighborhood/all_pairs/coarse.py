"""Bounds on a count of neighbors from one byte for each value, which tests a word of rows at once.

Under a candidate, another row is a neighbor if their values differ by no more than its *leeway*: the root of what
the chosen attributes leave of the limit. Values and leeways are cut to *grains*, which leaves a few rows in doubt.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.integers import rounded_up
from rsreduce.base.lanes import (
    BLOCK,
    WORD,
    aligned,
    bit_count,
    bits_below,
    bytes_between,
    fill_bytes,
    greater,
    if_at_most,
    lesser,
    load_bytes,
    load_rough_block,
    minus,
    square_root,
    store,
    times_plus,
    to_bytes,
)
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.relations.neighborhood.kernels.distance import Space

_LARGEST_BYTE = 255
_INNER, _OUTER = 0, 1  # the rows of `leeways`: a difference below the first surely fits, and none from the second on
_ROUNDING = 0.01  # in grains, and far more than single precision loses


class Grains(NamedTuple):
    """The space's columns, rounded to bytes. A difference of two is wrong by at most one grain."""

    columns: Array  # in whole words
    per_unit: float


def grains_of(space: Space) -> Grains:
    n_rows, lows = len(space.labels), space.columns.min(axis=1)
    widest = max(float((space.columns.max(axis=1) - lows).max()), TOLERANCE)
    per_unit = (_LARGEST_BYTE - 1) / widest  # so the largest leeway is past every difference
    columns = aligned(len(lows), rounded_up(n_rows, WORD), dtype=np.uint8, make=np.zeros)
    columns[:, :n_rows] = np.rint((space.columns - lows[:, None]) * per_unit)
    return Grains(columns, per_unit)


@inlined
def fill_leeways(
    leeways: Array, per_unit: float, to_rows: Array, start: int, stop: int, limit: float, margin: float
) -> None:
    """For the rows from `start` to `stop`. The other rows in their words get none."""
    first, last = start // WORD * WORD, rounded_up(stop, WORD)
    reach, doubt = limit + margin, per_unit * np.sqrt(2 * margin)  # √a − √(a − b) is at most √b
    for at in range(first, last, BLOCK):
        to_block = load_rough_block(to_rows, at)
        root = square_root(greater(minus(reach, to_block), 0.0))
        inner = times_plus(root, per_unit, -doubt - _ROUNDING)
        outer = if_at_most(to_block, reach, times_plus(root, per_unit, 2 + _ROUNDING), 0.0)
        store(leeways[_INNER], at, _rounded_down(inner))
        store(leeways[_OUTER], at, _rounded_down(outer))
    leeways[:, first:start] = 0
    leeways[:, stop:last] = 0


@inlined
def _rounded_down(grains: Any) -> Any:
    return to_bytes(lesser(greater(grains, 0.0), _LARGEST_BYTE))


@inlined
def count_within(leeways: Array, column: Array, row: int, start: int, stop: int, enough: int) -> tuple[int, int]:
    """How many rows of a range are surely and possibly neighbors. It may stop where the first is past `enough`."""
    mine, inner, outer, surely, possibly = fill_bytes(column[row]), leeways[_INNER], leeways[_OUTER], 0, 0
    for at in range(start // WORD * WORD, stop, WORD):
        differences = bytes_between(load_bytes(column, at), mine)
        surely += bit_count(np.uint64(bits_below(differences, load_bytes(inner, at))))
        possibly += bit_count(np.uint64(bits_below(differences, load_bytes(outer, at))))
        if surely > enough:
            break
    return surely, possibly
