"""Compiling the kernels ahead of the work, so that workers load them and do not each compile their own."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from rsreduce.algorithms.registry import ALGORITHMS, Algorithm
from rsreduce.algorithms.user.recipe import UserRecipe
from rsreduce.base.table import Table

_SHAPES = ((500, 3), (8, 130))  # a tall table and a wide one, so that every fast path is taken
_FOR_USERS_CODE = ("nrs", "neien", "ipr")  # the counts of both relations, which are what it most often reads
_ON_THE_SCAN = "knnrs"


def warm_up(algorithms: Iterable[Algorithm]) -> None:
    """Run each algorithm on two tiny tables, once in a process."""
    for algorithm in algorithms:
        for name in _stand_ins(algorithm):
            _exercise(name)


def _stand_ins(algorithm: Algorithm) -> tuple[str, ...]:
    """The built-in algorithms whose kernels it is likely to use."""
    if ALGORITHMS.get(algorithm.name) is algorithm:  # a user's function may have a built-in one's name
        return (algorithm.name,)
    return (*_FOR_USERS_CODE, _ON_THE_SCAN) if isinstance(algorithm, UserRecipe) else _FOR_USERS_CODE


@cache
def _exercise(name: str) -> None:
    for n_rows, n_attributes in _SHAPES:
        values = np.random.RandomState(0).rand(n_rows, n_attributes)
        labels = (values[:, 0] > values[:, 1]).astype(np.int64)
        ALGORITHMS[name].recipe()(Table(values, np.zeros(n_attributes, bool), labels))
