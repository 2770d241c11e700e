"""Without gaps, tolerance is equality, and entropy is a sum over groups of equal rows instead of over rows.

With f(c) = c log2 c, n · H(D|B) is the sum over the groups of f(the group's size) − Σ f(each class's size in it).
A group of one class adds nothing, now or under more attributes, so it is dropped.

The rows of the groups that are left are their *members*.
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
_NONE = -1  # of the attributes
_MOST_KEYS = 1024  # of a sort by several attributes at once
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads keys evenly over a hash table


class Partitioning(NamedTuple):
    """A table without gaps, and scratch space for grouping its rows."""

    codes: Array  # rows × attributes
    labels: Array
    f: Array  # of 0, 1, 2 and so on
    first_bin: Array  # each attribute has a bin for each code: where they start, and then where the last one's end
    class_bins: Array  # counts for one class of a group; all 0 between uses
    group_bins: Array  # the same for the whole group
    keys: Array  # the members' codes on some attributes as one number, while they are sorted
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
    class_bins, group_bins = np.zeros((2, max(first_bin[-1], _MOST_KEYS)), np.uint32)
    keys, members = np.empty(len(labels), np.uint32), np.empty(len(labels), MEMBER)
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
    if len(attributes):
        members = refined[: _refine(table, members, attributes, _NONE, refined, watch)]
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
        size = _refine(table, room.distinct[:n_distinct], attributes, left_out, room.refined, watch)
        if not goes_on(watch, slot, len(removed)):
            return
        members = room.refined[:size]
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
def _refine(table: Partitioning, members: Array, attributes: Array, left_out: int, refined: Array, watch: Array) -> int:
    """Split the groups by the attributes but one, and return how many members that leaves in `refined`.

    One sort takes as many attributes as keep its keys few.
    """
    done = 0
    while done < len(attributes) and len(members):
        if not goes_on(watch, done, len(attributes)):
            return 0  # `refined` may not have been written yet
        keys, n_keys = table.keys[: len(members)], 1
        keys[:] = 0
        for attribute in attributes[done:]:
            if attribute != left_out:
                n_values = table.first_bin[attribute + 1] - table.first_bin[attribute] - 1  # codes start at 1
                if n_keys > 1 and n_keys * n_values > min(_MOST_KEYS, len(members)):
                    break
                column = table.codes[:, attribute]
                for index in range(len(members)):
                    keys[index] += n_keys * (column[members[index].row] - 1)
                n_keys *= n_values
            done += 1
        members = refined[: _split_by_key(table, members, n_keys, refined)]
    return len(members)


@inlined
def _split_by_key(table: Partitioning, members: Array, n_keys: int, refined: Array) -> int:
    """A stable sort keeps each new group together and in the order of the classes. Returns the members left."""
    ends, in_order = table.class_bins, table.sorted_members
    for key in table.keys[: len(members)]:
        ends[key] += 1
    sort_by_key(members, table.keys, range(n_keys), ends, in_order)
    start = size = 0
    for key in range(n_keys):
        while start < ends[key]:
            stop = start + 1
            while stop < ends[key] and in_order[stop].group == in_order[start].group:
                stop += 1
            if table.labels[in_order[start].row] != table.labels[in_order[stop - 1].row]:
                for index in range(stop - start):
                    member = refined[np.uint64(size + index)]
                    member.row, member.group = in_order[np.uint64(start + index)].row, size
                size += stop - start
            start = stop
        ends[key] = 0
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
        for index in range(0, len(of_class), 2):  # two rows share the work of finding an attribute's bins
            if not goes_on(watch, class_start + index, len(members)):
                return
            has_second = index + 1 < len(of_class)
            first, second = table.codes[of_class[index].row], table.codes[of_class[index + has_second].row]
            for attribute in candidates:
                start, code, second_code = table.first_bin[attribute], first[attribute], second[attribute]
                table.class_bins[np.uint64(start + code)] += 1
                table.class_bins[np.uint64(start + second_code)] += has_second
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
