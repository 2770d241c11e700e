"""The one walk over the rows, which finds each row's neighbors and gives them to a reduction."""

import sys
from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.lanes import BLOCK
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.kernels.boxes import Boxes
from rsreduce.relations.neighborhood.kernels.candidates import Candidates, add_neighbors
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.found import Found, copy_within
from rsreduce.relations.neighborhood.kernels.gather import Query, gather
from rsreduce.relations.neighborhood.kernels.pair_lists import NOT_KEPT, PairLists, keep, recall

NOWHERE = -1.0  # a reach within which no row lies
_NO_CLASS = -1.0
ROWS_PER_TURN = 128  # threads take turns at short runs of rows, which evens out the work
# A search with no radius looks this much farther than it must, so that its finds serve the next steps too.
_MARGIN = 1.3


class Among(NamedTuple):
    """Which of a row's neighbors a walk visits."""

    own_class: bool
    rivals: bool
    class_by_class: bool = False  # the reduction begins and finishes once for each class
    no_radius: bool = False  # the limit is infinite, and the reduction's reach alone ends a search


OWN_CLASS = Among(own_class=True, rivals=False)
RIVALS = Among(own_class=False, rivals=True)
EACH_RIVAL_CLASS = Among(own_class=False, rivals=True, class_by_class=True)
EVERYONE = Among(own_class=True, rivals=True)
CLOSEST = Among(own_class=True, rivals=True, no_radius=True)


class Route(NamedTuple):
    """Which rows a walk visits, and where it finds their neighbors."""

    wanted: Array  # a flag for each row
    among: Among
    known: PairLists  # from an earlier step
    added: Array  # the attributes chosen since
    boxes: Boxes  # for rows without a list; the classes must lie apart for OWN_CLASS and EACH_RIVAL_CLASS
    first_batch: int  # how many neighbors to gather before the reduction is first asked for its reach
    largest_batch: int  # batches double up to this


class Share(NamedTuple):
    """One thread's part of a walk."""

    thread: int
    n_threads: int
    kept: PairLists  # to fill for the next step, up to the end of its `rows`
    first_entry: int  # where in them to start
    found: Found
    start: int = 0  # the positions at which the threads take turns: all, unless the walk is cut into legs
    stop: int = sys.maxsize


@kernel
def walk(space: Space, candidates: Candidates, route: Route, reduction: Any, share: Share, watch: Array) -> int:
    """Fill the reduction's answers for the wanted rows that have neighbors, and keep the short lists.

    Returns the first entry of the kept lists that is still free.
    """
    found, used, stop = share.found, share.first_entry, min(share.stop, len(space.labels))
    for turn in range(share.start + share.thread * ROWS_PER_TURN, stop, share.n_threads * ROWS_PER_TURN):
        for position in range(turn, min(turn + ROWS_PER_TURN, stop)):
            if not goes_on(watch, position, stop):
                return used
            row = np.int64(route.boxes.order[position])
            if not route.wanted[row]:
                continue
            count, complete_to, needed = 0, NOWHERE, candidates.limit
            if route.known.length[row] != NOT_KEPT:
                count, complete_to = recall(route.known, row, space, route.added, found), route.known.reach[row]
                _reduce_list(space, candidates, route.among, reduction, row, found, count)
                if route.among.no_radius and count:
                    needed = reduction.needed_reach(row, needed)
            if needed > complete_to:
                count, complete_to = _search(space, candidates, route, reduction, position, found, needed)
            if route.among.no_radius or complete_to == candidates.limit:
                used = keep(share.kept, used, row, found, count, complete_to)
    return used


@inlined
def _reduce_list(
    space: Space, candidates: Candidates, among: Among, reduction: Any, row: int, found: Found, count: int
) -> None:
    """Reduce neighbors that are all at hand. In a list that was made class by class, each class lies together."""
    start = 0
    while start < count:
        label, stop = space.labels[row], count
        if among.class_by_class:
            label, stop = space.labels[found.rows[start]], start + 1
            while stop < count and space.labels[found.rows[stop]] == label:
                stop += 1
        reduction.begin()
        add_neighbors(reduction, candidates, row, found, start, stop)
        reduction.finish(row, int(label), found, stop)
        start = stop


@inlined
def _search(
    space: Space, candidates: Candidates, route: Route, reduction: Any, position: int, found: Found, needed: float
) -> tuple[int, float]:
    """Gather and reduce neighbors in batches. Returns how many were found, and up to what distance those are all."""
    among, row = route.among, np.int64(route.boxes.order[position])
    own, margin = int(space.labels[row]), _MARGIN if among.no_radius else 1.0
    count, complete_to = 0, margin * needed
    for label in range(len(space.class_starts) - 1) if among.class_by_class else range(own, own + 1):
        if among.class_by_class and label == own:
            continue
        block, stop, compared_label, same = _where_to_look(space, route, position, label)
        first, reach, batch = count, margin * needed, route.first_batch
        while block < stop and reach >= 0:
            query = Query(position, compared_label, same, reach, candidates.metric, candidates.removing)
            start = count
            block, count = gather(route.boxes, query, block, stop, found, count, count + batch)
            if count == start:
                break
            if start == first:
                reduction.begin()
            add_neighbors(reduction, candidates, row, found, start, count)
            if block < stop or among.no_radius:
                reach = min(reach, margin * reduction.needed_reach(row, reach))
                batch = min(2 * batch, route.largest_batch)
        complete_to = min(complete_to, reach)
        if among.no_radius:
            count = copy_within(found, count, complete_to, found)
        if count > first:
            reduction.finish(row, label, found, count)
    return count, complete_to


@inlined
def _where_to_look(space: Space, route: Route, position: int, label: int) -> tuple[int, int, float, bool]:
    """The range of blocks to search, and the `label` and `same` of the Query."""
    among = route.among
    if among.class_by_class or not among.rivals:
        first_row, last_row = space.class_starts[label], space.class_starts[label + 1] - 1
        return first_row // BLOCK, last_row // BLOCK + 1, float(label), True
    # Once around, from the row's own block, where its nearest neighbors are likeliest.
    own_block = position // BLOCK
    return own_block, own_block + len(route.boxes.values), _NO_CLASS if among.own_class else float(label), False
