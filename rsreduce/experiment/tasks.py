"""The work of one training set, as a worker does it. A task never opens the store."""

import warnings
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Protocol

import numpy as np
import sklearn

from rsreduce.algorithms.user.base import UserAlgorithm
from rsreduce.algorithms.user.code import UserCode, described
from rsreduce.algorithms.user.libraries import DifferentCodeError
from rsreduce.algorithms.user.parameters import code_in
from rsreduce.algorithms.warm_up import warm_up
from rsreduce.base.one_thread import one_thread
from rsreduce.base.roc import macro_auc
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.coordinates import Coordinates
from rsreduce.experiment.cases import Split, Training
from rsreduce.experiment.classifiers import Classifier, class_scores
from rsreduce.experiment.methods import Setting
from rsreduce.experiment.reducing import Reductions
from rsreduce.experiment.report_options import AUC
from rsreduce.experiment.splits import assign_folds
from rsreduce.experiment.store import FitRecord, InnerRecord, Record, ReductRecord

Fit = tuple[str, str]  # the keys of a subset and a classifier


@dataclass(frozen=True)
class Evaluation:
    split: Split
    classifiers: list[Classifier]
    known: dict[str, ReductRecord]  # the reducts that need no computing, by setting
    # The settings that are chosen among by inner cross-validation, and its number of folds.
    competing: set[str]
    inner_folds: int
    tested: set[Fit]  # already stored for the test rows
    validated: set[Fit]  # already stored for the inner cross-validation
    metrics: list[str]  # the config's

    def missing_tests(self, reducts: dict[str, ReductRecord]) -> dict[Fit, ReductRecord]:
        return self._missing(reducts.values(), self.tested)

    def missing_validations(self, reducts: dict[str, ReductRecord]) -> dict[Fit, ReductRecord]:
        return self._missing([each for each in reducts.values() if each.setting in self.competing], self.validated)

    def is_done(self) -> bool:
        return not self.missing_tests(self.known) and not self.missing_validations(self.known)

    def _missing(self, reducts: Collection[ReductRecord], done: set[Fit]) -> dict[Fit, ReductRecord]:
        return {
            (reduct.subset, classifier.key): reduct
            for classifier in self.classifiers
            for reduct in reducts
            if not reduct.error and (reduct.subset, classifier.key) not in done
        }


@dataclass(frozen=True)
class Task:
    case: str
    training: Training
    settings: list[Setting]
    labels: dict[str, str]  # of the settings' methods
    timed: set[str]
    sizes: dict[str, int]  # of the reducts already stored, by setting
    evaluation: Evaluation | None = None

    def is_empty(self) -> bool:
        return not self.settings and (self.evaluation is None or self.evaluation.is_done())

    def after(self, records: list[Record]) -> "Task":
        """What is left once these records are in. Work that has failed is not tried again."""
        reducts = {record.setting: record for record in records if isinstance(record, ReductRecord)}
        sizes = {setting: len(reduct.attributes) for setting, reduct in reducts.items() if not reduct.error}
        evaluation = self.evaluation and replace(
            self.evaluation,
            known=self.evaluation.known | reducts,
            tested=self.evaluation.tested | _fits_among(records, FitRecord),
            validated=self.evaluation.validated | _fits_among(records, InnerRecord),
        )
        settings = [setting for setting in self.settings if setting.key not in reducts]
        return replace(self, settings=settings, sizes=self.sizes | sizes, evaluation=evaluation)


def _fits_among(records: list[Record], kind: type[FitRecord] | type[InnerRecord]) -> set[Fit]:
    return {(record.subset, record.classifier) for record in records if isinstance(record, kind)}


class Step(NamedTuple):
    """One reduction, or one classifier on one subset: the least that can fail."""

    name: str  # such as "nrs on wine"
    blank: ReductRecord | FitRecord | InnerRecord  # its record, with nothing but the keys
    is_users: bool

    def failed(self, cause: str) -> Record:
        return self.blank._replace(error=cause)


class Watcher(Protocol):
    """Follows a task from step to step."""

    def step_begins(self, step: Step) -> None: ...

    def call_begins(self) -> None:
        """The step's algorithm or classifier is about to be called, which may happen several times."""

    def step_ends(self, records: list[Record]) -> None: ...


def perform(task: Task, watcher: Watcher) -> None:
    """Do the task. The watcher gets its records."""
    with one_thread(), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        # Its F-test, for one, would warn of a constant column in every fold.
        warnings.filterwarnings("ignore", category=RuntimeWarning, module="sklearn")
        table = task.training.table()
        reducts = _reduce_all(task, table, watcher)
        if task.evaluation:
            with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
                _Judge(task.case, task.evaluation, table, watcher).fit_all(task.evaluation.known | reducts)


def _take_step(
    name: str, blank: Any, user_code: list[UserCode], work: Callable[[], list[Record]], watcher: Watcher
) -> Any:
    """Gives the step's own record, which comes last and may be that of its failure."""
    step = Step(name, blank, bool(user_code))
    watcher.step_begins(step)
    try:
        for code in user_code:
            code.load()  # here, so that imports count neither against the time limit nor in a timing
        records = work()
    except DifferentCodeError:
        raise
    except (Exception, SystemExit) as error:
        records = [step.failed(described(error))]
    watcher.step_ends(records)
    return records[-1]


