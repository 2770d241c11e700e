"""The store gives back what it was given, and says why when it cannot be used."""

import errno
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from runs import run, without_figures  # noqa: F401

from rsreduce import RsreduceError
from rsreduce.experiment.store import FitRecord, InnerRecord, ReductRecord, TimingRecord, folder, open_store


def test_every_kind_of_record_comes_back(tmp_path):
    scores = np.random.RandomState(0).randn(4, 3)
    reduct = ReductRecord("t", "s", np.array([70_000, 2]), "k", "why", 9, 8, 2)
    fit = FitRecord("p", "k", "c", 3, np.array([2, 0, 1, 1]), scores, {"rules": np.int64(12)})
    inner = InnerRecord("p", "k", "c", 3, 7, np.array([[4, 1], [0, 3]]), {"auc": 0.75})
    failed = FitRecord("p", "k", "d", error="it broke")
    with open_store(tmp_path, create=True) as store:
        store.add([reduct, fit, inner, failed, TimingRecord("t", "s", "here", "today", 0.5, 3)])
    with open_store(tmp_path) as store:
        np.testing.assert_equal(store.reducts("t"), {"s": reduct})
        np.testing.assert_equal(store.fits("p", with_scores=True), {("k", "c"): fit, ("k", "d"): failed})
        np.testing.assert_equal(store.inner_fits("p", 3), {("k", "c"): inner})
        assert store.fits("p")["k", "c"].scores is None
        assert store.inner_fits("p", 5) == {}
        assert store.seconds("t", "here", "today") == {"s": 0.5}
        assert store.seconds("t", "here", "yesterday") == store.seconds("t", "there", "today") == {}


def test_a_store_that_cannot_be_read_is_refused_and_left_alone(cli):
    Path("out").mkdir()
    with closing(sqlite3.connect("out/store.sqlite")) as db:
        db.execute("CREATE TABLE customers (name TEXT)")
        assert "another program's database" in run(cli, status=2).stderr
        db.execute("PRAGMA user_version = 99")
        assert "upgrade rsreduce" in run(cli, status=2).stderr
    Path("out/store.sqlite").write_text("someone's notes" * 100)
    assert "not a results store" in run(cli, status=2).stderr
    assert Path("out/store.sqlite").read_text() == "someone's notes" * 100
    assert cli("report", "elsewhere").exit_code == 2


@pytest.mark.parametrize(
    "refusal", [OSError(errno.ENOLCK, "No locks"), OSError(errno.ENOSYS, ""), NotImplementedError()]
)
def test_a_file_system_without_locks_is_named_with_the_cure(cli, monkeypatch, refusal):
    def refuse(*_, **__):
        raise refusal

    monkeypatch.setattr(folder.FileLock, "acquire", refuse)
    errors = run(cli, status=1).stderr
    assert all(part in errors for part in ("has no file locks", "another file system", "flock"))
    assert "room" not in errors


def test_so_it_is_when_sqlite_finds_out(tmp_path):
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorname = "SQLITE_IOERR_LOCK"
    with pytest.raises(RsreduceError, match="has no file locks"), open_store(tmp_path, create=True):
        raise error
