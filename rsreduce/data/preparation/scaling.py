"""Numeric attributes on a common scale."""

from dataclasses import dataclass, replace

import numpy as np

from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.survey import surveyed


@dataclass(frozen=True)
class LinearScaling:
    """(value − low) / span. A constant numeric column has an infinite span, so it becomes 0."""

    low: Array
    span: Array

    def of(self, values: Array) -> Array:
        scaled = values - self.low
        scaled /= self.span
        return scaled


@dataclass(frozen=True)
class RankScaling:
    """Each value's mean rank among the fitted rows, stretched so that the least is 0 and the greatest 1.

    A value between two fitted ones gets a rank between theirs, and one beyond them all gets 0 or 1.
    """

    fitted: Array  # rows × attributes
    nominal: Array

    def of(self, values: Array) -> Array:
        scaled = values.copy()
        for column in np.flatnonzero(~self.nominal):
            known = self.fitted[:, column]
            distinct, counts = np.unique(known[~np.isnan(known)], return_counts=True)
            present = ~np.isnan(values[:, column])
            if len(distinct) < 2:
                scaled[present, column] = 0
                continue
            ranks = np.cumsum(counts) - (counts + counts[0]) / 2
            scaled[present, column] = np.interp(values[present, column], distinct, ranks / ranks[-1])
        return scaled


Scaling = LinearScaling | RankScaling


def fitted_scaling(table: Table) -> Scaling:
    """The scaling that the table asks for. It leaves gaps and nominal codes as they are."""
    fitted = table.values if table.scaled_on is None else table.scaled_on
    if table.scale == "rank":
        return RankScaling(fitted, table.nominal)
    survey = table.derived(surveyed) if table.scaled_on is None else surveyed(replace(table, values=fitted))
    low, high = survey.low, survey.high
    untouched = table.nominal | (not table.scale)
    span = np.where(high > low, high - low, np.inf)
    is_all_gaps = low > high
    return LinearScaling(np.where(untouched | is_all_gaps, 0.0, low), np.where(untouched, 1.0, span))


def scaled_values(table: Table) -> Array:
    """The table's own values, scaled."""
    return table.derived(fitted_scaling).of(table.values)
