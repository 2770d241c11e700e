"""Points with their names beside them, for when there are too many for a legend."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsreduce.base.table import Array
from rsreduce.report.drawing.canvas import axes_at, tallest, widest, wrapped
from rsreduce.report.drawing.style import FONT_SIZE, Series

_NAME_SIZE, _MARKER_SIZE = 7, 3.5  # in points
_NAME_SCALE = _NAME_SIZE / FONT_SIZE
_WIDEST_NAME = 0.3  # as a share of the plot
_AREA_FOR_A_NAME = 0.42  # square inches
_LOWEST_PLOT = 1.8
_TALLEST_STACK = 8.0  # a page holds no more, so then the plots are lower
_TICK_LABELS, _BELOW, _GAP, _RIGHT = 0.46, 0.4, 0.12, 0.13
_MARKER_RADIUS = 0.035

# Where a name may stand: at these distances from its point, in these directions.
_DISTANCES = np.concatenate([[0.045], np.geomspace(0.1, 1.5, 16)])
_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_ROUNDS = 4  # of moving each name to its best place, given the others
# What a place costs besides its distance, in inches.
_COVERS, _STRIKES_A_NAME, _PASSES_A_POINT, _AMBIGUOUS = 100, 1.0, 0.25, 0.3


def named_points(x_label: str, plots: dict[str, list[Series]], *, width: float) -> Figure:
    """Plots by their y labels, one above the other. Each series is one point."""
    left = _TICK_LABELS + tallest(plots)
    plot_width = width - left - _RIGHT
    wanted = _AREA_FOR_A_NAME * max(map(len, plots.values())) / plot_width
    height = max(_LOWEST_PLOT, min(wanted, _TALLEST_STACK / len(plots) - _GAP))
    figure = Figure((width, _BELOW + len(plots) * (height + _GAP)))
    for index, (y_label, plot) in enumerate(plots.items()):
        axes = axes_at(figure, left, _BELOW + (len(plots) - 1 - index) * (height + _GAP), plot_width, height)
        if index:
            axes.sharex(figure.axes[0])
        for series in plot:
            (marker,) = axes.plot(series.x, series.y, **series.look())
            marker.set_markersize(_MARKER_SIZE)
        axes.margins(0.09)
        axes.set_ylabel(y_label)
        axes.ticklabel_format(useOffset=False)
        axes.grid(axis="y", color="0.93", linewidth=0.5)
        axes.set_axisbelow(True)
        axes.tick_params(labelbottom=index == len(plots) - 1)
    figure.axes[-1].set_xlabel(x_label)
    for axes, plot in zip(figure.axes, plots.values(), strict=True):
        _name_the_points(axes, plot, np.array([plot_width, height]))
    return figure


def _name_the_points(axes: Axes, plot: Sequence[Series], plot_size: Array) -> None:
    low, high = np.array([axes.get_xlim(), axes.get_ylim()]).T
    values = np.array([[series.x[0], series.y[0]] for series in plot])
    points = (values - low) / (high - low) * plot_size
    names = [wrapped(series.label, _WIDEST_NAME * plot_size[0] / _NAME_SCALE) for series in plot]
    halves = np.array([[widest([name]) + 0.04, tallest([name])] for name in names]) * _NAME_SCALE / 2
    centres, ends = _places(points, halves, plot_size)
    for name, point, centre, end in zip(names, points, centres, ends, strict=True):
        x, y = centre / plot_size
        axes.text(x, y, name, size=_NAME_SIZE, ha="center", va="center", transform=axes.transAxes)
        if np.hypot(*end - point) > _DISTANCES[:2].mean():
            line = np.array([point, end]) / plot_size
            axes.plot(*line.T, color="0.55", linewidth=0.35, transform=axes.transAxes)


def _places(points: Array, halves: Array, plot_size: Array) -> tuple[Array, Array]:
    """The centre of each name, and where the line from its point ends. `halves` has half of each name's size."""
    directions = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_DISTANCES), 1))
    distances = np.repeat(_DISTANCES, len(_ANGLES))
    centres, ends = np.full((2, *points.shape), np.nan)  # NaN touches nothing
    apart = np.linalg.norm(points[:, None] - points, axis=2)
    crowded_first = np.argsort(apart.sum(axis=1), kind="stable")
    for index in np.tile(crowded_first, _ROUNDS):
        point, half, others = points[index], halves[index], np.arange(len(points)) != index
        end = point + distances[:, None] * directions
        centre = end + half * np.clip(2 * directions, -1, 1)  # so that the line ends at the edge of the name
        line, other_lines = _along(point, end), _along(points[others], ends[others])
        is_outside = ((centre < half) | (centre > plot_size - half)).any(axis=1)
        covered = _touching(centre, centres[others], half + halves[others]) + is_outside
        covered += _touching(centre, points, half + _MARKER_RADIUS)
        struck = _touching(line, centres[others], halves[others]).any(axis=1).astype(int)
        struck += _touching(centre, other_lines.reshape(-1, 2), half) > 0
        passed = _passed(directions, distances, points[others] - point)
        # Without a line, a name must not be as near to another point as to its own.
        is_ambiguous = (distances == _DISTANCES[0]) & (_touching(centre, points[others], half + 2 * _MARKER_RADIUS) > 0)
        cost = _COVERS * covered + _STRIKES_A_NAME * struck + _PASSES_A_POINT * passed + _AMBIGUOUS * is_ambiguous
        best = np.argmin(cost + distances + 0.01 * np.abs(directions[:, 1]))  # beside the point, if all else is equal
        centres[index], ends[index] = centre[best], end[best]
    return centres, ends


def _along(starts: Array, ends: Array) -> Array:
    """Lines × a few points on each × 2."""
    shares = np.linspace(0.15, 1, 7)[:, None]
    return starts[..., None, :] * (1 - shares) + ends[..., None, :] * shares


def _passed(directions: Array, distances: Array, points: Array) -> Array:
    """For each line from the origin, the number of these points whose marker it crosses."""
    ahead = directions @ points.T
    aside = directions @ (points[:, ::-1] * [1, -1]).T
    is_beside = (ahead > 0) & (ahead < distances[:, None] + _MARKER_RADIUS)
    return (is_beside & (np.abs(aside) < _MARKER_RADIUS)).sum(axis=1)


def _touching(places: Array, boxes: Array, reach: Array | float) -> Array:
    """For each place, the number of boxes whose centre is nearer than `reach`, both across and up."""
    across, up = np.broadcast_to(reach, boxes.shape).T
    near = (np.abs(places[..., :1] - boxes[:, 0]) < across) & (np.abs(places[..., 1:] - boxes[:, 1]) < up)
    return near.sum(axis=-1)
