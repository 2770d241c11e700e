"""Times sweeps with release 0.1.0. It runs in that release's folder, so `rsreduce` here is the old package."""

import pickle
import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from bench.measuring import cpu_timed


def _subsets(algorithm: str, radii: list[float], values: Any, nominal: Any, labels: Any, seed: int) -> list[list[int]]:
    table = import_module("rsreduce.table").Table(values, nominal, labels, seed=seed)
    recipe = import_module("rsreduce.algorithms").ALGORITHMS[algorithm].recipe
    return [sorted(map(int, recipe(radius=radius)(table).attributes)) for radius in radii]


if __name__ == "__main__":
    exchange = Path(sys.argv[1])
    algorithm, radii, tables = pickle.loads(exchange.read_bytes())
    for shape in ((500, 3), (8, 130)):  # loads the kernels for tall tables and for wide ones
        values = np.random.RandomState(0).rand(*shape)
        _subsets(algorithm, radii, values, np.zeros(shape[1], bool), (values[:, 0] > values[:, 1]).astype(int), 0)
    answers = [cpu_timed(partial(_subsets, algorithm, radii, *table), 0) for table in tables]
    exchange.write_bytes(pickle.dumps(answers))
