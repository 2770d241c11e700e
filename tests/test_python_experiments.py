"""Experiments from Python, with objects where a config file has names."""

import json
import logging
import os
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from runs import SMALL, summary, without_figures  # noqa: F401
from runs import run as run_command
from sklearn.feature_selection import SelectKBest, chi2, f_classif
from sklearn.naive_bayes import GaussianNB

from rsreduce import InputError
from rsreduce.api.experiments import PartlyFailedError, load_results, run
from rsreduce.experiment.cases import load_case
from rsreduce.experiment.plan import make_plan

pytestmark = pytest.mark.usefixtures("cli")


def figures(results):
    return results.summary.query("metric != 'time'").drop(columns="dataset").reset_index(drop=True)


def sizes(results):
    rows = results.summary.query("metric == 'size' and headline == 1")
    return dict(zip(rows.algorithm, rows["mean"], strict=True))


def test_it_gives_what_the_command_gives_and_prints_nothing(cli, capfd, caplog):
    with caplog.at_level(logging.INFO, "rsreduce"):
        results = run(SMALL, jobs=1)
    assert capfd.readouterr() == ("", "")
    assert "Computed 21 reducts" in caplog.text
    pd.testing.assert_frame_equal(load_results("results/experiment").summary, results.summary)
    run_command(cli)
    theirs = summary().query("metric != 'time'")
    assert figures(results)["mean"].tolist() == pytest.approx(theirs["mean"].tolist(), nan_ok=True)


def test_a_table_in_memory_in_each_form_gives_what_the_catalog_gives(real):
    X, y = real("wine")
    frame = X.assign(**{"class": y, "note": "n"})
    original, expected = frame.copy(), figures(run(SMALL, "out", 1))
    forms = [
        (X, y),
        [(X.to_numpy(), y.tolist())],
        X.assign(cultivar=y),
        [{"data": frame, "drop": "note"}],
        [{"data": frame.rename(columns={"class": "kind"}), "target": "kind", "drop": [-1], "label": "mine"}],
        [{"data": X, "target": y}],
        [pytest.importorskip("polars").from_pandas(X.assign(cultivar=y))],
    ]
    for datasets in forms:
        pd.testing.assert_frame_equal(figures(run(SMALL | {"datasets": datasets}, "out", 1)), expected)
    pd.testing.assert_frame_equal(frame, original)


def test_subjects_nominal_columns_and_unlabelled_rows_of_a_table_in_memory():
    random, subjects = np.random.RandomState(0), np.arange(60) // 4
    frame = pd.DataFrame({"a": random.rand(60), "code": random.randint(0, 3, 60), "subject": subjects})
    frame["outcome"] = np.where(np.arange(60) == 1, None, np.where(subjects % 2, "ill", "well"))
    by_name = {"data": frame, "groups": "subject", "nominal": "code"}
    apart = {"data": frame.drop(columns="subject"), "groups": subjects}
    results = run(SMALL | {"datasets": [by_name, apart]}, "out", 1)
    about = [(case.label, case.names, case.n_nominal, case.n_subjects) for case in results.manifest.cases]
    assert about == [("data 1", ["a", "code"], 1, 15), ("data 2", ["a", "code"], 0, 15)]
    predictions = results.predictions("data 1", "none", "knn")
    assert predictions.actual.tolist() == frame.outcome[predictions.row].tolist()
    assert predictions.groupby(["repeat", subjects[predictions.row]]).fold.nunique().max() == 1


def test_objects_as_algorithms_classifiers_and_parameters():
    def first(X, y, count=1):
        return range(count)

    algorithms = [
        {"name": first, "count": np.array([4])},
        {"name": "nrs", "radius": np.linspace(0.1, 0.2, 2)},
        {"name": first, "size": "nrs", "count": 13},
        SelectKBest(k=2),
        {"name": SelectKBest, "k": 5, "score_func": (f_classif, chi2), "label": "either"},
    ]
    results = run(SMALL | {"algorithms": algorithms, "classifiers": [GaussianNB()]}, "out", 1, strict=True)
    found = sizes(results)
    assert (found["first"], found["SelectKBest"], found["either"]) == (4, 2, 5)
    assert found["first (nrs)"] == found["nrs"]
    assert {"k=5 score_func=f_classif", "k=5 score_func=chi2"} < set(results.summary.params)
    resolved = Path("out/resolved-config.yaml").read_text("utf-8")
    assert yaml.safe_load(resolved)["algorithms"][-1]["score_func"] == ["f_classif", "chi2"]


def test_two_lambdas_never_share_results():
    def taking(count):
        return lambda X, y: range(count)

    both = run(SMALL | {"algorithms": [lambda X, y: [0], lambda X, y: [0, 1]]}, "out", 1)
    assert sizes(both) == {"lambda 1": 1, "lambda 2": 2}
    for count in (3, 4):
        assert sizes(run(SMALL | {"algorithms": taking(count)}, "out", 1)) == {"lambda": count}


