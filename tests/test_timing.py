"""Timing one reduction."""

from itertools import count

import numpy as np

from rsreduce.base.kernel_cache import KernelCache
from rsreduce.base.table import Table
from rsreduce.experiment.timing import MOST_DISCARDED, steady_seconds


def test_the_timing_of_code_that_compiles_in_every_call_ends(monkeypatch):
    calls = count(1)

    def always_compiling(table):
        monkeypatch.setattr(KernelCache, "loads", KernelCache.loads + 1)
        call = next(calls)
        assert call < 100
        return call

    last_call, _, n_timed = steady_seconds(always_compiling, Table(np.eye(2), np.zeros(2, bool), np.arange(2)))
    assert last_call == MOST_DISCARDED + n_timed
