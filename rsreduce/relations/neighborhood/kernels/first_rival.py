"""Whether a row has a rival, under each of up to BLOCK candidates. The first rival ends the question.

This is all that dependency needs, so it has a search of its own, which never lists the rivals of a crowded row. It
measures a block of rows under the chosen attributes, and then under only those candidates that are still *open*:
no rival has been seen under them. Sets of candidates are bits, one for each attribute of a *panel*: BLOCK in a row.

Distances are measured in single precision, which is twice as quick. A pair so near the limit that rounding could
matter is measured again as the walk would, so the answers are exactly the walk's.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.integers import without_lowest_bit
from rsreduce.base.lanes import (
    BLOCK,
    bit_count,
    bits_at_most,
    fill_rough_block,
    greater,
    if_equal,
    lesser,
    load_rough_block,
    lowest_bit,
    minus,
    store,
    times_plus,
)
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on
from rsreduce.relations.neighborhood.kernels.boxes import HIGH, LOW
from rsreduce.relations.neighborhood.kernels.distance import (
    PLAIN_EUCLIDEAN,
    Metric,
    Space,
    is_same_metric,
    joined,
    term,
)
from rsreduce.relations.neighborhood.kernels.found import Found
from rsreduce.relations.neighborhood.kernels.pair_lists import NOT_KEPT, PairLists, keep, recall
from rsreduce.relations.neighborhood.kernels.rough_blocks import CLASS_PLACE, FIRST_CHOSEN_PLACE, RoughBlocks
from rsreduce.relations.neighborhood.kernels.walk import ROWS_PER_TURN, Share

ANY_CLASS = -1.0
_ATTRIBUTES_BETWEEN_CHECKS = 8  # whether all of a block's rows are out of reach already


class Question(NamedTuple):
    """Which rows have a rival under the chosen attributes, with each asked attribute of one panel added?"""

    space: Space
    chosen: Array
    first_attribute: int  # of the panel
    asked: int  # a bit for each candidate
    panel: Array  # rows × BLOCK: the panel's values, in single precision
    caps: Array  # of the panel's attributes
    surely_near: float  # a rounded distance up to this is within the limit
    maybe_near: float  # and one past this is not
    rival_class: float  # the only class that counts, of which no row may be asked about; or ANY_CLASS


class Sources(NamedTuple):
    """Which rows to answer for, and where their rivals are found."""

    positions: Array
    known: PairLists  # from an earlier step, with rounded distances
    added: Array  # the attributes chosen since
    blocks: RoughBlocks  # for rows without a list


class Seen(NamedTuple):
    """Scratch space for the blocks in which a row has rivals, from which its list is made if they prove few."""

    blocks: Array
    lanes: Array  # a bit for each rival
    distances: Array  # × BLOCK


@kernel
def find_rivals(question: Question, sources: Sources, answers: Array, share: Share, seen: Seen, watch: Array) -> None:
    """Set each row's answer to the candidates under which it has a rival, and keep the short lists."""
    if is_same_metric(question.space.metric, PLAIN_EUCLIDEAN):  # as constants, for loops of its own
        _answer(PLAIN_EUCLIDEAN, question, sources, answers, share, seen, watch)
    else:
        _answer(question.space.metric, question, sources, answers, share, seen, watch)


@inlined
def _answer(
    metric: Metric, question: Question, sources: Sources, answers: Array, share: Share, seen: Seen, watch: Array
) -> None:
    used, n_positions = share.first_entry, len(sources.positions)
    for turn in range(share.thread * ROWS_PER_TURN, n_positions, share.n_threads * ROWS_PER_TURN):
        if not goes_on(watch, turn, n_positions):
            return
        for position in sources.positions[turn : turn + ROWS_PER_TURN]:
            row = np.int64(sources.blocks.order[position])
            if sources.known.length[row] != NOT_KEPT:
                count = recall(sources.known, row, question.space, sources.added, share.found)
                still_open = _try_list(metric, question, row, share.found, count)
            else:
                still_open, count = _try_blocks(metric, question, sources.blocks, position, share, seen)
            answers[row] = question.asked & ~still_open
            if count != NOT_KEPT:
                used = keep(share.kept, used, row, share.found, count, question.maybe_near)


