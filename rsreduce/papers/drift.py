"""The guard: whatever reproduced must still do so, and a slice of each experiment must give what it gave."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rsreduce.analysis.selection import params_text
from rsreduce.base.errors import InputError
from rsreduce.experiment.config_file import read_config
from rsreduce.experiment.keys import digest
from rsreduce.papers.sources import replay
from rsreduce.papers.verdicts import EXACT, REPLAY, WITHIN_NOISE

# One repeat of each paper's own config on these data sets: every algorithm, radius and classifier.
SLICES = {"sun2019": ["wpbc", "dlbcl"], "song2023": ["forest-type"], "yan2022": ["dermatology", "soybean-large"]}
# Another processor or scikit-learn may break a classifier's ties differently. This is one row of dlbcl's 77.
ACCURACY_TOLERANCE = 0.015

Row = dict[str, Any]
_CELL = ("paper", "table", "dataset", "algorithm", "params", "classifier", "metric")
_SETTING = ("paper", "dataset", "algorithm", "params")
CELL_COLUMNS, SLICE_COLUMNS = (*_CELL, "ours", "verdict"), (*_SETTING, "subsets")
_STILL_REPRODUCES = {EXACT: [EXACT], WITHIN_NOISE: [EXACT, WITHIN_NOISE]}


def slice_rows(paper: str, jobs: int | None) -> Iterator[Row]:
    """For each setting, a digest of its reducts in pick order, and its accuracy under each classifier."""
    config = read_config(paper).content
    config = config | {"cv": config["cv"] | {"repeats": 1}, "select": "mean", "timing": {"folds": 0}}
    results = replay(f"{paper}-slice", config | {"paper_protocol": None}, jobs, SLICES[paper])
    for case in results.loaded_cases:
        for method in case.methods:
            for setting, reducts in enumerate(results.details(case, method).fold_reducts):
                place = paper, case.label, method.label, params_text(method, setting)
                row: Row = dict(zip(_SETTING, place, strict=True))
                picks = [reduct and reduct.attributes.astype("<i4").tobytes().hex() for reduct in reducts]
                row["subsets"] = "k" + digest(picks)  # the letter keeps a spreadsheet from reading a number
                for classifier in results.classifiers:
                    accuracy = results.estimates.get(case.label, method.label, "accuracy", classifier, setting)
                    row[classifier] = round(accuracy.mean, 4)
                yield row


def accepted_rows(path: Path, columns: tuple[str, ...]) -> list[Row]:
    """The rows of an earlier verify.csv or slices.csv, which must have these columns."""
    try:
        with path.open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))
    except (OSError, ValueError, csv.Error) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if not rows:
        raise InputError(f"{path} is empty, so it would guard nothing")
    if missing := [name for name in columns if name not in rows[0]]:
        raise InputError(f"{path} is not from `rsreduce verify`: it lacks the columns {', '.join(missing)}")
    return rows


def _paired(before: list[Row], now: list[Row], columns: tuple[str, ...]) -> Iterator[tuple[str, Row, Row | None]]:
    by_key = {tuple(row[name] for name in columns): row for row in now}
    for old in before:
        key = tuple(old[name] for name in columns)
        yield " ".join(filter(None, key)), old, by_key.get(key)


def guarded_cells(before: list[Row], now: list[Row]) -> list[Row]:
    """The accepted cells that can be lost. A number that is read from a stored run says nothing of today's code."""
    guarded = []
    for _, old, new in _paired(before, now, _CELL):
        # A verify.csv of 0.1.0 has no column for the source.
        replayed = old.get("source") == REPLAY or not new or new["source"] == REPLAY
        if replayed and old["verdict"] in _STILL_REPRODUCES:
            guarded.append(old)
    return guarded


def lost_cells(before: list[Row], now: list[Row]) -> Iterator[str]:
    for name, old, new in _paired(guarded_cells(before, now), now, _CELL):
        was = f"{name} was {old['verdict']} ({old['ours']})"
        if not new or new["source"] != REPLAY:
            yield f"{was}, but is no longer replayed"
        elif new["verdict"] not in _STILL_REPRODUCES[old["verdict"]]:
            yield f"{was}, but is {new['verdict']} ({new['ours']})"


def drifted_settings(before: list[Row], now: list[Row]) -> Iterator[str]:
    for name, old, new in _paired(before, now, _SETTING):
        if not new or new["subsets"] != old["subsets"]:
            yield f"{name}: the subsets have changed"
            continue
        for classifier in sorted(old.keys() - set(SLICE_COLUMNS)):
            if not abs(float(new.get(classifier) or "nan") - float(old[classifier])) <= ACCURACY_TOLERANCE:
                yield f"{name}: accuracy under {classifier} was {old[classifier]}, but is {new.get(classifier)}"
