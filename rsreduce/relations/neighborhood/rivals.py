"""Which rows have a rival, from one step of a search to the next. kernels/first_rival.py does the measuring.

A row without a rival is *settled*: more attributes cannot give it one, so it is not looked at again.
"""

import math
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import groupby

import numpy as np

from rsreduce.base.lanes import BLOCK, aligned
from rsreduce.base.progress import in_slices
from rsreduce.base.table import Array
from rsreduce.base.watched import run_on_threads, run_watched
from rsreduce.relations.neighborhood.kernels.boxes import near_rows_together
from rsreduce.relations.neighborhood.kernels.distance import Space
from rsreduce.relations.neighborhood.kernels.first_rival import ANY_CLASS, Question, Seen, Sources, find_rivals
from rsreduce.relations.neighborhood.kernels.one_attribute import rivals_on_each, sorted_rows
from rsreduce.relations.neighborhood.kernels.pair_lists import MOST_PAIRS, NOT_KEPT, PairLists, empty_lists
from rsreduce.relations.neighborhood.kernels.rough_blocks import (
    FIRST_CHOSEN_PLACE,
    RoughBlocks,
    block_order,
    build_blocks,
    no_blocks,
)
from rsreduce.relations.neighborhood.threads import shares_of

# On a shorter or a wider table, the calls for each step and panel cost more than the walk.
FEWEST_ROWS, FEWEST_ROWS_PER_ATTRIBUTE = 1500, 8
# A search in each class pays from so many rows a class, on average. More classes' answers would take too much room.
FEWEST_ROWS_PER_CLASS, MOST_CLASSES = 500, 32
LONGEST_LIST = 64  # past this many rivals, a row's list saves little over finding them again
# A search makes do with an earlier step's order, unless it is for so many rows and the attributes have grown so much.
FEWEST_ROWS_TO_ARRANGE, GROWTH_TO_ARRANGE = 2000, 1.25
FEWEST_BLOCKS_TO_SHARE = 1_000_000  # for fewer, threads cost more than they save
# To show that an attribute is needed, so many rows are tried at first, and this share of the rows in all.
FIRST_ROWS_TRIED, SHARE_OF_ROWS_TRIED = 64, 1 / 8

_UNSETTLED = np.iinfo(np.int32).max
_EPSILON = float(np.finfo(np.float32).eps)
_LARGEST_ERROR = 0.01  # as a share of the radius; with more, too many pairs would be measured twice
_LARGEST_RADIUS = 1e15  # its square is finite in single precision
_NO_ATTRIBUTES = np.empty(0, np.int64)


class RoughSpace:
    """A space in single precision, and how far that can move a distance."""

    def __init__(self, space: Space) -> None:
        self.space, self.n_rows = space, len(space.labels)
        self.constant_attribute = len(space.columns) - 1
        self.n_classes = len(space.class_starts) - 1
        self._panels: dict[int, Array] = {}

    @cached_property
    def no_lists(self) -> PairLists:
        """Lists in which no row's rivals can be kept, not even if it has none."""
        return empty_lists(self.n_rows, longest=0)._replace(longest=-1)

    @cached_property
    def _radius(self) -> float:
        return float(np.sqrt(self.space.limit) if self.space.metric.squared else self.space.limit)

    @cached_property
    def _error(self) -> float:
        """A bound on the error of a distance near the radius: from rounding the values, and then each operation."""
        columns, caps = self.space.columns, self.space.caps
        sizes = np.fmax(np.fmax.reduce(columns, axis=1), np.fmax(-np.fmin.reduce(columns, axis=1), 0))
        # Nominal codes that differ still do when rounded, unless there are millions of them.
        sizes = np.where(sizes * _EPSILON < caps, np.minimum(sizes, caps), sizes)
        size = np.hypot.reduce(sizes) if self.space.metric.squared else sizes.sum()
        return float(2 * _EPSILON * (size + (len(columns) + 4) * self._radius))

    @cached_property
    def is_suitable(self) -> bool:
        """Whether the search is quicker than the walk, and single precision is fine enough for it."""
        if self.n_rows < max(FEWEST_ROWS, FEWEST_ROWS_PER_ATTRIBUTE * self.constant_attribute):
            return False
        return self._radius <= _LARGEST_RADIUS and self._error < _LARGEST_ERROR * self._radius

    @cached_property
    def _caps(self) -> Array:
        return np.concatenate((self.space.caps, np.zeros(BLOCK)), dtype=np.float32)

    def _panel(self, first_attribute: int) -> Array:
        if first_attribute not in self._panels:
            columns = self.space.columns[first_attribute : first_attribute + BLOCK]
            panel = aligned(self.n_rows, BLOCK, dtype=np.float32, make=np.zeros)
            for some in in_slices(self.n_rows, BLOCK):
                panel[some, : len(columns)] = columns[:, some].T
            self._panels[first_attribute] = panel
        return self._panels[first_attribute]

    def question(self, chosen: Array, candidates: Sequence[int], rival_class: float = ANY_CLASS) -> Question:
        """For different candidates of one panel."""
        first, power = candidates[0] // BLOCK * BLOCK, 2 if self.space.metric.squared else 1
        asked = sum(1 << (candidate - first) for candidate in candidates)
        surely_near, maybe_near = (self._radius - self._error) ** power, (self._radius + self._error) ** power
        panel, caps = self._panel(first), self._caps[first:]
        return Question(self.space, chosen, first, asked, panel, caps, surely_near, maybe_near, rival_class)


