"""Which tasks are left, given what the store already holds."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

from rsreduce.experiment.cases import LoadedCase, Training
from rsreduce.experiment.config import Protocol
from rsreduce.experiment.plan import Plan, Setting
from rsreduce.experiment.records import Manifest, ReductRecord
from rsreduce.experiment.store import Store
from rsreduce.experiment.tasks import Evaluation, Task

# Tasks are built only when their turn comes, so that memory does not grow with the number of folds.
Pending = Callable[[], Task]


@dataclass(frozen=True)
class Schedule:
    plan: Plan
    loaded: dict[str, LoadedCase]
    manifest: Manifest
    store: Store

    def stages(self) -> list[list[Pending]]:
        """Each stage may use the reducts of the one before."""
        first: list[Pending] = []
        for case in self.loaded.values():
            trainings = [case.whole_table, *case.first_rows(self.plan.config.timing.row_steps).values()]
            distinct = {training.key: training for training in trainings}.values()
            first += [partial(self._reducts_only, case, training) for training in distinct]
        second: list[Pending] = []
        for name, protocol in self.plan.protocols.items():
            independent = name == "main" and protocol.reduce_on == "training-fold"
            (first if independent else second).extend(self._folds(protocol))
        return [first, second]

    def _folds(self, protocol: Protocol) -> Iterator[Pending]:
        # Taking the data sets in turn makes the estimate of the time left good from the start.
        cv = self.plan.config.cv
        for repeat, fold, case in product(range(cv.repeats), range(cv.folds), self.loaded.values()):
            yield partial(self._on_fold, case, protocol, repeat, fold)

    def _good_reducts(self, case: LoadedCase, training: Training) -> dict[str, ReductRecord]:
        stored = self.store.reducts(training.key)
        return {key: stored[key] for key in case.case.settings if key in stored and not stored[key].error}

    def _to_reduce(
        self, case: LoadedCase, training: Training, known: dict[str, ReductRecord]
    ) -> tuple[list[Setting], set[str]]:
        """The settings that lack a reduct or a time, and the keys of those to time."""
        settings, timed = case.case.settings, set()
        info = next(info for info in self.manifest.cases if info.label == case.case.label)
        if training.key in (*info.timed, *info.row_steps.values()):
            timed = settings.keys() - self.store.seconds(training.key, self.manifest.host).keys()
        return [setting for key, setting in settings.items() if key not in known or key in timed], timed

    def _reducts_only(self, case: LoadedCase, training: Training) -> Task:
        return Task(case.case.label, training, *self._to_reduce(case, training, self._good_reducts(case, training)))

    def _on_fold(self, case: LoadedCase, protocol: Protocol, repeat: int, fold: int) -> Task:
        split = case.split(protocol, repeat, fold)
        known = self._good_reducts(case, case.reduced_on(protocol, split))
        settings, timed = (
            ([], set()) if protocol.reduce_on == "all-rows" else self._to_reduce(case, split.training, known)
        )
        nested = [method for method in case.case.methods if method.swept and protocol.select == "nested"]
        competing = {setting.key for method in nested for setting in method.settings}
        done = {fit for fit, record in self.store.fits(split.key).items() if not record.error}
        evaluation = Evaluation(split, self.plan.classifiers, known, competing, self.plan.config.cv.inner_folds, done)
        return Task(case.case.label, split.training, settings, timed, evaluation)
