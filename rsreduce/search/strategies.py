"""Searches that differ from plain forward search in the rows or candidates they look at, or in how they choose."""

import warnings
from dataclasses import dataclass

import numpy as np

from rsreduce import measures
from rsreduce.base import limits
from rsreduce.base.one_thread import one_thread
from rsreduce.base.table import TOLERANCE, Array, Table
from rsreduce.data.preparation.balls import ball_groups
from rsreduce.data.preparation.coordinates import table_coordinates
from rsreduce.measures.entropies import log_kappa_of_leaders
from rsreduce.search.forward import Forward, best_attribute, keep_all
from rsreduce.search.path import SearchPath

FEWEST_ROWS_TO_LIST_WITH_PARTNERS = 3000


def best_by_kappa(path: SearchPath) -> tuple[list[int], float]:
    """The step of plain forward search on ln κ, which does not finish the scores of candidates that have lost."""
    free = path.unpicked()
    merits = path.scorer.statistic_adding(path.relation, free, log_kappa_of_leaders)
    best = path.best_among(free, merits)
    return [int(free[best])], float(merits[best])


@dataclass(frozen=True)
class BallGuidance:
    """Let the rows grow by one group of granular balls at a time, and extend the picks to suit them.

    Args:
        theta: The share of the full set's score that is enough.
        purity: The share of one class at which a ball is not split further.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> search = parts.BallGuidance(theta=0.95, purity=1.0)
        >>> algorithm = parts.Reducer(parts.Neighborhood(0.15), parts.dependency, search)
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [12, 0, 9, 11, 2]
    """

    theta: float
    purity: float

    def __call__(self, path: SearchPath) -> str:
        if path.is_hopeless():
            return keep_all(path)
        step = best_by_kappa if path.scorer.measure is measures.log_kappa else best_attribute
        forward, included = Forward(step=step, theta=self.theta), np.zeros(path.table.n_rows, bool)
        for group in path.table.derived(ball_groups, self.purity)[:-1]:
            included[group] = True
            if np.ptp(path.table.labels[included]) == 0:
                continue
            within = SearchPath(path.table, path.scorer, path.relation.within(included[path.relation.rows]))
            within.ties = path.ties
            everything = within.relation.under(range(path.table.n_attributes))
            has_floor = path.scorer.measure.floor is not None
            if within.is_hopeless() if has_floor else everything.granules().has_rival.all():
                continue
            forward(within)
            path.pick(within.picked[len(path.picked) :])
        return forward(path)


def _list_neighbors(path: SearchPath, partners: Array) -> None:
    """Have the relation list the neighbors under the picks, so that each partner filters them instead of searching."""
    measure, relation = path.scorer.measure, path.relation
    # Dependency leaves a row at its first rival, without a list. With the partners added, it goes on where that pays.
    if measure is measures.dependency and len(relation.rows) >= FEWEST_ROWS_TO_LIST_WITH_PARTNERS:
        measure.scores(relation.adding(partners))
    else:
        measure.scores(relation.granules())


@dataclass(frozen=True)
class DissimilarPairs:
    """Pair each attribute with the one least like it, and add the best pair.

    Args:
        theta: The share of the full set's score that is enough.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> search = parts.DissimilarPairs(theta=0.95)
        >>> algorithm = parts.Reducer(parts.Neighborhood(0.15), parts.dependency, search)
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [11, 0, 1, 12, 8, 7]
    """

    theta: float
    needs = ("shared_neighbor_pairs",)

    def __call__(self, path: SearchPath) -> str:
        limits.check("attributes to compare in pairs", path.table.n_attributes, limits.MOST_PAIRED_ATTRIBUTES)
        similarity = path.relation.shared_neighbor_pairs()
        np.fill_diagonal(similarity, np.iinfo(similarity.dtype).max)

        def best_pair(path: SearchPath) -> tuple[list[int], float | None]:
            free = path.unpicked()
            if len(free) == 1:
                return free.tolist(), None
            partners, merits = free[similarity[np.ix_(free, free)].argmin(axis=1)], np.empty(len(free))
            if path.picked:
                _list_neighbors(path, np.unique(partners))
            for partner in np.unique(partners).tolist():
                merits[partners == partner] = path.scorer.adding(
                    path.relation.plus([partner]), free[partners == partner]
                )
            best = path.best_among(free, merits)
            return [int(free[best]), int(partners[best])], float(merits[best])

        return Forward(step=best_pair, theta=self.theta)(path)


