"""Users' own algorithms from the public parts, and the baselines that are built from them."""

import math
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

from bench import recipes_in_numpy as in_numpy
from bench import tables
from bench.filters_and_balls import TESTS
from bench.measuring import Row, cpu_timed, faster_by, seconds
from rsreduce import parts
from rsreduce.algorithms.user.algorithm import find_algorithm
from rsreduce.base.table import Array, Table

BASELINES = ("knnrs", "wnrs", "vrnrs", "ndem", "kfrs", "vqrs")


def class_spread(X: Array, y: Array) -> Array:
    return np.std([X[y == label].mean(axis=0) for label in np.unique(y)], axis=0)


@parts.recipe
def weighted_knn(k: int = 5) -> parts.Reducer:
    return parts.Reducer(parts.Neighborhood(k=k, weights=class_spread), parts.dependency, parts.Forward(min_gain=0))


@parts.recipe
def gaussian(width: float = 0.1) -> parts.Reducer:
    relation = parts.Neighborhood(similarity=lambda distance: math.exp(-(distance**2) / width))
    return parts.Reducer(relation, parts.fuzzy_dependency, parts.Forward(theta=0.95))


@parts.recipe
def relative(radius: float = 0.3) -> parts.Reducer:
    relation = parts.Neighborhood(radius, "manhattan", difference=lambda a, b: abs(a - b) / (a + b))
    return parts.Reducer(relation, parts.dependency, parts.Forward(min_gain=0))


@parts.measure(per_row=True, floor=0)
def nearly_positive(granules: Any, beta: float = 0.1) -> Array:
    return granules.rival_count <= beta * (granules.own_count + granules.rival_count)


@parts.recipe
def backward(radius: float = 0.15) -> parts.Reducer:
    return parts.Reducer(parts.Neighborhood(radius), parts.dependency, parts.Backward())


def beam(X: Array, y: Array, scorer: Any, size: int = 5, width: int = 3) -> tuple[int, ...]:
    beams: list[tuple[int, ...]] = [()]
    for _ in range(size):
        scores = {(*picks, a): s for picks in beams for a, s in enumerate(scorer.adding(picks)) if a not in picks}
        beams = sorted(scores, key=scores.__getitem__, reverse=True)[:width]
    return beams[0]


# The job, ours with its parameters, the NumPy version, and the least ratio of their times.
EXAMPLES: list[tuple[str, Any, dict[str, Any], Callable[[Array, Array], list[int]], int]] = [
    ("Weighted k nearest", weighted_knn, {}, partial(in_numpy.weighted_knn, weights=class_spread, k=5), 20),
    ("Own similarity", gaussian, {}, partial(in_numpy.gaussian, width=0.1, theta=0.95), 10),
    ("Own difference", relative, {}, partial(in_numpy.relative, radius=0.3), 10),
    ("Own measure", nearly_positive, {"min_gain": 0}, partial(in_numpy.nearly_positive, radius=0.15, beta=0.1), 10),
    ("Backward", backward, {}, partial(in_numpy.backward, radius=0.15), 10),
    ("Own search", beam, {}, partial(in_numpy.beam, radius=0.15, size=5, width=3), 10),
]


def _picks(X: Array, y: Array, algorithm: Any, **params: Any) -> list[int]:
    """The search with its scaling, as an experiment times it. `reduce` also explains its answer, and NumPy does not."""
    found = find_algorithm(algorithm)
    return list(found.reducer(found.resolve(params))(Table(X, np.zeros(X.shape[1], bool), y)).attributes)


def _compared(job: str, ours: Callable[[], list[int]], other: Callable[[], list[int]], least: int) -> Row:
    ours()  # compiles
    (our_time, our_picks), (other_time, other_picks) = cpu_timed(ours), cpu_timed(other)
    return faster_by(job, our_time, other_time, least, our_picks == other_picks)


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


def recipes() -> Iterator[Row]:
    """The examples of docs/own-algorithm.md against good NumPy. CPU time on one core."""
    for key in ("segmentation", "twonorm"):
        X, y = tables.arrays(key)
        for job, algorithm, params, other, least in EXAMPLES:
            ours = partial(_picks, X, y, algorithm, **params)
            yield _compared(f"{job}, {key} ({len(X):,} rows)", ours, partial(other, X, y), least)
    for job, algorithm, params, _, _ in EXAMPLES:
        quarter, whole = (
            _peak_megabytes(partial(_picks, *tables.clusters(n_rows, 8, 3), algorithm, **params))
            for n_rows in (8000, 32000)
        )
        growth = whole / quarter
        yield Row(
            f"{job}, memory at 32,000 rows and at 8,000",
            f"{whole:.0f} MB",
            f"{quarter:.0f} MB",
            f"{growth:.1f}×",
            "about 4×",
            growth < 5,
        )


def adaptive() -> Iterator[Row]:
    """The baselines that are built from the public parts, against their literal versions. CPU time on one core."""
    sys.path.append(str(TESTS))

    def literally(name: str, X: Array, y: Array) -> list[int]:
        return getattr(import_module("literal_adaptive"), name)(import_module("literal").Plain(X, y))

    X, y = tables.arrays("segmentation")
    for name in BASELINES:
        yield _compared(f"{name}, segmentation", partial(_picks, X, y, name), partial(literally, name, X, y), 20)
    X, y = tables.arrays("pendigits")
    for name in BASELINES:
        time = cpu_timed(partial(_picks, X, y, name))[0]
        yield Row(f"{name}, pendigits", seconds(time), target="under 5 s", met=time < 5)
