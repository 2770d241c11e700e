"""Times one peer on one table. It runs in the peer's environment, and imports nothing else."""

import io
import pickle
import sys
from pathlib import Path
from typing import Any

import numpy as np

from bench.measuring import cpu_timed, peak_memory, timed

MOST_COLUMNS_TO_WARM_UP = 100


def frfs(X: Any, y: Any) -> Any:
    from frlearn.feature_preprocessors import FRFS

    return np.flatnonzero(FRFS(owa_weights=lambda k: np.r_[1.0, np.zeros(k - 1)])(X, y).selection)


def entropy(X: Any, y: Any, seed: int = 0) -> Any:
    from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
    from skrough.disorder_measures import entropy as disorder

    return get_approx_reduct_greedy_heuristic(X, y, disorder, epsilon=0.0, seed=seed)[0].attrs


def relieff(X: Any, y: Any) -> Any:
    from fast_select import ReliefF

    return ReliefF(10, discrete_limit=0, n_neighbors=10, backend="cpu", n_jobs=1).fit(X, y).top_features_


def mrmr(X: Any, y: Any) -> Any:
    from fast_select import mRMR

    return mRMR(10, backend="cpu").fit(X, y).top_features_


def our_frfs(X: Any, y: Any) -> Any:
    from rsreduce import reduce

    return reduce(X, y, "frfs", threads=1).attributes


if __name__ == "__main__":
    jobs: dict[str, Any] = {each.__name__: each for each in (frfs, entropy, relieff, mrmr, our_frfs)}
    exchange = Path(sys.argv[1])
    name, arrays = pickle.loads(exchange.read_bytes())
    job, table = jobs[name], dict(np.load(io.BytesIO(arrays)))
    some = slice(None, None, len(table["y"]) // 40)
    job(table["X"][some, :MOST_COLUMNS_TO_WARM_UP].copy(), table["y"][some].copy())
    before = peak_memory()
    seconds, attributes = (cpu_timed if job in (relieff, mrmr) else timed)(lambda: job(table["X"], table["y"]))
    memory = {"peak": peak_memory(), "added": peak_memory() - before}
    # scikit-rough breaks ties at random, so it has several right answers.
    answers = [entropy(table["X"], table["y"], seed) for seed in range(20)] if job is entropy else [attributes]
    subsets = [sorted(map(int, each)) for each in answers]
    exchange.write_bytes(pickle.dumps({"seconds": seconds, "answers": subsets} | memory))