def attribute_groups(table: Table, n_groups: int, seed: int) -> Array:
    """Each attribute's k-means cluster. A nominal one goes with the indicator of its commonest value."""
    from sklearn.cluster import KMeans

    points, attribute = table.derived(table_coordinates)
    commonest_first = np.lexsort((-points.sum(axis=0), attribute))
    vectors = points.T[commonest_first[np.searchsorted(attribute, np.arange(table.n_attributes))]]
    # Equal columns may leave a cluster empty, which is harmless.
    with one_thread(), warnings.catch_warnings(action="ignore"):
        return KMeans(min(n_groups, len(vectors)), n_init=1, random_state=seed).fit_predict(vectors)


@dataclass(frozen=True)
class AttributeGroups:
    """Cluster the attributes, and take from every cluster once before any is used again.

    Args:
        theta: The share of the full set's score that is enough.
        groups: How many clusters. None is a third of the attributes.
        random_state: The seed of k-means. None takes the run's.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> search = parts.AttributeGroups(theta=0.95, groups=1, random_state=0)
        >>> algorithm = parts.Reducer(parts.Neighborhood(0.15), parts.dependency, search)
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [12, 9, 6, 4, 10]
    """

    theta: float
    groups: int | None
    random_state: int | None

    def __call__(self, path: SearchPath) -> str:
        table = path.table
        seed = table.seed if self.random_state is None else self.random_state
        group_of = table.derived(attribute_groups, self.groups or max(1, table.n_attributes // 3), seed)
        used = np.zeros(table.n_attributes, bool)
        used[group_of[list(path.picked)]] = True

        def best_of_unused(path: SearchPath) -> tuple[list[int], float]:
            free = path.unpicked()
            if used[group_of[free]].all():
                used[:] = False
            candidates = free[~used[group_of[free]]]
            merits = path.scorer.adding(path.relation, candidates)
            best = path.best_among(candidates, merits)
            used[group_of[candidates[best]]] = True
            return [int(candidates[best])], float(merits[best])

        return Forward(step=best_of_unused, theta=self.theta)(path)


@dataclass(frozen=True)
class BothCriteria:
    """Climb the mean of the right and the consistent votes, until each of the two is high enough.

    Args:
        theta: The share of the full set's count that each of the two must reach.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> search = parts.BothCriteria(theta=0.95)
        >>> algorithm = parts.Reducer(parts.Neighborhood(0.15), parts.accuracy_and_consistency, search)
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [6, 0, 10]
    """

    theta: float
    needs = ("predicted_class",)

    def __call__(self, path: SearchPath) -> str:
        needed = self.theta * measures.right_and_consistent(path.relation.under_all_attributes)[0]
        latest = np.zeros(2)
        if path.picked:
            latest[:] = measures.right_and_consistent(path.relation.granules())[0]

        def best_on_both(path: SearchPath) -> tuple[list[int], float]:
            free = path.unpicked()
            counts = path.scorer.statistic_adding(path.relation, free, measures.right_and_consistent)
            merits = (counts[:, 0] + counts[:, 1]) / 2
            best = path.best_among(free, merits)
            latest[:] = counts[best]
            return [int(free[best])], float(merits[best])

        def both_hold(path: SearchPath) -> bool:
            return bool((latest / path.table.n_rows >= needed / path.table.n_rows - TOLERANCE).all())

        return Forward(step=best_on_both, theta=self.theta, also_until=both_hold)(path)


def class_vote(path: SearchPath) -> tuple[list[int], float]:
    """Each class votes for the attribute that makes most of its own rows positive. The merit is γ's.

    Args:
        path: The search under way, which `Forward(step=class_vote)` passes.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> search = parts.Forward(step=parts.class_vote)
        >>> algorithm = parts.Reducer(parts.Neighborhood(0.15), parts.dependency, search)
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [0, 6, 9, 4, 1, 5]
    """
    free = path.unpicked()
    positive = path.scorer.statistic_adding(
        path.relation, free, lambda granules: granules.by_class(measures.positive(granules))
    )
    votes = np.bincount(positive.argmax(axis=0), minlength=len(free))
    # An attribute that does just what the winner does has lost the votes by its place alone, which is a tie too.
    votes[(positive == positive[votes.argmax()]).all(axis=1)] = votes.max()
    best = path.best_among(free, votes)
    return [int(free[best])], float(positive[best].sum())
