"""The DataFrames of `Results` that have a row for each fold or test row."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from rsreduce.analysis.details import MethodDetails
from rsreduce.analysis.evidence import Predictions, Timings
from rsreduce.analysis.metrics import EvaluationMetric
from rsreduce.analysis.observations import Observation, observed_methods
from rsreduce.analysis.outcomes import CaseRecords
from rsreduce.analysis.selection import params_text
from rsreduce.base.table import Array
from rsreduce.experiment.store import CaseInfo, MethodInfo, SplitInfo

_PLACE = ["dataset", "algorithm", "params", "classifier", "repeat", "fold"]
FOLD_COLUMNS = [*_PLACE, "metric", "value"]
REDUCT_COLUMNS = [*_PLACE, "size", "attributes", "chosen", "stop_reason"]


def folds_frame(all_records: Iterable[CaseRecords], protocol: str, metrics: list[EvaluationMetric]) -> pd.DataFrame:
    labels, numbers = [], []
    for records in all_records:
        for outcomes, observations in observed_methods(records):
            for seen in observations:
                about = records.case.label, outcomes.method.label, seen.selection.params, seen.classifier
                for name, rows in _fold_values(seen, records.case.splits[protocol], metrics):
                    labels.append((*about, name))
                    numbers.append(rows)
    frame = pd.DataFrame(labels, columns=[*_PLACE[:4], "metric"])
    frame = frame.take(np.repeat(frame.index, [len(rows) for rows in numbers])).reset_index(drop=True)
    repeat, fold, value = np.concatenate([np.zeros((0, 3)), *numbers]).T
    return frame.assign(repeat=repeat.astype(int), fold=fold.astype(int), value=value)[FOLD_COLUMNS]


def _fold_values(
    seen: Observation, splits: list[list[SplitInfo]], metrics: list[EvaluationMetric]
) -> Iterator[tuple[str, Array]]:
    """For each metric that is defined on one fold, rows of repeat, fold and value."""
    evidence, n_folds = seen.evidence, len(splits[0])
    if isinstance(evidence, Timings):
        trainings = [split.training for repeat in splits for split in repeat]
        # Only the main protocol's folds are timed, and another's may differ.
        folds = np.array([trainings.index(key) if key in trainings else -1 for key in evidence.trainings], int)
    else:
        evidence, folds = evidence.by_fold(), np.flatnonzero(np.repeat(seen.finished, n_folds))
    for metric in metrics:
        if metric.by_fold and isinstance(evidence, metric.evidence):
            values = metric.samples(evidence)
            yield metric.name, np.column_stack([*np.divmod(folds, n_folds), values])[(folds >= 0) & ~np.isnan(values)]


def reduct_rows(case: CaseInfo, method: MethodInfo, details: MethodDetails, chooses: bool) -> Iterator[tuple[Any, ...]]:
    """The rows of every setting and then, if each classifier `chooses` within the sweep, those of its choices."""
    n_folds = case.splitter.folds
    places = []
    for setting, reducts in enumerate(details.fold_reducts):
        params = params_text(method, setting)
        places += [(params, "", *divmod(index, n_folds), setting) for index in range(len(reducts))]
    if chooses and len(method.settings) > 1:
        for classifier, headline in details.by_classifier.items():
            for repeat, settings in zip(headline.repeats.tolist(), headline.settings[0].tolist(), strict=True):
                places += [(headline.params, classifier, repeat, *each) for each in enumerate(settings)]
    for params, classifier, repeat, fold, setting in places:
        if reduct := details.fold_reducts[setting][repeat * n_folds + fold]:
            names = tuple(case.names[attribute] for attribute in reduct.attributes.tolist())
            chosen = {name: method.settings[setting].params[name] for name in method.swept}
            place = case.label, method.label, params, classifier, repeat, fold
            yield *place, len(names), names, chosen, reduct.stop_reason


def predictions_frame(case: CaseInfo, method: MethodInfo, seen: Observation, predictions: Predictions) -> pd.DataFrame:
    trials, classes = predictions.trials, np.array(case.classes, object)
    sizes = trials.fold_sizes.ravel()
    tested = {
        "repeat": np.flatnonzero(seen.finished)[trials.repeat],
        "fold": np.repeat(np.indices(trials.fold_sizes.shape)[1].ravel(), sizes),
        "row": case.rows[trials.rows],
        "actual": classes[trials.actual],
    }
    frames = []
    for setting, (predicted, scores) in enumerate(zip(predictions.predicted, predictions.scores, strict=True)):
        frame = pd.DataFrame(tested | {"predicted": classes[predicted]})
        if any(matrix is not None for matrix in scores.flat):
            matrices = [
                np.full((size, len(classes)), np.nan) if matrix is None else matrix
                for matrix, size in zip(scores.flat, sizes, strict=True)
            ]
            frame = frame.join(pd.DataFrame(np.concatenate(matrices), columns=[f"score_{name}" for name in classes]))
        if len(predictions.predicted) > 1:
            frame.insert(0, "params", params_text(method, setting))
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)
