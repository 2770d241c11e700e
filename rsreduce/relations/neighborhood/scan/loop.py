"""The scan over the rows, which gives each row's distances to a tally."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.integers import divided_up, without_lowest_bit
from rsreduce.base.lanes import (
    BLOCK,
    LANES,
    bit_count,
    bits_at_most,
    fill_lanes,
    if_at_most,
    if_equal,
    largest_lane,
    lesser,
    load_block,
    load_lanes,
    lowest_bit,
    store,
)
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.kernels.walk import NOWHERE, Among
from rsreduce.relations.neighborhood.scan.ruler import (
    LARGEST_BATCH,
    SQUAD,
    Ruler,
    measure_bases,
    measure_batch,
    of_member,
)

_FIRST_BATCH = 16
_ROWS_PER_WRITE = 4


class Course(NamedTuple):
    """Which rows one thread's scan visits, and which it compares them with."""

    rows: Array
    labels: Array  # by row
    class_starts: Array
    among: Among
    nearest_first: bool  # worth its cost for a tally whose reach shrinks
    gate_limit: float  # rows farther than this by the gate's ruler are passed over; infinite for no gate
    batch: Array  # scratch space for row numbers


@kernel
def scan(ruler: Ruler, gate: Ruler, course: Course, tally: Any, watch: Array) -> bool:
    """Fill the tally's answers for the course's rows. False means that a user's function was not valid."""
    starts, among, done = course.class_starts, course.among, 0
    while done < len(course.rows) and goes_on(watch, done, len(course.rows)):
        own, squad = course.labels[course.rows[done]], course.rows[done : done + SQUAD]
        while course.labels[squad[-1]] != own:  # a squad is of one class, and rows are sorted by class
            squad = squad[:-1]
        spans = _spans(among, starts[own], starts[own + 1], starts[-1])
        ruler.least[:] = np.inf
        for start, stop in spans:
            if start < stop and not _measure(ruler, gate, course.gate_limit, squad, start, stop):
                return False
        for member, row in enumerate(squad):
            if not _answer_for(row, of_member(ruler, member), of_member(gate, member), course, tally, spans):
                return False
        done += len(squad)
    return True


@inlined
def _answer_for(row: int, ruler: Ruler, gate: Ruler, course: Course, tally: Any, spans: Any) -> bool:
    ruler.base[row] = np.nan  # a row is not its own neighbor
    by_class, starts = course.among.class_by_class, course.class_starts
    for label in range(len(starts) - 1 if by_class else 1):
        if by_class:
            spans = (starts[label], starts[label + 1]), (0, 0)
        tally.start_row(row)
        if not _feed(ruler, gate, course, tally, row, spans):
            return False
        tally.end_row(row, label)
    return True


@inlined
def _spans(among: Among, own_start: int, own_stop: int, n_rows: int) -> Any:
    """The two ranges of rows to compare a row with."""
    if not among.rivals:
        return (own_start, own_stop), (0, 0)
    if among.own_class:
        return (own_start, n_rows), (0, own_start)
    return (own_stop, n_rows), (0, own_start)


@inlined
def _measure(ruler: Ruler, gate: Ruler, gate_limit: float, squad: Array, start: int, stop: int) -> bool:
    for each in (ruler, gate):
        if not measure_bases(each, squad, start, stop):
            return False
        if gate_limit == np.inf:
            return True
    for member in range(len(squad)):
        base, gate_base = of_member(ruler, member).base, of_member(gate, member).base
        for first in range(start // BLOCK * BLOCK, stop, BLOCK):
            store(base, first, if_at_most(load_block(gate_base, first), gate_limit, load_block(base, first), np.nan))
    return True


@inlined
def _feed(ruler: Ruler, gate: Ruler, course: Course, tally: Any, row: int, spans: Any) -> bool:
    """Give the tally the rows within its reach: first those up to a short distance, and then the rest."""
    reach, fed_up_to, size = tally.reach_needed(), NOWHERE, LARGEST_BATCH
    short = np.inf
    if course.nearest_first:
        short, size = _distance_of_a_few(ruler), _FIRST_BATCH
    for bound in (short, np.inf):
        for start, stop in spans:
            while start < stop and reach > fed_up_to:
                start, count = _pick(ruler, start, stop, fed_up_to, min(bound, reach), course.batch, size)
                if count and not _feed_batch(ruler, gate, course.gate_limit, tally, row, course.batch[:count]):
                    return False
                reach, size = tally.reach_needed(), min(2 * size, LARGEST_BATCH)
        fed_up_to = bound
    return True


@inlined
def _distance_of_a_few(ruler: Ruler) -> float:
    """A base within which some twenty rows lie: the largest of the least in each lane. It affects only the speed."""
    least = fill_lanes(np.inf)
    for first in range(0, len(ruler.least), LANES):
        least = lesser(load_lanes(ruler.least, first), least)
    return largest_lane(if_equal(least, np.inf, 0.0, least))


@inlined
def _pick(ruler: Ruler, start: int, stop: int, above: float, at_most: float, batch: Array, enough: int) -> Any:
    """List the rows whose base lies between two bounds. Returns where to go on from, and how many they are."""
    count = 0
    for first_block in range(start // BLOCK, divided_up(stop, BLOCK), BLOCK):
        near_blocks = bits_at_most(load_block(ruler.least, first_block), at_most)
        while near_blocks:
            first = (first_block + lowest_bit(near_blocks)) * BLOCK
            near_blocks = without_lowest_bit(near_blocks)
            if first >= stop:
                return stop, count
            bases = load_block(ruler.base, first)
            in_span = (1 << min(stop - first, BLOCK)) - (1 << max(start - first, 0))
            count = _append(batch, count, first, bits_at_most(bases, at_most) & ~bits_at_most(bases, above) & in_span)
            if count >= enough:
                return first + BLOCK, count
    return stop, count


@inlined
def _append(batch: Array, count: int, first: int, picked: int) -> int:
    """Write the picked rows of a block, a few at a time whether or not there are so many, which spares branches."""
    new_count = count + bit_count(picked)
    while True:
        for at in range(_ROWS_PER_WRITE):
            batch[np.uint64(count + at)] = first + lowest_bit(picked | 1 << BLOCK)
            picked = without_lowest_bit(picked)
        count += _ROWS_PER_WRITE
        if not picked:
            return new_count


@inlined
def _feed_batch(ruler: Ruler, gate: Ruler, gate_limit: float, tally: Any, row: int, batch: Array) -> bool:
    for first_slot in range(0, len(ruler.candidates.caps), LANES):
        if not measure_batch(ruler, first_slot, row, batch):
            return False
        if gate_limit < np.inf:
            if not measure_batch(gate, first_slot, row, batch):
                return False
            for start in range(0, len(batch) * LANES, LANES):
                distances = load_lanes(ruler.distances, start)
                store(
                    ruler.distances, start, if_at_most(load_lanes(gate.distances, start), gate_limit, distances, np.nan)
                )
        if not tally.take(first_slot, ruler.distances, len(batch)):
            return False
    return True
