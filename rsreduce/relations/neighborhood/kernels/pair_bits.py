"""Counts over pairs of rows, with each attribute taken alone, on bit sets.

A row's neighbors on one attribute are a window of the sorted rows. A *prefix* has a bit for each row up to some
place in that order, so a window's bits are the difference of two prefixes. Bits for all rows would take n × n,
so the prefixes are built for one *stripe* of consecutive rows at a time, whose bits fill a vector.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import (
    LANES,
    WORD,
    aligned,
    bit_count,
    bit_counts,
    fill_words,
    in_both,
    in_either,
    in_just_one,
    load_words,
    plus_whole,
    store,
)
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, goes_on, is_stopped, run_watched
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.one_attribute import count_present, next_window

MOST_WORDS = LANES  # in a stripe
_WORDS_PER_BATCH = 256  # of each attribute's neighbors, gathered before all attributes are compared
_FULL_WORD = np.uint64(2**WORD - 1)
# Members × LANES: the bit set of each member alone.
_ONE_MEMBER = np.packbits(np.eye(WORD * LANES, dtype=bool), axis=1, bitorder="little").view(np.uint64)


class Windows(NamedTuple):
    """Every row's window on every attribute."""

    order: Array  # attributes × rows: the sorted rows, gaps last
    n_present: Array  # by attribute: how many rows are not gaps
    edges: Array  # rows × attributes × (start, stop), as places in `order`


class Stripe(NamedTuple):
    """Bit sets over the rows of one stripe, which are its *members*."""

    n_words: int  # in a bit set; a vector that is read holds junk past them, until it meets `partners`
    prefixes: Array  # by attribute, a bit set for each number of members: the first so many in sorted order
    members_before: Array  # attributes × (rows + 1): how many lie before each place in the sorted order
    gaps: Array  # attributes × LANES: the members with a gap
    partners: Array  # LANES: the members that the row in hand is paired with
    sorted_members: Array  # scratch space


def windows_of(space: Space, order: Array) -> Windows:
    """Find the windows, given the `sorted_rows` of every attribute."""
    n_attributes, n_rows = order.shape
    windows = Windows(order, np.empty(n_attributes, np.int64), np.empty((n_rows, n_attributes, 2), np.uint32))
    run_watched(_find_edges, space, windows, most_steps=order.size * STEPS_PER_RANDOM_READ)
    return windows


def shared_neighbor_pairs(windows: Windows) -> Array:
    """Attributes × attributes: the pairs of rows that are neighbors on both of two different attributes."""
    n_attributes, stripe = len(windows.order), stripe_for(windows)
    counts = np.zeros((n_attributes, n_attributes), np.int64)
    batch = aligned(n_attributes, _WORDS_PER_BATCH + LANES, dtype=np.uint64)
    most_steps = steps_of_a_pass(windows) * (1 + n_attributes / LANES)
    run_watched(_count_shared_neighbors, windows, stripe, batch, counts, most_steps=most_steps)
    return counts + counts.T


def separations(space: Space, windows: Windows, chosen: Array, candidates: Array) -> tuple[int, Array]:
    """Σ over pairs of rivals of min(2, chosen attributes that separate them), and what each candidate adds to it."""
    counts = aligned(len(candidates) + 2, LANES, dtype=np.uint64, make=np.zeros)
    arguments = space, windows, chosen, candidates, stripe_for(windows), counts
    run_watched(_count_unseparated, *arguments, most_steps=steps_of_a_pass(windows))
    sums, class_sizes = counts.sum(axis=1).astype(np.int64), np.diff(space.class_starts)
    still_near, never_parted, parted_at_most_once = sums[:-2], sums[-2], sums[-1]
    twice_the_pairs = len(space.labels) ** 2 - class_sizes @ class_sizes
    return int(twice_the_pairs - never_parted - parted_at_most_once), parted_at_most_once - still_near


def n_stripes(n_rows: int) -> int:
    return divided_up(n_rows, WORD * MOST_WORDS)


def steps_of_a_pass(windows: Windows) -> int:
    return windows.order.size * n_stripes(windows.order.shape[1]) * STEPS_PER_RANDOM_READ


def stripe_for(windows: Windows) -> Stripe:
    n_attributes, n_rows = windows.order.shape
    n_words = min(MOST_WORDS, divided_up(n_rows, WORD))
    n_members = min(n_rows, WORD * n_words)
    return Stripe(
        n_words,
        prefixes=aligned(n_attributes, (n_members + 1) * n_words + LANES, dtype=np.uint64),
        members_before=np.empty((n_attributes, n_rows + 1), np.uint16),
        gaps=np.empty((n_attributes, LANES), np.uint64),
        partners=np.empty(LANES, np.uint64),
        sorted_members=np.empty(n_members + 1, np.uint32),
    )


@kernel
def _find_edges(space: Space, windows: Windows, watch: Array) -> None:
    for attribute, order in enumerate(windows.order):
        if not goes_on(watch, attribute, len(windows.order)):
            return
        present, edges = order[: count_present(space.columns[attribute], order)], windows.edges[:, attribute]
        windows.n_present[attribute] = len(present)
        start = stop = 0
        for row in present:
            start, stop = next_window(space, attribute, present, row, start, stop)
            edges[row, 0], edges[row, 1] = start, stop
        for row in order[len(present) :]:
            edges[row, 0], edges[row, 1] = 0, len(present)


