"""What one task finds out. A record with an `error` stands for work that failed, and holds nothing else."""

from typing import Any, NamedTuple

import numpy as np

from rsreduce.base.table import Array
from rsreduce.experiment.report_options import AUC, FROM_HITS

NOTHING = np.zeros(0, np.int32)


class ReductRecord(NamedTuple):
    """The answer of one setting on one training set. A ranking is stored as one of these for each size."""

    training: str
    setting: str
    attributes: Array = NOTHING  # positions in the table, in pick order
    subset: str = ""  # the same for every order of the same attributes
    stop_reason: str = ""
    subsets_scored: int = 0
    rows_examined: int = 0
    lower_bound: int | None = None  # on the size of any reduct
    error: str | None = None


class FitRecord(NamedTuple):
    """A classifier that learnt one subset from a split's training rows, and was tried on its test rows."""

    split: str
    subset: str
    classifier: str
    hits: int = 0
    predicted: Array = NOTHING  # the class of each test row
    scores: Array | None = None  # test rows × all the table's classes, higher for a likelier class
    extras: dict[str, Any] | None = None  # what else the classifier tells, such as its number of rules
    error: str | None = None


class InnerRecord(NamedTuple):
    """A cross-validation inside a split's training rows, by which a sweep's value is chosen."""

    split: str
    subset: str
    classifier: str
    inner_folds: int
    hits: int = 0
    confusion: Array | None = None  # actual × predicted classes, summed over the folds; format 1 did not keep it
    extras: dict[str, Any] | None = None  # figures that the confusion matrix cannot give, such as AUC
    error: str | None = None

    def supplies(self, metric: str) -> bool:
        """Whether a sweep can be chosen from by this metric."""
        if self.error:
            return False
        if metric == AUC:
            return AUC in (self.extras or {})
        return metric in FROM_HITS or self.confusion is not None


class TimingRecord(NamedTuple):
    """How long one setting took on one training set, working alone."""

    training: str
    setting: str
    host: str  # the kind of machine
    software: str  # the releases that were timed
    seconds: float
    runs: int


Record = ReductRecord | FitRecord | InnerRecord | TimingRecord
