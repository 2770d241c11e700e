"""A planned data set's table: read, joined by any given test rows, and damaged as its entry asks."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd

from rsreduce.base.errors import InputError, listed
from rsreduce.base.table import Array, Table
from rsreduce.data import catalog
from rsreduce.data.dataset import Dataset
from rsreduce.data.files.cells import text_of
from rsreduce.data.files.companion import load_companion
from rsreduce.data.files.loading import UserFile, load_file
from rsreduce.data.preparation.copies import copy_groups
from rsreduce.data.preparation.encoding import Encoded, encode
from rsreduce.data.preparation.new_rows import NewRows, encode_like
from rsreduce.data.preparation.noise import blanked, perturbed
from rsreduce.experiment.in_memory import TableInMemory
from rsreduce.experiment.keys import digest, seed_from
from rsreduce.experiment.plan import Case


@dataclass(frozen=True)
class CaseData:
    """A table before any noise. All but `test` and what follows it come from the training file alone."""

    dataset: Dataset
    encoded: Encoded
    test: NewRows | None = None
    test_copies: tuple[int, ...] = ()  # the test rows that are copies of training rows, numbered on from those
    n_shared_subjects: int = 0  # that have both training and test rows
    cautions: list[str] = field(default_factory=list)  # about the test rows

    @property
    def classes(self) -> list[str]:
        return [str(label) for label in [*self.encoded.classes, *(self.test.new_classes if self.test else [])]]

    @property
    def rows(self) -> Array:
        """Each row's place in the user's table or, for a given test row, in the test table."""
        labelled = [self.encoded.labelled, *([self.test.labelled] if self.test else [])]
        return np.concatenate([np.flatnonzero(each) for each in labelled])

    def origin(self) -> str:
        """A digest of the table. It is the same for every pair of a training and a test file made from one table."""
        table = self.encoded.table
        if self.test is None:
            return digest(table.values, table.nominal, table.labels)
        numbers = np.sort(np.vstack([table.values, self.test.values])[:, ~table.nominal], axis=0)
        class_sizes = np.sort(np.bincount(np.concatenate([table.labels, self.test.labels])))
        return digest(self.encoded.names_of(self.encoded.positions), numbers, class_sizes)

    def with_noise(self, noise: dict[str, float], seed: int) -> Table:
        """The training rows and then any test rows. Those are damaged apart, within the training rows' ranges."""
        table = self.encoded.table
        values = _damaged(table.values, table, noise, seed)
        if self.test is None:
            return replace(table, values=values)
        test_values = _damaged(self.test.values, table, noise, seed_from(seed, "test"))
        labels = np.concatenate([table.labels, self.test.labels])
        return replace(table, values=np.vstack([values, test_values]), labels=labels)


def _damaged(values: Array, known: Table, noise: dict[str, float], seed: int) -> Array:
    if "perturb" in noise:
        values = perturbed(values, known.nominal, noise["perturb"], seed, known.values)
    return blanked(values, noise["blank"], seed) if "blank" in noise else values


def read_case(case: Case, folder: Path) -> CaseData:
    """Read or fetch a case's table. The config's paths start from `folder`."""
    entry, file = case.entry, None
    if isinstance(case.source, TableInMemory):
        dataset = case.source.dataset(entry)
    elif isinstance(case.source, str):
        dataset = catalog.load(case.source, entry.restore)
    else:
        file = load_file(case.source, entry, folder)
        dataset = file.dataset
    encoded = encode(dataset.X, dataset.y, scale=entry.scale, keep=entry.keep, keep_identifiers=entry.keep_identifiers)
    if entry.test is None:
        return CaseData(dataset, encoded)
    try:
        given = _test_dataset(case, file, dataset, encoded, folder)
        test = encode_like(given, dataset, encoded, fold_case=entry.case != "keep")
    except InputError as error:
        raise InputError(f"the test table: {error}") from None
    copies = _copies_of_training_rows(encoded.table.values, test.values)
    n_shared = _shared_subjects(dataset, given)
    return CaseData(dataset, encoded, test, copies, n_shared, _cautions(test, len(copies), n_shared))


def _test_dataset(case: Case, file: UserFile | None, training: Dataset, encoded: Encoded, folder: Path) -> Dataset:
    entry = case.entry
    if isinstance(entry.test, TableInMemory) and entry.data is not None:
        return entry.test.as_test_of(training, entry.data.name_of_subjects(entry))
    assert file is not None  # the plan refuses a test file beside any other source
    labels_path = folder / Path(entry.test_labels).expanduser() if entry.test_labels else None
    return load_companion(folder / Path(str(entry.test)).expanduser(), file, encoded.positions.tolist(), labels_path)


def _copies_of_training_rows(training: Array, test: Array) -> tuple[int, ...]:
    groups = copy_groups(np.vstack([training, test]))
    if groups is None:
        return ()
    is_copy = np.isin(groups[len(training) :], groups[: len(training)])
    return tuple((len(training) + np.flatnonzero(is_copy)).tolist())


def _shared_subjects(training: Dataset, test: Dataset) -> int:
    if training.groups is None or test.groups is None:
        return 0
    # As text, since one file's subjects may all be numbers while the other's are not.
    subjects = [{text_of(each) for each in pd.Series(table.groups).dropna().tolist()} for table in (training, test)]
    return len(subjects[0] & subjects[1])


def _cautions(test: NewRows, n_copies: int, n_shared_subjects: int) -> list[str]:
    cautions = []
    if n_copies:
        cautions.append(
            f"Test rows that are copies of a training row: {n_copies:,} of {len(test.labels):,}. "
            "They are scored only under protocol: {copies: split}."
        )
    if n_shared_subjects:
        cautions.append(f"Subjects that have both training and test rows: {n_shared_subjects:,}.")
    if test.new_classes:
        cautions.append(f"Classes that only test rows have: {listed([str(each) for each in test.new_classes])}.")
    if test.with_new_categories:
        cautions.append(f"Attributes with categories that only test rows have: {listed(test.with_new_categories)}.")
    if unlabelled := int((~test.labelled).sum()):
        cautions.append(f"Test rows left out because they have no label: {unlabelled:,}.")
    return cautions
