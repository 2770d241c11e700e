"""The tolerance relation, CACC and the algorithms of Yan and Han 2022."""

import literal
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import Sample, from_1, make_sample, samples
from sklearn.datasets import load_iris

from rsreduce import InputError, reduce
from rsreduce.data.preparation.cacc import cacc_intervals
from rsreduce.data.preparation.encoding import encode
from rsreduce.relations.tolerance import Tolerance, counting, parts
from rsreduce.relations.tolerance import relation as tolerance

ALGORITHMS = ["ipr", "ilce", "ivpr", "aripa-ipr", "aripa-ilce", "aripa-ivpr"]
discrete = samples(rows=(4, 120), columns=(1, 20), kinds=("nominal", "nominal", "grid", "constant"))
CARS = pd.DataFrame(
    [
        ["high", "high", "full", "low", "good"],
        ["low", None, "full", "low", "good"],
        [None, None, "compact", "high", "poor"],
        ["high", None, "full", "high", "good"],
        [None, None, "full", "high", "excellent"],
        ["low", "high", "full", None, "good"],
    ],
    columns=["Price", "Mileage", "Size", "Max-speed", "Class"],
)


def test_kryszkiewicz_cars():
    X, y = CARS.iloc[:, :4], CARS["Class"]
    granules = Tolerance()(encode(X, y).table).under(range(4)).granules()
    assert granules.own_count.tolist() == [[1, 2, 1, 1, 1, 2]]
    assert granules.rival_count.tolist() == [[0, 0, 0, 1, 2, 1]]
    for algorithm, score in {"ipr": 1 / 2, "aripa-ipr": 1 / 2, "ilce": 4 / 36, "aripa-ilce": 4 / 36}.items():
        result = reduce(X, y, algorithm)
        assert (result.names, result.scores[-1], result.full_score) == (["Size", "Max-speed"], score, score)


@pytest.mark.parametrize(("key", "rows"), [("soybean-large", 285), ("house-votes-84", 142), ("mushroom", 8124)])
def test_positive_regions_agree_with_an_outside_program(real, key, rows):
    X, y = real(key)
    assert reduce(X, y, "ipr", keep_empty_rows=True).full_score * len(X) == pytest.approx(rows)


@pytest.mark.parametrize("prefix", ["", "aripa-"])
@pytest.mark.parametrize(
    ("key", "core", "ipr", "ilce"),
    [
        ("audiology", "1 2 6 47 66", "15 64 4 10 5 58 60 57 38 40 69 11", "15 64 4 10 5 38 54 40 14 34 39 60"),
        ("soybean-large", "7 12 16 17", "1 6 22 15 8 35 4 9", "1 6 22 15 35 8 4 9"),
        ("breast-cancer-wisconsin", "6", "2 1 4 3", "2 1 4 3"),
        ("dermatology", "", "22 27 5 15 4 31 16 32 34", "16 4 19 34 3 32 1 14"),
    ],
)
def test_picks(real, prefix, key, core, ipr, ilce):
    for algorithm, added in {"ipr": ipr, "ilce": ilce}.items():
        assert from_1(reduce(*real(key), prefix + algorithm, max_intervals=None)) == f"{core} {added}".strip()


def test_the_printed_stop_rule_runs_past_the_target(real):
    sizes = [
        len(reduce(*real("soybean-large"), "ivpr", beta=0.2, stop=stop).attributes) for stop in ("equal", "at-least")
    ]
    assert sizes == [34, 11]


def test_with_its_identifier_breast_cancer_reduces_to_that_and_thickness(real):
    assert set(reduce(*real("breast-cancer-wisconsin", "id"), "ipr", keep_identifiers=True).names) == {
        "id",
        "clump thickness",
    }


def cuts_of(values, y, most=None):
    values = np.asarray(values, float)
    intervals = cacc_intervals(values[None], np.unique(y, return_inverse=True)[1], most)[0]
    assert ((intervals == 0) == np.isnan(values)).all()
    return [(values[intervals == r].max() + values[intervals == r + 1].min()) / 2 for r in range(1, intervals.max())]


def test_cacc_agrees_with_r(real):
    X, y = load_iris(return_X_y=True)
    assert np.allclose([cuts_of(column, y) for column in X.T], [[5.45, 6.15], [2.95, 3.35], [2.45, 4.75], [0.8, 1.75]])
    X, y = real("wine")
    assert cuts_of(X.iloc[:, 2], y) == pytest.approx([2.03, 2.145, 2.315, 2.385])


def test_cacc_on_dermatology(real):
    X, y = real("dermatology")
    assert cuts_of(X["age"], y) == [14, 19.5, 34.5, 35.5, 54]


