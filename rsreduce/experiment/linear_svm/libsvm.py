"""scikit-learn's binding of libsvm, which `SVC.fit` itself calls.

`SVC.fit` first checks its input for 0.4 ms, which is ten times what a small problem takes. The binding is not public,
so look here first if a new scikit-learn breaks the SVM.
"""

from typing import NamedTuple

import numpy as np
from sklearn.svm import _libsvm

from rsreduce.base.table import Array

_ROWS_PER_MB = 512  # of cache. It changes no result, and is quicker than faulting in the default 200 MB.
_MOST_MB = 200
_UNWEIGHTED = np.empty(0)


class Model(NamedTuple):
    """A fitted SVM, in the order in which the binding gives and takes it."""

    support: Array  # the support vectors' places among the rows
    support_vectors: Array
    class_counts: Array
    coefficients: Array  # (classes − 1) × support vectors: multipliers times signs
    intercepts: Array

    def margins(self, points: Array) -> Array:
        """Points × pairs of classes. A positive margin is a vote for the pair's first class."""
        return _libsvm.decision_function(points, *self, kernel="linear")


def fit(rows: Array, labels: Array, class_costs: Array, tol: float, weights: Array = _UNWEIGHTED) -> Model:
    """Fit a linear SVM. The arrays hold floats in C order, and the labels are 0, 1, … in the order of `class_costs`."""
    _libsvm.set_verbosity_wrap(0)
    cache_size = min(_MOST_MB, 1 + len(rows) / _ROWS_PER_MB)
    fitted = _libsvm.fit(
        rows,
        labels,
        kernel="linear",
        C=1.0,
        class_weight=class_costs,
        sample_weight=weights,
        tol=tol,
        cache_size=cache_size,
    )
    return Model(*fitted[: len(Model._fields)])
