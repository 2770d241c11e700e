"""The lists that a sweep shares under all attributes give the answers of the definitions, and of a run alone."""

import literal_granular
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import make_sample, radii

from rsreduce import measures
from rsreduce.base.table import Table
from rsreduce.relations.neighborhood import Neighborhood
from rsreduce.relations.neighborhood.all_pairs import close_pairs

plain_samples = st.builds(
    make_sample,
    st.integers(0, 10**6),
    st.sampled_from([5, 64, 65, 250]),
    st.sampled_from([3, 4, 19]),
    st.integers(2, 5),
    st.sampled_from([("real",), ("grid",), ("real", "grid", "constant")]),
    st.just(0),
)


@pytest.fixture(autouse=True, scope="module")
def on_tables_of_any_size():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(close_pairs, "FEWEST_ROWS", 0)
        yield


def after_a_sweep(table):
    for radius in (0.011, 0.012, 0.013):
        assert Neighborhood(radius)(table).under_all_attributes.pseudo_label_entropy.shape == (1, table.n_rows)
    return table


def is_listed(relation):
    return close_pairs.statistics(relation.universe, relation.attributes) is not None


def check_against_a_run_alone(table, relation_on):
    shared, alone = relation_on(table).granules(), relation_on(table.afresh()).granules()
    assert np.array_equal(shared.has_rival, alone.has_rival)
    assert np.array_equal(shared.pseudo_label_entropy, alone.pseudo_label_entropy)


@settings(max_examples=40)
@given(plain_samples, radii, st.sampled_from(["euclidean", "chebyshev"]))
def test_all_rows_and_some(sample, radius, metric):
    table, random = after_a_sweep(sample.table()), np.random.RandomState(0)
    order, kept = random.permutation(table.n_attributes).tolist(), random.rand(table.n_rows) < 0.7
    score = measures.log_kappa.scores(Neighborhood(radius)(table).under(order).granules())[0]
    assert score == pytest.approx(literal_granular.log_kappa(sample.plain(), radius)(order), abs=1e-9)
    check_against_a_run_alone(table, lambda each: Neighborhood(radius, metric)(each).under(order))
    check_against_a_run_alone(table, lambda each: Neighborhood(radius, metric)(each).under(order).within(kept))


def test_only_a_sweep_lists_and_only_the_closest_pairs():
    table = make_sample(1, 600, 4, 3, ("real",), 0).table()
    near, far = (Neighborhood(radius)(table).under(range(4)) for radius in (0.2, 0.9))
    assert near.granules().pseudo_label_entropy.any() and not is_listed(near)
    after_a_sweep(table)
    assert is_listed(near) and is_listed(near.within(np.arange(600) % 2 == 0)) and not is_listed(far)


def test_lists_that_overflow_are_given_up():
    values = np.repeat([[0.0, 0.0], [1.0, 1.0]], 300, axis=0)
    table = after_a_sweep(Table(values, np.zeros(2, bool), np.arange(600) % 2))
    assert not is_listed(Neighborhood(0)(table).under([0, 1]))
    check_against_a_run_alone(table, lambda each: Neighborhood(0.1)(each).under([0, 1]))


@pytest.mark.parametrize("offset", [0, 1e6])
@pytest.mark.parametrize("radius", [0, 0.1, 0.2])
def test_pairs_closer_to_the_radius_than_single_precision_sees(offset, radius):
    random = np.random.RandomState(0)
    values = offset + random.randint(0, 6, (700, 4)) / 10 + random.choice([-1e-9, 0, 1e-9], (700, 4))
    table = after_a_sweep(Table(values, np.zeros(4, bool), np.arange(700) % 3, scale=False))
    assert is_listed(Neighborhood(radius)(table).under(range(4)))
    check_against_a_run_alone(table, lambda each: Neighborhood(radius)(each).under(range(4)))
