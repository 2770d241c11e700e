"""Forward search, with its core and pruning."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real

import numpy as np

from rsreduce.base.errors import InputError
from rsreduce.base.table import TOLERANCE, Array
from rsreduce.measures import dependency
from rsreduce.search.path import SearchPath
from rsreduce.search.scoring import reaches

REACHED = "reached the score of all attributes"
SMALL_GAIN = "no attribute gains more than min_gain"
EXHAUSTED = "every attribute was picked"
NO_POSITIVE_REGION = "no row is positive even under all attributes, so all are kept"


# A step proposes the next attributes, with the merit they bring if it has computed that.
Step = Callable[[SearchPath], tuple[list[int], float | None]]


def reached(theta: float) -> str:
    return REACHED if theta == 1 else f"reached {theta:g} times the score of all attributes"


def check_stops(theta: float = 1.0, min_gain: float | None = None) -> None:
    """Refuse values that a user's recipe has passed on unchecked."""
    if not (isinstance(theta, Real) and 0 < theta <= 1):
        raise InputError(f"theta should be a number above 0 and up to 1, but is {theta!r}")
    if min_gain is not None and not (isinstance(min_gain, Real) and min_gain >= 0):
        raise InputError(f"min_gain should be a number from 0, but is {min_gain!r}")


def best_attribute(path: SearchPath) -> tuple[list[int], float]:
    candidates, merits = path.unpicked(), path.next_merits()
    best = path.best_among(candidates, merits)
    return [int(candidates[best])], float(merits[best])


def core(path: SearchPath, theta: float = 1.0) -> list[int]:
    """The attributes whose removal from the full set leaves less than `theta` times its score.

    Args:
        path: The search under way, which `Forward(start=core)` passes.
        theta: The share of the full set's score that is enough.

    Example:
        >>> from rsreduce import parts, reduce
        >>> algorithm = parts.Reducer(parts.Tolerance(), parts.dependency, parts.Forward(start=parts.core))
        >>> reduce([[0, 0, 0], [0, 0, 1], [1, 1, 0], [1, 1, 1]], ["a", "b", "b", "a"], algorithm).attributes
        [2, 0]
    """
    everything = np.arange(path.relation.n_attributes)
    merits = path.scorer.removing(path.relation.under(everything.tolist()), everything)
    return np.flatnonzero(np.logical_not(reaches(merits, path.goal(path.full_merit, theta)))).tolist()


def prune(path: SearchPath, target: float) -> None:
    """Visit the picks once, in order, and drop each whose removal keeps the merit at the target."""
    waiting = np.array([attribute for attribute in path.picked if attribute not in path.table.keep])
    while len(waiting) and len(path.picked) > 1:
        n_needed = _count_needed(path, waiting, target)
        if n_needed is None:
            waiting = _drop_first_spare(path, waiting, target)
            continue
        if n_needed < len(waiting):
            # Scoring the rest pick by pick is no dearer than at once, and gives the scores that `explain` wants.
            rest = path.scored_in_turn([attribute for attribute in path.picked if attribute != waiting[n_needed]])
            if reaches(path.merit_of(rest), target):
                path.move_to(rest)
        waiting = waiting[n_needed + 1 :]


def _count_needed(path: SearchPath, waiting: Array, target: float) -> int | None:
    """Under dependency, a few rows that gain a rival prove that a pick is needed, and a relation may find them."""
    if path.scorer.measure.formula is not dependency.formula:
        return None
    n_needed = path.relation.count_needed(waiting, math.floor(path.merit - target + TOLERANCE))
    if n_needed:
        path.scorer.count(n_needed, len(path.relation.rows))
    return n_needed


def _drop_first_spare(path: SearchPath, waiting: Array, target: float) -> Array:
    """Score every removal in one pass, drop the first pick that can go, and return those that wait after it."""
    merits = path.scorer.removing(path.relation, waiting)
    spare = np.flatnonzero(reaches(merits, target))
    if not len(spare):
        return waiting[:0]
    path.move_to(path.relation.minus(waiting[spare[0]]), float(merits[spare[0]]))
    return waiting[spare[0] + 1 :]


def keep_all(path: SearchPath) -> str:
    keep = path.table.keep
    others = [attribute for attribute in range(path.relation.n_attributes) if attribute not in keep]
    path.move_to(path.relation.under([*keep, *others]))
    return NO_POSITIVE_REGION


def given_a_positive_region(search: Callable[[SearchPath], str]) -> Callable[[SearchPath], str]:
    """For a measure that is built on the positive region, but whose score does not show when that is empty."""

    def guarded(path: SearchPath) -> str:
        everything = path.relation.under(range(path.relation.n_attributes))
        return keep_all(path) if everything.granules().has_rival.all() else search(path)

    return guarded


@dataclass(frozen=True)
class Forward:
    """Add the best attribute until the score reaches `theta` times the full set's, or stops improving.

    Args:
        start: A function of the path that gives the first attributes, such as `core`.
        step: A function of the path that gives the next attributes, and their merit or None.
        theta: The share of the full set's score that is enough.
        exactly: Go on past a score that is above the full set's.
        also_until: A function of the path that must hold too before the search stops.
        min_gain: Stop before a step that gains no more than this, whatever the full set scores.
        prune: Afterwards, drop each pick that the score can do without.
        either_stop: With `min_gain`, stop at `theta` too, if that comes first.

    Example:
        >>> from rsreduce import load_dataset, parts, reduce
        >>> algorithm = parts.Reducer(parts.Neighborhood(0.15), parts.dependency, parts.Forward(theta=0.9))
        >>> reduce(*load_dataset("wine"), algorithm).attributes
        [12, 9, 6, 4]
    """

    start: Callable[[SearchPath], list[int]] | None = None
    step: Step = best_attribute
    theta: float = 1.0
    exactly: bool = False
    also_until: Callable[[SearchPath], bool] = lambda _: True
    min_gain: float | None = None
    prune: bool = False
    either_stop: bool = False

    def __post_init__(self) -> None:
        check_stops(self.theta, self.min_gain)

    def __call__(self, path: SearchPath) -> str:
        if self.start:
            path.pick_those_missing(self.start(path))
        reason, look_ahead = None, self.step is best_attribute
        while reason is None:
            if path.is_hopeless(look_ahead):
                return keep_all(path)
            reason = self._advance(path, look_ahead)
        if self.prune:
            prune(path, path.goal(path.full_merit, self.theta) if self.min_gain is None else path.merit)
        return reason

    def _advance(self, path: SearchPath, look_ahead: bool) -> str | None:
        """Take one step, or say why not."""
        has_goal = self.min_gain is None or self.either_stop
        if has_goal and path.has_reached(self.theta, self.exactly, look_ahead) and self.also_until(path):
            return reached(self.theta)
        if len(path.picked) == path.relation.n_attributes:
            return EXHAUSTED
        attributes, merit = self.step(path)
        if self.min_gain is not None and path.picked and not path.scorer.at_floor(path.merit):
            merit = path.merit_of(path.relation.plus(attributes)) if merit is None else merit
            gain = (merit - path.merit) / path.scorer.unit(path.relation)
            if gain <= self.min_gain + TOLERANCE and self.also_until(path):
                return SMALL_GAIN
        path.pick(attributes, merit)
        return None
