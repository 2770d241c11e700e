"""A table's rows as the kernels read them: sorted by class, and stretched by any weights."""

import numpy as np

from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.scaling import scaled_values
from rsreduce.data.preparation.survey import surveyed
from rsreduce.relations.base import rows_by_class
from rsreduce.relations.neighborhood.kernels.distance import EUCLIDEAN, Space


def sorted_by_class(table: Table) -> tuple[Array, Space]:
    """The table's row numbers in the space's order, and the space, which is Euclidean and has no limit yet."""
    rows = rows_by_class(table.labels)
    columns = np.zeros((table.n_attributes + 1, table.n_rows))
    values = table.derived(scaled_values)
    for some in in_slices(table.n_rows, table.n_attributes):
        columns[:-1, some] = values[rows[some]].T
    plain = not table.nominal.any() and not table.derived(surveyed).has_gap.any()
    caps = np.append(np.where(table.nominal, 1.0, np.inf), np.inf)
    metric = EUCLIDEAN._replace(plain=plain)
    return rows, Space(columns, caps, table.labels[rows].astype(float), _class_starts(table.labels), metric, 0.0)


def space_within(space: Space, kept: Array) -> Space:
    """The space of the rows that a mask keeps."""
    labels = np.unique(space.labels[kept], return_inverse=True)[1]
    columns = space.columns.compress(kept, axis=1)
    return space._replace(columns=columns, labels=labels.astype(float), class_starts=_class_starts(labels))


def stretched(space: Space, weights: Array) -> Space:
    """The space in which each attribute's differences are multiplied by its weight."""
    columns, is_nominal = np.empty_like(space.columns), np.isfinite(space.caps)
    # Nominal codes are moved well apart, so that the cap, and no rounded product, is their difference.
    factors = np.where(is_nominal, 2 * weights, weights)
    for some in in_slices(*columns.shape):
        # From the least value, since a product rounds in proportion to its size.
        least = np.fmin.reduce(space.columns[some], axis=1, keepdims=True)
        columns[some] = (space.columns[some] - least) * factors[some, None]
    return space._replace(columns=columns, caps=np.where(is_nominal, weights, np.inf))


def deviations(columns: Array, of_a_sample: bool) -> Array:
    """The standard deviation of each of attributes × rows. Gaps are left out, and fewer than two values give 0."""
    present = np.maximum((~np.isnan(columns)).sum(axis=1, keepdims=True), 1)
    centred = columns - np.nansum(columns, axis=1, keepdims=True) / present
    return np.sqrt(np.nansum(centred**2, axis=1) / np.maximum(present[:, 0] - of_a_sample, 1))


def _class_starts(labels: Array) -> Array:
    return np.concatenate(([0], np.cumsum(np.bincount(labels))))
