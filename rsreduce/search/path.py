"""A search under way: what it has picked, and how that scores."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rsreduce.base.table import TOLERANCE, Array, Table
from rsreduce.relations.base import Relation
from rsreduce.search.scoring import Scorer, reaches


class Tie(NamedTuple):
    """A step at which several candidates scored the same."""

    attributes: Array  # the first of them was picked
    n_candidates: int


class SearchPath:
    """A search under way: the relation under the attributes picked so far."""

    def __init__(self, table: Table, scorer: Scorer, relation: Relation) -> None:
        self.table, self.scorer = table, scorer
        self._merits: dict[frozenset[int], float] = {}  # by subset, so that none is computed twice
        self._full: Relation | None = None
        self._full_merit: float | None = None
        self.ties: dict[int, Tie] = {}  # by the attribute that won
        self.move_to(relation)

    def move_to(self, relation: Relation, merit: float | None = None) -> None:
        self.relation, self.picked = relation, relation.attributes
        self._unpicked: Array | None = None
        self._next_merits: Array | None = None
        if merit is not None:
            self._merits[frozenset(self.picked)] = merit

    def pick(self, attributes: Sequence[int], merit: float | None = None) -> None:
        self.move_to(self.relation.plus(attributes), merit)

    def pick_those_missing(self, attributes: Sequence[int]) -> None:
        self.pick([attribute for attribute in attributes if attribute not in self.picked])

    def best_among(self, candidates: Array, merits: Array) -> int:
        """The position of the first candidate that ties with the best. A tie is recorded."""
        tied = np.asarray(reaches(merits, merits[merits.argmax()])).nonzero()[0]
        if len(tied) > 1:
            self.ties[int(candidates[tied[0]])] = Tie(candidates[tied], len(candidates))
        return int(tied[0])

    def unpicked(self) -> Array:
        """The other attributes, in order."""
        if self._unpicked is None:
            taken = np.zeros(self.relation.n_attributes, bool)
            taken[list(self.picked)] = True
            self._unpicked = (~taken).nonzero()[0]
        return self._unpicked.copy()  # a user's step may shuffle it

    def next_merits(self) -> Array:
        """The merit with each unpicked attribute added."""
        if self._next_merits is None:
            self._next_merits = self.scorer.adding(self.relation, self.unpicked())
        return self._next_merits

    def merit_of(self, relation: Relation) -> float:
        subset = frozenset(relation.attributes)
        if subset not in self._merits:
            self._merits[subset] = self.scorer.of(relation)
        return self._merits[subset]

    @property
    def is_monotone(self) -> bool:
        return self.scorer.measure.is_monotone_on(self.relation)

    @property
    def merit(self) -> float:
        return self.merit_of(self.relation)

    @property
    def full_merit(self) -> float:
        if self._full_merit is None:
            self._full = self._full or self.relation.plus(self.unpicked().tolist())
            self._full_merit = self.merit_of(self._full)
        return self._full_merit

    def within(self, kept: Array) -> "SearchPath":
        """The same picks among fewer rows."""
        path = SearchPath(self.table, self.scorer, self.relation.within(kept))
        path._full = self._full and self._full.within(kept)
        path.ties = self.ties
        return path

    def goal(self, full_merit: float, theta: float) -> float:
        """The merit that counts as `theta` times the full set's."""
        measure = self.scorer.measure
        if theta == 1:
            return full_merit
        if measure.logarithmic:
            return full_merit + np.log(theta)
        # A score that falls has no natural zero, so theta applies to its fall from that of no attributes.
        start = self.merit_of(self.relation.under(())) if measure.lower_is_better else 0.0
        return start + theta * (full_merit - start) - TOLERANCE * (self.scorer.unit(self.relation) - 1)

    def has_reached(self, theta: float = 1.0, exactly: bool = False, look_ahead: bool = False) -> bool:
        """Whether the merit is at least `theta` times the full set's, or `exactly` the full set's.

        The full set is dear to score at first and cheap once few pairs are left. With `look_ahead` it is put
        off while the next step, which is needed anyway, proves that a monotone measure has further to go.
        """
        if not self.picked:
            return False
        can_wait = look_ahead and self.is_monotone and self._full_merit is None and len(self.unpicked())
        if can_wait and (
            self.scorer.at_floor(self.merit) or not reaches(self.merit, self.goal(self.next_merits().max(), theta))
        ):
            return False
        overshot = exactly and not reaches(self.full_merit, self.merit)
        return bool(reaches(self.merit, self.goal(self.full_merit, theta))) and not overshot

    def is_hopeless(self, look_ahead: bool = False) -> bool:
        """Whether no row is positive even under all attributes. A few picks usually prove otherwise."""
        if self.scorer.measure.floor is None:
            return False
        can_wait = look_ahead and self.is_monotone and self._full_merit is None
        if can_wait and (len(self.picked) < min(4, self.relation.n_attributes) or not self.scorer.at_floor(self.merit)):
            return False
        return self.scorer.at_floor(self.full_merit)

    def scored_in_turn(self, attributes: Sequence[int]) -> Relation:
        """The relation under some attributes, after scoring the first one, the first two, and so on."""
        prefix = self.relation.under(())
        for attribute in attributes:
            prefix = prefix.plus([attribute])
            self.merit_of(prefix)
        return prefix

    def explain(self) -> tuple[list[float], float]:
        """The score after each pick, and that of all attributes."""
        self.scored_in_turn(self.picked)
        merits = [self._merits[frozenset(self.picked[: size + 1])] for size in range(len(self.picked))]
        scores = [self.scorer.score(merit, self.relation) for merit in merits]
        return scores, self.scorer.score(self.full_merit, self.relation)
