"""Counting Chebyshev neighbors on the bit sets of pair_bits.py.

Under that metric, two rows are neighbors just if they are so on each attribute taken alone. One vector then
tests a row against a whole stripe of others, where the walk tests it against one row under a tile of candidates.
"""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.lanes import LANES, WORD, aligned, bit_total, in_both, load_words, store
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on, run_watched
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.pair_bits import (
    Stripe,
    Windows,
    build_stripe,
    members_between,
    near_members,
    steps_of_a_pass,
    stripe_for,
)


class _Near(NamedTuple):
    """The rows that have neighbors in the stripe under the chosen attributes."""

    rows: Array
    members: Array  # a bit set for each: those neighbors


def own_and_rival_counts(space: Space, windows: Windows, chosen: Array, candidates: Array) -> tuple[Array, Array]:
    """Candidates × rows, twice: the neighbors from the row's class with each candidate added, and its rivals."""
    n_rows = len(space.labels)
    own, rivals = np.zeros((2, len(candidates), n_rows), np.int32)
    near = _Near(np.empty(n_rows, np.int64), aligned(n_rows, LANES, dtype=np.uint64))
    arguments = space, windows, chosen, candidates, stripe_for(windows), near, own, rivals
    run_watched(_count_members, *arguments, most_steps=steps_of_a_pass(windows))
    own -= 1  # the row itself
    return own, rivals


@kernel
def _count_members(
    space: Space,
    windows: Windows,
    chosen: Array,
    candidates: Array,
    stripe: Stripe,
    near: _Near,
    own: Array,
    rivals: Array,
    watch: Array,
) -> None:
    n_rows, starts = len(space.labels), space.class_starts
    for first_member in range(0, n_rows, WORD * stripe.n_words):
        build_stripe(windows, first_member, stripe, watch)
        members = members_between(stripe, 0, n_rows - first_member)
        for label in range(len(starts) - 1):
            if not goes_on(watch, first_member, n_rows):
                return
            n_near = _find_near(windows, stripe, chosen, members, starts[label], starts[label + 1], near)
            classmates = members_between(stripe, starts[label] - first_member, starts[label + 1] - first_member)
            has_classmates = bit_total(classmates) > 0
            for slot, attribute in enumerate(candidates):
                of_own, of_rivals = own[slot], rivals[slot]
                for index in range(n_near):
                    row = np.uint64(near.rows[index])
                    bits = in_both(
                        load_words(near.members, index * LANES), near_members(windows, stripe, row, attribute)
                    )
                    n_own = bit_total(in_both(bits, classmates)) if has_classmates else 0
                    of_own[row] += n_own
                    of_rivals[row] += bit_total(bits) - n_own


@inlined
def _find_near(
    windows: Windows, stripe: Stripe, chosen: Array, members: Any, start: int, stop: int, near: _Near
) -> int:
    """Fill `near` for a range of rows, and return how many of them it holds."""
    count = 0
    for row in range(start, stop):
        bits = members
        for attribute in chosen:
            bits = in_both(bits, near_members(windows, stripe, row, attribute))
        near.rows[count] = row
        store(near.members, count * LANES, bits)
        count += bit_total(bits) > 0
    return count
