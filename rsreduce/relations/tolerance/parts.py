"""Splitting one block by one attribute, into *parts* that wait on a stack. The package has diagrams of both ways."""

import math
from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.counting_sort import sort_by_key
from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import prefetch
from rsreduce.base.table import Array
from rsreduce.data.preparation.discrete import GAP, Discrete
from rsreduce.relations.tolerance.counting import AHEAD

COPIES_PER_ROW = 6  # the room for parts that are copied
MOST_COPIED_PARTS = 1024
FEWEST_ROWS_TO_COPY = 500
MOST_GROWTH = 1.4  # of the blocks' rows with each attribute, for copying to pay
_COLUMNS_TO_SAMPLE = 256
_DEEPEST_HALVING = 64


class Sides(NamedTuple):
    """A block, as two ranges of Workspace.rows."""

    left_start: int
    left_stop: int
    right_start: int
    right_stop: int


class Todo(NamedTuple):
    """Two ranges of the pass's attributes: those still to apply to a block, and those still optional."""

    start: int
    stop: int
    optional_start: int
    optional_stop: int


class Part(NamedTuple):
    sides: Sides
    todo: Todo
    weight: int
    free: int  # from here on, Workspace.rows holds neither this part nor one that waits below it


class Workspace(NamedTuple):
    """Scratch space for one block and its parts."""

    rows: Array  # the block's left side and then its right, sorted in place; then the parts that are copied
    unsorted: Array  # a copy of the rows being sorted
    keys: Array  # their codes
    waiting: Array  # a stack of parts, each as its ten numbers
    left_counts: Array  # by code; all 0 between splits
    right_counts: Array
    seen: Array  # the codes that occur in the part being split, GAP first
    most_copied_parts: int  # that may wait at once; 0 if the table is only split in place


def workspace_for(discrete: Discrete) -> Workspace:
    n_rows, n_attributes = discrete.codes.shape
    rows = np.empty((2 + COPIES_PER_ROW) * n_rows + 1, np.uint32)
    unsorted, keys = np.empty((2, 2 * n_rows), np.uint32)
    left_counts, right_counts, seen = np.zeros((3, discrete.sizes.max()), np.int64)
    # In place, waiting parts of equal codes share no rows, and each attribute leaves at most three others behind.
    waiting = np.empty((n_rows + 3 * n_attributes + _DEEPEST_HALVING + MOST_COPIED_PARTS, 10), np.int64)
    most_copied_parts = MOST_COPIED_PARTS if _copying_pays(discrete) else 0
    return Workspace(rows, unsorted, keys, waiting, left_counts, right_counts, seen, most_copied_parts)


def _copying_pays(discrete: Discrete) -> bool:
    """Whether gaps are rare in nearly every row. A row with many would be copied again at split after split."""
    n_rows, n_attributes = discrete.codes.shape
    if n_rows < FEWEST_ROWS_TO_COPY:
        return False
    step = divided_up(n_attributes, _COLUMNS_TO_SAMPLE)
    codes, n_values = discrete.codes[:, ::step], max(2.0, float(np.median(discrete.sizes[::step])) - 1)
    rows_with = np.bincount((codes == GAP).sum(axis=1))  # by their number of gaps
    growth = 1 + n_values * np.arange(len(rows_with)) / codes.shape[1]
    n_splits = math.log(n_rows, n_values)  # until blocks are small
    return bool(rows_with @ growth**n_splits < n_rows * MOST_GROWTH**n_splits)


@inlined
def push(work: Workspace, n_waiting: int, part: Part) -> int:
    """Put a part on the stack unless it counts for nothing, and return the new height."""
    sides = part.sides
    if sides.left_start == sides.left_stop or sides.right_start == sides.right_stop or part.weight == 0:
        return n_waiting
    entry = work.waiting[np.uint64(n_waiting)]
    entry[0], entry[1], entry[2], entry[3] = sides
    entry[4], entry[5], entry[6], entry[7] = part.todo
    entry[8], entry[9] = part.weight, part.free
    return n_waiting + 1


@inlined
def part_at(work: Workspace, height: int) -> Part:
    entry = work.waiting[np.uint64(height)]
    sides, todo = Sides(entry[0], entry[1], entry[2], entry[3]), Todo(entry[4], entry[5], entry[6], entry[7])
    return Part(sides, todo, entry[8], entry[9])


