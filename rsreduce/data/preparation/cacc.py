"""CACC, the class-attribute contingency coefficient discretisation (Tsai, Lee and Yang 2008).

With q_ir rows of class i in interval r, M_i in the class and M_r in the interval,

    φ² = Σ_r Σ_i q_ir² / (M_i · M_r) − 1        cacc² = φ² / (φ² + ln(intervals + 1))

Each step adds the cut that raises φ² most. It stops when cacc no longer rises, once there are as many intervals
as classes. The square is what is compared, since near 0 its root would magnify rounding errors.
"""

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.base.watched import goes_on, run_watched

_NO_CUT = -1
# Running sums drift by far less than this for each row. They only say which cuts are worth an exact sum.
_DRIFT = 1e-10


def cacc_intervals(columns: Array, labels: Array, most: int | None) -> Array:
    """Each value's interval from 1, or 0 for a gap, for columns × rows. `most` caps the number of intervals."""
    columns, most, n_classes = np.require(columns, requirements=("C", "W")), most or len(labels), int(labels.max()) + 1
    arguments = columns, columns.argsort(axis=1), np.array(labels), n_classes, most
    return run_watched(_cut_columns, *arguments, most_steps=columns.size * n_classes * most)


@compiled
def _cut_columns(columns: Array, orders: Array, labels: Array, n_classes: int, most: int, watch: Array) -> Array:
    """`orders` sorts each column, gaps last. A *position* is a place in that order, and a cut lies before one."""
    intervals = np.zeros(columns.shape, np.uint32)
    values, classes = np.empty(len(labels)), np.empty(len(labels), np.int64)  # by position
    is_cut = np.empty(len(labels) + 1, np.int64)  # by position; the end counts as a cut
    weights, left, right = np.empty(n_classes), np.empty(n_classes), np.empty(n_classes)
    for index in range(len(columns)):
        n_present = 0
        for row in orders[index]:
            values[n_present], classes[n_present] = columns[index, row], labels[row]
            n_present += not np.isnan(columns[index, row])
        is_cut[:] = False
        is_cut[n_present] = True
        classes_present = _weigh_classes(classes[:n_present], weights)
        phi_squared = cacc_squared = 0.0
        for n_intervals in range(1, most):
            if not goes_on(watch, index, len(columns)):
                return intervals
            position, gain = _best_cut(values[:n_present], classes, is_cut, weights, left, right)
            phi_squared += max(gain, 0.0)
            with_cut = phi_squared / (phi_squared + np.log(n_intervals + 2))
            if position == _NO_CUT or (with_cut <= cacc_squared + TOLERANCE and n_intervals >= classes_present):
                break
            is_cut[position], cacc_squared = True, with_cut
        interval = 1
        for position in range(n_present):
            interval += is_cut[position]
            intervals[index, orders[index, position]] = interval
    return intervals


@inlined
def _weigh_classes(classes: Array, weights: Array) -> int:
    """Set each class's weight to 1 / M_i, and return how many classes occur."""
    weights[:] = 0
    for label in classes:
        weights[label] += 1
    n_present = 0
    for label in range(len(weights)):
        if weights[label]:
            weights[label] = 1 / weights[label]
            n_present += 1
    return n_present


@inlined
def _best_cut(
    values: Array, classes: Array, is_cut: Array, weights: Array, left: Array, right: Array
) -> tuple[int, float]:
    """The position at which one more cut adds most to φ², and what it adds.

    `left` and `right` count each class's rows on the two sides of the cut that is being tried, within its interval.
    """
    best, best_gain, start = _NO_CUT, -1.0, 0
    while start < len(values):
        left[:], right[:] = 0, 0
        stop = start
        while stop == start or not is_cut[stop]:
            right[classes[stop]] += 1
            stop += 1
        uncut = _contribution(right, weights, stop - start)
        left_sum, right_sum = 0.0, uncut * (stop - start)  # Σ_i q_i² / M_i, kept up to date
        for position in range(start + 1, stop):
            label = np.uint64(classes[position - 1])
            left_sum += (2 * left[label] + 1) * weights[label]
            right_sum -= (2 * right[label] - 1) * weights[label]
            left[label] += 1
            right[label] -= 1
            estimate = left_sum / (position - start) + right_sum / (stop - position) - uncut
            if estimate > best_gain - _DRIFT * len(values) and values[position] != values[position - 1]:
                gain = _contribution(left, weights, position - start) - uncut
                gain += _contribution(right, weights, stop - position)
                if gain > best_gain + TOLERANCE:
                    best, best_gain = position, gain
        start = stop
    return best, best_gain


@inlined
def _contribution(counts: Array, weights: Array, size: int) -> float:
    """An interval's part of φ² + 1: Σ_i q_i² / (M_i · M_r)."""
    total = 0.0
    for label in range(len(counts)):
        total += counts[label] * counts[label] * weights[label]
    return total / size
