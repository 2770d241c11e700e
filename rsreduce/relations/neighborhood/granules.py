"""The statistics of neighborhoods that measures can ask for."""

from collections.abc import Callable, Hashable
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from rsreduce.base.table import Array
from rsreduce.relations.base import Granules, summed_entropy
from rsreduce.relations.neighborhood.all_pairs import AllPairs, close_pairs
from rsreduce.relations.neighborhood.kernels import pair_bits
from rsreduce.relations.neighborhood.kernels.by_class import CountsByClass, SumsByClass
from rsreduce.relations.neighborhood.kernels.candidates import in_tiles
from rsreduce.relations.neighborhood.kernels.found import room_for
from rsreduce.relations.neighborhood.kernels.label_entropy import (
    LabelEntropy,
    PseudoLabels,
    agreement_for,
    logarithms_up_to,
)
from rsreduce.relations.neighborhood.kernels.one_attribute import rivals_on_each
from rsreduce.relations.neighborhood.kernels.reductions import (
    NOTHING_TO_BEAT,
    ClassesMet,
    Count,
    LargestClass,
    Similarity,
)
from rsreduce.relations.neighborhood.kernels.votes import NO_VOTE, FirstOfNearest, NearestClass, decide_votes
from rsreduce.relations.neighborhood.kernels.walk import CLOSEST, EACH_RIVAL_CLASS, EVERYONE, OWN_CLASS, RIVALS, Among
from rsreduce.relations.neighborhood.nearest import nearest_distances
from rsreduce.relations.neighborhood.passes import Change, Passes


