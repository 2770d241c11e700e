"""Reducing one table."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from rsreduce.algorithms import Algorithm, algorithm_named
from rsreduce.algorithms.user.algorithm import find_algorithm
from rsreduce.api.advice import advice_on
from rsreduce.api.problem import TABLE_KEYWORDS, Problem, fisher_size, idle_settings
from rsreduce.base.errors import InputError
from rsreduce.base.table import Array, Scale, Table
from rsreduce.data.preparation.searched import gaps_are_values, prepared
from rsreduce.relations.neighborhood.threads import using_threads
from rsreduce.search.reducer import Reduct

_SEEDS = 2**32


@dataclass(frozen=True)
class Result:
    """A subset of a table's columns, and how the search came to it.

    Attributes:
        attributes: Column positions in X, from 0, in the order they were picked.
        names: Their column names; x0, x1 and so on for an array.
        scores: The measure of the first one, two, … of `attributes`. Empty for an algorithm without a measure.
        full_score: The measure of all the attributes that the search could pick from, if the search aims for it.
        stop_reason: Why the search stopped.
        notes: What was left out or changed on the way, and what hurt the answer.
        subsets_scored: How many subsets the search scored.
        rows_examined: The rows behind those scores, summed.
        lower_bound: From `minimum`: no reduct is smaller. It equals the size when that is proven.
        algorithm: The name of the algorithm that ran.
        warnings: The notes that call for a look: columns that were left out, and what hurt the answer.
        ties: For each pick that a tie decided, the positions of all the columns that tied.
        cuts: For each column that was discretised, by name: its rising cuts, in the column's own units. A value on
            a cut belongs to the interval below, but under "width" and "frequency" to the one above.

    >>> result = reduce([[1, 5], [2, 6], [8, 1], [9, 2]], ["a", "a", "b", "b"], "nrs")
    >>> result.names, result.scores, result.ties
    (['x0'], [1.0], {0: [0, 1]})
    """

    attributes: list[int]
    names: list[str]
    scores: list[float]
    full_score: float | None
    stop_reason: str
    notes: list[str]
    subsets_scored: int
    rows_examined: int
    lower_bound: int | None
    algorithm: str
    warnings: list[str]
    ties: dict[int, list[int]]
    cuts: dict[str, list[Any]]


def algorithm_for(algorithm: Any, params: Iterable[str]) -> Algorithm:
    """The algorithm that was named. Without a name it is `auto`, or `nrs` if one of its parameters is set."""
    if algorithm is not None:
        return find_algorithm(algorithm)
    nrs = algorithm_named("nrs")
    return nrs if any(map(nrs.has_parameter, params)) else algorithm_named("auto")


def reduce(
    X: Any,
    y: Any,
    algorithm: Any = None,
    *,
    nominal: Any = (),
    scale: Scale = True,
    keep: Any = (),
    prefilter: dict[str, int] | None = None,
    keep_identifiers: bool = False,
    keep_empty_rows: bool = False,
    random_state: int | None = None,
    threads: int | None = None,
    **params: Any,
) -> Result:
    """Find a small subset of the columns of `X` that tells the classes `y` apart.

    Args:
        X: Raw values, with NaN or None for gaps: an array, or a table of pandas, polars or Arrow. It is never changed.
            A column that is `y` itself, by its name and its classes, is left out.
        y: One label per row. Rows without a label are left out.
        algorithm: A name from `rsreduce algorithms`, or your own function or measure. Without one it is `auto`,
            unless a parameter of `nrs` is set.
        nominal: Columns to treat as nominal besides text, categorical and boolean ones: names, positions,
            a mask or "all".
        scale: How numeric columns are scaled first: True for min-max, "rank" for skewed data, or False.
        keep: Columns that the subset must hold, as names, positions or a mask. The search starts from them.
        prefilter: `{"fisher": k}` searches only the k attributes with the highest Fisher score.
        keep_identifiers: Whether record numbers and names of rows may be picked.
        keep_empty_rows: Whether rows that are all gaps take part.
        random_state: The seed, for an algorithm that draws at random. The default is 0.
        threads: How many a large table's neighborhoods may use; by default all cores. It changes no result.
        **params: The algorithm's own parameters, such as `radius`, and `size`: keep the first so many picks, or
            such a share of the attributes. A ranking goes on to that size, and a reduct may end sooner.

    Raises:
        InputError: The table or a parameter cannot be used. It is a ValueError.

    >>> from rsreduce import load_dataset
    >>> X, y = load_dataset("wine")
    >>> reduce(X, y, size=3).names
    ['flavanoids', 'alcohol', 'color_intensity']
    >>> reduce(X, y, "nrs", radius=0.15, prune=False).attributes
    [12, 9, 6, 4, 10, 0]
    >>> reduce(X, y, "entropy", discretise="mdl").cuts["proline"]
    [468.0, 755.0, 987.5]
    """
    about_table = {"nominal": nominal, "scale": scale, "keep": keep, "prefilter": prefilter}
    about_table |= {"keep_identifiers": keep_identifiers, "keep_empty_rows": keep_empty_rows}
    request = Request(algorithm, about_table | params, random_state, threads)
    return request.result_for(request.problem_of(X, y))


class Request:
    """What `reduce` is asked to do, checked before it meets a table. `keywords` are the rest of its arguments."""

    def __init__(
        self, algorithm: Any, keywords: Mapping[str, Any], random_state: int | None, threads: int | None = None
    ) -> None:
        given = dict(keywords)
        self._about_table = {name: given.pop(name) for name in (*TABLE_KEYWORDS, "keep") if name in given}
        self.algorithm = algorithm_for(algorithm, given)
        params = self.algorithm.resolve(given)
        self._reducer = self.algorithm.reducer(params)
        for name, value, least in (("random_state", random_state, 0), ("threads", threads, 1)):
            if value is not None and not (isinstance(value, int | np.integer) and least <= value < _SEEDS):
                raise InputError(f"{name} should be a whole number from {least} to 2**32 - 1, but is {value!r}")
        self.seed, self._threads = int(random_state or 0), threads
        if not self.algorithm.traits.prefiltered:
            self._about_table["prefilter"] = None
        if gaps_are_values(params):
            self._about_table["keep_empty_rows"] = True
        self._idle = idle_settings(given) if self.algorithm.has_parameter("discretise") else []

    def problem_of(self, X: Any, y: Any) -> Problem:
        return Problem.of(X, y, **self._about_table)

    def result_for(self, problem: Problem) -> Result:
        with using_threads(self._threads):
            reduct = self._reduct_of(problem.table)
            scores, full_score = reduct.explain()
            advice = advice_on(problem, reduct) + self._idle
        attributes = problem.positions(reduct.attributes)
        return Result(
            attributes=attributes,
            names=problem.encoded.names_of(attributes),
            scores=scores,
            full_score=full_score,
            stop_reason=reduct.stop_reason,
            notes=problem.notes(reduct.discretised) + advice,
            subsets_scored=reduct.subsets_scored,
            rows_examined=reduct.rows_examined,
            lower_bound=reduct.lower_bound,
            algorithm=self.algorithm.name,
            warnings=problem.encoded.column_notes() + advice,
            ties={
                column: problem.positions(reduct.ties[attribute].attributes)
                for attribute, column in zip(reduct.attributes, attributes, strict=True)
                if attribute in reduct.ties
            },
            cuts=problem.cuts(reduct.discretised),
        )

    def attributes_for(self, training: Table) -> Array:
        """The subset alone, from some rows of a problem's `encoded.table`."""
        fisher = fisher_size(self._about_table.get("prefilter"))
        searched, columns = prepared(training, fisher, self._about_table.get("keep_empty_rows", False))
        if searched.n_classes < 2:
            return columns
        with using_threads(self._threads):
            return columns[np.asarray(self._reduct_of(searched).attributes)]

    def _reduct_of(self, table: Table) -> Reduct:
        return self._reducer(replace(table, seed=self.seed) if self.seed else table)
