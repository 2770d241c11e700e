"""The ways to cut numeric attributes into intervals, and where their cuts lie."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from rsreduce.base.compiled import compiled
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array
from rsreduce.data.preparation.cacc import cacc_intervals
from rsreduce.data.preparation.discerning_cuts import discerning_intervals
from rsreduce.data.preparation.mdl import mdl_intervals

Method = Literal["cacc", "mdl", "width", "frequency", "discernibility"]
IntervalCap = int | Literal["auto"] | None

GAP = 0
DEFAULT_BINS = 5
FEWEST_AUTO_INTERVALS = 5
BINNING_METHODS = ("width", "frequency")
_TITLES = {"cacc": "CACC", "mdl": "MDL", "width": "equal width", "frequency": "equal frequency"}
# A cut is rounded to so many digits, so that halfway from 0.1 to 0.2 is 0.15 and not 0.15000000000000002.
_SIGNIFICANT_DIGITS = 13
_MOST_DECIMALS = 22  # a higher power of ten is no exact float


@dataclass(frozen=True)
class Cutting:
    """Which of a table's attributes were cut into intervals, how, and where."""

    method: str  # as a sentence would name it
    attributes: Array
    # The rising cuts of each of `attributes`. Experiments do not need them, so they wait.
    cuts: Callable[[], list[list[float]]]


@dataclass(frozen=True)
class Discretiser:
    """A method with its settings. Its arrays are columns × rows, with NaN for a gap.

    Args:
        method: "cacc", "mdl" and "discernibility" look at the classes, and cut halfway between two values.
            "width" makes intervals of equal width, and "frequency" cuts at the quantiles.
        bins: The number of intervals, for "width" and "frequency".
        max_intervals: The most intervals, for "cacc". "auto" is 5 or the number of classes, whichever is more.
            None sets no cap.

    >>> columns, by_width = np.array([[0.0, 1.0, 2.0, 6.0, np.nan]]), Discretiser("width", bins=3)
    >>> intervals = by_width.intervals(columns, np.array([0, 0, 1, 1, 1]))
    >>> intervals.tolist(), by_width.cuts(columns, intervals)
    ([[1, 1, 2, 3, 0]], [[2.0, 4.0]])
    """

    method: Method = "cacc"
    bins: int = DEFAULT_BINS
    max_intervals: IntervalCap = "auto"

    @property
    def title(self) -> str:
        return _TITLES.get(self.method, self.method)

    @property
    def value_on_cut_goes_up(self) -> bool:
        """Bins hold their lower end, as in R and scikit-learn. The other methods' papers have it the other way."""
        return self.method in BINNING_METHODS

    @property
    def cuts_each_alone(self) -> bool:
        """Whether a column's cuts do not depend on the other columns."""
        return self.method != "discernibility"

    def intervals(self, columns: Array, labels: Array) -> Array:
        """Each value's interval from 1, or GAP."""
        if self.method == "mdl":
            return mdl_intervals(columns, labels)
        if self.method == "discernibility":
            return discerning_intervals(columns, labels)
        if self.method == "cacc":
            by_default = max(FEWEST_AUTO_INTERVALS, int(labels.max()) + 1)
            return cacc_intervals(columns, labels, by_default if self.max_intervals == "auto" else self.max_intervals)
        return _intervals_by(np.array(columns, order="C"), self._bin_edges(columns))

    def cuts(self, columns: Array, intervals: Array) -> list[list[float]]:
        """Each column's rising cuts, given the intervals that this discretiser made of it."""
        if self.method not in BINNING_METHODS:
            return cuts_between(columns, intervals)
        return _finite(self._bin_edges(columns))

    def _bin_edges(self, columns: Array) -> Array:
        """Columns × (bins − 1), rising. An edge that repeats, or has no value below it, is moved to infinity."""
        shares = np.arange(1, self.bins) / self.bins
        low, high = np.fmin.reduce(columns, axis=1)[:, None], np.fmax.reduce(columns, axis=1)[:, None]
        if self.method == "width":
            edges = _rounded(low + shares * (high - low), low, high)
        else:
            edges = _quantiles(columns, shares)
        previous = np.concatenate([low, edges[:, :-1]], axis=1)
        return np.sort(np.where(edges > previous, edges, np.inf), axis=1)


def cuts_between(columns: Array, intervals: Array) -> list[list[float]]:
    """For each column, the points halfway between its neighboring intervals. Every interval must hold a value."""
    cuts = []
    for some in in_slices(*columns.shape):
        codes = np.array(intervals[some], np.uint32, order="C")
        least, greatest = _interval_ends(np.require(columns[some], requirements=("C", "W")), codes)
        below, above = greatest[:, 1:-1], least[:, 2:]
        is_cut = np.isfinite(above)
        below, above = below[is_cut], above[is_cut]
        halfway, padded = _rounded((below + above) / 2, below, above), np.full(is_cut.shape, np.inf)
        padded[is_cut] = np.where(halfway < above, halfway, below)  # nothing lies between neighboring floats
        cuts += _finite(padded)
    return cuts


def _finite(padded: Array) -> list[list[float]]:
    is_finite = np.isfinite(padded)
    numbers, ends = padded[is_finite].tolist(), is_finite.sum(axis=1).cumsum().tolist()
    return [numbers[start:stop] for start, stop in pairwise([0, *ends])]


def _quantiles(columns: Array, shares: Array) -> Array:
    """NumPy's default quantiles of the values that are present. Its own `nanquantile` takes a column at a time."""
    in_order, last = np.sort(columns, axis=1), np.maximum((~np.isnan(columns)).sum(axis=1, keepdims=True) - 1, 0)
    places = np.round(shares * last, 6)
    below = np.take_along_axis(in_order, np.floor(places).astype(int), axis=1)
    above = np.take_along_axis(in_order, np.ceil(places).astype(int), axis=1)
    return _rounded(below + (shares * last - np.floor(places)) * (above - below), below, above)


def _rounded(points: Array, low: Array, high: Array) -> Array:
    """Points between `low` and `high` without their rounding errors, wherever that leaves them between."""
    magnitude = np.log10(np.fmax(np.fmax(np.abs(low), np.abs(high)), np.finfo(float).tiny))
    unit = 10.0 ** np.clip(_SIGNIFICANT_DIGITS - np.ceil(magnitude), 0, _MOST_DECIMALS)
    rounded = np.rint(points * unit) / unit + 0.0
    return np.where((low < rounded) & (rounded < high), rounded, points)


@compiled
def _intervals_by(columns: Array, edges: Array) -> Array:
    intervals = np.zeros(columns.shape, np.uint32)
    for index in range(len(columns)):
        for row, value in enumerate(columns[index]):
            if not np.isnan(value):
                intervals[index, row] = 1 + np.searchsorted(edges[index], value, side="right")
    return intervals


@compiled
def _interval_ends(columns: Array, intervals: Array) -> tuple[Array, Array]:
    """Columns × intervals, twice: the least and the greatest value in each. Both are infinite for an empty one."""
    shape = len(columns), max(1, int(intervals.max())) + 1
    least, greatest = np.full(shape, np.inf), np.full(shape, -np.inf)
    for index in range(len(columns)):
        for row, interval in enumerate(intervals[index]):
            least[index, interval] = min(least[index, interval], columns[index, row])
            greatest[index, interval] = max(greatest[index, interval], columns[index, row])
    return least, greatest
