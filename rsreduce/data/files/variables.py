"""MATLAB and R files, which hold named variables: one is the table, and another may be its labels."""

import bz2
import gzip
import lzma
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import pandas as pd

from rsreduce.base import limits
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.base.table import Array
from rsreduce.data.files.cells import text_of
from rsreduce.data.files.options import Column, FileOptions
from rsreduce.data.files.sheet import Sheet, parsing, sheet_of_frame
from rsreduce.data.files.targets import looks_like_classes

_LABEL_NAMES = {"y", "gnd", "lab", "label", "labels", "class", "classes", "target", "targets"}
_MATLAB_7_3 = 2  # as SciPy numbers the formats
_R_PACKINGS: dict[bytes, Any] = {b"\x1f\x8b": gzip.open, b"BZ": bz2.open, b"\xfd7": lzma.open}


def read_matlab(path: Path, options: FileOptions) -> Sheet:
    from scipy.io.matlab import loadmat, matfile_version, whosmat

    with parsing("a MATLAB file"):
        if matfile_version(str(path))[0] == _MATLAB_7_3:
            raise InputError("it is in MATLAB's 7.3 format; save it again with save('table.mat', 'X', 'Y', '-v7')")
        for _, shape, _ in whosmat(str(path)):
            limits.check("cells", int(np.prod(shape, dtype=float)), limits.MOST_CELLS)
        content = loadmat(str(path), simplify_cells=True)
    variables = dict(_flattened(content))
    if "__function_workspace__" in content and not any(map(_is_matrix, variables.values())):
        raise InputError("it holds a MATLAB table or another object; save it with writetable(T, 'table.csv')")
    return _sheet_of(variables, options)


def read_r(path: Path, options: FileOptions) -> Sheet:
    import rdata

    with path.open("rb") as file:
        unpack = _R_PACKINGS.get(file.read(2), open)
    with parsing("an R file"), warnings.catch_warnings(action="ignore"), TemporaryFile() as unpacked:
        with unpack(path, "rb") as file:  # to disk, since R states no sizes up front
            while unpacked.write(file.read(1 << 20)):
                limits.check("bytes when unpacked", unpacked.tell(), limits.MOST_UNPACKED_BYTES)
        unpacked.seek(0)
        data = unpacked.read()
        classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "Date": _r_days, "POSIXct": _r_seconds}
        parsed = rdata.parser.parse_data(data, extension=".rda" if data.startswith(b"RD") else ".rds")
        content = rdata.conversion.convert(parsed, classes)
    return _sheet_of(dict(_flattened(content if isinstance(content, dict) else {path.stem: content})), options)


def _r_days(days: Any, _: object) -> Array:
    return _r_seconds(np.ma.asarray(days, float) * 86_400, None)


def _r_seconds(seconds: Any, _: object) -> Array:
    return pd.to_datetime(np.ma.asarray(seconds, float).filled(np.nan), unit="s").to_numpy()


