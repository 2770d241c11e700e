"""The algorithms, one file of recipes for each family."""

from rsreduce.algorithms import classical, controls, granular, incomplete, neighborhood
from rsreduce.algorithms.registry import ALGORITHMS, Algorithm, algorithm_named

__all__ = [
    "ALGORITHMS",
    "Algorithm",
    "algorithm_named",
    "classical",
    "controls",
    "granular",
    "incomplete",
    "neighborhood",
]