@given(samples(rows=(4, 40), columns=(1, 1)), st.sampled_from([None, 2, 5]))
def test_cacc(sample, most):
    assert cuts_of(sample.X[:, 0], sample.y, most) == pytest.approx(literal.cacc_cuts(sample.X[:, 0], sample.y, most))


@given(samples(rows=(25, 45), columns=(2, 4), kinds=("real", "grid", "nominal")))
def test_only_columns_with_many_values_are_cut(sample):
    X, real_valued = sample.X.copy(), [a for a, column in enumerate(sample.X.T) if (column % 1 > 0).any()]
    for a in real_valued:
        cuts = literal.cacc_cuts(X[:, a], sample.y, most=5)
        X[:, a] = np.where(np.isnan(X[:, a]), np.nan, np.searchsorted(cuts, X[:, a]))
    result = sample.reduce("ilce")
    assert result.attributes == literal.aripa(literal.Plain(X, sample.y), "ilce")
    notes = [note for note in result.notes if note not in result.warnings]
    assert notes == [f"Discretised by CACC: {', '.join(f'x{a}' for a in real_valued)}."] * bool(real_valued)


def test_whole_numbers_are_cut_only_above_twenty_values():
    y = np.arange(84) % 2
    X = np.column_stack([np.arange(84) % 20 * 1000, np.arange(84) % 21])
    assert reduce(X, y, "ipr").notes == ["Discretised by CACC: x1."]


@given(discrete, st.sampled_from([48_000_000, 300]))
def test_statistics(sample, room):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tolerance, "MOST_BLOCK_ROWS", room)
        plain, relation = sample.plain(), Tolerance()(sample.table())
    W = np.ones(plain.n, bool)

    def check(granules, subsets):
        for index, B in enumerate(subsets):
            N = plain.tolerant(B) & W
            assert (granules.own_count[index] == (N & plain.same).sum(axis=1)[W]).all()
            assert (granules.rival_count[index] == (N & ~plain.same).sum(axis=1)[W]).all()

    for a in plain.C[:6]:
        check(relation.adding(np.array(plain.C[a:])), [[*plain.C[:a], b] for b in plain.C[a:]])
        relation = relation.plus([a])
        if a == 2:
            W = np.arange(plain.n) % 3 > 0
            relation = relation.within(W)
    B = list(relation.attributes)
    check(relation.granules(), [B])
    check(relation.removing(np.array(B[::-2])), [[b for b in B if b != a] for a in B[::-2]])


def literal_reduct(table, algorithm, beta=0, equal=False):
    name = algorithm.removeprefix("aripa-")
    if name != algorithm:
        return literal.aripa(table, name, beta, equal)
    merit = literal.tolerance_merit(table, name, beta, np.ones(table.n, bool))
    return literal.forward(table.C, merit, literal.core(table.C, merit), floor=None if name == "ilce" else 0)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@given(discrete, st.sampled_from([0, 0.1, 0.2, 0.5]))
def test_algorithms(algorithm, sample, beta):
    params, table = {"beta": beta} if "ivpr" in algorithm else {}, sample.plain()
    result = sample.reduce(algorithm, **params)
    assert result.attributes == literal_reduct(table, algorithm, **params)
    on_all_rows = literal.tolerance_merit(table, algorithm[-4:], params.get("beta", 0), np.ones(table.n, bool))
    assert result.scores[-1] == abs(on_all_rows(result.attributes)) / table.n ** (1 + ("ilce" in algorithm))


@given(discrete)
def test_aripa_with_the_printed_stop_rule(sample):
    expected = literal.aripa(sample.plain(), "ivpr", 0.2, equal=True)
    assert sample.reduce("aripa-ivpr", beta=0.2, stop="equal").attributes == expected


@given(samples(rows=(4, 400), columns=(1, 25)))
def test_acceleration_changes_no_reduct_at_beta_0(sample):
    plain = sample.reduce("ipr")
    for same in (sample.reduce("aripa-ipr"), sample.reduce("ivpr", beta=0), sample.reduce("aripa-ivpr", beta=0)):
        assert (same.attributes, same.scores) == (plain.attributes, plain.scores)
    assert sample.reduce("aripa-ilce").attributes == sample.reduce("ilce").attributes


def awkward(kind):
    sample = make_sample(5, 150, 12, 3, ("nominal",), 0.8 if kind == "mostly gaps" else 0.05)
    X, y = sample.X, sample.y
    if kind == "a column of gaps":
        X[:, 0] = np.nan
    elif kind == "conflicting duplicates":
        X[:40] = X[0]
    elif kind == "a class of one row":
        y[7] = 9
    return Sample(X, y, sample.nominal, kind)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("kind", ["a column of gaps", "mostly gaps", "conflicting duplicates", "a class of one row"])
