"""Where among a file's rows the table is: titles above it, notes below it, and whether its first row holds names."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from rsreduce.base.errors import InputError
from rsreduce.data.files.cells import is_gap, is_number, tidy
from rsreduce.data.files.options import FileOptions

Row = tuple[int, list[str]]  # a line number, and the cells
_HEAD_ROWS, _HEAD_CELLS = 12, 20_000  # the head of a table, which shows its layout, has at least both
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 60, 100
_FEW_ROWS = 20  # too few for the values of a column of categories to repeat


@dataclass
class Body:
    names: list[str] | None
    head: list[Row]  # the first rows of data
    rest: Iterator[Row]
    width: int
    notes: list[str]

    def rows(self) -> Iterator[Row]:
        """Every row at the table's width. Remarks are held back until a later row shows that they are no footnote."""
        held: list[Row] = []
        for line, cells in chain(self.head, self.rest):
            if not held and len(cells) == self.width and cells[-1].strip():
                yield line, cells
                continue
            held.append((line, cells))
            if not (cells[0].strip() and _is_remark(cells, self.width)):
                yield from (_fitted(row, self.width) for row in held)
                held = []
        self.notes.extend(_left_out(held, "below"))


def _fitted(row: Row, width: int) -> Row:
    line, cells = row
    if len(cells) < width or _filled(cells[width:]):
        raise InputError(
            f"line {line} has {len(cells)} fields, but most lines have {width}. Quote values "
            "that hold the separator, and keep the separators around a gap"
        )
    return line, cells[:width]


def body_of(rows: Iterable[Row], options: FileOptions) -> Body:
    """The table among a file's rows. Only its head is read yet."""
    rest = (row for row in rows if any(map(str.strip, row[1])))
    head, n_cells = [], 0
    for row in rest:
        head.append(row)
        n_cells += len(row[1])
        if len(head) >= _HEAD_ROWS and n_cells >= _HEAD_CELLS:
            break
    if not head:
        raise InputError("it holds no rows")
    if all(len(_filled(cells)) < 2 for _, cells in head):
        raise InputError("it has one column only; if it has more, set the separator")
    counts = Counter(len(cells) for _, cells in head if len(cells) > 1)
    width = max(counts, key=lambda count: (counts[count], count))
    titles = _count_titles([cells for _, cells in head], width)
    notes, head = _left_out(head[:titles], "above"), head[titles:]
    table = _aligned([cells for _, cells in head], width)
    while width > 1 and not _fills_column(table, width - 1):  # separators at the ends of lines
        width -= 1
    if not (_starts_with_names(table, head[0][0], options) if options.header is None else options.header):
        return Body(None, head, rest, width, notes)
    if len(head) == 1:
        raise InputError("it has a header but no rows")
    _, names = _fitted((head[0][0], table[0]), width)
    return Body([tidy(name) for name in names], head[1:], rest, width, notes)


def _filled(cells: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, cells)))


def _fills_column(rows: list[list[str]], position: int) -> bool:
    return any(position < len(cells) and cells[position].strip() for cells in rows)


def _left_out(rows: list[Row], place: str) -> list[str]:
    if not rows:
        return []
    return [f"Lines left out {place} the table: {len(rows)}, from {' '.join(_filled(rows[0][1]))[:60]!r}."]


def _is_remark(cells: list[str], width: int) -> bool:
    """Whether a row is one piece of text, or a comment."""
    first, *others = _filled(cells)
    if others:
        return first.startswith("#") and len(cells) != width
    return len(cells) != width or (width > 2 and not is_number(first))


def _count_titles(rows: list[list[str]], width: int) -> int:
    """How many rows stand above the table."""
    fullest = max(len(_filled(cells)) for cells in rows)
    for index, cells in enumerate(rows):
        filled = _filled(cells)
        if _is_remark(cells, width) or (len(filled) == 1 and not is_number(filled[0])):
            continue
        n_filled = len(filled) if cells[0].strip() else len(filled) + 1  # the corner above row names may be blank
        if is_number(filled[0]) or (len(cells) in (width - 1, width) and n_filled >= fullest):
            return index
        # A row with several cells is a title only if the names come after it.
        full = (later for later in range(index + 1, len(rows) - 1) if len(_filled(rows[later])) >= max(fullest - 1, 2))
        if not _holds_names(_aligned(rows[next(full, len(rows)) :], width), []):
            return index
    return 0


def _aligned(rows: list[list[str]], width: int) -> list[list[str]]:
    """The rows, with a first row that is one short moved right, as R writes names above row labels."""
    if rows and len(rows[0]) == width - 1 and _fills_column(rows[1:], width - 1):
        return [["", *rows[0]], *rows[1:]]
    return rows


def _starts_with_names(table: list[list[str]], line: int, options: FileOptions) -> bool:
    verdict = _holds_names(table, options.missing)
    if verdict is not None:
        return verdict
    first = [tidy(cell).casefold() for cell in table[0]]
    if any(isinstance(name, str) and not is_number(name) and name.casefold() in first for name in options.target):
        return True
    raise InputError(
        f"cannot tell whether line {line} ({', '.join(_filled(table[0])[:4])}, …) holds "
        "column names or data; set header to true or false"
    )


@dataclass
class _Evidence:
    """How the cells of the first row compare with those below them, counted over the columns."""

    numbers: list[str] = field(default_factory=list)  # the cells that are numbers above numbers
    whole_above_fractions: int = 0  # of those
    words_above_numbers: int = 0
    repeated: int = 0  # words that occur again below, as data do
    unrepeated: int = 0  # words that do not, as names do not


def _holds_names(table: list[list[str]], missing: list[str]) -> bool | None:
    """Whether the first row holds names, or None when the cells do not say."""
    if not table:
        return None
    found = _evidence_in(table, missing)
    if found.words_above_numbers > len(found.numbers):
        return True
    if found.words_above_numbers:
        return True if found.unrepeated and not found.repeated else None
    if not found.repeated and _numbers_may_be_names(found):
        return None
    if not found.numbers and not found.repeated:
        return True
    return False if found.repeated >= found.unrepeated else None


def _numbers_may_be_names(found: _Evidence) -> bool:
    """As are the 0, 1, 2, 3 that pandas gives, wavelengths, or the numbers of genes."""
    leading, n_distinct = found.numbers[:50], len(set(found.numbers))
    counting = any(leading == [str(start + step) for step in range(len(leading))] for start in (0, 1))
    return n_distinct > 3 and (counting or found.whole_above_fractions == n_distinct == len(found.numbers))


def _evidence_in(table: list[list[str]], missing: list[str]) -> _Evidence:
    positions, found = range(len(table[0])), _Evidence()
    for position in sorted({*positions[:_SAMPLE_COLUMNS], *positions[-_SAMPLE_COLUMNS:]}):
        column = [cells[position].strip() for cells in table if position < len(cells)]
        first = tidy(column[0])
        below = [cell for cell in map(tidy, column[1:_SAMPLE_ROWS]) if not is_gap(cell, missing)]
        if not first or (is_gap(first, missing) and position):
            continue
        if 2 * sum(map(is_number, below)) > len(below):
            if is_number(first):
                found.numbers.append(first)
                if first.isdecimal() and 2 * sum(map(str.isdecimal, below)) < len(below):
                    found.whole_above_fractions += 1
            elif not is_gap(first, missing) and first not in below:
                found.words_above_numbers += 1
        elif first in column[1:]:
            found.repeated += 1
        elif len(below) < _FEW_ROWS or 2 * len(set(below)) <= len(below):  # it says little if no other value repeats
            found.unrepeated += 1
    return found
