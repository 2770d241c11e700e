"""Measuring all pairs in single precision gives exactly the answers of the definitions, and of the walk."""

import literal_granular
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import make_sample, radii

from rsreduce import measures
from rsreduce.base.table import Table
from rsreduce.measures.entropies import log_kappa_of_leaders
from rsreduce.relations.neighborhood import Neighborhood, threads
from rsreduce.relations.neighborhood.all_pairs import passes as all_pairs
from rsreduce.relations.neighborhood.all_pairs import votes
from rsreduce.relations.neighborhood.passes import Change, Passes

# Tall enough for several words of bits, and wide enough for several tiles.
plain_samples = st.builds(
    make_sample,
    st.integers(0, 10**6),
    st.sampled_from([2, 5, 63, 64, 65, 130, 300]),
    st.sampled_from([3, 4, 19, 40]),
    st.integers(2, 5),
    st.sampled_from([("real",), ("grid",), ("real", "grid", "constant")]),
    st.just(0),
)
few = settings(max_examples=30)


def step_of(table, radius, n_chosen):
    relation = Neighborhood(radius)(table).under(range(n_chosen))
    return relation, np.arange(n_chosen, table.n_attributes)


@few
@given(plain_samples, radii, st.integers(0, 2))
def test_votes(sample, radius, n_chosen):
    relation, candidates = step_of(sample.table(), radius, n_chosen)
    plain, classes = sample.plain(), relation.adding(candidates).predicted_class
    for slot in (0, len(candidates) // 2, -1):
        expected = literal_granular.predictions(plain, [*range(n_chosen), candidates[slot]], radius)
        assert classes[slot].tolist() == list(expected[relation.rows])


@few
@given(plain_samples, radii, st.integers(0, 2))
def test_kappa_and_its_leaders(sample, radius, n_chosen):
    relation, candidates = step_of(sample.table(), radius, n_chosen)
    scores = measures.log_kappa.scores(relation.adding(candidates))
    literal = literal_granular.log_kappa(sample.plain(), radius)
    for slot in (0, scores.argmax(), -1):
        assert scores[slot] == pytest.approx(literal([*range(n_chosen), candidates[slot]]), abs=1e-9)
    of_leaders = log_kappa_of_leaders(relation.adding(candidates))
    is_dropped = of_leaders != scores
    assert (of_leaders[is_dropped] == -np.inf).all()
    assert (scores[is_dropped] < scores.max() - 1e-10).all()


def test_the_race_drops_candidates():
    relation, candidates = step_of(make_sample(1, 300, 40, 3, ("real",), 0).table(), 0.1, 2)
    assert np.isfinite(measures.log_kappa.scores(relation.adding(candidates))).all()
    assert np.isinf(log_kappa_of_leaders(relation.adding(candidates))).any()


@few
@given(plain_samples, st.lists(radii, min_size=3, max_size=4))
def test_a_sweep_remembers_only_votes_that_hold_at_its_radius(sample, sweep):
    table = sample.table()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(all_pairs, "FEWEST_ROWS_TO_REMEMBER", 0)
        for radius in sweep:
            (shared, candidates), (alone, _) = step_of(table, radius, 2), step_of(table.afresh(), radius, 2)
            assert np.array_equal(shared.adding(candidates).predicted_class, alone.adding(candidates).predicted_class)


def test_a_sweep_measures_no_lonely_row_twice(monkeypatch):
    def spy(*arguments):
        n_measured.append(len(arguments[-2]))
        vote(*arguments)

    table, vote, n_measured = make_sample(1, 1000, 12, 2, ("real",), 0).table(), votes.vote, []
    monkeypatch.setattr(votes, "vote", spy)
    for radius in (0.01, 0.02, 3):
        relation, candidates = step_of(table, radius, 9)
        assert relation.adding(candidates).predicted_class.shape == (3, 1000)
    assert n_measured == [1000, 0, 1000]


@pytest.mark.parametrize(("radius", "suits"), [(0.02, False), (0.6, True)])
def test_a_tall_table_takes_the_walk_where_boxes_skip_most_rows(radius, suits):
    relation, candidates = step_of(make_sample(1, 11_000, 4, 2, ("real",), 0).table(), radius, 2)
    other_way = all_pairs.AllPairs(Passes(relation, candidates, Change.ADD))
    assert (other_way.suits_votes(), other_way.suits_entropy()) == (suits, suits)
    assert np.array_equal(other_way.votes(), relation.adding(candidates).predicted_class)
    assert np.array_equal(other_way.entropies(), relation.adding(candidates).pseudo_label_entropy)


def awkward_tables():
    random = np.random.RandomState(0)
    labels, grid = np.arange(700) % 3, random.randint(0, 6, (700, 20)) / 10
    nudged = grid + random.choice([-1e-9, 0, 1e-9], grid.shape)
    outliers = np.where(random.rand(700, 20) < 0.01, 1e4, nudged)
    values = {
        "pairs on the radius": grid,
        "closer to the radius than single precision sees": nudged,
        "far from 0": nudged + 1e6,
        "with outliers": outliers,
        "too large for single precision": grid * 1e30,
    }
    return {name: Table(each, np.zeros(20, bool), labels, scale=False) for name, each in values.items()}


@pytest.mark.parametrize("name", awkward_tables())
@pytest.mark.parametrize(("radius", "n_chosen"), [(0, 2), (0.1, 1), (0.1, 4), (0.3, 1), (0.5, 9), (0.2, 19)])
def test_the_answers_are_the_walks(name, radius, n_chosen, monkeypatch):
    def statistics():
        relation, candidates = step_of(awkward_tables()[name], radius, n_chosen)
        both = relation.granules(), relation.adding(candidates)
        return [each.predicted_class for each in both] + [each.pseudo_label_entropy for each in both]

    monkeypatch.setattr(threads, "FEWEST_ROWS_PER_THREAD", 100)
    with threads.using_threads(3):
        measured = statistics()
    monkeypatch.setattr(all_pairs, "MOST_ROWS", 0)
    for ours, walked in zip(measured, statistics(), strict=True):
        assert np.array_equal(ours, walked)


def votes_along(table, radius, paths):
    """The votes with each candidate added, under each subset in turn."""
    relation, every = Neighborhood(radius)(table), np.arange(table.n_attributes)
    return [relation.under(chosen).adding(np.setdiff1d(every, chosen)).predicted_class for chosen in paths]


@pytest.mark.parametrize("name", [*awkward_tables(), "real", "wide"])
@pytest.mark.parametrize("radius", [0, 0.1, 0.3, 0.6])
def test_shortlists_give_the_walks_votes_along_any_path(name, radius, monkeypatch):
    if name in ("real", "wide"):
        table = make_sample(2, 600, 20 if name == "real" else 60, 4, ("real",), 0).table()
    else:
        table = awkward_tables()[name]
    monkeypatch.setattr(all_pairs, "FEWEST_ATTRIBUTES_TO_RENEW", 0)
    paths = [range(size) for size in (*range(1, 9), 11, 11, 12, 19, 5)] + [range(1, 8), range(1, 9)]
    monkeypatch.setattr(threads, "FEWEST_ROWS_PER_THREAD", 100)
    with threads.using_threads(2):
        measured = votes_along(table, radius, paths)
    monkeypatch.setattr(all_pairs, "MOST_ROWS", 0)
    for ours, walked in zip(measured, votes_along(table.afresh(), radius, paths), strict=True):
        assert np.array_equal(ours, walked)


@few
@given(plain_samples, radii)
def test_votes_step_after_step(sample, radius):
    table, plain = sample.table(), sample.plain()
    rows, last = Neighborhood(radius)(table).rows, table.n_attributes - 1
    paths = [range(size) for size in range(1, min(last, 6) + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(all_pairs, "FEWEST_ATTRIBUTES_TO_RENEW", 0)
        measured = votes_along(table, radius, paths)
    for chosen, classes in zip(paths, measured, strict=True):
        assert classes[-1].tolist() == list(literal_granular.predictions(plain, [*chosen, last], radius)[rows])


def test_a_late_step_measures_few_rows_again(monkeypatch):
    def spy(*arguments):
        vote(*arguments)
        horizons.append(arguments[-3].horizons.copy())

    vote, horizons = votes.vote, []
    monkeypatch.setattr(votes, "vote", spy)
    votes_along(make_sample(1, 600, 40, 2, ("real",), 0).table(), 0.1, [range(30), range(31)])
    assert np.isfinite(horizons[0]).mean() > 0.9
    assert (horizons[0] == horizons[1]).mean() > 0.8


@pytest.mark.parametrize("kind", ["real", "grid"])
@pytest.mark.parametrize("radius", [0.1, 0.25, 0.7, 2])
@pytest.mark.parametrize("width", [3, 6])
def test_crowded_and_close_votes(kind, radius, width):
    """The classes are random, so that many votes turn on a pair near the radius."""
    random = np.random.RandomState(3)
    values = random.rand(1500, width) if kind == "real" else random.randint(0, 21, (1500, width)) / 20
    table = Table(values, np.zeros(width, bool), random.randint(0, 3, 1500), scale=False)
    relation, candidates = step_of(table, radius, 1)
    values, labels = values[relation.rows], table.labels[relation.rows]
    for candidate, classes in zip(candidates, relation.adding(candidates).predicted_class, strict=True):
        squares = sum((column - column[:, None]) ** 2 for column in values.T[[0, candidate]])
        np.fill_diagonal(squares, np.inf)
        counts = (squares <= relation.universe.space.limit) @ np.eye(3)[labels]
        assert counts.any(axis=1).all()
        assert np.array_equal(classes, counts.argmax(axis=1))


@pytest.mark.parametrize("sweep", [(0.02, 0.1, 0.2, 0.3, 0.5), (0.5, 0.3, 0.1, 0.02, 0.2, 0.4)])
def test_votes_that_no_rival_opposes_hold_only_up_to_the_rival(sweep, monkeypatch):
    values = np.random.RandomState(4).rand(1000, 8)
    table = Table(values, np.zeros(8, bool), (values[:, :3].sum(axis=1) > 1.5).astype(int), scale=False)
    monkeypatch.setattr(all_pairs, "FEWEST_ATTRIBUTES_TO_RENEW", 0)
    paths = [range(3), range(4), range(5)]
    measured = [votes_along(table, radius, paths) for radius in sweep]
    monkeypatch.setattr(all_pairs, "MOST_ROWS", 0)
    for radius, ours in zip(sweep, measured, strict=True):
        assert np.array_equal(np.vstack(ours), np.vstack(votes_along(table.afresh(), radius, paths)))