@inlined
def build_stripe(windows: Windows, first_member: int, stripe: Stripe, watch: Array) -> None:
    """If it is stopped, it leaves the stripe unfinished, and the caller stops before it reads any."""
    n_members = WORD * stripe.n_words
    for attribute, n_present in enumerate(windows.n_present):
        if is_stopped(watch):
            return
        order, before, count = windows.order[attribute], stripe.members_before[attribute], np.uint64(0)
        for place in range(len(order)):
            # Each is written, and overwritten unless it is a member: a branch here would be mispredicted.
            member = np.uint64(order[place] - first_member)
            before[place], stripe.sorted_members[count] = count, member
            count += np.uint64(member < np.uint64(n_members))
        before[len(order)] = count
        prefixes, prefix, gaps = stripe.prefixes[attribute], fill_words(0), fill_words(0)
        store(prefixes, 0, prefix)
        for index in range(before[n_present]):
            prefix = in_either(prefix, load_words(_ONE_MEMBER, stripe.sorted_members[index] * LANES))
            store(prefixes, (index + 1) * stripe.n_words, prefix)
        for member in stripe.sorted_members[before[n_present] : before[len(order)]]:
            gaps = in_either(gaps, load_words(_ONE_MEMBER, member * LANES))
        store(stripe.gaps, attribute * LANES, gaps)


@inlined
def members_between(stripe: Stripe, start: int, stop: int) -> Any:
    """The bit set of a range of members, which may reach past the stripe at either end."""
    stop = min(stop, WORD * stripe.n_words)
    for word in range(LANES):
        low, high = min(max(start - WORD * word, 0), WORD), min(max(stop - WORD * word, 0), WORD)
        bits = _FULL_WORD >> np.uint64(WORD - high + low) << np.uint64(low) if high > low else np.uint64(0)
        stripe.partners[word] = bits
    return load_words(stripe.partners, 0)


@inlined
def near_members(windows: Windows, stripe: Stripe, row: int, attribute: int) -> Any:
    """The members that are a row's neighbors on one attribute."""
    index = np.uint64(attribute)
    before, edges, prefixes = stripe.members_before[index], windows.edges[np.uint64(row), index], stripe.prefixes[index]
    shorter = load_words(prefixes, before[edges[0]] * stripe.n_words)
    longer = load_words(prefixes, before[edges[1]] * stripe.n_words)
    return in_either(in_just_one(shorter, longer), load_words(stripe.gaps, attribute * LANES))


@kernel
def _count_shared_neighbors(windows: Windows, stripe: Stripe, batch: Array, counts: Array, watch: Array) -> None:
    """Fill the lower triangle of `counts`. Each row is paired with the earlier ones."""
    n_rows, n_members, used = windows.order.shape[1], WORD * stripe.n_words, 0
    for first_member in range(0, n_rows, n_members):
        build_stripe(windows, first_member, stripe, watch)
        partners = fill_words(0)
        for row in range(first_member + 1, n_rows):
            if not goes_on(watch, first_member * (2 * n_rows - first_member) + row - first_member, n_rows * n_rows):
                return
            n_earlier = row - first_member
            if n_earlier <= n_members:
                partners = members_between(stripe, 0, n_earlier)
            for attribute in range(len(batch)):
                store(batch[attribute], used, in_both(near_members(windows, stripe, row, attribute), partners))
            used += min(stripe.n_words, divided_up(n_earlier, WORD))
            if used >= _WORDS_PER_BATCH:
                _compare_attributes(batch, used, counts, watch)
                used = 0
    _compare_attributes(batch, used, counts, watch)


@inlined
def _compare_attributes(batch: Array, n_words: int, counts: Array, watch: Array) -> None:
    for one in range(len(batch)):
        if is_stopped(watch):
            return
        for other in range(one):
            of_one, of_other, count = batch[one], batch[other], 0
            for word in range(n_words):
                count += bit_count(of_one[word] & of_other[word])
            counts[one, other] += count


@kernel
def _count_unseparated(
    space: Space, windows: Windows, chosen: Array, candidates: Array, stripe: Stripe, counts: Array, watch: Array
) -> None:
    """Count pairs of rivals, spread over the lanes of `counts`. Each row is paired with those of later classes.

    The last row of `counts` gets the pairs that at most one chosen attribute parts, and the row before it those
    that none does. Each candidate's row gets those of the former that the candidate does not part.
    """
    n_rows, n_members, starts = len(space.labels), WORD * stripe.n_words, space.class_starts
    for first_member in range(starts[1], n_rows, n_members):
        build_stripe(windows, first_member, stripe, watch)
        for label in range(len(starts) - 2):
            if starts[label + 1] >= first_member + n_members:
                break
            partners = members_between(stripe, starts[label + 1] - first_member, n_rows - first_member)
            for row in range(starts[label], starts[label + 1]):
                if not goes_on(watch, first_member - starts[1], n_rows - starts[1]):
                    return
                never = at_most_once = partners
                for attribute in chosen:
                    near = near_members(windows, stripe, row, attribute)
                    never, at_most_once = in_both(never, near), in_either(in_both(at_most_once, near), never)
                for slot, attribute in enumerate(candidates):
                    _add_bits(counts, slot, in_both(at_most_once, near_members(windows, stripe, row, attribute)))
                _add_bits(counts, len(candidates), never)
                _add_bits(counts, len(candidates) + 1, at_most_once)


@inlined
def _add_bits(counts: Array, index: int, bits: Any) -> None:
    store(counts, index * LANES, plus_whole(load_words(counts, index * LANES), bit_counts(bits)))
