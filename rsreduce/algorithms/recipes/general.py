"""Algorithms for any kind of table: the default, and a proven minimum."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from rsreduce.algorithms.parameters import MetricName, Number, Radius, Size
from rsreduce.algorithms.recipes.discrete import on_discrete_values
from rsreduce.algorithms.registry import register
from rsreduce.algorithms.sizing import REACHED_SIZE, count_for, cut_to
from rsreduce.base.table import Table
from rsreduce.relations.neighborhood import Neighborhood
from rsreduce.relations.tolerance import Tolerance
from rsreduce.search.auto import choose_subset
from rsreduce.search.exact.minimum import Minimum
from rsreduce.search.reducer import Reduct


@register("auto", "this project", "our own", revision=3, ranker=True, libraries=("scikit-learn",))
def auto(size: Size | None = None) -> Callable[[Table], Reduct]:
    """A small subset that predicts as well as all attributes, with no parameter to choose. It need not be a reduct."""
    if size is None:
        return choose_subset

    def of_that_size(table: Table) -> Reduct:
        count = count_for(size, table)
        return replace(cut_to(choose_subset(table, count), count), stop_reason=REACHED_SIZE)

    return of_that_size


@register(
    "minimum",
    "integer programming",
    "our own",
    "checked against brute force",
    ordered=False,
    proves_minimum=True,
    libraries=("scipy",),
)
@on_discrete_values
def minimum(
    values: Tolerance,
    radius: Radius | None = None,
    metric: MetricName = "euclidean",
    time_limit: Annotated[Number, Field(ge=0)] = 60.0,
) -> Minimum:
    """A smallest subset that keeps the positive region, of discrete values or, with a radius, of neighborhoods."""
    return Minimum(values if radius is None else Neighborhood(radius, metric), time_limit)
