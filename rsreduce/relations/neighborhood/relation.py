"""Rows within one radius of each other, which is the relation that the walk serves."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np

from rsreduce.base.table import Array, Table
from rsreduce.data.preparation.pseudo_labels import pseudo_labels
from rsreduce.relations.base import Relation, RelationFactory
from rsreduce.relations.neighborhood.granules import NeighborhoodGranules
from rsreduce.relations.neighborhood.kernels import one_attribute, pair_bits
from rsreduce.relations.neighborhood.kernels.boxes import Boxes, build_boxes
from rsreduce.relations.neighborhood.kernels.density import estimated_neighbors
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.pair_lists import PairLists, empty_lists
from rsreduce.relations.neighborhood.kernels.walk import EACH_RIVAL_CLASS, OWN_CLASS, Among
from rsreduce.relations.neighborhood.passes import Change, Passes
from rsreduce.relations.neighborhood.rivals import RivalSearch, RoughSpace
from rsreduce.relations.neighborhood.spaces import space_within

T = TypeVar("T")

MOST_CELLS_TO_SHARE = 2_000_000  # a larger table keeps no copies of its size for other radii


class _Part(NamedTuple):
    space: Space
    shared: dict[Hashable, Any]


@dataclass(eq=False)
class Universe:
    """Some rows of a table at one radius, and what all the relations on them share."""

    factory: RelationFactory
    table: Table
    rows: Array
    space: Space
    # What `for_every_radius` keeps. On a whole table, every radius and algorithm has the same store.
    shared: dict[Hashable, Any] = field(default_factory=dict)
    whole: "Universe | None" = None  # of all the table's rows, if these are only some

    def within(self, kept: Array) -> "Universe":
        """The universe of the rows that a mask keeps. While there is room, other radii share it."""
        parts: dict[bytes, _Part] = self.for_every_radius("parts", dict)
        part = parts.get(kept.tobytes()) or _Part(space_within(self.space, kept), {})
        n_cells = part.space.columns.size + sum(each.space.columns.size for each in parts.values())
        if len(self.rows) == self.table.n_rows and n_cells <= MOST_CELLS_TO_SHARE:
            parts[kept.tobytes()] = part
        space = part.space._replace(metric=self.space.metric, limit=self.space.limit)
        return Universe(self.factory, self.table, self.rows[kept], space, part.shared, self.whole or self)

    def for_every_radius(self, name: Hashable, compute: Callable[[], T]) -> T:
        """Something that is computed once for all the algorithms and radii that work on these rows."""
        if name not in self.shared:
            self.shared[name] = compute()
        return cast(T, self.shared[name])

    def sorted_rows(self, attributes: Array) -> Array:
        """Attributes × rows: the rows in the order of each attribute's values, gaps last."""
        sort = partial(one_attribute.sorted_rows, self.space, attributes)
        if self.space.columns.size > MOST_CELLS_TO_SHARE:
            return sort()
        return self.for_every_radius(("sorted rows", attributes.tobytes()), sort)

    @cached_property
    def labels(self) -> Array:
        return self.space.labels.astype(np.int64)

    @cached_property
    def every_row(self) -> Array:
        return np.ones(len(self.rows), bool)

    @cached_property
    def no_lists(self) -> tuple[PairLists, Array]:
        """What `known_lists` gives before any are made."""
        return empty_lists(len(self.rows), longest=0), np.empty(0, np.int64)

    @cached_property
    def pseudo_labels(self) -> Array:
        """Laid out like the space's columns. They come from the whole table, whatever the rows."""

        def lay_out() -> Array:
            labels = np.zeros_like(self.space.columns)
            labels[:-1] = self.table.derived(pseudo_labels).take(self.rows, axis=1)
            return labels

        return self.for_every_radius("pseudo-labels", lay_out)

    @cached_property
    def rough(self) -> RoughSpace:
        return RoughSpace(self.space)

    @cached_property
    def windows(self) -> pair_bits.Windows:
        return pair_bits.windows_of(self.space, self.sorted_rows(np.arange(self.table.n_attributes)))

    @cached_property
    def under_all_attributes(self) -> NeighborhoodGranules:
        # A twin, because granules that pointed back here would wait for the cycle collector with their arrays.
        twin = Universe(self.factory, self.table, self.rows, self.space, self.shared, self.whole)
        return NeighborhoodRelation(twin, tuple(range(self.table.n_attributes))).granules()


