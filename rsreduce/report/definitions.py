"""What a metric measures on the data sets of a table, where that depends on them."""

from collections.abc import Sequence

from rsreduce.analysis.metrics import EvaluationMetric
from rsreduce.experiment.store import CaseInfo

_OF_THE_POSITIVE_CLASS = ("precision", "recall", "f1")


def definition(metric: EvaluationMetric, cases: Sequence[CaseInfo]) -> str:
    """A sentence or two, or nothing."""
    positives = dict.fromkeys(f"{case.positive} in {case.dataset}" for case in cases if case.positive)
    if metric.name in _OF_THE_POSITIVE_CLASS:
        if not positives:
            return metric.detail
        text = f"For the positive class: {', '.join(positives)}."
        return text if all(case.positive for case in cases) else f"{text} Elsewhere the macro average over the classes."
    if metric.name == "reduct_stability":
        return f"Mean Jaccard index over pairs of {_compared_reducts(cases)}; long reducts score higher."
    if metric.name == "classification_stability" and any(case.splitter.kind == "hold-out" for case in cases):
        return "Of the rows that two repeats both test, the share on which they agree."
    return metric.detail


def _compared_reducts(cases: Sequence[CaseInfo]) -> str:
    if any(case.splitter.kind == "hold-out" for case in cases):
        return "the hold-outs' reducts"
    return "a repeat's fold reducts" if any(case.splitter.folds > 1 for case in cases) else "reducts"
