"""A file's cells as text, before anything is made of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from rsreduce.errors import InputError
from rsreduce.limits import check_table_size
from rsreduce.table import Array

TEXT = np.dtypes.StringDType()


@dataclass(frozen=True)
class Grid:
    cells: Array  # rows × columns of text; short rows are padded with ""
    fields: Array  # how many cells each row really had
    lines: Array  # each row's line in the file, for messages
    separator: str | None = None

    def rows(self, which: slice | Array) -> "Grid":
        return Grid(self.cells[which], self.fields[which], self.lines[which], self.separator)

    def transposed(self) -> "Grid":
        height, width = self.cells.shape
        return Grid(self.cells.T, np.full(width, height), np.arange(1, width + 1), self.separator)


def grid_of(records: Iterable[tuple[int, Sequence[str]]], separator: str | None = None) -> Grid:
    """Collect numbered rows, without the blank ones, a few at a time to keep memory near the text's size."""
    filled = ((line, row) for line, row in records if any(map(str.strip, row)))
    chunks, fields = [], []
    lines: list[int] = []
    width = 1
    while chunk := list(islice(filled, max(1, min(len(lines), 200_000 // width)))):
        lines += [line for line, _ in chunk]
        fields += [len(row) for _, row in chunk]
        width = max(width, *fields[-len(chunk) :])
        check_table_size(len(lines), width)
        chunks.append(
            np.array([row if len(row) == width else [*row, *[""] * (width - len(row))] for _, row in chunk], TEXT)
        )
    if not chunks:
        raise InputError("it holds no rows")
    cells = np.zeros((len(lines), width), TEXT)
    start = 0
    for index, block in enumerate(chunks):
        cells[start : start + len(block), : block.shape[1]] = block
        start += len(block)
        chunks[index] = cells[:0]
    return Grid(cells, np.array(fields), np.array(lines), separator)
