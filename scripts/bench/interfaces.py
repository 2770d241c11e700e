"""One algorithm of each kind, and the rules, through every interface."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from bench import tables
from bench.breadth import MANY_CLASSES, SHAPES, milliseconds
from bench.families import alone
from bench.measuring import command, timed
from rsreduce import ReductSelector, RuleClassifier, load_dataset, run

_USERS_FILE = Path(__file__).resolve().with_name("users_algorithms.py")
# By label: the default, one algorithm for each relation, a filter, and two of a user's.
ONE_OF_EACH_KIND = {
    **{name: name for name in ("auto", "nrs", "frfs", "knnrs", "aripa-ilce", "mrmr")},
    "a user's recipe": f"{_USERS_FILE}:manhattan",
    "a user's function": f"{_USERS_FILE}:five_picks",
}


def _by_run(X: Any, y: Any, out: Path) -> tuple[dict[str, float], dict[str, list[int]]]:
    """By label, the time and the reduct that `run()` gives for the whole table."""
    config = {
        "datasets": [(X, y)],
        "algorithms": [{"name": name, "label": label} for label, name in ONE_OF_EACH_KIND.items()],
        "classifiers": "knn",
        "cv": {"folds": 2, "repeats": 1},
        "timing": {"folds": 0, "row_steps": 1},
    }
    run(config, out, jobs=1, strict=True)
    times, subsets = (pd.read_csv(out / "tables" / name) for name in ("time_by_rows.csv", "subsets.csv"))
    picks = ([int(number) - 1 for number in str(numbers).split()] for numbers in subsets.attributes_from_1)
    return dict(zip(times.algorithm, times.seconds, strict=True)), dict(zip(subsets.algorithm, picks, strict=True))


def _through_every_interface(X: Any, y: Any, file: Path) -> Iterator[tuple[str, str, bool]]:
    """For each algorithm, and then the rules: the label, the times, and whether the answers agree."""
    pd.DataFrame(X).add_prefix("x").assign(label=y).to_csv(file, index=False)
    run_times, run_picks = _by_run(X, y, file.with_suffix(""))
    for label, name in ONE_OF_EACH_KIND.items():
        tables.warmed(name)
        direct, result = timed(partial(alone, X, y, name), 0.05)
        selecting, selector = timed(partial(ReductSelector(name).fit, X, y), 0.05)
        whole, printed = command("reduce", file, "--algorithm", name, "--json")
        answers = [selector.attributes_.tolist(), json.loads(printed)["attributes"]]
        if name != "auto":  # it draws at random, and a run has its own seeds
            answers.append(run_picks[label])
        times = milliseconds([direct, selecting, whole, run_times[label]])
        yield label, times, all(answer == result.attributes for answer in answers)
    fitting, classifier = timed(partial(RuleClassifier("auto").fit, X, y), 0.05)
    whole, printed = command("rules", file, "--folds", 0, "--min-support", 1, "--json")
    yield "rules", milliseconds([fitting, whole]), len(json.loads(printed)["rules"]) == len(classifier.rules_)


def interfaces() -> Iterator[list[str]]:
    """Milliseconds at the defaults: `reduce()` / the selector / all of `rsreduce reduce` / as `run()` reports it.

    For the rules: `RuleClassifier("auto").fit` / all of `rsreduce rules --folds 0`, which should find as many.
    """
    yield ["Table", *ONE_OF_EACH_KIND, "rules", "Same result"]
    shapes: dict[str, Any] = {"wine, 178 × 13": partial(load_dataset, "wine"), **SHAPES}
    del shapes[MANY_CLASSES]  # the number of classes makes no difference between the interfaces
    with TemporaryDirectory() as scratch:
        for number, (shape, make) in enumerate(shapes.items()):
            X, y = make()
            measured = list(_through_every_interface(X, y, Path(scratch, f"table{number}.csv")))
            cells = [times if agrees else f"{times} (differs)" for _, times, agrees in measured]
            yield [shape, *cells, "yes" if all(agrees for _, _, agrees in measured) else "NO"]
