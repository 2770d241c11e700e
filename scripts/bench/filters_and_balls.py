"""The filters against fast-select, and the clustering baselines against their literal versions in tests/."""

import sys
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from bench import peers, tables
from bench.families import alone
from bench.measuring import Row, cpu_timed, faster_by, seconds
from rsreduce.algorithms import ALGORITHMS
from rsreduce.base.table import Table
from rsreduce.data.preparation.discrete import discretised
from rsreduce.data.preparation.three_levels import ThreeLevels

TESTS = Path(__file__).parents[2] / "tests"


def _within(limit: int, key: str, algorithm: str, **params: str) -> Row:
    time, result = cpu_timed(partial(alone, *tables.arrays(key), algorithm, **params))
    job, size = ", ".join([algorithm, *params.values(), key]), f"{len(result.attributes)} attributes"
    return Row(job, seconds(time), result=size, target=f"{limit} s", met=time < limit)


def _on_a_checked_table(algorithm: str, table: Table) -> None:
    ALGORITHMS[algorithm].recipe()(table.afresh())


def balls() -> Iterator[Row]:
    """plnrs, gbrs and gbnrs against their literal versions in NumPy. CPU time on one thread."""
    sys.path.append(str(TESTS))
    X, y = tables.arrays("segmentation")
    plain = import_module("literal").Plain(X, y)
    for algorithm, limit in (("plnrs", 20), ("gbrs", 20), ("gbnrs", 5)):
        tables.warmed(algorithm)
        ours, result = cpu_timed(partial(alone, X, y, algorithm))
        literal, attributes = cpu_timed(partial(getattr(import_module("literal_balls"), algorithm), plain))
        yield faster_by(f"{algorithm}, segmentation", ours, literal, 20, result.attributes == attributes)
        yield _within(limit, "pendigits", algorithm)


def filters() -> Iterator[Row]:
    """Ten picks against fast-select 0.3.0, whose mRMR is given our levels ready cut. CPU time on one thread."""
    for algorithm in ("relieff", "mrmr", "fcbf", "cfs"):
        tables.warmed(algorithm)
    for key in ("twonorm", "prostate"):
        X, y = tables.arrays(key)
        table = Table(X, np.zeros(X.shape[1], bool), y)
        levels = discretised(table, ThreeLevels()).codes
        for algorithm, for_peer in (("relieff", X), ("mrmr", levels)):
            # It is compiled for the memory layout that it warms up on.
            peer = peers.timed_peer(peers.python_with("fast-select"), algorithm, for_peer.copy(order="C"), y)
            ours, result = cpu_timed(partial(alone, X, y, algorithm))
            same = sorted(result.attributes) in peer["answers"]
            yield faster_by(f"{algorithm}, {key}", ours, peer["seconds"], 2, same)
            ours = cpu_timed(partial(_on_a_checked_table, algorithm, table))[0]
            yield Row("the same, without checking the input", seconds(ours), result=f"{peer['seconds'] / ours:.1f}×")
    yield _within(1, "prostate", "relieff")
    for criterion in ("mid", "jmi", "cmim"):
        yield _within(1, "prostate", "mrmr", criterion=criterion)
    yield _within(1, "prostate", "fcbf")
    yield _within(1, "prostate", "cfs")
