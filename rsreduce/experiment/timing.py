"""How long a reduction takes on its own."""

from collections.abc import Callable
from time import perf_counter

from rsreduce.base.kernel_cache import KernelCache
from rsreduce.base.table import Table
from rsreduce.search.reducer import Reduct

SHORT_SECONDS = 0.05  # a longer reduction is timed once
STEADY = 1.03  # the most that the third quickest run may take, as a multiple of the quickest
MOST_RUNS = 30
MOST_DISCARDED = 5  # a user's code may compile something new in every call


def steady_seconds(
    reducer: Callable[[Table], Reduct], table: Table, before_each: Callable[[], object] = lambda: None
) -> tuple[Reduct, float, int]:
    """The reduct, the least time of its runs, and their number.

    A short reduction is repeated until its three quickest runs agree, since one interruption would swamp it.
    A run during which a kernel was loaded or compiled does not count, unless that keeps happening.
    """
    times: list[float] = []
    n_discarded = 0
    while len(times) < MOST_RUNS:
        before_each()
        alone, kernels_loaded = table.afresh(), KernelCache.loads
        start = perf_counter()
        reduct = reducer(alone)
        seconds = perf_counter() - start
        if KernelCache.loads != kernels_loaded and n_discarded < MOST_DISCARDED:
            n_discarded += 1
            continue
        times = sorted([*times, seconds])
        if times[0] > SHORT_SECONDS or (len(times) >= 3 and times[2] <= STEADY * times[0]):
            break
    return reduct, times[0], len(times)
