"""A smallest reduct: solve an integer program over a few pairs of rows, add the pairs it misses, and repeat."""

import math
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Thread
from time import monotonic
from typing import Any

import numpy as np

from rsreduce import measures
from rsreduce.base.progress import on_progress
from rsreduce.base.table import Array, Table
from rsreduce.relations.base import RelationFactory
from rsreduce.search.exact.discernibility import Discernibility, needed_among
from rsreduce.search.forward import NO_POSITIVE_REGION, Forward
from rsreduce.search.path import SearchPath
from rsreduce.search.reducer import Reducer, Reduct
from rsreduce.search.scoring import Scorer

PROVEN = "proven to be a smallest reduct"
_PAIRS_PER_ROUND = 60
# On wider tables, the presolve of HiGHS runs many seconds past its time limit.
_MOST_ATTRIBUTES_TO_PRESOLVE = 300
_INFEASIBLE = 2  # a status of milp
_SECONDS_BETWEEN_TICKS = 0.2
_GREEDY = Forward(prune=True)


@dataclass(frozen=True)
class Minimum:
    """The search of `minimum`. `time_limit` is in seconds.

    It closes in from two sides. `best` is the smallest reduct so far, at first the greedy one, and no reduct is
    smaller than `bound`. `trial` is the smallest subset that parts the pairs met so far.
    """

    relation: RelationFactory
    time_limit: float
    needs = ("parting",)

    def __post_init__(self) -> None:
        measures.check_needs(self.relation, None, self)

    def __call__(self, table: Table) -> Reduct:
        deadline, relation = monotonic() + self.time_limit, self.relation(table)
        greedy = Reducer(self.relation, measures.dependency, _GREEDY)(table)
        if greedy.stop_reason == NO_POSITIVE_REGION:
            return greedy
        discernibility, scorer = Discernibility(relation), Scorer(measures.dependency)
        best, bound, trial = list(greedy.attributes), max(1, len(table.keep)), list(table.keep)
        constraints: dict[bytes, Array] = {}  # weights that must sum to 1 over a reduct, without repeats
        while bound < len(best) and monotonic() < deadline:
            for weights in discernibility.missed_pairs(trial, discernibility.lost_rows(trial), _PAIRS_PER_ROUND):
                # The solver's tolerance can let the weighted one pass. The plain one rules this trial out for sure.
                for constraint in (weights.astype(float), needed_among(weights, trial).astype(float)):
                    constraints[constraint.tobytes()] = constraint
            # A bound that only a failed trial reaches often has a reduct close by.
            repaired = SearchPath(table, scorer, relation.under(trial))
            _GREEDY(repaired)
            best = min(best, list(repaired.picked), key=len)
            if bound < len(best):
                trial, at_least = _smallest(np.array(list(constraints.values())), table.keep, len(best), deadline)
                bound = max(bound, at_least)
                if trial and not len(discernibility.lost_rows(trial)):
                    best = min(best, trial, key=len)
        reason = (
            PROVEN if bound >= len(best) else f"reached the time limit; no reduct has fewer than {bound} attributes"
        )
        best = [*table.keep, *sorted(set(best) - set(table.keep))]
        explain = SearchPath(table, scorer, relation.under(best)).explain
        scored = greedy.subsets_scored + scorer.subsets_scored + discernibility.subsets_scored
        work = scored, scored * table.n_rows
        return Reduct(best, reason, explain, *work, relation.discretised, min(bound, len(best)), relation=relation)


def _smallest(weights: Array, keep: tuple[int, ...], best_size: int, deadline: float) -> tuple[list[int], int]:
    """A smallest subset that parts these pairs, if one below `best_size` turns up in time, and a bound on its size."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    ones, kept = np.ones(weights.shape[1]), np.zeros(weights.shape[1])
    kept[list(keep)] = 1
    constraints = [LinearConstraint(weights, lb=1), LinearConstraint(ones, ub=best_size - 1)]
    options = {"time_limit": max(deadline - monotonic(), 0.001), "presolve": len(ones) <= _MOST_ATTRIBUTES_TO_PRESOLVE}
    solved = _interruptibly(
        lambda: milp(ones, constraints=constraints, integrality=ones, bounds=Bounds(kept, ones), options=options)
    )
    if solved.status == _INFEASIBLE:
        return list(keep), best_size
    bound = solved.mip_dual_bound
    subset = list(keep) if solved.x is None else np.flatnonzero(solved.x > 0.5).tolist()
    return subset, math.ceil(bound - 1e-6) if bound is not None and math.isfinite(bound) else 0


def _interruptibly(solve: Callable[[], Any]) -> Any:
    """The solver takes no notice of Ctrl-C, so it gets a thread that can be left behind to reach its time limit."""
    answer: Future[Any] = Future()

    def work() -> None:
        try:
            answer.set_result(solve())
        except Exception as error:
            answer.set_exception(error)

    Thread(target=work, daemon=True).start()
    while not wait([answer], _SECONDS_BETWEEN_TICKS).done:
        on_progress.get()(0)
    return answer.result()
