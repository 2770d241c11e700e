"""What is drawn in each kind of chart is what the CSV files say."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import yaml
from click.testing import CliRunner
from matplotlib import rc_context
from runs import run, summary

from rsreduce.analysis.results import read_results
from rsreduce.cli import main
from rsreduce.report import build, drawing
from rsreduce.report.drawing import style
from rsreduce.report.figures import charts_of
from rsreduce.report.standings import deciding_standings

CONFIG = {
    "datasets": [{"name": "wine", "prefilter": {"fisher": 9, "curve": [4, 2, 8]}}, "wdbc"],
    # The radii are out of order on purpose.
    "algorithms": ["none", {"name": "nrs", "radius": [0.3, 0.05, 0.15]}, "ipr", "aripa-ipr"],
    "classifiers": ["knn", "cart"],
    "cv": {"folds": 3, "repeats": 2},
    "timing": {"folds": 1, "row_steps": 2},
}
LABELS = ["none", "nrs", "ipr", "aripa-ipr"]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("figures")
    (folder / "config.yaml").write_text(yaml.safe_dump(CONFIG), encoding="utf-8")
    result = CliRunner().invoke(main, ["run", str(folder / "config.yaml"), "--out", str(folder), "--jobs", "1"])
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="module")
def drawn(out):
    results = read_results(out)
    charts = {chart.name: chart for chart in charts_of(results, deciding_standings(results))}
    return lambda name: charts[name].draw()


def curves(figure, y_label):
    """A plot's lines, by the legend's entry of the same color and dashes."""
    legend = figure.legends[0]
    labels = {
        (handle.get_color(), handle.get_linestyle()): text.get_text()
        for handle, text in zip(legend.legend_handles, legend.texts, strict=True)
    }
    axes = next(axes for axes in figure.axes if axes.get_ylabel() == y_label)
    return {labels[line.get_color(), line.get_linestyle()]: line.get_xydata() for line in axes.lines}


def table(out, name):
    return pd.read_csv(out / "tables" / f"{name}.csv")


def test_a_sweep(out, drawn):
    rows = table(out, "sweep").query("dataset == 'wdbc'").sort_values("radius")
    figure = drawn("radius-wdbc")
    columns = {f"Accuracy (%)\n{name}": f"accuracy {name}" for name in CONFIG["classifiers"]}
    for y_label, column in (columns | {"Reduction\nrate (%)": "reduction_rate"}).items():
        assert curves(figure, y_label)["nrs"] == pytest.approx(np.c_[[0.05, 0.15, 0.3], 100 * rows[column]])
    level = table(out, "accuracy").query("dataset == 'wdbc' and classifier == 'knn'").none.item()
    assert curves(figure, "Accuracy (%)\nknn")["none"][:, 1] == pytest.approx(100 * level)


def test_the_fisher_curve(out, drawn):
    rows = summary(out).query("dataset == 'wine' and metric == 'accuracy' and algorithm not in @LABELS")
    for classifier, points in curves(drawn("fisher-wine"), "Accuracy (%)").items():
        means = rows[rows.classifier == classifier].set_index("params")["mean"]
        assert points == pytest.approx(np.array([[size, 100 * means[f"size={size}"]] for size in (2, 4, 8)]))


@pytest.mark.parametrize("classifier", CONFIG["classifiers"])
def test_accuracy_against_size(out, drawn, classifier):
    where = f"dataset == 'Average' and classifier == '{classifier}'"
    accuracy, rate = (table(out, name).query(where).iloc[0] for name in ("accuracy", "reduction_rate"))
    points = curves(drawn("accuracy-size"), f"Accuracy (%)\n{classifier}")
    for label in LABELS:
        assert points[label][0] == pytest.approx([100 - 100 * rate[label], 100 * accuracy[label]])


def test_the_rank_diagram(out, drawn):
    ranks = table(out, "ranks").query("classifier == 'cart'").set_index("algorithm").mean_rank
    axes = drawn("critical-difference-cart").axes[0]
    rank_by_end = {
        tuple(line.get_xydata()[2]): line.get_xdata()[0] for line in axes.lines if len(line.get_xdata()) == 3
    }
    shown = {word: rank_by_end[text.xy] for text in axes.texts for word in text.get_text().split() if word in LABELS}
    assert shown == pytest.approx(ranks.to_dict())
    difference = table(out, "friedman").critical_difference[0]
    assert any(text.get_text().startswith(f"CD = {difference:.2f}") for text in axes.texts)


def test_a_radar(out, drawn):
    axes = drawn("radar-accuracy-1").axes[0]
    texts = [text.get_text().replace("\n", "") for text in axes.texts]
    assert texts[:4] == ["1", "2", "3", "4"]
    assert "1 none, 2 nrs, 3 ipr, 4 aripa-ipr" in (out / "figures/radar-accuracy-1.tex").read_text("utf-8")
    low, high = map(float, texts[4].removeprefix("wine, ").split(" to "))
    web, *by_classifier = (line.get_xydata() for line in axes.lines[:3])
    centre, rim = web[-2], np.linalg.norm(web[-1] - web[-2])
    accuracies = table(out, "accuracy").query("dataset == 'wine'")[LABELS].to_numpy()
    for points, expected in zip(by_classifier, accuracies, strict=True):
        assert low + (high - low) * np.linalg.norm(points[:4] - centre, axis=1) / rim == pytest.approx(100 * expected)


def test_time_against_rows(out, drawn):
    lines = curves(drawn("time-rows-wdbc"), "Time (ms)")
    for label in ("ipr", "aripa-ipr"):
        rows = table(out, "time_by_rows").query(f"dataset == 'wdbc' and algorithm == '{label}'")
        assert lines[label] == pytest.approx(np.c_[rows.rows, 1000 * rows.seconds])


def test_the_picks(out, drawn):
    axes = drawn("picks-wine").axes[0]
    names, labels = ([text.get_text() for text in ticks] for ticks in (axes.get_yticklabels(), axes.get_xticklabels()))
    shown = pd.DataFrame(axes.collections[0].get_array().data, names, labels)
    picks = table(out, "picks").query("dataset == 'wine'")
    assert shown.to_numpy().sum() == pytest.approx(100 * picks.share.sum())
    for row in picks[picks.name.isin(names)].itertuples():
        assert shown.loc[row.name, row.algorithm] == pytest.approx(100 * row.share)
    reducts = read_results(out).reducts.query("dataset == 'wine' and params == 'radius=nested' and classifier == 'knn'")
    counts = reducts.attributes.explode().value_counts() / len(reducts)
    assert picks.query("algorithm == 'nrs'").set_index("name").share.to_dict() == pytest.approx(counts.to_dict())


@pytest.mark.parametrize("width", [3.4, 7])
def test_many_points_are_named_where_they_lie(width):
    places = np.random.RandomState(0).normal([40, 80], [10, 1], (24, 2))
    places[1] = places[0]
    plot = [style.Series(f"method {at}", at, [x], [y], joined=False) for at, (x, y) in enumerate(places)]
    with rc_context(style._SETTINGS):
        figure = drawing.named_points("Kept", {"Score": plot}, width=width)
        (axes,) = figure.axes
        boxes = [text.get_window_extent() for text in axes.texts]
    assert not figure.legends
    assert [text.get_text() for text in axes.texts] == [series.label for series in plot]
    assert np.concatenate([line.get_xydata() for line in axes.lines[: len(plot)]]) == pytest.approx(places)
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
    line_ends = {tuple(np.round(line.get_xydata()[0], 6)) for line in axes.lines[len(plot) :]}
    for box, place in zip(boxes, axes.transData.transform(places), strict=True):
        assert axes.bbox.contains(*box.min) and axes.bbox.contains(*box.max)
        has_a_line = tuple(np.round(axes.transAxes.inverted().transform(place), 6)) in line_ends
        assert has_a_line or box.padded(0.1 * figure.dpi).contains(*place)


def test_a_run_prints_its_tables_before_it_draws(cli, monkeypatch):
    def no_charts(*_):
        print("The drawing begins.")
        return []

    monkeypatch.setattr(build, "charts_of", no_charts)
    printed = run(cli).stdout
    assert printed.index("Accuracy (%) under knn") < printed.index("Reduct size") < printed.index("The drawing begins.")
