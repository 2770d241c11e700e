"""The shapes of chart. Each function takes the figure's width. Lengths are inches.

Nothing here knows of a run, so a process that draws imports little more than matplotlib, and starts quickly.
"""

from rsreduce.report.drawing.heat_maps import score_grids, share_grid
from rsreduce.report.drawing.lines import lines
from rsreduce.report.drawing.named_points import named_points
from rsreduce.report.drawing.radars import fits_a_spoke, radars
from rsreduce.report.drawing.ranks import against_a_control, critical_difference

__all__ = [
    "against_a_control",
    "critical_difference",
    "fits_a_spoke",
    "lines",
    "named_points",
    "radars",
    "score_grids",
    "share_grid",
]
