"""The kernels stay inside their arrays, need memory linear in the rows, and can be stopped."""

import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from samples import make_sample

from rsreduce.algorithms import ALGORITHMS
from rsreduce.base import progress, watched
from rsreduce.base.progress import on_pass
from rsreduce.data.preparation.balls import granular_balls
from rsreduce.data.preparation.cacc import cacc_intervals
from rsreduce.relations.neighborhood import Neighborhood, passes, rivals
from rsreduce.relations.neighborhood.threads import using_threads
from rsreduce.relations.tolerance import Tolerance
from rsreduce.relations.tolerance import relation as tolerance

# Between them they use every kernel and every reduction.
ALL_KERNELS = [
    "nrs",
    "arnrje",
    "finen",
    "frfs",
    "gbfgs",
    "mnar",
    "dbsar",
    "rarr",
    "aripa-ivpr",
    "entropy",
    "knnrs",
    "vrnrs",
    "vqrs",
]


def reduct(algorithm, table):
    return list(ALGORITHMS[algorithm].recipe()(table.afresh()).attributes)


def test_no_kernel_reads_or_writes_out_of_bounds():
    script = Path(__file__).with_name("bounds.py")
    environment = os.environ | {"NUMBA_BOUNDSCHECK": "1"}
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("algorithm", "kind", "gaps"),
    [(name, "real", 0.3) for name in ALL_KERNELS] + [("aripa-ilce", "nominal", 0.8), ("entropy", "nominal", 0)],
)
def test_memory_is_linear_in_the_rows(algorithm, kind, gaps, monkeypatch):
    # The room set aside for lists and blocks is linear too, but would hide a matrix at sizes that a test can afford.
    monkeypatch.setattr(passes, "LONGEST_LIST", 4)
    monkeypatch.setattr(rivals, "LONGEST_LIST", 4)
    monkeypatch.setattr(tolerance, "MOST_BLOCKS_PER_ROW", 4)
    n_rows = 6000
    half, whole = (make_sample(1, n, 3, 2, (kind,), gaps).table() for n in (n_rows // 2, n_rows))
    reduct(algorithm, half)
    of_half, of_whole = (peak_bytes(lambda table=table: reduct(algorithm, table)) for table in (half, whole))
    # A matrix of one bit for each pair would put the excess at n² / 16 bytes.
    assert of_whole - 2 * of_half < n_rows**2 / 64
    assert of_whole < n_rows**2 / 4


@pytest.mark.parametrize("algorithm", [*ALL_KERNELS, "neien"])
@pytest.mark.parametrize("gaps", [0, 0.05])
def test_watching_and_slicing_change_nothing(algorithm, gaps, monkeypatch):
    table = make_sample(3, 450, 6, 3, ("real", "grid", "nominal"), gaps).table()
    unwatched = reduct(algorithm, table)
    monkeypatch.setattr(watched, "FEWEST_STEPS_TO_WATCH", 0)
    monkeypatch.setattr(progress, "CELLS_PER_SLICE", 500)
    assert reduct(algorithm, table) == unwatched


def table_of(n_rows, n_attributes, kind="real", gaps=0):
    return make_sample(1, n_rows, n_attributes, 2, (kind,), gaps).table()


def count_on_threads():
    with using_threads(2):
        return Neighborhood(0.5)(table_of(100_000, 8)).under([0]).adding(np.arange(1, 8)).own_count


def cut_finely():
    return cacc_intervals(np.random.RandomState(0).rand(2, 20_000), np.arange(20_000) % 1000, None)


# Each takes from one second to many when it is left alone.
def count_on_bits():
    return Neighborhood(0.5, "chebyshev")(table_of(150_000, 16)).under([0]).adding(np.arange(1, 16)).own_count


def sum_listed_pairs():
    return Neighborhood(1, "chebyshev")(table_of(2900, 2000)).under([0]).adding(np.arange(1, 2000)).own_similarity


LONG_PASSES = {
    "counts on bits": count_on_bits,
    "listed pairs": sum_listed_pairs,
    "walk": lambda: Neighborhood(0.5)(table_of(100_000, 8)).under([0]).adding(np.arange(1, 8)).own_count,
    "scan": lambda: Neighborhood(k=5)(table_of(100_000, 8)).under([0]).adding(np.arange(1, 8)).has_rival,
    "first rival": lambda: Neighborhood(0.4)(table_of(150_000, 24)).under_all_attributes.has_rival,
    "threads": count_on_threads,
    "separations": lambda: Neighborhood(0.1, "chebyshev")(table_of(150_000, 16)).under_all_attributes.separations,
    "paired attributes": lambda: Neighborhood(0.1)(table_of(150_000, 16)).shared_neighbor_pairs(),
    "tolerance": lambda: Tolerance()(table_of(60_000, 40, "nominal", 0.6)).under_all_attributes.own_count,
    "balls": lambda: granular_balls(table_of(100_000, 30), 1.0),
    "cacc": cut_finely,
}


@pytest.mark.parametrize("name", LONG_PASSES)
def test_a_long_pass_reports_and_stops_before_its_end(name, monkeypatch):
    def press_ctrl_c(_):
        if running:
            raise KeyboardInterrupt

    def run_on_threads(kernel, arguments_of_each):
        def spy(*arguments):
            running.append(kernel)
            result = kernel(*arguments)
            running.pop()
            watches.append(arguments[-1].copy())
            return result

        return real(
            spy if kernel.__name__ not in ("_arrange", "_fill", "_copy_to_tiles") else kernel, arguments_of_each
        )

    real, running, watches = watched.run_on_threads, [], []
    monkeypatch.setattr(watched, "run_on_threads", run_on_threads)
    monkeypatch.setattr(passes, "run_on_threads", run_on_threads)
    monkeypatch.setattr(watched, "SECONDS_BETWEEN_REPORTS", 0.005)
    token = on_pass.set(press_ctrl_c)
    try:
        with pytest.raises(KeyboardInterrupt):
            LONG_PASSES[name]()
    finally:
        on_pass.reset(token)
    stopped, done, total = watches[-1][:3]
    assert stopped
    assert not running
    assert done < total / 2


def test_ctrl_c_inside_the_compiler_is_not_lost(tmp_path):
    (tmp_path / "interrupted.py").write_text("""
import signal
from numba.core.codegen import JITCodeLibrary
from rsreduce.base.compiled import kernel

signal.signal(signal.SIGINT, signal.default_int_handler)
hook = JITCodeLibrary._object_compiled_hook.__func__

def interrupted_hook(cls, *arguments):
    signal.raise_signal(signal.SIGINT)
    hook(cls, *arguments)

JITCodeLibrary._object_compiled_hook = classmethod(interrupted_hook)

@kernel
def double(x):
    return 2 * x

try:
    double(1)
except KeyboardInterrupt:
    print("stopped")
""")
    done = subprocess.run([sys.executable, tmp_path / "interrupted.py"], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("stopped", "")
