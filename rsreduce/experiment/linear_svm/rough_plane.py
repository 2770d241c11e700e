"""A guess at the SVM's plane, from Newton steps on a smoothed hinge. A bad guess costs time and changes no result.

A row's *shortfall* is 1 − sign × (plane · row): positive inside the margin, and negative outside. The hinge's slope
jumps from 0 to 1 at a shortfall of 0. Here it rises in a straight line between −width and width, and the rows in
between are *the band*. The width shrinks until the band holds few rows.
"""

import numpy as np

from rsreduce.base.compiled import compiled, inlined
from rsreduce.base.table import Array

FIRST_WIDTH = 1.5  # the plane 0 gives every row a shortfall of 1, so all start in the band
NARROWING = 0.2
LEAST_WIDTH = 1e-4
NEAR = 2  # in widths. The width shrinks once a step moves no row that is this near the margin by more than this.
SAMPLE = 10  # times `few`
MOST_STEPS = 50
MOST_HALVINGS = 20
_RIDGE = 1e-6  # keeps the intercept's step finite while the band is empty


@compiled
def rough_shortfalls(signed: Array, costs: Array, few: int) -> tuple[Array, float]:
    """Each row's shortfall under the guess, and the last width.

    Args:
        signed: Rows × (columns + 1). Each row, followed by a 1 for the intercept, times its sign.
        costs: The price of each row's shortfall, which is SVC's `C`.
        few: The size of a band that is narrow enough.
    """
    n_rows, size = signed.shape
    plane, shortfalls, width = np.zeros(size), np.ones(n_rows), FIRST_WIDTH
    sample, slopes, in_band = np.empty((SAMPLE * few, size)), np.empty(n_rows), np.empty(n_rows, np.int64)
    for _ in range(MOST_STEPS):
        n_band = n_sampled = 0
        for row in range(n_rows):
            slopes[row] = costs[row] * min(max(0.5 + 0.5 * shortfalls[row] / width, 0.0), 1.0)
            in_band[n_band] = row
            n_band += abs(shortfalls[row]) < width
        # The curvature costs columns² a row, and a sample of a large band gives it well enough.
        stride = 1 + n_band // (SAMPLE * few)
        for row in in_band[:n_band:stride]:
            scale = np.sqrt(stride * costs[row] / (2 * width))
            for column in range(size):
                sample[n_sampled, column] = scale * signed[row, column]
            n_sampled += 1
        downhill, curvature = slopes @ signed, sample[:n_sampled].T @ sample[:n_sampled]
        for column in range(size - 1):
            downhill[column] -= plane[column]
            curvature[column, column] += 1
        curvature[-1, -1] += _RIDGE
        step = downhill
        _solve_in_place(curvature, step)
        gains = signed @ step
        length = _length_of_step(plane, step, shortfalls, gains, costs, width)
        for column in range(size):
            plane[column] += length * step[column]
        n_restless = 0
        for row in range(n_rows):
            shortfalls[row] -= length * gains[row]
            n_restless += (abs(shortfalls[row]) < NEAR * width) & (abs(gains[row]) > NEAR * width)
        if n_restless == 0:
            if n_band <= few or width <= LEAST_WIDTH:
                break
            width *= NARROWING
    return shortfalls, width


@inlined
def _solve_in_place(matrix: Array, vector: Array) -> None:
    """Solve a positive definite system by Gaussian elimination. LAPACK's calls cost more at this size."""
    size = len(vector)
    for pivot in range(size):
        for row in range(pivot + 1, size):
            factor = matrix[pivot, row] / matrix[pivot, pivot]
            for column in range(row, size):
                matrix[row, column] -= factor * matrix[pivot, column]
            vector[row] -= factor * vector[pivot]
    for row in range(size - 1, -1, -1):
        for column in range(row + 1, size):
            vector[row] -= matrix[row, column] * vector[column]
        vector[row] /= matrix[row, row]


@inlined
def _length_of_step(plane: Array, step: Array, shortfalls: Array, gains: Array, costs: Array, width: float) -> float:
    """The longest of 1, 1/2, 1/4, … that lowers the smoothed objective."""
    along = squared = 0.0
    for column in range(len(plane) - 1):
        along += plane[column] * step[column]
        squared += step[column] ** 2
    before, length = _smoothed_hinge(shortfalls, gains, costs, width, 0.0), 1.0
    for _ in range(MOST_HALVINGS):
        penalty = length * along + length**2 * squared / 2
        if penalty + _smoothed_hinge(shortfalls, gains, costs, width, length) <= before:
            break
        length /= 2
    return length


@inlined
def _smoothed_hinge(shortfalls: Array, gains: Array, costs: Array, width: float, length: float) -> float:
    total, quarter = 0.0, 0.25 / width
    for row in range(len(costs)):
        shortfall = shortfalls[row] - length * gains[row]
        within = min(max(shortfall + width, 0.0), 2 * width)
        total += costs[row] * (within * within * quarter + max(shortfall - width, 0.0))
    return total
