"""The core, all reducts and the check of a subset, on a user's X and y.

Without a `radius`, rows are compared on discrete values, as by `ipr`; with one, by neighborhoods, as by `nrs`.
The other keywords are those of `reduce`, and `metric`, `gaps`, `discretise`, `bins` and `max_intervals`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, cast

import numpy as np

from rsreduce import measures
from rsreduce.algorithms import algorithm_named
from rsreduce.api.problem import TABLE_KEYWORDS, Problem, idle_settings
from rsreduce.base.errors import InputError, unknown_name
from rsreduce.data.preparation.encoding import columns_named
from rsreduce.data.preparation.searched import gaps_are_values
from rsreduce.search import forward
from rsreduce.search.exact.discernibility import Discernibility
from rsreduce.search.exact.enumeration import every_reduct
from rsreduce.search.exact.minimum import Minimum
from rsreduce.search.path import SearchPath
from rsreduce.search.scoring import Scorer

MOST_REDUCTS = 10_000  # that `all_reducts` gives without being told to
_NOTHING_TO_KEEP = (
    "No row is positive even under all attributes, so there is no positive region to keep, and the answer says "
    "nothing about the attributes. Try a smaller radius, or more intervals."
)


@dataclass(frozen=True)
class Check:
    """What `check_subset` found.

    Attributes:
        keeps_positive_region: Whether the subset makes every row positive that all attributes do.
        is_minimal: Whether every attribute is needed for the subset's own positive region.
        redundant: The columns that could each be dropped alone.
        positive_rows: How many rows the subset makes positive.
        positive_rows_of_all: How many all attributes do.

    >>> check = check_subset([[0, 0, 0], [1, 0, 1], [0, 1, 1]], ["a", "b", "b"], [0, 2])
    >>> check.keeps_positive_region, check.redundant, check.is_reduct
    (True, [0], False)
    """

    keeps_positive_region: bool
    is_minimal: bool
    redundant: list[int]
    positive_rows: int
    positive_rows_of_all: int

    @property
    def is_reduct(self) -> bool:
        """Whether the subset keeps the positive region and is minimal."""
        return self.keeps_positive_region and self.is_minimal


class Inquiry:
    """One table, prepared once for any of the three questions."""

    def __init__(self, X: Any, y: Any, /, **params: Any) -> None:
        about_table = {name: params.pop(name) for name in TABLE_KEYWORDS if name in params}
        minimum = algorithm_named("minimum")  # its parameters describe the same relations
        valid = [name for name in minimum.defaults if name != "time_limit"]
        for name in params:
            if name not in valid:
                raise InputError(unknown_name("parameter", name, [*valid, *TABLE_KEYWORDS]))
        checked = minimum.resolve_own(params)
        if gaps_are_values(checked):
            about_table["keep_empty_rows"] = True
        self.problem = Problem.of(X, y, **about_table)
        self.relation = cast(Minimum, minimum.recipe(**checked)).relation(self.problem.table)
        self._idle = idle_settings(params)
        self._path = SearchPath(self.problem.table, Scorer(measures.dependency), self.relation)

    def notes(self) -> list[str]:
        """What was left out or changed, and whether the questions have any meaning on this table."""
        notes = self.problem.notes(self.relation.discretised) + self._idle
        if self._path.full_merit == 0:
            notes.append(_NOTHING_TO_KEEP)
        return notes

    def core(self) -> list[int]:
        return sorted(self.problem.positions(forward.core(self._path)))

    def reducts(self) -> Iterator[list[int]]:
        return (sorted(self.problem.positions(reduct)) for reduct in every_reduct(Discernibility(self.relation)))

    def check(self, subset: Any) -> Check:
        encoded, searched = self.problem.encoded, self.problem.positions(range(self.relation.n_attributes))
        columns = np.flatnonzero(columns_named(subset, encoded.names, "subset")).tolist()
        if left_out := sorted(set(columns) - set(searched)):
            raise InputError(
                f"{encoded.names_of(left_out)[0]} is left out of the table; for an identifier, set keep_identifiers"
            )
        attributes = np.flatnonzero(np.isin(searched, columns))
        relation, scorer = self.relation.under(attributes.tolist()), self._path.scorer
        positive, of_all = int(scorer.of(relation)), int(self._path.full_merit)
        spare = attributes[scorer.removing(relation, attributes) == positive] if len(attributes) else attributes
        return Check(positive == of_all, not len(spare), sorted(self.problem.positions(spare)), positive, of_all)


def core(X: Any, y: Any, **params: Any) -> list[int]:
    """The positions of the columns that every reduct holds.

    Args:
        X: Raw values, as `reduce` takes them.
        y: One label per row.
        **params: `radius` and `metric` to compare rows by neighborhoods, or else `gaps`, `discretise`, `bins` and
            `max_intervals` for discrete values; and `nominal`, `scale`, `prefilter`, `keep_identifiers` and
            `keep_empty_rows`.

    >>> core([[0, 0, 0], [1, 0, 0], [0, 1, 1]], ["a", "b", "b"])
    [0]
    """
    return Inquiry(X, y, **params).core()


def all_reducts(X: Any, y: Any, *, limit: int | Literal["auto"] | None = "auto", **params: Any) -> Iterator[list[int]]:
    """Every minimal set of columns that keeps the positive region, found as it is asked for.

    If no row is positive even under all columns, the one answer is all of them, as from any algorithm.

    Args:
        X: Raw values, as `reduce` takes them.
        y: One label per row.
        limit: The most to give, or None for all, however many. "auto" gives all, but raises an InputError in place
            of the 10,001st, so that a part is never taken for the whole.
        **params: `radius` and `metric` to compare rows by neighborhoods, or else `gaps`, `discretise`, `bins` and
            `max_intervals` for discrete values; and `nominal`, `scale`, `prefilter`, `keep_identifiers` and
            `keep_empty_rows`.

    >>> sorted(all_reducts([[0, 0, 0], [1, 0, 1], [0, 1, 1]], ["a", "b", "b"]))
    [[0, 1], [2]]
    """
    if limit == "auto":
        return _all_or_refusal(Inquiry(X, y, **params).reducts())
    if limit is not None and not (isinstance(limit, int | np.integer) and limit >= 1):
        raise InputError(f"limit should be a whole number from 1, or None, but is {limit!r}")
    return islice(Inquiry(X, y, **params).reducts(), limit)


def _all_or_refusal(reducts: Iterator[list[int]]) -> Iterator[list[int]]:
    yield from islice(reducts, MOST_REDUCTS)
    if next(reducts, None) is not None:
        raise InputError(
            f"the table has more than {MOST_REDUCTS:,} reducts; set limit to how many you want, or to None for all"
        )


def check_subset(X: Any, y: Any, subset: Sequence[int | str], **params: Any) -> Check:
    """Whether some columns keep the positive region, and whether all of them are needed.

    Args:
        X: Raw values, as `reduce` takes them.
        y: One label per row.
        subset: The columns, by name or position.
        **params: `radius` and `metric` to compare rows by neighborhoods, or else `gaps`, `discretise`, `bins` and
            `max_intervals` for discrete values; and `nominal`, `scale`, `prefilter`, `keep_identifiers` and
            `keep_empty_rows`.

    >>> check_subset([[0, 0, 0], [1, 0, 1], [0, 1, 1]], ["a", "b", "b"], [2]).is_reduct
    True
    """
    return Inquiry(X, y, **params).check(subset)
