"""Reducing one table: the public `reduce`, and the preparation it shares with experiments."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from rsreduce.algorithms import algorithm_named
from rsreduce.data.encoding import encode
from rsreduce.data.fisher import fisher_ranking
from rsreduce.errors import InputError
from rsreduce.table import Array, Table


@dataclass(frozen=True)
class Result:
    """A reduct, and how the search came to it."""

    attributes: list[int]
    """Column positions in X, from 0, in the order they were picked."""
    names: list[str]
    """Their column names; x0, x1 and so on for an array."""
    scores: list[float]
    """The measure of the first one, two, … of `attributes`. Empty for `none`."""
    full_score: float | None
    """The measure of all the attributes that the search could pick from."""
    stop_reason: str
    notes: list[str]
    """What was left out or changed on the way."""
    subsets_scored: int
    rows_examined: int


def reduce(
    X: Any,
    y: Any,
    algorithm: str = "nrs",
    *,
    nominal: Any = (),
    scale: bool = True,
    prefilter: dict[str, int] | None = None,
    keep_identifiers: bool = False,
    keep_empty_rows: bool = False,
    **params: Any,
) -> Result:
    """Find a reduct of the columns of `X` for the classes `y`.

    Args:
        X: An array or DataFrame of raw values, with NaN or None for gaps. It is never changed.
        y: One label per row. Rows without a label are left out.
        algorithm: A name from `rsreduce algorithms`.
        nominal: Columns to treat as nominal besides text, categorical and boolean ones: names, positions,
            a mask or "all".
        scale: Whether numeric columns are min-max scaled first.
        prefilter: `{"fisher": k}` searches only the k attributes with the highest Fisher score.
        keep_identifiers: Whether row numbers and all-distinct text may be picked.
        keep_empty_rows: Whether rows that are all gaps take part.
        **params: The algorithm's own parameters, such as `radius`.

    Raises:
        InputError: The table or a parameter cannot be used. It is a ValueError.

    >>> from rsreduce import load_dataset
    >>> X, y = load_dataset("wine")
    >>> reduce(X, y, "nrs", radius=0.15, prune=False).attributes
    [12, 9, 6, 4, 10, 0]
    """
    chosen = algorithm_named(algorithm)
    reducer = chosen.recipe(**chosen.resolve(params))
    fisher = _fisher_size(prefilter)
    for name, flag in {
        "scale": scale,
        "keep_identifiers": keep_identifiers,
        "keep_empty_rows": keep_empty_rows,
    }.items():
        if flag not in (True, False):
            raise InputError(f"{name} should be True or False, but is {flag!r}")
    encoded = encode(X, y, nominal=nominal, scale=scale, keep_identifiers=keep_identifiers)
    table, columns = prepared(encoded.table, prefilter_for(chosen.name, fisher), keep_empty_rows)
    if table.n_classes < 2:
        raise InputError("one class only is left once the rows that are all gaps are left out")
    reduct = reducer(table)
    scores, full_score = reduct.explain()
    attributes = encoded.positions[columns[list(reduct.attributes)]].tolist()
    notes = encoded.notes()
    if empty := encoded.table.n_rows - table.n_rows:
        notes.append(f"Rows left out because they are all gaps: {empty}. Set keep_empty_rows to keep them.")
    if len(reduct.discretised):
        cut = encoded.positions[np.sort(columns[reduct.discretised])]
        more = f" and {len(cut) - 20:,} more" * (len(cut) > 20)
        notes.append(f"Discretised by CACC: {', '.join(encoded.names_of(cut[:20].tolist()))}{more}.")
    return Result(
        attributes,
        encoded.names_of(attributes),
        scores,
        full_score,
        reduct.stop_reason,
        notes,
        reduct.subsets_scored,
        reduct.rows_examined,
    )


def _fisher_size(prefilter: Any) -> int | None:
    match prefilter:
        case None:
            return None
        case {"fisher": int() | np.integer() as size, **others} if size >= 1 and not others:
            return int(size)
    raise InputError(f"prefilter should look like {{'fisher': 50}}, but is {prefilter!r}")


def prefilter_for(algorithm: str, fisher: int | None) -> int | None:
    """`none` stands for the whole table, so no prefilter applies to it."""
    return None if algorithm == "none" else fisher


def empty_rows(table: Table) -> Array:
    """The rows that are all gaps, each of which would be everyone's neighbor."""
    suspects = np.flatnonzero(np.isnan(table.values[:, 0]))
    return suspects[np.isnan(table.values[suspects]).all(axis=1)]


def _without_empty_rows(table: Table) -> Table:
    empty = empty_rows(table)
    if len(empty) == table.n_rows:
        raise InputError("every value is missing")
    return table.rows(np.delete(np.arange(table.n_rows), empty)) if len(empty) else table


def prepared(table: Table, fisher: int | None, keep_empty_rows: bool) -> tuple[Table, Array]:
    """The table that an algorithm searches, and the column of `table` behind each of its attributes."""
    tidy = (lambda kept: kept) if keep_empty_rows else _without_empty_rows
    table = tidy(table)
    if fisher is None or fisher >= table.n_attributes:
        return table, np.arange(table.n_attributes)
    # Best first, so that a tie in the search goes to the higher Fisher score.
    columns = table.derived(fisher_ranking)[:fisher]
    return tidy(table.columns(columns)), columns
