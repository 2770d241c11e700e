import numpy as np
import pytest
from sklearn.svm import SVC

from rsreduce.experiment.classifiers import classifier_named


@pytest.mark.parametrize("n_classes", [2, 3, 7])
@pytest.mark.parametrize("levels", [2, 5, 1000])
@pytest.mark.parametrize("params", [{}, {"C": 100.0}, {"break_ties": True}, {"kernel": "rbf"}])
def test_the_svm_predicts_what_scikit_learn_does(n_classes, levels, params, tmp_path):
    """Few levels put rows exactly on a boundary, and random labels make the votes tie."""
    svm = classifier_named("svm", None, params, tmp_path)
    for seed in range(8):
        random = np.random.RandomState(seed)
        points, test = random.randint(levels, size=(2, 60, 1 + seed % 4)) / (levels - 1)
        labels = 2 * random.randint(n_classes, size=60)
        expected = SVC(**{"kernel": "linear"} | params).fit(points, labels).predict(test)
        assert (svm.predict(points, labels, test) == expected).all()
