"""The public data sets that can be named by key."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml
from pydantic import BaseModel, ConfigDict, Field

from rsreduce.base.bundled_files import bundled
from rsreduce.base.errors import DataUnavailableError, InputError, unknown_name
from rsreduce.data.catalog.fetch import RemoteFile, fetch
from rsreduce.data.dataset import Dataset
from rsreduce.data.files.delimited import records
from rsreduce.data.files.formats import read_sheet
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.roles import Roles
from rsreduce.data.files.sheet import Sheet
from rsreduce.data.files.text_sheet import sheet_of_rows


class Shape(BaseModel):
    rows: int
    attributes: int
    classes: int
    gaps: int


class CatalogFile(RemoteFile):
    read: dict[str, Any] = Field({})  # where this file differs from the others


class ShippedCopy(BaseModel):
    """scikit-learn's copy of a data set, which needs no download."""

    loader: str
    classes: list[int | str]


class Mend(BaseModel):
    """A substitution that repairs a known fault in the text of a pinned file."""

    pattern: str
    replacement: str


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    key: str
    name: str
    citation: str
    licence: str
    stand_in: str | None = None  # what it takes the place of in a paper
    shape: Shape
    files: list[CatalogFile]  # stacked in this order
    archive: str | None = None
    shipped: ShippedCopy | None = None
    mend: Mend | None = None
    read: FileOptions
    columns: list[str] | None = None  # names for a file that has none


def catalog_keys() -> list[str]:
    return list(bundled("datasets"))


@cache
def entry(key: str) -> Entry:
    entries = bundled("datasets")
    if key.lower() not in entries:
        raise InputError(unknown_name("data set", key, entries))
    return Entry(key=key.lower(), **yaml.safe_load(entries[key.lower()].read_text(encoding="utf-8")))


def load_dataset(key: str, *, restore: Sequence[str] = ()) -> tuple[pd.DataFrame, pd.Series]:
    """The attributes and labels of a catalog data set, downloaded on first use.

    Nominal columns are categorical, and gaps are NaN.

    Args:
        key: A name from `rsreduce datasets list`.
        restore: Columns to put back. Identifiers and columns that leak the label are dropped otherwise.

    Returns:
        X and y. The subjects that some data sets have are not among them: a config that names the key uses those.

    Raises:
        InputError: The key, or a column to restore, is unknown.
        DataUnavailableError: The files could not be fetched.

    >>> X, y = load_dataset("wine")
    >>> X.shape, y.nunique()
    ((178, 13), 3)
    """
    dataset = load(key, [restore] if isinstance(restore, str) else restore)
    return dataset.X, dataset.y


def load(key: str, restore: Sequence[str] = ()) -> Dataset:
    """As `load_dataset`, with any subjects. The table is checked against the shape that the catalog states."""
    described = entry(key)
    if described.shipped and not restore:
        dataset = _shipped(described, described.shipped)
    else:
        dataset = read_files(described, fetch(described.key, described.files, described.archive), restore)
    X = dataset.X.drop(columns=list(restore)) if restore else dataset.X
    found = Shape(rows=len(X), attributes=X.shape[1], classes=dataset.y.nunique(), gaps=X.isna().to_numpy().sum())
    if found != described.shape:
        raise DataUnavailableError(f"{key} should have {described.shape}, but has {found}")
    return dataset


def check_restorable(key: str, restore: Sequence[str]) -> None:
    dropped = [column for column in entry(key).read.drop if isinstance(column, str)]
    for name in restore:
        if name not in dropped:
            raise InputError(unknown_name(f"dropped column of {key}", name, dropped))


def _shipped(described: Entry, copy: ShippedCopy) -> Dataset:
    from sklearn import datasets

    values, labels = getattr(datasets, copy.loader)(return_X_y=True)
    roles = [*described.read.target, *described.read.drop]
    names = [name for name in described.columns or [] if name not in roles]
    return Dataset(pd.DataFrame(values, columns=names), pd.Series(np.array(copy.classes)[labels], name=roles[0]))


def _mended_sheet(path: Path, options: FileOptions, mend: Mend) -> Sheet:
    lines = re.sub(mend.pattern, mend.replacement, path.read_text(options.encoding)).splitlines()
    return sheet_of_rows(records(lines, options.separator or ","), options)


def read_files(described: Entry, paths: Sequence[Path], restore: Sequence[str] = ()) -> Dataset:
    check_restorable(described.key, restore)
    parts = []
    for file, path in zip(described.files, paths, strict=True):
        options = FileOptions(**described.read.model_dump() | file.read)
        options = options.model_copy(update={"drop": [name for name in options.drop if name not in restore]})
        sheet = _mended_sheet(path, options, described.mend) if described.mend else read_sheet(path, options)
        roles = Roles(replace(sheet, names=described.columns or sheet.names), options)
        part = roles.dataset()
        if not (described.columns or sheet.names) or options.format in ("matlab", "r"):
            part.X.columns = [f"a{number}" for number in range(1, part.X.shape[1] + 1)]
        parts.append(part)
    nominal = {name for part in parts for name in part.X.select_dtypes("category")}
    frames = [part.X for part in parts]
    if len(frames) > 1:  # each file has its own categories, or none in a column that is all gaps
        frames = [frame.astype(dict.fromkeys(nominal, object)) for frame in frames]
    X = pd.concat(frames, ignore_index=True).copy()  # a part may be read-only
    for name in nominal:
        X[name] = X[name].astype("category")
    y = pd.concat([part.y for part in parts], ignore_index=True)
    labelled = y.notna().to_numpy()
    if not labelled.all():  # a spreadsheet's rows of totals
        X, y = X[labelled], y[labelled].astype(int)
    if described.read.groups is None:
        return Dataset(X, y)
    # Each file numbers its own subjects.
    groups = [f"{index}/{subject}" for index, part in enumerate(parts) for subject in np.asarray(part.groups)]
    return Dataset(X, y, np.array(groups)[labelled])
