"""How near the neighborhood kernels come to what the processor can do, and what AVX2 makes of them."""

import os
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any
from unittest.mock import patch

import numba
import numpy as np
from llvmlite import binding

from bench import tables
from bench.families import alone
from bench.measuring import Row, in_a_new_process, slower_by, timed
from rsreduce.base.lanes import BLOCK, aligned, fill_block, if_at_most, load_block, minus, plus, store, times
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.encoding import encode
from rsreduce.relations.neighborhood import Neighborhood

# Without features of its own, LLVM takes those of the processor named.
_FOR_AVX2 = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
COMPARED = [
    ("nrs", "pendigits"),
    ("nrs", "twonorm"),
    ("nrs", "magic"),
    ("arnrje", "twonorm"),
    ("frfs", "twonorm"),
    ("mnar", "twonorm"),
    ("neien", "prostate"),
]


@numba.njit
def _arithmetic_alone(values: Array, rounds: int, out: Array) -> None:
    """The five operations of a pair test, on values that stay in the nearest cache."""
    count = fill_block(0.0)
    for centre in range(rounds):
        for offset in range(0, len(values), BLOCK):
            difference = minus(load_block(values, offset), centre * 1e-6)
            count = if_at_most(plus(times(difference, difference), 0.01), 0.5, plus(count, 1.0), count)
    store(out, 0, count)


def _count_rivals(table: Table) -> Array:
    """At this radius every pair is a neighbor under the first attribute, so every pair is tested."""
    return Neighborhood(1.0)(table).plus([0]).adding(np.arange(1, table.n_attributes)).rival_count


def _against_the_limit() -> Iterator[Row]:
    values, rounds = aligned(2048), 100_000
    values[:] = np.linspace(0, 1, len(values))
    _arithmetic_alone(values, 1, np.empty(BLOCK))  # compiles
    limit = len(values) * rounds / timed(lambda: _arithmetic_alone(values, rounds, np.empty(BLOCK)))[0]
    for n_rows, n_candidates in ((1000, 16), (8000, 16), (8000, 64)):
        table = encode(*tables.clusters(n_rows, n_candidates + 1, 2)).table
        rate = 2 * np.bincount(table.labels).prod() * n_candidates / timed(partial(_count_rivals, table))[0]
        job = f"counting rivals, {n_rows:,} rows, {n_candidates} candidates, against the limit"
        yield Row(job, f"{rate / 1e9:.1f} billion/s", f"{limit / 1e9:.1f} billion/s", f"{rate / limit:.0%}")


def _reducts(jobs: list[tuple[str, str]]) -> list[tuple[float, Any]]:
    """The time of each, and its picks with the score after each."""
    found = []
    for algorithm, key in jobs:
        work = partial(alone, *tables.arrays(key), algorithm)
        time, result = timed(work)
        found.append((time, (result.attributes, result.scores)))
    return found


def _on_avx2() -> Iterator[Row]:
    native = _reducts(COMPARED)
    with patch.dict(os.environ, _FOR_AVX2):
        narrow = in_a_new_process(_reducts, COMPARED)[0]
    ratios = []
    for (algorithm, key), (time, answer), (native_time, native_answer) in zip(COMPARED, narrow, native, strict=True):
        ratios.append(time / native_time)
        yield slower_by(f"{algorithm}, {key}, AVX2 against native", time, native_time, None, answer == native_answer)
    yield Row("geometric mean, and the worst", "", result=f"{geometric_mean(ratios):.2f} and {max(ratios):.2f} times")


def kernels() -> Iterator[Row]:
    """Pair tests a second on one core, against the limit: the arithmetic alone. A test is one pair of rows under one
    candidate attribute. Then, on a processor with AVX-512, whole reducts with the kernels compiled for AVX2.
    """
    yield from _against_the_limit()
    if binding.get_host_cpu_features().get("avx512f"):
        yield from _on_avx2()
