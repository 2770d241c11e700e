"""The peak memory of a command, with all the processes that it starts."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import psutil

T = TypeVar("T")


def _bytes_held_by_children() -> int:
    """Pages that several of them share count once, where the system can tell (Linux), and otherwise for each."""
    resident, shares = [0], 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):  # it has just ended
            memory = process.memory_full_info()
            resident.append(memory.rss)
            shares += getattr(memory, "pss", memory.rss)
    # The shares leave out a part of the libraries that this process has loaded too.
    return max(shares, *resident)


def with_peak_of_children(work: Callable[[], T], every: float = 0.02) -> tuple[T, float]:
    """The result, and the most GB that the processes it starts held together, looking every so many seconds."""
    samples, over = [0], threading.Event()

    def look() -> None:
        while not over.wait(every):
            samples.append(_bytes_held_by_children())

    looking = threading.Thread(target=look)
    looking.start()
    try:
        result = work()
    finally:
        over.set()
        looking.join()
    return result, max(samples) / 1e9
