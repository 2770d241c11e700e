"""Runs every kernel on awkward shapes. test_kernel_safety.py starts it with NUMBA_BOUNDSCHECK=1."""

import numpy as np
import pytest
from samples import make_sample
from test_kernel_safety import ALL_KERNELS, reduct

from rsreduce.base.compiled import kernel
from rsreduce.base.lanes import LANES, load_lanes, store
from rsreduce.experiment.linear_svm.screening import plane_between
from rsreduce.relations.neighborhood import Neighborhood, passes, rivals, threads
from rsreduce.relations.neighborhood.all_pairs import close_pairs
from rsreduce.relations.neighborhood.all_pairs import passes as all_pairs
from rsreduce.relations.neighborhood.kernels import listed_pairs, pair_bits, pair_lists
from rsreduce.relations.tolerance import counting, parts
from rsreduce.relations.tolerance import relation as tolerance

# Rows on either side of a block, a word, a group and an outer box; attributes on either side of a tile; classes.
SHAPES = [
    (2, 1, 2),
    (3, 9, 1),
    (31, 7, 4),
    (32, 8, 32),
    (33, 17, 2),
    (64, 50, 3),
    (65, 130, 4),
    (257, 9, 5),
    (513, 4, 2),
    (2049, 3, 3),
]
MIXES = [(("real",), 0), (("real", "grid", "nominal", "constant"), 0.2), (("nominal",), 0), (("nominal",), 0.7)]
# Little room and early switches, so that lists and blocks overflow and small tables take every path.
CRAMPED = [
    (pair_lists, "MOST_PAIRS", 40),
    (pair_bits, "MOST_WORDS", 1),
    (passes, "FEWEST_ROWS_TO_SORT", 0),
    (passes, "MOST_ROWS_TO_LIST", 300),
    (passes, "NEIGHBORS_FOR_WINDOWS", 0),
    (passes, "NEIGHBORS_PER_STRIPE", 0),
    (listed_pairs, "PAIRS_AT_ONCE", 50),
    (rivals, "FEWEST_ROWS", 0),
    (rivals, "FEWEST_ROWS_PER_ATTRIBUTE", 0),
    (rivals, "FEWEST_ROWS_PER_CLASS", 0.1),
    (all_pairs, "FEWEST_ATTRIBUTES_TO_RENEW", 0),
    (close_pairs, "FEWEST_ROWS", 0),
    (close_pairs, "FEWEST_RADII", 1),
    (rivals, "FEWEST_BLOCKS_TO_SHARE", 0),
    (threads, "FEWEST_ROWS_PER_THREAD", 100),
    (tolerance, "MOST_BLOCK_ROWS", 50),
    (counting, "FEWEST_ROWS_TO_ALIGN", 0),
    (parts, "FEWEST_ROWS_TO_COPY", 0),
    (parts, "MOST_GROWTH", 100),
    (parts, "COPIES_PER_ROW", 0),
]

SCANNED = [
    Neighborhood(k=3, similarity=lambda distance: 1 - distance),
    Neighborhood(0.2, similarity=lambda distance: 1 - distance, difference=lambda a, b: a * b),
]


@kernel
def copy_lanes(array, source, target):
    store(array, target, load_lanes(array, source))


def check_that_bounds_are_checked():
    array = np.zeros(2 * LANES)
    copy_lanes(array, LANES, LANES)
    for source, target in [(LANES + 1, 0), (0, LANES + 1), (-1, 0), (0, -1)]:
        with pytest.raises(IndexError):
            copy_lanes(array, source, target)


def run_everything():
    for seed, (n_rows, n_attributes, n_classes) in enumerate(SHAPES):
        for kinds, gaps in MIXES:
            table = make_sample(seed, n_rows, n_attributes, n_classes, kinds, gaps).table()
            for algorithm in [*ALL_KERNELS, "neien"]:
                reduct(algorithm, table)
            for relation in SCANNED:
                granules = relation(table).under([0]).removing(np.array([0]))
                for each in (granules, relation(table).adding(np.arange(n_attributes))):
                    assert each.class_counts.any() and each.class_similarities.any()
                    assert each.has_rival.shape == each.nearest_own.shape


def run_the_svm():
    for n_rows, n_columns in [(100, 1), (3000, 7)]:
        rows = np.random.RandomState(0).rand(n_rows, n_columns)
        plane_between(rows[:3] + 0.1, rows[3:], np.ones(2), 1e-3)
        plane_between(rows[::2] + 0.1, rows[1::2].copy(), np.ones(2), 1e-3)


if __name__ == "__main__":
    check_that_bounds_are_checked()
    run_the_svm()
    run_everything()
    for module, name, value in CRAMPED:
        setattr(module, name, value)
    with threads.using_threads(3):
        run_everything()
