"""The classifiers that a config can ask for by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.dummy import DummyClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import pairwise_distances
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_class_weight

from rsreduce.algorithms.rules.induction import Induction
from rsreduce.base.neighbor_votes import neighbor_votes
from rsreduce.base.table import Array, Table
from rsreduce.experiment import linear_svm

_SCREENED_PARAMETERS = {"kernel", "C", "tol", "class_weight"}  # with any other, SVC gets all the rows
_SVC_TOLERANCE = SVC().tol


class Verdict(NamedTuple):
    """What a classifier says of some test rows."""

    predicted: Array
    # Test rows × the classes of the training rows in rising order, or None. Most runs never ask for them.
    scores: Callable[[], Array | None] = lambda: None
    extras: dict[str, float] | None = None  # figures about the fitted model, such as its number of rules


def verdict_of(model: Any, test: Array) -> Verdict:
    """That of a fitted classifier with scikit-learn's interface."""
    return Verdict(np.asarray(model.predict(test)), partial(_scores_of, model, test))


def has_scores(model: Any) -> bool:
    return hasattr(model, "predict_proba") or hasattr(model, "decision_function")


def _scores_of(model: Any, test: Array) -> Array | None:
    """Probabilities, or else decision values."""
    if not has_scores(model):
        return None
    if hasattr(model, "decision_function_shape"):
        model.decision_function_shape = "ovr"  # a column for each class, not each pair
    scores = np.asarray(model.predict_proba(test) if hasattr(model, "predict_proba") else model.decision_function(test))
    if scores.ndim == 1:
        scores = np.column_stack([-scores, scores])
    return scores[:, np.argsort(model.classes_)] if hasattr(model, "classes_") else scores


def _fitted(estimator: type, training: Array, labels: Array, test: Array, params: dict[str, Any]) -> Verdict:
    return verdict_of(estimator(**params).fit(training, labels), test)


def _knn(training: Array, labels: Array, test: Array, params: dict[str, Any]) -> Verdict:
    """It takes scikit-learn's parameters. Those that only say how to search, such as `algorithm`, change nothing."""
    k, weights = min(params["n_neighbors"], len(labels)), params.get("weights")
    if callable(weights):
        return _fitted(KNeighborsClassifier, training, labels, test, params | {"n_neighbors": k})
    votes = neighbor_votes(training, labels, test, k, weights == "distance", distances_for(params))
    return Verdict(votes.argmax(axis=1), lambda: votes[:, np.unique(labels)])


def distances_for(params: dict[str, Any]) -> Callable[[Array, Array], Array] | None:
    """None stands for Euclidean distances."""
    metric, options = params.get("metric", "minkowski"), params.get("metric_params") or {}
    if metric in ("minkowski", "p"):
        metric, options = "minkowski", {"p": params.get("p", 2)} | options
    if metric in ("euclidean", "l2", "nan_euclidean") or (metric == "minkowski" and options == {"p": 2}):
        return None
    if metric == "cosine":
        return _cosine_distances
    return partial(pairwise_distances, metric="chebyshev" if metric == "infinity" else metric, **options)


def _cosine_distances(points: Array, rows: Array) -> Array:
    """scikit-learn's come from a matrix product. As there, a row of zeros is at distance 1 from all."""
    return np.nan_to_num(cdist(points, rows, "cosine"), nan=1.0)


def _svm(training: Array, labels: Array, test: Array, params: dict[str, Any]) -> Verdict:
    classes, numbered = np.unique(labels, return_inverse=True)
    is_plain = params["kernel"] == "linear" and params.keys() <= _SCREENED_PARAMETERS
    if not is_plain or len(classes) > linear_svm.MOST_CLASSES:
        return _fitted(SVC, training, labels, test, {"random_state": 0} | params)  # only `probability` draws at random
    costs = np.full(len(classes), float(params["C"]))
    if params.get("class_weight"):
        costs *= compute_class_weight(params["class_weight"], classes=classes, y=labels)
    margins = linear_svm.pair_margins(training, numbered, test, costs, params.get("tol", _SVC_TOLERANCE))
    predicted = classes[linear_svm.class_votes(margins, len(classes)).argmax(axis=1)]
    return Verdict(predicted, partial(linear_svm.decision_values, margins, len(classes)))


def _cart(training: Array, labels: Array, test: Array, params: dict[str, Any]) -> Verdict:
    """On a small table scikit-learn's checks take as long as the tree, which works in single precision anyway."""
    with np.errstate(over="ignore"):
        rows, points = np.asfortranarray(training, np.float32), np.ascontiguousarray(test, np.float32)
    if not (np.isfinite(rows).all() and np.isfinite(points).all()):
        return _fitted(DecisionTreeClassifier, training, labels, test, params)
    tree = DecisionTreeClassifier(**params).fit(rows, labels, check_input=False)
    return Verdict(tree.predict(points, check_input=False), partial(_scores_of, tree, test))


def _naive_bayes(training: Array, labels: Array, test: Array, params: dict[str, Any]) -> Verdict:
    if (training == training[0]).all():  # every variance would be 0, so go by the classes' sizes
        return verdict_of(DummyClassifier().fit(training, labels), test)
    return _fitted(GaussianNB, training, labels, test, params)


def _lem2(training: Array, labels: Array, test: Array, params: dict[str, Any], nominal: Array) -> Verdict:
    classes, numbered = np.unique(labels, return_inverse=True)
    rules = Induction.of(params)(Table(training, nominal, numbered))
    scores = rules.scores(test)
    return Verdict(classes[scores.argmax(axis=1)], lambda: scores, {"rules": len(rules)})


@dataclass(frozen=True)
class BuiltIn:
    """A classifier that a config can ask for by name."""

    judge: Callable[..., Verdict]  # of training rows, labels, test rows, parameters
    estimator: type  # whose parameters it takes: scikit-learn's, or `Induction`
    defaults: dict[str, Any]
    revision: int = 1  # raised whenever the same rows and parameters may give other predictions
    # Whether it gets the attributes as they are, with gaps, and not coordinates. `judge` is then also told which of
    # them are nominal.
    takes_raw_values: bool = False


def _plain(estimator: type, **defaults: Any) -> BuiltIn:
    return BuiltIn(partial(_fitted, estimator), estimator, defaults)


BUILT_IN = {
    "knn": BuiltIn(_knn, KNeighborsClassifier, {"n_neighbors": 3, "algorithm": "brute"}, revision=2),
    "svm": BuiltIn(_svm, SVC, {"kernel": "linear", "C": 1.0}, revision=2),
    "cart": BuiltIn(_cart, DecisionTreeClassifier, {"criterion": "gini", "random_state": 0}),
    "nb": BuiltIn(_naive_bayes, GaussianNB, {}),
    "forest": _plain(RandomForestClassifier, n_estimators=100, random_state=0),
    "lem2": BuiltIn(
        _lem2, Induction, {"kind": "likely", "min_support": 1, "discretise": "cacc"}, takes_raw_values=True
    ),
}
