"""The plane between two classes, from libsvm on the few rows that lie near the margin."""

from typing import NamedTuple

import numpy as np

from rsreduce.base.compiled import inlined, kernel
from rsreduce.base.table import Array
from rsreduce.experiment.linear_svm import libsvm
from rsreduce.experiment.linear_svm.rough_plane import rough_shortfalls

_LEFT_OUT = -1
_ROUNDING = 1e-9


class _Smaller(NamedTuple):
    """Points that stand for the rows. Each is the mean of some rows of one class."""

    points: Array
    signs: Array  # 1 for the first class, −1 for the second
    sizes: Array  # the number of rows behind each point
    point_of: Array  # for each row


def few_rows(n_columns: int) -> int:
    """How many rows libsvm is shown at first. Up to one more than the columns lie exactly on the margin."""
    return 20 + 2 * n_columns


def plane_between(first: Array, second: Array, class_costs: Array, tol: float) -> tuple[Array, float]:
    """The weights and the intercept of the SVM's plane, which is positive on the side of `first`.

    Args:
        first: The rows of one class, as floats in C order.
        second: The rows of the other.
        class_costs: The `C` of each of the two classes.
        tol: libsvm's tolerance.
    """
    n_rows, n_columns = len(first) + len(second), first.shape[1]
    signed, center = np.empty((n_rows, n_columns + 1)), np.zeros(n_columns)
    _sign_and_center(first, second, signed, center)
    n_shown, shortfalls, width = few_rows(n_columns), np.zeros(n_rows), 0.0
    if n_rows > 2 * n_shown:
        shortfalls, width = rough_shortfalls(signed, class_costs.repeat([len(first), len(second)]), n_shown)
    distances = np.abs(shortfalls)
    # The whole band is shown, and a row of each class.
    least_reach = max(width, distances[: len(first)].min(), distances[len(first) :].min())
    while True:
        reach = max(least_reach, np.partition(distances, n_shown)[n_shown]) if n_shown < n_rows else np.inf
        shown = np.flatnonzero(~(distances > reach + _ROUNDING))  # all of them, if the guess has overflowed
        smaller = _smaller_problem(signed, shortfalls, shown)
        model = libsvm.fit(smaller.points, (1 - smaller.signs) / 2, class_costs, tol, smaller.sizes)
        normal = model.coefficients[0] @ model.support_vectors
        holds, intercept = _check(signed, smaller, class_costs, model, normal)
        if holds or len(shown) == n_rows:
            return normal, intercept - normal @ center
        n_shown = 2 * len(shown)


@kernel
def _sign_and_center(first: Array, second: Array, signed: Array, center: Array) -> None:
    """Fill `signed` with the rows as `rough_shortfalls` takes them, and `center` with their mean, the new origin.

    libsvm keeps products of rows in single precision. Short rows keep that error small, even times a point's size.
    """
    n_columns = len(center)
    for rows in (first, second):
        for row in range(len(rows)):
            for column in range(n_columns):
                center[column] += rows[row, column]
    for column in range(n_columns):
        center[column] /= len(signed)
    for rows, start, sign in ((first, 0, 1.0), (second, len(first), -1.0)):
        for row in range(len(rows)):
            for column in range(n_columns):
                signed[start + row, column] = sign * (rows[row, column] - center[column])
            signed[start + row, n_columns] = sign


def _smaller_problem(signed: Array, shortfalls: Array, shown: Array) -> _Smaller:
    """Equal rows among those shown share a point. So do each class's other rows inside the margin."""
    rows = signed[shown]
    as_bytes = rows.view(np.dtype((np.void, rows.strides[0]))).ravel()
    point_of = np.full(len(signed), _LEFT_OUT)
    distinct, point_of[shown] = np.unique(as_bytes, return_inverse=True)
    room = len(distinct) + 2
    points, signs, sizes = np.zeros((room, signed.shape[1] - 1)), np.zeros(room), np.zeros(room)
    _add_up(signed, shortfalls, point_of, points, signs, sizes)
    n_points = np.count_nonzero(sizes)
    return _Smaller(points[:n_points] / sizes[:n_points, None], signs[:n_points], sizes[:n_points], point_of)


@kernel
def _add_up(signed: Array, shortfalls: Array, point_of: Array, sums: Array, signs: Array, sizes: Array) -> None:
    """Add each row to its point. The last two points are for the rows inside the margin that have none yet."""
    mean = len(sizes) - 2
    for row in range(len(signed)):
        sign = signed[row, -1]
        if point_of[row] == _LEFT_OUT and shortfalls[row] > 0:
            if signs[mean] == -sign:  # the rows of the second class have begun
                mean += 1
            point_of[row] = mean
        point = point_of[row]
        if point != _LEFT_OUT:
            signs[point] = sign
            sizes[point] += 1
            for column in range(sums.shape[1]):
                sums[point, column] += sign * signed[row, column]


def _check(
    signed: Array, smaller: _Smaller, class_costs: Array, model: libsvm.Model, normal: Array
) -> tuple[bool, float]:
    """Whether libsvm, given all the rows, could also stop at this solution; and its intercept.

    Each row has a multiplier, and an intercept that would put it on the margin. A multiplier that may still move
    makes that intercept a floor or a ceiling. libsvm stops when the highest floor is within its tolerance of the lowest
    ceiling, and takes the intercept from between them. So no row may set a stricter limit than the points do.
    """
    shares = np.zeros(len(smaller.sizes))  # of each multiplier's upper bound
    shares[model.support] = np.abs(model.coefficients[0])
    shares /= smaller.sizes * np.where(smaller.signs > 0, *class_costs)
    point_intercepts = smaller.signs - smaller.points @ normal
    row_intercepts = signed[:, -1] * (1 - signed[:, :-1] @ normal)
    return _compare_limits(smaller.signs, shares, point_intercepts, signed, smaller.point_of, row_intercepts)


@kernel
def _compare_limits(
    signs: Array, shares: Array, point_intercepts: Array, signed: Array, point_of: Array, row_intercepts: Array
) -> tuple[bool, float]:
    """The first three arrays are about the points, and the others about the rows."""
    floor, ceiling = -np.inf, np.inf
    for point, intercept in enumerate(point_intercepts):
        is_floor, is_ceiling = _limits(signs[point], shares[point])
        if is_floor:
            floor = max(floor, intercept)
        if is_ceiling:
            ceiling = min(ceiling, intercept)
    n_stricter = 0
    for row, intercept in enumerate(row_intercepts):
        is_floor, is_ceiling = _limits(signed[row, -1], 0.0 if point_of[row] == _LEFT_OUT else shares[point_of[row]])
        n_stricter += (is_floor & (intercept > floor + _ROUNDING)) | (is_ceiling & (intercept < ceiling - _ROUNDING))
    return n_stricter == 0, (floor + ceiling) / 2


@inlined
def _limits(sign: float, share: float) -> tuple[bool, bool]:
    """Whether a row sets a floor, and whether a ceiling, given its multiplier as a share of the bound."""
    may_fall, may_rise = share > _ROUNDING, share < 1 - _ROUNDING
    return (may_rise, may_fall) if sign > 0 else (may_fall, may_rise)
