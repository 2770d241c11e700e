"""Without gaps, tolerance is equality, and entropy is a sum over groups of equal rows instead of over rows.

With f(c) = c log2 c, n · H(D|B) is the sum over the groups of f(the group's size) − Σ f(each class's size in it).
A group of one class adds nothing, now or under more attributes, so it is dropped.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.counting_sort import sort_by_key
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, goes_on, run_watched
from rsreduce.data.preparation.discrete import Discrete

# Groups are an array of members, in which each group lies together and in the order of the classes.
MEMBER = np.dtype([("row", np.uint32), ("group", np.uint32)], align=True)
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads keys evenly over a hash table


class Partitioning(NamedTuple):
    """A table without gaps, and scratch space for grouping its rows."""

    codes: Array  # rows × attributes
    labels: Array
    f: Array  # of 0, 1, 2 and so on
    first_bin: Array  # each attribute has a bin for each code: where they start, and then where the last one's end
    class_bins: Array  # counts for one class of a group; all 0 between uses
    group_bins: Array  # the same for the whole group
    keys: Array  # the members' codes, while they are sorted
    sorted_members: Array


class _Merging(NamedTuple):
    """Scratch space for letting one row stand for those that equal it."""

    slots: Array  # a hash table of such rows, each plus one, so that 0 is free; its length is a power of two
    copies: Array  # by row: how many it stands for
    distinct: Array  # those rows, as one group
    refined: Array


def partitioning_for(discrete: Discrete, labels: Array) -> Partitioning:
    f, first_bin = np.arange(len(labels) + 1.0), np.concatenate([[0], discrete.sizes.cumsum()])
    f[1:] *= np.log2(f[1:])
    class_bins, group_bins = np.zeros((2, first_bin[-1]), np.uint32)
    keys, members = np.empty(len(labels), discrete.codes.dtype), np.empty(len(labels), MEMBER)
    return Partitioning(discrete.codes, labels.astype(np.uint32), f, first_bin, class_bins, group_bins, keys, members)


def one_group(rows_by_class: Array) -> Array:
    """The members under no attributes."""
    members = np.zeros(len(rows_by_class), MEMBER)
    members["row"] = rows_by_class
    return members


def entropies_with(table: Partitioning, members: Array, attributes: Sequence[int], added: Array) -> tuple[Array, Array]:
    """Split the groups by some attributes. Returns H(D|B) with each of `added`, or with none; and the new groups."""
    entropies, refined = np.zeros(max(1, len(added))), np.empty_like(members) if attributes else members
    arguments = table, members, np.array(attributes, np.uint32), added.astype(np.uint32), refined, entropies
    most_steps = len(members) * (len(attributes) + len(added)) * STEPS_PER_RANDOM_READ
    size = run_watched(_refine_and_score, *arguments, most_steps=most_steps)
    return entropies, refined[:size]


def entropies_without(table: Partitioning, everyone: Array, attributes: Sequence[int], removed: Array) -> Array:
    """H(D|B) without each of `removed`. Rows that are equal on B and in class are merged first, once for all."""
    entropies = np.zeros(len(removed))
    slots = np.zeros(2 << len(everyone).bit_length(), np.uint32)
    merging = _Merging(slots, np.empty(len(everyone), np.int64), np.empty_like(everyone), np.empty_like(everyone))
    arguments = table, everyone, np.array(attributes, np.uint32), removed.astype(np.uint32), merging, entropies
    most_steps = len(everyone) * len(attributes) * len(removed) * STEPS_PER_RANDOM_READ
    run_watched(_score_removals, *arguments, most_steps=most_steps)
    return entropies


@kernel
def _refine_and_score(
    table: Partitioning, members: Array, attributes: Array, added: Array, refined: Array, entropies: Array, watch: Array
) -> int:
    """Returns how many members are left in `refined`."""
    for index, attribute in enumerate(attributes):
        if len(members) == 0 or not goes_on(watch, index, len(attributes)):
            break
        members = refined[: _refine_once(table, members, attribute, refined)]
    _sum_entropies(table, members, added, entropies, watch)
    for slot in range(len(entropies)):
        entropies[slot] = max(entropies[slot], 0.0) / len(table.labels)
    return len(members)


@kernel
def _score_removals(
    table: Partitioning,
    everyone: Array,
    attributes: Array,
    removed: Array,
    room: _Merging,
    entropies: Array,
    watch: Array,
) -> None:
    if not goes_on(watch, 0, len(removed)):
        return
    n_distinct = _merge_equal_rows(table, everyone, attributes, room)
    for slot, left_out in enumerate(removed):
        members = room.distinct[:n_distinct]
        for attribute in attributes:
            if not goes_on(watch, slot, len(removed)):
                return
            if attribute != left_out:
                members = room.refined[: _refine_once(table, members, attribute, room.refined)]
        total, in_group, in_class = 0.0, 0, 0
        for index in range(len(members)):
            in_class += room.copies[members[index].row]
            in_group += room.copies[members[index].row]
            if _ends_group(members, index):
                total += table.f[in_group] - table.f[in_class]
                in_group = in_class = 0
            elif table.labels[members[index + 1].row] != table.labels[members[index].row]:
                total -= table.f[in_class]
                in_class = 0
        entropies[slot] = max(total, 0.0) / len(table.labels)


@inlined
def _ends_group(members: Array, index: int) -> bool:
    return index + 1 == len(members) or members[index + 1].group != members[index].group


@inlined
def _merge_equal_rows(table: Partitioning, everyone: Array, attributes: Array, room: _Merging) -> int:
    """List the first of each set of equal rows, count its copies, and return how many are listed."""
    n_distinct, last_slot = 0, np.uint64(len(room.slots) - 1)
    for index in range(len(everyone)):
        row = everyone[index].row
        codes, mixed = table.codes[row], np.uint64(table.labels[row])
        for attribute in attributes:
            mixed = mixed * _MIXER + codes[attribute]
        slot = (mixed * _MIXER) >> np.uint64(32) & last_slot
        while room.slots[slot] and not _are_equal(table, row, room.slots[slot] - 1, attributes):
            slot = (slot + np.uint64(1)) & last_slot
        if room.slots[slot]:
            room.copies[room.slots[slot] - 1] += 1
        else:
            room.slots[slot], room.copies[row], room.distinct[n_distinct] = row + 1, 1, everyone[index]
            n_distinct += 1
    return n_distinct


@inlined
def _are_equal(table: Partitioning, row: int, other: int, attributes: Array) -> bool:
    mine, theirs = table.codes[row], table.codes[other]
    equal = table.labels[row] == table.labels[other]
    for attribute in attributes:
        equal &= mine[attribute] == theirs[attribute]
    return equal


@inlined
def _refine_once(table: Partitioning, members: Array, attribute: int, refined: Array) -> int:
    """A stable sort by code keeps each new group together and in the order of the classes."""
    column, ends, in_order = table.codes[:, attribute], table.class_bins, table.sorted_members
    n_codes = table.first_bin[attribute + 1] - table.first_bin[attribute]
    for index in range(len(members)):
        code = table.keys[index] = column[members[index].row]
        ends[code] += 1
    sort_by_key(members, table.keys, range(n_codes), ends, in_order)
    start = size = 0
    for code in range(n_codes):
        while start < ends[code]:
            stop = start + 1
            while stop < ends[code] and in_order[stop].group == in_order[start].group:
                stop += 1
            if table.labels[in_order[start].row] != table.labels[in_order[stop - 1].row]:
                for index in range(stop - start):
                    member = refined[np.uint64(size + index)]
                    member.row, member.group = in_order[np.uint64(start + index)].row, size
                size += stop - start
            start = stop
        ends[code] = 0
    return size


@inlined
def _sum_entropies(table: Partitioning, members: Array, candidates: Array, sums: Array, watch: Array) -> None:
    """Add n · H(D|B) to `sums`: with each candidate added or, if there are none, for the groups as they are."""
    group_start = class_start = 0
    for stop in range(1, len(members) + 1):
        group_ends = stop == len(members) or members[stop].group != members[group_start].group
        if not group_ends and table.labels[members[stop].row] == table.labels[members[class_start].row]:
            continue
        of_class, of_group = members[class_start:stop], members[group_start:stop]
        for index in range(len(of_class)):
            if not goes_on(watch, class_start + index, len(members)):
                return
            codes = table.codes[of_class[index].row]
            for attribute in candidates:
                table.class_bins[np.uint64(table.first_bin[attribute] + codes[attribute])] += 1
        for slot, attribute in enumerate(candidates):
            sums[slot] -= _drain(table, table.class_bins, of_class, attribute)
            if group_ends:
                sums[slot] += _drain(table, table.group_bins, of_group, attribute)
        if len(candidates) == 0:
            sums[0] += (table.f[len(of_group)] if group_ends else 0.0) - table.f[len(of_class)]
        class_start = stop
        if group_ends:
            group_start = stop


@inlined
def _drain(table: Partitioning, bins: Array, members: Array, attribute: int) -> float:
    """Σ f over an attribute's bins, which are emptied. A class's counts move on into the group's bins."""
    first, stop, total = table.first_bin[attribute], table.first_bin[attribute + 1], 0.0
    # Visit every bin or every member's bin, whichever are fewer.
    by_bin = stop - first <= len(members)
    for index in range(stop - first if by_bin else len(members)):
        place = np.uint64(first + (index if by_bin else table.codes[members[index].row, attribute]))
        count = bins[place]
        table.group_bins[place] += count
        bins[place] = 0
        total += table.f[count]
    return total
