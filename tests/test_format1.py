"""A folder of release 0.1.0 opens whole, and migrating it cannot lose it."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from runs import computed, stored, summary, without_figures  # noqa: F401

from rsreduce.api.experiments import load_results
from rsreduce.experiment import provenance
from rsreduce.experiment.built_in_classifiers import BUILT_IN
from rsreduce.experiment.store import FitRecord, open_store

FIXTURE = Path(__file__).parent / "format1"
ORIGINAL = (FIXTURE / "results" / "store.sqlite").read_bytes()
MIGRATE = """
from pathlib import Path
from rsreduce.experiment.store import open_store
with open_store(Path("out"), create=True):
    pass
"""


@pytest.fixture(autouse=True)
def _old_folder(cli):
    for name in ("study.yaml", "visits.csv", "fragile.py"):
        shutil.copy(FIXTURE / name, name)
    Path("out").mkdir()
    Path("out/store.sqlite").write_bytes(ORIGINAL)


@pytest.fixture
def _software_as_then(monkeypatch):
    then = load_results("out").manifest.software
    monkeypatch.setattr(provenance, "_installed_version", lambda name: then.get(name, "1"))
    monkeypatch.setitem(BUILT_IN, "svm", replace(BUILT_IN["svm"], revision=1))


def files():
    return sorted(path.name for path in Path("out").iterdir())


def assert_figures_are_as_they_were(folder):
    for part in ("", "paper-protocol"):
        then, now = summary(FIXTURE / "results" / part), summary(Path(folder, part))
        keys = ["dataset", "algorithm", "params", "classifier", "metric"]
        pd.testing.assert_frame_equal(then[keys].merge(now, how="left")[then.columns], then, rtol=1e-9)


def assert_nothing_is_lost():
    assert Path("out/store.sqlite").read_bytes() == ORIGINAL or stored("PRAGMA user_version") == 2
    with open_store(Path("out"), create=True):
        pass
    assert files() == ["store-format1.sqlite", "store.sqlite"]
    assert Path("out/store-format1.sqlite").read_bytes() == ORIGINAL
    assert (stored("SELECT count(*) FROM reducts"), stored("PRAGMA integrity_check")) == (160, "ok")
    assert stored("SELECT count(*) FROM fits") + stored("SELECT count(*) FROM inner_fits") == 266


def test_a_report_has_every_figure_as_it_was_and_leaves_the_store_alone(cli):
    assert cli("report", "out").exit_code == 0
    assert_figures_are_as_they_were("out")
    assert Path("out/store.sqlite").read_bytes() == ORIGINAL


def test_the_migrated_store_has_them_too(cli):
    assert_nothing_is_lost()
    assert cli("report", "out").exit_code == 0
    assert_figures_are_as_they_were("out")


def test_reading_writes_nothing_so_a_read_only_folder_opens(monkeypatch):
    # Permissions do not stop the root user, so SQLite is made to open the file as it would on a read-only disk.
    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda path, **kw: connect(f"file:{path}?mode=ro", uri=True, **kw))
    results = load_results("out")
    assert len(results.predictions("wine", "nrs", "svm")) == 2 * 178
    assert [(case.dataset, case.noise) for case in results.manifest.cases[1:]] == [
        ("visits", {}),
        ("visits", {"flip": 0.1}),
    ]
    assert files() == ["store.sqlite"]


@pytest.mark.parametrize("step", ["Store.copy_from", "shutil.copyfile", "os.fsync"])
def test_a_kill_at_any_step_of_the_migration(step):
    kill = f"""
