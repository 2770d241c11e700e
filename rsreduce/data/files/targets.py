"""Which column is the target when nobody has said, and when to ask instead."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from rsreduce.base.errors import InputError
from rsreduce.base.table import Array
from rsreduce.data.files.cells import is_gap, is_number, text_of, tidy
from rsreduce.data.files.sheet import Sheet

_USUAL_NAMES = ("class", "target", "label", "outcome", "decision")
_FEW_CLASSES = 10
_MOST_NAMED = 8


def default_target(sheet: Sheet, names: list[str], taken: Collection[int | None]) -> tuple[int, bool]:
    """The target's position, and whether it was taken only for being last. `taken` have other roles."""
    offered = [each for each in (range(len(names)) if sheet.targets is None else sheet.targets) if each not in taken]
    if not offered:
        raise InputError("it names no classes; set labels to a file that has them")
    if len(offered) == 1 and sheet.targets:
        return offered[0], False
    named = [position for position in offered if names[position].casefold() in _USUAL_NAMES]
    if len(named) == 1:
        sheet.notes.append(f"The target is {names[named[0]]}, by its name. Set target to choose another.")
        return named[0], False
    if named or sheet.targets:
        choices = ", ".join(names[position] for position in named or offered)
        raise InputError(f"several columns could hold the classes; set target (--target) to one of: {choices}")
    sheet.notes.append(f"The target is {names[offered[-1]]}, as the last column. Set target to choose another.")
    return offered[-1], True


def check_last_column(last: pd.Series, others: Mapping[str, Array], sheet: Sheet) -> None:
    """Stop if the last column, which is about to be the target, has a rival among the `others`."""
    if not looks_like_classes(last):
        rivals = [name for name, values in others.items() if looks_like_classes(values)]
    elif sheet.names is None and _may_start_with_classes(list(others.values())):
        rivals = [next(iter(others))]
    else:
        rivals = []
    if rivals:
        raise InputError(
            f"the last column, {last.name}, has {last.nunique():,} values in {len(last):,} rows and may not be the "
            f"target. Set target (--target) to it, or to a column that looks like classes: "
            + ", ".join(rivals[:_MOST_NAMED])
        )


def _may_start_with_classes(columns: list[Array]) -> bool:
    """UCI's layout for mushrooms, votes and letters: first come words that repeat, and that no other column has."""
    first, *others = columns
    if first.dtype != object or not looks_like_classes(first):
        return False
    values = _values_in(first)
    if any(map(is_number, values)):
        return False
    return not any(other.dtype == object and _values_in(other) == values for other in others)


def _values_in(column: Array) -> set[str]:
    cells = {tidy(text_of(value)) for value in pd.unique(column)}
    return {cell for cell in cells if not is_gap(cell, ())}


def looks_like_classes(column: Array | pd.Series) -> bool:
    """Values that repeat and are words, a few whole numbers, or whole numbers that count up from 0 or 1."""
    values = pd.unique(np.asarray(column))
    values = values[~pd.isna(values)]
    if len(values) < 2 or (len(values) > 3 and 2 * len(values) > len(column)) or values.dtype.kind == "M":
        return False
    if values.dtype.kind not in "fi" or len(values) == 2:
        return True
    counts_up = 0 <= values.min() <= 1 and values.max() < 1.5 * len(values)
    return bool((values == values.round()).all() and (len(values) <= _FEW_CLASSES or counts_up))
