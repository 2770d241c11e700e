"""A config given as a dict, which may hold tables and NumPy's values where a file has only text."""

import logging
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from rsreduce.base import limits
from rsreduce.base.errors import InputError
from rsreduce.base.table import Array
from rsreduce.data.dataset import Dataset
from rsreduce.data.files.options import Column, FileOptions
from rsreduce.data.files.sheet import Sheet
from rsreduce.data.files.targets import check_last_column, default_target
from rsreduce.data.preparation.encoding import columns_named

# The reading options that make sense without a file.
COLUMN_ROLES = {"target", "drop", "nominal", "groups"}

logger = logging.getLogger("rsreduce")


@dataclass(frozen=True, eq=False)
class TableInMemory:
    """A data set's `data`. Its labels and subjects are either given apart, or among its columns."""

    frame: pd.DataFrame
    labels: Any = None
    groups: Any = None

    def __str__(self) -> str:
        return f"a table in memory, {len(self.frame)} × {self.frame.shape[1]}"

    def dataset(self, options: FileOptions) -> Dataset:
        """The table with its columns in their roles."""
        used = self._positions(options.drop, "drop")
        labels, groups = self.labels, self.groups
        used += self._positions_of_copy(labels) + self._positions_of_copy(groups)
        if options.groups is not None:
            [position] = self._positions([options.groups], "groups")
            groups, used = self.frame.iloc[:, position], [*used, position]
        if labels is None:
            if len(options.target) > 1:
                raise InputError("target should be one column")
            [target] = self._positions(options.target, "target") or [self._default_target(used)]
            labels, used = self.frame.iloc[:, target], [*used, target]
        attributes = self.frame.copy(deep=False)
        everything = options.nominal == ["all"] and "all" not in self.frame.columns
        for position in range(attributes.shape[1]) if everything else self._positions(options.nominal, "nominal"):
            attributes.isetitem(position, attributes.iloc[:, position].astype("category"))
        attributes = attributes.iloc[:, np.setdiff1d(np.arange(attributes.shape[1]), used)]
        return Dataset(attributes, labels, self._one_for_each_row(groups))

    def as_test_of(self, training: Dataset, subjects: Hashable | None) -> Dataset:
        """The table as the test rows of another, whose target and subjects it has under the same names."""
        labels, target = self.labels, getattr(training.y, "name", None)
        if labels is None:
            if target is None or target not in self.frame.columns:
                raise InputError("give it as (X, y), or with a column named as the training table's target")
            labels = self.frame[target]
        has_subjects = subjects is not None and subjects in self.frame.columns
        return Dataset(self.frame, labels, self.frame[subjects].to_numpy() if has_subjects else None)

    def name_of_subjects(self, options: FileOptions) -> Hashable | None:
        """The name of the column of subjects, however it was given."""
        if options.groups is None:
            return getattr(self.groups, "name", None)
        return self.frame.columns[self._positions([options.groups], "groups")[0]]

    def _positions_of_copy(self, given: Any) -> list[int]:
        """Where the table still has a column that was given apart, as in `{"data": frame, "target": frame.kind}`."""
        name = getattr(given, "name", None)
        if name is None:
            return []
        values = pd.Series(np.asarray(given))
        namesakes = [position for position, column in enumerate(self.frame.columns) if column == name]
        return [each for each in namesakes if values.equals(pd.Series(np.asarray(self.frame.iloc[:, each])))]

    def _default_target(self, used: list[int]) -> int:
        """By the rules for a file."""
        names = [str(name) for name in self.frame.columns]
        sheet = Sheet(names=names, columns=[])
        target, is_a_guess = default_target(sheet, names, used)
        if is_a_guess:
            others = set(range(len(names))) - {target, *used}
            columns = {names[each]: self.frame.iloc[:, each].to_numpy() for each in sorted(others)}
            check_last_column(self.frame.iloc[:, target], columns, sheet)
            logger.warning("%s", sheet.notes[-1])
        return target

    def _positions(self, columns: list[Column], role: str) -> list[int]:
        names = list(self.frame.columns)
        from_start = [each + len(names) if isinstance(each, int) and each < 0 else each for each in columns]
        return np.flatnonzero(columns_named(from_start, names, role)).tolist()

    def _one_for_each_row(self, groups: Any) -> Array | None:
        if groups is None:
            return None
        if np.shape(groups) != (len(self.frame),):
            raise InputError(f"groups must be a column's name, or hold one value for each of {len(self.frame)} rows")
        return np.asarray(groups)


def plain_content(config: Mapping[str, Any]) -> dict[str, Any]:
    """The config as YAML would give it, but for the code and the tables that it holds."""
    content = dict(config)
    if "datasets" in content:
        entries = content["datasets"]
        if _is_pair(entries) or not isinstance(entries, list | tuple):
            entries = [entries]
        content["datasets"] = [_with_lists(_dataset_entry(entry)) for entry in entries]
    return _plain(content, depth=0)


def _is_table(value: Any) -> bool:
    return (isinstance(value, np.ndarray) and value.ndim == 2) or nw.dependencies.is_into_dataframe(value)


def _is_column(value: Any) -> bool:
    return (isinstance(value, np.ndarray) and value.ndim == 1) or nw.dependencies.is_into_series(value)


def _is_pair(value: Any) -> bool:
    """Whether it is (X, y)."""
    if not isinstance(value, tuple) or len(value) != 2:
        return False
    return _is_table(value[0]) and (_is_column(value[1]) or isinstance(value[1], list))


def _dataset_entry(entry: Any) -> Any:
    if _is_table(entry) or _is_pair(entry):
        entry = {"data": entry}
    if not isinstance(entry, Mapping) or "data" not in entry:
        return entry
    entry, apart = dict(entry), {}
    if _is_pair(entry["data"]):
        entry["data"], apart["target"] = entry["data"]
    table = entry["data"]
    if not _is_table(table):
        return entry
    for role in ("target", "groups"):
        value = entry.get(role)
        if _is_column(value) or (isinstance(value, list) and len(value) == len(table)):
            apart[role] = entry.pop(role)
    if _is_pair(test := entry.get("test")):
        entry["test"] = TableInMemory(_as_frame(test[0]), test[1])
    elif _is_table(test):
        entry["test"] = TableInMemory(_as_frame(test))
    return entry | {"data": TableInMemory(_as_frame(table), apart.get("target"), apart.get("groups"))}


def _as_frame(table: Any) -> pd.DataFrame:
    if isinstance(table, np.ndarray):
        return pd.DataFrame(table).add_prefix("x")
    return table if isinstance(table, pd.DataFrame) else nw.from_native(table, eager_only=True).to_pandas()


def _with_lists(entry: Any) -> Any:
    """A data set's entry in which columns may be named by an array or an index too."""
    if not isinstance(entry, Mapping):
        return entry
    return {
        key: list(value) if _is_column(value) or isinstance(value, pd.Index | range) else value
        for key, value in entry.items()
    }


def _plain(value: Any, depth: int) -> Any:
    limits.check("levels of nesting", depth, limits.DEEPEST_CONFIG)
    if isinstance(value, Mapping):
        return {key: _plain(each, depth + 1) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_plain(each, depth + 1) for each in value)
    if isinstance(value, np.generic):
        return value.item()
    return str(value) if isinstance(value, PurePath) else value
