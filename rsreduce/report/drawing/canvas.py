"""Placing axes, legends and text by measuring them, which is far quicker than a layout engine."""

import math
import textwrap
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from rsreduce.report.drawing.style import FONT_SIZE, FONTS, Series

LINE = 0.125  # the height of a line of text
_MOST_LINES = 4  # only a name too long even for these is cut
_LEGEND_GAP = 0.035  # between its rows
_HANDLE = 0.42  # what an entry's line and the space around it take
_POINTS_PER_INCH = 72


@cache
def _character_width(character: str) -> float:
    font = FontProperties(family=FONTS, size=FONT_SIZE)
    # Between two others, since a space alone has no extent.
    with_it, without = (
        text_to_path.get_text_width_height_descent(text, font, False)[0] for text in (f"|{character}|", "||")
    )
    return (with_it - without) / _POINTS_PER_INCH


def widest(texts: Iterable[str]) -> float:
    """The width of the longest line of any."""
    return max((sum(map(_character_width, line)) for text in texts for line in text.split("\n")), default=0)


def tallest(texts: Iterable[str]) -> float:
    return LINE * max(text.count("\n") + 1 for text in texts)


def wrapped(text: str, width: float) -> str:
    """The text in lines no wider than this."""
    lines, length = text, len(text)
    while widest([lines]) > width and length > 2:
        length = min(length - 1, math.ceil(length * width / widest([lines])) + 2)
        lines = "\n".join(textwrap.wrap(text, length, max_lines=_MOST_LINES, placeholder="…"))
    return lines


def under_a_legend(width: float, height: float, series: Sequence[Series]) -> Figure:
    """A figure with this much room below the legend of these series."""
    by_label = {each.label: each for each in series}
    labels = [wrapped(label, width - _HANDLE) for label in by_label]
    n_rows = math.ceil(len(labels) / max(1, int(width / (widest(labels) + _HANDLE))))
    columns = [labels[start : start + n_rows] for start in range(0, len(labels), n_rows)]
    n_lines = n_rows + sum(label.count("\n") for label in labels)
    figure = Figure((width, height + (LINE - 0.02) * n_lines + _LEGEND_GAP * n_rows + 0.12))
    handles = [Line2D([], [], **each.look()) for each in by_label.values()]
    spacing: dict[str, Any] = {"columnspacing": 1.0, "labelspacing": 0.3, "handletextpad": 0.5, "borderpad": 0}
    figure.legend(handles, labels, loc="upper center", ncols=len(columns), **spacing)
    return figure


def axes_at(figure: Figure, left: float, bottom: float, width: float, height: float) -> Axes:
    across, down = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / down, width / across, height / down))


def grid_shape(n_plots: int, most_columns: int) -> tuple[int, int]:
    """Rows and columns, with the last row as full as can be."""
    n_rows = math.ceil(n_plots / max(1, most_columns))
    return n_rows, math.ceil(n_plots / n_rows)
