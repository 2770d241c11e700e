"""The classifiers that judge a subset."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from rsreduce.algorithms.registry import ParameterError
from rsreduce.errors import InputError, unknown_name
from rsreduce.experiment.keys import digest
from rsreduce.table import Array

# KNN's search method is fixed because scikit-learn's own choice varies with the number of columns, and
# the methods break ties differently.
_BUILT_IN: dict[str, tuple[Any, dict[str, Any]]] = {
    "knn": (KNeighborsClassifier, {"n_neighbors": 3, "algorithm": "brute"}),
    "svm": (SVC, {"kernel": "linear", "C": 1.0}),
    "cart": (DecisionTreeClassifier, {"criterion": "gini", "random_state": 0}),
}


@dataclass(frozen=True)
class Classifier:
    label: str
    name: str
    params: dict[str, Any]

    @cached_property
    def key(self) -> str:
        return digest(self.name, self.params)

    def predict(self, training: Array, labels: Array, test: Array) -> Array:
        if labels.min() == labels.max():  # a tiny class can leave a fold with just the other
            return np.full(len(test), labels[0])
        params = self.params
        if self.name == "knn" and params["n_neighbors"] > len(labels):
            params = params | {"n_neighbors": len(labels)}
        return _BUILT_IN[self.name][0](**params).fit(training, labels).predict(test)


def classifier_named(name: str, label: str | None, params: dict[str, Any]) -> Classifier:
    if name.lower() not in _BUILT_IN:
        raise InputError(unknown_name("classifier", name, _BUILT_IN))
    name = name.lower()
    estimator, defaults = _BUILT_IN[name]
    valid = estimator().get_params()
    for key in params:
        if key not in valid:
            raise ParameterError(key, unknown_name(f"{name} parameter", key, valid))
    classifier = Classifier(label or name, name, defaults | params)
    # scikit-learn checks values only when it fits.
    points = np.random.RandomState(0).rand(40, 4)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            classifier.predict(points, np.arange(40) % 2, points)
    except (ValueError, TypeError) as error:
        raise InputError(f"{name}: {error}") from None
    return classifier
