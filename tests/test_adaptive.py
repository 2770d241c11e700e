"""knnrs, wnrs, vrnrs, ndem, kfrs and vqrs: their known values, and their literal versions."""

import literal_adaptive as literal
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import radii, samples

from rsreduce import InputError, parts, reduce
from rsreduce.data.preparation.encoding import encode
from rsreduce.data.preparation.scaling import scaled_values


def numbers(text):
    return [float(word) for word in text.split()]


@pytest.mark.parametrize(
    ("algorithm", "params", "dataset", "picks", "rows"),
    [
        ("knnrs", {}, "wine", "9 12 6 4 10 0", "61 124 156 168 173 178"),
        ("knnrs", {"k": 8}, "wine", "9 12 6 4 10 0", "61 124 156 168 173 178"),
        ("knnrs", {}, "sonar", "43 10 15 34 28 20 22 0", "18 43 70 105 154 185 204 208"),
        ("wnrs", {}, "wine", "9 12 6 10", "34 120 166 178"),
        ("wnrs", {}, "sonar", "54 30 35 10 2", "4 30 168 204 208"),
        ("vrnrs", {}, "wine", "12 9 6 0 3 1", "26 103 153 170 176 178"),
        ("vrnrs", {}, "sonar", "43 11 19 22 26 47", "7 26 91 162 196 208"),
        ("ndem", {}, "wine", "6 0 2 10 3", "145 169 173 176 178"),
        ("ndem", {}, "sonar", "10 15 22 40 27 4", "155 168 182 198 207 208"),
    ],
)
def test_known_picks_and_counts(real, algorithm, params, dataset, picks, rows):
    X, y = real(dataset)
    result = reduce(X, y, algorithm, **params)
    assert result.attributes == numbers(picks)
    assert np.multiply(result.scores, len(y)) == pytest.approx(numbers(rows))


@pytest.mark.parametrize(("algorithm", "params"), [("knnrs", {}), ("vrnrs", {"radius": 0.25})])
def test_a_few_stray_rows_do_not_end_a_settling_search(algorithm, params):
    y = np.arange(1500) % 2
    X = np.random.RandomState(0).normal(size=(1500, 20)) + 0.6 * y[:, None]  # no attribute settles much alone
    X[:8, 0], y[:8] = 9, 1  # but the first settles these few
    result = reduce(X, y, algorithm, **params)
    assert 0 < result.scores[0] <= 0.01
    assert result.scores[-1] > 0.9


@pytest.mark.parametrize(
    ("algorithm", "params", "dataset", "first_picks", "size", "first_scores"),
    [
        ("kfrs", {}, "wine", "12 9 6 0 4 1 7 11 10 2 8 3 5", 13, "0.127729 0.423224 0.602683 0.734383"),
        ("kfrs", {"model": "s"}, "wine", "12 9 10 6 0 4 1 7 11 3 2 8 5", 13, "0.039982 0.148696 0.259330 0.360302"),
        ("kfrs", {}, "sonar", "43 10 34 28 26 20", 33, "0.036901 0.181754 0.362694 0.537646"),
        ("vqrs", {}, "wine", "6 0 10", 3, "0.716968 0.916621 0.979462"),
        ("vqrs", {}, "sonar", "11 10 15 39", 4, "0.717345 0.811737 0.884999 0.976709"),
        ("vqrs", {"own_class": True}, "wine", "6 9 12", 3, "0.634633 0.887533 0.968654"),
    ],
)
def test_known_picks_and_scores(real, algorithm, params, dataset, first_picks, size, first_scores):
    result, picks, scores = reduce(*real(dataset), algorithm, **params), numbers(first_picks), numbers(first_scores)
    assert (result.attributes[: len(picks)], len(result.attributes)) == (picks, size)
    assert result.scores[: len(scores)] == pytest.approx(scores, abs=1e-6)


def test_vqrs_on_wdbc(real):
    assert sorted(reduce(*real("wdbc"), "vqrs").attributes) == [23, 29]


@pytest.mark.parametrize(
    ("dataset", "first_weights", "swapped_picks"),
    [
        ("wine", "0.080272 0.880293 0.402498 2.028931", "9 6 2 0"),
        ("sonar", "0.329018 0.785222 3.620921 2.337100", "48 30 35 11 1"),
    ],
)
def test_wnrs_weights_and_their_dependence_on_the_order_of_classes(real, dataset, first_weights, swapped_picks):
    table = encode(*real(dataset)).table
    weights = parts.regression_weights(scaled_values(table), table.labels, table.nominal)
    assert weights[:4] == pytest.approx(numbers(first_weights), abs=1e-6)
    swapped = np.array([1, 0, 2])[table.labels]
    assert reduce(table.values, swapped, "wnrs").attributes == numbers(swapped_picks)


def test_theta_and_size_cut_the_path_of_kfrs(real):
    whole = reduce(*real("wine"), "kfrs")
    enough = next(at for at, score in enumerate(whole.scores) if score >= 0.8 * whole.scores[-1])
    assert reduce(*real("wine"), "kfrs", theta=0.8).attributes == whole.attributes[: enough + 1]
    assert reduce(*real("wine"), "kfrs", size=3).attributes == whole.attributes[:3]


def test_vqrs_refuses_an_empty_range(real):
    with pytest.raises(InputError, match="low should be below high"):
        reduce(*real("wine"), "vqrs", low=0.6, high=0.5)


GAINS = st.sampled_from([0, 0.01, 0.1])
PARAMETERS = {
    "knnrs": {"k": st.integers(1, 12), "min_gain": GAINS},
    "wnrs": {"radius": radii},
    "vrnrs": {"radius": radii, "shrink": st.sampled_from([0, 0.5, 3]), "min_gain": GAINS},
    "ndem": {"radius": radii},
    "kfrs": {"width": st.sampled_from([0.02, 1]), "model": st.sampled_from(["theta", "s"]), "min_gain": GAINS},
    "vqrs": {"low": st.just(0.5), "high": st.just(0.9), "theta": st.just(1), "own_class": st.booleans()},
}


@pytest.mark.parametrize("algorithm", PARAMETERS)
@given(sample=samples(), keeps=st.booleans(), data=st.data())
def test_against_the_literal_version(algorithm, sample, keeps, data):
    params = data.draw(st.fixed_dictionaries({}, optional=PARAMETERS[algorithm]))
    keep = [sample.X.shape[1] // 2] if keeps else []
    expected = getattr(literal, algorithm)(sample.plain(), start=keep, **params)
    assert sample.reduce(algorithm, keep=keep, **params).attributes == [*keep, *(a for a in expected if a not in keep)]
