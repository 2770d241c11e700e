"""What in a table hurt an algorithm, and the remedy.

An algorithm follows its definition, whatever the table. Each check here looks for one way in which that goes wrong,
and speaks only if this answer is affected.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rsreduce.api.problem import Problem
from rsreduce.base.errors import listed
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.scaling import fitted_scaling
from rsreduce.data.preparation.survey import surveyed
from rsreduce.relations.base import Relation
from rsreduce.search.auto.relevance import is_significant, relevance_of
from rsreduce.search.auto.sample import stratified_sample
from rsreduce.search.auto.selection import FEWEST_ROWS
from rsreduce.search.reducer import Reduct

ROWS_TO_CHECK = 1000
# A column is squashed if, without this share of its values at each end, it spans less than the default radius.
TAIL_SHARE, SQUASHED_SPAN = 0.05, 0.15
# A row is everyone's rival if half its values are gaps, and it is related to this share of the other classes' rows.
RIVALLED_SHARE = 0.2
# A nominal attribute tells rows apart by chance if its values have under so many rows each, or if it has many
# values and no relation to the class.
FEWEST_ROWS_PER_CATEGORY = 3
SEVERAL_CATEGORIES, MANY_CATEGORIES = 5, 20
MANY_LOSERS = 10  # of a tie, that are not in the answer anyway
_MOST_NAMES = 6


def advice_on(problem: Problem, reduct: Reduct) -> list[str]:
    """A sentence or two for each thing that hurt the answer."""
    advice = list(reduct.caveats)
    if reduct.relation is not None:
        advice += _outliers(problem, reduct, reduct.relation)
        advice += _nearly_empty_rows(problem, reduct.relation)
        advice += _many_categories(problem, reduct)
    return [*advice, *_ties(problem, reduct)]


def _outliers(problem: Problem, reduct: Reduct, relation: Relation) -> Iterator[str]:
    table = problem.table
    if relation.factory.compares != "distances" or table.scale == "rank" or not table.scale:
        return
    rows = stratified_sample(table.labels, ROWS_TO_CHECK, seed=0)
    in_order = np.sort(table.derived(fitted_scaling).of(table.values[rows]), axis=0)  # gaps come last
    n_present, columns = (~np.isnan(in_order)).sum(axis=0), np.arange(table.n_attributes)
    n_tail = np.minimum(np.ceil(TAIL_SHARE * n_present).astype(int), n_present // 2)
    span = in_order[n_present - 1 - n_tail, columns] - in_order[n_tail, columns]
    squashed = np.flatnonzero(~table.nominal & (span > 0) & (span < SQUASHED_SPAN))
    if len(squashed) and len(missed := _undervalued(table.rows(rows), squashed, np.array(reduct.attributes))):
        yield (
            f"Outliers squash the range of {listed(problem.names(missed), _MOST_NAMES)}, so the search could hardly "
            "use what they say about the class. Correct the outliers, or set scale to rank."
        )


def _undervalued(table: Table, squashed: Array, picked: Array) -> Array:
    """The squashed attributes that, with the outliers tamed, say more about the class than most of the picks."""
    columns = np.union1d(squashed, picked)
    relevance = relevance_of(replace(table, keep=()).columns(columns))
    ranking = columns[relevance.ranking]
    middle_pick = np.flatnonzero(np.isin(ranking, picked))[len(picked) // 2]
    n_relevant = relevance.n_significant if table.n_rows >= FEWEST_ROWS else 1
    best = ranking[: min(middle_pick, n_relevant)]
    # One that was picked has done its work, unless attributes that say nothing had to be picked beside it.
    if 2 * np.isin(picked, ranking[n_relevant:]).sum() <= len(picked):
        best = best[~np.isin(best, picked)]
    return best[np.isin(best, squashed)]


def _nearly_empty_rows(problem: Problem, relation: Relation) -> Iterator[str]:
    table = problem.table
    if 2 * np.count_nonzero(table.derived(surveyed).has_gap) < table.n_attributes:
        return
    n_gaps = np.isnan(table.values).sum(axis=1)
    suspect = 2 * n_gaps >= table.n_attributes
    if not suspect.any() or suspect.mean() > 0.5:
        return
    among = relation.under(())
    if table.n_rows > ROWS_TO_CHECK:
        checked = np.zeros(table.n_rows, bool)
        checked[stratified_sample(table.labels, ROWS_TO_CHECK, seed=0)] = True
        checked[np.argsort(-n_gaps, kind="stable")[:ROWS_TO_CHECK]] = True
        among = among.within(checked[relation.rows])
    granules = among.under_all_attributes
    rivalled = granules.rival_count[0] / np.maximum(granules.n_rows - granules.class_sizes[granules.labels], 1)
    is_suspect = suspect[among.rows]
    culprits = np.sort(among.rows[is_suspect & (rivalled >= RIVALLED_SHARE)])
    # If full rows are rivals as widely, the cause is the radius or the attributes, not the gaps.
    if len(culprits) and not is_suspect.all() and np.median(rivalled[~is_suspect]) < RIVALLED_SHARE:
        numbers = [str(row + 1) for row in problem.rows_of_input(culprits)]
        yield (
            f"These rows, counted from 1, are so empty that they are rivals of much of the table: "
            f"{listed(numbers, _MOST_NAMES)}. A gap matches any value, so they hold every score down. "
            "Fill them in or remove them."
        )


def _many_categories(problem: Problem, reduct: Reduct) -> Iterator[str]:
    table, survey = problem.table, problem.table.derived(surveyed)
    for attribute in reduct.attributes:
        most_values = survey.high[attribute] - survey.low[attribute] + 1
        if not table.nominal[attribute] or most_values < SEVERAL_CATEGORIES:
            continue
        column = table.values[:, attribute]
        n_present = np.count_nonzero(~np.isnan(column)) if survey.has_gap[attribute] else table.n_rows
        if most_values < MANY_CATEGORIES and n_present >= FEWEST_ROWS_PER_CATEGORY * most_values:
            continue
        distinct = np.unique(column)  # the gaps come last, as one value
        n_values = len(distinct) - int(survey.has_gap[attribute])
        is_thin = n_values >= SEVERAL_CATEGORIES and n_present < FEWEST_ROWS_PER_CATEGORY * n_values
        if is_thin or (n_values >= MANY_CATEGORIES and not is_significant(distinct.searchsorted(column), table.labels)):
            yield (
                f"{problem.names([attribute])[0]} has {n_values:,} values in {n_present:,} rows, so it tells rows "
                "apart whatever their class. Drop it, or merge its values into fewer."
            )


def _ties(problem: Problem, reduct: Reduct) -> Iterator[str]:
    """A tie matters if it decided the whole answer, or many attributes lost it, or the measure favored none at all."""
    described, is_left_out = [], np.ones(problem.table.n_attributes, bool)
    is_left_out[list(reduct.attributes)] = False
    for attribute in reduct.attributes:
        if (tie := reduct.ties.get(attribute)) is None:
            continue
        losers = tie.attributes[is_left_out[tie.attributes]]
        is_only_pick = len(reduct.attributes) == len(problem.table.keep) + 1
        if is_only_pick:
            fewest_losers = 1
        elif len(tie.attributes) == tie.n_candidates:
            fewest_losers = 2
        else:
            fewest_losers = MANY_LOSERS
        if len(losers) >= fewest_losers:
            winner, others = problem.names([attribute])[0], listed(problem.names(losers), 3)
            described.append(f"{len(tie.attributes):,} attributes tied where {winner} was picked, among them {others}")
    if described:
        more = f"; and so on for {len(described) - 3} more picks" if len(described) > 3 else ""
        yield (
            f"{'; '.join(described[:3])}{more}. A tie goes to the first column, so the others are as good by this "
            "measure. Set keep to choose among them."
        )