@inlined
def _with_term(metric: Metric, distance: Any, a: Any, b: Any, cap: Any) -> Any:
    """A distance with one more attribute. It need not round as the walk does, so it may take one operation less."""
    if metric.plain and metric.squared:
        difference = minus(a, b)
        return times_plus(difference, difference, distance)
    return joined(metric, distance, term(metric, a, b, cap))


@inlined
def _is_exactly_near(question: Question, row: int, other: int, candidate: int) -> bool:
    space, distance = question.space, 0.0
    for index in range(len(question.chosen) + 1):
        attribute = question.chosen[index] if index < len(question.chosen) else candidate
        added = term(
            space.metric, space.columns[attribute, row], space.columns[attribute, other], space.caps[attribute]
        )
        distance = joined(space.metric, distance, added)
    return distance <= space.limit


@inlined
def _try_list(metric: Metric, question: Question, row: int, found: Found, count: int) -> int:
    """The candidates that stay open after a row's listed rivals, each tested under all candidates at once."""
    mine, caps = load_rough_block(question.panel, row * BLOCK), load_rough_block(question.caps, 0)
    still_open = question.asked
    for at in range(count):
        other = np.int64(found.rows[at])
        theirs = load_rough_block(question.panel, other * BLOCK)
        distances = _with_term(metric, fill_rough_block(found.distance[at]), theirs, mine, caps)
        still_open &= ~bits_at_most(distances, question.surely_near)
        doubtful = still_open & bits_at_most(distances, question.maybe_near)
        while doubtful:
            lane = lowest_bit(doubtful)
            doubtful = without_lowest_bit(doubtful)
            if _is_exactly_near(question, row, other, question.first_attribute + lane):
                still_open &= ~(1 << lane)
        if not still_open:
            break
    return still_open


@inlined
def _try_blocks(
    metric: Metric, question: Question, blocks: RoughBlocks, position: int, share: Share, seen: Seen
) -> tuple[int, int]:
    """Search the blocks near a row, group by group from its own.

    Returns the candidates that stay open, and the number of rivals put in `share.found` or else NOT_KEPT.
    """
    own_block, n_blocks, n_groups = position // BLOCK, len(blocks.values), len(blocks.bounds)
    centre = blocks.values[own_block, :, position % BLOCK]
    still_open, n_seen, n_rivals = question.asked, 0, 0
    group, outer, near_groups = own_block // BLOCK, -1, 0
    for turn in range(n_groups):
        if turn:
            group = group + 1 if group + 1 < n_groups else 0
            if outer != group // BLOCK:
                outer = group // BLOCK
                to_groups = _to_boxes(metric, question, blocks, blocks.outer_bounds, outer, centre)
                near_groups = bits_at_most(to_groups, question.maybe_near)
            if not near_groups >> group % BLOCK & 1:
                continue
        to_boxes = _to_boxes(metric, question, blocks, blocks.bounds, group, centre)
        near_blocks = bits_at_most(to_boxes, question.maybe_near) & _first_bits(min(BLOCK, n_blocks - group * BLOCK))
        # The boxes around the row are the likeliest. The others move to the upper bits, and so come last.
        around = near_blocks & bits_at_most(to_boxes, 0.0)
        near_blocks = around | (near_blocks ^ around) << BLOCK
        while near_blocks:
            block = group * BLOCK + lowest_bit(near_blocks) % BLOCK
            near_blocks = without_lowest_bit(near_blocks)
            distances = _distances_to_rivals(metric, question, blocks, block, centre)
            rivals = bits_at_most(distances, question.maybe_near)
            if not rivals:
                continue
            still_open = _try_block(metric, question, blocks, block, position, distances, still_open)
            if not still_open:
                return 0, NOT_KEPT
            n_rivals += bit_count(rivals)
            if n_rivals <= share.kept.longest:
                seen.blocks[n_seen], seen.lanes[n_seen] = block, rivals
                store(seen.distances, n_seen * BLOCK, distances)
                n_seen += 1
    if n_rivals > share.kept.longest:
        return still_open, NOT_KEPT
    return still_open, _list_seen(blocks, seen, n_seen, share.found)


@inlined
def _first_bits(count: int) -> int:
    return (1 << count) - 1


@inlined
def _ends(bounds: Array, group: int, place: int) -> Any:
    start = (group * bounds.shape[1] + place) * 2
    return load_rough_block(bounds, (start + LOW) * BLOCK), load_rough_block(bounds, (start + HIGH) * BLOCK)


