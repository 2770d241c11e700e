"""A scikit-learn selector as an algorithm.

It gets what classifiers get, so a nominal attribute is several coordinates. It keeps an attribute if it keeps any of
them, and ranks an attribute by the best of them.
"""

import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd

from rsreduce.algorithms.registry import ParameterError, Recipe
from rsreduce.algorithms.sizing import Sizing, count_for, cut_to, with_kept_first
from rsreduce.algorithms.traits import Traits
from rsreduce.algorithms.user.answers import checked_columns
from rsreduce.algorithms.user.base import ANSWERED, UserCallable
from rsreduce.algorithms.user.code import UserCode
from rsreduce.algorithms.user.parameters import estimator_parameters, new_estimator
from rsreduce.base.errors import InputError
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.coordinates import table_coordinates
from rsreduce.search.reducer import Reduct

_COUNTS = ("n_features_to_select", "k", "max_features")  # the names that selectors have for how many to keep
_SIZE_PARAMETERS = (*_COUNTS, "percentile")

# Fits a selector to points and labels, and gives coordinates.
_Fit = Callable[[Any, Array, Array], Array]


class UserSelector(UserCallable):
    """With `size`, one that ranks is fitted once and cut. Any other is told how many to keep."""

    @staticmethod
    def _traits(code: UserCode) -> Traits:
        return Traits(compiled=False, ordered=False)  # without a size it answers with a mask

    @staticmethod
    def _recipe(code: UserCode) -> Recipe:
        return lambda **params: partial(_run, code, params, _supported)

    @property
    def size_parameters(self) -> tuple[str, ...]:
        return ("size", *_SIZE_PARAMETERS)

    def _parameter_names(self) -> list[str] | None:
        return estimator_parameters(self.code.load())

    def _check_call(self, params: dict[str, Any]) -> None:
        try:
            new_estimator(self.code, params, 0)
        except TypeError as error:
            raise InputError(f"{self.name} cannot be made with these parameters: {error}") from None

    def check_takes_size(self, params: Mapping[str, Any]) -> None:
        if rivals := [name for name in _SIZE_PARAMETERS if name in params]:
            raise ParameterError("size", f"size and {rivals[0]} both say how many to keep; give one of them")
        if self._ranking(params) is None and self._count_parameter() is None:
            raise ParameterError(
                "size", f"{self.name} neither ranks nor can be told how many to keep, so it takes no size"
            )

    def sizing(self, params: Mapping[str, Any]) -> Sizing:
        return Sizing.CUT if self._is_given_size(params) and self._ranking(params) else Sizing.SEPARATE

    def reducer(self, params: Mapping[str, Any]) -> Callable[[Table], Reduct]:
        if not self._is_given_size(params):
            return super().reducer(params)
        own, ranking, count_parameter = _without_size(params), self._ranking(params), self._count_parameter()

        def reduced(table: Table) -> Reduct:
            count = count_for(params["size"], table)
            if ranking:
                answer = _run(self.code, own, ranking, table)
            elif count < table.n_attributes:
                how_many = {str(count_parameter): max(1, count - len(table.keep))}
                answer = _run(self.code, own | how_many, _supported, table)
            else:  # which some selectors refuse
                answer = Reduct(range(table.n_attributes), ANSWERED)
            return cut_to(with_kept_first(answer, table), count)

        return reduced

    def _is_given_size(self, params: Mapping[str, Any]) -> bool:
        return "size" in params and not self.has_parameter("size")

    def _count_parameter(self) -> str | None:
        return next(filter(self.has_parameter, _COUNTS), None)

    def _ranking(self, params: Mapping[str, Any]) -> _Fit | None:
        """How to rank with it, such that the first picks are what it keeps when it is told their number."""
        from sklearn.feature_selection import RFE, SelectFromModel, SelectKBest, SelectPercentile

        selector = new_estimator(self.code, _without_size(params), 0)
        # A subclass may choose in any other way, as RFECV does.
        if type(selector) in (SelectKBest, SelectPercentile):
            return _by_scores
        if type(selector) is SelectFromModel:
            return _by_importances
        return _by_elimination if type(selector) is RFE and selector.step == 1 else None


def _without_size(params: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if name != "size"}


def _run(code: UserCode, params: dict[str, Any], fit: _Fit, table: Table) -> Reduct:
    points, attribute = table.derived(table_coordinates)
    with redirect_stdout(sys.stderr):
        coordinates = fit(new_estimator(code, params, table.seed), points.copy(), table.labels.copy())
    return Reduct(checked_columns(pd.unique(attribute[coordinates]), table.n_attributes), ANSWERED)


def _supported(selector: Any, points: Array, labels: Array) -> Array:
    selector.fit(points, labels)
    return selector.get_support()


def _by_scores(selector: Any, points: Array, labels: Array) -> Array:
    """As in SelectKBest, a tie goes to the later column, and an undefined score comes last."""
    if hasattr(selector, "k"):
        selector.set_params(k="all")  # its default may be more than there are
    scores = np.asarray(selector.fit(points, labels).scores_, float)
    return np.argsort(np.where(np.isnan(scores), -np.inf, scores), kind="stable")[::-1]


def _by_elimination(selector: Any, points: Array, labels: Array) -> Array:
    if points.shape[1] == 1:
        return np.arange(1)
    return np.argsort(selector.set_params(n_features_to_select=1).fit(points, labels).ranking_, kind="stable")


def _by_importances(selector: Any, points: Array, labels: Array) -> Array:
    """Only a `threshold` that the user has set ends the ranking sooner."""
    model, getter = selector.set_params(max_features=None).fit(points, labels).estimator_, selector.importance_getter
    if getter == "auto":
        getter = "coef_" if hasattr(model, "coef_") else "feature_importances_"
    importances = np.atleast_2d(getter(model) if callable(getter) else attrgetter(getter)(model))
    ranking = np.argsort(-np.linalg.norm(importances, ord=selector.norm_order, axis=0), kind="stable")
    return ranking if selector.threshold is None else ranking[selector.get_support()[ranking]]
