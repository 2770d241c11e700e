"""LEM2 (Grzymala-Busse 1992) for one class, on sets of rows.

A condition's *block* is the rows that meet it. `blocks` has them in the order that wins a tie: the smaller first.
The *goal* is the rows of the target that no rule covers yet, and the *outsiders* are the rows outside the target.
Rules are one flat array of conditions, with an array of where each rule starts and the last one ends.
"""

import numpy as np

from rsreduce.algorithms.rules.row_sets import count_shared, intersect
from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.lanes import WORD, bit_count, lowest_bit
from rsreduce.base.table import Array
from rsreduce.base.watched import goes_on


@compiled
def cover(blocks: Array, target: Array, everyone: Array, watch: Array) -> tuple[Array, Array]:
    """Rules that between them cover the target and nothing else, each without a spare condition."""
    uncovered, outsiders = target.copy(), everyone & ~target
    n_target = n_uncovered = count_shared(target, target)
    first_bounds, bounds = np.full(len(blocks), n_target), np.empty(len(blocks), np.int64)
    rule, block = np.empty(len(blocks), np.int64), np.empty_like(target)
    goal, goal_words = np.empty_like(target), np.empty(len(target), np.int64)
    left, left_words = np.empty_like(target), np.empty(len(target), np.int64)  # the outsiders that meet the rule
    conditions, starts = [0][:0], [0]  # the first is an empty list whose type Numba can tell
    while n_uncovered and goes_on(watch, n_target - n_uncovered, n_target):
        n_goal, n_left, length = _pack(uncovered, goal, goal_words), _pack(outsiders, left, left_words), 0
        while n_left:
            best = _best_condition(blocks, goal[:n_goal], goal_words, bounds if length else first_bounds)
            if length == 0:
                for condition in range(len(bounds)):
                    bounds[condition] = first_bounds[condition]
            rule[length], bounds[best] = best, 0
            length += 1
            n_goal = _narrow(goal[:n_goal], goal_words, blocks[best])
            n_left = _narrow(left[:n_left], left_words, blocks[best])
        length = _drop_spare_conditions(
            rule[:length], blocks, outsiders, np.empty((length + 1, len(target)), np.uint64)
        )
        _block_of(rule[:length], blocks, everyone, block)
        n_uncovered -= count_shared(block, uncovered)
        for word in range(len(block)):
            uncovered[word] &= ~block[word]
        for condition in rule[:length]:
            conditions.append(condition)
        starts.append(len(conditions))
    return np.array(conditions), np.array(starts)


@inlined
def _pack(rows: Array, packed: Array, words: Array) -> int:
    """Copy a set's words that are not empty, note their places in `words`, and return how many they are."""
    count = 0
    for word in range(len(rows)):
        packed[count], words[count] = rows[word], word
        count += rows[word] != 0
    return count


@inlined
def _narrow(packed: Array, words: Array, block: Array) -> int:
    """Keep the rows of a packed set that lie in a block, and return how many words that leaves."""
    count = 0
    for index in range(len(packed)):
        shared = packed[index] & block[np.uint64(words[index])]
        packed[count], words[count] = shared, words[index]
        count += shared != 0
    return count


@inlined
def _best_condition(blocks: Array, goal: Array, words: Array, bounds: Array) -> int:
    """The first condition whose block holds most of the packed goal.

    The goal only shrinks, so a block's last count bounds its next. Only those that could win are counted again.
    """
    best = int(np.argmax(bounds))
    bounds[best] = _count_packed(goal, words, blocks[best])
    n_rows = count_shared(goal, goal)
    for condition in range(len(blocks)):
        needed = max(1, bounds[best] + (condition >= best))
        if min(bounds[condition], n_rows) >= needed:
            bounds[condition] = _count_packed(goal, words, blocks[condition])
            if bounds[condition] >= needed:
                best = condition
    return best


@inlined
def _count_packed(packed: Array, words: Array, block: Array) -> int:
    count = 0
    for index in range(len(packed)):
        count += bit_count(packed[index] & block[np.uint64(words[index])])
    return count


@inlined
def _drop_spare_conditions(rule: Array, blocks: Array, outsiders: Array, room: Array) -> int:
    """Drop each condition, in order, without which no outsider meets the rule. Returns how many are left."""
    meeting_kept, meeting_later = room[0], room[1:]  # the outsiders that meet the conditions before, and after, each
    for word in range(len(outsiders)):
        meeting_kept[word] = room[len(rule), word] = outsiders[word]
    for position in range(len(rule) - 1, 0, -1):
        intersect(meeting_later[position], blocks[rule[position]], meeting_later[position - 1])
    length = 0
    for position, condition in enumerate(rule):
        if count_shared(meeting_kept, meeting_later[position]):
            intersect(meeting_kept, blocks[condition], meeting_kept)
            rule[length] = condition
            length += 1
    return length


@inlined
def _block_of(rule: Array, blocks: Array, everyone: Array, block: Array) -> None:
    intersect(everyone, everyone, block)
    for condition in rule:
        intersect(block, blocks[condition], block)


@compiled
def needed_rules(
    conditions: Array, starts: Array, blocks: Array, own: Array, everyone: Array, min_support: int
) -> tuple[Array, Array, Array, Array]:
    """Drop the rules that cover too few of the class's `own` rows, and then each whose rows the others cover.

    Returns, for every rule: whether it is kept, the rows of the class that it covers, and all the rows that it does.
    And for every row, how many of the kept rules cover it.
    """
    n_rules, block = len(starts) - 1, np.empty_like(everyone)
    kept, supports, sizes = np.empty(n_rules, np.bool_), np.empty(n_rules, np.int64), np.empty(n_rules, np.int64)
    n_covering, rows = np.zeros(WORD * len(block), np.int64), np.empty(WORD * len(block), np.int64)
    for rule in range(n_rules):
        _block_of(conditions[starts[rule] : starts[rule + 1]], blocks, everyone, block)
        supports[rule], sizes[rule] = count_shared(block, own), _list_rows(block, rows)
        kept[rule] = supports[rule] >= min_support
        for row in rows[: sizes[rule]]:
            n_covering[row] += kept[rule]
    for rule in range(n_rules):
        if not kept[rule]:
            continue
        _block_of(conditions[starts[rule] : starts[rule + 1]], blocks, everyone, block)
        kept[rule] = False
        for row in rows[: _list_rows(block, rows)]:
            kept[rule] |= n_covering[row] == 1
        for row in rows[: sizes[rule]]:
            n_covering[row] -= not kept[rule]
    return kept, supports, sizes, n_covering


@inlined
def _list_rows(block: Array, rows: Array) -> int:
    count = 0
    for word, bits in enumerate(block):
        while bits:
            rows[count] = WORD * word + lowest_bit(np.int64(bits))
            bits &= bits - np.uint64(1)
            count += 1
    return count
