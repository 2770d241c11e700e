"""The search for a first rival, and the pruning that rests on it, against the literal definitions."""

import literal
import literal_granular
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import make_sample, radii, samples

from rsreduce.base.table import Table
from rsreduce.relations.neighborhood import Neighborhood, rivals, threads
from rsreduce.relations.neighborhood.kernels import pair_lists
from rsreduce.search import strategies

# Each set moves some switches, so that small tables take every path.
SWITCHES = {
    "as they are": [],
    "short lists": [(rivals, "LONGEST_LIST", 2), (rivals, "FIRST_ROWS_TRIED", 1), (rivals, "SHARE_OF_ROWS_TRIED", 1)],
    "little room": [(pair_lists, "MOST_PAIRS", 40), (rivals, "FEWEST_ROWS_TO_ARRANGE", 0)],
    "threads": [(threads, "FEWEST_ROWS_PER_THREAD", 10), (rivals, "FEWEST_BLOCKS_TO_SHARE", 0)],
}


@pytest.fixture(autouse=True, scope="module")
def on_tables_of_any_size():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rivals, "FEWEST_ROWS", 0)
        patch.setattr(rivals, "FEWEST_ROWS_PER_ATTRIBUTE", 0)
        patch.setattr(rivals, "FEWEST_ROWS_PER_CLASS", 0.1)
        yield


def neighbors(plain, attributes, radius, metric):
    if metric == "manhattan":
        return sum(plain.differences[a] for a in attributes) <= radius + literal.TIE
    return plain.neighbors(attributes, radius, metric)


def with_a_rival(plain, attributes, radius, metric):
    return ~plain.positive(neighbors(plain, attributes, radius, metric))


def check_approximations(granules, plain, subsets, radius, metric):
    labels = granules.relation.universe.table.labels
    classes = [labels == label for label in np.unique(labels)]
    for subset, lower, upper in zip(subsets, *granules.approximation_sizes, strict=True):
        near = neighbors(plain, subset, radius, metric)
        assert lower.tolist() == [(~near[:, ~members].any(axis=1)).sum() for members in classes]
        assert upper.tolist() == [near[:, members].any(axis=1).sum() for members in classes]


def check_along_a_path(sample, radius, metric, steps):
    plain, relation = sample.plain(), Neighborhood(radius, metric)(sample.table())
    random = np.random.RandomState(0)
    for _ in range(steps):
        chosen = list(relation.attributes)
        free = random.permutation([a for a in plain.C if a not in chosen])
        if not len(free):
            break
        expected = [with_a_rival(plain, [*chosen, a], radius, metric)[relation.rows] for a in free]
        np.testing.assert_array_equal(relation.adding(free).has_rival, expected)
        check_approximations(relation.adding(free), plain, [[*chosen, a] for a in free], radius, metric)
        relation = relation.plus(free[: random.randint(1, 3)].tolist())
        if random.rand() < 0.5:
            expected = with_a_rival(plain, relation.attributes, radius, metric)[relation.rows]
            np.testing.assert_array_equal(relation.granules().has_rival[0], expected)
            check_approximations(relation.granules(), plain, [relation.attributes], radius, metric)


@pytest.mark.parametrize("switches", SWITCHES)
@given(samples(rows=(4, 300)), radii, st.sampled_from(["euclidean", "chebyshev", "manhattan"]))
def test_rivals_along_a_path(switches, sample, radius, metric):
    with pytest.MonkeyPatch.context() as patch, threads.using_threads(3):
        for switch in SWITCHES[switches]:
            patch.setattr(*switch)
        check_along_a_path(sample, radius, metric, steps=5)


@given(samples(), radii)
def test_dbsar_lists_rivals_with_the_partners(sample, radius):
    plain = sample.plain()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(strategies, "FEWEST_ROWS_TO_LIST_WITH_PARTNERS", 0)
        result = sample.reduce("dbsar", radius=radius)
    assert result.attributes == literal_granular.dbsar(plain, radius, 0.95, literal_granular.gamma(plain, radius))


