"""Algorithms on neighborhoods: the rows within a radius of each other."""

from typing import Annotated, Literal

from rsreduce import measures
from rsreduce.algorithms.parameters import AnyCase, Count, MetricName, MinGain, Radius, Seed, Share
from rsreduce.algorithms.recipes.sources import IN_SONG, IN_SUN, SONG, SUN
from rsreduce.algorithms.registry import register
from rsreduce.relations.neighborhood import Neighborhood
from rsreduce.search.forward import Forward, core, given_a_positive_region
from rsreduce.search.path import SearchPath
from rsreduce.search.reducer import Reducer
from rsreduce.search.strategies import (
    AttributeGroups,
    BallGuidance,
    BothCriteria,
    DissimilarPairs,
    best_by_kappa,
    class_vote,
)

BY_THE_GROUP = "agrees with a program of its authors' group in 31 of 31 runs on wine, sonar and ionosphere"
GIVEN_OUR_GROUPS = (
    "agrees with a program of its authors' group only when that is given our groups; its own mix three k-means runs"
)
LOST_FORMULAS = "our copy of the paper lacks its formulas"

_MEASURES = {
    "dependency": measures.dependency,
    "kappa": measures.log_kappa,
    "roughness-joint-entropy": measures.roughness_joint_entropy,
    "conditional-entropy": measures.conditional_entropy,
}
MeasureName = Annotated[Literal["dependency", "kappa", "roughness-joint-entropy", "conditional-entropy"], AnyCase]


@register("nrs", IN_SUN, "confirmed", "agrees with two outside programs", keeps_positive_region=True)
def nrs(
    radius: Radius = 0.15,
    metric: MetricName = "euclidean",
    min_gain: MinGain = None,
    prune: bool = True,
    theta: Share = 1.0,
) -> Reducer:
    """Neighborhood rough sets: forward search on the share of rows without a rival."""
    search = Forward(theta=theta, min_gain=min_gain, prune=prune)
    return Reducer(Neighborhood(radius, metric), measures.dependency, search)


@register(
    "arnrje",
    SUN,
    "as described",
    "the measure is confirmed on the paper's worked example",
    keeps_positive_region=True,
)
def arnrje(
    radius: Radius = 0.15, metric: MetricName = "euclidean", min_gain: MinGain = None, prune: bool = True
) -> Reducer:
    """Roughness joint entropy: start from the core, grow, then prune."""
    search = Forward(start=core, min_gain=min_gain, prune=prune)
    return Reducer(Neighborhood(radius, metric), measures.roughness_joint_entropy, search)


@register("neien", IN_SUN, "confirmed", "reproduces subsets of the paper's Table 3")
def neien(radius: Radius = 0.15, min_gain: MinGain = 0.001, prune: bool = False) -> Reducer:
    """Neighborhood entropy: forward search on H(D|B) over Chebyshev neighborhoods."""
    search = Forward(min_gain=min_gain, prune=prune)
    return Reducer(Neighborhood(radius, "chebyshev"), measures.conditional_entropy, search)


@register(
    "handi",
    "Wang et al. 2018",
    "reconstructed",
    "from the published idea; a third party's routine for the index agrees",
)
def handi(radius: Radius = 0.15, min_gain: MinGain = 0.001, prune: bool = False) -> Reducer:
    """Neighborhood discrimination index: forward search on ln(neighbor pairs / those of one class)."""
    return Reducer(
        Neighborhood(radius, "chebyshev"), measures.discrimination_index, Forward(min_gain=min_gain, prune=prune)
    )


@register(
    "nsi",
    "Wang et al. 2020",
    "reconstructed",
    "from the published idea; with metric chebyshev, a third party's search agrees",
)
def nsi(radius: Radius = 0.15, min_gain: MinGain = 0.001, metric: MetricName = "euclidean") -> Reducer:
    """Neighborhood self-information: forward search on how rough the classes' approximations are."""

    def every_class_has_a_positive_row(path: SearchPath) -> bool:
        return bool(path.relation.granules().approximation_sizes[0].all())

    search = Forward(min_gain=min_gain, also_until=every_class_has_a_positive_row)
    return Reducer(Neighborhood(radius, metric), measures.self_information, given_a_positive_region(search))


