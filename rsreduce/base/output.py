"""Writing a file whole or not at all, and records as CSV."""

import csv
import io
import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rsreduce.base.errors import RsreduceError
from rsreduce.base.formulas import safe_text


def _csv_value(value: Any) -> Any:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.10g}"
    return safe_text(value) if isinstance(value, str) else value


def csv_text(records: Iterable[Mapping[str, Any]], columns: Iterable[str] = ()) -> str:
    """The records as CSV, with `columns` first and then every other key in the order it is met.

    >>> print(csv_text([{"name": "=1+1", "mean": 2 / 3}, {"name": "b", "n": 4}]), end="")
    name,mean,n
    '=1+1,0.6666666667,
    b,,4
    """
    records = list(records)
    names = list(dict.fromkeys([*columns, *(name for record in records for name in record)]))
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(safe_text, names))
    writer.writerows([_csv_value(record.get(name)) for name in names] for record in records)
    return text.getvalue()


def write_whole(path: Path, content: str | bytes) -> None:
    """Write or replace one file. For a set of them in a folder that may hold the user's, see `generated_files`."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            partial.write_bytes(content.encode() if isinstance(content, str) else content)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise RsreduceError(f"cannot write {path}: {error.strerror}") from None
