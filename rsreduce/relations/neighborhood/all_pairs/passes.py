"""When to measure all pairs, and running the kernels that do."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from rsreduce.base.integers import divided_up
from rsreduce.base.lanes import BLOCK, LANES
from rsreduce.base.table import Array
from rsreduce.base.watched import run_on_threads, run_watched
from rsreduce.relations.neighborhood.all_pairs import entropy, votes
from rsreduce.relations.neighborhood.all_pairs.coarse import grains_of
from rsreduce.relations.neighborhood.all_pairs.distances import rough_columns
from rsreduce.relations.neighborhood.all_pairs.shortlists import NO_HORIZON, Shortlists, empty_shortlists
from rsreduce.relations.neighborhood.kernels.boxes import HIGH, LOW
from rsreduce.relations.neighborhood.kernels.distance import PLAIN_EUCLIDEAN
from rsreduce.relations.neighborhood.passes import Change, Passes
from rsreduce.relations.neighborhood.threads import thread_count

MOST_ROWS = 16_384  # past this, the boxes skip enough pairs to make up for their exact arithmetic
MOST_CLASSES = 256  # with more, a float32 could not hold a count together with the fraction that breaks ties
MOST_ROWS_WITHOUT_BOXES = 2048  # up to this, arranging the rows costs about as much as it saves
# On more rows and under few attributes, boxes may be quicker for a vote too, even to find a lonely row's nearest.
MOST_ROWS_FOR_ANY_VOTE, FEW_ATTRIBUTES = 10_000, 4
LEAST_SHARE_OF_BOXES = 0.2  # the walk is the quicker while a search opens fewer
FEWEST_ROWS_TO_REMEMBER = 1000  # with fewer, a step is cheap, and radii seldom take the same one
MOST_BYTES_TO_REMEMBER = 32_000_000
# Under fewer attributes a new shortlist does not last, and with fewer candidates too few steps are left to use it.
FEWEST_ATTRIBUTES_TO_RENEW, FEWEST_CANDIDATES_TO_RENEW = 6, 3
_SAMPLED_ROWS = 8
_NO_RACE = np.empty(0)


class _LastingVotes:
    """The votes of the steps taken so far on some rows, with each row's `holds_below`."""

    def __init__(self) -> None:
        self.by_step: dict[Hashable, tuple[Array, Array]] = {}
        self._n_bytes = 0

    def add(self, step: Hashable, classes: Array, holds_below: Array) -> None:
        if self._n_bytes < MOST_BYTES_TO_REMEMBER:
            self.by_step[step] = classes.astype(np.uint8), holds_below
            self._n_bytes += classes.size + holds_below.nbytes

    def update(self, step: Hashable, classes: Array, holds_below: Array) -> None:
        """Take in the votes that a smaller radius has shown to last."""
        known, known_below = self.by_step[step]
        newly = np.flatnonzero(holds_below > known_below)
        known[:, newly], known_below[newly] = classes[:, newly], holds_below[newly]


class AllPairs:
    """Another way to make some `Passes`."""

    def __init__(self, passes: Passes) -> None:
        self._passes, self._relation, self._space = passes, passes.relation, passes.space
        self._universe = passes.relation.universe

    @property
    def _columns(self) -> Array | None:
        return rough_columns(self._universe)

    def _is_possible(self) -> bool:
        if self._passes.change is Change.REMOVE or self._space.metric != PLAIN_EUCLIDEAN:
            return False
        is_small = self._passes.n_rows <= MOST_ROWS and self._universe.table.n_classes <= MOST_CLASSES
        return is_small and self._columns is not None

    def suits_votes(self) -> bool:
        if self._passes.sorts or not self._is_possible():
            return False
        if self._passes.n_rows <= MOST_ROWS_FOR_ANY_VOTE or len(self._relation.attributes) > FEW_ATTRIBUTES:
            return True
        return self._share_of_near_boxes() >= LEAST_SHARE_OF_BOXES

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
        centres = boxes.values[:: divided_up(len(boxes.values), _SAMPLED_ROWS), None, :-1, :1]
        bounds = boxes.bounds[:n_full_groups, :-1]
        gaps = np.clip(centres, bounds[:, :, LOW], bounds[:, :, HIGH]) - centres
        return float(((gaps * gaps).sum(axis=2) <= self._space.limit).mean())

    def votes(self) -> Array:
        """As `predicted_class`. The votes that hold up to some radius are remembered for the others."""
        passes = self._passes
        memory = self._universe.for_every_radius("lasting votes", _LastingVotes)
        key = frozenset(self._relation.attributes), passes.attributes.tobytes()
        if key in memory.by_step:
            known, holds_below = memory.by_step[key]
            classes, wanted = known.astype(np.int32), np.flatnonzero(holds_below <= self._space.limit)
        else:
            classes, wanted = np.empty(passes.shape, np.int32), np.arange(passes.n_rows)
        holds_below = np.zeros(passes.n_rows)
        grains = self._universe.for_every_radius("grains", lambda: grains_of(self._space))
        with self._shortlists() as lists:
            arguments = grains, self._relation.rows, classes, holds_below, lists
            self._run(votes.vote, arguments, wanted, thread_count(len(wanted)))
        if key not in memory.by_step and passes.n_rows >= FEWEST_ROWS_TO_REMEMBER:
            memory.add(key, classes, holds_below)
        elif key in memory.by_step:
            memory.update(key, classes, holds_below)
        return classes

    @contextmanager
    def _shortlists(self) -> Iterator[Shortlists]:
        """Borrow the lists of the latest vote. They hold if attributes have only been added since."""
        shelf: dict[Change, tuple[tuple[int, ...], Shortlists]] = {}
        if self._passes.n_rows == self._universe.table.n_rows:  # a table's parts are too many to keep lists
            shelf = self._universe.for_every_radius("shortlists", dict)
        chosen = self._relation.attributes
        earlier, lists = shelf.pop(self._passes.change, ((), None))
        if self._passes.change is Change.ADD:
            has_steps_left = len(self._passes.attributes) >= FEWEST_CANDIDATES_TO_RENEW
            are_renewed = has_steps_left and len(chosen) >= FEWEST_ATTRIBUTES_TO_RENEW
        else:
            are_renewed = lists is not None  # only a sweep asks for the votes under all attributes again
        if lists is None:
            lists = empty_shortlists(self._passes.n_rows, len(self._space.class_starts) - 1)
        elif chosen[: len(earlier)] != earlier:
            lists.horizons[:] = NO_HORIZON
        yield lists._replace(are_renewed=are_renewed)
        shelf[self._passes.change] = chosen, lists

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
            self._run(entropy.sum_entropies, (labels, of_sums, entropies), np.arange(passes.n_rows), n_threads)
        else:
            entropy.entropies_alone(self._space, passes.attributes, passes.sorted_rows, labels, entropies)
        return entropies / n_attributes

    def _run(self, kernel: Callable[..., Any], own_arguments: tuple[Any, ...], wanted: Array, n_threads: int) -> None:
        passes, chosen = self._passes, np.array(self._relation.attributes, np.int64)
        arguments = self._space, self._columns, chosen, passes.attributes, *own_arguments
        if n_threads > 1:
            run_on_threads(kernel, [(*arguments, share) for share in np.array_split(wanted, n_threads)])
        else:
            n_terms = len(wanted) * passes.n_rows * (len(chosen) + len(passes.attributes))
            run_watched(kernel, *arguments, wanted, most_steps=n_terms / BLOCK)
