"""κ's entropy of the pseudo-labels, as kernels/label_entropy.py defines it, on bit sets over all rows.

One bit set holds a row's neighbors under a candidate, and another the rows that share its label on an attribute.
Each candidate is measured by itself, so any may be dropped along the way.
"""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.integers import divided_up, without_lowest_bit
from rsreduce.base.lanes import (
    BLOCK,
    LANES,
    WORD,
    bit_count,
    bit_counts,
    bits_at_most,
    fill_words,
    in_both,
    load_words,
    lowest_bit,
    plus_whole,
    store,
)
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.all_pairs import distances, marks
from rsreduce.relations.neighborhood.all_pairs.distances import N_SEATS, RoughRows, Seats
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.label_entropy import entropy_of_counts, logarithms_up_to
from rsreduce.relations.neighborhood.kernels.one_attribute import next_window

_LAPS = 16  # a lap takes one *run* of N_SEATS rows in so many
_LOWEST = -1e300  # a cutoff that every finite head start reaches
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
    near_words: Array  # the numbers of the words in which the row in hand has marks
    inside: Array  # by near word: its neighbors under the candidate in hand
    others: Array  # tiles of chosen attributes × near words × LANES: the rows with another label than its own
    n_disagreeing: Array  # LANES, for one such tile


class Race(NamedTuple):
    """How far each candidate has come."""

    head_starts: Array  # by slot; empty if all are to finish
    n_runs: int
    runs_done: Array  # by slot
    running: Array  # the slots that take the run in hand


def labels_from(pseudo_labels: Array) -> Labels:
    of_rows = pseudo_labels.astype(np.uint8)
    n_attributes, n_rows = of_rows.shape
    others = np.zeros((n_attributes, int(of_rows.max()) + 1, divided_up(n_rows, WORD)), np.uint64)
    for label in range(others.shape[1]):
        packed = np.packbits(of_rows != label, axis=1, bitorder="little")
        others.view(np.uint8)[:, label, : packed.shape[1]] = packed
    return Labels(of_rows, others, logarithms_up_to(n_rows))


