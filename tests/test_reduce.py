"""`reduce` as users call it: the inputs that break other tools, and the errors."""

import numpy as np
import pandas as pd
import pytest

from rsreduce import InputError, reduce
from rsreduce.algorithms import ALGORITHMS


def xor(n=80):
    random = np.random.RandomState(0)
    X = pd.DataFrame({"noise": random.rand(n), "a": random.randint(0, 2, n), "b": random.randint(0, 2, n)})
    return X, X.a ^ X.b


def test_scaling_happens_inside(real):
    X, y = real("wine")
    scaled = (X - X.min()) / (X.max() - X.min())
    as_given, unscaled = (reduce(each, y, "nrs", scale=False).attributes for each in (scaled, X))
    assert reduce(X, y, "nrs").attributes == as_given != unscaled


def test_a_constant_column_tells_no_rows_apart():
    assert reduce([[5, 0.1], [5, 0.2], [5, 0.8], [5, 0.9]], list("aabb")).attributes == [1]


def test_xor_beside_noise():
    assert sorted(reduce(*xor()).names) == ["a", "b"]


def test_values_exactly_on_the_radius_are_neighbors():
    # With 0.2 and 0.4 both neighbors of 0.3, only the far row is positive.
    assert reduce([[0.2], [0.3], [0.4], [9]], list("abaa"), radius=0.1, scale=False).full_score == 1 / 4


def test_raw_floats_are_discretised_and_the_result_says_so():
    result = reduce(np.random.RandomState(0).rand(20, 3), np.arange(20) % 2, "ipr")
    assert result.notes == ["Discretised by CACC: x0, x1, x2."]
    assert result.scores[0] < 1


@pytest.mark.parametrize("identifier", [np.arange(7, 87), [f"patient {number * 7}" for number in range(80)]])
def test_identifiers_are_left_out_unless_kept(identifier):
    X, y = xor()
    X.insert(0, "id", identifier)
    result = reduce(X, y)
    assert sorted(result.attributes) == [2, 3]
    assert result.notes == ["Left out as identifiers: id. Set keep_identifiers to keep them."]
    assert reduce(X, y, radius=0.001, keep_identifiers=True).names == ["id"]


def test_distinct_whole_numbers_are_no_identifier():
    X, y = xor()
    assert not reduce(X.assign(gene=np.arange(80) * 2), y).notes


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_one_gap_in_wine_gives_a_sensible_reduct(real, algorithm):
    X, y = real("wine")
    whole, X = reduce(X, y, algorithm), X.copy()
    X.iloc[3, 12] = np.nan
    result = reduce(X, y, algorithm)
    assert len(set(result.attributes)) == len(result.attributes) > 0
    assert abs(len(result.attributes) - len(whole.attributes)) <= 2
    assert not np.isnan(result.scores).any()


def test_rows_without_a_label_or_without_values_are_counted(real):
    X, y = real("wine")
    padded = pd.concat([X, X[:2], X[:1] * np.nan], ignore_index=True)
    result = reduce(padded, [*y, None, np.nan, 1])
    assert result.attributes == reduce(X, y).attributes
    assert [note.split(".")[0][-3:] for note in result.notes] == [": 2", ": 1"]


def test_too_large_a_radius_keeps_everything_and_says_why(real):
    result = reduce(*real("wine"), radius=9)
    assert result.attributes == list(range(13))
    assert "no row is positive" in result.stop_reason


def test_column_types():
    y = np.arange(12) % 3 == 1
    for column in (np.array(list("abc") * 4), pd.Categorical([1, 2, 3] * 4), y, pd.array([1, 2, None] * 4, "string")):
        frame = pd.DataFrame({"x": column})
        assert reduce(frame, y, radius=0.9).full_score == 1
    numbers = pd.DataFrame({"x": pd.array([1, 2, 3] * 4, "Int64"), "gaps": [None] * 12})
    assert reduce(numbers, y, radius=0.9).full_score == 0
    for nominal in (["x"], [0], [True, False], "all", "x"):
        assert reduce(numbers, y, radius=0.9, nominal=nominal).full_score == 1
    assert reduce([[1.0, "a"], [1.1, "a"], [None, "b"], [9.0, "a"]], list("ppqq")).full_score == 1


