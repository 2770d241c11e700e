"""How well the whole procedure does on rows that it has not seen."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from rsreduce.api.rules.classifier import RuleClassifier, steps_of
from rsreduce.base.errors import InputError
from rsreduce.base.table import Array
from rsreduce.data.preparation.copies import copy_groups
from rsreduce.experiment.splits import assign_folds, joined_groups


@dataclass(frozen=True)
class CrossValidation:
    """Shares of the rows, each of which was tested once."""

    folds: int
    accuracy: float
    balanced_accuracy: float  # the mean over the classes
    largest_class: float  # the share of the rows in it, which is what always answering it would get right
    kept_together: list[str]  # "subjects", "copies of a row", both or neither


def cross_validated(
    classifier: RuleClassifier, X: Any, y: Any, subjects: Array | None, folds: int
) -> CrossValidation | None:
    """The reduction, the cuts, the minimum support and the rules all come from each fold's training rows alone.

    A small table gets fewer folds, and None if it cannot be split at all.
    """
    request, induction = steps_of(classifier)
    encoded = request.problem_of(X, y).encoded
    table, copies = encoded.table, copy_groups(encoded.table.values)
    if subjects is not None:
        subjects = pd.factorize(subjects[encoded.labelled], sort=True)[0]
        if (subjects < 0).any():
            raise InputError(f"{(subjects < 0).sum()} rows have a label but name no subject")
    groups = joined_groups(subjects, copies)
    folds = min(folds, table.n_rows if groups is None else len(np.unique(groups)))
    if folds < 2:
        return None
    fold_of_row, predicted = assign_folds(table.labels, groups, folds, request.seed, 0), np.empty(table.n_rows, int)
    for fold in np.unique(fold_of_row):
        tested = fold_of_row == fold
        training, classes = table.rows(np.flatnonzero(~tested)), np.unique(table.labels[~tested])
        if len(classes) == 1:
            predicted[tested] = classes[0]
            continue
        attributes = np.sort(request.attributes_for(training))
        rules = induction(training.columns(attributes))
        predicted[tested] = classes[rules.predict(table.values[tested][:, attributes])]
    is_right, class_sizes = predicted == table.labels, np.bincount(table.labels)
    balanced = np.mean(np.bincount(table.labels, is_right) / class_sizes)
    together = [name for name, each in (("subjects", subjects), ("copies of a row", copies)) if each is not None]
    return CrossValidation(
        folds, float(is_right.mean()), float(balanced), float(class_sizes.max() / table.n_rows), together
    )
