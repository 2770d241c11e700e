"""The metrics. Each is one function under `@metric`, which puts it in summary.csv, a table and the page.

The function is given its kind of `evidence`, and returns an array of settings × samples. A sample is usually a repeat.
NaN means undefined. A function that averages over the settings itself returns just the samples.

Every run has each metric, unless its name is among the `SCORES` that a config lists under `metrics`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from rsreduce.analysis.class_counts import mean_of_defined, ratio
from rsreduce.analysis.evidence import Evidence, Predictions, Subsets, Timings
from rsreduce.analysis.stability import mean_pairwise_jaccard, nogueira_index
from rsreduce.base.roc import macro_auc
from rsreduce.base.table import Array
from rsreduce.experiment.report_options import SCORES
from rsreduce.experiment.store import Manifest, MethodInfo

_Formula = TypeVar("_Formula", bound=Callable[[Any], Array])


@dataclass(frozen=True)
class EvaluationMetric:
    """How a metric is computed, and where and how it is shown."""

    name: str
    formula: Callable[[Any], Array]
    evidence: type[Evidence]
    title: str
    noun: str = ""  # for running text; by default its name
    detail: str = ""  # a sentence for captions
    factor: float = 1  # tables show the value times this
    decimals: int = 3
    lower_is_better: bool = False
    samples_are: str = "repeats"
    needs_scores: bool = False  # class scores are large, so they are read only if some metric asks
    by_fold: bool = True  # it has a value on a single fold, for `Results.folds`
    has_table: bool = True
    has_paper_table: bool = True  # it has a table under the paper's protocol too
    in_sweep_table: bool = True
    only_under: str = ""  # the name of the one classifier for which it is defined

    def samples(self, evidence: Evidence) -> Array:
        """One value for each sample, as the mean over the settings at which it is defined."""
        values = np.asarray(self.formula(evidence), float)
        if values.ndim == 1:
            return values
        return values[0] if len(values) == 1 else mean_of_defined(values, axis=0)

    def text(self, value: float) -> str:
        """The value as tables print it."""
        return f"{value * self.factor:z.{self.decimals}f}"

    def classifiers_in(self, run: Manifest) -> list[str]:
        """The labels of the run's classifiers for which it is defined."""
        return [each.label for each in run.classifiers if self.only_under in ("", each.name)]

    def ranks(self, method: MethodInfo) -> bool:
        """Whether the method competes for the best value. To keep everything is trivially stable and quick."""
        if self.evidence is Timings and (method.traits.control or not method.traits.compiled):
            return False
        return self.evidence is Predictions or not method.traits.keeps_all


METRICS: dict[str, EvaluationMetric] = {}  # in the order of the report


def metrics_of(run: Manifest) -> dict[str, EvaluationMetric]:
    """A run's metrics as it shows them: the scores that its config lists, and then those that every run has."""
    metrics = {}
    for name in run.metrics:
        decimals = METRICS[name].decimals if run.report.digits is None else run.report.digits
        metrics[name] = replace(METRICS[name], decimals=decimals, has_table=True, in_sweep_table=True)
    for name, each in METRICS.items():
        if each.only_under:
            if each.classifiers_in(run):
                metrics[name] = replace(each, has_table=True, in_sweep_table=True)
        elif name not in SCORES:
            metrics[name] = each
        elif name in _ALWAYS_IN_SUMMARY:
            metrics.setdefault(name, replace(each, **_NO_TABLE))
    for name, each in metrics.items():
        if run.report.deviation == "folds" and each.by_fold and each.evidence is not Timings:
            metrics[name] = replace(metrics[name], samples_are="folds")
    return metrics


def metric(evidence: type[Evidence], title: str, **options: Any) -> Callable[[_Formula], _Formula]:
    """Register a function as the metric of its name.

    Args:
        evidence: What the function is given: `Predictions`, `Subsets` or `Timings`.
        title: The title of its table.
        **options: Other fields of `EvaluationMetric`.

    Examples:
        >>> @metric(Subsets, "Largest reduct", decimals=0, lower_is_better=True)
        ... def largest(subsets):
        ...     return subsets.sizes.max(axis=2)
        >>> METRICS.pop("largest").text(7.0)
        '7'
    """

    def register(formula: _Formula) -> _Formula:
        name = formula.__name__
        options.setdefault("noun", name.replace("_", " "))
        METRICS[name] = EvaluationMetric(name, formula, evidence, title, **options)
        return formula

    return register


_MACRO = "Macro average over the classes."
_ALWAYS_IN_SUMMARY = ("accuracy", "recall", "recall_weighted")
_PERCENT: dict[str, Any] = {"factor": 100, "decimals": 2}
_NO_TABLE: dict[str, Any] = {"has_table": False, "in_sweep_table": False}
_COST: dict[str, Any] = {"lower_is_better": True, "samples_are": "timed folds", "has_paper_table": False}


@metric(Predictions, "Accuracy (%)", **_PERCENT)
def accuracy(predictions: Predictions) -> Array:
    return predictions.hits_by_class.sum(axis=2).mean(axis=0) / predictions.trials.repeat_sizes


@metric(Predictions, "Recall (%)", detail=_MACRO, **_PERCENT)
def recall(predictions: Predictions) -> Array:
    if predictions.trials.positive is not None:
        return predictions.recall_by_class[:, predictions.trials.positive]
    return mean_of_defined(predictions.recall_by_class, axis=1)