def user_code_of(setting: Setting) -> list[UserCode]:
    """All the users' code that a setting runs."""
    algorithm = setting.algorithm
    return [algorithm.code, *code_in(setting.params)] if isinstance(algorithm, UserAlgorithm) else []


def _reduce_all(task: Task, table: Table, watcher: Watcher) -> dict[str, ReductRecord]:
    reducts, reductions = {}, Reductions(task.training, table, task.timed, task.sizes, watcher.call_begins)
    warm_up(setting.algorithm for setting in task.settings if setting.key in task.timed)
    for setting in reductions.in_order(task.settings):
        name, blank = f"{task.labels[setting.key]} on {task.case}", ReductRecord(task.training.key, setting.key)
        work = partial(reductions.records, setting)
        reducts[setting.key] = _take_step(name, blank, user_code_of(setting), work, watcher)
    return reducts


class _Judge:
    """Fits the classifiers of one split, once for each distinct subset."""

    def __init__(self, case: str, evaluation: Evaluation, table: Table, watcher: Watcher) -> None:
        self.case, self.evaluation, self.split, self.watcher = case, evaluation, evaluation.split, watcher
        training = self.split.training
        self.source, self.labels = training.source, training.labels
        self.table, self.test_values = table, self.source.values[self.split.test_rows]

    @cached_property
    def coordinates(self) -> tuple[Array, Array, Array]:
        """The training rows and the test rows as points, and the attribute behind each coordinate."""
        fitted = (self.source if self.split.scale_on_all_rows else self.table).derived(Coordinates.fit)
        return fitted.of(self.table.values), fitted.of(self.test_values), fitted.attribute

    def _columns_for(self, classifier: Classifier, chosen: Array) -> tuple[Array, Array]:
        """The training rows and the test rows, under a mask of attributes, as the classifier takes them."""
        if classifier.takes_raw_values:
            return self.table.values[:, chosen], self.test_values[:, chosen]
        training, test, attribute = self.coordinates
        return training.compress(chosen[attribute], axis=1), test.compress(chosen[attribute], axis=1)

    @cached_property
    def inner_tests(self) -> list[Array]:
        folds = assign_folds(self.labels, self.split.groups, self.evaluation.inner_folds, self.split.training.seed)
        return [folds == fold for fold in np.unique(folds) if (folds != fold).any()]

    def fit_all(self, reducts: dict[str, ReductRecord]) -> None:
        classifiers = {classifier.key: classifier for classifier in self.evaluation.classifiers}
        for (subset, key), reduct in self.evaluation.missing_tests(reducts).items():
            self._fit(self._on_test_rows, FitRecord(self.split.key, subset, key), classifiers[key], reduct)
        for (subset, key), reduct in self.evaluation.missing_validations(reducts).items():
            blank = InnerRecord(self.split.key, subset, key, self.evaluation.inner_folds)
            self._fit(self._on_inner_folds, blank, classifiers[key], reduct)

    def _fit(self, fill: Callable[..., Record], blank: Record, classifier: Classifier, reduct: ReductRecord) -> None:
        chosen = np.zeros(self.source.n_attributes, bool)
        chosen[reduct.attributes] = True
        name = f"{classifier.label} on {self.case}"
        _take_step(name, blank, classifier.user_code, lambda: [fill(blank, classifier, chosen)], self.watcher)

    def _on_test_rows(self, blank: FitRecord, classifier: Classifier, chosen: Array) -> FitRecord:
        training, test = self._columns_for(classifier, chosen)
        self.watcher.call_begins()
        verdict = classifier.judge(training, self.labels, test, self.table.nominal[chosen])
        hits = int((verdict.predicted == self.source.labels[self.split.test_rows]).sum())
        scores = class_scores(verdict, self.labels, self.source.n_classes) if AUC in self.evaluation.metrics else None
        return blank._replace(hits=hits, predicted=verdict.predicted, scores=scores, extras=verdict.extras)

    def _on_inner_folds(self, blank: InnerRecord, classifier: Classifier, chosen: Array) -> InnerRecord:
        points, labels, n_classes = self._columns_for(classifier, chosen)[0], self.labels, self.source.n_classes
        confusion, areas = np.zeros((n_classes, n_classes), np.int32), []
        by_auc = self.evaluation.metrics[0] == AUC
        for test in self.inner_tests:
            self.watcher.call_begins()
            verdict = classifier.judge(points[~test], labels[~test], points[test], self.table.nominal[chosen])
            np.add.at(confusion, (labels[test], verdict.predicted), 1)
            if by_auc:
                areas.append(macro_auc(labels[test], class_scores(verdict, labels[~test], n_classes)))
        defined = [area for area in areas if not np.isnan(area)]
        extras = {AUC: float(np.mean(defined)) if defined else None} if by_auc else None
        return blank._replace(hits=int(confusion.trace()), confusion=confusion, extras=extras)
