"""A way for the command line to watch long work without every layer passing it along."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# Called with the number of subsets just scored, or of rows just read. A count of 0 says that work goes on.
on_progress: ContextVar[Callable[[int], object]] = ContextVar("on_progress", default=lambda _: None)
# Called several times a second during one long pass over a table, with the share of it that is done.
on_pass: ContextVar[Callable[[float], object]] = ContextVar("on_pass", default=lambda _: None)

CELLS_PER_SLICE = 500_000


@contextmanager
def listening(count: Callable[[int], object], note_pass: Callable[[float], object]) -> Iterator[None]:
    """Inside this block, `count` stands for `on_progress` and `note_pass` for `on_pass`."""
    counts, passes = on_progress.set(count), on_pass.set(note_pass)
    try:
        yield
    finally:
        on_progress.reset(counts)
        on_pass.reset(passes)


def report_pass(share: float) -> None:
    """Say that a long pass goes on, and how far it is."""
    on_pass.get()(share)
    on_progress.get()(0)


def in_slices(length: int, cells_each: int) -> Iterator[slice]:
    """Cut a range of rows or columns into short pieces of work, between which Python notices Ctrl-C."""
    step = max(1, CELLS_PER_SLICE // max(1, cells_each))
    for start in range(0, length, step):
        if start:
            report_pass(start / length)
        yield slice(start, min(start + step, length))
