"""From a user's y to classes."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from rsreduce.base.errors import InputError
from rsreduce.base.table import Array
from rsreduce.data.preparation.frames import NUMBER_KINDS, Matrix

_MANY_CLASSES = 20


def labels_of(y: Any, X: Any, n_rows: int) -> tuple[Array, list[Any]]:
    """Each row's class as a number, -1 without a label, and the classes in sorted order."""
    y = _as_one_column(y)
    name = "the target" if getattr(y, "name", None) is None else f"the target {y.name!r}"
    if isinstance(y, pd.Series):
        reordered = isinstance(X, pd.DataFrame) and len(y) == n_rows and not y.index.equals(X.index)
        if reordered and y.index.isin(X.index).all() and X.index.isin(y.index).all():
            raise InputError(
                f"X and {name} have the same index in another order; pass y.loc[X.index] to match them by "
                "index, or y.to_numpy() to match them by position"
            )
        y = y.to_numpy()
    labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise InputError(f"{name} must hold one label for each of {n_rows} rows, but its shape is {labels.shape}")
    codes, classes = _numbered(labels.ravel())
    if len(classes) < 2:
        found = f"one class only, {classes.tolist()[0]!r}" if len(classes) else "no labels"
        raise InputError(f"{name} has {found}; a reduct needs two classes to tell apart")
    numbers = classes.astype(float) if infer_dtype(classes) in NUMBER_KINDS else np.zeros(0)
    if np.isinf(numbers).any():
        raise InputError(f"{name} holds an infinite value")
    many, mostly_distinct = len(classes) > _MANY_CLASSES, 2 * len(classes) > np.count_nonzero(codes >= 0)
    if (many and mostly_distinct) or ((many or mostly_distinct) and (numbers % 1).any()):
        raise InputError(
            f"{name} looks {'continuous' if len(numbers) else 'like an identifier'}: it has {len(classes)} "
            f"distinct values in {n_rows} rows. Reduction needs classes; group the values into classes first"
        )
    return codes.astype(np.int64, copy=False), classes.tolist()


def copies_of_target(y: Any, labels: Array, matrix: Matrix) -> list[int]:
    """The columns of X that have the target's name and its classes, as after `reduce(frame, frame["class"])`."""
    name = getattr(_as_one_column(y), "name", None)
    if name is None:
        return []
    namesakes = [column for column, each in enumerate(matrix.names) if each == name]
    if not namesakes:
        return []
    # Numbered in the order of their first rows, classes are equal however they were coded.
    classes = pd.factorize(np.where(labels < 0, np.nan, labels))[0]
    return [column for column in namesakes if np.array_equal(pd.factorize(matrix.values[:, column])[0], classes)]


def _as_one_column(y: Any) -> Any:
    return y.iloc[:, 0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else y


def _numbered(labels: Array) -> tuple[Array, Array]:
    """Each label's place among the sorted classes, and those. Labels that count from 0 are their own places."""
    if labels.dtype.kind == "i" and labels.min() == 0 and (highest := int(labels.max())) < len(labels):
        occurs = np.zeros(highest + 1, bool)
        occurs[labels] = True
        if occurs.all():
            return labels.astype(np.int64), np.arange(len(occurs))
    return pd.factorize(labels, sort=True)
