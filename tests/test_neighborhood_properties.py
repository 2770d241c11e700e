"""Every fast path of the neighborhood relation against the literal definitions."""

import literal
import literal_granular
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import make_sample, radii, samples

from rsreduce.data.preparation.fisher import fisher_scores
from rsreduce.relations import base
from rsreduce.relations.neighborhood import Neighborhood, nearest, passes, threads
from rsreduce.relations.neighborhood.kernels import listed_pairs, pair_bits, pair_lists

metrics = st.sampled_from(["euclidean", "chebyshev"])
min_gains = st.sampled_from([None, 0, 0.001, 0.05])
# Each moves switches between fast paths, so that small tables take them all.
WALK_ONLY = [(passes, "MOST_ROWS_TO_LIST", 0)]
ON_BITS = [(passes, "NEIGHBORS_FOR_WINDOWS", 0), (passes, "NEIGHBORS_PER_STRIPE", 0)]
LISTED = [(passes, "FEWEST_TESTS_TO_LIST", 0)]
SWITCHES = {
    "as they are": [],
    "walk": WALK_ONLY,
    "short lists": [*WALK_ONLY, (passes, "LONGEST_LIST", 3)],
    "few lists": [*WALK_ONLY, (pair_lists, "MOST_PAIRS", 40)],
    "sorting": [(passes, "FEWEST_ROWS_TO_SORT", 0)],
    "listed pairs": LISTED,
    "few listed pairs at once": [*LISTED, (listed_pairs, "PAIRS_AT_ONCE", 50)],
    "bits": ON_BITS,
    "narrow stripes": [*ON_BITS, (pair_bits, "MOST_WORDS", 1)],
}


def check_statistics(granules, subsets, plain, rows, radius, metric):
    for index, B in enumerate(subsets):
        N = plain.neighbors(B, radius, metric)
        assert (granules.has_rival[index] == ~plain.positive(N)[rows]).all()
        assert (granules.own_count[index] == (N & plain.same).sum(axis=1)[rows]).all()
        assert (granules.rival_count[index] == (N & ~plain.same).sum(axis=1)[rows]).all()
        assert (np.array(granules.approximation_sizes)[:, index] == plain.approximations(N)).all()
        if metric == "chebyshev":
            R = plain.similarity(B, radius)
            assert np.allclose(granules.own_similarity[index], (R * plain.same).sum(axis=1)[rows])
            assert np.allclose(granules.rival_similarity[index], (R * ~plain.same).sum(axis=1)[rows])
            assert np.allclose(granules.closest_rival_similarity[index], (R * ~plain.same).max(axis=1)[rows])
            parting = sum((plain.differences[a] > radius + 1e-12 for a in B), np.zeros(N.shape))
            assert 2 * granules.separations[index] == np.minimum(2, parting)[~plain.same].sum()
        else:
            assert (granules.predicted_class[index] == literal_granular.predictions(plain, B, radius)[rows]).all()


def check_along_a_path(sample, radius, metric, steps):
    plain, relation = sample.plain(), Neighborhood(radius, metric)(sample.table())
    for attribute in np.random.RandomState(0).permutation(plain.m)[:steps].tolist():
        B = list(relation.attributes)
        free = [a for a in plain.C if a not in B]
        check_statistics(relation.adding(np.array(free)), [[*B, a] for a in free], plain, relation.rows, radius, metric)
        relation, B = relation.plus([attribute]), [*B, attribute]
    check_statistics(relation.granules(), [B], plain, relation.rows, radius, metric)
    smaller = [[b for b in B if b != a] for a in B]
    check_statistics(relation.removing(np.array(B)), smaller, plain, relation.rows, radius, metric)


@pytest.mark.parametrize("switches", SWITCHES.values(), ids=SWITCHES)
@given(samples(rows=(4, 150)), radii, metrics)
def test_statistics(switches, sample, radius, metric):
    with pytest.MonkeyPatch.context() as patch:
        for switch in switches:
            patch.setattr(*switch)
        check_along_a_path(sample, radius, metric, steps=4)


@pytest.mark.parametrize(
    ("kinds", "gaps", "metric"), [(("real", "grid"), 0, "euclidean"), (("real", "nominal"), 0.002, "chebyshev")]
)
@pytest.mark.parametrize("most_rows_to_list", [0, passes.MOST_ROWS_TO_LIST])
def test_statistics_of_more_rows_than_one_outer_box_holds(kinds, gaps, metric, most_rows_to_list, monkeypatch):
    monkeypatch.setattr(passes, "MOST_ROWS_TO_LIST", most_rows_to_list)
    check_along_a_path(make_sample(2, 2200, 3, 3, kinds, gaps), 0.1, metric, steps=3)


def test_statistics_under_many_attributes():
    sample = make_sample(1, 80, 40, 3, ("real",), 0.02)
    relation = Neighborhood(1.6)(sample.table()).under(range(40))
    smaller = [[b for b in range(40) if b != a] for a in range(40)]
    check_statistics(relation.removing(np.arange(40)), smaller, sample.plain(), relation.rows, 1.6, "euclidean")


