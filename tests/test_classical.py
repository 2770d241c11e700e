"""The classical algorithms and exact reducts."""

import json
import threading
from itertools import combinations
from pathlib import Path

import literal
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from runs import run
from samples import from_1, radii, samples

from rsreduce import InputError, all_reducts, check_subset, core, reduce
from rsreduce.api import inquiry
from rsreduce.base.progress import on_progress
from rsreduce.base.table import Table
from rsreduce.relations.tolerance import Tolerance

discrete = samples(rows=(4, 60), columns=(1, 8), kinds=("nominal", "nominal", "grid", "constant"))


@pytest.mark.parametrize(
    ("key", "picks", "rows"),
    [
        ("mushroom", "5 20 8 12 3", [4596, 7500, 8028, 8092, 8124]),
        ("house-votes-84", "1 9 14 4 11 16 13 3 2 6", [0, 15, 165, 238, 283, 349, 407, 429, 433, 435]),
    ],
)
def test_quickreduct_agrees_with_outside_programs(real, key, picks, rows):
    X, y = real(key)
    result = reduce(X, y, "quickreduct", gaps="value")
    assert from_1(result) == picks
    assert np.array(result.scores) * len(X) == pytest.approx(rows)


def test_entropy_on_mushroom(real):
    assert sorted(reduce(*real("mushroom"), "entropy", gaps="value").attributes) == [4, 19, 20, 21]


def test_frfs_on_wine(real):
    result = reduce(*real("wine"), "frfs")
    assert from_1(result) == "13 10 7 11 1"
    assert result.scores == pytest.approx([0.1796526854, 0.6910374845, 0.9339809663, 0.9926908272, 1], abs=1e-10)


def test_reducts_of_mushroom(real):
    reducts = list(all_reducts(*real("mushroom"), gaps="value"))
    assert (len(reducts), min(map(len, reducts)), core(*real("mushroom"), gaps="value")) == (292, 4, [])
    assert len(reduce(*real("mushroom"), "minimum", gaps="value").attributes) == 4
    assert list(all_reducts(*real("mushroom"), gaps="value", limit=5)) == reducts[:5]


def test_reducts_of_house_votes(real):
    shared = {1, 2, 3, 9, 11, 13, 16}
    assert {a + 1 for a in core(*real("house-votes-84"), gaps="value")} == shared
    found = [sorted({a + 1 for a in each} - shared) for each in all_reducts(*real("house-votes-84"), gaps="value")]
    assert sorted(found) == [[4, 6, 14], [4, 15], [6, 7, 10, 12, 14, 15]]


@given(discrete, st.sampled_from(["match", "value"]))
def test_quickreduct_and_entropy(sample, gaps):
    table = literal.Plain(np.nan_to_num(sample.X, nan=-1) if gaps == "value" else sample.X, sample.y)
    positive, entropy = (
        (lambda B: table.positive(table.tolerant(B)).sum()),
        (lambda B: -table.entropy(table.tolerant(B))),
    )
    assert sample.reduce("quickreduct", gaps=gaps).attributes == literal.forward(table.C, positive, floor=0)
    result = sample.reduce("entropy", gaps=gaps)
    assert result.attributes == literal.forward(table.C, entropy, prune=True)
    assert result.scores[-1] == pytest.approx(-entropy(result.attributes), abs=1e-12)


@given(samples())
def test_frfs(sample):
    table = sample.plain()

    def merit(B):
        R = np.ones((table.n, table.n))
        for a in B:
            deviation = 1 if table.nominal[a] else np.nan_to_num(pd.Series(table.X[:, a]).std()) or 1
            R = np.maximum(0, R + np.maximum(0, 1 - table.differences[a] / deviation) - 1)
        return table.fuzzy_dependency(R)

    assert sample.reduce("frfs").attributes == literal.forward(table.C, merit, floor=0)


