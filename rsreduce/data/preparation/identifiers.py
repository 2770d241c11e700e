"""Which columns name the rows and describe nothing.

Such a column tells all rows apart, so it looks like a perfect reduct. Where the rows were numbered class by class,
it also gives the class away.
"""

import re
from typing import Any

import numpy as np

from rsreduce.base.table import Array
from rsreduce.data.preparation.frames import Matrix
from rsreduce.data.preparation.survey import Survey

# Below this many rows, a measurement can be distinct or in order by chance, so the rules are stricter.
MANY_ROWS = 20
FEWEST_ROWS = 5
# The share of a column's values that must be distinct.
NEARLY_ALL, MOST, HALF = 0.9, 0.75, 0.5
_ROWS_TO_SCREEN = 200

_THINGS = "case|customer|entry|instance|item|obj|object|obs|patient|person|record|rec|row|sample|serial|subject"
_NUMBERS = "#|code|code number|id|idx|index|key|no|nr|num|number"
_IDENTIFIER_NAME = re.compile(rf"({_THINGS})|(({_THINGS}|id) ?)?({_NUMBERS})|.* (id|identifier|nr)|identifier|s no|sno")


def is_named_as_identifier(name: Any) -> bool:
    """Such as id, PassengerId, record_no or Sample code number, but not the gene ID2 or body mass index."""
    name = str(name)
    if name[-1:].isdigit():  # as most genes are
        return name == "Unnamed: 0"  # what pandas calls its own saved index
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    return bool(_IDENTIFIER_NAME.fullmatch(" ".join(re.findall(r"[^\W_]+|#", words))))


def find_identifiers(matrix: Matrix, survey: Survey) -> list[int]:
    """The positions of the identifiers. Dates are measurements, even when in order."""
    values, has_names = matrix.values, not isinstance(matrix.names, range)
    # Cheap tests rule out nearly every column of numbers first, which matters when there are 200,000.
    spans = survey.high - survey.low
    is_spread = (spans >= _narrowest_span(values)) | np.isnan(values[0])  # first rows that are gaps show nothing
    whole = is_spread & ~(matrix.text | matrix.dates | survey.has_fraction)
    has_room = survey.has_gap | (spans + 1 >= NEARLY_ALL * min(len(values), _ROWS_TO_SCREEN))  # for distinct numbers
    may_count = whole & has_room
    if len(others := may_count[1:].nonzero()[0] + 1):
        may_count[others] = _starts_by_counting(values[:MANY_ROWS, others])
    found = []
    for column in (matrix.text | (whole if has_names else may_count)).nonzero()[0].tolist():
        named = has_names and is_named_as_identifier(matrix.names[column])
        if matrix.text[column]:
            is_identifier = _names_the_rows(values[:, column], named)
        else:
            is_identifier = (named or may_count[column]) and _numbers_the_rows(values, column, named, has_names)
        if is_identifier:
            found.append(column)
    return found


def _narrowest_span(values: Array) -> float:
    """How far apart record numbers must lie within the first rows."""
    return min(len(values), MANY_ROWS) / 4


def _starts_by_counting(head: Array) -> Array:
    """For each column of the first rows: whether a quarter of its steps count up, or down, and few values repeat."""
    steps = head[1:] - head[:-1]
    counts = 4 * np.maximum((steps == 1).sum(axis=0), (steps == -1).sum(axis=0)) >= len(steps)
    if counts.any():
        counts[counts] = 4 * (np.diff(np.sort(head[:, counts], axis=0), axis=0) == 0).sum(axis=0) <= len(steps)
    return counts


def _names_the_rows(codes: Array, named: bool) -> bool:
    """Text with nearly a value for each row. Real names repeat now and then, as do a family's tickets."""
    if np.fmax.reduce(codes) + 1 < HALF * np.count_nonzero(~np.isnan(codes)):  # too few codes, as in most columns
        return False
    present = codes[~np.isnan(codes)]
    if len(present) < (2 if named else FEWEST_ROWS):
        return False
    if len(present) < MANY_ROWS:
        return _share_distinct(present) >= NEARLY_ALL
    return _share_distinct(present) >= (HALF if named else MOST)


def _numbers_the_rows(values: Array, column: int, named: bool, has_names: bool) -> bool:
    """Whole numbers that are record numbers by their name, their order or their place."""
    head = values[:MANY_ROWS, column]
    if np.fmax.reduce(head) - np.fmin.reduce(head) < _narrowest_span(values):
        return False
    if not named and _share_distinct(values[:_ROWS_TO_SCREEN, column]) < NEARLY_ALL:
        return False
    numbers = values[~np.isnan(values[:, column]), column]
    if len(numbers) < 2:
        return False
    is_short, steps = len(numbers) < MANY_ROWS, np.diff(numbers)
    if named:
        return _share_distinct(numbers) >= (NEARLY_ALL if is_short else HALF)
    is_first_of_several = column == 0 and values.shape[1] > 1
    if is_short:
        counts_from_the_top = len(numbers) >= FEWEST_ROWS and numbers[0] in (0, 1) and (steps == 1).all()
        return bool(counts_from_the_top and is_first_of_several and has_names)
    if _share_distinct(numbers) < NEARLY_ALL:
        return False
    if max(np.mean(steps == 1), np.mean(steps == -1)) >= HALF:
        return True
    # A gene's counts or ranks may look serial too, but then so do the next gene's.
    return is_first_of_several and _is_serial(numbers) and not _is_serial(values[:, 1])


def _is_serial(numbers: Array) -> bool:
    """Whole numbers that rise from row to row, or that count up by one once they are sorted."""
    rising = (np.diff(numbers) > 0).all() and not (numbers % 1).any()
    return bool(rising or np.mean(np.diff(np.sort(numbers)) == 1) >= MOST)


def _share_distinct(column: Array) -> float:
    present = column[~np.isnan(column)]
    return len(np.unique(present)) / max(len(present), 1)
