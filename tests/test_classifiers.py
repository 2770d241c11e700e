import os
import platform
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from rsreduce import InputError
from rsreduce.base.neighbor_votes import neighbor_votes
from rsreduce.experiment.classifiers import BUILT_IN, classifier_named


@pytest.mark.parametrize("n_classes", [2, 3, 7])
@pytest.mark.parametrize("levels", [2, 5, 1000])
@pytest.mark.parametrize(
    "params", [{}, {"C": 100}, {"class_weight": "balanced"}, {"break_ties": True}, {"kernel": "rbf"}]
)
def test_the_svm_predicts_what_scikit_learn_does(n_classes, levels, params, tmp_path):
    """On small tables, where nothing is screened. Few levels put rows exactly on a boundary, and the votes tie."""
    svm = classifier_named("svm", None, params, tmp_path)
    for seed in range(8):
        random = np.random.RandomState(seed)
        points, test = random.randint(levels, size=(2, 60, 1 + seed % 4)) / (levels - 1)
        labels = 2 * random.randint(n_classes, size=60)
        expected = SVC(**{"kernel": "linear"} | params).fit(points, labels).predict(test)
        assert (svm.predict(points, labels, test) == expected).all()


@pytest.mark.parametrize("params", [{}, {"criterion": "entropy", "max_depth": 3, "class_weight": "balanced"}])
@pytest.mark.parametrize("levels", [3, 1000])
def test_cart_predicts_what_scikit_learn_does(params, levels):
    random = np.random.RandomState(levels)
    points, test = random.randint(levels, size=(2, 300, 5)) / (levels - 1)
    labels = 2 * random.randint(4, size=300)
    verdict = classifier_named("cart", None, params, Path()).judge(points, labels, test)
    tree = DecisionTreeClassifier(random_state=0, **params).fit(points, labels)
    assert (verdict.predicted == tree.predict(test)).all()
    assert (verdict.scores() == tree.predict_proba(test)).all()


def literal_votes(rows, labels, point, k):
    """In exact arithmetic, on whole numbers."""
    distances = [sum((int(a) - int(b)) ** 2 for a, b in zip(row, point, strict=True)) for row in rows]
    k = min(k, len(rows))
    last = sorted(distances)[k - 1]
    share = Fraction(k - sum(each < last for each in distances), distances.count(last))
    votes = [Fraction(0)] * (max(labels) + 1)
    for distance, label in zip(distances, labels, strict=True):
        votes[label] += 1 if distance < last else share if distance == last else 0
    return [each / k for each in votes]


@given(
    st.integers(0, 10**6), st.integers(2, 40), st.integers(1, 9), st.sampled_from([2, 4, 8, 1000]), st.integers(1, 7)
)
def test_knn_follows_its_tie_rule_in_any_order_of_the_rows(seed, n_rows, n_columns, levels, k):
    random = np.random.RandomState(seed)
    rows, points = random.randint(levels, size=(2, n_rows, n_columns))
    labels, order = random.randint(3, size=n_rows), random.permutation(n_rows)
    expected = [literal_votes(rows, labels, point, k) for point in points]
    # Thirds and sevenths round, and an offset makes the matrix product lose digits.
    training, test = (each / (levels - 1) + 100 * (seed % 2) for each in (rows[order], points))
    assert np.allclose(neighbor_votes(training, labels[order], test, k), np.array(expected, float))
    predicted = classifier_named("knn", None, {"n_neighbors": k}, Path()).predict(training, labels[order], test)
    assert predicted.tolist() == [votes.index(max(votes)) for votes in expected]


def test_equal_points_of_a_tall_table_get_the_votes_that_each_gets_alone():
    random = np.random.RandomState(0)
    rows, labels = random.randint(3, size=(2000, 2)), random.randint(4, size=2000)
    alone = [neighbor_votes(rows, labels, point[None], 3)[0] for point in rows[:100]]
    assert np.array_equal(neighbor_votes(rows, labels, rows[:100], 3), alone)


@pytest.mark.parametrize("shape", [(900, 5), (60, 700)])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"n_neighbors": 8, "algorithm": "kd_tree", "leaf_size": 5, "n_jobs": 1},
        {"weights": "distance", "n_neighbors": 5},
        {"p": 1},
        {"p": 3, "weights": "distance"},
        {"metric": "cosine"},
        {"metric": "chebyshev"},
        {"weights": np.exp},
    ],
)
def test_knn_predicts_what_scikit_learn_does_where_nothing_ties(shape, params):
    random = np.random.RandomState(1)
    (points, test), labels = random.rand(2, *shape), 2 * random.randint(4, size=shape[0])
    test[0] = points[0]
    expected = KNeighborsClassifier(**{"n_neighbors": 3} | params).fit(points, labels).predict(test)
    assert (classifier_named("knn", None, params, Path()).predict(points, labels, test) == expected).all()


@pytest.mark.parametrize("params", [{"n_neighbors": 0}, {"metric": "nearest"}, {"weights": "far"}, {"k": 3}])
def test_wrong_knn_parameters_are_refused(params):
    with pytest.raises(InputError, match=next(iter(params))):
        classifier_named("knn", None, params, Path())


ON_DERMATOLOGY = """
import numpy as np, pathlib, zlib
from rsreduce import load_dataset
from rsreduce.experiment.classifiers import BUILT_IN, classifier_named
X, y = load_dataset("dermatology")
points, labels = X.iloc[:, :33].astype(float).to_numpy() / 3, np.unique(y, return_inverse=True)[1]
random = np.random.RandomState(0)
subsets = [points[:, np.sort(random.choice(33, random.randint(2, 25), replace=False))] for _ in range(60)]
for name in sorted(BUILT_IN.keys() - {"svm"}):
    classifier = classifier_named(name, None, {}, pathlib.Path())
    print(zlib.crc32(np.array([classifier.predict(each[::2], labels[::2], each[1::2]) for each in subsets])))
"""


@pytest.mark.skipif(platform.machine() not in ("x86_64", "AMD64"), reason="names a BLAS kernel for x86")
def test_predictions_do_not_depend_on_the_blas_kernel(mirror):
    """The SVM's do, on rows within its tolerance of the boundary, since libsvm takes its products from the BLAS."""
    printed = [
        subprocess.check_output([sys.executable, "-c", ON_DERMATOLOGY], env=os.environ | kernel)
        for kernel in ({}, {"OPENBLAS_CORETYPE": "Nehalem"})
    ]
    assert printed[0] == printed[1] != b""


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_new_revision_is_a_new_key(name, monkeypatch):
    before = classifier_named(name, None, {}, Path()).key
    monkeypatch.setitem(BUILT_IN, name, replace(BUILT_IN[name], revision=99))
    assert classifier_named(name, None, {}, Path()).key != before
