"""Neighbors on a single attribute. They are a *window* of the rows sorted by it, and the rows with a gap."""

from typing import Any

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.lanes import if_equal
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, goes_on, run_watched
from rsreduce.relations.neighborhood.kernels.distance import Space, term
from rsreduce.relations.neighborhood.kernels.walk import Among


def sorted_rows(space: Space, attributes: Array) -> Array:
    """Attributes × rows: the rows in the order of each attribute's values, gaps last."""
    orders = np.empty((len(attributes), len(space.labels)), np.uint32)
    for some in in_slices(*orders.shape):
        orders[some] = space.columns[attributes[some]].argsort(axis=1)
    return orders


@inlined
def count_present(column: Array, order: Array) -> int:
    """How many rows of a sorted order come before the first gap."""
    present = len(order)
    while present and np.isnan(column[order[present - 1]]):
        present -= 1
    return present


@inlined
def next_window(space: Space, attribute: int, present: Array, row: int, start: int, stop: int) -> tuple[int, int]:
    """The row's window in the sorted rows `present`, given the window of the row before it."""
    column, cap = space.columns[attribute], space.caps[attribute]
    while term(space.metric, column[present[start]], column[row], cap) > space.limit:
        start += 1
    while stop < len(present) and term(space.metric, column[present[stop]], column[row], cap) <= space.limit:
        stop += 1
    return start, stop


@kernel
def count_in_windows(
    space: Space, attributes: Array, orders: Array, among: Among, reduction: Any, counts: Array, watch: Array
) -> None:
    """Answer as the walk would with no attribute chosen. `counts` is scratch space for a window's rows by class."""
    for slot, attribute in enumerate(attributes):
        if not goes_on(watch, slot, len(attributes)):
            return
        n_present = count_present(space.columns[attribute], orders[slot])
        present, gaps = orders[slot, :n_present], orders[slot, n_present:]
        counts[:] = 0
        for row in gaps:
            counts[int(space.labels[row])] += 1
        start = stop = 0
        for row in present:
            new_start, new_stop = next_window(space, attribute, present, row, start, stop)
            for entering in present[stop:new_stop]:
                counts[int(space.labels[entering])] += 1
            for leaving in present[start:new_start]:
                counts[int(space.labels[leaving])] -= 1
            start, stop = new_start, new_stop
            _record(reduction, among, slot, row, int(space.labels[row]), counts, stop - start + len(gaps))
        # A row with a gap is near every row.
        for label in range(len(counts)):
            counts[label] = space.class_starts[label + 1] - space.class_starts[label]
        for row in gaps:
            _record(reduction, among, slot, row, int(space.labels[row]), counts, len(space.labels))


@inlined
def _record(reduction: Any, among: Among, slot: int, row: int, own: int, counts: Array, size: int) -> None:
    """The counts, and their sum `size`, include the row itself."""
    if not among.class_by_class:
        reduction.record(slot, row, own, counts[own] - 1 if among.own_class else size - counts[own])
    elif size > counts[own]:
        for label in range(len(counts)):
            if label != own:
                reduction.record(slot, row, label, counts[label])


def rivals_on_each(space: Space, attributes: Array, orders: Array) -> Array:
    """Attributes × rows: whether the row has a rival under that attribute alone, given its `sorted_rows`."""
    has_rival = np.zeros((len(attributes), len(space.labels)), bool)
    run_watched(_mark_rivals, space, attributes, orders, has_rival, most_steps=orders.size * STEPS_PER_RANDOM_READ)
    return has_rival


@kernel
def _mark_rivals(space: Space, attributes: Array, orders: Array, has_rival: Array, watch: Array) -> None:
    for slot, attribute in enumerate(attributes):
        if not goes_on(watch, slot, len(attributes)):
            return
        n_present = count_present(space.columns[attribute], orders[slot])
        present, gaps = orders[slot, :n_present], orders[slot, n_present:]
        _mark_earlier_rivals(space, attribute, present, has_rival[slot])
        _mark_earlier_rivals(space, attribute, present[::-1], has_rival[slot])
        # A row with a gap is near every row. A second class among the gaps leaves no row without a rival.
        for gap in gaps:
            label = int(space.labels[gap])
            start, stop = space.class_starts[label], space.class_starts[label + 1]
            has_rival[slot, gap] = stop - start < len(space.labels)
            if gap == gaps[0]:
                has_rival[slot, :start], has_rival[slot, stop:] = True, True
            elif label != space.labels[gaps[0]]:
                has_rival[slot] = True
                break


@inlined
def _mark_earlier_rivals(space: Space, attribute: int, rows: Array, has_rival: Array) -> None:
    """Of the rows before it in a sorted order, a row's nearest of another class lies just before its class's run."""
    column, cap = space.columns[attribute], space.caps[attribute]
    if len(rows) == 0:
        return
    last_label, last_value, before_run, is_first_run = space.labels[rows[0]], 0.0, 0.0, True
    for row in rows:
        before_run = if_equal(space.labels[row], last_label, before_run, last_value)
        is_first_run &= space.labels[row] == last_label
        last_label, last_value = space.labels[row], column[row]
        has_rival[row] |= (term(space.metric, last_value, before_run, cap) <= space.limit) & (not is_first_run)