@inlined
def _values(blocks: RoughBlocks, block: int, place: int) -> Any:
    return load_rough_block(blocks.values, (block * blocks.values.shape[1] + place) * BLOCK)


@inlined
def _to_boxes(metric: Metric, question: Question, blocks: RoughBlocks, bounds: Array, group: int, centre: Array) -> Any:
    """The distances to BLOCK boxes. That to a box whose classes cannot hold a rival is infinite."""
    low, high = _ends(bounds, group, CLASS_PLACE)
    if question.rival_class == ANY_CLASS:
        distances = if_equal(low, high, if_equal(low, centre[CLASS_PLACE], np.inf, 0.0), 0.0)
    else:
        distances = if_equal(lesser(greater(question.rival_class, low), high), question.rival_class, 0.0, np.inf)
    for place in range(FIRST_CHOSEN_PLACE, bounds.shape[1]):
        if place != blocks.left_out:
            low, high = _ends(bounds, group, place)
            value, cap = centre[np.uint64(place)], blocks.caps[np.uint64(place)]
            distances = _with_term(metric, distances, lesser(greater(value, low), high), value, cap)
    return distances


@inlined
def _distances_to_rivals(metric: Metric, question: Question, blocks: RoughBlocks, block: int, centre: Array) -> Any:
    """The distances to a block's rows under the chosen attributes. Those that are no rivals are infinite."""
    classes = _values(blocks, block, CLASS_PLACE)
    if question.rival_class == ANY_CLASS:
        distances = if_equal(classes, centre[CLASS_PLACE], np.inf, 0.0)
    else:
        distances = if_equal(classes, question.rival_class, 0.0, np.inf)
    start, n_places = FIRST_CHOSEN_PLACE, blocks.bounds.shape[1]
    while True:
        stop = min(start + _ATTRIBUTES_BETWEEN_CHECKS, n_places)
        for place in range(start, stop):
            if place != blocks.left_out:
                distances = _with_place(metric, distances, blocks, block, place, centre)
        if stop == n_places or not bits_at_most(distances, question.maybe_near):
            return distances
        start = stop


@inlined
def _with_place(metric: Metric, distances: Any, blocks: RoughBlocks, block: int, place: int, centre: Array) -> Any:
    """The distances to a block's rows with one more attribute."""
    index = np.uint64(place)  # an unsigned index spares Numba its test for a negative one
    return _with_term(metric, distances, _values(blocks, block, place), centre[index], blocks.caps[index])


@inlined
def _try_block(
    metric: Metric, question: Question, blocks: RoughBlocks, block: int, position: int, distances: Any, still_open: int
) -> int:
    """The candidates that stay open after a block's rows, all tested under one candidate at a time."""
    centre, untried = blocks.values[position // BLOCK, :, position % BLOCK], still_open
    while untried:
        lane = lowest_bit(untried)
        untried = without_lowest_bit(untried)
        place = blocks.place_of[np.uint64(question.first_attribute + lane)]
        with_it = _with_place(metric, distances, blocks, block, place, centre)
        is_met, maybe = bits_at_most(with_it, question.surely_near) != 0, bits_at_most(with_it, question.maybe_near)
        # Only this rare case is a branch: one on `is_met` would be mispredicted.
        if is_met != (maybe != 0):
            row = np.int64(blocks.order[position])
            while maybe and not is_met:
                other = _row_at(blocks, block, lowest_bit(maybe))
                maybe = without_lowest_bit(maybe)
                is_met = _is_exactly_near(question, row, other, question.first_attribute + lane)
        still_open &= ~(np.int64(is_met) << lane)
    return still_open


@inlined
def _row_at(blocks: RoughBlocks, block: int, lane: int) -> Any:
    return np.int64(blocks.order[np.uint64(min(block * BLOCK + lane, len(blocks.order) - 1))])


@inlined
def _list_seen(blocks: RoughBlocks, seen: Seen, n_seen: int, found: Found) -> int:
    """Put the rivals of the blocks that were seen into `found`, and count them."""
    count = 0
    for index in range(n_seen):
        rivals = seen.lanes[index]
        while rivals:
            lane = lowest_bit(rivals)
            rivals = without_lowest_bit(rivals)
            found.rows[np.uint64(count)] = _row_at(blocks, seen.blocks[index], lane)
            found.distance[np.uint64(count)] = seen.distances[index, np.uint64(lane)]
            count += 1
    return count
