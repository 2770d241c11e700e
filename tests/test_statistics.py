"""The statistical tests, against Demšar 2006, Table 6, and in the corner cases."""

from dataclasses import astuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from runs import run, without_figures  # noqa: F401
from scipy import stats
from sklearn.metrics import f1_score

from rsreduce import load_results
from rsreduce.analysis import statistics

DEMSAR = np.array([
    [763, 599, 954, 628, 882, 936, 661, 583, 775, 1000, 940, 619, 972, 957],
    [768, 591, 971, 661, 888, 931, 668, 583, 838, 1000, 962, 666, 981, 978],
    [771, 590, 968, 654, 886, 916, 609, 563, 866, 1000, 965, 614, 975.1, 946],
    [798, 569, 967, 657, 898, 931, 685, 625, 875, 1000, 962, 669, 975, 970],
]) / 1000  # fmt: skip


def test_friedman_and_nemenyi():
    test = statistics.friedman(DEMSAR.T)
    assert test.mean_ranks == pytest.approx([3.143, 2.000, 2.893, 1.964], abs=5e-4)
    assert (test.chi_squared, test.f, test.critical_difference) == pytest.approx((9.28, 3.69, 1.25), abs=5e-3)
    assert test.f_p < 0.05


def test_wilcoxon():
    test = statistics.wilcoxon(DEMSAR[1], DEMSAR[0])
    assert (test.r_plus, test.r_minus, test.wins, test.ties, test.losses) == (93, 12, 10, 2, 2)
    assert test.p < 0.05


@pytest.mark.parametrize("n_datasets", [2, 3, 5, 8, 14])
@pytest.mark.parametrize("n_values", [2, 5, 1000])  # few values give ties and zeros
def test_wilcoxons_p_is_scipys(n_datasets, n_values):
    for ours, theirs in np.random.RandomState(n_datasets).randint(n_values, size=(4, 2, n_datasets)):
        if (ours != theirs).any():
            expected = stats.wilcoxon(ours - theirs, zero_method="zsplit").pvalue
            assert statistics.wilcoxon(ours, theirs).p == pytest.approx(expected, rel=1e-12)


def test_holm():
    assert statistics.holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_the_corrected_t_test_widens_the_plain_one():
    ours, theirs = np.random.RandomState(0).rand(2, 10, 10)
    _, t, p = astuple(statistics.corrected_t_test(ours, theirs, 1 / 9))
    assert t == pytest.approx(stats.ttest_rel(ours.ravel(), theirs.ravel()).statistic / np.sqrt(1 + 100 / 9))
    assert p == pytest.approx(2 * stats.t.sf(abs(t), 99))


def test_corner_cases():
    assert statistics.friedman(np.ones((5, 3))).f_p == 1
    assert statistics.wilcoxon(np.ones(5), np.ones(5)).p == 1
    assert astuple(statistics.corrected_t_test(np.ones((2, 3)), np.ones((2, 3)), 0.5)) == (0, 0, 1)
    # Two data sets that agree on two algorithms are a coin's toss, not a certainty.
    assert statistics.friedman(np.array([[0.9, 0.8], [0.7, 0.6]])).f_p == 0.5


def test_statements_for_one_data_set_and_for_ties(cli):
    run(cli)
    assert "needs at least two" in Path("out/report.html").read_text("utf-8")
    assert pd.read_csv("out/tables/t_tests.csv")[["algorithm", "against"]].to_numpy().tolist() == [["nrs", "none"]]
    run(cli, datasets=["wine", "wdbc"], algorithms=["none", {"name": "nrs", "radius": 9}], compare_with="none")
    assert "tie on every data set" in pd.read_csv("out/tables/friedman.csv").statement[0]
    assert pd.read_csv("out/tables/wilcoxon.csv").loc[0, ["algorithm", "ties", "p_holm"]].tolist() == ["none", 2, 1]


