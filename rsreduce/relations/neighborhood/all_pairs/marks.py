"""Counting and listing the marked rows of a range."""

import numpy as np

from rsreduce.base.compiled import inlined
from rsreduce.base.integers import without_lowest_bit
from rsreduce.base.lanes import BLOCK, LANES, WORD, bit_count, load_row_numbers, lowest_bit, plus_whole, store
from rsreduce.base.table import Array

SPARE_ENTRIES = LANES  # `list_marked` writes up to so many past the end of a list
_FEW = 3  # so many marks in a word are listed one by one
_BYTE = 0xFF
_LAST_BIT = -1 << (WORD - 1)
# For each value of a byte, the places of its set bits come first.
_PLACES = np.argsort(1 - (np.arange(_BYTE + 1)[:, None] >> np.arange(LANES) & 1), kind="stable").astype(np.uint32)


@inlined
def within(bits: int, first: int, start: int, stop: int) -> int:
    """The bits of up to WORD rows from `first` on, without those outside the range from `start` to `stop`."""
    if first < start:
        bits &= -1 << (start - first)
    if first + WORD > stop:
        bits &= ~(-1 << (stop - first))
    return bits


@inlined
def word_at(bits: Array, first: int) -> int:
    """The marks of the WORD rows from `first` on."""
    block = np.uint64(first) // np.uint64(BLOCK)
    return int(np.int64(bits[block]) | np.int64(bits[block + np.uint64(1)]) << BLOCK)


@inlined
def is_any_marked(bits: Array, stop: int) -> bool:
    first = 0
    while first < stop and not word_at(bits, first):
        first += WORD
    return first < stop


@inlined
def count_marked(bits: Array, start: int, stop: int) -> int:
    count = 0
    for first in range(start // WORD * WORD, stop, WORD):
        count += bit_count(np.uint64(within(word_at(bits, first), first, start, stop)))
    return count


@inlined
def list_marked(bits: Array, start: int, stop: int, listed: Array, count: int, enough: int) -> tuple[int, int]:
    """Append a range's marked rows to the `count` listed, until there are `enough`.

    Returns where the range goes on, and the new count. To write too many entries, which are then overwritten,
    is quicker than a branch for each.
    """
    for first in range(start // WORD * WORD, stop, WORD):
        word, at = within(word_at(bits, first), first, start, stop), count
        count += bit_count(np.uint64(word))
        if count - at <= _FEW:
            for offset in range(_FEW):
                listed[np.uint64(at + offset)] = first + lowest_bit(word | _LAST_BIT)
                word = without_lowest_bit(word)
        else:
            for shift in range(0, WORD, LANES):
                byte = word >> shift & _BYTE
                store(listed, at, plus_whole(load_row_numbers(_PLACES, byte * LANES), first + shift))
                at += bit_count(np.uint64(byte))
        if count >= enough:
            return min(first + WORD, stop), count
    return stop, count
