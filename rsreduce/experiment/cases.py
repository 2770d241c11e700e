"""A planned data set, loaded and cut into folds, with the keys of its records."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from rsreduce.data import catalog
from rsreduce.data.dataset import Dataset
from rsreduce.data.encoding import Encoded, encode
from rsreduce.data.scaling import extremes_of
from rsreduce.errors import InputError
from rsreduce.experiment.config import CrossValidation, Protocol
from rsreduce.experiment.keys import digest
from rsreduce.experiment.plan import Case
from rsreduce.experiment.provenance import software
from rsreduce.experiment.splits import assign_folds
from rsreduce.table import Array, Table


@dataclass(frozen=True)
class Training:
    """Some rows of a table, as algorithms and classifiers are to learn from them."""

    key: str
    source: Table
    rows: Array
    seed: int
    keep_empty_rows: bool

    @property
    def labels(self) -> Array:
        return self.source.labels[self.rows]

    def table(self) -> Table:
        return replace(self.source.rows(self.rows), seed=self.seed)


@dataclass(frozen=True)
class Split:
    key: str
    training: Training
    test_rows: Array
    groups: Array | None  # of the training rows, for the inner folds
    scale_on_all_rows: bool


class LoadedCase:
    def __init__(self, case: Case, cv: CrossValidation) -> None:
        self.case, self.cv = case, cv
        self.dataset = _load(case)
        entry = case.entry
        self.encoded: Encoded = encode(
            self.dataset.X, self.dataset.y, scale=entry.scale, keep_identifiers=entry.keep_identifiers
        )
        self.table = self.encoded.table
        self.groups = _group_numbers(self.dataset.groups, self.encoded.labelled)
        units = self.table.n_rows if self.groups is None else len(np.unique(self.groups))
        if units < cv.folds:
            kind = "rows" if self.groups is None else "subjects"
            raise InputError(f"it has {units} {kind}, too few for {cv.folds} folds; lower cv.folds")
        self.data_hash = digest(self.table.values, self.table.nominal, self.table.labels)
        self._folds: dict[tuple[str, int], Array] = {}

    def _training(self, rows: Array, source: Table, *place: int) -> Training:
        entry = self.case.entry
        seed = int(digest(self.cv.seed, *place)[:8], 16)
        options = (entry.scale, entry.keep_empty_rows, source.extremes is None, seed)
        return Training(digest(software(), self.data_hash, rows, options), source, rows, seed, entry.keep_empty_rows)

    @cached_property
    def whole_table(self) -> Training:
        return self._training(np.arange(self.table.n_rows), self.table)

    @cached_property
    def _scaled_on_all_rows(self) -> Table:
        return replace(self.table, extremes=extremes_of(self.table))

    def _groups_under(self, protocol: Protocol) -> Array | None:
        return self.groups if protocol.subjects == "together" else None

    def fold_of_row(self, protocol: Protocol, repeat: int) -> Array:
        if (protocol.subjects, repeat) not in self._folds:
            folds = assign_folds(self.table.labels, self._groups_under(protocol), self.cv.folds, self.cv.seed, repeat)
            self._folds[protocol.subjects, repeat] = folds
        return self._folds[protocol.subjects, repeat]

    def split(self, protocol: Protocol, repeat: int, fold: int) -> Split:
        in_test = self.fold_of_row(protocol, repeat) == fold
        on_all_rows = protocol.scale_on == "all-rows"
        source = self._scaled_on_all_rows if on_all_rows else self.table
        training = self._training(np.flatnonzero(~in_test), source, repeat, fold)
        groups = self._groups_under(protocol)
        groups = None if groups is None else groups[~in_test]
        return Split(digest(training.key, groups), training, np.flatnonzero(in_test), groups, on_all_rows)

    def reduced_on(self, protocol: Protocol, split: Split) -> Training:
        return self.whole_table if protocol.reduce_on == "all-rows" else split.training


def _load(case: Case) -> Dataset:
    return catalog.load(str(case.source), case.entry.restore)


def _group_numbers(groups: Array | None, labelled: Array) -> Array | None:
    if groups is None:
        return None
    numbers = pd.factorize(groups[labelled], sort=True)[0]
    if (numbers < 0).any():
        raise InputError(f"{(numbers < 0).sum()} rows have a label but no value in the groups column")
    return numbers
