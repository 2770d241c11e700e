"""Long kernels that report their progress and obey Ctrl-C.

Python handles no signal while its main thread is in compiled code. So a call that may be long runs on another
thread, and takes a *watch* as its last argument: a small array that it shares with the waiting caller. The kernel
calls `goes_on` before it changes anything and at every turn of its outer loop, and returns when that says no.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np
from numba import types

from rsreduce.base.compiled import inlined
from rsreduce.base.lanes import intrinsic
from rsreduce.base.progress import report_pass
from rsreduce.base.table import Array

# A call of fewer steps, each about one comparison of two values, ends too soon to be worth a thread.
FEWEST_STEPS_TO_WATCH = 500_000_000
STEPS_PER_RANDOM_READ = 100  # a read that misses the cache is worth about this many
SECONDS_BETWEEN_REPORTS = 0.1

_STOP, _DONE, _TOTAL = range(3)  # the places in a watch
_WATCH_SIZE = 16  # keeps the watches of two threads out of each other's cache lines


@inlined
def goes_on(watch: Array, done: int, total: int) -> bool:
    """Record that `done` parts of `total` are done, and say whether the caller still waits for the rest."""
    watch[_DONE], watch[_TOTAL] = done, total
    return not is_stopped(watch)


@intrinsic
def is_stopped(_: Any, watch: Any) -> tuple[Any, Any]:
    """Whether the caller has stopped waiting. The load is atomic, or the optimiser would lift it out of loops."""

    def generate(context: Any, builder: Any, _: Any, values: Any) -> Any:
        data = context.make_array(watch)(context, builder, values[0]).data
        flag = builder.gep(data, [context.get_constant(types.intp, _STOP)])
        return builder.load_atomic(flag, "monotonic", align=8)

    return types.int64(watch), generate


def run_watched(kernel: Callable[..., Any], *arguments: Any, most_steps: float) -> Any:
    """Call a kernel with a watch after the arguments. `most_steps` is a rough bound on its work."""
    if most_steps < FEWEST_STEPS_TO_WATCH:
        return kernel(*arguments, np.zeros(_WATCH_SIZE, np.int64))
    return run_on_threads(kernel, [arguments])[0]


def run_on_threads(kernel: Callable[..., Any], arguments_of_each: Sequence[Sequence[Any]]) -> list[Any]:
    """Call a kernel on several threads at once, each with a watch after its own arguments."""
    watches = np.zeros((len(arguments_of_each), _WATCH_SIZE), np.int64)
    # A call that is stopped from the start does nothing but compile the kernel here, where Ctrl-C can end that.
    watches[:, _STOP] = True
    kernel(*arguments_of_each[0], watches[0])
    watches[:, _STOP] = False
    with ThreadPoolExecutor(len(watches)) as pool:
        try:
            calls = [pool.submit(kernel, *each, watch) for each, watch in zip(arguments_of_each, watches, strict=True)]
            while wait(calls, SECONDS_BETWEEN_REPORTS).not_done:
                done, total = int(watches[:, _DONE].sum()), int(watches[:, _TOTAL].sum())
                report_pass(done / max(1, total))
        finally:
            watches[:, _STOP] = True
    return [call.result() for call in calls]
