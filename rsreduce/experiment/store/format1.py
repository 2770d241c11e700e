"""A store of format 1, as release 0.1.0 wrote it, seen through the tables of format 2.

The views are temporary, so reading changes nothing on the disk. A migration copies what they show.
"""

import json
import sqlite3
from typing import Any

import numpy as np

from rsreduce.algorithms import ALGORITHMS
from rsreduce.algorithms.traits import Traits
from rsreduce.experiment.keys import digest
from rsreduce.experiment.store.encoding import class_width
from rsreduce.experiment.store.manifest import CaseInfo, Manifest, MethodInfo, SplitInfo, SplitterInfo

VERSION = 1
_PAPER_CONFIGS = ("sun2019", "song2023", "yan2022")  # format 1 did not say whether a config was a paper's

# Format 1 kept both kinds of fit in one table, with 0 inner folds for a fit on the test rows.
_VIEWS = """
PRAGMA temp_store = MEMORY;
CREATE TEMP TABLE manifests (number INTEGER PRIMARY KEY, json TEXT);
CREATE TEMP TABLE timed_with (software TEXT);
CREATE TEMP TABLE class_widths (split TEXT PRIMARY KEY, width INTEGER);
CREATE TEMP VIEW reducts AS
    SELECT training, setting, attributes, subset, stop_reason, subsets_scored, rows_examined, lower_bound, error
    FROM main.reducts;
CREATE TEMP VIEW fits AS
    SELECT split, subset, classifier, hits, coalesce(width, 1) AS class_width, predicted, NULL AS extras, error,
        NULL AS scores
    FROM main.fits LEFT JOIN class_widths USING (split) WHERE inner_folds = 0;
CREATE TEMP VIEW inner_fits AS
    SELECT split, subset, classifier, inner_folds, hits, NULL AS confusion, NULL AS extras, error
    FROM main.fits WHERE inner_folds > 0;
CREATE TEMP VIEW timings AS
    SELECT training, setting, host, coalesce((SELECT software FROM timed_with), '') AS software, seconds, runs
    FROM main.timings;
"""


def show_as_format2(connection: sqlite3.Connection) -> None:
    """Make a connection to a store of format 1 answer the queries of format 2, and refuse to write."""
    connection.executescript(_VIEWS)
    for (text,) in connection.execute("SELECT json FROM main.manifest").fetchall():
        try:
            manifest = _manifest(json.loads(text))
        except (KeyError, TypeError, ValueError) as error:
            raise sqlite3.DatabaseError(f"its manifest is damaged: {error!r}") from None
        widths = {
            split.key: class_width(len(case.classes))
            for case in manifest.cases
            for repeats in case.splits.values()
            for repeat in repeats
            for split in repeat
        }
        with connection:
            connection.execute("INSERT INTO manifests (json) VALUES (?)", [manifest.model_dump_json()])
            connection.execute("INSERT INTO timed_with VALUES (?)", [manifest.timed_with])
            connection.executemany("INSERT INTO class_widths VALUES (?, ?)", widths.items())
    connection.execute("PRAGMA query_only = ON")


def _manifest(old: dict[str, Any]) -> Manifest:
    repeats, folds, software = old["repeats"], old["folds"], old["software"]
    splitter = SplitterInfo(description=f"{repeats}×{folds}-fold cross-validation", repeats=repeats, folds=folds)
    changes = {
        "splitter": splitter,
        "timed_with": ", ".join(f"{name} {software[name]}" for name in ("rsreduce", "numba", "numpy")),
        # Copies of a row were not looked for.
        "protocols": {name: {"copies": "split"} | protocol for name, protocol in old["protocols"].items()},
        "paper": old["name"] in _PAPER_CONFIGS,
        "cases": [_case(case, old, splitter) for case in old["cases"]],
    }
    return Manifest.model_validate(old | changes)


def _case(old: dict[str, Any], run: dict[str, Any], splitter: SplitterInfo) -> CaseInfo:
    noise = {kind: old[kind] for kind in ("blank", "flip") if old[kind]}
    levels = "".join(f" {kind}={share:g}" for kind, share in noise.items())
    changes = {
        "dataset": old["label"].removesuffix(levels),
        "noise": noise,
        "origin": old["label"].removesuffix(levels),
        "stand_in": old.get("stand_in") if run["name"] in _PAPER_CONFIGS else None,
        "splitter": splitter,
        "methods": [_method(method, position, run) for position, method in enumerate(old["methods"])],
        "rows": np.arange(len(old["labels"])),  # it did not say which rows were left out for want of a label
        "splits": {protocol: _splits(splits) for protocol, splits in old["protocols"].items()},
    }
    return CaseInfo.model_validate(old | changes)


def _method(old: dict[str, Any], position: int, run: dict[str, Any]) -> MethodInfo:
    algorithm = ALGORITHMS.get(old["algorithm"])
    entry = run["config"]["algorithms"][position] if old["headline"] else old["settings"]
    # Only the keys tell one text of a user's code from another.
    code = None if algorithm or not old["timed"] else run["cases"][0]["methods"][position]["settings"]
    changes = {
        "traits": algorithm.traits if algorithm else Traits(compiled=False),
        "citation": algorithm.source if algorithm else "",
        "size_parameter": "size" if "size" in old["given"] else None,
        "identity": digest(run["software"], entry, code),
    }
    return MethodInfo.model_validate(old | changes)


def _splits(old: dict[str, Any]) -> list[list[SplitInfo]]:
    repeats = []
    for fold_of_row, trainings, keys in zip(old["fold_of_row"], old["trainings"], old["splits"], strict=True):
        folds = np.array(fold_of_row)
        test_rows = [np.flatnonzero(folds == fold) for fold in range(len(keys))]
        repeats.append(
            [
                SplitInfo(key=key, training=training, test_rows=rows, n_training_rows=len(folds) - len(rows))
                for key, training, rows in zip(keys, trainings, test_rows, strict=True)
            ]
        )
    return repeats
