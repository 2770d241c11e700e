"""From a user's X and y to a table, with a clear error for whatever cannot be one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rsreduce.base.errors import InputError, listed, unknown_name
from rsreduce.base.table import Array, Scale, Table
from rsreduce.data.preparation.frames import codes_of, matrix_of
from rsreduce.data.preparation.identifiers import find_identifiers
from rsreduce.data.preparation.labels import copies_of_target, labels_of
from rsreduce.data.preparation.survey import Survey, surveyed

LARGEST_VALUE = 1e150  # its square still fits a float


@dataclass(frozen=True)
class Encoded:
    """A table, and how it relates to the X and y it came from."""

    table: Table
    names: Sequence[Any]  # of all of X's columns
    positions: Array  # the column of X behind each attribute
    classes: list[Any]
    labelled: Array  # which rows of X are in the table
    identifiers: list[int]  # columns of X that were left out
    copies_of_target: list[int]  # so were these
    parsed: Sequence[int]  # columns of X whose text was read as numbers or dates

    def names_of(self, columns: Iterable[int]) -> list[str]:
        if isinstance(self.names, range):
            return [f"x{column}" for column in columns]
        return [str(self.names[column]) for column in columns]

    def column_notes(self) -> list[str]:
        """The columns that were left out, and why."""
        notes = []
        if self.identifiers:
            names = listed(self.names_of(self.identifiers))
            notes.append(f"Left out as identifiers: {names}. Set keep_identifiers to keep them.")
        if self.copies_of_target:
            notes.append(f"Left out because it is the target itself: {listed(self.names_of(self.copies_of_target))}.")
        return notes

    def notes(self) -> list[str]:
        notes = self.column_notes()
        if self.parsed:
            names = listed(self.names_of(self.parsed))
            notes.append(f"Text read as numbers or dates: {names}. List a column under nominal if it holds codes.")
        if unlabelled := len(self.labelled) - self.table.n_rows:
            notes.append(f"Rows left out because they have no label: {unlabelled}.")
        return notes


def encode(
    X: Any, y: Any, *, nominal: Any = (), scale: Scale = True, keep: Any = (), keep_identifiers: bool = False
) -> Encoded:
    """X and y as a table. The keywords are those of `reduce`."""
    matrix = matrix_of(X, lambda names: columns_named(nominal, names, "nominal"))
    values, names = matrix.values, matrix.names
    labels, classes = labels_of(y, X, len(values))
    declared, kept = columns_named(nominal, names, "nominal") & ~matrix.text, columns_named(keep, names, "keep")
    table = Table(values, matrix.text | declared, labels, scale, keep=tuple(kept.nonzero()[0].tolist()))
    survey = table.derived(surveyed)
    _check_magnitudes(values, survey, names)
    identifiers = (
        [] if keep_identifiers else [column for column in find_identifiers(matrix, survey) if not kept[column]]
    )
    if len(identifiers) == len(names):
        raise InputError("every column is an identifier; set keep_identifiers to use them anyway")
    copies = [column for column in copies_of_target(y, labels, matrix) if not kept[column]]
    left_out = sorted({*identifiers, *copies})
    if len(left_out) == len(names):
        raise InputError("X holds no attribute besides the target itself")
    # Whole numbers serve as codes already.
    if len(to_code := (declared & survey.has_fraction).nonzero()[0]):
        table = replace(table, values=values.copy())
        for column in to_code:
            table.values[:, column] = codes_of(values[:, column])
    labelled = labels >= 0
    if not labelled.all():
        table = table.rows(labelled)
    positions = np.arange(len(names))
    if left_out:
        positions = np.delete(positions, left_out)
        table = table.columns(positions)
    return Encoded(table, names, positions, classes, labelled, identifiers, copies, matrix.parsed)


def _check_magnitudes(values: Array, survey: Survey, names: Sequence[Any]) -> None:
    if max(survey.high.max(), -survey.low.min()) > LARGEST_VALUE:
        row, column = np.argwhere(np.abs(values) > LARGEST_VALUE)[0]
        value = values[row, column]
        cause = "an infinite value" if np.isinf(value) else f"{value:g}, beyond the limit of {LARGEST_VALUE:g},"
        raise InputError(f"column {names[column]!r} holds {cause} at row position {row}; use NaN for a gap")


def columns_named(given: Any, names: Sequence[Any], parameter: str) -> Array:
    """A mask of the columns, given "all", a mask, or column names and positions."""
    if isinstance(given, str) and given == "all":
        return np.ones(len(names), bool)
    if given is None:
        return np.zeros(len(names), bool)
    columns = [given] if np.isscalar(given) else list(given)
    if columns and all(isinstance(column, bool | np.bool_) for column in columns):
        if len(columns) != len(names):
            raise InputError(f"{parameter} has {len(columns)} flags for {len(names)} columns")
        return np.array(columns)
    mask = np.zeros(len(names), bool)
    positions = {name: position for position, name in enumerate(names)} if columns else {}
    for column in columns:
        if column in positions:
            mask[positions[column]] = True
        elif isinstance(column, int | np.integer) and 0 <= column < len(names):
            mask[column] = True
        else:
            raise InputError(f"{parameter}: " + unknown_name("column", column, map(str, names)))
    return mask
