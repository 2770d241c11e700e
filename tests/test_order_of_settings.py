"""The order in which a training set's settings are reduced."""

from types import SimpleNamespace

from rsreduce.algorithms.registry import ALGORITHMS
from rsreduce.experiment.reducing import Reductions


def test_the_largest_radius_runs_first_and_followers_last():
    def setting(radius, leader=None):
        return SimpleNamespace(algorithm=ALGORITHMS["frsint"], params={"radius": radius}, leader=leader)

    settings = [setting(0.1), setting(0.9, leader="nrs"), setting(None), setting(1), setting(0.5)]
    in_order = Reductions(None, None, (), {}, lambda: None).in_order(settings)
    assert [each.params["radius"] for each in in_order] == [1, 0.5, 0.1, None, 0.9]