@given(samples(), radii)
def test_handi(sample, radius):
    table = sample.plain()

    def merit(B):
        N = table.neighbors(B, radius, "chebyshev")
        return -np.log(N.sum() / (N & table.same).sum())

    assert sample.reduce("handi", radius=radius).attributes == literal.forward(table.C, merit, min_gain=0.001)


@given(samples(), radii)
def test_nsi(sample, radius):
    table = sample.plain()

    def precisions(B):
        return np.divide(*table.approximations(table.neighbors(B, radius)))

    def merit(B):
        rho = np.maximum(precisions(B), 1e-12)
        return ((1 - rho) * np.log(rho)).sum()

    B = [] if precisions(table.C).any() else table.C
    while len(B) < table.m:
        a = literal.best_addition(table.C, B, merit)
        if B and precisions(B).all() and merit([*B, a]) - merit(B) <= 0.001:
            break
        B.append(a)
    assert sample.reduce("nsi", radius=radius).attributes == B


def check_against_brute_force(sample, params, related):
    table = sample.plain()
    subsets = [frozenset(B) for size in range(table.m + 1) for B in combinations(table.C, size)]
    positive = {B: table.positive(related(table, sorted(B))).sum() for B in subsets}
    keeps = {B for B in subsets if positive[B] == positive[subsets[-1]]}
    reducts = [sorted(B) for B in subsets if B in keeps and not any(B - {a} in keeps for a in B)]
    options = params | {"nominal": sample.nominal, "keep_identifiers": True, "keep_empty_rows": True}
    found, smallest = list(all_reducts(sample.X, sample.y, **options)), sample.reduce("minimum", **params)
    if not positive[subsets[-1]]:
        assert found == [table.C] == [smallest.attributes]
        return
    assert sorted(found) == sorted(reducts)
    assert core(sample.X, sample.y, **options) == sorted(set.intersection(*map(set, reducts)))
    assert smallest.attributes in reducts
    assert len(smallest.attributes) == smallest.lower_bound == len(reducts[0])
    for B in subsets[:: len(subsets) // 8 + 1]:
        check = check_subset(sample.X, sample.y, sorted(B), **options)
        assert (check.keeps_positive_region, check.is_reduct, check.positive_rows) == (
            B in keeps,
            sorted(B) in reducts,
            positive[B],
        )


@given(discrete)
def test_exact_answers_on_discrete_tables(sample):
    check_against_brute_force(sample, {}, literal.Plain.tolerant)


@given(samples(rows=(4, 50), columns=(1, 8)), radii, st.sampled_from(["euclidean", "chebyshev"]))
def test_exact_answers_on_neighborhoods(sample, radius, metric):
    check_against_brute_force(
        sample, {"radius": radius, "metric": metric}, lambda table, B: table.neighbors(B, radius, metric)
    )


def test_at_its_time_limit_minimum_gives_a_reduct_and_a_bound(real):
    X, y = real("wdbc")
    result = reduce(X, y, "minimum", radius=0.15, time_limit=0)
    assert "time limit" in result.stop_reason
    assert result.lower_bound < len(result.attributes)
    assert check_subset(X, y, result.names, radius=0.15).is_reduct


def test_some_reducts_are_never_passed_off_as_all(monkeypatch):
    X, y = [[0] * 5, [1] * 5], ["a", "b"]  # each column is a reduct
    monkeypatch.setattr(inquiry, "MOST_REDUCTS", 5)
    assert len(list(all_reducts(X, y))) == 5
    monkeypatch.setattr(inquiry, "MOST_REDUCTS", 4)
    with pytest.raises(InputError, match="more than 4 reducts"):
        list(all_reducts(X, y))
    assert [len(list(all_reducts(X, y, limit=limit))) for limit in (4, None)] == [4, 5]


def test_commands(cli):
    radius = ("--set", "radius=0.4")
    listed = cli("reducts", "wine", *radius, "--json")
    reducts = [json.loads(line)["names"] for line in listed.stdout.splitlines()]
    assert f"all of them: {len(reducts)}" in listed.stderr
    assert set(json.loads(cli("core", "wine", *radius, "--json").stdout)["names"]) == set.intersection(
        *map(set, reducts)
    )
    assert "It is a reduct" in cli("check", "wine", *reducts[0], *radius).stdout
    assert "positive region: no" in cli("check", "wine", *reducts[0][1:], *radius).stdout
    assert "there are more" in cli("reducts", "wine", "--limit", 1).stderr
    assert "did you mean 'proline'" in cli("check", "wine", "prolin").stderr


@pytest.mark.parametrize("name", ["X", "self", "time_limit", "radus"])
def test_an_exact_question_names_its_own_parameters(cli, name):
    result = cli("core", "wine", "--set", f"{name}=1")
    assert result.exit_code == 2
    assert f"unknown parameter '{name}'" in result.stderr
    assert "time_limit" not in result.stderr.partition("Valid")[2]


@pytest.mark.parametrize("command", [["core"], ["reducts"], ["check", "hue"]])
def test_an_exact_question_says_when_no_row_is_positive(cli, command):
    for radius, is_said in ((5, True), (0.4, False)):
        result = cli(command[0], "wine", *command[1:], "--set", f"radius={radius}")
        assert ("No row is positive" in result.stderr) == is_said


def test_a_folder_does_not_hide_the_data_set_of_its_name(cli):
    for name in ("wine", "other"):
        Path(name).mkdir()
    assert "Read 178 rows" in cli("core", "wine").stderr
    assert "it is a folder" in cli("core", "other").stderr


def test_the_table_of_distances_from_the_minimum(cli, real):
    run(cli, algorithms=[{"name": "minimum", "radius": 0.15}, {"name": "nrs", "prune": False}, "ipr", "esar"])
    table = pd.read_csv("out/tables/minimum.csv")
    smallest = min(map(len, all_reducts(*real("wine"), radius=0.15)))
    assert table[["algorithm", "size", "lower_bound", "excess"]].to_numpy().tolist() == [
        ["nrs", 6, smallest, 6 - smallest]
    ]


def test_minimum_can_be_stopped_while_its_solver_runs(monkeypatch):
    solving, may_finish = threading.Event(), threading.Event()
    monkeypatch.setattr("scipy.optimize.milp", lambda *_, **__: (solving.set(), may_finish.wait(20)))

    def press_ctrl_c(_):
        if solving.is_set():
            raise KeyboardInterrupt

    token = on_progress.set(press_ctrl_c)
    try:
        with pytest.raises(KeyboardInterrupt):
            reduce(np.random.RandomState(0).randint(0, 2, (60, 20)), np.arange(60) % 2, "minimum")
    finally:
        on_progress.reset(token)
        may_finish.set()


@given(st.lists(st.sampled_from([1, 2, 3, 7, 40, 300]), min_size=1, max_size=9), st.integers(0, 1000))
def test_entropy_of_groups(n_values, seed):
    random = np.random.RandomState(seed)
    kinds = random.randint(0, n_values, (random.choice([5, 60, 400]), len(n_values)))
    X, y = kinds[random.randint(0, len(kinds), 401)].astype(float), np.append(random.randint(0, 3, 398), [0, 1, 2])
    table, order = Table(X, np.ones(len(n_values), bool), y), random.permutation(len(n_values)).tolist()

    def entropy(B):
        related = (X[:, None, B] == X[:, B]).all(axis=2)
        return -np.mean(np.log2((related & (y[:, None] == y)).sum(axis=1) / related.sum(axis=1)))

    B, others = order[: len(order) // 2], order[len(order) // 2 :]
    relation = Tolerance()(table).plus(B)
    added = relation.adding(np.array(others)).conditional_entropy
    assert added == pytest.approx([entropy([*B, a]) for a in others], abs=1e-12)
    everything = relation.plus(others)
    assert everything.granules().conditional_entropy == pytest.approx([entropy(order)], abs=1e-12)
    removed = everything.removing(np.array(order)).conditional_entropy
    assert removed == pytest.approx([entropy([b for b in order if b != a]) for a in order], abs=1e-12)
