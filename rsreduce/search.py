"""Forward search, with its core and pruning, and the recipe that joins a relation, a measure and a search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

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


@dataclass
class Path:
    """A search under way: the relation under the attributes picked so far."""

    table: Table
    scorer: Scorer
    relation: Relation
    # The merits met on the way, by subset, so that none is computed twice.
    _merits: dict[frozenset[int], float] = field(default_factory=dict)

    @property
    def picked(self) -> tuple[int, ...]:
        return self.relation.attributes

    def unpicked(self) -> Array:
        free = np.ones(self.relation.n_attributes, bool)
        free[list(self.picked)] = False
        return np.flatnonzero(free)

    def pick(self, attributes: Sequence[int], merit: float | None = None) -> None:
        self.relation = self.relation.plus(attributes)
        if merit is not None:
            self._merits[frozenset(self.picked)] = merit

    def merit_of(self, relation: Relation) -> float:
        subset = frozenset(relation.attributes)
        if subset not in self._merits:
            self._merits[subset] = self.scorer.of(relation)
        return self._merits[subset]

    @property
    def merit(self) -> float:
        return self.merit_of(self.relation)

    _full_merit: float | None = None

    @property
    def full_merit(self) -> float:
        if self._full_merit is None:
            self._full_merit = self.merit_of(self.relation.plus(self.unpicked().tolist()))
        return self._full_merit

    def explain(self) -> tuple[list[float], float]:
        prefix, scores = self.relation.under(()), []
        for attribute in self.picked:
            prefix = prefix.plus([attribute])
            scores.append(self.scorer.score(self.merit_of(prefix), prefix))
        return scores, self.scorer.score(self.full_merit, self.relation)


# A step proposes the next attributes, with the merit they bring if it has computed that.
Step = Callable[[Path], tuple[list[int], float | None]]


def best_attribute(path: Path, candidates: Array | None = None) -> tuple[list[int], float]:
    candidates = path.unpicked() if candidates is None else candidates
    merits = path.scorer.adding(path.relation, candidates)
    best = best_of(merits)
    return [int(candidates[best])], float(merits[best])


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
        path.relation = path.relation.under(())
        path.pick(kept, float(merits[spare[0]]))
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
        if self.min_gain is None:
            target, reason = path.full_merit, REACHED
            while not (path.picked and reaches(path.merit, target)):
                path.pick(*self.step(path))
        else:
            reason = self._while_gaining(path, self.min_gain)
            target = path.merit
        if self.prune:
            prune(path, target)
        return reason

    def _while_gaining(self, path: Path, min_gain: float) -> str:
        least = (min_gain + TOLERANCE) * path.scorer.unit(path.relation)
        while len(path.picked) < path.relation.n_attributes:
            attributes, merit = self.step(path)
            merit = path.merit_of(path.relation.plus(attributes)) if merit is None else merit
            if path.picked and not path.scorer.at_floor(path.merit) and merit - path.merit <= least:
                return SMALL_GAIN
            path.pick(attributes, merit)
        return EXHAUSTED


@dataclass(frozen=True)
class Reducer:
    """An algorithm made of a relation, a measure and a search."""

    relation: Callable[[Table], Relation]
    measure: Measure
    search: Callable[[Path], str]

    def __call__(self, table: Table) -> Reduct:
        path = Path(table, Scorer(self.measure), self.relation(table))
        if self.measure.floor is not None and path.scorer.at_floor(path.full_merit):
            path.pick(range(table.n_attributes))
            reason = NO_POSITIVE_REGION
        else:
            reason = self.search(path)
        return Reduct(path.picked, reason, path.explain, path.scorer.subsets_scored, path.scorer.rows_examined)
