"""How charts look: with colors and markers that color-blind readers can tell apart."""

import io
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from rsreduce.base.table import Array

COLORS = ("#000000", "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777")  # Okabe and Ito
_MARKERS = "os^DvPX*<>p"
_DOTS_PER_INCH = 250
# Both ship with matplotlib. The second has more scripts, but embedding it doubles the time of a PDF.
FONTS = ["STIXGeneral", "DejaVu Sans"]
FONT_SIZE = 8
_WITHOUT_A_DATE: dict[str, dict[str, Any]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_SETTINGS: Any = {
    "font.family": FONTS,
    "font.size": FONT_SIZE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "lines.linewidth": 0.9,
    "lines.markersize": 2.8,
    "legend.frameon": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "ps.fonttype": 42,
    "svg.hashsalt": "rsreduce",  # or its ids would be random
    "text.hinting": "no_hinting",  # so that text is as wide in a PNG as it was measured
    "text.parse_math": False,  # a $ in a name is a $
}

Values = Sequence[float] | Array


@dataclass(frozen=True)
class Series:
    """One curve or set of points. In a plot of lines, one without x values is a level."""

    label: str
    style: int  # picks the color and the marker
    x: Values
    y: Values
    dashed: bool = False
    joined: bool = True  # by a line

    def look(self) -> dict[str, Any]:
        look: dict[str, Any] = {
            "color": COLORS[self.style % len(COLORS)],
            "marker": _MARKERS[self.style % len(_MARKERS)],
        }
        if self.dashed:
            look |= {"linestyle": "--", "markerfacecolor": "white", "markeredgewidth": 0.6}
        elif self.style >= len(COLORS):
            look["linestyle"] = ":"
        if not self.joined:
            look |= {"linestyle": "", "markersize": 5, "zorder": 3}
        elif not len(self.x) and len(self.y) == 1:
            look["marker"] = ""
        return look


def rendered(draw: Callable[[], Figure], formats: Iterable[str]) -> dict[str, bytes]:
    """The chart in each format. All but EPS, which holds the date, are the same bytes every time."""
    files = {}
    # A name in a script that the font lacks is drawn as boxes; the tables still have it.
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings(action="ignore", category=UserWarning):
        figure = draw()
        for kind in sorted(formats):
            buffer = io.BytesIO()
            figure.savefig(buffer, format=kind, dpi=_DOTS_PER_INCH, metadata=_WITHOUT_A_DATE.get(kind))
            files[kind] = buffer.getvalue()
    return files
