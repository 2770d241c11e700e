"""The charts that span the data sets of one level of noise."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from rsreduce.analysis.results import Results
from rsreduce.analysis.statistics import ALPHA
from rsreduce.report import drawing
from rsreduce.report.captions import capitalised, case_cell, method_cell, protocol_caption, sentences
from rsreduce.report.drawing.style import Series
from rsreduce.report.figures.chart import Chart, method_series
from rsreduce.report.figures.wording import marks_text, score_label, score_name
from rsreduce.report.levels import Level
from rsreduce.report.standings import Standings, standings_by

_RADARS_IN_A_CHART = 8
_FEWEST_SPOKES = 3
_MOST_POINTS_IN_A_LEGEND = 10


def rank_diagrams(results: Results, by_classifier: list[Standings]) -> Iterator[Chart]:
    for standings in by_classifier:
        test, control = standings.friedman, standings.control
        if not test:
            continue
        labels = [method_cell(method).plain() for method in standings.methods]
        subject = f"Mean ranks by {results.deciding_metric.noun} under {standings.classifier}."
        rest = sentences(
            standings.verdict(),
            *standings.remarks(),
            protocol_caption(results, standings.cases, standings.methods),
            marks_text([], standings.methods),
        )
        key = f"A bar joins those within Nemenyi's critical difference (CD) at {ALPHA}."
        draw = partial(drawing.critical_difference, labels, test.mean_ranks, test.critical_difference)
        yield Chart(f"critical-difference-{standings.classifier}", sentences(subject, key, rest), draw)
        if against := standings.bonferroni_dunn:
            key = (
                f"The bar reaches the Bonferroni-Dunn critical difference (CD) at {ALPHA} to either side of {control}."
            )
            position = [method.label for method in standings.methods].index(control)
            draw = partial(drawing.against_a_control, labels, test.mean_ranks, against.critical_difference, position)
            yield Chart(f"bonferroni-dunn-{standings.classifier}", sentences(subject, key, rest), draw)


def score_against_size(results: Results, by_classifier: list[Standings]) -> Iterator[Chart]:
    plots: dict[str, list[Series]] = {}
    for standings in by_classifier:
        for method, score in standings.averages():
            rates = [
                results.estimates.get(case.label, method.label, "reduction_rate", standings.classifier).mean
                for case in standings.cases
            ]
            x, y = [100 - 100 * float(np.mean(rates))], [results.deciding_metric.factor * score]
            point = method_series(results, method, x, y, joined=False)
            plots.setdefault(score_label(results, standings.classifier), []).append(point)
    if plots:
        first = max(by_classifier, key=lambda standings: len(standings.cases))
        where = f"as means over the data sets{first.level.at}" if len(first.cases) > 1 else f"on {first.cases[0].label}"
        caption = sentences(
            f"{score_name(results)} against the share of attributes kept, {where}.",
            protocol_caption(results, first.cases, first.methods),
            _left_out(by_classifier),
            marks_text([], first.methods),
        )
        name = f"{results.deciding_metric.name}-size"
        shape = drawing.named_points if max(map(len, plots.values())) > _MOST_POINTS_IN_A_LEGEND else drawing.lines
        yield Chart(name, caption, partial(shape, "Attributes kept (%)", plots))


def radars(results: Results, level: Level) -> Iterator[Chart]:
    for metric in (results.deciding_metric, results.metrics["classification_stability"]):
        by_classifier = [standings_by(results, metric.name, classifier, level) for classifier in results.classifiers]
        first = by_classifier[0]
        if len(first.methods) < _FEWEST_SPOKES or any(each.labels != first.labels for each in by_classifier):
            continue
        spokes, key = [method_cell(method).plain() for method in first.methods], ""
        if not all(map(drawing.fits_a_spoke, spokes)):
            key = f"Spokes: {', '.join(f'{number} {name}' for number, name in enumerate(spokes, 1))}."
            spokes = [str(number) for number in range(1, len(spokes) + 1)]
        for page, start in enumerate(range(0, len(first.cases), _RADARS_IN_A_CHART), 1):
            cases, webs = first.cases[start : start + _RADARS_IN_A_CHART], {}
            for row, case in enumerate(cases, start):
                webs[case_cell(case).plain()] = [
                    Series(each.classifier, style, [], 100 * each.means[row])
                    for style, each in enumerate(by_classifier, 1)
                ]
            caption = sentences(
                f"{capitalised(metric.noun)} × 100; a title gives the scale, centre to rim.",
                key,
                protocol_caption(results, cases, first.methods),
                _left_out(by_classifier),
                marks_text(cases, first.methods),
            )
            yield Chart(f"radar-{metric.name}-{page}", caption, partial(drawing.radars, spokes, webs))


def _left_out(by_classifier: list[Standings]) -> str:
    labels = dict.fromkeys(label for standings in by_classifier for label in standings.left_out)
    return f"Left out where results are lacking: {', '.join(labels)}." if labels else ""
