"""A table as small whole numbers, for the algorithms that need discrete values."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from rsreduce.base.compiled import kernel
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.discretisers import GAP, Cutting, Discretiser
from rsreduce.data.preparation.survey import cells_of, surveyed

MOST_WHOLE_VALUES = 20  # a numeric attribute with more, or with a fraction, is cut into intervals
_LARGEST_BYTE = 255
_ROWS_TO_SCREEN = 3 * MOST_WHOLE_VALUES  # mostly enough to show that an attribute has more


@dataclass(frozen=True)
class Discrete:
    """A table's codes. They are bytes, unless an attribute has too many values."""

    codes: Array  # rows × attributes, from 1, with GAP for a gap
    sizes: Array  # one more than each attribute's largest code
    cutting: Cutting


def discretised(table: Table, discretiser: Discretiser) -> Discrete:
    """Code small whole numbers as they are and other whole numbers by their rank, and cut the rest."""
    values, survey = table.values, table.derived(surveyed)
    codes, to_cut = _plus_one_as_bytes(values), survey.has_fraction.copy()
    largest = np.maximum(survey.high + 1, GAP)
    most_as_they_are = np.where(table.nominal, _LARGEST_BYTE - 1, MOST_WHOLE_VALUES)
    large = (~to_cut & ((survey.low < 0) | (largest > most_as_they_are))).nonzero()[0]
    if len(numeric := large[~table.nominal[large]]):
        to_cut[numeric] = _n_distinct(values[:_ROWS_TO_SCREEN, numeric]) > MOST_WHOLE_VALUES
    for column in large[~to_cut[large]].tolist():
        distinct = np.unique(values[:, column])
        to_cut[column] = not table.nominal[column] and (~np.isnan(distinct)).sum() > MOST_WHOLE_VALUES
        if not to_cut[column]:
            ranks = np.searchsorted(distinct, values[:, column]) + 1
            codes = _with_columns(codes, column, np.where(np.isnan(values[:, column]), GAP, ranks))
            largest[column] = codes[:, column].max()
    cut = to_cut.nonzero()[0]
    for some in _portions(cut, table.n_rows, discretiser):
        intervals = discretiser.intervals(values.T[some], table.labels)
        codes, largest[some] = _with_columns(codes, some, intervals.T), intervals.max(axis=1)
    cutting = Cutting(discretiser.title, cut, partial(_cuts, values, codes, cut, discretiser))
    return Discrete(codes, largest.astype(np.int64) + 1, cutting)


def _n_distinct(values: Array) -> Array:
    """By column, not counting gaps; but 1 for a column of nothing else."""
    in_order = np.sort(values, axis=0)
    return 1 + (in_order[1:] > in_order[:-1]).sum(axis=0)


def _portions(attributes: Array, n_rows: int, discretiser: Discretiser) -> Iterator[Array]:
    """A few attributes at a time, which saves memory, unless the discretiser has to see them all."""
    if discretiser.cuts_each_alone:
        yield from (attributes[some] for some in in_slices(len(attributes), n_rows))
    elif len(attributes):
        yield attributes


def _cuts(values: Array, codes: Array, cut: Array, discretiser: Discretiser) -> list[list[float]]:
    portions = (cut[some] for some in in_slices(len(cut), len(values)))
    return [each for some in portions for each in discretiser.cuts(values.T[some], codes.T[some])]


def with_gaps_as_values(discrete: Discrete) -> Discrete:
    """The same codes plus one, so that a gap is a value like any other."""
    dtype = np.uint32 if discrete.sizes.max() > _LARGEST_BYTE else np.uint8
    return Discrete(discrete.codes.astype(dtype) + 1, discrete.sizes + 1, discrete.cutting)


def _plus_one_as_bytes(values: Array) -> Array:
    """The codes of the columns that hold only small whole numbers. The others' are to be replaced."""
    codes = np.empty(values.shape, np.uint8)
    for rows in in_slices(*values.shape):
        _code_as_bytes(cells_of(values[rows]), codes[rows].ravel())
    return codes


@kernel
def _code_as_bytes(cells: Array, codes: Array) -> None:
    for index in range(len(cells)):
        value = cells[index]
        codes[index] = np.int32(value + 1 if (value >= 0) & (value < _LARGEST_BYTE) else GAP)


def _with_columns(codes: Array, columns: Array | int, new: Array) -> Array:
    if new.max() > _LARGEST_BYTE:
        codes = codes.astype(np.uint32, copy=False)
    codes[:, columns] = new
    return codes
