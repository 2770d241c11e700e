"""Which setting of a sweep counts in each fold."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from rsreduce.analysis.class_counts import ClassCounts, mean_of_defined
from rsreduce.analysis.evidence import ABSENT, Predictions
from rsreduce.analysis.outcomes import CaseRecords, Fits, MethodOutcomes
from rsreduce.base.table import Array
from rsreduce.experiment.report_options import AUC, FROM_HITS
from rsreduce.experiment.store import MethodInfo

_DECIMALS_THAT_DECIDE = 12


@dataclass(frozen=True)
class Selection:
    """One value of `params` in summary.csv: a setting, the mean over a sweep, or the setting chosen in each fold."""

    settings: Array  # the settings to average over × repeats × folds
    possible: Array  # the repeats in which the choice could be made
    params: str
    setting: int | None  # its place in the sweep, or None for the sweep summed up
    headline: bool  # the main tables show it
    needs_run: bool = False  # the metric that chooses was added afterwards, and the store cannot supply it

    def taken_from(self, per_setting: Array) -> Array:
        """The selected entries of an array of settings × repeats × folds."""
        if self.setting is not None:
            return per_setting[self.setting, None]
        return np.take_along_axis(per_setting, self.settings, axis=0)


def one_setting(outcomes: MethodOutcomes, setting: int) -> Selection:
    n_settings, n_repeats, n_folds = outcomes.shape
    headline = outcomes.method.headline and n_settings == 1
    settings = np.full((1, n_repeats, n_folds), setting)
    return Selection(settings, np.ones(n_repeats, bool), params_text(outcomes.method, setting), setting, headline)


def mean_over_sweep(outcomes: MethodOutcomes) -> Selection:
    settings = np.indices(outcomes.shape)[0]
    return Selection(settings, np.ones(outcomes.shape[1], bool), params_text(outcomes.method, 0, "mean"), None, True)


def best_of_sweep(method: MethodInfo, records: CaseRecords, fits: Fits, sizes: Array) -> Selection:
    """The best setting by the metric that decides; on a tie the one with the smaller subset, then the first."""
    metric = records.deciding_metric
    if records.select == "nested":
        stored = _flags(fits.inner, lambda inner: inner is not None)
        usable = _flags(fits.inner, lambda inner: inner is not None and inner.supplies(metric.name))
        merit = np.full(fits.inner.shape, np.nan)
        merit[usable] = _inner_merits(fits.inner[usable], metric.name, records.trials.positive)
    else:
        stored = fits.hits != ABSENT
        usable = _flags(fits.scores, lambda scores: scores is not None) if metric.needs_scores else stored
        finished = _whole_repeats(usable)
        merit = _test_merits(records, fits, finished)[:, None, None]
        sizes = sizes[:, finished].sum(axis=(1, 2), keepdims=True)
    # Rounding lets equal scores tie however they were summed. An undefined one comes last.
    best = np.lexsort((sizes, -merit.round(_DECIMALS_THAT_DECIDE)), axis=0)[:1]
    settings = np.broadcast_to(best, (1, *fits.hits.shape[1:]))
    params, needs_run = params_text(method, 0, records.select), bool((stored & ~usable).any())
    return Selection(settings, _whole_repeats(usable), params, None, True, needs_run)


def _whole_repeats(usable: Array) -> Array:
    """The repeats in which every setting is usable in every fold."""
    return np.asarray(usable.all(axis=(0, 2)))


def _flags(objects: Array, holds: Callable[[Any], bool]) -> Array:
    return np.fromiter(map(holds, objects.flat), bool, objects.size).reshape(objects.shape)


def _inner_merits(inner_fits: Array, metric: str, positive: int | None) -> Array:
    """The metric on the pooled predictions of each inner cross-validation, or a number that rises with it."""
    if metric in FROM_HITS or not len(inner_fits):
        return np.array([inner.hits for inner in inner_fits], float)
    if metric == AUC:
        return np.array([inner.extras[AUC] for inner in inner_fits], float)
    counts = ClassCounts.of_confusion(np.array([inner.confusion for inner in inner_fits]), positive)
    return getattr(counts, metric)()


def _test_merits(records: CaseRecords, fits: Fits, finished: Array) -> Array:
    """Each setting's mean on the test rows of these repeats."""
    trials, predicted = records.trials.in_repeats(finished), fits.predicted[:, finished[records.trials.repeat]]
    scores, extras = fits.scores[:, finished], fits.extras[:, finished]
    samples = [
        records.deciding_metric.samples(Predictions(trials, predicted[[each]], scores[[each]], extras[[each]]))
        for each in range(len(predicted))
    ]
    return mean_of_defined(np.array(samples), axis=1)


def params_text(method: MethodInfo, setting: int, swept_as: str | None = None, names: list[str] | None = None) -> str:
    """A setting as "radius=0.1 prune=false": these names, or all that the config sets. Swept ones may show a word."""
    params = method.settings[setting].params
    pairs = []
    for name in method.given if names is None else names:
        pairs.append(f"{name}={swept_as if swept_as and name in method.swept else param_value_text(params[name])}")
    return " ".join(pairs)


def setting_label(method: MethodInfo, setting: int) -> str:
    """The method's label with the values that it sweeps, as "ivpr beta=0.1"."""
    return f"{method.label} {params_text(method, setting, names=method.swept)}".strip()


def param_value_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
