"""Splitting blocks by attributes, depth first, so that memory stays linear in the rows.

The same pass scores every removal. Each attribute that may be left out is *optional*, and has a slot in the counts
for the subset without it. Halve the optional ones: for the slots of either half, the other half must be applied.
Going on in this way takes m log m splits instead of m².
"""

from typing import Any

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.lanes import prefetch
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.tolerance.blocks import Blocks, NewBlocks, keep_block
from rsreduce.relations.tolerance.counting import AHEAD, Counting, are_tolerant, count_block, count_every_pair
from rsreduce.relations.tolerance.parts import Part, Sides, Todo, Workspace, part_at, push, split

_FEW_PAIRS = 16  # a block with at most this many more pairs than rows is not worth sorting


@kernel
def split_and_count(
    codes: Array,
    blocks: Blocks,
    attributes: Array,
    n_optional: int,
    into: Counting,
    new: NewBlocks,
    work: Workspace,
    watch: Array,
) -> None:
    """Split the blocks by `attributes`, count the pairs that are left, and keep them as `new` blocks if they fit.

    `codes` is rows × attributes. The first `n_optional` attributes are optional; if there are any, nothing is kept.
    """
    n_blocks = len(blocks.ends) // 2
    for block in range(n_blocks):
        middle = _load_side(blocks, 2 * block, 0, codes, into.place, work.rows)
        size = _load_side(blocks, 2 * block + 1, middle, codes, into.place, work.rows)
        everything = Todo(n_optional, len(attributes), 0, n_optional)
        weight: Any = np.int64(blocks.weights[block])
        n_waiting = push(work, 0, Part(Sides(0, middle, middle, size), everything, weight, size))
        while n_waiting:
            if not goes_on(watch, block, n_blocks):
                return
            n_waiting -= 1
            sides, todo, weight, free = part_at(work, n_waiting)
            left, right = work.rows[sides.left_start : sides.left_stop], work.rows[sides.right_start : sides.right_stop]
            if len(left) > len(right):
                left, right = right, left
            first, last = todo.optional_start, todo.optional_stop
            if todo.start == todo.stop and first == last:
                count_block(left, right, weight, into)
                keep_block(left, right, weight, new)
            elif todo.start == todo.stop and first + 1 == last:
                count_every_pair(left, right, weight, first, last, into)
            elif len(left) * len(right) <= len(left) + len(right) + _FEW_PAIRS:
                _pair_by_pair(codes, attributes, left, right, weight, todo, into, new)
            elif todo.start < todo.stop:
                rest = Todo(todo.start + 1, todo.stop, first, last)
                n_waiting = split(codes, attributes[todo.start], Part(sides, rest, weight, free), work, n_waiting)
            else:
                half = (first + last) // 2
                n_waiting = push(work, n_waiting, Part(sides, Todo(first, half, half, last), weight, free))
                n_waiting = push(work, n_waiting, Part(sides, Todo(half, last, first, half), weight, free))


@inlined
def _load_side(blocks: Blocks, side: int, size: int, codes: Array, place: Array, rows: Array) -> int:
    """Append those of a side's rows that take part to the first `size` of `rows`, and return the new size."""
    start, stop = np.int64(blocks.ends[side]), np.int64(blocks.ends[side + 1])
    for index in range(start, stop):
        # Small blocks are over too soon to fetch their own rows ahead, so each fetches for those that follow.
        if stop - index <= 2 * AHEAD:
            ahead = np.int64(blocks.rows[np.uint64(min(index + 2 * AHEAD, len(blocks.rows) - 1))])
            prefetch(codes, ahead * codes.shape[1])
            prefetch(place, ahead)
        row = rows[np.uint64(size)] = blocks.rows[np.uint64(index)]
        size += place[row] >= 0
    return size


@inlined
def _pair_by_pair(
    codes: Array, attributes: Array, left: Array, right: Array, weight: int, todo: Todo, into: Counting, new: NewBlocks
) -> None:
    """Finish a small block by comparing its rows, which makes a block of each left row."""
    for index in range(len(left)):
        one, mine, n_partners = left[index : index + 1], codes[left[index]], 0
        for other in range(len(right)):
            row = right[other]
            if row == one[0] or _next_difference(mine, codes[row], attributes, todo.start, todo.stop) == todo.stop:
                right[n_partners], right[other] = row, right[n_partners]
                n_partners += 1
        partners = right[:n_partners]
        if todo.optional_start < todo.optional_stop:
            _count_removals(codes, attributes, one, partners, weight, todo, into)
        elif n_partners:
            count_block(one, partners, weight, into)
            keep_block(one, partners, weight, new)


@inlined
def _count_removals(
    codes: Array, attributes: Array, one: Array, partners: Array, weight: int, todo: Todo, into: Counting
) -> None:
    """A pair counts in every optional slot if no optional attribute parts it, and in that one's slot if one does."""
    mine, first, stop = codes[one[0]], todo.optional_start, todo.optional_stop
    for other in range(len(partners)):
        theirs, partner = codes[partners[other]], partners[other : other + 1]
        differing = _next_difference(mine, theirs, attributes, first, stop)
        if differing == stop:
            count_every_pair(one, partner, weight, first, stop, into)
        elif _next_difference(mine, theirs, attributes, differing + 1, stop) == stop:
            count_every_pair(one, partner, weight, differing, differing + 1, into)


@inlined
def _next_difference(mine: Any, theirs: Any, attributes: Array, start: int, stop: int) -> int:
    """The first index in a range of `attributes` at which two rows are not tolerant, or `stop`."""
    for index in range(start, stop):
        attribute = attributes[np.uint64(index)]
        if not are_tolerant(mine[attribute], theirs[attribute]):
            return index
    return stop
