"""The scanned relation, and the statistics that measures can ask of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from rsreduce.base.errors import InputError
from rsreduce.base.integers import rounded_up
from rsreduce.base.lanes import BLOCK, LANES, aligned
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.base.user_functions import NO_LOOP, applied
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, run_on_threads, run_watched
from rsreduce.relations.base import Granules, Relation, RelationFactory, summed_entropy
from rsreduce.relations.neighborhood.kernels.one_attribute import sorted_rows
from rsreduce.relations.neighborhood.kernels.walk import EVERYONE, NOWHERE, OWN_CLASS, RIVALS, Among
from rsreduce.relations.neighborhood.passes import Change
from rsreduce.relations.neighborhood.scan.in_order import kth_nearest_in_order, nearest_rivals_in_order
from rsreduce.relations.neighborhood.scan.loop import Course, scan
from rsreduce.relations.neighborhood.scan.ruler import BUFFER_SIZE, LARGEST_BATCH, Distance, laid_out, new_ruler
from rsreduce.relations.neighborhood.scan.tallies import KthNearest, SumWithin
from rsreduce.relations.neighborhood.spaces import space_within
from rsreduce.relations.neighborhood.threads import thread_count
from rsreduce.relations.statistics import missing

_EACH_CLASS = Among(own_class=True, rivals=True, class_by_class=True)
_NOT_VALID = (
    "a function of the relation raised an error or gave a value that is not valid: a difference must be a finite "
    "number from 0 for any two different values of a column, and a similarity must not be NaN"
)


@dataclass(frozen=True, eq=False)
class Granulation:
    """Some rows of a table, and what makes them neighbors."""

    factory: RelationFactory
    rows: Array
    distance: Distance
    limits: Array  # by row, the largest distance to a neighbor; it may be infinite
    k: int | None
    gate: Distance | None  # a second distance, under which neighbors must be within its space's limit
    similarity: Any  # its compiled loop, or None

    def within(self, kept: Array) -> Self:
        distance = self.distance._replace(space=space_within(self.distance.space, kept))
        gate = self.gate and self.gate._replace(space=space_within(self.gate.space, kept))
        return replace(self, rows=self.rows[kept], distance=distance, limits=self.limits[kept], gate=gate)

    @cached_property
    def labels(self) -> Array:
        return self.distance.space.labels.astype(np.int64)


@dataclass(eq=False)
class ScannedRelation(Relation):
    """A granulation under some attributes."""

    granulation: Granulation
    attributes: tuple[int, ...] = ()
    # Where granules only shrink, a row without a rival never gets one. These are the rows that may still have one,
    # and the same with each of the latest candidates added.
    contested: Array | None = None
    contested_with: dict[int, Array] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.factory, self.rows = self.granulation.factory, self.granulation.rows
        self.n_attributes = len(self.granulation.distance.space.columns) - 1  # the last column is a constant

    def under(self, attributes: Sequence[int]) -> Self:
        return type(self)(self.granulation, tuple(attributes))

    def plus(self, attributes: Sequence[int]) -> Self:
        contested = self.contested_with.get(attributes[0], self.contested) if len(attributes) else self.contested
        return type(self)(self.granulation, (*self.attributes, *attributes), contested)

    def within(self, kept: Array) -> Self:
        return type(self)(self.granulation.within(kept), self.attributes)

    def granules(self) -> Granules:
        # The one candidate is the space's constant attribute.
        return ScannedGranules(self, np.array([self.n_attributes]), Change.NONE)

    def adding(self, candidates: Array) -> Granules:
        return ScannedGranules(self, candidates, Change.ADD)

    def adding_for(self, candidates: Array, wanted: Array) -> Granules:
        return ScannedGranules(self, candidates, Change.ADD, wanted)

    def removing(self, candidates: Array) -> Granules:
        return ScannedGranules(self, candidates, Change.REMOVE)


class ScannedGranules(Granules):
    """Each statistic is a scan or two."""

    relation: ScannedRelation

    def __init__(
        self, relation: ScannedRelation, candidates: Array, change: Change, wanted: Array | None = None
    ) -> None:
        super().__init__(relation, relation.granulation.labels)
        self._granulation, self._candidates, self._change = relation.granulation, candidates, change
        self._wanted = np.ones(self.n_rows, bool) if wanted is None else wanted
        self._shape = len(candidates), self.n_rows
        self._n_slots = rounded_up(len(candidates), LANES)
        self._layouts: dict[int, Any] = {}

    # Counts.

    @cached_property
    def _limits(self) -> Array:
        """Subsets × rows: the largest distance within each granule."""
        limits, k = np.broadcast_to(self._granulation.limits, self._shape), self._granulation.k
        if k is None or k >= self.n_rows - 1:
            return limits.copy()
        return np.minimum(limits, self._kth_nearest(EVERYONE, k, gated=False) + TOLERANCE)

    @cached_property
    def own_count(self) -> Array:
        return self._sums(OWN_CLASS, self._limits)[0] + 1

    @cached_property
    def rival_count(self) -> Array:
        return self._sums(RIVALS, self._limits)[0]

    @cached_property
    def class_counts(self) -> Array:
        return self._with_the_row_itself(self._sums(_EACH_CLASS, self._limits))

    def _with_the_row_itself(self, by_class: Array) -> Array:
        by_class[self.labels, :, np.arange(self.n_rows)] += 1
        return by_class

    def members_of(self, label: int) -> Array:
        return self.class_counts[label].copy()

    @cached_property
    def has_rival(self) -> Array:
        if self._granulation.k is not None:
            return self.nearest_rival < np.inf
        relation, wanted = self.relation, self._wanted
        if relation.contested is not None and self._change is not Change.REMOVE:
            wanted = wanted & relation.contested
        has_rival = self._kth_nearest(RIVALS, 1, wanted=wanted, any_will_do=True) < np.inf
        if self._change is Change.ADD:
            relation.contested_with = dict(zip(self._candidates.tolist(), has_rival | ~self._wanted, strict=True))
        return has_rival

    # Distances.

    @cached_property
    def nearest_own(self) -> Array:
        return self._nearest_member(OWN_CLASS, closer=EVERYONE)

    @cached_property
    def nearest_rival(self) -> Array:
        # Unless a gate has passed some rivals over, all rows closer than the nearest rival are of the row's class.
        return self._nearest_member(RIVALS, closer=EVERYONE if self._granulation.gate else OWN_CLASS)

    def _nearest_member(self, among: Among, closer: Among) -> Array:
        """A row is among the k nearest if fewer than k are closer, which is quicker to tell than who they are."""
        nearest, k = self._kth_nearest(among, 1), self._granulation.k
        if k is not None and self._can_sort:
            nearest[nearest > self._limits] = np.inf
        elif k is not None:
            limits = np.where(nearest < np.inf, nearest - TOLERANCE, NOWHERE)
            nearest[self._sums(closer, limits, enough=k - 1, gated=False)[0] >= k] = np.inf
        return nearest

    # Similarities.

    def _similarity(self, statistic: str) -> Any:
        if self._granulation.similarity is None:
            raise missing(statistic, self.relation.factory)
        return self._granulation.similarity

    @cached_property
    def own_similarity(self) -> Array:
        return self._sums(OWN_CLASS, similarity=self._similarity("own_similarity").address, limits=self._limits)[0] + 1

    @cached_property
    def rival_similarity(self) -> Array:
        return self._sums(RIVALS, similarity=self._similarity("rival_similarity").address, limits=self._limits)[0]

    @cached_property
    def class_similarities(self) -> Array:
        address = self._similarity("class_similarities").address
        return self._with_the_row_itself(self._sums(_EACH_CLASS, self._limits, similarity=address))

    @cached_property
    def closest_rival_similarity(self) -> Array:
        # A similarity never rises with the distance.
        similarities = applied(self._similarity("closest_rival_similarity"), self.nearest_rival)
        if similarities is None:
            raise InputError(_NOT_VALID)
        return similarities

    @cached_property
    def fuzzy_conditional_entropy(self) -> Array:
        self._similarity("fuzzy_conditional_entropy")  # so that an error names what was asked for
        return summed_entropy(self.own_similarity, self.rival_similarity) / self.n_rows

    # Scans.

    @cached_property
    def _can_sort(self) -> bool:
        """Whether each subset is one attribute without gaps, along which the distance rises."""
        distance = self._granulation.distance
        is_first_step = self._change is Change.ADD and not self.relation.attributes
        is_built_in = distance.difference == NO_LOOP and self._granulation.gate is None
        return is_first_step and is_built_in and not np.isnan(distance.space.columns[self._candidates]).any()

    @cached_property
    def _sorted_rows(self) -> Array:
        return sorted_rows(self._granulation.distance.space, self._candidates)

    def _kth_nearest(
        self, among: Among, k: int, wanted: Array | None = None, any_will_do: bool = False, gated: bool = True
    ) -> Array:
        """Infinite where fewer than k lie within the row's limit."""
        answers, limits = np.full(self._shape, np.inf), self._granulation.limits

        def make() -> KthNearest:
            heaps = np.empty((self._n_slots, k))
            return KthNearest(answers, limits, any_will_do, heaps, aligned(self._n_slots), np.empty(1))

        space, most_steps = self._granulation.distance.space, answers.size * STEPS_PER_RANDOM_READ
        if self._can_sort and among == RIVALS and k == 1:
            run_watched(
                nearest_rivals_in_order, space, self._candidates, self._sorted_rows, answers, most_steps=most_steps
            )
        elif self._can_sort and among == EVERYONE:
            run_watched(
                kth_nearest_in_order, space, self._candidates, self._sorted_rows, k, answers, most_steps=most_steps
            )
        else:
            self._scan(among, make, self._wanted if wanted is None else wanted, nearest_first=True, gated=gated)
        answers[answers > limits] = np.inf
        return answers

    def _sums(
        self, among: Among, limits: Array, enough: float = np.inf, similarity: int = NO_LOOP, gated: bool = True
    ) -> Array:
        """Classes (or 1) × subsets × rows: how many rows are within the limits, or their summed similarities."""
        answers = np.zeros((len(self.class_sizes) if among.class_by_class else 1, *self._shape))

        def make() -> SumWithin:
            scratch = aligned(BUFFER_SIZE), aligned(self._n_slots), aligned(self._n_slots)
            return SumWithin(answers, limits, float(enough), similarity, *scratch)

        self._scan(among, make, self._wanted, nearest_first=enough < np.inf, gated=gated)
        return answers

    def _scan(self, among: Among, make: Callable[[], Any], wanted: Array, nearest_first: bool, gated: bool) -> None:
        """Scan the wanted rows. `make` gives a tally for each thread, and `gated` says whether the gate applies."""
        distance, gate = self._granulation.distance, self._granulation.gate if gated else None
        rows, calls = np.flatnonzero(wanted), []
        n_threads = thread_count(len(rows))
        for thread in range(n_threads):
            ruler = self._new_ruler(distance)
            course = Course(
                rows[thread::n_threads].copy(),
                self.labels,
                distance.space.class_starts,
                among,
                nearest_first and bool(self.relation.attributes),
                gate.space.limit if gate else np.inf,
                np.empty(LARGEST_BATCH + 2 * BLOCK, np.uint32),
            )
            calls.append((ruler, self._new_ruler(gate) if gate else ruler, course, make()))
        if n_threads > 1:
            is_valid = all(run_on_threads(scan, calls))
        else:
            most_steps = len(rows) * self.n_rows * (len(self.relation.attributes) + self._n_slots)
            is_valid = run_watched(scan, *calls[0], most_steps=most_steps)
        if not is_valid:
            raise InputError(_NOT_VALID)

    def _new_ruler(self, distance: Distance) -> Any:
        if id(distance) not in self._layouts:
            chosen = np.array(self.relation.attributes, np.int64)
            self._layouts[id(distance)] = laid_out(distance, chosen, self._candidates)
        return new_ruler(distance, self._layouts[id(distance)], self._change is Change.REMOVE)
