"""Groups of rows that must stay on one side of every split, such as a subject's rows or the copies of a row."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rsreduce.base.table import Array


def class_counts(labels: Array, groups: Array) -> tuple[Array, Array]:
    """Each row's group, numbered from 0, and for groups × classes the number of rows."""
    group_of = np.unique(groups, return_inverse=True)[1]
    counts = np.zeros((group_of.max() + 1, labels.max() + 1))
    np.add.at(counts, (group_of, labels), 1)
    return group_of, counts


def joined_groups(first: Array | None, second: Array | None) -> Array | None:
    """The smallest groups of rows that split no group of either kind."""
    if first is None or second is None:
        return second if first is None else first
    n_first = first.max() + 1
    n_nodes = n_first + second.max() + 1
    links = coo_array((np.ones(len(first)), (first, n_first + second)), shape=(n_nodes, n_nodes))
    return connected_components(links, directed=False)[1][first]
