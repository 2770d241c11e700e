"""Measures of how well the rows near each row tell its class: votes, margins and separated pairs."""

import numpy as np

from rsreduce.base.compiled import compiled
from rsreduce.base.table import Array
from rsreduce.measures.base import measure
from rsreduce.relations.base import Granules

MARGIN_OFFSET = 1e-6  # makes a row that equals both its nearest rows count ½
FAR_AWAY = 1e9  # stands in for the distance to a row that does not exist


@measure(needs="class_counts", per_row=True)
def recognition(granules: Granules) -> Array:
    """The share of rows whose class is the commonest in their granule. A tied vote goes to the first class.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.recognition, size=3).attributes
        [6, 0, 2]
    """
    return granules.class_counts.argmax(axis=0) == granules.labels


def right_and_consistent(granules: Granules) -> Array:
    """Subsets × 2: the rows whose neighbors vote for their class, and those that vote as under all attributes."""
    return _count_matches(granules.predicted_class, granules.labels, granules.under_all_attributes.predicted_class[0])


@compiled
def _count_matches(predicted: Array, labels: Array, under_all: Array) -> Array:
    counts = np.empty((len(predicted), 2), np.int32)
    labels = labels.astype(np.int32)  # with everything in 32 bits, twice as many fit a vector
    for subset in range(len(predicted)):
        votes, right, consistent = predicted[subset], 0, 0
        for row in range(len(votes)):
            right += votes[row] == labels[row]
            consistent += votes[row] == under_all[row]
        counts[subset, 0], counts[subset, 1] = right, consistent
    return counts


@measure(needs="predicted_class", row_power=1)
def accuracy_and_consistency(granules: Granules) -> Array:
    """The mean of the shares of right and of consistent votes.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.accuracy_and_consistency, size=3).attributes
        [6, 0, 10]
    """
    return right_and_consistent(granules).mean(axis=1)


@measure(needs="separations", monotone=True)
def separation_met(granules: Granules) -> Array:
    """Each pair of rows of different classes needs min(2, attributes that part it). The share of needs met.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.separation_met, metric="chebyshev", size=3).attributes
        [6, 11, 0]
    """
    needed = granules.under_all_attributes.separations[0]
    return granules.separations / needed if needed else np.ones(len(granules.separations))


@measure(needs=("nearest_own", "nearest_rival"))
def relative_margin(granules: Granules) -> Array:
    """The mean of r / (o + r), from the squared distances to the nearest rival and the nearest of the row's class.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> reduce(*load_dataset("wine"), parts.relative_margin, radius=2, size=3).attributes
        [6, 9]
    """
    own = np.minimum(granules.nearest_own, FAR_AWAY) + MARGIN_OFFSET
    rival = np.minimum(granules.nearest_rival, FAR_AWAY) + MARGIN_OFFSET
    return (rival / (own + rival)).mean(axis=1)
