"""κ's entropy of the pseudo-labels, as kernels/label_entropy.py defines it, on bit sets over all rows.

One bit set holds a row's neighbors under a candidate, and another the rows that share its label on an attribute.
Each candidate is measured by itself, so any may be dropped along the way.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.lanes import BLOCK, bit_count, bits_at_most, lowest_bit
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.all_pairs import distances
from rsreduce.relations.neighborhood.all_pairs.distances import N_SEATS, RoughRows, Seats
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.label_entropy import entropy_of_counts
from rsreduce.relations.neighborhood.kernels.one_attribute import next_window

# A race first takes one run of N_SEATS rows in so many, to find the likeliest winner.
_RUNS_PER_TRIAL = 16
_RACE_MARGIN = 1e-9  # as a share of the sums: far more than their rounding, or than the tolerance of a tie


class Labels(NamedTuple):
    """The pseudo-labels of a table without gaps or nominal columns."""

    of_rows: Array  # attributes × rows
    others: Array  # attributes × labels × words: a bit for each row that does not have the label
    logarithms: Array  # of 1, 2, 3 and so on


class Task(NamedTuple):
    """What is asked, and one thread's working space."""

    rows: RoughRows
    candidates: Array
    labels: Labels
    entropies: Array  # the answers, candidates × rows
    sums: Array  # by slot: of the answers so far
    seats: Seats
    marked_words: Array  # `seats.bits`, as words
    near_blocks: Array  # those with a marked row
    disputed: Array  # the chosen attributes on which a marked row has another label
    inside: Array  # by block: the neighbors under the candidate in hand
    inside_words: Array  # the same memory


