"""Grids, sizes, noise and chosen values: the tables and charts show what summary.csv holds."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from PIL import Image
from test_figures import curves

from rsreduce import run
from rsreduce.api.experiments import rebuild_report
from rsreduce.report import build
from rsreduce.report.drawing import style
from rsreduce.report.figures import charts_of
from rsreduce.report.standings import deciding_standings

LONG = "arnrje-at-the-radius-of-the-paper"
CONFIG = {
    "datasets": [{"name": "wine", kind: [0, 0.2]} for kind in ("perturb", "blank", "flip")] + ["wdbc"],
    "algorithms": [
        {"name": "nrs", "label": "grid", "radius": [0.3, 0.1, 0.2], "theta": [0.7, 1]},
        {"name": "nrs", "radius": [0.1, 0.25]},
        {"name": "nrs", "label": "either", "metric": ["euclidean", "chebyshev"]},
        {"name": "arnrje", "label": LONG},
        {"name": "fisher", "size": [4, 1, 2]},
        {"name": "sklearn.feature_selection:SelectKBest", "label": "kbest", "k": [3, 5]},
        "none",
    ],
    "classifiers": ["knn", "nb"],
    "metrics": ["f1"],
    "cv": {"folds": 2, "repeats": 1, "inner_folds": 2},
    "timing": {"folds": 1},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "charts_of", lambda *_: [])
        return run(CONFIG, tmp_path_factory.mktemp("sweeps"), jobs=1, strict=True)


@pytest.fixture(scope="module")
def charts(results):
    return {chart.name: chart for chart in charts_of(results, deciding_standings(results))}


def means(results, algorithm, classifier="nb", metric="f1", dataset="wine"):
    rows = results.summary.query("dataset == @dataset and algorithm == @algorithm and metric == @metric")
    return rows[rows.classifier.isin([classifier, ""])].set_index("params")["mean"]


def test_a_grid(results, charts):
    expected = means(results, "grid")
    grid = np.array([[expected[f"radius={r} theta={theta}"] for theta in (0.7, 1)] for r in (0.1, 0.2, 0.3)])
    axes = next(axes for axes in charts["grid-wine-grid"].draw().axes if axes.get_title() == "nb")
    assert axes.collections[0].get_array().data[::-1] == pytest.approx(100 * grid.T)
    assert [text.get_text() for text in axes.get_xticklabels()] == ["0.1", "0.2", "0.3"]
    assert {text.get_text(): text.get_position()[1] for text in axes.get_yticklabels()} == {"0.7": 1.5, "1": 0.5}
    latex = (results.folder / "tables/grid-wine-grid-nb.tex").read_text("utf-8").replace(r"\textbf{", "")
    assert f"0.2 & {100 * grid[1, 0]:.2f} & {100 * grid[1, 1]:.2f}" in latex.replace("}", "")

    lines = curves(charts["radius-wine"].draw(), "F1 (%)\nnb")
    assert lines["grid (mean over theta)"] == pytest.approx(np.c_[[0.1, 0.2, 0.3], 100 * grid.mean(axis=1)])
    assert lines["nrs"][:, 0].tolist() == [0.1, 0.25]


def test_every_chart_shows_or_names_every_algorithm(results, charts):
    for name in ("radius-wine", "metric-wine", "size-wine", "flip-wine", "f1-size"):
        legend = [text.get_text().partition(" (")[0] for text in charts[name].draw().legends[0].texts]
        assert all(method.label in legend or method.label in charts[name].caption for method in results.methods), name


def test_the_score_against_the_size(results, charts):
    lines = curves(charts["size-wine"].draw(), "F1 (%)\nnb")
    for label, name, sizes in (("fisher", "size", (1, 2, 4)), ("kbest", "k", (3, 5))):
        scores = means(results, label)
        assert lines[label] == pytest.approx(np.array([[size, 100 * scores[f"{name}={size}"]] for size in sizes]))
    point = [means(results, "nrs", metric="size")["radius=nested"], 100 * means(results, "nrs")["radius=nested"]]
    assert lines["nrs"] == pytest.approx(np.array([point]))


@pytest.mark.parametrize("kind", ["perturb", "blank", "flip"])
def test_the_score_against_the_noise(results, charts, kind):
    scores = [100 * means(results, LONG, dataset=label).item() for label in ("wine", f"wine {kind}=0.2")]
    assert curves(charts[f"{kind}-wine"].draw(), "F1 (%)\nnb")[LONG] == pytest.approx(np.c_[[0, 20], scores])
    assert [name for name in charts if kind in name] == [f"{kind}-wine"]


def test_the_chosen_values(results):
    chosen = results.reducts.query("dataset == 'wine' and algorithm == 'nrs' and classifier == 'nb'").chosen
    shares = pd.Series([each["radius"] for each in chosen]).value_counts(normalize=True).sort_index()
    rows = pd.read_csv(results.folder / "tables/chosen.csv").query("dataset == 'wine' and algorithm == 'nrs'")
    assert rows.query("classifier == 'nb'").share.tolist() == shares.tolist()
    assert f"{shares.idxmax()} ({100 * shares.max():.0f}\\%)" in (results.folder / "tables/chosen-nb.tex").read_text()


@pytest.mark.parametrize("width", [2.5, 7])
def test_no_name_is_cut_or_leaves_the_figure(charts, width):
    for name in ("bonferroni-dunn-nb", "picks-wine", "metric-wine", "size-wine", "grid-wine-grid", "radar-f1-1"):
        with rc_context(style._SETTINGS):
            figure = charts[name].draw(width=width)
            box = figure.get_tightbbox()
        assert (box.min >= -0.01).all(), name
        assert (box.max <= figure.get_size_inches() + 0.01).all(), name
        assert not any("…" in text.get_text() for text in figure.findobj(lambda each: hasattr(each, "get_text"))), name


def test_the_width_and_format_of_figures(results, monkeypatch):
    monkeypatch.setattr(build, "charts_of", lambda *given: charts_of(*given)[:1])
    rebuild_report(results.folder, CONFIG | {"report": {"figure_width": 6, "figure_format": ["svg", "eps", "png"]}})
    files = {path.suffix: path for path in (results.folder / "figures").iterdir()}
    assert files.keys() == {".svg", ".eps", ".png", ".tex"}
    with Image.open(files[".png"]) as image:
        assert image.width / image.info["dpi"][0] == pytest.approx(6, abs=0.01)
    assert r"\begin{figure*}" in files[".tex"].read_text("utf-8")
