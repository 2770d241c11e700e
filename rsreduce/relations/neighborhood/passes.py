"""Running a reduction over the rows, by the walk or by whichever shorter way suits the table."""

from collections.abc import Callable
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rsreduce.base.integers import rounded_up
from rsreduce.base.lanes import LANES, aligned
from rsreduce.base.table import Array
from rsreduce.base.watched import STEPS_PER_RANDOM_READ, run_on_threads, run_watched
from rsreduce.relations.neighborhood.kernels.bit_counts import own_and_rival_counts
from rsreduce.relations.neighborhood.kernels.boxes import no_boxes
from rsreduce.relations.neighborhood.kernels.candidates import Candidates, pack_candidates
from rsreduce.relations.neighborhood.kernels.legs import walk_in_legs
from rsreduce.relations.neighborhood.kernels.listed_pairs import sum_listed_pairs
from rsreduce.relations.neighborhood.kernels.one_attribute import count_in_windows
from rsreduce.relations.neighborhood.kernels.pair_bits import n_stripes
from rsreduce.relations.neighborhood.kernels.pair_lists import NOT_KEPT, empty_lists
from rsreduce.relations.neighborhood.kernels.reductions import FULL_BATCHES, Count
from rsreduce.relations.neighborhood.kernels.walk import OWN_CLASS, RIVALS, Among, Route, walk
from rsreduce.relations.neighborhood.threads import FEWEST_ROWS_PER_THREAD, shares_of, thread_count

if TYPE_CHECKING:
    from rsreduce.relations.neighborhood.relation import NeighborhoodRelation

Reduction = TypeVar("Reduction", bound=Any)

# Past this many neighbors, filtering a row's list saves little over finding them again.
LONGEST_LIST = 256
# Below this many rows, testing every pair is quicker than sorting.
FEWEST_ROWS_TO_SORT = 400
# Pairs are listed first, and each tested once, on a table too short for a second thread, and from so many tests of
# a neighbor under a candidate for each row.
MOST_ROWS_TO_LIST, FEWEST_TESTS_TO_LIST = 2 * FEWEST_ROWS_PER_THREAD - 1, 300
# With so many candidates, finding the neighbors again is a small part of a pass.
FEWEST_SLOTS_TO_IGNORE_LISTS = 128
# What an attribute costs on bit sets, in neighbors tested under one candidate: for each stripe of rows in every
# pass, and for finding its windows, of which the first pass bears a part.
NEIGHBORS_PER_STRIPE, NEIGHBORS_FOR_WINDOWS = 32, 120


class Change(IntEnum):
    """What is done with each candidate, as the change in the number of attributes."""

    REMOVE = -1
    NONE = 0
    ADD = 1


