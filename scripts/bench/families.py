"""Each family of algorithms against its baseline and its targets. One thread, unless a row says otherwise."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from statistics import geometric_mean, mean
from typing import Any

import numpy as np

from bench import tables
from bench.baselines import kd_tree_nrs, matrix_reduct
from bench.measuring import Row, faster_by, gigabytes, in_a_new_process, seconds, slower_by, timed
from rsreduce import load_dataset, reduce
from rsreduce.base.table import Array
from rsreduce.data.preparation.discrete import discretised
from rsreduce.data.preparation.discretisers import Discretiser
from rsreduce.data.preparation.encoding import encode

YAN = ("audiology", "breast-cancer-wisconsin", "dermatology", "soybean-large")
alone = partial(reduce, threads=1)


def _against_the_tree(key: str, radius: float, least: int) -> tuple[Row, float]:
    X, y = tables.arrays(key)
    ours, result = timed(lambda: alone(X, y, "nrs", radius=radius, prune=False), 0.8)
    theirs, picks = timed(lambda: kd_tree_nrs(X, y, radius))
    job = f"unpruned nrs, {key}, radius {radius}"
    return faster_by(job, ours, theirs, least, picks == result.attributes), theirs / ours


def _largest_peak_on_letter() -> None:
    X, y = tables.arrays("letter")
    for algorithm, radius in [
        ("nrs", 0.05),
        ("nrs", 0.3),
        ("nrs", 1),
        ("arnrje", 0.15),
        ("arnrje", 1),
        ("finen", 0.3),
        ("neien", 0.7),
    ]:
        alone(X, y, algorithm, radius=radius)


def neighborhood() -> Iterator[Row]:
    """Against a k-d tree for each class and candidate."""
    for key in ("wdbc", "segmentation"):
        yield _against_the_tree(key, 0.15, 15)[0]
    ratios = []
    for key in ("pendigits", "twonorm", "letter", "magic"):
        for radius in (0.05, 0.15, 0.3):
            row, ratio = _against_the_tree(key, radius, 25)
            ratios.append(ratio)
            yield row
    gain = geometric_mean(ratios)
    yield Row("geometric mean of those twelve", "", result=f"{gain:.1f}×", target="75×", met=gain >= 75)
    for key in ("wdbc", "segmentation", "pendigits", "twonorm"):
        X, y = tables.arrays(key)
        arnrje, nrs = (timed(partial(alone, X, y, name))[0] for name in ("arnrje", "nrs"))
        yield slower_by(f"arnrje against nrs, {key}", arnrje, nrs, 10)
    genes = load_dataset("prostate")
    for name, min_gain in product(("neien", "finen"), (0.01, 0.001)):
        work = (partial(alone, *genes, name, radius=radius, min_gain=min_gain) for radius in (0.15, 0.5, 0.85))
        slowest = max(timed(each, 0)[0] for each in work)
        job = f"{name}, 12,600 prostate genes, min_gain {min_gain}, slowest of radii 0.15, 0.5, 0.85"
        yield Row(job, seconds(slowest), target="1 s", met=slowest < 1)
    peak = in_a_new_process(_largest_peak_on_letter)[1]
    yield Row("peak memory, letter, radii 0.05 to 1", gigabytes(peak), target="1 GB", met=peak < 1)


def _on_random_codes(shape: tuple[int, int], algorithm: str) -> float:
    X, y = tables.random_codes(*shape)
    tables.warmed(algorithm)
    alone(*tables.random_codes(5000, 30), algorithm)  # the kernels for gaps
    return timed(lambda: alone(X, y, algorithm), 1)[0]


def _on_large_tables(name: str) -> Iterator[Row]:
    """Only aripa-ilce has targets for its growth."""
    most_by_rows, most_by_columns = (20, 15) if name == "aripa-ilce" else (None, None)

    def measured(n_rows: int, n_columns: int) -> tuple[float, float]:
        return in_a_new_process(_on_random_codes, (n_rows, n_columns), name)

    tall, wide = measured(1_000_000, 30), measured(1000, 200_000)
    for size, (time, peak), most in (("1,000,000 × 30", tall, 30), ("1,000 × 200,000", wide, 20)):
        ours, met = f"{seconds(time)}, {gigabytes(peak)}", time < most and peak < 4
        yield Row(f"{name}, {size}", ours, target=f"{most} s, 4 GB", met=met)
    yield slower_by(f"{name}, 1,000,000 against 100,000 rows", tall[0], measured(100_000, 30)[0], most_by_rows)
    if most_by_columns:
        times = measured(1000, 100_000)[0], measured(1000, 10_000)[0]
        yield slower_by(f"{name}, 100,000 against 10,000 columns of 1,000 rows", *times, most_by_columns)


def incomplete() -> Iterator[Row]:
    """Against n × n boolean matrices in NumPy, which are handed the values already discretised."""
    for key in YAN:
        X, y = tables.arrays(key)
        codes = discretised(encode(X, y).table, Discretiser(max_intervals=None)).codes
        for name in ("ipr", "ilce"):
            ours, result = timed(partial(alone, X, y, f"aripa-{name}", max_intervals=None))
            theirs, picks = timed(partial(matrix_reduct, np.where(codes == 0, np.nan, codes), y, name))
            yield faster_by(f"aripa-{name}, {key}", ours, theirs, 30, picks == result.attributes)
        yield Row(f"ivpr, {key}", seconds(timed(partial(alone, X, y, "ivpr", max_intervals=None))[0]))
    for key, most in (("mushroom", 0.03), ("adult", 1)):
        X, y = load_dataset(key)
        for name in ("aripa-ipr", "aripa-ilce"):
            time = timed(partial(alone, X, y, name))[0]
            yield Row(f"{name}, {key}", seconds(time), target=seconds(most), met=time < most)
        yield Row(f"ivpr, {key}", seconds(timed(partial(alone, X, y, "ivpr"))[0]))
    for name in ("aripa-ipr", "aripa-ilce"):
        yield from _on_large_tables(name)
    time, peak = in_a_new_process(_on_random_codes, (100_000, 30), "ivpr")
    yield Row("ivpr, 100,000 × 30", f"{seconds(time)}, {gigabytes(peak)}")


def _mean_over_radii(key: str, algorithm: str) -> float:
    X, y = tables.arrays(key)
    training = np.arange(len(y)) % 10 > 0
    tables.warmed(algorithm)
    return mean(
        timed(partial(alone, X[training], y[training], algorithm, radius=step / 50), 0)[0] for step in range(1, 21)
    )


def granular() -> Iterator[Row]:
    """The mean over the radii 0.02 to 0.40, on nine tenths of the rows, with nothing shared between radii."""
    for key in ("pendigits", "twonorm"):
        for name in ("gbfgs", "dbsar", "kcr", "ag", "esar", "mnar", "rarr"):
            (time, peak), most = in_a_new_process(_mean_over_radii, key, name), 0.5 if name == "gbfgs" else 1
            yield Row(
                f"{name}, {key}",
                f"{seconds(time)}, {gigabytes(peak)}",
                target=f"{most} s, 1 GB",
                met=time <= most and peak < 1,
            )


def pruning() -> Iterator[Row]:
    """`nrs` with its pruning against `nrs` without. The generated tables have 20 columns, and three carry the class."""
    inputs: dict[str, Any] = {f"{n_rows:,} rows": tables.three_signals(n_rows) for n_rows in (40_000, 100_000)}
    for name, (X, y) in (inputs | {"adult": load_dataset("adult")}).items():
        (pruned, kept), (unpruned, picked) = (timed(partial(alone, X, y, "nrs", prune=on), 1) for on in (True, False))
        job = f"{name}, where pruning leaves {len(kept.attributes)} of {len(picked.attributes)} picks"
        yield slower_by(job, pruned, unpruned, 2)


def _on_threads(table: tuple[Array, Array], threads: int) -> tuple[float, list[int]]:
    X, y = table
    reduce(X[:20_000], y[:20_000], "nrs", threads=threads)  # some kernels serve only large tables
    time, result = timed(lambda: reduce(X, y, "nrs", threads=threads), 0)
    return time, result.attributes


def threads() -> Iterator[Row]:
    """One large reduct on two threads."""
    table = tables.clusters(100_000, 20, 2)
    ((one, first), _), ((two, second), peak) = (in_a_new_process(_on_threads, table, count) for count in (1, 2))
    job = "nrs, 100,000 × 20, ten columns carry the class"
    yield Row(job, f"{seconds(two)}, {gigabytes(peak)}", target="10 s, 2 GB", met=two < 10 and peak < 2)
    yield faster_by("the same, against one thread", two, one, 1.7, first == second)
    (time, _), peak = in_a_new_process(_on_threads, tables.three_signals(300_000), 2)
    job = "nrs, 300,000 × 20, three columns carry the class"
    yield Row(job, f"{seconds(time)}, {gigabytes(peak)}", target="30 s", met=time <= 30)
