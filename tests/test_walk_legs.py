"""A walk that is cut into legs gives what a whole one does, and leaves the calling thread only when it is long."""

import numpy as np
import pytest
from samples import make_sample

from rsreduce.base import watched
from rsreduce.base.progress import on_pass
from rsreduce.relations.neighborhood import Neighborhood, passes
from rsreduce.relations.neighborhood.kernels import legs, pair_lists


def two_steps(table):
    """Statistics of a first step, and of a second that reads the lists which the first one kept."""
    first = Neighborhood(0.1)(table).under([0, 1])
    statistics = []
    for candidates in (np.arange(2, 6), np.arange(3, 6)):
        granules = first.adding(candidates)
        statistics += [granules.own_count, granules.predicted_class, *granules.approximation_sizes]
        statistics += [lists.pairs.length for lists in first.lists.values()]
        first = first.plus([int(candidates[0])])
    return [*statistics, first.removing(np.arange(4)).has_rival]


@pytest.mark.parametrize("most_pairs", [500, pair_lists.MOST_PAIRS])
@pytest.mark.parametrize("steps_per_leg", [1, 150_000])
def test_legs_change_nothing(steps_per_leg, most_pairs, monkeypatch):
    monkeypatch.setattr(pair_lists, "MOST_PAIRS", most_pairs)
    monkeypatch.setattr(passes, "MOST_ROWS_TO_LIST", 0)
    sample = make_sample(3, 450, 6, 3, ("real", "grid"), 0.01)
    whole = two_steps(sample.table())
    monkeypatch.setattr(legs, "STEPS_PER_LEG", steps_per_leg)
    monkeypatch.setattr(legs, "MOST_LEGS", 450)
    for expected, in_legs in zip(whole, two_steps(sample.table()), strict=True):
        np.testing.assert_array_equal(in_legs, expected)


def test_a_walk_of_middling_length_reports_without_a_thread(monkeypatch):
    monkeypatch.setattr(watched, "run_on_threads", lambda *_: pytest.fail("a thread was started"))
    relation, shares_done = Neighborhood(0.01)(make_sample(1, 20_000, 8, 2, ("real",), 0).table()), []
    token = on_pass.set(shares_done.append)
    try:
        assert relation.under(range(4)).adding(np.arange(4, 8)).own_count.min() == 1
    finally:
        on_pass.reset(token)
    assert len(shares_done) >= 2
    assert shares_done == sorted(shares_done)