def test_awkward_tables(algorithm, kind):
    sample, params = awkward(kind), {"beta": 0.2} if "ivpr" in algorithm else {}
    assert sample.reduce(algorithm, **params).attributes == literal_reduct(sample.plain(), algorithm, **params)


def test_aligned_arrays_change_nothing(monkeypatch):
    sample = make_sample(1, 300, 20, 3, ("nominal",), 0.05)
    expected = sample.reduce("aripa-ivpr")
    monkeypatch.setattr(counting, "FEWEST_ROWS_TO_ALIGN", 0)
    assert sample.reduce("aripa-ivpr") == expected


def test_more_values_than_a_byte_holds():
    random = np.random.RandomState(0)
    X = np.column_stack([random.randint(0, 400, 900), random.randint(0, 3, (900, 8))]).astype(float)
    sample = Sample(np.where(random.rand(900, 9) < 0.03, np.nan, X), random.randint(0, 2, 900), np.ones(9, bool), "")
    assert sample.reduce("aripa-ilce").attributes == literal.aripa(sample.plain(), "ilce")


@pytest.mark.parametrize("beta", [-0.1, 0.51])
def test_beta_out_of_range(beta):
    with pytest.raises(InputError, match=r"beta should be (greater|less) than or equal to 0(\.5)?, but is"):
        reduce(CARS.iloc[:, :4], CARS["Class"], "aripa-ivpr", beta=beta)


@pytest.mark.parametrize(("n_values", "gaps"), [(1, 0.1), (2, 0.05), (4, 0.05), (4, 0.15), (9, 0.02)])
@pytest.mark.parametrize(("copies_per_row", "most_copied_parts"), [(6, 1024), (0, 1024), (6, 8)])
def test_rare_gaps_are_counted_once_although_copied(n_values, gaps, copies_per_row, most_copied_parts, monkeypatch):
    monkeypatch.setattr(parts, "_copying_pays", lambda _: True)
    monkeypatch.setattr(parts, "COPIES_PER_ROW", copies_per_row)
    monkeypatch.setattr(parts, "MOST_COPIED_PARTS", most_copied_parts)
    monkeypatch.setattr(tolerance, "LARGEST_COUNT", 7 * 400)  # seven rows share a count
    random = np.random.RandomState(n_values)
    X = np.where(random.rand(400, 6) < gaps, np.nan, random.randint(0, n_values, (400, 6)))
    X[:4, 1:] = np.nan  # these pairs are copied again and again
    sample = Sample(X, random.randint(0, 3, 400), np.ones(6, bool), "")
    plain, relation, W, weights = sample.plain(), Tolerance()(sample.table()), np.ones(400, bool), set()

    def check(granules, subsets):
        related = np.array([plain.tolerant(B) & W for B in subsets])[:, W]
        assert (granules.own_count == (related & plain.same[W]).sum(axis=2)).all()
        assert (granules.rival_count == (related & ~plain.same[W]).sum(axis=2)).all()
        assert (granules.rival_pairs == (related & ~plain.same[W]).sum(axis=(1, 2))).all()

    for a in range(5):
        relation, B = relation.plus([a]), list(range(a + 1))
        check(relation.adding(np.arange(a + 1, 6)), [[*B, b] for b in range(a + 1, 6)])
        check(relation.removing(np.array(B)), [B[:b] + B[b + 1 :] for b in B])
        weights |= set(relation.blocks["rivals"][0].weights.tolist())
        kept = random.rand(W.sum()) < 0.9
        relation, W[W] = relation.within(kept), kept
        check(relation.granules(), [B])
    if 1 < n_values < most_copied_parts and gaps < 0.1 and copies_per_row:
        assert min(weights) < 0


@pytest.mark.parametrize(("gaps", "empty_rows", "is_copied"), [(0.05, 0, True), (0.2, 0, False), (0.01, 30, False)])
def test_gaps_are_copied_only_if_rare_in_nearly_every_row(gaps, empty_rows, is_copied):
    random = np.random.RandomState(0)
    X = np.where(random.rand(3000, 30) < gaps, np.nan, random.randint(0, 4, (3000, 30)))
    X[:empty_rows, 2:] = np.nan
    relation = Tolerance()(Sample(X, random.randint(0, 2, 3000), np.ones(30, bool), "").table()).plus([0, 1])
    assert relation.granules().has_rival.all()
    assert (relation.blocks["rivals"][0].weights < 0).any() == is_copied
