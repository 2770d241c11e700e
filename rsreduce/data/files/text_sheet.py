"""Rows of text as a sheet, which pandas parses."""

import csv
import io
import warnings
from array import array
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, ClassVar

import pandas as pd
from packaging.version import Version

from rsreduce.base.errors import InputError
from rsreduce.base.limits import check_table_size
from rsreduce.base.progress import on_progress
from rsreduce.base.table import Array
from rsreduce.data.files.cells import GAPS, decimal_mark, is_gap, is_number, tidy
from rsreduce.data.files.header import Body, Row, body_of
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.sheet import Sheet

_END_OF_CELL, _END_OF_ROW = "\x1f", "\x1e"  # ASCII's own separators, which no text uses, so nothing needs quotes
_COMMON_GAPS = [*GAPS, "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "#N/A"]  # the others take longer to read
# Before 3.1, pandas could miss the last digit of a number unless asked.
_EXACTLY = {"float_precision": "round_trip"} if Version(pd.__version__).release < (3, 1) else {}
_WIDE = 1000  # from this many columns, pandas' work for each column outweighs that for the cells
_BATCH_CELLS = 10_000
_TRANSPOSED_ROWS = 200  # at a time


@dataclass(kw_only=True)
class TextSheet(Sheet):
    """Rows that are known to have the same number of cells."""

    typed: ClassVar[bool] = False
    columns: Sequence[Array] = ()
    n_columns: int
    open_rows: Callable[[], AbstractContextManager[IO[Any] | Path]]
    dialect: dict[str, Any]
    lines: Sequence[int]
    line_is: str = "line"

    @property
    def width(self) -> int:
        return self.n_columns

    def _parse(self, **settings: Any) -> pd.DataFrame:
        settings |= self.dialect | _EXACTLY | {"header": None, "low_memory": self.width < _WIDE}
        with self.open_rows() as rows, warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(rows, **settings)

    def read(self, as_text: Collection[int]) -> Sequence[Array]:
        if len(as_text) == self.width:
            return self.written(range(self.width))
        frame = self._parse(
            dtype=dict.fromkeys(as_text, object) if self.width < _WIDE else None,  # it costs time for every column
            na_values=_COMMON_GAPS,
            keep_default_na=False,
            decimal=self.decimal or _END_OF_CELL,  # while the mark is open, only whole numbers are taken
        )
        columns = [column.to_numpy() for _, column in frame.items()]
        changed = []  # text in which pandas has taken some cells for gaps, numbers or truth values
        for position, column in enumerate(columns):
            if column.dtype.kind in "fiu" and position not in as_text:
                columns[position] = column.astype(float, copy=False)
            elif pd.api.types.infer_dtype(column, skipna=False) != "string":
                changed.append(position)
        for position, column in zip(changed, self.written(changed), strict=True):
            columns[position] = column
        return columns

    def written(self, positions: Sequence[int]) -> list[Array]:
        if not positions:
            return []
        wanted = None if len(positions) == self.width else list(positions)
        return list(self._parse(usecols=wanted, dtype=object, na_filter=False).to_numpy().T)

    def place(self, row: int) -> str:
        return f"{self.line_is} {self.lines[row]}"


def sheet_of_body(body: Body, options: FileOptions, separator: str | None, **source: Any) -> TextSheet:
    decimal = options.decimal or decimal_mark((cell for _, cells in body.head for cell in cells[:_WIDE]), separator)
    return TextSheet(
        names=body.names, n_columns=body.width, notes=body.notes, decimal=decimal, separator=separator, **source
    )


def sheet_of_rows(rows: Iterable[Row], options: FileOptions, separator: str | None = None) -> TextSheet:
    """The table among rows of any shape."""
    left_out: list[str] = []
    if options.transpose:
        upright = body_of(rows, options.model_copy(update={"header": True}))
        descriptions = _descriptions(upright, options)
        left_out = [name for position, name in enumerate(upright.names or []) if position in descriptions]
        body = body_of((row for row in _transposed(upright) if row[0] - 1 not in descriptions), options)
        body.notes.extend(upright.notes)
    else:
        body = body_of(rows, options)
    text, lines, remaining = io.BytesIO(), array("q"), body.rows()
    while batch := list(islice(remaining, 1 + _BATCH_CELLS // body.width)):
        lines.extend(line for line, _ in batch)
        check_table_size(len(lines), body.width)
        text.write("".join(_END_OF_CELL.join(cells) + _END_OF_ROW for _, cells in batch).encode())
        on_progress.get()(len(batch))
    if not lines:
        raise InputError("it has a header but no rows")
    content = text.getvalue()
    if content.count(_END_OF_CELL.encode()) + content.count(_END_OF_ROW.encode()) != len(lines) * body.width:
        raise InputError("it holds control characters, so it is not a table of text")
    return sheet_of_body(
        body,
        options,
        separator,
        open_rows=lambda: io.BytesIO(content),
        dialect={"sep": _END_OF_CELL, "lineterminator": _END_OF_ROW, "quoting": csv.QUOTE_NONE},
        lines=lines,
        non_samples=left_out,
        line_is="the file's column" if options.transpose else "line",
    )


def _transposed(body: Body) -> Iterator[Row]:
    remaining = chain([body.names or []], (cells for _, cells in body.rows()))
    pieces: list[list[str]] = []  # joined, a batch takes a tenth of the memory of its cells
    while batch := list(islice(remaining, _TRANSPOSED_ROWS)):
        check_table_size(body.width - 1, len(pieces) * _TRANSPOSED_ROWS + len(batch))
        pieces.append([_END_OF_CELL.join(column) for column in zip(*batch, strict=True)])
    for number, column in enumerate(zip(*pieces, strict=True), 1):
        yield number, _END_OF_CELL.join(column).split(_END_OF_CELL)


def _descriptions(body: Body, options: FileOptions) -> set[int]:
    """The columns after the first that hold no number while most columns do, and those that `drop` names."""
    samples = range(1, body.width)
    rows = [cells for _, cells in body.head if len(cells) >= body.width]
    wordy = {position for position in samples if not any(is_number(tidy(cells[position])) for cells in rows)}
    wordy = {position for position in wordy if not all(is_gap(tidy(cells[position]), ()) for cells in rows)}
    dropped = {name.casefold() for name in options.drop if isinstance(name, str) and not is_number(name)}
    named = {position for position in samples if body.names and body.names[position].casefold() in dropped}
    return named | wordy if 2 * len(wordy) < len(samples) else named
