"""A quick guess at the size of neighborhoods, by which a pass chooses its way."""

import numpy as np

from rsreduce.base.compiled import kernel
from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.kernels.distance import Space, joined, term

# Pairs of rows, each as a share of the way through the table. They affect only the speed.
_SAMPLED_PAIRS = np.random.RandomState(0).rand(256, 2)


def estimated_neighbors(space: Space, chosen: Array) -> float:
    """About how many neighbors a row has under the chosen attributes."""
    return float(_share_of_neighbors(space, chosen, _SAMPLED_PAIRS) * len(space.labels))


@kernel
def _share_of_neighbors(space: Space, chosen: Array, pairs: Array) -> float:
    n_rows, n_near = len(space.labels), 0
    for pair in pairs:
        one, other, distance = int(pair[0] * n_rows), int(pair[1] * n_rows), 0.0
        for attribute in chosen:
            column = space.columns[attribute]
            added = term(space.metric, column[one], column[other], space.caps[attribute])
            distance = joined(space.metric, distance, added)
        n_near += distance <= space.limit
    return n_near / len(pairs)
