"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rsreduce.base import limits
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.data.files.cells import decimal_mark, text_of
from rsreduce.data.files.header import Row
from rsreduce.data.files.options import FileOptions
from rsreduce.data.files.sheet import Sheet, parsing
from rsreduce.data.files.text_sheet import sheet_of_rows


def read_workbook(path: Path, options: FileOptions) -> Sheet:
    from python_calamine import CalamineWorkbook

    with parsing("a workbook"):
        _check_size(path)
        with CalamineWorkbook.from_path(str(path)) as book:
            known = {name.casefold(): name for name in book.sheet_names}
            if unknown := [name for name in options.sheet if name.casefold() not in known]:
                raise InputError(unknown_name("sheet", unknown[0], book.sheet_names))
            merges = path.suffix.lower() != ".ods"  # which the library cannot tell
            names = [known[name.casefold()] for name in options.sheet or known]
            pages = [book.get_sheet_by_name(name, load_merged_cells=merges) for name in names]
    if not options.sheet:
        pages = [page for page in pages if page.width > 1] or pages[:1]
        if len(pages) > 1:
            raise InputError(f"it has several tables; set sheet to one of: {', '.join(page.name for page in pages)}")
    grids = [page.to_python(skip_empty_area=False) for page in pages]
    texts = {cell for grid in grids for row in grid[options.skip :] for cell in row if isinstance(cell, str)}
    if options.decimal is None and decimal_mark(texts, separator=None) == ",":
        options = options.model_copy(update={"decimal": ","})
    rows = [
        _rows_of(grid, page.merged_cell_ranges if merges else [], options)
        for grid, page in zip(grids, pages, strict=True)
    ]
    sheet = sheet_of_rows(_side_by_side(rows), options)
    if len(known) > 1 and not options.sheet:
        sheet.notes.append(f"Read from sheet {pages[0].name!r}.")
    return sheet


def _check_size(path: Path) -> None:
    """The library makes room for every cell up to the last, so go by the size that each sheet states."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            limits.check("bytes when unpacked", member.file_size, limits.MOST_UNPACKED_BYTES)
            with archive.open(member) as content:
                last_cell = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', content.read(4096))
            if last_cell:
                n_columns = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(last_cell[1][::-1]))
                limits.check_table_size(int(last_cell[2]), n_columns)


def _with_decimal_comma(cell: object) -> str:
    return text_of(cell).replace(".", ",") if isinstance(cell, float) else text_of(cell)


def _rows_of(grid: list[list[Any]], merged_ranges: Any, options: FileOptions) -> list[Row]:
    """The cells as text. Numbers get the decimal mark of those typed as text, or 1.234 could be read as 1234."""
    as_text = _with_decimal_comma if options.decimal == "," else text_of
    rows = [list(map(as_text, row)) for row in grid]
    filled = [any(map(str.strip, cells)) for cells in rows]
    for (top, left), (bottom, _) in merged_ranges:
        for row in range(top + 1, min(bottom + 1, len(rows))):
            rows[row][left : left + 1] = rows[top][left : left + 1]  # a cell merged downwards speaks for each row
    return [(row + 1, rows[row]) for row in range(options.skip, len(rows)) if filled[row]]


def _side_by_side(pages: list[list[Row]]) -> Iterator[Row]:
    if len({len(rows) for rows in pages}) > 1:
        raise InputError("its sheets have different numbers of rows, so they cannot be put side by side")
    for parts in zip(*pages, strict=True):
        yield parts[0][0], [cell for _, cells in parts for cell in cells]
