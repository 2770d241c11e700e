"""Showing the library's log, and that long work is under way. All of it goes to standard error."""

import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from rsreduce.base.progress import listening

_DELAY_SECONDS = 2
_REDRAW_SECONDS = 0.5


class _AboveBars(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        from tqdm import tqdm

        tqdm.write(self.format(record), file=sys.stderr)


@contextmanager
def showing_log() -> Iterator[None]:
    """The messages of the logger `rsreduce`, as plain lines."""
    logger, handler = logging.getLogger("rsreduce"), _AboveBars()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)


@contextmanager
def counting(verb: str, unit: str) -> Iterator[None]:
    """A counter that appears once the work has taken two seconds. Its clock moves even while nothing is counted."""
    over, counted, share_of_pass = threading.Event(), 0, None

    def count(more: int) -> None:
        nonlocal counted, share_of_pass
        if more:
            counted, share_of_pass = counted + more, None

    def note_pass(share: float) -> None:
        nonlocal share_of_pass
        share_of_pass = share

    def draw() -> None:
        if over.wait(_DELAY_SECONDS):  # tqdm's own delay ends with the first line of the log
            return
        from tqdm import tqdm

        with tqdm(desc=verb, unit=f" {unit}", initial=counted, leave=False, miniters=0, smoothing=0) as bar:
            while not over.wait(_REDRAW_SECONDS):
                bar.set_postfix_str("" if share_of_pass is None else f"this pass {share_of_pass:.0%}", refresh=False)
                bar.update(counted - bar.n)

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        with listening(count, note_pass):
            yield
    finally:
        over.set()
        drawer.join()


def showing_progress() -> AbstractContextManager[None]:
    """A counter for a search."""
    return counting("Scored", "subsets")
