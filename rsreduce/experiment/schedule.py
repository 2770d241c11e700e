"""Which tasks are left, given what the store already holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from rsreduce.experiment.cases import LoadedCase, Training
from rsreduce.experiment.config import Protocol
from rsreduce.experiment.imported import WHOLE_TABLE, Imported
from rsreduce.experiment.methods import Setting
from rsreduce.experiment.plan import Case, Plan
from rsreduce.experiment.report_options import AUC
from rsreduce.experiment.store import Manifest, ReductRecord, Store
from rsreduce.experiment.tasks import Evaluation, Task

# Tasks are built only when their turn comes, so that memory does not grow with the number of folds.
Pending = Callable[[], Task]


def labels_of(case: Case) -> dict[str, str]:
    """The label of each setting's method, by the setting's key."""
    return {setting.key: method.label for method in reversed(case.methods) for setting in method.settings}


def _is_excused(leading: Setting, training: Training) -> bool:
    """Outside the folds, a file of reducts owes nothing, and then neither does a control that follows it."""
    if not isinstance(leading.algorithm, Imported):
        return False
    return training.place in (None, WHOLE_TABLE) and training.place not in leading.algorithm.lines


@dataclass(frozen=True)
class Schedule:
    """The work that a plan still needs on the data sets that are loaded."""

    plan: Plan
    loaded: dict[str, LoadedCase]
    manifest: Manifest
    store: Store

    def stages(self) -> list[list[Pending]]:
        """Each stage may use the reducts of the one before."""
        first: list[Pending] = []
        for case in self.loaded.values():
            trainings = list(case.first_rows(self.plan.config.timing.row_steps).values())
            if not case.data.test:  # else the whole table is the training set of its one split
                trainings.insert(0, case.whole_table)
            distinct = {training.key: training for training in trainings}.values()
            first += [partial(self._reducts_only, case, training) for training in distinct]
        second: list[Pending] = []
        for name, protocol in self.plan.protocols.items():
            independent = name == "main" and protocol.reduce_on == "training-fold"
            (first if independent else second).extend(self._folds(protocol))
        return [first, second]

    def _folds(self, protocol: Protocol) -> Iterator[Pending]:
        # Taking the data sets in turn makes the estimate of the time left good from the start.
        turns = [(numbers, case) for case in self.loaded.values() for numbers in case.split_numbers()]
        for (repeat, fold), case in sorted(turns, key=lambda turn: turn[0]):
            yield partial(self._on_fold, case, protocol, repeat, fold)

    def _good_reducts(self, case: LoadedCase, training: Training) -> dict[str, ReductRecord]:
        stored = self.store.reducts(training.key)
        return {key: stored[key] for key in case.case.settings if key in stored and not stored[key].error}

    def _reducts_only(self, case: LoadedCase, training: Training) -> Task:
        """The settings that lack a reduct or a time."""
        known, methods = self._good_reducts(case, training), case.case.methods
        settings, timed = case.case.settings, set()
        info = next(info for info in self.manifest.cases if info.label == case.case.label)
        if training.key in (*info.timed, *info.row_steps.values()):
            timed = {setting.key for method in methods if method.timed for setting in method.settings}
            timed -= self.store.seconds(training.key, self.manifest.host, self.manifest.timed_with).keys()
        left = [
            setting
            for key, setting in settings.items()
            if (key not in known or key in timed) and not _is_excused(settings[setting.leader or key], training)
        ]
        sizes = {key: len(reduct.attributes) for key, reduct in known.items()}
        return Task(case.case.label, training, left, labels_of(case.case), timed, sizes)

    def _on_fold(self, case: LoadedCase, protocol: Protocol, repeat: int, fold: int) -> Task:
        split = case.split(protocol, repeat, fold)
        if protocol.reduce_on == "all-rows":
            task = Task(case.case.label, split.training, [], {}, set(), {})
        else:
            task = self._reducts_only(case, split.training)
        competing = {
            setting.key
            for method in case.case.methods
            if protocol.select == "nested" and method.swept and method.headline and not method.leader
            for setting in method.settings
        }
        known = self._good_reducts(case, case.reduced_on(protocol, split))
        inner_folds, metrics = self.plan.config.cv.inner_folds, self.plan.config.metrics
        tested = self.store.good_fits(split.key, with_scores=AUC in metrics)
        inner_fits = self.store.inner_fits(split.key, inner_folds)
        validated = {fit for fit, record in inner_fits.items() if record.supplies(metrics[0])}
        evaluation = Evaluation(split, self.plan.classifiers, known, competing, inner_folds, tested, validated, metrics)
        return replace(task, evaluation=evaluation)
