"""Forward search, with its core and pruning, and the recipe that joins a relation, a measure and a search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rsreduce.measures import Measure
from rsreduce.relations.base import Relation
from rsreduce.scoring import Scorer, best_of, reaches
from rsreduce.table import TOLERANCE, Array, Table

REACHED = "reached the score of all attributes"
SMALL_GAIN = "no attribute gains more than min_gain"
EXHAUSTED = "every attribute was picked"
NO_POSITIVE_REGION = "no row is positive even under all attributes, so all are kept"


@dataclass(frozen=True)
class Reduct:
    """What an algorithm answers. Attributes are positions in the table it was given, in pick order."""

    attributes: Sequence[int]
    stop_reason: str
    # The score after each pick, and that of all attributes. Experiments do not need them, so they wait.
    explain: Callable[[], tuple[list[float], float | None]] = lambda: ([], None)
    subsets_scored: int = 0
    rows_examined: int = 0
    notes: Sequence[str] = ()


class Path:
    """A search under way: the relation under the attributes picked so far."""

    def __init__(self, table: Table, scorer: Scorer, relation: Relation) -> None:
        self.table, self.scorer = table, scorer
        self._merits: dict[frozenset[int], float] = {}  # by subset, so that none is computed twice
        self._full_merit: float | None = None
        self.move_to(relation)

    def move_to(self, relation: Relation, merit: float | None = None) -> None:
        self.relation, self.picked = relation, relation.attributes
        self._next_merits: Array | None = None
        if merit is not None:
            self._merits[frozenset(self.picked)] = merit

    def pick(self, attributes: Sequence[int], merit: float | None = None) -> None:
        self.move_to(self.relation.plus(attributes), merit)

    def unpicked(self) -> Array:
        free = np.ones(self.relation.n_attributes, bool)
        free[list(self.picked)] = False
        return np.flatnonzero(free)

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
    def merit(self) -> float:
        return self.merit_of(self.relation)

    @property
    def full_merit(self) -> float:
        if self._full_merit is None:
            self._full_merit = self.merit_of(self.relation.plus(self.unpicked().tolist()))
        return self._full_merit

    def has_reached(self, goal: Callable[[float], float], look_ahead: bool) -> bool:
        """Whether the merit is at the `goal` that the full set's merit sets.

        The full set is dear to score at first and cheap once few pairs are left. So it is put off while the
        next step, which is needed anyway, proves that a monotone measure has further to go.
        """
        if not self.picked or self.scorer.at_floor(self.merit):
            return False
        can_wait = look_ahead and self.scorer.measure.monotone and self._full_merit is None
        if (
            can_wait
            and len(self.picked) < self.relation.n_attributes
            and not reaches(self.merit, goal(self.next_merits().max()))
        ):
            return False
        return bool(reaches(self.merit, goal(self.full_merit)))

    def is_hopeless(self) -> bool:
        """Whether no subset has a positive row. Asked only once a few picks have found none."""
        due = len(self.picked) >= min(4, self.relation.n_attributes) or self._full_merit is not None
        if self.scorer.measure.floor is None or not due:
            return False
        return (not self.picked or self.scorer.at_floor(self.merit)) and self.scorer.at_floor(self.full_merit)

    def explain(self) -> tuple[list[float], float]:
        prefix, scores = self.relation.under(()), []
        for attribute in self.picked:
            prefix = prefix.plus([attribute])
            scores.append(self.scorer.score(self.merit_of(prefix), prefix))
        return scores, self.scorer.score(self.full_merit, self.relation)


# A step proposes the next attributes, with the merit they bring if it has computed that.
Step = Callable[[Path], tuple[list[int], float | None]]


def best_attribute(path: Path) -> tuple[list[int], float]:
    best = best_of(path.next_merits())
    return [int(path.unpicked()[best])], float(path.next_merits()[best])


def core(path: Path) -> list[int]:
    """The attributes whose removal from the full set makes the score strictly worse."""
    everything = np.arange(path.relation.n_attributes)
    merits = path.scorer.removing(path.relation.under(everything.tolist()), everything)
    return np.flatnonzero(np.logical_not(reaches(merits, path.full_merit))).tolist()


def prune(path: Path, target: float) -> None:
    """Visit the picks once, in order, and drop each whose removal keeps the merit at the target."""
    waiting = np.array(path.picked)
    while len(waiting) and len(path.picked) > 1:
        # One pass scores every removal, and holds until something is dropped.
        merits = path.scorer.removing(path.relation, waiting)
        spare = np.flatnonzero(reaches(merits, target))
        if not len(spare):
            return
        kept = [attribute for attribute in path.picked if attribute != waiting[spare[0]]]
        path.move_to(path.relation.under(kept), float(merits[spare[0]]))
        waiting = waiting[spare[0] + 1 :]


@dataclass(frozen=True)
class Forward:
    """Add attributes until the score reaches the full set's or, with `min_gain`, stops improving."""

    start: Callable[[Path], list[int]] | None = None
    step: Step = best_attribute
    min_gain: float | None = None
    prune: bool = False

    def __call__(self, path: Path) -> str:
        if self.start:
            path.pick(self.start(path))
        while not (reason := NO_POSITIVE_REGION if path.is_hopeless() else self._advance(path)):
            pass
        if reason == NO_POSITIVE_REGION:
            path.move_to(path.relation.under(range(path.relation.n_attributes)), path.full_merit)
        elif self.prune:
            prune(path, self._goal(path.full_merit) if self.min_gain is None else path.merit)
        return reason

    def _goal(self, full_merit: float) -> float:
        return full_merit

    def _advance(self, path: Path) -> str | None:
        """Take one step, or say why not."""
        if self.min_gain is None and path.has_reached(self._goal, look_ahead=self.step is best_attribute):
            return REACHED
        if len(path.picked) == path.relation.n_attributes:
            return EXHAUSTED
        attributes, merit = self.step(path)
        if self.min_gain is not None and path.picked and not path.scorer.at_floor(path.merit):
            merit = path.merit_of(path.relation.plus(attributes)) if merit is None else merit
            if (merit - path.merit) / path.scorer.unit(path.relation) <= self.min_gain + TOLERANCE:
                return SMALL_GAIN
        path.pick(attributes, merit)
        return None


@dataclass(frozen=True)
class Reducer:
    """An algorithm made of a relation, a measure and a search."""

    relation: Callable[[Table], Relation]
    measure: Measure
    search: Callable[[Path], str]

    def __call__(self, table: Table) -> Reduct:
        path = Path(table, Scorer(self.measure), self.relation(table))
        reason = self.search(path)
        return Reduct(path.picked, reason, path.explain, path.scorer.subsets_scored, path.scorer.rows_examined)
