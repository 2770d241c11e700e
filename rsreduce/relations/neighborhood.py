"""Rows within a radius of each other, crisp or weighted by their similarity."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np

from rsreduce.data.scaling import scaled_values
from rsreduce.relations.base import Granules, Relation
from rsreduce.relations.kernels import distance, tally
from rsreduce.relations.kernels.boxes import Boxes, build_boxes, no_boxes, scratch_for
from rsreduce.relations.kernels.lanes import LANES
from rsreduce.relations.kernels.one_attribute import tally_windows
from rsreduce.relations.kernels.pair_lists import PairLists, empty_lists
from rsreduce.relations.kernels.tally import (
    ANY,
    COUNT,
    EACH_RIVAL_CLASS,
    NEAREST,
    OWN_CLASS,
    RIVALS,
    SIMILARITY,
)
from rsreduce.table import TOLERANCE, Array, Table

# Past this many neighbors, filtering a row's list saves little over finding them again.
LONGEST_LIST = 256
# Below this many rows, testing every pair is quicker than sorting.
FEWEST_ROWS_TO_SORT = 400


@dataclass(frozen=True)
class Neighborhood:
    """y is a neighbor of x when their distance is at most `radius`. A gap never tells two rows apart."""

    radius: float
    metric: str = "euclidean"

    def __call__(self, table: Table) -> "NeighborhoodRelation":
        rows, space = table.derived(_sorted_by_class)
        if self.metric == "chebyshev":
            return NeighborhoodRelation(space._replace(metric=distance.CHEBYSHEV, limit=self.radius + TOLERANCE), rows)
        return NeighborhoodRelation(space._replace(limit=self.radius * self.radius + TOLERANCE), rows)


def _class_starts(labels: Array) -> Array:
    return np.concatenate(([0], np.cumsum(np.bincount(labels))))


def _sorted_by_class(table: Table) -> tuple[Array, tally.Space]:
    rows = np.argsort(table.labels, kind="stable")
    columns = np.zeros((table.n_attributes + 1, table.n_rows))
    columns[:-1] = table.derived(scaled_values)[rows].T
    plain = not table.nominal.any() and not np.isnan(columns).any()
    caps = np.append(np.where(table.nominal, 1.0, np.inf), np.inf)
    metric = distance.PLAIN if plain else distance.EUCLIDEAN
    return rows, tally.Space(columns, caps, table.labels[rows].astype(float), _class_starts(table.labels), metric, 0.0)


@dataclass(eq=False)
class NeighborhoodRelation(Relation):
    space: tally.Space
    rows: Array
    attributes: tuple[int, ...] = ()
    # For each kind of neighbor, the latest lists, and how many of `attributes` they were made under.
    lists: dict[int, tuple[PairLists, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.n_attributes = len(self.space.columns) - 1
        self._boxes: dict[bool, Boxes] = {}

    def plus(self, attributes: Sequence[int]) -> Self:
        return type(self)(self.space, self.rows, (*self.attributes, *attributes), dict(self.lists))

    def under(self, attributes: Sequence[int]) -> Self:
        return type(self)(self.space, self.rows, tuple(attributes))

    def within(self, kept: Array) -> Self:
        labels = np.unique(self.space.labels[kept], return_inverse=True)[1]
        space = self.space._replace(
            columns=self.space.columns.compress(kept, axis=1),
            labels=labels.astype(float),
            class_starts=_class_starts(labels),
        )
        return type(self)(space, self.rows[kept], self.attributes)

    def granules(self) -> "NeighborhoodGranules":
        return self.adding(np.array([self.n_attributes]))

    def adding(self, candidates: Array) -> "NeighborhoodGranules":
        return NeighborhoodGranules(self, candidates, removing=False)

    def removing(self, candidates: Array) -> "NeighborhoodGranules":
        return NeighborhoodGranules(self, candidates, removing=True)

    def boxes(self, classes_apart: bool) -> Boxes:
        if classes_apart not in self._boxes:
            space = self.space
            parts = space.class_starts if classes_apart else space.class_starts[[0, -1]]
            attributes = np.array(self.attributes, np.int64)
            self._boxes[classes_apart] = build_boxes(space.columns, space.caps, space.labels, attributes, parts)
        return self._boxes[classes_apart]

    def sources(self, over: int, classes_apart: bool, removing: bool) -> tuple[Boxes, PairLists, Array, PairLists]:
        """Where a pass finds neighbors: boxes, old lists with the attributes added since, and lists to fill."""
        n_rows = len(self.rows)
        if removing:
            return (
                self.boxes(classes_apart),
                empty_lists(n_rows, 0),
                np.empty(0, np.int64),
                empty_lists(n_rows, 0),
            )
        known, made_under = self.lists.get(over) or (empty_lists(n_rows, 0), len(self.attributes))
        boxes = self.boxes(classes_apart) if known.length.min() < 0 else no_boxes(n_rows)
        kept = empty_lists(n_rows, LONGEST_LIST)
        self.lists[over] = kept, len(self.attributes)
        return boxes, known, np.array(self.attributes[made_under:], np.int64), kept


class NeighborhoodGranules(Granules):
    def __init__(self, relation: NeighborhoodRelation, candidates: Array, removing: bool) -> None:
        super().__init__(relation.space.labels.astype(np.int64))
        self._relation, self._attributes, self._removing = relation, candidates, removing

    @cached_property
    def _candidates(self) -> tally.Candidates:
        return tally.pack_candidates(self._relation.space, self._attributes, self._removing)

    @cached_property
    def _orders(self) -> Array:
        return self._relation.space.columns[self._attributes].argsort(axis=1).astype(np.uint32)

    def _tally(self, what: int, over: int) -> tally.Totals:
        relation, space = self._relation, self._relation.space
        shape, n_classes = (len(self._attributes), self.n_rows), len(space.class_starts) - 1
        totals = tally.Totals(
            np.full(shape, np.inf if what >= NEAREST else 0.0),
            np.zeros(shape if (what, over) == (COUNT, EACH_RIVAL_CLASS) else (0, 0), np.int32),
            np.zeros((n_classes, shape[0])),
            np.empty(-(-shape[0] // LANES) * LANES),
        )
        if not relation.attributes and what in (COUNT, ANY) and self.n_rows >= FEWEST_ROWS_TO_SORT:
            tally_windows(space, what, over, self._attributes, self._orders, np.empty(n_classes, np.int64), totals)
            return totals
        # A search that ends early is quickest with the classes mixed; any other, with them apart.
        sources = relation.sources(over, over != RIVALS or what < NEAREST, self._removing)
        tally.tally(space, what, over, self._candidates, *sources, scratch_for(self.n_rows), totals)
        return totals

    def by_class(self, statistic: Array) -> Array:
        return np.add.reduceat(statistic, self._relation.space.class_starts[:-1], axis=1, dtype=np.float64)

    @cached_property
    def has_rival(self) -> Array:
        return self._tally(ANY, RIVALS).of_row <= self._relation.space.limit

    @cached_property
    def own_count(self) -> Array:
        return self._tally(COUNT, OWN_CLASS).of_row + 1

    @cached_property
    def rival_count(self) -> Array:
        return self._tally(COUNT, RIVALS).of_row

    @cached_property
    def approximation_sizes(self) -> tuple[Array, Array]:
        """The sizes of each class's lower and upper approximation: subsets × classes."""
        totals = self._tally(ANY, EACH_RIVAL_CLASS)
        lower = self.by_class(totals.of_row > self._relation.space.limit)
        return lower, self.class_sizes + totals.rows_meeting.T

    # The fuzzy statistics. Under the Chebyshev metric, 1 - distance is the least similarity on any attribute.

    @cached_property
    def own_similarity(self) -> Array:
        return self._tally(SIMILARITY, OWN_CLASS).of_row + 1

    @cached_property
    def rival_similarity(self) -> Array:
        return self._tally(SIMILARITY, RIVALS).of_row

    @cached_property
    def closest_rival_similarity(self) -> Array:
        nearest = self._tally(NEAREST, RIVALS).of_row
        return np.where(nearest <= min(self._relation.space.limit, 1.0), 1 - nearest, 0.0)