@inlined
def split(codes: Array, attribute: int, part: Part, work: Workspace, n_waiting: int) -> int:
    """Sort both sides by code, gaps first, push the parts, and return the stack's new height."""
    sides = part.sides
    left, right = work.rows[sides.left_start : sides.left_stop], work.rows[sides.right_start : sides.right_stop]
    left_ends, right_ends = work.left_counts, work.right_counts  # the sort turns counts into ends
    work.seen[0] = GAP
    n_seen = _count_codes(codes, attribute, left, 0, left_ends, work, 1)
    n_seen = _count_codes(codes, attribute, right, len(left), right_ends, work, n_seen)
    seen, middle, size = work.seen[:n_seen], len(left), len(left) + len(right)
    sort_by_key(work.unsorted[:middle], work.keys, seen, left_ends, left)
    sort_by_key(work.unsorted[middle:size], work.keys[middle:], seen, right_ends, right)

    # The rows that either way adds to the block's own. Copying also repeats pairs, so it must save half.
    left_gaps, right_gaps = left_ends[GAP], right_ends[GAP]
    added_in_place = (len(right) if left_gaps else 0) + (len(left) if right_gaps else 0)
    added_by_copying = (n_seen - 1) * (left_gaps + right_gaps)
    has_room = part.free + size + added_by_copying <= len(work.rows) and n_waiting + n_seen <= work.most_copied_parts
    if has_room and 2 * added_by_copying < added_in_place:
        n_waiting = _push_copies(part, seen[1:], work, n_waiting)
    else:
        n_waiting = _push_in_place(part, seen[1:], work, n_waiting)
    for code in seen:
        left_ends[code] = right_ends[code] = 0
    return n_waiting


@inlined
def _push_in_place(part: Part, values: Array, work: Workspace, n_waiting: int) -> int:
    """These parts share rows, which are later sorted. That is safe because the ones that span others wait longest."""
    sides, todo, weight, free = part
    left_start, right_start = sides.left_start + work.left_counts[GAP], sides.right_start + work.right_counts[GAP]
    gaps_on_the_left = Sides(sides.left_start, left_start, sides.right_start, sides.right_stop)
    gaps_on_the_right = Sides(left_start, sides.left_stop, sides.right_start, right_start)
    n_waiting = push(work, n_waiting, Part(gaps_on_the_left, todo, weight, free))
    n_waiting = push(work, n_waiting, Part(gaps_on_the_right, todo, weight, free))
    for code in values:
        left_stop, right_stop = sides.left_start + work.left_counts[code], sides.right_start + work.right_counts[code]
        equal = Sides(left_start, left_stop, right_start, right_stop)
        n_waiting = push(work, n_waiting, Part(equal, todo, weight, free))
        left_start, right_start = left_stop, right_stop
    return n_waiting


@inlined
def _push_copies(part: Part, values: Array, work: Workspace, n_waiting: int) -> int:
    """A part for each value, which the gaps join, and one that takes back the pairs of two gaps counted too often."""
    sides, todo, weight, free = part
    left, right = work.rows[sides.left_start : sides.left_stop], work.rows[sides.right_start : sides.right_stop]
    left_gaps, right_gaps = work.left_counts[GAP], work.right_counts[GAP]
    both_gaps = Sides(sides.left_start, sides.left_start + left_gaps, sides.right_start, sides.right_start + right_gaps)
    n_waiting = push(work, n_waiting, Part(both_gaps, todo, _wrapped(weight * (1 - len(values))), free))
    left_start, right_start = left_gaps, right_gaps
    for code in values:
        left_stop, right_stop = work.left_counts[code], work.right_counts[code]
        middle = _append(left[left_start:left_stop], work.rows, _append(left[:left_gaps], work.rows, free))
        stop = _append(right[right_start:right_stop], work.rows, _append(right[:right_gaps], work.rows, middle))
        n_waiting = push(work, n_waiting, Part(Sides(free, middle, middle, stop), todo, weight, stop))
        left_start, right_start, free = left_stop, right_stop, stop
    return n_waiting


@inlined
def _wrapped(weight: int) -> int:
    """A weight wraps round at 32 bits, as the counts do. What they add up to fits, and so comes out right."""
    return (weight + 2**31) % 2**32 - 2**31


@inlined
def _append(some: Array, rows: Array, size: int) -> int:
    for index in range(len(some)):
        rows[np.uint64(size + index)] = some[index]
    return size + len(some)


@inlined
def _count_codes(
    codes: Array, attribute: int, side: Array, at: int, counts: Array, work: Workspace, n_seen: int
) -> int:
    """Copy a side's rows and codes to the workspace from `at` on, and count the codes. Returns how many are seen."""
    for index in range(len(side)):
        ahead = side[np.uint64(min(index + 2 * AHEAD, len(side) - 1))]
        prefetch(codes, ahead * codes.shape[1] + attribute)
        row, copy = side[index], np.uint64(at + index)
        code = codes[row, attribute]
        work.unsorted[copy], work.keys[copy] = row, code
        if (work.left_counts[code] | work.right_counts[code]) == 0 and code != GAP:
            work.seen[n_seen] = code
            n_seen += 1
        counts[code] += 1
    return n_seen
