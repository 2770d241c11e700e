"""When to measure all pairs, and running the kernels that do."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rsreduce.base.lanes import BLOCK, LANES
from rsreduce.base.table import Array
from rsreduce.base.watched import run_on_threads, run_watched
from rsreduce.relations.neighborhood.all_pairs import entropy, votes
from rsreduce.relations.neighborhood.all_pairs.distances import N_SEATS, rough_columns
from rsreduce.relations.neighborhood.kernels.boxes import HIGH, LOW
from rsreduce.relations.neighborhood.kernels.distance import PLAIN_EUCLIDEAN
from rsreduce.relations.neighborhood.passes import Change, Passes
from rsreduce.relations.neighborhood.threads import thread_count

MOST_ROWS = 16_384  # past this, the boxes skip enough pairs to make up for their exact arithmetic
MOST_CLASSES = 256  # with more, a float32 could not hold a count together with the fraction that breaks ties
MOST_ROWS_WITHOUT_BOXES = 2048  # up to this, arranging the rows costs about as much as it saves
LEAST_SHARE_OF_BOXES = 0.2  # the walk is the quicker while a search opens fewer
_SAMPLED_ROWS = 8
_NO_RACE = np.empty(0)


class AllPairs:
    """Another way to make some `Passes`."""

    def __init__(self, passes: Passes) -> None:
        self._passes, self._relation, self._space = passes, passes.relation, passes.space
        self._universe = passes.relation.universe

    @property
    def _columns(self) -> Array | None:
        return self._universe.for_every_radius("rough columns", lambda: rough_columns(self._space))

    def _is_possible(self) -> bool:
        if self._passes.change is Change.REMOVE or self._space.metric != PLAIN_EUCLIDEAN:
            return False
        is_small = self._passes.n_rows <= MOST_ROWS and self._universe.table.n_classes <= MOST_CLASSES
        return is_small and self._columns is not None

    def suits_votes(self) -> bool:
        return not self._passes.sorts and self._is_possible()

    def suits_entropy(self) -> bool:
        if not self._is_possible():
            return False
        if self._passes.n_rows <= MOST_ROWS_WITHOUT_BOXES or not self._relation.attributes:
            return True
        return self._share_of_near_boxes() >= LEAST_SHARE_OF_BOXES

    def _share_of_near_boxes(self) -> float:
        """The share of the blocks that the walk would measure, for a few rows."""
        boxes = self._relation.boxes(classes_apart=False)
        n_full_groups = len(boxes.values) // LANES
        centres = boxes.values[:: -(-len(boxes.values) // _SAMPLED_ROWS), None, :-1, :1]
        bounds = boxes.bounds[:n_full_groups, :-1]
        gaps = np.clip(centres, bounds[:, :, LOW], bounds[:, :, HIGH]) - centres
        return float(((gaps * gaps).sum(axis=2) <= self._space.limit).mean())

    def votes(self) -> Array:
        """As `predicted_class`."""
        classes = np.empty(self._passes.shape, np.int32)
        self._run(votes.vote, self._relation.rows, classes, n_threads=thread_count(self._passes.n_rows))
        return classes

    def entropies(self, head_starts: Array = _NO_RACE) -> Array:
        """As `pseudo_label_entropy` or, with head starts, as `entropy_of_leaders`."""
        passes, entropies = self._passes, np.zeros(self._passes.shape)
        labels = self._universe.for_every_radius(
            "label bits", lambda: entropy.labels_from(self._universe.pseudo_labels)
        )
        n_attributes = max(1, len(self._relation.attributes) + passes.change)
        if self._relation.attributes:
            n_threads = 1 if len(head_starts) else thread_count(passes.n_rows)
            of_sums = head_starts * (n_attributes * passes.n_rows)
            self._run(entropy.sum_entropies, labels, of_sums, entropies, n_threads=n_threads)
        else:
            entropy.entropies_alone(self._space, passes.attributes, passes.sorted_rows, labels, entropies)
        return entropies / n_attributes

    def _run(self, kernel: Callable[..., Any], *own_arguments: Any, n_threads: int) -> None:
        """Call a kernel on all the rows. Threads take turns at runs of N_SEATS."""
        passes, chosen = self._passes, np.array(self._relation.attributes, np.int64)
        arguments = self._space, self._columns, chosen, passes.attributes, *own_arguments
        shares = [np.arange(thread * N_SEATS, passes.n_rows, n_threads * N_SEATS) for thread in range(n_threads)]
        if n_threads > 1:
            run_on_threads(kernel, [(*arguments, first_rows) for first_rows in shares])
        else:
            n_terms = passes.n_rows**2 * (len(chosen) + len(passes.attributes))
            run_watched(kernel, *arguments, shares[0], most_steps=n_terms / BLOCK)
