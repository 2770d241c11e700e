"""The distance to each row's nearest neighbor. What one radius finds serves every smaller one."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from rsreduce.base.table import Array
from rsreduce.relations.neighborhood.kernels.reductions import Nearest
from rsreduce.relations.neighborhood.kernels.walk import Among
from rsreduce.relations.neighborhood.passes import Passes

MOST_DISTANCES_KEPT = 2_000_000  # 16 MB


@dataclass
class _Kept:
    """The answers of earlier passes, each with the limit up to which it looked."""

    first_limit: float  # of the first radius that asked
    answers: dict[Hashable, tuple[float, Array]] = field(default_factory=dict)
    n_distances: int = 0

    def add(self, key: Hashable, limit: float, distances: Array) -> None:
        n_more = 0 if key in self.answers else distances.size
        if self.n_distances + n_more <= MOST_DISTANCES_KEPT:
            self.answers[key] = limit, distances.copy()  # a user's measure may write to the original
            self.n_distances += n_more


def nearest_distances(passes: Passes, among: Among) -> Array:
    """Subsets × rows: the distance to the nearest neighbor of one kind, or infinity for a row without any."""
    relation, space = passes.relation, passes.space
    kept = relation.universe.for_every_radius("nearest distances", partial(_Kept, space.limit))
    # Only a second radius shows that this is a sweep. A search on its own would keep them in vain.
    if space.limit == kept.first_limit or passes.wanted is not None:
        return _walked(passes, among)
    # The rounding of a sum depends on the order of its terms, but their largest does not.
    chosen = frozenset(relation.attributes) if space.metric.largest else relation.attributes
    key = among, space.metric, chosen, passes.change, passes.attributes.astype(np.int64).tobytes()
    looked_to, distances = kept.answers.get(key, (-np.inf, None))
    if distances is None or looked_to < space.limit:
        distances = _walked(passes, among)
        kept.add(key, space.limit, distances)
        return distances
    return np.where(distances <= space.limit, distances, np.inf)


def _walked(passes: Passes, among: Among) -> Array:
    distances = np.full(passes.shape, np.inf)
    passes.run(among, partial(Nearest, distances), mixed=among.rivals)
    distances[distances > passes.space.limit] = np.inf
    return distances
