"""How each attribute, taken alone, relates to the class."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array, Table
from rsreduce.search.auto.sample import robust_values

FALSE_DISCOVERY_RATE = 0.01


@dataclass(frozen=True)
class Relevance:
    ranking: Array  # every attribute, the most relevant first
    n_significant: int  # how many relate to the class by more than chance


def relevance_of(table: Table) -> Relevance:
    """By a χ² test of each attribute: on the class means of a numeric one, and on the counts of a nominal one."""
    chi_square, freedom = np.empty((2, table.n_attributes))
    for columns in in_slices(table.n_attributes, table.n_rows):
        values = robust_values(table.values[:, columns], table.nominal[columns])
        chi_square[columns], freedom[columns] = _tests(values, table.nominal[columns], table.labels)
    # Benjamini and Hochberg's rule: the largest k whose k-th smallest p is at most k/m times the rate.
    p_values, ranks = np.sort(chdtrc(freedom, chi_square)), np.arange(1, table.n_attributes + 1)
    n_significant = ranks[p_values <= FALSE_DISCOVERY_RATE * ranks / table.n_attributes].max(initial=0)
    # Chance alone gives a χ² as large as its degrees of freedom. Rounding lets equal columns tie.
    return Relevance(np.argsort((freedom - chi_square).round(8), kind="stable"), int(n_significant))


def is_significant(codes: Array, labels: Array) -> bool:
    """The same test for one nominal attribute, whose values are numbered from 0 with none left out."""
    chi_square, freedom = _test_of_counts(codes, labels, np.bincount(labels))
    return bool(chdtrc(freedom, chi_square) <= FALSE_DISCOVERY_RATE)


def class_means(points: Array, labels: Array) -> Array:
    """Classes × columns."""
    sizes = np.bincount(labels)
    return np.add.reduceat(points[np.argsort(labels, kind="stable")], np.cumsum(sizes) - sizes) / sizes[:, None]


def _tests(values: Array, nominal: Array, labels: Array) -> tuple[Array, Array]:
    """Each column's χ² and its degrees of freedom."""
    sizes = np.bincount(labels)
    chi_square = sizes @ class_means(values, labels) ** 2
    freedom = np.full(len(nominal), len(sizes) - 1.0)
    for column in np.flatnonzero(nominal):
        chi_square[column], freedom[column] = _test_of_counts(values[:, column].astype(np.int64), labels, sizes)
    return chi_square, freedom


def _test_of_counts(codes: Array, labels: Array, class_sizes: Array) -> tuple[float, int]:
    n_classes, value_sizes = len(class_sizes), np.bincount(codes)
    cells, observed = np.unique(codes * n_classes + labels, return_counts=True)
    expected = value_sizes[cells // n_classes] * class_sizes[cells % n_classes] / len(labels)
    return max((observed**2 / expected).sum() - len(labels), 0), (n_classes - 1) * max(len(value_sizes) - 1, 1)
