"""The distance between rows, one attribute at a time. Euclidean distances stay squared throughout."""

from typing import Any

from rsreduce.compiled import inlined
from rsreduce.relations.kernels.lanes import distance_between, greater, if_equal, lesser, minus, plus, times

# PLAIN is EUCLIDEAN on a table without gaps or nominal columns, which saves three operations in seven.
PLAIN, EUCLIDEAN, CHEBYSHEV, MANHATTAN = range(4)


@inlined
def term(metric: int, a: Any, b: Any, cap: Any) -> Any:
    """What one attribute contributes. `cap` is 1 for a nominal attribute, whose codes differ by 1 or more."""
    if metric == PLAIN:
        difference = minus(a, b)
        return times(difference, difference)
    difference = lesser(greater(distance_between(a, b), 0.0), cap)
    return difference if metric >= CHEBYSHEV else times(difference, difference)


@inlined
def joined(metric: int, distance: Any, added: Any) -> Any:
    return greater(added, distance) if metric == CHEBYSHEV else plus(added, distance)


@inlined
def without(metric: int, rest: Any, largest: Any, removed: Any) -> Any:
    """A distance, held as its largest term and the rest, less one term.

    Subtracting from the whole sum instead would lose the small terms to rounding.
    """
    if metric == CHEBYSHEV:
        return if_equal(removed, largest, rest, largest)
    return plus(rest, minus(largest, removed))