def test_bonferroni_dunn():
    ranks = statistics.friedman(DEMSAR.T).mean_ranks
    test = statistics.bonferroni_dunn(ranks, 14, control=0)
    assert test.critical_difference == pytest.approx(1.17, abs=5e-3)
    assert test.critical_difference / np.sqrt(4 * 5 / (6 * 14)) == pytest.approx(2.394, abs=5e-4)
    assert (test.p_adjusted < 0.05).tolist() == (abs(ranks - ranks[0]) > 1.17).tolist() == [False, False, False, True]
    assert statistics.ranks_in_rows(DEMSAR.T)[[0, 7, 9]].tolist() == [[4, 3, 2, 1], [2.5, 2.5, 4, 1], [2.5] * 4]


def test_a_fold_without_a_score_is_left_out_of_the_t_test():
    ours, theirs = np.random.RandomState(0).rand(2, 8)
    with_gap = statistics.corrected_t_test(np.append(ours, np.nan), np.append(theirs, 0.5), 0.25)
    assert with_gap == statistics.corrected_t_test(ours, theirs, 0.25)
    assert statistics.corrected_t_test(np.array([0.9, np.nan]), np.array([0.8, 0.7]), 0.25) is None


def test_the_t_test_of_hold_outs_by_the_first_metric(cli):
    run(cli, algorithms=["nrs", {"name": "fisher", "size": 1}], cv={"test_size": 0.4, "repeats": 5}, metrics=["f1"])
    found, scores = load_results("out"), []
    for algorithm in ("nrs", "fisher"):
        repeats = found.predictions("wine", algorithm, "knn").groupby("repeat")
        scores.append([f1_score(rows.actual, rows.predicted, average="macro") for _, rows in repeats])
    differences, n_test = np.subtract(*scores), repeats.size().mean()
    t = differences.mean() / np.sqrt((1 / 5 + n_test / (178 - n_test)) * differences.var(ddof=1))
    row = pd.read_csv("out/tables/t_tests.csv").iloc[0]
    assert (row.difference, row.t, row.p) == pytest.approx((differences.mean(), t, 2 * stats.t.sf(abs(t), 4)))


def test_a_given_split_has_no_t_test(cli, real):
    X, y = real("wine")
    X.join(y)[::2].to_csv("train.csv", index=False)
    X.join(y)[1::2].to_csv("test.csv", index=False)
    run(cli, datasets=[{"path": "train.csv", "test": "test.csv", "target": "class"}])
    assert not list(Path("out/tables").glob("t_tests*"))
    assert "-test" not in Path("out/protocol.tex").read_text("utf-8")
    assert "deviation" not in Path("out/tables/accuracy.tex").read_text("utf-8")


def test_levels_of_noise_are_not_data_sets(cli):
    config = {"algorithms": ["none", "nrs", {"name": "fisher", "size": 1}], "metrics": ["kappa"]}
    run(cli, datasets=[{"name": "wine", "flip": [0, 0.1, 0.2]}, {"name": "wine", "label": "again"}], **config)
    assert not Path("out/tables/friedman.csv").exists()
    assert "significantly" not in Path("out/report.html").read_text("utf-8")

    run(cli, datasets=[{"name": "wine", "flip": [0, 0.1, 0.2]}, {"name": "wdbc", "flip": [0, 0.1]}], **config)
    tests = pd.read_csv("out/tables/friedman.csv", keep_default_na=False)
    assert tests[["noise", "datasets"]].to_numpy().tolist() == [["", 2], ["flip=0.1", 2]]
    scores = pd.read_csv("out/tables/kappa.csv", index_col="dataset")[["none", "nrs", "fisher"]]
    ranks = pd.read_csv("out/tables/dataset_ranks.csv").pivot(index="dataset", columns="algorithm", values="rank")
    for level in ("", " flip=0.1"):
        rows = scores.loc[[f"wine{level}", f"wdbc{level}"]]
        assert scores.loc[f"Average{level}"].tolist() == pytest.approx(rows.mean().tolist())
        assert (ranks.loc[rows.index, rows.columns] == rows.rank(axis=1, ascending=False)).all(axis=None)
    against = pd.read_csv("out/tables/bonferroni_dunn.csv", keep_default_na=False).query("noise == ''")
    means = ranks.loc[["wine", "wdbc"]].mean()
    assert against.difference.tolist() == pytest.approx((means[against.against] - means["nrs"]).tolist())
