"""What one pass over a table tells about each column. The checks, the coding and the advice all share it."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.lanes import (
    LANES,
    distance_between,
    fill_lanes,
    greater,
    if_equal,
    largest_lane,
    least_lane,
    lesser,
    load_lanes,
    minus,
    plus,
    store,
)
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array, Table

_WHOLE_FROM = 2.0**52  # floats this large hold no fraction, so adding it rounds one away
_ROWS_PER_TILE = 16
# A column's *findings*, before any value: the least, the greatest, the largest fraction, and 1 if there is a gap.
_NO_FINDINGS = (np.inf, -np.inf, 0.0, 0.0)


class Survey(NamedTuple):
    """By column. One that is all gaps has a `low` of infinity and a `high` of minus infinity."""

    low: Array
    high: Array
    has_fraction: Array
    has_gap: Array


def surveyed(table: Table) -> Survey:
    """Call it as `table.derived(surveyed)`, so that the pass is made once."""
    values, n_columns = table.values, table.n_attributes
    findings = np.empty((len(_NO_FINDINGS), n_columns + LANES))  # the last vector of a row may run past its end
    findings.T[:] = _NO_FINDINGS
    if values.flags.f_contiguous:
        _survey_by_column(cells_of(values.T), n_columns, findings)
    else:
        for rows in in_slices(*values.shape):
            _survey_by_row(cells_of(values[rows]), n_columns, findings)
    low, high, fraction, gap = findings[:, :n_columns]
    return Survey(low, high, fraction > 0, gap > 0)


def cells_of(values: Array) -> Array:
    """The values row after row. They are read-only whatever the caller's array is, so that one compilation serves."""
    cells = np.asarray(values, np.float64).ravel()
    cells.flags.writeable = False
    return cells


@kernel
def _survey_by_column(cells: Array, n_columns: int, findings: Array) -> None:
    n_rows = len(cells) // n_columns
    for column in range(n_columns):
        start, stop = column * n_rows, (column + 1) * n_rows
        end_of_vectors = stop - n_rows % LANES
        in_lanes = fill_lanes(np.inf), fill_lanes(-np.inf), fill_lanes(0.0), fill_lanes(0.0)
        for cell in range(start, end_of_vectors, LANES):
            in_lanes = _with_value(in_lanes, load_lanes(cells, cell))
        low, high, fraction, gap = in_lanes
        found = least_lane(low), largest_lane(high), largest_lane(fraction), largest_lane(gap)
        for cell in range(end_of_vectors, stop):
            found = _with_value(found, cells[cell])
        findings[0, column], findings[1, column], findings[2, column], findings[3, column] = found


@kernel
def _survey_by_row(cells: Array, n_columns: int, findings: Array) -> None:
    low, high, fraction, gap = findings[0], findings[1], findings[2], findings[3]
    # In the last rows, a vector would run past the end of the table.
    n_rows_in_lanes = max(0, len(cells) - LANES) // n_columns
    for first_row in range(0, n_rows_in_lanes, _ROWS_PER_TILE):
        for at in range(0, n_columns, LANES):
            in_lanes = load_lanes(low, at), load_lanes(high, at), load_lanes(fraction, at), load_lanes(gap, at)
            for row in range(first_row, min(first_row + _ROWS_PER_TILE, n_rows_in_lanes)):
                in_lanes = _with_value(in_lanes, load_lanes(cells, row * n_columns + at))
            store(low, at, in_lanes[0])
            store(high, at, in_lanes[1])
            store(fraction, at, in_lanes[2])
            store(gap, at, in_lanes[3])
    for start in range(n_rows_in_lanes * n_columns, len(cells), n_columns):
        for at, value in enumerate(cells[start : start + n_columns]):
            low[at], high[at], fraction[at], gap[at] = _with_value((low[at], high[at], fraction[at], gap[at]), value)


@inlined
def _with_value(found: Any, value: Any) -> Any:
    """The findings after one more value, or one more in each lane."""
    low, high, fraction, gap = found
    size = lesser(distance_between(value, 0.0), _WHOLE_FROM)
    from_whole = distance_between(size, minus(plus(size, _WHOLE_FROM), _WHOLE_FROM))
    return lesser(value, low), greater(value, high), greater(from_whole, fraction), if_equal(value, value, gap, 1.0)
