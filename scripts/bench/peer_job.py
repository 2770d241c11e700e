"""Times one peer on one table. It runs in the peer's environment, where rsreduce is not installed."""

import json
import sys
from typing import Any

import numpy as np

from bench.measuring import peak_memory, timed


def frfs(X: Any, y: Any) -> Any:
    from frlearn.feature_preprocessors import FRFS

    return np.flatnonzero(FRFS(owa_weights=lambda k: np.r_[1.0, np.zeros(k - 1)])(X, y).selection)


def entropy(X: Any, y: Any) -> Any:
    from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
    from skrough.disorder_measures import entropy as disorder

    return get_approx_reduct_greedy_heuristic(X, y, disorder, epsilon=0.0, seed=0)[0].attrs


if __name__ == "__main__":
    job, table = {"frfs": frfs, "entropy": entropy}[sys.argv[1]], dict(np.load(sys.argv[2]))
    some = slice(None, None, len(table["y"]) // 40)
    job(table["X"][some].copy(), table["y"][some].copy())
    before = peak_memory()
    seconds, attributes = timed(lambda: job(table["X"], table["y"]))
    memory = {"peak": peak_memory(), "added": peak_memory() - before}
    print(json.dumps({"seconds": seconds, "attributes": sorted(map(int, attributes))} | memory))