def test_a_failure_is_a_warning_or_on_request_an_error(caplog):
    config = SMALL | {"algorithms": ["nrs", {"name": lambda X, y: 1 / 0, "label": "broken"}]}
    results = run(config, "out", 1)
    assert "broken failed on wine: ZeroDivisionError" in caplog.text
    assert set(results.summary.query("algorithm == 'broken'").notes) == {"failed"}
    with pytest.raises(PartlyFailedError, match="broken failed on wine") as raised:
        run(config, "out", 1, strict=True)
    assert sizes(raised.value.results)["nrs"] > 0


FRAME = pd.DataFrame({"a": np.arange(8) / 7, "b": [0, 1] * 4})


@pytest.mark.parametrize(
    ("changes", "options", "message"),
    [
        ({"algorithms": ["none", {"name": "nrs", "raduis": 1}]}, {}, r"config\['algorithms'\]\[1\]\['raduis'\]: unk"),
        ({"cv": {"folds": 1}}, {}, r"config\['cv'\]\['folds'\]: folds should be greater"),
        ({"algorithms": [{"name": 3}]}, {}, "name should be a text"),
        ({"algorithms": [object()]}, {}, "unknown algorithm <object"),
        ({"datasets": [{"data": "wine"}]}, {}, "data should be a DataFrame"),
        ({"datasets": [{"data": FRAME, "target": "c"}]}, {}, "target: unknown column 'c'"),
        ({"datasets": [{"data": FRAME, "separator": ";"}]}, {}, "separator does not go with a table in memory"),
        ({"datasets": [{"data": FRAME, "groups": np.arange(3)}]}, {}, "one value for each of 8 rows"),
        ({"datasets": [(FRAME, [0, 1])]}, {}, "one label for each of 8 rows"),
        ({}, {"jobs": 0}, "jobs should be a whole number"),
        ({}, {"repeats": 0.5}, "repeats should be a whole number"),
        ({}, {"datasets": "wnie"}, "did you mean 'wine'"),
    ],
)
def test_a_mistake_is_named(changes, options, message):
    with pytest.raises(InputError, match=message):
        run(SMALL | changes, "out", **{"jobs": 1} | options)


NOTEBOOK = [
    """
import os
import numpy as np
from rsreduce import load_dataset, measure
from rsreduce import run

COUNT, KERNEL = 2, os.getpid()

def spread(X):
    return X.std(axis=0)

def widest(X, y):
    assert os.getpid() != KERNEL
    return np.argsort(-spread(X))[:COUNT]

@measure(lower_is_better=True)
def impurity(granules):
    return (granules.rival_count / (granules.own_count + granules.rival_count)).mean(axis=1)

config = {
    "datasets": [load_dataset("wine")],
    "algorithms": [widest, lambda X, y: [0], lambda X, y: [0, 1, 2], impurity],
    "classifiers": "knn",
    "cv": {"folds": 3, "repeats": 1},
}

def sizes():
    summary = run(config, "out", jobs=2, strict=True).summary
    return summary.query("metric == 'size'")["mean"].tolist()

first = sizes()
""",
    "COUNT = 4\nopen('sizes.json', 'w').write(str([first, sizes()]))",
]


def test_in_a_jupyter_kernel_on_two_workers(tmp_path):
    manager = pytest.importorskip("jupyter_client.manager").KernelManager(connection_file=str(tmp_path / "kernel.json"))
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel(cwd=str(tmp_path), env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")})
    client = manager.blocking_client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=120)
        for cell in NOTEBOOK:
            reply = client.execute_interactive(cell, timeout=300, output_hook=lambda message: None)["content"]
            assert reply["status"] == "ok", reply
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    before, after = json.loads(Path("sizes.json").read_text())
    assert (before[:3], after[:3]) == ([2, 1, 3], [4, 1, 3])
    assert 1 < before[3] == after[3] <= 13


def table_in_memory(entry):
    plan = make_plan(SMALL | {"datasets": [entry]})
    return load_case(plan, plan.cases[0])


def test_labels_and_subjects_that_are_given_apart_are_no_attributes():
    frame = pd.DataFrame({"a": np.arange(24) % 5, "who": np.arange(24) % 6, "kind": ["ill", "well"] * 12})
    loaded = table_in_memory({"data": frame, "target": frame.kind, "groups": frame.who, "nominal": "all"})
    assert (list(loaded.dataset.X), loaded.table.nominal.tolist()) == (["a"], [True])
    namesake = frame.kind[::-1].reset_index(drop=True)
    assert list(table_in_memory({"data": frame, "target": namesake}).dataset.X) == ["a", "who", "kind"]


def test_a_last_column_that_is_unlike_classes_is_not_taken_for_them():
    frame = pd.DataFrame({"kind": ["ill", "well"] * 30, "a": np.arange(60) / 7, "age": 30 + np.arange(60) % 15})
    with pytest.raises(InputError, match="looks like classes: kind"):
        table_in_memory(frame)