@pytest.mark.parametrize("n_attributes", [31, 32, 70])
def test_rivals_on_either_side_of_a_panel(n_attributes):
    check_along_a_path(make_sample(1, 300, n_attributes, 3, ("real", "grid"), 0), 0.1, "euclidean", steps=3)


def test_rivals_among_more_rows_than_one_outer_box_holds():
    table = make_sample(2, 34_000, 3, 3, ("real",), 0).table()
    granules = Neighborhood(0.003)(table).under([0, 1]).adding(np.array([2, 3]))  # 3 is the constant attribute
    assert granules.relation.rivals is not None
    assert 0 < granules.has_rival.mean() < 1
    np.testing.assert_array_equal(granules.has_rival, granules.rival_count > 0)
    assert granules.relation.rivals.suits_each_class
    np.testing.assert_array_equal(granules.approximation_sizes[1], (granules.class_counts > 0).sum(axis=2).T)


@pytest.mark.parametrize("offset", [0, 1000, 1e9])
@pytest.mark.parametrize("excess", [-1e-6, 1e-6])
def test_pairs_that_single_precision_cannot_tell_apart(offset, excess):
    """Rivals lie a hair inside or outside the radius. Far from 0, the walk has to take over."""
    values = np.zeros((40, 2))
    values[:, 0] = offset + 100 * (np.arange(40) // 2) + (30 + excess) * (np.arange(40) % 2)
    values[1::2, 1] = 40
    table = Table(values, np.zeros(2, bool), np.arange(40) % 2, scale=False)
    relation = Neighborhood(50)(table).under([0])
    assert (relation.rivals is None) == (offset == 1e9)
    assert relation.adding(np.array([2])).has_rival.all()  # which leaves lists for the next line
    assert (relation.adding(np.array([1])).has_rival == (excess < 0)).all()
    assert (relation.under([0, 1]).granules().has_rival == (excess < 0)).all()


@pytest.mark.parametrize("switches", ["short lists", "threads"])
@given(samples(rows=(60, 200), columns=(4, 12)), radii, st.sampled_from([1, 0.95, 0.7]), st.integers(0, 1))
def test_pruning(switches, sample, radius, theta, n_kept):
    plain = sample.plain()

    def merit(attributes):
        return plain.positive(plain.neighbors(attributes, radius)).sum()

    with pytest.MonkeyPatch.context() as patch:
        for switch in SWITCHES[switches]:
            patch.setattr(*switch)
        settings = {"radius": radius, "theta": theta, "keep": list(range(n_kept)), "threads": 2}
        result, expected = sample.reduce("nrs", **settings), sample.reduce("nrs", prune=False, **settings).attributes
    for attribute in expected[n_kept:] if merit(plain.C) else []:
        rest = [each for each in expected if each != attribute]
        if rest and merit(rest) >= theta * merit(plain.C) - literal.TIE:
            expected = rest
    assert result.attributes == expected
    assert result.scores == [merit(expected[: size + 1]) / plain.n for size in range(len(expected))]


@pytest.mark.parametrize("most_lost", [0, 2, 5, 400])
def test_a_look_at_every_row_finds_all_that_is_needed(most_lost, monkeypatch):
    monkeypatch.setattr(rivals, "SHARE_OF_ROWS_TRIED", 1)
    sample = make_sample(5, 400, 6, 2, ("real",), 0)
    plain, relation = sample.plain(), Neighborhood(0.15)(sample.table())
    for attribute in plain.C:
        relation = relation.plus([attribute])
        before = relation.granules().has_rival.sum()  # which also notes when each row was settled
    for attribute in plain.C:
        rest = [each for each in plain.C if each != attribute]
        is_needed = with_a_rival(plain, rest, 0.15, "euclidean").sum() - before > most_lost
        assert relation.count_needed(np.array([attribute]), most_lost) == is_needed
