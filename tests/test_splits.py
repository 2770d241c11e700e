"""Repeated hold-out, given test rows, and noise in the attributes."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from runs import computed, figure, run, without_figures, write_config  # noqa: F401
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler

import rsreduce
from rsreduce.data.preparation.noise import perturbed
from rsreduce.experiment.cases import load_case
from rsreduce.experiment.plan import make_plan
from rsreduce.experiment.splits.hold_out import HoldOut

PAIR = {"path": "train.csv", "test": "test.csv"}


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(cli):
    pass


def loaded(entry=PAIR):
    plan = make_plan({"datasets": [entry], "algorithms": "none"})
    return load_case(plan, plan.cases[0])


@pytest.mark.parametrize("share", [0.01, 0.3, 0.5, 0.99])
def test_a_hold_out_is_stratified_and_leaves_every_class_a_training_row(share):
    sizes = np.array([60, 31, 6, 2, 1])
    labels = np.random.RandomState(0).permutation(np.repeat(np.arange(5), sizes))
    draws = [HoldOut(test_size=share).test_rows(labels, None, repeat)[0] for repeat in range(5)]
    for rows in draws:
        counts = np.bincount(labels[rows], minlength=5)
        assert len(set(rows)) == min(round(100 * share), 95)
        assert (np.abs(counts - share * sizes) < 1).all()
        assert (counts < sizes).all()
    assert len({frozenset(rows) for rows in draws}) > 1


@pytest.mark.parametrize(("n_groups", "share"), [(100, 0.3), (2, 0.05), (2, 0.95)])
def test_a_hold_out_splits_no_group(n_groups, share):
    groups = np.random.RandomState(0).randint(0, n_groups, 400)
    labels = (groups % 4 == 0).astype(int)
    for repeat in range(5):
        test = np.isin(np.arange(400), HoldOut(test_size=share).test_rows(labels, groups, repeat)[0])
        assert 0 < test.sum() < 400
        assert not set(groups[test]) & set(groups[~test])
        assert n_groups == 2 or np.bincount(labels[test]) / np.bincount(labels) == pytest.approx([0.3, 0.3], abs=0.03)


def test_a_hold_out_keeps_copies_together(cli):
    random = np.random.RandomState(0)
    noise = pd.DataFrame(random.rand(100, 5)).add_prefix("x").assign(label=random.choice(["a", "b"], 100))
    pd.concat([noise] * 3).to_csv("thrice.csv", index=False)
    run(cli, datasets="thrice.csv", algorithms="none", classifiers="cart", cv={"test_size": 0.3, "repeats": 6})
    assert figure("accuracy", "none").n == 6
    assert figure("accuracy", "none")["mean"] < 0.65


@pytest.fixture
def pair(real):
    X, y = real("wine")
    table = X.assign(shade=np.array(["red", "rose", "white"])[np.arange(178) % 3], kind="c" + y.astype(str))
    training, test = table[np.arange(178) % 4 > 0], table[np.arange(178) % 4 == 0]
    training.to_csv("train.csv", index=False)
    test.to_csv("test.csv", index=False)
    return training, test


def test_a_given_split_stands_beside_folds_and_is_what_scikit_learn_gives(cli, pair):
    training, test = pair
    test.iloc[:, ::-1].assign(extra="1,x").rename(columns=str.upper).to_csv("test.csv", index=False)
    run(cli, datasets=[PAIR | {"drop": "shade"}, "wine"], classifiers="nb", metrics=["accuracy", "auc"])
    results = rsreduce.load_results("out")
    columns = rsreduce.reduce(training.iloc[:, :13], training.kind, "nrs", radius=0.2).attributes
    scaler = MinMaxScaler().fit(training.iloc[:, columns])
    model = GaussianNB().fit(scaler.transform(training.iloc[:, columns]), training.kind)
    rows = results.predictions("train", "nrs", "nb", "radius=0.2")
    assert rows.predicted.tolist() == model.predict(scaler.transform(test.iloc[:, columns])).tolist()
    assert (rows.row.tolist(), rows.actual.tolist()) == (list(range(45)), test.kind.tolist())
    assert [figure("accuracy", "nrs", dataset=name).n for name in ("train", "wine")] == [1, 2]
    in_memory = {"data": training, "test": test, "target": "kind", "drop": "shade"}
    config = {"datasets": [in_memory], "algorithms": {"name": "nrs", "radius": 0.2}, "classifiers": "nb"}
    assert rsreduce.run(config, "memory", 1).predictions("data", "nrs", "nb").predicted.equals(rows.predicted)


def test_nothing_of_the_test_file_changes_what_is_learnt(cli, pair):
    training, test = pair
    training.assign(tag=[f"t{row}" for row in range(133)]).iloc[:, ::-1].to_csv("train.csv", index=False)
    entry = PAIR | {"target": "kind", "blank": 0.05, "perturb": 0.1, "flip": 0.1}
    run(cli, datasets=[entry])
    before = rsreduce.load_results("out").reducts
    # Other ranges, a category and a class that sort first, and an identifier that no longer looks like one.
    wild = pd.concat([test] * 9).assign(tag="t0", shade="amber")
    wild.iloc[:, :13] *= 100
    wild.iloc[0, wild.columns.get_loc("kind")] = "c0 new"
    wild.to_csv("test.csv", index=False)
    again = run(cli, datasets=[entry])
    assert computed(again)[0] == 0 < computed(again)[1]
    assert "Classes that only test rows have: c0 new" in again.stderr
    assert "categories that only test rows have: shade" in again.stderr
    run(cli, "fresh", datasets=[entry])
    assert rsreduce.load_results("fresh").reducts.equals(before)


def test_categories_dates_and_classes_are_matched_by_what_they_say():
    Path("train.csv").write_text(
        "doors,colour,day,class\n2,blue,2024-01-10,1\n4,red,2024-01-20,2\nmore,red,2024-01-15,3\n2,blue,2024-01-11,1\n"
    )
    Path("test.csv").write_text("class;day;colour;doors\n3.0;2024-01-08;Red.;4.0\n2.0;;green;\n;2024-01-08;red;2\n")
    case = loaded()
    np.testing.assert_equal(case.table.values[4:], [[1, 1, -2], [np.nan, 2, np.nan]])
    assert case.table.labels[4:].tolist() == [2, 1]


def test_keel_libsvm_and_headerless_pairs():
    head = "@relation r\n@attribute a real\n@attribute b {%s}\n@attribute c {x, y}\n@outputs c\n@data\n"
    files = {
        "dat": (head % "p, q" + "1.5, p, x\n2.5, q, y\n", head % "q, p" + "3.5, q, y\n", [3.5, 1]),
        "svm": ("1 1:0.5 2:1\n2 1:0.25 2:3\n", "2 1:0.75\n", [0.75, 0]),
        "data": ("1.5,7.5,x\n2.5,8.5,y\n" * 3, "3.5,9.5,y\n", [3.5, 9.5]),
    }
    for ending, (training, test, values) in files.items():
        Path(f"a.{ending}").write_text(training)
        Path(f"b.{ending}").write_text(test)
        table = loaded({"path": f"a.{ending}", "test": f"b.{ending}"}).table
        assert (table.values[-1].tolist(), table.labels[-1]) == (values, 1)
    Path("a.txt").write_text("no\nyes\n" * 3)
    entry = {"path": "a.data", "test": "b.data", "labels": "a.txt", "test_labels": "b.txt"}
    Path("b.data").write_text("3.5,9.5,y\n4.5,9.5,x\n")
    Path("b.txt").write_text("yes\nno\n")
    assert loaded(entry).table.labels.tolist() == [0, 1] * 3 + [1, 0]


def test_test_rows_that_are_copies_of_training_rows_are_left_out(cli, pair):
    training, test = pair
    config = {"datasets": [PAIR], "metrics": ["accuracy", "recall"]}
    run(cli, "clean", **config)
    assert cli("folds", write_config(**config), "--out", "clean folds").exit_code == 0
    pd.concat([training[-70:], test]).to_csv("test.csv", index=False)
    assert "copies of a training row: 70 of 115" in run(cli, **config).stderr
    assert rsreduce.load_results("out").predictions("train", "none", "knn").row.tolist() == list(range(70, 115))
    for name in ("accuracy.csv", "recall.csv"):
        assert Path("out/tables", name).read_text() == Path("clean/tables", name).read_text()
    assert "left out as copies of training rows: train (70)" in Path("out/report.html").read_text()
    assert any("copies of a training row are left out" in file.read_text() for file in Path("out").rglob("*.tex"))
    assert cli("folds", write_config(**config), "--out", "folds").exit_code == 0
    for name in ("train.csv", "train.folds.csv", "reducts.csv"):
        assert Path("folds", name).read_text() == Path("clean folds", name).read_text()


def test_a_protocol_that_splits_copies_scores_every_given_test_row_and_says_so(cli, pair):
    pair[0].to_csv("test.csv", index=False)
    assert "every test row is a copy of a training row" in run(cli, status=2, datasets=[PAIR]).stderr
    run(cli, datasets=[PAIR], protocol={"copies": "split"})
    assert len(rsreduce.load_results("out").predictions("train", "none", "knn")) == 133
    assert "although they are copies of training rows" in Path("out/report.html").read_text()


@pytest.mark.parametrize(
    ("spoil", "changes", "message"),
    [
        (lambda test: test.drop(columns="shade"), {}, "lacks the training file's shade"),
        (lambda test: test.assign(kind=test.kind + "x"), {}, "its classes are 'c1x'"),
        (lambda test: test.assign(**{test.columns[0]: "high"}), {}, "holds 'high', but only numbers"),
        (lambda test: test.assign(**{test.columns[0]: np.inf}), {}, "holds inf"),
        (None, {"protocol": {"scale_on": "all-rows"}}, "no protocol may have all-rows"),
        (None, {"datasets": [{"name": "wine", "test": "test.csv"}]}, "not with the catalog's wine"),
        (None, {"datasets": [PAIR | {"test": 0.3}]}, "set test_size under cv"),
        (None, {"cv": {"test_size": 30}}, "test_size should be less than 1"),
        (None, {"cv": {"testsize": 0.3}}, "test_size"),
    ],
)
def test_a_split_that_cannot_be_made_is_refused(cli, pair, spoil, changes, message):
    if spoil:
        spoil(pair[1]).to_csv("test.csv", index=False)
    assert message in run(cli, status=2, **{"datasets": [PAIR]} | changes).stderr


def test_both_kinds_of_split_are_exported_and_their_reducts_imported(cli, pair):
    config = {"datasets": [PAIR, "wine"], "cv": {"test_size": 0.25, "repeats": 2}}
    assert cli("folds", write_config(**config), "--out", "folds").exit_code == 0
    assert pd.read_csv("folds/train.folds.csv")["repeat 1"].tolist() == [0] * 133 + [1] * 45
    assert pd.read_csv("folds/wine.folds.csv").sum().tolist() == [45, 45]
    pd.read_csv("folds/reducts.csv").assign(attributes="1 7").to_csv("reducts.csv", index=False)
    run(cli, **config, algorithms=[{"name": "imported", "file": "reducts.csv"}])
    assert [figure("size", "imported", dataset=name)["mean"] for name in ("train", "wine")] == [2, 2]


def test_perturb_stays_within_each_columns_values_and_a_larger_share_damages_more():
    random = np.random.RandomState(0)
    values = np.column_stack([random.uniform(5, 6, (200, 8)), random.randint(1, 4, 200), random.choice([0, 7], 200)])
    values[0, 0] = np.nan
    less, more = (perturbed(values, np.arange(10) == 9, share, seed=1) for share in (0.1, 0.9))
    changed = (less != values) & ~np.isnan(values)
    assert changed[:, :8].mean() == pytest.approx(0.1, abs=0.01)
    assert (more[changed] == less[changed]).all()
    assert np.isnan(more).sum() == 1
    assert (np.nanmin(more, axis=0) >= np.nanmin(values, axis=0)).all()
    assert (np.nanmax(more, axis=0) <= np.nanmax(values, axis=0)).all()
    assert (set(more[:, 8]), set(more[:, 9])) == ({1, 2, 3}, {0, 7})
    assert not np.array_equal(less[1:], perturbed(values, np.arange(10) == 9, 0.1, seed=2)[1:])


def test_levels_of_noise_belong_to_one_data_set(cli):
    datasets = [
        {"name": "wine", "perturb": [0, 0.6]},
        {"name": "wine", "flip": [0, 0.1]},
        "wine",
        {"name": "wine", "blank": 0.1, "label": "gappy"},
        {"name": "wine", "scale": "rank", "label": "ranked"},
        "wdbc",
    ]
    run(cli, datasets=datasets, algorithms="none")
    cases = rsreduce.load_results("out").manifest.cases
    assert [case.label for case in cases] == ["wine", "wine perturb=0.6", "wine flip=0.1", "gappy", "ranked", "wdbc"]
    assert [case.dataset for case in cases] == ["wine"] * 4 + ["ranked", "wdbc"]
    assert [case.origin == cases[0].origin for case in cases] == [True] * 5 + [False]
    clean, noisy = (figure("accuracy", "none", dataset=case.label)["mean"] for case in cases[:2])
    assert noisy < clean - 0.2


@pytest.mark.parametrize("paper", [False, True])
def test_only_a_papers_config_has_stand_ins(cli, mirror, paper):
    run(cli, datasets=["wine", "ionosphere"], algorithms="none", paper=paper)
    assert bool(rsreduce.load_results("out").manifest.cases[1].stand_in) == paper


def test_a_subject_in_both_given_tables_is_refused_unless_the_protocol_splits_subjects(cli, pair):
    training, test = pair[0].assign(who=np.arange(133) // 2), pair[1].assign(who=[3, *["new"] * 44])
    training.to_csv("train.csv", index=False)
    test.to_csv("test.csv", index=False)
    datasets = [PAIR | {"groups": "who"}]
    assert "both training and test rows (1 of them)" in run(cli, status=2, datasets=datasets).stderr
    assert "both training and test rows: 1." in run(cli, datasets=datasets, protocol={"subjects": "split"}).stderr
    for groups in ("who", -1, training.who):
        with pytest.raises(ValueError, match="both training and test rows"):
            loaded({"data": training, "test": test, "target": "kind", "groups": groups})


def test_subjects_that_are_split_need_not_be_as_many_as_the_folds(cli, pair):
    pair[0].assign(who=np.arange(133) % 2).to_csv("two.csv", index=False)
    datasets = [{"path": "two.csv", "target": "kind", "groups": "who"}]
    assert "2 subjects, too few" in run(cli, status=2, datasets=datasets).stderr
    run(cli, datasets=datasets, algorithms="none", protocol={"subjects": "split"})


def test_an_exported_table_and_the_template_do_not_share_a_name(cli):
    entry = {"name": "wine", "label": "reducts", "params": {"nrs": {"radius": 0.1}}}
    assert cli("folds", write_config(datasets=entry), "--out", "folds").exit_code == 0
    assert len(pd.read_csv("folds/reducts-0.csv")) == 178
    assert "check" in pd.read_csv("folds/reducts.csv")
