"""A planned data set, loaded and cut into folds, with the keys of its records."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from rsreduce.base.errors import InputError
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.copies import copy_groups
from rsreduce.data.preparation.noise import flipped
from rsreduce.experiment.case_data import read_case
from rsreduce.experiment.config import Protocol
from rsreduce.experiment.imported import WHOLE_TABLE, Place
from rsreduce.experiment.keys import digest, seed_from
from rsreduce.experiment.plan import Case, Plan
from rsreduce.experiment.restyling import positive_class
from rsreduce.experiment.revisions import SHARED_REVISIONS
from rsreduce.experiment.splits import Splitter, joined_groups


@dataclass(frozen=True)
class Training:
    """Some rows of a table, as algorithms and classifiers are to learn from them."""

    key: str
    source: Table
    data_hash: str
    rows: Array
    seed: int
    keep_empty_rows: bool
    flip: float
    flip_seed: int
    n_classes: int  # that a label may be flipped to
    place: Place | None  # as exported folds number it
    check: str  # stands for the data and the rows, so that reducts read back can be matched to them

    @property
    def labels(self) -> Array:
        labels = self.source.labels[self.rows]
        return flipped(labels, self.flip, self.n_classes, self.flip_seed) if self.flip else labels

    def table(self) -> Table:
        labels = np.unique(self.labels, return_inverse=True)[1]
        return replace(self.source, values=self.source.values[self.rows], labels=labels, seed=self.seed)


@dataclass(frozen=True)
class Split:
    """Training rows, and the test rows on which what was learnt from them is judged."""

    key: str
    training: Training
    test_rows: Array
    groups: Array | None  # of the training rows, for the inner folds
    scale_on_all_rows: bool


class LoadedCase:
    """A case's table, and its splits under any protocol."""

    def __init__(self, case: Case, cv: Splitter, folder: Path) -> None:
        self.case, self.data = case, read_case(case, folder)
        self.dataset, self.encoded = self.data.dataset, self.data.encoded
        positive_class(case.entry.positive, self.data.classes)  # to refuse a wrong one before any work
        self.noise_seed = cv.seed if case.entry.noise_seed is None else case.entry.noise_seed
        self.table = self.data.with_noise(case.noise, self.noise_seed)
        # Given test rows come last in the table. Nothing that follows depends on them.
        self.n_own_rows = n_rows = self.encoded.table.n_rows
        self.cv = cv.model_copy(update={"n_training_rows": n_rows}) if self.data.test else cv
        self.copies = copy_groups(self.encoded.table.values)
        self.subjects = _group_numbers(self.dataset.groups, self.encoded.labelled)
        self._subjects_and_copies = joined_groups(self.subjects, self.copies)
        self.data_hash = digest(self.table.values[:n_rows], self.table.nominal, self.table.labels[:n_rows])
        self._test_rows: dict[tuple[str, str, int], list[Array]] = {}

    def check_can_follow(self, protocol: Protocol) -> None:
        """Refuse a table that cannot be split as the protocol asks."""
        by_subject = protocol.subjects == "together" and self.subjects is not None
        if by_subject and self.data.n_shared_subjects:
            raise InputError(
                f"subjects have both training and test rows ({self.data.n_shared_subjects:,} of them). Move each "
                "to one table, or accept that with protocol: {subjects: split}"
            )
        if self.data.test and len(self.test_rows(protocol, repeat=0)[0]) == 0:
            raise InputError(
                "every test row is a copy of a training row. Give another test table, or accept that with "
                "protocol: {copies: split}"
            )
        groups = self._groups_under(protocol)
        if groups is None:
            self.cv.check_enough(self.n_own_rows, "rows")
        else:
            self.cv.check_enough(len(np.unique(groups)), "subjects" if by_subject else "distinct rows")

    def _training(self, rows: Array, source: Table, *repeat_and_fold: int) -> Training:
        entry, flip = self.case.entry, self.case.noise.get("flip", 0.0)
        seed = seed_from(self.cv.seed, *repeat_and_fold)
        flip_seed = seed_from(self.noise_seed, *repeat_and_fold) if flip else 0
        scaling = entry.scale, source.scaled_on is None
        options = source.keep, seed, entry.keep_empty_rows, flip, flip_seed
        key = digest(SHARED_REVISIONS["preparation"], self.data_hash, rows, scaling, options)
        place: Place | None = None
        if repeat_and_fold:
            place = repeat_and_fold[0] + 1, repeat_and_fold[1] + 1
        elif len(rows) == self.table.n_rows:
            place = WHOLE_TABLE
        check = f"k{digest(self.data_hash, rows, (flip, flip_seed))[:8]}"
        flipping = flip, flip_seed, len(self.encoded.classes)
        return Training(key, source, self.data_hash, rows, seed, entry.keep_empty_rows, *flipping, place, check)

    @cached_property
    def whole_table(self) -> Training:
        """All rows or, where the test rows are given, all the training rows."""
        if self.data.test:
            return self._training(np.arange(self.n_own_rows), self.table, 0, 0)
        return self._training(np.arange(self.n_own_rows), self.table)

    def first_rows(self, steps: int) -> dict[int, Training]:
        """The first 1/steps, 2/steps, … of the rows, by their number."""
        sizes = (max(2, self.n_own_rows * step // steps) for step in range(1, steps + 1))
        return {size: self._training(np.arange(size), self.table) for size in sizes}

    @cached_property
    def _scaled_on_all_rows(self) -> Table:
        return replace(self.table, scaled_on=self.table.values)

    def _groups_under(self, protocol: Protocol) -> Array | None:
        """The rows that stay in one fold."""
        if protocol.subjects == "split":
            return self.copies if protocol.copies == "together" else None
        return self._subjects_and_copies if protocol.copies == "together" else self.subjects

    @property
    def n_copies(self) -> int:
        """The rows that are copies of an earlier one."""
        return 0 if self.copies is None else self.n_own_rows - len(np.unique(self.copies))

    def notes(self) -> list[str]:
        notes = self.dataset.notes + self.encoded.notes()
        if self.n_copies:
            notes.append(f"Rows that are copies of another: {self.n_copies:,}.")
        return notes

    def test_rows(self, protocol: Protocol, repeat: int) -> list[Array]:
        """The test rows of each of a repeat's splits, in table order."""
        key = protocol.subjects, protocol.copies, repeat
        if key not in self._test_rows:
            each_split = self.cv.test_rows(self.table.labels, self._groups_under(protocol), repeat)
            if self.data.test_copies and protocol.copies == "together":
                each_split = [np.setdiff1d(rows, self.data.test_copies) for rows in each_split]
            self._test_rows[key] = [np.sort(rows) for rows in each_split]
        return self._test_rows[key]

    def split(self, protocol: Protocol, repeat: int, fold: int) -> Split:
        test_rows = self.test_rows(protocol, repeat)[fold]
        training_rows = np.arange(self.n_own_rows)
        if not self.data.test:
            training_rows = np.delete(training_rows, test_rows)
        on_all_rows = protocol.scale_on == "all-rows"
        training = self._training(training_rows, self._scaled_on_all_rows if on_all_rows else self.table, repeat, fold)
        groups = self._groups_under(protocol)
        if groups is not None:
            groups = groups[training_rows]
        key = digest(SHARED_REVISIONS["splits"], training.key, test_rows, groups)
        if self.data.test:
            key = digest(key, self.table.values[test_rows], self.table.labels[test_rows])
        return Split(key, training, test_rows, groups, on_all_rows)

    def split_numbers(self) -> list[tuple[int, int]]:
        """The repeat and the fold of every split."""
        return list(product(range(self.cv.repeats), range(self.cv.folds_per_repeat)))

    def reduced_on(self, protocol: Protocol, split: Split) -> Training:
        """The rows whose reducts a split judges."""
        return self.whole_table if protocol.reduce_on == "all-rows" else split.training


def load_case(plan: Plan, case: Case) -> LoadedCase:
    """Read or fetch a case's table. An error names the data set."""
    try:
        loaded = LoadedCase(case, plan.splitter_of(case), plan.folder)
        for protocol in plan.protocols.values():
            loaded.check_can_follow(protocol)
    except InputError as error:
        raise InputError(f"data set {case.label}: {error}") from None
    return loaded


def _group_numbers(groups: Array | None, labelled: Array) -> Array | None:
    if groups is None:
        return None
    numbers = pd.factorize(groups[labelled], sort=True)[0]
    if (numbers < 0).any():
        raise InputError(f"{(numbers < 0).sum()} rows have a label but no value in the groups column")
    return numbers