def _flattened(content: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The arrays and data frames, with those inside a list or struct named as in `study.X`."""
    for name, value in content.items():
        if isinstance(value, list):
            value = {str(number): item for number, item in enumerate(value, 1)}
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        elif getattr(value, "ndim", 0) in (1, 2) and not name.startswith("__"):
            yield prefix + name, value


def _named(names: Iterable[str], wanted: Iterable[Column]) -> list[str]:
    """The names that are wanted in full, or else by one of their parts."""
    keys = [str(each).casefold().replace("$", ".") for each in wanted]
    exact = [name for name in names if name.casefold() in keys]
    return exact or [name for name in names if any(f".{key}." in f".{name.casefold()}." for key in keys)]


def _frame_of(value: Any) -> pd.DataFrame:
    """A data frame, or a dense, sparse or labelled matrix of numbers."""
    limits.check_table_size(*value.shape)
    if isinstance(value, pd.DataFrame):
        return value
    if hasattr(value, "to_pandas"):
        return value.to_pandas().astype(float)
    return pd.DataFrame(value.toarray() if hasattr(value, "toarray") else value, dtype=float)


def _sheet_of(variables: dict[str, Any], options: FileOptions) -> Sheet:
    name = _table_among(variables, options)
    table = _frame_of(variables[name])
    if options.transpose:
        table = table.T.infer_objects()
    if options.labels and table.index.dtype.kind not in "iu":  # the labels are joined by these names
        table = table.reset_index(names="sample", allow_duplicates=True)
    sheet = sheet_of_frame(table)
    if len(variables) > 1:
        sheet.notes.append(f"Read from the variable {name}.")
    own_columns = {column.casefold() for column in sheet.names or []}
    if options.labels or any(str(target).casefold() in own_columns for target in options.target):
        return sheet
    labels = _labels_beside(name, variables, table, options)
    if labels is not None:
        names = sheet.names or [f"x{position}" for position in range(sheet.width)]
        sheet.names, sheet.targets = [*names, str(labels.name)], [len(names)]
        sheet.columns = [*sheet.columns, *sheet_of_frame(labels.to_frame()).columns]
    return sheet


def _table_among(variables: dict[str, Any], options: FileOptions) -> str:
    """The one that `sheet` names, or else X, the only data frame, or the only matrix that is not labels."""
    frames = [name for name, value in variables.items() if isinstance(value, pd.DataFrame)]
    tables = [name for name, value in variables.items() if name in frames or _is_matrix(value)]
    if not tables:
        raise InputError("it holds no matrix or data frame")
    if options.sheet and not _named(tables, options.sheet):
        raise InputError(unknown_name("table", options.sheet[0], tables))
    chosen = _named(tables, options.sheet) or tables
    label_like = _named(chosen, [*_LABEL_NAMES, *options.target])
    chosen = [name for name in chosen if name not in label_like] or chosen
    first, *others = _named(chosen, ["X"]) or [name for name in chosen if name in frames] or chosen
    if not all(name in frames and variables[name].equals(variables[first]) for name in others):
        raise InputError(f"it holds several tables; set sheet to one of: {', '.join([first, *others])}")
    return first


def _is_matrix(value: Any) -> bool:
    return value.ndim == 2 and not isinstance(value, pd.DataFrame) and value.dtype.kind in "fiub"


def _labels_beside(name: str, variables: dict[str, Any], table: pd.DataFrame, options: FileOptions) -> pd.Series | None:
    """The variable of the same list or struct that gives each of the table's rows a class, if there is one."""
    container = name[: name.find(".") + 1]
    beside = {other: value for other, value in variables.items() if other.startswith(container) and other != name}
    labellings = {other: _as_labels(value, len(table)) for other, value in beside.items()}
    fitting = {other: labels for other, labels in labellings.items() if labels is not None}
    if asked := _named(fitting, options.target):
        return fitting[asked[0]].rename(options.target[0])
    chosen = _named(fitting, ["y"]) or _named(fitting, _LABEL_NAMES)
    if not chosen and _is_matrix(variables[name]) and not options.target:
        chosen = [other for other, labels in fitting.items() if not labels.is_unique]  # the others name the samples
        of_columns = [other for other, value in beside.items() if value.shape == table.shape[1:]]
        misfits = _named(beside, _LABEL_NAMES) or [other for other in of_columns if looks_like_classes(beside[other])]
        if misfits and not chosen:
            raise InputError(
                f"{name} is {len(table)} × {table.shape[1]}, and {misfits[0]} does not give each row one class; if "
                "the samples are its columns, set transpose"
            )
    if len(chosen) > 1:
        raise InputError(f"several variables could be the labels; set target to one of: {', '.join(chosen)}")
    return fitting[chosen[0]].rename(chosen[0]) if chosen else None


def _as_labels(value: Any, n_rows: int) -> pd.Series | None:
    """One label for each row, from a vector, or from a matrix with a single 1 in each row, numbered from 1."""
    if value.shape == (n_rows,):
        labels = pd.Series(value)
        return labels if labels.dtype.kind in "fiub" else labels.astype(object).map(text_of).str.strip()
    if n_rows not in value.shape or not _is_matrix(value):
        return None
    flags = _frame_of(value if value.shape[0] == n_rows else value.T).to_numpy()
    if flags.shape[1] == 1:
        return pd.Series(flags[:, 0])
    is_one_hot = np.isin(flags, (-1, 0, 1)).all() and ((flags == 1).sum(axis=1) == 1).all()
    return pd.Series(flags.argmax(axis=1) + 1) if is_one_hot else None
