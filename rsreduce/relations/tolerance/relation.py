"""Rows that are equal on every attribute where neither has a gap."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Literal, Self

import numpy as np

from rsreduce.base.integers import divided_up
from rsreduce.base.table import Array, Table
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, run_watched
from rsreduce.data.preparation.discrete import Discrete, discretised, with_gaps_as_values
from rsreduce.data.preparation.discretisers import DEFAULT_BINS, GAP, Discretiser, IntervalCap, Method
from rsreduce.relations.base import Granules, Relation, RelationFactory, rows_by_class
from rsreduce.relations.statistics import FROM_COUNTS, FROM_PAIRS
from rsreduce.relations.tolerance import partition
from rsreduce.relations.tolerance.blocks import Blocks, NewBlocks
from rsreduce.relations.tolerance.counting import counting_for
from rsreduce.relations.tolerance.parts import Workspace, workspace_for
from rsreduce.relations.tolerance.splitting import split_and_count

# Blocks that would outgrow these are not kept: each pass then splits the last kept ones again.
MOST_BLOCK_ROWS = 48_000_000
MOST_BLOCKS_PER_ROW = 512
MOST_SEPARATE_REMOVALS = 32  # past this, one pass over the blocks beats a partition for each

Pairs = Literal["rivals", "own class"]
LARGEST_COUNT = 2**31 - 1
_NO_ATTRIBUTES = np.empty(0, np.int64)
_NO_ROOM = NewBlocks.with_room(0)  # for a pass that keeps nothing


@dataclass(frozen=True)
class Tolerance(RelationFactory):
    """y is related to x when they have the same discrete value wherever neither has a gap.

    Args:
        max_intervals: The most intervals into which CACC cuts a numeric attribute with many values.
            "auto" is 5 or the number of classes, whichever is more. None sets no cap.
        gaps: "match" for a gap that matches any value, or "value" for one that equals only a gap.
        discretise: How such attributes are cut: "cacc", "mdl", "width", "frequency" or "discernibility".
        bins: The number of intervals, for "width" and "frequency".

    Example:
        >>> table = Table(np.array([[1.0], [2.0], [np.nan]]), np.array([True]), np.array([0, 0, 1]))
        >>> Tolerance()(table).under([0]).granules().rival_count.tolist()
        [[1, 1, 2]]
    """

    max_intervals: IntervalCap = "auto"
    gaps: str = "match"
    discretise: Method = "cacc"
    bins: int = DEFAULT_BINS

    compares = "values"
    granules_shrink = True

    @property
    def supplies(self) -> frozenset[str]:
        return FROM_COUNTS | FROM_PAIRS

    def __str__(self) -> str:
        return "the relation on discrete values (radius=None)"

    def __call__(self, table: Table) -> "ToleranceRelation":
        discrete = table.derived(discretised, Discretiser(self.discretise, self.bins, self.max_intervals))
        if self.gaps == "value":
            discrete = with_gaps_as_values(discrete)
        everyone = np.arange(table.n_rows, dtype=np.int32)
        return ToleranceRelation(_Universe(self, discrete, table.labels), everyone, everyone, table.labels)


class _Universe:
    """What all the relations on one table share."""

    def __init__(self, factory: Tolerance, discrete: Discrete, labels: Array) -> None:
        self.factory, self.discrete, self.labels = factory, discrete, labels
        self._room = min(MOST_BLOCK_ROWS, len(labels) * min(2 * len(labels), MOST_BLOCKS_PER_ROW))

    @cached_property
    def workspace(self) -> Workspace:
        return workspace_for(self.discrete)

    @cached_property
    def new_blocks(self) -> NewBlocks:
        return NewBlocks.with_room(self._room)

    @cached_property
    def partitioning(self) -> partition.Partitioning | None:
        """None if there are gaps, since tolerant rows then form no groups."""
        return None if self.discrete.codes.min() == GAP else partition.partitioning_for(self.discrete, self.labels)

    @cached_property
    def by_class(self) -> Array:
        return rows_by_class(self.labels).astype(np.uint32)

    @cached_property
    def one_group(self) -> Array:
        return partition.one_group(self.by_class)

    @cached_property
    def first_blocks(self) -> dict[Pairs, Blocks]:
        """Every pair of rivals once, by halving the classes; and every pair within a class, both ways."""
        order, starts = self.by_class, [0, *np.cumsum(np.bincount(self.labels)).tolist()]
        rivals, class_ranges = [], [(0, len(starts) - 1)]
        for first, last in class_ranges:  # the list grows meanwhile
            if last - first > 1:
                half = (first + last) // 2
                rivals += [order[starts[first] : starts[half]], order[starts[half] : starts[last]]]
                class_ranges += [(first, half), (half, last)]
        own = []
        for start, stop in pairwise(starts):
            own += [order[start:stop], order[start:stop]]
        return {"rivals": Blocks.of(rivals), "own class": Blocks.of(own)}


@dataclass(eq=False)
class ToleranceRelation(Relation):
    """Some rows of a universe under some attributes, with what its passes have found."""

    universe: _Universe
    rows: Array
    place: Array  # each table row's place in `rows`, or -1
    labels: Array  # of `rows`, numbered without the classes that have none left
    attributes: tuple[int, ...] = ()
    # The latest blocks of each kind, and the latest groups, each with how many of `attributes` had split them.
    blocks: dict[Pairs, tuple[Blocks, int]] = field(default_factory=dict)
    groups: tuple[Array, int] | None = None

    removal_cells = 16_000_000  # each batch of removals has to apply all the other attributes

    def __post_init__(self) -> None:
        self.factory, self.discretised = self.universe.factory, self.universe.discrete.cutting
        self.n_attributes = len(self.universe.discrete.sizes)

    def plus(self, attributes: Sequence[int]) -> Self:
        more = (*self.attributes, *attributes)
        return type(self)(self.universe, self.rows, self.place, self.labels, more, dict(self.blocks), self.groups)

    def under(self, attributes: Sequence[int]) -> Self:
        return type(self)(self.universe, self.rows, self.place, self.labels, tuple(attributes))

    def within(self, kept: Array) -> Self:
        rows, labels, place = self.rows[kept], self.labels[kept], np.full(len(self.place), -1, np.int32)
        place[rows] = np.arange(len(rows))
        class_sizes = np.bincount(labels)
        if np.count_nonzero(class_sizes) < len(class_sizes):
            labels = ((class_sizes > 0).cumsum() - 1)[labels]
        return type(self)(self.universe, rows, place, labels, self.attributes, dict(self.blocks))

    def granules(self) -> Granules:
        return ToleranceGranules(self)

    def adding(self, candidates: Array) -> Granules:
        return ToleranceGranules(self, added=candidates)

    def removing(self, candidates: Array) -> Granules:
        return ToleranceGranules(self, removed=candidates)

    def shuffling(self, attribute: int, count: int, random: np.random.RandomState) -> "ToleranceRelation":
        """The same relation in a table of its own attributes, followed by `count` shuffles of another one."""
        universe, own = self.universe, len(self.attributes)
        columns = [*self.attributes, *[attribute] * count]
        codes = np.ascontiguousarray(universe.discrete.codes[:, columns])
        for column in range(own, own + count):
            codes[:, column] = codes[random.permutation(len(codes)), column]
        discrete = replace(universe.discrete, codes=codes, sizes=universe.discrete.sizes[columns])
        shuffled = _Universe(universe.factory, discrete, universe.labels)
        return replace(self, universe=shuffled, attributes=tuple(range(own)), blocks=dict(self.blocks))

    def parting(self, row: int, others: Array) -> Array:
        codes = self.universe.discrete.codes
        mine, theirs = codes[self.rows[row]], codes.take(self.rows[others], axis=0)
        return (theirs != mine) & (theirs != GAP) & (mine != GAP)

    def group_entropies(self, table: partition.Partitioning, added: Array) -> Array:
        """H(D|B) with each attribute added, or with none. All the rows must take part."""
        members, n_applied = self.groups or (self.universe.one_group, 0)
        entropies, members = partition.entropies_with(table, members, self.attributes[n_applied:], added)
        self.groups = members, len(self.attributes)
        return entropies

    def partners(self, pairs: Pairs, added: Array, removed: Array, rows_per_count: int = 1) -> Array:
        """Subsets × rows: each row's partners in the blocks of one kind, which are kept for the next step.

        With `rows_per_count`, so many rows in turn add up their partners in one count.
        """
        if len(removed):
            return self.partners_in(self.universe.first_blocks[pairs], added, removed, rows_per_count)
        blocks, n_applied = self.blocks.get(pairs) or (self.universe.first_blocks[pairs], 0)
        waiting = np.array(self.attributes[n_applied:], np.uint32)
        if not len(waiting):
            return self._split_and_count(blocks, waiting, added, 0, _NO_ROOM, rows_per_count)
        new = self.universe.new_blocks
        new.make_empty()
        counts = self._split_and_count(blocks, waiting, added, 0, new, rows_per_count)
        if (finished := new.taken_out()) is not None:
            self.blocks[pairs] = finished, len(self.attributes)
        return counts

    def partners_in(self, blocks: Blocks, added: Array, removed: Array, rows_per_count: int = 1) -> Array:
        """The same for blocks that no attribute has split yet. Nothing is kept."""
        attributes = np.array(self.attributes, np.uint32)
        if len(removed):
            is_removed = np.zeros(self.n_attributes, bool)
            is_removed[removed] = True
            attributes = np.concatenate([removed.astype(np.uint32), attributes[~is_removed[attributes]]])
        return self._split_and_count(blocks, attributes, added, len(removed), _NO_ROOM, rows_per_count)

    def _split_and_count(
        self, blocks: Blocks, attributes: Array, added: Array, n_optional: int, new: NewBlocks, rows_per_count: int
    ) -> Array:
        discrete, n_rows, n_subsets = self.universe.discrete, len(self.rows), max(1, len(added), n_optional)
        place = self.place if rows_per_count == 1 else self.place // rows_per_count
        into = counting_for(discrete, place, divided_up(n_rows, rows_per_count), added, n_subsets)
        # One attribute at most doubles the blocks' rows. Many may leave a block for every pair.
        most_rows = 2 * len(blocks.rows) if len(attributes) <= 1 else n_rows * n_rows // 2
        most_steps = most_rows * (len(attributes) + len(added)) + len(blocks.rows) * STEPS_PER_RANDOM_READ
        arguments = discrete.codes, blocks, attributes, n_optional, into, new, self.universe.workspace
        run_watched(split_and_count, *arguments, most_steps=most_steps)
        return into.counts.T[:n_subsets]


class ToleranceGranules(Granules):
    """Under a relation's attributes with each of `added` added, or each of `removed` removed, or as they are."""

    relation: ToleranceRelation

    def __init__(
        self, relation: ToleranceRelation, added: Array = _NO_ATTRIBUTES, removed: Array = _NO_ATTRIBUTES
    ) -> None:
        super().__init__(relation, relation.labels)
        self._added, self._removed = added, removed

    @cached_property
    def own_count(self) -> Array:
        # A row lies on both sides of its class's block, so it counts each partner twice.
        return self.relation.partners("own class", self._added, self._removed) // 2

    @cached_property
    def rival_count(self) -> Array:
        return self.relation.partners("rivals", self._added, self._removed)

    @cached_property
    def rival_pairs(self) -> Array:
        # A sum needs no count for each row. Rows share as few as cannot overflow, which then stay in the cache.
        rows_per_count = LARGEST_COUNT // len(self.relation.place)
        return self.relation.partners("rivals", self._added, self._removed, rows_per_count).sum(axis=1, dtype=np.int64)

    def members_of(self, label: int) -> Array:
        rows, in_class = self.relation.rows, self.labels == label
        against_the_rest = Blocks.of([rows[in_class], rows[~in_class]])
        partners = self.relation.partners_in(against_the_rest, self._added, self._removed)
        return np.where(in_class, self.own_count, partners)

    @cached_property
    def conditional_entropy(self) -> Array:
        relation, table = self.relation, self.relation.universe.partitioning
        if table is None or self.n_rows < len(relation.place) or len(self._removed) > MOST_SEPARATE_REMOVALS:
            return super().conditional_entropy
        if len(self._removed) == 0:
            return relation.group_entropies(table, self._added)
        return partition.entropies_without(table, relation.universe.one_group, relation.attributes, self._removed)
