"""Sharing one walk over the rows between threads. Rows are independent, so no result depends on their number."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numba

from rsreduce.base.lanes import BLOCK
from rsreduce.relations.neighborhood.kernels.found import room_for
from rsreduce.relations.neighborhood.kernels.pair_lists import PairLists
from rsreduce.relations.neighborhood.kernels.walk import Share

FEWEST_ROWS_PER_THREAD = 1500
_threads = ContextVar("threads", default=1)


@contextmanager
def using_threads(count: int | None) -> Iterator[None]:
    """None takes Numba's number, which is every core unless joblib or the user has lowered it."""
    token = _threads.set(count or numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]
    try:
        yield
    finally:
        _threads.reset(token)


def thread_count(n_rows: int) -> int:
    """How many threads share a pass over so many rows."""
    return max(1, min(_threads.get(), n_rows // FEWEST_ROWS_PER_THREAD))


def shares_of(kept: PairLists, alone: bool = False) -> list[Share]:
    """One share for each thread, with its own stretch of the lists to fill. With `alone`, there is one."""
    n_rows = len(kept.length)
    count = 1 if alone else thread_count(n_rows)
    most_found = n_rows + BLOCK  # the last row repeats to fill its block
    if count == 1:
        return [Share(0, 1, kept, 0, room_for(most_found))]
    ends = [len(kept.rows) * thread // count for thread in range(count + 1)]
    return [
        Share(thread, count, kept._replace(rows=kept.rows[: ends[thread + 1]]), ends[thread], room_for(most_found))
        for thread in range(count)
    ]