class Passes:
    """The passes over one relation's rows with one set of candidates.

    Each takes `make`, which builds a reduction around an array `running`. It is called once for each thread.
    """

    def __init__(
        self, relation: "NeighborhoodRelation", attributes: Array, change: Change, wanted: Array | None = None
    ) -> None:
        self.relation, self.attributes, self.change = relation, attributes, change
        self.wanted = wanted  # the rows that any pass has to answer for, if not all
        self.space, self.n_rows = relation.universe.space, len(relation.rows)
        self.shape = len(attributes), self.n_rows  # of a reduction's answers
        self.n_slots = rounded_up(len(attributes), LANES)

    @classmethod
    def without_candidates(cls, relation: "NeighborhoodRelation") -> "Passes":
        """For the relation's own attributes: the one candidate is the space's constant attribute."""
        return cls(relation, np.array([relation.n_attributes]), Change.NONE)

    @cached_property
    def candidates(self) -> Candidates:
        return pack_candidates(self.space, self.attributes, self.change is Change.REMOVE)

    @cached_property
    def sorted_rows(self) -> Array:
        return self.relation.universe.sorted_rows(self.attributes)

    def run(
        self, among: Among, make: Callable[[Array], Reduction], wanted: Array | None = None, mixed: bool = False
    ) -> list[Reduction]:
        """Fill the answers of at least the `wanted` rows, and return the threads' reductions.

        With `mixed`, the boxes disregard the classes, which is quickest for a search that ends early.
        """
        reduction = make(aligned(self.n_slots))
        if self.wanted is not None:
            wanted = self.wanted if wanted is None else wanted & self.wanted
        if hasattr(reduction, "record") and self.sorts:
            counts = np.empty(len(self.space.class_starts) - 1, np.int64)
            arguments = self.space, self.attributes, self.sorted_rows, among, reduction, counts
            most_steps = self.sorted_rows.size * (len(counts) + STEPS_PER_RANDOM_READ)
            run_watched(count_in_windows, *arguments, most_steps=most_steps)
            return [reduction]
        if isinstance(reduction, Count) and among in (OWN_CLASS, RIVALS) and self._counts_on_bits:
            reduction.sums[:] = self._counts_on_bits[among]
            return [reduction]
        if hasattr(reduction, "sums") and self._lists_pairs(among, reduction, wanted):
            boxes = self.relation.boxes(classes_apart=True)
            sum_listed_pairs(self.space, self.candidates, boxes, among.own_class, reduction)
            return [reduction]
        return self._walk(among, reduction, make, wanted, mixed)

    @property
    def sorts(self) -> bool:
        """Whether neighbors are counted by sorting each candidate's values."""
        return not self.relation.attributes and self.n_rows >= FEWEST_ROWS_TO_SORT

    @cached_property
    def _counts_on_bits(self) -> dict[Among, Array] | None:
        """The counts of both kinds of neighbors, if bit sets are the quicker way to them."""
        if not self._suits_bits():
            return None
        relation = self.relation
        own, rivals = own_and_rival_counts(self.space, relation.universe.windows, relation.chosen, self.attributes)
        return {OWN_CLASS: own, RIVALS: rivals}

    def _suits_bits(self) -> bool:
        relation = self.relation
        if not self.space.metric.largest or self.change is not Change.ADD or self.wanted is not None:
            return False
        # Before the first pick nothing shows how fast neighborhoods shrink. Once they have lists, they are small.
        if not relation.attributes or relation.lists:
            return False
        cost = NEIGHBORS_PER_STRIPE * n_stripes(self.n_rows) * thread_count(self.n_rows)  # the walk has the threads
        if "windows" not in vars(relation.universe):
            cost += NEIGHBORS_FOR_WINDOWS
        return relation.n_neighbors * self.n_slots >= cost * relation.n_attributes

    def _lists_pairs(self, among: Among, reduction: Any, wanted: Array | None) -> bool:
        """Whether testing each pair once is quicker than the walk, which may stop early, skip rows and keep lists."""
        if self.n_rows > MOST_ROWS_TO_LIST or among not in (OWN_CLASS, RIVALS):
            return False
        if among in self.relation.lists and self.n_slots < FEWEST_SLOTS_TO_IGNORE_LISTS:
            return False
        if reduction.batches != FULL_BATCHES or (wanted is not None and 2 * np.count_nonzero(wanted) < self.n_rows):
            return False
        return self.change is Change.REMOVE or self.relation.n_neighbors * self.n_slots >= FEWEST_TESTS_TO_LIST

    def _walk(
        self, among: Among, first: Reduction, make: Callable[[Array], Reduction], wanted: Array | None, mixed: bool
    ) -> list[Reduction]:
        relation, n_rows = self.relation, self.n_rows
        # A removal lets neighborhoods grow, so it can neither use lists nor leave any.
        uses_lists = self.change is not Change.REMOVE
        known, added = relation.known_lists(among) if uses_lists else relation.universe.no_lists
        kept = empty_lists(n_rows, LONGEST_LIST if uses_lists else 0)
        n_to_search = n_rows if among.no_radius else np.count_nonzero(known.length == NOT_KEPT)
        boxes = relation.boxes(classes_apart=not mixed) if n_to_search else no_boxes(n_rows)
        wanted = relation.universe.every_row if wanted is None else wanted
        route = Route(wanted, among, known, added, boxes, *first.batches)
        candidates = self.candidates._replace(limit=np.inf) if among.no_radius else self.candidates
        shares = shares_of(kept)
        reductions = [first]
        if len(shares) > 1:
            reductions += [make(aligned(self.n_slots)) for _ in shares[1:]]
            calls = [(self.space, candidates, route, *each) for each in zip(reductions, shares, strict=True)]
            run_on_threads(walk, calls)
        else:
            terms_per_row = (int(n_to_search) + LONGEST_LIST) * (len(relation.attributes) + self.n_slots)
            walk_in_legs(self.space, candidates, route, first, shares[0], terms_per_row)
        if uses_lists:
            relation.remember(among, kept)
        return reductions