def labels_from(pseudo_labels: Array) -> Labels:
    of_rows = pseudo_labels.astype(np.uint8)
    n_attributes, n_rows = of_rows.shape
    others = np.zeros((n_attributes, int(of_rows.max()) + 1, distances.padded(n_rows) // 8), np.uint8)
    for label in range(others.shape[1]):
        others[:, label, : -(-n_rows // 8)] = np.packbits(of_rows != label, axis=1, bitorder="little")
    return Labels(of_rows, others.view(np.uint64), np.log(np.arange(1.0, n_rows + 1)))


@compiled
def sum_entropies(
    space: Space,
    columns: Array,
    chosen: Array,
    candidates: Array,
    labels: Labels,
    head_starts: Array,
    entropies: Array,
    first_rows: Array,
    watch: Array,
) -> None:
    """Fill `entropies`, which is candidates × rows of zeros, for the N_SEATS rows from each of `first_rows` on.

    Unless `head_starts` is empty, the candidates race for the highest head start less sum of entropies. No entropy
    is negative, so one that has fallen behind a finished candidate has lost. It is dropped, and gets an infinite one.
    """
    rows = distances.rough_rows(space, columns, chosen)
    seats, n_blocks = distances.seats_for(rows), len(rows.blocks)
    inside, near_blocks = np.empty(n_blocks, np.uint32), np.empty(n_blocks + 1, np.uint32)
    sums, disputed = np.zeros(len(candidates)), np.empty(len(chosen), np.int64)
    marked_words, inside_words = seats.bits.view(np.uint64), inside.view(np.uint64)
    task = Task(
        rows, candidates, labels, entropies, sums, seats, marked_words, near_blocks, disputed, inside, inside_words
    )
    _race(task, head_starts, np.arange(len(candidates)), first_rows, watch)


@inlined
def _race(task: Task, head_starts: Array, slots: Array, first_rows: Array, watch: Array) -> None:
    """Three laps: all slots on the trial rows, the likeliest winner on the other rows, and then the rest on those."""
    first, stop, mark = 0, len(slots), -np.inf  # the range of `slots` that is running, and what it has to reach
    is_race = len(head_starts) > 1
    for lap in range(3 if is_race else 1):
        if lap == 1:
            favourite = _favourite(task, head_starts)
            slots[0], slots[favourite], stop = favourite, 0, 1
        if lap == 2:
            mark = head_starts[slots[0]] - task.sums[slots[0]]
            mark -= _RACE_MARGIN * (abs(mark) + task.rows.space.columns.size)
            first, stop = 1, len(slots)
        # Lap after lap of widely spaced runs, since the rows are sorted by class.
        for offset in range(min(lap, 1), 1 if is_race and lap == 0 else _RUNS_PER_TRIAL):
            for run in range(offset, len(first_rows), _RUNS_PER_TRIAL):
                if lap == 2:
                    stop = _drop_losers(task, head_starts, mark, slots, stop)
                if first == stop or not goes_on(watch, offset, _RUNS_PER_TRIAL):
                    return
                _fill_run(task, slots[first:stop], first_rows[run])


@inlined
def _favourite(task: Task, head_starts: Array) -> int:
    favourite, highest = 0, -np.inf
    for slot, head_start in enumerate(head_starts):
        expected = head_start - task.sums[slot] * _RUNS_PER_TRIAL
        if expected > highest:
            favourite, highest = slot, expected
    return favourite


@inlined
def _drop_losers(task: Task, head_starts: Array, mark: float, slots: Array, stop: int) -> int:
    """Keep those of `slots` after the favourite that may still reach the mark. Returns where they now stop."""
    n_kept = 1
    for slot in slots[1:stop]:
        if head_starts[slot] - task.sums[slot] >= mark:
            slots[n_kept] = slot
            n_kept += 1
        else:
            task.entropies[slot, 0] = np.inf
    return n_kept


@inlined
def _fill_run(task: Task, slots: Array, first_row: int) -> None:
    distances.measure(task.rows, first_row, task.seats)
    for seat in range(min(N_SEATS, task.entropies.shape[1] - first_row)):
        row, n_blocks = first_row + seat, 0
        for block, bits in enumerate(task.seats.bits[seat]):
            task.inside[block], task.near_blocks[np.uint64(n_blocks)] = 0, block
            n_blocks += bits != 0
        if n_blocks == 0:
            continue
        disputed = task.disputed[: _list_disputed(task, seat, row)]
        for slot in slots:
            size = _mark_inside(task, seat, row, task.candidates[slot], n_blocks)
            total = _entropy(task, row, task.candidates[slot], size)
            for attribute in disputed:
                total += _entropy(task, row, attribute, size)
            task.entropies[slot, row] += total
            task.sums[slot] += total


@inlined
def _n_disagreeing(task: Task, words: Array, row: int, attribute: int) -> int:
    others, count = task.labels.others[attribute, task.labels.of_rows[attribute, row]], 0
    for word in range(len(words)):
        count += bit_count(words[word] & others[word])
    return count


@inlined
def _list_disputed(task: Task, seat: int, row: int) -> int:
    """Fill `disputed`, and count it."""
    count = 0
    for attribute in task.rows.chosen:
        task.disputed[count] = attribute
        count += _n_disagreeing(task, task.marked_words[seat], row, attribute) > 0
    return count


@inlined
def _entropy(task: Task, row: int, attribute: int, size: int) -> float:
    agreeing = size - _n_disagreeing(task, task.inside_words, row, attribute)
    return entropy_of_counts(size, agreeing, task.labels.logarithms)


@inlined
def _mark_inside(task: Task, seat: int, row: int, candidate: int, n_blocks: int) -> int:
    """Fill `inside`, and count it."""
    rows, limit = task.rows, task.rows.space.limit
    column, to_rows, size = rows.columns[candidate], task.seats.to_rows[seat], 0
    mine, margin = column[row], distances.margin(rows, row, limit)
    for index in range(n_blocks):
        block = task.near_blocks[index]
        to_block = distances.with_column(to_rows, column, mine, block)
        inside = bits_at_most(to_block, limit - margin)
        doubtful = bits_at_most(to_block, limit + margin) ^ inside
        while doubtful:
            lane = lowest_bit(doubtful)
            doubtful &= doubtful - 1  # clears that bit
            other = block * BLOCK + lane
            exact = distances.exact_term(rows, candidate, row, other) + distances.exact(rows, row, other)
            inside |= (exact <= limit) << lane
        task.inside[block] = inside
        size += bit_count(np.uint64(inside))
    return size


@compiled
def entropies_alone(space: Space, candidates: Array, orders: Array, labels: Labels, entropies: Array) -> None:
    """Fill `entropies` while no attribute is chosen. Neighbors are then a window of each candidate's sorted rows."""
    for slot, candidate in enumerate(candidates):
        order, label_of = orders[slot], labels.of_rows[candidate]
        counts, start, stop = np.zeros(labels.others.shape[1], np.int64), 0, 0
        for row in order:
            new_start, new_stop = next_window(space, candidate, order, row, start, stop)
            for place in range(stop, new_stop):
                counts[label_of[order[place]]] += 1
            for place in range(start, new_start):
                counts[label_of[order[place]]] -= 1
            start, stop = new_start, new_stop
            entropies[slot, row] = entropy_of_counts(stop - start - 1, counts[label_of[row]] - 1, labels.logarithms)
