"""Algorithms whose neighborhoods adapt to the table: to its density, its attributes' worth, or its classes."""

from typing import Annotated

import numpy as np
from pydantic import Field

from rsreduce import measures
from rsreduce.algorithms.parameters import MinGain, Number, Radius, Size
from rsreduce.algorithms.registry import register
from rsreduce.base.table import Array
from rsreduce.data.preparation.attribute_weights import regression_weights
from rsreduce.relations.neighborhood import Neighborhood
from rsreduce.relations.neighborhood.spaces import deviations
from rsreduce.search.forward import Forward
from rsreduce.search.reducer import Reducer
from rsreduce.search.settling import Settling

_FromZero = Annotated[Number, Field(ge=0)]
_AFTER_A_REPAIR = "a third party's program agrees once one fault in it is repaired"
_GUARD = "going on until more than min_gain of the rows are settled"
_OUT_OF_REACH = 2.0  # a difference that is beyond a radius of 1


def _in_deviations(X: Array, y: Array, nominal: Array) -> Array:
    """Weights that count numeric differences in standard deviations, and put two nominal values out of reach."""
    deviation = deviations(X.T, of_a_sample=False)
    return np.where(nominal, _OUT_OF_REACH, 1 / np.where(deviation > 0, deviation, 1))


@register(
    "knnrs",
    "Wang et al. 2019",
    "reconstructed",
    f"{_AFTER_A_REPAIR}; the default k is ours, and so is {_GUARD}",
    revision=2,
)
def knnrs(k: Size = 0.05, min_gain: _FromZero = 0.01) -> Reducer:
    """k-nearest neighborhoods: a settling search on those of the k nearest rows within one standard deviation."""
    relation = Neighborhood(k=k, inside=Neighborhood(1.0, weights=_in_deviations))
    return Reducer(relation, measures.dependency, Settling(min_gain))


@register("wnrs", "Hu et al. 2021", "reconstructed", f"{_AFTER_A_REPAIR}; it depends on the order of the classes")
def wnrs(radius: Radius = 0.15, min_gain: MinGain = 0.0, prune: bool = False) -> Reducer:
    """Weighted neighborhoods: forward search on dependency, with attributes weighted by a linear fit of the class."""
    relation = Neighborhood(radius, weights=regression_weights)
    return Reducer(relation, measures.dependency, Forward(min_gain=min_gain, prune=prune))


@register(
    "vrnrs",
    "Zhang and Zhu 2022",
    "confirmed",
    f"agrees with the authors' program, in which a gap differs by 1, but {_GUARD} is ours",
    revision=2,
)
def vrnrs(radius: Radius = 0.16, shrink: _FromZero = 0.5, min_gain: _FromZero = 0.01) -> Reducer:
    """Variable radius: a settling search in which a row's radius shrinks as the classes around it grow unequal."""
    measure = measures.variable_radius_dependency.given(radius=radius, shrink=shrink)
    return Reducer(Neighborhood(radius), measure, Settling(min_gain, takes_equal_gain=True))


@register(
    "ndem", "Hu et al. 2010", "reconstructed", "a third party's routine for the vote agrees; the search is recalled"
)
def ndem(radius: Radius = 0.15, min_gain: MinGain = 0.0) -> Reducer:
    """Neighborhood decision error: forward search on the share of rows whose class is the commonest near them."""
    return Reducer(Neighborhood(radius), measures.recognition, Forward(min_gain=min_gain))