@compiled
def sum_entropies(
    space: Space,
    columns: Array,
    chosen: Array,
    candidates: Array,
    labels: Labels,
    head_starts: Array,
    entropies: Array,
    wanted: Array,
    watch: Array,
) -> None:
    """Fill `entropies`, which is candidates × rows of zeros, for the wanted rows.

    Unless `head_starts` is empty, the candidates race for the highest head start less sum of entropies. No entropy
    is negative, so one that has fallen behind a finished candidate has lost. It is dropped, and gets an infinite one.
    """
    rows = distances.rough_rows(space, columns, chosen)
    n_words = labels.others.shape[2]
    task = Task(
        rows,
        candidates,
        labels,
        entropies,
        sums=np.zeros(len(candidates)),
        seats=distances.seats_for(rows),
        near_words=np.empty(n_words + 1, np.uint32),
        inside=np.empty(n_words, np.uint64),
        others=np.zeros((len(chosen) // LANES + 1, n_words, LANES), np.uint64),
        n_disagreeing=np.empty(LANES, np.uint64),
    )
    # Lap after lap of widely spaced runs, so that each is a fair sample although the rows are sorted by class.
    starts = np.array(
        [start for lap in range(_LAPS) for start in range(lap * N_SEATS, len(wanted), _LAPS * N_SEATS)], np.int64
    )
    race = Race(head_starts, len(starts), np.zeros(len(candidates), np.int64), np.empty(len(candidates), np.int64))
    _run_race(task, race, wanted, starts, watch)


@inlined
def _run_race(task: Task, race: Race, wanted: Array, starts: Array, watch: Array) -> None:
    """A slot pauses once it is behind the winner's forecast result. Then it goes on, unless behind the real one."""
    for is_forecast in (True, False):
        for run, start in enumerate(starts):
            if not goes_on(watch, run, race.n_runs):
                return
            n_running = _line_up(task, race, run, is_forecast)
            if n_running:
                _fill_run(task, race.running[:n_running], wanted[start : start + N_SEATS])
    for slot, runs_done in enumerate(race.runs_done):
        if runs_done < race.n_runs:
            task.entropies[slot, 0] = np.inf


@inlined
def _line_up(task: Task, race: Race, run: int, is_forecast: bool) -> int:
    """List the slots that take a run in `race.running`, and count them."""
    is_race, n_running = len(race.head_starts) > 1, 0
    cutoff = _cutoff(task, race, run if is_forecast else race.n_runs) if is_race else 0.0
    for slot, runs_done in enumerate(race.runs_done):
        if runs_done == run and (not is_race or race.head_starts[slot] - task.sums[slot] >= cutoff):
            race.running[n_running], race.runs_done[slot] = slot, run + 1
            n_running += 1
    return n_running


@inlined
def _cutoff(task: Task, race: Race, runs_done: int) -> float:
    """Just under the best result of the slots that have done so many runs, if they go on as they began."""
    if runs_done * _LAPS < race.n_runs:  # too early to tell
        return _LOWEST
    best, scale = _LOWEST, race.n_runs / runs_done
    for slot, head_start in enumerate(race.head_starts):
        if race.runs_done[slot] == runs_done:
            best = max(best, head_start - task.sums[slot] * scale)
    return best - _RACE_MARGIN * (abs(best) + task.rows.space.columns.size)


@inlined
def _fill_run(task: Task, slots: Array, run: Array) -> None:
    distances.measure(task.rows, run, task.seats)
    for seat, row in enumerate(run):
        n_near = 0
        for word in range(len(task.inside)):
            task.near_words[np.uint64(n_near)] = word
            task.inside[np.uint64(n_near)] = bits = marks.word_at(task.seats.bits[seat], word * WORD)
            n_near += bits != 0
        if n_near == 0:
            continue
        n_disputed = _gather_disputed(task, row, n_near)
        margin = distances.margin(task.rows, row, task.rows.space.limit)
        for slot in slots:
            size, agreeing = _mark_inside(task, seat, row, task.candidates[slot], n_near, margin)
            total = entropy_of_counts(size, agreeing, task.labels.logarithms)
            total = _plus_disputed(task, total, size, n_disputed, n_near)
            task.entropies[slot, row] += total
            task.sums[slot] += total


@inlined
def _gather_disputed(task: Task, row: int, n_near: int) -> int:
    """While `inside` holds the marks, fill `others` for the chosen attributes on which any of those disagrees."""
    count = 0
    for attribute in task.rows.chosen:
        source = task.labels.others[attribute, task.labels.of_rows[attribute, row]]
        target, disagreeing = task.others[count // LANES, :, count % LANES], np.uint64(0)
        for index in range(n_near):
            target[index] = bits = source[task.near_words[index]]
            disagreeing |= bits & task.inside[index]
        count += disagreeing != 0
    return count


@inlined
def _plus_disputed(task: Task, total: float, size: int, n_disputed: int, n_near: int) -> float:
    """Add the entropy on each disputed attribute, among the `size` rows that are inside."""
    for first in range(0, n_disputed, LANES):
        others, counts = task.others[first // LANES], fill_words(0)
        for index in range(n_near):
            counts = plus_whole(counts, bit_counts(in_both(load_words(others, index * LANES), task.inside[index])))
        store(task.n_disagreeing, 0, counts)
        for lane in range(min(LANES, n_disputed - first)):
            total += entropy_of_counts(size, size - np.int64(task.n_disagreeing[lane]), task.labels.logarithms)
    return total


@inlined
def _mark_inside(task: Task, seat: int, row: int, candidate: int, n_near: int, margin: float) -> tuple[int, int]:
    """Fill `inside`. Returns how many rows it holds, and how many of them share the row's label on the candidate."""
    rows, limit = task.rows, task.rows.space.limit
    column, to_rows = rows.columns[candidate], task.seats.to_rows[seat]
    others = task.labels.others[candidate, task.labels.of_rows[candidate, row]]
    mine, inner, outer, size, disagreeing = column[row], limit - margin, limit + margin, 0, 0
    for index in range(n_near):
        word = task.near_words[index]
        to_first = distances.with_column(to_rows, column, mine, 2 * word)
        to_second = distances.with_column(to_rows, column, mine, 2 * word + 1)
        inside = bits_at_most(to_first, inner) | bits_at_most(to_second, inner) << BLOCK
        doubtful = inside ^ (bits_at_most(to_first, outer) | bits_at_most(to_second, outer) << BLOCK)
        while doubtful:
            place = lowest_bit(doubtful)
            doubtful = without_lowest_bit(doubtful)
            other = word * WORD + place
            exact = distances.exact_term(rows, candidate, row, other) + distances.exact(rows, row, other)
            inside |= (exact <= limit) << place
        task.inside[index] = inside
        size += bit_count(np.uint64(inside))
        disagreeing += bit_count(np.uint64(inside) & others[word])
    return size, size - disagreeing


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
