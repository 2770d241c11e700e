"""scikit-learn's linear SVM, given less to do.

Only the rows on the margin shape the plane one by one. Rows outside it do not matter, and rows inside it matter only
through their sum. So for each pair of classes:

1. `rough_plane` guesses where the margin is.
2. `screening` leaves out the rows far outside, and merges those far inside into one weighted mean for each class.
3. `libsvm` solves what is left.
4. `screening` checks libsvm's own stopping rule on all the rows. If it fails, libsvm is shown twice as many.

The result is thus one that `SVC` could have stopped at. Two such results differ only near the boundary.
"""

from itertools import combinations

import numpy as np

from rsreduce.base.table import Array
from rsreduce.experiment.linear_svm import libsvm
from rsreduce.experiment.linear_svm.screening import few_rows, plane_between

MOST_CLASSES = 50  # the margins grow with the square of this
_DECIMALS = 10
_LEAST_SAVING = 4  # rows of a pair of classes for each row shown, below which the guess costs more than it saves


def pair_margins(training: Array, labels: Array, test: Array, class_costs: Array, tol: float) -> Array:
    """Test rows × pairs of classes, as `combinations` lists them. A positive margin is a vote for the first.

    Args:
        training: The training rows.
        labels: Their classes, as 0, 1, … with none missing.
        test: The rows to judge.
        class_costs: The `C` of each class.
        tol: libsvm's tolerance.
    """
    training, test = np.ascontiguousarray(training, float), np.ascontiguousarray(test, float)
    n_classes = len(class_costs)
    if not is_worth_screening(len(training), training.shape[1], n_classes):
        return libsvm.fit(training, labels.astype(float), class_costs, tol).margins(test)
    rows = [training[labels == label] for label in range(n_classes)]
    planes = [
        plane_between(rows[first], rows[second], class_costs[[first, second]], tol)
        for first, second in combinations(range(n_classes), 2)
    ]
    normals, intercepts = zip(*planes, strict=True)
    # On whole numbers a row may lie exactly on a plane. The processor's rounding should not decide its vote.
    return np.round(test @ np.transpose(normals) + intercepts, _DECIMALS)


def is_worth_screening(n_rows: int, n_columns: int, n_classes: int) -> bool:
    """Whether an average pair of classes has many more rows than libsvm would be shown."""
    return 2 * n_rows / n_classes > _LEAST_SAVING * few_rows(n_columns)


def class_votes(margins: Array, n_classes: int) -> Array:
    """Test rows × classes: how many pairs each class wins. libsvm predicts the first with the most."""
    first, second = np.triu_indices(n_classes, 1)
    winners = np.where(margins > 0, first, second) + n_classes * np.arange(len(margins))[:, None]
    return np.bincount(winners.ravel(), minlength=len(margins) * n_classes).reshape(-1, n_classes)


def decision_values(margins: Array, n_classes: int) -> Array:
    """Test rows × classes, as from `SVC.decision_function`: the votes, with the summed margins to break their ties."""
    if n_classes == 2:
        return np.hstack([margins, -margins])
    first, second = np.triu_indices(n_classes, 1)
    sums = margins @ (np.eye(n_classes)[first] - np.eye(n_classes)[second])
    return class_votes(margins, n_classes) + sums / (3 * (np.abs(sums) + 1))
