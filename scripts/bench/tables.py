"""The benchmark's inputs."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from rsreduce import ReductWarning, load_dataset, reduce
from rsreduce.base.table import Array

warnings.simplefilter("ignore", ReductWarning)  # about ties and the like, which are common on generated tables


def arrays(key: str) -> tuple[Array, Array]:
    """A catalog data set as plain arrays, which is what the baselines and the peers take."""
    X, y = load_dataset(key)
    for name in X.select_dtypes("category"):
        X[name] = X[name].cat.codes.replace(-1, np.nan)
    return X.to_numpy(float), np.unique(y, return_inverse=True)[1]


def random_codes(n_rows: int, n_columns: int) -> tuple[Array, Array]:
    """Four values a column, 5% gaps, and labels that owe nothing to them, which is the hardest case."""
    random = np.random.default_rng(0)
    X = random.integers(0, 4, (n_rows, n_columns), np.uint8).astype(float)
    X[random.integers(0, 20, X.shape, np.uint8) == 0] = np.nan
    return X, random.integers(0, 2, n_rows)


def clusters(n_rows: int, n_columns: int, n_classes: int) -> tuple[Array, Array]:
    """Overlapping Gaussian classes that differ on about half of the first 20 columns."""
    random = np.random.default_rng(1)
    y, centres = random.integers(0, n_classes, n_rows), np.zeros((n_classes, n_columns))
    centres[:, :20:2] = random.normal(size=centres[:, :20:2].shape)
    return centres[y] + random.normal(size=(n_rows, n_columns)), y


def three_signals(n_rows: int) -> tuple[Array, Array]:
    """Twenty normal columns to three decimals, and two even classes whose means are 1.5 apart on the last three."""
    random = np.random.default_rng(3)
    y = random.integers(0, 2, n_rows)
    shift = np.repeat([0, 1.5], [17, 3])
    return (random.standard_normal((n_rows, len(shift))) + np.outer(y, shift)).round(3), y


def mixed(n_rows: int) -> tuple[pd.DataFrame, Array]:
    """Ten numeric and ten nominal columns, with 5% gaps."""
    values, y = clusters(n_rows, 20, 4)
    X = pd.DataFrame(values).mask(np.random.default_rng(2).random(values.shape) < 0.05).add_prefix("c")
    for name in X.columns[10:]:
        X[name] = pd.qcut(X[name], 4, labels=list("abcd"))
    return X, y


def warmed(algorithm: Any) -> None:
    """Load the kernels for tall tables and for wide ones, so that a long job need not be timed twice."""
    for shape in ((500, 4), (2000, 4), (12, 130)):
        reduce(*clusters(*shape, 2), algorithm)
