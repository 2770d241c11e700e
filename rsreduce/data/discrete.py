"""A table as small whole numbers, for the algorithms that need discrete values."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rsreduce.data.cacc import cacc_intervals
from rsreduce.table import Array, Table

MOST_WHOLE_VALUES = 20
GAP = 0
_CHUNK_CELLS = 500_000

IntervalCap = int | Literal["auto"] | None


@dataclass(frozen=True)
class Discrete:
    codes: Array  # rows × attributes, from 1, with GAP for a gap
    sizes: Array  # one more than each attribute's largest code
    cut: Array  # the attributes that CACC cut


def _chunks(length: int, other: int) -> Iterator[slice]:
    step = max(1, _CHUNK_CELLS // other)
    return (slice(start, start + step) for start in range(0, length, step))


def discretised(table: Table, max_intervals: IntervalCap) -> Discrete:
    values = table.values
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    codes, fractional = np.empty(values.shape, np.uint8), low % 1 > 0
    # Most columns are a few whole numbers, which become codes by a shift. Chunks keep the copies small.
    for rows in _chunks(*values.shape):
        shifted = np.fmax(values[rows] - low + 1, GAP)
        codes[rows] = np.minimum(shifted, 255)
        fractional |= (values[rows] > np.floor(values[rows])).any(axis=0)
    to_cut = fractional.copy()
    for column in np.flatnonzero(
        ~fractional & (high - low >= np.where(table.nominal, 255, MOST_WHOLE_VALUES))
    ).tolist():
        distinct = np.unique(values[:, column])
        to_cut[column] = not table.nominal[column] and (~np.isnan(distinct)).sum() > MOST_WHOLE_VALUES
        if not to_cut[column]:
            ranks = np.searchsorted(distinct, values[:, column]) + 1
            codes = _with_columns(codes, column, np.where(np.isnan(values[:, column]), GAP, ranks))
    cut = np.flatnonzero(to_cut)
    most = max(5, table.n_classes) if max_intervals == "auto" else max_intervals
    for part in _chunks(len(cut), table.n_rows):
        codes = _with_columns(codes, cut[part], cacc_intervals(values[:, cut[part]].T, table.labels, most).T)
    return Discrete(codes, codes.max(axis=0).astype(np.int64) + 1, cut)


def _with_columns(codes: Array, columns: Array | int, new: Array) -> Array:
    if new.max() > 255:
        codes = codes.astype(np.uint32, copy=False)
    codes[:, columns] = new
    return codes
