"""The charts of one data set that are not about a sweep."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from rsreduce.analysis.acceleration import accelerated_pairs
from rsreduce.analysis.results import Results
from rsreduce.experiment.store import CaseInfo, MethodInfo
from rsreduce.report import drawing
from rsreduce.report.captions import case_cell, method_cell, protocol_caption, sentences
from rsreduce.report.drawing.style import Series
from rsreduce.report.figures.chart import Chart, method_series
from rsreduce.report.figures.wording import marks_text, not_drawn
from rsreduce.report.tables.details import pick_shares

_MOST_ATTRIBUTES_SHOWN = 20


def time_against_rows(results: Results, case: CaseInfo) -> Iterator[Chart]:
    """Each plain algorithm beside its accelerated form or, if there are no such pairs, every method."""
    if not case.row_steps:
        return
    rows = list(case.row_steps)

    def milliseconds(method: MethodInfo, setting: int) -> list[float]:
        return [1000 * seconds for seconds, _ in results.details(case, method).cost_by_rows[setting]]

    plots: dict[str, list[Series]] = {}
    pairs = [pair for pair in accelerated_pairs(results) if pair.case is case]
    for style, pair in enumerate(pairs, 1):
        # An algorithm with a beta has a curve for each value, so it gets a plot of its own.
        title = f"Time, {pair.plain.method.algorithm} (ms)" if "beta" in pair.plain.params else "Time (ms)"
        for side in (pair.plain, pair.accelerated):
            times = milliseconds(side.method, side.setting)
            plots.setdefault(title, []).append(Series(side.label, style, rows, times, dashed=side is pair.accelerated))
    if not pairs:
        plots["Time (ms)"] = [method_series(results, each, rows, milliseconds(each, 0)) for each in results.methods]
    paired = [side.method for pair in pairs for side in (pair.plain, pair.accelerated)]
    caption = sentences(
        f"Reduction time against the number of first rows of {case_cell(case).plain()}.",
        f"Machine: {results.manifest.machine}.",
        not_drawn("having no accelerated form here", results.methods, paired) if pairs else "",
        "A sweep is shown at its first setting." if not pairs and any(each.swept for each in results.methods) else "",
        marks_text([case], [] if pairs else results.methods),
    )
    yield Chart(f"time-rows-{case.label}", caption, partial(drawing.lines, "Rows", plots))


def pick_frequencies(results: Results, case: CaseInfo) -> Iterator[Chart]:
    picked = list(pick_shares(results, case))
    if not picked:
        return
    methods, grid = [method for method, _ in picked], np.zeros((len(case.names), len(picked)))
    for column, (_, shares) in enumerate(picked):
        grid[list(shares), column] = list(shares.values())
    top = np.argsort(-grid.sum(axis=1), kind="stable")[:_MOST_ATTRIBUTES_SHOWN]
    which = "attributes" if len(top) == len(case.names) else f"{len(top)} most picked attributes"
    chosen = ""
    if results.protocol.select != "mean" and any(method.swept for method in methods):
        chosen = f", at the settings chosen under {results.classifiers[0]}"
    reducing = [method for method in results.methods if not method.traits.keeps_all]
    caption = sentences(
        f"How often the {which} of {case_cell(case).plain()} are selected{chosen}.",
        protocol_caption(results, [case], methods),
        not_drawn("for want of results", reducing, methods),
        marks_text([case], methods),
    )
    names, labels = [case.names[index] for index in top], [method_cell(method).plain() for method in methods]
    yield Chart(f"picks-{case.label}", caption, partial(drawing.share_grid, names, labels, grid[top], "Picked (%)"))
