"""A second file with the columns of a first, such as the test file of a training file."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from rsreduce.base.errors import InputError, listed
from rsreduce.data.dataset import Dataset
from rsreduce.data.files.formats import format_of, read_sheet, reading
from rsreduce.data.files.labels import labels_by_name, labels_in_order, listed_labels
from rsreduce.data.files.loading import UserFile
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.roles import ColumnNames, Roles
from rsreduce.data.files.sheet import Sheet


def load_companion(path: Path, first: UserFile, used: list[int], labels_path: Path | None) -> Dataset:
    """Read a file with the roles that the first file's columns have. Any other columns are ignored.

    Args:
        path: The second file.
        first: The first, whose options also say how the second is written.
        used: The positions in `first.dataset.X` of the attributes that are wanted.
        labels_path: The file with the second file's classes, if the first had its own in one.

    Returns:
        Those attributes, in the first file's order and under its names.
    """
    roles, X = first.roles, first.dataset.X
    options = roles.options.model_copy(update={"header": roles.sheet.names is not None})
    attributes, subjects = [roles.attributes[each] for each in used], [] if roles.groups is None else [roles.groups]
    with reading(path, options):
        sheet = read_sheet(path, options)
        if (options.format or format_of(path, options)) == "libsvm":
            sheet = _with_columns_of_zeros(sheet, [roles.names[each] for each in attributes])
        sheet = replace(sheet, decimal=sheet.decimal or roles.sheet.decimal, ignored=())
        found = _positions(roles, sheet, required=[*attributes, *roles.target], optional=subjects)
        is_nominal = [isinstance(dtype, pd.CategoricalDtype) for dtype in X.dtypes.iloc[used]]
        same_roles = {
            "target": [found[each] for each in roles.target],
            "nominal": [found[each] for each, nominal in zip(attributes, is_nominal, strict=True) if nominal],
            "groups": None if roles.groups is None else found.get(roles.groups),
            "drop": sorted(set(range(sheet.width)) - set(found.values())),
        }
        its_roles = Roles(sheet, options.model_copy(update=same_roles))
        dataset = its_roles.dataset()
    order = np.searchsorted(its_roles.attributes, [found[each] for each in attributes])
    dataset = replace(dataset, X=dataset.X.iloc[:, order].set_axis(X.columns[used], axis=1))
    if labels_path:
        dataset = replace(dataset, y=_labels_in(labels_path, its_roles, len(dataset.X), roles.options))
    return dataset


def _positions(first: Roles, sheet: Sheet, required: list[int], optional: list[int]) -> dict[int, int]:
    """By a column's position in the first file, its position in this sheet."""
    if first.sheet.names is None and sheet.width != first.sheet.width:
        raise InputError(f"it has {sheet.width} columns, but the training file has {first.sheet.width}, and no header")
    if first.sheet.names is None or sheet.names == first.sheet.names:
        return {position: position for position in [*required, *optional]}
    columns = ColumnNames(sheet)
    found: dict[int, int] = {}
    taken: set[int] = set()
    for position in [*required, *optional]:
        name = first.names[position]
        matching = columns.positions_of(name)
        if len(matching) > 1 or taken.intersection(matching):
            raise InputError(f"several columns are named {name!r}; give it the same header as the training file")
        if matching:
            found[position] = matching[0]
            taken.add(matching[0])
    if lacking := [first.names[position] for position in required if position not in found]:
        raise InputError(f"it lacks the training file's {listed(lacking)}; its columns are {listed(columns.names)}")
    return found


def _with_columns_of_zeros(sheet: Sheet, wanted: list[str]) -> Sheet:
    """A sparse file does not mention a column that holds nothing but zeros."""
    names = sheet.names or []
    absent = sorted(set(wanted) - set(names))
    zeros = [np.zeros(len(sheet.columns[0]))] * len(absent)
    return replace(sheet, names=[*names, *absent], columns=[*sheet.columns, *zeros])


def _labels_in(path: Path, roles: Roles, n_rows: int, options: FileOptions) -> pd.Series:
    with reading(path, options):
        in_order = listed_labels(path, options)
        if in_order is None:
            return labels_by_name(path, roles.columns[0], options)
        return labels_in_order(in_order, n_rows, options)
