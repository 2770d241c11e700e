"""Timing, peak memory, and the rows of the benchmark's tables."""

import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    job: str
    ours: str
    other: str = ""
    result: str = ""
    target: str = ""
    met: bool | None = None
    agrees: bool | None = None


def _kernels_loaded() -> int:
    """How many this process has loaded or compiled. A peer's process has none of ours."""
    module = sys.modules.get("rsreduce.base.kernel_cache")
    return module.KernelCache.loads if module else 0


def timed(
    work: Callable[[], T], budget: float = 0.4, clock: Callable[[], float] = time.perf_counter
) -> tuple[float, T]:
    """The least time of as many runs as fit in `budget` seconds, and the result.

    The first run does not count if a kernel was loaded or compiled during it.
    """
    times: list[float] = []

    def run_once() -> T:
        start = clock()
        result = work()
        times.append(clock() - start)
        return result

    loaded = _kernels_loaded()
    result = run_once()
    if _kernels_loaded() != loaded:
        times.clear()
    while sum(times) < budget or not times:
        result = run_once()
    return min(times), result


def cpu_timed(work: Callable[[], T], budget: float = 0.4) -> tuple[float, T]:
    """The same in CPU time, which other processes disturb less."""
    return timed(work, budget, time.process_time)


def seconds(value: float) -> str:
    return f"{value * 1000:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def faster_by(job: str, ours: float, other: float, least: float | None, agrees: bool | None = None) -> Row:
    """The row of a job that should be at least so many times quicker than the other. None is no target."""
    ratio = other / ours
    target, met = (f"{least}×", ratio >= least) if least else ("", None)
    result = f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:#.3g}×"
    return Row(job, seconds(ours), seconds(other), result, target, met, agrees)


def slower_by(job: str, ours: float, other: float, most: float | None, agrees: bool | None = None) -> Row:
    """The row of a job that may take at most so many times as long as the other. None is no target."""
    ratio = ours / other
    target, met = (f"{most} times", ratio <= most) if most else ("", None)
    return Row(job, seconds(ours), seconds(other), f"{ratio:#.3g} times", target, met, agrees)


def gigabytes(value: float) -> str:
    return f"{value:.2f} GB"


def peak_memory() -> float:
    """This process's peak resident size, in GB."""
    if sys.platform == "linux":  # getrusage would start from the parent's peak
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e9
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset / 1e9
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e9


def _with_peak(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    return work(*arguments), peak_memory()


def in_a_new_process(work: Callable[..., T], *arguments: Any) -> tuple[T, float]:
    """The result, and the whole process's peak memory with the interpreter and the input in it."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def command(*arguments: object, budget: float = 0) -> tuple[float, str]:
    """The time of `rsreduce ARGUMENTS`, and what it prints."""
    words = [sys.executable, "-m", "rsreduce", *map(str, arguments)]
    spent, ended = timed(lambda: subprocess.run(words, capture_output=True, encoding="utf-8"), budget)
    if ended.returncode:
        raise RuntimeError(f"{' '.join(words)} failed:\n{ended.stderr}")
    return spent, ended.stdout
