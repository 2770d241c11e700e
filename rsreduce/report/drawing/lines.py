"""Curves and points, in plots that share an x axis."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, ScalarFormatter

from rsreduce.base.table import Array
from rsreduce.report.drawing.canvas import axes_at, grid_shape, tallest, under_a_legend, widest, wrapped
from rsreduce.report.drawing.style import Series

_MOST_TICKS = 6
_NEAREST_TICKS = 0.1  # as a share of the axis
_PLOT_WIDTH = 2.25  # with its labels. A figure with room for two has its plots side by side
_NARROWEST_PLOT = 1.7  # where a stack would be too tall
_TALLEST_STACK = 4  # plots
_TICK_LABELS = 0.46  # the room that they take at the left
_BELOW = 0.25  # the room for the tick labels and the gaps around them
_GAP = 0.1  # between plots
_RIGHT = 0.13  # for half of the last tick label


def lines(
    x_label: str,
    plots: dict[str, list[Series]],
    *,
    width: float,
    log_x: bool = False,
    categories: Sequence[str] = (),
) -> Figure:
    """Plots by their y labels. With `categories`, x is the position among them."""
    most_columns = int(width / _PLOT_WIDTH)
    if len(plots) > _TALLEST_STACK and width >= 2 * _NARROWEST_PLOT:
        most_columns = max(2, most_columns)
    n_rows, n_columns = grid_shape(len(plots), most_columns)
    cell_width, cell_height = width / n_columns, {1: 1.8, 2: 1.35}.get(n_rows, 1.1)
    y_labels = ["\n".join(wrapped(line, cell_height) for line in label.split("\n")) for label in plots]
    left = _TICK_LABELS + tallest(y_labels)
    plot_width = cell_width - left - _RIGHT
    x_label = wrapped(x_label, plot_width + 2 * _RIGHT)
    names = [wrapped(name, plot_width / len(categories)) for name in categories]
    below = _BELOW + tallest([x_label]) + (tallest(names) - tallest([""]) if names else 0)

    every_series = [series for plot in plots.values() for series in plot]
    xs = np.unique(np.concatenate([series.x for series in every_series]))
    xs = xs[np.isfinite(xs)]
    figure = under_a_legend(width, below + n_rows * cell_height, every_series)
    first = None
    for index, (y_label, plot) in enumerate(zip(y_labels, plots.values(), strict=True)):
        row, column = divmod(index, n_columns)
        bottom = below + (n_rows - 1 - row) * cell_height
        axes = axes_at(figure, column * cell_width + left, bottom, plot_width, cell_height - _GAP)
        if first:
            axes.sharex(first)
        first = first or axes
        _plot(axes, plot, y_label)
        if index + n_columns >= len(plots):  # nothing is below it
            axes.set_xlabel(x_label)
        else:
            axes.tick_params(labelbottom=False)
    assert first
    if names:
        first.set_xticks(range(len(names)), names)
        first.set_xlim(-0.5, len(names) - 0.5)
    else:
        _set_x_ticks(first, xs, log_x, plot_width, has_curves=any(len(series.x) > 1 for series in every_series))
    return figure


def _plot(axes: Axes, plot: list[Series], y_label: str) -> None:
    for series in plot:
        if len(series.x):
            axes.plot(series.x, series.y, **series.look())
        else:
            axes.axhline(series.y[0], **series.look())
            axes.update_datalim([(0, series.y[0])], updatex=False)
    axes.autoscale()
    axes.set_ylabel(y_label)
    axes.margins(y=0.1)
    axes.yaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y", color="0.9", linewidth=0.5)


def _set_x_ticks(axes: Axes, xs: Array, log_x: bool, plot_width: float, has_curves: bool) -> None:
    room = int(plot_width / (widest(f"{x:.4g}" for x in xs) + 0.08))
    if log_x:
        axes.set_xscale("log")
        axes.set_xticks(xs[:: 1 + len(xs) // (room + 1)])
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.xaxis.set_minor_locator(NullLocator())
    elif has_curves and len(xs) <= min(room, _MOST_TICKS) and _are_plain_and_apart(xs):
        axes.set_xticks(xs, [f"{x:g}" for x in xs])
    else:
        whole = len(xs) > 0 and xs.min() >= 1
        axes.xaxis.set_major_locator(MaxNLocator(max(2, min(room, _MOST_TICKS)), steps=[1, 2, 5, 10], integer=whole))


def _are_plain_and_apart(xs: Array) -> bool:
    """Whether each can be a tick: it has few digits, and its label cannot touch the next."""
    return all(float(f"{x:.3g}") == x for x in xs) and bool((np.diff(xs) >= _NEAREST_TICKS * np.ptp(xs)).all())
