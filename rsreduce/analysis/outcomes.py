"""The stored records of one data set under one protocol, as arrays of settings × repeats × folds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rsreduce.analysis.evidence import ABSENT, Timings, Trials
from rsreduce.analysis.metrics import METRICS
from rsreduce.base.table import Array
from rsreduce.experiment.store import CaseInfo, Manifest, MethodInfo, ReductRecord, Store
from rsreduce.search.forward import NO_POSITIVE_REGION


class CaseRecords:
    """All that the store holds of one data set. The lists have an entry for each fold, repeat after repeat."""

    def __init__(self, store: Store, manifest: Manifest, case: CaseInfo, protocol: str, with_scores: bool) -> None:
        self.case, self.classifiers, self.select = case, manifest.classifiers, manifest.protocols[protocol].select
        self.deciding_metric = METRICS[manifest.metrics[0]]
        self.marks_uncounted = bool(manifest.revisions)  # a folder of format 1 keeps its figures, zeros included
        splits = [split for repeat in case.splits[protocol] for split in repeat]
        fold_sizes = np.array([[len(split.test_rows) for split in repeat] for repeat in case.splits[protocol]])
        rows = np.concatenate([split.test_rows for split in splits])
        positive = None if case.positive is None else case.classes.index(case.positive)
        self.trials = Trials(fold_sizes, rows, case.labels[rows], len(case.classes), positive)
        timed = [*case.timed, *case.row_steps.values()]
        trainings = {case.whole_table, *timed, *(split.training for split in splits)}
        self.reducts_by_training = {key: store.reducts(key) for key in trainings}
        self.seconds_by_training = {key: store.seconds(key, manifest.host, manifest.timed_with) for key in timed}
        self.reducts = [self.reducts_by_training[split.training] for split in splits]
        self.fits = [store.fits(split.key, with_scores) for split in splits]
        self.inner_fits = [store.inner_fits(split.key, manifest.inner_folds) for split in splits]

    @cached_property
    def largest_classes(self) -> Array:
        """The classes that have the most rows to learn from."""
        labels = self.case.labels
        if self.case.splitter.kind == "given":
            labels = labels[: self.case.splits["main"][0][0].n_training_rows]
        sizes = np.bincount(labels)
        return np.flatnonzero(sizes == sizes.max())


@dataclass(frozen=True)
class Fits:
    """One classifier's results for each setting of a method."""

    predicted: Array  # settings × trials
    scores: Array  # settings × repeats × folds, as are those below
    extras: Array
    hits: Array  # ABSENT where there is no result
    inner: Array  # the InnerRecord, or None
    failed: bool


class MethodOutcomes:
    """One method's reducts on one data set. A reduct that failed or is not there yet is None."""

    def __init__(self, records: CaseRecords, method: MethodInfo) -> None:
        self.records, self.method = records, method
        self.shape = len(method.settings), *records.trials.fold_sizes.shape
        stored = [[fold.get(setting.key) for fold in records.reducts] for setting in method.settings]
        self.failed = any(record and record.error for folds in stored for record in folds)
        self.fold_reducts = [[_unless_failed(record) for record in folds] for folds in stored]
        self.whole_table = [self._reduct(records.case.whole_table, index) for index in range(len(method.settings))]
        reducts = [reduct for folds in self.fold_reducts for reduct in folds]
        self.sizes = self._per_fold([len(reduct.attributes) if reduct else 0 for reduct in reducts])
        self.kept_all = self._per_fold([bool(reduct and kept_all(reduct)) for reduct in reducts])

        # Number the distinct subsets, and hold them as rows over the attributes that any of them uses.
        distinct = {reduct.subset: reduct.attributes for reduct in (*reducts, *self.whole_table) if reduct}
        number = {subset: index for index, subset in enumerate(distinct)}
        self.used = np.unique(np.concatenate([np.zeros(0, int), *distinct.values()]))
        self.members = np.zeros((len(distinct) + 1, len(self.used)), bool)  # the last row stands for ABSENT
        for index, attributes in enumerate(distinct.values()):
            self.members[index, np.searchsorted(self.used, attributes)] = True
        self.subset = self._per_fold([number[reduct.subset] if reduct else ABSENT for reduct in reducts])
        self.whole_subset = np.array([number[reduct.subset] if reduct else ABSENT for reduct in self.whole_table])

    def _per_fold(self, values: list[int] | list[bool]) -> Array:
        return np.array(values).reshape(self.shape)

    def _reduct(self, training: str, setting: int) -> ReductRecord | None:
        return _unless_failed(self.records.reducts_by_training[training].get(self.method.settings[setting].key))

    def fits(self, classifier_key: str) -> Fits:
        records = self.records
        blanks = [np.zeros(size, np.uint8) for size in records.trials.fold_sizes.flat]
        predicted: list[Array] = []
        hits, failed = [], False
        scores, extras, inners = np.full((3, self.sizes.size), None, object)
        for reducts in self.fold_reducts:
            for reduct, fits, inner_fits, blank in zip(reducts, records.fits, records.inner_fits, blanks, strict=True):
                key, place = (reduct.subset if reduct else "", classifier_key), len(predicted)
                test, inner = fits.get(key), inner_fits.get(key)
                if (test and test.error) or (inner and inner.error):
                    failed = True
                if inner and not inner.error:
                    inners[place] = inner
                if test and not test.error:
                    scores[place], extras[place] = test.scores, test.extras
                    predicted.append(test.predicted)
                    hits.append(test.hits)
                else:
                    predicted.append(blank)
                    hits.append(ABSENT)
        by_setting = np.concatenate(predicted).reshape(self.shape[0], -1)
        scores, extras, inners = (each.reshape(self.shape) for each in (scores, extras, inners))
        return Fits(by_setting, scores, extras, self._per_fold(hits), inners, failed)

    def cost(self, training: str, setting: int) -> tuple[float, int, int] | None:
        """The seconds, subsets scored and rows examined of one reduction, if it was timed."""
        seconds = self.records.seconds_by_training[training].get(self.method.settings[setting].key)
        reduct = self._reduct(training, setting)
        if seconds is None or reduct is None:
            return None
        return seconds, reduct.subsets_scored, reduct.rows_examined

    def timings(self, settings: list[int]) -> Timings:
        """The costs on the training sets on which every one of these settings was timed."""
        costs = {key: [self.cost(key, setting) for setting in settings] for key in self.records.case.timed}
        trainings = [key for key, found in costs.items() if None not in found]
        table = np.array([costs[key] for key in trainings], float).reshape(len(trainings), len(settings), 3)
        seconds, *counts = table.T
        if self.records.marks_uncounted:  # an algorithm that never reports any work does not count it
            counts = [work if work.any() else np.full(work.shape, np.nan) for work in counts]
        return Timings(trainings, seconds, *counts)


def kept_all(reduct: ReductRecord) -> bool:
    """Whether it holds every attribute for want of a positive region."""
    return reduct.stop_reason == NO_POSITIVE_REGION


def _unless_failed(record: ReductRecord | None) -> ReductRecord | None:
    return None if record is None or record.error else record
