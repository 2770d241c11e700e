"""The rows and columns that an algorithm searches."""

from typing import Any

import numpy as np

from rsreduce.base.errors import InputError
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.fisher import fisher_ranking
from rsreduce.data.preparation.survey import surveyed


def gaps_are_values(params: dict[str, Any]) -> bool:
    """Then a row that is all gaps is a row like any other."""
    return params.get("gaps") == "value" and params.get("radius") is None


def empty_rows(table: Table) -> Array:
    """The rows that are all gaps, each of which would be everyone's neighbor."""
    if not table.derived(surveyed).has_gap.all():
        return np.empty(0, np.int64)
    suspects = np.flatnonzero(np.isnan(table.values[:, 0]))
    return suspects[np.isnan(table.values[suspects]).all(axis=1)]


def _without_empty_rows(table: Table) -> Table:
    empty = empty_rows(table)
    if len(empty) == table.n_rows:
        raise InputError("every value is missing")
    return table.rows(np.delete(np.arange(table.n_rows), empty)) if len(empty) else table


def prepared(table: Table, fisher: int | None, keep_empty_rows: bool) -> tuple[Table, Array]:
    """The table that an algorithm searches, and the column of `table` behind each of its attributes."""
    if not keep_empty_rows:
        table = _without_empty_rows(table)
    if fisher is None or fisher >= table.n_attributes:
        return table, np.arange(table.n_attributes)
    # Best first, so that a tie in the search goes to the higher Fisher score.
    best = table.derived(fisher_ranking)[:fisher]
    columns = np.concatenate([best, np.setdiff1d(np.array(table.keep, int), best)])
    table = table.columns(columns)
    return table if keep_empty_rows else _without_empty_rows(table), columns
