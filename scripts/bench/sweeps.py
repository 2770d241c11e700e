"""What song2023 spends most on: the sweeps of `mnar` and `gbfgs`, and the linear SVM that judges their subsets."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from sklearn.svm import SVC

from bench import peers
from bench.measuring import Row, cpu_timed, faster_by
from rsreduce.base.table import Array
from rsreduce.data.catalog import catalog_keys
from rsreduce.data.preparation.coordinates import Coordinates
from rsreduce.experiment.cases import Split, load_case
from rsreduce.experiment.classifiers import classifier_named
from rsreduce.experiment.plan import make_plan
from rsreduce.experiment.reducing import Reductions

RADII = [step / 50 for step in range(1, 21)]
DEAREST = ("twonorm", "waveform", "pendigits")


def _first_fold(key: str) -> Split:
    plan = make_plan({"datasets": key, "algorithms": "none", "cv": {"folds": 10, "repeats": 1}})
    return load_case(plan, plan.cases[0]).split(plan.protocols["main"], 0, 0)


def _sweep(key: str, algorithm: str) -> tuple[float, list[list[int]]]:
    """The CPU seconds and the subset at each radius, as a run's task computes them on the first fold."""
    case = make_plan({"datasets": key, "algorithms": [{"name": algorithm, "radius": RADII}]}).cases[0]
    training = _first_fold(key).training

    def subsets() -> list[list[int]]:
        reductions = Reductions(training, training.table(), (), {}, lambda: None)
        found = {each.key: reductions.records(each)[-1] for each in reductions.in_order(case.settings.values())}
        return [sorted(found[key].attributes.tolist()) for key in case.settings]  # type: ignore[union-attr]

    return cpu_timed(subsets, 0)


def sweeps() -> Iterator[Row]:
    """The 20 radii of song2023 on the first fold of its tables, against release 0.1.0. CPU time on one thread."""
    release = peers.first_release()
    for algorithm, least in (("mnar", 3), ("gbfgs", 2)):
        keys = [case.label for case in make_plan("song2023").cases]
        times, subsets = zip(*(_sweep(key, algorithm) for key in keys), strict=True)
        training_sets = [_first_fold(key).training.table() for key in keys]
        inputs = [(table.values, table.nominal, table.labels, table.seed) for table in training_sets]
        old_times, old_subsets = zip(
            *peers.in_python(Path(sys.executable), "first_release_job", (algorithm, RADII, inputs), release),
            strict=True,
        )
        for key in DEAREST:
            at = keys.index(key)
            yield faster_by(f"{algorithm}, {key}", times[at], old_times[at], None, subsets[at] == old_subsets[at])
        job = f"{algorithm}, all {len(keys)} tables"
        yield faster_by(job, sum(times), sum(old_times), least, subsets == old_subsets)


def _plain_svm(training: Array, labels: Array, test: Array) -> Array:
    return np.asarray(SVC(kernel="linear").fit(training, labels).predict(test))


def _against_plain(key: str, subsets: Sequence[Sequence[int]] | None, least: int | None) -> tuple[Row, float]:
    """The SVM's row for these subsets, or for all the attributes, and how many times quicker it is."""
    split, built_in = _first_fold(key), classifier_named("svm", None, {}, Path())
    table = split.training.table()
    coordinates = Coordinates.fit(table)
    points, test = coordinates.of(table.values), coordinates.of(split.training.source.values[split.test_rows])
    ours, plain, differing, predictions = 0.0, 0.0, 0, 0
    for subset in subsets or [range(table.n_attributes)]:
        chosen = np.isin(coordinates.attribute, subset)
        problem = points.compress(chosen, axis=1), table.labels, test.compress(chosen, axis=1)
        our_time, our_classes = cpu_timed(partial(built_in.predict, *problem), 0.05)
        plain_time, plain_classes = cpu_timed(partial(_plain_svm, *problem), 0.05)
        ours, plain = ours + our_time, plain + plain_time
        differing, predictions = differing + (our_classes != plain_classes).sum(), predictions + len(test)
    job = f"{key}, the {len(subsets)} subsets of a sweep" if subsets else f"{key}, all attributes"
    row = faster_by(job, ours, plain, least)
    return replace(row, result=f"{row.result}; {differing} of {predictions:,} predictions differ"), plain / ours


def svm() -> Iterator[Row]:
    """The built-in `svm` against plain `SVC(kernel="linear")`: fitting on the first fold of ten, and predicting.

    The sweep is that of `gbfgs` in song2023. CPU time on one thread. Predictions may differ on rows that lie within
    `SVC`'s own tolerance of the boundary.
    """
    ratios = []
    for key in DEAREST:
        row, ratio = _against_plain(key, sorted(set(map(tuple, _sweep(key, "gbfgs")[1]))), None)
        ratios.append(ratio)
        yield row
    mean = geometric_mean(ratios)
    yield Row("geometric mean of those three", "", result=f"{mean:.1f}×", target="5×", met=mean >= 5)
    for key in catalog_keys():
        yield _against_plain(key, None, 1)[0]
