"""The headline tables: data sets against algorithms, one metric each."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from rsreduce.analysis.estimates import LARGEST_CLASS, Estimate
from rsreduce.analysis.evidence import Timings
from rsreduce.analysis.metrics import EvaluationMetric
from rsreduce.analysis.results import Results
from rsreduce.experiment.store import CaseInfo, MethodInfo
from rsreduce.report import captions
from rsreduce.report.captions import case_cell, estimate_cell, is_reconstructed, method_cell
from rsreduce.report.definitions import definition
from rsreduce.report.layout import ALGORITHM, Cell, Panel, ReportTable
from rsreduce.report.levels import Level, levels_of
from rsreduce.report.standings import average_of, column_averages

PARTIAL_AVERAGE = "The average leaves out"  # the start of a note that holds for one panel only

# For a panel's cases, the end of its caption and its notes.
_Wording = Callable[[list[CaseInfo]], tuple[str, list[str]]]


@dataclass(frozen=True)
class _Block:
    """The rows of one level of noise under one classifier."""

    level: Level
    grid: list[list[Estimate]]  # cases × methods
    averages: list[Estimate]
    average_label: str
    not_averaged: list[str]  # the cases that lack a figure which another has


def metric_table(results: Results, metric: EvaluationMetric, noise_apart: bool = True) -> ReportTable:
    """A panel for each classifier and, with `noise_apart`, another for its rows with noise."""

    def wording(cases: list[CaseInfo]) -> tuple[str, list[str]]:
        notes = [definition(metric, cases)]
        if metric.evidence is Timings:
            return _timing_caption(results, metric, cases), notes
        notes += captions.protocol_notes(results, cases, results.methods)
        return captions.protocol_caption(results, cases, results.methods), notes

    if metric.evidence is Timings:
        metric = replace(metric, samples_are="training sets")  # which need not be folds
    classifiers = [""]
    if results.estimates.depends_on_classifier(metric.name):
        classifiers = metric.classifiers_in(results.manifest)
    estimate_of = partial(results.estimates.get, metric=metric.name)
    return _table(results, metric, classifiers, estimate_of, wording, noise_apart)


def protocol_difference_table(ours: Results, theirs: Results) -> ReportTable:
    """How much the paper's protocol adds to ours, by the deciding metric."""
    repeats, score = {case.label: case.splitter.repeats for case in ours.manifest.cases}, ours.deciding_metric

    def difference(dataset: str, algorithm: str, classifier: str) -> Estimate:
        before, after = (each.estimates.get(dataset, algorithm, score.name, classifier) for each in (ours, theirs))
        if before.n == after.n == repeats[dataset]:
            samples = after.samples - before.samples
        else:  # the repeats cannot be paired
            samples = np.array([after.mean - before.mean])
        return Estimate.of(samples, (before.marks | after.marks) - {LARGEST_CLASS})

    def wording(cases: list[CaseInfo]) -> tuple[str, list[str]]:
        our_protocol = captions.sentences(
            captions.protocol_caption(ours, cases, ours.methods), *captions.protocol_notes(ours, cases, ours.methods)
        )
        return captions.protocol_caption(theirs, cases, ours.methods), [f"It is set against: {our_protocol}"]

    name, _, unit = score.title.partition(" (")
    title = f"{name} added by the paper's protocol" + (" (points)" if unit else "")
    metric = replace(score, name="protocol_difference", title=title, samples_are="repeats")
    return _table(ours, metric, ours.classifiers, difference, wording, noise_apart=True)


def ranked_cells(metric: EvaluationMetric, estimates: Sequence[Estimate], methods: Sequence[MethodInfo]) -> list[Cell]:
    """Cells of which the best is bold. It is judged as printed, so that a tie in print is bold in full.

    To predict the largest class is no achievement, and nor is a score that does not beat it.
    """
    sign = -1 if metric.lower_is_better else 1
    merits = [
        sign * float(metric.text(estimate.mean)) if metric.ranks(method) else math.nan
        for estimate, method in zip(estimates, methods, strict=True)
    ]
    rivals = [merit for merit in merits if not math.isnan(merit)]
    best = max(rivals) if len(rivals) > 1 else None
    if any(merit == best and LARGEST_CLASS in each.marks for merit, each in zip(merits, estimates, strict=True)):
        best = None
    return [estimate_cell(metric, estimate, merit == best) for estimate, merit in zip(estimates, merits, strict=True)]