class RivalSearch:
    """The search under one relation's attributes, with what it and its forerunners have found.

    With a `rival_class`, only the rows of that class count as rivals.
    """

    def __init__(self, rough: RoughSpace, attributes: Sequence[int], rival_class: float = ANY_CLASS) -> None:
        self._rough, self._chosen = rough, np.array(attributes, np.int64)
        # For each row, a number of the first attributes under which it is known to have no rival.
        self._settled_by = np.full(rough.n_rows, _UNSETTLED, np.int32)
        self._rival_class, self._longest_list = rival_class, LONGEST_LIST
        if rival_class != ANY_CLASS:
            self._settled_by[rough.space.labels == rival_class] = 0
            # The searches in all the classes share the room.
            self._longest_list = min(LONGEST_LIST, MOST_PAIRS // rough.n_rows) * 2 // rough.n_classes
        self._in_each_class: list[RivalSearch] = []
        self._answers: dict[int, Array] = {}  # by candidate: whether each row has a rival
        self._lists, self._n_listed_under = rough.no_lists, 0  # and under how many attributes they were made
        self._order, self._n_arranged_under = np.arange(rough.n_rows, dtype=np.uint32), 0

    def plus(self, attributes: Sequence[int]) -> "RivalSearch":
        """The search under more attributes."""
        if not len(attributes):
            return self
        later = copy(self)
        later._chosen, later._answers = np.array([*self._chosen, *attributes], np.int64), {}
        later._in_each_class = [search.plus(attributes) for search in self._in_each_class]
        if attributes[0] in self._answers:
            has_rival = self._answers[attributes[0]]
            later._settle(has_rival, len(self._chosen) + 1)
            if len(attributes) == 1:
                later._answers[self._rough.constant_attribute] = has_rival
        return later

    def has_rival(self, candidates: Array) -> Array:
        """Candidates × rows: whether the row has a rival with the candidate added."""
        missing = sorted(set(candidates.tolist()) - self._answers.keys())
        if missing and not len(self._chosen):
            space, attributes = self._rough.space, np.array(missing)
            answers = rivals_on_each(space, attributes, sorted_rows(space, attributes))
            self._answers.update(zip(missing, answers, strict=True))
        else:
            for of_panel in _by_panel(missing):
                self._search(of_panel, self._blocks(of_panel))
        return np.array([self._answers[candidate] for candidate in candidates.tolist()])

    @property
    def suits_each_class(self) -> bool:
        """Whether `has_rival_in_each_class` is quicker than the walk. With no attribute chosen, sorting is."""
        most_classes = min(MOST_CLASSES, self._rough.n_rows / FEWEST_ROWS_PER_CLASS)
        return len(self._chosen) > 0 and 1 < self._rough.n_classes <= most_classes

    def has_rival_in_each_class(self, candidates: Array) -> Iterator[Array]:
        """For one class after another, `has_rival` with only that class's rows as rivals."""
        space, chosen = self._rough.space, self._chosen
        if not self._in_each_class:
            labels = range(self._rough.n_classes)
            self._in_each_class = [RivalSearch(self._rough, chosen.tolist(), float(label)) for label in labels]
        searches = self._in_each_class
        for of_panel in _by_panel(sorted(set(candidates.tolist()) - searches[-1]._answers.keys())):
            if any(search._n_to_search() for search in searches):
                order = near_rows_together(space, chosen, classes_apart=True)
                blocks = build_blocks(space, order, chosen, np.array(of_panel))
            else:
                blocks = no_blocks(self._order)
            for search in searches:
                search._search(of_panel, blocks)
        return (search.has_rival(candidates) for search in searches)

    def count_needed(self, candidates: Array, most_lost: int) -> int:
        """As `Relation.count_needed`. The rows that were settled last are the likeliest to gain a rival."""
        rough, constant = self._rough, self._rough.constant_attribute
        self.has_rival(np.array([constant]))  # which settles the rows
        self._arrange()
        blocks = build_blocks(rough.space, self._order, self._chosen, np.array([constant]))
        settled_by = self._settled_by[self._order]
        settled = np.flatnonzero(settled_by != _UNSETTLED)
        n_tried = most_lost + math.ceil(SHARE_OF_ROWS_TRIED * rough.n_rows)
        likeliest = settled[np.argsort(-settled_by[settled], kind="stable")[:n_tried]]
        for count, candidate in enumerate(candidates.tolist()):
            index = self._chosen.tolist().index(candidate)
            at_risk = likeliest[settled_by[likeliest] > index]  # the others were settled before it was picked
            without_it = blocks._replace(left_out=FIRST_CHOSEN_PLACE + index)
            question = rough.question(np.delete(self._chosen, index), [constant])
            if not _more_have_rivals(question, Sources(at_risk, rough.no_lists, _NO_ATTRIBUTES, without_it), most_lost):
                return count
        return len(candidates)

    def _settle(self, has_rival: Array, n_attributes: int) -> None:
        # Into a new array, since the forerunners share the old one.
        self._settled_by = np.where(has_rival, self._settled_by, np.minimum(self._settled_by, n_attributes))

    def _arrange(self) -> None:
        if len(self._chosen) > GROWTH_TO_ARRANGE * self._n_arranged_under:
            self._order = block_order(self._rough.space, self._chosen)
            self._n_arranged_under = len(self._chosen)

    def _n_to_search(self) -> int:
        """How many unsettled rows have no list."""
        return int(np.count_nonzero((self._settled_by == _UNSETTLED) & (self._lists.length == NOT_KEPT)))

    def _blocks(self, candidates: list[int]) -> RoughBlocks:
        n_to_search = self._n_to_search()
        if not n_to_search:
            return no_blocks(self._order)
        if n_to_search >= FEWEST_ROWS_TO_ARRANGE or not self._n_arranged_under:
            self._arrange()
        return build_blocks(self._rough.space, self._order, self._chosen, np.array(candidates))

    def _search(self, candidates: list[int], blocks: RoughBlocks) -> None:
        """Find the answers for some candidates of one panel."""
        rough, unsettled = self._rough, self._settled_by == _UNSETTLED
        added = self._chosen[self._n_listed_under :]
        sources = Sources(np.flatnonzero(unsettled.take(blocks.order)), self._lists, added, blocks)
        kept = empty_lists(rough.n_rows, self._longest_list)
        answers = _run(rough.question(self._chosen, candidates, self._rival_class), sources, kept, self._n_to_search())
        self._lists, self._n_listed_under = kept, len(self._chosen)
        for candidate in candidates:
            self._answers[candidate] = answers & (1 << candidate % BLOCK) != 0
        if rough.constant_attribute in candidates:
            self._settle(self._answers[rough.constant_attribute], len(self._chosen))


def _by_panel(sorted_candidates: list[int]) -> list[list[int]]:
    return [list(each) for _, each in groupby(sorted_candidates, key=lambda candidate: candidate // BLOCK)]


def _more_have_rivals(question: Question, sources: Sources, most: int) -> bool:
    """Whether more than `most` of the rows have a rival. They are tried in order, in batches that double."""
    n_found, start, size = 0, 0, FIRST_ROWS_TRIED
    while start < len(sources.positions) and n_found <= most:
        positions = np.sort(sources.positions[start : start + size])
        answers = _run(question, sources._replace(positions=positions), sources.known, len(positions))
        n_found += int(np.count_nonzero(answers))
        start, size = start + size, 2 * size
    return n_found > most


def _run(question: Question, sources: Sources, kept: PairLists, n_to_search: int) -> Array:
    """For each row, a bit for each candidate under which it has a rival."""
    answers = np.zeros(len(kept.length), np.uint32)
    most_blocks = n_to_search * len(sources.blocks.values) + len(sources.positions)
    shares = shares_of(kept, alone=most_blocks < FEWEST_BLOCKS_TO_SHARE)
    calls = [(question, sources, answers, share, _room_for_blocks()) for share in shares]
    if len(calls) > 1:
        run_on_threads(find_rivals, calls)
    else:
        steps_per_block = len(question.chosen) + question.asked.bit_count()
        run_watched(find_rivals, *calls[0], most_steps=most_blocks * steps_per_block)
    return answers


def _room_for_blocks() -> Seen:
    blocks, lanes = np.empty(LONGEST_LIST, np.int64), np.empty(LONGEST_LIST, np.int64)
    return Seen(blocks, lanes, aligned(LONGEST_LIST, BLOCK, dtype=np.float32))