@pytest.mark.parametrize("most_kept", [100, nearest.MOST_DISTANCES_KEPT])
@given(samples(), st.lists(radii, min_size=3, max_size=5), metrics)
def test_radii_that_share_a_table_have_their_own_nearest_neighbors(most_kept, sample, some_radii, metric):
    plain, table = sample.plain(), sample.table()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(nearest, "MOST_DISTANCES_KEPT", most_kept)
        for radius in some_radii:
            relation = Neighborhood(radius, metric)(table).under([0])
            candidates = np.arange(plain.m)[1:]
            asked = [(relation.granules(), [[0]])]
            if len(candidates):
                asked.append((relation.adding(candidates), [[0, a] for a in candidates]))
            for granules, subsets in asked:
                for index, B in enumerate(subsets):
                    others = plain.neighbors(B, radius, metric) & ~np.eye(plain.n, dtype=bool)
                    for found, kind in ((granules.nearest_own, plain.same), (granules.nearest_rival, ~plain.same)):
                        expected = np.where(others & kind, plain.distance(B, metric), np.inf).min(axis=1)
                        assert np.allclose(found[index], expected[relation.rows])
                granules.nearest_rival[:] = -1  # a user's measure may do this


def test_a_smaller_radius_reads_its_nearest_rivals_from_a_larger_one(monkeypatch):
    table = make_sample(1, 60, 5, 2, ("real",), 0).table()
    assert Neighborhood(1, "chebyshev")(table).granules().nearest_rival.max() == 0  # the first radius keeps none
    wide = Neighborhood(0.5, "chebyshev")(table).under([0, 1]).adding(np.arange(2, 5)).nearest_rival
    monkeypatch.setattr(passes.Passes, "run", lambda *_, **__: pytest.fail("the rows were walked again"))
    narrow = Neighborhood(0.2, "chebyshev")(table).under([1, 0]).adding(np.arange(2, 5)).nearest_rival
    assert (narrow == np.where(wide <= 0.2, wide, np.inf)).all()


@given(samples(), radii, metrics, min_gains, st.booleans())
def test_nrs(sample, radius, metric, min_gain, prune):
    table = sample.plain()

    def merit(B):
        return table.positive(table.neighbors(B, radius, metric)).sum()

    result = sample.reduce("nrs", radius=radius, metric=metric, min_gain=min_gain, prune=prune)
    assert result.attributes == literal.forward(table.C, merit, (), min_gain, prune, floor=0, unit=table.n)
    assert result.scores == [merit(result.attributes[: size + 1]) / table.n for size in range(len(result.attributes))]
    assert result.full_score == merit(table.C) / table.n


@given(samples(), radii, metrics, min_gains, st.booleans())
def test_arnrje(sample, radius, metric, min_gain, prune):
    table = sample.plain()

    def merit(B):
        return table.nrh(table.neighbors(B, radius, metric))

    expected = literal.forward(table.C, merit, literal.core(table.C, merit), min_gain, prune, floor=0)
    assert sample.reduce("arnrje", radius=radius, metric=metric, min_gain=min_gain, prune=prune).attributes == expected


@pytest.mark.parametrize("algorithm", ["neien", "finen", "frsint"])
@given(samples(), radii, min_gains, st.booleans())
def test_similarity_baselines(algorithm, sample, radius, min_gain, prune):
    table = sample.plain()
    merit = {
        "neien": lambda B: -table.entropy(table.neighbors(B, radius, "chebyshev")),
        "finen": lambda B: -table.entropy(table.similarity(B, radius)),
        "frsint": lambda B: table.fuzzy_dependency(table.similarity(B, radius)),
    }[algorithm]
    result = sample.reduce(algorithm, radius=radius, min_gain=min_gain, prune=prune)
    assert result.attributes == literal.forward(
        table.C, merit, (), min_gain, prune, floor=0 if algorithm == "frsint" else None
    )
    assert result.scores[-1] == pytest.approx(abs(merit(result.attributes)), abs=1e-12)


@pytest.mark.parametrize("algorithm", ["nrs", "arnrje", "finen", "gbfgs", "mnar", "esar"])
def test_batches_of_candidates_change_nothing(algorithm, monkeypatch):
    sample = make_sample(3, 60, 150, 3, ("real", "grid"), 0.02)
    at_once = sample.reduce(algorithm, radius=0.3)
    monkeypatch.setattr(base.Relation, "addition_cells", 1)
    monkeypatch.setattr(base.Relation, "removal_cells", 1)
    assert sample.reduce(algorithm, radius=0.3).attributes == at_once.attributes


@pytest.mark.parametrize("algorithm", ["nrs", "arnrje", "finen", "frsint", "fgs-kappa", "mnar", "auto"])
def test_threads_change_nothing(algorithm, monkeypatch):
    monkeypatch.setattr(threads, "FEWEST_ROWS_PER_THREAD", 100)
    monkeypatch.setattr(passes, "MOST_ROWS_TO_LIST", 0)
    sample = make_sample(3, 700, 9, 3, ("real", "grid"), 0.01)
    assert sample.reduce(algorithm, threads=1) == sample.reduce(algorithm, threads=3)


@given(samples())
def test_fisher_scores(sample):
    table = sample.plain()
    assert fisher_scores(sample.table()) == pytest.approx([literal.fisher(table, a) for a in table.C], abs=1e-9)
