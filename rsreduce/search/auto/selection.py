"""The search of `auto`: the subset with the least error plus a price for each attribute."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rsreduce import measures
from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.copies import copy_groups
from rsreduce.data.preparation.fisher import fisher_ranking
from rsreduce.data.preparation.tree_ranking import ranking_by_trees
from rsreduce.relations.neighborhood import Neighborhood
from rsreduce.search.auto.errors import Errors
from rsreduce.search.auto.relevance import relevance_of
from rsreduce.search.auto.sample import stratified_sample
from rsreduce.search.forward import Forward
from rsreduce.search.reducer import Reducer, Reduct

FEWEST_ROWS = 20  # below this, errors cannot be estimated
MOST_ROWS = 10_000
MOST_ROWS_FOR_TREES = 1000
MOST_CANDIDATES = 300
MOST_PICKS = 100
RIDGE = 0.3  # of the linear rule, on a table with as many attributes as rows
# Keeping every attribute must be worth this much error. A single one's price is its share of that.
PRICE_OF_ALL = 0.05
# The best of many attributes lowers the error a little by chance, so each costs this over the rows as well.
PRICE_OF_CHANCE = 0.1
# The search goes this many steps past the best subset so far.
PATIENCE = 4
# With few rows, a handful of attributes already separate them, but the next ones still help on new rows. So as many
# are kept as are significant alone, up to this share of all and this number.
SHARE_FOR_SAFETY, MOST_FOR_SAFETY = 0.25, 100
# Attributes that help only together are looked for in pairs, and by pruning all, on tables of up to so many.
MOST_ATTRIBUTES_TO_PAIR, MOST_ATTRIBUTES_TO_PRUNE = 100, 16

NOT_WORTH_MORE = "no further attribute lowers the estimated error by enough"
NO_SIGNAL = "No attribute relates to the class by more than chance. Check the target, or gather more rows."
_REDUCT = Reducer(Neighborhood(0.15), measures.dependency, Forward(prune=True))


def choose_subset(table: Table, size: int | None = None) -> Reduct:
    """The subset, followed by the next best attributes if a larger `size` is asked for."""
    table = _rows_to_look_at(table)
    if table.n_rows < FEWEST_ROWS or table.n_classes < 2:
        return _plain_reduct(table, size)
    relevance = relevance_of(table)
    columns = np.union1d(relevance.ranking[:MOST_CANDIDATES], np.array(table.keep, int))
    errors = Errors(table.columns(columns), ridge=RIDGE * np.sqrt(table.n_attributes / table.n_rows))
    # Where one class is rare, all errors are small, and so must the price be.
    price = (PRICE_OF_ALL / table.n_attributes + PRICE_OF_CHANCE / table.n_rows) * min(1, 2 * errors.by_chance)
    for_safety = min(relevance.n_significant, round(SHARE_FOR_SAFETY * table.n_attributes), MOST_FOR_SAFETY)

    subset = _grown(errors, list(errors.table.keep), price)
    # Narrow neighborhoods alone look for attributes that help only together, and go on judging if they find any.
    one_at_a_time, errors.intricate = subset, True
    while better := _with_interaction(errors, subset, price):
        subset = better
    errors.intricate = subset != one_at_a_time
    if len(subset) > for_safety:
        subset = _pruned(errors, subset, price)

    # Fill up to what safety or the user asks for.
    wanted, ranking = max(for_safety, size or 0), relevance.ranking
    is_wide = table.n_attributes > min(table.n_rows, MOST_CANDIDATES)
    if not is_wide:
        while len(subset) < min(wanted, len(columns), MOST_PICKS):
            subset.append(errors.best_addition(subset)[0])
    elif len(subset) < wanted:
        # On a wide table the errors have nothing more to say by now, and they saw only some of the attributes.
        ranking = ranking_by_trees(
            table.rows(stratified_sample(table.labels, MOST_ROWS_FOR_TREES, table.seed)), table.seed
        )

    def explain() -> tuple[list[float], float | None]:
        starts = [subset[: length + 1] for length in range(len(subset))]
        return [1 - errors.of(start) / errors.by_chance for start in starts], None

    # Among more attributes than rows, some will always seem to work together.
    work_together = not is_wide and (errors.intricate or errors.of_neighbors(subset) < errors.by_chance / 2)
    has_signal = relevance.n_significant or work_together
    attributes = _filled(columns[subset].tolist(), ranking, wanted)
    work = errors.subsets_scored, errors.subsets_scored * table.n_rows
    return Reduct(attributes, NOT_WORTH_MORE, explain, *work, caveats=[] if has_signal else [NO_SIGNAL])


def _rows_to_look_at(table: Table) -> Table:
    """A sample of a large table, without copies: a row's copy would vote for it under any attributes."""
    if table.n_rows > MOST_ROWS:
        table = table.rows(stratified_sample(table.labels, MOST_ROWS, table.seed))
    copies = copy_groups(np.column_stack([table.values, table.labels]))
    return table if copies is None else table.rows(np.unique(copies, return_index=True)[1])


def _plain_reduct(table: Table, size: int | None) -> Reduct:
    reduct = _REDUCT(table)
    reason = f"{reduct.stop_reason} (with under {FEWEST_ROWS} rows, copies aside, this is the reduct of nrs)"
    return replace(reduct, attributes=_filled(reduct.attributes, fisher_ranking(table), size), stop_reason=reason)


def _filled(attributes: Sequence[int], ranking: Array, size: int | None) -> list[int]:
    missing = max((size or 0) - len(attributes), 0)
    return [*attributes, *ranking[~np.isin(ranking, attributes)][:missing].tolist()]


def _grown(errors: Errors, start: list[int], price: float) -> list[int]:
    """Add the best attribute again and again, and return the subset on the way that costs least."""
    path, best = list(start), list(start)
    least = errors.of(start) + price * len(start) if start else np.inf
    while len(path) < min(len(best) + PATIENCE, errors.table.n_attributes, MOST_PICKS):
        attribute, error = errors.best_addition(path)
        path.append(attribute)
        if error + price * len(path) < least:
            best, least = list(path), error + price * len(path)
    return best


def _with_interaction(errors: Errors, subset: list[int], price: float) -> list[int]:
    """A subset with attributes that help only together, as in XOR, if it is better by more than chance. Else []."""
    table, trials = errors.table, []
    if len(subset) + 2 <= table.n_attributes <= MOST_ATTRIBUTES_TO_PAIR:
        trials.append(subset + errors.best_pair(subset))
    if len(subset) + 2 < table.n_attributes <= MOST_ATTRIBUTES_TO_PRUNE:
        trials.append(_pruned(errors, subset + errors.others(subset).tolist(), price))
    # The best of many trials gains about two standard errors on a table of noise.
    to_beat = errors.of(subset) + price * len(subset) - 2 * errors.by_chance / np.sqrt(table.n_rows)
    return next((trial for trial in trials if errors.of(trial) + price * len(trial) < to_beat), [])


def _pruned(errors: Errors, subset: list[int], price: float) -> list[int]:
    """Visit the picks once, in order, and drop each that later ones have made worth less than its price."""
    error = errors.of(subset)
    for attribute in [each for each in subset if each not in errors.table.keep]:
        rest = [each for each in subset if each != attribute]
        if rest and (error_of_rest := errors.of(rest)) < error + price:
            subset, error = rest, error_of_rest
    return subset
