"""Merging loses nothing, refuses records that conflict, and reports on all the runs that can share tables."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest
import yaml
from runs import computed, figure, run, stored, summary, without_figures, write_config  # noqa: F401
from test_format1 import FIXTURE, assert_figures_are_as_they_were

from rsreduce.experiment import provenance

SWEEP = {"name": "nrs", "radius": [0.1, 0.2]}
FOLLOWER = {"name": "random", "size": "nrs"}


def merge(cli, *folders, out="out", status=0):
    result = cli("merge", *folders, "--out", out, "--jobs", 1)
    assert result.exit_code == status, result.output
    return result


def figures(out):
    return summary(out).query("metric != 'time'").reset_index(drop=True)


def edit(folder, statement):
    with closing(sqlite3.connect(Path(folder, "store.sqlite"))) as db, db:
        db.execute(statement)


def test_parts_merge_to_the_run_that_has_them_all(cli):
    algorithms = ["none", SWEEP, FOLLOWER]
    run(cli, "whole", datasets=["wine", "wdbc"], algorithms=algorithms, classifiers=["knn", "cart"])
    run(cli, "a", algorithms=["none"], classifiers=["knn", "cart"])
    run(cli, "b", algorithms=algorithms[1:], classifiers=["knn", "cart"])
    run(cli, "c", datasets=["wdbc"], algorithms=algorithms)
    run(cli, "d", datasets=["wdbc"], algorithms=algorithms, classifiers=["cart"])
    before = {name: Path(name, "store.sqlite").read_bytes() for name in "abcd"}
    assert "leaves out" not in merge(cli, *"abcd").stderr
    pd.testing.assert_frame_equal(figures("out"), figures("whole"))
    assert set(summary().notes) == {""}
    for name in ("accuracy.tex", "subsets.csv", "datasets.csv"):
        assert Path("out/tables", name).read_bytes() == Path("whole/tables", name).read_bytes()
    assert yaml.safe_load(Path("out/resolved-config.yaml").read_bytes()) == yaml.safe_load(
        Path("whole/resolved-config.yaml").read_bytes()
    )
    assert computed(cli("run", "out/resolved-config.yaml", "--out", "out")) == (0, 0)
    assert before == {name: Path(name, "store.sqlite").read_bytes() for name in "abcd"}


def test_a_cell_that_no_run_has_is_marked_and_can_be_filled(cli):
    run(cli, "a", algorithms=["none"])
    run(cli, "b", datasets=["wdbc"], algorithms=[SWEEP, FOLLOWER])
    assert "No run has nrs on wine, random (nrs) on wine, none on wdbc" in merge(cli, "a", "b").stderr
    assert [figure("accuracy", "nrs", dataset=name).notes for name in ("wine", "wdbc")] == ["unfinished", ""]
    assert computed(cli("run", "out/resolved-config.yaml", "--out", "out", "--jobs", 1))[0] == 7 * (4 + 1)
    assert set(summary().notes) == {""}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"cv": {"folds": 4, "repeats": 2}}, "split the rows differently"),
        ({"cv": {"folds": 3, "repeats": 1}, "datasets": ["wdbc"]}, "different numbers of repeats, 2 and 1"),
        ({"algorithms": ["nrs"], "datasets": ["wdbc"]}, "the algorithm nrs has other parameters"),
        ({"classifiers": [{"name": "knn", "n_neighbors": 1}]}, "the classifier knn has other parameters"),
        ({"datasets": [{"name": "wdbc", "label": "wine"}]}, "the data set wine has other values"),
        ({"datasets": [{"name": "wine", "params": {"nrs": {"radius": 0.3}}}]}, "nrs is not the same on wine"),
        ({"select": "mean"}, "differ in select"),
    ],
)
def test_a_run_that_cannot_share_the_tables_is_kept_with_the_reason(cli, changes, reason):
    run(cli, "a")
    run(cli, "b", **changes)
    errors = merge(cli, "a", "b").stderr
    assert "The report leaves out b" in errors
    assert reason in errors
    pd.testing.assert_frame_equal(figures("out"), figures("a"))
    assert computed(cli("run", write_config(**changes), "--out", "out")) == (0, 0)


@pytest.mark.parametrize(
    ("change", "about"),
    [
        ("UPDATE reducts SET attributes = x'00000000' WHERE rowid = 1", "about nrs"),
        ("UPDATE fits SET predicted = zeroblob(length(predicted)) WHERE rowid = 1", "about knn"),
        ("UPDATE inner_fits SET hits = 0 WHERE rowid = 1", "about knn"),
    ],
)
def test_records_that_conflict_are_refused(cli, change, about):
    run(cli, "a")
    shutil.copytree("a", "b")
    edit("b", change)
    before = {path: path.read_bytes() for path in Path("a").rglob("*.*") if path.is_file()}
    errors = merge(cli, "b", out="a", status=2).stderr
    assert "b conflicts with a" in errors
    assert about in errors
    assert before == {path: path.read_bytes() for path in Path("a").rglob("*.*") if path.is_file()}
    merge(cli, "a", "b", status=2)
    assert not Path("out/store.sqlite").exists()


@pytest.mark.parametrize("order", ["ab", "ba"])
def test_a_success_replaces_a_failure(cli, order):
    run(cli, "a")
    shutil.copytree("a", "b")
    for table in ("reducts", "fits", "inner_fits"):
        edit("b", f"UPDATE {table} SET error = 'bad luck' WHERE rowid % 2")
    merge(cli, *order)
    pd.testing.assert_frame_equal(summary("out"), summary("a"))


def test_a_folder_keeps_its_own_results_and_the_most_repeats_are_shown(cli):
    run(cli, algorithms=["none"], cv={"folds": 3, "repeats": 1})
    run(cli, "b", algorithms=["nrs"])
    merge(cli, "b", "out")
    assert [tuple(figure("accuracy", name)[["n", "notes"]]) for name in ("none", "nrs")] == [(1, "unfinished"), (2, "")]


def test_times_of_two_machines_are_kept_apart(cli, monkeypatch):
    run(cli, "a", algorithms=["nrs"])
    monkeypatch.setattr(provenance, "host", lambda: "elsewhere")
    run(cli, "b", algorithms=["neien"])
    assert "leaves out the times of b" in merge(cli, "a", "b").stderr
    assert (figure("time", "nrs").n, figure("time", "neien").n, figure("accuracy", "neien").n) == (2, 0, 2)
    assert stored("SELECT count(DISTINCT host) FROM timings") == 2


def test_a_folder_of_format_1_is_merged_too(cli):
    for name in "ab":
        Path(name).mkdir()
        shutil.copy(FIXTURE / "results" / "store.sqlite", name)
    run(cli, "c")
    errors = merge(cli, "a", "b", "c").stderr
    assert "leaves out c" in errors
    assert "leaves out b" not in errors
    assert_figures_are_as_they_were("out")


def test_a_folder_without_results_is_refused_before_anything_is_made(cli):
    assert "is not a results folder" in merge(cli, "nowhere", status=2).stderr
    assert not Path("out").exists()
