"""Reducts that another program computed on exported folds."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rsreduce.algorithms.registry import Algorithm, ParameterError
from rsreduce.algorithms.traits import Traits
from rsreduce.algorithms.user.answers import checked_columns
from rsreduce.base.errors import InputError
from rsreduce.base.formulas import original_text
from rsreduce.data.files.delimited import read_rows
from rsreduce.data.files.options import FileOptions
from rsreduce.search.reducer import Reduct

IMPORTED = "imported"
COLUMNS = ("dataset", "repeat", "fold", "check", "attributes")
WHOLE_TABLE = (0, 0)
Place = tuple[int, int]  # a repeat and a fold, from 1


@dataclass(frozen=True)
class Imported(Algorithm):
    """One data set's lines of the file: for each place, the check and the attributes as written."""

    lines: dict[Place, tuple[str, str]] = field(default_factory=dict)

    def __reduce__(self) -> tuple[Any, ...]:
        return _algorithm, (self.lines,)

    def identity(self) -> Any:
        return sorted(self.lines.items())

    def answer(self, place: Place | None, check: str, n_attributes: int) -> Reduct:
        if place not in self.lines:
            raise InputError("the file has no reduct for a fold")
        written_check, attributes = self.lines[place]
        if written_check != check:
            raise InputError("a line's check does not match: the data or the folds have changed since the export")
        try:
            numbers = [float(number) for number in re.findall(r"[^\s,;\[\]]+", attributes)]
        except ValueError:
            raise InputError(f"attributes should be numbers from 1, but are {attributes[:60]!r}") from None
        return Reduct(checked_columns(numbers, n_attributes, first=1), "read from a file")


def _no_recipe() -> Any:
    raise InputError("imported reducts belong to the folds of an experiment")


def _algorithm(lines: dict[Place, tuple[str, str]]) -> Imported:
    return Imported(
        IMPORTED,
        _no_recipe,
        "another program",
        "own code",
        "",
        Traits(compiled=False, prefiltered=False, ordered=False),
        lines=lines,
    )


def imported_algorithm(params: dict[str, Any], folder: Path, dataset: str) -> Imported:
    """The reducts that a file holds for one data set."""
    if others := [name for name in params if name != "file"]:
        raise ParameterError(others[0], f"imported takes only a file, not {others[0]}")
    if not isinstance(params.get("file"), str):
        raise InputError("imported needs the file of reducts, as in {name: imported, file: reducts.csv}")
    header, rows = _read(folder, params["file"])
    lines: dict[Place, tuple[str, str]] = {}
    for line, row in rows:
        name, repeat, fold, check, attributes = (row[header.index(column)] for column in COLUMNS)
        # Numbers that were written with the separator between them have spilled into the next cells.
        attributes = " ".join(
            [attributes, *(cell for cell, title in zip(row, header, strict=True) if not title)]
        ).strip()
        if original_text(name) != dataset or not attributes:
            continue
        if not (repeat.isdecimal() and fold.isdecimal()) or (int(repeat), int(fold)) in lines:
            raise InputError(
                f"{params['file']}, line {line}: repeat {repeat}, fold {fold} is not a fold or comes twice"
            )
        lines[int(repeat), int(fold)] = check, attributes
    if not lines:
        raise InputError(f"{params['file']} has no reducts for {dataset}")
    return _algorithm(lines)


def _read(folder: Path, name: str) -> tuple[list[str], list[tuple[int, list[str]]]]:
    """The header, and each row with its line number, all of one width."""
    path = folder / Path(name).expanduser()
    try:
        rows = [(line, cells) for line, cells in read_rows(path, FileOptions()) if "".join(cells).strip()]
    except (OSError, UnicodeError, InputError) as error:
        raise InputError(f"cannot read {name}: {error}") from None
    width = max((len(cells) for _, cells in rows), default=0)
    rows = [(line, [cell.strip() for cell in cells] + [""] * (width - len(cells))) for line, cells in rows]
    header = [title.lower() for title in rows[0][1]] if rows else []
    if not set(COLUMNS) <= set(header):
        raise InputError(f"{name} needs the columns {', '.join(COLUMNS)}, as `rsreduce folds` writes them")
    return header, rows[1:]