def _table(
    results: Results,
    metric: EvaluationMetric,
    classifiers: list[str],
    estimate_of: Callable[..., Estimate],
    wording: _Wording,
    noise_apart: bool,
) -> ReportTable:
    levels, methods = levels_of(results), results.methods
    records, panels = [], []
    for classifier in classifiers:
        blocks = []
        for level in levels:
            grid = [
                [estimate_of(case.label, each.label, classifier=classifier) for each in methods] for case in level.cases
            ]
            blocks.append(_block(level, grid, f"Average {level.noise}".strip() if len(levels) > 1 else "Average"))
        first = {"classifier": classifier} if classifier else {}
        for block in blocks:
            records += [
                first | _record(case, methods, row) for case, row in zip(block.level.cases, block.grid, strict=True)
            ]
            by_label = {method.label: each.mean for method, each in zip(methods, block.averages, strict=True)}
            records.append(first | {"dataset": block.average_label} | by_label)

        title = f"{metric.title} under {classifier}" if classifier else metric.title
        if noise_apart and len(levels) > 1 and not levels[0].noise:
            panels.append(_panel(metric, methods, blocks[:1], wording, title, classifier or "clean"))
            panels.append(_panel(metric, methods, blocks[1:], wording, f"{title} with noise", f"{classifier} noise"))
        else:
            panels.append(_panel(metric, methods, blocks, wording, title, classifier))
    return ReportTable(metric.name, metric.title, records, panels)


def _block(level: Level, grid: list[list[Estimate]], average_label: str) -> _Block:
    means, complete = column_averages(np.array([[estimate.mean for estimate in row] for row in grid]))
    averages = [
        replace(average_of(column), mean=mean) for column, mean in zip(zip(*grid, strict=True), means, strict=True)
    ]
    lacking = [case.label for case, kept in zip(level.cases, complete, strict=True) if not kept]
    return _Block(level, grid, averages, average_label, lacking)


def _panel(
    metric: EvaluationMetric, methods: list[MethodInfo], blocks: list[_Block], wording: _Wording, title: str, name: str
) -> Panel:
    rows: list[list[Cell]] = []
    ruled, partial_averages = set(), []
    for block in blocks:
        for case, row in zip(block.level.cases, block.grid, strict=True):
            rows.append([case_cell(case), *ranked_cells(metric, row, methods)])
        if len(block.grid) > 1:
            ruled |= {len(rows), len(rows) + 1}
            rows.append([Cell(block.average_label), *ranked_cells(metric, block.averages, methods)])
        if 0 < len(block.not_averaged) < len(block.grid):
            partial_averages.append(f"{PARTIAL_AVERAGE} {captions.in_words(block.not_averaged)}.")
    cases = [case for block in blocks for case in block.level.cases]
    caption_end, notes = wording(cases)
    notes = [*_bold_notes(metric, methods, rows), *notes, *captions.notes_for(cases, methods, rows), *partial_averages]
    return Panel(
        f"{title}{captions.deviation_clause(metric, rows)}. {caption_end}",
        [Cell("Data set"), *map(method_cell, methods)],
        rows,
        frozenset(ruled),
        list(filter(None, notes)),
        title=title,
        name=name,
        across=ALGORITHM,
    )


def _bold_notes(metric: EvaluationMetric, methods: list[MethodInfo], rows: list[list[Cell]]) -> list[str]:
    notes = []
    if any(cell.bold for row in rows for cell in row):
        extreme = "lowest" if metric.lower_is_better else "highest"
        aside = [method.label for method in methods if not metric.ranks(method)]
        notes.append(f"The {extreme} is bold" + (f", leaving aside {captions.in_words(aside)}." if aside else "."))
    own = [method.label for method in methods if captions.is_own_code(method) and not metric.ranks(method)]
    if own and metric.name == "time":
        notes.append(f"One's own code and other libraries are not ranked against compiled code: {', '.join(own)}.")
    return notes


def _record(case: CaseInfo, methods: list[MethodInfo], estimates: list[Estimate]) -> dict[str, Any]:
    record: dict[str, Any] = {"dataset": case.label}
    notes = []
    if case.stand_in:
        notes.append("stand-in data")
    if case.problem:
        notes.append("not loaded")
    for method, estimate in zip(methods, estimates, strict=True):
        record[method.label], record[f"{method.label} std"] = estimate.mean, estimate.std
        remarks = sorted(estimate.marks)
        if is_reconstructed(method):
            remarks.append("reconstructed")
        if remarks:
            notes.append(f"{method.label}: {', '.join(remarks)}")
    return record | {"notes": "; ".join(notes)}


def _timing_caption(results: Results, metric: EvaluationMetric, cases: list[CaseInfo]) -> str:
    counts = {len(case.timed) for case in cases if not case.problem} or {0}
    parts = [f"Measured on {'up to ' if len(counts) > 1 else ''}{captions.counted(max(counts), 'training set')}."]
    if results.protocol.reduce_on == "all-rows":
        parts = ["Measured on all rows."]
    if captions.swept_names(cases, results.methods):
        parts.append("A sweep is shown by the mean over its settings.")
    if metric.name == "time":
        parts.append(f"Machine: {results.manifest.machine}.")
    return " ".join(parts)
