"""Measures of how mixed the granules are. N(x) is the granule of x, and [x] its class."""

from collections.abc import Callable

import numpy as np

from rsreduce.base.table import Array
from rsreduce.measures.base import measure
from rsreduce.measures.regions import dependency
from rsreduce.relations.base import Granules


@measure(needs="conditional_entropy", lower_is_better=True)
def conditional_entropy(granules: Granules) -> Array:
    """H(D|B) = −(1/n) Σ_x log2(|N(x) ∩ [x]| / |N(x)|).

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.conditional_entropy, size=3).attributes
        [6, 0, 10]
    """
    return granules.conditional_entropy


@measure(needs=("own_count", "rival_count"), lower_is_better=True)
def gini_impurity(granules: Granules) -> Array:
    """(1/n) Σ_x (1 − |N(x) ∩ [x]| / |N(x)|). On groups of equal rows it is their mean Gini index, weighted by size.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.gini_impurity, size=3).attributes
        [6, 0, 10]
    """
    return (granules.rival_count / (granules.own_count + granules.rival_count)).mean(axis=1)


@measure(needs="rival_count", lower_is_better=True, row_power=2, monotone=True)
def liang_entropy(granules: Granules) -> Array:
    """The share of ordered pairs of rows that are rivals.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.liang_entropy, size=3).attributes
        [6, 0, 10]
    """
    return granules.rival_pairs


@measure(needs=("own_count", "rival_count"), lower_is_better=True)
def discrimination_index(granules: Granules) -> Array:
    """ln(ordered pairs of neighbors / those within a class).

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.discrimination_index, size=3).attributes
        [6, 0, 10]
    """
    return np.log1p(granules.rival_count.sum(axis=1) / granules.own_count.sum(axis=1))


@measure(needs=("approximation_sizes", "own_count"), floor=0.0, monotone=True)
def roughness_joint_entropy(granules: Granules) -> Array:
    """NRH = −(1/n) Σ_j log2(1 + |lower_j| / |upper_j|) Σ_{x in class j} log2(|N(x) ∩ class j| / n).

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.roughness_joint_entropy, size=3).attributes
        [12, 9, 11]
    """
    lower, upper = granules.approximation_sizes
    if not lower.any():
        return np.zeros(len(lower))
    information = granules.by_class(np.log2(granules.n_rows / granules.own_count))
    return (np.log2(1 + lower / upper) * information).sum(axis=1) / granules.n_rows


@measure(needs=("has_rival", "pseudo_label_entropy"), floor=-np.inf, logarithmic=True)
def log_kappa(granules: Granules) -> Array:
    """ln κ = ln γ − the mean, over the subset's attributes, of the conditional entropy of their pseudo-labels.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.log_kappa, size=3).attributes
        [0, 11, 1]
    """
    return _log_kappa(granules, lambda _: granules.pseudo_label_entropy)


def log_kappa_of_leaders(granules: Granules) -> Array:
    """`log_kappa`, but perhaps −∞ for a subset that does not tie with the best, where that saves work."""
    if not hasattr(granules, "entropy_of_leaders"):
        return log_kappa.scores(granules)
    return _log_kappa(granules, granules.entropy_of_leaders)


def _log_kappa(granules: Granules, entropy_given: Callable[[Array], Array]) -> Array:
    with np.errstate(divide="ignore"):
        log_dependency = np.log(dependency.scores(granules) / granules.n_rows)
    if np.isinf(log_dependency).all():
        return log_dependency
    return log_dependency - entropy_given(log_dependency).mean(axis=1)