@metric(Predictions, "Weighted recall (%)", noun="weighted recall", **_PERCENT, **_NO_TABLE)
def recall_weighted(predictions: Predictions) -> Array:
    recalls, trials = predictions.recall_by_class, predictions.trials
    if len(recalls) and trials.class_sizes.all() and (trials.class_sizes == trials.class_sizes[0]).all():
        return recalls @ trials.class_sizes[0] / trials.repeat_sizes
    return np.nansum(recalls * trials.class_sizes, axis=1) / trials.repeat_sizes


@metric(Predictions, "Precision (%)", detail=_MACRO, **_PERCENT, **_NO_TABLE)
def precision(predictions: Predictions) -> Array:
    return predictions.counts.precision()


@metric(Predictions, "F1 (%)", noun="F1", detail=_MACRO, **_PERCENT, **_NO_TABLE)
def f1(predictions: Predictions) -> Array:
    return predictions.counts.f1()


@metric(
    Predictions,
    "G-mean (%)",
    noun="G-mean",
    detail="The geometric mean of the classes' recalls.",
    **_PERCENT,
    **_NO_TABLE,
)
def gmean(predictions: Predictions) -> Array:
    return predictions.counts.gmean()


@metric(Predictions, "Cohen's kappa", noun="Cohen's kappa", **_NO_TABLE)
def kappa(predictions: Predictions) -> Array:
    return predictions.counts.kappa()


@metric(Predictions, "Matthews correlation coefficient", noun="MCC", **_NO_TABLE)
def mcc(predictions: Predictions) -> Array:
    return predictions.counts.mcc()


@metric(
    Predictions,
    "AUC",
    noun="AUC",
    detail="One class against the rest in each test fold, as the mean over the classes and then the folds.",
    needs_scores=True,
    **_NO_TABLE,
)
def auc(predictions: Predictions) -> Array:
    return predictions.mean_over_folds(
        lambda fold: np.nan if fold.scores is None else macro_auc(fold.actual, fold.scores)
    )


@metric(Subsets, "Reduct size", decimals=1, lower_is_better=True)
def size(subsets: Subsets) -> Array:
    return subsets.sizes.mean(axis=(0, 2))


@metric(
    Predictions,
    "Number of rules",
    noun="number of rules",
    decimals=1,
    lower_is_better=True,
    only_under="lem2",
    **_NO_TABLE,
)
def rules(predictions: Predictions) -> Array:
    counts = [extras["rules"] if extras else np.nan for extras in predictions.extras.flat]
    return mean_of_defined(np.array(counts, float).reshape(predictions.extras.shape), axis=2)


@metric(Subsets, "Reduction rate (%)", detail="The share of attributes left out.", factor=100, decimals=1)
def reduction_rate(subsets: Subsets) -> Array:
    return 1 - size(subsets) / subsets.n_attributes


@metric(
    Subsets,
    "Reduct stability",
    by_fold=False,
    has_paper_table=False,
)
def reduct_stability(subsets: Subsets) -> Array:
    return subsets.each_group(mean_pairwise_jaccard)


@metric(
    Subsets,
    "Nogueira's stability index",
    detail="Corrected for chance; undefined when all attributes are kept.",
    by_fold=False,
    has_paper_table=False,
    in_sweep_table=False,
)
def nogueira(subsets: Subsets) -> Array:
    return subsets.each_group(lambda members: nogueira_index(members, subsets.n_attributes))


@metric(Subsets, "Distance from the whole table's reduct", lower_is_better=True, **_NO_TABLE)
def reduct_distance(subsets: Subsets) -> Array:
    return subsets.distances.mean(axis=2)


@metric(Subsets, "Spread of that distance", lower_is_better=True, by_fold=False, **_NO_TABLE)
def reduct_distance_spread(subsets: Subsets) -> Array:
    distances = subsets.grouped(subsets.distances)
    return distances.std(axis=2) if distances.shape[2] > 1 else np.zeros(0)


@metric(
    Predictions,
    "Classification stability",
    detail="The share of rows on which two repeats agree; it needs two repeats.",
    samples_are="pairs of repeats",
    by_fold=False,
    in_sweep_table=False,
)
def classification_stability(predictions: Predictions) -> Array:
    """For each pair of repeats, the share of the rows tested by both that they put in the same class."""
    trials = predictions.trials
    n_repeats, n_rows = len(trials.fold_sizes), trials.rows.max(initial=0) + 1
    # Each repeat marks its untested rows with a negative number of its own, so that they agree with nothing.
    classes = np.repeat(-1 - np.arange(n_repeats, dtype=np.int32), n_rows).reshape(n_repeats, n_rows)
    places = trials.repeat * n_rows + trials.rows
    agreements = []
    for predicted in predictions.predicted:
        classes.ravel()[places] = predicted
        with_later = (classes[repeat + 1 :] == classes[repeat] for repeat in range(n_repeats - 1))
        agreements.append(np.concatenate([[], *(same.sum(axis=1, dtype=np.int32) for same in with_later)]))
    return ratio(np.array(agreements), trials.shared_rows)


@metric(
    Timings,
    "Reduction time (ms)",
    detail="One reduction alone on one thread.",
    factor=1000,
    decimals=2,
    **_COST,
)
def time(timings: Timings) -> Array:
    return timings.seconds


@metric(
    Timings,
    "Subsets scored",
    detail="In one reduction.",
    decimals=0,
    in_sweep_table=False,
    **_COST,
)
def subsets_scored(timings: Timings) -> Array:
    return timings.subsets_scored


@metric(Timings, "Rows examined", decimals=0, **_COST, **_NO_TABLE)
def rows_examined(timings: Timings) -> Array:
    return timings.rows_examined