class NeighborhoodGranules(Granules):
    """Each statistic is a pass or two over the rows."""

    def __init__(self, passes: Passes) -> None:
        relation = passes.relation
        super().__init__(relation, relation.universe.labels)
        self._passes, self._universe, self._space, self._shape = passes, relation.universe, passes.space, passes.shape
        self._has_all_attributes = passes.change is Change.NONE and len(relation.attributes) == relation.n_attributes

    def _shared(self, name: Hashable, compute: Callable[[], Array]) -> Array:
        """Under all attributes, a statistic is computed once for all the algorithms and radii that ask for it."""
        if not self._has_all_attributes:
            return compute()
        return self._universe.for_every_radius((name, self._space.metric), compute)

    @cached_property
    def _from_close_pairs(self) -> close_pairs.Statistics | None:
        return close_pairs.statistics(self._universe, self.relation.attributes) if self._has_all_attributes else None

    def by_class(self, statistic: Array) -> Array:
        return np.add.reduceat(statistic, self._space.class_starts[:-1], axis=1, dtype=np.float64)

    @property
    def under_all_attributes(self) -> Granules:
        return self if self._has_all_attributes else self._universe.under_all_attributes

    # Counts.

    def _count(self, among: Among, wanted: Array | None = None, to_beat: Array = NOTHING_TO_BEAT) -> Array:
        counts = np.zeros(self._shape)
        self._passes.run(among, partial(Count, counts, to_beat), wanted)
        return counts

    @cached_property
    def own_count(self) -> Array:
        return self._count(OWN_CLASS) + 1

    @cached_property
    def rival_count(self) -> Array:
        return self._count(RIVALS)

    def _by_class(self, of_own_class: Array, make: Callable[[Array, Array], Any]) -> Array:
        """Classes × subsets × rows: the sums over each rival class, with those over each row's own put in."""
        sums = np.zeros((len(self.class_sizes), *self._shape))
        self._passes.run(EACH_RIVAL_CLASS, partial(make, sums))
        for label, (start, stop) in enumerate(pairwise(self._space.class_starts)):
            sums[label, :, start:stop] = of_own_class[:, start:stop]
        return sums

    @cached_property
    def class_counts(self) -> Array:
        return self._by_class(
            self.own_count, lambda sums, running: CountsByClass(sums, Count(sums[0], NOTHING_TO_BEAT, running))
        )

    def members_of(self, label: int) -> Array:
        return self.class_counts[label].copy()

    @cached_property
    def has_rival(self) -> Array:
        def find() -> Array:
            passes = self._passes
            if self._from_close_pairs:
                return self._from_close_pairs.has_rival
            if passes.change is not Change.REMOVE and passes.relation.rivals:
                return passes.relation.rivals.has_rival(passes.attributes)
            if passes.sorts:
                return rivals_on_each(self._space, passes.attributes, passes.sorted_rows)
            has_rival, no_classes = np.zeros(self._shape, bool), np.empty((0, 0))
            self._passes.run(RIVALS, partial(ClassesMet, has_rival, no_classes, self._space.limit), mixed=True)
            return has_rival

        return self._shared(("has rival", self._space.limit), find).copy()  # a user's measure may write to it

    @cached_property
    def approximation_sizes(self) -> tuple[Array, Array]:
        # With two classes, a granule meets the other one just if it has a rival. For removals that is no quicker.
        if len(self.class_sizes) == 2 and self._passes.change is not Change.REMOVE:
            lower = self.by_class(~self.has_rival)
            return lower, self.n_rows - lower[:, ::-1]
        has_rival = np.zeros(self._shape, bool)
        rivals = None if self._passes.change is Change.REMOVE else self._passes.relation.rivals
        if rivals and rivals.suits_each_class:
            rows_meeting = []
            for meets_class in rivals.has_rival_in_each_class(self._passes.attributes):
                has_rival |= meets_class
                rows_meeting.append([np.count_nonzero(of_subset) for of_subset in meets_class])
            return self.by_class(~has_rival), self.class_sizes + np.array(rows_meeting, float).T

        def make(running: Array) -> ClassesMet:
            return ClassesMet(has_rival, np.zeros((len(self.class_sizes), len(has_rival))), self._space.limit, running)

        upper = self.class_sizes
        for of_thread in self._passes.run(EACH_RIVAL_CLASS, make):
            upper = upper + of_thread.rows_meeting.T
        return self.by_class(~has_rival), upper

    def _entropy(self, sum_over: Callable[..., Array]) -> Array:
        """−(1/n) Σ log2(own / all). A row without rivals adds nothing, so its own class is never counted."""
        rivals = sum_over(RIVALS)
        contested = rivals.max(axis=0) > 0
        own = sum_over(OWN_CLASS, contested)
        return summed_entropy(own.compress(contested, axis=1) + 1, rivals.compress(contested, axis=1)) / self.n_rows

    @cached_property
    def conditional_entropy(self) -> Array:
        return self._entropy(self._count)

    # Distances.

    def _nearest(self, among: Among) -> Array:
        return nearest_distances(self._passes, among)

    @cached_property
    def nearest_own(self) -> Array:
        """The distance, squared if Euclidean, to the nearest other neighbor of the row's class; infinite for none."""
        return self._nearest(OWN_CLASS)

    @cached_property
    def nearest_rival(self) -> Array:
        """The same for the nearest neighbor of another class."""
        return self._nearest(RIVALS)

    # Similarities. Under the Chebyshev metric, 1 - distance is the least similarity on any attribute.

    def _similarity(self, among: Among, wanted: Array | None = None) -> Array:
        sums = np.zeros(self._shape)
        self._passes.run(among, partial(Similarity, sums), wanted)
        return sums

    @cached_property
    def own_similarity(self) -> Array:
        """The sum of the similarities to the granule's members from the row's class, itself included."""
        self.relation.factory.require("own_similarity")
        return self._similarity(OWN_CLASS) + 1

    @cached_property
    def rival_similarity(self) -> Array:
        """The sum of the similarities to its members from other classes."""
        self.relation.factory.require("rival_similarity")
        return self._similarity(RIVALS)

    @cached_property
    def class_similarities(self) -> Array:
        """Classes × subsets × rows: the sum of the similarities to the members from each class."""
        self.relation.factory.require("class_similarities")
        return self._by_class(
            self.own_similarity, lambda sums, running: SumsByClass(sums, Similarity(sums[0], running))
        )

    @cached_property
    def closest_rival_similarity(self) -> Array:
        """The largest of those similarities, or 0."""
        self.relation.factory.require("closest_rival_similarity")
        return np.maximum(1 - self.nearest_rival, 0)

    @cached_property
    def fuzzy_conditional_entropy(self) -> Array:
        """H(D|B) with similarities in place of counts, one value for each subset."""
        self.relation.factory.require("fuzzy_conditional_entropy")
        return self._entropy(self._similarity)

    # Votes.

    @cached_property
    def predicted_class(self) -> Array:
        """The majority class of the other neighbors or, without any, the nearest row's. Ties go to the first."""
        if self.n_rows == 1:
            return np.zeros(self._shape, np.int32)
        if (all_pairs := AllPairs(self._passes)).suits_votes():
            return all_pairs.votes()
        if self._passes.change is Change.ADD and self._passes.relation.has_no_neighbors():
            return self._nearest_class(np.ones(self.n_rows, bool))
        rival_votes, classes = np.zeros(self._shape), np.zeros(self._shape, np.int32)
        self._passes.run(EACH_RIVAL_CLASS, partial(LargestClass, rival_votes, classes))
        own_votes, lonely = self._count(OWN_CLASS, to_beat=rival_votes), np.zeros(self.n_rows, bool)
        decide_votes(own_votes, rival_votes, self.labels, classes, lonely)
        return np.where(classes == NO_VOTE, self._nearest_class(lonely), classes) if lonely.any() else classes

    def _nearest_class(self, wanted: Array) -> Array:
        """The class of each wanted row's nearest other row, whatever the radius."""
        classes = self._shared("nearest class", lambda: np.full(self._shape, NO_VOTE, np.int32))
        wanted = wanted & (classes[0] == NO_VOTE)
        if not wanted.any():
            return classes
        table_rows, class_of = self.relation.rows.astype(float), np.zeros(self._universe.table.n_rows, np.int64)
        class_of[self.relation.rows] = self.labels

        def make(running: Array) -> NearestClass:
            ties = FirstOfNearest(running, table_rows, np.empty_like(running))
            return NearestClass(classes, class_of, self._passes.candidates, ties, room_for(self.n_rows))

        self._passes.run(CLOSEST, make, wanted, mixed=True)
        return classes

    # Statistics of each attribute alone.

    @cached_property
    def pseudo_label_entropy(self) -> Array:
        """The mean, over the subset's attributes, of −c ln(c / |N|): c neighbors share the row's pseudo-label."""
        if self._has_all_attributes:
            close_pairs.note_radius(self._universe)
        if self._from_close_pairs:
            return self._from_close_pairs.pseudo_label_entropy
        if (all_pairs := AllPairs(self._passes)).suits_entropy():
            return all_pairs.entropies()
        return self._walked_entropies()

    def entropy_of_leaders(self, head_starts: Array) -> Array:
        """`pseudo_label_entropy`, but perhaps infinite where the head start less its mean is short of the highest."""
        if (all_pairs := AllPairs(self._passes)).suits_entropy():
            return all_pairs.entropies(head_starts)
        return self._walked_entropies()

    def _walked_entropies(self) -> Array:
        passes, chosen = self._passes, np.array(self.relation.attributes, np.int64)
        labels = PseudoLabels(
            in_tiles(self._universe.pseudo_labels, chosen),
            in_tiles(self._universe.pseudo_labels, passes.attributes),
            float(passes.change),
            logarithms_up_to(self.n_rows),
        )
        entropies = np.zeros(self._shape)

        def make(running: Array) -> LabelEntropy:
            return LabelEntropy(entropies, labels, agreement_for(self.n_rows, len(chosen), len(running)))

        passes.run(EVERYONE, make, mixed=True)
        return entropies / max(1, len(chosen) + passes.change)

    @cached_property
    def separations(self) -> Array:
        """One count per subset: Σ over pairs of rows of different classes of min(2, attributes that part them)."""
        relation, attributes, change = self.relation, self._passes.attributes, self._passes.change
        if change is Change.REMOVE:
            return np.concatenate([relation.minus(each).granules().separations for each in attributes.tolist()])
        chosen, candidates = np.array(relation.attributes, np.int64), attributes if change else attributes[:0]
        of_chosen, gains = pair_bits.separations(self._space, self._universe.windows, chosen, candidates)
        return of_chosen + gains if change is Change.ADD else np.array([of_chosen])
