"""A chart before it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from matplotlib.figure import Figure

from rsreduce.analysis.results import Results
from rsreduce.experiment.report_options import ReportOptions
from rsreduce.experiment.store import MethodInfo
from rsreduce.report.captions import method_cell
from rsreduce.report.drawing.style import Series, Values

_COLUMN_WIDTH = 3.4  # inches


@dataclass(frozen=True)
class Chart:
    """figures/NAME. `draw` takes a `width`. It holds only plain numbers and text, so another process can call it."""

    name: str
    caption: str
    draw: Callable[..., Figure]


def method_series(results: Results, method: MethodInfo, x: Values, y: Values, **look: Any) -> Series:
    """A method has the same color and marker in every chart of a run. Black is for the one that keeps everything."""
    in_order = sorted(results.methods, key=lambda each: not each.traits.keeps_all)
    style = [each.label for each in in_order].index(method.label) if method.headline else len(in_order)
    return Series(method_cell(method).plain(), style, x, y, **look)


def figure_width(options: ReportOptions) -> float:
    return options.figure_width or _COLUMN_WIDTH
