"""Blocks of tolerant pairs, as they are kept between the steps of a search."""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.table import Array

_ROWS, _ENDS = 0, 1  # the places in NewBlocks.used
_OVERFLOWED = -1


class Blocks(NamedTuple):
    """Block b pairs rows[ends[2b]:ends[2b + 1]] with rows[ends[2b + 1]:ends[2b + 2]]."""

    rows: Array
    ends: Array
    weights: Array  # how many times each block's pairs count

    @classmethod
    def of(cls, sides: list[Array]) -> "Blocks":
        """From the rows of each side: left, right, left, right and so on."""
        rows = np.concatenate([np.empty(0, np.uint32), *sides], dtype=np.uint32, casting="unsafe")
        return cls(rows, np.cumsum([0, *map(len, sides)], dtype=np.uint32), np.ones(len(sides) // 2, np.int32))


class NewBlocks(NamedTuple):
    """Room for the blocks that a pass leaves."""

    rows: Array
    ends: Array
    weights: Array
    used: Array  # how many rows are written, or _OVERFLOWED; and the index of the last end

    @classmethod
    def with_room(cls, n_rows: int) -> "NewBlocks":
        ends = np.empty(n_rows + 1, np.uint32)
        ends[0] = 0
        return cls(np.empty(n_rows, np.uint32), ends, np.empty(n_rows // 2, np.int32), np.zeros(2, np.int64))

    def taken_out(self) -> Blocks | None:
        """A copy of the blocks, or None if they did not all fit."""
        n_rows, n_sides = self.used.tolist()
        if n_rows == _OVERFLOWED:
            return None
        return Blocks(self.rows[:n_rows].copy(), self.ends[: n_sides + 1].copy(), self.weights[: n_sides // 2].copy())

    def make_empty(self) -> None:
        self.used.fill(0)


@inlined
def keep_block(left: Array, right: Array, weight: int, new: NewBlocks) -> None:
    start = new.used[_ROWS]
    middle, stop = start + len(left), start + len(left) + len(right)
    if start == _OVERFLOWED or stop > len(new.rows):
        new.used[_ROWS] = _OVERFLOWED
        return
    for index in range(len(left)):
        new.rows[np.uint64(start + index)] = left[index]
    for index in range(len(right)):
        new.rows[np.uint64(middle + index)] = right[index]
    last = new.used[_ENDS]
    new.ends[last + 1], new.ends[last + 2] = middle, stop
    new.weights[last // 2] = weight
    new.used[_ROWS], new.used[_ENDS] = stop, last + 2
