"""Demšar's diagrams of mean ranks. The x axis is in ranks, and the y axis in inches from the axis of ranks."""

import math
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rsreduce.base.table import Array
from rsreduce.report.drawing.canvas import axes_at, tallest, widest, wrapped
from rsreduce.report.drawing.style import COLORS

_INK: dict[str, Any] = {"color": "black", "clip_on": False}
_BAR: dict[str, Any] = {"color": COLORS[1], "linewidth": 2.2, "clip_on": False}
_ABOVE = 0.5  # the room for the numbers of the ranks and the critical difference
_BAR_STEP = 0.07
_WIDEST_MARGIN = 0.34  # as a share of the figure


def critical_difference(labels: list[str], ranks: Array, difference: float, *, width: float) -> Figure:
    """Nemenyi's test: a thick bar joins algorithms whose mean ranks are within the critical difference."""
    in_order = np.sort(ranks)
    reach = np.searchsorted(in_order, in_order + difference, side="right") - 1
    bars = [
        (first, last) for first, last in enumerate(reach) if last > first and (not first or last > reach[first - 1])
    ]
    figure, axes = _ranks(labels, ranks, difference, len(bars), width)
    for level, (first, last) in enumerate(bars, 1):
        axes.plot(in_order[[first, last]], [-_BAR_STEP * level] * 2, solid_capstyle="round", **_BAR)
    return figure


def against_a_control(labels: list[str], ranks: Array, difference: float, control: int, *, width: float) -> Figure:
    """Bonferroni and Dunn's test: a thick bar reaches the critical difference to either side of the control."""
    figure, axes = _ranks(labels, ranks, difference, 1, width)
    ends = np.clip([ranks[control] - difference, ranks[control] + difference], 1, len(ranks))
    axes.plot(ends, [-_BAR_STEP] * 2, solid_capstyle="butt", **_BAR)
    axes.plot([ranks[control]], [-_BAR_STEP], marker="o", markersize=5, **_BAR)
    return figure


def _ranks(labels: list[str], ranks: Array, difference: float, n_bars: int, width: float) -> tuple[Figure, Axes]:
    """The axis, with the better half of the algorithms at its left and the others at its right."""
    k, half = len(ranks), math.ceil(len(ranks) / 2)
    texts = [
        wrapped(f"{label} ({rank:.2f})", _WIDEST_MARGIN * width - 0.1)
        for label, rank in zip(labels, ranks, strict=True)
    ]
    order, step = np.argsort(ranks, kind="stable"), tallest(texts) + 0.035
    left, right = (widest(texts[index] for index in side) + 0.1 for side in (order[:half], order[half:]))
    top = _BAR_STEP * n_bars + 0.06 + step / 2
    depth = top + step * (half - 0.4)
    figure = Figure((width, depth + _ABOVE))
    axis_width = width - left - right
    axes = axes_at(figure, left, 0, axis_width, depth + _ABOVE)
    axes.set(xlim=(1, k), ylim=(-depth, _ABOVE))
    axes.set_axis_off()
    axes.plot(range(1, k + 1), [0] * k, marker=2, markersize=3, **_INK)
    for rank in range(1, k + 1, math.ceil((widest([str(k)]) + 0.04) * (k - 1) / axis_width)):
        axes.text(rank, 0.07, str(rank), ha="center")
    if difference <= k - 1:
        axes.plot([1, 1 + difference], [0.28] * 2, marker="|", markersize=4, **_INK)
        axes.text(1, 0.35, f"CD = {difference:.2f}")
    else:
        axes.text(1, 0.28, f"CD = {difference:.2f}, more than the axis")
    for place, index in enumerate(order):
        if place < half:
            height, edge, align, offset = -top - step * place, 1, "right", -2
        else:
            height, edge, align, offset = -top - step * (k - 1 - place), k, "left", 2
        axes.plot([ranks[index], ranks[index], edge], [0, height, height], linewidth=0.6, **_INK)
        axes.annotate(texts[index], (edge, height), (offset, 0), textcoords="offset points", ha=align, va="center")
    return figure, axes
