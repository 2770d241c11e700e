"""The formats of other data tools: Parquet, LIBSVM, Orange and RSES."""

import re
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pandas as pd

from rsreduce.base.errors import InputError
from rsreduce.base.limits import check_table_size
from rsreduce.data.files.delimited import lines_of, open_bytes, open_text, read_rows, records
from rsreduce.data.files.options import FileOptions, Format
from rsreduce.data.files.sheet import Sheet, parsing, sheet_of_frame
from rsreduce.data.files.text_sheet import sheet_of_rows

_LIBSVM_ROW = re.compile(r"\s*[-+\d.,eE]+(?:\s+(?:qid|\d+):[^\s:]+)*+\s*(?:#.*)?")
_ORANGE_TYPE = re.compile(r"[cdst]|continuous|discrete|string|text|time|basket|\S+(?: \S+)+|")
_ORANGE_FLAGS = re.compile(r"(?:(?:[cmiw]|class|meta|ignore|weight|\S+=\S*)(?: |$))*")


def text_format_of(head: str) -> Format:
    """The format of a text file that starts so."""
    lines = head.lstrip("\n").splitlines()[:20]
    if re.match(r"#1\.[23]\s*\n\d+\s+\d+", head):
        return "gct"
    if head.startswith("!Series_"):
        return "geo"
    if re.match(r"\s*TABLE\s.*\s+ATTRIBUTES\s+\d", head):
        return "rses"
    rows = [line for line in lines if line.strip() and not line.startswith("#")]
    if all(map(_LIBSVM_ROW.fullmatch, rows)) and any(":" in line for line in rows):
        return "libsvm"
    if len(lines) > 3 and "\t" in lines[0]:
        types, flags = ([cell.strip() for cell in line.split("\t")] for line in lines[1:3])
        typed = any(types) and all(map(_ORANGE_TYPE.fullmatch, types)) and all(map(_ORANGE_FLAGS.fullmatch, flags))
        # Rows of one-letter codes could pass for types and flags, but seldom leave a cell empty.
        if typed and (not all(flags) or "class" in flags):
            return "orange"
    return "text"


def require_pyarrow() -> None:
    try:
        import pyarrow  # noqa: F401
    except ImportError:
        raise InputError("Parquet needs the pyarrow package; run: pip install pyarrow") from None


def read_parquet(path: Path, options: FileOptions) -> Sheet:
    require_pyarrow()
    import pyarrow.parquet

    exact = {pyarrow.int64(): pd.Int64Dtype()}  # a gap would otherwise turn long identifiers into floats
    with parsing("Parquet"), open_bytes(path) as content:
        file = pyarrow.parquet.ParquetFile(content)
        check_table_size(file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas(date_as_object=False, types_mapper=exact.get)
    if options.transpose:
        if frame.dtypes.iloc[0].kind == "O":
            frame = frame.set_index(frame.columns[0])
        frame = frame.T.infer_objects().rename_axis("sample")
    has_index = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    sheet = sheet_of_frame(frame.reset_index(allow_duplicates=True) if has_index else frame)
    sheet.ignored = range(frame.index.nlevels if has_index else 0)  # pandas' row labels are not attributes
    return sheet


def read_libsvm(path: Path, options: FileOptions) -> Sheet:
    from sklearn.datasets import load_svmlight_file

    with open_text(path, options.encoding) as file:
        n_rows = n_columns = 0
        for line in lines_of(file):
            if fields := line.partition("#")[0].rsplit(None, 1):
                last_index = fields[-1].partition(":")[0] if ":" in fields[-1] else ""
                n_rows, n_columns = n_rows + 1, max(n_columns, int(last_index) if last_index.isdecimal() else 0)
                check_table_size(n_rows, n_columns)
    with parsing("LIBSVM"), open_bytes(path) as content:
        X, y = load_svmlight_file(content, zero_based=True)
    first = 0 if (X.indices == 0).any() else 1  # the format counts from 1, and some programs from 0
    names = [f"f{index}" for index in range(first, X.shape[1])]
    return Sheet(names=[*names, "label"], columns=[*X.T[first:].toarray(), np.asarray(y)], targets=[len(names)])


def read_orange(path: Path, options: FileOptions) -> Sheet:
    """Three lines of names, types and flags, and then the rows."""
    rows = read_rows(path, options, "\t")
    head = list(islice(rows, 3))
    if len(head) < 3:
        raise InputError("an Orange table starts with three lines, of names, types and flags")
    sheet = sheet_of_rows(chain(head[:1], rows), options.model_copy(update={"header": True}))
    types, flags = [cell.strip() for cell in head[1][1]], [set(cell.split()) for cell in head[2][1]]
    sheet.nominal = [position for position, kind in enumerate(types) if kind in ("d", "discrete") or " " in kind]
    sheet.targets = [position for position, words in enumerate(flags) if words & {"c", "class"}] or None
    aside = {"m", "meta", "i", "ignore", "w", "weight", "c", "class"}
    sheet.ignored = [position for position, words in enumerate(flags) if words & aside]
    return sheet


def read_rses(path: Path, options: FileOptions) -> Sheet:
    """A line for each attribute between ATTRIBUTES and OBJECTS, and then the rows."""
    with open_text(path, options.encoding) as file:
        lines = (re.sub(r'("[^"]*")|,', lambda found: found[1] or " ", line) for line in lines_of(file))
        rows = (row for row in records(lines, " ") if row[1])
        declared = []
        for _, cells in islice(rows, 2, None):
            if cells[0] == "OBJECTS":
                break
            declared.append(cells)
        rows = ((line, ["?" if cell in ("MISSING", "NULL") else cell for cell in cells]) for line, cells in rows)
        sheet = sheet_of_rows(rows, FileOptions(header=False))
    if sheet.width != len(declared):
        raise InputError(f"it declares {len(declared)} RSES attributes, but its rows have {sheet.width}")
    sheet.names = [cells[0] for cells in declared]
    sheet.nominal = [position for position, cells in enumerate(declared) if cells[1:2] == ["symbolic"]]
    sheet.targets = [sheet.width - 1]
    return sheet
