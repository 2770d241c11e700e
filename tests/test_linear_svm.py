"""The screened linear SVM against plain `SVC`."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sklearn.preprocessing import minmax_scale
from sklearn.svm import SVC

from rsreduce.experiment import linear_svm
from rsreduce.experiment.classifiers import classifier_named
from rsreduce.experiment.linear_svm import libsvm, screening

TIGHT = 1e-5
CLOSE = 1e-3  # for margins at that tolerance


def table(seed, n_rows, n_columns, n_classes, levels, spread):
    """Classes of unequal sizes. Few levels repeat rows, and a wide spread makes the best plane flat."""
    random = np.random.RandomState(seed)
    labels = random.choice(n_classes, n_rows, p=random.dirichlet(np.full(n_classes, 5.0)))
    labels[:n_classes] = np.arange(n_classes)
    rows = random.randn(n_classes, n_columns)[labels] + spread * random.randn(n_rows, n_columns)
    return np.round(minmax_scale(rows) * levels) / levels, labels


def plain_margins(training, labels, test, **params):
    svm = SVC(kernel="linear", decision_function_shape="ovo", **params).fit(training, labels)
    margins = svm.decision_function(test)
    return margins if margins.ndim == 2 else -margins[:, None]


def objective(normal, intercept, rows, signs):
    return normal @ normal / 2 + np.maximum(0, 1 - signs * (rows @ normal + intercept)).sum()


@settings(max_examples=40)
@example(seed=0, n_columns=1, n_classes=3, levels=4, spread=0.1, cost=0.01)
@given(
    seed=st.integers(0, 10**6),
    n_columns=st.integers(1, 8),
    n_classes=st.integers(2, 4),
    levels=st.sampled_from([1, 4, 1000]),
    spread=st.sampled_from([0.1, 1, 10]),
    cost=st.sampled_from([0.01, 1, 2]),
)
def test_it_finds_the_optimum_that_svc_finds(seed, n_columns, n_classes, levels, spread, cost):
    rows, labels = table(seed, 600, n_columns, n_classes, levels, spread)
    assert linear_svm.is_worth_screening(*rows.shape, n_classes)
    found = linear_svm.pair_margins(rows, labels, rows, np.full(n_classes, float(cost)), TIGHT)
    assert np.abs(found - plain_margins(rows, labels, rows, C=cost, tol=TIGHT)).max() < CLOSE


@pytest.mark.parametrize("guess", ["random", "all inside", "all outside", "overflowed"])
def test_a_bad_guess_changes_nothing(guess, monkeypatch):
    rows, labels = table(0, 500, 4, 2, 1000, 1)
    noise = np.random.RandomState(0).randn(len(rows))
    shortfalls = {"random": noise, "all inside": abs(noise), "all outside": -abs(noise), "overflowed": noise * np.nan}
    monkeypatch.setattr(screening, "rough_shortfalls", lambda *_: (shortfalls[guess], 0.0))
    found = linear_svm.pair_margins(rows, labels, rows, np.ones(2), TIGHT)
    assert np.abs(found - plain_margins(rows, labels, rows, tol=TIGHT)).max() < CLOSE


def test_libsvm_is_shown_few_rows(monkeypatch):
    rows, labels = table(1, 5000, 6, 2, 1000, 2)
    shown, fit = [], libsvm.fit
    monkeypatch.setattr(libsvm, "fit", lambda points, *rest: shown.append(len(points)) or fit(points, *rest))
    normal, intercept = screening.plane_between(rows[labels == 0], rows[labels == 1], np.ones(2), 1e-3)
    assert 0 < sum(shown) < 150
    svm, signs = SVC(kernel="linear").fit(rows, labels), 1 - 2 * labels
    plain = objective(-svm.coef_[0], -svm.intercept_[0], rows, signs)
    assert objective(normal, intercept, rows, signs) == pytest.approx(plain, rel=1e-5)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("params", [{"C": 3}, {"class_weight": "balanced"}, {"class_weight": {0: 4}}])
def test_its_parameters_and_scores_are_those_of_svc(n_classes, params):
    rows, labels = table(2, 900, 5, n_classes, 1000, 1.5)
    training, test, labels, params = rows[:800], rows[800:], 2 * labels[:800], params | {"tol": TIGHT}
    verdict = classifier_named("svm", None, params, Path()).judge(training, labels, test)
    svm = SVC(kernel="linear", **params).fit(training, labels)
    assert (verdict.predicted == svm.predict(test)).all()
    scores = verdict.scores()[:, 1] if n_classes == 2 else verdict.scores()
    assert np.abs(scores - svm.decision_function(test)).max() < CLOSE


@pytest.mark.parametrize("key", ["pendigits", "waveform", "cardiotocography", "segmentation", "letter"])
def test_predictions_differ_only_where_the_tolerance_of_svc_leaves_them_open(key, real):
    """The tolerance bounds gradients. What it leaves open in a margin shows when `SVC` is run to the end."""
    X, y = real(key)
    random = np.random.RandomState(0)
    some = random.permutation(len(y))[:6000]
    rows, labels = minmax_scale(np.asarray(X, float))[some], np.unique(np.asarray(y)[some], return_inverse=True)[1]
    rows, labels, half = rows[labels < 6], labels[labels < 6], (labels < 6).sum() // 2
    for n_columns in (1, 4, 10):
        points = rows[:, random.permutation(rows.shape[1])[:n_columns]]
        given_rows = points[:half], labels[:half], points[half:]
        assert linear_svm.is_worth_screening(half, n_columns, labels.max() + 1)
        plain = plain_margins(*given_rows)
        left_open = max(SVC().tol, np.abs(plain - plain_margins(*given_rows, tol=TIGHT)).max())
        predicted = classifier_named("svm", None, {}, Path()).predict(*given_rows)
        differs = predicted != SVC(kernel="linear").fit(*given_rows[:2]).predict(given_rows[2])
        assert (np.abs(plain[differs]).min(axis=1) <= left_open).all()
        found = linear_svm.pair_margins(*given_rows, np.ones(labels.max() + 1), SVC().tol)
        assert (np.abs(plain[(found > 0) != (plain > 0)]) <= left_open).all()
