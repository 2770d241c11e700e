"""Counting each row's partners in one block, under every candidate attribute at once."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.integers import rounded_up
from rsreduce.base.lanes import aligned, prefetch
from rsreduce.base.table import Array
from rsreduce.data.preparation.discrete import GAP, Discrete

AHEAD = 12  # a block's rows lie all over a large table, so each is fetched this many rows before its turn
FEWEST_ROWS_TO_ALIGN = 20_000  # past the cache, a row that straddles a line costs one more miss
_COUNTS_PER_LINE = 16  # a cache line of counts is also a whole vector
_MOST_PAIRS_PER_ROW = 6  # in a block with more, a histogram is quicker than testing each pair
_BINS_CLEARED_AT_ONCE = 8  # when the whole histogram is cleared, against one when the rows are retraced


class Counting(NamedTuple):
    """The answers, and what is needed to count them. A *slot* is a candidate's number among those being scored."""

    counts: Array  # places × slots
    place: Array  # by table row: its place in `counts`, which rows may share, or -1 if it takes no part
    codes: Array  # table rows × slots: the codes of the candidates to add; no slots if there are none
    histogram: Array  # a bin for each code of each of those candidates; all 0 between blocks
    first_bin: Array  # by slot


def counting_for(discrete: Discrete, place: Array, n_places: int, added: Array, n_subsets: int) -> Counting:
    """Zero counts under some subsets, which may be those with each of `added`."""
    codes, n_slots = discrete.codes, rounded_up(len(added), _COUNTS_PER_LINE)
    counts_shape, codes_shape = (n_places, max(n_subsets, n_slots)), (len(codes), n_slots)
    if len(codes) < FEWEST_ROWS_TO_ALIGN:
        counts, packed = np.zeros(counts_shape, np.int32), np.empty(codes_shape, codes.dtype)
    else:
        counts, packed = aligned(*counts_shape, dtype=np.int32, make=np.zeros), aligned(*codes_shape, dtype=codes.dtype)
    first_bin, n_bins = np.empty(n_slots, np.uint32), 0
    if n_slots:
        n_bins = _fill_slots(codes, discrete.sizes, added.astype(np.uint32), place, packed, first_bin)
    return Counting(counts, place, packed, np.zeros(n_bins, np.int32), first_bin)


@kernel
def _fill_slots(codes: Array, sizes: Array, added: Array, place: Array, packed: Array, first_bin: Array) -> int:
    """Copy the candidates' codes in the rows that take part, and give each its bins. Returns the number of bins.

    Spare slots, which let loops run in whole vectors, repeat the last candidate.
    """
    n_bins, n_slots = 0, len(first_bin)
    for slot in range(n_slots):
        first_bin[slot] = n_bins
        n_bins += sizes[added[min(slot, len(added) - 1)]]
    for row in range(len(codes)):
        if place[row] >= 0:
            source, target = codes[row], packed[row]
            for slot in range(len(added)):
                target[slot] = source[added[slot]]
            target[len(added) :] = source[added[-1]]
    return n_bins


@inlined
def are_tolerant(a: Any, b: Any) -> bool:
    return (a == b) | (a == GAP) | (b == GAP)


@inlined
def count_block(left: Array, right: Array, weight: int, into: Counting) -> None:
    """Count the block's pairs that each candidate leaves tolerant or, without candidates, all of them."""
    if into.codes.shape[1] == 0:
        count_every_pair(left, right, weight, 0, 1, into)
        return
    for index in range(min(AHEAD, len(right))):
        _fetch_row(left, index, into)
        _fetch_row(right, index, into)
    if len(left) * len(right) > _MOST_PAIRS_PER_ROW * (len(left) + len(right)):
        _count_by_histogram(left, right, weight, into)
        _count_by_histogram(right, left, weight, into)
    else:
        _count_pair_by_pair(left, right, weight, into)


@inlined
def count_every_pair(left: Array, right: Array, weight: int, first_slot: int, stop_slot: int, into: Counting) -> None:
    """Count all of a block's pairs in a range of slots."""
    for slot in range(first_slot, stop_slot):
        for row in left:
            into.counts[into.place[row], slot] += weight * len(right)
        for row in right:
            into.counts[into.place[row], slot] += weight * len(left)


@inlined
def _count_pair_by_pair(left: Array, right: Array, weight: int, into: Counting) -> None:
    for row in left:
        mine, my_counts = into.codes[row], into.counts[into.place[row]]
        for index, partner in enumerate(right):
            _fetch_row(right, index + AHEAD, into)
            theirs, their_counts = into.codes[partner], into.counts[into.place[partner]]
            # Two loops, since the compiler vectorises neither if one writes to both rows.
            for slot in range(len(mine)):
                my_counts[slot] += weight if are_tolerant(mine[slot], theirs[slot]) else 0
            for slot in range(len(mine)):
                their_counts[slot] += weight if are_tolerant(mine[slot], theirs[slot]) else 0


@inlined
def _count_by_histogram(rows: Array, partners: Array, weight: int, into: Counting) -> None:
    """Count for one side only, from how often each code occurs on the other."""
    n_slots, first_bin, histogram = into.codes.shape[1], into.first_bin, into.histogram
    for index, partner in enumerate(partners):
        if index + AHEAD < len(partners):
            prefetch(into.codes, partners[index + AHEAD] * n_slots)
        codes = into.codes[partner]
        for slot in range(n_slots):
            histogram[first_bin[slot] + codes[slot]] += weight
    for index, row in enumerate(rows):
        _fetch_row(rows, index + AHEAD, into)
        codes, counts = into.codes[row], into.counts[into.place[row]]
        for slot in range(n_slots):
            matching = histogram[first_bin[slot] + codes[slot]] + histogram[first_bin[slot] + np.uint32(GAP)]
            # A gap matches all the partners. This is arithmetic, because a branch on gaps is mispredicted.
            counts[slot] += matching + (weight * len(partners) - matching) * (codes[slot] == GAP)
    if len(histogram) < _BINS_CLEARED_AT_ONCE * n_slots * len(partners):
        histogram[:] = 0
        return
    for partner in partners:
        for slot in range(n_slots):
            histogram[first_bin[slot] + into.codes[partner, slot]] = 0


@inlined
def _fetch_row(rows: Array, index: int, into: Counting) -> None:
    """Start loading a row's codes and the first two lines of its counts."""
    if index < len(rows):
        row, n_slots = np.int64(rows[index]), into.codes.shape[1]
        prefetch(into.codes, row * n_slots)
        prefetch(into.counts, into.place[row] * n_slots)
        prefetch(into.counts, into.place[row] * n_slots + _COUNTS_PER_LINE)
