"""Grids of colored cells."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from rsreduce.base.table import Array
from rsreduce.report.drawing.canvas import LINE, axes_at, grid_shape, tallest, widest, wrapped

_COLOR_BAR = 0.68  # the room for it and its labels
_NARROWEST_GRID = 1.9
_TALLEST_GRID = 2.0
_CELL_HEIGHT = 0.17
_DARK = 0.5  # below this share of the scale, a number is white
_SMALL = 7  # the numbers in cells, in points


def share_grid(rows: list[str], columns: list[str], shares: Array, legend: str, *, width: float) -> Figure:
    """Shares from 0 to 1, shown in percent."""
    rows, columns = [wrapped(name, 0.45 * width) for name in rows], [wrapped(name, 1.4) for name in columns]
    left = widest(rows) + 0.12
    upright = (widest(columns) + 0.05) * len(columns) < width - left - _COLOR_BAR
    bottom = (tallest(columns) if upright else widest(columns)) + 0.12
    height = max(0.9, tallest(rows) * len(rows))
    figure = Figure((width, bottom + height + 0.08))
    axes = axes_at(figure, left, bottom, width - left - _COLOR_BAR, height)
    mesh = _cells(axes, 100 * shares, 0, 100)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns, rotation=0 if upright else 90)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows[::-1])
    bar = axes_at(figure, width - _COLOR_BAR + 0.08, bottom, 0.07, height)
    figure.colorbar(mesh, cax=bar, label=legend, ticks=[0, 50, 100])
    return figure


def score_grids(
    down: tuple[str, list[str]],
    across: tuple[str, list[str]],
    grids: dict[str, Array],
    legend: str,
    decimals: int,
    *,
    width: float,
) -> Figure:
    """Grids by their titles, on one scale. `down` and `across` are a parameter's name and values."""
    (y_label, rows), (x_label, columns) = down, across
    rows = [wrapped(value, 0.25 * width) for value in rows]
    left = LINE + widest(rows) + 0.16
    n_rows, n_columns = grid_shape(len(grids), int((width - _COLOR_BAR) / _NARROWEST_GRID))
    cell_width = (width - _COLOR_BAR) / n_columns
    grid_width, grid_height = cell_width - left, min(_TALLEST_GRID, max(_CELL_HEIGHT, tallest(rows)) * len(rows))
    titles = [wrapped(title, grid_width) for title in grids]
    cell_height, below = grid_height + tallest(titles) + 0.1, 2 * LINE + 0.12
    figure = Figure((width, max(below + n_rows * cell_height, widest([legend]) + 0.5)))
    low, high = np.nanmin(list(grids.values())), np.nanmax(list(grids.values()))
    if low == high:
        low, high = low - 10**-decimals, high + 10**-decimals
    x_step = math.ceil((widest(columns) + 0.05) * len(columns) / grid_width)
    y_step = math.ceil(LINE * len(rows) / grid_height)
    has_numbers = y_step == 1 and widest([f"{high:.{decimals}f}", f"{low:.{decimals}f}"]) * len(columns) < grid_width
    for index, (title, grid) in enumerate(zip(titles, grids.values(), strict=True)):
        row, column = divmod(index, n_columns)
        bottom = below + (n_rows - 1 - row) * cell_height
        axes = axes_at(figure, column * cell_width + left, bottom, grid_width, grid_height)
        mesh = _cells(axes, grid, low, high)
        axes.set_title(title, size="medium", pad=3, y=1)
        axes.set_yticks((np.arange(len(rows))[::-1] + 0.5)[::y_step], rows[::y_step])
        axes.set_ylabel(y_label)
        if index + n_columns >= len(grids):  # nothing is below it
            axes.set_xticks((np.arange(len(columns)) + 0.5)[::x_step], columns[::x_step])
            axes.set_xlabel(x_label)
        else:
            axes.set_xticks([])
        for (y, x), value in np.ndenumerate(grid[::-1]):
            if has_numbers and not np.isnan(value):
                color = "white" if value - low < _DARK * (high - low) else "black"
                axes.text(
                    x + 0.5, y + 0.45, f"{value:z.{decimals}f}", ha="center", va="center", size=_SMALL, color=color
                )
    bar = axes_at(figure, width - _COLOR_BAR + 0.08, below, 0.07, figure.get_figheight() - below - 0.2)
    figure.colorbar(mesh, cax=bar, label=legend)
    return figure


def _cells(axes: Axes, values: Array, low: float, high: float) -> QuadMesh:
    """The first row is at the top."""
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return axes.pcolormesh(values[::-1], cmap="cividis", vmin=low, vmax=high, edgecolors="white", linewidth=0.3)