class _Remembered(NamedTuple):
    pairs: PairLists
    n_attributes: int  # how many of the relation's attributes they were made under


@dataclass(eq=False)
class NeighborhoodRelation(Relation):
    """A universe under some attributes, with the lists and boxes that its passes have built."""

    universe: Universe
    attributes: tuple[int, ...] = ()
    lists: dict[Among, _Remembered] = field(default_factory=dict)
    _rivals: RivalSearch | None = None

    def __post_init__(self) -> None:
        self.rows, self.n_attributes = self.universe.rows, self.universe.table.n_attributes
        self.factory = self.universe.factory
        self._boxes: dict[bool, Boxes] = {}

    def plus(self, attributes: Sequence[int]) -> Self:
        rivals = self._rivals.plus(attributes) if self._rivals else None
        return type(self)(self.universe, (*self.attributes, *attributes), dict(self.lists), rivals)

    def under(self, attributes: Sequence[int]) -> Self:
        return type(self)(self.universe, tuple(attributes))

    def within(self, kept: Array) -> Self:
        return type(self)(self.universe.within(kept), self.attributes)

    def granules(self) -> NeighborhoodGranules:
        if len(self.attributes) == self.n_attributes and "under_all_attributes" in vars(self.universe):
            return self.universe.under_all_attributes
        return NeighborhoodGranules(Passes.without_candidates(self))

    def adding(self, candidates: Array) -> NeighborhoodGranules:
        return NeighborhoodGranules(Passes(self, candidates, Change.ADD))

    def adding_for(self, candidates: Array, wanted: Array) -> NeighborhoodGranules:
        return NeighborhoodGranules(Passes(self, candidates, Change.ADD, wanted))

    def removing(self, candidates: Array) -> NeighborhoodGranules:
        return NeighborhoodGranules(Passes(self, candidates, Change.REMOVE))

    @property
    def under_all_attributes(self) -> NeighborhoodGranules:
        return self.universe.under_all_attributes

    @property
    def rivals(self) -> RivalSearch | None:
        """The quick way to learn which rows have a rival, if it suits the table."""
        if self._rivals is None and self.universe.rough.is_suitable:
            self._rivals = RivalSearch(self.universe.rough, self.attributes)
        return self._rivals

    def count_needed(self, candidates: Array, most_lost: int) -> int | None:
        return self.rivals.count_needed(candidates, most_lost) if self.rivals else None

    def parting(self, row: int, others: Array) -> Array:
        space = self.universe.space
        differences = np.abs(space.columns[:-1, others].T - space.columns[:-1, row])
        differences = np.minimum(np.fmax(differences, 0), space.caps[:-1])
        if space.metric.largest:
            return differences > space.limit
        return (differences**2 if space.metric.squared else differences) / space.limit

    def shared_neighbor_pairs(self) -> Array:
        return pair_bits.shared_neighbor_pairs(self.universe.windows)

    @property
    def chosen(self) -> Array:
        """`attributes`, as kernels take them."""
        return np.array(self.attributes, np.int64)

    @cached_property
    def n_neighbors(self) -> float:
        """About how many neighbors a row has."""
        return estimated_neighbors(self.universe.space, self.chosen)

    def boxes(self, classes_apart: bool) -> Boxes:
        """The rows arranged by `attributes`."""
        if classes_apart not in self._boxes:
            self._boxes[classes_apart] = build_boxes(self.universe.space, self.chosen, classes_apart)
        return self._boxes[classes_apart]

    def known_lists(self, among: Among) -> tuple[PairLists, Array]:
        """The latest lists of one kind of neighbor, and the attributes that were chosen after they were made."""
        if among not in self.lists:
            return self.universe.no_lists
        return self.lists[among].pairs, np.array(self.attributes[self.lists[among].n_attributes :], np.int64)

    def remember(self, among: Among, pairs: PairLists) -> None:
        """Keep lists that were just made, for this relation and those that `plus` makes of it."""
        self.lists[among] = _Remembered(pairs, len(self.attributes))

    def has_no_neighbors(self) -> bool:
        """Whether earlier votes have shown that every row is alone."""
        kinds = (OWN_CLASS, EACH_RIVAL_CLASS)
        return all(among in self.lists and not self.lists[among].pairs.length.any() for among in kinds)
