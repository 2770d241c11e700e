"""Which of a sheet's columns are the target, the subjects and the attributes."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from rsreduce.base.errors import InputError, unknown_name
from rsreduce.base.table import Array
from rsreduce.data.dataset import Dataset
from rsreduce.data.files.cells import LARGEST_EXACT, is_number, number_in, text_of, tidy
from rsreduce.data.files.columns import TextColumn
from rsreduce.data.files.options import Column, FileOptions
from rsreduce.data.files.sheet import Sheet
from rsreduce.data.files.targets import check_last_column, default_target

_MANY_COLUMNS = 100


class ColumnNames:
    """A sheet's names, with x3 for an unnamed column at position 3."""

    def __init__(self, sheet: Sheet) -> None:
        self.names = [name or f"x{position}" for position, name in enumerate(sheet.names or [""] * sheet.width)]
        self._by_folded_name = defaultdict(list)
        for position, name in enumerate(self.names):
            self._by_folded_name[name.casefold()].append(position)

    def positions_of(self, name: str) -> list[int]:
        """The columns that are spelt so, or else those that are in another letter case."""
        alike = self._by_folded_name.get(name.casefold(), [])
        return [position for position in alike if self.names[position] == name] or alike


class Roles:
    """`target`, `groups`, `dropped` and `attributes` are positions among the sheet's columns."""

    def __init__(self, sheet: Sheet, options: FileOptions) -> None:
        self.sheet, self.options = sheet, options
        given = sheet.names or [""] * sheet.width
        self._lookup = ColumnNames(sheet)
        self.names = self._lookup.names
        self.groups = None if options.groups is None else self._position(options.groups)
        non_samples = {name.casefold() for name in sheet.non_samples}
        dropped = set(self.positions([name for name in options.drop if str(name).casefold() not in non_samples]))
        self.target = [] if options.labels else self.positions(options.target)
        self._target_is_a_guess = False
        if not self.target and not options.labels:
            position, self._target_is_a_guess = default_target(sheet, self.names, {*dropped, self.groups})
            self.target = [position]
        everything = options.nominal == ["all"] and not self._lookup.positions_of("all")
        self.nominal = {*sheet.nominal, *(range(sheet.width) if everything else self.positions(options.nominal))}
        subjects = [] if self.groups is None else [self.groups]
        sample_names = dropped & {0}  # by which labels may be joined
        self.columns = sheet.read({*self.nominal, *self.target, *subjects, *sample_names})
        if options.transpose and self.groups != 0 and self._names_the_samples(self.columns[0], given[0]):
            dropped.add(0)
        self.dropped = sorted({*dropped, *sheet.ignored} - {*self.target})
        taken = {*self.target, self.groups, *self.dropped}
        self.attributes = sorted(set(range(sheet.width)) - taken - self._spacing(given))
        self._missing = [_value_of(mark, sheet.decimal or ".") for mark in options.missing if is_number(mark)]
        self._categories_of_cells: dict[tuple[str, ...], pd.Categorical] = {}

    def _spacing(self, given: list[str]) -> set[int]:
        """The columns with neither a name nor a cell, which only space out a spreadsheet."""
        unnamed = [position for position, name in enumerate(given) if not name and not self.sheet.typed]
        suspects = [position for position in unnamed if not text_of(self.columns[position][0]).strip()]
        written = zip(suspects, self.sheet.written(suspects), strict=True)
        return {position for position, cells in written if not any(map(str.strip, cells))}

    @staticmethod
    def _names_the_samples(first: Array, name: str) -> bool:
        """Whether the first column is a transposed file's line of sample names, however few they are."""
        return (first.dtype == object or not name) and len(set(first)) == len(first)

    def positions(self, columns: Sequence[Column]) -> list[int]:
        return [self._position(column) for column in columns]

    def _position(self, column: Column) -> int:
        if isinstance(column, str):
            matching = self._lookup.positions_of(tidy(column))
            if len(matching) > 1:
                raise InputError(f"the columns at positions {matching} are all named {column!r}; give the position")
            if matching:
                return matching[0]
            if not re.fullmatch(r"-?\d+|first|last", column):
                hint = "" if self.sheet.names else "; with no header, give its position from 0"
                raise InputError(unknown_name("column", column, self.names) + hint)
            column = int({"first": "0", "last": "-1"}.get(column, column))
        if not -len(self.names) <= column < len(self.names):
            raise InputError(f"there is no column {column}; positions run from 0 to {len(self.names) - 1}")
        return column % len(self.names)

    def read(self, position: int, nominal: bool = True) -> Array:
        """A column as floats with NaN for gaps, as dates, or as text with None for gaps."""
        sheet, values = self.sheet, self.columns[position]
        if values.dtype == object:
            text = TextColumn(self.names[position], values, self.options, sheet.decimal, sheet.place, sheet.notes)
            measured = None if nominal else text.measurements()
            if measured is None and sheet.typed:  # its categories are spelt as they were meant
                return np.where(pd.Series(values).isin(["", *self.options.missing]), np.array(None), values)
            values = text.categories() if measured is None else measured
        if self._missing and values.dtype == float:
            return np.where(np.isin(values, np.array(self._missing, float)), np.nan, values)
        return values

    def dataset(self) -> Dataset:
        if not self.attributes:
            raise InputError("it has no columns besides the target")
        y = self.labels()
        if self._target_is_a_guess:
            check_last_column(y, {self.names[each]: self.columns[each] for each in self.attributes}, self.sheet)
        names = _numbered([self.names[position] for position in self.attributes])
        columns = dict(zip(names, map(self._attribute, self.attributes), strict=True))
        groups = None if self.groups is None else self.read(self.groups)
        return Dataset(_frame_of(columns), y, groups, self.sheet.notes)

    def _attribute(self, position: int) -> Array | pd.Categorical:
        if position in self.nominal and self.sheet.width > _MANY_COLUMNS and not self.sheet.typed:
            return self._categories_in_wide_table(position)
        values = self.read(position, position in self.nominal)
        is_nominal = position in self.nominal or values.dtype == object
        return pd.Categorical(whole_as_integers(values)) if is_nominal else values

    def _categories_in_wide_table(self, position: int) -> pd.Categorical:
        """Thousands of columns hold the same few cells, such as 0, 1 and 2, so each list of them is read once."""
        cell_of_row, distinct = pd.factorize(self.columns[position])
        cells = tuple(distinct)
        if cells in self._categories_of_cells:
            return self._categories_of_cells[cells].take(cell_of_row)
        n_notes = len(self.sheet.notes)
        categories = pd.Categorical(whole_as_integers(self.read(position)))
        if len(self.sheet.notes) == n_notes:  # a note names its column, so the next column needs its own
            first_rows = np.unique(cell_of_row, return_index=True)[1]
            self._categories_of_cells[cells] = categories.take(first_rows)
        return categories

    def labels(self) -> pd.Series:
        if len(self.target) == 1:
            return pd.Series(whole_as_integers(self.read(self.target[0])), name=self.names[self.target[0]])
        if not self.target:
            return pd.Series()
        flags = np.column_stack([self.read(position) == 1 for position in self.target])
        if (flags.sum(axis=1) != 1).any():
            raise InputError("several target columns must be indicators, with a single 1 in each row")
        classes = np.array([self.names[position] for position in self.target])
        return pd.Series(classes[flags.argmax(axis=1)], name="class")


def _value_of(mark: str, decimal: str) -> float | None:
    """A number that marks a gap. It may be given with a point, as YAML has it, for a file with decimal commas."""
    value = number_in(mark, decimal)
    return number_in(mark, "." if decimal == "," else ",") if value is None else value


def _frame_of(columns: dict[str, Any]) -> pd.DataFrame:
    """A narrow table is not copied. A wide one is faster as one matrix, now and in every later step."""
    if len(columns) > _MANY_COLUMNS and all(values.dtype == float for values in columns.values()):
        return pd.DataFrame(np.array(list(columns.values())).T, columns=list(columns), copy=False)
    return pd.DataFrame(columns, copy=len(columns) > _MANY_COLUMNS)


def whole_as_integers(values: Array) -> Array:
    """So that the class 1 is not shown as 1.0."""
    exact = values.dtype == float and (np.abs(values) < LARGEST_EXACT).all() and not (values % 1).any()
    return values.astype(np.int64) if exact else values


def _numbered(names: list[str]) -> list[str]:
    """Names made distinct: a repeated gene becomes TP53, TP53 (2)."""
    taken, seen, distinct = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return distinct