import os, shutil
from rsreduce.experiment.store import Store
real = {step}
{step} = lambda *arguments: (real(*arguments), os._exit(9))
"""
    assert subprocess.run([sys.executable, "-c", kill + MIGRATE]).returncode == 9
    assert Path("out/store.sqlite").read_bytes() == ORIGINAL
    assert_nothing_is_lost()


@pytest.mark.skipif(os.name != "posix", reason="limits the size of files to stand in for a full disk")
def test_a_full_disk_during_the_migration():
    limit = "import resource, rsreduce.experiment.store; resource.setrlimit(resource.RLIMIT_FSIZE, (60_000, 60_000))"
    errors = subprocess.run([sys.executable, "-c", limit + MIGRATE], capture_output=True, text=True).stderr
    assert "What was stored before is intact; make room" in errors
    assert files() == ["store.sqlite"]
    assert_nothing_is_lost()


def test_another_file_with_the_backups_name_is_kept():
    Path("out/store-format1.sqlite").write_text("mine")
    with open_store(Path("out"), create=True):
        pass
    assert Path("out/store-format1.sqlite").read_text() == "mine"
    assert Path("out/store-format1-2.sqlite").read_bytes() == ORIGINAL


@pytest.mark.usefixtures("_software_as_then")
def test_a_rerun_reuses_what_is_still_the_same_and_gives_the_figures_of_a_fresh_run(cli):
    config = Path("study.yaml").read_text().replace("[knn, svm]", "[svm]").replace("timing:", "#")
    without_own_code = "".join(line for line in config.splitlines(keepends=True) if "fragile" not in line)
    Path("study.yaml").write_text(without_own_code + "timing: {folds: 0}\n")
    assert computed(cli("run", "study.yaml", "--out", "out", "--jobs", 1)) == (0, 0)
    assert cli("run", "study.yaml", "--out", "fresh", "--jobs", 1).exit_code == 0
    for part in ("", "paper-protocol"):
        pd.testing.assert_frame_equal(summary(Path("out", part)), summary(Path("fresh", part)))


def test_a_rerun_reuses_neither_own_code_nor_another_revision_nor_another_library(cli, monkeypatch):
    monkeypatch.setattr(provenance, "_installed_version", lambda name: "99")
    Path("study.yaml").write_text(Path("study.yaml").read_text().replace("folds: 2, row_steps: 2", "folds: 0"))
    again, fresh = (computed(cli("run", "study.yaml", "--out", out, "--jobs", 1)) for out in ("out", "fresh"))
    # The user's algorithm on six folds and the whole of three tables. The SVM has a new library, KNN a new revision.
    assert again == (7 * 3, fresh[1])


def test_predictions_among_more_than_256_classes():
    with closing(sqlite3.connect("out/store.sqlite")) as db, db:
        db.execute(
            "UPDATE manifest SET json = json_set(json, '$.cases[0].classes', json(?))",
            [str([*"c" * 300]).replace("'", '"')],
        )
        split = db.execute(
            "SELECT json_extract(json, '$.cases[0].protocols.main.splits[0][0]') FROM manifest"
        ).fetchone()
        db.execute("UPDATE fits SET predicted = ? WHERE split = ?", [np.array([299, 1], "<u4").tobytes(), *split])
    with open_store(Path("out"), create=True) as store:
        store.add([FitRecord(*split, "new", "new", 0, np.array([299, 1]))])
        assert {tuple(fit.predicted) for fit in store.fits(*split).values()} == {(299, 1)}


@pytest.mark.usefixtures("_software_as_then")
def test_another_deciding_metric_fits_the_inner_folds_again(cli):
    config = Path("study.yaml")
    cli("run", config, "--out", "out", "--jobs", 1)
    config.write_text(config.read_text("utf-8") + "\nmetrics: [f1]\n", "utf-8")
    assert "cannot supply f1" in cli("report", "out").stderr
    before = [stored(f"SELECT count({column}) FROM inner_fits") for column in ("*", "confusion")]
    cli("run", config, "--out", "out", "--jobs", 1)
    assert stored("SELECT count(*) FROM inner_fits") == before[0]
    assert stored("SELECT count(confusion) FROM inner_fits") > before[1]
    assert "needs a run" not in set(summary().notes)