@register("gbfgs", SONG, "reconstructed", LOST_FORMULAS)
def gbfgs(
    radius: Radius = 0.15,
    theta: Share = 0.95,
    purity: Share = 1.0,
    measure: MeasureName = "kappa",
    metric: MetricName = "euclidean",
) -> Reducer:
    """Granular-ball search for κ-reducts: forward search on ln κ, on rows that grow by a group of balls at a time."""
    return Reducer(Neighborhood(radius, metric), _MEASURES[measure], BallGuidance(theta, purity))


@register("fgs-kappa", SONG, "reconstructed", LOST_FORMULAS)
def fgs_kappa(
    radius: Radius = 0.15, theta: Share = 0.95, metric: MetricName = "euclidean", prune: bool = False
) -> Reducer:
    """Forward search on ln κ, which is dependency discounted by the entropy of each attribute's own clusters."""
    return Reducer(
        Neighborhood(radius, metric), measures.log_kappa, Forward(step=best_by_kappa, theta=theta, prune=prune)
    )


@register("dbsar", IN_SONG, "confirmed", BY_THE_GROUP, keeps_positive_region=True)
def dbsar(
    radius: Radius = 0.15, theta: Share = 0.95, measure: MeasureName = "dependency", metric: MetricName = "euclidean"
) -> Reducer:
    """Dissimilarity-based search: add two attributes at a time, one and the one least like it."""
    return Reducer(Neighborhood(radius, metric), _MEASURES[measure], DissimilarPairs(theta))


@register("kcr", IN_SONG, "reconstructed", "from the published idea")
def kcr(radius: Radius = 0.15, theta: Share = 0.95, metric: MetricName = "euclidean") -> Reducer:
    """Knowledge change rate: bring each class's approximations near those under all attributes."""
    search = given_a_positive_region(Forward(theta=theta))
    return Reducer(Neighborhood(radius, metric), measures.knowledge_kept, search)


@register("ag", IN_SONG, "confirmed", GIVEN_OUR_GROUPS, keeps_positive_region=True, libraries=("scikit-learn",))
def ag(
    radius: Radius = 0.15,
    theta: Share = 0.95,
    groups: Count | None = None,
    measure: MeasureName = "dependency",
    metric: MetricName = "euclidean",
    random_state: Seed | None = None,
) -> Reducer:
    """Attribute groups: cluster the attributes, by default three to a group, and take from the groups in turn."""
    return Reducer(Neighborhood(radius, metric), _MEASURES[measure], AttributeGroups(theta, groups, random_state))


@register("esar", IN_SONG, "confirmed", BY_THE_GROUP, keeps_positive_region=True)
def esar(radius: Radius = 0.15, theta: Share = 0.95, metric: MetricName = "euclidean") -> Reducer:
    """Ensemble selector: the classes vote on each next attribute."""
    return Reducer(Neighborhood(radius, metric), measures.dependency, Forward(step=class_vote, theta=theta))


@register("mnar", IN_SONG, "reconstructed", "from the published idea")
def mnar(radius: Radius = 0.15, theta: Share = 0.95, metric: MetricName = "euclidean") -> Reducer:
    """Multi-criterion reduction: neighborhood votes should be right, and agree with those under all attributes."""
    return Reducer(Neighborhood(radius, metric), measures.accuracy_and_consistency, BothCriteria(theta))


@register("rarr", IN_SONG, "reconstructed", "from its name and its authors' style of method only")
def rarr(radius: Radius = 0.15, theta: Share = 0.95) -> Reducer:
    """Robust reduction: rows of different classes should differ by more than the radius on two attributes."""
    return Reducer(Neighborhood(radius, "chebyshev"), measures.separation_met, Forward(theta=theta))
