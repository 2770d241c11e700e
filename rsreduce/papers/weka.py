"""WEKA 3.6's cross-validation, from which Sun et al. 2019 take their accuracies."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC

from rsreduce.base.table import Array

FOLDS = 10
# On raw values a linear SVM may never converge. Past this it raises ConvergenceWarning.
MOST_ITERATIONS = 3_000_000
Model = Callable[[Array, Array, Array], Array]  # (training rows, their labels, test rows) → predictions


class JavaRandom:
    """`java.util.Random`, with the constants that its documentation fixes. WEKA shuffles with it."""

    def __init__(self, seed: int) -> None:
        self._state = (seed ^ 0x5DEECE66D) % 2**48

    def below(self, bound: int) -> int:
        """Its `nextInt(bound)`."""
        while True:
            self._state = (self._state * 0x5DEECE66D + 11) % 2**48
            bits = self._state >> 17
            if bound & (bound - 1) == 0:
                return (bound * bits) >> 31
            if bits - bits % bound + bound - 1 < 2**31:
                return bits % bound


def weka_folds(labels: Array, seed: int = 1) -> list[list[int]]:
    """Each fold's test rows: shuffle, bring each class's rows together by swaps, and deal them out in turn."""
    rows, random, classes = list(range(len(labels))), JavaRandom(seed), labels.tolist()
    for last in range(len(rows) - 1, 0, -1):
        other = random.below(last + 1)
        rows[last], rows[other] = rows[other], rows[last]
    grouped = 1
    while grouped < len(rows):
        label = classes[rows[grouped - 1]]
        for position in range(grouped, len(rows)):
            if classes[rows[position]] == label:
                rows[grouped], rows[position] = rows[position], rows[grouped]
                grouped += 1
        grouped += 1
    return [rows[fold::FOLDS] for fold in range(FOLDS)]


def three_nearest(training: Array, labels: Array, test: Array) -> Array:
    """IBk: each test row widens the ranges before it is classified, and all neighbors tied with the third vote."""
    low, high, predicted = np.nanmin(training, axis=0), np.nanmax(training, axis=0), []
    for row in test:
        low, high = np.fmin(low, row), np.fmax(high, row)
        span = np.where(high > low, high - low, np.inf)
        theirs, mine = (training - low) / span, (row - low) / span
        differences = theirs - mine
        if np.isnan(differences).any():  # a gap is as far away as it could be
            known = np.fmin(theirs, mine)
            differences = np.where(
                np.isnan(differences), np.nan_to_num(np.maximum(known, 1 - known), nan=1), differences
            )
        distances = np.einsum("ij,ij->i", differences, differences)
        predicted.append(np.bincount(labels[distances <= np.partition(distances, 2)[2]]).argmax())
    return np.array(predicted)


def libsvm(kernel: str, scaled: bool = False) -> Model:
    """LibSVM at its defaults, with gaps filled by the training mean."""

    def predict(training: Array, labels: Array, test: Array) -> Array:
        means = np.nanmean(training, axis=0)
        training, test = (np.where(np.isnan(rows), means, rows) for rows in (training, test))
        if scaled:
            training, test = map(MinMaxScaler().fit(training).transform, (training, test))
        with warnings.catch_warnings(action="error", category=ConvergenceWarning):
            return SVC(kernel=kernel, gamma="auto", max_iter=MOST_ITERATIONS).fit(training, labels).predict(test)

    return predict


MODELS: dict[str, Model] = {
    "3-NN": three_nearest,
    "linear SVM": libsvm("linear"),
    "RBF SVM": libsvm("rbf"),
    "scaled linear SVM": libsvm("linear", scaled=True),
}


def cross_validated(values: Array, labels: Array, model: Model, seed: int = 1) -> Array:
    """Each row's prediction, from raw values."""
    predicted = np.empty_like(labels)
    for test in weka_folds(labels, seed):
        predicted[test] = model(np.delete(values, test, axis=0), np.delete(labels, test), values[test])
    return predicted