def test_unsigned_values_do_not_wrap_around():
    assert reduce(np.array([[3], [5], [200]], np.uint8), list("abb"), radius=2, scale=False).full_score == 1 / 3


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_input_is_never_changed(real, algorithm):
    X, y = (np.array(each) for each in real("wine"))
    expected = reduce(X.copy(), y.copy(), algorithm, nominal=[4]).attributes
    X.flags.writeable = y.flags.writeable = False
    assert reduce(X, y, algorithm, nominal=[4]).attributes == expected


FRAME = pd.DataFrame({"height": np.linspace(0, 1, 30) ** 2})


@pytest.mark.parametrize(
    ("X", "y", "params", "message"),
    [
        (FRAME, FRAME.height.rename("price"), {}, "the target 'price' looks continuous"),
        (FRAME, np.arange(30) * 1000, {}, "looks continuous"),
        (FRAME, pd.Series(["a"] * 30, name="kind"), {}, "the target 'kind' has one class only"),
        (FRAME[:0], [], {}, "no rows"),
        (FRAME.replace(1.0, np.inf), np.arange(30) % 2, {}, "column 'height' holds an infinite value"),
        (FRAME, [0, 1], {}, "one label for each of 30 rows"),
        (FRAME, pd.Series(np.arange(30) % 2)[::-1], {}, "same index in another order"),
        ([1, 2, 3], [0, 1, 0], {}, "shape"),
        ([[1, 2], [3]], [0, 1], {}, "equal length"),
        ([[None], [None]], [0, 1], {}, "every value is missing"),
        (FRAME, np.arange(30) % 2, {"algorithm": "nsr"}, "did you mean"),
        (FRAME, np.arange(30) % 2, {"algorithm": "nrs", "raduis": 1}, "did you mean 'radius'"),
        (FRAME, np.arange(30) % 2, {"radius": -1}, "radius should be greater than or equal to 0"),
        (FRAME, np.arange(30) % 2, {"radius": np.nan}, "radius should be a finite number"),
        (FRAME, np.arange(30) % 2, {"nominal": ["hieght"]}, "did you mean 'height'"),
        (FRAME, np.arange(30) % 2, {"prefilter": 5}, "prefilter should look like"),
        (FRAME, np.arange(30) % 2, {"scale": "false"}, "scale should be True or False"),
    ],
)
def test_errors_name_the_cause(X, y, params, message):
    with pytest.raises(InputError, match=message):
        reduce(X, y, **params)


def test_the_target_is_left_out_if_it_is_still_a_column():
    frame = pd.DataFrame({"a": [0, 0, 1, 1, 0], "b": [0, 1, 0, 1, 0], "kind": ["u", "v", "v", "u", None]})
    recoded = frame.assign(kind=pd.Categorical(frame["kind"], ["v", "u"]))
    for X, y in ((frame, frame["kind"]), (frame, frame[["kind"]]), (recoded, frame["kind"])):
        result = reduce(X, y, "entropy")
        assert result.names == ["a", "b"]
        assert result.warnings == ["Left out because it is the target itself: kind."]
    assert reduce(frame, frame["kind"], "entropy", keep=["kind"]).names == ["kind"]
    assert reduce(frame, frame["kind"].rename("other"), "entropy").names == ["kind"]
    assert reduce(frame, frame["a"].rename("b"), "entropy", keep=["b"]).names == ["b", "a"]
    assert not reduce(frame[["a", "b"]], frame["kind"].rename("b"), "entropy").warnings
    with pytest.raises(ValueError, match="besides the target"):
        reduce(frame[["kind"]], frame["kind"])
