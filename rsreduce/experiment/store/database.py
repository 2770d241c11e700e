"""The tables of format 2, and the questions that can be put to them."""

import sqlite3
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rsreduce.experiment.store.encoding import fit_from, inner_fit_from, reduct_from, row_of
from rsreduce.experiment.store.manifest import Manifest
from rsreduce.experiment.store.records import FitRecord, InnerRecord, Record, ReductRecord, TimingRecord

FORMAT_VERSION = 2
RECORD_TABLES = ("reducts", "fits", "inner_fits", "timings")

# Class scores come last in their row, so that SQLite can read the rest without them.
SCHEMA = f"""
BEGIN;
CREATE TABLE manifests (number INTEGER PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE reducts (
    training TEXT, setting TEXT, attributes BLOB, subset TEXT, stop_reason TEXT, subsets_scored INTEGER,
    rows_examined INTEGER, lower_bound INTEGER, error TEXT, PRIMARY KEY (training, setting));
CREATE TABLE fits (
    split TEXT, subset TEXT, classifier TEXT, hits INTEGER, class_width INTEGER, predicted BLOB, extras TEXT,
    error TEXT, scores BLOB, PRIMARY KEY (split, subset, classifier));
CREATE TABLE inner_fits (
    split TEXT, subset TEXT, classifier TEXT, inner_folds INTEGER, hits INTEGER, confusion BLOB, extras TEXT,
    error TEXT, PRIMARY KEY (split, subset, classifier, inner_folds));
CREATE TABLE timings (
    training TEXT, setting TEXT, host TEXT, software TEXT, seconds REAL, runs INTEGER,
    PRIMARY KEY (training, setting, host, software));
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Store:
    """An open store. The arrays that it gives are read-only."""

    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.connection, self.folder = connection, folder
        self._lock = threading.Lock()  # the next tasks may be built on a thread of their own

    def _select(self, query: str, *values: str | int) -> list[Any]:
        with self._lock:
            return self.connection.execute(query, values).fetchall()

    def manifest(self) -> Manifest | None:
        """The run that the folder's report shows, or None before the first."""
        rows = self._select("SELECT json FROM manifests ORDER BY number DESC LIMIT 1")
        return Manifest.model_validate_json(rows[0][0]) if rows else None

    def manifests(self) -> list[Manifest]:
        """Every distinct run that the folder has shown, the latest last."""
        rows = self._select("SELECT json FROM manifests ORDER BY number")
        return [Manifest.model_validate_json(text) for (text,) in rows]

    def set_manifest(self, manifest: Manifest) -> None:
        """Make this the run that the report shows."""
        text = manifest.model_dump_json()
        with self._lock, self.connection:
            self.connection.execute("DELETE FROM manifests WHERE json = ?", [text])
            self.connection.execute("INSERT INTO manifests (json) VALUES (?)", [text])

    def amend_manifest(self, old: Manifest, new: Manifest) -> None:
        """Put one manifest in the place of another. Format 1, and a run that has begun since, are left alone."""
        is_read_only = self._select("PRAGMA query_only")[0][0]
        rows = self._select("SELECT number, json FROM manifests ORDER BY number DESC LIMIT 1")
        number, text = rows[0]
        if not is_read_only and Manifest.model_validate_json(text).model_dump_json() == old.model_dump_json():
            with self._lock, self.connection:
                query = "UPDATE manifests SET json = ? WHERE number = ? AND json = ?"
                self.connection.execute(query, [new.model_dump_json(), number, text])

    def add(self, records: Iterable[Record]) -> None:
        """Store all of the records or, if that is cut short, none."""
        with self._lock, self.connection:
            for table, row in map(row_of, records):
                slots = ", ".join("?" * len(row))
                self.connection.execute(f"INSERT OR REPLACE INTO {table} VALUES ({slots})", row)

    def copy_from(self, other: "Store") -> None:
        """Fill an empty store with all that another holds."""
        with self._lock, self.connection:
            for table in ("manifests", *RECORD_TABLES):
                rows = other.connection.execute(f"SELECT * FROM {table}")
                slots = ", ".join("?" * len(rows.description))
                self.connection.executemany(f"INSERT INTO {table} VALUES ({slots})", rows)

    def reducts(self, training: str) -> dict[str, ReductRecord]:
        """A training set's reducts, by setting."""
        rows = self._select("SELECT * FROM reducts WHERE training = ?", training)
        return {row[1]: reduct_from(row) for row in rows}

    def fits(self, split: str, with_scores: bool = False) -> dict[tuple[str, str], FitRecord]:
        """A split's test predictions, by subset and classifier. Class scores are large, so they come on request."""
        scores = "scores" if with_scores else "NULL"
        columns = f"split, subset, classifier, hits, class_width, predicted, extras, error, {scores}"
        return {row[1:3]: fit_from(row) for row in self._select(f"SELECT {columns} FROM fits WHERE split = ?", split)}

    def good_fits(self, split: str, with_scores: bool) -> set[tuple[str, str]]:
        """The subset and classifier of each test that succeeded and, if asked, has class scores."""
        query = "SELECT subset, classifier FROM fits WHERE split = ? AND error IS NULL"
        return set(self._select(f"{query} AND scores IS NOT NULL" if with_scores else query, split))

    def inner_fits(self, split: str, inner_folds: int) -> dict[tuple[str, str], InnerRecord]:
        """The cross-validations inside a split's training rows, by subset and classifier."""
        rows = self._select("SELECT * FROM inner_fits WHERE split = ? AND inner_folds = ?", split, inner_folds)
        return {row[1:3]: inner_fit_from(row) for row in rows}

    def timings(self, training: str) -> list[TimingRecord]:
        """All of a training set's times, wherever they were taken."""
        return [TimingRecord(*row) for row in self._select("SELECT * FROM timings WHERE training = ?", training)]

    def seconds(self, training: str, host: str, software: str) -> dict[str, float]:
        """A training set's times on one kind of machine and with the same releases, by setting."""
        query = "SELECT setting, seconds FROM timings WHERE training = ? AND host = ? AND software = ?"
        return dict(self._select(query, training, host, software))
