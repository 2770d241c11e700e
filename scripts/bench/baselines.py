"""Plain implementations that the benchmark compares with, for both time and result."""

import numpy as np
from scipy.spatial import cKDTree

from rsreduce.table import Array


def kd_tree_nrs(X: Array, y: Array, radius: float) -> list[int]:
    """Unpruned NRS that asks one k-d tree per class and candidate for each undecided row's nearest rival."""
    span = np.ptp(X, axis=0)
    X = (X - X.min(axis=0)) / np.where(span > 0, span, 1)
    reach = np.sqrt(radius**2 + 1e-12)

    def with_a_rival(columns: list[int], undecided: Array) -> Array:
        points, found = X[:, columns], np.zeros(len(X), bool)
        for label in np.unique(y):
            asking = undecided & (y == label)
            if asking.any():
                tree = cKDTree(points[y != label])
                found[asking] = tree.query(points[asking], distance_upper_bound=reach * (1 + 1e-9))[0] <= reach
        return found

    attributes = list(range(X.shape[1]))
    undecided = np.ones(len(X), bool)
    target = with_a_rival(attributes, undecided).sum()
    picked: list[int] = []
    while target < len(X) and (not picked or undecided.sum() > target):
        left = {each: with_a_rival([*picked, each], undecided) for each in attributes if each not in picked}
        picked.append(min(left, key=lambda each: left[each].sum()))
        undecided = left[picked[-1]]
    return picked or attributes
