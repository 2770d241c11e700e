"""Radar charts. Their points are complex numbers."""

import math

import numpy as np
from matplotlib.figure import Figure

from rsreduce.report.drawing.canvas import LINE, axes_at, tallest, under_a_legend, wrapped
from rsreduce.report.drawing.style import Series

_NARROWEST_CELL = 1.7
_RADIUS = 0.44
_LONGEST_SPOKE_NAME = 6  # characters


def fits_a_spoke(name: str) -> bool:
    return len(name) <= _LONGEST_SPOKE_NAME


def radars(spokes: list[str], charts: dict[str, list[Series]], *, width: float) -> Figure:
    """A grid of radar charts. Each has its own scale, which its title gives."""
    n_columns = max(1, min(len(charts), int(width / _NARROWEST_CELL)))
    n_rows, cell_width = math.ceil(len(charts) / n_columns), width / n_columns
    values = [np.array([each.y for each in chart]) for chart in charts.values()]
    scales = [(np.ceil(np.nanmin(each)) - 2, np.ceil(np.nanmax(each))) for each in values]
    titles = [
        wrapped(f"{name}, {low:z.0f} to {high:z.0f}", cell_width - 0.1)
        for name, (low, high) in zip(charts, scales, strict=True)
    ]
    web_height = 2 * (_RADIUS + 1.6 * LINE)
    cell_height = web_height + tallest(titles) + 0.06
    figure = under_a_legend(width, n_rows * cell_height, next(iter(charts.values())))
    axes = axes_at(figure, 0, 0, width, n_rows * cell_height)
    axes.set(xlim=(0, width), ylim=(0, n_rows * cell_height))
    axes.set_axis_off()
    # The spokes run clockwise from the top, and the first comes again to close a web.
    directions = 1j * np.exp(-2j * np.pi * np.arange(len(spokes) + 1) / len(spokes))
    for index, (chart, (low, high)) in enumerate(zip(charts.values(), scales, strict=True)):
        row, column = divmod(index, n_columns)
        centre = cell_width * (column + 0.5) + 1j * (cell_height * (n_rows - 1 - row) + web_height / 2)
        rings = [[*(centre + share * _RADIUS * directions), np.nan] for share in (0.5, 1)]
        web = np.concatenate([*rings, *([centre, centre + _RADIUS * each] for each in directions)])
        axes.plot(web.real, web.imag, color="0.82", linewidth=0.5)
        for series, scores in zip(chart, values[index], strict=True):
            points = centre + _RADIUS * (np.append(scores, scores[0]) - low) / (high - low) * directions
            axes.plot(points.real, points.imag, **series.look(), markersize=2)
        for name, direction in zip(spokes, directions, strict=False):
            across = "left" if direction.real > 0 else "right"
            if abs(direction.real) < 0.2:
                across = "center"
            place = centre + (_RADIUS + 0.04) * direction + 0.04j * direction.imag
            axes.text(place.real, place.imag, name, ha=across, va="center", size=7)
        axes.text(centre.real, centre.imag + web_height / 2, titles[index], ha="center", va="bottom")
    return figure
