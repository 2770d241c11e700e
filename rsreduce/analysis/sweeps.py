"""The DataFrames of `Results` about sweeps: which values were chosen, and the score at each size."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from rsreduce.analysis.details import MethodDetails
from rsreduce.analysis.estimates import Estimates
from rsreduce.analysis.selection import params_text
from rsreduce.experiment.store import CaseInfo, MethodInfo

CHOICE_COLUMNS = ["dataset", "algorithm", "classifier", "parameter", "value", "folds", "share"]


class _Point(NamedTuple):
    """A row of `Results.by_size`, after its data set and algorithm."""

    series: str
    params: str
    classifier: str
    metric: str
    size: float
    mean: float
    std: float
    curve: bool


def choice_rows(case: CaseInfo, method: MethodInfo, details: MethodDetails) -> Iterator[tuple[Any, ...]]:
    """Under each classifier, how often each value of each swept parameter was chosen."""
    if method.leader or len(method.settings) == 1:  # a follower only repeats its leader's choice
        return
    for (classifier, headline), name in product(details.by_classifier.items(), method.swept):
        chosen = [method.settings[setting].params[name] for setting in headline.settings.flat]
        counts = Counter(map(repr, chosen))  # a value may be a list
        for value in sorted({repr(each): each for each in chosen}.values(), key=_numbers_first):
            n_folds = counts[repr(value)]
            yield case.label, method.label, classifier, name, value, n_folds, n_folds / len(chosen)


def _numbers_first(value: Any) -> tuple[bool, Any]:
    return (False, value) if isinstance(value, int | float) else (True, str(value))


def size_frame(estimates: Estimates, cases: list[CaseInfo], classifiers: list[str], metrics: list[str]) -> pd.DataFrame:
    headline_params = {(row.dataset, row.algorithm, row.classifier): row.params for row in estimates if row.headline}
    rows = []
    for case in cases:
        for method, classifier, metric in product(case.methods, classifiers, metrics):
            points = []
            for series, setting in _points_of(method):
                size, score = (
                    estimates.get(case.label, method.label, each, classifier, setting) for each in ("size", metric)
                )
                if not score.n:
                    continue
                if setting is None:
                    params = headline_params[case.label, method.label, classifier]
                else:
                    params = params_text(method, setting)
                on_a_curve = setting is not None
                points.append(_Point(series, params, classifier, metric, size.mean, score.mean, score.std, on_a_curve))
            points.sort(key=lambda point: (point.series, point.size))
            rows += [(case.label, method.label, *point) for point in points]
    return pd.DataFrame(rows, columns=["dataset", "algorithm", *_Point._fields])


def _points_of(method: MethodInfo) -> Iterator[tuple[str, int | None]]:
    """The series and the setting of each point on a method's curves, or just None for its headline."""
    if method.size_parameter in method.swept:
        others = [name for name in method.swept if name != method.size_parameter]
        for setting in range(len(method.settings)):
            yield params_text(method, setting, names=others), setting
    else:
        yield "", None
