"""The charts of one data set's sweeps."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from rsreduce.analysis.results import Results
from rsreduce.base.table import Array
from rsreduce.experiment.store import CaseInfo, MethodInfo
from rsreduce.report import drawing
from rsreduce.report.captions import capitalised, case_cell, method_cell, protocol_caption, sentences
from rsreduce.report.drawing.style import Series
from rsreduce.report.figures.chart import Chart, method_series
from rsreduce.report.figures.wording import marks_text, not_drawn, score_label, score_name, score_title
from rsreduce.report.sweeping import Axis, averaged_clause, axis_of, estimates_along, grid_methods, means_of


def score_against_size(results: Results, case: CaseInfo) -> Iterator[Chart]:
    """A curve for each method that sweeps its size, and a point for each other one."""
    if not any(method.size_parameter in method.swept for method in _competitors(case)):
        return
    plots: dict[str, list[Series]] = {}
    drawn, points = [], []
    for classifier in results.classifiers:
        for method in _competitors(case):
            series = _by_size(results, case, method, classifier)
            if np.isnan(series.y).all():
                continue
            plots.setdefault(score_label(results, classifier), []).append(series)
            drawn.append(method)
            if not series.joined:
                points.append(method)
    if plots:
        caption = sentences(
            f"{score_name(results)} on {case_cell(case).plain()} against the number of attributes.",
            "A lone point is an algorithm's result at its mean size." if points else "",
            _level_text(case, drawn),
            protocol_caption(results, [case], points),
            not_drawn("for want of results", results.methods, drawn),
            marks_text([case], drawn),
        )
        yield Chart(f"size-{case.label}", caption, partial(drawing.lines, "Number of attributes", plots))


def parameter_curves(results: Results, case: CaseInfo) -> Iterator[Chart]:
    """For each swept parameter but a size, a chart of every method that sweeps it, whatever else they sweep."""
    sweeping: dict[str, list[MethodInfo]] = {}
    for method in _competitors(case):
        for name in method.swept:
            if name != method.size_parameter:
                sweeping.setdefault(name, []).append(method)
    for name, methods in sweeping.items():
        only_in_heat_maps = all(method.swept[1:2] == [name] for method in methods)  # as their second parameter
        if not only_in_heat_maps:
            yield from _curves(results, case, name, methods)


def heat_maps(results: Results, case: CaseInfo) -> Iterator[Chart]:
    metric = results.deciding_metric
    for method in grid_methods(case):
        shown = method.swept[:2]
        axes = sorted((axis_of(method, name) for name in shown), key=lambda axis: len(axis.texts))
        grids = {
            classifier: metric.factor * _means(results, case, method, axes, metric.name, classifier)
            for classifier in results.classifiers
        }
        if np.isnan(list(grids.values())).all():
            continue
        averaged = averaged_clause(method, shown)
        caption = sentences(
            f"{score_name(results)} of {method_cell(method).plain()} on {case_cell(case).plain()},",
            f"by {' and '.join(shown)}" + (f" ({averaged})." if averaged else "."),
            protocol_caption(results, [case]),
            marks_text([case], [method]),
        )
        down, across = ((axis.name, axis.texts) for axis in axes)
        draw = partial(drawing.score_grids, down, across, grids, score_title(results), metric.decimals)
        yield Chart(f"grid-{case.label}-{method.label}", caption, draw)


def fisher_curves(results: Results, case: CaseInfo) -> Iterator[Chart]:
    """The prefilter's own curve, which is no competitor."""
    metric = results.deciding_metric
    for method in case.methods:
        if method.headline or not method.swept:
            continue
        axis = axis_of(method, method.swept[0])
        curves = []
        for style, classifier in enumerate(results.classifiers, 1):
            scores = metric.factor * _means(results, case, method, [axis], metric.name, classifier)
            curves.append(Series(classifier, style, axis.numbers or [], scores))
        if any(np.isfinite(curve.y).any() for curve in curves):
            caption = sentences(
                f"{score_name(results)} against the number of Fisher attributes on {case_cell(case).plain()}.",
                protocol_caption(results, [case]),
                marks_text([case], []),
            )
            draw = partial(
                drawing.lines, "Attributes with the highest Fisher scores", {score_title(results): curves}, log_x=True
            )
            yield Chart(f"fisher-{case.label}", caption, draw)


