"""Everything that a run found, as DataFrames for users and as estimates for reports."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import pandas as pd

from rsreduce.analysis import frames, sweeps
from rsreduce.analysis.details import MethodDetails, headline_details, method_details
from rsreduce.analysis.estimates import NEEDS_RUN, SUMMARY_COLUMNS, Estimate, Estimates, SummaryRow
from rsreduce.analysis.evidence import Predictions, Timings
from rsreduce.analysis.metrics import EvaluationMetric, metrics_of
from rsreduce.analysis.observations import Observation, observed_methods
from rsreduce.analysis.outcomes import CaseRecords
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.experiment.store import CaseInfo, Manifest, MethodInfo, Store, open_store


class Results:
    """The results of a run, finished or not. `run()` and `load_results()` give one.

    Data sets, algorithms and classifiers go by their labels. Repeats, folds and rows count from 0. A repeat with a
    missing or failed fold is left out of `summary`, `folds` and `predictions`. The last two are large, so they are read
    from the folder when you ask for them.

    Args:
        folder: The results folder.
        store: Its store, which is open now and may be closed afterwards.
        manifest: The run in that store.
        protocol_name: "main", or "paper" for the config's `paper_protocol`.

    Attributes:
        summary: The DataFrame behind summary.csv.
        folds: Each fold's value of each metric.
        reducts: Each fold's attributes, and the parameter values chosen there.
        choices: How often each value of a sweep was chosen.
        by_size: Each score against the number of attributes.
        paper_protocol: The Results under the config's `paper_protocol`, or None.
        folder: The results folder.
        manifest: What the run asked for, and with which software and data.
        metrics: By name, those of this run. The config's come first, and only they have tables among the scores.
        deciding_metric: The first of them, which decides the choice within a sweep, the ranks and the tests.
        estimates: The rows of `summary`, to look up one by one.

    Examples:
        >>> from rsreduce import run
        >>> config = {
        ...     "datasets": ["wine"],
        ...     "algorithms": ["none", {"name": "nrs", "radius": [0.1, 0.2]}],
        ...     "classifiers": ["knn"],
        ...     "cv": {"folds": 3, "repeats": 2},
        ... }
        >>> results = run(config, out="results/example", jobs=1)
        >>> headlines = results.summary.query("headline == 1 and metric == 'accuracy'")
        >>> headlines[["algorithm", "params", "n"]].to_numpy().tolist()
        [['none', '', 2], ['nrs', 'radius=nested', 2]]
        >>> results.folds.query("algorithm == 'none' and metric == 'size'").value.tolist()
        [13.0, 13.0, 13.0, 13.0, 13.0, 13.0]
        >>> chosen = results.reducts.query("params == 'radius=nested'")
        >>> len(chosen), list(chosen.chosen.iloc[0])
        (6, ['radius'])
        >>> predictions = results.predictions("wine", "nrs", "knn")
        >>> len(predictions), predictions.columns[:5].tolist()
        (356, ['repeat', 'fold', 'row', 'actual', 'predicted'])
    """

    def __init__(self, folder: Path, store: Store, manifest: Manifest, protocol_name: str) -> None:
        self.folder, self.manifest, self.protocol_name = folder.resolve(), manifest, protocol_name
        self.protocol = manifest.protocols[protocol_name]
        self.loaded_cases = [case for case in manifest.cases if not case.problem]
        self.methods = [method for method in manifest.cases[0].methods if method.headline]
        self.classifiers = [classifier.label for classifier in manifest.classifiers]
        self.metrics = metrics_of(manifest)
        self.deciding_metric = next(iter(self.metrics.values()))
        self._details: dict[tuple[str, str], MethodDetails] = {}
        with _without_cycle_collection():
            self.estimates = Estimates(row for records in self._records(store) for row in self._summarise(records))
        self.paper_protocol: Results | None = None
        if protocol_name == "main" and "paper" in manifest.protocols:
            self.paper_protocol = Results(folder, store, manifest, "paper")

    def __repr__(self) -> str:
        counts = f"{len(self.manifest.cases)} data sets × {len(self.methods)} algorithms"
        return f"<Results of {self.manifest.name}: {counts}, in {self.folder}>"

    @cached_property
    def summary(self) -> pd.DataFrame:
        """One row for each estimate: dataset, algorithm, params, classifier, metric, mean, std, n, headline, notes."""
        return pd.DataFrame([row.record() for row in self.estimates], columns=SUMMARY_COLUMNS)

    @cached_property
    def folds(self) -> pd.DataFrame:
        """One row for each value: dataset, algorithm, params, classifier, repeat, fold, metric, value.

        `params` and `classifier` are as in `summary`. A stability compares folds or repeats, so it is not here.
        """
        with open_store(self.folder) as store:
            return frames.folds_frame(self._records(store), self.protocol_name, list(self.metrics.values()))

    @cached_property
    def reducts(self) -> pd.DataFrame:
        """One row for each reduct: dataset, algorithm, params, classifier, repeat, fold, size, attributes and so on.

        `attributes` holds names in pick order. `chosen` is a dict of the swept values. Rows with a classifier hold its
        choice within a sweep, as under `params` "radius=nested".
        """
        rows: list[tuple[object, ...]] = []
        for case in self.loaded_cases:
            for method in case.methods:
                rows += frames.reduct_rows(case, method, self.details(case, method), self.protocol.select != "mean")
        return pd.DataFrame(rows, columns=frames.REDUCT_COLUMNS)

    @cached_property
    def choices(self) -> pd.DataFrame:
        """How often each value was chosen: dataset, algorithm, classifier, parameter, value, folds, share."""
        rows: list[tuple[object, ...]] = []
        if self.protocol.select != "mean":
            for case in self.loaded_cases:
                for method in case.methods:
                    rows += sweeps.choice_rows(case, method, self.details(case, method))
        return pd.DataFrame(rows, columns=sweeps.CHOICE_COLUMNS, dtype=object).astype({"folds": int, "share": float})

    @cached_property
    def by_size(self) -> pd.DataFrame:
        """Each score against the mean number of attributes.

        The columns are dataset, algorithm, series, params, classifier, metric, size, mean, std and curve. An algorithm
        whose size is swept has a row for each size, with `curve` true, and `series` gives any other swept values. Any
        other algorithm has one row, its headline.
        """
        return sweeps.size_frame(self.estimates, self.loaded_cases, self.classifiers, self.manifest.metrics)

    def predictions(self, dataset: str, algorithm: str, classifier: str, params: str | None = None) -> pd.DataFrame:
        """What a classifier said of each test row.

        Args:
            dataset: A data set's label.
            algorithm: An algorithm's label.
            classifier: A classifier's label.
            params: A value of `params` in `summary`, such as "radius=0.1". The headline's is the default.

        Returns:
            The columns repeat, fold, row, actual and predicted, and score_CLASS for each class if `metrics` has
            auc. `row` is the position in your table, and classes are text. The mean over a sweep has the rows of
            every setting, and a first column `params` that tells them apart.
        """
        cases = {case.label: case for case in self.loaded_cases}
        _require("data set", dataset, cases)
        _require("algorithm", algorithm, [method.label for method in cases[dataset].methods])
        _require("classifier", classifier, self.classifiers)
        with open_store(self.folder) as store:
            records = CaseRecords(store, self.manifest, cases[dataset], self.protocol_name, with_scores=True)
        outcomes, observations = next(observed_methods(records, only=algorithm))
        valid = []
        for seen in observations:
            if seen.classifier == classifier and isinstance(seen.evidence, Predictions):
                if seen.selection.params == params or (params is None and seen.selection.headline):
                    return frames.predictions_frame(records.case, outcomes.method, seen, seen.evidence)
                valid.append(seen.selection.params)
        raise InputError(unknown_name("params", params, valid))

    def details(self, case: CaseInfo, method: MethodInfo) -> MethodDetails:
        """A method's reducts on a loaded data set, and what its headline estimates rest on.

        Args:
            case: One of `loaded_cases`.
            method: One of that case's methods.
        """
        return self._details[case.label, method.label]

    def _records(self, store: Store) -> Iterator[CaseRecords]:
        with_scores = any(metric.needs_scores for metric in self.metrics.values())
        for case in self.loaded_cases:
            yield CaseRecords(store, self.manifest, case, self.protocol_name, with_scores)

    def _summarise(self, records: CaseRecords) -> Iterator[SummaryRow]:
        """Give one data set's rows of the summary, and keep its details."""
        for outcomes, observations in observed_methods(records):
            labels = records.case.label, outcomes.method.label
            details = self._details[labels] = method_details(outcomes)
            for seen in observations:
                selection, evidence = seen.selection, seen.evidence
                about = *labels, selection.params, seen.classifier
                for metric in self.metrics.values():
                    is_undefined = metric.only_under and seen.classifier not in metric.classifiers_in(self.manifest)
                    if isinstance(evidence, metric.evidence) and not is_undefined:
                        estimate = _estimate(metric, seen)
                        yield SummaryRow(*about, metric.name, estimate, selection.headline, selection.setting)
                if isinstance(evidence, Predictions) and selection.headline and seen.finished.any():
                    headline = headline_details(outcomes, seen, evidence, self.deciding_metric)
                    details.by_classifier[seen.classifier] = headline


@contextmanager
def _without_cycle_collection() -> Iterator[None]:
    """Records form no cycles, but Python would search them all for some, again and again as their number grows."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _estimate(metric: EvaluationMetric, seen: Observation) -> Estimate:
    evidence = seen.evidence
    if metric.needs_scores and isinstance(evidence, Predictions) and any(each is None for each in evidence.scores.flat):
        return Estimate(marks=seen.marks | {NEEDS_RUN})
    estimate = Estimate.of(metric.samples(evidence), seen.marks)
    if metric.samples_are == "folds" and not isinstance(evidence, Timings):
        return replace(estimate, std=Estimate.of(metric.samples(evidence.by_fold()), seen.marks).std)
    return estimate


def read_results(folder: Path) -> Results:
    """The results of the run that a folder's store shows."""
    with open_store(folder) as store:
        manifest = store.manifest()
        if manifest is None:
            raise InputError(f"{folder} holds no run yet")
        return Results(folder, store, manifest, "main")


def _require(kind: str, name: str, valid: Iterable[str]) -> None:
    if name not in valid:
        raise InputError(unknown_name(kind, name, valid))
