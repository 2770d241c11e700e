"""Which charts a run gets. The other modules give the numbers in each, and `report.drawing` gives them a shape."""

from dataclasses import replace
from functools import partial

from rsreduce.analysis.results import Results
from rsreduce.report.figures import by_dataset, noise, overall, sweeps
from rsreduce.report.figures.chart import Chart, figure_width
from rsreduce.report.layout import safe_name
from rsreduce.report.levels import least_noisy_cases, main_level
from rsreduce.report.standings import Standings

__all__ = ["Chart", "charts_of"]

_CHARTS_OF_A_DATASET = (
    sweeps.score_against_size,
    sweeps.parameter_curves,
    sweeps.heat_maps,
    sweeps.fisher_curves,
    by_dataset.time_against_rows,
    by_dataset.pick_frequencies,
)


def charts_of(results: Results, all_standings: list[Standings]) -> list[Chart]:
    """Drawing is slow, so the levels of noise have only the charts that are about noise."""
    level = main_level(results)
    by_classifier = [standings for standings in all_standings if standings.level.noise == level.noise]
    charts = [
        *overall.rank_diagrams(results, by_classifier),
        *overall.score_against_size(results, by_classifier),
        *noise.score_against_noise(results),
        *overall.radars(results, level),
    ]
    for charts_on in _CHARTS_OF_A_DATASET:
        charts += [chart for case in least_noisy_cases(results) for chart in charts_on(results, case)]
    width, named = figure_width(results.manifest.report), dict[str, Chart]()
    for chart in charts:
        name = safe_name(chart.name, named)
        named[name] = replace(chart, name=name, draw=partial(chart.draw, width=width))
    return list(named.values())