def _competitors(case: CaseInfo) -> list[MethodInfo]:
    return [method for method in case.methods if method.headline]


def _means(
    results: Results, case: CaseInfo, method: MethodInfo, axes: list[Axis], metric: str, classifier: str
) -> Array:
    return means_of(estimates_along(results, case, method, axes, metric, classifier))


def _by_size(results: Results, case: CaseInfo, method: MethodInfo, classifier: str) -> Series:
    metric, name = results.deciding_metric, method.size_parameter
    if name and name in method.swept:
        axis = axis_of(method, name)
        sizes, scores = (_means(results, case, method, [axis], each, classifier) for each in ("size", metric.name))
        order = np.argsort(sizes)
        return _along(method_series(results, method, sizes[order], metric.factor * scores[order]), method, name)
    size, score = (
        results.estimates.get(case.label, method.label, each, classifier).mean for each in ("size", metric.name)
    )
    if method.traits.keeps_all:
        return method_series(results, method, [], [metric.factor * score], dashed=True)
    return method_series(results, method, [size], [metric.factor * score], joined=False)


def _along(series: Series, method: MethodInfo, name: str) -> Series:
    """A curve along one parameter, whose label says if it is the mean over others."""
    averaged = averaged_clause(method, [name])
    return replace(series, label=f"{series.label} ({averaged})") if averaged else series


def _level_text(case: CaseInfo, drawn: list[MethodInfo]) -> str:
    if any(method.traits.keeps_all for method in drawn):
        return f"The dashed line is for all {len(case.names)} attributes."
    return ""


def _curves(results: Results, case: CaseInfo, name: str, methods: list[MethodInfo]) -> Iterator[Chart]:
    score, rate = results.deciding_metric, results.metrics["reduction_rate"]
    axes = [axis_of(method, name) for method in methods]
    categories = []
    if not all(axis.numbers for axis in axes):
        categories = list(dict.fromkeys(text for axis in axes for text in axis.texts))
    shown = [(score_label(results, each), score, each) for each in results.classifiers]
    plots: dict[str, list[Series]] = {}
    drawn = []
    for y_label, metric, classifier in [*shown, ("Reduction\nrate (%)", rate, "")]:
        for method, axis in zip(methods, axes, strict=True):
            means = metric.factor * _means(results, case, method, [axis], metric.name, classifier)
            if np.isfinite(means).any():
                x = [categories.index(text) for text in axis.texts] if categories else axis.numbers or []
                series = method_series(results, method, x, means, joined=not categories)
                plots.setdefault(y_label, []).append(_along(series, method, name))
                drawn.append(method)
    if not plots:
        return
    for method in results.methods:
        for y_label, _, classifier in shown:
            level = score.factor * results.estimates.get(case.label, method.label, score.name, classifier).mean
            if method.traits.keeps_all and np.isfinite(level) and y_label in plots:
                plots[y_label].append(method_series(results, method, [], [level], dashed=True))
                drawn.append(method)
    caption = sentences(
        f"{score_name(results)} and reduction rate against {name} on {case_cell(case).plain()}.",
        _level_text(case, drawn),
        protocol_caption(results, [case]),
        not_drawn("having no such sweep", results.methods, [*methods, *drawn]),
        not_drawn("for want of results", methods, drawn),
        marks_text([case], drawn),
    )
    x_label = capitalised(name) if len(name) > 1 else name
    yield Chart(f"{name}-{case.label}", caption, partial(drawing.lines, x_label, plots, categories=categories))
